"""Marks one upload inside Gradescope. It runs there on Python 3.10, and without the package `gamedrill`.

What is visible at once says only how the upload was read. All that tells right from wrong waits for publication.
"""

import json
import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any

from msgspec.structs import replace as with_fields

from grader.issued.papers import Paper, Papers
from grader.issued.sheets import from_json
from grader.judges.written import Essay
from grader.marking import Mark, Part, Status, is_blank
from grader.parallel import in_turn
from grader.results.model import PLACES
from grader.results.scoring import Scorer
from grader.roster.directory import Directory
from grader.roster.students import Student
from grader.submissions.attribution import Attempt, variant_key
from grader.submissions.collecting import collect
from grader.submissions.files import files_in
from grader.submissions.model import Origin, Outcome, Refusal, Submission
from inputs.errors import InputError
from inputs.phrasing import listed, quoted, some_of
from inputs.tables.reading import heading_key
from solver.exact import Exact, rounded

ISSUED = "issued.json"

Json = dict[str, Any]

_SHOWN = 20_000
_MOST_NOTES = 20
_SEND = "Open your own sheet, press its Download button, and upload the answer file that you get."
_ADDRESS = re.compile(r"[^\s<>,;]+@[^\s<>,;]+")


class _RefusedError(Exception):
    """The upload cannot be marked. The message is for the student, so it names nobody else."""


def addresses_of(student: Student) -> set[str]:
    return {address for claim in student.claims for address in _ADDRESS.findall(claim.text.casefold())}


def results(papers: Papers, folder: Path, metadata: Json) -> Json:
    frame = {"output_format": "text", "test_output_format": "text", "test_name_format": "text"}
    frame |= {"visibility": "visible", "stdout_visibility": "hidden"}
    notes: list[str] = []
    addresses = [str(user.get("email") or "").strip() for user in metadata.get("users") or []]
    try:
        own = _own_papers(papers, addresses)
        paper, upload = _upload(papers, own, folder, notes)
    except _RefusedError as error:
        said = "\n".join([*notes[:_MOST_NOTES], str(error)])
        output = f"This upload was NOT marked, and counts as 0 until you replace it.\n\n{said}"
        return frame | {"score": 0, "output": output, "tests": [{"name": "Upload", "status": "failed", "output": said}]}
    if created := metadata.get("created_at"):
        upload.time = datetime.fromisoformat(re.sub(r"\.\d+", "", created).replace("Z", "+00:00"))
    if papers.in_versions:
        ids = [*addresses, *(claim.text for claim in upload.claims)]
    else:
        ids = [each.student.id for each in (own if addresses else [paper])]
    return frame | _marked(papers, Attempt(upload, _due_last(papers, ids), paper), notes[:_MOST_NOTES])


def _due_last(papers: Papers, ids: Sequence[str]) -> Student:
    """An extension for any of an upload's students holds for the upload."""
    deadline, known = papers.policy.deadline, set(map(str.casefold, ids))
    extended = {name: deadline.instant(due) for name, due in deadline.extensions.items() if name.casefold() in known}
    return Student(max(extended, key=extended.__getitem__, default=""))


def _own_papers(papers: Papers, addresses: Sequence[str]) -> Sequence[Paper]:
    """Those that the uploaders may answer. A trial run by the instructor has no uploader."""
    if papers.in_versions or not addresses:
        return papers.papers
    holders = ([p for p in papers.papers if address.casefold() in addresses_of(p.student)] for address in addresses)
    if own := [found[0] for found in holders if len(found) == 1]:
        return own
    raise _RefusedError(
        f"The address {listed(addresses, 'or')} is not on the class list, or is there twice. Tell your instructor, "
        "who can correct the list and have this upload marked again."
    )


