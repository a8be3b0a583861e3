"""What staff decided on the site, as overrides."""

from collections.abc import Iterator, Sequence

from grader.results.model import ClassResult, Notice
from grader.results.overrides import LATE, Entry, Overrides, digest
from grader.submissions.site_database import Decision


def add_decisions(overrides: Overrides, decisions: Sequence[Decision]) -> None:
    for student, part, about, share, meant, comment in decisions:
        if part:
            cells = {"meant": meant, "comment": comment, "check": f"{digest(student, part)}-{about}"}
            overrides.from_site[student, part, about] = Entry(cells, share, from_site=frozenset({"meant", "comment"}))
            continue
        source, _, reason = about.partition("\n")
        if not any(entry.is_about(Notice(student, source, reason)) for entry in overrides.loose):
            overrides.loose.append(
                Entry({"student_id": student, "answer": source, "reason": reason, "comment": comment})
            )


def overruled(overrides: Overrides, result: ClassResult) -> Iterator[str]:
    """Each student and part for which `review.csv` gives another mark than the site."""
    for each in result.students if overrides.from_site else ():
        seen = {name: digest(each.paper.variant, mark.answer) for name, mark in each.marks.items()} | {LATE: ""}
        for part, about in seen.items():
            site = overrides.from_site.get((each.student.id, part, about))
            entry = overrides.entry(each.student.id, part, about)
            if site and entry and site.decides and entry.decision != site.decision:
                yield f"{each.student.id} {part}"
