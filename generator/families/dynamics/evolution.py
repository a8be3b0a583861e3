"""Evolution: the stable share of hawks, and the evolutionarily stable strategies of a symmetric game."""

from dataclasses import dataclass
from fractions import Fraction
from math import isqrt
from typing import Literal, Self

from generator import api, settings
from generator.api import InputError, Problem, Range, Stream, closest, label, number, one_of, part, setting, whole
from generator.planting.odds import different, look_alikes
from generator.problems.contents import as_json
from generator.prose.pieces import spans, table
from grader.issued.prose import Curve, PlotFigure, Span
from solver.dynamics.evolution import MOST_TIES, STABLE, HawkDove, Symmetric, Verdict
from solver.strategic.game import transposed

LARGEST, MOST_STRATEGIES = 200, 5

_PAYOFFS = Range(0, 9)
_LEAST_INJURY_ALONE = 3
_REPELLING = ("wins-ties", "loses-to-mix")

# A strategy's verdict, and how many others tie with it against itself.
Role = tuple[Verdict, int]


class Options(api.Settings):
    kind: Literal["hawk-dove", "symmetric"] = setting(
        "hawk-dove", one_of("hawk-dove", "symmetric"), "hawk-dove, or a symmetric game given as a table"
    )
    prize: int | None = setting(None, whole(1, LARGEST), "Your own worth of what hawks and doves contest")
    injury: int | None = setting(None, whole(1, LARGEST), "Your own cost of losing a fight")
    display: int | None = setting(None, whole(0, LARGEST), "Your own cost of a display between doves, or 0")
    strategies: int = setting(4, whole(3, MOST_STRATEGIES), "The strategies in a symmetric game")
    ties: int = setting(1, whole(0, MOST_TIES), "The most mutants that tie with one strategy. With 2, mixes matter")
    mutants: Literal["pure", "mixed"] = setting("mixed", one_of("pure", "mixed"), "Whether mutants may mix")
    matrix: settings.Numbers | None = setting(
        None, settings.numbers(-99, 99, 4, MOST_STRATEGIES**2), 'Your own symmetric game, row by row, such as "3 0 5 1"'
    )

    @property
    def own_game(self) -> Symmetric | None:
        if not self.matrix:
            return None
        size = isqrt(len(self.matrix))
        return Symmetric(tuple(self.matrix[at : at + size] for at in range(0, size**2, size)), self.mutants)

    @property
    def is_fixed(self) -> bool:
        return bool(self.matrix) or None not in (self.prize, self.injury, self.display)

    def check(self) -> None:
        settings.check_suited(self, "kind", {"hawk-dove": ("prize", "injury", "display"), "symmetric": ("matrix",)})
        if self.injury and self.injury < _LEAST_INJURY_ALONE and not self.prize:
            raise InputError(
                f"injury: no drawn prize is smaller. Give prize too, or raise injury to {_LEAST_INJURY_ALONE}."
            )
        if self.matrix and (game := self.own_game):
            if len(game.letters) ** 2 != len(self.matrix):
                raise InputError("matrix: it has to be square. Give 4, 9, 16 or 25 payoffs, row by row.")
            if not game.is_decidable:
                raise InputError(
                    'matrix: mixes of three tied mutants are too hard by hand. Break a tie, or set mutants = "pure".'
                )
        elif self.kind == "symmetric" and self.ties == 2 and self.strategies < 4:
            raise InputError("ties: 2 needs 4 or more strategies. Raise strategies, or set ties = 1.")


def _share_slips(game: HawkDove) -> dict[str, Fraction]:
    slips = {"share-of-doves-given": 1 - game.share}
    return slips | ({"display-cost-forgotten": Fraction(game.prize, game.injury)} if game.display else {})


