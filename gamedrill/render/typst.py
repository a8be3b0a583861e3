"""Prose as Typst source. Text always goes in as a string, so none of it is markup."""

import re
from functools import lru_cache
from itertools import groupby
from operator import attrgetter

from markupsafe import Markup

from gamedrill.render.drawing import STAR, Drawing, Line, Point, Text
from gamedrill.render.layouts import drawing_of
from gamedrill.render.pdf import compiles, quoted
from gamedrill.render.pictures import as_svg, size_of
from gamedrill.render.symbols import as_symbol, unbreakable_pieces
from grader.issued.prose import Beside, Block, Items, Paragraph, Picture, Prose, Span, Spans

_COMPARISON = re.compile(r"-?[\d.]+ [<>=] -?[\d.]+")
# These are set curly, as LaTeX sets them. A prime, as in x', is left alone.
_APOSTROPHE = re.compile(r"(?<=[^\W\d])'(?=[a-z])|(?<=\ws)'(?= )")
# Maths of numbers, single letters and these commands needs neither tex2typst, which is slow, nor a trial.
_COMMANDS = {r"\le": "<=", r"\ge": ">=", r"\times": "times", r"\cdot": "dot.op"}
_SIMPLE = re.compile(r"\\frac\{(\d+)}\{(\d+)}|\\(?:le|ge|times|cdot)\b|\d+(?:\.\d+)?|[-+=<>()A-Za-z]")


def _string(text: str) -> str:
    if not text.replace("\xa0", " ").isprintable():
        text = "".join(c if c.isprintable() or c == "\xa0" else " " if c.isspace() else "" for c in text)
    return quoted(text)


def finalize(value: object) -> Markup:
    """Every value is printed as a Typst expression: a string, a number or a block of content."""
    if isinstance(value, tuple):
        return Markup(f"[{spans(value) if value and isinstance(value[0], Span) else prose(value)}]")
    if isinstance(value, Markup):
        return value
    return Markup(str(value).lower() if isinstance(value, int) else _string(str(value)))


def prose(blocks: Prose) -> str:
    return "\n\n".join(map(_block, blocks))


@lru_cache(maxsize=64)
def _block(block: Block) -> str:
    match block:
        case Paragraph():
            return spans(block.spans)
        case Items():
            items = ", ".join(f"[{prose(item)}]" for item in block.items)
            return f"#list({items})" if block.start is None else f"#enum(start: {block.start}, {items})"
        case Beside():
            drawing = drawing_of(block.figure)
            scale = drawing.scale_beside_prose
            command = "beside" if scale else "stacked"
            return f"#{command}({_figure(drawing, scale or drawing.scale)})[{prose(block.prose)}]"
        case Picture():
            assert block.file
            options = f'format: "svg", width: {size_of(block.file)[0]:.2f}em, alt: {_string(block.description)}'
            return f"#centred(image(bytes({quoted(as_svg(block.file))}), {options}))"
        case _:
            drawing = drawing_of(block)
            return f"#centred({_figure(drawing, drawing.scale)})"


def spans(items: Spans) -> str:
    return "".join(f"#{expression};" for expression in _expressions(items))


def _expressions(items: Spans) -> list[str]:
    """Neighbouring strings are joined, since Typst's work grows with the number of pieces."""
    expressions = []
    for (bold, italic), alike in groupby(items, attrgetter("bold", "italic")):
        pieces: list[str] = []
        for piece in map(_piece, alike):
            if pieces and piece[0] == pieces[-1][0] == '"':
                pieces[-1] = pieces[-1][:-1] + piece[1:]
            else:
                pieces.append(piece)
        pieces = [f"italic({'+'.join(pieces)})"] if italic else pieces
        expressions += [f"bold({'+'.join(pieces)})"] if bold else pieces
    return expressions


@lru_cache(maxsize=8192)
def _piece(span: Span) -> str:
    if span == STAR:
        return "star"
    if span.kind == "maths":
        return _maths(span.text)
    if span.kind == "number":
        return f"[${span.text}$]" if "/" in span.text else _string(span.text.replace("-", "−"))
    if symbol := as_symbol(span):
        return f'symbolic("{symbol[0]}","{symbol[1]}")'
    text = _APOSTROPHE.sub("’", span.text) if span.kind == "text" else span.text
    pieces = [f"raw({_string(each)})" if span.kind == "code" else _string(each) for each in unbreakable_pieces(text)]
    # A line may end beside any box, and gains no hyphen there.
    return pieces[0] if len(pieces) == 1 else f"text(hyphenate:false,{'+box()+'.join(pieces)})"


def _maths(tex: str) -> str:
    if _COMPARISON.fullmatch(tex):
        return _string(tex.replace("-", "−").replace(" ", "\xa0"))
    if not _SIMPLE.sub("", tex).strip():
        tokens = (f"frac({t[1]},{t[2]})" if t[1] else _COMMANDS.get(t[0], t[0]) for t in _SIMPLE.finditer(tex))
        return f"[${' '.join(tokens)}$]"
    from tex2typst import tex2typst

    try:
        source = f"${tex2typst(tex).strip()}$"
    except ValueError:
        source = ""
    return f"[{source}]" if source and compiles(source) else _string(f"${tex}$")


def at_full_size(drawing: Drawing) -> Markup:
    return Markup(_figure(drawing, 1))


def _figure(drawing: Drawing, scale: float) -> str:
    """Typst reuses a layer that it has seen, so the grid and the headings are kept apart from the numbers."""
    texts = drawing.texts
    first_number = next((n for n, text in enumerate(texts) if any(s.kind == "number" for s in text.spans)), 0)
    layers = [
        ";".join(f"shade({box.x:.2f},{box.y:.2f},{box.width:.2f},{box.height:.2f})" for box in drawing.boxes),
        ";".join(f'shape("{shape.fill}",{_points(shape.points)})' for shape in drawing.shapes),
        *(_lines(tuple(lines)) for _, lines in groupby(drawing.lines, attrgetter("style"))),
        ";".join(f'disc({c.x:.2f},{c.y:.2f},{c.radius},"{c.fill}")' for c in drawing.circles),
        ";".join(map(_text, texts[:first_number])),
        ";".join(map(_text, texts[first_number:])),
    ]
    return (
        f"drawing({drawing.width:.2f},{drawing.height:.2f},{scale:.3f},{','.join(map(quoted, filter(None, layers)))})"
    )


def _points(points: tuple[Point, ...]) -> str:
    return "".join(f"({x:.2f},{y:.2f})," for x, y in points)


@lru_cache(maxsize=256)
def _lines(lines: tuple[Line, ...]) -> str:
    paths = (_points(line.points) for line in lines)
    return f'lines("{lines[0].style}",{",".join(f"({path})" for path in paths)})'


@lru_cache(maxsize=8192)
def _text(text: Text) -> str:
    body = "+".join(_expressions(text.spans)) or '""'
    return f"at({text.x:.2f},{text.y:.2f},{text.anchor},{f'faint({body})' if text.faint else body})"
