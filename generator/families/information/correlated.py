"""A mediator's distribution over the cells of a matrix, and whether the players would obey it."""

from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from operator import mul
from typing import Any, Self

from generator import api
from generator.api import COLUMN, ROW, Game, InputError, Range, Size, Stream, answer_to, number, part, setting
from generator.planting.odds import different
from generator.planting.shortcuts import lucky_mistakes
from generator.problems.questions import owned_by
from generator.settings import payoffs_setting
from grader.issued.prose import Span
from grader.judges.correlated import Disobedience, ObedientPayoffs
from solver.exact import Exact, decimal_places, plain
from solver.formats.game_files import Source
from solver.formats.information_games import mediated_from_json, mediated_to_json
from solver.information.correlated import MediatedGame
from solver.strategic.equilibria import starred_cells
from solver.strategic.game import PLAYERS, Matrix, Player, Strategy, transposed

_LARGEST = 3
_FEWEST_LEVELS = 6
# The belief that is asked for has a denominator up to this, for each strategy of the other player.
_DENOMINATOR_FOR_EACH = 3
# Unless the options decide, one distribution in so many is an equilibrium.
_ODDS = 6
# How many recommendations are disobeyed otherwise. Two are rare, as ignoring the correlation often finds just those.
_DISOBEYED = (1, 1, 1, 2, 3)
_STEPS = 60
_RIVALS = 5


class Options(api.Settings):
    size: Size = setting(Size(2, 2), api.size, "Rows x columns, from 2x2 to 3x3")
    payoffs: Range = payoffs_setting()
    zeros: int = setting(0, api.whole(0, 3), "Cells that are never drawn. At most 1 in a 2x2 game, and 2 in a 2x3 one")
    equilibrium: str = setting(
        "sometimes",
        api.one_of("sometimes", "always", "never"),
        "Whether it is an equilibrium: sometimes, always or never",
    )

    def check(self) -> None:
        if max(self.size) > _LARGEST:
            raise InputError(f'size: there would be too much to check. Use up to "{_LARGEST}x{_LARGEST}".')
        if self.zeros > (most := sum(self.size) - 3):
            raise InputError(f"zeros: too few cells would be left in a game of this size. Use at most {most}.")
        if self.payoffs.levels < _FEWEST_LEVELS:
            raise InputError(f'payoffs: give {_FEWEST_LEVELS} or more values, such as "0..9".')


def _chances(options: Options, stream: Stream) -> Matrix:
    """Draw tenths, or twentieths where there are many cells."""
    rows, cols = options.size
    drawn = rows * cols - options.zeros
    total = 10 if drawn <= 6 else 20
    cuts = sorted(stream.shuffled(range(1, total))[: drawn - 1])
    weights = stream.shuffled([*(high - low for low, high in pairwise([0, *cuts, total])), *[0] * options.zeros])
    return tuple(
        tuple(Fraction(w, total) for w in weights[start : start + cols]) for start in range(0, rows * cols, cols)
    )


def _tidy(mediated: MediatedGame) -> list[Strategy]:
    """Give the recommendations whose beliefs are small fractions, and are neither certain nor even."""
    beliefs = {told: mediated.belief(told) for told in mediated.recommendations}
    return [
        told
        for told, belief in beliefs.items()
        if len(set(belief)) > 1 and 1 < max(p.denominator for p in belief) <= _DENOMINATOR_FOR_EACH * len(belief)
    ]


def _is_telling(mediated: MediatedGame) -> bool:
    """Tell whether every strategy is recommended, each gives a belief of its own, and some belief is tidy."""
    told = mediated.recommendations
    beliefs = {(each.player, *mediated.belief(each)) for each in told}
    return len(beliefs) == len(mediated.game.rows) + len(mediated.game.cols) and bool(_tidy(mediated))


def _planted(weights: Matrix, disobeyed: set[int], payoffs: Range, stream: Stream) -> Matrix | None:
    """Draw one player's payoffs, by her own strategy, so that she disobeys just those and is never indifferent."""

    def faults(against: list[list[int]]) -> int:
        lines = transposed(tuple(map(tuple, against)))
        worths = [[sum(map(mul, chances, line)) for line in lines] for chances in weights]
        misses = (w.count(max(w)) > 1 or (w[told] < max(w)) != (told in disobeyed) for told, w in enumerate(worths))
        # With a strategy that is best against everything, beliefs would not matter.
        return sum(misses) + (tuple(map(max, against)) in lines)

    # Her payoffs against one strategy of the other player are drawn again at a time.
    against = [different(len(weights), payoffs, stream) for _ in weights[0]]
    for step in range(_STEPS):
        if not (so_far := faults(against)):
            return transposed(tuple(map(tuple, against)))
        changed = [*against]
        changed[step % len(against)] = different(len(weights), payoffs, stream)
        against = changed if faults(changed) <= so_far else against
    return None