def _upload(papers: Papers, own: Sequence[Paper], folder: Path, notes: list[str]) -> tuple[Paper, Submission]:
    """Of several downloads from the page, the last counts. Other files are joined, if they agree."""
    pieces = _submissions(papers, folder, notes)
    answered = {_paper_of(piece, papers, own) for piece in pieces}
    if len(answered) > 1:
        raise _RefusedError(f"The upload answers several sheets. {_SEND}")
    saved = {papers.policy.deadline.instant(piece.saved): piece for piece in pieces if piece.saved}
    if len(saved) == len(pieces) > 1:
        pieces = [saved[max(saved)]]
        notes.append(
            "You uploaded several answer files, and only the one that was downloaded last counts: "
            f"{_name(pieces[0].origin)}."
        )
    upload, asked = Submission(Origin("")), {part.name for part in papers.parts if part.points}
    for piece in pieces:
        upload.doubts += piece.doubts
        upload.claims += piece.claims
        for part, answer in piece.answers.items():
            if (
                part in asked
                and not is_blank(answer)
                and _bare(upload.answers.setdefault(part, answer)) != _bare(answer)
            ):
                files = some_of(list(dict.fromkeys(_name(each.origin) for each in pieces if part in each.answers)))
                raise _RefusedError(f"There are different answers to {papers.numbers[part]} in {files}. Keep just one.")
    if not upload.answers:
        raise _RefusedError(f"No answers were found. {_SEND}")
    return answered.pop(), upload


def _bare(answer: str) -> str:
    return re.sub(r" ?([;()]) ?|(,) (?=\D)", r"\1\2", " ".join(answer.split()))


def _submissions(papers: Papers, folder: Path, notes: list[str]) -> list[Submission]:
    warnings: list[str] = []
    try:
        items = list(collect(files_in([folder], leave_out=()), papers, "dmy", warnings))
    except InputError as error:
        raise _RefusedError(f"{error} {_SEND}") from None
    notes += [warning.replace(f"{folder}/", "") for warning in warnings]
    pieces = []
    for item in items:
        name = _name(item.origin)
        if isinstance(item, Refusal):
            # The reason's advice is for a TA.
            reason = re.sub(r" (?:Ask for|Read it,) .*", "", item.reason)
            notes += [f"{name} was not read. {reason}"] * (item.outcome is not Outcome.IGNORED)
        elif item.assignment and heading_key(item.assignment) not in papers.spellings_of_assignment:
            notes.append(
                f"{name} was not read. It is for {quoted(item.assignment)}. If it is for this assignment, make its "
                f'line say "assignment: {papers.assignment}".'
            )
        else:
            pieces.append(item)
    return pieces


def _name(origin: Origin) -> str:
    return quoted(origin.source.rpartition("/")[2], 80)


def _paper_of(piece: Submission, papers: Papers, own: Sequence[Paper]) -> Paper:
    name, variant = _name(piece.origin), variant_key(piece.variant)
    fitting = [paper for paper in own if variant in ("", paper.variant.casefold())]
    if papers.in_versions and len(fitting) != 1:
        versions = some_of([paper.variant for paper in own])
        raise _RefusedError(f'{name} needs a line "variant:" with the version on your sheet. There are {versions}.')
    if not fitting:
        is_old = any(variant == old.casefold() for paper in own for old in paper.former_variants)
        whose = "an earlier sheet of yours. Ask for the new one" if is_old else "not your sheet. Check the code"
        raise _RefusedError(f"{name} answers the variant {quoted(piece.variant)}, which is {whose}. {_SEND}")
    if papers.in_versions:
        return fitting[0]
    directory = Directory([paper.student for paper in papers.papers])
    named = {match.student for claim in piece.claims if (match := directory.find(claim))}
    named |= set(filter(None, map(directory.named, (piece.name, *(claim.text for claim in piece.claims)))))
    if not named <= {paper.student for paper in own}:
        raise _RefusedError(f"{name} gives the id or the name of another student. {_SEND}")
    fitting = [paper for paper in fitting if paper.student in named] or fitting
    if len(fitting) > 1 or (fitting[0].former_variants and not variant):
        raise _RefusedError(f'{name} does not say which sheet it answers. Add a line "variant:" with its code.')
    return fitting[0]


