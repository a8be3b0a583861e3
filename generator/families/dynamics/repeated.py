"""The repeated prisoner's dilemma: a match, a tournament, and the patience that cooperation needs."""

import re
from fractions import Fraction
from functools import cached_property
from itertools import combinations, product
from math import comb
from typing import Self

from generator import api, settings
from generator.api import Game, InputError, Problem, Range, Stream, closest, part, setting, table, vector
from generator.planting.odds import different, look_alikes
from grader.issued.prose import TableFigure
from inputs.errors import unknown
from inputs.phrasing import quoted
from solver.dynamics.repeated import CYCLE, RULES, TIT_FOR_TAT, Dilemma, Tournament
from solver.strategic.game import transposed

MOST_ENTRANTS, LARGEST, FEWEST_LEVELS = 4, 50, 7

_NAMES = {name.lower().replace(" ", "-"): name for name in (*RULES, CYCLE)}
_CYCLES = ["".join(moves) for length in (3, 4) for moves in product("CD", repeat=length) if len(set(moves)) > 1]
_SPELLINGS = {
    TIT_FOR_TAT: ("TFT", "T4T", "Tit 4 Tat"),
    "Suspicious Tit for Tat": ("STFT", "Suspicious TFT", "Suspicious"),
    "Tit for Two Tats": ("TF2T", "TFTT", "T42T", "Tit for 2 Tats"),
    "Grim Trigger": ("Grim", "GT"),
    "Pavlov": ("WSLS", "Win Stay Lose Shift"),
    "Always Defect": ("AllD", "AD", "Always D"),
    "Always Cooperate": ("AllC", "AC", "Always C"),
}
_SCORE_WORDS = "score scores scored point points pts total totals"


class Lineup(settings.Spaced[str]):
    """Strategies as they are typed. Moves such as "ccd" are a cycle."""

    @property
    def names(self) -> list[str]:
        return [_NAMES.get(each, CYCLE) for each in self]

    @property
    def cycle(self) -> str | None:
        return next((each.upper() for each in self if each not in _NAMES), None)


def lineup(value: object) -> Lineup:
    given = Lineup(settings.text(200, empty=False)(value).lower().replace(",", " ").split())
    for each in given:
        if each not in _NAMES and not re.fullmatch("[cd]{2,6}", each):
            raise unknown("strategy", each, _NAMES)
    if not 0 < len(set(given.names)) == len(given) <= MOST_ENTRANTS:
        raise InputError(
            f"{quoted(value)} is not valid. Name 1 to {MOST_ENTRANTS} different strategies, with one cycle at most."
        )
    return given


class Options(api.Settings):
    rounds: int = setting(6, api.whole(3, 12), "The rounds in a match")
    strategies: Lineup = setting(
        Lineup(("tit-for-tat", "cycle")),
        lineup,
        f"Who plays; the first two play the match. From {', '.join(_NAMES)}, or moves to repeat, such as CCD",
    )
    entrants: int = setting(2, api.whole(2, MOST_ENTRANTS), "More strategies are drawn until there are this many")
    payoffs: Range = setting(Range(0, 15), api.payoff_range, "The range of payoffs")
    dilemma: settings.Numbers | None = setting(
        None, settings.numbers(-LARGEST, LARGEST, 4, 4), 'Your own payoffs T, R, P and S, such as "5 3 1 0"'
    )

    @property
    def is_fixed(self) -> bool:
        return bool(self.dilemma) and len(self.strategies) >= self.entrants and "cycle" not in self.strategies

    def check(self) -> None:
        if self.dilemma and list(self.dilemma) != sorted(set(self.dilemma), reverse=True):
            raise InputError(
                'dilemma: it needs T > R > P > S. Give four different payoffs, largest first, as in "5 3 1 0".'
            )
        if self.payoffs.levels < FEWEST_LEVELS or max(map(abs, self.payoffs)) > LARGEST:
            raise InputError(
                f'payoffs: give {FEWEST_LEVELS} or more values from -{LARGEST} to {LARGEST}, such as "0..9".'
            )


def _discount_slips(dilemma: Dilemma) -> dict[str, Fraction]:
    return {
        "punished-for-one-round": Fraction(dilemma.gain, dilemma.loss),
        "punished-as-the-sucker": Fraction(dilemma.gain, dilemma.temptation - dilemma.sucker),
        "discount-reversed": 1 - dilemma.least_discount,
    }


def _planted(payoffs: Range, stream: Stream) -> Dilemma:
    return closest(
        lambda: Dilemma(*sorted(different(4, payoffs, stream), reverse=True)),
        lambda dilemma: look_alikes(dilemma.least_discount, _discount_slips(dilemma).values()),
        20,
        lambda dilemma: dilemma.rewards_cooperation,
    )


