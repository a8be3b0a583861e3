"""Prose as HTML, with maths as MathML and matrices as tables."""

import re
from functools import lru_cache
from html import escape, unescape

from markupsafe import Markup

from gamedrill.render.svg import figure_html
from gamedrill.render.symbols import as_symbol
from generator.prose.document import Beside, Block, Items, MatrixFigure, Paragraph, Prose, Span, Spans
from solver.exact import Exact
from solver.game import COLUMN, PLAYERS, ROW, Cell, Strategy
from solver.saddle import column_maxima, maximin, minimax, row_minima


def finalize(value: object) -> object:
    """What a page template prints. Jinja escapes whatever is not prose."""
    if isinstance(value, tuple):
        return Markup(spans(value) if value and isinstance(value[0], Span) else prose(value))
    return value


def prose(blocks: Prose, *, clickable: bool = False) -> str:
    """With `clickable`, a matrix carries the answer text that the student page writes for each click."""
    return "\n".join(_block(block, clickable) for block in blocks)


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
        case _:
            return figure_html(block)


def spans(items: Spans) -> str:
    return "".join(map(_span, items))


@lru_cache(maxsize=8192)
def _span(span: Span) -> str:
    text = escape(span.text)
    if span.kind == "maths":
        text = _mathml(span.text)
    elif span.kind == "number":
        text = _number(span.text)
    elif span.kind == "code":
        text = f"<code>{text}</code>"
    elif span.kind == "label" and (symbol := as_symbol(span.text)):
        text = f"<i>{symbol[0]}</i>" + (f"<sub>{symbol[1]}</sub>" if symbol[1] else "")
    text = f"<em>{text}</em>" if span.italic else text
    return f"<strong>{text}</strong>" if span.bold else text


def _number(text: str) -> str:
    above, _, below = escape(text).partition("/")
    if not below:
        return above.replace("-", "−")
    return f"{'−' * above.startswith('-')}<math><mfrac><mn>{above.lstrip('-')}</mn><mn>{below}</mn></mfrac></math>"


def _mathml(tex: str) -> str:
    from latex2mathml.converter import convert

    markup = re.sub(r' xmlns="[^"]*"| display="inline"', "", convert(tex))
    # The converter leaves "<" and ">" bare in operators.
    return re.sub(r"<mo>([<>]|&\w+;)</mo>", lambda sign: f"<mo>{escape(unescape(sign[1]))}</mo>", markup)


class _Table:
    def __init__(self, figure: MatrixFigure, clickable: bool) -> None:
        self.figure, self.board, self.game, self.clickable = figure, figure.board, figure.board.game, clickable
        self.fates = dict.fromkeys(figure.gone, "gone") | dict.fromkeys(figure.struck, "struck")
        self.payoffs = figure.payoffs

    def html(self) -> str:
        game, margins = self.game, self.figure.margins
        row_name, column_name = map(escape, self.board.players)
        labels = (
            "".join(map(self._heading, game.strategies(COLUMN))) + '<th scope="col" class="margin">min</th>' * margins
        )
        head = (
            f'<tr><td colspan="2"></td><th scope="col" colspan="{len(game.cols)}" class="player">{column_name}</th>'
            f'</tr><tr><td colspan="2"></td>{labels}</tr>'
        )
        name = f'<th scope="rowgroup" rowspan="{len(game.rows)}" class="player">{row_name}</th>'
        body = "".join(f"<tr>{name * (i == 0)}{self._row(i)}</tr>" for i in range(len(game.rows)))
        if margins:
            maxima = "".join(self._margin(value, value == minimax(game)) for value in column_maxima(game))
            body += f'<tr><td></td><th scope="row" class="margin">max</th>{maxima}</tr>'
        third = self.figure.third
        caption = (
            f"<caption><b>{escape(third[0])} plays</b> {_span(Span(third[1], 'label'))}</caption>" if third else ""
        )
        kind = "single" if game.single_entry else "corner" if self.figure.corner else "pair"
        return (
            f'<div class="figure" tabindex="0" role="group" aria-label="Payoff matrix"><table class="matrix {kind}">'
            f"{caption}<thead>{head}</thead><tbody>{body}</tbody></table></div>"
        )

    def _row(self, i: int) -> str:
        cells = "".join(self._cell((i, j)) for j in range(len(self.game.cols)))
        least = row_minima(self.game)[i] if self.figure.margins else None
        margin = "" if least is None else self._margin(least, least == maximin(self.game))
        return self._heading(Strategy(ROW, i)) + cells + margin

    def _margin(self, value: Exact, best: bool) -> str:
        number = _number(self.board.number(value))
        return f'<td class="margin">{f"<mark>{number}</mark>" if best else number}</td>'

    def _heading(self, strategy: Strategy) -> str:
        label = _span(Span(self.game.label(strategy), "label"))
        attributes = f' scope="{"row" if strategy.player is ROW else "col"}"'
        if self.clickable:
            attributes += f' data-strategy="{escape(self.board.strategy(strategy))}" data-player="{strategy.player:d}"'
        if strategy in self.fates:
            return f'<th{attributes} class="{self.fates[strategy]}">{label}<span class="unseen"> (deleted)</span></th>'
        return f"<th{attributes}>{label}</th>"

    def _cell(self, cell: Cell) -> str:
        figure, shown = self.figure, self.payoffs[cell]
        classes = "cell boxed" if cell in figure.boxed else "cell"
        for player, direction in ((ROW, "across"), (COLUMN, "down")) if self.fates else ():
            if fate := self.fates.get(Strategy(player, cell[player])):
                classes += f" {fate}-{direction}"
        data = self._answer_text(cell) if self.clickable else ""
        starred = tuple([player for player, at in figure.stars if at == cell]) if figure.stars else ()
        return f'<td class="{classes}"{data}><span class="payoffs">{_entry(shown, starred)}</span></td>'

    def _answer_text(self, cell: Cell) -> str:
        board, third = self.board, self.figure.third
        name = board.cell(cell)[:-1] + (f", {third[1]})" if third else ")")
        payoffs = ", ".join(span.text for span in self.payoffs[cell])
        stars = "".join(f' data-star{player:d}="{escape(board.response(player, cell))}"' for player in PLAYERS)
        return f' data-cell="{escape(name)}" data-payoffs="{escape(payoffs)}"{stars}'


@lru_cache(maxsize=4096)
def _entry(shown: Spans, starred: tuple[int, ...]) -> str:
    """A single entry is followed by an empty place for Column's star."""
    payoffs = [
        f'<span class="p{player}{" starred" * (player in starred)}">{text}</span>'
        for player, text in enumerate([*map(_span, shown), "", ""][: max(len(shown), 2)])
    ]
    return ('<span class="comma">, </span>' if len(shown) > 1 else "").join(payoffs)