def _marked(papers: Papers, attempt: Attempt, notes: list[str]) -> Json:
    """Written parts are marked by hand in Gradescope, so the total here is without them, and cannot be rounded."""
    paper, upload = attempt.paper, attempt.submission
    parts = [part for part in paper.parts if part.points]
    written = [part for part in parts if isinstance(part.question, Essay)]
    automatic = tuple(part for part in paper.parts if not isinstance(part.question, Essay))
    if written:
        papers = replace(papers, policy=with_fields(papers.policy, round_to=None))
    attempt = replace(attempt, paper=replace(paper, load=lambda _: automatic))
    (result,) = Scorer(papers).results([attempt], in_turn)
    marks = [(part, result.marks[part.name]) for part in parts if part not in written]
    tests = [_reading(marks, written, upload, notes), *(_test(part, mark) for part, mark in marks)]
    rounding = result.total + result.penalty - sum(mark.score or 0 for _, mark in marks)
    for name, change, applies in (
        (f"Handed in {result.lateness}", -result.penalty, result.lateness),
        ("Rounding of the total", rounding, papers.policy.round_to),
    ):
        if applies:
            tests.append({"name": name, "score": _number(change), "max_score": 0, "visibility": "after_published"})
    unread = [part.number for part, mark in marks if mark.status is Status.UNREADABLE]
    output = f"Your answers to variant {paper.variant} were received. Marks appear once they are published."
    output += f"\nYour answer to {listed(unread)} could NOT be read, and earns nothing. See below." * bool(unread)
    output += "\nSome of your text was NOT marked. See below." * bool(upload.doubts)
    output += f"\nThis upload is {result.lateness}." * bool(result.lateness)
    return {"score": _number(result.total), "output": output, "tests": tests}


def _shown(answer: str) -> str:
    return answer[:_SHOWN] + " [This is shortened. The full text is in the uploaded file.]" * (len(answer) > _SHOWN)


def _reading(
    marks: Sequence[tuple[Part, Mark]], written: Sequence[Part], upload: Submission, notes: Sequence[str]
) -> Json:
    def lines() -> Iterator[str]:
        yield from (*notes, *upload.doubts[:_MOST_NOTES])
        for part, mark in marks:
            if mark.status is Status.UNREADABLE:
                fault = "It is answered twice." if "\nor\n" in mark.answer else mark.feedback
                yield f"{part.number}: NOT READ. {fault} Correct it, and upload again."
            else:
                yield f"{part.number}: {mark.read_as or 'no answer'}"
        for part in written:
            yield f"{part.number}, for a person to mark: {_shown(upload.answers.get(part.name, '')) or 'no answer'}"

    is_clear = not upload.doubts and all(mark.status is not Status.UNREADABLE for _, mark in marks)
    return {
        "name": "How your answers were read",
        "status": "passed" if is_clear else "failed",
        "output": "\n".join(lines()),
    }


def _test(part: Part, mark: Mark) -> Json:
    said = [f"Your answer: {_shown(mark.answer)}"] * (mark.status is not Status.BLANK)
    return {
        "name": f"{part.number} ({part.name})",
        "score": _number(mark.score or 0),
        "max_score": _number(mark.max),
        "status": "passed" if mark.status is Status.CORRECT else "failed",
        "output": "\n".join([*said, mark.feedback or "Right."]),
        "visibility": "after_published",
    }


def _number(value: Exact) -> float:
    return float(rounded(value, PLACES))


def main(root: Path) -> None:
    papers = from_json((root / "source" / ISSUED).read_bytes()).papers()
    metadata = json.loads((root / "submission_metadata.json").read_bytes())
    (root / "results").mkdir(exist_ok=True)
    (root / "results/results.json").write_text(json.dumps(results(papers, root / "submission", metadata), indent=1))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
