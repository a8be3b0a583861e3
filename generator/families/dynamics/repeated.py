"""The repeated prisoner's dilemma: a match, a tournament, and the patience that cooperation needs."""

import re
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, product

from generator import settings
from generator.planting.odds import as_planted, closest, different
from generator.problems.problem import Shortcuts
from generator.problems.released import Family
from generator.problems.style import Style
from generator.prose.pieces import table
from generator.settings import Range, setting
from generator.stream import Stream
from grader.issued.prose import TableFigure
from grader.judges import AnyQuestion
from grader.judges.blanks import named_numbers
from grader.judges.general import Value
from inputs.errors import InputError, unknown
from inputs.phrasing import quoted
from solver.dynamics.repeated import CYCLE, RULES, TIT_FOR_TAT, Dilemma, Tournament
from solver.strategic.game import Game, transposed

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
_SCORE_WORDS = ("score", "scores", "scored", "point", "points", "pts", "total", "totals")
# Two decimal places could stand for either of two numbers that are closer than this.
_CLEAR_GAP = Fraction(1, 50)


class Lineup(tuple[str, ...]):
    """Strategies as they are typed. Moves such as "ccd" are a cycle."""

    def __str__(self) -> str:
        return " ".join(self)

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
            f"{quoted(value)} will not do. Name 1 to {MOST_ENTRANTS} different strategies, with one cycle at most."
        )
    return given


@dataclass(frozen=True)
class Options:
    rounds: int = setting(6, settings.whole(3, 12), "The rounds in a match")
    strategies: Lineup = setting(
        Lineup(("tit-for-tat", "cycle")),
        lineup,
        f"Who plays; the first two play the match. From {', '.join(_NAMES)}, or moves to repeat, such as CCD",
    )
    entrants: int = setting(2, settings.whole(2, MOST_ENTRANTS), "More strategies are drawn until there are this many")
    payoffs: Range = setting(Range(0, 15), settings.payoff_range, "The range of payoffs")
    dilemma: settings.Numbers | None = setting(
        None, settings.numbers(-LARGEST, LARGEST, 4, 4), 'Your own payoffs T, R, P and S, such as "5 3 1 0"'
    )


def check(options: Options) -> None:
    if options.dilemma and list(options.dilemma) != sorted(set(options.dilemma), reverse=True):
        raise InputError(
            'dilemma: it needs T > R > P > S. Give four different payoffs, largest first, as in "5 3 1 0".'
        )
    if options.payoffs.levels < FEWEST_LEVELS or max(map(abs, options.payoffs)) > LARGEST:
        raise InputError(f'payoffs: give {FEWEST_LEVELS} or more values from -{LARGEST} to {LARGEST}, such as "0..9".')


def _discount_slips(dilemma: Dilemma) -> dict[str, Fraction]:
    temptation, reward, punishment, sucker = dilemma
    gain = temptation - reward
    return {
        "punished-for-one-round": Fraction(gain, reward - punishment),
        "punished-as-the-sucker": Fraction(gain, temptation - sucker),
        "discount-reversed": 1 - dilemma.least_discount,
    }


def _match_slips(contest: Tournament) -> dict[str, tuple[int, int]]:
    pair = contest.entrants[:2]
    moves = contest.moves(*pair)
    slips = {"match-scores-swapped": contest.scores(*pair)[::-1]}
    if set(pair) == {TIT_FOR_TAT, CYCLE}:
        copied = moves[pair.index(CYCLE)]
        slips["copied-in-the-same-round"] = contest.dilemma.scores(copied, copied)
    return slips


def _dilemma(options: Options, stream: Stream) -> Dilemma:
    if options.dilemma:
        return Dilemma(*options.dilemma)
    return closest(
        lambda: Dilemma(*sorted(different(4, options.payoffs, stream), reverse=True)),
        lambda dilemma: sum(abs(x - dilemma.least_discount) < _CLEAR_GAP for x in _discount_slips(dilemma).values()),
        20,
        _rewards_cooperation,
    )


def _rewards_cooperation(dilemma: Dilemma) -> bool:
    """Steady cooperation beats taking turns to defect."""
    return 2 * dilemma.reward > dilemma.temptation + dilemma.sucker


def plant(options: Options, stream: Stream) -> Tournament:
    dilemma, given = _dilemma(options, stream), options.strategies.names

    def attempt() -> Tournament:
        others = stream.shuffled(name for name in _NAMES.values() if name not in given)
        entrants = (*given, *others)[: max(options.entrants, len(given))]
        cycle = options.strategies.cycle or stream.choice(_CYCLES)
        return Tournament(dilemma, options.rounds, entrants, cycle if CYCLE in entrants else None)

    def flaws(contest: Tournament) -> int:
        return list(_match_slips(contest).values()).count(contest.scores(*contest.entrants[:2]))

    return closest(attempt, flaws, 20)


