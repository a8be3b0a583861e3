"""Whose a submission is, and which paper it answers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath

from grader.issued.papers import Paper, Papers
from grader.roster.directory import Directory, resembles
from grader.roster.identity import Claim
from grader.roster.students import Student
from grader.submissions.model import Origin, Outcome, Receipt, Refusal, Submission
from inputs.phrasing import listed, quoted
from inputs.tables.reading import heading_key


@dataclass
class Attempt:
    """`notes` say where the student was not named as the roster names her."""

    submission: Submission
    student: Student
    paper: Paper
    notes: list[str] = field(default_factory=list)

    @property
    def origin(self) -> Origin:
        return self.submission.origin


class _RefusedError(Exception):
    def __init__(self, outcome: Outcome, reason: str) -> None:
        self.outcome, self.reason = outcome, reason


class Attributor:
    """An exam in versions takes any student. Otherwise only those in `directory` are known."""

    def __init__(self, papers: Papers, directory: Directory) -> None:
        self.papers, self.directory = papers, directory
        self.by_variant = {paper.variant.casefold(): paper for paper in papers.papers}
        self.by_former_variant = {old.casefold(): paper for paper in papers.papers for old in paper.former_variants}
        self.by_student = {paper.student.id: paper for paper in papers.papers}
        self.withdrawn = Directory(papers.withdrawn)
        self.walk_ins: dict[str, Student] = {}

    def attribute(self, item: Submission | Refusal) -> Attempt | Receipt:
        if isinstance(item, Refusal):
            owner = self._likely_owner(item.origin, item.claims)
            return Receipt(item.envelope or Submission(item.origin), owner, item.outcome, item.reason)
        notes: list[str] = []
        try:
            if item.assignment and heading_key(item.assignment) not in self.papers.spellings_of_assignment:
                reason = f"It is for the assignment {quoted(item.assignment)}, not {quoted(self.papers.assignment)}."
                raise _RefusedError(Outcome.OTHER_ASSIGNMENT, reason)
            if not item.answers:
                raise _RefusedError(Outcome.NO_ANSWERS, "It answers no part of this assignment.")
            student = self._student(item, notes)
            self._doubt_name(item, student, notes)
            paper = self._paper(item, student).renewed(item.fresh)
            item.points_to = self._pointed_to(item) - {student.id} if item.doubts else ()
            return Attempt(item, student, paper, notes)
        except _RefusedError as error:
            known = error.outcome is not Outcome.UNKNOWN_STUDENT
            owner = self._likely_owner(item.origin, item.claims) if known else ""
            is_misfiled = error.outcome in (Outcome.CONFLICTING_IDENTITY, Outcome.OTHER_VARIANT) or not known
            others = self._pointed_to(item) - {owner} if is_misfiled else set()
            return Receipt(replace(item, answers={}, doubts=[], points_to=others), owner, error.outcome, error.reason)

    def _pointed_to(self, submission: Submission) -> set[str]:
        """The ids of all the students whom anything in it names."""
        origin, directory = submission.origin, self.directory
        paper = None if self.papers.in_versions else self.by_variant.get(variant_key(submission.variant))
        students = [self._uploader(origin), self._named_by_file(origin), directory.named(submission.name)]
        students += [paper.student if paper else None, *(directory.only([claim]) for claim in submission.claims)]
        return {each.id for each in students if each}

    def _likely_owner(self, origin: Origin, claims: Sequence[Claim]) -> str:
        student = self._uploader(origin) or self.directory.only(claims) or self._named_by_file(origin)
        return student.id if student else ""

    def _uploader(self, origin: Origin) -> Student | None:
        """By the course system's number if the roster has those, and otherwise by its name for the student."""
        if not origin.claim or not self._knows_numbers_of(origin):
            return self.directory.named(origin.name)
        student = self.directory.only([origin.claim])
        # On Moodle, a team's number can equal a participant's.
        return None if student and origin.is_from_moodle and not resembles(origin.name, student.name) else student

    def _knows_numbers_of(self, origin: Origin) -> bool:
        if origin.claim and origin.claim.kind == "login":
            return bool(self.directory.find(origin.claim))
        return bool(origin.claim and origin.claim.kind in self.directory.kinds)

    def _stem(self, origin: Origin) -> str:
        """`s001` for `hw3-s001 (2).txt`."""
        return re.sub(
            rf"^{re.escape(self.papers.assignment)}[-_ ]| ?\(\d+\)$", "", PurePosixPath(origin.file_name).stem
        )

    def _named_by_file(self, origin: Origin) -> Student | None:
        if origin.claim:
            return self.directory.students.get(origin.claim.text) if origin.claim.kind == "canvas" else None
        stem = self._stem(origin)
        # A short number in a file's name is more likely the assignment's than a student's.
        words = [word for word in re.split(r"[-_ .]+", stem) if len(word) > 3]
        for texts in ([stem], words, [origin.submitted_by], [PurePosixPath(origin.file_name).parent.name]):
            matches = (self.directory.find(Claim("id", text)) for text in texts if text)
            found = {match.student for match in matches if match and not match.guessed}
            if len(found) == 1:
                return found.pop()
        return None

    def _student(self, submission: Submission, notes: list[str]) -> Student:
        origin, directory = submission.origin, self.directory
        uploader = self._uploader(origin)
        matches = {claim: directory.find(claim) for claim in submission.claims}
        found = {match.student for match in matches.values() if match} | ({uploader} if uploader else set())
        if found and (named := directory.named(submission.name)):
            found.add(named)
        if len(found) > 1:
            ids = listed(sorted(quoted(student.id) for student in found))
            reason = f"It points to more than one student: {ids}. Find out whose work it is, and correct the id."
            raise _RefusedError(Outcome.CONFLICTING_IDENTITY, reason)
        if found:
            student = found.pop()
            for claim, match in matches.items():
                if (match and match.guessed) or (not match and claim.kind == "id"):
                    notes.append(f"{quoted(claim.text)} is taken to be {quoted(student.id)}.")
                elif match and len(twins := directory.lookalikes(claim.text)) > 1:
                    notes.append(
                        f"Check the id, because {listed(quoted(t.id) for t in twins)} look the same in a spreadsheet."
                    )
            if not any(matches.values()) and not self._knows_numbers_of(origin):
                notes.append(f"It is matched to {quoted(student.id)} by name alone.")
            return student
        return self._student_without_id(submission, notes)

    def _doubt_name(self, submission: Submission, student: Student, notes: list[str]) -> None:
        """Look for signs that the file was filed or uploaded under someone else's name."""
        origin = submission.origin
        stem, folder = self._stem(origin), origin.submitted_by or PurePosixPath(origin.file_name).parent.name
        # A short number is more likely the assignment's than a student's.
        labels = [stem if len(stem) > 3 else "", "" if re.fullmatch(r"\d{1,3}", folder) or origin.claim else folder]
        if others := [label for label in labels if label in self.directory.students and label != student.id]:
            submission.doubts.append(
                f"It says that it is from {quoted(student.id)}, but its file or folder is named after "
                f"{quoted(others[0])}. Check whose work it is."
            )
        if (
            self.papers.in_versions
            and student.id in self.directory.students
            and not resembles(submission.name, student.name)
        ):
            submission.doubts.append(
                f"The name on it is {quoted(submission.name)}, but the id on it belongs to {quoted(student.name)}. "
                "Check whose work it is."
            )
        if origin.claim and not resembles(origin.name, student.name):
            doubt = (
                f"It was uploaded under the name {quoted(origin.name)}, but counts only for {quoted(student.id)}. "
                "If that is a team, its other members have no marks"
            )
            if origin.is_from_moodle:
                submission.doubts.append(f"{doubt}: give the grading worksheet, with its column of groups.")
            elif origin.claim.kind == "canvas":
                notes.append(f"{doubt}: type them into review.csv.")

    def _student_without_id(self, submission: Submission, notes: list[str]) -> Student:
        """An id that is not on the roster is never overruled by a guess."""
        claims, uploaded_as = submission.claims, submission.origin.claim
        # Canvas's own number tells nothing where the roster has none.
        claims = [claim for claim in claims if claim.kind != "canvas" or claim.kind in self.directory.kinds]
        texts = [claim.text for claim in claims]
        paper = None if self.papers.in_versions else self.by_variant.get(variant_key(submission.variant))
        if len(texts) == 1 and (student := self.directory.named(texts[0])):
            notes.append(f"It is matched to {quoted(student.id)} by name alone.")
            return student
        if not texts:
            for student, clue in (
                (self._named_by_file(submission.origin), "the file's name"),
                (self.directory.students[paper.student.id] if paper else None, "its variant code"),
                (self.directory.named(submission.name), "name alone"),
            ):
                if student:
                    notes.append(f"It gives no id, and is matched to {quoted(student.id)} by {clue}.")
                    return student
        if self.papers.in_versions and not texts and uploaded_as and uploaded_as.kind == "login":
            texts = [uploaded_as.text]
        if self.papers.in_versions and texts:
            if self.directory.students:
                submission.doubts.append(f"{quoted(texts[0])} is not on the roster. It was graded under that id.")
            student = Student(texts[0], submission.name, tuple(submission.claims[1:]))
            student = self.walk_ins.setdefault(texts[0].casefold().lstrip("0"), student)
            if student.id != texts[0]:
                notes.append(f"{quoted(texts[0])} is taken to be {quoted(student.id)}.")
            return student
        raise _RefusedError(Outcome.UNKNOWN_STUDENT, self._why_unknown(submission, paper))

    def _why_unknown(self, submission: Submission, paper: Paper | None) -> str:
        claims, uploaded_as = submission.claims, submission.origin.claim
        if self.withdrawn.only(claims):
            return (
                f"{quoted(claims[0].text)} is no longer on the roster. To grade this work, put the student back on "
                "the roster and build again."
            )
        if not claims and submission.origin.is_anonymous:
            return (
                "It was uploaded anonymously, and it does not say which student wrote it. Add a line such as "
                '"student: s001".'
            )
        if not claims:
            system = " Give the course system's gradebook or worksheet with --roster, or add" if uploaded_as else " Add"
            return f'It does not say which student it is from.{system} a line such as "student: s001".'
        twins = self.directory.lookalikes(claims[0].text)
        likely = paper.student if paper else self.directory.named(submission.name)
        hint = f" It may be from {quoted(likely.id)}." if likely else ""
        hint = f" It could be {listed((quoted(t.id) for t in twins), 'or')}." if 1 < len(twins) < 5 else hint
        return (
            f"{quoted(claims[0].text)} matches no student on the roster, or more than one.{hint} Correct the id, or "
            "add the student."
        )

    def _paper(self, submission: Submission, student: Student) -> Paper:
        key, shown = variant_key(submission.variant), quoted(submission.variant)
        paper = self.by_variant.get(key)
        if self.papers.in_versions:
            if paper:
                return paper
            versions = listed((paper.variant for paper in self.papers.papers), "or")
            fault = f"There is no version {shown}." if key else "It does not say which version it answers."
            raise _RefusedError(Outcome.OTHER_VARIANT, f'{fault} In the file or the row, set "variant" to {versions}.')
        own = self.by_student[student.id]
        if not key and own.former_variants:
            submission.doubts.append(
                "It gives no variant, and this student's sheet was replaced. It is marked against the new sheet, so "
                "check that it answers that sheet."
            )
        if not key or paper is own:
            return own
        if paper:
            reason = (
                f"Its variant {shown} belongs to the sheet of {quoted(paper.student.id)}, and not to the sheet of "
                f"{quoted(student.id)}."
            )
        elif self.by_former_variant.get(key) is own:
            reason = f"Its variant {shown} is an earlier sheet of {quoted(student.id)}, which has been replaced."
        else:
            reason = f"Its variant {shown} is not in this build: {quoted(student.id)} has {quoted(own.variant)}."
        remedy = "" if submission.confirmed else " If only the code is wrong, correct or remove it."
        raise _RefusedError(Outcome.OTHER_VARIANT, reason + remedy)


def variant_key(variant: str) -> str:
    return re.sub(r"^(?:version|variant)", "", heading_key(variant))
