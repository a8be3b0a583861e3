"""A course's conventions: the `[style]` table."""

import math
import re
from dataclasses import dataclass, replace
from string import ascii_uppercase, digits
from typing import Literal

from generator import settings
from generator.settings import Kind, of_kind, setting
from grader.answers.cells import Cells
from grader.answers.dominations import Step
from grader.answers.responses import Responses
from grader.answers.sequence import Deletions
from grader.answers.subset import Strategies
from grader.board import Board
from grader.reading.amounts import holds_amounts
from grader.reading.names import Names
from grader.reading.normalise import normalise
from grader.reading.units import SCALES
from inputs.errors import InputError
from inputs.phrasing import counted, quoted
from solver.strategic.game import Game, numbered_labels

MAX_LABEL = 60
# What each mark of an id's pattern stands for. An answer sheet has ten of those characters in a column of bubbles.
ID_CHARACTERS = {"0": digits, "A": ascii_uppercase, "X": digits + ascii_uppercase}
_MAX_ID_COLUMNS = 28


@of_kind(Kind("labels"))
def _labels(value: object) -> tuple[str, ...]:
    """A list, or a stem such as "R" that is numbered."""
    items = value if isinstance(value, list) else settings.text(2000, empty=False)(value).split(",")
    labels = tuple(" ".join(settings.text(MAX_LABEL, empty=False)(item).split()) for item in items)
    if not labels or len(set(labels)) < len(labels):
        raise InputError('give each strategy its own label, as in "Up, Middle, Down", or a stem such as "R".')
    return labels


@of_kind(Kind("text"))
def _player(value: object) -> str:
    return " ".join(settings.text(MAX_LABEL, empty=False)(value).split())


@of_kind(Kind("text"))
def _currency(value: object) -> str:
    """A scale, as in "thousand dollars", is refused because it would change what a student's number means."""
    words = settings.text(MAX_LABEL, empty=False)(value).split()
    if not all(word.isalpha() and word.casefold().removesuffix("s") not in SCALES for word in words):
        raise InputError('write only the name of the currency, in words and in the plural, such as "euros".')
    return " ".join(words)


@of_kind(Kind("text"))
def _id_pattern(value: object) -> str:
    if not isinstance(value, str) or not re.fullmatch("[0AX]+", pattern := value.strip().upper()):
        raise InputError('write 0 for each digit of an id, A for each letter and X for either, as in "A0000000".')
    if sum(math.ceil(len(ID_CHARACTERS[mark]) / 10) for mark in pattern) > _MAX_ID_COLUMNS:
        raise InputError(
            f"such ids do not fit on an answer sheet, which has room for {_MAX_ID_COLUMNS} columns of bubbles. Each 0 "
            "takes one, A three and X four. Use shorter ids, or build for a roster, which prints each student's id."
        )
    return pattern


