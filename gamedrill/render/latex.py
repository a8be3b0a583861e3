"""Prose as LaTeX for a stock pdflatex, with matrices in TikZ."""

import re
import unicodedata
from functools import lru_cache

from markupsafe import Markup

from gamedrill.render.drawing import Drawing, Line, Text
from gamedrill.render.layouts import drawing_of
from gamedrill.render.pictures import as_pdf_object, size_of
from gamedrill.render.symbols import as_symbol, unbreakable_pieces
from generator.prose.formulas import number_tex
from generator.prose.jinja_runtime import safe
from grader.issued.prose import Beside, Block, Items, Paragraph, Picture, Prose, Span, Spans

_GREEK = """alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi mathit{o} pi rho varsigma sigma tau
    upsilon phi chi psi omega"""
_SIGNS = (
    "− - → \\to ← \\leftarrow ≤ \\le ≥ \\ge ≠ \\ne ∞ \\infty ∈ \\in ∅ \\emptyset ≈ \\approx ′ {}' Δ \\Delta Σ \\Sigma"
)
_ESCAPES = (
    {c: f"\\{c}" for c in "#$%&_{}"}
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}", "|": r"\textbar{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", '"': r"\textquotedbl{}", "`": r"\textasciigrave{}"}
    | {"[": "{[}", "]": "{]}", "\xa0": "~", "\xad": ""}
    | {chr(ord("α") + index): f"$\\{name}$" for index, name in enumerate(_GREEK.split())}
    | {sign: f"${tex}$" for sign, tex in zip(_SIGNS.split()[::2], _SIGNS.split()[1::2], strict=True)}
    | {digit: f"$_{unicodedata.digit(digit)}$" for digit in "₀₁₂₃₄₅₆₇₈₉"}
)
# A line that ends here may stay short, since a long address has no spaces to stretch.
_MAY_BREAK = r"\nobreak\hskip0pt plus 8em\penalty50\hskip0pt plus -8em\relax{}"
_POINTS_IN_AN_EM = 11
# What LaTeX's own UTF-8 support can set in the T1 and TS1 encodings.
_NATIVE = {chr(code) for code in (*range(0x20, 0x7F), *range(0xA1, 0x17F))} - set("ĦħĸĿŀŉŦŧ") | set("ȘșȚț–—‘’‚“”„•…€†‡")


def lacking(text: str) -> set[str]:
    """The characters that pdflatex cannot set. They lose their accents, or become a box."""
    return {c for c in unicodedata.normalize("NFC", text) if c not in _NATIVE and c not in _ESCAPES and c.isprintable()}


@lru_cache(maxsize=1024)
def escaped(text: str) -> str:
    pieces = unbreakable_pieces(unicodedata.normalize("NFC", text))
    tex = _MAY_BREAK.join("".join(map(_character, piece)) for piece in pieces)
    # Braces keep "--" and ",," from becoming other characters.
    return re.sub(r"([-,'])(?=\1)", r"\1{}", tex)


def _character(character: str) -> str:
    if character in _ESCAPES or character in _NATIVE:
        return _ESCAPES.get(character, character)
    if not character.isprintable() or unicodedata.combining(character):
        return " " if character.isspace() else ""
    base = unicodedata.normalize("NFD", character)[0]
    return base if base.isascii() and base.isalpha() else r"\missingglyph{}"


def finalize(value: object) -> Markup:
    if isinstance(value, tuple):
        return safe(spans(value) if value and isinstance(value[0], Span) else prose(value))
    return value if isinstance(value, Markup) else safe(escaped(str(value)))


def prose(blocks: Prose) -> str:
    return "\n\n".join(map(_block, blocks))


