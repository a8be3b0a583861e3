"""Questions on a tree, whose answers name its actions."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import chain
from typing import Any

from msgspec import field

from grader.answers import vector
from grader.answers.forms import Chance, Form, Menu, candidates, menu, none_beside, ticks
from grader.answers.placed_plans import PlacedPlans
from grader.answers.plans import Plan, Plans
from grader.board import Cast
from grader.judges.asides import check_payoffs
from grader.judges.base import RIGHT, Question, Verdict
from grader.judges.follow_through import Link
from grader.judges.general import PayoffPair
from grader.judges.rules import Rules
from grader.judges.sets import set_credit
from grader.reading.claims import Claim
from inputs.phrasing import listed, possessive
from solver.extensive.places import in_words, places_in
from solver.extensive.subgames import best_deviation, is_equilibrium, subgame_perfect, subgames, threat
from solver.extensive.trees import Node, Tree, outcome, path, paths_to_leaves
from solver.strategic.game import PLAYERS

_PROFILES_TRIED = 150
_NOT_PERFECT = tuple(f"{but}not {it}" for but in ("", "but ", "but is ") for it in ("subgame perfect", "spe", "spne"))


def nodes_of(tree: Tree) -> list[tuple[int, int, tuple[str, ...]]]:
    """Give each information set with its player and its actions."""
    return [(infoset, node.player or 0, node.actions) for infoset, node in tree.infosets.items()]


def as_plan(tree: Tree, profile: dict[int, int]) -> Plan:
    return tuple((infoset, profile[infoset]) for infoset in tree.infosets if infoset in profile)


# Most students' trees have the same nodes.
_plans = lru_cache(maxsize=256)(Plans.on)


def plans_on(tree: Tree, players: tuple[str, ...], words: Sequence[str] = (), **details: bool) -> Plans:
    """Give the type of answer that names actions in a tree."""
    plans = _plans(tuple(nodes_of(tree)), players, tuple(words), **details)
    return PlacedPlans.of(plans, tree) if places_in(tree).are_needed else plans


class TreeQuestion(Question[tuple[Plan, ...]], frozen=True, kw_only=True):
    cast: Cast = field(name="board")
    tree: Tree
    key: tuple[Plan, ...]

    @property
    def model_answer(self) -> str:
        return self.show(self.key[:1])

    @cached_property
    def answer_type(self) -> Plans:
        return plans_on(self.tree, self.cast.players)

    def check_reading(self, claim: Claim, answer: tuple[Plan, ...]) -> None:
        self.check_asides(claim, answer, announced=False)

    def check_asides(self, claim: Claim, answer: tuple[Plan, ...], *, announced: bool = True) -> None:
        profiles = (dict.fromkeys(self.tree.infosets, 0) | dict(plan) for plan in answer)
        check_payoffs(claim, [outcome(self.tree.root, profile) for profile in profiles], announced=announced)

    def move(self, infoset: int, action: int) -> str:
        """Name an action so that no other could be meant."""
        return places_in(self.tree).move_names(infoset, self.cast.players)[action]

    def where(self, infoset: int) -> str:
        """Give words such as " after Enter", if an information set's actions alone would not tell which it is."""
        return f" {in_words(place)}" if (place := places_in(self.tree).telling(infoset)) else ""

    def choice(self, node: Node) -> str:
        if node.player is None or not places_in(self.tree).are_needed:
            return f"the choice between {listed(node.actions)}"
        owner = possessive(self.cast.players[node.player])
        return f"{owner} choice between {listed(node.actions)}{self.where(node.infoset)}"

    def objection(self, node: Node, plan: Plan) -> str | None:
        """Say who would change what, if play started at `node`."""
        profile = dict(plan)
        for player in PLAYERS:
            best, way = best_deviation(node, profile, player)
            if best > (now := outcome(node, profile)[player]):
                taken, nodes = path(node.subtree, profile | way).items(), self.tree.infosets
                changed = listed(nodes[i].actions[a] + self.where(i) for i, a in taken if a != profile[i])
                return f"{self.cast.players[player]} would switch to {changed} and get {best} instead of {now}"
        return None

    def candidates(self, plans: Iterable[Plan], judge: Callable[[Plan], Verdict], chance: Chance, task: str) -> Form:
        """Offer some profiles to tick, from `plans` and from random ones."""
        nodes = self.tree.infosets.items()
        drawn = (tuple((i, chance(len(node.actions))) for i, node in nodes) for _ in range(_PROFILES_TRIED))
        verdicts = {self.show((plan,)): judge(plan) for plan in (*plans, *drawn)}
        right = [answer for answer, verdict in verdicts.items() if verdict == RIGHT]
        wrong = {answer: verdict.reasons[0] for answer, verdict in verdicts.items() if verdict != RIGHT}
        return candidates(right, wrong, chance, task)._replace(instead=True)

    def incomplete(self, plan: Plan) -> Verdict | None:
        missing = [node for infoset, node in self.tree.infosets.items() if infoset not in dict(plan)]
        if not missing:
            return None
        is_path = path(self.tree, dict.fromkeys(self.tree.infosets, 0) | dict(plan)).keys() == dict(plan).keys()
        return Verdict(
            0, (f"You gave no action for {self.choice(missing[0])}.",), "path-for-strategy" if is_path else None
        )

    def perfection(self, plan: Plan) -> Verdict:
        """Judge whether a whole profile is subgame perfect."""
        for node in reversed(subgames(self.tree)):
            if objection := self.objection(node, plan):
                mistake = "non-credible-threat" if is_equilibrium(self.tree.root, dict(plan)) else None
                return Verdict(0, (f"In the subgame that starts with {self.choice(node)}, {objection}.",), mistake)
        return RIGHT


