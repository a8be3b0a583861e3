"""Bargaining: the ultimatum game, alternating offers, and the pirates."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from math import lcm
from typing import Literal

from msgspec.structs import replace

from generator import settings
from generator.planting.odds import as_planted, closest, different, lot
from generator.problems.drawn import as_json
from generator.problems.problem import Shortcuts
from generator.problems.released import Family
from generator.problems.style import Style
from generator.prose.pieces import table
from generator.settings import Numbers, Range, setting
from generator.stream import Stream
from grader.judges import AnyQuestion
from grader.judges.blanks import named_numbers
from grader.judges.follow_through import Link
from grader.judges.general import Value
from grader.judges.picks import PickOne
from inputs.errors import InputError
from inputs.phrasing import quoted
from solver.exact import Exact, exact, plain
from solver.extensive.bargaining import Alternating, Bargain, Deal, Pirates, Ultimatum

LARGEST_PIE, MOST_ROUNDS, MOST_PIRATES, WIDEST_MARGIN = 1000, 5, 7, 9

_OFFERS_LISTED = 5
_LEAST_SURPLUS, _LEAST_UNDISCOUNTED_PIE = 8, 10
_ORDINALS = (("first", "1st"), ("second", "2nd"), ("third", "3rd"), ("fourth", "4th"))
_ULTIMATUM_PIES, _SHRINKING_PIES, _PIRATE_PIES = Range(30, 150), Range(60, 200), Range(60, 200)
_DISCOUNTS = sorted({Fraction(n, d) for d in (3, 4, 5, 6, 8, 10) for n in range(d // 2, d) if 5 * n >= 2 * d})
_OWN_OPTIONS = {
    "ultimatum": ("pie", "fallback", "margins"),
    "shrinking": ("pie", "pies"),
    "discounting": ("pie", "discounts"),
    "pirates": ("pie", "margins"),
}
_COIN_WORDS = ("coin", "coins", "gold", "pound", "pounds", "dollar", "dollars", "$", "£")
_KEEP_WORDS = (*_COIN_WORDS, "keep", "keeps", "proposer", "pirate", "first", "player")
_OFFER_WORDS = (*_COIN_WORDS, "offer", "offers", "offering")


class Discounts(tuple[Exact, Exact]):
    def __str__(self) -> str:
        return " ".join(map(str, self))


def discounts(value: object) -> Discounts:
    factors = [exact(piece) for piece in str(value)[:100].replace(",", " ").split()]
    if len(factors) not in (1, 2) or not all(0 < factor < 1 and factor.denominator <= 100 for factor in factors):
        raise InputError(
            f"{quoted(value)} will not do. Write one or two numbers between 0 and 1, with denominators up to 100, "
            'such as "0.9" or "3/4 1/2".'
        )
    return Discounts((factors[0], factors[-1]))


@dataclass(frozen=True)
class Options:
    kind: Literal["ultimatum", "shrinking", "discounting", "pirates"] = setting(
        "shrinking",
        settings.one_of(*_OWN_OPTIONS),
        "ultimatum, pirates, or alternating offers with a shrinking pie or with discounting",
    )
    rounds: int = setting(4, settings.whole(2, MOST_ROUNDS), "The rounds of alternating offers")
    pirates: int = setting(5, settings.whole(3, MOST_PIRATES), "The number of pirates")
    tie_passes: bool = setting(True, settings.flag, "Whether a tied vote of the pirates passes")
    pie: int | None = setting(None, settings.whole(1, LARGEST_PIE), "Your own amount to divide")
    pies: Numbers | None = setting(
        None, settings.numbers(1, LARGEST_PIE, 2, MOST_ROUNDS), 'Your own shrinking pie in each round, such as "100 25"'
    )
    discounts: Discounts | None = setting(None, discounts, 'Your own discount factors, such as "0.9" or "3/4 1/2"')
    fallback: int | None = setting(None, settings.whole(0, 20), "What refusing an ultimatum pays the responder")
    margins: Numbers | None = setting(
        None,
        settings.numbers(0, WIDEST_MARGIN, 1, MOST_PIRATES - 1),
        "The gain that wins a yes: 1 if the indifferent say no, 0 if yes, or a number for each pirate but the first",
    )


def _own_crew(options: Options, margins: Numbers, pie: int) -> Pirates:
    return Pirates(pie, tuple(margins) * (options.pirates - 1 if len(margins) == 1 else 1), options.tie_passes)


def check(options: Options) -> None:
    settings.check_suited(options, "kind", _OWN_OPTIONS)
    if options.pies and options.pie:
        raise InputError("pies: it gives the first pie too. Remove pie.")
    if options.pie and options.pie < _LEAST_UNDISCOUNTED_PIE and options.kind != "discounting":
        raise InputError(
            f'pie: one so small needs kind = "discounting". Raise pie to {_LEAST_UNDISCOUNTED_PIE} or more.'
        )
    if options.pies and list(options.pies) != sorted(set(options.pies), reverse=True):
        raise InputError('pies: each has to be smaller than the one before, as in "100 60 25".')
    if options.kind == "ultimatum":
        if options.margins not in (None, (0,), (1,)):
            raise InputError("margins: in an ultimatum, write 0 if an indifferent responder accepts, or else 1.")
        if options.pie and options.pie < (least := (options.fallback or 0) + _LEAST_SURPLUS):
            raise InputError(f"pie: too little is left after the fallback. Raise pie to {least}, or lower fallback.")
    if options.kind == "pirates":
        _check_pirates(options)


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
    """A drawn pie makes every offer a whole number, if any pie can."""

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
    as_in_the_puzzle = lot(1, options.pirates - 1, stream)

    def attempt() -> Pirates:
        margins = tuple(stream.between(1, WIDEST_MARGIN) for _ in range(options.pirates - 1))
        return Pirates(pie, margins, options.tie_passes)

    return closest(
        attempt,
        lambda game: _lucky_slips(game) + (_pays_every_second(game) != as_in_the_puzzle),
        30,
        lambda game: game.is_decided and len(game.stages[-1]) == 1,
    )


def _pays_every_second(game: Pirates) -> bool:
    return all((coins > 0) == (place % 2 == 0) for place, coins in enumerate(game.split))


_PLANTERS: dict[str, Callable[[Options, Stream], Deal]] = {
    "ultimatum": _ultimatum,
    "shrinking": _shrinking,
    "discounting": _discounting,
    "pirates": _pirates,
}


def plant(options: Options, stream: Stream) -> Bargain:
    return Bargain(_PLANTERS[options.kind](options, stream))


def confirms(options: Options, bargain: Bargain) -> bool:
    game = bargain.game
    if isinstance(game, Ultimatum):
        return game.keeps > 0 and len(game.best_offers) == 1
    if isinstance(game, Pirates):
        return game.is_decided and len(game.letters) == options.pirates
    has_rounds = game.pies == options.pies if options.pies else len(game.pies) == options.rounds
    return has_rounds and all(0 <= offer < pie for offer, pie in zip(game.offers, game.pies, strict=True))


def is_fixed(options: Options) -> bool:
    """An ultimatum's chances of acceptance are always drawn."""
    return options.kind != "ultimatum" and bool(
        options.pies or (options.pie and (options.discounts or options.margins))
    )


