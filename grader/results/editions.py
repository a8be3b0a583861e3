"""Papers that may answer another edition of their version. A version keeps its letter when it is built again."""

from collections.abc import Iterator, Mapping, Sequence

from grader.decisions import subjects
from grader.issued.papers import Paper, Papers, variant_and_edition
from grader.results.lost_attempts import Trace
from grader.results.notices import Notice

_REASON = (
    "This version of the exam has been built again with other games or numbers since papers were first marked in this "
    "folder. Grade with the build that this student was given. If this is the right build, type a comment."
)


class Editions:
    """What the `traces` of every run, by student, show of the sheets that papers were marked against."""

    def __init__(self, papers: Papers, traces: Mapping[str, Sequence[Trace]]) -> None:
        self._traces = traces if papers.in_versions else {}
        marked = {trace.variant for own in self._traces.values() for trace in own}
        self._gone = marked - {paper.sheet_id for paper in papers.papers}

    def doubts(self, student: str, paper: Paper, source: str) -> Iterator[Notice]:
        """Doubt a paper unless it is on the oldest edition that was marked, and its answers were first seen there.

        The whole class counts, since a student's id or her version's letter may have been corrected meanwhile.
        """
        own = self._traces.get(student, ())
        others = [number for letter, number in map(variant_and_edition, self._gone) if letter == paper.variant]
        if not others and not any(trace.variant in self._gone for trace in own):
            return
        first_seen = {frozenset(trace.answers.items()): trace.variant for trace in reversed(own)}
        if any(number < paper.edition for number in others) or set(first_seen.values()) != {paper.sheet_id}:
            yield Notice(subjects.of_notice("another edition", paper.sheet_id), source, _REASON)
