"""Prose as Typst source. Text always goes in as a string, so none of it is markup."""

import re
from functools import lru_cache

from markupsafe import Markup

from gamedrill.render.drawing import STAR, Drawing
from gamedrill.render.layouts import drawing_of
from gamedrill.render.symbols import as_symbol
from generator.prose.document import Beside, Block, Items, Paragraph, Prose, Span, Spans

_COMPARISON = re.compile(r"-?[\d.]+ [<>=] -?[\d.]+")
# Maths of these commands and single letters needs no trial before it is set.
_SURE = re.compile(r"(?:\\(?:frac|le|ge|times|cdot)\b|[-+=<>(){}\d. ]|[a-z](?![a-z]))*")


def _string(text: str) -> str:
    printable = "".join(c if c.isprintable() or c == "\xa0" else " " if c.isspace() else "" for c in text)
    return '"' + printable.replace("\\", "\\\\").replace('"', '\\"') + '"'


def finalize(value: object) -> Markup:
    """Every value is printed as a Typst expression: a string, a number or a block of content."""
    if isinstance(value, tuple):
        return Markup(f"[{spans(value) if value and isinstance(value[0], Span) else prose(value)}]")
    if isinstance(value, Markup):
        return value
    return Markup(str(value).lower() if isinstance(value, int) else _string(str(value)))


def prose(blocks: Prose) -> str:
    return "\n\n".join(map(_block, blocks))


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
            return (
                f"#{'beside' if scale else 'stacked'}({_drawn(drawing, scale or drawing.scale)})[{prose(block.prose)}]"
            )
        case _:
            drawing = drawing_of(block)
            return f"#centred({_drawn(drawing, drawing.scale)})"


def spans(items: Spans) -> str:
    return "".join(map(_span, items))


@lru_cache(maxsize=8192)
def _span(span: Span) -> str:
    if span == STAR:
        text = '#super(size: 0.9em, baseline: -0.1em, typographic: false, "*");'
    elif span.kind == "maths":
        text = _maths(span.text)
    elif span.kind == "number":
        above, _, below = span.text.replace("-", "−").partition("/")
        text = f"${above.replace('−', '-')}/{below}$" if below else f"#{_string(above)};"
    elif span.kind == "label" and (symbol := as_symbol(span.text)):
        text = f'#symbolic("{symbol[0]}", "{symbol[1]}");'
    else:
        text = f"#raw({_string(span.text)});" if span.kind == "code" else f"#{_string(span.text)};"
    text = f'#text(style: "italic")[{text}];' if span.italic else text
    return f"#strong[{text}];" if span.bold else text


def _maths(tex: str) -> str:
    if _COMPARISON.fullmatch(tex):
        return f"#box(${tex}$);"
    from tex2typst import tex2typst

    from gamedrill.render.pdf import compiles

    try:
        source = f"${tex2typst(tex).strip()}$"
    except ValueError:
        source = ""
    return source if source and (_SURE.fullmatch(tex) or compiles(source)) else f"#{_string(f'${tex}$')};"


def _drawn(drawing: Drawing, scale: float) -> str:
    boxes = "".join(f"({box.x:.2f},{box.y:.2f},{box.width:.2f},{box.height:.2f})," for box in drawing.boxes)
    points = ["".join(f"({x:.2f},{y:.2f})," for x, y in line.points) for line in drawing.lines]
    lines = "".join(f'(({each}),"{line.style}"),' for each, line in zip(points, drawing.lines, strict=True))
    circles = "".join(f'({c.x:.2f},{c.y:.2f},{c.radius},"{c.fill}"),' for c in drawing.circles)
    texts = "".join(f"({t.x:.2f},{t.y:.2f},{t.anchor},{finalize(t.faint)},[{spans(t.spans)}])," for t in drawing.texts)
    return (
        f"drawing({drawing.width:.2f}, {drawing.height:.2f}, {scale:.3f}, ({boxes}), ({lines}), ({circles}), ({texts}))"
    )
