"""Numbers and linear expressions as TeX."""

from collections.abc import Iterable

from solver.exact import Exact


def number_tex(number: str) -> str:
    above, _, below = number.partition("/")
    return rf"{'-' * above.startswith('-')}\frac{{{above.lstrip('-')}}}{{{below}}}" if below else number


def linear_tex(terms: Iterable[tuple[Exact, str]]) -> str:
    """`3p - (1 - p)` from coefficients and what they multiply, with no `+ -` and no `1p`."""
    text = ""
    for coefficient, symbol in terms:
        if coefficient:
            size = "" if symbol and coefficient in (1, -1) else number_tex(str(max(coefficient, -coefficient)))
            text += (" - " if coefficient < 0 else " + ") + size + symbol
    return text.removeprefix(" + ").replace(" - ", "-", text.startswith(" - ")) or "0"