def confirms(options: Options, contest: Tournament) -> bool:
    given, dilemma = options.strategies.names, contest.dilemma
    is_drawn_well = _rewards_cooperation(dilemma) and all(
        options.payoffs.low <= x <= options.payoffs.high for x in dilemma
    )
    return (
        (dilemma == Dilemma(*options.dilemma) if options.dilemma else is_drawn_well)
        and 0 < dilemma.least_discount < 1
        and list(contest.entrants[: len(given)]) == given
        and len(set(contest.entrants)) == max(options.entrants, len(given))
    )


def is_fixed(options: Options) -> bool:
    given = options.strategies
    return bool(options.dilemma) and len(given) >= options.entrants and "cycle" not in given


def shortcuts(contest: Tournament) -> Shortcuts:
    peaceful = contest.rounds * contest.dilemma.reward
    return {
        "match": {"both always cooperate": contest.scores(*contest.entrants[:2]) == (peaceful, peaceful)},
        "discount": {"one half": contest.dilemma.least_discount == Fraction(1, 2)},
    }


def questions(contest: Tournament, style: Style) -> dict[str, AnyQuestion]:
    dilemma, entrants, pair = contest.dilemma, contest.entrants, contest.entrants[:2]
    spellings = _SPELLINGS | ({CYCLE: (contest.cycle,)} if contest.cycle else {})
    asked: dict[str, AnyQuestion] = {
        "match": named_numbers(
            dict(zip(pair, contest.scores(*pair), strict=True)),
            [
                f"Write out its {contest.rounds} moves beside those of {other}, and add its payoffs."
                for other in pair[::-1]
            ],
            _match_slips(contest).items(),
            _SCORE_WORDS,
            spellings,
        ),
        "discount": Value(
            key=dilemma.least_discount,
            hint=f"Compare {dilemma.reward} in every round with {dilemma.temptation} now and {dilemma.punishment} in "
            "every later round. At the least discount factor they are worth the same.",
            words=("δ", "delta", "d", "discount", "factor", "least", "minimum"),
            at_least=True,
            slips=tuple(_discount_slips(dilemma).items()),
        ),
    }
    if len(entrants) > 2:
        asked["tournament"] = named_numbers(
            {name: contest.total(name) for name in entrants},
            [f"Add its scores from {len(entrants) - 1} matches, each begun afresh."] * len(entrants),
            [("played-its-own-twin", [contest.total(name) + contest.scores(name, name)[0] for name in entrants])],
            _SCORE_WORDS,
            spellings,
        )
    return asked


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


def working(contest: Tournament, style: Style) -> dict[str, object]:
    dilemma, entrants = contest.dilemma, contest.entrants
    own = (dilemma.reward, dilemma.sucker), (dilemma.temptation, dilemma.punishment)
    return {
        "contest": contest,
        "dilemma": dilemma,
        "stage": Game(("C", "D"), ("C", "D"), own, transposed(own)),
        "match": _match_table(contest, *entrants[:2]),
        "matches": [
            list(zip(pair, contest.moves(*pair), contest.scores(*pair), strict=True))
            for pair in combinations(entrants, 2)
        ],
        "totals": [
            (name, [contest.scores(name, other)[0] for other in entrants if other != name]) for name in entrants
        ],
    }


def export(contest: Tournament) -> dict[str, object]:
    game = {"payoffs": contest.dilemma._asdict(), "rounds": contest.rounds, "strategies": list(contest.entrants)}
    return {"game": {**game, "cycle": contest.cycle}}


FAMILY = Family(
    name="repeated",
    summary="Tit for Tat and its rivals in a repeated prisoner’s dilemma, and the patience that Grim Trigger needs",
    title="Repeated dilemmas",
    order=10,
    defaults=Options(),
    drawn=Tournament,
    parts={
        "match": "The scores of the first two strategies in a match",
        "tournament": "Each strategy's total when all meet; needs entrants = 3 or 4",
        "discount": "The least discount factor at which Grim Trigger sustains cooperation",
    },
    default_parts=("tournament|match", "discount"),
    levels={
        "easy": {"rounds": 5, "payoffs": "0..9", "parts": ["match"]},
        "medium": {"rounds": 7, "strategies": ["tit-for-tat cycle", "pavlov cycle", "tit-for-two-tats cycle"]},
        "hard": {"entrants": 3, "payoffs": "-5..12"},
    },
    mistakes={
        "match-scores-swapped": "Giving each strategy the other's score. Whoever defects alone gets the most.",
        "copied-in-the-same-round": "Letting Tit for Tat copy a move in the same round. It is always one round behind.",
        "played-its-own-twin": "Counting a match of each strategy against itself. Here each meets only the others.",
        "punished-for-one-round": "Counting one round of punishment. Grim Trigger never forgives.",
        "punished-as-the-sucker": "Giving the defector the lowest payoff in later rounds. It would go on defecting.",
        "discount-reversed": "Giving 1 − δ. The discount factor is the share of its worth that a payoff keeps.",
    },
    check=check,
    plant=plant,
    confirms=confirms,
    is_fixed=is_fixed,
    shortcuts=shortcuts,
    outcomes=as_planted,
    difficulty=lambda contest: {"rounds to play": contest.rounds * len(list(combinations(contest.entrants, 2)))},
    questions=questions,
    working=working,
    read=None,
    export=export,
)
