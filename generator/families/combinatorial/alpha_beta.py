"""Minimax search: a Max/Min tree with the leaves that alpha-beta skips, or a position of tic-tac-toe."""

import re
from collections.abc import Iterator
from functools import partial
from math import prod
from typing import Self

from generator import api
from generator.api import InputError, Problem, Stream, number, part, pick_all, pick_one, setting, table
from generator.planting.minimax import is_worth_asking, planted_board, planted_tree, skipping_slips, with_roles_swapped
from generator.problems.problem import Play
from generator.problems.questions import owned_by
from generator.prose.max_min_trees import node_name, player_at, tree_figure
from generator.settings import Numbers, game_setting, numbers
from grader.issued.prose import BoardFigure, Figure
from inputs.phrasing import listed, quoted
from solver.combinatorial.minimax import LETTERS, Bound, MaxMinTree, alpha_beta
from solver.combinatorial.positions import DRAW, LOSS, WIN
from solver.combinatorial.tic_tac_toe import SQUARES, TicTacToe

TREE, TIC_TAC_TOE = "tree", "tic-tac-toe"
FEWEST_DRAWN, MOST_LEAVES = 8, len(LETTERS)
_A_TREE, _A_BOARD = f'kind = "{TREE}"', f'kind = "{TIC_TAC_TOE}"'
# Each answer, with its other spellings.
_SIDES = {"left": ("l", "leftmost"), "middle": ("m", "centre", "center", "mid"), "right": ("r", "rightmost")}
_RESULTS = {
    "X wins": ("x", "crosses"),
    "O wins": ("o", "noughts"),
    "draw": ("drawn", "tie", "tied", "nobody", "no one", "neither"),
}


def _board(value: object) -> str:
    marks = re.sub(r"[\s/]", "", str(value).upper())
    if not re.fullmatch("[XO.]{9}", marks):
        raise InputError(
            f'{quoted(value)} is not valid. Write three rows of X, O and a dot for a free square, such as "X.. '
            '.O. ..X".'
        )
    if marks.count("X") - marks.count("O") not in (0, 1):
        raise InputError("X moves first, so give X as many marks as O, or one more.")
    if not TicTacToe(marks).moves():
        raise InputError("this game is over. Take a mark off.")
    return " ".join(TicTacToe(marks).rows)


class Options(api.Settings):
    kind: str = setting(TREE, api.one_of(TREE, TIC_TAC_TOE), 'A "tree", or a position of "tic-tac-toe"')
    branching: Numbers = setting(
        Numbers((2,)),
        numbers(2, 3, 1, 4),
        'The moves at each level, such as "3 2 2". Alone, 2 draws 16 leaves and 3 draws 9',
    )
    leaves: Numbers | None = game_setting(
        numbers(-99, 99, 4, MOST_LEAVES), 'Your own leaves, such as "3 12 8 2 4 6 14 5 2"'
    )
    marks: int = setting(4, api.whole(2, 5), "In tic-tac-toe, the marks on the board")
    board: str | None = game_setting(_board, 'In tic-tac-toe, your own rows, such as "X.. .O. ..X"')

    @property
    def shape(self) -> tuple[int, ...]:
        """The moves at each level. One number holds at every level, for as many levels as the leaves allow."""
        if len(self.branching) > 1:
            return tuple(self.branching)
        (moves,), most = self.branching, len(self.leaves) if self.leaves else 16
        return tuple(moves for depth in range(1, 5) if moves**depth <= most)

    def check(self) -> None:
        if self.board and self.kind == TREE:
            raise InputError(f"board: a tree has no board. Add {_A_BOARD}.")
        if self.leaves and self.kind == TIC_TAC_TOE:
            raise InputError(f"leaves: tic-tac-toe has no leaves. Take them out, or set {_A_TREE}.")
        count = prod(self.shape)
        if self.leaves and len(self.leaves) != count:
            raise InputError(
                f'leaves: {len(self.leaves)} leaves do not fit branching = "{self.branching}". Give the moves at '
                'each level, so that they multiply to the number of leaves: "3 3" for 9, or "3 2 2" for 12.'
            )
        if not self.leaves and not FEWEST_DRAWN <= count <= MOST_LEAVES:
            raise InputError(
                f"branching: this makes {count} leaves, and trees are drawn with {FEWEST_DRAWN} to {MOST_LEAVES}. "
                'Try "3 3" or "3 2 2".'
            )


