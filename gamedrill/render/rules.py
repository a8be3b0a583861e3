"""The marking rules and the deadline, in a few sentences for the student."""

from collections.abc import Sequence

from grader.issued.policy import Deadline
from grader.judges import AnyQuestion
from grader.judges.blanks import Fill
from grader.judges.filling import FilledMatrix, FilledTree
from grader.judges.formulas import GivenFormula, GivenFormulas
from grader.judges.mixes import MixQuestion
from grader.judges.numbers import Margin, NumberQuestion, PairQuestion
from grader.judges.on_paper import form_of
from grader.judges.order import Order
from grader.judges.profiles import MixtureSet
from grader.judges.ranges import RangeQuestion
from grader.judges.rules import Rules
from grader.judges.sets import Cells, SetQuestion
from grader.judges.written import Essay
from solver.exact import Exact, rounded


def percent(share: Exact) -> str:
    return f"{rounded(share * 100, 1)}%"


def marking_line(rules: Rules, questions: Sequence[AnyQuestion], *, has_answer_sheet: bool = False) -> str:
    """Tell the student how answers are marked. Only the rules that apply to `questions` are given."""

    asked = set(map(type, questions))

    def asks(*kinds: type) -> bool:
        return any(issubclass(kind, kinds) for kind in asked)

    partial = not rules.all_or_nothing
    can_follow = asks(Order) or (len(questions) > 1 and any(not isinstance(q, Essay) and q.follows for q in questions))
    follow_through, for_payoffs = percent(rules.follow_through), percent(rules.payoffs_credit or 0)
    third = f"0.{'4'.rjust(rules.decimal_places or 1, '3')}"
    sentences = {
        "Each part earns either all of its points or none.": not partial,
        "When your answer is a list, each wrong item takes away the points for one right item.": (
            partial and asks(SetQuestion)
        ),
        "You may delete strategies in any valid order"
        + (", and each correct step earns points." if partial else "."): asks(Order),
        "If an answer is wrong only because of your own earlier mistake, you get back "
        f"{follow_through} of the points that it lost.": partial and can_follow and rules.follow_through,
        "When you are asked for a cell, give the names of its strategies"
        + (
            f". If you give its payoffs instead, you earn {for_payoffs} of the points."
            if partial and rules.payoffs_credit
            else " and not its payoffs."
        ): any(isinstance(q, Cells) and not (has_answer_sheet and form_of(q).grids) for q in questions),
        "Give numbers exactly"
        + (f", or to {rules.decimal_places} or more decimal places." if rules.decimal_places else "."): (
            asks(Fill, GivenFormula, GivenFormulas, Margin, NumberQuestion, PairQuestion, RangeQuestion)
            or asks(FilledMatrix, FilledTree, MixQuestion, MixtureSet)
        ),
        f"When you are asked for the smallest value that works, you may round it up: for 1/3, you may write {third}.": (
            rules.decimal_places and any(isinstance(q, NumberQuestion) and q.at_least for q in questions)
        ),
        f"You may round the end of a range inwards: for x > 1/3, you may write x > {third}. "
        "It still matters whether you write > or ≥.": rules.decimal_places and asks(RangeQuestion),
        "If there is nothing to list, answer “none”. An empty answer earns no points.": asks(SetQuestion),
    }
    return " ".join(sentence for sentence, applies in sentences.items() if applies)


def due_line(deadline: Deadline, student_id: str) -> str:
    due = deadline.due_for(student_id)
    if due is None:
        return ""
    zone = due.tzname() or (deadline.timezone and deadline.timezone.rpartition("/")[2].replace("_", " ") + " time")
    each = (
        ""
        if deadline.per == "once"
        else f" for each {deadline.per} or part of {'an' if deadline.per == 'hour' else 'a'} {deadline.per}"
    )
    penalty = f" Late work loses {percent(deadline.penalty)} of its score{each}." if deadline.penalty else ""
    return f"Due {due:%A} {due.day} {due:%B %Y, %H:%M}{f' ({zone})' if zone else ''}.{penalty}"
