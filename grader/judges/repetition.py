"""Questions about repeated and stochastic games."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

from grader.answers import cells, mapping, vector
from grader.answers.base import Control
from grader.answers.vector import Filling
from grader.judges.blanks import Fill
from grader.judges.follow_through import Link, numbers_in
from grader.judges.numbers import matches
from grader.judges.picks import BOTH, NEITHER, Picks, Selections
from grader.judges.rules import Rules
from grader.judges.sets import Cells, what_falls_short
from grader.judges.timing import RepeatedTotals
from grader.reading.claims import Claim
from grader.reading.errors import UnreadableError
from solver.dynamics.folk import is_above
from solver.dynamics.stochastic import Profile, StochasticGame
from solver.dynamics.twice import Pair
from solver.exact import Exact
from solver.extensive.trees import Tree
from solver.strategic.game import Cell, Game, Player


class PairOfTotals(RepeatedTotals, frozen=True, kw_only=True, tag="pair_of_totals"):
    """A number for each player, even in a zero-sum game. It may be up to `rounds` times the size of a payoff."""

    words: tuple[str, ...] = ()

    def on(self, game: Game | Tree) -> None:
        return None

    @cached_property
    def answer_type(self) -> vector.Payoffs:
        names = self.board.names((*vector.PAYOFF_WORDS, *self.words))
        return vector.Payoffs(names, is_small=super().answer_type.is_small)


class ChosenCells(Cells, frozen=True, kw_only=True, tag="chosen_cells"):
    """All cells with a property that the matrix alone does not show. `objections` says why each other one lacks it."""

    objections: tuple[tuple[Cell, str], ...]
    hint: str = ""
    words: tuple[str, ...] = ()

    @cached_property
    def answer_type(self) -> cells.Cells:
        return cells.Cells(self.board.names(self.words), takes_all=False)

    def check_reading(self, claim: Claim, answer: tuple[Cell, ...]) -> None:
        if len(answer) > 1 and re.search(r"(?i)\b(?:then|follow\w*)\b|\)\W*(?:→|->|=>)", claim.text):
            raise UnreadableError(
                "It is unclear whether this is a list of cells or a sequence of rounds. "
                "List the cells with only commas between them."
            )
        Cells.check_reading(self, claim, answer)

    def why_not(self, item: Cell) -> str:
        return dict(self.objections)[item]

    def what_is_missing(self, answer: tuple[Cell, ...]) -> str:
        return f"{what_falls_short(answer)}. {self.hint}"


class RationalAverages(Picks, frozen=True, kw_only=True, tag="rational_averages"):
    """Those of the `feasible` payoff pairs that lie above the minmax values, which may be the student's own."""

    feasible: dict[str, Pair]

    def followed(self, link: Link, readings: Sequence[Any]) -> Any:
        floor = numbers_in(readings[0])
        return floor and (tuple(name for name, pair in self.feasible.items() if is_above(pair, floor)) or None)


def who(players: tuple[str, str], deviators: Iterable[Player]) -> str:
    names = [players[player] for player in deviators]
    return BOTH if len(names) == len(players) else names[0] if names else NEITHER


def deviator_fields(players: tuple[str, str], places: Iterable[str], *words: str) -> dict[str, Any]:
    """Give the fields of a question that asks who would deviate in each of some places."""
    row, column = players
    spellings = {
        row: ("player 1", "first player"),
        column: ("player 2", "second player", *(("Col",) if column == "Column" else ())),
        BOTH: (f"{row} and {column}", f"{column} and {row}", "both players", "both of them"),
        NEITHER: ("nobody", "no one", "none", "neither player", "neither of them"),
    }
    verbs = ("deviate", "deviates", "switch", "switches", "gain", "gains")
    options = row, column, BOTH, NEITHER
    return {"places": dict.fromkeys(places, options), "spellings": spellings, "words": verbs + words}


def _own_values(reading: Filling) -> list[list[Exact]] | None:
    """Nothing follows from values that are incomplete or all 0, since those would spare the student all the work."""
    values = [[number.value for number in pair or ()] for pair in reading]
    return values if all(values) and any(map(any, values)) else None


class StateDeviators(Selections, frozen=True, kw_only=True, tag="state_deviators"):
    """Who would deviate from `profile` in each state with a choice. It follows from the student's own values."""

    game: StochasticGame
    profile: Profile
    players: tuple[str, str]

    @cached_property
    def answer_type(self) -> mapping.Mapping:
        """An answer may say that nobody deviates in a state with no choice."""
        idle = (state.name for state in self.game.states if not state.has_choice)
        return self._choices(dict.fromkeys(idle, NEITHER))

    def followed(self, link: Link, readings: Sequence[Any]) -> Any:
        values = _own_values(readings[0])
        return values and deviators_by_state(self.game, self.profile, values, self.players)


def deviators_by_state(
    game: StochasticGame, profile: Profile, values: Sequence[Sequence[Exact]], players: tuple[str, str]
) -> tuple[str, ...]:
    found = (game.switches(n, profile, values) for n, state in enumerate(game.states) if state.has_choice)
    return tuple(who(players, (each.to.player for each in switches)) for switches in found)


class StatePairs(Fill, frozen=True, kw_only=True, tag="state_pairs"):
    """A pair of values for each state, or for each cell of the state `shown`.

    The first follows from the one equilibrium that the student found, and the second from her values of the states.
    """

    game: StochasticGame
    players: tuple[str, str]
    shown: int = 0

    @property
    def control(self) -> Control:
        """No figure has blanks for these numbers, so a printed sheet needs lines."""
        return Control("slots", self.names, lines=2)

    def check_reading(self, claim: Claim, answer: Filling) -> None:
        """The players' names are passed over in reading, so they have to come in the order of the numbers."""
        names = sorted(map(re.escape, self.players), key=len, reverse=True)
        named = [name.casefold() for name in re.findall(rf"(?i)(?<!\w)(?:{'|'.join(names)})(?!\w)", claim.text)]
        if (
            self.players[0] in self.words
            and named
            and named != [name.casefold() for name in self.players] * sum(map(bool, answer))
        ):
            raise UnreadableError(f"Give each pair together, with the number for {self.players[0]} first.")

    def followed(self, link: Link, readings: Sequence[Any]) -> Any:
        game, (reading,) = self.game, readings
        if link.rule == "continued":
            matrix = (values := _own_values(reading)) and game.states[self.shown].continued(game.discount, values)
            return tuple(map(matrix.payoffs, matrix.cells)) if matrix else None
        # Equilibria are named by their numbers, or by their cells if only one state has a choice.
        chosen = [
            game.values(profile)
            for number, profile in enumerate(game.profiles, 1)
            if str(number) in reading or profile[self.shown] in reading
        ]
        return max(chosen, key=lambda values: values[self.shown][0], default=None)

    def agrees(self, answer: Filling, key: Sequence[Pair], rules: Rules) -> bool:
        return all(given and all(matches(given, pair, rules)) for given, pair in zip(answer, key, strict=True))