def _shown(position: MaxMinTree | TicTacToe) -> Figure:
    return tree_figure(position, {}) if isinstance(position, MaxMinTree) else BoardFigure(position.rows)


def _window(alpha: Bound | None, beta: Bound | None) -> str:
    return f"α = {alpha.value if alpha else '-∞'} and β = {beta.value if beta else '∞'}".replace("-", "−")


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
        "named": partial(node_name, tree),
    }


def _result(board: TicTacToe) -> str:
    return {WIN: f"{board.mover} wins", DRAW: "draw", LOSS: f"{board.waiter} wins"}[int(board.value())]


def _lines(board: TicTacToe, square: str) -> Iterator[str]:
    """Follow best play from a move to a fork or the end. A win that makes no threat has to meet every reply."""
    after = board.moves()[square]
    threats = after.threats(board.mover)
    star = "*" if square in board.threats(board.waiter) and not after.has_line else ""
    step = f"{board.mover}\xa0{square}{star}"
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
        "waiter": board.waiter,
        "result": _result(board),
        "branches": len(rows) > len(moves),
        "lost": board.value() == LOSS,
        "solved": BoardFigure(board.rows, marked=tuple(best)),
        "lines": table(
            [["Move", "Best play", "Result"], *rows],
            [(n, 2) for n, row in enumerate(rows, 1) if row[0] in best],
        ),
    }


