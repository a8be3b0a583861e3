"""Games in which each of two players chooses a number: best responses, equilibrium, a leader, and the joint optimum."""

from collections.abc import Callable, Mapping
from functools import cached_property, partial
from typing import Any, Self

from msgspec.structs import replace

from generator import api
from generator.api import Problem, Stream, answer_to, part, setting
from generator.planting.continuous_games import KINDS, plant
from generator.problems.course_words import with_words_of
from generator.problems.pairs import following, named_by_players, pair
from generator.problems.questions import formulas, owned_by
from generator.problems.two_players import former_names, two_players
from generator.prose import continuous_working as working
from generator.stories.facts import Fact
from grader.answers.range import range_text
from grader.judges.follow_through import Link
from grader.judges.outcomes import Curve, Outcome
from inputs.errors import unknown
from solver.continuous import mistakes, solution
from solver.continuous.cases import is_smooth
from solver.continuous.game import (
    ContinuousGame,
    Outcomes,
    Pair,
    UnsolvedError,
    continuous_from_json,
    continuous_to_json,
)
from solver.continuous.optima import first_choices
from solver.continuous.responses import Response
from solver.continuous.rules import Interior, condition, interior_of
from solver.continuous.solution import if_solved
from solver.formulas.printing import as_text
from solver.formulas.ranges import end_formula
from solver.formulas.tree import Comparison, Formula, Name, Number, names_in, substituted
from solver.intervals import Interval, ends_of
from solver.surds import Real

_PLAYERS = (0, 1)
_UNNAMED = ("Player 1", "Player 2")
_ALWAYS = Comparison(("=",), (Number(0), Number(0)))
_AMOUNTS = "units unit hours makes sets charges produces quantity price effort output"
_ROLES = ("leader", "follower")
_MONEY = "£ € pounds dollars euros profit profits makes"
_FACTS = """equilibrium(x) leader(x) optimum(x) deviation(x) response(x) payoff(Korea) leader_payoff(Korea)
    optimum_payoff(Korea) deviation_payoff(Korea) interior equilibria"""
_ONE_OPTIMUM = "one joint optimum, or one in which both choose the same"


class Options(api.Settings):
    kind: str = setting(
        "quantities", api.one_of(*KINDS), 'What the players choose: "quantities", "prices" or "efforts"'
    )
    unequal: bool = setting(True, api.flag, "Whether their payoffs differ")
    capacity: bool = setting(False, api.flag, "Whether the first player's choice has a limit, which binds")
    show_payoffs: bool = setting(True, api.flag, "Whether the sheet prints the payoffs of your own game")


def _read(source: object) -> ContinuousGame:
    game = continuous_from_json(source)
    solution.check_solvable(game)
    return game


def _fact(example: str) -> tuple[str, Fact]:
    """Offer one of the problem's `facts` to stories."""
    name, takes_label, _ = example.partition("(")
    if takes_label:
        return name, Fact(example, lambda problem, label: problem.facts()[name](label))
    return name, Fact(example, lambda problem: problem.facts()[name](), is_condition=name == "interior")


