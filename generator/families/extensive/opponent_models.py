"""The best plan in a tree with hidden moves, against an opponent who moves at random and one who does her worst."""

from functools import cached_property
from typing import Any, Self

from generator import api
from generator.api import InputError, Stream, answer_to, expression, number, part
from generator.planting import given_plans, tree_shapes
from generator.planting.given_plans import moves_of
from generator.planting.opponent_trees import Options, plant
from generator.problems.games import TreeProblem
from generator.problems.questions import owned_by
from generator.problems.tree_figures import placing
from grader.answers.plans import Plan
from grader.board import Cast
from grader.judges.follow_through import Link
from grader.judges.tree_plans import BestPlan, PlanPayoff, own_plans
from grader.judges.trees import as_plan
from grader.reading.cues import RISING
from solver.exact import Exact
from solver.extensive import opponents
from solver.extensive.opponents import OPPONENTS, Opponent, Worth, crossing, expected, node_by_node
from solver.extensive.plans import first_open, has_more_plans, plans_of
from solver.extensive.trees import Node, Tree
from solver.formats.game_files import Source
from solver.strategic.game import PLAYERS, Player

_MOST_PLANS = 16
_OTHER: dict[Opponent, Opponent] = {"random": "worst", "worst": "random"}
_DIFFERENT = "a different best plan against each opponent"
_WORDS = "expected payoff against opponent random worst"


