"""Trees solved from the leaves back, and the Nash equilibria that rest on a threat."""

from dataclasses import dataclass
from itertools import islice

from generator import settings, tree_shapes
from generator.family import Family
from generator.planting import first_found
from generator.prose.document import TreeFigure
from generator.settings import Range, setting
from generator.stream import Stream
from generator.style import Style
from grader.follow_through import Link
from grader.kinds import AnyQuestion
from grader.kinds.trees import PerfectProfiles, PlayPath, Threat, TreePayoffs, action_labels, as_plan
from solver.errors import InputError
from solver.formats.game_files import Source
from solver.subgames import is_equilibrium, subgame_perfect, subgames, threat
from solver.trees import Tree, outcome, path

_MOST_EQUILIBRIA = 8


@dataclass(frozen=True)
class Options:
    shape: str = setting("random", settings.one_of("random", "entry", "centipede"), "random, entry or centipede")
    leaves: int = setting(6, settings.whole(3, 16), "From 3 to 16. An entry game always has 3")
    payoffs: Range = setting(Range(0, 9), settings.payoff_range, "The whole numbers that payoffs are drawn from")
    ties: bool = setting(False, settings.flag, "Whether a tie gives exactly two subgame-perfect equilibria")
    threat: bool = setting(False, settings.flag, "Whether a threat surely leads some Nash equilibrium to another leaf")


def check(options: Options) -> None:
    if not 6 <= options.payoffs.levels <= 101:
        raise InputError('choices between leaves need from 6 to 101 different payoffs. Set payoffs = "0..9", say.')
    if options.ties and options.threat and (options.shape == "entry" or options.leaves == 3):
        raise InputError(
            "a tree of three leaves has no room for a tie and a threat. Set one to false, or use more leaves."
        )
    if options.shape == "centipede" and options.leaves > 10:
        raise InputError("a centipede of more than 10 leaves is too wide for the page. Set leaves = 10.")


def _attempt(options: Options, stream: Stream) -> Tree | None:
    pairs = tree_shapes.random_pairs(options.payoffs, stream)
    if options.shape == "random":
        tree = tree_shapes.lettered(tree_shapes.numbered(tree_shapes.random_shape(options.leaves, stream)))
    elif options.shape == "entry":
        tree = tree_shapes.numbered(tree_shapes.chain_shape(3))
        tree = tree_shapes.with_actions(tree, lambda place, _: [("Out", "In"), ("Fight", "Yield")][place - 1])
        out, fight, peace = islice(pairs, 3)
        # A fight hurts the entrant, and the incumbent is best off alone.
        if fight[0] >= min(out[0], peace[0]) or out[1] <= max(fight[1], peace[1]):
            return None
        pairs = iter((out, fight, peace))
    else:
        tree = tree_shapes.numbered(tree_shapes.chain_shape(options.leaves))
        tree = tree_shapes.with_actions(tree, lambda place, _: (f"S{place}", f"G{place}"))
        # The pot grows as the game goes on.
        pairs = iter(sorted((next(pairs) for _ in range(options.leaves)), key=sum))
    return tree_shapes.with_payoffs(tree, pairs)


def confirms(options: Options, tree: Tree) -> bool:
    perfect = subgame_perfect(tree)
    if len(perfect) != 1 + options.ties:
        return False
    found = threat(tree) if options.threat else None
    return not options.threat or bool(found and all(path(tree, found) != path(tree, each) for each in perfect))


def giveaways(tree: Tree) -> int:
    result = outcome(tree.root, subgame_perfect(tree)[0])
    return (sum(result) == max(map(sum, tree.leaves))) + (result[0] == max(leaf[0] for leaf in tree.leaves))


def read(source: Source) -> Tree:
    tree = tree_shapes.read_tree(source)
    if not 0 < (found := len(subgame_perfect(tree))) <= _MOST_EQUILIBRIA:
        raise InputError(
            f"it has {found} pure subgame-perfect equilibria, and a sheet needs 1 to {_MOST_EQUILIBRIA}. Use another."
        )
    return tree


def questions(tree: Tree, style: Style) -> dict[str, AnyQuestion]:
    board, perfect = style.board(action_labels(tree)), subgame_perfect(tree)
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
    found = threat(tree)
    return asked | ({"threat": Threat(board=board, tree=tree, key=(as_plan(tree, found),))} if found else {})


def _steps(tree: Tree, profile: dict[int, int]) -> list[dict[str, object]]:
    """Each choice, the last ones first, with what its actions would bring in the smallest subgame that holds it."""
    steps: list[dict[str, object]] = []
    smallest_first = [Tree(node) for node in reversed(subgames(tree))]
    for infoset, node in reversed(tree.infosets.items()):
        assert node.player is not None
        start = next(each.root for each in smallest_first if infoset in each.infosets)
        worths = [outcome(start, profile | {infoset: action})[node.player] for action in range(len(node.actions))]
        options = list(zip(node.actions, worths, strict=True))
        steps.append({"player": node.player, "options": options, "chosen": node.actions[profile[infoset]]})
    return steps


def working(tree: Tree, style: Style) -> dict[str, object]:
    players = (style.row_player, style.column_player)

    def described(profile: dict[int, int]) -> dict[str, object]:
        unplayable = [node for node in reversed(subgames(tree)) if not is_equilibrium(node, profile)]
        return {
            "figure": TreeFigure(tree, players, chosen=as_plan(tree, profile)),
            "steps": _steps(tree, profile),
            "path": [tree.infosets[infoset].actions[action] for infoset, action in path(tree, profile).items()],
            "payoffs": outcome(tree.root, profile),
            "fails_at": unplayable[0].actions if unplayable else (),
        }

    found = threat(tree)
    return {
        **tree_shapes.described(tree, players),
        "solutions": list(map(described, subgame_perfect(tree))),
        "threat": described(found) if found else None,
    }


FAMILY = Family(
    name="backward-induction",
    summary="Subgame-perfect equilibria of trees, and threats that are not credible",
    defaults=Options(),
    drawn=Tree,
    parts={
        "strategies": "The full strategies of each subgame-perfect equilibrium",
        "path": "The actions that are really taken; needs a tree without chance",
        "payoffs": "The payoffs",
        "threat": "Any Nash equilibrium that is not subgame perfect; needs a tree that has one, as with threat = true",
    },
    default_parts=("strategies", "path", "payoffs"),
    check=check,
    plant=lambda options, stream: first_found(lambda: _attempt(options, stream), lambda tree: confirms(options, tree)),
    confirms=confirms,
    shortcuts=lambda drawn: {"": {"some shortcut": bool(giveaways(drawn))}},
    questions=questions,
    working=working,
    read=read,
    export=tree_shapes.exported,
)
