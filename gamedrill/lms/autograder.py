"""Marks one upload inside Gradescope. It runs there on Python 3.10, and without the package `gamedrill`.

What is visible at once says only how the upload was read. All that tells right from wrong waits for publication.
"""

import json
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any

from msgspec.structs import replace as with_fields

from generator.issued import from_json
from grader.directory import Directory
from grader.kinds.written import Essay
from grader.marking import Mark, Part, Status, is_blank
from grader.papers import Paper, Papers
from grader.results.model import PLACES
from grader.results.overrides import Overrides
from grader.results.scoring import Scorer
from grader.roster import Student
from grader.spread import in_turn
from grader.submissions.attribution import Attempt, variant_key
from grader.submissions.collecting import collect
from grader.submissions.files import files_in
from grader.submissions.model import Origin, Outcome, Refusal, Submission
from grader.tables.reading import heading_key
from solver.errors import InputError, listed, quoted, some_of
from solver.exact import Exact, rounded

ISSUED = "issued.json"

Json = dict[str, Any]

_SHOWN = 5000
_FILES_NAMED = 10
_SEND = "Upload the answer file that the Download button of your own sheet gives."
_NOT_READ = {
    Outcome.PDF_OR_PHOTO: "it is a PDF or a photo",
    Outcome.NO_ANSWERS: 'it holds no answers, such as a line that starts with "1a:"',
}


class _RefusedError(Exception):
    """The upload cannot be marked. The message is for the student, so it names nobody else."""


def addresses_of(student: Student) -> set[str]:
    return {claim.text.casefold() for claim in student.claims if "@" in claim.text}


def results(papers: Papers, folder: Path, metadata: Json) -> Json:
    frame = {"output_format": "text", "test_output_format": "text", "test_name_format": "text"}
    frame |= {"visibility": "visible", "stdout_visibility": "hidden"}
    notes: list[str] = []
    try:
        own = _own_papers(papers, [str(user.get("email") or "").strip() for user in metadata.get("users") or []])
        paper, upload = _upload(papers, own, folder, notes)
    except _RefusedError as error:
        said = "\n".join([*notes, str(error)])
        output = f"This upload was NOT marked, and counts as 0 until you replace it.\n\n{said}"
        return frame | {"score": 0, "output": output, "tests": [{"name": "Upload", "status": "failed", "output": said}]}
    if created := metadata.get("created_at"):
        upload.time = datetime.fromisoformat(created.replace("Z", "+00:00"))
    return frame | _marked(papers, paper, upload, notes)


def _own_papers(papers: Papers, addresses: Sequence[str]) -> Sequence[Paper]:
    """Those that the uploaders may answer. A trial run by the instructor has no uploader."""
    if papers.in_versions or not addresses:
        return papers.papers
    holders = ([p for p in papers.papers if address.casefold() in addresses_of(p.student)] for address in addresses)
    if own := [found[0] for found in holders if len(found) == 1]:
        return own
    raise _RefusedError(
        f"The class list has no student of its own for the address {listed(addresses, 'or')}. "
        "Tell your instructor, who can add the address and have this upload marked again."
    )


def _upload(papers: Papers, own: Sequence[Paper], folder: Path, notes: list[str]) -> tuple[Paper, Submission]:
    """All files of one upload are one set of answers."""
    try:
        items = list(collect(files_in([folder], leave_out=()), papers, "dmy", []))
    except InputError as error:
        raise _RefusedError(f"{error} {_SEND}") from None
    refused = [item for item in items if isinstance(item, Refusal) and item.outcome is not Outcome.IGNORED]
    for item in refused[:_FILES_NAMED]:
        reason = _NOT_READ.get(item.outcome) or item.reason.rstrip(".")
        notes.append(f"{_name(item.origin)} was not read: {reason}.")
    pieces = [item for item in items if isinstance(item, Submission)]
    answered = {_paper_of(piece, papers, own) for piece in pieces}
    if len(answered) > 1:
        raise _RefusedError(f"The upload answers several sheets. {_SEND}")
    upload = Submission(Origin(""))
    for piece in pieces:
        notes += piece.doubts
        for part, answer in piece.answers.items():
            if not is_blank(answer) and upload.answers.setdefault(part, answer).split() != answer.split():
                files = some_of([_name(each.origin) for each in pieces if part in each.answers])
                raise _RefusedError(f"{files} answer {papers.numbers[part]} differently. Upload only the one you mean.")
    if not upload.answers:
        raise _RefusedError(f"No answers were found. {_SEND}")
    return answered.pop(), upload