class OpponentModels(TreeProblem):
    name = "opponent-models"
    title = "Random and hostile opponents"
    summary = "The best plan with hidden moves, against a random opponent and against the worst one"
    defaults = Options()
    default_parts = ("random_plan", "random_payoff", "worst_plan", "worst_payoff", "random_range")
    own_options = ("player", "plan")
    levels = {
        "easy": {"plans": 3, "parts": ["given", "random_plan", "worst_plan"]},
        "medium": {"parts": ["random_plan", "random_payoff", "worst_plan", "worst_payoff", "random_loss"]},
        "hard": {
            "plans": 3,
            "chance": True,
            "parts": ["random_loss", "worst_loss", "random_range", "worst_range"],
        },
    }

    player: Player
    given: Plan

    @classmethod
    def draw(cls, options: Options, stream: Stream) -> Self:
        given_plans.check_unnamed(options.plan)
        tree, player = plant(options, stream), options.planner
        return cls(tree, player, _plan_to_give(tree, player, list(plans_of(tree, player)), stream))

    @staticmethod
    def read(source: Source) -> Tree:
        tree = tree_shapes.read_tree(source)
        if opponents.is_absent_minded(tree):
            raise InputError("one play passes through an information set twice. Give those nodes different sets.")
        if any(has_more_plans(tree, player, _MOST_PLANS) for player in PLAYERS):
            raise InputError(f"a player has more than {_MOST_PLANS} plans, too many to compare. Use a smaller tree.")
        return tree

    @classmethod
    def from_game(cls, game: Tree, options: Options, stream: Stream) -> Self:
        player = options.planner
        plans = list(plans_of(game, player))
        if options.plan:
            moves = given_plans.moves_in(options.plan, own_plans(game, player, Cast().players))
            if node := first_open(game, player, moves):
                raise given_plans.incomplete(node)
            if any(game.infosets[infoset].player != player for infoset in moves):
                raise InputError("plan: it has an action of the opponent. Take that out.")
            plans = [plan for plan in plans if plan.items() <= moves.items()]
        return cls(game, player, _plan_to_give(game, player, plans, stream))

    def fits(self, options: Options) -> bool:
        return (
            len(self.worths) == options.plans
            and self._rivals is not None
            and all(len(self._best(each)) == 1 and self._by_node(each) != self._value(each) for each in OPPONENTS)
        )

    @cached_property
    def worths(self) -> dict[Plan, Worth]:
        tree, player = self.tree, self.player
        return {as_plan(tree, plan): opponents.worth(tree, player, plan) for plan in plans_of(tree, player)}

    def _value(self, opponent: Opponent) -> Exact:
        return max(worth.against(opponent) for worth in self.worths.values())

    def _best(self, opponent: Opponent) -> list[Plan]:
        return [plan for plan, worth in self.worths.items() if worth.against(opponent) == self._value(opponent)]

    def _by_node(self, opponent: Opponent) -> Exact:
        return node_by_node(self.tree.root, self.player, opponent)[0]

    def _picked_by_node(self, opponent: Opponent) -> list[Plan]:
        """Give the plans whose every action looks best at some node, if the dotted lines are ignored."""
        _, taken = node_by_node(self.tree.root, self.player, opponent)
        return [plan for plan in self.worths if taken.issuperset(plan)]

    @cached_property
    def _rivals(self) -> dict[Opponent, Worth] | None:
        """What the best plan against each opponent is worth, if that is clear and the two differ."""
        found = {each: {self.worths[plan] for plan in self._best(each)} for each in OPPONENTS}
        if found["random"] == found["worst"] or any(len(worths) > 1 for worths in found.values()):
            return None
        return {opponent: worth for opponent, (worth,) in found.items()}

    def obstacle(self, name: str) -> str:
        if set(self._best("random")) & set(self._best("worst")):
            return "one plan is best against both"
        return "plans that tie for best against one opponent do differently against the other"

    def _plan(self, opponent: Opponent) -> BestPlan:
        is_misled = self._by_node(opponent) != self._value(opponent)
        misled = [plan for plan in self._picked_by_node(opponent) if is_misled and plan not in self._best(opponent)]
        slips = [("node-by-node", plan) for plan in misled]
        slips += [("other-opponent", plan) for plan in self._best(_OTHER[opponent])]
        return BestPlan(
            cast=Cast(self.style.players),
            tree=self.tree,
            key=tuple(self._best(opponent)),
            player=self.player,
            opponent=opponent,
            slips=tuple(slips),
        )

    def _payoff(self, opponent: Opponent) -> api.Question:
        return PlanPayoff(
            key=self._value(opponent),
            tree=self.tree,
            player=self.player,
            opponent=opponent,
            slips=(("node-by-node", self._by_node(opponent)), ("other-opponent", self._value(_OTHER[opponent]))),
            follows=(Link("plan", (f"{opponent}_plan",)),),
            words=(*_WORDS.split(), *self.style.players),
            other_things=(_OTHER[opponent],),
            owner=owned_by(self.player, self.style.players),
        )

    def _lost(self, opponent: Opponent) -> Exact:
        assert self._rivals
        return self._value(opponent) - self._rivals[_OTHER[opponent]].against(opponent)

    def _loss(self, opponent: Opponent) -> api.Question | None:
        if not self._rivals:
            return None
        left = self._value(opponent) - self._lost(opponent)
        slips = {"payoff-for-loss": left, "values-compared": self._value("random") - self._value("worst")}
        follows, words = answer_to(f"{opponent}_payoff") - left, f"{_WORDS} loss lose loses lost less short falls by"
        owner = owned_by(self.player, self.style.players)
        return number(self._lost(opponent), slips=slips, follows=follows, words=words, contrary=RISING, owner=owner)

    def _end(self, opponent: Opponent) -> Exact:
        """Give the probability of the random opponent at which the best plan against `opponent` gives way."""
        assert self._rivals
        ends = opponents.best_between(self._rivals[opponent], self.worths.values())
        assert ends
        return ends[opponent == "worst"]

    def _range(self, opponent: Opponent) -> api.Question | None:
        if not self._rivals:
            return None
        sign, end, meeting = (
            ">=" if opponent == "random" else "<=",
            self._end(opponent),
            crossing(*self._rivals.values()),
        )
        slips = {
            "third-plan-ignored": None if end == meeting else f"p {sign} {meeting}",
            "probabilities-swapped": f"p {'<=' if opponent == 'random' else '>='} {1 - end}",
        }
        rule = expression(f"p {sign} b/(a + b)", a=answer_to("random_loss"), b=answer_to("worst_loss"))
        return api.range_of(f"p {sign} {end}", "0 <= p <= 1", slips=slips, follows=rule if end == meeting else None)

    @part("The best plan against an opponent who moves at random")
    def ask_random_plan(self) -> api.Question:
        return self._plan("random")

    @part("Its expected payoff against her")
    def ask_random_payoff(self) -> api.Question:
        return self._payoff("random")

    @part("The best plan against an opponent who does the worst for the player")
    def ask_worst_plan(self) -> api.Question:
        return self._plan("worst")

    @part("Its expected payoff against her")
    def ask_worst_payoff(self) -> api.Question:
        return self._payoff("worst")

    @part("The expected payoff of a given plan against each opponent")
    def ask_given(self) -> api.Question:
        worth = self.worths[self.given]
        leaves = [payoff for _, payoff in opponents.lottery(self.tree.root, self.player, dict(self.given))]
        slips = {
            "opponents-swapped": reversed(worth),
            "chance-as-opponent": (worth.random, min(leaves)) if min(leaves) != worth.worst else None,
        }
        feedback = [self.say(f"wrong_{opponent}") for opponent in OPPONENTS]
        return api.vector(
            worth._asdict(), slips=slips, feedback=feedback, words="expected payoff against opponent case"
        )

    @part("What the best plan against the worst opponent loses against the random one", needs=_DIFFERENT)
    def ask_random_loss(self) -> api.Question | None:
        return self._loss("random")

    @part("What the best plan against the random opponent loses against the worst one", needs=_DIFFERENT)
    def ask_worst_loss(self) -> api.Question | None:
        return self._loss("worst")

    @part("How likely the random opponent has to be for the best plan against her to be best", needs=_DIFFERENT)
    def ask_random_range(self) -> api.Question | None:
        return self._range("random")

    @part("How unlikely she has to be for the best plan against the worst opponent to be best", needs=_DIFFERENT)
    def ask_worst_range(self) -> api.Question | None:
        return self._range("worst")

    def _described(self, plan: Plan) -> dict[str, object]:
        tree, player, worth = self.tree, self.player, self.worths[plan]
        replies = opponents.replies(tree, player, dict(plan))
        return {
            "moves": moves_of(tree, plan),
            "leaves": opponents.lottery(tree.root, player, dict(plan)),
            "replies": [(moves_of(tree, each.items()), leaves, expected(leaves)) for each, leaves in replies],
            "is_best": {each: plan in self._best(each) for each in OPPONENTS},
            "is_given": plan == self.given,
            "slope": worth.random - worth.worst,
            **worth._asdict(),
        }

    def working(self) -> dict[str, object]:
        values = {
            **super().working(),
            **placing(self.tree),
            "plans": list(map(self._described, self.worths)),
            "by_node": {each: self._by_node(each) for each in OPPONENTS},
        }
        if rivals := self._rivals:
            values["ends"] = {each: self._end(each) for each in OPPONENTS}
            # Where each plan ties with a best one, if it does better against the other opponent.
            values["crossings"] = {
                each: [
                    crossing(best, worth) if worth.against(_OTHER[each]) > best.against(_OTHER[each]) else None
                    for worth in self.worths.values()
                ]
                for each, best in rivals.items()
            }
        return values

    def shortcuts(self) -> api.Shortcuts:
        def largest(plan: Plan) -> Exact:
            return max(payoff for _, payoff in opponents.lottery(self.tree.root, self.player, dict(plan)))

        def lucky(opponent: Opponent) -> dict[str, bool]:
            guesses = {
                "the first plan": next(iter(self.worths)),
                "the plan with the largest payoff": max(self.worths, key=largest),
                "the first plan that looks best node by node": self._picked_by_node(opponent)[0],
            }
            return {name: plan in self._best(opponent) for name, plan in guesses.items()}

        return {f"{opponent}_plan": lucky(opponent) for opponent in OPPONENTS}

    def difficulty(self) -> dict[str, int]:
        return {"leaves": len(self.tree.leaves), "moves in the longest play": _depth(self.tree.root)}

    def export(self) -> dict[str, Any]:
        return super().export() | {"given_plan": self._plan("random").show((self.given,))}


def _plan_to_give(tree: Tree, player: Player, plans: list[dict[int, int]], stream: Stream) -> Plan:
    """Draw a plan that is best against neither opponent if there is one, and of those one that takes most work."""
    worths = [opponents.worth(tree, player, plan) for plan in plans]
    highest = {each: max(worth.against(each) for worth in worths) for each in OPPONENTS}
    ranks = [
        (
            all(worth.against(each) < highest[each] for each in OPPONENTS),
            len(opponents.lottery(tree.root, player, plan)),
        )
        for plan, worth in zip(plans, worths, strict=True)
    ]
    return as_plan(tree, stream.choice([plan for plan, rank in zip(plans, ranks, strict=True) if rank == max(ranks)]))


def _depth(node: Node) -> int:
    return max((1 + _depth(child) for child in node.children), default=0)
