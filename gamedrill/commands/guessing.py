"""How well a student does in a matrix problem by ranking strategies, in words for its instructor."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from generator.assignment.entries import Entry
from generator.issuing.rank_rules import Best, Hits, best_rule
from generator.issuing.trials import Trial

MOST = Fraction(15, 100)
_ENOUGH_GAMES = 100
# `python -m benchmarks.shortcuts` measures these options. No ranking rule answers the other parts that are named.
_REMEDIES = {
    "dominance": (
        'Use a game that is not zero-sum, set size to "4x4" or larger and rounds to 5 or more, and ask for the part '
        '"order" or "steps".'
    ),
    "saddle": (
        'Ask for the parts "row_minima" and "column_maxima" too, or set size to "4x4" and saddles to the list '
        "0, 1, 2, 3, 4."
    ),
    "equilibria": 'Ask for the part "best_responses" too, or set size to "4x4" and count to the list 1, 2, 3.',
}
_ANY_REMEDY = "Use a larger game, or add a part that asks for the working."


def _all_hits(trials: Sequence[Trial]) -> list[Hits]:
    return [each for trial in trials for each in trial.hits]


def best_for_full_marks(trials: Sequence[Trial]) -> Best | None:
    return best_rule([(each.game, each.full_marks) for each in _all_hits(trials)])


def _success(best: Best) -> str:
    return f"in {float(best.rate):.0%} of {best.games} games"


def on_part(part: str, trials: Sequence[Trial]) -> Iterator[str]:
    if best := best_rule([(each.game, each.right_cells.get(part, ())) for each in _all_hits(trials)]):
        yield (
            f"The best rule for guessing from the sizes of the payoffs finds a right cell {_success(best)}: "
            f"{best.rule}."
        )


def on_problem(problem: Entry, trials: Sequence[Trial]) -> Iterator[str]:
    if not _all_hits(trials):
        return
    if not (best := best_for_full_marks(trials)):
        yield "Full marks by guessing: no rule based on the sizes of the payoffs was found to work."
    else:
        yield (
            f"Full marks by guessing: the best rule based on the sizes of the payoffs works {_success(best)}: "
            f"{best.rule}."
        )
        if _is_too_good(best):
            yield f"  Note: more than {float(MOST):.0%} is too often for an exam. {_remedy(problem)}"


def advice(problem: Entry, trials: Sequence[Trial]) -> Iterator[str]:
    """Give the report's note, if there is one, in sentences that stand alone."""
    if (best := best_for_full_marks(trials)) and _is_too_good(best):
        yield (
            f"A student can earn full marks {_success(best)} with this rule: {best.rule}. That is too often for an "
            f"exam. {_remedy(problem)}"
        )


def _is_too_good(best: Best) -> bool:
    return best.games >= _ENOUGH_GAMES and best.rate > MOST


def _remedy(problem: Entry) -> str:
    return _REMEDIES.get(problem.family.name if problem.family else "", _ANY_REMEDY)
