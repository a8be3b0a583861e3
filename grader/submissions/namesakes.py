"""Submissions that bear one student's id, but may be the work of two people. Only one of them would count."""

from collections.abc import Iterable

from grader.roster.directory import names_agree
from grader.submissions.attribution import Attempt
from inputs.grouping import grouped
from inputs.phrasing import listed, quoted, some_of

_MOST_NAMES_COMPARED = 50


def doubt_shared_ids(attempts: Iterable[Attempt], in_versions: bool) -> None:
    for own in grouped(attempts, lambda attempt: attempt.student.id).values():
        if doubt := _doubt(own, in_versions):
            for attempt in own:
                attempt.submission.doubts.append(doubt)


def _doubt(attempts: list[Attempt], in_versions: bool) -> str:
    submissions, student = [attempt.submission for attempt in attempts], quoted(attempts[0].student.id)
    remedy = "Only one of them counts. If they come from different people, correct the id."
    names = sorted({submission.name for submission in submissions} - {""})[:_MOST_NAMES_COMPARED]
    if not all(names_agree(one, other) for one in names for other in names):
        return f"The id {student} is on work under different names: {some_of(list(map(quoted, names)))}. {remedy}"
    unnamed = {s.origin.claim for s in submissions if s.origin.claim and s.origin.is_anonymous}
    if len(unnamed) > 1:
        numbers = listed(sorted(claim.text for claim in unnamed))
        return f"The id {student} is on the work of the anonymous participants {numbers}. {remedy}"
    typed_up = [s for s in submissions if not (s.time or s.saved or s.origin.claim)]
    differ = any(s.answers != typed_up[0].answers for s in typed_up)
    # Papers of different versions, and files that nothing puts in order, are noticed when one is chosen.
    one_table = len({(s.variant, s.origin.series) for s in typed_up}) == 1 and typed_up[0].origin.series
    if in_versions and differ and one_table and not all(s.name for s in typed_up):
        return f"The id {student} is on {len(typed_up)} papers with different answers. {remedy}"
    return ""
