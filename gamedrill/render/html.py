"""Prose as HTML, with maths as MathML and matrices as tables."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from html import escape, unescape
from itertools import count

import markupsafe
from markupsafe import Markup
from msgspec.structs import replace

from gamedrill.render.pictures import data_address, size_of
from gamedrill.render.svg import figure_html
from gamedrill.render.symbols import as_symbol, label_spans
from generator.prose.jinja_runtime import safe
from grader.board import Board
from grader.issued.prose import Beside, Block, Items, MatrixFigure, Paragraph, Picture, Prose, Span, Spans, TableFigure
from solver.strategic.game import COLUMN, PLAYERS, ROW, Cell, Game, Player, Strategy

_NUMBER = re.compile(r"[0-9]+(?:\.[0-9]+)?")
_SET_NUMBER = re.compile(r"(?<=<mn>)[0-9]+(?=</mn>)")
_FIRST_STAND_IN = 100
_BRACKETS = (("{", "}"), ("\\left", "\\right"), ("\\begin", "\\end"))
_LONGEST_FORMULA = 36
_SHORT = 400
_WITH_A_MATRIX = (MatrixFigure, Beside)


def finalize(value: object) -> object:
    """What a page template prints. Jinja escapes whatever is not prose."""
    if isinstance(value, tuple):
        return safe(spans(value) if value and isinstance(value[0], Span) else prose(value))
    return _escaped(value) if type(value) is str and len(value) <= _SHORT else value


# A class's pages repeat most short texts.
_escaped = lru_cache(maxsize=512)(markupsafe.escape)


def prose(blocks: Prose, *, clickable: bool = False) -> str:
    """With `clickable`, a matrix carries the answer text that the student page writes for each click."""
    return "\n".join([_block(block, clickable and type(block) in _WITH_A_MATRIX) for block in blocks])


def clickable(blocks: Prose) -> Markup:
    return safe(prose(blocks, clickable=True))


@lru_cache(maxsize=512)
def _block(block: Block, clickable: bool) -> str:
    """Most paragraphs are the same for every student, and a solution repeats its sheet."""
    match block:
        case Paragraph():
            return f"<p>{spans(block.spans)}</p>"
        case Items():
            items = "".join(f"<li>{prose(item)}</li>" for item in block.items)
            return f"<ul>{items}</ul>" if block.start is None else f'<ol start="{block.start}">{items}</ol>'
        case Beside():
            return f'<div class="beside">{_block(block.figure, clickable)}<div>{prose(block.prose)}</div></div>'
        case MatrixFigure():
            return _Table(block, clickable).html()
        case TableFigure():
            return f'<div class="figure" tabindex="0" role="group" aria-label="Table">{_plain_table(block)}</div>'
        case Picture():
            assert block.file
            style = f"display: block; margin: 0 auto; width: {size_of(block.file)[0]:.1f}em; max-width: 100%"
            return f'<p><img src="{data_address(block.file)}" alt="{escape(block.description)}" style="{style}"></p>'
        case _:
            return figure_html(block)


def table_rows(figure: TableFigure, written: Callable[[Spans], str], attributes: Callable[[bool], str]) -> list[str]:
    """The cells of each row. `attributes` are those of a cell, given whether it is shaded."""

    def cell(i: int, j: int, content: Spans) -> str:
        name, scope = ("th", f' scope="{"row" if i else "col"}"') if content and not (i and j) else ("td", "")
        return f"<{name}{scope}{attributes((i, j) in figure.marked)}>{written(content)}</{name}>"

    return ["".join(cell(i, j, content) for j, content in enumerate(row)) for i, row in enumerate(figure.rows)]


def _plain_table(figure: TableFigure) -> str:
    rows = table_rows(figure, spans, lambda shaded: ' class="boxed"' * shaded)
    style = ' style="white-space: normal"' if figure.wraps else ""
    return f'<table class="plain"{style}><tr>{"</tr><tr>".join(rows)}</tr></table>'


def spans(items: Spans) -> str:
    return "".join(map(_span, items))


@lru_cache(maxsize=8192)
def _span(span: Span) -> str:
    text = escape(span.text)
    if span.kind == "maths":
        text = " = ".join(" + ".join(map(_mathml, _cut(side, " + "))) for side in _cut(span.text, " = "))
    elif span.kind == "number":
        text = _number(span.text)
    return styled(span, text)


def styled(span: Span, text: str) -> str:
    """The span's `text`, already escaped, with the tags that its kind and emphasis need."""
    if span.kind == "code":
        text = f"<code>{text}</code>"
    elif symbol := as_symbol(span):
        text = f"<i>{symbol[0]}</i>" + (f"<sub>{symbol[1]}</sub>" if symbol[1] else "")
    text = f"<em>{text}</em>" if span.italic else text
    return f"<strong>{text}</strong>" if span.bold else text


