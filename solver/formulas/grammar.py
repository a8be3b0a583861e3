"""The grammar of formulas and conditions, and the way from text to a tree."""

from collections.abc import Collection, Iterator
from fractions import Fraction
from functools import cache, lru_cache, reduce
from itertools import product, repeat
from operator import mul
from typing import Any

from inputs.phrasing import listed, quoted
from solver.exact import MAX_DIGITS, simplest
from solver.formulas.limits import MAX_DEPTH, MAX_LENGTH, FormulaError
from solver.formulas.tree import Call, Comparison, Formula, Name, Number, Operand, substituted

# Numbers and conditions share one set of rules, since a bracket may open either. `_Builder` tells them apart.
GRAMMAR = r"""
?either:     both | either OR both                    -> logic
?both:       negation | both AND negation             -> logic
?negation:   comparison | NOT negation                -> logic
?comparison: sum (RELATION sum)*
?sum:        term | sum SIGN term
?term:       signed | term TIMES signed | term OVER signed
?signed:     factors | SIGN signed
?factors:    (power | number) power*
?power:      atom | atom _POWER exponent
?number:     NUMBER | NUMBER _POWER exponent          -> power
?exponent:   power | number | SIGN exponent           -> signed
?atom:       NAME
           | OPEN either ")"                          -> brackets
           | FUNCTION OPEN either ("," either)* ")"   -> call

FUNCTION.2: /(sqrt|abs|min|max|if|whole|round_up|round_down|round)\b/
NAME:       /[^\W\d]\w*/
NUMBER:     /[0-9]*\.[0-9]+|[0-9]+/
RELATION:   /<=|>=|==|!=|[<>=≤≥≠]/
SIGN:       /[-+]/
_POWER.2:   "^" | "**"
TIMES:      "*"
OVER:       "/"
OPEN:       "("
AND:        "and"
OR:         "or"
NOT:        "not"
%ignore /\s+/
"""
# What each function takes, with its fewest and most arguments.
FUNCTIONS = {
    "sqrt": ("one number", 1, 1),
    "abs": ("one number", 1, 1),
    "whole": ("one number", 1, 1),
    "round": ("a number and, if you wish, a number of decimal places", 1, 2),
    "round_up": ("one number", 1, 1),
    "round_down": ("one number", 1, 1),
    "min": ("two or more numbers", 2, MAX_LENGTH),
    "max": ("two or more numbers", 2, MAX_LENGTH),
    "if": ("a condition and two numbers", 3, 3),
}
ROUNDINGS = ("round", "round_up", "round_down")
_SIGNS = {"<=": "≤", ">=": "≥", "==": "=", "!=": "≠"}
_MOST_DOUBTS = 3


class AmbiguousError(FormulaError):
    """A text such as `1/2y`. `readings` has all that it could mean, or nothing if those are too many."""

    def __init__(self, message: str, readings: tuple[Formula, ...] = ()) -> None:
        super().__init__(message)
        self.readings = readings


def parse(text: str, names: Collection[str] | None = None) -> Formula:
    """Read a formula whose value is a number. If `names` are given, it may use no others."""
    return _parsed(text, None if names is None else tuple(names), False)


def parse_condition(text: str, names: Collection[str] | None = None) -> Formula:
    """Read a formula that is true or false."""
    return _parsed(text, None if names is None else tuple(names), True)


def expression(text: str, /, **values: Operand) -> Formula:
    """Read a formula or a condition, with numbers or other formulas in place of the names in `values`."""
    return substituted(_parsed(text, None, None), values)


@cache
def _parser() -> Any:
    from lark import Lark  # It takes a while to load, and most commands never read a formula.

    return Lark(GRAMMAR, start="either", parser="lalr", lexer="basic")


@lru_cache(maxsize=4096)
def _parsed(text: str, names: tuple[str, ...] | None, is_condition: bool | None) -> Formula:
    syntax = _syntax(text)
    builder = _Builder(text, names, repeat(False))
    formula = builder.built(syntax, 0, is_condition)
    if not builder.doubts:
        return formula
    choices = product((False, True), repeat=len(builder.doubts)) if len(builder.doubts) <= _MOST_DOUBTS else ()
    readings = tuple(_Builder(text, names, iter(each)).built(syntax, 0, is_condition) for each in choices)
    fault = "it is unclear where the denominator of this fraction ends. Add brackets, as in (1/2)y or 1/(2y)"
    raise AmbiguousError(_pointing(text, builder.doubts[0], fault), readings)


