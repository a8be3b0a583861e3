"""The structures of Word's equation editor."""

from collections.abc import Callable
from xml.etree.ElementTree import Element

from inputs.documents import notation
from inputs.documents.word_styles import is_on, value_of

_UNTYPEABLE = {
    "m_acc": "accent over",
    "m_bar": "bar over",
    "m_groupChr": "brace over",
    "m_limUpp": "stacked",
    "m_limLow": "stacked",
    "m_nary": "sum or integral",
    "m_phant": notation.HIDDEN,
    "m_sPre": "raised or lowered",
}


def equation_text(element: Element, text_of: Callable[[Element], str]) -> str | None:
    """None for an element that only holds others."""

    def texts(tag: str, parent: Element = element) -> list[str]:
        return [text_of(child) for child in parent.findall(tag)]

    def text(tag: str) -> str:
        return "".join(texts(tag))

    def setting(name: str, default: str = "") -> str:
        return value_of(element, f"{element.tag}Pr/{name}", default)

    def contents() -> str:
        return " ".join(map(text_of, element)).strip()

    if element.find(f"{element.tag}Pr/m_ctrlPr/w_del") is not None:
        return contents()
    match element.tag:
        case "m_f" if setting("m_type") == "noBar":
            return notation.note("stacked", contents())
        case "m_f":
            return notation.fraction(text("m_num"), text("m_den"))
        case "m_d":
            return setting("m_begChr", "(") + setting("m_sepChr", "|").join(texts("m_e")) + setting("m_endChr", ")")
        case "m_sSub" | "m_sSup" | "m_sSubSup":
            return text("m_e") + notation.subscript(text("m_sub")) + notation.superscript(text("m_sup"))
        case "m_rad":
            return notation.root(text("m_e"), text("m_deg"))
        case "m_func":
            return f"{text('m_fName')} {text('m_e')}"
        case "m_m":
            return notation.matrix(texts("m_e", row) for row in element.findall("m_mr"))
        case "m_eqArr":
            return "\n".join(texts("m_e"))
        case "m_oMathPara":
            return "\n".join(filter(None, map(text_of, element)))
        case "m_borderBox" if any(
            "strike" in each.tag and is_on(each.get("m_val", "")) for each in element.findall("m_borderBoxPr/*")
        ):
            return notation.note(notation.STRUCK, contents())
        case tag if tag in _UNTYPEABLE:
            return notation.note(_UNTYPEABLE[tag], contents()) or notation.note(_UNTYPEABLE[tag])
    return None