class RepeatedDilemma(Problem):
    name = "repeated"
    title = "Repeated dilemmas"
    summary = "Tit for Tat and its rivals in a repeated prisoner’s dilemma, and the patience that Grim Trigger needs"
    defaults = Options()
    default_parts = ("tournament|match", "discount")
    levels = {
        "easy": {"rounds": 5, "payoffs": "0..9", "parts": ["match"]},
        "medium": {"rounds": 7, "strategies": ["tit-for-tat cycle", "pavlov cycle", "tit-for-two-tats cycle"]},
        "hard": {"entrants": 3, "payoffs": "-5..12"},
    }
    shows = "matrix"
    giveaways = {
        (name, "kind"): "it names strategies that are known from the Prisoner’s Dilemma"
        for name in ("match", "tournament")
    }

    contest: Tournament

    @classmethod
    def draw(cls, options: Options, stream: Stream) -> Self:
        dilemma = Dilemma(*options.dilemma) if options.dilemma else _planted(options.payoffs, stream)
        given = options.strategies.names

        def contest() -> Tournament:
            others = stream.shuffled(name for name in _NAMES.values() if name not in given)
            entrants = (*given, *others)[: max(options.entrants, len(given))]
            cycle = options.strategies.cycle or stream.choice(_CYCLES)
            return Tournament(dilemma, options.rounds, entrants, cycle if CYCLE in entrants else None)

        return closest(
            lambda: cls(contest()), lambda each: list(each.match_slips.values()).count(each.match_scores), 20
        )

    def fits(self, options: Options) -> bool:
        given, dilemma, entrants = options.strategies.names, self.dilemma, self.contest.entrants
        is_in_range = options.payoffs.low <= min(dilemma) and max(dilemma) <= options.payoffs.high
        return (
            (dilemma == Dilemma(*options.dilemma) if options.dilemma else is_in_range and dilemma.rewards_cooperation)
            and 0 < dilemma.least_discount < 1
            and list(entrants[: len(given)]) == given
            and len(set(entrants)) == max(options.entrants, len(given))
        )

    def whole_game(self) -> Game:
        temptation, reward, punishment, sucker = self.dilemma
        own = (reward, sucker), (temptation, punishment)
        return Game(("C", "D"), ("C", "D"), own, transposed(own))

    @property
    def dilemma(self) -> Dilemma:
        return self.contest.dilemma

    @property
    def pair(self) -> tuple[str, ...]:
        """The two strategies that play the match."""
        return self.contest.entrants[:2]

    @cached_property
    def match_scores(self) -> tuple[int, int]:
        return self.contest.scores(*self.pair)

    @property
    def match_slips(self) -> dict[str, tuple[int, int]]:
        slips = {"match-scores-swapped": self.match_scores[::-1]}
        if set(self.pair) == {TIT_FOR_TAT, CYCLE}:
            copied = self.contest.moves(*self.pair)[self.pair.index(CYCLE)]
            slips["copied-in-the-same-round"] = self.dilemma.scores(copied, copied)
        return slips

    @cached_property
    def total_of(self) -> dict[str, int]:
        return {name: self.contest.total(name) for name in self.contest.entrants}

    @property
    def spellings(self) -> dict[str, tuple[str, ...]]:
        return _SPELLINGS | ({CYCLE: (self.contest.cycle,)} if self.contest.cycle else {})

    @part("The scores of the first two strategies in a match")
    def ask_match(self) -> api.Question:
        scores = dict(zip(self.pair, self.match_scores, strict=True))
        feedback = [self.say("score_against", other) for other in reversed(self.pair)]
        return vector(scores, slips=self.match_slips, feedback=feedback, words=_SCORE_WORDS, spellings=self.spellings)

    @part("Each strategy's total when all meet", needs="entrants = 3 or 4")
    def ask_tournament(self) -> api.Question | None:
        if len(self.contest.entrants) < 3:
            return None
        slips = {"played-its-own-twin": [total + self.contest.scores(s, s)[0] for s, total in self.total_of.items()]}
        return vector(self.total_of, slips=slips, words=_SCORE_WORDS, spellings=self.spellings)

    @part("The least discount factor at which Grim Trigger sustains cooperation")
    def ask_discount(self) -> api.Question:
        words = "δ delta d discount factor least minimum"
        return api.number(self.dilemma.least_discount, slips=_discount_slips(self.dilemma), words=words, at_least=True)

    def shortcuts(self) -> api.Shortcuts:
        peaceful = self.contest.rounds * self.dilemma.reward
        return {
            "match": {"both always cooperate": self.match_scores == (peaceful, peaceful)},
            "discount": {"one half": self.dilemma.least_discount == Fraction(1, 2)},
        }

    def difficulty(self) -> dict[str, int]:
        return {"rounds to play": self.contest.rounds * comb(len(self.contest.entrants), 2)}

    def working(self) -> dict[str, object]:
        contest, entrants = self.contest, self.contest.entrants
        return {
            "stage": self.whole_game(),
            "match": _match_table(contest, *self.pair),
            "matches": [
                list(zip(pair, contest.moves(*pair), contest.scores(*pair), strict=True))
                for pair in combinations(entrants, 2)
            ],
            "totals": [
                (name, [contest.scores(name, other)[0] for other in entrants if other != name]) for name in entrants
            ],
            "gain_and_loss": self.dilemma.temptation - self.dilemma.punishment,
        }

    def export(self) -> dict[str, object]:
        contest = self.contest
        game = {"payoffs": self.dilemma._asdict(), "rounds": contest.rounds, "strategies": list(contest.entrants)}
        return {"game": game | {"cycle": contest.cycle}}


def _match_table(contest: Tournament, first: str, second: str) -> TableFigure:
    moves = ones, twos = contest.moves(first, second)
    paid = contest.dilemma.payoffs(ones, twos), contest.dilemma.payoffs(twos, ones)
    rounds = zip(range(1, contest.rounds + 1), *moves, *paid, strict=True)
    return table(
        [
            ["Round", first, second],
            *([number, (f"{one}: ", x), (f"{two}: ", y)] for number, one, two, x, y in rounds),
            ["Score", *map(sum, paid)],
        ],
        [(number, side) for side, own in enumerate(moves, 1) for number, move in enumerate(own, 1) if move == "D"],
    )
