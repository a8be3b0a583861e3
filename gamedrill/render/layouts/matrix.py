"""A matrix laid out once, as lines, boxes and labels, for LaTeX and Typst to draw. Lengths are in ems; y runs down."""

import unicodedata
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from generator.prose.document import MatrixFigure, Span, Spans
from solver.game import COLUMN, PLAYERS, ROW, Cell, Player, Strategy
from solver.saddle import column_maxima, maximin, minimax, row_minima

PAGE_WIDTH = 38.0
MAX_HEIGHT = 36.0
STAR = Span("{}^{*}", "maths")

_BESIDE_SCALE = 0.85
_LONGEST_NAME_LINE = 5.0
_LONGEST_LABEL_LINE = 7.0
_LINE = 1.15


class Line(NamedTuple):
    x1: float
    y1: float
    x2: float
    y2: float
    style: Literal["rule", "struck", "gone"] = "rule"


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float


class Text(NamedTuple):
    """`anchor` is the point of the text that lies at (x, y): 0 its left end, 0.5 its middle, 1 its right end."""

    x: float
    y: float
    spans: Spans
    anchor: float = 0.5
    faint: bool = False


@dataclass
class Drawing:
    width: float = 0
    height: float = 0
    boxes: list[Box] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    texts: list[Text] = field(default_factory=list)

    @property
    def scale(self) -> float:
        return min(1, PAGE_WIDTH / self.width, MAX_HEIGHT / self.height)

    @property
    def scale_beside_prose(self) -> float | None:
        """None if it leaves too little room for prose beside it."""
        fits = self.width * _BESIDE_SCALE <= 0.58 * PAGE_WIDTH and self.height * _BESIDE_SCALE <= MAX_HEIGHT
        return _BESIDE_SCALE if fits else None


def width_of(text: str) -> float:
    """A generous estimate, since the fonts are not at hand."""
    return sum(
        1 if unicodedata.east_asian_width(c) in "WF" or c in "MWm@%" else 0.78 if c.isupper() or c in "-&#w" else 0.53
        for c in text
    )


def _wrapped(label: str, room: float) -> list[str]:
    lines: list[str] = []
    for word in label.split():
        if lines and (len(word) < 3 or width_of(f"{lines[-1]} {word}") <= room):
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


def _widest(labels: list[list[str]]) -> float:
    return max(width_of(line) for lines in labels for line in lines)


