"""The steps and the graph that the worked solutions of a continuous game print."""

from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction
from math import ceil, floor
from typing import NamedTuple

from generator.prose.equations import Elimination, Equation
from generator.prose.pieces import spans
from grader.answers.roots import nearly, number_text
from grader.issued.prose import Axis, ChartFigure, Curve, Mark, Span, Tick
from solver.continuous import solution
from solver.continuous.algebra import Rough, derivative, simplified, zeros, zeros_of_one
from solver.continuous.cases import cases_of, is_smooth
from solver.continuous.game import ContinuousGame, Outcomes, Pair, Stroke, inside, is_point
from solver.continuous.optima import best_on, payoff_on
from solver.continuous.responses import Response
from solver.continuous.rules import Rule, condition, equation, rules
from solver.continuous.solution import if_solved
from solver.exact import Exact
from solver.formulas.cells import round_step
from solver.formulas.equality import value_at
from solver.formulas.printing import as_tex, as_text
from solver.formulas.ranges import end_formula
from solver.formulas.tidying import tidied
from solver.formulas.tree import Comparison, Formula, Name, names_in, substituted
from solver.intervals import Interval, ends_of
from solver.surds import Real, Surd

_CHORDS = 24


class Climb(NamedTuple):
    """The first-order condition of one smooth case of a payoff. `bend` is the second derivative."""

    payoff: Formula
    slope: Formula
    bend: Formula
    # Where the slope is zero, of the places that matter.
    tops: list[Formula]
    # Whether the second derivative is a negative number.
    is_hill: bool
    # The sign of a linear slope that is never zero in the range, or else 0.
    sign: int = 0


class Leg(NamedTuple):
    """A payoff along one piece of a response, and the place where it is largest there, if it is anywhere."""

    letter: Formula
    when: Formula | None
    reply: Formula
    climbs: list[Climb]
    top: Formula | None
    value: Formula | None


def climbs(payoff: Formula, letter: str, over: Interval | None = None) -> list[Climb]:
    """Differentiate each case that depends on `letter`. `over` is its range, if the payoff has no other letter."""
    found = []
    for case in cases_of(payoff).smooth:
        try:
            slope = derivative(case, letter)
        except ZeroDivisionError:
            continue
        if letter not in names_in(case):
            continue
        if over is None:
            tops = list(zeros(slope, letter).curves)
        else:
            exact = (x for x in zeros_of_one(slope) if over.holds(x) and not isinstance(x, Rough))
            tops = [end_formula(x) for x in exact if value_at(slope, {letter: x}) == 0]
        bend = derivative(slope, letter)
        is_linear = not names_in(bend)
        rate = (value_at(slope, {letter: inside(over)}) or 0) if over and is_linear and not tops else 0
        is_hill = is_linear and (value_at(bend, {}) or 0) < 0
        found.append(Climb(case, slope, bend, tops, is_hill, (rate > 0) - (rate < 0)))
    return found


def own_climbs(game: ContinuousGame, payoff: Formula, response: Response) -> list[Climb]:
    """Keep the true solutions of each first-order condition. Unless it is a hill's, they have to be best somewhere."""
    letter, found = game.letters[response.player], []
    for climb in climbs(payoff, letter):
        places = {piece.single: inside(piece.over) for piece in reversed(response.pieces) if piece.single}
        slopes = {top: substituted(climb.slope, {letter: top}) for top in climb.tops}
        if climb.is_hill:
            samples = [{response.against: inside(piece.over)} for piece in response.pieces]
            tops = [top for top, slope in slopes.items() if not any(value_at(slope, each) for each in samples)]
        else:
            tops = [
                top
                for top, slope in slopes.items()
                if top in places and value_at(slope, {response.against: places[top]}) == 0
            ]
        found.append(climb._replace(tops=tops))
    return found


def legs(game: ContinuousGame, payoff: Formula, response: Response) -> list[Leg]:
    """Follow a payoff along each piece on which the response is a single formula."""
    along, found = 1 - response.player, []
    for piece in response.pieces:
        if piece.single and not is_point(piece.over):
            stroke, letter = Stroke(along, piece.over, piece.single), response.against
            paid = payoff_on(stroke, payoff, game.letters)
            steps = [each._replace(payoff=simplified(each.payoff)) for each in climbs(paid, letter, piece.over)]
            best = if_solved(best_on, game, payoff, [stroke])
            top = inside(best[0].over) if best else None
            value = None if top is None else value_at(paid, {letter: top})
            found.append(
                Leg(
                    Name(letter),
                    condition(piece.over, letter),
                    equation(game.letters[response.player], piece.single),
                    steps,
                    condition(best[0].over, letter) if best else None,
                    None if value is None else end_formula(value),
                )
            )
    return found


def _borders(payoff: Formula, letter: str) -> list[Formula]:
    smooth, borders = cases_of(payoff)
    found = (curve for border in borders for curve in zeros(border, letter).curves if len(smooth) > 1)
    return [equation(letter, curve) for curve in dict.fromkeys(found)]


