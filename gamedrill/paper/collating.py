"""Sorting scanned pages into students' papers. Every page ends in an attempt or has a receipt that says why not."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from typing import NamedTuple

from gamedrill.paper.layout import PageCode, PageLayout
from gamedrill.paper.readings import ReadPage
from gamedrill.paper.transcribing import Reading, missing_pages, readings_on, transcribed
from grader.decisions import subjects
from grader.digests import digest
from grader.issued.papers import Paper, Papers, variant_and_edition
from grader.marking import Part
from grader.roster.directory import Directory
from grader.roster.identity import Claim, clean
from grader.roster.students import Student
from grader.submissions.attribution import Attempt
from grader.submissions.model import Origin, Outcome, PageQuery, Receipt, ScannedPage, Submission
from inputs.grouping import grouped
from inputs.phrasing import quoted, some_of

_SAY_WHOSE = "Say whose page it is. If it belongs to no student, close this notice."
_IF_ANOTHERS = "If the page belongs to another student, say whose it is. Otherwise, close this notice."
_BY_HAND = "Mark it by hand, or grade it with the build that it came from. Then close this notice."
_KEY = (
    "This page belongs to the answer key, so it does not count for any student. Take it out of the scans, or close "
    "this notice."
)
_KEY_GIVEN = "This page belongs to the answer key, but someone has given it to {}. Undo that, or close this notice."
_MAY_HOLD = "Until then, the papers that it could belong to stay provisional."
_ALL_BLANK = "Nothing is filled in on this paper. If the student was absent, take its pages out of the scans."


@dataclass(frozen=True)
class Page:
    """One page of a file of scans. `owner` is the id that a person has given it."""

    source: str
    read: ReadPage
    # The file's fingerprint, for a page that has no picture to be known by.
    file: str = ""
    owner: str = ""
    # Whether no page of its file has one of our codes, so that it may be any PDF or photo.
    is_in_plain_file: bool = False

    @property
    def subject(self) -> str:
        """It does not depend on the file's name, or on the page's place in it."""
        return subjects.of_notice("page", self.read.picture or f"{self.file} {self.read.number}")

    @property
    def is_key(self) -> bool:
        return bool(self.read.code and self.read.code.is_key)


class Signed(NamedTuple):
    """A paper of an exam in versions. `picture` shows the name that is written on the first of its `sources`."""

    student: Student
    picture: str
    sources: list[str]


@dataclass
class Collated:
    """`walk_ins` are those who sat an exam that has no roster. `keys` are the key's pages that do not count."""

    inputs: list[Attempt | Receipt] = field(default_factory=list)
    queries: list[PageQuery] = field(default_factory=list)
    walk_ins: list[Student] = field(default_factory=list)
    keys: list[str] = field(default_factory=list)
    signed: list[Signed] = field(default_factory=list)


class _Placed(NamedTuple):
    """A page with its student. One without a code has no version either."""

    page: Page
    student: Student
    paper: Paper | None


class _UnplacedError(Exception):
    def __init__(self, outcome: Outcome, reason: str, student: Student | None = None) -> None:
        self.outcome, self.reason, self.student = outcome, reason, student


def collate(
    pages: Sequence[Page],
    papers: Papers,
    layouts: Mapping[str, PageLayout],
    directory: Directory,
    has_roster: bool,
    *,
    is_trial: bool = False,
) -> Collated:
    """Without a roster, an exam in versions takes any id that is filled in clearly.

    A page of the key counts only in a trial, or if a person has said whose it is.
    """
    collator = _Collator(papers, layouts, directory, papers.in_versions and not has_roster, is_trial)
    pages = collator.without_duplicates(pages if is_trial else collator.without_keys(pages))
    placed = [each for page in pages if (each := collator.placed(page))]
    collator.ask_about_strays(placed)
    for own in grouped(placed, lambda each: each.student.id).values():
        collator.add_student(own)
    return collator.collated


