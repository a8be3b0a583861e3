"""What staff decided on the site, as overrides. A mark that is typed into `review.csv` goes before it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from grader.papers import Papers
from grader.results.model import Notice
from grader.results.overrides import LATE, Entry, Overrides, digest
from grader.submissions.site_database import Decision, HandedIn
from solver.exact import plain


def add_decisions(
    overrides: Overrides, decisions: Sequence[Decision], attempts: Sequence[HandedIn], papers: Papers
) -> list[str]:
    """Gives the marks that `overrides` already had otherwise, each as a student and a part."""
    entries, overruled = {}, []
    for decision in _applicable(decisions, attempts, papers):
        if decision.part:
            entries[decision.student, decision.part] = _entry(decision)
        else:
            source, _, reason = decision.about.partition("\n")
            if not any(entry.is_about(Notice(decision.student, source, reason)) for entry in overrides.loose):
                cells = {"student_id": decision.student, "answer": source, "reason": reason}
                overrides.loose.append(Entry(cells | {"comment": decision.comment}))
    for key, entry in entries.items():
        typed = overrides.entries.get(key, Entry({}))
        if not typed.decides:
            cells = {**typed.cells, **entry.cells, "comment": typed["comment"] or entry["comment"]}
            overrides.entries[key] = Entry(cells, entry.share, from_site=entry.from_site - typed.cells.keys())
        elif entry.decides and typed.decision != entry.decision:
            overruled.append(" ".join(key))
    return overruled


def _applicable(decisions: Sequence[Decision], attempts: Sequence[HandedIn], papers: Papers) -> Iterator[Decision]:
    """A mark lapses once its answer is in no attempt that could count."""
    variants, own = {paper.student.id: paper.variant for paper in papers.papers}, defaultdict(list)
    for attempt in attempts:
        if attempt.variant == variants.get(attempt.student):
            own[attempt.student].append(attempt.answers)
    counting = {"latest": slice(-1, None), "first": slice(1), "best": slice(None)}[papers.policy.attempt]
    parts = {part.name for part in papers.parts}
    for each in decisions:
        if each.student not in variants:
            continue
        answers = (given.get(each.part, "") for given in own[each.student][counting] or [{}])
        seen = {digest(variants[each.student], answer) for answer in answers}
        if each.part in ("", LATE) or (each.part in parts and each.about in seen):
            yield each


def _entry(decision: Decision) -> Entry:
    cells = {
        "score": "" if decision.share is None else plain(decision.share),
        "meant": decision.meant,
        "comment": decision.comment,
        "check": f"{digest(decision.student, decision.part)}-{decision.about}",
    }
    return Entry(cells, decision.share, from_site=frozenset({"score", "meant", "comment"}))