def _sides(condition: Formula | None) -> tuple[Formula, ...]:
    """Give the two sides of an equation, or nothing for any other condition."""
    return condition.arguments if isinstance(condition, Comparison) and condition.signs == ("=",) else ()


def _put_in(formula: Formula, equations: Iterable[Formula | None]) -> Formula:
    values = {as_text(letter): tidied(value) for letter, value in filter(None, map(_sides, equations))}
    return substituted(tidied(formula), values)


def _chain(*formulas: Formula) -> Span:
    """Join equal formulas as they are written, and leave out any that only repeats another."""
    return Span(" = ".join(dict.fromkeys(map(as_tex, formulas))), "maths")


class Steps:
    """What a template may ask about one game. Nothing is worked out until it does."""

    def __init__(self, game: ContinuousGame, names: tuple[str, str]) -> None:
        self.game, self.names, self.letters = game, names, list(map(Name, game.letters))
        self.payoffs = [game.payoff(player) for player in (0, 1)]
        self.ranges = list(map(condition, game.ranges, game.letters))
        self.is_smooth = is_smooth(game)

    def climbs(self, player: int) -> list[Climb]:
        return own_climbs(self.game, self.payoffs[player], solution.response(self.game, player))

    def borders(self, player: int) -> list[Formula]:
        """Give the player's choices at which her payoff passes from one case to another."""
        return _borders(self.payoffs[player], self.game.letters[player])

    @staticmethod
    def equations(letter: Formula, values: Iterable[Formula]) -> list[Formula]:
        return [equation(as_text(letter), value) for value in values]

    def is_an_end(self, rule: Rule) -> bool:
        """Say whether a rule chooses the smallest or largest number that its player is allowed."""
        ranges = zip(self.game.letters, self.game.ranges, strict=True)
        return any(rule.best == [equation(letter, end)] for letter, over in ranges for end in ends_of([over]))

    def rule_at(self, player: int, other: Real) -> Formula | None:
        """Give the formula of a best response near one choice of the other player, if it depends on that choice."""
        rule = solution.response(self.game, player).piece_at(other).single
        return equation(self.game.letters[player], rule) if rule and names_in(rule) else None

    def rules(self, player: int) -> list[Rule]:
        return rules(self.game, solution.response(self.game, player))

    def crossing(self, point: Pair) -> list[Formula] | None:
        """Give the two rules that meet at a point, and the first with the second put into it, if that is needed."""
        x, y = self.game.letters
        first, second = (solution.response(self.game, p).piece_at(point[1 - p]).single for p in (0, 1))
        if not (first and second):
            return None
        put_in = [equation(x, substituted(first, {y: second}))] if names_in(first) and names_in(second) else []
        return [equation(x, first), equation(y, second), *put_in]

    def collected(self, point: Pair) -> Span | None:
        """Give the equation for the first choice at a crossing with its terms collected, if it is linear."""
        letter, meeting = self.game.letters[0], self.crossing(point)
        assert meeting
        gap = self.letters[0] - _sides(meeting[-1])[1]
        slope = if_solved(derivative, gap, letter)
        factor = value_at(slope, {}) if slope and not names_in(slope) else None
        if not factor or isinstance(factor, Surd) or isinstance(point[0], Surd):
            return None
        return Elimination([Equation((factor,), factor * point[0])], [as_tex(self.letters[0])]).shown(1)

    @staticmethod
    def worked(formula: Formula, equations: Iterable[Formula | None], result: Formula) -> Span:
        """Show a formula, then the same with the values in `equations` put in, and then the result."""
        return _chain(tidied(formula), _put_in(formula, equations), tidied(result))

    @staticmethod
    def put_in(formula: Formula, equations: Iterable[Formula | None], result: Formula) -> Span:
        """Show the same as `worked`, without the formula itself."""
        return _chain(_put_in(formula, equations), tidied(result))

    def responded(self, player: int, point: Pair, *, jointly: bool = False) -> Span:
        """Show how a player's choice at a point follows from the other's: by her best response, or for the total."""
        response = solution.joint_response(self.game) if jointly else solution.response(self.game, player)
        own = end_formula(point[player])
        rule = response.piece_at(point[1 - player]).single or own
        return _chain(self.letters[player], tidied(rule), _put_in(rule, self.choices(point)), tidied(own))

    def leader_legs(self) -> list[Leg]:
        return legs(self.game, self.payoffs[0], solution.response(self.game, 1))

    @property
    def total(self) -> Formula:
        total = solution.total_payoff(self.game)
        return simplified(cases_of(total).smooth[0]) if self.is_smooth else total

    @property
    def added(self) -> Span:
        """The two payoffs, each in brackets, with a plus sign between them."""
        return Span(" + ".join(f"[{as_tex(tidied(payoff))}]" for payoff in self.payoffs), "maths")

    def total_slopes(self) -> list[Formula]:
        return [derivative(self.total, letter) for letter in self.game.letters]

    def joint_climbs(self) -> list[Climb]:
        return own_climbs(self.game, self.total, solution.joint_response(self.game))

    def joint_borders(self) -> list[Formula]:
        return _borders(self.total, self.game.letters[1])

    def joint_rules(self) -> list[Rule]:
        return rules(self.game, solution.joint_response(self.game))

    def joint_legs(self) -> list[Leg]:
        return legs(self.game, solution.total_payoff(self.game), solution.joint_response(self.game))

    def choices(self, point: Pair) -> list[Formula]:
        return list(map(equation, self.game.letters, point))

    def paid(self, point: Pair) -> list[Formula]:
        return list(map(end_formula, self.game.payoffs_at(point)))

    def curves(self, found: Outcomes) -> list[Rule]:
        letters = self.game.letters
        return [
            Rule(condition(each.over, letters[each.along]), [equation(letters[1 - each.along], each.other)])
            for each in found.strokes
        ]

    def graph(self) -> ChartFigure:
        found = if_solved(solution.equilibria, self.game)
        responses = solution.response(self.game, 0), solution.response(self.game, 1)
        return graph(replace(self.game, players=self.names), responses, found.points if found else ())