def _number(text: str) -> str:
    above, _, below = escape(text).partition("/")
    if not below:
        return above.replace("-", "−")
    return f"{'−' * above.startswith('-')}<math><mfrac><mn>{above.lstrip('-')}</mn><mn>{below}</mn></mfrac></math>"


def _cut(tex: str, sign: str) -> list[str]:
    """Cut a long formula at a sign outside its braces. A browser never breaks one, and the pieces fit a phone."""
    pieces: list[str] = []
    for piece in tex.split(sign) if len(tex) > _LONGEST_FORMULA else [tex]:
        if pieces and any(pieces[-1].count(start) > pieces[-1].count(end) for start, end in _BRACKETS):
            pieces[-1] += sign + piece
        else:
            pieces.append(piece)
    return pieces


def _mathml(tex: str) -> str:
    """The converter is slow, and students' formulas differ only in their numbers. So each form is converted once."""
    numbers, stand_ins = _NUMBER.findall(tex), count(_FIRST_STAND_IN)
    form = _converted(_NUMBER.sub(lambda _: str(next(stand_ins)), tex))
    if _SET_NUMBER.findall(form) != [str(_FIRST_STAND_IN + n) for n in range(len(numbers))]:
        return _converted(tex)
    return _SET_NUMBER.sub(lambda stand_in: numbers[int(stand_in[0]) - _FIRST_STAND_IN], form)


@lru_cache(maxsize=1024)
def _converted(tex: str) -> str:
    from latex2mathml.converter import convert

    markup = re.sub(r' xmlns="[^"]*"| display="inline"', "", convert(tex))
    # The converter leaves "<" and ">" bare in operators.
    return re.sub(r"<mo>([<>]|&\w+;)</mo>", lambda sign: f"<mo>{escape(unescape(sign[1]))}</mo>", markup)


class _Table:
    def __init__(self, figure: MatrixFigure, clickable: bool) -> None:
        self.figure, self.board, self.game, self.clickable = figure, figure.board, figure.board.game, clickable
        self.payoffs, self.starred = figure.payoffs, figure.starred
        # By player and position: "gone", "struck" or nothing.
        self.fates = [[""] * len(self.game.rows), [""] * len(self.game.cols)]
        for fate, strategies in (("gone", figure.gone), ("struck", figure.struck)):
            for player, position in strategies:
                self.fates[player][position] = fate
        self.answer_texts = _answer_texts(_without_payoffs(self.board), figure.third) if clickable else None

    def html(self) -> str:
        game, (minima, maxima) = self.game, self.figure.extremes
        row_name, column_name = map(escape, self.board.players)
        labels = "".join(self._headings(COLUMN))
        labels += '<th scope="col" class="margin">min</th>' if minima else ""
        head = (
            f'<tr><td colspan="2"></td><th scope="col" colspan="{len(game.cols)}" class="player">{column_name}</th>'
            f'</tr><tr><td colspan="2"></td>{labels}</tr>'
        )
        name = f'<th scope="rowgroup" rowspan="{len(game.rows)}" class="player">{row_name}</th>'
        body = ""
        for i, heading in enumerate(self._headings(ROW)):
            cells = "".join(self._cells(i))
            body += f"<tr>{'' if i else name}{heading}{cells}{_margins(minima[i : i + 1]) if minima else ''}</tr>"
        if maxima:
            body += f'<tr><td></td><th scope="row" class="margin">max</th>{_margins(maxima)}</tr>'
        third = self.figure.third
        caption = (
            f"<caption><b>{escape(third[0])} plays</b> {_span(Span(third[1], 'label'))}</caption>" if third else ""
        )
        kind = "single" if game.single_entry else "corner" if self.figure.corner else "pair"
        return (
            f'<div class="figure" tabindex="0" role="group" aria-label="Payoff matrix"><table class="matrix {kind}">'
            f"{caption}<thead>{head}</thead><tbody>{body}</tbody></table></div>"
        )

    def _headings(self, player: Player) -> list[str]:
        return _headings(_without_payoffs(self.board), player, tuple(self.fates[player]), self.clickable)

    def _cells(self, i: int) -> Iterator[str]:
        payoffs, starred, boxed, across = self.payoffs, self.starred, self.figure.boxed, self.fates[ROW][i]
        for j, down in enumerate(self.fates[COLUMN]):
            cell = i, j
            names = self.answer_texts[cell] if self.answer_texts else None
            yield _cell(payoffs[cell], starred.get(cell, ()), cell in boxed, across, down, names)


