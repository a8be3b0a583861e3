"""A formula as a person would write it once numbers have been put in: with no `+ -3`, no `1x` and no `180 - 30`."""

from dataclasses import replace
from fractions import Fraction
from functools import reduce
from operator import mul

from solver.exact import Exact, decimal_places, simplest
from solver.formulas.evaluation import evaluate
from solver.formulas.limits import FormulaError
from solver.formulas.tree import Call, Comparison, Formula, Number, as_formula, has_decimals, names_in
from solver.surds import Surd

# What a coefficient multiplies: the factors above a fraction bar, and those below it.
_Factors = tuple[tuple[Formula, ...], tuple[Formula, ...]]
_Sum = dict[_Factors, Exact]
_ONE: _Factors = ((), ())


def tidied(formula: Formula) -> Formula:
    """Work out the arithmetic on numbers, and gather like terms. No bracket is multiplied out."""
    return _Tidier(has_decimals(formula)).tidied(formula)


class _Tidier:
    def __init__(self, likes_decimals: bool) -> None:
        self.likes_decimals = likes_decimals

    def tidied(self, formula: Formula) -> Formula:
        return self._written(self._terms(formula))

    def _terms(self, formula: Formula) -> _Sum:
        match formula:
            case Number(value):
                return {_ONE: value}
            case Call("negative", (argument,)):
                return {factors: -c for factors, c in self._terms(argument).items()}
            case Call("+" | "-" as sign, (left, right)):
                terms = self._terms(left)
                for factors, c in self._terms(right).items():
                    terms[factors] = terms.get(factors, 0) + (c if sign == "+" else -c)
                return terms
            case Call("*", (left, right)):
                ((above, below), c), ((more, further), d) = self._term(left), self._term(right)
                return {(above + more, below + further): c * d}
            case Call("/", (left, right)):
                ((above, below), c), ((further, more), d) = self._term(left), self._term(right)
                return {(above + more, below + further): Fraction(c, d)} if d else {((formula,), ()): 1}
            case Call() | Comparison():
                return self._function(replace(formula, arguments=tuple(map(self.tidied, formula.arguments))))
        return {((formula,), ()): 1}

    def _function(self, formula: Call | Comparison) -> _Sum:
        """Work out a power or a function if its value is rational, or a multiple of one root."""
        if isinstance(formula, Call) and formula.function == "^" and formula.arguments[1] in (Number(0), Number(1)):
            return self._terms(formula.arguments[0]) if formula.arguments[1] == Number(1) else {_ONE: 1}
        is_number = isinstance(formula, Call) and formula.function not in ("and", "or", "not", "whole")
        try:
            value = evaluate(formula) if is_number and not names_in(formula) else None
        except FormulaError:
            value = None
        if isinstance(value, Surd) and len(value.roots) == 1 and not value.plain:
            return {((Call("sqrt", (Number(value.radicand),)),), ()): value.factor}
        return {((formula,), ()): 1} if value is None or isinstance(value, Surd) else {_ONE: value}

    def _term(self, formula: Formula) -> tuple[_Factors, Exact]:
        """Give a formula as one term, in which a sum is one factor."""
        terms = {factors: c for factors, c in self._terms(formula).items() if c} or {_ONE: 0}
        return terms.popitem() if len(terms) == 1 else (((self._written(terms),), ()), 1)

    def _written(self, terms: _Sum) -> Formula:
        first, *others = [(factors, c) for factors, c in terms.items() if c] or [(_ONE, 0)]
        if len(others) == 1 and first[1] < 0 < others[0][1]:
            first, others = others[0], [first]
        total = self._product(*first)
        for factors, c in others:
            total = total + self._product(factors, c) if c > 0 else total - self._product(factors, -c)
        return total

    def _product(self, factors: _Factors, coefficient: Exact) -> Formula:
        above, below = map(list, factors)
        size = simplest(max(coefficient, -coefficient))
        places = decimal_places(size) if self.likes_decimals else None
        number = Number(size, places) if places else as_formula(size.numerator)
        if number != Number(1) or not above:
            above.insert(0, number)
        if size.denominator > 1 and not places:
            below.insert(0, Number(size.denominator))
        if coefficient < 0:
            above[0] = -above[0]
        return reduce(mul, above) / reduce(mul, below) if below else reduce(mul, above)