def graph(game: ContinuousGame, responses: tuple[Response, Response], marked: Iterable[Pair]) -> ChartFigure:
    """Draw both best responses, with the first player's choice across."""
    marks = list(marked)
    corners = [
        (other, own) if response.player else (own, other)
        for response in responses
        for other in response.breaks
        for own in ends_of(response.at(other))
    ]
    sizes = [[point[player] for point in (*marks, *corners)] + responses[1 - player].breaks for player in (0, 1)]
    axes = [_axis(game, player, sizes[player], [point[player] for point in marks]) for player in (0, 1)]
    curves = []
    for response in responses:
        name = spans(game.players[response.player])
        for place, line in enumerate(_lines(response, axes[1 - response.player], axes[response.player])):
            points = tuple(point if response.player else point[::-1] for point in line)
            curves.append(Curve(points, () if place else name, "second" if response.player else "bold"))
    said = [
        f"{name}: " + "; ".join(as_text(equation(letter, formula)) for formula in response.formulas)
        for name, letter, response in zip(game.players, game.letters, responses, strict=True)
    ]
    met = "".join(f" They meet at ({number_text(x)}, {number_text(y)})." for x, y in marks)
    dots = tuple(Mark(_plotted(x), _plotted(y)) for x, y in marks)
    return ChartFigure(axes[0], axes[1], tuple(curves), dots, f"The best responses. {'. '.join(said)}.{met}")


def _plotted(number: Real) -> Exact:
    """Shorten a number, since a build stores every point of a graph."""
    return Fraction(nearly(number)).limit_denominator(10**4)


def _axis(game: ContinuousGame, player: int, sizes: list[Real], ticked: list[Real]) -> Axis:
    numbers, whole = [0, *map(_plotted, sizes)], game.ranges[player]
    reach = max(numbers) - min(numbers) or 10
    # An axis that ends at its only marked number would hide what the curves do beyond it.
    room = reach if len(set(numbers)) <= 2 else Fraction(reach, 10)
    step = round_step(Fraction(reach, 2))
    low = floor((min(numbers) - room) / step) * step if whole.low is None else _plotted(whole.low)
    high = ceil((max(numbers) + room) / step) * step if whole.high is None else _plotted(whole.high)
    shown = dict.fromkeys([*ticked, *sizes])
    ticks = tuple(Tick(_plotted(x), spans(end_formula(x))) for x in shown if low <= x <= high)
    return Axis((*spans(Name(game.letters[player])), Span(f", chosen by {game.players[player]}")), low, high, ticks)


def _lines(response: Response, across: Axis, up: Axis) -> list[list[tuple[Exact, Exact]]]:
    """Give runs of points, each the other's choice and the reply. Ties show at single choices of the other only."""
    lines: list[list[tuple[Exact, Exact]]] = []
    for piece in response.pieces:
        low, high = (
            _plotted(end if end is not None else edge)
            for end, edge in zip(piece.over[:2], (across.low, across.high), strict=True)
        )
        for stretch in piece.best:
            if stretch.single and low < high:
                chords = _CHORDS if names_in(derivative(stretch.single, response.against)) else 1
                places = (low + (high - low) * Fraction(n, chords) for n in range(chords + 1))
                values = ((x, value_at(stretch.single, {response.against: x})) for x in places)
                lines.append([(x, _plotted(y)) for x, y in values if y is not None])
            elif not stretch.single and is_point(piece.over):
                ends = zip(stretch.at({response.against: low})[:2], (up.low, up.high), strict=True)
                lines.append([(low, edge if end is None else _plotted(end)) for end, edge in ends])
    return [line for line in lines if len(line) > 1]
