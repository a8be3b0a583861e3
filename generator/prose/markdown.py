"""A small Markdown: paragraphs, lists, emphasis, code and `$maths$`. All else stays text."""

import re
from collections.abc import Iterator
from functools import lru_cache

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.tree import SyntaxTreeNode

from generator.prose.emphasis import keep_literal_marks
from generator.prose.maths import MAX_LENGTH, is_allowed
from grader.issued.prose import Block, Items, Paragraph, Prose, Span

# A template's values stand in its Markdown as numbered slots, and are put in after parsing.
SLOT = re.compile("\ue000([0-9]+)\ue001")

# As in pandoc, the dollars hug the maths and no digit follows, so "$5 or $10" is money.
_MATHS = re.compile(rf"\$\$([^$]{{1,{MAX_LENGTH}}})\$\$|\$(?!\s)([^$]{{1,{MAX_LENGTH}}})(?<!\s)\$(?!\d)")
# Marks that Markdown would swallow: the dollars of "$a/$b", TeX's `quotes', and the backslash of N\{i}.
_PRINTED = re.compile(
    rf"\$(?=[^$\s]{{0,{MAX_LENGTH}}}[^$\s][-+/,]\$[^\W\d])"
    rf"|(`{{1,2}})(?=\w[^`]{{0,{MAX_LENGTH}}}[\s(]\1\w)"
    rf"|\\(?=[{{(\[][^\\{{(\[]{{0,{MAX_LENGTH}}}[}})\]])"
)
_LIST_MARK = re.compile(r"^[ \t]*(?:([-+*])|\d+[.)])[ \t]", re.MULTILINE)
_LIST_LEVELS = 3


def refused_maths(source: str) -> list[str]:
    """What was surely meant as maths, and stays text."""
    return [m[0] for m in _MATHS.finditer(source) if "\\" in m[0] and not is_allowed(" ".join((m[1] or m[2]).split()))]


def _maths(state: StateInline, silent: bool) -> bool:
    match = _MATHS.match(state.src, state.pos, state.posMax)
    if not match:
        return False
    tex = " ".join((match[1] or match[2]).split())
    allowed = is_allowed(SLOT.sub("1", tex))
    if not silent:
        state.push("maths" if allowed else "text", "", 0).content = tex if allowed else match[0]
    state.pos = match.end()
    return True


def _printed(state: StateInline, silent: bool) -> bool:
    match = _PRINTED.match(state.src, state.pos, state.posMax)
    if match:
        state.pending += "" if silent else match[0]
        state.pos = match.end()
    return bool(match)


def _with_sign_kept(paragraph: str) -> str:
    """A lone line that starts with a sign, in the middle of a sentence, goes on with a sum and starts no list."""
    marks = list(_LIST_MARK.finditer(paragraph))
    if len(marks) != 1 or not marks[0][1] or not re.fullmatch(r"[\w)\]]", paragraph[: marks[0].start()].rstrip()[-1:]):
        return paragraph
    return f"{paragraph[: marks[0].start(1)]}\\{paragraph[marks[0].start(1) :]}"


_PARSER = MarkdownIt("zero", {"maxNesting": 1000}).enable(["list", "emphasis", "backticks", "escape", "newline"])
_PARSER.inline.ruler.before("escape", "printed", _printed)
_PARSER.inline.ruler.before("escape", "maths", _maths)
_PARSER.inline.ruler2.before("balance_pairs", "literal_marks", keep_literal_marks)
_FLAT_PARSER = MarkdownIt("zero")


@lru_cache(maxsize=1024)
def parse(source: str) -> Prose:
    """Read Markdown as prose. Text that nests more deeply than LaTeX can set is kept as plain paragraphs."""
    source = re.sub(r"\*{20,}|_{20,}", lambda run: "\\" + "\\".join(run[0]), source)
    too_deep = re.search(r"^[ \t]*(?:(?:[-+*]|\d+[.)])[ \t]+){4}|^[ \t]{60}", source, re.MULTILINE)
    tokens = [] if too_deep else _PARSER.parse("\n\n".join(map(_with_sign_kept, source.split("\n\n"))))
    levels = [t.level // 2 + 1 for t in tokens if t.type.endswith("list_open")]
    levels += [child.level for token in tokens for child in token.children or []]
    if too_deep or max(levels, default=0) > _LIST_LEVELS:
        tokens = _FLAT_PARSER.parse(source)
    return tuple(map(_block, SyntaxTreeNode(tokens).children))


def _block(node: SyntaxTreeNode) -> Block:
    if node.type == "paragraph":
        return Paragraph(tuple(_spans(node, bold=False, italic=False)))
    items = tuple(tuple(map(_block, item.children)) for item in node.children)
    return Items(items, int(node.attrs.get("start", 1)) if node.type == "ordered_list" else None)


def _spans(node: SyntaxTreeNode, *, bold: bool, italic: bool) -> Iterator[Span]:
    if node.children:
        for child in node.children:
            yield from _spans(child, bold=bold or node.type == "strong", italic=italic or node.type == "em")
    elif node.type == "maths":
        yield Span(node.content, "maths", bold, italic)
    elif node.type == "code_inline":
        yield Span(node.content, "code", bold, italic)
    elif text := " " if node.type.endswith("break") else node.content.replace("\n", " "):
        yield Span(text, "text", bold, italic)
