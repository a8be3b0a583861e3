"""One player's plan against an opponent who is not rational, and lists of a tree's actions."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from msgspec.structs import replace

from grader.answers.actions import Actions
from grader.answers.base import Control
from grader.answers.bubbles import Bubbles
from grader.answers.forms import Chance, Form, menu, ticks
from grader.answers.plans import Plan, Plans
from grader.answers.subset import Subset
from grader.board import Cast
from grader.judges.base import RIGHT, Verdict
from grader.judges.follow_through import Link
from grader.judges.general import Value
from grader.judges.picks import Picks
from grader.judges.rules import Rules
from grader.judges.trees import TreeQuestion, as_plan, plans_on
from grader.reading.claims import Claim
from grader.reading.errors import UnreadableError
from grader.reading.names import Names
from solver.exact import Exact
from solver.extensive.opponents import Opponent, worth
from solver.extensive.places import places_in
from solver.extensive.plans import first_open, plans_of
from solver.extensive.trees import Tree
from solver.strategic.game import Player

_PLACING = ("after", "following", "if", "when")
_PLAN_WORDS = ("plan", "opponent", "expected", "information", "set")
_ACTION_WORDS = ("nodes", "action", "actions")


def own_plans(tree: Tree, player: Player, players: tuple[str, ...]) -> Plans:
    """Give the type of answer for one player's plan. An action that both players have is taken to be hers."""
    plans = plans_on(tree, players, _PLAN_WORDS)
    own = tuple(node for node in plans.nodes if node[1] == player)
    return replace(plans, nodes=own) if places_in(tree).are_needed else plans


def own_moves(tree: Tree, player: Player, answer: tuple[Plan, ...]) -> dict[int, int]:
    return {infoset: action for plan in answer for infoset, action in plan if tree.infosets[infoset].player == player}


class BestPlan(TreeQuestion, frozen=True, kw_only=True, tag="best_plan"):
    """Any plan that is best against `opponent`. It may name actions at nodes that it rules out, and need not."""

    player: Player
    opponent: Opponent
    slips: tuple[tuple[str, Plan], ...] = ()

    @cached_property
    def answer_type(self) -> Plans:
        return own_plans(self.tree, self.player, self.cast.players)

    @property
    def control(self) -> Control:
        places, own = places_in(self.tree), self.tree.infosets_of(self.player)
        return Control("actions", tuple(places.move_names(infoset, self.cast.players) for infoset in own))

    def show(self, answer: tuple[Plan, ...]) -> str:
        return ", ".join(self.move(*each) for plan in answer for each in plan) or self.answer_type.show(answer)

    def form(self, chance: Chance) -> Form:
        plans = [self.show((as_plan(self.tree, each),)) for each in plans_of(self.tree, self.player)]
        right = [self.show((plan,)) for plan in self.key]
        return (
            menu(plans, right[0]) if len(right) == 1 else ticks(plans, right, task="Choose every plan that is right.")
        )

    @property
    def bubbles(self) -> Bubbles[tuple[Plan, ...]]:
        plans = self.answer_type
        return replace(plans, nodes=tuple(node for node in plans.nodes if node[1] == self.player)).bubbles

    def mistaken_answers(self) -> list[tuple[str, str]]:
        return [(name, self.show((plan,))) for name, plan in self.slips]

    def reading(self, text: str) -> tuple[Claim, tuple[Plan, ...]]:
        """Refuse the opponent's actions, and `H after A` where A may be meant as a part of the plan."""
        claim, answer = TreeQuestion.reading(self, text)
        moves = own_moves(self.tree, self.player, answer)
        if len(moves) < sum(map(len, answer)):
            raise UnreadableError(f"Name only the actions that {self.cast.players[self.player]} takes.")
        if first_open(self.tree, self.player, moves) and any(token.word in _PLACING for token in claim.tokens):
            raise UnreadableError("List every action of the plan, including the earlier ones.")
        return claim, answer

    def check_asides(self, claim: Claim, answer: tuple[Plan, ...], *, announced: bool = True) -> None:
        """One player's plan leads to no one pair of payoffs, so there is none to check."""

    def judge(self, answer: tuple[Plan, ...], rules: Rules) -> Verdict:
        moves = own_moves(self.tree, self.player, answer)
        if node := first_open(self.tree, self.player, moves):
            return Verdict(0, (f"You gave no action for {self.choice(node)}, but the game can reach that point.",))
        if any(moves.items() >= set(plan) for plan in self.key):
            return RIGHT
        value = worth(self.tree, self.player, moves).against(self.opponent)
        mistake = next((name for name, plan in self.slips if moves.items() >= set(plan)), None)
        return Verdict(0, (f"Your plan gives {value} against this opponent, but another plan gives more.",), mistake)


class PlanPayoff(Value, frozen=True, kw_only=True, tag="plan_payoff"):
    """The expected payoff of the best plan. It follows through from the plan that the student gave."""

    tree: Tree
    player: Player
    opponent: Opponent

    def followed(self, link: Link, readings: Sequence[Any]) -> Exact | None:
        moves = own_moves(self.tree, self.player, readings[0])
        if first_open(self.tree, self.player, moves):
            return None
        return worth(self.tree, self.player, moves).against(self.opponent)


class TreeActions(Picks, frozen=True, kw_only=True, tag="tree_actions"):
    """The options are actions of a tree, each named so that no other could be meant."""

    cast: Cast
    tree: Tree

    @cached_property
    def answer_type(self) -> Subset:
        if places_in(self.tree).are_needed:
            return Subset(Names.listing(self.options, {}, self.words), self.options)
        return Actions(plans_on(self.tree, self.cast.players, (*_ACTION_WORDS, *self.words)).names, self.options)
