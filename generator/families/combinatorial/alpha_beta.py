"""Minimax search: a Max/Min tree with the leaves that alpha-beta skips, or a position of tic-tac-toe."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from math import prod

from generator import settings
from generator.planting.odds import as_planted, closest, different, lot
from generator.planting.pieces import first_found
from generator.problems.problem import Play, Shortcuts
from generator.problems.released import Family
from generator.problems.style import Style
from generator.prose.pieces import label, spans, table
from generator.settings import Range, setting
from generator.stream import Stream
from grader.issued.prose import BoardFigure, Edge, Figure, GraphFigure, Vertex
from grader.judges import AnyQuestion
from grader.judges.general import Choice, Value
from grader.judges.picks import PickOne, Picks
from inputs.errors import InputError
from inputs.phrasing import listed, quoted
from solver.combinatorial.minimax import LETTERS, Bound, MaxMinTree, Node, Search, alpha_beta, is_max
from solver.combinatorial.positions import DRAW, LOSS, WIN
from solver.combinatorial.tic_tac_toe import FREE, SQUARES, TicTacToe

TREE, TIC_TAC_TOE = "tree", "tic-tac-toe"
FEWEST_DRAWN, MOST_LEAVES = 8, len(LETTERS)
_NUMBERS = Range(1, 30)
_LEAF_WIDTH, _LEVEL_HEIGHT = 1.6, 3.0


def _board(value: object) -> str:
    marks = re.sub(r"[\s/]", "", str(value).upper())
    if not re.fullmatch("[XO.]{9}", marks):
        raise InputError(
            f'{quoted(value)} will not do. Write three rows of X, O and a dot for a free square, such as "X.. .O. ..X".'
        )
    if marks.count("X") - marks.count("O") not in (0, 1):
        raise InputError("X moves first, so give X as many marks as O, or one more.")
    if not TicTacToe(marks).moves():
        raise InputError("this game is over. Take a mark off.")
    return " ".join(TicTacToe(marks).rows)


@dataclass(frozen=True)
class Options:
    kind: str = setting(TREE, settings.one_of(TREE, TIC_TAC_TOE), 'A "tree", or a position of "tic-tac-toe"')
    branching: settings.Numbers = setting(
        settings.Numbers((2,)),
        settings.numbers(2, 3, 1, 4),
        'The moves at each level, such as "3 2 2". Alone, 2 draws 16 leaves and 3 draws 9',
    )
    leaves: settings.Numbers | None = setting(
        None, settings.numbers(-99, 99, 4, MOST_LEAVES), 'Your own leaves, such as "3 12 8 2 4 6 14 5 2"'
    )
    marks: int = setting(4, settings.whole(2, 5), "In tic-tac-toe, the marks on the board")
    board: str | None = setting(None, _board, 'In tic-tac-toe, your own rows, such as "X.. .O. ..X"')


@dataclass(frozen=True)
class Puzzle:
    """It holds one of the two."""

    max_min: MaxMinTree | None = None
    board: TicTacToe | None = None

    @property
    def position(self) -> MaxMinTree | TicTacToe:
        position = self.max_min or self.board
        assert position
        return position


def _branching(options: Options) -> tuple[int, ...]:
    """One number holds at every level, for as many levels as the leaves allow."""
    if len(options.branching) > 1:
        return tuple(options.branching)
    (moves,), most = options.branching, len(options.leaves) if options.leaves else 16
    return tuple(moves for depth in range(1, 5) if moves**depth <= most)


def check(options: Options) -> None:
    if options.board and options.kind == TREE:
        raise InputError(f'board: a tree has no board. Add kind = "{TIC_TAC_TOE}".')
    if options.leaves and options.kind == TIC_TAC_TOE:
        raise InputError(f'leaves: tic-tac-toe has no leaves. Take them out, or set kind = "{TREE}".')
    count = prod(_branching(options))
    if options.leaves and len(options.leaves) != count:
        raise InputError(
            f'leaves: {len(options.leaves)} leaves do not fit branching = "{options.branching}". Give the moves at '
            'each level, so that they multiply to the number of leaves: "3 3" for 9, or "3 2 2" for 12.'
        )
    if not options.leaves and not FEWEST_DRAWN <= count <= MOST_LEAVES:
        raise InputError(
            f"branching: this makes {count} leaves, and trees are drawn with {FEWEST_DRAWN} to {MOST_LEAVES}. "
            'Try "3 3" or "3 2 2".'
        )


def _skipping_slips(tree: MaxMinTree) -> dict[str, tuple[str, ...]]:
    """What is skipped by one who overlooks a kind of cut-off, for the kinds that such a tree can have."""
    slips, depth = {}, len(tree.branching)
    if depth > 3:
        slips["deep-cut-off-missed"] = alpha_beta(tree, lambda cut: not cut.is_deep).skipped
    if depth > 2:
        slips["cut-only-at-min"] = alpha_beta(tree, lambda cut: not is_max(cut.node)).skipped
    if len(set(tree.leaves)) < len(tree.leaves):
        slips["no-cut-off-on-equal"] = alpha_beta(tree, lambda cut: cut.alpha.value > cut.beta.value).skipped
    return slips


def _towards_the_largest(tree: MaxMinTree) -> str:
    return next(move for move, after in tree.moves().items() if max(tree.leaves) in tree.leaves[tree.under(after.at)])


def _with_roles_swapped(tree: MaxMinTree) -> int:
    return -MaxMinTree(tree.branching, tuple(-leaf for leaf in tree.leaves)).minimax()


def _planted_tree(branching: tuple[int, ...], stream: Stream) -> MaxMinTree:
    count, best, greed_pays = prod(branching), stream.below(branching[0]), lot(1, branching[0], stream)

    def attempt() -> MaxMinTree | None:
        tree = MaxMinTree(branching, tuple(different(count, _NUMBERS, stream)))
        branches = [tree.leaves[tree.under(child)] for child in tree.children(())]
        (found,) = max(tree.children(()), key=tree.minimax)
        if (max(tree.leaves) in branches[found]) != greed_pays:
            return None
        branches.insert(best, branches.pop(found))
        return MaxMinTree(branching, sum(branches, ()))

    def faults(tree: MaxMinTree) -> int:
        skipped = alpha_beta(tree).skipped
        return [*_skipping_slips(tree).values()].count(skipped) + (_with_roles_swapped(tree) == tree.minimax())

    return closest(attempt, faults, 100, lambda tree: bool(alpha_beta(tree).cuts))


def _is_worth_asking(board: TicTacToe) -> bool:
    """Nobody wins at once, and the move matters."""
    return not board.threats(board.mover) and len(board.best_moves()) < len(board.moves())


def _planted_board(marks: int, stream: Stream) -> TicTacToe:
    value, must_block = stream.choice((WIN, DRAW)), marks > 2 and lot(1, 3, stream)
    return first_found(
        lambda: TicTacToe("".join(stream.shuffled("XOXOX"[:marks].ljust(len(SQUARES), FREE)))),
        lambda board: (
            bool(board.threats(board.waiter)) == must_block and _is_worth_asking(board) and board.value() == value
        ),
    )


def plant(options: Options, stream: Stream) -> Puzzle:
    if options.board:
        return Puzzle(board=TicTacToe(options.board.replace(" ", "")))
    if options.leaves:
        return Puzzle(MaxMinTree(_branching(options), tuple(options.leaves)))
    if options.kind == TIC_TAC_TOE:
        return Puzzle(board=_planted_board(options.marks, stream))
    return Puzzle(_planted_tree(_branching(options), stream))


def confirms(options: Options, puzzle: Puzzle) -> bool:
    position = puzzle.position
    if isinstance(position, TicTacToe):
        if options.board:
            return " ".join(position.rows) == options.board
        return len(position.moves()) == len(SQUARES) - options.marks and _is_worth_asking(position)
    if options.leaves:
        return position.leaves == options.leaves
    has_one_answer = len(position.best_moves()) == 1
    return position.branching == _branching(options) and has_one_answer and bool(alpha_beta(position).cuts)


def shortcuts(puzzle: Puzzle) -> Shortcuts:
    position = puzzle.position
    if isinstance(position, MaxMinTree):
        return {"skipped": {"only the last leaf": alpha_beta(position).skipped == (position.letters()[-1],)}}
    corners = [square for square in position.moves() if square in ("a1", "c1", "a3", "c3")]
    return {
        "result": {"the mover wins": position.value() == WIN},
        "squares": {"the centre": position.best_moves() == ["b2"], "the corners": position.best_moves() == corners},
    }


def difficulty(puzzle: Puzzle) -> dict[str, int]:
    position = puzzle.position
    if isinstance(position, TicTacToe):
        return {"moves and replies": len(position.moves()) ** 2}
    return {"nodes": len([*position.nodes()]), "cut-offs": len(alpha_beta(position).cuts)}


def _player(node: Node) -> str:
    return "Max" if is_max(node) else "Min"


def _window(alpha: Bound | None, beta: Bound | None) -> str:
    return f"α = {alpha.value if alpha else '-∞'} and β = {beta.value if beta else '∞'}".replace("-", "−")


def _tree_questions(tree: MaxMinTree) -> dict[str, AnyQuestion]:
    search, best = alpha_beta(tree), tree.best_moves()
    read = {tree.letters(node): window for node, window in search.windows.items() if not tree.children(node)}
    return {
        "value": Value(
            key=tree.minimax(),
            hint="Work up from the leaves: a Max node takes the largest value below it, and a Min node the smallest.",
            words=("max", "minimax", "root", "top", "node", "tree"),
            slips=(
                ("max-and-min-levels-swapped", _with_roles_swapped(tree)),
                ("largest-leaf-chased", max(tree.leaves)),
            ),
        ),
        "move": PickOne(
            options=tuple(tree.moves()),
            key=tuple(best),
            objections={
                move: f"After the {move} move Min can hold Max to {tree.minimax(after.at)}, and Max can do better."
                for move, after in tree.moves().items()
                if move not in best
            },
            hint="Compare the values of the nodes just below the top.",
            spellings={
                "left": ("l", "leftmost"),
                "middle": ("m", "centre", "center", "mid"),
                "right": ("r", "rightmost"),
            },
            words=("max", "go", "goes", "take", "takes", "move", "moves", "branch", "child", "node", "first"),
            slips=(("largest-leaf-chased", _towards_the_largest(tree)),),
            several=False,
            maybe_none=False,
        ),
        "skipped": Picks(
            options=tuple(tree.letters()),
            key=search.skipped,
            objections={
                letter: f"The search comes to {letter} with {_window(*window)}, so it reads that leaf."
                for letter, window in read.items()
            },
            hint="Carry α and β down to every node, and compare them after each child.",
            words=(
                "leaf",
                "leaves",
                "node",
                "nodes",
                "skip",
                "skips",
                "skipped",
                "prune",
                "prunes",
                "pruned",
                "cut",
                "off",
            ),
            slips=tuple(_skipping_slips(tree).items()),
        ),
    }


def _result(board: TicTacToe) -> str:
    return {WIN: f"{board.mover} wins", DRAW: "draw", LOSS: f"{board.waiter} wins"}[int(board.value())]


def _board_questions(board: TicTacToe) -> dict[str, AnyQuestion]:
    best, mover, waiter = board.best_moves(), board.mover, board.waiter
    worse = {square: after for square, after in board.moves().items() if square not in best}
    objections = {square: f"{square} is taken." for square in SQUARES if square not in board.moves()}
    for square, after in worse.items():
        fate = "force a win" if after.value() == WIN else "hold the draw"
        # Naming a reply that is also an answer would give it away.
        reply = "" if after.plainest_move() in best else f"answer {after.plainest_move()} and "
        objections[square] = f"After {square}, {waiter} can {reply}{fate}."
    return {
        "result": Choice(
            options={
                "X wins": ("x", "crosses"),
                "O wins": ("o", "noughts"),
                "draw": ("drawn", "tie", "tied", "nobody", "no one", "neither"),
            },
            key=_result(board),
            why_not={
                f"{mover} wins": f"Whatever {mover} plays, {waiter} has a good enough answer.",
                f"{waiter} wins": f"{mover} moves first, and has a move that does not lose.",
                "draw": "One player can force a fork or a line. Follow the moves that leave only one reply.",
            },
            words=("win", "wins", "winner", "for", "player", "force", "best", "play", "result", "ends"),
        ),
        "squares": Picks(
            options=tuple(board.moves()),
            key=tuple(best),
            objections=objections,
            hint="Try every free square. A slow win is as good as a quick one.",
            words=("square", "squares", "move", "moves", mover.lower()),
            traps=(
                ("threat-taken-for-best", tuple(square for square, after in worse.items() if after.threats(mover))),
            ),
        ),
    }


def questions(puzzle: Puzzle, style: Style) -> dict[str, AnyQuestion]:
    position = puzzle.position
    return _tree_questions(position) if isinstance(position, MaxMinTree) else _board_questions(position)


def _described(tree: MaxMinTree, node: Node, values: dict[Node, int]) -> str:
    if not tree.children(node):
        return f"{tree.letters(node)} = {tree.minimax(node)}"
    below = ", ".join(_described(tree, child, values) for child in tree.children(node))
    return f"{_player(node)}{f' {values[node]}' if node in values else ''} over ({below})"


def tree_figure(tree: MaxMinTree, values: dict[Node, int], search: Search | None = None) -> GraphFigure:
    """The way to where play stands is bold. With a `search`, its cut-offs are shaded and what it skips is faint."""
    nodes, depth = list(tree.nodes()), len(tree.branching)
    width = max(_LEAF_WIDTH, 0.65 * max(len(str(leaf)) for leaf in tree.leaves) + 0.3, 20 / len(tree.leaves))
    shaded = [cut.node for cut in search.cuts] if search else [tree.at] * bool(tree.at)
    skipped = [node for node in nodes if search and node not in search.windows]

    def vertex(node: Node) -> Vertex:
        under = tree.under(node)
        x, y = width * (under.start + under.stop) / 2, _LEVEL_HEIGHT * len(node)
        if len(node) == depth:
            number, letter = spans(tree.minimax(node)), spans(label(tree.letters(node)))
            return Vertex(x, y, number, "none", below=letter, faint=node in skipped)
        return Vertex(x, y, spans(values.get(node, "")), "square" if is_max(node) else "circle", shaded=node in shaded)

    def edge(node: Node) -> Edge:
        ends = nodes.index(node[:-1]), nodes.index(node)
        if node in skipped:
            return Edge(*ends, style="dotted", arrow=False)
        return Edge(*ends, style="bold" if tree.at[: len(node)] == node else "branch", arrow=False)

    sides = (Vertex(-1.2, _LEVEL_HEIGHT * level, spans(_player((0,) * level)), "none") for level in range(depth))
    notes = [f"Skipped: {listed(search.skipped) or 'none'}."] if search else []
    notes += [f"Play has come to {_span_of(tree, tree.at)}."] * bool(tree.at)
    return GraphFigure(
        (*map(vertex, nodes), *sides),
        tuple(map(edge, nodes[1:])),
        " ".join([f"A tree, from left to right: {_described(tree, (), values)}.", *notes]),
    )


def _span_of(tree: MaxMinTree, node: Node) -> str:
    letters = tree.letters(node)
    if not tree.children(node):
        return f"leaf {letters}"
    return f"the {_player(node)} node over {letters[0]}–{letters[-1]}" if node else "the top node"


def shown(position: MaxMinTree | TicTacToe) -> Figure:
    return tree_figure(position, {}) if isinstance(position, MaxMinTree) else BoardFigure(position.rows)


def _tree_working(tree: MaxMinTree) -> dict[str, object]:
    search, end = alpha_beta(tree), tree
    while end.moves():
        end = end.moves()[end.best_moves()[0]]
    return {
        "worths": [(move, tree.minimax(after.at)) for move, after in tree.moves().items()],
        "value": tree.minimax(),
        "end": tree.letters(end.at),
        "solved": tree_figure(end, {node: tree.minimax(node) for node in tree.nodes()}),
        "searched": tree_figure(tree, search.values, search),
        "search": search,
        "named": lambda node: _span_of(tree, node),
    }


def _lines(board: TicTacToe, square: str) -> Iterator[str]:
    """Best play after this move, as far as a fork or the end. A win that makes no threat has to meet every reply."""
    after = board.moves()[square]
    threats = after.threats(board.mover)
    step = f"{board.mover}\xa0{square}" + "*" * (square in board.threats(board.waiter) and not after.has_line)
    if not after.moves():
        yield step
    elif len(threats) > 1 and not after.threats(after.mover):
        yield f"{step} forks {listed(threats)}"
    else:
        replies = list(after.moves()) if after.value() == LOSS and not threats else [after.plainest_move()]
        yield from (f"{step}, {line}" for reply in replies for line in _lines(after, reply))


def _board_working(board: TicTacToe) -> dict[str, object]:
    best, moves = board.best_moves(), board.moves()
    rows = [[square, line, _result(after)] for square, after in moves.items() for line in _lines(board, square)]
    return {
        "mover": board.mover,
        "result": _result(board),
        "branches": len(rows) > len(moves),
        "lost": board.value() == LOSS,
        "solved": BoardFigure(board.rows, marked=tuple(best)),
        "lines": table(
            [["Move", "A line of best play", "Result"], *rows],
            [(n, 2) for n, row in enumerate(rows, 1) if row[0] in best],
        ),
    }


def working(puzzle: Puzzle, style: Style) -> dict[str, object]:
    position = puzzle.position
    own = _tree_working(position) if isinstance(position, MaxMinTree) else _board_working(position)
    return {"is_tree": puzzle.board is None, "figure": shown(position), "best": position.best_moves(), **own}


def export(puzzle: Puzzle) -> dict[str, object]:
    position = puzzle.position
    if isinstance(position, TicTacToe):
        return {"game": {"kind": TIC_TAC_TOE, "rows": list(position.rows), "mover": position.mover}}
    return {"game": {"kind": TREE, "branching": list(position.branching), "leaves": list(position.leaves)}}


FAMILY = Family(
    name="alpha-beta",
    summary="The minimax value of a tree and the leaves that alpha-beta skips, or best play in tic-tac-toe",
    title="Minimax and alpha-beta",
    order=40,
    defaults=Options(),
    drawn=Puzzle,
    parts={
        "value": f'The minimax value; needs kind = "{TREE}"',
        "move": f'The best first move; needs kind = "{TREE}"',
        "skipped": f'The leaves that alpha-beta skips; needs kind = "{TREE}"',
        "result": f'The result of best play; needs kind = "{TIC_TAC_TOE}"',
        "squares": f'All best moves; needs kind = "{TIC_TAC_TOE}"',
    },
    default_parts=("value|result", "move|squares", "skipped"),
    levels={"easy": {"branching": 3}, "medium": {"kind": TIC_TAC_TOE}, "hard": {"branching": 2}},
    mistakes={
        "max-and-min-levels-swapped": "Starting from the wrong player. Max moves at the top, and the levels alternate "
        "from there.",
        "largest-leaf-chased": "Heading for the largest leaf. Min has a say too, and steers away from it.",
        "deep-cut-off-missed": "Comparing a node only with its parent. A bound set further up is handed down too, and "
        "gives a deep cut-off.",
        "cut-only-at-min": "Cutting off only at Min nodes. A Max node stops too, once its α reaches β.",
        "no-cut-off-on-equal": "Searching on when α equals β. By the rule given, that is a cut-off too.",
        "threat-taken-for-best": "Taking a move to be best because it makes a threat. Follow it through the reply.",
    },
    check=check,
    plant=plant,
    confirms=confirms,
    is_fixed=lambda options: bool(options.board or options.leaves),
    shortcuts=shortcuts,
    outcomes=as_planted,
    difficulty=difficulty,
    questions=questions,
    working=working,
    read=None,
    export=export,
    play=Play(
        start=lambda puzzle: puzzle.position,
        shown=shown,
        mover=lambda position: position.mover if isinstance(position, TicTacToe) else _player(position.at),
        score=lambda position: "" if isinstance(position, TicTacToe) else str(position.minimax(position.at)),
    ),
)