def _syntax(text: str) -> Any:
    from lark import UnexpectedInput

    if len(text) > MAX_LENGTH:
        raise FormulaError(
            f"a formula can have at most {MAX_LENGTH} characters, and this one has {len(text):,}. Shorten it."
        )
    try:
        return _parser().parse(text)
    except UnexpectedInput as error:
        token, place = getattr(error, "token", None), error.pos_in_stream or 0
    if token is None:
        fault = f"{quoted(text[place])} has no meaning in a formula. Use numbers, letters, + - * / ^ and round brackets"
    elif token.type == "$END":
        unclosed = text.count("(") > text.count(")")
        place, fault = (
            len(text),
            "a bracket is not closed. Close it" if unclosed else "something is missing. Finish the formula",
        )
    elif token.type == "NUMBER":
        fault = "a sign or a bracket is missing before this number. For a product, write *"
    else:
        fault = f"{quoted(str(token))} is not allowed here. Check the signs and brackets around it"
    raise FormulaError(_pointing(text, place, fault))


def _pointing(text: str, place: int, fault: str) -> str:
    where = f"at {quoted(text[place : place + 12])} (character {place + 1})" if place < len(text) else "at the end"
    return f"in {quoted(text)}, {where}, {fault}."


class _Builder:
    """Turns lark's tree into ours. For each doubt like `1/2y`, `under_bar` says whether y is part of the divisor."""

    def __init__(self, text: str, names: Collection[str] | None, under_bar: Iterator[bool]) -> None:
        self.text, self.names, self.under_bar = text, names, under_bar
        self.doubts: list[int] = []

    def built(self, node: Any, depth: int, is_condition: bool | None = False) -> Formula:
        if depth > MAX_DEPTH:
            raise self._error(
                node,
                f"there are more than {MAX_DEPTH} levels of operations and brackets inside each other. Simplify the "
                "formula",
            )
        rule, children = (node.data, node.children) if hasattr(node, "data") else (node.type, [])
        if rule == "brackets":
            return self.built(children[1], depth + 1, is_condition)
        gives_truth = rule in ("logic", "comparison") or (rule == "call" and children[0] == "whole")
        if is_condition not in (None, gives_truth):
            wanted = "a condition is needed, such as a < b" if is_condition else "a number is needed, not a condition"
            raise self._error(node, wanted)
        depth += 1
        match rule, children:
            case "NUMBER", _:
                return self._number(node)
            case "NAME", _:
                return self._name(node)
            case "call", [function, _, *arguments]:
                return self._call(function, arguments, depth)
            case "logic", [*left, word, right]:
                return Call(str(word), tuple(self.built(each, depth, True) for each in (*left, right)))
            case "comparison", _:
                signs = tuple(_SIGNS.get(sign, str(sign)) for sign in children[1::2])
                return Comparison(signs, tuple(self.built(each, depth) for each in children[::2]))
            case "sum", [left, sign, right]:
                return Call(str(sign), (self.built(left, depth), self.built(right, depth)))
            case "term", [left, sign, right]:
                return self._term(self.built(left, depth), sign, self._factors(right, depth))
            case "power", [base, exponent]:
                return self.built(base, depth) ** self.built(exponent, depth)
        return reduce(mul, self._factors(node, depth))

    def _factors(self, node: Any, depth: int) -> list[Formula]:
        """Give what stands side by side, as in `-2p(1 - p)`. A sign belongs to the first."""
        rule = getattr(node, "data", "")
        if rule == "factors":
            return [self.built(each, depth + len(node.children)) for each in node.children]
        if rule != "signed" or depth > MAX_DEPTH:
            return [self.built(node, depth)]
        first, *others = self._factors(node.children[1], depth + 1)
        return [-first if node.children[0] == "-" else first, *others]

    def _term(self, left: Formula, sign: Any, factors: list[Formula]) -> Formula:
        if sign == "/" and len(factors) > 1:
            self.doubts.append(sign.start_pos)
            if next(self.under_bar):
                return left / reduce(mul, factors)
        return reduce(mul, factors[1:], Call(str(sign), (left, factors[0])))

    def _call(self, function: Any, arguments: list[Any], depth: int) -> Formula:
        takes, fewest, most = FUNCTIONS[function]
        if not fewest <= len(arguments) <= most:
            raise self._error(function, f"{function} takes {takes}")
        built = (self.built(each, depth, function == "if" and index == 0) for index, each in enumerate(arguments))
        return Call(str(function), tuple(built))

    def _number(self, token: Any) -> Formula:
        whole, _, decimals = token.partition(".")
        if max(len(whole), len(decimals)) > MAX_DIGITS:
            raise self._error(token, f"a number has more than {MAX_DIGITS} digits in a row. Shorten it")
        return Number(simplest(Fraction(int(whole + decimals), 10 ** len(decimals))), len(decimals))

    def _name(self, token: Any) -> Formula:
        if self.names is not None and token not in self.names:
            remedy = f"Use only {listed(self.names)}" if self.names else "Use only numbers"
            raise self._error(token, f"{quoted(str(token))} is not known. {remedy}")
        return Name(str(token))

    def _error(self, node: Any, fault: str) -> FormulaError:
        while hasattr(node, "children"):
            node = node.children[0]
        return FormulaError(_pointing(self.text, node.start_pos, fault))
