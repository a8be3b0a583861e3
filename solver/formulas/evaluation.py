"""Working out a formula exactly."""

import operator
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

from inputs.phrasing import quoted
from solver.formulas.limits import (
    MAX_EXPONENT,
    MAX_RESULT_DIGITS,
    FormulaError,
    NoValueError,
    TooHardError,
    limited,
    spend,
)
from solver.formulas.printing import as_text
from solver.formulas.tree import Call, Comparison, Formula, Name, Number
from solver.surds import Real, Surd, inverse, roots_in, settled, sign, square_root

_TOO_LARGE = 10**MAX_RESULT_DIGITS
_SIGNS_THAT_FIT = {"<": (-1,), "≤": (-1, 0), "=": (0,), "≠": (-1, 1), "≥": (0, 1), ">": (1,)}


def evaluate(formula: Formula, values: Mapping[str, Real] | None = None) -> Real:
    """Give a formula's value, which is an int or a fraction unless it is irrational."""
    with limited():
        return settled(value_of(formula, values or {}))


def is_true(condition: Formula, values: Mapping[str, Real] | None = None) -> bool:
    with limited():
        return bool(value_of(condition, values or {}))


def value_of(formula: Formula, values: Mapping[str, Any]) -> Any:
    """Work out a formula or a condition, where names may stand for anything that has a surd's arithmetic."""
    if isinstance(formula, Number):
        return formula.value
    if isinstance(formula, Name):
        if formula.name not in values:
            raise FormulaError(f"{quoted(formula.name)} has no value. Give it one, or check its spelling.")
        return values[formula.name]
    assert isinstance(formula, Call | Comparison)
    try:
        return _applied(formula, values)
    except ZeroDivisionError:
        raise NoValueError(f"{quoted(as_text(formula))} divides by zero.") from None
    except _NegativeRootError:
        raise NoValueError(f"{quoted(as_text(formula))} takes the square root of a negative number.") from None
    except OverflowError as error:
        raise TooHardError(f"{quoted(as_text(formula))} cannot be worked out: {error}.") from None


class _NegativeRootError(Exception):
    pass


def _applied(formula: Call | Comparison, values: Mapping[str, Any]) -> Any:
    """Only what decides a condition is worked out, so `x ≠ 0 and 1/x < 2` is safe."""
    arguments = (value_of(argument, values) for argument in formula.arguments)
    if isinstance(formula, Comparison):
        left = next(arguments)
        for relation, right in zip(formula.signs, arguments, strict=True):
            if sign(_checked(left - right)) not in _SIGNS_THAT_FIT[relation]:
                return False
            left = right
        return True
    if formula.function == "if":
        return value_of(formula.arguments[1 if next(arguments) else 2], values)
    if formula.function in ("and", "or"):
        return all(arguments) if formula.function == "and" else any(arguments)
    return _checked(_FUNCTIONS[formula.function](*arguments))


def _checked(value: Any) -> Any:
    """Count the work of making a value, and refuse one that is too large."""
    spend(5 ** (len(roots_in(value)) + 1))
    if _is_too_large(value):
        raise OverflowError(f"the result has more than {MAX_RESULT_DIGITS} digits")
    return value


def _is_too_large(value: Any) -> bool:
    if isinstance(value, Surd):
        return any(map(_is_too_large, value.parts))
    return isinstance(value, int | Fraction) and max(abs(value.numerator), value.denominator) >= _TOO_LARGE


def _root(value: Any) -> Any:
    if sign(value) < 0:
        raise _NegativeRootError
    return square_root(value)


def _power(base: Any, exponent: Any) -> Any:
    exponent = settled(exponent) if isinstance(exponent, Surd) else exponent
    if not isinstance(exponent, int | Fraction) or exponent.denominator not in (1, 2, 4):
        raise OverflowError("an exponent has to be a whole number, or a multiple of 1/2 or 1/4")
    if not -MAX_EXPONENT <= exponent <= MAX_EXPONENT:
        raise OverflowError(f"an exponent has to lie between -{MAX_EXPONENT} and {MAX_EXPONENT}")
    for _ in range(exponent.denominator // 2):
        base = _root(base)
    result = 1
    for bit in f"{abs(exponent.numerator):b}":
        result = _checked(result * result * base if bit == "1" else result * result)
    return inverse(result) if exponent < 0 else result


def _is_whole(value: Any) -> bool:
    if not _is_number(value):
        raise OverflowError("whole(...) can test only a number, and not a letter")
    return isinstance(settled(value), int)


def _rounded_down(value: Any) -> int:
    if not _is_number(value):
        raise OverflowError("only a number can be rounded, and not a letter")
    return int(value // 1)


def _rounded(value: Any, places: Any = 0) -> Any:
    """Round a half away from zero, as people do."""
    scale = _power(10, _rounded_down(places))
    return sign(value) * _rounded_down(abs(value) * scale + Fraction(1, 2)) * inverse(scale)


def _is_number(value: Any) -> bool:
    return all(map(_is_number, value.parts)) if isinstance(value, Surd) else isinstance(value, int | Fraction)


def _extreme(values: tuple[Any, ...], side: int) -> Any:
    best = values[0]
    for value in values[1:]:
        if sign(_checked(value - best)) == side:
            best = value
    return best


_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": lambda above, below: above * inverse(below),
    "^": _power,
    "negative": operator.neg,
    "sqrt": _root,
    "abs": abs,
    "min": lambda *values: _extreme(values, -1),
    "max": lambda *values: _extreme(values, 1),
    "not": operator.not_,
    "whole": _is_whole,
    "round": _rounded,
    "round_up": lambda value: -_rounded_down(-value),
    "round_down": _rounded_down,
}
