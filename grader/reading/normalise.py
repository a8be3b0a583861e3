"""LaTeX and Unicode spellings as plain ones, within limits that keep reading quick."""

import re
import unicodedata

from grader.reading.errors import UnreadableError

MAX_LENGTH = 10_000
MAX_NESTING = 8

_CHARACTERS = str.maketrans(
    {
        character: plain
        for characters, plain in {
            "−–—―‐‑‒﹣": "-",
            "‘’‚′`´ʼ": "'",
            "“”„«»": '"',
            "⁄∕": "/",
            "⇒⟶⟹➔➜➝➞➡⇨↦⮕\uf0e0\uf0e8": "→",
            "✕✖⨯": "×",
            "⌀": "∅",
            "⟨〈〈": "(",
            "⟩〉〉": ")",
            "≻": " dominates ",
            "≺": " dominated by ",
            "、": ",",
            "。": ".",
            "∗★☆⋆": "*",
            "\v\f\r\x85\u2028\u2029": "\n",
            "\u200b\u200c\u200d\u200e\u200f\u202a\u202b\u202c\u2060\ufeff\ufe0f\xad": "",
        }.items()
        for character in characters
    }
    # NFKC alone would turn 3² into 32, and 1½ into 11/2.
    | {power: f"^{unicodedata.digit(power)}" for power in "⁰¹²³⁴⁵⁶⁷⁸⁹"}
    | {part: " " + unicodedata.normalize("NFKC", part).replace("⁄", "/") for part in "½⅓⅔¼¾⅕⅖⅗⅘⅙⅚⅐⅛⅜⅝⅞⅑⅒"}
)

_COMMANDS = {
    command: plain
    for commands, plain in {
        "to rightarrow Rightarrow longrightarrow Longrightarrow implies mapsto": "→",
        "emptyset varnothing empty": "∅",
        "times cdot": "×",
        "oplus": "⊕",
        "succ": " dominates ",
        "prec": " dominated by ",
        "gt": ">",
        "ge geq": "≥",
        "le leq": "≤",
        "lt": "<",
        "langle": "(",
        "rangle": ")",
        "lbrace {": "{",
        "rbrace }": "}",
        "cup land &": "&",
        "approx": "≈",
        "ast star": "*",
        "%": "%",
        "_": "_",
        "#": "#",
        "max": "max",
        "min": "min",
        "\\ newline": "\n",
        "quad qquad , ; : displaystyle": " ",
        "left right big Big bigl bigr ( ) [ ] !": "",
    }.items()
    for command in commands.split()
}
_COMMANDS |= {
    unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda"): letter
    for letter in "αβγδεζηθικλμνξπρστυφχψω"
}
_COMMAND = re.compile(r"\\([A-Za-z]+|.)")
_FONT = re.compile(r"\\(?:text[a-z]{0,6}|math[a-z]{2,4}|boxed|mbox|emph|bm|operatorname|underline) ?(?=\{)")
_SUBSCRIPT = re.compile(r"_ ?\{([^{}]{0,40})\}")
_FRACTION = re.compile(r"\\[dtc]?frac ?(?:\{ ?([-+]?) ?([\d.]+) ?\}|(\d)) ?(?:\{ ?([\d.]+) ?\}|(\d))")
_SPACED_SIGN = re.compile(r"- (?=\d+/\d)")
# As in Markdown, a dollar sign closes maths only if no space comes before it and no digit after it.
_MATHS = re.compile(r"(?<![\\\d])\$(?=\S)((?:\\\$|[^$]){0,200}?[^\s\\$])\$(?!\d)")
_IDLE_DOLLAR = re.compile(r"(?<!\d)\$(?! ?\d)|\\(?=\$)")


def check_limits(text: str) -> None:
    if len(text) > MAX_LENGTH:
        raise UnreadableError(f"The answer is longer than {MAX_LENGTH:,} characters. Give only the final result.")
    depth = 0
    for bracket in re.findall(r"[(\[{)\]}]", text):
        depth = depth + 1 if bracket in "([{" else max(depth - 1, 0)
        if depth > MAX_NESTING:
            raise UnreadableError(f"The answer has more than {MAX_NESTING} levels of brackets. Use fewer.")


def normalise(text: str, *, dollars: bool = False) -> str:
    """`text` in plain spelling, with single spaces and single line breaks. Labels pass through here too.

    With `dollars`, the sign stays where it marks a price and not TeX.
    """
    tight_signs = "- " not in text
    text = _IDLE_DOLLAR.sub("", _MATHS.sub(r"\1", text)) if dollars else text.replace("$", "")
    text = unicodedata.normalize("NFKC", text.translate(_CHARACTERS))
    text = _without_latex(_single_spaces(text))
    text = re.sub(r"(?:--?|==?)>", "→", text)
    text = re.sub(r"\} ?[xX*] ?\{", "} × {", text)  # even in a game with a strategy called x
    text = _single_spaces(re.sub(r"\^ ?(?:\*|\{\*\})", "", text).replace("_", ""))
    # A fraction is written out with a space in front, which must not part it from its sign.
    return _SPACED_SIGN.sub("-", text) if tight_signs else text


def without_bullets(text: str) -> str:
    """Normalise a text in which a dash at the start of a line cannot be a minus sign."""
    check_limits(text)
    return re.sub(r"(?m)^- ", "", normalise(text, dollars=True))


def _single_spaces(text: str) -> str:
    return re.sub(r"\s+", lambda space: "\n" if "\n" in space[0] else " ", text).strip()


def _without_latex(text: str) -> str:
    text = _SUBSCRIPT.sub(r"\1", text.replace("{,}", ","))
    if "\\" not in text:
        return text
    text = _FRACTION.sub(lambda m: f" {m[1] or ''}{m[2] or m[3]}/{m[4] or m[5]}", text)
    text = _without_fonts(text)
    return _COMMAND.sub(lambda m: " " if m[1].isspace() else _COMMANDS.get(m[1], m[0]), text)


def _without_fonts(text: str) -> str:
    r"""Drop commands such as \text, with their own braces."""
    pieces, own_brace, after_font = [], [], False
    for piece in re.split(rf"({_FONT.pattern}|\\.|[{{}}])", text):
        if _FONT.match(piece + "{") and "{" not in piece:
            after_font = True
        elif piece == "{":
            own_brace.append(after_font)
            pieces.append("" if after_font else piece)
            after_font = False
        elif not (piece == "}" and own_brace and own_brace.pop()):
            pieces.append(piece)
    return "".join(pieces)