class Correlated(api.MatrixProblem):
    """The first parts ask about the recommendation `told`, and about a switch from it to the strategy at `rival`."""

    name = "correlated"
    title = "Correlated equilibrium"
    summary = "A mediator recommends strategies: beliefs, who would disobey, and expected payoffs"
    defaults = Options()
    default_parts = ("belief", "disobeyed", "payoffs")
    levels = {
        "easy": {"zeros": 1, "parts": ["belief", "obey", "disobey"]},
        "medium": {"parts": ["belief", "disobeyed", "payoffs"]},
        "hard": {"size": "3x3", "zeros": 3, "parts": ["disobeyed", "payoffs"]},
    }

    chances: Matrix
    told: Strategy
    rival: int

    @classmethod
    def draw(cls, options: Options, stream: Stream) -> Self:
        """Which recommendations are disobeyed is drawn first, so that no answer is common."""
        blank = Game.numbered(((0,) * options.size.cols,) * options.size.rows)
        is_obeyed = stream.chance(1, _ODDS) if options.equilibrium == "sometimes" else options.equilibrium == "always"
        strategies = stream.shuffled([*blank.strategies(ROW), *blank.strategies(COLUMN)])
        disobeyed = strategies[: 0 if is_obeyed else stream.choice(_DISOBEYED)]

        def attempt() -> MediatedGame | None:
            if not _is_telling(MediatedGame(blank, chances := _chances(options, stream))):
                return None
            weights = tuple(tuple(int(20 * chance) for chance in line) for line in chances)
            own, other = (
                _planted(lines, {each.position for each in disobeyed if each.player is player}, options.payoffs, stream)
                for player, lines in zip(PLAYERS, (weights, transposed(weights)), strict=True)
            )
            return MediatedGame(Game.numbered(own, transposed(other)), chances) if own and other else None

        # A mistake that never gave the key would itself be a clue.
        return api.closest(
            lambda: cls.from_game(api.first_found(attempt), options, stream),
            lambda problem: sum(problem.shortcuts()["disobeyed"].values()),
            0 if stream.chance(1, _ODDS) else _RIVALS,
        )

    @staticmethod
    def read(source: Source) -> MediatedGame:  # type: ignore[override]
        return mediated_from_json(source)

    @classmethod
    def from_game(cls, game: MediatedGame, options: Options, stream: Stream) -> Self:
        uncertain = [told for told in game.recommendations if 1 not in game.belief(told)]
        told = stream.choice(_tidy(game) or uncertain or game.recommendations)
        rival = stream.choice([each for each in game.game.strategies(told.player) if each != told])
        return cls(game.game, game.chances, told, rival.position)

    def fits(self, options: Options) -> bool:
        is_obeyed = not self.mediated.disobeyed
        return _is_telling(self.mediated) and options.equilibrium in ("sometimes", "always" if is_obeyed else "never")

    @cached_property
    def mediated(self) -> MediatedGame:
        return MediatedGame(self.game, self.chances)

    def marginal(self, player: Player) -> list[Exact]:
        """Give the probability of each recommendation to a player."""
        return [sum(self.mediated.chances_with(told)) for told in self.game.strategies(player)]

    @cached_property
    def _independent(self) -> MediatedGame:
        """The game as a student sees it who takes the two recommendations to be independent."""
        return MediatedGame(self.game, tuple(tuple(p * q for q in self.marginal(COLUMN)) for p in self.marginal(ROW)))

    @property
    def _wrong_beliefs(self) -> dict[str, list[Exact]]:
        told = self.told
        return {
            "not-rescaled": self.mediated.chances_with(told),
            "recommendation-ignored": self._independent.belief(told),
        }

    @part("A player's belief about the other's recommendation, given her own")
    def ask_belief(self) -> api.Question:
        labels, own = self.game.labels(self.told.player.other), self.game.label(self.told)
        ways = ("P({0}|{1})", "Pr({0}|{1})", "P({0} given {1})", "{0}|{1}", "{0} given {1}", "P({0})", "Pr({0})")
        return api.vector(
            dict(zip(labels, self.mediated.belief(self.told), strict=True)),
            slips=self._wrong_beliefs,
            words="belief believes told recommended prob pr p",
            spellings={label: tuple(way.format(label, own) for way in ways) for label in labels},
        )

    def _worth(self, position: int) -> api.Question:
        payoffs = self.game.tables[self.told.player][position]
        slips = {name: sum(map(mul, belief, payoffs)) for name, belief in self._wrong_beliefs.items()}
        own = Strategy(self.told.player, position)
        others = (self.game.payoff(own.player.other, own.against(j)) for j in range(len(payoffs)))
        slips["wrong-players-payoffs"] = sum(map(mul, self.mediated.belief(self.told), others))
        if own != self.told and own in self.mediated.recommendations:
            slips["belief-switched-too"] = self.mediated.worths(own)[position]
        first, *rest = (payoff * answer_to("belief", j) for j, payoff in enumerate(payoffs))
        key = self.mediated.worths(self.told)[position]
        words, owner = "obey obeying obeys disobeying switching eu", owned_by(own.player, self.style.players)
        return number(key, slips=slips, follows=sum(rest, first), words=words, owner=owner)

    @part("Her expected payoff from obeying that recommendation")
    def ask_obey(self) -> api.Question:
        return self._worth(self.told.position)

    @part("Her expected payoff from a given other strategy")
    def ask_disobey(self) -> api.Question:
        return self._worth(self.rival)

    @cached_property
    def _disobedience_slips(self) -> tuple[tuple[str, tuple[Strategy, ...]], ...]:
        mediated, stars = self.mediated, [starred_cells(self.game, player) for player in PLAYERS]

        def is_ever_beaten(told: Strategy) -> bool:
            cells = (told.against(j) for j, chance in enumerate(mediated.chances_with(told)) if chance)
            return any(cell not in stars[told.player] for cell in cells)

        def is_tied(told: Strategy) -> bool:
            return mediated.worths(told).count(max(mediated.worths(told))) > 1

        tied = tuple(told for told in mediated.recommendations if told in mediated.disobeyed or is_tied(told))
        slips = {
            "recommendation-ignored": self._independent.disobeyed,
            "whole-cell-seen": tuple(filter(is_ever_beaten, mediated.recommendations)),
        }
        return tuple((slips | ({"tie-rules-out": tied} if tied != mediated.disobeyed else {})).items())

    @part("Whether it is a correlated equilibrium, and which recommendations would be disobeyed")
    def ask_disobeyed(self) -> api.Question:
        key, slips = self.mediated.disobeyed, self._disobedience_slips
        contrary = ("best response",) if key else ()
        return Disobedience(board=self.board, chances=self.chances, key=key, slips=slips, contrary=contrary)

    @part("Both players' expected payoffs, if they obey")
    def ask_payoffs(self) -> api.Question:
        drawn = [[Fraction(bool(chance)) for chance in line] for line in self.chances]
        even = tuple(tuple(each / sum(map(sum, drawn)) for each in line) for line in drawn)
        games = {"cells-averaged": MediatedGame(self.game, even), "marginals-multiplied": self._independent}
        key, *wrong = ((each.payoff(ROW), each.payoff(COLUMN)) for each in (self.mediated, *games.values()))
        return ObedientPayoffs(board=self.board, keys=(key,), slips=tuple(zip(games, wrong, strict=True)))

    def shortcuts(self) -> api.Shortcuts:
        return {"disobeyed": lucky_mistakes(self.mediated.disobeyed, self._disobedience_slips)}

    def difficulty(self) -> dict[str, int]:
        drawn = sum(bool(chance) for line in self.chances for chance in line)
        return {"recommendations": len(self.mediated.recommendations), "cells that can be drawn": drawn}

    def working(self) -> dict[str, object]:
        lines = (
            [api.label(row), *map(self._shown, line)] for row, line in zip(self.game.rows, self.chances, strict=True)
        )
        return {"distribution": api.table([["", *map(api.label, self.game.cols)], *lines]), "shown": self._shown}

    def _shown(self, chance: Exact) -> Span:
        """Print a probability as a decimal, unless some cell's has no short one."""
        are_short = all(decimal_places(each, 3) is not None for line in self.chances for each in line)
        return Span(plain(chance) if are_short else str(chance), "number")

    def export(self) -> dict[str, Any]:
        return {"game": mediated_to_json(self.mediated)}