@dataclass(frozen=True)
class Style:
    cells: Literal["pair", "corner"] = setting(
        "pair",
        settings.one_of("pair", "corner"),
        "How a cell of a matrix shows its two payoffs",
        words={"pair": "Side by side", "corner": "In opposite corners"},
    )
    row_player: str = setting("Row", _player, "The name of the player who chooses a row")
    column_player: str = setting("Column", _player, "The name of the player who chooses a column")
    third_player: str = setting("Matrix", _player, "The name of the player who chooses the matrix in a game of three")
    row_labels: tuple[str, ...] = setting(("R",), _labels, "Labels such as Up, Middle, Down, or one that is numbered")
    column_labels: tuple[str, ...] = setting(("C",), _labels, "Labels such as Left, Right, or one that is numbered")
    dominated: Literal["strictly", "strongly"] = setting(
        "strictly",
        settings.one_of("strictly", "strongly"),
        "The word that your textbook puts before “dominated”",
        label="Word for domination",
    )
    currency: str = setting(
        "dollars",
        _currency,
        "The money that problems and the library’s stories use, in the plural, such as pounds or euros",
    )
    paper: Literal["letter", "a4"] = setting("letter", settings.one_of("letter", "a4"), "The size of printed sheets")
    definitions: bool = setting(
        True,
        settings.flag,
        "Whether the problems define standard terms, such as Nash equilibrium. Rules and assumptions are always stated",
    )
    layout: Literal["roomy", "compact"] | None = setting(
        None,
        settings.one_of("roomy", "compact"),
        "How much room a printed sheet leaves. If this is not set, each part gets just the lines for its answer",
        words={"roomy": "Room for work, in proportion to the points", "compact": "Compact, to save paper"},
    )
    cover: bool | None = setting(
        None,
        settings.flag,
        "Whether a sheet starts with the student’s name, the instructions and a table of points. If this is not set, "
        "a roomy sheet does, and so does a compact exam in versions",
    )
    id_pattern: str = setting(
        "000000000",
        _id_pattern,
        "The longest id that students fill in on answer sheets: 0 for a digit, A for a letter and X for either",
        label="Form of student ids",
    )

    def __post_init__(self) -> None:
        if self.row_player.casefold() == self.column_player.casefold():
            raise InputError(f"both players are called {quoted(self.row_player)}. Give each a name of its own.")

    @property
    def players(self) -> tuple[str, str]:
        return self.row_player, self.column_player

    def players_or(self, usual: tuple[str, str]) -> tuple[str, str]:
        """Give the course's names for the players, with a family's usual names in place of Row and Column."""
        first = usual[0] if self.row_player == Style.row_player else self.row_player
        second = usual[1] if self.column_player == Style.column_player else self.column_player
        return usual if first.casefold() == second.casefold() else (first, second)

    def has_cover(self, *, in_versions: bool) -> bool:
        is_usual = self.layout == "roomy" or (in_versions and self.layout is not None)
        return is_usual if self.cover is None else self.cover

    def board(self, game: Game) -> Board:
        return Board(game, self.players, self.dominated)

    def labelled(self, game: Game) -> Game:
        """`game` with the course's labels in place of R1.. and C1.."""
        rows, cols = game.rows, game.cols
        if game == Game.numbered(game.row_payoffs, game.col_payoffs):
            rows = _first("row_labels", self.row_labels, len(rows))
            cols = _first("column_labels", self.column_labels, len(cols))
        return replace(game, rows=tuple(map(_without_tex, rows)), cols=tuple(map(_without_tex, cols)))


def _without_tex(label: str) -> str:
    r"""`$s_1$` is the label s1, which is set with a subscript, and `$\alpha$` is α."""
    return plain if re.fullmatch(r"\$.+\$", label) and (plain := normalise(label)).isalnum() else label


def _first(name: str, labels: tuple[str, ...], count: int) -> tuple[str, ...]:
    if len(labels) == 1:
        return numbered_labels(labels[0], count)
    if len(labels) < count:
        raise InputError(f"{name} has {counted(len(labels), 'label')}, but the game needs {count}. Add more.")
    return labels[:count]


def check_labels(board: Board) -> None:
    if (label := unusable_label(board.names(), amounts=True)) is not None:
        raise InputError(f"the label {quoted(label)} could be misread in an answer. Use a word or a letter.")


def unusable_label(names: Names, *, amounts: bool = False) -> str | None:
    """Give a label of a matrix that is a number, or that could not be told from something else in an answer.

    With `amounts`, a number that has a sign such as $ or % will do.
    """
    deletions, cells, responses = Deletions(names), Cells(names), Responses(names)
    for strategy in Strategies(names).options:
        label, own = names.label(strategy), map(strategy.against, range(len(names.groups[strategy.player.other])))
        # The student page parts an answer at semicolons.
        if (
            ";" in label
            or label.casefold() == "none"
            or len(label) > MAX_LABEL
            or (re.fullmatch(r"[-+€£¥]*[\d.,/ %€£¥]*", normalise(label)) and not (amounts and holds_amounts(label)))
            or not deletions.reads_back((Step(strategy),))
            or not all(cells.reads_back((cell,)) and responses.reads_back(((strategy.player, cell),)) for cell in own)
        ):
            return label
    return None
