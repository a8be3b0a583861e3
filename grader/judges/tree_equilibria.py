"""All of a tree's pure equilibria of one kind, where there may be none."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, Literal

from msgspec.structs import replace

from grader.answers.forms import Chance, Form
from grader.answers.plans import Plan, Plans
from grader.judges.base import RIGHT, Verdict
from grader.judges.follow_through import Link
from grader.judges.rules import Rules
from grader.judges.sets import set_credit, what_falls_short
from grader.judges.trees import TreeQuestion, as_plan, plans_on
from solver.extensive.subgames import nash_equilibria, subgame_perfect, threat
from solver.extensive.trees import Tree, path
from solver.strategic.equilibria import pure_equilibria
from solver.strategic.game import PLAYERS, Game

Concept = Literal["nash", "perfect"]

_CALLED = {"nash": "Nash equilibria", "perfect": "subgame-perfect equilibria"}
_LOOK_AGAIN = {
    "nash": "Try every pair of strategies, including pairs that differ only at nodes that are never reached.",
    "perfect": "If a subgame has several equilibria, or a player is indifferent, work backwards from each possibility.",
}


def equilibria_of(tree: Tree, concept: Concept) -> tuple[Plan, ...]:
    solve = nash_equilibria if concept == "nash" else subgame_perfect
    return tuple(sorted(as_plan(tree, profile) for profile in solve(tree)))


class TreeEquilibria(TreeQuestion, frozen=True, kw_only=True, tag="tree_equilibria"):
    """Each wrong profile cancels a right one. Nothing tells the student how many there are."""

    concept: Concept

    @property
    def model_answer(self) -> str:
        return self.show(self.key)

    @cached_property
    def answer_type(self) -> Plans:
        return plans_on(self.tree, self.cast.players, several=True)

    def on(self, game: Game | Tree) -> "TreeEquilibria | None":
        if not isinstance(game, Tree) or game.infosets.keys() != self.tree.infosets.keys():
            return None
        return replace(self, tree=game, key=equilibria_of(game, self.concept))

    def form(self, chance: Chance) -> Form:
        task = f"Which of these pairs of strategies are {_CALLED[self.concept]}?"
        return self.candidates(self.key, self._verdict, chance, task)

    def mistaken_answers(self) -> list[tuple[str, str]]:
        tree = self.tree
        answers: dict[str, tuple[Plan, ...]] = {}
        if self.key:
            answers["path-for-strategy"] = (as_plan(tree, path(tree, dict(self.key[0]))),)
        if len(self.key) > 1:
            answers["only-one-found"] = self.key[:1]
        if self.concept == "perfect" and (found := threat(tree)):
            answers["non-credible-threat"] = (as_plan(tree, found),)
        if self.concept == "nash" and (perfect := equilibria_of(tree, "perfect")):
            answers["perfect-for-nash"] = perfect
        return [(name, self.show(answer)) for name, answer in answers.items()]

    def followed(self, link: Link, readings: Sequence[Any]) -> Any:
        """Give the equilibria of the student's own matrix, or the perfect ones among her Nash equilibria."""
        (earlier,) = readings
        if self.concept == "perfect":
            return tuple(plan for plan in earlier if plan in self.key) or None
        if not all(earlier):
            return None
        rows, cols = map(self.tree.strategies, PLAYERS)
        lines = [earlier[start : start + len(cols)] for start in range(0, len(earlier), len(cols))]
        game = Game.numbered(*(tuple(tuple(cell[p].value for cell in line) for line in lines) for p in PLAYERS))
        return tuple(sorted(as_plan(self.tree, rows[i] | cols[j]) for i, j in pure_equilibria(game)))

    def judge(self, answer: tuple[Plan, ...], rules: Rules) -> Verdict:
        if set(answer) == set(self.key):
            return RIGHT
        wrong = [plan for plan in answer if plan not in self.key]
        credit = set_credit(len(answer) - len(wrong), len(wrong), len(self.key))
        if wrong:
            verdict = self._verdict(wrong[0])
            return Verdict(credit, (f"{self.show((wrong[0],))}: {verdict.reasons[0]}",), verdict.mistake)
        said = f"{what_falls_short(answer)}. {_LOOK_AGAIN[self.concept]}"
        if answer and self.concept == "nash" and answer == equilibria_of(self.tree, "perfect"):
            return Verdict(credit, (said,), "perfect-for-nash")
        return Verdict(credit, (said,), "only-one-found" if len(answer) == 1 else None)

    def _verdict(self, plan: Plan) -> Verdict:
        if fault := self.incomplete(plan):
            return fault
        if self.concept == "perfect":
            return self.perfection(plan)
        objection = self.objection(self.tree.root, plan)
        return Verdict(0, (f"{objection}.",)) if objection else RIGHT
