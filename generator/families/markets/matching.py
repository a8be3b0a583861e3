"""Stable matchings between two sides, and deferred acceptance."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from typing import Any, Self

from generator import api
from generator.api import InputError, Problem, Stream, first_found, label, number, part, pick_all, setting, table
from generator.planting.climbing import climbed
from generator.prose.pieces import spans
from grader.answers.pairs import Pairs, Partners
from grader.answers.subset import Subset
from grader.issued.prose import Spans, TableFigure
from grader.judges.matchings import BlockingPairs, Rejected, StableMatching, instability
from grader.reading.names import Names
from inputs.phrasing import ordinals, quoted
from solver.formats.json_markets import MarketCase, market_from_json, market_to_json
from solver.markets.matching import SIDES, Market, Matching, Round, partners

CANDIDATES = 4
_STUDENTS, _FIRMS = "ABCDEF", "UVWXYZ"
# For each size, how many proposals are rejected when the first side proposes, and when the second does.
_REJECTIONS = {3: (2, 1), 4: (4, 2), 5: (5, 4), 6: (7, 7)}
# The numbers of rounds over which the first side's rejections may be spread.
_ROUNDS = {3: (2, 3, 3), 4: (3, 4, 5), 5: (3, 4, 5, 6), 6: (4, 5, 6, 7)}
_STEPS = 150


class Options(api.Settings):
    members: int = setting(4, api.whole(3, len(_STUDENTS)), "The number of members on each side")


def _rejections(rounds: list[Round]) -> int:
    return sum(len(each.rejected) for each in rounds)


def _market(size: int, length: int, stream: Stream) -> Market | None:
    """Draw lists on which the two sides' proposals take a set amount of work, and end with different matchings.

    The first side's proposals take `length` rounds. Give None if this attempt fails.
    """
    members, work = (tuple(_STUDENTS[:size]), tuple(_FIRMS[-size:])), _REJECTIONS[size]
    # On these sides, taking acceptances as final has to go wrong. Three members leave little room for that.
    deferring = SIDES if size > 3 else SIDES[: length - 2]

    def changed(market: Market) -> Market:
        lists = list(map(list, market.lists))
        lists[stream.below(2)][stream.below(size)] = tuple(stream.shuffled(range(size)))
        return replace(market, lists=(tuple(lists[0]), tuple(lists[1])))

    def distance(market: Market) -> int:
        first, second = map(market.rounds, SIDES)
        if far := abs(_rejections(first) - work[0]) + abs(_rejections(second) - work[1]) + abs(len(first) - length):
            return 3 + far
        ends = list(map(market.outcome, SIDES))
        return (ends[0] == ends[1]) + sum(ends[side] == market.outcome(side, deferred=False) for side in deferring)

    first, second = (tuple(tuple(stream.shuffled(range(size))) for _ in range(size)) for _ in SIDES)
    market, far = climbed(Market(("students", "firms"), members, (first, second)), changed, distance, _STEPS)
    return None if far else market


def _completed(case: MarketCase, stream: Stream) -> MarketCase:
    """Draw the matchings that a case lacks. They have as many pairs as can be found.

    Unstable candidates look as good as the stable ones, by their total rank.
    """
    market = case.market
    pool = stream.shuffled(market.nearby())
    blocks = {matching: len(market.blocking_pairs(matching)) for matching in pool}
    matching, wanted = case.matching, stream.between(1, 3)
    if matching is None:
        matching = min(pool, key=lambda each: (not blocks[each], -len(each), abs(blocks[each] - wanted)))
    stable = [each for each in pool if not blocks[each]][: stream.between(1, 2)]
    ranks = [market.total_rank(each) for each in stable]
    unstable = [each for each in pool if blocks[each] and each != matching]
    unstable.sort(key=lambda each: (-len(each), min(abs(market.total_rank(each) - rank) for rank in ranks)))
    drawn = tuple(stream.shuffled([*stable, *unstable][:CANDIDATES])) if unstable else ()
    return MarketCase(market, matching, case.candidates or drawn)


class Matchmaking(Problem):
    name = "matching"
    title = "Stable matching"
    summary = "Deferred acceptance from either side, blocking pairs, and stable matchings"
    defaults = Options()
    default_parts = ("blocking", "first_proposes", "second_proposes")
    giveaways = {
        ("which_stable", name): "it prints a stable matching, which is often an outcome of deferred acceptance"
        for name in ("first_proposes", "second_proposes", "any_stable")
    }
    levels = {
        "easy": {"members": 3, "parts": ["blocking", "rejected", "any_stable"]},
        "medium": {},
        "hard": {"members": 5, "parts": ["blocking", "which_stable", "rounds"]},
    }

    game: MarketCase

    @staticmethod
    def read(source: object) -> MarketCase:
        case = market_from_json(source)
        names, proposers = Pairs.names_in(case.market, ""), case.market.members[0]
        for answer_type in (Pairs(names), Partners(names)):
            for a, b in answer_type.options:
                is_clear = Subset(Names((proposers,)), proposers).reads_back((proposers[a],))
                if not (is_clear and answer_type.reads_back(((a, b),))):
                    pair = quoted(answer_type.text((a, b)), 50)
                    raise InputError(f"{pair} could be misread in an answer. Name the members with letters or words.")
        return case

    @classmethod
    def draw(cls, options: Options, stream: Stream) -> Self:
        length = stream.choice(_ROUNDS[options.members])
        return cls(_completed(MarketCase(first_found(lambda: _market(options.members, length, stream))), stream))

    @classmethod
    def from_game(cls, game: MarketCase, options: Options, stream: Stream) -> Self:
        return cls(_completed(game, stream))

    def fits(self, options: Options) -> bool:
        market, (first, second) = self.market, self.outcomes_by_side
        is_even = tuple(_rejections(market.rounds(side)) for side in SIDES) == _REJECTIONS[options.members]
        has_choices = len(self.game.candidates) == CANDIDATES and not market.is_stable(self.given)
        return is_even and has_choices and first != second and market.is_stable(first) and market.is_stable(second)

    @property
    def market(self) -> Market:
        return self.game.market

    @property
    def given(self) -> Matching:
        return self.game.matching or ()

    @cached_property
    def outcomes_by_side(self) -> list[Matching]:
        return list(map(self.market.outcome, SIDES))

    @cached_property
    def candidates_by_name(self) -> dict[str, Matching]:
        return {f"M{n}": matching for n, matching in enumerate(self.game.candidates, 1)}

    @cached_property
    def stable_names(self) -> list[str]:
        return [name for name, matching in self.candidates_by_name.items() if self.market.is_stable(matching)]

    @part("All blocking pairs of a given matching")
    def ask_blocking(self) -> api.Question:
        market, key = self.market, self.market.blocking_pairs(self.given)
        one_sided = sorted({pair for side in SIDES for pair in market.wanted(self.given, side)})
        slips = [("one-side-checked", market.wanted(self.given, side)) for side in SIDES]
        traps = (("one-side-checked", tuple(one_sided)),)
        contrary = ("stable",) if key else ("unstable",)
        return BlockingPairs(
            market=market, matching=self.given, key=key, slips=tuple(slips), traps=traps, contrary=contrary
        )

    def _proposals(self, side: int) -> api.Question:
        slips = (
            ("other-side-proposes", self.outcomes_by_side[1 - side]),
            ("acceptance-taken-as-final", self.market.outcome(side, deferred=False)),
        )
        return StableMatching(market=self.market, key=self.outcomes_by_side[side], slips=slips)

    @part("The outcome of deferred acceptance when the first side proposes")
    def ask_first_proposes(self) -> api.Question:
        return self._proposals(0)

    @part("The outcome when the second side proposes")
    def ask_second_proposes(self) -> api.Question:
        return self._proposals(1)

    @part("Who is rejected in the first round, when the first side proposes")
    def ask_rejected(self) -> api.Question:
        names, (opening, *later) = self.market.members[0], self.market.rounds(0)
        key = tuple(names[member] for member in opening.rejected)
        ever = tuple(name for n, name in enumerate(names) if any(n in each.rejected for each in (opening, *later)))
        side = self.market.sides[0].lower()
        return Rejected(
            options=names,
            key=key,
            objections={name: self.say("not_rejected", name) for name in names if name not in key},
            slips=(("later-rounds-counted", ever),) if ever != key else (),
            words=("rejected", side, side.removesuffix("s")),
        )

    @part("The number of rounds, when the first side proposes")
    def ask_rounds(self) -> api.Question:
        rounds = self.market.rounds(0)
        slips = {
            "last-round-left-out": None if rounds[-1].rejected else len(rounds) - 1,
            "proposals-counted": sum(len(each.proposals) for each in rounds),
        }
        return number(len(rounds), slips=slips, words="rounds round takes")

    @part("Any stable matching")
    def ask_any_stable(self) -> api.Question:
        hasty = [self.market.outcome(side, deferred=False) for side in SIDES]
        slips = tuple(("acceptance-taken-as-final", each) for each in hasty if not self.market.is_stable(each))
        return StableMatching(market=self.market, key=self.outcomes_by_side[0], is_any=True, slips=slips)

    @part("Which of some matchings are stable", needs="candidates, or a market with more matchings")
    def ask_which_stable(self) -> api.Question | None:
        if not (named := self.candidates_by_name):
            return None
        return pick_all(
            named,
            self.stable_names,
            why_not={name: f"In {name}, {instability(self.market, matching)}" for name, matching in named.items()},
            spellings={name: (name[1:], f"matching {name[1:]}") for name in named},
            words="stable matching matchings",
            contrary=("blocked", "blocking") if self.stable_names else (),
        )

    def shortcuts(self) -> api.Shortcuts:
        market, named = self.market, self.candidates_by_name
        best = [name for name in named if market.total_rank(named[name]) == min(map(market.total_rank, named.values()))]
        found = {
            name: {"no acceptance is undone": market.outcome(side, deferred=False) == self.outcomes_by_side[side]}
            for side, name in enumerate(("first_proposes", "second_proposes"))
        }
        return found | {"which_stable": {"the best total rank": best == self.stable_names}}

    def difficulty(self) -> dict[str, int]:
        proposals = sum(len(each.proposals) for side in SIDES for each in self.market.rounds(side))
        return {"members": sum(map(len, self.market.members)), "proposals": proposals}

    def _named(self, side: int, members: Iterable[int], empty: str = "nobody") -> Spans:
        """Name some members of a side, with commas between them."""
        names = [each for member in members for each in (", ", label(self.market.members[side][member]))]
        return spans(*names[1:]) or spans(empty)

    def _lists_table(self, side: int) -> TableFigure:
        lists = self.market.lists[side]
        width = max(map(len, lists))
        rows = [
            [self._named(side, [member]), *(self._named(1 - side, own[n : n + 1], "") for n in range(width))]
            for member, own in enumerate(lists)
        ]
        heading = self.market.sides[side]
        return table([[heading[0].upper() + heading[1:], *(ordinals(n + 1)[1] for n in range(width))], *rows])

    def _rounds_table(self, side: int) -> TableFigure:
        """Show, under each receiver, the proposer that it holds and then any that it rejects."""
        rounds, receivers = self.market.rounds(side), range(len(self.market.members[1 - side]))
        rows: list[list[object]] = [["Round", *(self._named(1 - side, [b]) for b in receivers)]]
        asked: dict[int, int] = {}
        for count, each in enumerate(rounds, 1):
            asked |= each.proposals
            rows.append([count])
            for b in receivers:
                held = self._named(side, [each.held[b]] if b in each.held else [], "")
                rejected = self._named(side, [a for a in each.rejected if asked[a] == b], "")
                rows[-1].append(spans(held, " (" if held else "(", rejected, ")") if rejected else held)
        return table(rows)

    def _checks_table(self, matching: Matching) -> TableFigure:
        """Go through the first side, with the partners that each prefers, and those of them who feel the same."""
        now, wanted = partners(matching, 0), self.market.wanted(matching, 0)
        blocking = self.market.blocking_pairs(matching)
        rows = [
            [
                self._named(0, [a]),
                self._named(1, [now[a]] if a in now else []),
                *(self._named(1, [b for b in own if (a, b) in pairs]) for pairs in (wanted, blocking)),
            ]
            for a, own in enumerate(self.market.lists[0])
        ]
        return table([["", "Partner", "Would prefer", "Who would gain too"], *rows])

    def working(self) -> dict[str, object]:
        return {
            "names": [list(map(label, members)) for members in self.market.members],
            "partners": partners,
            "lists_table": self._lists_table,
            "rounds_table": self._rounds_table,
            "checks_table": self._checks_table,
        }

    def export(self) -> dict[str, Any]:
        return {"game": market_to_json(self.game)}
