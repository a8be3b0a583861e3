"""Fraction-free pivoting on the polytope {x >= 0 : Mx <= 1}, for a matrix M of positive integers.

Variable i < d is x_i, and variable d + k is the slack of row k. A dictionary holds, for each basic variable, its
coefficients on the nonbasic ones and then its value, all multiplied by one determinant, so they stay integers.
"""

from collections.abc import Iterator, Sequence
from math import lcm
from typing import NamedTuple

from solver.exact import Exact


def positive_integers(matrix: Sequence[Sequence[Exact]]) -> list[list[int]]:
    """A positive linear change of `matrix`, which leaves best responses as they are."""
    scale = lcm(*(entry.denominator for row in matrix for entry in row))
    whole = [[entry.numerator * (scale // entry.denominator) for entry in row] for row in matrix]
    shift = 1 - min(map(min, whole))
    return [[entry + shift for entry in row] for row in whole]


class Dictionary(NamedTuple):
    rows: list[list[int]]
    basic: list[int]
    nonbasic: list[int]
    determinant: int = 1

    @classmethod
    def at_origin(cls, matrix: Sequence[Sequence[int]]) -> "Dictionary":
        width = len(matrix[0])
        return cls([[*row, 1] for row in matrix], list(range(width, width + len(matrix))), list(range(width)))

    def leaving(self, column: int) -> int:
        """The row that bounds the entering `column`. Ties are broken lexicographically, so nothing cycles."""
        tied: list[int] = []
        above = below = 0
        for index in range(len(self.basic)):
            row = self.rows[index]
            if row[column] > 0:
                difference = row[-1] * below - above * row[column] if tied else -1
                if difference < 0:
                    tied, above, below = [index], row[-1], row[column]
                elif difference == 0:
                    tied.append(index)
        slack = len(self.nonbasic)
        while len(tied) > 1:
            if slack in self.nonbasic:
                place = self.nonbasic.index(slack)
                best = self.rows[tied[0]]
                for row in map(self.rows.__getitem__, tied):
                    best = row if row[place] * best[column] < best[place] * row[column] else best
                tied = [i for i in tied if self.rows[i][place] * best[column] == best[place] * self.rows[i][column]]
            else:
                tied = [index for index in tied if self.basic[index] != slack]
            slack += 1
        return tied[0]

    def pivoted(self, index: int, column: int) -> "Dictionary":
        pivot_row, old = self.rows[index], self.determinant
        pivot = pivot_row[column]
        rows, places = [], range(len(pivot_row))
        for row in self.rows:
            factor = row[column]
            if row is pivot_row:
                new = row.copy()
                new[column] = old
            else:
                new = [(row[j] * pivot - factor * pivot_row[j]) // old for j in places]
                new[column] = -factor
            rows.append(new)
        basic, nonbasic = self.basic.copy(), self.nonbasic.copy()
        basic[index], nonbasic[column] = nonbasic[column], basic[index]
        return Dictionary(rows, basic, nonbasic, pivot)

    def weights(self) -> list[int]:
        """x, up to a positive factor."""
        weights = [0] * len(self.nonbasic)
        for variable, row in zip(self.basic, self.rows, strict=False):
            if variable < len(weights):
                weights[variable] = row[-1]
        return weights


def vertices(matrix: Sequence[Sequence[int]]) -> Iterator[tuple[int, Dictionary]]:
    """Each vertex but the origin, once, with the variables that are zero there as the bits of a number.

    An edge is named by the variables that stay nonbasic along it, and joins exactly two bases. So an edge that has
    been met only once leads to a new basis, and no ratio test or pivot is wasted.
    """
    dictionary = Dictionary.at_origin(matrix)
    nonbasic = (1 << len(dictionary.nonbasic)) - 1
    found, way_back = {nonbasic}, None
    unexplored: dict[int, tuple[Dictionary, int]] = {}
    while True:
        for column, variable in enumerate(dictionary.nonbasic):
            edge = nonbasic ^ (1 << variable)
            if edge != way_back and not unexplored.pop(edge, None):
                unexplored[edge] = dictionary, column
        if not unexplored:
            return
        way_back, (dictionary, column) = unexplored.popitem()
        dictionary = dictionary.pivoted(dictionary.leaving(column), column)
        zeros = nonbasic = way_back | (1 << dictionary.nonbasic[column])
        for index, row in enumerate(dictionary.rows):
            if not row[-1]:
                zeros |= 1 << dictionary.basic[index]
        if zeros not in found:
            found.add(zeros)
            yield zeros, dictionary
