"""Evolution: the stable share of hawks, and the evolutionarily stable strategies of a symmetric game."""

from dataclasses import dataclass
from fractions import Fraction
from math import isqrt
from typing import Literal

from generator import settings
from generator.planting.odds import as_planted, closest, different, lot
from generator.planting.pieces import first_found
from generator.problems.drawn import as_json
from generator.problems.problem import Shortcuts
from generator.problems.released import Family
from generator.problems.style import Style
from generator.prose.pieces import label, spans, table
from generator.settings import Numbers, Range, setting
from generator.stream import Stream
from grader.issued.prose import Curve, PlotFigure, TableFigure
from grader.judges import AnyQuestion
from grader.judges.follow_through import Link
from grader.judges.general import Value
from grader.judges.picks import Picks
from inputs.errors import InputError
from inputs.phrasing import listed
from solver.dynamics.evolution import MOST_TIES, STABLE, HawkDove, Population, Symmetric, Verdict

LARGEST, MOST_STRATEGIES = 200, 5

_PAYOFFS = Range(0, 9)
_LEAST_INJURY_ALONE = 3
_REPELLING = ("wins-ties", "loses-to-mix")
_OWN_OPTIONS = {"hawk-dove": ("prize", "injury", "display"), "symmetric": ("matrix",)}
# Two decimal places could stand for either of two numbers that are closer than this.
_CLEAR_GAP = Fraction(1, 50)

# A strategy's verdict, and how many others tie with it against itself.
Role = tuple[Verdict, int]


@dataclass(frozen=True)
class Options:
    kind: Literal["hawk-dove", "symmetric"] = setting(
        "hawk-dove", settings.one_of("hawk-dove", "symmetric"), "hawk-dove, or a symmetric game given as a table"
    )
    prize: int | None = setting(None, settings.whole(1, LARGEST), "Your own worth of what hawks and doves contest")
    injury: int | None = setting(None, settings.whole(1, LARGEST), "Your own cost of losing a fight")
    display: int | None = setting(None, settings.whole(0, LARGEST), "Your own cost of a display between doves, or 0")
    strategies: int = setting(4, settings.whole(3, MOST_STRATEGIES), "The strategies in a symmetric game")
    ties: int = setting(
        1, settings.whole(0, MOST_TIES), "The most mutants that tie with one strategy. With 2, mixes matter"
    )
    mutants: Literal["pure", "mixed"] = setting("mixed", settings.one_of("pure", "mixed"), "Whether mutants may mix")
    matrix: Numbers | None = setting(
        None, settings.numbers(-99, 99, 4, MOST_STRATEGIES**2), 'Your own symmetric game, row by row, such as "3 0 5 1"'
    )


def _own_game(options: Options, entries: Numbers) -> Symmetric:
    size = isqrt(len(entries))
    return Symmetric(tuple(entries[at : at + size] for at in range(0, size**2, size)), options.mutants)


def check(options: Options) -> None:
    settings.check_suited(options, "kind", _OWN_OPTIONS)
    if options.injury and options.injury < _LEAST_INJURY_ALONE and not options.prize:
        raise InputError(
            f"injury: no drawn prize is smaller. Give prize too, or raise injury to {_LEAST_INJURY_ALONE}."
        )
    if options.matrix:
        game = _own_game(options, options.matrix)
        if len(game.letters) ** 2 != len(options.matrix):
            raise InputError("matrix: it has to be square. Give 4, 9, 16 or 25 payoffs, row by row.")
        undecided = (s for s in range(len(game.letters)) if not game.better(s) and not game.unrepelled(s))
        if options.mutants == "mixed" and any(len(game.tied(s)) > MOST_TIES for s in undecided):
            raise InputError(
                'matrix: mixes of three tied mutants are too hard by hand. Break a tie, or set mutants = "pure".'
            )
    elif options.kind == "symmetric" and options.ties == 2 and options.strategies < 4:
        raise InputError("ties: 2 needs 4 or more strategies. Raise strategies, or set ties = 1.")


def _share_slips(game: HawkDove) -> dict[str, Fraction]:
    slips = {"share-of-doves-given": 1 - game.share}
    return slips | ({"display-cost-forgotten": Fraction(game.prize, game.injury)} if game.display else {})