class Continuous(Problem):
    """`kind` is empty for an instructor's game."""

    name = "continuous"
    title = "Choosing a number"
    summary = "Quantities, prices or efforts: best responses, equilibrium, a leader, and the joint optimum"
    defaults = Options()
    default_parts = ("responses", "equilibrium|equilibria", "payoffs")
    levels = {
        "easy": {"kind": ["quantities", "efforts"], "unequal": False, "parts": ["responses", "equilibrium", "payoffs"]},
        "medium": {"parts": ["responses", "equilibria", "leader", "leader_payoffs"]},
        "hard": {
            "kind": ["prices", "efforts"],
            "capacity": True,
            "parts": ["equilibrium", "optimum", "optimum_payoffs", "deviation", "deviation_payoffs"],
        },
    }
    read = staticmethod(_read)
    own_options = ("show_payoffs",)
    named_facts = dict(map(_fact, _FACTS.split()))

    game: ContinuousGame
    kind: str
    shows_payoffs: bool

    @classmethod
    def draw(cls, options: Options, stream: Stream) -> Self:
        return cls(plant(options.kind, stream, unequal=options.unequal, capacity=options.capacity), options.kind, True)

    @classmethod
    def from_game(cls, game: ContinuousGame, options: Options, stream: Stream) -> Self:
        return cls(game, "", options.show_payoffs)

    def fits(self, options: Options) -> bool:
        point = solution.equilibria(self.game).single
        return point is not None and (point[0] != point[1], self.is_interior) == (options.unequal, not options.capacity)

    @cached_property
    def player_names(self) -> tuple[str, str]:
        """The names that an instructor's game gives its players, or else the course's."""
        own = self.game.players
        return two_players(self.style, own, self.game.letters) if self.kind or own == _UNNAMED else own

    @property
    def responses(self) -> tuple[Response, Response]:
        return solution.response(self.game, 0), solution.response(self.game, 1)

    @cached_property
    def interiors(self) -> list[Interior | None]:
        return [if_solved(interior_of, self.game, response) for response in self.responses]

    @property
    def equilibria(self) -> Outcomes | None:
        return if_solved(solution.equilibria, self.game)

    @property
    def led(self) -> Outcomes | None:
        return if_solved(solution.led_by, self.game, 0)

    @property
    def optima(self) -> Outcomes | None:
        return if_solved(solution.optima, self.game)

    @property
    def agreed(self) -> Pair | None:
        return if_solved(solution.agreement, self.game)

    @property
    def deviated(self) -> Pair | None:
        return if_solved(solution.deviation, self.game, 0)

    @property
    def is_interior(self) -> bool:
        """Whether there is just one equilibrium, and neither choice in it is at an end of its range."""
        point = _single(self.equilibria)
        return point is not None and not any(point[p] in ends_of([self.game.ranges[p]]) for p in _PLAYERS)

    @part("Both best responses, as formulas", needs="best responses that are one formula inside the choices' ranges")
    def ask_responses(self) -> api.Question | None:
        game, interiors = self.game, [each for each in self.interiors if each]
        if len(interiors) < 2:
            return None
        keys = {letter: (each.formula, [each.variable]) for letter, each in zip(game.letters, interiors, strict=True)}
        slips = mistakes.of_responses(game, interiors)
        return formulas(keys, slips=slips, words=_AMOUNTS, spellings=self._spellings)

    @part("Both choices in a Nash equilibrium", needs="an equilibrium that fractions and square roots can express")
    def ask_equilibrium(self) -> api.Question | None:
        if not (found := self.equilibria) or not found.examples(self.game.letters):
            return None
        # Where payoffs have cases, the optimum takes too long to find for the sake of one slip.
        agreed = self.agreed if is_smooth(self.game) else None
        slips = {"optimum-for-equilibrium": agreed, **mistakes.of_bounds(self.game)}
        return self._choices(found, slips, Link("crossing", ("responses",)))

    @part("The first player's choices in all Nash equilibria", needs="equilibria that can be found exactly")
    def ask_equilibria(self) -> api.Question | None:
        if not (found := self.equilibria) or (chosen := if_solved(first_choices, self.game, found)) is None:
            return None
        letter = self.game.letters[0]
        key = "all" if chosen == (Interval(),) else range_text(chosen, letter) if chosen else "none"
        return api.range_of(key, self.game.choices[0])

    @part("Both payoffs in equilibrium", needs="just one equilibrium")
    def ask_payoffs(self) -> api.Question | None:
        return self._payoffs(_single(self.equilibria), _own("equilibrium"))

    @part("Both choices when the first player moves first", needs="a best choice for the leader that is exact")
    def ask_leader(self) -> api.Question | None:
        if not (found := self.led):
            return None
        slips = {
            "simultaneous-for-leader": _single(self.equilibria),
            "wrong-leader": _single(if_solved(solution.led_by, self.game, 1)),
        }
        link = Link("leading", ("responses",), formula=self.game.payoffs[0])
        return self._with_roles(self._choices(found, slips, link))

    @part("Both payoffs when the first player moves first", needs="just one best choice for the leader")
    def ask_leader_payoffs(self) -> api.Question | None:
        asked = self._payoffs(_single(self.led), _own("leader"))
        return asked and self._with_roles(asked)

    @part("Choices that make the total payoff largest", needs="a largest total payoff, at choices that are exact")
    def ask_optimum(self) -> api.Question | None:
        if not (found := self.optima):
            return None
        return self._choices(found, {"equilibrium-for-optimum": _single(self.equilibria)}, model=self.agreed)

    @part("Both payoffs at the joint optimum", needs=_ONE_OPTIMUM)
    def ask_optimum_payoffs(self) -> api.Question | None:
        return self._payoffs(self.agreed, _own("optimum"))

    @part("The first player's best deviation from the joint optimum", needs=f"{_ONE_OPTIMUM}, with one best deviation")
    def ask_deviation(self) -> api.Question | None:
        if not (self.deviated and self.agreed):
            return None
        (x, y), letter = self.deviated, self.game.letters[1]
        rule, own_y = self.responses[0].piece_at(y).single or end_formula(x), answer_to("optimum", 1)
        follows = [substituted(rule, {letter: own_y})] if names_in(rule) else []
        if (interior := self.interiors[0]) and rule == interior.formula:
            follows += [answer_to("responses", 0, **{letter: at}) for at in (y, own_y)]
        slips = {"agreement-kept": self.agreed[0], "equilibrium-for-deviation": (_single(self.equilibria) or [None])[0]}
        asked = api.number(x, slips=slips, follows=follows, words=f"{_AMOUNTS} {self.game.letters[0].lower()}")
        owner = owned_by(0, self.player_names, self.game.letters)
        return replace(
            asked, words=(*asked.words, self.player_names[0].casefold()), owner=owner, other_things=("total",)
        )

    @part("Both payoffs after that deviation", needs=f"{_ONE_OPTIMUM}, with one best deviation")
    def ask_deviation_payoffs(self) -> api.Question | None:
        if not self.deviated:
            return None
        others = (end_formula(self.deviated[1]), answer_to("optimum", 1))
        return self._payoffs(self.deviated, *((answer_to("deviation"), other) for other in others))

    @property
    def _spellings(self) -> dict[str, tuple[str, ...]]:
        letters, names = self.game.letters, self.player_names
        named, former = named_by_players(letters, names), former_names(names, self.game.players)
        return {each: found for each, old in zip(letters, former, strict=True) if (found := named.get(each, ()) + old)}

    def _with_roles(self, asked: Outcome) -> Outcome:
        """Let "leader" and "follower" name the two numbers, unless a player has such a name."""
        if not set(_ROLES).isdisjoint(map(str.casefold, (*self.player_names, *self.game.letters))):
            return asked
        roles = zip(asked.all_names, _ROLES, strict=True)
        return replace(asked, spellings={name: (*asked.spellings.get(name, ()), role) for name, role in roles})

    def _choices(
        self, found: Outcomes, slips: Mapping[str, Pair | None], *follows: Link, model: Pair | None = None
    ) -> Outcome:
        """Ask for any of the outcomes. A quiz asks for `model`, or else for the last of a few."""
        letters = self.game.letters
        points = list(dict.fromkeys([*([model] if model else []), *found.examples(letters)[::-1]]))
        curves = tuple(
            Curve(each.along, as_text(condition(each.over, letters[each.along]) or _ALWAYS), as_text(each.other))
            for each in found.strokes
        )
        slips = {**slips, "players-swapped": points[0][::-1]}
        wrong = {name: slip for name, slip in slips.items() if slip and not found.holds(slip, letters)}
        details = {"curves": curves, "is_even": model is not None, "follows": follows, "spellings": self._spellings}
        return pair(letters, points, wrong, _AMOUNTS, **details)

    def _payoffs(self, point: Pair | None, *own_choices: tuple[Formula, Formula]) -> Outcome | None:
        """Ask for the payoffs at a point. Each of `own_choices` is what a student's earlier answers make of it."""
        if point is None:
            return None
        game = self.game
        key = game.payoffs_at(point)
        slips = {"players-swapped": key[::-1], "choices-for-payoffs": point}
        ways = (
            [substituted(game.payoff(p), dict(zip(game.letters, own, strict=True))) for p in _PLAYERS]
            for own in own_choices
        )
        names, words = self.player_names, with_words_of(_MONEY, self.style.currency)
        former = former_names(names, game.players)
        spellings = {name: (f"u{n}", f"π{n}", *former[n - 1]) for n, name in enumerate(names, 1)}
        wrong = {name: slip for name, slip in slips.items() if slip != key}
        return pair(names, [key], wrong, words, spellings=spellings, **following(ways))

    def facts(self) -> dict[str, Callable[..., Real | bool | Formula]]:
        """Give what an instructor's formulas may name. One that the game lacks raises UnsolvedError with the reason."""
        game = self.game

        def place(label: str) -> int:
            """A player is named by her name or by her letter."""
            for names in (game.letters, game.players, self.player_names):
                if label in names:
                    return names.index(label)
            raise unknown("choice or player", label, [*game.letters, *game.players])

        def count() -> int:
            if (found := solution.equilibria(game)).strokes:
                raise UnsolvedError("the game has infinitely many equilibria, so they cannot be counted.")
            return len(found.points)

        def chosen(outcome: Callable[[], Pair], label: str) -> Real:
            player = place(label)
            return outcome()[player]

        def paid(outcome: Callable[[], Pair], label: str) -> Real:
            player = place(label)
            return game.payoffs_at(outcome())[player]

        outcomes: dict[str, Callable[[], Pair]] = {
            "equilibrium": lambda: _only(solution.equilibria(game), "equilibrium"),
            "leader": lambda: _only(solution.led_by(game, 0), "best choice for the leader"),
            "optimum": lambda: solution.agreement(game),
        }
        return {
            **{name: partial(chosen, outcome) for name, outcome in outcomes.items()},
            **{f"{name}_payoff".removeprefix("equilibrium_"): partial(paid, each) for name, each in outcomes.items()},
            "deviation": lambda label: chosen(lambda: solution.deviation(game, place(label)), label),
            "deviation_payoff": lambda label: paid(lambda: solution.deviation(game, place(label)), label),
            "response": lambda label: interior_of(game, self.responses[place(label)]).formula,
            "interior": lambda: self.is_interior,
            "equilibria": count,
        }

    def obstacle(self, name: str) -> str:
        """Say what keeps a part from being asked, if the solver refused something that it needs."""
        game = self.game
        steps: dict[str, Callable[[], object]] = {
            "responses": lambda: [interior_of(game, response) for response in self.responses],
            "equilibria": lambda: first_choices(game, solution.equilibria(game)),
            "optimum": lambda: solution.optima(game),
            "optimum_payoffs": lambda: solution.agreement(game),
            "deviation": lambda: solution.deviation(game, 0),
            "leader": lambda: _only(solution.led_by(game, 0), "best choice for the leader"),
        }
        try:
            usual = steps.get(name.removesuffix("_payoffs"), lambda: _only(solution.equilibria(game), "equilibrium"))
            steps.get(name, usual)()
        except UnsolvedError as error:
            return str(error)
        return ""

    def difficulty(self) -> dict[str, int]:
        first, second = self.game.letters
        mirrored = substituted(self.game.payoff(0), {first: Name(second), second: Name(first)})
        return {
            "different payoffs": 1 if mirrored == self.game.payoff(1) else 2,
            "choices at an end": 0 if self.is_interior else 1,
        }

    def working(self) -> dict[str, object]:
        return {"names": self.player_names, "steps": working.Steps(self.game, self.player_names)}

    def export(self) -> dict[str, Any]:
        return {"game": continuous_to_json(self.game)}


def _single(found: Outcomes | None) -> Pair | None:
    return found.single if found else None


def _only(found: Outcomes, what: str) -> Pair:
    if found.single is None:
        raise UnsolvedError(f"the game has {'more than one' if found.points or found.strokes else 'no'} {what}.")
    return found.single


def _own(name: str) -> tuple[Formula, Formula]:
    return answer_to(name, 0), answer_to(name, 1)
