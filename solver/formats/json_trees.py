"""Trees as JSON or TOML: a leaf is `[3, 1]`, and a node names its player and its moves."""

from itertools import count

from inputs.errors import InputError, at, unknown
from inputs.phrasing import quoted
from solver.exact import Exact, exact
from solver.extensive.trees import MAX_DEPTH, MAX_NODES, Node, Tree
from solver.strategic.game import PLAYERS

_FIELDS = ("player", "moves", "set", "chances")
_PLAYERS = {"1": 0, "row": 0, "r": 0, "2": 1, "column": 1, "c": 1}
_EXAMPLE = '{"player": 1, "moves": {"Out": [0, 2], "In": {"player": 2, "moves": {"Fight": [-1, -1], "Yield": [1, 1]}}}}'


def tree_from_json(root: object) -> Tree:
    infosets: dict[object, Node] = {}
    counter = count(1)

    def node(value: object, depth: int) -> Node:
        number = next(counter)
        if number > MAX_NODES or depth > MAX_DEPTH:
            raise InputError(f"a tree can have at most {MAX_NODES:,} nodes and {MAX_DEPTH} levels. Use a smaller one.")
        if isinstance(value, list | tuple) and len(value) == 2:
            return Node(payoffs=(exact(value[0]), exact(value[1])))
        if not isinstance(value, dict) or not isinstance(moves := value.get("moves"), dict) or not moves:
            raise InputError(f"this is neither a pair of payoffs nor a node with moves. A tree looks like {_EXAMPLE}")
        for key in value.keys() - _FIELDS - (set() if depth else {"players"}):
            raise unknown("field", str(key), _FIELDS)
        actions = tuple(" ".join(str(action).split()) for action in moves)
        if not all(action and action.isprintable() for action in actions) or len(set(actions)) < len(actions):
            raise InputError("give each move of a node a name of its own.")
        children = {}
        for action, child in zip(actions, moves.values(), strict=True):
            with at(quoted(action, 20)):
                children[action] = node(child, depth + 1)
        if "chances" in value:
            return Node(None, None, -1, actions, tuple(children.values()), _chances(value["chances"], len(actions)))
        if (player := _PLAYERS.get(str(value.get("player")).lower())) is None:
            raise InputError('give "player" as 1 or 2, or give "chances" for a move of chance.')
        key = (player, str(value["set"])) if "set" in value else number
        first = infosets.setdefault(key, Node(None, PLAYERS[player], number, actions))
        if set(first.actions) != set(actions):
            raise InputError("the nodes of one information set need the same moves. Make them agree.")
        return Node(None, first.player, first.infoset, first.actions, tuple(children[a] for a in first.actions))

    return Tree(node(root, 0))


def _chances(value: object, moves: int) -> tuple[Exact, ...]:
    chances = tuple(map(exact, value)) if isinstance(value, list) else ()
    if len(chances) != moves or sum(chances) != 1 or min(chances) < 0:
        raise InputError(
            'give one probability for each move. They have to add up to exactly 1, such as ["1/3", "2/3"].'
        )
    return chances


def tree_to_json(tree: Tree) -> object:
    def written(node: Node) -> object:
        if node.payoffs:
            return [x if isinstance(x, int) else str(x) for x in node.payoffs]
        moves = {action: written(child) for action, child in zip(node.actions, node.children, strict=True)}
        if node.player is None:
            return {"chances": list(map(str, node.chances)), "moves": moves}
        shared = {"set": node.infoset} if tree.sizes[node.infoset] > 1 else {}
        return {"player": node.player + 1, **shared, "moves": moves}

    return written(tree.root)