def _hawk_dove(options: Options, stream: Stream) -> HawkDove:
    """Drawn amounts make the payoffs whole, and leave room for both kinds."""
    halves = Range(1, (options.injury - 1) // 2) if options.injury else Range(2, 20)

    def attempt() -> HawkDove:
        prize = options.prize or 2 * stream.between(*halves)
        injury = options.injury or prize + 2 * stream.between(1, 20)
        display = stream.between(1, max(prize // 2 - 1, 1)) if options.display is None else options.display
        return HawkDove(prize, injury, display)

    return closest(attempt, lambda game: sum(abs(x - game.share) < _CLEAR_GAP for x in _share_slips(game).values()), 20)


def _roles(options: Options, stream: Stream) -> list[Role]:
    """A strategy can win a tie only against one that is beaten, so enough of those are included."""
    wins: Role = ("wins-ties", 1)
    loses: Role = ("loses-tie", 1)
    strict: Role = ("strict", 0)
    beaten: Role = ("beaten", 0)
    roles: list[Role] = []
    if options.ties == 1:
        roles = stream.choice([[wins, wins, beaten], [loses, loses], *[[wins, loses, beaten]] * 8]).copy()
    elif options.ties == 2:
        twice: Verdict = "loses-to-mix" if options.mutants == "mixed" else "loses-tie"
        holds, agree = lot(1, 3, stream), lot(1, 8, stream)
        roles = [("wins-ties" if holds else twice, 2), wins if holds == agree else loses, beaten, beaten]
    roles += [stream.choice([strict, beaten]) for _ in range(options.strategies - len(roles))]
    return stream.shuffled(roles)


def _symmetric(options: Options, stream: Stream) -> Symmetric:
    if options.matrix:
        return _own_game(options, options.matrix)
    roles = _roles(options, stream)

    def column(resident: int) -> list[int]:
        verdict, ties = roles[resident]
        payoffs = different(len(roles), _PAYOFFS, stream)
        others = [
            m for m, role in enumerate(roles) if m != resident and (role[0] == "beaten" or verdict not in _REPELLING)
        ]
        rivals = stream.shuffled(others)
        top, best = payoffs.index(max(payoffs)), rivals[0] if verdict == "beaten" else resident
        payoffs[top], payoffs[best] = payoffs[best], payoffs[top]
        return [payoffs[best] if m in rivals[:ties] else payoff for m, payoff in enumerate(payoffs)]

    def attempt() -> Symmetric:
        return first_found(
            lambda: Symmetric(tuple(zip(*map(column, range(len(roles))), strict=True)), options.mutants),
            lambda game: all(game.verdict(s) == verdict for s, (verdict, _) in enumerate(roles)),
        )

    may_be_richest = lot(1, 3, stream)
    return closest(attempt, lambda game: _richest_are_stable(game) and not may_be_richest, 4)


def _richest_are_stable(game: Symmetric) -> bool:
    diagonal = [row[s] for s, row in enumerate(game.payoffs)]
    richest = tuple(letter for letter, own in zip(game.letters, diagonal, strict=True) if own == max(diagonal))
    return richest == game.with_verdict(*STABLE)


def plant(options: Options, stream: Stream) -> Population:
    return Population(_hawk_dove(options, stream) if options.kind == "hawk-dove" else _symmetric(options, stream))


def _ties(game: Symmetric) -> list[int]:
    return [0 if game.better(s) else len(game.tied(s)) for s in range(len(game.letters))]


def confirms(options: Options, population: Population) -> bool:
    game = population.game
    if isinstance(game, HawkDove):
        return 0 < game.share < 1 or (game.prize, game.injury) == (options.prize, options.injury)
    return bool(options.matrix) or (len(game.letters), max(_ties(game))) == (options.strategies, options.ties)


def is_fixed(options: Options) -> bool:
    return bool(options.matrix) or None not in (options.prize, options.injury, options.display)


def shortcuts(population: Population) -> Shortcuts:
    game = population.game
    if isinstance(game, HawkDove):
        return {"hawks": {"one half": game.share == Fraction(1, 2)}}
    return {"stable": {"the best payoff against itself": _richest_are_stable(game)}}


def _objection(game: Symmetric, resident: int) -> str:
    u, name, verdict = game.payoffs, game.letters[resident], game.verdict(resident)
    if verdict == "loses-to-mix":
        tied = listed(game.letters[m] for m in game.tied(resident))
        return f"{name} keeps out {tied} one at a time, but not every mix of the two."
    m = (game.better(resident) or game.unrepelled(resident))[0]
    mutant = game.letters[m]
    if verdict == "beaten":
        return f"Against {name}, {mutant} gets {u[m][resident]}, while {name} itself gets only {u[resident][resident]}."
    return (
        f"{mutant} ties with {name} against {name}. Against {mutant}, {name} gets {u[resident][m]}, which is no more "
        f"than the {u[m][m]} that {mutant} gets."
    )


def _stable_question(game: Symmetric) -> Picks:
    key = game.with_verdict(*STABLE)
    slips = {
        "mixed-mutants-missed": (game.with_verdict(*STABLE, "loses-to-mix"), game.with_verdict("loses-to-mix")),
        "equilibrium-taken-as-stable": (game.with_verdict(*STABLE, "loses-tie", "loses-to-mix"), any(_ties(game))),
        "second-condition-skipped": (game.with_verdict("strict"), any(_ties(game))),
    }
    return Picks(
        options=tuple(game.letters),
        key=key,
        objections={name: _objection(game, s) for s, name in enumerate(game.letters) if name not in key},
        hint="In each strategy's column, compare its own payoff with the others. A tie goes to the second condition.",
        words=("ess", "esss", "evolutionarily", "evolutionary", "stable", "strategy", "strategies", "pure"),
        slips=tuple((name, answer) for name, (answer, can_arise) in slips.items() if can_arise),
    )


def questions(population: Population, style: Style) -> dict[str, AnyQuestion]:
    game = population.game
    if isinstance(game, Symmetric):
        return {"stable": _stable_question(game)}
    return {
        "hawks": Value(
            key=game.share,
            hint=f"A hawk gets {game.hawk[0]} against a hawk and {game.hawk[1]} against a dove. Find a dove's payoffs "
            "too, and compare their averages when a share p are hawks.",
            words=("p", "hawk", "hawks", "share", "stable", "of", "population"),
            slips=tuple(_share_slips(game).items()),
            is_share=True,
        ),
        "average": Value(
            key=game.average,
            hint="Find the stable share first. Then weigh a hawk's two payoffs by how often it meets each kind.",
            words=("average", "expected", "fitness", "each", "per", "contest", "points"),
            slips=(("fights-and-displays-free", Fraction(game.prize, 2)), ("all-doves-assumed", game.dove[1])),
            follows=tuple(Link("linear", ("hawks",), (calm, rough - calm)) for rough, calm in (game.hawk, game.dove)),
        ),
    }


def _plot(game: HawkDove) -> PlotFigure:
    lines = {"Hawk": game.hawk, "Dove": game.dove}
    ends = (*game.hawk, *game.dove)
    return PlotFigure(
        x_label=spans(label("p"), ", the share of hawks"),
        y_label=spans("Average payoff"),
        y_ticks=(min(ends), game.average, max(ends)),
        point=(game.share, game.average),
        curves=tuple(Curve(((0, calm), (1, rough)), spans(name), "rule") for name, (rough, calm) in lines.items()),
        description=f"The payoffs of a hawk and a dove as hawks spread. The stable share is {game.share}.",
    )


def _payoff_table(game: Symmetric, *, marked: bool) -> TableFigure:
    names, u = list(map(label, game.letters)), game.payoffs
    best = [(m + 1, s + 1) for m, row in enumerate(u) for s, x in enumerate(row) if x == max(line[s] for line in u)]
    rows = ([name, *row] for name, row in zip(names, u, strict=True))
    return table([["", *(("v ", name) for name in names)], *rows], best if marked else ())


def working(population: Population, style: Style) -> dict[str, object]:
    game = population.game
    if isinstance(game, HawkDove):
        payoffs = table([["", "v Hawk", "v Dove"], ["Hawk", *game.hawk], ["Dove", *game.dove]])
        return {"contest": game, "kind": "hawk-dove", "payoffs": payoffs, "plot": _plot(game)}
    return {
        "contest": game,
        "kind": "symmetric",
        "names": list(map(label, game.letters)),
        "payoffs": _payoff_table(game, marked=False),
        "best_replies": _payoff_table(game, marked=True),
        "stable": list(map(label, game.with_verdict(*STABLE))),
    }


def difficulty(population: Population) -> dict[str, int]:
    game = population.game
    return (
        {"strategies": 2} if isinstance(game, HawkDove) else {"strategies": len(game.letters), "ties": sum(_ties(game))}
    )


FAMILY = Family(
    name="evolution",
    summary="The stable share of hawks, and the evolutionarily stable strategies of a symmetric game",
    title="Evolution",
    order=60,
    defaults=Options(),
    drawn=Population,
    parts={
        "hawks": 'The stable share of hawks; needs kind = "hawk-dove"',
        "average": 'The average payoff at that share; needs kind = "hawk-dove"',
        "stable": 'The pure strategies that are evolutionarily stable; needs kind = "symmetric"',
    },
    default_parts=("hawks|stable", "average"),
    levels={
        "easy": {"display": 0},
        "medium": {"kind": "symmetric", "mutants": "pure"},
        "hard": {"kind": "symmetric", "strategies": 5, "ties": 2},
    },
    mistakes={
        "share-of-doves-given": "Giving the share of doves. The hawks are the rest.",
        "display-cost-forgotten": "Dividing the prize by the injury. That holds only if a display costs nothing.",
        "fights-and-displays-free": "Giving each animal half of the prize. The costs of contests come off that.",
        "all-doves-assumed": "Giving the payoff among doves alone. Hawks would invade such a population.",
        "equilibrium-taken-as-stable": "Accepting every best reply to itself. A tie goes to the second condition.",
        "second-condition-skipped": "Ruling a strategy out for a tie. It may still do better against the mutant.",
        "mixed-mutants-missed": "Testing only pure mutants. Two that fail alone may get in as a mix.",
    },
    check=check,
    plant=plant,
    confirms=confirms,
    is_fixed=is_fixed,
    shortcuts=shortcuts,
    outcomes=as_planted,
    difficulty=difficulty,
    questions=questions,
    working=working,
    read=None,
    export=lambda population: {"game": as_json(population.game)},
)
