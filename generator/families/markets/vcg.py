"""The Vickrey-Clarke-Groves mechanism: who gets what, who pays what, and why a false report does not pay."""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any, Self

from generator import api, settings
from generator.api import (
    InputError,
    Problem,
    Question,
    Stream,
    answer_to,
    label,
    number,
    part,
    pick_one,
    setting,
    table,
)
from generator.planting.vcg_markets import favourite, planted_market
from generator.problems import people
from generator.problems.course_words import with_words_of
from generator.problems.people import each_amount, in_json, working_out
from generator.problems.questions import owned_by
from generator.prose.composer import Phrase
from generator.prose.pieces import spans
from grader.issued.prose import Spans, TableFigure
from grader.judges.sharing import ItemOwners
from inputs.errors import at
from inputs.phrasing import quoted
from solver.exact import Exact
from solver.markets.vcg import KINDS, Amounts, Market, Outcome, items_in

LETTERS = "ABCDE"
_FIELDS = {"bundles": "items", "units": "units", "projects": "projects"}
_MOST = {"bidders": 6, "items": 4, "units": 6, "projects": 6}
_ROWS_SHOWN = 12
# A table of values with more letters in its heading is turned on its side.
_LETTERS_ACROSS = 60
_ORDINALS = ("1st", "2nd", "3rd", "4th", "5th", "6th")
_OWNER_WORDS = "item items bundle bidder gets get wins win receives give gives given sell sold both"
_WORDS = f"{people.MONEY} bidder bidders voter person total"


class Options(api.Settings):
    kind: str = setting(
        "bundles", api.one_of(*KINDS), 'Bids on "bundles" of items, identical "units", or public "projects"'
    )
    bidders: int = setting(3, api.whole(3, len(LETTERS)), "The number of bidders")
    goods: int = setting(3, api.whole(2, 4), "The number of items, units or projects. There can be at most 3 items")

    def check(self) -> None:
        if self.kind == "bundles" and self.goods > 3:
            raise InputError('goods: a drawn auction of bundles has 2 or 3 items. Lower it, or use kind = "units".')


def _bids(value: object, kind: str, goods: Sequence[str], size: int) -> dict[int, Exact]:
    """Read one bidder's numbers, by bundle, by unit or by project."""
    if kind == "projects":
        return dict(enumerate(people.amounts_for(value, goods)))
    if kind == "bundles":
        bids = {sum(1 << item for item in items): bid for items, bid in people.by_group(value, goods).items()}
    elif len(given := value if isinstance(value, list) else [value]) > size:
        raise InputError(f"it has {len(given)} numbers for {size} units. Give what each further unit adds.")
    else:
        bids = dict(enumerate(map(people.amount, given)))
    if min(bids.values(), default=0) < 0:
        raise InputError("a value is negative. Write 0 or more.")
    for bundle, bid in bids.items() if kind == "bundles" else ():
        if any(other & bundle == other and more > bid for other, more in bids.items()):
            name = " + ".join(goods[item] for item in items_in(bundle))
            raise InputError(f"{name} is worth less than a part of it. Raise its value, or leave it out.")
    return bids


def _read(source: object) -> "Mechanism":
    keys = people.keys_of(source)
    keys.allow_only((*_FIELDS.values(), "values", "misreport"))
    if len(kinds := [kind for kind, field in _FIELDS.items() if field in keys.left]) != 1:
        raise InputError('give just one of items = ["X", "Y"], units = 3 and projects = ["Park", "Pool"].')
    kind, field = kinds[0], _FIELDS[kinds[0]]
    goods = (
        ()
        if kind == "units"
        else keys.take(field, lambda each: people.names_in(each, 1 + (kind == "projects"), _MOST[field]), ())
    )
    size = len(goods) or keys.take(field, api.whole(1, _MOST[field]), 0)
    given = keys.require("values", settings.table, "values = { Ann = ..., Bob = ... }")
    with at("values"):
        names = people.names_in(dict(given), 2, _MOST["bidders"])
        if shared := [name for name in names if name.casefold() in map(str.casefold, goods)]:
            raise InputError(f"{quoted(shared[0])} is also among the {field}. Give it another name.")
    told = keys.take("misreport", settings.table, {})
    with at("misreport"):
        if len(told) > 1:
            raise InputError("it takes one bidder. Keep one.")
        liar = next((people.place_of(name, names) for name in told), 0)
    rows = []
    for place, bidders in (("values", given), ("misreport", told)):
        for name, value in bidders.items():
            with at(f"{place}: {name}"):
                rows.append(_bids(value, kind, goods, size))
    columns = sorted(
        {each for row in rows for each in row}, key=lambda n: (n.bit_count(), items_in(n)) if kind == "bundles" else n
    )
    values = tuple(tuple(row.get(column, 0) for column in columns) for row in rows)
    if not any(map(any, values[: len(names)])):
        raise InputError("values: they are all 0. Give some bidder a value.")
    market = Market(kind, size, values[: len(names)], tuple(columns) if kind == "bundles" else ())
    return Mechanism(names, goods, market, liar, values[-1] if told else ())


