"""Cournot, Stackelberg and Bertrand competition, cartels, and private costs. The markets are in oligopoly.toml."""

import dataclasses
import tomllib
from collections.abc import Callable, Mapping, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Self

from msgspec.structs import replace

from generator import api
from generator.api import Game, InputError, Problem, Stream, part, setting
from generator.problems.course_words import with_words_of
from generator.problems.pairs import following, named_by_players, pair
from generator.problems.questions import formulas, owned_by
from generator.problems.two_players import former_names, two_players
from generator.prose.continuous_working import Steps
from generator.prose.pieces import spans
from generator.stories.formularies import Formulary, Workings, mirrored
from generator.stories.numbers import Numbers, read_numbers
from grader.board import Board
from grader.issued.prose import BLANK, Axis, ChartFigure, MatrixFigure, Span, Tick
from grader.judges.derived_matrix import DerivedMatrix
from grader.judges.follow_through import Link
from solver.continuous import solution
from solver.continuous.game import ContinuousGame
from solver.exact import Exact, simplest
from solver.formulas.evaluation import is_true
from solver.formulas.grammar import parse_condition
from solver.formulas.printing import as_text
from solver.formulas.tidying import tidied
from solver.formulas.tree import Formula, Name
from solver.markets.duopoly import Demand, Duopoly, duopoly_from_json, duopoly_to_json

_DATA = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
_FORMULARY = Formulary(_DATA["formulas"], _DATA["conditions"], _DATA["numbers"], _DATA["flags"])
_SUBSCRIPTS = ("", "1", "2", "_L", "_H")
_CARTEL_PARTS = ("cartel", "cartel_profits", "deviation", "deviation_profits", "matrix", "discount")
_MOVES = ("Keep", "Cheat")
_WORDS = """units unit make makes sets charge charges produce produces sell sells quantity price output firm firms cost
    type £ € pounds dollars euros profit profits"""
_LETTERS = "each per cartel q p q1 q2 p1 p2 qi pi qm pm qc pc qd pd δ delta d discount factor least minimum"

_SYMBOLS = "p q p1 p2 q1 q2 pl ph ql qh l h low high"

_LABELS = {"p": "price", "q": "quantity"}
_CALLED = {
    "p": ("p =", "p1 =", "p2 =", "price", "profit is", "profit ="),
    "q": ("q =", "q1 =", "q2 =", "quantity", "output", "profit is", "profit ="),
}


class Options(api.Settings):
    kind: str = setting(
        "cournot", api.one_of("cournot", "bertrand"), 'Firms choose quantities ("cournot") or prices ("bertrand")'
    )
    differentiated: bool = setting(
        False, api.flag, 'Whether their goods differ. With "cournot", that rules out leader and cartel'
    )
    costs: str = setting(
        "equal",
        api.one_of("equal", "unequal", "private"),
        'Their costs are "equal", "unequal" or "private". Private ones rule out leader and cartel, and with "bertrand" '
        "they need differentiated goods",
    )
    leader: bool = setting(
        False,
        api.flag,
        'Whether the parts about a firm that moves first can be asked. With "bertrand", the goods have to differ',
    )
    cartel: bool = setting(
        False,
        api.flag,
        "Whether the parts about a cartel can be asked. The costs have to be equal if there is also a leader, or if "
        "the firms set prices for one good",
    )
    may_close: bool = setting(
        True, api.flag, "Whether the cartel's market may close. If not, the least discount factor hardly varies"
    )

    def check(self) -> None:
        extras = [name for name in ("leader", "cartel") if getattr(self, name)]
        if self.kind == "bertrand" and not self.differentiated:
            if self.leader or self.costs == "private":
                name = "leader" if self.leader else 'costs = "private"'
                raise InputError(f'{name}: with kind = "bertrand", it needs differentiated = true. Set that.')
            if self.cartel and self.costs == "unequal":
                raise InputError('cartel: with prices for one good, it needs costs = "equal". Set that.')
        if extras and self.costs == "private":
            raise InputError(f'{extras[0]}: it needs costs that both firms know. Set costs = "equal" or "unequal".')
        if extras and self.kind == "cournot" and self.differentiated:
            raise InputError(
                f"{extras[0]}: with differentiated quantities, too few markets have whole answers. Set kind = "
                '"bertrand" or differentiated = false, or give a game of your own.'
            )
        if len(extras) == 2 and self.costs == "unequal":
            raise InputError("leader and cartel: with unequal costs, too few markets suit both. Use two problems.")