def _slips(game: Deal) -> dict[str, Exact]:
    """What the first proposer would keep, after each mistake."""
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


def shortcuts(bargain: Bargain) -> Shortcuts:
    game = bargain.game
    if isinstance(game, Ultimatum):
        places = {"the smallest offer": 0, "the middle offer": _OFFERS_LISTED // 2, "the safest offer": -1}
        return {"best_offer": {name: game.accepted[n][0] in game.best_offers for name, n in places.items()}}
    if isinstance(game, Pirates):
        return {"split": {"pay every second pirate": _pays_every_second(game)}}
    return {"keeps": {"half of the pie": 2 * game.keeps == game.pies[0]}}


def _keeps(game: Deal, hint: str, *follows: Link) -> Value:
    slips = tuple(_slips(game).items())
    return Value(key=game.keeps, hint=hint, words=_KEEP_WORDS, slips=slips, as_decimal=True, follows=follows)


def _round_spellings(number: int) -> tuple[str, ...]:
    return (f"R{number}", f"Rd {number}", *(f"{ordinal} round" for ordinal in _ORDINALS[number - 1]))


def _ultimatum_questions(game: Ultimatum) -> dict[str, AnyQuestion]:
    best = tuple(map(str, game.best_offers))
    objections = {
        str(offer): f"Offering {offer} leaves {game.pie - offer} with a chance of {percent}%, so "
        f"{plain(game.expected[offer])} on average. Another offer does better."
        for offer, percent in game.accepted
        if str(offer) not in best
    }
    return {
        "keeps": _keeps(game, f"Refusing pays the responder {game.fallback}. Find the least offer that is accepted."),
        "best_offer": PickOne(
            options=tuple(map(str, game.expected)),
            key=best,
            objections=objections,
            hint="Multiply what each offer leaves by the chance that it is accepted.",
            words=(*_OFFER_WORDS, "of", "best"),
            several=False,
            maybe_none=False,
        ),
    }


def _alternating_questions(game: Alternating) -> dict[str, AnyQuestion]:
    rounds, offers = range(1, len(game.pies)), game.offers
    worth = ", discounted by one round" * game.is_discounted
    asked: dict[str, AnyQuestion] = {
        "keeps": _keeps(
            game,
            f"Start from round {len(game.pies)}, where the proposer can keep everything. Each earlier offer matches "
            f"what the responder would keep in the next round{worth}.",
            Link("linear", ("offers",), (game.pies[0], -1, *(0 for _ in rounds[1:]))),
        ),
        "offers": named_numbers(
            {f"Round {n}": offers[n - 1] for n in rounds},
            [f"It matches what the responder would keep as the proposer of round {n + 1}{worth}." for n in rounds],
            [("share-given-for-offer", [game.pies[n - 1] - offers[n - 1] for n in rounds])],
            _OFFER_WORDS,
            {f"Round {n}": _round_spellings(n) for n in rounds},
            as_decimal=True,
        ),
    }
    if game.is_discounted:
        first, second = game.discounts
        swapped = ("proposers-discount-used", replace(game, discounts=(second, first)).endless_share)
        asked["endless"] = Value(
            key=game.endless_share,
            hint="If A keeps the share x whenever A proposes, working back two rounds has to give x again.",
            words=("x", "share", "keep", "keeps", "of", "pie"),
            is_share=True,
            slips=(("offer-given-for-share", 1 - game.endless_share), *[swapped] * (first != second)),
        )
    return asked


def _pirate_questions(game: Pirates) -> dict[str, AnyQuestion]:
    hint = "Work out the split that would follow if A went overboard. A buys just enough votes, and the cheapest."
    others = len(game.margins)
    own_coins = Link("linear", ("split",), (0, 1, *[0] * others))
    left_over = Link("linear", ("split",), (game.pie, 0, *[-1] * others))
    asked: dict[str, AnyQuestion] = {"keeps": _keeps(game, hint, own_coins, left_over)}
    if len(game.stages[-1]) == 1:
        hints = ["The proposer keeps what is left after buying just enough votes."]
        hints += [
            f"Find what {name} would get without A. Is that vote among the cheapest?" for name in game.letters[1:]
        ]
        asked["split"] = named_numbers(dict(zip(game.letters, game.split, strict=True)), hints, words=_KEEP_WORDS)
    return asked


def questions(bargain: Bargain, style: Style) -> dict[str, AnyQuestion]:
    game = bargain.game
    if isinstance(game, Ultimatum):
        return _ultimatum_questions(game)
    return _pirate_questions(game) if isinstance(game, Pirates) else _alternating_questions(game)


def _ultimatum_working(game: Ultimatum) -> dict[str, object]:
    rows = [(offer, f"{percent}%", game.pie - offer, plain(game.expected[offer])) for offer, percent in game.accepted]
    best = [(n, 3) for n, row in enumerate(rows, 1) if row[0] in game.best_offers]
    return {
        "chances": table([("Offer", "Accepted"), *(row[:2] for row in rows)]),
        "averages": table([("Offer", "Accepted", "Leaves", "Average"), *rows], best),
    }


def _pirate_working(game: Pirates) -> dict[str, object]:
    names, splits = game.letters, [best[0] for best in game.stages]
    rows = [[*[""] * (len(names) - len(split)), *("×" if x is None else x for x in split)] for split in splits]
    return {
        "margins": table([["Pirate", *names[1:]], ["Margin", *game.margins]]),
        "splits": table(
            [["Aboard", *names], *([aboard, *row] for aboard, row in enumerate(rows, 1))],
            [(aboard, len(names) - aboard + 1) for aboard in range(1, len(names) + 1)],
        ),
        "votes": [
            (names[-len(split)], split[0], list(zip(names[-len(later) :], game.prices(later), strict=True)))
            for later, split in pairwise(splits)
        ],
    }


def working(bargain: Bargain, style: Style) -> dict[str, object]:
    game = bargain.game
    if isinstance(game, Ultimatum):
        return {"deal": game, "kind": "ultimatum", **_ultimatum_working(game)}
    if isinstance(game, Pirates):
        return {"deal": game, "kind": "pirates", **_pirate_working(game)}
    return {"deal": game, "kind": "alternating"}


def difficulty(bargain: Bargain) -> dict[str, int]:
    game = bargain.game
    proposals = 1 if isinstance(game, Ultimatum) else len(game.letters if isinstance(game, Pirates) else game.pies)
    return {"proposals": proposals}


FAMILY = Family(
    name="bargaining",
    summary="Who gets what in an ultimatum, in alternating offers and among the pirates",
    title="Bargaining",
    order=50,
    defaults=Options(),
    drawn=Bargain,
    parts={
        "keeps": "What the first proposer keeps",
        "best_offer": 'The best offer to responders who may refuse; needs kind = "ultimatum"',
        "offers": 'The offer in each round; needs kind = "shrinking" or "discounting"',
        "endless": 'The first proposer\'s share if there is no last round; needs kind = "discounting"',
        "split": 'The coins of every pirate; needs kind = "pirates", with margins that leave one best split',
    },
    default_parts=("keeps", "best_offer|offers|split"),
    levels={
        "easy": {"kind": "ultimatum"},
        "medium": {"kind": "discounting", "rounds": 3, "parts": ["keeps", "offers", "endless"]},
        "hard": {"kind": "pirates", "tie_passes": [True, False]},
    },
    mistakes={
        "indifferent-responder-misread": "Mistaking what an indifferent responder does. It moves the offer by one.",
        "fallback-ignored": "Offering next to nothing. This responder is paid something for refusing.",
        "offer-given-for-share": "Giving what is offered to the responder, and not what the proposer keeps.",
        "share-given-for-offer": "Giving what each proposer keeps, and not what is offered to the responder.",
        "looked-one-round-ahead": "Treating round 2 as the last. Its proposer would have to give something up too.",
        "proposers-discount-used": "Discounting with the proposer's factor. It is the responder who weighs waiting.",
        "tied-vote-misread": "Using the other rule for a tied vote. It changes how many votes have to be bought.",
    },
    check=check,
    plant=plant,
    confirms=confirms,
    is_fixed=is_fixed,
    shortcuts=shortcuts,
    outcomes=as_planted,
    difficulty=difficulty,
    questions=questions,
    working=working,
    read=None,
    export=lambda bargain: {"game": as_json(bargain.game)},
)