class _Collator:
    def __init__(
        self,
        papers: Papers,
        layouts: Mapping[str, PageLayout],
        directory: Directory,
        takes_anyone: bool,
        is_trial: bool,
    ) -> None:
        self._papers, self._layouts, self._directory, self._takes_anyone = papers, layouts, directory, takes_anyone
        self._by_sheet = {paper.sheet_id: paper for paper in papers.papers}
        self._by_student = {} if papers.in_versions else {paper.student.id: paper for paper in papers.papers}
        self._holders = {
            variant: directory.students[student]
            for student, paper in self._by_student.items()
            for variant in (paper.variant, *paper.former_variants)
        }
        self._walk_ins: dict[str, Student] = {}
        # In an exam in versions, the pages that could be anyone's, each with the reason.
        self._strays: list[tuple[Page, str]] = []
        # The subjects of the pages that may well be a classmate's, since that classmate lacks one.
        self._suspects: set[str] = set()
        self._is_trial = is_trial
        self.collated = Collated()

    def without_keys(self, pages: Sequence[Page]) -> list[Page]:
        for page in (each for each in pages if each.is_key and not each.owner):
            self.collated.keys.append(page.source)
            self._receipt(page, None, Outcome.OTHER_VARIANT, _KEY)
            self._ask(page, _KEY)
        return [page for page in pages if page.owner or not page.is_key]

    def without_duplicates(self, pages: Sequence[Page]) -> list[Page]:
        """Leave out blank pages, and those of a file that was given twice."""
        kept = []
        for page, twin in _with_kept_copies(pages):
            if twin is None:
                self._receipt(page, None, Outcome.IGNORED, "The page is blank.")
            elif twin is not page:
                self._receipt(page, None, Outcome.SUPERSEDED, f"It is exactly the same picture as {twin.source}.")
            else:
                kept.append(page)
        return kept

    def placed(self, page: Page) -> _Placed | None:
        try:
            if page.read.code:
                return self._by_code(page, page.read.code)
            if not page.owner:
                outcome = Outcome.PDF_OR_PHOTO if page.is_in_plain_file else Outcome.UNREADABLE_PAGE
                raise _UnplacedError(outcome, f"{page.read.fault} {_SAY_WHOSE}")
            student = self._student(page.owner)
            return _Placed(page, student, self._by_student.get(student.id))
        except _UnplacedError as error:
            if self._papers.in_versions and error.outcome.may_be_an_attempt:
                self._receipt(page, None, error.outcome, error.reason)
                self._strays.append((page, error.reason))
            else:
                self._refuse(page, error.student, error.outcome, error.reason)
            return None

    def ask_about_strays(self, placed: Sequence[_Placed]) -> None:
        """A stray's owner may seem to lack nothing, if a classmate has filled in her id. Its one row holds her back."""
        papers = grouped((each for each in placed if each.paper), lambda each: (each.student.id, id(each.paper)))
        lacking = {
            (own[0].paper.sheet_id, number)
            for own in papers.values()
            for number in missing_pages([each.page.read for each in own])
            if own[0].paper
        }
        by_id = [(each, code) for each in placed if (code := each.page.read.code) and not each.page.owner]
        known = [*self._directory.students, *(each.id for each in self._walk_ins.values())]
        for stray, reason in self._strays:
            if stray.read.code:
                rivals = [(each, code) for each, code in by_id if code == stray.read.code]
                if any(_could_bear(stray, student) for student in known):
                    rivals = [(each, code) for each, code in rivals if _could_bear(stray, each.student.id)]
                self._suspects |= {each.page.subject for each, code in rivals if (code.sheet, code.page) in lacking}
            else:
                rivals = [(each, code) for each, code in by_id if code.pages == 1 or (code.sheet, code.page) in lacking]
            held = frozenset(each.student.id for each, _ in rivals)
            self._ask(stray, f"{reason} {_MAY_HOLD}" if held else reason, holds=held, is_nobodys=True)

    def _by_code(self, page: Page, code: PageCode) -> _Placed:
        if code.assignment != self._papers.assignment:
            reason = f"It is a page of {quoted(code.assignment)}, not of {quoted(self._papers.assignment)}. {_BY_HAND}"
            raise _UnplacedError(Outcome.OTHER_ASSIGNMENT, reason)
        paper, holder = self._by_sheet.get(code.sheet), self._holders.get(variant_and_edition(code.sheet)[0])
        if not paper or code.layout not in self._layouts:
            if self._papers.in_versions and not page.read.id_doubt:
                holder = self._directory.only([Claim("id", page.owner or page.read.student_id)])
            fault = "is not in this build. The sheet has been replaced, or it comes from another build"
            whose = f" of {quoted(holder.id)}" if holder else ""
            reason = f"Its sheet {quoted(code.sheet)}{whose} {fault}. {_BY_HAND}"
            raise _UnplacedError(Outcome.OTHER_VARIANT, reason, holder)
        if not holder:
            return _Placed(page, self._student(page.owner or self._bubbled_id(page.read)), paper)
        if page.owner and (named := self._student(page.owner)).id != holder.id:
            reason = (
                f"This page was printed for {quoted(holder.id)}, so it cannot be marked against the games of "
                f"{quoted(named.id)}. Mark it by hand, and then close this notice."
            )
            raise _UnplacedError(Outcome.OTHER_VARIANT, reason, named)
        return _Placed(page, holder, paper)

    def _bubbled_id(self, read: ReadPage) -> str:
        if read.fault or read.id_doubt or not read.student_id:
            why = read.fault or read.id_doubt or "No id is filled in."
            clue = f" The id reads {quoted(read.student_id)}." if read.student_id else ""
            outcome = Outcome.UNREADABLE_PAGE if read.fault else Outcome.UNKNOWN_STUDENT
            raise _UnplacedError(outcome, f"{why}{clue} {_SAY_WHOSE}")
        return read.student_id

    def _student(self, text: str) -> Student:
        if student := self._directory.only([Claim("id", text)]):
            return student
        if not self._takes_anyone:
            reason = (
                f"{quoted(text)} does not match exactly one student on the roster. Say whose page it is, or add the "
                "student to the roster."
            )
            raise _UnplacedError(Outcome.UNKNOWN_STUDENT, reason)
        return self._walk_ins.setdefault(clean(text).casefold().lstrip("0"), Student(clean(text)))

    def add_student(self, own: Sequence[_Placed]) -> None:
        student, sheets = own[0].student, {each.paper.sheet_id: each.paper for each in own if each.paper}
        if student.id not in self._directory.students:
            self.collated.walk_ins.append(student)
        if len(sheets) == 1:
            self._add_paper(student, next(iter(sheets.values())), [each.page for each in own], "")
            return
        for page in (each.page for each in own if not each.paper):
            reason = (
                f"This page is given to {quoted(student.id)}, but nothing shows which version it is. Scan it again, "
                "or type its answers into an answer file. Then close this notice."
            )
            self._refuse(page, student, Outcome.UNREADABLE_PAGE, reason)
        doubt = (
            f"The id {quoted(student.id)} is on pages of different versions. If this page belongs to another student, "
            "say whose it is."
        )
        for paper in sheets.values():
            self._add_paper(student, paper, [each.page for each in own if each.paper is paper], doubt)

    def _add_paper(self, student: Student, paper: Paper, pages: Sequence[Page], doubt: str) -> None:
        """`doubt` is about whose the pages are."""
        parts, reads = {part.name: part for part in paper.parts}, [page.read for page in pages]
        if self._papers.in_versions and not doubt and missing_pages(reads):
            doubt = (
                f"This page has the id {quoted(student.id)}, and that student's paper is missing a page. If this page "
                "belongs to another student, say whose it is."
            )
        codes = {read.code for read in reads if read.code}
        if not doubt and (fits := [s for s, _ in self._strays if s.read.code in codes and _could_bear(s, student.id)]):
            doubt = (
                f"This page has the id {quoted(student.id)}, and {fits[0].source} may have the same id. First say "
                "whose that other page is."
            )
        if self._papers.in_versions and not doubt and not all(read.code for read in reads):
            doubt = (
                f"This page has the id {quoted(student.id)}, and that student also has a page without a QR code. "
                f"{_IF_ANOTHERS}"
            )
        used: list[Page] = []
        shown: list[ScannedPage] = []
        for _, copies in sorted(grouped(pages, _place).items()):
            may_be_anothers = self._papers.in_versions or self._contradict(copies, parts)
            counting, queries = self._among_copies(student, copies, parts, may_be_anothers)
            for page in counting:
                # Anyone can fill in a classmate's id or sheet, so a page in question is shown to no student.
                rivals = [c for c in copies if c.owner or not page.owner] if self._papers.in_versions else counting
                is_doubted = (doubt and not page.owner) or page.subject in self._suspects
                is_in_question = is_doubted or any(each.subject != page.subject for each in rivals)
                shown.append(ScannedPage(page.source, "" if is_in_question else page.read.picture))
                self._ask_about(page, student, queries.get(page.subject, ""), doubt, may_be_anothers)
            used += counting
        if name := next((page.read.id_picture for page in used if page.read.id_picture), ""):
            self.collated.signed.append(Signed(student, name, [page.source for page in used]))
        answers, cutouts = transcribed([page.read for page in used], self._layouts, parts)
        origin = Origin(used[0].source, fingerprint=digest("scanned", paper.sheet_id))
        work = Submission(origin, answers, variant=paper.variant, pages=tuple(shown), cutouts=cutouts)
        work.doubts += [] if any(answers.values()) else [_ALL_BLANK]
        self.collated.inputs.append(Attempt(work, student, paper))

    def _readings(self, pages: Sequence[Page], parts: Mapping[str, Part]) -> list[dict[str, Reading]]:
        return [readings_on(p.read, self._layouts[p.read.code.layout], parts) for p in pages if p.read.code]

    def _contradict(self, copies: Sequence[Page], parts: Mapping[str, Part]) -> bool:
        """Say whether they have different clear answers to a part, which two scans of one leaf do not."""
        readings = self._readings(copies, parts) if copies[1:] else []
        clear = {(part, text) for each in readings for part, text in each.items() if isinstance(text, str)}
        return len(clear) > len({part for part, _ in clear})

    def _among_copies(
        self, student: Student, copies: Sequence[Page], parts: Mapping[str, Part], may_be_anothers: bool
    ) -> tuple[list[Page], dict[str, str]]:
        """Give the scans of one page that count. If they differ, give also what to ask about each, by its subject."""
        counting = sorted([each for each in copies if each.owner] or copies, key=lambda each: each.subject)
        first, what = counting[0], f"page {_place(copies[0])[0]} of {quoted(student.id)}"
        for page in (each for each in copies if first.owner and not each.owner):
            self._receipt(
                page, student, Outcome.SUPERSEDED, f"A person has chosen {first.source} instead of this page."
            )
            if may_be_anothers:
                reason = f"This is {what}, but {first.source} was chosen instead. {_IF_ANOTHERS}"
                self._ask(page, reason, holds=frozenset([student.id]), is_nobodys=True)
        if len(counting) == 1:
            return counting, {}
        readings = self._readings(counting, parts)
        if all(each == readings[0] for each in readings):
            reason = f"This is a second scan of {what}, and it has the same answers as {first.source}."
            for page in counting[1:]:
                self._receipt(page, student, Outcome.SUPERSEDED, reason)
                self._ask(
                    page, f"{reason} {_IF_ANOTHERS}", is_nobodys=may_be_anothers and page.subject != first.subject
                )
            return [first], {}
        remedy = (
            "To count only this scan, say that it belongs to that student. If it belongs to another student, say "
            "whose it is."
        )
        if first.owner:
            remedy = (
                "Both scans have been given to that student. Undo that for one of them, or give it to the right "
                "student."
            )
        return counting, {
            page.subject: f"This is {what}, and so is {some_of([p.source for p in counting if p is not page])}. "
            f"{remedy}"
            for page in counting
        }

    def _ask_about(self, page: Page, student: Student, on_copies: str, doubt: str, may_be_anothers: bool) -> None:
        """Ask what has to be asked about a page that counts."""
        if on_copies:
            self._ask(page, on_copies, holds=frozenset([student.id]), is_nobodys=may_be_anothers)
        elif page.is_key and not self._is_trial:
            self._ask(page, _KEY_GIVEN.format(quoted(student.id)), holds=frozenset([student.id]))
        elif page.owner:
            self._ask(page, f"Settled: it counts for {quoted(student.id)}.", is_answered=True)
        elif page.read.fault:
            remedy = "A person has to mark its parts. If you scan it again, say which scan should count."
            self._ask(page, f"It is a page of {quoted(student.id)}. {page.read.fault} {remedy}")
        elif doubt:
            self._ask(page, doubt, holds=frozenset([student.id]), is_nobodys=True)

    def _refuse(self, page: Page, student: Student | None, outcome: Outcome, reason: str) -> None:
        self._receipt(page, student, outcome, reason)
        self._ask(page, reason, holds=frozenset([student.id] if student else []), is_nobodys=not student)

    def _receipt(self, page: Page, student: Student | None, outcome: Outcome, reason: str) -> None:
        variant = variant_and_edition(page.read.code.sheet)[0] if page.read.code else ""
        envelope = Submission(Origin(page.source), variant=variant, pages=(ScannedPage(page.source, ""),))
        self.collated.inputs.append(Receipt(envelope, student.id if student else "", outcome, reason))

    def _ask(
        self,
        page: Page,
        reason: str,
        *,
        holds: frozenset[str] = frozenset(),
        is_nobodys: bool = False,
        is_answered: bool = False,
    ) -> None:
        pictures = (page.read.picture,) if page.read.picture else ()
        self.collated.queries.append(
            PageQuery(page.subject, page.source, reason, pictures, holds, is_nobodys, is_answered)
        )


def _could_bear(stray: Page, student_id: str) -> bool:
    """Say whether the id fits the stray's, as far as that can be read."""
    return fnmatchcase(student_id.upper(), stray.read.student_id.upper())


def distinct(pages: Sequence[Page]) -> list[Page]:
    """Leave out the blank pages and the exact copies, as collating does, and keep the order of the rest."""
    kept = {id(page) for page, twin in _with_kept_copies(pages) if twin is page}
    return [page for page in pages if id(page) in kept]


def _with_kept_copies(pages: Sequence[Page]) -> Iterator[tuple[Page, Page | None]]:
    """Give each page with the copy of it that counts, which is one with an owner if any has. No blank page counts."""
    kept: dict[tuple[str, int], Page] = {}
    for page in sorted(pages, key=lambda each: not each.owner):
        yield page, None if page.read.is_blank else kept.setdefault((page.subject, page.read.number), page)


def _place(page: Page) -> tuple[int, str]:
    """Give what the scans of one page have in common. A page without a code is like no other, and comes last."""
    return (page.read.code.page, "") if page.read.code else (10**6, page.subject)