@lru_cache(maxsize=512)
def _block(block: Block) -> str:
    """Most paragraphs are the same for every student, and a solution repeats its sheet."""
    match block:
        case Paragraph():
            return spans(block.spans)
        case Items():
            marks = [r"\textbullet" if block.start is None else f"{block.start + n}." for n in range(len(block.items))]
            items = "".join(f"\\item[{mark}] {prose(item)}\n" for mark, item in zip(marks, block.items, strict=True))
            return f"\\begin{{itemize}}\n{items}\\end{{itemize}}"
        case Beside():
            drawing = drawing_of(block.figure)
            if scale := drawing.scale_beside_prose:
                return f"\\beside{{{drawing.width * scale:.2f}em}}{{{_tikz(drawing, scale)}}}{{{prose(block.prose)}}}"
            return f"\\stacked{{{_tikz(drawing, drawing.scale)}}}{{{prose(block.prose)}}}"
        case Picture():
            return f"\\centredfigure{{{_picture(block)}}}"
        case _:
            drawing = drawing_of(block)
            return f"\\centredfigure{{{_tikz(drawing, drawing.scale)}}}"


def _picture(picture: Picture) -> str:
    """Write the picture into the source, for pdflatex. Another engine prints its description in a frame."""
    assert picture.file
    (dictionary, data), (width, height) = as_pdf_object(picture.file), size_of(picture.file)
    across, up = (f"{_POINTS_IN_AN_EM * length:.2f}" for length in (width, height))
    painted = rf"\pdfliteral{{q {across} 0 0 {up} 0 0 cm /Picture Do Q}}"
    lines = (
        r"\ifnum\ifdefined\pdfobj\pdfoutput\else0\fi>0 ",
        rf"{{\pdfcompresslevel=0 \immediate\pdfobj stream attr{{{dictionary}}}{{{data}>}}}}",
        rf"\setbox0=\vbox to {up}bp{{\vfil\hbox to {across}bp{{{painted}\hfil}}}}",
        r"\immediate\pdfxform resources{/XObject<</Picture \the\pdflastobj\space 0 R>>}0 \pdfrefxform\pdflastxform",
        rf"\else\fbox{{\parbox{{0.8\linewidth}}{{{escaped(picture.description)}}}}}\fi",
    )
    return "%\n".join(lines)


def spans(items: Spans) -> str:
    return "".join(map(_span, items))


@lru_cache(maxsize=8192)
def _span(span: Span) -> str:
    if span.kind == "maths":
        text = f"${span.text}$"
    elif span.kind == "number":
        text = span.text if span.text.isdigit() else f"${number_tex(span.text)}$"
    elif symbol := as_symbol(span):
        text = f"${symbol[0]}_{{{symbol[1]}}}$" if symbol[1] else f"${symbol[0]}$"
    else:
        text = f"\\texttt{{{escaped(span.text)}}}" if span.kind == "code" else escaped(span.text)
    text = f"\\textit{{{text}}}" if span.italic else text
    return f"\\textbf{{\\boldmath {text}}}" if span.bold else text


def _tikz(drawing: Drawing, scale: float) -> str:
    lines = [f"\\begin{{tikzpicture}}[payoff matrix={scale:.3f}]"]
    lines.append(f"\\useasboundingbox (0,0) rectangle {_at(drawing.width, drawing.height)};")
    lines += [f"\\fill[shaded] {_at(b.x, b.y)} rectangle {_at(b.x + b.width, b.y + b.height)};" for b in drawing.boxes]
    lines += [f"\\path[{s.fill} node] {' -- '.join(_at(*at) for at in s.points)} -- cycle;" for s in drawing.shapes]
    lines += map(_line, drawing.lines)
    lines += [f"\\path[{c.fill} node] {_at(c.x, c.y)} circle[radius={c.radius}em];" for c in drawing.circles]
    return "\n".join([*lines, *map(_node, drawing.texts), "\\end{tikzpicture}"])


def _at(x: float, y: float) -> str:
    return f"({x:.2f},{y:.2f})"


@lru_cache(maxsize=1024)
def _line(line: Line) -> str:
    return f"\\draw[{line.style}] {' -- '.join(_at(*point) for point in line.points)};"


@lru_cache(maxsize=8192)
def _node(text: Text) -> str:
    anchor = {0.0: "mid west", 1.0: "mid east"}.get(text.anchor, "mid")
    return f"\\node[anchor={anchor}{',faint' * text.faint}] at {_at(text.x, text.y)} {{{spans(text.spans)}}};"
