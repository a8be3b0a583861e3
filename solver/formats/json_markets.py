"""A matching market as a table: the lists of two sides, and perhaps some matchings to ask about."""

from collections.abc import Sequence
from dataclasses import dataclass

from inputs.errors import InputError, at, unknown
from inputs.phrasing import quoted
from solver.markets.matching import SIDES, Market, Matching, as_matching

MOST_MEMBERS = 8
MOST_CANDIDATES = 6
_LONGEST_NAME = 20
_NO_SIDES = ("matching", "candidates", "title", "name", "source", "comment", "description")
_EXAMPLE = 'students = { A = "X, Y", B = "Y, X" } and firms = { X = "B, A", Y = "A, B" }'


@dataclass(frozen=True)
class MarketCase:
    """A market, with a `matching` whose blocking pairs are sought, and `candidates` that may be stable."""

    market: Market
    matching: Matching | None = None
    candidates: tuple[Matching, ...] = ()


def market_from_json(source: object) -> MarketCase:
    """Read a market. Any two fields but the known ones are its sides, in the order written."""
    fields = source.get("game", source) if isinstance(source, dict) else None
    fields = fields if isinstance(fields, dict) else {}
    sides = [key for key in fields if key not in _NO_SIDES]
    if len(sides) > len(SIDES):
        raise unknown("field", next((key for key in sides if not isinstance(fields[key], dict)), sides[2]), _NO_SIDES)
    if len(sides) < len(SIDES):
        raise InputError(f"give each of the two sides a table with its members' preference lists, as in {_EXAMPLE}.")
    members, lists = [], []
    for side in sides:
        with at(side):
            if not isinstance(fields[side], dict) or not 2 <= len(fields[side]) <= MOST_MEMBERS:
                raise InputError(
                    f"a side needs from 2 to {MOST_MEMBERS} members, each with a preference list, as in {_EXAMPLE}."
                )
            members.append(tuple(map(_name, fields[side])))
    everybody = [name.casefold() for name in (*members[0], *members[1])]
    if twice := [name for name in (*members[0], *members[1]) if everybody.count(name.casefold()) > 1]:
        one, other, *_ = (quoted(name) for name in twice if name.casefold() == twice[0].casefold())
        if one == other:
            raise InputError(f"two members are called {one}. Give each a name of its own.")
        raise InputError(
            f"{one} and {other} count as the same name, since capitals are ignored in answers. Give one side other "
            "names, such as X, Y and Z."
        )
    for side, others in zip(sides, members[::-1], strict=True):
        with at(side):
            lists.append(tuple(_list(name, own, others) for name, own in fields[side].items()))
    market = Market((_name(sides[0]), _name(sides[1])), (members[0], members[1]), (lists[0], lists[1]))
    if not market.acceptable:
        raise InputError("no two members are on each other's lists, so nobody can be matched. Add names to the lists.")
    with at("matching"):
        matching = _matching(fields["matching"], market) if "matching" in fields else None
    with at("candidates"):
        candidates = _candidates(fields["candidates"], market) if "candidates" in fields else ()
    return MarketCase(market, matching, candidates)


def market_to_json(case: MarketCase) -> dict[str, object]:
    market = case.market

    def named(matching: Matching) -> dict[str, str]:
        return {market.members[0][a]: market.members[1][b] for a, b in matching}

    fields: dict[str, object] = {}
    for side in SIDES:
        lists = ([market.members[1 - side][other] for other in own] for own in market.lists[side])
        fields[market.sides[side]] = dict(zip(market.members[side], lists, strict=True))
    if case.matching is not None:
        fields["matching"] = named(case.matching)
    return fields | ({"candidates": list(map(named, case.candidates))} if case.candidates else {})


def _name(value: object) -> str:
    name = " ".join(str(value).split())
    if type(value) not in (str, int) or not 0 < len(name) <= _LONGEST_NAME or not name.isprintable():
        raise InputError(f"{quoted(value)} is not a valid name. Give a name of 1 to {_LONGEST_NAME} characters.")
    return name


def _position(value: object, names: Sequence[str]) -> int:
    if (name := _name(value)) not in names:
        raise unknown("member of that side called", name, names)
    return names.index(name)


def _list(owner: str, value: object, others: Sequence[str]) -> tuple[int, ...]:
    with at(owner):
        if isinstance(value, str):
            value = value.replace(">", ",").split(",") if value.strip() else []
        if not isinstance(value, list):
            raise InputError(f'list the partners from best to worst, as in "{others[1]}, {others[0]}".')
        positions = tuple(_position(each, others) for each in value)
        if len(set(positions)) < len(positions):
            raise InputError("the list names somebody twice. Name each partner once.")
        return positions


def _matching(value: object, market: Market) -> Matching:
    first, second = market.members
    if not isinstance(value, dict) or not value:
        raise InputError(f'give each member\'s partner, as in {{ "{first[0]}" = "{second[0]}" }}.')
    side = int(_name(next(iter(value))) in second)
    pairs = {_position(a, market.members[side]): _position(b, market.members[1 - side]) for a, b in value.items()}
    if len(set(pairs.values())) < len(value):
        raise InputError("somebody has two partners. Give each member at most one partner.")
    return as_matching(pairs.items(), side)


def _candidates(value: object, market: Market) -> tuple[Matching, ...]:
    if not isinstance(value, list) or not 2 <= len(value) <= MOST_CANDIDATES:
        raise InputError(f"give a list of 2 to {MOST_CANDIDATES} matchings.")
    matchings = []
    for number, each in enumerate(value, 1):
        with at(f"matching {number}"):
            matchings.append(_matching(each, market))
    return tuple(matchings)