class PerfectProfiles(TreeQuestion, frozen=True, kw_only=True, tag="perfect_profiles"):
    """All pure subgame-perfect equilibria. If there is just one, each node's action earns its share."""

    @property
    def model_answer(self) -> str:
        return self.show(self.key)

    @property
    def several(self) -> bool:
        return len(self.key) != 1

    @cached_property
    def answer_type(self) -> Plans:
        return plans_on(self.tree, self.cast.players, several=self.several)

    def form(self, chance: Chance) -> Form:
        nodes = self.tree.infosets
        if self.several:
            actions = [(infoset, action) for infoset, node in nodes.items() for action in range(len(node.actions))]
            task = "Which actions are chosen in at least one of them? Include actions at nodes that are not reached."
            return ticks(actions, set(chain(*self.key)), lambda each: self.move(*each), task)
        return Form(tuple(self._menu(nodes[infoset], action) for infoset, action in self.key[0]))

    def _menu(self, node: Node, action: int) -> Menu:
        label = self.choice(node) if places_in(self.tree).are_needed else listed(node.actions, "or")
        return Menu(label, node.actions, node.actions[action])

    def mistaken_answers(self) -> list[tuple[str, str]]:
        tree = self.tree
        plans = {"path-for-strategy": path(tree, dict(self.key[0])), "non-credible-threat": threat(tree)}
        answers = [(name, self.show((as_plan(tree, plan),))) for name, plan in plans.items() if plan]
        return [*answers, ("only-one-found", self.show(self.key[:1]))] if self.several else answers

    def judge(self, answer: tuple[Plan, ...], rules: Rules) -> Verdict:
        if set(answer) == set(self.key):
            return RIGHT
        wrong = [plan for plan in answer if plan not in self.key]
        credit = set_credit(len(answer) - len(wrong), len(wrong), len(self.key))
        if len(self.key) == 1 and answer:
            right = len(set(answer[0]) & set(self.key[0]))
            credit = set_credit(right, len(answer[0]) - right, len(self.key[0]))
        if not wrong:
            mistake = "only-one-found" if len(answer) == 1 else None
            return Verdict(
                credit,
                (
                    "Your answer is incomplete. Where a player is indifferent, work backwards from each of the "
                    "equally good choices.",
                ),
                mistake,
            )
        return (self.incomplete(wrong[0]) or self.perfection(wrong[0]))._replace(credit=credit)


