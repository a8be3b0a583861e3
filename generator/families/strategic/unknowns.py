"""Games with letters in their payoffs or chances: for which values something holds, and mixes as formulas."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import Self

from generator import api
from generator.api import COLUMN, ROW, InputError, Problem, Range, Stream, answer_to, part, setting
from generator.planting.tree_shapes import read_tree
from generator.prose.pieces import spans
from generator.settings import payoffs_setting
from generator.stories.facts import Fact, cell_named, player_named, position_of, strategies_named
from grader.issued.prose import Span, TreeFigure
from inputs.phrasing import quoted
from solver.extensive.places import places_in
from solver.extensive.trees import Tree, path
from solver.formats.game_files import Source
from solver.formulas.grammar import expression, parse
from solver.formulas.inequalities import ALWAYS, NEVER, solutions
from solver.formulas.printing import as_text
from solver.formulas.tree import Call, Comparison, Formula, Name, as_formula, names_in, nodes, uses
from solver.intervals import Interval, ends_of, samples
from solver.strategic.dominance import Remaining
from solver.strategic.game import PLAYERS, Game, Strategy
from solver.unknowns import matrices, trees
from solver.unknowns.conditions import all_of, how_many, reduced
from solver.unknowns.game import LetterGame, neat, weighed, worth
from solver.unknowns.reading import as_letter_game, letter_game_to_json

_TERMS = ("x", "2*x", "x + c", "c - x")
_SQUARES = ("x^2", "x^2 - x", "x^2 + c")
_LONGEST_SHOWN = 80
_MIXING = "a 2x2 matrix with one letter, in which both players mix for some of its values"


class Options(api.Settings):
    payoffs: Range = payoffs_setting()
    entries: int = setting(2, api.whole(1, 4), "How many payoffs depend on x")
    square: bool = setting(False, api.flag, "Whether one of them holds the square of x")

    def check(self) -> None:
        if self.payoffs.levels < 4:
            raise InputError('these games need 4 different payoffs or more. Set payoffs = "0..9", say.')


def _random_game(options: Options, stream: Stream) -> LetterGame:
    """The players take turns to get a payoff with x. Row's come first, since they decide Column's mix."""
    low, high = options.payoffs
    texts = [[str(stream.between(low, high)) for _ in range(4)] for _ in PLAYERS]
    places = [stream.shuffled(range(4)) for _ in PLAYERS]
    for turn in range(options.entries):
        term = stream.choice(_SQUARES if options.square and not turn else _TERMS)
        texts[turn % 2][places[turn % 2].pop()] = as_text(expression(term, c=stream.between(1, 5)))
    first, second = ([each[:2], each[2:]] for each in texts)
    return as_letter_game({"row_payoffs": first, "col_payoffs": second})


def _matrix(problem: "Unknowns") -> Game:
    if not problem.game.matrix_shape:
        raise InputError("this is a fact of a matrix. For a tree, use played, payoff or perfect_equilibria.")
    return problem.game.matrix_shape


def _tree(problem: "Unknowns") -> Tree:
    if not problem.game.tree_shape:
        raise InputError("this is a fact of a tree. For a matrix, use equilibrium, dominant or pure_equilibria.")
    return problem.game.tree_shape


def _strategies(problem: "Unknowns", first: str, second: str = "") -> list[Strategy]:
    return strategies_named(problem, _matrix(problem), first, second)


def _actions(problem: "Unknowns", *labels: str) -> list[str]:
    known = list(dict.fromkeys(action for node in _tree(problem).infosets.values() for action in node.actions))
    return [known[position_of(each, known, "action")] for each in labels]


def _of_cells(example: str, where: Callable[..., Formula]) -> Fact:
    return Fact(example, lambda problem, row, col: where(problem.game, cell_named(_matrix(problem), row, col)), True)


def _of_dominance(example: str, *, as_better: bool, weak: bool) -> Fact:
    def find(problem: "Unknowns", first: str, second: str = "") -> Formula:
        where = partial(matrices.where_dominance, problem.game, as_better=as_better, weak=weak)
        return all_of(map(where, _strategies(problem, first, second)))

    return Fact(example, find, True)


def _played(problem: "Unknowns", first: str, *others: str) -> Formula:
    return trees.where_played(problem.game, _actions(problem, first, *others))


def _perfect_equilibria(problem: "Unknowns") -> Formula:
    _tree(problem)
    return how_many(case.holds for case in trees.cases(problem.game))


def _mix(problem: "Unknowns", first: str, second: str = "") -> Formula:
    chance, *others = {matrices.mix(problem.game, each) for each in _strategies(problem, first, second)}
    if others:
        raise InputError(f"both players have {quoted(first)}. Say whose is meant, as in mix(1, {first}).")
    return chance


def _mixed_payoff(problem: "Unknowns", name: str) -> Formula:
    _matrix(problem)
    return matrices.mixed_payoff(problem.game, player_named(problem, name))


def _payoff(problem: "Unknowns", name: str) -> Formula:
    return (trees.payoff if problem.game.tree_shape else matrices.payoff)(problem.game, player_named(problem, name))


_FACTS = (
    Fact("pure_equilibria", lambda problem: matrices.pure_equilibria(problem.game)),
    Fact("payoff(Row)", _payoff),
    _of_cells("equilibrium(Up, Left)", matrices.where_equilibrium),
    _of_cells("pareto(Up, Left)", matrices.where_pareto_optimal),
    _of_dominance("dominant(Up)", as_better=True, weak=False),
    _of_dominance("dominated(Up)", as_better=False, weak=False),
    _of_dominance("weakly_dominant(Up)", as_better=True, weak=True),
    _of_dominance("weakly_dominated(Up)", as_better=False, weak=True),
    Fact("mix(Up)", _mix),
    Fact("mixed_payoff(Row)", _mixed_payoff),
    Fact("perfect_equilibria", _perfect_equilibria),
    Fact("played(Enter, Share)", _played, True),
)


class Unknowns(Problem):
    name = "unknowns"
    title = "Equilibria in terms of an unknown"
    summary = "For which x the pure equilibrium is unique, and the mix as a formula in x"
    defaults = Options()
    levels = {"easy": {"entries": 1}, "medium": {"entries": 2}, "hard": {"entries": 3, "square": True}}
    named_facts = {fact.example.partition("(")[0]: fact for fact in _FACTS}

    game: LetterGame

    @staticmethod
    def read(source: Source) -> LetterGame:
        game = as_letter_game(source)
        return replace(game, tree_shape=read_tree(game.tree_shape)) if game.tree_shape else game

    @classmethod
    def draw(cls, options: Options, stream: Stream) -> Self:
        return api.first_found(lambda: cls(_random_game(options, stream)), lambda each: each.fits(options))

    def fits(self, options: Options) -> bool:
        """Both formulas depend on x, and the range has two ends if both players' payoffs do."""
        if not (self.mixing and self.letter):
            return False
        ends = ends_of(solutions(self.where_count("="), self.letter, Interval()))
        found = matrices.indifference(self.game, ROW, self.whole)
        return len(set(ends)) >= min(options.entries, 2) and all(map(names_in, (found.chance, found.payoff)))

    @property
    def letter(self) -> str:
        """The game's letter, if it has just one."""
        return next(iter(self.game.box)) if len(self.game.box) == 1 else ""

    @property
    def whole(self) -> Remaining:
        return Remaining.all_of(self.game.form)

    @cached_property
    def mixing(self) -> str:
        """A range with rational ends on which both players mix. Answers are compared on it."""
        if not (self.letter and self.game.matrix_shape and len(self.game.table) == 4):
            return ""
        within = self.game.box[self.letter]
        if not (found := solutions(matrices.where_mixed(self.game, self.whole), self.letter, within)):
            return ""
        ends = ends_of(found[:1])
        middle = next(filter(found[0].holds, samples(ends)[::2]))
        low, high = filter(found[0].holds, samples([*ends, middle])[::2])
        return f"{low} <= {self.letter} <= {high}"

    def where_count(self, sign: str) -> Formula:
        """Say where the number of pure equilibria compares with 1 in this way."""
        return reduced(Comparison((sign,), (matrices.pure_equilibria(self.game), as_formula(1))), self.game.box)

    @property
    def _miscounts(self) -> dict[str, Formula]:
        return {"at-least-one": self.where_count("≥"), "at-most-one": self.where_count("≤")}

    @part("For which x there is just one pure equilibrium", needs="a matrix with one letter")
    def ask_unique(self) -> api.Question | None:
        if not (self.letter and self.game.matrix_shape):
            return None
        return api.range_of(self.where_count("="), self.game.unknowns[0], slips=self._miscounts)

    @part("Column's mix, as a formula in x", needs=_MIXING)
    def ask_mix_formula(self) -> api.Question | None:
        if not self.mixing:
            return None
        key = matrices.indifference(self.game, ROW, self.whole).chance
        rows = matrices.indifference(self.game, COLUMN, self.whole).chance
        return api.formula(key, self.mixing, slips={"other-chance": neat(1 - key), "other-mix": rows})

    @part("Row's payoff from mixing, as a formula in x", needs=_MIXING)
    def ask_payoff_formula(self) -> api.Question | None:
        if not self.mixing:
            return None
        own, other = (matrices.indifference(self.game, player, self.whole) for player in PLAYERS)
        chance = answer_to("mix_formula")
        follows = [chance * first + (1 - chance) * second for first, second in own.payoffs]
        return api.formula(own.payoff, self.mixing, slips={"other-payoff": other.payoff}, follows=follows)

    def shortcuts(self) -> api.Shortcuts:
        if not (self.letter and self.game.matrix_shape):
            return {}
        return {"unique": {name: where == self.where_count("=") for name, where in self._miscounts.items()}}

    def outcomes(self) -> int:
        """Allow about ten places for each end."""
        return 100

    def difficulty(self) -> dict[str, int]:
        formulas = [each for pair in self.game.pairs for each in pair]
        return {"payoffs with a letter": sum(bool(names_in(each)) for each in formulas)}

    def working(self) -> Mapping[str, object]:
        game = self.game
        values: dict[str, object] = {
            "letters": list(map(Name, game.box)),
            "stated": [expression(each) for each in game.unknowns],
            "real": [Name(each) for each in game.unknowns if each.isidentifier()],
            "ALWAYS": ALWAYS,
            "NEVER": NEVER,
            "is_short": lambda formula: len(as_text(formula)) <= _LONGEST_SHOWN,
            "player_named": partial(player_named, self),
            "fact": lambda name, *labels: self.named_facts[name].find(self, *labels),
            "counts": self._counts,
            "equilibria": lambda: {cell: matrices.where_equilibrium(game, cell) for cell in game.table},
            "form": lambda: game.form,
            "form_entries": lambda: [tuple(map(_span, pair)) for pair in game.table.values()],
        }
        return values | (self._of_tree() if game.tree_shape else self._of_matrix())

    def _counts(self, count: Formula) -> dict[int, Formula]:
        """Give each value that a count takes, with where it does. It is left out if that has no short form."""
        most = 1 + sum(isinstance(node, Call) and node.function == "+" for node in nodes(count))
        found = {n: reduced(Comparison(("=",), (count, as_formula(n))), self.game.box) for n in range(most + 1)}
        return {n: where for n, where in found.items() if where != NEVER} if self.letter else {}

    def _of_matrix(self) -> dict[str, object]:
        game = self.game
        # The chances get letters that the game does not use.
        p, q = [Name(each) for each in "pqrstuvw" if each not in game.box][:2]
        return {
            "entries": [tuple(_span(pair[player]) for player in game.form.shown_players) for pair in game.pairs],
            "table": game.table,
            "cell_named": partial(cell_named, game.form),
            "strategies_named": partial(_strategies, self),
            "switches": partial(matrices.switches, game),
            "improved": partial(matrices.where_improved, game),
            "duels": partial(matrices.duels, game),
            "dominance": partial(matrices.where_dominance, game),
            "deletions": partial(matrices.deletions, game),
            "indifference": partial(matrices.indifference, game),
            "where_mixed": partial(matrices.where_mixed, game),
            "chance_of": (p, q),
            "collected": _collected,
            "weighed": lambda chance, pair: _span(weighed(chance, pair[0]) + weighed(1 - chance, pair[1])),
        }

    def _of_tree(self) -> dict[str, object]:
        game, tree = self.game, _tree(self)
        entries = tuple(tuple(map(_span, pair)) for pair in game.pairs)
        branches = tuple((_span(parse(each)),) for each in game.chances)
        return {
            "tree": TreeFigure(tree, self.style.players, entries=entries, branches=branches),
            "hidden": tree.has_hidden_moves,
            "chance": tree.has_chance,
            "cases": partial(trees.cases, game),
            "place_of": places_in(tree).telling,
            "actions_named": partial(_actions, self),
            "takes": partial(trees.takes, tree),
            "route": lambda case: tree.actions_in(path(tree, case.profile)),
            "worth": lambda case: worth(game.formula_tree.root, case.profile),
        }

    def export(self) -> dict[str, object]:
        return {"game": letter_game_to_json(self.game)}


def _collected(payoffs: Sequence[Sequence[Formula]]) -> tuple[Formula, Formula]:
    """Give k and m, where two strategies with these payoffs tie against the probability p that has k p = m."""
    (a, b), (c, d) = payoffs
    return neat(a - b - c + d), neat(d - b)


def _span(formula: Formula) -> Span:
    """Set a formula as maths, and a number as the numbers of any game are."""
    is_number = not names_in(formula) and not uses(formula, "sqrt")
    return Span(as_text(formula), "number") if is_number else spans(formula)[0]