@cache
def _numbers(options: Options) -> Numbers:
    """Give the way to draw a market with these options."""
    flags = {"prices": options.kind == "bertrand", "one_good": not options.differentiated, "leader": options.leader}
    flags |= {"cartel": options.cartel, "unequal": options.costs != "equal", "private": options.costs == "private"}
    given = {name: int(flag) for name, flag in flags.items()}
    way = next(each for each in _DATA["draw"] if is_true(parse_condition(each["when"]), given))
    return read_numbers(given | _DATA["chances"] | way["numbers"])


def _market(options: Options, stream: Stream) -> Duopoly | None:
    """Draw a market, or None if its costs do not suit the options."""
    draw = _numbers(options).draw(stream)
    drawn: Mapping[str, Any] = draw.values
    if draw.faults or (drawn["first_cost"] == drawn["second_cost"]) != (options.costs == "equal"):
        return None
    demand, mean = Demand(drawn["a"], drawn["b"], drawn["d"]), drawn["second_cost"]
    spread, chance = drawn.get("spread", 0), drawn["chance"] if options.costs == "private" else 1
    low, high = simplest(mean - (1 - chance) * spread), simplest(mean + chance * spread)
    survival = drawn["survival"] if options.cartel and options.may_close else 1
    return Duopoly(options.kind == "bertrand", (demand, demand), drawn["first_cost"], low, high, chance, survival)


def _read(source: object) -> Duopoly:
    market = duopoly_from_json(source)
    if fault := Oligopoly(market, True, True).fault:
        raise InputError(f"costs: {fault}")
    return market


def _part(name: str) -> Callable[["Oligopoly"], api.Question | None]:
    """Declare a part that the data describes."""
    table = _DATA["part"][name]

    def ask(problem: "Oligopoly") -> api.Question | None:
        return next((problem.question(form) for form in table["form"] if problem.workings.holds(form["when"])), None)

    return part(table["about"], table["needs"])(ask)


