"""The questions that any family can ask. Each function takes the key, and gives what a part returns.

`slips` names each mistake that feedback should recognise, with the answer that it gives. `words` lists, with spaces
between them, the units and other words that may stand beside an answer. `follows` gives follow-through credit.
"""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any

from generator.problems.following import Follows, links
from grader.answers.range import range_text
from grader.answers.roots import nearly, number_text
from grader.judges.blanks import Fill
from grader.judges.follow_through import Link
from grader.judges.formulas import GivenFormula, GivenFormulas
from grader.judges.general import RootValue, Value
from grader.judges.picks import PickOne, Picks
from grader.judges.ranges import GivenRange
from grader.judges.whose import Owner
from inputs.errors import InputError
from inputs.phrasing import listed, quoted
from solver.exact import Exact, simplest
from solver.formulas.equality import round_points, value_at
from solver.formulas.grammar import parse, parse_condition
from solver.formulas.printing import as_text
from solver.formulas.ranges import box_of, intervals_of
from solver.formulas.tidying import tidied
from solver.formulas.tree import Formula, Number, nodes
from solver.intervals import Interval
from solver.surds import Real, Surd, settled

_MOST_PLACES = 9
_USE_FRACTIONS = "Write Fraction(a, b) in place of a / b."


def _exact(value: Exact) -> Exact:
    if isinstance(value, float):
        raise InputError(f"the answer {value} is a float, which is not exact. {_USE_FRACTIONS}")
    if not isinstance(value, int | Fraction):
        raise InputError("a number has to be an int or a Fraction. Only `number` takes one with a square root.")
    return simplest(value)


def _real(value: Real) -> Real:
    return settled(value) if isinstance(value, Surd) else _exact(value)


def _without_floats(given: Formula) -> Formula:
    """Refuse the long decimal that an f-string makes of a float, since the exact answer would then be wrong."""
    for node in nodes(given):
        if isinstance(node, Number) and node.places > _MOST_PLACES:
            raise InputError(f"{as_text(node)} looks like a float, which is not exact. {_USE_FRACTIONS}")
    return given


def _numbers(
    name: str, given: Iterable[Exact] | Mapping[str, Exact], key: Mapping[str, Exact]
) -> tuple[tuple[Exact], ...]:
    """Give the numbers of a vector's key or slip, in the order of the key."""
    numbers = [given[each] for each in key] if isinstance(given, Mapping) else list(given)
    if len(numbers) != len(key):
        raise InputError(f"the slip {quoted(name)} needs a number for each of {listed(key)}.")
    return tuple((_exact(each),) for each in numbers)


def _picked(options: Iterable[str], right: Iterable[str], why_not: Mapping[str, str] | None) -> dict[str, Any]:
    """Give the fields that both kinds of pick have."""
    offered, key = tuple(options), (right,) if isinstance(right, str) else tuple(right)
    if not all(isinstance(each, str) for each in offered) or not set(key) <= set(offered):
        raise InputError("a pick's options have to be texts, and its right ones have to be among them.")
    objections = {name: reason for name, reason in (why_not or {}).items() if name not in key}
    return {"options": offered, "key": key, "objections": objections}


def _given(slips: Mapping[str, Any] | None) -> list[tuple[str, Any]]:
    """Leave out the slips that have no answer here."""
    return [(name, answer) for name, answer in (slips or {}).items() if answer is not None]


def _each(slips: Mapping[str, Any] | None) -> list[tuple[str, Any]]:
    """Give a slip once for each answer, where a list holds several that the same mistake can give."""
    return [(name, each) for name, given in _given(slips) for each in (given if isinstance(given, list) else [given])]


def owned_by(player: int | None, *namings: Iterable[str]) -> Owner:
    """Give the `owner` of a number. Each of `namings` has a name for each player, and the sheet's names come first."""
    return Owner(player, tuple(tuple(dict.fromkeys(names)) for names in zip(*namings, strict=True)))


def number(
    key: Real,
    *,
    slips: Mapping[str, Real | list[Real] | None] | None = None,
    follows: Follows = None,
    words: str = "",
    **details: Any,
) -> Value:
    """Ask for one number, which may have square roots."""
    key, wrong = _real(key), [(name, _real(answer)) for name, answer in _each(slips)]
    details |= {"key": nearly(key), "slips": tuple((name, nearly(answer)) for name, answer in wrong)}
    details |= {"follows": links(follows, for_number=True), "words": tuple(words.split())}
    if not any(isinstance(each, Surd) for each in (key, *(answer for _, answer in wrong))):
        return Value(**details)
    exact_slips = tuple((name, number_text(answer)) for name, answer in wrong)
    return RootValue(exact_key=number_text(key), exact_slips=exact_slips, **details)


