"""A matrix typed into a spreadsheet: a cell holds `3, 1` or, in a zero-sum game, `3`. Labels are optional."""

import csv
import io
import re
import unicodedata

from inputs.errors import InputError, at
from inputs.phrasing import quoted
from solver.formats.csv_doubts import check_margins, has_decimal_commas, is_corner
from solver.formats.json_games import MAX_STRATEGIES

MAX_TEXT = 1_000_000

_NUMBER = r"[-+−]?[\d.]*\d(?:/\d+|E[-+]\d\d)?"
_CELL = re.compile(rf"'?[(\[]?\s*({_NUMBER})(?:\s*[,; ]\s*({_NUMBER}))?\s*[)\]]?")
# Without a mark before it, the power in `2²` would become a second digit.
_POWER = re.compile(r"(?<=\d)[⁰¹²³⁴-⁹]")
_NUMERIC = re.compile(rf"{_CELL.pattern}|'?[(\[]?(?=.*\d)[-+−\d,.; ]{{1,130}}[)\]]?")


def matrix_from_csv(text: str) -> dict[str, object]:
    """The game in its JSON form."""
    if len(text) > MAX_TEXT:
        raise InputError(f"a matrix can have at most {MAX_TEXT:,} characters. Check that it is the right file.")
    rows, delimiter = _rows(text)
    if not any(_NUMERIC.fullmatch(cell) for _, line in rows for cell in line):
        raise InputError('this holds no game. Type a matrix with a cell for each pair of payoffs, such as "3, 1".')
    has_header, has_labels = _has_header_and_labels([line for _, line in rows])
    header, body = rows[0][1], rows[has_header:]
    grid = [line[has_labels:] for _, line in body]
    if has_decimal_commas([cell for line in grid for cell in line if _NUMERIC.fullmatch(cell)], delimiter):
        grid = [list(map(_with_points, line)) for line in grid]
    cols = header[:-1] if has_labels and header[0] and not header[-1] else header[has_labels:]
    if has_header and body:
        check_margins(cols, list(zip(*grid, strict=True)), [rows[0][0]] * len(cols), "column")
    if has_labels:
        check_margins([line[0] for _, line in body], grid, [number for number, _ in body], "row")
    cells = [[_cell(cell, number) for cell in line] for (number, _), line in zip(body, grid, strict=True)]
    if len({len(cell) for line in cells for cell in line}) != 1:
        raise InputError(
            'some cells hold one payoff, and others hold two. Write every cell as a pair, such as "3, 1", or every '
            "cell as one number. Write decimals with a point."
        )
    game: dict[str, object] = {"row_payoffs": [[cell[0] for cell in line] for line in cells]}
    if len(cells[0][0]) == 2:
        game["col_payoffs"] = [[cell[1] for cell in line] for line in cells]
    if has_header:
        game["cols"] = cols
    return game | ({"rows": [line[0] for _, line in body]} if has_labels else {})


def _rows(text: str) -> tuple[list[tuple[int, list[str]]], str]:
    """The filled rows with their line numbers, cut to the filled columns, and what parts their cells."""
    text = unicodedata.normalize("NFKC", _POWER.sub(r"^\g<0>", text))
    text = re.sub(r'(?m)^[ \t]*(?:"?sep=."?|#.*|```\w*)$', "", text)
    outside = re.sub(r'"[^"]*"|\([^()]*\)', "", text)
    last_lines = [line for line in outside.split("\n") if line.strip()][-2:]
    delimiter = next((each for each in "\t;|" if all(each in line for line in last_lines)), ",")
    # A pair in brackets is one cell, quoted or not.
    text = re.sub(
        r'"[^"]*"|(\([^()"\n]*\))',
        lambda match: f'"{match[0]}"' if match[1] and delimiter in match[1] else match[0],
        text,
    )
    try:
        lines = [
            [cell.strip() for cell in line]
            for line in csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
        ]
    except csv.Error as error:
        raise InputError(f"it is not a table ({error}). Save it as CSV.") from None
    filled = [(number, line) for number, line in enumerate(lines, 1) if any(line)]
    used = sorted({index for _, line in filled for index, cell in enumerate(line) if cell})
    if max(len(filled), len(used)) > 2 * MAX_STRATEGIES:
        raise InputError(f"a player can have at most {MAX_STRATEGIES} strategies. Use a smaller game.")
    rows = [(number, [line[i] if i < len(line) else "" for i in used]) for number, line in filled]
    while len(rows) > 2 and sum(map(bool, rows[0][1])) == 1 and len(used) > 2:
        rows.pop(0)  # a title, or the column player's name
    return rows, delimiter


def _with_points(cell: str) -> str:
    return re.sub(r"(?<=\d),(?=\d)", ".", cell) if _NUMERIC.fullmatch(cell) else cell


def _has_header_and_labels(lines: list[list[str]]) -> tuple[bool, bool]:
    """A mistyped payoff does not turn the payoffs beside it into names."""
    top, below = lines[0], [line[0] for line in lines[1:]]
    if not top[0]:
        return True, True
    has_header = not all(map(_NUMERIC.fullmatch, top[1:])) or not top[-1]
    if _NUMERIC.fullmatch(top[0]) and (not has_header or all(map(_NUMERIC.fullmatch, below))):
        return False, False
    if any((match := _CELL.fullmatch(cell)) and match[2] for cell in top):
        has_header = False
    elif (
        below
        and not has_header
        and is_corner(top[0], top[1:], below, numbered_rows=all(map(_NUMERIC.fullmatch, below)))
    ):
        return True, True
    return has_header, not all(map(_NUMERIC.fullmatch, below if has_header else [top[0], *below]))


def _cell(text: str, line: int) -> list[str]:
    with at(f"line {line}"):
        if not (match := _CELL.fullmatch(text)):
            raise InputError(
                f'{quoted(text)} is not a payoff. Write "3, 1" in quotes or brackets, or one number in a zero-sum '
                "game. If you typed a fraction such as 1/2, a spreadsheet may have turned it into a date."
            )
        if not match[2] and "(" in text:
            raise InputError(f"the brackets in {quoted(text)} could stand for a minus sign. Write it without them.")
    return [number for number in match.groups() if number]
