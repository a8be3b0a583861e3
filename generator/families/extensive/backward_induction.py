"""Trees solved from the leaves back, and the Nash equilibria that rest on a threat."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import lru_cache

from generator.planting import tree_shapes
from generator.planting.odds import as_planted
from generator.planting.trees import Options, check, confirms, perfect_profiles, plant
from generator.problems.problem import Shortcuts
from generator.problems.released import Family
from generator.problems.style import Style
from grader.issued.prose import TreeFigure
from grader.judges import AnyQuestion
from grader.judges.follow_through import Link
from grader.judges.trees import PerfectProfiles, PlayPath, Threat, TreePayoffs, action_labels, as_plan
from inputs.errors import InputError
from solver.exact import Exact
from solver.extensive.subgames import is_equilibrium, subgame_perfect, subgames
from solver.extensive.threats import EmptyThreat, empty_threat, gain
from solver.extensive.trees import Node, Pair, Tree, outcome, path
from solver.formats.game_files import Source

_MOST_EQUILIBRIA = 8
_WORTHS: dict[str, Callable[[Pair], Exact]] = {
    "the leaf with the best joint payoff": sum,
    "the leaf with the best minimum payoff": min,
    "the leaf with the row player's largest payoff": lambda leaf: leaf[0],
    "the leaf with the column player's largest payoff": lambda leaf: leaf[1],
}


_threat = lru_cache(maxsize=16)(empty_threat)


def shortcuts(tree: Tree) -> Shortcuts:
    perfect = perfect_profiles(tree)
    results = {outcome(tree.root, each) for each in perfect}
    plans = {
        "always the first action": dict.fromkeys(tree.infosets, 0),
        "always the last action": {infoset: len(node.actions) - 1 for infoset, node in tree.infosets.items()},
        "each heads for her largest payoff": _plan_by(tree, max),
        "each takes the branch with her best average payoff": _plan_by(tree, lambda own: Fraction(sum(own), len(own))),
    }
    by_leaf = {name: max(map(worth, results)) == max(map(worth, tree.leaves)) for name, worth in _WORTHS.items()}
    by_leaf |= {name: outcome(tree.root, plan) in results for name, plan in plans.items()}
    by_plan = {name: [plan] == perfect for name, plan in plans.items()}
    as_threat = {name: plan not in perfect and is_equilibrium(tree.root, plan) for name, plan in plans.items()}
    return {"strategies": by_plan, "path": by_leaf, "payoffs": by_leaf, "threat": as_threat}


def _plan_by(tree: Tree, worth: Callable[[Sequence[Exact]], Exact]) -> dict[int, int]:
    """Each player judges a branch by her payoffs at its leaves, whoever moves in between."""

    def action(node: Node) -> int:
        assert node.player is not None
        worths = [worth([leaf[node.player] for leaf in child.subtree.leaves]) for child in node.children]
        return worths.index(max(worths))

    return {infoset: action(node) for infoset, node in tree.infosets.items()}


def read(source: Source) -> Tree:
    tree = tree_shapes.read_tree(source)
    if not 0 < (found := len(subgame_perfect(tree))) <= _MOST_EQUILIBRIA:
        raise InputError(
            f"it has {found} pure subgame-perfect equilibria, and a sheet needs 1 to {_MOST_EQUILIBRIA}. Use another."
        )
    return tree


def questions(tree: Tree, style: Style) -> dict[str, AnyQuestion]:
    board, perfect, found = style.board(action_labels(tree)), perfect_profiles(tree), _threat(tree)
    follows = (Link("profile", ("strategies",)),)
    asked: dict[str, AnyQuestion] = {
        "strategies": PerfectProfiles(
            board=board, tree=tree, key=tuple(sorted(as_plan(tree, each) for each in perfect))
        ),
        "path": PlayPath(
            board=board, tree=tree, key=tuple(as_plan(tree, path(tree, each)) for each in perfect), follows=follows
        ),
        "payoffs": TreePayoffs(
            board=board,
            tree=tree,
            keys=tuple(outcome(tree.root, each) for each in perfect),
            hint="Play does not end with these payoffs. Start at the last choices, and carry each one's payoffs back.",
            follows=(*follows, Link("profile", ("path",))),
        ),
    }
    if tree.has_chance:
        del asked["path"]
    return asked | ({"threat": Threat(board=board, tree=tree, key=(as_plan(tree, found.profile),))} if found else {})


def _steps(tree: Tree, smallest_first: list[Tree], profile: dict[int, int]) -> list[dict[str, object]]:
    """Each choice, the last ones first, with what its actions would bring in the smallest subgame that holds it."""
    steps: list[dict[str, object]] = []
    for infoset, node in reversed(tree.infosets.items()):
        assert node.player is not None
        start = next(each.root for each in smallest_first if infoset in each.infosets)
        worths = [outcome(start, profile | {infoset: action})[node.player] for action in range(len(node.actions))]
        options = list(zip(node.actions, worths, strict=True))
        steps.append({"player": node.player, "options": options, "chosen": node.actions[profile[infoset]]})
    return steps


def working(tree: Tree, style: Style) -> dict[str, object]:
    players, perfect, found = (style.row_player, style.column_player), perfect_profiles(tree), _threat(tree)
    smallest_first = [Tree(node) for node in reversed(subgames(tree))]

    def described(profile: dict[int, int]) -> dict[str, object]:
        return {
            "figure": TreeFigure(tree, players, chosen=as_plan(tree, profile)),
            "path": [tree.infosets[infoset].actions[action] for infoset, action in path(tree, profile).items()],
            "payoffs": outcome(tree.root, profile),
        }

    def explained(threat: EmptyThreat) -> dict[str, object]:
        regret = gain(threat.start, threat.profile)
        return {"fails_at": threat.start.actions, "regret": regret, "deterred": threat.deterred}

    return {
        **tree_shapes.described(tree, players),
        "solutions": [described(each) | {"steps": _steps(tree, smallest_first, each)} for each in perfect],
        "threat": described(found.profile) | explained(found) if found else None,
    }


FAMILY = Family(
    name="backward-induction",
    summary="Subgame-perfect equilibria of trees, and threats that are not credible",
    title="Backward induction",
    order=120,
    defaults=Options(),
    drawn=Tree,
    parts={
        "strategies": "The full strategies of each subgame-perfect equilibrium",
        "path": "The actions that are really taken; needs a tree without chance",
        "payoffs": "The payoffs",
        "threat": "Any Nash equilibrium that is not subgame perfect; needs a tree that has one, as with threat = true",
    },
    default_parts=("strategies", "path", "payoffs"),
    levels={
        "easy": {"leaves": 4, "parts": ["path", "payoffs"]},
        "medium": {"leaves": 6, "shape": ["random", "random", "centipede"]},
        "hard": {"leaves": [7, 8], "ties": [False, True], "threat": True, "parts": ["strategies", "threat"]},
    },
    check=check,
    plant=plant,
    confirms=confirms,
    shortcuts=shortcuts,
    outcomes=as_planted,
    difficulty=lambda tree: {"decision nodes": len(tree.infosets), "equilibria": len(perfect_profiles(tree))},
    questions=questions,
    working=working,
    read=read,
    export=tree_shapes.exported,
)