class _Layout:
    def __init__(self, figure: MatrixFigure) -> None:
        self.figure, self.board, self.game = figure, figure.board, figure.board.game
        game = self.game
        self.corner = figure.corner and not game.single_entry
        numbers = [self.board.number(game.entry(player, cell)) for player in PLAYERS for cell in game.cells]
        widest = max(map(width_of, numbers))
        inside = widest + 1.9 if game.single_entry else 2 * widest + (2.0 if self.corner or figure.stars else 1.8)
        inside = min(inside, widest + 3) if self.corner else inside
        self.row_labels = [_wrapped(label, _LONGEST_LABEL_LINE + 3) for label in game.rows]
        room = min(max((PAGE_WIDTH - 12) / len(game.cols), inside), _LONGEST_LABEL_LINE)
        self.column_labels = [_wrapped(label, room) for label in game.cols]
        self.cell_width = max(inside, 3.3 if self.corner else 2.6, _widest(self.column_labels) + 0.7)
        self.cell_height = 2.9 if self.corner else 2.0 if any("/" in number for number in numbers) else 1.8
        self.cell_height = max(self.cell_height, _LINE * max(map(len, self.row_labels)) + 0.5)
        self.row_name = _wrapped(self.board.players[ROW], _LONGEST_NAME_LINE)
        self.name_width = _widest([self.row_name]) + 0.6
        self.left = self.name_width + max(_widest(self.row_labels), 1.8 * figure.margins) + 0.7
        self.top = 1.75 + _LINE * max(map(len, self.column_labels))
        self.right, self.bottom = self.x(len(game.cols)), self.y(len(game.rows))
        overhang = max(width_of(self.board.players[COLUMN]) - (self.right - self.left), 0) / 2
        self.drawing = Drawing(
            self.right + max(overhang, figure.margins * self.cell_width, 0.4),
            self.bottom + max(figure.margins * self.cell_height, 0.4),
        )

    def x(self, col: float) -> float:
        return self.left + col * self.cell_width

    def y(self, row: float) -> float:
        return self.top + row * self.cell_height

    def grid(self) -> None:
        rows, cols = len(self.game.rows), len(self.game.cols)
        self.drawing.boxes += [
            Box(self.x(j), self.y(i), self.cell_width, self.cell_height) for i, j in self.figure.boxed
        ]
        self.drawing.lines += [Line(self.left, self.y(i), self.right, self.y(i)) for i in range(rows + 1)]
        self.drawing.lines += [Line(self.x(j), self.top, self.x(j), self.bottom) for j in range(cols + 1)]

    def headings(self) -> None:
        texts, gone = self.drawing.texts, self.figure.gone
        for n, line in enumerate(self.row_name):
            y = (self.top + self.bottom + _LINE * (2 * n + 1 - len(self.row_name))) / 2
            texts.append(Text(self.name_width / 2 - 0.2, y, (Span(line),)))
        texts.append(Text((self.left + self.right) / 2, 0.6, (Span(self.board.players[COLUMN]),)))
        for i, lines in enumerate(self.row_labels):
            for n, line in enumerate(lines):
                y = self.y(i + 0.5) + _LINE * (n - (len(lines) - 1) / 2)
                texts.append(Text(self.left - 0.45, y, (Span(line, "label"),), 1, (ROW, i) in gone))
        for j, lines in enumerate(self.column_labels):
            for n, line in enumerate(reversed(lines)):
                y = self.top - 0.8 - _LINE * n
                texts.append(Text(self.x(j + 0.5), y, (Span(line, "label"),), 0.5, (COLUMN, j) in gone))

    def _payoff(self, player: Player, cell: Cell) -> Spans:
        number = Span(self.board.number(self.game.entry(player, cell)), "number")
        return (number, STAR) if (player, cell) in self.figure.stars else (number,)

    def entries(self, cell: Cell) -> list[Text]:
        i, j = cell
        faint = any(Strategy(player, cell[player]) in self.figure.gone for player in PLAYERS)
        x, y, first, second = self.x(j + 0.5), self.y(i + 0.5), self._payoff(ROW, cell), self._payoff(COLUMN, cell)
        if self.game.single_entry:
            # Row's star goes to the left of the one entry, and Column's to the right.
            return [Text(x, y, (*first[1:], *second), faint=faint)]
        if self.corner:
            return [
                Text(self.x(j) + 0.4, self.y(i + 1) - 0.75, first, 0, faint),
                Text(self.x(j + 1) - 0.4, self.y(i) + 0.8, second, 1, faint),
            ]
        return [Text(x, y, (*first, Span(",")), 1, faint), Text(x + 0.3, y, second, 0, faint)]

    def strikes(self) -> None:
        for strategy in (*self.figure.gone, *self.figure.struck):
            style: Literal["struck", "gone"] = "struck" if strategy in self.figure.struck else "gone"
            # In a pair, a line down the middle runs between the two payoffs and hides neither.
            x, y = (
                self.x(strategy.position + 0.5) + (0.15 if not self.game.single_entry else 0),
                self.y(strategy.position + 0.5),
            )
            across, down = (self.left - 0.3, y, self.right + 0.3, y), (x, self.top - 0.3, x, self.bottom + 0.3)
            self.drawing.lines.append(Line(*(across if strategy.player is ROW else down), style))

    def margins(self) -> None:
        game, drawing = self.game, self.drawing
        x, y = self.x(len(game.cols) + 0.5), self.y(len(game.rows) + 0.5)
        drawing.texts.append(Text(x, self.top - 0.8, (Span("min", italic=True),)))
        drawing.texts.append(Text(self.left - 0.45, y, (Span("max", italic=True),), 1))
        places = [(x, self.y(i + 0.5), value, maximin(game)) for i, value in enumerate(row_minima(game))]
        places += [(self.x(j + 0.5), y, value, minimax(game)) for j, value in enumerate(column_maxima(game))]
        for at_x, at_y, value, best in places:
            number = self.board.number(value)
            drawing.texts.append(Text(at_x, at_y, (Span(number, "number"),)))
            width = width_of(number) + 0.9
            drawing.boxes += [Box(at_x - width / 2, at_y - 0.65, width, 1.3)] if value == best else []


def drawing_of(figure: MatrixFigure) -> Drawing:
    layout = _Layout(figure)
    layout.grid()
    layout.headings()
    layout.drawing.texts += [text for cell in figure.board.game.cells for text in layout.entries(cell)]
    layout.strikes()
    if figure.margins:
        layout.margins()
    return layout.drawing