def vector(
    key: Mapping[str, Exact],
    *,
    slips: Mapping[str, Iterable[Exact] | None] | None = None,
    feedback: Iterable[str] = (),
    words: str = "",
    **details: Any,
) -> Fill:
    """Ask for a number for each name. Each earns its share, and `feedback` may have a sentence for each."""
    if "follows" in details:
        raise InputError("a vector takes no `follows`. Ask for each number in a part of its own.")
    return Fill(
        names=(tuple(key),),
        key=_numbers("", key, key),
        hints=tuple(feedback) or ("",) * len(key),
        slips=tuple((name, _numbers(name, answer, key)) for name, answer in _given(slips)),
        words=tuple(words.split()),
        **details,
    )


def pick_one(
    options: Iterable[str],
    right: Iterable[str],
    *,
    why_not: Mapping[str, str] | None = None,
    slips: Mapping[str, str | list[str] | None] | None = None,
    words: str = "",
    **details: Any,
) -> PickOne:
    """Ask for any one of the `right` options, or for "none" if there are none. `why_not` has feedback by option."""
    wrong = tuple(_each(slips))
    return PickOne(**_picked(options, right, why_not), slips=wrong, words=tuple(words.split()), **details)


def pick_all(
    options: Iterable[str],
    right: Iterable[str],
    *,
    why_not: Mapping[str, str] | None = None,
    slips: Mapping[str, Iterable[str] | None] | None = None,
    words: str = "",
    **details: Any,
) -> Picks:
    """Ask for all the `right` options. Each wrong one cancels a right one."""
    wrong = tuple((name, tuple(answer)) for name, answer in _given(slips))
    return Picks(**_picked(options, right, why_not), slips=wrong, words=tuple(words.split()), **details)


def formula(
    key: str | Formula,
    variables: str | Iterable[str],
    *,
    slips: Mapping[str, str | Formula | None] | None = None,
    follows: Follows = None,
    words: str = "",
    **details: Any,
) -> GivenFormula:
    """Ask for a formula. Each of `variables` is a name or a range, as in "x, 0 <= y <= 150"."""
    stated = tuple(each.strip() for each in (variables.split(",") if isinstance(variables, str) else variables))
    box = box_of(stated)

    def standard(given: str | Formula) -> str:
        tidy = tidied(_without_floats(parse(given if isinstance(given, str) else as_text(given), box)))
        if all(value_at(tidy, point) is None for point in round_points(box)):
            raise InputError(
                f"{quoted(as_text(tidy))} has no value that can be worked out at the points that were tried. "
                'Correct it, or give the range of its variables, as in "0 < d < 1". The only roots that you can use '
                "are square roots and fourth roots."
            )
        return as_text(tidy)

    wrong = tuple((name, standard(answer)) for name, answer in _each(slips))
    return GivenFormula(
        key=standard(key), variables=stated, slips=wrong, follows=links(follows), words=tuple(words.split()), **details
    )


def formulas(
    keys: Mapping[str, tuple[str | Formula, str | Iterable[str]]],
    *,
    slips: Mapping[str, Iterable[str | Formula] | None] | None = None,
    follows: Mapping[str, Formula] | None = None,
    words: str = "",
    **details: Any,
) -> GivenFormulas:
    """Ask for a formula for each name, which `keys` gives with its variables. Each earns its share.

    A slip has a formula for each name, in order. `follows` has a rule for each name that depends on earlier answers.
    """
    judges = tuple(formula(*keys[name], follows=(follows or {}).get(name), words=words) for name in keys)

    def standard(slip: str, given: list[str | Formula]) -> tuple[str, ...]:
        if len(given) != len(keys):
            raise InputError(f"the slip {quoted(slip)} needs a formula for each of {listed(keys)}.")
        return tuple(formula(each, judge.variables).key for each, judge in zip(given, judges, strict=True))

    wrong = tuple((name, standard(name, list(answer))) for name, answer in _given(slips))
    rules = together(link for judge in judges for link in judge.follows)
    return GivenFormulas(names=tuple(keys), judges=judges, slips=wrong, follows=rules, **details)


def together(rules: Iterable[Link]) -> tuple[Link, ...]:
    """Give the one link of a question that keeps a rule for each of its names, or none if there are no rules."""
    parts = tuple(dict.fromkeys(part for rule in rules for part in rule.parts))
    return (Link("each", parts),) if parts else ()


def range_of(
    key: str | Formula,
    variable: str,
    *,
    slips: Mapping[str, str | Formula | None] | None = None,
    follows: Follows = None,
    words: str = "",
    **details: Any,
) -> GivenRange:
    """Ask for the values that meet the condition `key`, or are "all" or "none". `variable` is a name or a range."""
    (name,) = box_of((variable,))

    def standard(given: str | Formula) -> str:
        text = given if isinstance(given, str) else as_text(given)
        if text in ("all", "none"):
            return range_text((Interval(),) if text == "all" else (), name)
        return range_text(intervals_of(_without_floats(parse_condition(text, [name])), name), name)

    wrong = tuple((slip, standard(answer)) for slip, answer in _each(slips))
    details.setdefault(
        "explanations",
        {"open-closed-end": "Wrongly including or leaving out an endpoint. Check what happens at the endpoint itself."},
    )
    return GivenRange(
        key=standard(key), variable=variable, slips=wrong, follows=links(follows), words=tuple(words.split()), **details
    )
