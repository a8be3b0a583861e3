"""What a Word document keeps apart from its text: its styles, and the numbers of its lists."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from inputs.documents import notation
from inputs.errors import InputError
from inputs.text import decode

_MAX_STYLE_ANCESTORS = 10
_MAX_SETTINGS = 50
_LEVELS = 9
_NUMBER_STYLES = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I"}


def parse(data: bytes) -> Element:
    """One of the document's XML files. Names keep their usual prefixes, as in `w_p`. No entity can be declared."""
    tree, parser, depth = TreeBuilder(), expat.ParserCreate(), 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal depth
        notation.check_nesting(depth := depth + 1)
        tree.start(tag.replace(":", "_"), {name.replace(":", "_"): value for name, value in attributes.items()})

    def end(tag: str) -> None:
        nonlocal depth
        depth -= 1
        tree.end(tag.replace(":", "_"))

    parser.StartElementHandler, parser.EndElementHandler, parser.CharacterDataHandler = start, end, tree.data
    try:
        parser.Parse("<file>" + re.sub(r"^\s*<\?xml[^>]*>", "", decode(data)) + "</file>", True)
    except expat.ExpatError:
        raise InputError("the Word document is damaged. Save it again, or copy its text into a text file.") from None
    return tree.close()


def value_of(element: Element, path: str, default: str = "") -> str:
    found = element.find(path)
    return default if found is None else found.get("w_val", found.get("m_val", default))


def is_on(setting: str | None) -> bool:
    """A setting that is there without a value is on."""
    return setting not in (None, "0", "false", "off", "none")


class Styles:
    def __init__(self, styles: Element) -> None:
        self.by_id = {style.get("w_styleId", ""): style for style in styles.iter("w_style")}
        self.run_settings = {
            name: {key: value for style in reversed(self.lineage(name)) for key, value in _run_settings(style)}
            for name in self.by_id
        }

    def lineage(self, name: str) -> list[Element]:
        """The style, and then those that it is based on."""
        found: list[Element] = []
        while name and name in self.by_id and len(found) < _MAX_STYLE_ANCESTORS:
            found.append(self.by_id[name])
            name = value_of(found[-1], "w_basedOn")
        return found

    def of_run(self, run: Element, paragraph_style: str) -> dict[str, str]:
        own = dict(_run_settings(run))
        return self.run_settings.get(paragraph_style, {}) | self.run_settings.get(own.get("w_rStyle", ""), {}) | own


def _run_settings(element: Element) -> Iterator[tuple[str, str]]:
    """In an equation, a tracked insertion wraps them."""
    settings = element.iterfind("w_ins/w_rPr/*" if element.find("w_ins") is not None else "w_rPr/*")
    return ((setting.tag, setting.get("w_val", "")) for setting in islice(settings, _MAX_SETTINGS))


class Lists:
    """Word stores no numbers with a list's items, so they are counted as it counts them."""

    def __init__(self, numbering: Element, styles: Styles) -> None:
        self.styles = styles
        shapes = {shape.get("w_abstractNumId"): _levels(shape, "w_lvl") for shape in numbering.iter("w_abstractNum")}
        self.levels: dict[str, dict[int, Element]] = {}
        self.restarts: dict[str, dict[int, int]] = {}
        self.counts: dict[str, dict[int, int]] = {}
        counts_of_shape: dict[str, dict[int, int]] = defaultdict(dict)
        for each in numbering.iter("w_num"):
            name, shape = each.get("w_numId", ""), value_of(each, "w_abstractNumId")
            self.levels[name] = shapes.get(shape, {}) | _levels(each, "w_lvlOverride/w_lvl")
            self.counts[name] = counts_of_shape[shape]
            self.restarts[name] = {
                level: notation.whole_number(start, 1)
                for level, override in _levels(each, "w_lvlOverride").items()
                if (start := value_of(override, "w_startOverride"))
            }

    def next_label(self, paragraph: Element) -> str:
        """Such as `2. ` or `(b) `. It is empty for a bullet, and outside a list."""
        sources = [paragraph, *self.styles.lineage(value_of(paragraph, "w_pPr/w_pStyle"))]
        name, depth = (
            next(filter(None, (value_of(source, f"w_pPr/w_numPr/{key}") for source in sources)), "0")
            for key in ("w_numId", "w_ilvl")
        )
        level, levels = notation.whole_number(depth, 0), self.levels.get(name, {})
        if level not in levels:
            return "" if name == "0" else notation.list_label(notation.note("list number"))
        self._count(name, level)
        if value_of(levels[level], "w_numFmt") == "bullet":
            return ""
        pattern = value_of(levels[level], "w_lvlText")[:100]
        label = re.sub(r"%([1-9])", lambda match: self._number(name, int(match[1]) - 1), pattern)
        return notation.list_label(label)

    def _count(self, name: str, level: int) -> None:
        counts = self.counts[name]
        for deeper in range(level + 1, _LEVELS):
            counts.pop(deeper, None)
        for outer in range(level):
            counts.setdefault(outer, self._start(name, outer))
        following = counts[level] + 1 if level in counts else self._start(name, level)
        counts[level] = self.restarts[name].pop(level, following)

    def _start(self, name: str, level: int) -> int:
        return notation.whole_number(self._setting(name, level, "w_start"), 1)

    def _number(self, name: str, level: int) -> str:
        style = _NUMBER_STYLES.get(self._setting(name, level, "w_numFmt"), "1")
        return notation.list_number(self.counts[name].get(level, 1), style)

    def _setting(self, name: str, level: int, key: str) -> str:
        return value_of(self.levels[name][level], key) if level in self.levels[name] else ""


def _levels(element: Element, path: str) -> dict[int, Element]:
    return {notation.whole_number(each.get("w_ilvl"), 0): each for each in element.findall(path)[:_LEVELS]}