def _hawk_dove(options: Options, stream: Stream) -> HawkDove:
    """Draw amounts that make the payoffs whole, and leave room for both kinds."""
    halves = Range(1, (options.injury - 1) // 2) if options.injury else Range(2, 20)

    def attempt() -> HawkDove:
        prize = options.prize or 2 * stream.between(*halves)
        injury = options.injury or prize + 2 * stream.between(1, 20)
        display = stream.between(1, max(prize // 2 - 1, 1)) if options.display is None else options.display
        return HawkDove(prize, injury, display)

    return closest(attempt, lambda game: look_alikes(game.share, _share_slips(game).values()), 20)


def _roles(options: Options, stream: Stream) -> list[Role]:
    """Draw a role for each strategy. One can win a tie only against one that is beaten, so those are included."""
    wins: Role = ("wins-ties", 1)
    loses: Role = ("loses-tie", 1)
    strict: Role = ("strict", 0)
    beaten: Role = ("beaten", 0)
    roles: list[Role] = []
    if options.ties == 1:
        roles = stream.choice([[wins, wins, beaten], [loses, loses], *[[wins, loses, beaten]] * 8]).copy()
    elif options.ties == 2:
        twice: Verdict = "loses-to-mix" if options.mutants == "mixed" else "loses-tie"
        holds, agree = stream.chance(1, 3), stream.chance(1, 8)
        roles = [("wins-ties" if holds else twice, 2), wins if holds == agree else loses, beaten, beaten]
    roles += [stream.choice([strict, beaten]) for _ in range(options.strategies - len(roles))]
    return stream.shuffled(roles)


def _symmetric(options: Options, stream: Stream) -> Symmetric:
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
        return api.first_found(
            lambda: Symmetric(tuple(zip(*map(column, range(len(roles))), strict=True)), options.mutants),
            lambda game: all(game.verdict(s) == verdict for s, (verdict, _) in enumerate(roles)),
        )

    may_be_richest = stream.chance(1, 3)
    return closest(attempt, lambda game: _richest_are_stable(game) and not may_be_richest, 4)


def _richest_are_stable(game: Symmetric) -> bool:
    diagonal = [row[s] for s, row in enumerate(game.payoffs)]
    richest = tuple(letter for letter, own in zip(game.letters, diagonal, strict=True) if own == max(diagonal))
    return richest == game.with_verdict(*STABLE)


@dataclass(frozen=True)
class Population:
    """A build stores the game under this field's name."""

    game: HawkDove | Symmetric


class Evolution(Problem):
    name = "evolution"
    title = "Evolution"
    summary = "The stable share of hawks, and the evolutionarily stable strategies of a symmetric game"
    defaults = Options()
    default_parts = ("hawks|stable", "average")
    levels = {
        "easy": {"display": 0},
        "medium": {"kind": "symmetric", "mutants": "pure"},
        "hard": {"kind": "symmetric", "strategies": 5, "ties": 2},
    }
    shows = "matrix"

    population: Population

    @classmethod
    def draw(cls, options: Options, stream: Stream) -> Self:
        plant = _hawk_dove if options.kind == "hawk-dove" else _symmetric
        return cls(Population(options.own_game or plant(options, stream)))

    def fits(self, options: Options) -> bool:
        game = self.contest
        if isinstance(game, HawkDove):
            return 0 < game.share < 1 or (game.prize, game.injury) == (options.prize, options.injury)
        return (len(game.letters), max(game.ties)) == (options.strategies, options.ties)

    def whole_game(self) -> api.Game:
        if isinstance(game := self.contest, HawkDove):
            raise InputError('the sheet on hawks and doves shows no matrix to ask about. Set kind = "symmetric".')
        return api.Game(tuple(game.letters), tuple(game.letters), game.payoffs, transposed(game.payoffs))

    @property
    def contest(self) -> HawkDove | Symmetric:
        return self.population.game

    @part("The stable share of hawks", needs='kind = "hawk-dove"')
    def ask_hawks(self) -> api.Question | None:
        if not isinstance(game := self.contest, HawkDove):
            return None
        words = "p hawk hawks share stable of population"
        return number(game.share, slips=_share_slips(game), words=words, is_share=True)

    @part("The average payoff at that share", needs='kind = "hawk-dove"')
    def ask_average(self) -> api.Question | None:
        if not isinstance(game := self.contest, HawkDove):
            return None
        return number(
            game.average,
            slips={"fights-and-displays-free": Fraction(game.prize, 2), "all-doves-assumed": game.dove[1]},
            follows=[calm + (rough - calm) * api.answer_to("hawks") for rough, calm in (game.hawk, game.dove)],
            words="average expected fitness each per contest points",
        )

    @part("The pure strategies that are evolutionarily stable", needs='kind = "symmetric"')
    def ask_stable(self) -> api.Question | None:
        if not isinstance(game := self.contest, Symmetric):
            return None
        stable, slips = game.with_verdict(*STABLE), {}
        if game.with_verdict("loses-to-mix"):
            slips["mixed-mutants-missed"] = game.with_verdict(*STABLE, "loses-to-mix")
        if any(game.ties):
            slips["equilibrium-taken-as-stable"] = game.with_verdict(*STABLE, "loses-tie", "loses-to-mix")
            slips["second-condition-skipped"] = game.with_verdict("strict")
        why_not = {name: self.say("why_unstable", s) for s, name in enumerate(game.letters) if name not in stable}
        words = "ess esss evolutionarily evolutionary stable strategy strategies pure"
        return api.pick_all(game.letters, stable, why_not=why_not, slips=slips, words=words)

    def shortcuts(self) -> api.Shortcuts:
        if isinstance(game := self.contest, HawkDove):
            return {"hawks": {"one half": game.share == Fraction(1, 2)}}
        return {"stable": {"the best payoff against itself": _richest_are_stable(game)}}

    def difficulty(self) -> dict[str, int]:
        if isinstance(game := self.contest, HawkDove):
            return {"strategies": 2}
        return {"strategies": len(game.letters), "ties": sum(game.ties)}

    def working(self) -> dict[str, object]:
        game = self.contest
        return _hawk_dove_working(game) if isinstance(game, HawkDove) else _symmetric_working(game)

    def export(self) -> dict[str, object]:
        return {"game": as_json(self.contest)}


def _hawk_dove_working(game: HawkDove) -> dict[str, object]:
    lines, ends = {"Hawk": game.hawk, "Dove": game.dove}, (*game.hawk, *game.dove)
    plot = PlotFigure(
        x_label=spans(label("p"), ", the share of hawks"),
        y_label=spans("Average payoff"),
        y_ticks=(min(ends), game.average, max(ends)),
        point=(game.share, game.average),
        curves=tuple(Curve(((0, calm), (1, rough)), spans(name), "rule") for name, (rough, calm) in lines.items()),
        description=f"The payoffs of a hawk and a dove as hawks spread. The stable share is {game.share}.",
    )
    return {
        "kind": "hawk-dove",
        "payoffs": table([["", "Against a hawk", "Against a dove"], ["Hawk", *game.hawk], ["Dove", *game.dove]]),
        "plot": plot,
        "doves": 1 - game.share,
        "gain_against_dove": game.hawk[1] - game.dove[1],
        "loss_against_hawk": game.dove[0] - game.hawk[0],
    }


def _symmetric_working(game: Symmetric) -> dict[str, object]:
    names, u = list(map(label, game.letters)), game.payoffs
    rows: list[list[object]] = [[Span("u(s, t)", "maths"), *names]]
    rows += [[name, *row] for name, row in zip(names, u, strict=True)]
    best = [(m + 1, s + 1) for m, row in enumerate(u) for s, x in enumerate(row) if x == max(line[s] for line in u)]
    return {
        "kind": "symmetric",
        "names": names,
        "payoffs": table(rows),
        "best_replies": table(rows, best),
        "findings": list(map(game.finding, range(len(names)))),
        "stable": list(map(label, game.with_verdict(*STABLE))),
    }
