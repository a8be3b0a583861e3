"""The arithmetic in an answer. All that can be worked out has to be true."""

import re
from contextlib import suppress
from functools import reduce
from operator import xor

from grader.reading import cues
from grader.reading.errors import UnreadableError
from grader.reading.names import Names
from grader.reading.numbers import Written
from grader.reading.tokens import Tag, Token, Tokens, matches, pieces, tagged, without, worded
from inputs.phrasing import quoted
from solver.exact import Exact
from solver.formulas.evaluation import evaluate
from solver.formulas.grammar import parse
from solver.formulas.limits import FormulaError
from solver.surds import Surd

_SIGNS = "PLUS DASH SLASH TIMES OPERATOR"
_SIDE = f"(?: EXTREME OPEN [^OPEN CLOSE]{{1,99}} CLOSE | [NUMBER OPEN CLOSE {_SIGNS}]{{1,60}} )"
_EQUATION = f"(?: {_SIDE} EQUALS ){{1,9}} NUMBER (?! [{_SIGNS}] [NUMBER OPEN] )"
_COMPARISON = f"(?<![NUMBER {_SIGNS}]) NUMBER (?= [LESS GREATER NOT] NUMBER (?![{_SIGNS} SYMBOL NAME]) )"
_IN_FORMULAS = {Tag.OPEN: "(", Tag.CLOSE: ")", Tag.PLUS: "+", Tag.TIMES: "*", Tag.SLASH: "/"}


def written(token: Token) -> Written:
    return Written(token.value, token.places)


def in_either_base(number: Token) -> set[Exact]:
    """Give a number's value, and also its value in binary if it could be written in that."""
    return {number.value, int(number.text, 2)} if re.fullmatch("[01]+", number.text) else {number.value}


def with_working_checked(tokens: list[Token], names: Names) -> list[Token]:
    """Turn `140 - 96 =` into one token, if the number after it is its value. What holds letters is left alone."""
    for match in matches(_COMPARISON, tokens):
        left, sign, right = tokens[match.start() : match.start() + 3]
        holds = {Tag.LESS: left.value < right.value, Tag.GREATER: left.value > right.value}
        if not holds.get(sign.tag, left.value != right.value):
            raise _is_false([left, sign, right])
        tokens[match.end()] = sign._replace(tag=Tag.COMPARISON)
    for match in reversed(matches(_EQUATION, tokens) if tagged(tokens, Tag.EQUALS) else []):
        start, end = _start_of_sum(tokens, *match.span()), match.end()
        sides = pieces("[^EQUALS]+", tokens[start:end])
        numbers = [side[0] for side in sides if len(side) == 1]
        is_nim = "xor" in names.words or bool(worded(tokens[start:end], cues.XOR))
        # With "011 ⊕ 100 = 111 = 7", a string of bits may be either.
        values = [values_of(side, is_nim) for side in sides]
        if len(sides) < 2 or not all(values):
            continue
        result = numbers[-1] if is_nim else min(numbers, key=lambda number: (number.places > 0, -number.places))
        if _is_true_of(result, sides, values):
            tokens[start:end] = [tokens[start]._replace(tag=Tag.WORKING), result]
        elif len(numbers) < len(sides):
            raise _is_false(tokens[start:end])
    return tokens


def _is_true_of(result: Token, sides: list[Tokens], values: list[set[Exact]]) -> bool:
    """Tell whether some one value is that of each side, where a lone decimal may be rounded."""
    return any(
        written(result).stands_for(value, 1)
        and all(
            value in each or (len(side) == 1 and written(side[0]).stands_for(value, 1))
            for side, each in zip(sides, values, strict=True)
        )
        for value in set().union(*values)
    )


def _start_of_sum(tokens: Tokens, start: int, end: int) -> int:
    """Pass over brackets that open or close something else, and over a side that goes on from a letter."""
    equals = next(index for index in range(start, end) if tokens[index].tag is Tag.EQUALS)
    depth = 0
    for index in reversed(range(start, equals)):
        depth += (tokens[index].tag is Tag.CLOSE) - (tokens[index].tag is Tag.OPEN)
        if depth < 0:
            return index + 1
    goes_on = start and tokens[start - 1].end == tokens[start].start and tokens[start - 1].text[-1].isalpha()
    return equals + 1 if depth or goes_on or matches(f"^[{_SIGNS}]", tokens[start:equals]) else start


def values_of(side: Tokens, is_nim: bool = False) -> set[Exact]:
    """Give what a calculation could come to, or nothing if it cannot be worked out."""
    numbers = tagged(side, Tag.NUMBER)
    if side[0].tag is Tag.EXTREME and numbers:
        extreme = {"max": max, "min": min}.get(side[0].word.removesuffix("imum"))
        return {extreme(number.value for number in numbers)} if extreme else set()
    signs = {token.word for token in without(side, Tag.NUMBER, Tag.OPEN, Tag.CLOSE)}
    if is_nim and numbers and signs <= {*cues.XOR, "^"} and all(number.text.isdecimal() for number in numbers):
        bases = (10, 2) if all(re.fullmatch("[01]+", number.text) for number in numbers) else (10,)
        return {reduce(xor, (int(number.text, base) for number in numbers)) for base in bases}
    if len(side) == 1:
        return {number.value for number in numbers}
    with suppress(FormulaError):
        if numbers and not isinstance(value := evaluate(parse(" ".join(map(_in_formula, side)), ())), Surd):
            return {value}
    return set()


def _in_formula(token: Token) -> str:
    if token.tag is not Tag.NUMBER or re.fullmatch(r"[-+\d./]+", token.text):
        return _IN_FORMULAS.get(token.tag, token.text)
    return f"-({-token.value})" if token.value < 0 else f"({token.value})"


def _is_false(tokens: Tokens) -> UnreadableError:
    return UnreadableError(f"{quoted(' '.join(token.text for token in tokens))} does not seem to be true.")