class Minimax(Problem):
    """A problem holds either a tree or a board."""

    name = "alpha-beta"
    title = "Minimax and alpha-beta"
    summary = "The minimax value of a tree and the leaves that alpha-beta skips, or best play in tic-tac-toe"
    defaults = Options()
    default_parts = ("value|result", "move|squares", "skipped")
    levels = {"easy": {"branching": 3}, "medium": {"kind": TIC_TAC_TOE}, "hard": {"branching": 2}}
    play = Play(
        shown=_shown,
        mover=lambda position: position.mover if isinstance(position, TicTacToe) else player_at(position.at),
        score=lambda position: "" if isinstance(position, TicTacToe) else str(position.minimax(position.at)),
    )

    max_min: MaxMinTree | None = None
    board: TicTacToe | None = None

    @classmethod
    def draw(cls, options: Options, stream: Stream) -> Self:
        if options.board:
            return cls(board=TicTacToe(options.board.replace(" ", "")))
        if options.leaves:
            return cls(MaxMinTree(options.shape, tuple(options.leaves)))
        if options.kind == TIC_TAC_TOE:
            return cls(board=planted_board(options.marks, stream))
        return cls(planted_tree(options.shape, stream))

    def fits(self, options: Options) -> bool:
        position = self.position
        if isinstance(position, TicTacToe):
            return len(position.moves()) == len(SQUARES) - options.marks and is_worth_asking(position)
        has_one_answer = len(position.best_moves()) == 1
        return position.branching == options.shape and has_one_answer and bool(alpha_beta(position).cuts)

    @property
    def position(self) -> MaxMinTree | TicTacToe:
        position = self.max_min or self.board
        assert position
        return position

    @property
    def names(self) -> tuple[str, str]:
        return self.style.players_or(("Max", "Min"))

    @property
    def _called(self) -> str:
        """The words by which an answer may name the first player, unless they could be taken for a move."""
        sides = {word for side, spellings in _SIDES.items() for word in (side, *spellings)}
        words = dict.fromkeys(re.findall(r"[^\W\d_]{2,}", f"Max {self.names[0]}".lower()))
        return " ".join(word for word in words if word not in sides)

    @part("The minimax value", needs=_A_TREE)
    def ask_value(self) -> api.Question | None:
        if not (tree := self.max_min):
            return None
        slips = {"max-and-min-levels-swapped": with_roles_swapped(tree), "largest-leaf-chased": max(tree.leaves)}
        words = f"{self._called} minimax root top node tree score"
        return number(tree.minimax(), slips=slips, words=words, owner=owned_by(0, self.names))

    @part("The best first move", needs=_A_TREE)
    def ask_move(self) -> api.Question | None:
        if not (tree := self.max_min):
            return None
        nodes = {move: after.at for move, after in tree.moves().items()}
        greedy = max(nodes, key=lambda move: max(tree.leaves[tree.under(nodes[move])]))
        return pick_one(
            nodes,
            tree.best_moves(),
            why_not={move: self.say("why_not_move", move, tree.minimax(node)) for move, node in nodes.items()},
            slips={"largest-leaf-chased": greedy},
            words=f"{self._called} go goes take takes move moves branch child node first one",
            spellings=_SIDES,
            figures={move: (tree.minimax(node),) for move, node in nodes.items()},
            several=False,
            maybe_none=False,
        )

    @part("The leaves that alpha-beta skips", needs=_A_TREE)
    def ask_skipped(self) -> api.Question | None:
        if not (tree := self.max_min):
            return None
        search = alpha_beta(tree)
        read = {tree.letters(node): window for node, window in search.windows.items() if not tree.children(node)}
        return pick_all(
            list(tree.letters()),
            search.skipped,
            why_not={letter: self.say("why_read", letter, _window(*window)) for letter, window in read.items()},
            slips=skipping_slips(tree),
            words="leaf leaves node nodes skip skips skipped prune prunes pruned cut off",
            figures={letter: (leaf,) for letter, leaf in zip(tree.letters(), tree.leaves, strict=True)},
        )

    @part("The result of best play", needs=_A_BOARD)
    def ask_result(self) -> api.Question | None:
        if not (board := self.board):
            return None
        return api.Choice(
            options=_RESULTS,
            key=_result(board),
            why_not={
                f"{board.mover} wins": self.say("why_not_mover"),
                f"{board.waiter} wins": self.say("why_not_waiter"),
                "draw": self.say("why_not_draw"),
            },
            words=("win", "wins", "winner", "for", "player", "force", "best", "play", "result", "ends"),
        )

    @part("All best moves", needs=_A_BOARD)
    def ask_squares(self) -> api.Question | None:
        if not (board := self.board):
            return None
        moves, best = board.moves(), board.best_moves()
        worse = {square: after for square, after in moves.items() if square not in best}
        why_not = {square: self.say("taken", square) for square in SQUARES if square not in moves}
        for square, after in worse.items():
            # Naming a reply that is also an answer would give it away.
            reply = after.plainest_move()
            why_not[square] = self.say("why_worse", square, None if reply in best else reply, after.is_won)
        threatening = tuple(square for square, after in worse.items() if after.threats(board.mover))
        words = f"square squares move moves {board.mover.lower()}"
        return pick_all(moves, best, why_not=why_not, words=words, traps=(("threat-taken-for-best", threatening),))

    def shortcuts(self) -> api.Shortcuts:
        position, best = self.position, self.position.best_moves()
        if isinstance(position, MaxMinTree):
            return {"skipped": {"only the last leaf": alpha_beta(position).skipped == (position.letters()[-1],)}}
        corners = [square for square in position.moves() if square in ("a1", "c1", "a3", "c3")]
        return {
            "result": {"the mover wins": position.is_won},
            "squares": {"the centre": best == ["b2"], "the corners": best == corners},
        }

    def difficulty(self) -> dict[str, int]:
        position = self.position
        if isinstance(position, TicTacToe):
            return {"moves and replies": len(position.moves()) ** 2}
        return {"nodes": len([*position.nodes()]), "cut-offs": len(alpha_beta(position).cuts)}

    def working(self) -> dict[str, object]:
        position = self.position
        own = _tree_working(position) if isinstance(position, MaxMinTree) else _board_working(position)
        return {"is_tree": self.board is None, "figure": _shown(position), "best": position.best_moves(), **own}

    def export(self) -> dict[str, object]:
        position = self.position
        if isinstance(position, TicTacToe):
            return {"game": {"kind": TIC_TAC_TOE, "rows": list(position.rows), "mover": position.mover}}
        return {"game": {"kind": TREE, "branching": list(position.branching), "leaves": list(position.leaves)}}
