"""What a web page or a course system's text box shows. An equation that is a picture gives its LaTeX."""

import re
from collections import defaultdict
from html.parser import HTMLParser
from xml.etree.ElementTree import Element, SubElement

from inputs.documents import notation
from inputs.errors import InputError

_BLOCKS = {"p", "div", "li", "tr", "pre", "hr", "table", "blockquote", "h1", "h2", "h3", "h4", "h5", "h6", "dt", "dd"}
_EMPTY = {"br", "hr", "img", "input", "meta", "link", "col", "area", "base", "embed", "source", "track", "wbr"}
# Text that its author has deleted is left out, like what a browser does not show.
_LEFT_OUT = {"script", "style", "title", "annotation", "annotation-xml", "del", "s", "strike"}
_PICTURES = {"img", "svg", "canvas", "object", "embed", "iframe", "video", "audio"}
# A tag that needs no end tag, and the tags that shield an earlier one from being ended by it.
_ENDED_BY_THE_NEXT = {
    **dict.fromkeys(("p", "li", "dt", "dd"), ("ol", "ul", "dl", "table")),
    **dict.fromkeys(("tr", "td", "th"), ("table",)),
}
_UNTYPEABLE = {
    **dict.fromkeys(("mover", "munder", "munderover"), "stacked"),
    "mmultiscripts": "raised or lowered",
    "menclose": "boxed or struck through",
    "mphantom": notation.HIDDEN,
}
_STYLE_OF_TAG = {"sup": "vertical-align:super", "sub": "vertical-align:sub", "u": "underline"}
_EFFECT = re.compile(r"line-through|overline|underline|vertical-align:(?:super|sub)|display:none|visibility:hidden")
_NOTES = {
    "line-through": notation.STRUCK,
    "overline": "bar over",
    "display:none": notation.HIDDEN,
    "visibility:hidden": notation.HIDDEN,
}
_REWRITINGS = {
    "underline": notation.underlined,
    "vertical-align:super": notation.superscript,
    "vertical-align:sub": notation.subscript,
}
_LIST_STYLE = re.compile(r"(lower|upper)-(alpha|latin|roman)")


def page_text(html: str) -> str:
    page = _Tree()
    try:
        page.feed(html)
        page.close()
    except AssertionError:  # how the standard parser refuses a malformed declaration
        raise InputError("the web page is damaged. Copy its text into a plain text file.") from None
    return notation.finished(_Reader(page.open[0]).text(page.open[0]))


class _Tree(HTMLParser):
    """Each piece of text becomes an element without a tag."""

    def __init__(self) -> None:
        super().__init__()
        self.open = [Element("html")]

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in _ENDED_BY_THE_NEXT:
            self._end(tag, _ENDED_BY_THE_NEXT[tag])
        element = SubElement(self.open[-1], tag, {name: value or "" for name, value in attrs})
        if tag not in _EMPTY:
            self.open.append(element)
            notation.check_nesting(len(self.open))

    def handle_endtag(self, tag: str) -> None:
        if not self._end(tag) and tag in _BLOCKS:
            self.handle_data("\n")

    def handle_data(self, data: str) -> None:
        SubElement(self.open[-1], "").text = data

    def _end(self, tag: str, shields: tuple[str, ...] = ()) -> bool:
        for depth in range(len(self.open) - 1, 0, -1):
            if self.open[depth].tag == tag:
                del self.open[depth:]
                return True
            if self.open[depth].tag in shields:
                break
        return False


class _Reader:
    def __init__(self, page: Element) -> None:
        self.effects_of_class: dict[str, set[str]] = defaultdict(set)
        for rule in "".join(text for style in page.iter("style") for text in style.itertext()).split("}"):
            selectors, _, settings = rule.rpartition("{")
            effects = _effects_in(settings)
            for name in re.findall(r"\.([\w-]+)\s*(?:,|$)", selectors):
                self.effects_of_class[name] |= effects

    def text(self, element: Element) -> str:
        if not element.tag or element.tag in _LEFT_OUT:
            return element.text or ""
        text = self._contents(element)
        effects = _effects_in(f"{element.get('style', '')};{_STYLE_OF_TAG.get(element.tag, '')}")
        effects = effects.union(*(self.effects_of_class[name] for name in element.get("class", "").split()))
        for effect in sorted(effects | {"display:none"} if "hidden" in element.attrib else effects, reverse=True):
            text = _REWRITINGS[effect](text) if effect in _REWRITINGS else notation.note(_NOTES[effect], text)
        return f"\n{text}\n" if element.tag in _BLOCKS else f" {text}" if element.tag in ("td", "th") else text

    def _contents(self, element: Element) -> str:
        if element.tag == "br":
            return "\n"
        if element.tag in _PICTURES:
            return f" {element.get('data-equation-content') or notation.note('picture')} "
        if element.tag == "ol":
            return self._numbered(element)
        if element.tag == "mtable":
            return notation.matrix(self._arguments(row) for row in element if row.tag)
        if element.tag.startswith("m") and element.tag not in ("main", "mark", "mi", "mn", "mo", "mtext"):
            return _formula(element, self._arguments(element))
        return "".join(map(self.text, element))

    def _arguments(self, element: Element) -> list[str]:
        return [self.text(child) for child in element if child.tag or (child.text or "").strip()]

    def _numbered(self, items: Element) -> str:
        style = items.get("type", "1")
        if named := _LIST_STYLE.search(items.get("style", "")):
            style = "i" if named[2] == "roman" else "a"
            style = style.upper() if named[1] == "upper" else style
        number, pieces = notation.whole_number(items.get("start"), 1) - 1, []
        for item in items:
            text = self.text(item)
            if item.tag == "li":
                number = notation.whole_number(item.get("value"), number + 1)
                label = notation.list_number(number, style)
                label = f"({label.lower()})" if style in ("a", "A") else f"{label}."
                text = f"\n{notation.list_label(label)}{text.lstrip()}"
            pieces.append(text)
        return "".join(pieces)


def _effects_in(style: str) -> set[str]:
    return set(_EFFECT.findall("".join(style.lower().split())))


def _formula(element: Element, arguments: list[str]) -> str:
    """One element of MathML."""
    match element.tag, arguments:
        case "mfrac", [numerator, denominator] if not re.fullmatch(r"0[a-z]*", element.get("linethickness", "")):
            return notation.fraction(numerator, denominator)
        case "mfrac", _:
            return notation.note("stacked", " ".join(arguments))
        case "msup", [base, power]:
            return base + notation.superscript(power)
        case "msub", [base, index]:
            return base + notation.subscript(index)
        case "msubsup", [base, index, power]:
            return base + notation.subscript(index) + notation.superscript(power)
        case "msqrt", _:
            return notation.root("".join(arguments))
        case "mroot", [radicand, degree]:
            return notation.root(radicand, degree)
        case "mfenced", _:
            return (
                element.get("open", "(")
                + element.get("separators", ",")[:1].join(arguments)
                + element.get("close", ")")
            )
        case "mspace", _:
            return " "
        case tag, _ if tag in _UNTYPEABLE:
            return notation.note(_UNTYPEABLE[tag], " ".join(arguments))
    return "".join(arguments)
