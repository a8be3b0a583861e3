"""Faults that grading once had, each of which can be put back, with steps that show it."""

from typing import NamedTuple
from unittest.mock import patch

from grader.decisions import subjects
from grader.digests import digest
from grader.issued.policy import Deadline
from grader.results import agenda, choosing
from grader.submissions.model import Receipt
from tests.sequences.model import NUMBER
from tests.sequences.term import BY_FORM, ON_THE_SITE


class Fault(NamedTuple):
    """`steps` are the policy and the first answers, and then rules of the state machine with their arguments."""

    put_back: object
    steps: list


def hand_in(student, number="-3", essay=""):
    return "student_acts", ("hand_in", student, number, essay)


def change(*event):
    return "instructor_acts", event


RIGHT = [("-3", "")] * 2
LATE = [hand_in(BY_FORM), change("move_the_deadline", 2)]
_item = agenda.Agenda._item
_lateness = subjects.of_lateness

OLD_FAULTS = {
    "a waiver outlives its attempt": Fault(
        lambda: patch.object(subjects, "of_lateness", lambda *_: digest("any attempt") * 2),
        [("begin", "latest", RIGHT), *LATE, ("add_a_row", BY_FORM, "late", 0, None), hand_in(BY_FORM)],
    ),
    "a charge outlives an extension": Fault(
        lambda: patch.object(subjects, "of_lateness", lambda *given: _lateness(*given)[:7] + digest("any due time")),
        [("begin", "latest", RIGHT), ("add_a_row", ON_THE_SITE, "late", 2, None), change("extend", ON_THE_SITE, 9)],
    ),
    "a mark outlives its answer": Fault(
        lambda: patch.object(subjects, "of_answer", lambda *_: digest("any answer")),
        [
            ("begin", "latest", RIGHT),
            ("add_a_row", ON_THE_SITE, NUMBER, 1, ("move_the_deadline", 9)),
            hand_in(ON_THE_SITE, "4"),
        ],
    ),
    "a notice is known by its line": Fault(
        lambda: patch.object(Receipt, "known_by", property(lambda receipt: receipt.source)),
        [
            ("begin", "latest", RIGHT),
            change("refused_entry"),
            ("type_into_a_row", 0, 0, ("refused_entry",)),
            change("download_again"),
        ],
    ),
    "another attempt's essay is never shown": Fault(
        lambda: patch.object(
            agenda.Agenda, "_item", lambda self, _, *rest, **named: _item(self, self.counted, *rest, **named)
        ),
        [("begin", "best", RIGHT), hand_in(ON_THE_SITE, "4", "Good"), hand_in(ON_THE_SITE, "hmm", "Good")],
    ),
    "an overtaken extension counts": Fault(
        lambda: patch.object(Deadline, "is_extended", lambda self, student: student in self.extensions),
        [("begin", "latest", RIGHT), change("extend", BY_FORM, 2)],
    ),
    "a late attempt displaces a better one": Fault(
        lambda: patch.object(choosing, "_displaces_better", lambda *_: False),
        [("begin", "latest", RIGHT), hand_in(BY_FORM)],
    ),
    "the site never sees review.csv": Fault(
        lambda: patch("gamedrill.commands.reviewing.Reviewing.telling_the_site"),
        [("begin", "latest", RIGHT), ("add_a_row", ON_THE_SITE, NUMBER, 1, None)],
    ),
}