class Threat(TreeQuestion, frozen=True, kw_only=True, tag="threat"):
    """Any Nash equilibrium that is not subgame perfect. `key` holds one."""

    @cached_property
    def answer_type(self) -> Plans:
        return plans_on(self.tree, self.cast.players, (*_NOT_PERFECT, "threat", "empty threat", "threaten"))

    @property
    def contrary_phrases(self) -> tuple[str, ...]:
        return ("subgame perfect", "is spe", "an spe", "the spe", "spne", "is credible")

    def form(self, chance: Chance) -> Form:
        perfect = [as_plan(self.tree, profile) for profile in subgame_perfect(self.tree)[:2]]
        task = "Which of these pairs of strategies are Nash equilibria that are not subgame perfect?"
        return self.candidates((*self.key, *perfect), lambda plan: self.judge((plan,), Rules()), chance, task)

    def judge(self, answer: tuple[Plan, ...], rules: Rules) -> Verdict:
        if not answer:
            return Verdict(
                0,
                (
                    "The game has a Nash equilibrium that is not subgame perfect. Look for a threat that a player "
                    "would not carry out, at a node that is not reached.",
                ),
            )
        if fault := self.incomplete(answer[0]):
            return fault
        if objection := self.objection(self.tree.root, answer[0]):
            return Verdict(0, (f"This is not a Nash equilibrium: {objection}.",))
        if all(is_equilibrium(node, dict(answer[0])) for node in subgames(self.tree)):
            return Verdict(
                0, ("This equilibrium is subgame perfect: every player would really make each of these choices.",)
            )
        return RIGHT


def _played_out(tree: Tree, readings: Sequence[tuple[Plan, ...]]) -> dict[int, int] | None:
    """The student's one answer, if it says enough to reach a leaf."""
    (plans,) = readings
    given = dict(plans[0]) if len(plans) == 1 else {}
    profile = dict.fromkeys(tree.infosets, 0) | given
    return profile if path(tree, profile).keys() <= given.keys() else None


class PlayPath(TreeQuestion, frozen=True, kw_only=True, tag="path"):
    """The actions really taken in a subgame-perfect equilibrium. Any of `key` is right."""

    def form(self, chance: Chance) -> Form:
        paths = [self.show((as_plan(self.tree, each),)) for each in paths_to_leaves(self.tree.root)]
        right = {self.show((plan,)) for plan in self.key}
        if len(right) == 1:
            return menu([*paths, none_beside(paths)], right.pop())
        return ticks(
            paths, right, task="Which of these paths are played in at least one subgame-perfect equilibrium?"
        )._replace(instead=True)

    @cached_property
    def answer_type(self) -> Plans:
        return plans_on(self.tree, self.cast.players, is_path=True)

    def followed(self, link: Link, readings: Sequence[Any]) -> Any:
        profile = _played_out(self.tree, readings)
        return profile and (as_plan(self.tree, path(self.tree, profile)),)

    def judge(self, answer: tuple[Plan, ...], rules: Rules) -> Verdict:
        if answer and answer[0] in self.key:
            return RIGHT
        given = dict(answer[0]) if answer else {}
        taken = path(self.tree, dict.fromkeys(self.tree.infosets, 0) | given)
        if missing := [self.tree.infosets[infoset] for infoset in taken if infoset not in given]:
            return Verdict(0, (f"The game reaches {self.choice(missing[0])}, but you gave no action there.",))
        if extra := [self.move(i, action) for i, action in given.items() if i not in taken]:
            return Verdict(
                0,
                (
                    f"With these actions, the game never reaches {listed(extra)}. "
                    "Give only the actions that are played.",
                ),
            )
        nearest = max(self.key, key=lambda plan: len(set(plan) & set(answer[0])))
        node = next(self.tree.infosets[infoset] for infoset, action in answer[0] if (infoset, action) not in nearest)
        return Verdict(0, (f"Look again at {self.choice(node)}. Work out what would happen after each action.",))


class TreePayoffs(PayoffPair, frozen=True, kw_only=True, tag="tree_payoffs"):
    cast: Cast = field(name="board")
    tree: Tree

    @cached_property
    def answer_type(self) -> vector.Payoffs:
        names = _plans(tuple(nodes_of(self.tree)), self.cast.players, tuple(vector.PAYOFF_WORDS)).names
        return vector.Payoffs(names, is_small=all(-1000 < payoff < 1000 for payoff in chain(*self.tree.leaves)))

    def form(self, chance: Chance) -> Form:
        if len(set(self.keys)) == 1 or self.tree.has_chance or self.of_own_game:
            return PayoffPair.form(self, chance)
        task = "Which of these pairs of payoffs come from at least one subgame-perfect equilibrium?"
        return ticks(self.tree.leaves, self.keys, lambda pair: "({}, {})".format(*pair), task)._replace(instead=True)

    def followed(self, link: Link, readings: Sequence[Any]) -> Any:
        profile = _played_out(self.tree, readings)
        return profile and outcome(self.tree.root, profile)
