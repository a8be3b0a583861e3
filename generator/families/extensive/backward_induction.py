"""Trees solved from the leaves back, and the Nash equilibria that rest on a threat."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cached_property
from math import prod
from typing import Self

from generator import api
from generator.api import InputError, Stream, part
from generator.planting.tree_shapes import read_tree
from generator.planting.trees import Options, confirms, perfect_profiles, plant
from generator.problems.games import TreeProblem
from generator.problems.tree_figures import placing, with_subgames_ringed
from grader.board import Cast
from grader.issued.prose import TreeFigure
from grader.judges.follow_through import Link
from grader.judges.tree_equilibria import TreeEquilibria, equilibria_of
from grader.judges.trees import PerfectProfiles, PlayPath, Threat, TreePayoffs, as_plan
from solver.exact import Exact
from solver.extensive.places import places_in
from solver.extensive.plans import plans_of, reduced_form
from solver.extensive.stages import Stage, dead_ends, stages
from solver.extensive.subgames import is_equilibrium, subgame_perfect, subgames
from solver.extensive.threats import EmptyThreat, empty_threat, gain
from solver.extensive.trees import Node, Pair, Profile, Tree, outcome, path, strategic_form
from solver.formats.game_files import Source
from solver.strategic.equilibria import all_stars, best_responses, pure_equilibria
from solver.strategic.game import PLAYERS, Game, Player

_MOST_EQUILIBRIA = 8
_MOST_CELLS = 64
_SOME = "a pure subgame-perfect equilibrium"
_FROM_STRATEGIES = Link("profile", ("strategies",))
_WORTHS: dict[str, Callable[[Pair], Exact]] = {
    "the leaf with the best joint payoff": sum,
    "the leaf with the best minimum payoff": min,
    "the leaf with the row player's largest payoff": lambda leaf: leaf[0],
    "the leaf with the column player's largest payoff": lambda leaf: leaf[1],
}


def _plan_by(tree: Tree, worth: Callable[[Sequence[Exact]], Exact]) -> dict[int, int]:
    """Each player judges a branch by her payoffs at its leaves, whoever moves in between."""

    def action(node: Node) -> int:
        assert node.player is not None
        worths = [worth([leaf[node.player] for leaf in child.subtree.leaves]) for child in node.children]
        return worths.index(max(worths))

    return {infoset: action(node) for infoset, node in tree.infosets.items()}


def _starred(form: Game) -> dict[str, object]:
    return {"form": form, "stars": all_stars(form), "equilibria": pure_equilibria(form)}


def _merged(tree: Tree) -> dict[str, object]:
    """Give the reduced matrix or, if that is large too, the best responses to each plan of the player with fewer."""
    form = reduced_form(tree)
    if len(form.cells) <= _MOST_CELLS:
        return _starred(form)
    player, responses = min(PLAYERS, key=lambda each: len(form.labels(each))), []
    for plan in form.strategies(player):
        for response in best_responses(form, plan):
            better = best_responses(form, response)
            responses.append(
                {
                    "plan": form.label(plan),
                    "response": form.label(response),
                    "payoffs": form.payoffs(plan.against(response.position)),
                    "switch": None if plan in better else form.label(better[0]),
                    "best": form.payoff(player, better[0].against(response.position)),
                }
            )
    return {"form": None, "player": player, "responses": responses}


def _within_reach(tree: Tree, profile: Profile, player: Player) -> list[Exact]:
    """Give each payoff that a player can get while the other keeps to `profile`."""
    others = {infoset: profile[infoset] for infoset in tree.infosets_of(player.other)}
    return sorted({outcome(tree.root, others | plan)[player] for plan in plans_of(tree, player, others)})


class BackwardInduction(TreeProblem):
    name = "backward-induction"
    title = "Backward induction"
    summary = "Subgame-perfect equilibria of trees, and threats that are not credible"
    defaults = Options()
    default_parts = ("strategies|perfect", "path", "payoffs")
    levels = {
        "easy": {"leaves": 4, "parts": ["path", "payoffs"]},
        "medium": {"leaves": 6, "shape": ["random", "random", "centipede"]},
        "hard": {"leaves": [7, 8], "ties": [False, True], "threat": True, "parts": ["perfect", "threat"]},
    }

    @classmethod
    def draw(cls, options: Options, stream: Stream) -> Self:
        return cls(plant(options, stream))

    @staticmethod
    def read(source: Source) -> Tree:
        tree = read_tree(source)
        if (found := len(perfect_profiles(tree))) <= _MOST_EQUILIBRIA:
            return tree
        raise InputError(
            f"it has {found} pure subgame-perfect equilibria, and a sheet can hold {_MOST_EQUILIBRIA}. Use another."
        )

    def fits(self, options: Options) -> bool:
        return confirms(options, self.tree)

    @property
    def _cast(self) -> Cast:
        return Cast(self.style.players)

    @cached_property
    def _perfect(self) -> list[dict[int, int]]:
        return perfect_profiles(self.tree)

    @cached_property
    def _threat(self) -> EmptyThreat | None:
        return empty_threat(self.tree) if self._perfect else None

    @part("The full strategies of each subgame-perfect equilibrium", needs=_SOME)
    def ask_strategies(self) -> api.Question | None:
        if not self._perfect:
            return None
        key = tuple(sorted(as_plan(self.tree, each) for each in self._perfect))
        return PerfectProfiles(cast=self._cast, tree=self.tree, key=key)

    @part("The actions that are really taken", needs=f"a tree without chance, and with {_SOME}")
    def ask_path(self) -> api.Question | None:
        if self.tree.has_chance or not self._perfect:
            return None
        key = tuple(as_plan(self.tree, path(self.tree, each)) for each in self._perfect)
        return PlayPath(cast=self._cast, tree=self.tree, key=key, follows=(_FROM_STRATEGIES,))

    @part("The payoffs", needs=_SOME)
    def ask_payoffs(self) -> api.Question | None:
        if not self._perfect:
            return None
        keys = tuple(outcome(self.tree.root, each) for each in self._perfect)
        follows = (_FROM_STRATEGIES, Link("profile", ("path",)))
        return TreePayoffs(cast=self._cast, tree=self.tree, keys=keys, follows=follows)

    @part("Any Nash equilibrium that is not subgame perfect", needs="a tree that has one, as with threat = true")
    def ask_threat(self) -> api.Question | None:
        if not self._threat:
            return None
        return Threat(cast=self._cast, tree=self.tree, key=(as_plan(self.tree, self._threat.profile),))

    @part('All subgame-perfect equilibria, with no word on how many there are. The answer may be "none"')
    def ask_perfect(self) -> api.Question:
        key, follows = equilibria_of(self.tree, "perfect"), (Link("perfect", ("equilibria",)),)
        return TreeEquilibria(cast=self._cast, tree=self.tree, key=key, concept="perfect", follows=follows)

    def working(self) -> dict[str, object]:
        return {**super().working(), **placing(self.tree)}

    @property
    def subgame_tree(self) -> TreeFigure:
        return with_subgames_ringed(self.tree, self.style.players)

    @cached_property
    def cases(self) -> list[list[dict[str, object]]]:
        """The subgames as they are solved for each equilibrium or, if there is none, for each attempt at one."""
        if not self._perfect:
            return [[self._stage(stage, profile) for stage in case] for profile, case in dead_ends(self.tree)]
        return [[self._stage(stage, each) for stage in stages(self.tree, each)] for each in self._perfect]

    def _stage(self, stage: Stage, profile: Profile) -> dict[str, object]:
        """Describe how a subgame is solved: by its matrix if both players choose in it, or else by one's choice."""
        tree, node = stage.reduced, stage.reduced.root
        told: dict[str, object] = {
            "route": stage.route,
            "payoffs": outcome(node, profile),
            "is_reduced": tree != stage.start.subtree,
        }
        if not tree.has_hidden_moves:
            return told | {"step": None if node.player is None else self._step(node, node, profile)}
        if len(movers := {each.player for each in tree.infosets.values()}) == 1:
            (player,) = (each for each in PLAYERS if each in movers)
            options = [(tree.name(own, player), outcome(node, own)[player]) for own in tree.strategies(player)]
            return told | {
                "is_alone": True,
                "step": {"player": player, "options": options, "chosen": tree.name(profile, player)},
            }
        told |= {"is_matrix": True, "played": [tree.name(profile, player) for player in PLAYERS]}
        if prod(map(tree.strategy_count, PLAYERS)) > _MOST_CELLS:
            return told | {"form": None, "equilibria": subgame_perfect(tree), "merged": _merged(tree)}
        return told | _starred(strategic_form(tree))

    @cached_property
    def solutions(self) -> list[dict[str, object]]:
        return [self._described(each) | {"steps": self._steps(each)} for each in self._perfect]

    @cached_property
    def threat(self) -> dict[str, object] | None:
        if not self._threat:
            return None
        profile, start, deterred = self._threat
        place = () if start.player is None else places_in(self.tree).telling(start.infoset)
        why = {"fails_at": start.actions, "place": place, "regret": gain(start, profile), "deterred": deterred}
        within_reach = [_within_reach(self.tree, profile, player) for player in PLAYERS]
        return self._described(profile) | why | {"within_reach": within_reach}

    def _described(self, profile: dict[int, int]) -> dict[str, object]:
        return {
            "figure": TreeFigure(self.tree, self.style.players, chosen=as_plan(self.tree, profile)),
            "names": [self.tree.name(profile, player) for player in PLAYERS],
            "path": self.tree.actions_in(path(self.tree, profile)),
            "payoffs": outcome(self.tree.root, profile),
        }

    def _steps(self, profile: dict[int, int]) -> list[dict[str, object]]:
        """Give each choice, the last ones first, with what its actions bring in the smallest subgame that holds it."""
        steps, smallest_first = [], subgames(self.tree)[::-1]
        for infoset, node in reversed(self.tree.infosets.items()):
            start = next(each for each in smallest_first if infoset in each.subtree.sizes)
            steps.append(self._step(node, start, profile))
        return steps

    def _step(self, node: Node, start: Node, profile: Profile) -> dict[str, object]:
        assert node.player is not None
        worths = [outcome(start, {**profile, node.infoset: action})[node.player] for action in range(len(node.actions))]
        return {
            "player": node.player,
            "place": places_in(self.tree).telling(node.infoset),
            "options": list(zip(node.actions, worths, strict=True)),
            "chosen": node.actions[profile[node.infoset]],
            "payoffs": outcome(start, profile),
            "tied": worths.count(max(worths)) > 1,
        }

    def shortcuts(self) -> api.Shortcuts:
        tree, perfect = self.tree, self._perfect
        if not perfect:
            return {}
        results = {outcome(tree.root, each) for each in perfect}
        plans = {
            "always the first action": dict.fromkeys(tree.infosets, 0),
            "always the last action": {infoset: len(node.actions) - 1 for infoset, node in tree.infosets.items()},
            "each heads for her largest payoff": _plan_by(tree, max),
            "each takes the branch with her best average payoff": _plan_by(tree, lambda x: Fraction(sum(x), len(x))),
        }
        by_leaf = {name: max(map(worth, results)) == max(map(worth, tree.leaves)) for name, worth in _WORTHS.items()}
        by_leaf |= {name: outcome(tree.root, plan) in results for name, plan in plans.items()}
        by_plan = {name: [plan] == perfect for name, plan in plans.items()}
        as_threat = {name: plan not in perfect and is_equilibrium(tree.root, plan) for name, plan in plans.items()}
        return {"strategies": by_plan, "perfect": by_plan, "path": by_leaf, "payoffs": by_leaf, "threat": as_threat}

    def difficulty(self) -> dict[str, int]:
        return {"decision nodes": len(self.tree.infosets), "equilibria": len(self._perfect)}
