"""Finding the sheets on which an answer would be right, without looking at each sheet in turn."""

from collections import defaultdict
from collections.abc import Hashable, Mapping
from functools import reduce
from operator import and_, or_
from typing import Any

from grader.answers.sequence import Steps
from grader.judges.base import Question
from grader.judges.order import Order
from grader.judges.sets import SetQuestion
from solver.strategic.game import PLAYERS

# A set of sheets, one bit for each.
Sheets = int
# The facts that hold of a sheet's question, and an answer as it was read.
Key = list[Hashable]
Answer = str | tuple[Steps, tuple[int, int]]


def key_of(question: Question[Any]) -> Key:
    """Many orders are right, so for those it is what goes in the end, and where each strategy beats another."""
    if isinstance(question, SetQuestion):
        return [question.model_answer]
    if not isinstance(question, Order):
        return [question.show(question.read(question.model_answer))]
    game = question.board.game
    wins: Key = [
        (player, better, worse, j)
        for player, table in enumerate(game.tables)
        for better, high in enumerate(table)
        for worse, low in enumerate(table)
        for j in range(len(high))
        if high[j] > low[j]
    ]
    return [frozenset(step.strategy for step in question.key), ("size", *map(len, game.tables)), *wins]


def answer_of(question: Question[Any], read_as: str) -> Answer:
    if not isinstance(question, Order):
        return read_as
    return question.read(read_as), (len(question.board.game.rows), len(question.board.game.cols))


class KeyIndex:
    def __init__(self) -> None:
        self._sheets: dict[str, dict[Hashable, Sheets]] = defaultdict(lambda: defaultdict(int))
        self._next: Sheets = 1

    def add(self, keys: Mapping[str, Key]) -> None:
        """The next sheet's keys, by part."""
        for part, facts in keys.items():
            sheets = self._sheets[part]
            for fact in facts:
                sheets[fact] |= self._next
        self._next <<= 1

    def fitting(self, part: str, answer: Answer) -> Sheets:
        having = self._sheets[part].get
        if isinstance(answer, str):
            return having(answer, 0)
        steps, size = answer
        deleted = frozenset(step.strategy for step in steps)
        sheets = having(deleted, 0) & having(("size", *size), 0) if len(deleted) == len(steps) else 0
        left = [set(range(size[player])) for player in PLAYERS]
        for (player, worse), dominator in steps if sheets else ():
            rivals = [dominator.position] if dominator else left[player]
            wins = ([having((player, rival, worse, j), 0) for j in left[player.other]] for rival in rivals)
            sheets &= reduce(or_, (reduce(and_, each, sheets) for each in wins), 0)
            left[player].remove(worse)
        return sheets
