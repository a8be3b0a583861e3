"""An order of deletion. It is replayed step by step, so every valid order is right."""

from dataclasses import replace
from fractions import Fraction
from functools import cached_property

from grader.answers.bubbles import Bubbles
from grader.answers.dominations import Step
from grader.answers.forms import Chance, Form, Menu
from grader.answers.sequence import Deletions, Steps
from grader.board import Board
from grader.judges import reasons
from grader.judges.base import RIGHT, Question, Verdict
from grader.judges.dominators import check_dominations
from grader.judges.mistakes import misread_dominations
from grader.judges.rules import Rules
from grader.reading.claims import Claim
from solver.exact import Exact
from solver.strategic.dominance import Elimination, Remaining, dominated_strategies, dominates, iterated_deletion
from solver.strategic.game import Game, Strategy

_WITHOUT_ITS_DOMINATOR = Fraction(1, 2)
_REASONS_SHOWN = 3
_SURVIVES = "none: it survives"


def steps_of(elimination: Elimination) -> Steps:
    return tuple(Step(deletion.strategy, deletion.dominator) for deletion in elimination.deletions)


class Order(Question[Steps], frozen=True, kw_only=True, tag="order"):
    """`key` is one valid order. With `dominators`, each step has to name one."""

    board: Board
    key: Steps
    dominators: bool = False

    @property
    def model_answer(self) -> str:
        return self._as_asked(self.key)

    @cached_property
    def answer_type(self) -> Deletions:
        return Deletions(self.board.names(), self.dominators, self.board.game.single_entry)

    def form(self, chance: Chance) -> Form:
        """Orders are many, but each strategy has one round."""
        board, strategies = self.board, Remaining.all_of(self.board.game).strategies
        rounds = enumerate(iterated_deletion(board.game).rounds, 1)
        goes_in = {deletion.strategy: f"round {number}" for number, deletions in rounds for deletion in deletions}
        options = (*(f"round {number}" for number in range(1, len(strategies) - 1)), _SURVIVES)
        task = (
            f"In each round, delete all strategies of both players that are {board.strictly} dominated at the "
            "start of that round. In which round is each strategy deleted?"
        )
        return Form(tuple(Menu(board.strategy(s), options, goes_in.get(s, _SURVIVES)) for s in strategies), task, True)

    @property
    def bubbles(self) -> Bubbles[Steps]:
        instruction = (
            "Fill the round in which you delete each strategy, which must be dominated when that round starts."
        )
        return self.answer_type.in_rounds(instruction, "round", self._in_order)

    def _in_order(self, rounds: list[Steps]) -> Steps:
        """Start each round with the steps that do not hold yet, so that the order of the labels cannot save them."""
        game = self.board.game
        steps: list[Step] = []
        for together in rounds:
            left = Remaining.all_of(game).without([step.strategy for step in steps])
            holding = [step for step in together if _is_dominated(game, step.strategy, left)]
            steps += [*(step for step in together if step not in holding), *holding]
        return tuple(steps)

    def mistaken_answers(self) -> list[tuple[str, str]]:
        game = self.board.game
        orders = [(name, steps_of(iterated_deletion(misread))) for name, misread in misread_dominations(game)]
        # A step that holds only weakly shows best if it comes first.
        weak, strict = iterated_deletion(game, weak=True), dominated_strategies(game)
        first = sorted(weak.rounds[0] if weak.rounds else (), key=lambda deletion: deletion.strategy in strict)
        orders += [
            ("weak-for-strict", steps_of(replace(weak, rounds=(tuple(first), *weak.rounds[1:])))),
            ("stopped-too-soon", self.key[:-1]),
        ]
        orders += [("deleted-too-early", self.key[-1:] + self.key[:-1])]
        return [(name, self._as_asked(order)) for name, order in orders if order]

    def check_asides(self, claim: Claim, answer: Steps) -> None:
        check_dominations(claim, self.answer_type, self.board, in_turn=True)

    def _as_asked(self, steps: Steps) -> str:
        return self.show(steps if self.dominators else tuple(Step(step.strategy) for step in steps))

    def judge(self, answer: Steps, rules: Rules) -> Verdict:
        game = self.board.game
        # `own` is the student's matrix, errors and all. `sound` has lost only those of her deletions that hold.
        sound = own = Remaining.all_of(game)
        earned: Exact = 0
        said: list[str] = []
        first_fault: tuple[Step, Remaining] | None = None
        carried = False
        for number, step in enumerate(answer, 1):
            strategy = step.strategy
            if strategy.position not in own[strategy.player]:
                said.append(f"Step {number}: {self.board.strategy(strategy)} has already been deleted.")
                continue
            is_sound = _is_dominated(game, strategy, sound)
            if is_sound or _is_dominated(game, strategy, own):
                fault = self._dominator_fault(step, sound if is_sound else own)
                earned += (1 if is_sound else rules.follow_through) * (_WITHOUT_ITS_DOMINATOR if fault else 1)
                carried |= not is_sound
            else:
                fault = self._deletion_fault(step, own)
            if fault:
                said.append(f"Step {number}: {fault}")
                first_fault = first_fault or (step, own)
            own = own.without([strategy])
            # A deletion that came too early does no more harm once it has become valid.
            while due := [s for s in sound.beyond(own) if _is_dominated(game, s, sound)]:
                sound = sound.without(due)
        if not said and len(answer) == len(self.key):
            return RIGHT
        said = said[:_REASONS_SHOWN]
        if carried and rules.follow_through and not rules.all_or_nothing:
            said.append(
                "Some later steps are wrong only because of an earlier mistake, so they earn follow-through credit."
            )
        if unfinished := any(_is_dominated(game, strategy, own) for strategy in own.strategies):
            left = self.board.strategies(own.strategies)
            said.append(f"Your steps leave {left}, and at least one of these is still {self.board.strictly} dominated.")
        mistake = self._mistake(answer, *first_fault) if first_fault else None
        credit = Fraction(earned) / max(len(self.key), len(answer))
        return Verdict(credit, tuple(said), mistake or ("stopped-too-soon" if unfinished else None))

    def _dominator_fault(self, step: Step, remaining: Remaining) -> str | None:
        name, against = self.board.strategy(step.strategy), remaining[step.strategy.player.other]
        if step.dominator is None:
            return f"{name} is dominated, but you did not say which strategy dominates it." if self.dominators else None
        if dominates(self.board.game, step.dominator, step.strategy, against):
            return None
        failure = reasons.failed_domination(self.board, step.dominator, step.strategy, against)
        return f"{name} is dominated, but not by {self.board.strategy(step.dominator)}: {failure}."

    def _deletion_fault(self, step: Step, own: Remaining) -> str:
        strategy, rival, against = step.strategy, step.dominator, own[step.strategy.player.other]
        if rival and against and not dominates(self.board.game, rival, strategy, against):
            failure = reasons.failed_domination(self.board, rival, strategy, against)
            return f"{self.board.strategy(rival)} does not dominate {self.board.strategy(strategy)}: {failure}."
        return reasons.not_dominated(self.board, strategy, own, " at that point")

    def _mistake(self, answer: Steps, step: Step, remaining: Remaining) -> str | None:
        """The most specific account of the whole answer, or else of its first faulty step."""
        game, strategy = self.board.game, step.strategy
        against, rivals = remaining[strategy.player.other], _rivals(step, remaining)
        if _holds(game, step, remaining):
            return None  # only its dominator is missing
        misreadings = misread_dominations(game)
        misread = next((name for name, mistaken in misreadings if _all_hold(mistaken, answer)), None)
        if _all_hold(game, answer, weak=True):
            return "weak-for-strict"
        if misread:
            return misread
        if _holds(game, step, remaining, weak=True):
            return "weak-for-strict"
        if step.dominator and dominates(game, strategy, step.dominator, against):
            return "dominant-for-dominated"
        goes_later = strategy in [deleted for deleted, _ in self.key]
        if goes_later and not _is_dominated(game, strategy, remaining):
            return "deleted-too-early"
        worse_somewhere = any(dominates(game, rival, strategy, [j]) for rival in rivals for j in against)
        return "judged-from-one-column" if worse_somewhere else None


def _rivals(step: Step, remaining: Remaining) -> list[Strategy]:
    player = step.strategy.player
    return [step.dominator] if step.dominator else [Strategy(player, i) for i in remaining[player]]


def _holds(game: Game, step: Step, remaining: Remaining, *, weak: bool = False) -> bool:
    against = remaining[step.strategy.player.other]
    rivals = _rivals(step, remaining)
    return bool(against) and any(dominates(game, r, step.strategy, against, weak=weak) for r in rivals)


def _is_dominated(game: Game, strategy: Strategy, remaining: Remaining) -> bool:
    return _holds(game, Step(strategy), remaining)


def _all_hold(game: Game, steps: Steps, *, weak: bool = False) -> bool:
    remaining = Remaining.all_of(game)
    for step in steps:
        if not _holds(game, step, remaining, weak=weak):
            return False
        remaining = remaining.without([step.strategy])
    return True
