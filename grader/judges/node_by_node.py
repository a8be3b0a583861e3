"""Strategies in a tree whose information sets the student has still to find."""

from functools import cached_property, partial

from msgspec.structs import replace

from grader.answers.forms import Chance, Form, UnfairError
from grader.answers.plans import Plan, Plans
from grader.judges.base import Question, Verdict
from grader.judges.filling import decisions_in, with_sets
from grader.judges.own_game import solved_on
from grader.judges.rules import Rules
from grader.judges.tree_equilibria import TreeEquilibria
from grader.judges.trees import PerfectProfiles, Threat, as_plan
from grader.reading.claims import Claim
from solver.extensive.trees import Tree
from solver.strategic.game import Game

OfProfiles = PerfectProfiles | Threat | TreeEquilibria
Profiles = tuple[Plan, ...]


class NodeByNode(Question[Profiles], frozen=True, kw_only=True, tag="node_by_node"):
    """The question `asked`, answered with an action at every node. So no button or reading tells which are joined."""

    asked: OfProfiles

    @property
    def _sets(self) -> list[int]:
        """The information set of each decision node."""
        return [node.infoset for node in decisions_in(self.asked.tree)]

    @property
    def _unjoined(self) -> OfProfiles:
        return replace(self.asked, tree=with_sets(self.asked.tree), key=self._by_node(self.asked.key))

    def _by_node(self, plans: Profiles) -> Profiles:
        as_nodes, sets = partial(as_plan, with_sets(self.asked.tree)), list(enumerate(self._sets))
        return tuple(as_nodes({n: plan[own] for n, own in sets if own in plan}) for plan in map(dict, plans))

    @property
    def model_answer(self) -> str:
        return self._unjoined.model_answer

    @cached_property
    def answer_type(self) -> Plans:
        return self._unjoined.answer_type

    @property
    def contrary_phrases(self) -> tuple[str, ...]:
        return self.asked.contrary_phrases

    def form(self, chance: Chance) -> Form:
        if not isinstance(self.asked, PerfectProfiles):
            raise UnfairError("a list of strategies to choose from would show which nodes are joined")
        return self._unjoined.form(chance)

    def mistaken_answers(self) -> list[tuple[str, str]]:
        slips = self.asked.mistaken_answers()
        return [(name, self.show(self._by_node(self.asked.read(text)))) for name, text in slips]

    def on(self, game: Game | Tree) -> "NodeByNode | None":
        asked = solved_on(replace(self.asked, tree=game), game)
        return replace(self, asked=asked) if asked else None

    def check_reading(self, claim: Claim, answer: Profiles) -> None:
        self._unjoined.check_reading(claim, answer)

    def check_asides(self, claim: Claim, answer: Profiles) -> None:
        self._unjoined.check_asides(claim, answer)

    def judge(self, answer: Profiles, rules: Rules) -> Verdict:
        sets = self._sets
        moves = [{(sets[node], action) for node, action in plan} for plan in answer]
        if any(len(dict(each)) < len(each) for each in moves):
            return Verdict(
                0, ("Your answer gives a player different actions at nodes that the player cannot tell apart.",)
            )
        return self.asked.judge(tuple(sorted({as_plan(self.asked.tree, dict(each)) for each in moves})), rules)
