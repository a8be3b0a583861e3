"""A Word document's text, as it stands once its tracked changes are accepted."""

import re
from collections.abc import Iterable
from itertools import groupby
from xml.etree.ElementTree import Element

from inputs.archives import Archive
from inputs.documents import notation
from inputs.documents.word_equations import equation_text
from inputs.documents.word_styles import Lists, Styles, is_on, parse, value_of

BODY = "word/document.xml"

_LEFT_OUT = {"w_del", "w_moveFrom", "w_delText", "w_delInstrText", "mc_Fallback"}
_CHARACTERS = {"w_br": "\n", "w_cr": "\n", "w_tab": " ", "w_ptab": " ", "w_noBreakHyphen": "-"}
_NOTES = {
    "w_sym": "symbol",
    "w_footnoteReference": "footnote",
    "w_endnoteReference": "endnote",
    "w_commentReference": "comment",
    "w_altChunk": "embedded document",
    "w_contentPart": "handwriting",
    "w_strike": notation.STRUCK,
}
_PICTURES = {"w_drawing", "w_pict", "w_object"}
_DRAWN_FIELD = re.compile(r"\s*(?:EQ|SYMBOL)\b", re.IGNORECASE)
# In half points. Text is also moved by less, only to line it up.
_CLEARLY_RAISED = 4


def word_text(archive: Archive, limit: int) -> str:
    def part(name: str) -> Element:
        return parse(archive.read(archive.names[name], limit) if name in archive.names else b"")

    styles = Styles(part("word/styles.xml"))
    return notation.finished(_Reader(styles, Lists(part("word/numbering.xml"), styles)).text(part(BODY)))


class _Reader:
    def __init__(self, styles: Styles, lists: Lists) -> None:
        self.styles, self.lists = styles, lists
        self.paragraph_style = ""

    def text(self, element: Element) -> str:
        tag = element.tag
        if tag in _LEFT_OUT or tag.endswith(("Pr", "PrEx")):
            return ""
        if tag in ("w_t", "m_t"):
            return (element.text or "") + "".join(self.text(child) + (child.tail or "") for child in element)
        if tag in _CHARACTERS or tag in _NOTES:
            return _CHARACTERS.get(tag) or notation.note(_NOTES[tag])
        if tag in ("w_instrText", "w_fldSimple") and _DRAWN_FIELD.match(element.get("w_instr") or element.text or ""):
            return notation.note("equation")
        if tag == "w_p":
            return self._paragraph(element)
        if tag in _PICTURES:
            return self._picture(element)
        if tag.startswith("m_") and (equation := equation_text(element, self.text)) is not None:
            return equation
        return self._joined(element)

    def _paragraph(self, paragraph: Element) -> str:
        outer, self.paragraph_style = self.paragraph_style, value_of(paragraph, "w_pPr/w_pStyle")
        text = self._joined(paragraph)
        self.paragraph_style = outer
        if any(paragraph.find(f"w_pPr/w_rPr/{change}") is not None for change in ("w_del", "w_moveFrom")):
            return text
        return f"{self.lists.next_label(paragraph)}{text}\n"

    def _picture(self, picture: Element) -> str:
        """A text box gives its text, and a horizontal rule gives nothing."""
        if picture.find(".//w_txbxContent") is not None:
            return "\n" + self._joined(picture)
        return "" if any("o_hr" in each.attrib for each in picture) else notation.note("picture")

    def _joined(self, elements: Iterable[Element]) -> str:
        """Word splits text into runs at will, so neighbours that look alike are taken together."""
        pieces = []
        for effects, runs in groupby(elements, self._effects):
            text = "".join(map(self.text, runs))
            for effect in effects:
                text = _EFFECTS[effect](text) if effect in _EFFECTS else notation.note(effect, text)
            pieces.append(text)
        return "".join(pieces)

    def _effects(self, run: Element) -> list[str]:
        if run.tag not in ("w_r", "m_r"):
            return []
        settings = self.styles.of_run(run, self.paragraph_style)
        shift = notation.whole_number(settings.get("w_position"), 0)
        found = {
            "underline": is_on(settings.get("w_u")),
            "superscript": settings.get("w_vertAlign") == "superscript" or shift >= _CLEARLY_RAISED,
            "subscript": settings.get("w_vertAlign") == "subscript" or shift <= -_CLEARLY_RAISED,
            notation.STRUCK: is_on(settings.get("w_strike")) or is_on(settings.get("w_dstrike")),
            notation.HIDDEN: is_on(settings.get("w_vanish")),
        }
        return [effect for effect, applies in found.items() if applies]


_EFFECTS = {"underline": notation.underlined, "superscript": notation.superscript, "subscript": notation.subscript}
