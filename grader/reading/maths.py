"""Maths as students type it, in the spelling of the formula language."""

import re
import unicodedata
from collections.abc import Collection
from fractions import Fraction

from grader.reading.errors import UnreadableError
from inputs.phrasing import listed, quoted
from solver.formulas.grammar import FUNCTIONS
from solver.formulas.limits import MAX_LENGTH
from solver.formulas.printing import GREEK

_ARGUMENT = r"\s*(?:\{([^{}]*)\}|(\\[a-z]+|[^\W_]))"
_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿ", "0123456789+-n")
_WHOLE = r"(?<![\w.^/])(?<!\^ )(?<!/ )([0-9]{1,30})"
_PARTS = r"([0-9]{1,30})/([0-9]{1,30})"
_MIXED_NUMBERS = (rf"{_WHOLE} ?⟦{_PARTS}⟧", rf"{_WHOLE} {_PARTS}(?![0-9]|\.[0-9])")
_SIGNS = str.maketrans("×·⋅∙÷[]{}", "****/()()", "£€")
_DOUBTFUL = {
    r"\^ ?1/[0-9]": "It is unclear whether the fraction is the exponent. Add brackets, as in x^(1/2) or (x^1)/2.",
    r"[^\W\d]\d*\*-": "The star could be part of a name, or it could mean multiplication. Write x - 2 or x*(-2).",
    r"(?<![\d.])[1-9]\d{0,2},\d{3}(?!\d)": "The comma could mark decimals or thousands. Write 1.5 or 1500, not 1,500.",
}
_WORD = re.compile(r"[^\W\d]\w*")
_ROOT = re.compile(r"(?:√|sqrt) ?([\d.]*\d|[^\W\d]\w*(?= ))( *[\w(√^])?")


def with_brackets(text: str) -> str:
    """Turn what is grouped by its layout, such as a fraction, a root or a raised power, into brackets.

    This comes before normalising, which would flatten them: ½y is not 1/2y.
    """
    if len(text) > 5 * MAX_LENGTH:
        raise UnreadableError(f"This is longer than {MAX_LENGTH} characters. Give only the final result.")
    text = re.sub(r"[⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿ]+", lambda m: f"^{_grouped(m[0].translate(_SUPERSCRIPTS))} ", text)
    text = re.sub("[¼-¾⅐-⅞]", lambda m: f"⟦{unicodedata.normalize('NFKC', m[0]).replace('⁄', '/')}⟧", text)
    text = re.sub(r"\^ ?(?:\{ ?(?:\*|\\ast|\\star) ?\}|\*|\\ast|\\star)", "", text).replace("{,}", ",")
    text = re.sub(r"_ ?\{(\w+)\}", r"_\1 ", text).replace("**", "^")
    text = re.sub(r"\\(?:text|mathrm|mathit|operatorname)\{([^{}]*)\}", r" \1 ", text)
    text = re.sub(r"\\(?:cdot|times)", "*", text).replace(r"\div", "/")
    text = re.sub(r"\\[lr]?vert", "|", text)
    earlier = ""
    while text != earlier:  # from the innermost braces outwards
        earlier = text
        text = re.sub(r"\^ ?\{([^{}]*)\}", lambda m: f"^{_grouped(m[1])} ", text)
        text = re.sub(rf"\\sqrt{_ARGUMENT}", lambda m: f" sqrt({m[1] or m[2] or ''})", text)
        text = re.sub(rf"\\[dtc]?frac{_ARGUMENT}{_ARGUMENT}", _fraction, text)
    for pattern in _MIXED_NUMBERS:
        text = re.sub(pattern, _mixed_number, text)
    return text.replace("⟦", "(").replace("⟧", ")")


def _grouped(text: str) -> str:
    return text.strip() if re.fullmatch(r"\s*(?:[\d.]+|[^\W\d])\s*", text) else f"({text})"


def _fraction(match: re.Match[str]) -> str:
    return f"⟦{_grouped(match[1] or match[2] or '')}/{_grouped(match[3] or match[4] or '')}⟧"


