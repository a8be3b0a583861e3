"""What a change to an assignment would do to the students who already have it."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import NamedTuple

from gamedrill.output.builds import ISSUED, read_build
from gamedrill.site.authoring.remarking import changes_in_marking
from gamedrill.site.authoring.worker import worked_out
from gamedrill.site.course.course import Course
from gamedrill.site.course.handing_out import consent_to, has_files_out, is_handed_out
from gamedrill.site.course.staleness import build_of, text_digest
from gamedrill.site.hand_in.assignment import LiveAssignment
from gamedrill.site.hand_in.marks import Marked
from gamedrill.site.hand_in.openings import opened_variants
from gamedrill.site.hand_in.watching import Watched
from generator.assignment.reading import Assignment
from generator.issuing.issuer import ChangesGamesError, Issuer
from grader.issued.sheets import Issued
from grader.results.model import StudentResult
from grader.roster.students import Student
from grader.submissions.attribution import Attempt, variant_key
from grader.submissions.grants import extensions_in
from inputs.errors import CheckError, InputError
from inputs.phrasing import quoted

# Keys and totals are worked out again for this many of those who have handed in, so that the question comes quickly.
MOST_TRIED = 40


class Remarked(NamedTuple):
    before: StudentResult
    after: StudentResult


class _Refusal(NamedTuple):
    reasons: str
    problems: Sequence[str]


@dataclass(frozen=True)
class Consequences:
    """A change gives the whole class new games if it needs a `consent`. Otherwise it only bears on marks.

    `agreement` stands for what she is asked, so that she is asked again if more work has come in meanwhile.
    """

    agreement: str
    reasons: Sequence[str]
    handed_in: Sequence[Student]
    marked_by_hand: Sequence[Student]
    consent: str = ""
    class_size: int = 0
    only_opened: Sequence[Student] = ()
    has_files_out: bool = False
    totals: Sequence[Remarked] = ()
    # Of those who have handed in, the ones with uploaded work that does not say which sheet it answers.
    without_code: Sequence[Student] = ()
    # Those whose work is for an earlier sheet, which comes back.
    regaining: Sequence[Student] = ()
    # The printed numbers of the changed problems by their ids, if replacing just those would keep the others.
    replaceable: Mapping[str, int] = field(default_factory=dict)
    # The ids of all the problems in the build, with those that were removed.
    issued_ids: Sequence[str] = ()


def consequences_of(course: Course, name: str, changed: Assignment, text: str) -> Consequences | None:
    """Give nothing if the new `text` leaves every game that is out, and the marking of all work, as they are."""
    listed = next((each for each in course.listed if each.planned.file == name), None)
    # Without a problem it is not built, so students keep their sheets for now.
    if not (listed and changed.problems):
        return None
    folder = listed.build.folder if listed.build else course.folder / build_of(listed.planned, changed.id)
    if not (folder / ISSUED).exists():
        return None
    with ExitStack() as stack:
        watched = listed.build or Watched(folder)
        if not listed.build:
            stack.enter_context(closing(watched.store))
        current = watched()
        if not (listed.planned.build or is_handed_out(folder, current.id)):
            return None
        if changed.id != current.id:
            raise InputError(
                f"id: students have already had this assignment with the id {quoted(current.id)}, so the id cannot "
                "change."
            )
        return _consequences(current, changed, text_digest(text))


def _consequences(current: LiveAssignment, changed: Assignment, digest: str) -> Consequences | None:
    consent, everyone = consent_to(digest, current.folder, current.id), current.everyone()
    with_work = [each for each in everyone if each.handed_in]
    handed_in = [each.result.student for each in with_work]
    by_hand = [each.result.student for each in everyone if any(one.decides for one in each.record.decisions)]
    asked = repr((consent, [each.id for each in handed_in], [each.id for each in by_hand]))
    reissue = partial(_reissued, changed, current.folder, handed_in[:MOST_TRIED])
    issued = reissue() if changed.uses_plugins else worked_out(reissue)
    if isinstance(issued, _Refusal):
        opened, outlines = opened_variants(current.store), current.issued.outlines
        uploaded = Counter(
            each.student.id
            for each in current.marks.elsewhere.uploaded.inputs
            if isinstance(each, Attempt) and not variant_key(each.submission.variant)
        )
        regained = _regained(current, changed)
        keeps_some = any(o.id not in issued.problems for o in current.issued.current_outlines)
        return Consequences(
            text_digest(f"games {asked}"),
            list(_in_plain_words(issued.reasons, current)),
            [each.result.student for each in with_work if each.handed_in > uploaded[each.result.student.id]],
            by_hand,
            consent,
            class_size=len(everyone),
            only_opened=[e.result.student for e in everyone if e.result.paper.variant in opened and not e.handed_in],
            has_files_out=has_files_out(current.folder, current.store),
            without_code=[each for each in handed_in if uploaded[each.id]],
            regaining=[e.result.student for e in everyone if regained.get(e.result.student.id) in e.variants_answered],
            replaceable={o.id: o.number for o in outlines if o.id in issued.problems and keeps_some and not regained},
            issued_ids=[outline.id for outline in outlines],
        )
    after = LiveAssignment(current.folder, issued.extended_by(extensions_in(current.store.grants())), current.store)
    if not (with_work and (reasons := list(changes_in_marking(current, after, with_work)))):
        return None
    return Consequences(text_digest(f"marks {asked}"), reasons, handed_in, by_hand, totals=_totals(with_work, after))


def _reissued(changed: Assignment, build: Path, students: Sequence[Student]) -> Issued | _Refusal:
    """Give the build as it would be for those students, or else the reasons why its games cannot stay."""
    try:
        return Issuer(changed, read_build(build)).issue(students)
    except ChangesGamesError as error:
        return _Refusal(error.reasons, error.problems)
    except CheckError as error:
        raise InputError(str(error)) from None


def _regained(current: LiveAssignment, changed: Assignment) -> dict[str, str]:
    """Give, by student, the earlier variants that would come back. It takes a draw for the whole class."""
    job = partial(_variants_regained, changed, current.folder)
    if any(sheet.former_states for sheet in current.sheets.values()):
        # A class that is too large to draw in time can still be restored.
        with suppress(InputError):
            return job() if changed.uses_plugins else worked_out(job)
    return {}


def _variants_regained(changed: Assignment, build: Path) -> dict[str, str]:
    earlier = read_build(build)
    return Issuer(changed, earlier, force=True).variants_regained([each.student for each in earlier.current_sheets])


def _totals(with_work: Sequence[Marked], after: LiveAssignment) -> list[Remarked]:
    pairs = zip(with_work, after.marks.of(list(after.sheets)), strict=False)
    return [Remarked(then.result, now.result) for then, now in pairs]


def _in_plain_words(reasons: str, current: LiveAssignment) -> Iterator[str]:
    """Name problems by their printed numbers, and leave out what is meant for the command line."""
    reasons = reasons.replace(", though --redraw can give just those students new ones", "")
    for outline in current.issued.outlines:
        reasons = reasons.replace(f"problem {quoted(outline.id)}", f"problem {outline.number}")
    for reason in re.split(r"; (?=(?:in )?problem )", reasons):
        yield f"{reason[:1].upper()}{reason[1:]}."
