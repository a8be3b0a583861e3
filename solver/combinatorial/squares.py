"""The squares of a board are named by a letter for the column and a number for the row, from a1 at the top left."""

from functools import cache
from string import ascii_lowercase


@cache
def square_name(row: int, column: int) -> str:
    return f"{ascii_lowercase[column]}{row + 1}"