class Oligopoly(Problem):
    """The two flags say which parts a drawn market has tidy answers for. An instructor's market has both."""

    name = "oligopoly"
    title = "Oligopoly"
    summary = "Cournot, Stackelberg and Bertrand competition, a cartel and its breach, and a private cost"
    defaults = Options()
    levels = {
        "easy": {"leader": True, "parts": ["equilibrium", "price", "profits", "leader", "leader_profits"]},
        "medium": {"costs": "private", "parts": ["responses", "uninformed", "types"]},
        "hard": {
            "kind": "bertrand",
            "differentiated": True,
            "cartel": True,
            "parts": ["equilibrium", "sales", *_CARTEL_PARTS],
        },
    }
    read = staticmethod(_read)

    game: Duopoly
    with_leader: bool
    with_cartel: bool

    ask_responses, ask_equilibrium = _part("responses"), _part("equilibrium")
    ask_price, ask_sales, ask_profits = _part("price"), _part("sales"), _part("profits")
    ask_leader, ask_leader_profits = _part("leader"), _part("leader_profits")
    ask_cartel, ask_cartel_profits = _part("cartel"), _part("cartel_profits")
    ask_deviation, ask_deviation_profits = _part("deviation"), _part("deviation_profits")
    ask_matrix, ask_discount = _part("matrix"), _part("discount")
    ask_uninformed, ask_types = _part("uninformed"), _part("types")

    @classmethod
    def draw(cls, options: Options, stream: Stream) -> Self:
        def is_neat(market: Duopoly) -> bool:
            problem = cls(market, options.leader, options.cartel)
            return not problem.fault and all(map(problem.workings.holds, _DATA["sieve"]["conditions"]))

        return cls(api.first_found(lambda: _market(options, stream), is_neat), options.leader, options.cartel)

    @classmethod
    def from_game(cls, game: Duopoly, options: Options, stream: Stream) -> Self:
        return cls(game, True, True)

    def fits(self, options: Options) -> bool:
        """Have the continuous solver confirm the formulas. For a private cost, it takes the mean."""
        number, workings = self.workings.number, self.workings
        if workings.holds("undercutting"):
            return not self.fault
        if self.with_leader and solution.led_by(self.stage, 0).single != (number("lead1"), number("follow2")):
            return False
        return solution.equilibria(self.stage).single == (number("nash1"), number("nash2"))

    @cached_property
    def player_names(self) -> tuple[str, str]:
        """The market's own names for the firms, or else the course's."""
        own = self.game.players
        return two_players(self.style, own, _SYMBOLS.split()) if own == Duopoly.players else own

    @cached_property
    def workings(self) -> Workings:
        game = self.game
        numbers: dict[str, Exact | Formula] = {f"x{end.strip('_')}": Name(game.letter + end) for end in _SUBSCRIPTS}
        for firm, (a, b, d) in enumerate(game.demands, 1):
            numbers |= {f"a{firm}": a, f"b{firm}": b, f"d{firm}": d}
        numbers |= {"c1": game.first_cost, "c2": game.chance * game.low + (1 - game.chance) * game.high}
        numbers |= {"low": game.low, "high": game.high, "chance": game.chance, "survival": game.survival}
        flags = {"prices": game.sets_prices, "one_good": game.has_one_good, "private": game.is_private}
        return Workings(_FORMULARY, numbers, flags | {"with_leader": self.with_leader, "with_cartel": self.with_cartel})

    @property
    def fault(self) -> str:
        return self._first_failing(_DATA["requirements"])

    @cached_property
    def stage(self) -> ContinuousGame:
        """The market as the continuous solver takes it."""
        profits = (self.workings.formula(text) for text in ("profit1(x1, x2)", "profit2(x2, x1)"))
        first, second = (as_text(tidied(profit)) for profit in profits)
        letter = self.game.letter
        return ContinuousGame(self.game.players, (f"{letter}1 >= 0", f"{letter}2 >= 0"), (first, second))

    def question(self, form: Mapping[str, Any]) -> api.Question:
        """Make the question that one form of a part describes."""
        workings, kind, words = self.workings, form.get("names"), with_words_of(_WORDS, self.style.currency)

        def texts(given: str | list[str]) -> list[str]:
            return given if isinstance(given, list) else [given, mirrored(given)] if kind else [given]

        def answer(given: str | list[str]) -> tuple[Any, ...]:
            return tuple(map(workings.formula if "variables" in form else workings.number, texts(given)))

        key = answer(form["key"])
        slips = {name: slip for name, given in form.get("slips", {}).items() if (slip := answer(given)) != key}
        ways = [list(map(workings.formula, texts(given))) for given in form.get("follows", ())]
        if kind is None:
            wrong, rules = {name: slip[0] for name, slip in slips.items()}, [way[0] for way in ways]
            asked = api.number(key[0], slips=wrong, follows=rules, at_least=form.get("at_least", False))
            owner = owned_by(0, self.player_names, self.game.players) if form.get("is_firsts") else None
            asked = replace(asked, other_things=self._other_things(form), owner=owner)
            names = dict.fromkeys(map(str.casefold, (*self.player_names, *self.game.players)))
            return replace(asked, words=(*f"{words} {_LETTERS}".split(), *names))
        if kind == "cells":
            mistaken = tuple((name, _cells(slip)) for name, slip in slips.items())
            return DerivedMatrix(board=Board(_matrix(key), self.player_names), slips=mistaken, **following(ways))
        spellings = self._names(kind)
        for name, others in zip(spellings, form.get("spellings", ()), strict=False):
            spellings[name] += tuple(each for each in others if each not in map(str.casefold, self.player_names))
        if "variables" in form:
            ranges = ([as_text(tidied(workings.formula(x, is_condition=True))) for x in xs] for xs in form["variables"])
            keys = dict(zip(spellings, zip(key, ranges, strict=True), strict=True))
            return formulas(keys, slips=slips, words=words, spellings=spellings)
        details = following(ways)
        if rule := form.get("link"):
            details = {
                "follows": (Link(rule, ("responses",), formula=self.stage.payoffs[0] if rule == "leading" else ""),)
            }
        both = pair(list(spellings), [key], slips, words, spellings=spellings, **details)
        return replace(both, other_things=self._other_labels(kind))

    def _other_things(self, form: Mapping[str, Any]) -> tuple[str, ...]:
        """Give the phrases that would make a right number that of something which is not asked for."""
        own = self.game.letter
        other = "pq".replace(own, "")
        unasked = {"choice": _CALLED[other], "demand": _CALLED[own]}.get(form.get("gives", ""), ())
        return *unasked, *(phrase.format(x=own) for phrase in form.get("other_things", ()))

    def _other_labels(self, kind: str) -> tuple[str, ...]:
        """Give the labels that do not fit a pair of numbers with this kind of names."""
        own = self.game.letter
        asked = "profit" if kind == "firms" else _LABELS["pq".replace(own, "") if kind == "demands" else own]
        return tuple(f"{label} #" for label in ("profit", *_LABELS.values()) if label != asked)

    def _names(self, kind: str) -> dict[str, tuple[str, ...]]:
        """Give the names of an answer's entries, each with its other spellings."""
        own, former = self.game.letter, former_names(self.player_names, self.game.players)
        if kind == "firms":
            return {
                name: (f"π{n}", f"pi{n}", f"u{n}", f"profit{n}", *former[n - 1])
                for n, name in enumerate(self.player_names, 1)
            }
        letters = [f"{'pq'.replace(own, '') if kind == 'demands' else own}{n}" for n in (1, 2)]
        named = named_by_players(letters, self.player_names)
        names = {letter: named.get(letter, ()) + old for letter, old in zip(letters, former, strict=True)}
        types: dict[str, tuple[str, ...]] = {
            f"{own}_{end}": (word, f"{own}{end}", f"{own}2{end}") for end, word in (("L", "low"), ("H", "high"))
        }
        return {"types": {letters[0]: names[letters[0]], **types}, "second_types": types}.get(kind, names)

    def obstacle(self, name: str) -> str:
        tables = (_DATA["obstacles"][each] for each in _DATA["part"][name].get("obstacles", ()))
        return next(filter(None, map(self._first_failing, tables)), "")

    def _first_failing(self, reasons: Mapping[str, str]) -> str:
        return next((why for condition, why in reasons.items() if not self.workings.holds(condition)), "")

    def shortcuts(self) -> api.Shortcuts:
        return {
            name: {about: self.workings.holds(works) for about, works in table.get("shortcuts", {}).items()}
            for name, table in _DATA["part"].items()
        }

    def difficulty(self) -> dict[str, int]:
        return {
            "different costs": 3 if self.game.is_private else len({self.game.first_cost, self.game.low}),
            "outcomes to find": 1 + self.with_leader + 3 * self.with_cartel,
        }

    def _graph(self) -> ChartFigure:
        """Mark the constants of the reaction functions first. They may crowd out the equilibrium, so label that."""
        graph, number = Steps(self.stage, self.player_names).graph(), self.workings.number

        def starting(axis: Axis, constant: Exact) -> Axis:
            return replace(axis, ticks=(Tick(constant, spans(constant)), *axis.ticks))

        x, y = starting(graph.x, number("response1(0, c1)")), starting(graph.y, number("response2(0, c2)"))
        crossing = spans("(", number("nash1"), ", ", number("nash2"), ")")
        return replace(graph, x=x, y=y, marks=tuple(replace(mark, label=crossing) for mark in graph.marks))

    def working(self) -> dict[str, object]:
        """The template names formulas of the data. With the firm 2, it gets their twins."""
        workings, players, corner = self.workings, self.player_names, self.style.cells == "corner"

        def of(work: Callable[[str], object]) -> Callable[..., object]:
            return lambda text, firm=1: work(text if firm == 1 else mirrored(text))

        def keep_or_cheat() -> MatrixFigure:
            payoffs = list(map(workings.number, _DATA["part"]["matrix"]["form"][0]["key"]))
            entries = tuple(map(spans, _cells(payoffs)))
            return MatrixFigure(Board(_matrix(payoffs), players), corner, entries=entries)

        return {
            "market": dataclasses.replace(self.game, players=players),
            "value": of(workings.number),
            "number": of(lambda text: Span(str(workings.number(text)), "number")),
            "formula": of(workings.formula),
            "holds": workings.holds,
            "graph": self._graph,
            "keep_or_cheat": keep_or_cheat,
            "to_fill": MatrixFigure(Board(_matrix([0] * 8), players), corner, entries=((BLANK, BLANK),) * 4),
        }

    def export(self) -> dict[str, Any]:
        return {"game": duopoly_to_json(self.game)}


def _cells(payoffs: Sequence[Exact]) -> tuple[tuple[Exact, Exact], ...]:
    return tuple(zip(payoffs[::2], payoffs[1::2], strict=True))


def _matrix(payoffs: Sequence[Exact]) -> Game:
    """Make the matrix whose payoffs are listed cell by cell."""
    first, second = ((tuple(own[:2]), tuple(own[2:])) for own in (payoffs[::2], payoffs[1::2]))
    return Game(_MOVES, _MOVES, first, second)
