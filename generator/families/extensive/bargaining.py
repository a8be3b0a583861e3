"""Bargaining: the ultimatum game, alternating offers, and the pirates."""

from collections.abc import Callable
from fractions import Fraction
from itertools import pairwise
from math import lcm
from typing import Any, Self

from msgspec.structs import replace

from generator import api
from generator.api import InputError, Problem, Range, Stream, answer_to, closest, number, part, setting, table
from generator.planting.odds import different
from generator.problems.contents import as_json
from generator.problems.course_words import with_words_of
from generator.problems.questions import owned_by
from generator.settings import Numbers, Spaced, check_suited, numbers
from grader.judges.whose import Owner
from inputs.phrasing import ordinals, possessive, quoted
from solver.exact import Exact, exact, plain
from solver.extensive.bargaining import Alternating, Bargain, Deal, Pirates, Ultimatum

LARGEST_PIE, MOST_ROUNDS, MOST_PIRATES, WIDEST_MARGIN = 1000, 5, 7, 9

_OFFERS_LISTED = 5
_LEAST_SURPLUS, _LEAST_UNDISCOUNTED_PIE = 8, 10
_ULTIMATUM_PIES, _SHRINKING_PIES, _PIRATE_PIES = Range(30, 150), Range(60, 200), Range(60, 200)
_DISCOUNTS = sorted({Fraction(n, d) for d in (3, 4, 5, 6, 8, 10) for n in range(d // 2, d) if 5 * n >= 2 * d})
_OWN_OPTIONS = {
    "ultimatum": ("pie", "fallback", "margins"),
    "shrinking": ("pie", "pies"),
    "discounting": ("pie", "discounts"),
    "pirates": ("pie", "margins"),
}
_COINS = "coin coins gold pound pounds dollar dollars $ £"
_KEEPING = f"{_COINS} keep keeps proposer pirate first player"
_OFFERING = f"{_COINS} offer offers offering"


def discounts(value: object) -> Spaced[Exact]:
    factors = [exact(piece) for piece in str(value)[:100].replace(",", " ").split()]
    if len(factors) not in (1, 2) or not all(0 < factor < 1 and factor.denominator <= 100 for factor in factors):
        raise InputError(
            f"{quoted(value)} is not valid. Write one or two numbers between 0 and 1, with denominators up to 100, "
            'such as "0.9" or "3/4 1/2".'
        )
    return Spaced((factors[0], factors[-1]))


class Options(api.Settings):
    kind: str = setting(
        "shrinking",
        api.one_of(*_OWN_OPTIONS),
        "ultimatum, pirates, or alternating offers with a shrinking pie or with discounting",
    )
    rounds: int = setting(4, api.whole(2, MOST_ROUNDS), "The rounds of alternating offers")
    pirates: int = setting(5, api.whole(3, MOST_PIRATES), "The number of pirates")
    tie_passes: bool = setting(True, api.flag, "Whether a tied vote of the pirates passes")
    pie: int | None = setting(None, api.whole(1, LARGEST_PIE), "Your own amount to divide")
    pies: Numbers | None = setting(
        None, numbers(1, LARGEST_PIE, 2, MOST_ROUNDS), 'Your own shrinking pie in each round, such as "100 25"'
    )
    discounts: Spaced[Exact] | None = setting(None, discounts, 'Your own discount factors, such as "0.9" or "3/4 1/2"')
    fallback: int | None = setting(None, api.whole(0, 20), "What refusing an ultimatum pays the responder")
    margins: Numbers | None = setting(
        None,
        numbers(0, WIDEST_MARGIN, 1, MOST_PIRATES - 1),
        "The gain that wins a yes: 1 if the indifferent say no, 0 if yes, or a number for each pirate but the first",
    )

    @property
    def is_fixed(self) -> bool:
        """An ultimatum is never fixed, as its chances of acceptance are always drawn."""
        return self.kind != "ultimatum" and bool(self.pies or (self.pie and (self.discounts or self.margins)))

    def check(self) -> None:
        check_suited(self, "kind", _OWN_OPTIONS)
        if self.pies and self.pie:
            raise InputError("pies: it gives the first pie too. Remove pie.")
        if self.pie and self.pie < _LEAST_UNDISCOUNTED_PIE and self.kind != "discounting":
            raise InputError(
                f'pie: one so small needs kind = "discounting". Raise pie to {_LEAST_UNDISCOUNTED_PIE} or more.'
            )
        if self.pies and list(self.pies) != sorted(set(self.pies), reverse=True):
            raise InputError('pies: each has to be smaller than the one before, as in "100 60 25".')
        if self.kind == "ultimatum":
            if self.margins not in (None, (0,), (1,)):
                raise InputError("margins: in an ultimatum, write 0 if an indifferent responder accepts, or else 1.")
            if self.pie and self.pie < (least := (self.fallback or 0) + _LEAST_SURPLUS):
                raise InputError(
                    f"pie: too little is left after the fallback. Raise pie to {least}, or lower fallback."
                )
        if self.kind == "pirates":
            _check_pirates(self)


def _own_crew(options: Options, margins: Numbers, pie: int) -> Pirates:
    return Pirates(pie, tuple(margins) * (options.pirates - 1 if len(margins) == 1 else 1), options.tie_passes)


def _check_pirates(options: Options) -> None:
    if not options.margins:
        if options.pie and options.pie < _PIRATE_PIES.low:
            raise InputError(f"pie: drawn margins need {_PIRATE_PIES.low} coins or more. Raise pie, or give margins.")
    elif len(options.margins) not in (1, options.pirates - 1):
        raise InputError(f"margins: give one number, or {options.pirates - 1}: one for each pirate but the first.")
    elif not _own_crew(options, options.margins, options.pie or _PIRATE_PIES.low).is_decided:
        raise InputError(
            "margins: with these, the first pirate is doomed or a later one has several best splits, so the question "
            "has no single answer. Change margins, raise pie, or have fewer pirates."
        )


def _ultimatum(options: Options, stream: Stream) -> Ultimatum:
    pie = options.pie or stream.between(*_ULTIMATUM_PIES)
    fallback = stream.between(2, pie // 5) if options.fallback is None else options.fallback
    margin = options.margins[0] if options.margins else stream.below(2)
    offers, place = Range(fallback + 1, fallback + (pie - fallback) * 2 // 3), stream.below(_OFFERS_LISTED)

    def attempt() -> Ultimatum:
        twentieths = sorted(different(_OFFERS_LISTED, Range(stream.between(1, 14), 20), stream))
        amounts = sorted(different(_OFFERS_LISTED, offers, stream))
        return Ultimatum(pie, fallback, margin, tuple(zip(amounts, (5 * n for n in twentieths), strict=True)))

    return closest(
        attempt,
        lambda game: game.best_offers[0] != game.accepted[place][0],
        100,
        lambda game: len(game.best_offers) == 1,
    )


def _shrinking(options: Options, stream: Stream) -> Alternating:
    if options.pies:
        return Alternating(tuple(options.pies))
    pie = options.pie or stream.between(*_SHRINKING_PIES)
    later = Range(pie // 10, pie - 1)
    return closest(
        lambda: Alternating((pie, *sorted(different(options.rounds - 1, later, stream), reverse=True))),
        _lucky_slips,
        20,
    )


def _discounting(options: Options, stream: Stream) -> Alternating:
    """Draw a pie that makes every offer a whole number, if any pie can."""

    def attempt() -> Alternating:
        first, second = options.discounts or stream.shuffled(_DISCOUNTS)[:2]
        unit = lcm(*(offer.denominator for offer in Alternating((1,) * options.rounds, (first, second)).offers))
        step = unit if unit < LARGEST_PIE else 100
        pie = options.pie or step * stream.between(-(-20 // step), (LARGEST_PIE - 1) // step)
        return Alternating((pie,) * options.rounds, (first, second))

    return closest(attempt, lambda game: _lucky_slips(game) + any(x.denominator > 1 for x in game.offers), 60)


def _pirates(options: Options, stream: Stream) -> Pirates:
    pie = options.pie or stream.between(*_PIRATE_PIES)
    if options.margins:
        return _own_crew(options, options.margins, pie)
    as_in_the_puzzle = stream.chance(1, options.pirates - 1)

    def attempt() -> Pirates:
        margins = tuple(stream.between(1, WIDEST_MARGIN) for _ in range(options.pirates - 1))
        return Pirates(pie, margins, options.tie_passes)

    return closest(
        attempt,
        lambda game: _lucky_slips(game) + (_pays_every_second(game) != as_in_the_puzzle),
        30,
        lambda game: game.is_decided and game.has_one_split,
    )


def _pays_every_second(game: Pirates) -> bool:
    return all((coins > 0) == (place % 2 == 0) for place, coins in enumerate(game.split))


_PLANTERS: dict[str, Callable[[Options, Stream], Deal]] = {
    "ultimatum": _ultimatum,
    "shrinking": _shrinking,
    "discounting": _discounting,
    "pirates": _pirates,
}


def _slips(game: Deal) -> dict[str, Exact]:
    """Give what the first proposer would keep, after each mistake."""
    if isinstance(game, Ultimatum):
        slips: dict[str, Exact] = {"indifferent-responder-misread": replace(game, margin=1 - game.margin).keeps}
        return slips | ({"fallback-ignored": replace(game, fallback=0).keeps} if game.fallback else {})
    if isinstance(game, Pirates):
        other = replace(game, tie_passes=not game.tie_passes)
        return {"tied-vote-misread": other.keeps} if other.is_decided else {}
    slips = {"offer-given-for-share": game.offers[0]}
    if len(game.pies) > 2:
        slips["looked-one-round-ahead"] = replace(game, pies=game.pies[:2]).keeps
    if len(set(game.discounts)) > 1:
        slips["proposers-discount-used"] = replace(game, discounts=game.discounts[::-1]).keeps
    return slips


def _lucky_slips(game: Alternating | Pirates) -> int:
    return list(_slips(game).values()).count(game.keeps)


def _weighted(part: str, *weights: int) -> Any:
    """Stand for the sum of the student's numbers in `part`, each times its weight."""
    return sum(weight * answer_to(part, position) for position, weight in enumerate(weights))


class Bargaining(Problem):
    name = "bargaining"
    title = "Bargaining"
    summary = "Who gets what in an ultimatum, in alternating offers and among the pirates"
    defaults = Options()
    default_parts = ("keeps", "best_offer|offers|split")
    levels = {
        "easy": {"kind": "ultimatum"},
        "medium": {"kind": "discounting", "rounds": 3, "parts": ["keeps", "offers", "endless"]},
        "hard": {"kind": "pirates", "tie_passes": [True, False]},
    }

    bargain: Bargain

    @classmethod
    def draw(cls, options: Options, stream: Stream) -> Self:
        return cls(Bargain(_PLANTERS[options.kind](options, stream)))

    def fits(self, options: Options) -> bool:
        game = self.deal
        if isinstance(game, Ultimatum):
            return game.keeps > 0 and len(game.best_offers) == 1
        if isinstance(game, Pirates):
            return game.is_decided and len(game.letters) == options.pirates
        has_rounds = len(game.pies) == options.rounds
        return has_rounds and all(0 <= offer < pie for offer, pie in zip(game.offers, game.pies, strict=True))

    @property
    def deal(self) -> Deal:
        return self.bargain.game

    @part("What the first proposer keeps")
    def ask_keeps(self) -> api.Question:
        game, follows = self.deal, []
        if isinstance(game, Alternating):
            follows = [game.pies[0] - _weighted("offers", 1, *[0] * (len(game.pies) - 2))]
        if isinstance(game, Pirates):
            others = len(game.margins)
            # The student's own coins for A, and what is left after those for the others.
            follows = [_weighted("split", 1, *[0] * others), game.pie - _weighted("split", 0, *[1] * others)]
        first, second = ("A", "B") if isinstance(game, Pirates) else self.style.players_or(("A", "B"))
        words = with_words_of(_KEEPING, self.style.currency, "" if first == "A" else first)
        claims = ("give", "gives", "gives away", "offers", *([] if second == "B" else [f"{second} keeps"]))
        contrary = (possessive(second), *(f"{claim} {plain(game.keeps)}" for claim in claims))
        details: dict[str, Any] = {"words": words, "contrary": contrary, "owner": self._first_proposer}
        return number(game.keeps, slips=_slips(game), follows=follows, as_decimal=True, **details)

    @property
    def _first_proposer(self) -> Owner:
        if isinstance(self.deal, Pirates):
            return owned_by(0, self.deal.letters)
        return owned_by(0, self.style.players_or(("A", "B")), ("proposer", "responder"))

    @part("The best offer to responders who may refuse", needs='kind = "ultimatum"')
    def ask_best_offer(self) -> api.Question | None:
        if not isinstance(game := self.deal, Ultimatum):
            return None
        why_not = {str(row[0]): self.say("worse_offer", *row) for row in _averages(game)}
        best, words = map(str, game.best_offers), with_words_of(f"{_OFFERING} of best", self.style.currency)
        return api.pick_one(why_not, best, why_not=why_not, words=words, several=False, maybe_none=False)

    @part("The offer in each round", needs='kind = "shrinking" or "discounting"')
    def ask_offers(self) -> api.Question | None:
        if not isinstance(game := self.deal, Alternating):
            return None
        rounds = {f"Round {n}": n for n in range(1, len(game.pies))}
        return api.vector(
            dict(zip(rounds, game.offers[:-1], strict=True)),
            slips={"share-given-for-offer": game.kept[:-1]},
            feedback=[self.say("offer_before", n + 1) for n in rounds.values()],
            words=with_words_of(_OFFERING, self.style.currency),
            spellings={
                name: (f"R{n}", f"Rd {n}", *(f"{nth} round" for nth in ordinals(n))) for name, n in rounds.items()
            },
            as_decimal=True,
        )

    @part("The first proposer's share if there is no last round", needs='kind = "discounting"')
    def ask_endless(self) -> api.Question | None:
        if not (isinstance(game := self.deal, Alternating) and game.is_discounted):
            return None
        swapped = replace(game, discounts=game.discounts[::-1])
        slips = {
            "offer-given-for-share": 1 - game.endless_share,
            "proposers-discount-used": swapped.endless_share if swapped != game else None,
        }
        words = "x share keep keeps of pie"
        return number(game.endless_share, slips=slips, words=words, is_share=True, owner=self._first_proposer)

    @part("What every pirate gets", needs='kind = "pirates", with margins that leave one best split')
    def ask_split(self) -> api.Question | None:
        if not (isinstance(game := self.deal, Pirates) and game.has_one_split):
            return None
        feedback = [self.say("coins_of", name) for name in game.letters]
        words = with_words_of(_KEEPING, self.style.currency)
        return api.vector(dict(zip(game.letters, game.split, strict=True)), feedback=feedback, words=words)

    def shortcuts(self) -> api.Shortcuts:
        game = self.deal
        if isinstance(game, Ultimatum):
            places = {"the smallest offer": 0, "the middle offer": _OFFERS_LISTED // 2, "the safest offer": -1}
            return {"best_offer": {name: game.accepted[n][0] in game.best_offers for name, n in places.items()}}
        if isinstance(game, Pirates):
            return {"split": {"pay every second pirate": _pays_every_second(game)}}
        return {"keeps": {"half of the pie": 2 * game.keeps == game.pies[0]}}

    def difficulty(self) -> dict[str, int]:
        if isinstance(game := self.deal, Ultimatum):
            return {"proposals": 1}
        return {"proposals": len(game.letters if isinstance(game, Pirates) else game.pies)}

    def working(self) -> dict[str, object]:
        if isinstance(game := self.deal, Ultimatum):
            return _ultimatum_working(game)
        return _pirate_working(game) if isinstance(game, Pirates) else _alternating_working(game)

    def export(self) -> dict[str, Any]:
        return {"game": as_json(self.deal)}


def _averages(game: Ultimatum) -> list[tuple[int, str, int, str]]:
    """List each offer with its chance of acceptance, what it leaves, and what it leaves on average."""
    return [(offer, f"{percent}%", game.pie - offer, plain(game.expected[offer])) for offer, percent in game.accepted]


def _ultimatum_working(game: Ultimatum) -> dict[str, object]:
    rows = _averages(game)
    best = [(n, 3) for n, row in enumerate(rows, 1) if row[0] in game.best_offers]
    return {
        "kind": "ultimatum",
        "chances": table([("Offer", "Accepted"), *(row[:2] for row in rows)]),
        "averages": table([("Offer", "Accepted", "Amount kept", "Average"), *rows], best),
    }


def _alternating_working(game: Alternating) -> dict[str, object]:
    first, second = game.discounts
    return {
        "kind": "alternating",
        "pies": table([["Round", *range(1, len(game.pies) + 1)], ["Pie", *game.pies]]),
        "endless_equation": (1 - first * second, 1 - second),
    }


def _pirate_working(game: Pirates) -> dict[str, object]:
    names, splits = game.letters, [best[0] for best in game.stages]
    rows = [[*[""] * (len(names) - len(split)), *("×" if x is None else x for x in split)] for split in splits]
    return {
        "kind": "pirates",
        "has_margins": set(game.margins) not in ({0}, {1}),
        "margins": table([["Pirate", *names[1:]], ["Margin", *game.margins]]),
        "splits": table(
            [["On board", *names], *([aboard, *row] for aboard, row in enumerate(rows, 1))],
            [(aboard, len(names) - aboard + 1) for aboard in range(1, len(names) + 1)],
        ),
        "votes": [
            (names[-len(split)], split[0], list(zip(names[-len(later) :], game.prices(later), strict=True)))
            for later, split in pairwise(splits)
        ],
        "purchases": [(len(split), game.votes_to_buy(len(split)), game.pie - (split[0] or 0)) for split in splits[1:]],
    }
