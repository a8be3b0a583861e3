"""How a matrix from a spreadsheet could be taken for another game: decimal commas, margins, numbered headings."""

import logging
import re
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction

from inputs.errors import InputError
from inputs.phrasing import quoted
from solver.exact import Exact, exact

_TIGHT_COMMA = re.compile(r"'?[-+−]?\d+,(\d+)")
_LONE_NUMBER = re.compile(r"'?[-+−]?\d+(?:/\d+)?")
# `-0,5` and `1,05` are not pairs, and `0,5; 2` is not three numbers.
_SURELY_DECIMAL = re.compile(
    r"'?[-−]0,\d+|'?[-+−]?\d+,0\d+|'?[(\[]?\s*(?=.*\d,\d)[-+−]?\d+(?:,\d+)?(?:\s*;\s*|,\s+)[-+−]?\d+(?:,\d+)?\s*[)\]]?"
)
_THOUSANDS = re.compile(r"(?<![\d,.])[1-9]\d{0,2},\d{3}(?!\d)")
_SURELY_WORKING = re.compile(
    r"(?:rows?|col(?:umn)?s?)(?:'s)?\W*(?:min|max|sum|total|mean|av(?:g|erage))\w*\W*"
    r"|(?:min|max)\w*\W+(?:\w+ ){0,2}(?:row|col(?:umn)?|payoff)s?\W*"
    r"|(?:zeilen|spalten)(?:min|max|summe)\w*|totals?"
    r"|security level|expected (?:payoff|value|utility)|prob(?:ability|\.)?",
    re.IGNORECASE,
)
_NAME_OF_A_METHOD = re.compile(r"maxi?-?min|mini?-?max|sum", re.IGNORECASE)
_PERHAPS_WORKING = re.compile(r"m[ií]n|m[aá]x|worst|best|secur|guarant|sum|total|mean|av(?:g|erage)|^$", re.IGNORECASE)
_PLAYER = r"(?:rows?|col(?:umn)?s?|(?:player|firm|p) ?\w)(?: player)?"
_SURELY_CORNER = re.compile(rf".*\\.*|{_PLAYER}\W+(?:vs?\W+)?{_PLAYER}|strateg(?:y|ies)|payoffs?", re.IGNORECASE)
_PERHAPS_CORNER = re.compile(r"[/|]|\b(?:vs?|player|row|game|matrix)\b", re.IGNORECASE)


def _warn(doubt: str) -> None:
    logging.getLogger("gamedrill").warning("Warning: %s", doubt)


def is_corner(label: str, beside: Sequence[str], below: Sequence[str], *, numbered_rows: bool) -> bool:
    """Whether the first cell's `label` heads the table, so that the numbers `beside` it name the columns."""
    if _SURELY_CORNER.fullmatch(label) or (len(below) > 1 and list(beside) == list(below)):
        return True
    counts_up = list(beside) == [str(number) for number in range(1, len(beside) + 1)]
    if numbered_rows or _PERHAPS_CORNER.search(label) or (counts_up and len(beside) == len(below) > 2):
        _warn(
            f"The row {quoted(label)} is read as payoffs. If its numbers are the names of the columns, empty its "
            "first cell."
        )
    return False


def has_decimal_commas(cells: Sequence[str], delimiter: str) -> bool:
    """Whether `1,5` among these cells is one and a half, and not a pair. Where nothing tells, the user is asked."""
    tight = [match for cell in cells if (match := _TIGHT_COMMA.fullmatch(cell))]
    lone = sum(bool(_LONE_NUMBER.fullmatch(cell)) for cell in cells)
    is_sure = any(map(_SURELY_DECIMAL.fullmatch, cells))
    if not is_sure and (not tight or len(tight) + lone < len(cells)):
        return False
    if large := next((cell for cell in cells if _THOUSANDS.search(cell) or (is_sure and "." in cell)), None):
        raise InputError(
            f"{quoted(large)} can be read in more than one way here. Write decimals with a point, thousands without "
            'a separator, and pairs with a space, as in "3, 1".'
        )
    if is_sure or (delimiter == ";" and lone > 1):
        return True
    if lone:
        return False  # and the matrix is refused for holding both kinds of cell
    example, endings = tight[0][0], {match[1] for match in tight}
    doubt = (
        f"{quoted(example)} could be one number or a pair of payoffs. Write a number with a point, as in "
        f"{quoted(example.replace(',', '.'))}, or every cell as a pair, as in {quoted(example.replace(',', ', '))}."
    )
    if endings <= {"5", "25", "75"} or (delimiter == ";" and endings == {"0", "5"}):
        raise InputError(doubt)
    # Where semicolons part the cells, a comma is often a decimal mark.
    if delimiter == ";":
        _warn(f"The matrix is read as pairs, but {doubt}")
    return False


def check_margins(labels: Sequence[str], lines: Sequence[Sequence[str]], numbers: Sequence[int], kind: str) -> None:
    """`lines` are the rows or the columns, and `numbers` say where in the file their labels are.

    A label such as "Max" may be a strategy, so it only gets a warning, and only if its payoffs look like working too.
    """
    for index, label in enumerate(labels):
        others = [*lines[:index], *lines[index + 1 :]]
        at_edge = index in (0, len(labels) - 1)
        is_suspect = at_edge and _PERHAPS_WORKING.search(label) and _summarises(lines[index], others)
        if _SURELY_WORKING.fullmatch(label) or (is_suspect and not label):
            named = f"the {kind} {quoted(label)}" if label else f"the {kind} without a name"
            raise InputError(
                f"line {numbers[index]}: {named} looks like a calculation, such as a total or a minimum, and not like "
                "a strategy. Delete it, or rename it."
            )
        if is_suspect or _NAME_OF_A_METHOD.fullmatch(label):
            _warn(
                f"The {kind} {quoted(label)} is read as a strategy, but it looks like a calculation, such as a total "
                "or a minimum. If it is not a strategy, delete it."
            )


def _summarises(margin: Sequence[str], others: Sequence[Sequence[str]]) -> bool:
    """Cells that are not single numbers, such as the corner where two margins meet, are passed over."""
    pairs: list[tuple[Exact, list[Exact]]] = []
    for cell, *crossed in zip(margin, *others, strict=True):
        with suppress(InputError):
            pairs.append((exact(cell), [exact(each) for each in crossed]))
    if len(others) < 2 or len(pairs) < 2:
        return False
    if len(pairs) > 2:
        pairs.pop()  # it may be that corner
    is_mean = all(abs(Fraction(sum(line), len(line)) - value) <= Fraction(1, 100) for value, line in pairs)
    extremes = [(value == min(line), value == max(line), value == sum(line)) for value, line in pairs]
    return is_mean or any(map(all, zip(*extremes, strict=True)))