@lru_cache(maxsize=256)
def _headings(board: Board, player: Player, fates: tuple[str, ...], clickable: bool) -> list[str]:
    headings = []
    for position, (name, fate) in enumerate(zip(board.game.labels(player), fates, strict=True)):
        label, attributes = spans(label_spans(name)), ' scope="row"' if player is ROW else ' scope="col"'
        if clickable:
            strategy = board.strategy(Strategy(player, position))
            attributes += f' data-strategy="{escape(strategy)}" data-player="{player:d}"'
        if fate:
            label, attributes = f'{label}<span class="unseen"> (deleted)</span>', f'{attributes} class="{fate}"'
        headings.append(f"<th{attributes}>{label}</th>")
    return headings


@lru_cache(maxsize=4096)
def _cell(
    shown: Spans, starred: tuple[int, ...], is_boxed: bool, across: str, down: str, names: tuple[str, str] | None
) -> str:
    classes = "cell boxed" if is_boxed else "cell"
    classes += (across and f" {across}-across") + (down and f" {down}-down")
    data = f'{names[0]} data-payoffs="{escape(", ".join([span.text for span in shown]))}"{names[1]}' if names else ""
    return f'<td class="{classes}"{data}><span class="payoffs">{_entry(shown, starred)}</span></td>'


def _margins(extremes: list[tuple[str, bool]]) -> str:
    numbers = (f"<mark>{_number(number)}</mark>" if is_best else _number(number) for number, is_best in extremes)
    return "".join(f'<td class="margin">{number}</td>' for number in numbers)


@lru_cache(maxsize=16)
def _without_payoffs(board: Board) -> Board:
    """Give what most students' matrices have in common."""
    return replace(board, game=Game(board.game.rows, board.game.cols, ()))


@lru_cache(maxsize=64)
def _answer_texts(board: Board, third: tuple[str, str] | None) -> Mapping[Cell, tuple[str, str]]:
    """Give the attributes that name each cell, and each star in it."""
    ending = f", {third[1]})" if third else ")"
    return {
        cell: (
            f' data-cell="{escape(board.cell(cell)[:-1] + ending)}"',
            "".join(f' data-star{player:d}="{escape(board.response(player, cell))}"' for player in PLAYERS),
        )
        for cell in board.game.cells
    }


@lru_cache(maxsize=4096)
def _entry(shown: Spans, starred: tuple[int, ...]) -> str:
    """A single entry is followed by an empty place for Column's star."""
    payoffs = [
        f'<span class="p{player}{" starred" * (player in starred)}">{text}</span>'
        for player, text in enumerate([*map(_span, shown), "", ""][: max(len(shown), 2)])
    ]
    return ('<span class="comma">, </span>' if len(shown) > 1 else "").join(payoffs)