def _name(origin: Origin) -> str:
    return quoted(origin.file_name.rpartition("/")[2], 80)


def _paper_of(piece: Submission, papers: Papers, own: Sequence[Paper]) -> Paper:
    name, variant = _name(piece.origin), variant_key(piece.variant)
    if piece.assignment and heading_key(piece.assignment) not in papers.spellings_of_assignment:
        raise _RefusedError(
            f"{name} is for {quoted(piece.assignment)}, and this is {quoted(papers.title, 80)}. {_SEND}"
        )
    fitting = [paper for paper in own if variant in ("", paper.variant.casefold())]
    if not fitting:
        is_old = any(variant == old.casefold() for paper in own for old in paper.former_variants)
        whose = "an earlier sheet of yours. Ask for the new one" if is_old else "not your sheet"
        raise _RefusedError(f"{name} answers the variant {quoted(piece.variant)}, which is {whose}. {_SEND}")
    if named := Directory([paper.student for paper in papers.papers]).only(piece.claims):
        fitting = [paper for paper in fitting if papers.in_versions or paper.student == named]
    if not fitting:
        raise _RefusedError(f"{name} gives the id of another student. {_SEND}")
    if len(fitting) > 1 or (fitting[0].former_variants and not variant):
        raise _RefusedError(f'{name} does not say which sheet it answers. Add a line "variant:" with its code.')
    return fitting[0]


def _marked(papers: Papers, paper: Paper, upload: Submission, notes: list[str]) -> Json:
    """Written parts are marked by hand in Gradescope, so the total here is without them, and cannot be rounded."""
    parts = [part for part in paper.parts if part.points]
    written = [part for part in parts if isinstance(part.question, Essay)]
    automatic = tuple(part for part in paper.parts if not isinstance(part.question, Essay))
    if written:
        papers = replace(papers, policy=with_fields(papers.policy, round_to=None))
    attempt = Attempt(upload, paper.student, replace(paper, load=partial(tuple, automatic)))
    (result,) = Scorer(papers, Overrides(), {}).results([attempt], in_turn)
    marks = [(part, result.marks[part.name]) for part in parts if part not in written]
    tests = [_reading(marks, [(part, upload.answers.get(part.name, "")) for part in written], notes)]
    tests += [_test(part, mark) for part, mark in marks]
    if result.penalty:
        late = {"name": f"Handed in {result.lateness}", "score": -_number(result.penalty), "max_score": 0}
        tests.append(late | {"status": "failed", "visibility": "after_published"})
    unread = [part.number for part, mark in marks if mark.status is Status.UNREADABLE]
    output = f"Your answers to variant {paper.variant} were received. Marks appear once they are published."
    output += f"\nYour answer to {listed(unread)} could NOT be read, and earns nothing. See below." * bool(unread)
    output += f"\nThis upload is {result.lateness}." * bool(result.lateness)
    return {"score": _number(result.total), "output": output, "tests": tests}


def _reading(marks: Sequence[tuple[Part, Mark]], written: Sequence[tuple[Part, str]], notes: Sequence[str]) -> Json:
    def lines() -> Iterator[str]:
        yield from notes
        for part, mark in marks:
            if mark.status is Status.UNREADABLE:
                yield f"{part.number}: NOT READ. {mark.feedback} Mend it, and upload again."
            else:
                yield f"{part.number}: {mark.read_as or 'no answer'}"
        for part, text in written:
            yield f"{part.number}, for a person to mark: {text[:_SHOWN] or 'no answer'}"

    is_clear = all(mark.status is not Status.UNREADABLE for _, mark in marks)
    return {
        "name": "How your answers were read",
        "status": "passed" if is_clear else "failed",
        "output": "\n".join(lines()),
    }


def _test(part: Part, mark: Mark) -> Json:
    said = [f"Your answer: {mark.answer[:_SHOWN]}"] * (mark.status is not Status.BLANK)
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
