"""Random formulas, and their translation for sympy, which serves as an independent oracle."""

import operator
from fractions import Fraction

import sympy

from solver.formulas.tree import Comparison, Name, Number, call

ARITHMETIC = ("+", "-", "*", "/", "^", "negative")
PIECES = ("+", "-", "-", "*", "abs", "min", "max")
EVERYTHING = (*ARITHMETIC, "sqrt", "abs", "min", "max", "if")

_SYMPY = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv, "^": operator.pow}
_SYMPY |= {"negative": operator.neg, "sqrt": sympy.sqrt, "abs": sympy.Abs, "min": sympy.Min, "max": sympy.Max}


def random_formula(source, depth, functions, names="xy"):
    if not depth or source.random() < 0.15:
        numbers = [Number(source.randrange(5)), Number(Fraction(source.randrange(1, 30), 10), 1)]
        return source.choice([*map(Name, names * 2), numbers[0], *numbers])

    def smaller():
        return random_formula(source, depth - 1, functions, names)

    function = source.choice(functions)
    if function == "^":
        return smaller() ** source.choice((-1, 0, 1, 2, 2, 3))
    if function == "if":
        return call("if", Comparison((source.choice("<≤>≥=≠"),), (smaller(), smaller())), smaller(), smaller())
    return call(function, *(smaller() for _ in range(1 if function in ("negative", "sqrt", "abs") else 2)))


def to_sympy(formula, values=None):
    """Raise ArithmeticError if some part of the formula is not a real number."""
    if isinstance(formula, Number):
        return sympy.Rational(formula.value)
    if isinstance(formula, Name):
        return sympy.Rational(values[formula.name]) if values else sympy.Symbol(formula.name, real=True)
    arguments = [to_sympy(argument, values) for argument in formula.arguments]
    if formula.function == "/" and sympy.cancel(arguments[1]) == 0:
        raise ArithmeticError
    value = _SYMPY[formula.function](*arguments)
    if value.has(sympy.zoo, sympy.nan) or (value.is_number and not value.is_real):
        raise ArithmeticError
    return value