class Mechanism(Problem):
    """`goods` names the items or the projects. In the part `misreport`, the bidder `liar` gives `report` as her row."""

    name = "vcg"
    title = "The VCG mechanism"
    summary = "The efficient allocation and Clarke's pivot payments, for bundles, identical units or public projects"
    defaults = Options()
    default_parts = ("allocation", "total", "without", "payments")
    levels = {
        "easy": {"kind": "projects", "goods": 2, "parts": ["allocation", "total", "without", "payments"]},
        "medium": {"kind": "units", "parts": ["allocation", "payments", "revenue", "gains"]},
        "hard": {"bidders": 4, "parts": ["allocation", "without", "payments", "misreport"]},
    }
    read = staticmethod(_read)

    names: tuple[str, ...]
    goods: tuple[str, ...]
    market: Market
    liar: int
    report: Amounts

    @classmethod
    def draw(cls, options: Options, stream: Stream) -> Self:
        goods = "WXYZ" if options.goods == 4 else "XYZ"[: options.goods]
        planted = planted_market(options.kind, options.goods, options.bidders, stream)
        return cls(tuple(LETTERS[: options.bidders]), () if options.kind == "units" else tuple(goods), *planted)

    @classmethod
    def from_game(cls, game: Self, options: Options, stream: Stream) -> Self:
        return game

    def fits(self, options: Options) -> bool:
        return len(self.market.efficient) == 1 and self.market.revenue > 0 and len(self.true_gains) == 1

    @property
    def best(self) -> Outcome:
        return self.market.efficient[0]

    @property
    def won(self) -> Amounts:
        """Each bidder's value for the outcome that the key takes."""
        return self.market.values_in(self.best)

    @cached_property
    def told(self) -> Market:
        return self.market.reporting(self.liar, self.report)

    @cached_property
    def true_gains(self) -> set[Exact]:
        return self.market.true_gains(self.liar, self.told) if self.report else set()

    @property
    def _words(self) -> str:
        return with_words_of(_WORDS, self.style.currency)

    def _owners(self, outcome: Outcome) -> tuple[str, ...]:
        owners = {item: name for name, bundle in zip(self.names, outcome, strict=True) for item in items_in(bundle)}
        return tuple(owners.get(item, "") for item in range(self.market.size))

    @part("Any efficient allocation, or choice of project")
    def ask_allocation(self) -> Question:
        market = self.market
        if market.kind == "projects":
            return pick_one(
                self.goods,
                [self.goods[outcome[0]] for outcome in market.efficient],
                slips={"highest-single-value": self.goods[favourite(self.market)]},
                words="project build built efficient",
                several=len(market.efficient) > 1,
                maybe_none=False,
            )
        if market.kind == "units":
            words = "bidder bidders unit units gets get wins win receives"
            return each_amount(self.names, self.best, other_keys=market.efficient, words=words, rest_is_zero=True)
        return ItemOwners(
            places=dict.fromkeys(self.goods, self.names),
            keys=tuple(map(self._owners, market.efficient)),
            hints=tuple(self.say("misplaced", item) for item in self.goods),
            words=tuple(_OWNER_WORDS.split()),
        )

    @part("The largest total value")
    def ask_total(self) -> Question:
        slips = {"revenue-for-total": self.market.revenue}
        words = f"{self._words} welfare largest altogether"
        return number(self.market.total, slips=slips, words=words, owner=owned_by(None, self.names))

    @part("The largest total without each bidder in turn")
    def ask_without(self) -> Question:
        slips = {"allocation-not-redone": [self.market.total - own for own in self.won]}
        return each_amount(self.names, self.market.without, slips=slips, words=f"{self._words} without")

    @part("Each bidder's payment")
    def ask_payments(self) -> Question:
        market = self.market
        return each_amount(
            self.names,
            market.payments(self.best),
            other_keys=map(market.payments, market.efficient),
            slips={"own-value-paid": self.won, "gains-for-payments": market.gains},
            follows=[answer_to("without", n) - (market.total - own) for n, own in enumerate(self.won)],
            words=f"{self._words} pays pay payment payments tax",
            rest_is_zero=True,
        )

    @part("The sum of the payments")
    def ask_revenue(self) -> Question:
        first, *others = (answer_to("payments", n) for n in self.market.bidders)
        slips = {"own-value-paid": self.market.total}
        words, owner = f"{self._words} revenue seller altogether", owned_by(None, self.names)
        return number(self.market.revenue, slips=slips, follows=sum(others, first), words=words, owner=owner)

    @part("Each bidder's gain")
    def ask_gains(self) -> Question:
        market = self.market
        return each_amount(
            self.names,
            market.gains,
            slips={"payment-left-out": self.won, "payments-for-gains": market.payments(self.best)},
            follows=[own - answer_to("payments", n) for n, own in enumerate(self.won)],
            words=f"{self._words} gains gain gets get surplus",
            rest_is_zero=True,
        )

    @part("What a false report would gain a bidder", needs="a misreport that leaves one answer")
    def ask_misreport(self) -> Question | None:
        if len(self.true_gains) != 1:
            return None
        slips = {"reported-value-used": self.told.gains[self.liar], "report-ignored": self.market.gains[self.liar]}
        words = f"{self._words} gain gains surplus {self.names[self.liar].lower()}"
        return number(min(self.true_gains), slips=slips, words=words, owner=owned_by(self.liar, self.names))

    def obstacle(self, name: str) -> str:
        return "her gain depends on how a tie is broken" if self.report else "the game has no misreport"

    def shortcuts(self) -> api.Shortcuts:
        market, payments = self.market, self.market.payments(self.best)
        highest = max(market.bidders, key=lambda bidder: max(market.values[bidder]))
        is_top = (
            self.best[0] == favourite(self.market) if market.kind == "projects" else self.won[highest] == market.total
        )
        return {
            "allocation": {"all as the highest number says": is_top},
            "payments": {"each pays her value": payments == self.won, "nobody pays": not any(payments)},
            "misreport": {"no gain": self.true_gains == {0}},
        }

    def difficulty(self) -> dict[str, int]:
        rows = self.market.values
        return {"bidders": len(rows), "columns": len(rows[0]), "values": sum(sum(map(bool, row)) for row in rows)}

    def got(self, share: int) -> Spans:
        """Word what a bidder gets."""
        if self.market.kind == "projects":
            return spans(label(self.goods[share]))
        if self.market.kind == "units" or not share:
            return spans(f"{share} unit{'s' * (share > 1)}" if share else "nothing")
        return spans(*(piece for item in items_in(share) for piece in (" + ", label(self.goods[item]))))[1:]

    def values_table(self, rows: dict[str, Amounts]) -> TableFigure:
        market, width = self.market, range(len(self.market.values[0]))
        units = [f"{_ORDINALS[n]} unit" for n in width] if market.kind == "units" else []
        blank = "–" if market.kind == "bundles" else 0
        heading = [
            "Person" if market.kind == "projects" else "Bidder",
            *(units or map(self.got, market.bundles or width)),
        ]
        lines = [heading, *([label(name), *(each or blank for each in row)] for name, row in rows.items())]
        letters = sum(len(span.text) for cell in heading for span in spans(cell))
        return table(lines if letters <= _LETTERS_ACROSS else zip(["", *heading[1:]], *lines[1:], strict=True))

    def comparison(self, market: Market, absent: int | None = None) -> TableFigure:
        """Set out the best of the outcomes that need comparing, each with its sum."""
        present = [bidder for bidder in market.bidders if bidder != absent]
        outcomes = market.contenders(absent)[:_ROWS_SHOWN]
        rows = []
        for outcome in outcomes:
            counted = [n for n in present if outcome[n] or market.kind == "projects"]
            shares = [piece for n in counted for piece in (", ", self.got(outcome[n]), " to ", label(self.names[n]))]
            told = self.got(outcome[0]) if market.kind == "projects" else spans(*shares[1:]) or "Nothing is sold"
            rows.append([told, working_out(market.values_in(outcome)[n] for n in counted)])
        totals = [sum(market.values_in(outcome)[n] for n in present) for outcome in outcomes]
        heading = ["Project" if market.kind == "projects" else "Allocation", "Total value"]
        return table([heading, *rows], [(totals.index(max(totals)) + 1, 1)])

    def highest(self, market: Market, absent: int | None = None) -> list[Exact]:
        """Give the highest values for single units, as many as there are units."""
        values = (each for bidder, row in enumerate(market.values) if bidder != absent for each in row)
        return sorted(values, reverse=True)[: market.size]

    def working(self) -> dict[str, object]:
        rows = (*self.market.values, self.report)
        return {
            "labels": list(map(label, self.names)),
            "kind": self.market.kind,
            "is_falling": self.market.kind == "units" and all(a >= b for row in rows for a, b in pairwise(row)),
            "rows": dict(zip(self.names, self.market.values, strict=True)),
            "rows_shown": _ROWS_SHOWN,
            "working_out": working_out,
            "share": lambda got: Phrase(self.got(got)),
        }

    def export(self) -> dict[str, Any]:
        market = self.market

        def bids(row: Amounts) -> object:
            bundles = (" + ".join(self.goods[item] for item in items_in(each)) for each in market.bundles)
            pairs = zip(bundles, in_json(row), strict=False)
            return {name: bid for name, bid in pairs if bid} if market.bundles else in_json(row)

        game = {_FIELDS[market.kind]: list(self.goods) or market.size}
        values = {"values": dict(zip(self.names, map(bids, market.values), strict=True))}
        return {
            "game": game | values | ({"misreport": {self.names[self.liar]: bids(self.report)}} if self.report else {})
        }