def _mixed_number(match: re.Match[str]) -> str:
    whole, above, below = map(int, match.groups())
    return f"({whole + Fraction(above, below)})" if above < below else match[0]


def spellings_of(variables: Collection[str]) -> dict[str, str]:
    """Give each variable by all that may be typed for it, such as δ, delta, d and D, unless that fits two."""

    def others(name: str) -> set[str]:
        stem, subscript = re.findall(r"(?s)(.[^\d_]*)(.*)", name)[0]
        greek = [(letter, word, word[0]) for letter, word in GREEK.items() if stem in (letter, word)]
        return {(each + subscript).replace("_", "").casefold() for each in (greek[0] if greek else (stem,))}

    loose = [(spelling, name) for name in variables for spelling in others(name)]
    found = {spelling: name for spelling, name in loose if [each for each, _ in loose].count(spelling) == 1}
    return found | {name.replace("_", ""): name for name in variables}


def factors_in(word: str, spellings: dict[str, str]) -> list[str] | None:
    """Split a run of letters such as `xy` or `q1q2` into variables, and perhaps a function. None if that fails."""
    factors = []
    while word:
        for end in range(len(word), 0, -1):
            start = word[:end]
            name = spellings.get(start) or spellings.get(start.casefold())
            if name or start.casefold() in FUNCTIONS:
                break
        else:
            return None
        factors.append(name or start.casefold())
        word = word[end:]
    return factors


def in_language(text: str, variables: Collection[str], keywords: Collection[str] = ("and", "or", "not")) -> str:
    """Rewrite normalised maths for the grammar. Raise UnreadableError for an unknown letter or a doubtful sign."""
    if len(text) > MAX_LENGTH:
        raise UnreadableError(f"This is longer than {MAX_LENGTH} characters. Give only the final result.")
    text = _with_plain_commas(text.translate(_SIGNS))
    for pattern, doubt in _DOUBTFUL.items():
        if re.search(pattern, text):
            raise UnreadableError(doubt)
    text = re.sub(r"(?i)(?:sqrt|root)(?! ?\()", "√", re.sub(r"(?<=\w)\*(?= ?[/+)^,]| - |$)", "", text))
    text = re.sub(r"\|([^|]+)\|", r" abs(\1)", text) if text.count("|") == 2 else text
    # With a space after it, as in `1/2 y`, a fraction is one number.
    text = re.sub(rf"{_WHOLE}(/[0-9]+) (?=[(√]|[^\W\d])", r"(\1\2) ", text)
    spellings = spellings_of(variables)

    def spelt(match: re.Match[str]) -> str:
        factors = [match[0]] if match[0] in keywords else factors_in(match[0], spellings)
        if factors is None:
            raise UnreadableError(
                f"{quoted(match[0])} cannot be used in this answer. Use only numbers and {listed(variables)}."
            )
        return f" {' '.join(factors)} "

    return " ".join(_ROOT.sub(_root, re.sub(r"√ ?\(", " sqrt(", _WORD.sub(spelt, text))).split())


def _with_plain_commas(text: str) -> str:
    """Make `0,5` a decimal, unless its comma may part the arguments of a function."""
    functions = len(re.findall(r"(?i)m(?:in|ax)|if ?\(", text))
    if functions and ";" not in text:
        if text.count(",") > functions + text.count("if") and re.search(r"\d,\d", text):
            raise UnreadableError(
                "A comma could be a decimal comma, or it could separate two numbers. Write decimals like 2.5."
            )
        return text.replace(",", ", ")
    return re.sub(r"(?<=\d),(?=\d(?!\d\d\b|\d\d[^\W\d]))|(?<=\b0),(?=\d)", ".", text).replace(";", ", ")


def _root(match: re.Match[str]) -> str:
    if match[2] and not re.match(r" *(?:and|or)\b", match.string[match.end(1) :]):
        raise UnreadableError("It is unclear where the square root ends. Use brackets, as in sqrt(2x).")
    return f" sqrt({match[1]}){match[2] or ''}"
