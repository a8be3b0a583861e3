"""The four standard auctions, and a best bid against rivals whose chances are known."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

from generator import settings
from generator.planting.odds import as_planted, closest, different, lot, misses
from generator.problems.problem import Shortcuts
from generator.problems.released import Family
from generator.problems.style import Style
from generator.prose.pieces import label, table
from generator.settings import Range, setting
from generator.stream import Stream
from grader.judges import AnyQuestion
from grader.judges.follow_through import Link
from grader.judges.general import Value
from grader.judges.picks import PickOne
from inputs.errors import InputError
from solver.exact import Exact, plain, simplest
from solver.markets.auction import FORMATS, Auction, Gamble, equilibrium_share, pays_own_bid

LETTERS = "ABCDEF"
AMOUNTS = 5
_OWN_AMOUNTS = settings.numbers(0, 999, 2, len(LETTERS))
_MONEY = ("£", "€", "pound", "pounds", "dollar", "dollars", "euros", "gbp")


@dataclass(frozen=True)
class Options:
    format: str | None = setting(
        None, settings.one_of(*FORMATS), '"english", "dutch", "first-price" or "second-price". Unset, it varies'
    )
    bidders: int = setting(4, settings.whole(3, len(LETTERS)), "The number of bidders")
    equilibrium: bool = setting(
        False, settings.flag, "Whether all bid as in equilibrium, rather than each a percentage of her own"
    )
    rivals: int = setting(1, settings.whole(1, 2), "The number of rivals that a best bid has to beat")
    ties: bool = setting(False, settings.flag, "Whether two bids tie as the best bid")
    values: settings.Numbers | None = setting(
        None, _OWN_AMOUNTS, 'Your own values, such as "90 60 75". Without bids, all bid as in equilibrium'
    )
    bids: settings.Numbers | None = setting(None, _OWN_AMOUNTS, 'With values, your own bids, such as "50 55 40"')


@dataclass(frozen=True)
class Sales:
    """`bidding` is how the bids are told: as "percentages" of values, by the "equilibrium" rule, or as "amounts"."""

    auction: Auction
    bidding: str
    gamble: Gamble


def check(options: Options) -> None:
    if options.bids and len(options.bids) != len(options.values or ()):
        raise InputError(f"bids: each needs a bidder's value. Give values, with {len(options.bids)} numbers.")
    if options.bids and options.equilibrium:
        raise InputError("equilibrium: it decides the bids. Remove it, or remove bids.")
    name, own = ("bids", options.bids) if options.bids else ("values", options.values)
    if own and own.count(max(own)) > 1:
        raise InputError(f"{name}: two bidders tie for the highest bid. Change one of them.")


def _in_equilibrium(format: str, values: tuple[int, ...]) -> Auction:
    share = equilibrium_share(format, len(values))
    return Auction(format, values, tuple(simplest(share * value) for value in values))


def _percentages(auction: Auction) -> list[Exact]:
    return [simplest(Fraction(100 * bid, value)) for bid, value in zip(auction.bids, auction.values, strict=True)]


def _guesses_at_the_winner(auction: Auction) -> dict[str, bool]:
    lines = {"the highest value": auction.values, "the highest percentage": _percentages(auction)}
    return {name: line[auction.winner] == max(line) for name, line in lines.items()}


def _price_slips(auction: Auction) -> dict[str, Exact]:
    first, second, *_ = auction.ranking
    if pays_own_bid(auction.format):
        slips = {"first-price-pays-next-bid": auction.bids[second]}
    else:
        slips = {"second-price-pays-own-bid": auction.bids[first]}
        if auction.values[second] != auction.bids[second]:
            slips["runner-up-value-paid"] = auction.values[second]
    return slips | {"winner-pays-her-value": auction.values[first]}


def _is_clear(auction: Auction) -> bool:
    """No bids tie, and no mistake gives the price."""
    return len(set(auction.bids)) == len(auction.bids) and auction.price not in _price_slips(auction).values()


def _auction(options: Options, stream: Stream) -> Auction:
    format, count = options.format or stream.choice(FORMATS), options.bidders
    if options.values:
        values = tuple(options.values)
        return Auction(format, values, tuple(options.bids)) if options.bids else _in_equilibrium(format, values)
    if options.equilibrium:
        step = equilibrium_share(format, count).denominator
        return _in_equilibrium(
            format, tuple(step * n for n in different(count, Range(20 // step, 150 // step), stream))
        )

    def attempt() -> Auction:
        lowest = stream.between(4, 14)
        tens = different(count, Range(lowest, lowest + count + 1), stream)
        return Auction(format, tuple(10 * n for n in tens), tuple(n * stream.between(4, 9) for n in tens))

    wanted = [lot(1, count, stream), lot(1, count, stream)]
    return closest(attempt, lambda found: misses(wanted, _guesses_at_the_winner(found).values()), 80, _is_clear)


def _mistaken_surpluses(gamble: Gamble) -> dict[str, dict[int, Exact]]:
    chances = {"only-equal-bids-beaten": [Fraction(percent, 100) ** gamble.rivals for percent in gamble.percents]}
    if gamble.rivals > 1:
        chances["one-rival-counted"] = gamble.beats_one
    return {name: gamble.weighed(each) for name, each in chances.items()}


def _mistaken_bids(gamble: Gamble) -> dict[str, int]:
    return {name: max(each, key=each.__getitem__) for name, each in _mistaken_surpluses(gamble).items()}


def _likeliest(gamble: Gamble) -> int:
    return gamble.amounts[gamble.percents.index(max(gamble.percents))]


def _gamble(options: Options, stream: Stream) -> Gamble:
    place, wanted = stream.below(AMOUNTS), [lot(1, AMOUNTS, stream) for _ in range(1 + options.rivals)]

    def attempt() -> Gamble:
        amounts = sorted(5 * n for n in different(AMOUNTS, Range(2, 16), stream))
        tenths = [0, *sorted(different(AMOUNTS - 1, Range(1, 9), stream)), 10]
        percents = tuple(10 * (high - low) for low, high in pairwise(tenths))
        return Gamble(amounts[-1] + 5 * stream.between(1, 8), tuple(amounts), percents, options.rivals)

    def distance(gamble: Gamble) -> int:
        best = gamble.best_bids
        if gamble.amounts[place] not in best:
            return 1 + len(wanted)
        return misses(wanted, (bid in best for bid in (_likeliest(gamble), *_mistaken_bids(gamble).values())))

    return closest(attempt, distance, 150, lambda gamble: len(gamble.best_bids) == 1 + options.ties)


def plant(options: Options, stream: Stream) -> Sales:
    bidding = "amounts" if options.bids else "equilibrium" if options.values or options.equilibrium else "percentages"
    return Sales(_auction(options, stream), bidding, _gamble(options, stream))


def confirms(options: Options, sales: Sales) -> bool:
    auction = sales.auction
    fits = auction.values == options.values if options.values else len(auction.values) == options.bidders
    is_decided = auction.has_one_winner and len(sales.gamble.best_bids) == 1 + options.ties
    return fits and is_decided and options.format in (None, auction.format)


def shortcuts(sales: Sales) -> Shortcuts:
    gamble, best = sales.gamble, sales.gamble.best_bids
    bids = {
        "the likeliest rival bid": _likeliest(gamble),
        "the bid nearest half the value": min(gamble.amounts, key=lambda bid: abs(2 * bid - gamble.value)),
        "the middle bid": gamble.amounts[AMOUNTS // 2],
        "the highest bid": gamble.amounts[-1],
    }
    return {
        "winner": _guesses_at_the_winner(sales.auction) if sales.bidding == "percentages" else {},
        "best_bid": {name: bid in best for name, bid in bids.items()},
    }


def questions(sales: Sales, style: Style) -> dict[str, AnyQuestion]:
    auction, gamble = sales.auction, sales.gamble
    letters, best = LETTERS[: len(auction.values)], gamble.best_bids
    winner, value, prices = letters[auction.winner], auction.values[auction.winner], _price_slips(auction)
    words = (*_MONEY, *letters.lower(), "bidder", "winner", "pay", "paid", "price", "surplus", "profit", "vase")
    keenest = letters[auction.values.index(max(auction.values))]
    surpluses = [(name, value - price) for name, price in prices.items()]
    if not pays_own_bid(auction.format) and auction.bids[auction.winner] != value:
        surpluses.append(("surplus-taken-from-bid", auction.bids[auction.winner] - auction.price))
    return {
        "winner": PickOne(
            options=tuple(letters),
            key=(winner,),
            objections={
                letter: f"In pounds, another bidder is ready to go higher than {letter}."
                for letter in letters
                if letter != winner
            },
            hint="Find how high each bidder goes.",
            words=("bidder", "wins", "win", "won", "winner", "gets", "buys", "auction", "vase"),
            slips=(("highest-value-taken-to-win", keenest),) * (sales.bidding != "equilibrium"),
            several=False,
            maybe_none=False,
        ),
        "price": Value(
            key=auction.price,
            hint="Rank the bidders by how high they go. Whose amount sets the price in this kind of auction?",
            words=words,
            slips=tuple(prices.items()),
        ),
        "surplus": Value(
            key=auction.surplus,
            hint="Take the price that the winner pays from what the vase is worth to her.",
            words=words,
            slips=tuple(surpluses),
            follows=(Link("linear", ("price",), (value, -1)),),
        ),
        "best_bid": PickOne(
            options=tuple(map(str, gamble.amounts)),
            key=tuple(map(str, best)),
            objections={
                str(bid): f"A bid of {bid} gains {gamble.value - bid} with chance {plain(100 * chance)}%, which is "
                f"{plain(surplus)} on average. Another bid does better."
                for (bid, surplus), chance in zip(gamble.expected.items(), gamble.wins, strict=True)
                if bid not in best
            },
            hint="Weigh what each bid would gain by its chance of winning.",
            words=(*_MONEY, "bid", "bids", "bidding", "offer", "optimal", "lamp"),
            slips=tuple((name, str(bid)) for name, bid in _mistaken_bids(gamble).items()),
            maybe_none=False,
        ),
        "expected": Value(
            key=gamble.expected[best[0]],
            as_decimal=True,
            hint="For each bid, multiply the surplus if it wins by its chance of winning. Take the largest.",
            words=(*_MONEY, "expected", "surplus", "profit", "average"),
            slips=(
                *((name, max(each.values())) for name, each in _mistaken_surpluses(gamble).items()),
                *(("chance-of-losing-left-out", gamble.value - bid) for bid in best),
            ),
        ),
    }


def working(sales: Sales, style: Style) -> dict[str, object]:
    auction, gamble, best = sales.auction, sales.gamble, sales.gamble.best_bids
    names = [label(letter) for letter in LETTERS[: len(auction.values)]]
    heading = {"english": "Leaves at", "dutch": "Calls at"}.get(auction.format, "Bids")
    bidders = [("Bidder", "Value"), *zip(names, auction.values, strict=True)]
    bids = [heading, *auction.bids]
    told: list[object] = [*bids] if sales.bidding == "amounts" else []
    if sales.bidding == "percentages":
        told = [heading, *(f"{percent}%" for percent in _percentages(auction))]
    chances = [f"{percent}%" for percent in gamble.percents]
    weighed = [
        [bid, gamble.value - bid, f"{plain(100 * chance)}%", plain(surplus)]
        for (bid, surplus), chance in zip(gamble.expected.items(), gamble.wins, strict=True)
    ]
    return {
        "auction": auction,
        "bidding": sales.bidding,
        "names": names,
        "own_bid": pays_own_bid(auction.format),
        "share": equilibrium_share(auction.format, len(names)),
        "bidders": table([*row, *told[n : n + 1]] for n, row in enumerate(bidders)),
        "bids": table(([*row, bid] for row, bid in zip(bidders, bids, strict=True)), [(auction.winner + 1, 2)]),
        "gamble": gamble,
        "chances": table([["Rival’s bid", *gamble.amounts], ["Chance", *chances]]),
        "weighed": table(
            [["Bid", "Surplus", "Chance", "Expected"], *weighed], [(gamble.amounts.index(bid) + 1, 3) for bid in best]
        ),
    }


def export(sales: Sales) -> dict[str, object]:
    auction, gamble = sales.auction, sales.gamble
    return {
        "game": {
            "format": auction.format,
            "bidding": sales.bidding,
            "values": list(auction.values),
            "bids": [bid if isinstance(bid, int) else str(bid) for bid in auction.bids],
            "best_bid": {
                "value": gamble.value,
                "rivals": gamble.rivals,
                "amounts": list(gamble.amounts),
                "percents": list(gamble.percents),
            },
        }
    }


FAMILY = Family(
    name="auction",
    summary="The winner, price and surplus in the four standard auctions, and a best bid",
    title="Auctions",
    order=30,
    defaults=Options(),
    drawn=Sales,
    parts={
        "winner": "Who wins the auction",
        "price": "What she pays",
        "surplus": "Her surplus",
        "best_bid": "Any best bid in a first-price auction, against known chances of rival bids",
        "expected": "The expected surplus of that bid",
    },
    default_parts=("winner", "price", "surplus", "best_bid"),
    levels={
        "easy": {"bidders": 3, "equilibrium": True, "parts": ["winner", "price", "surplus"]},
        "medium": {},
        "hard": {"bidders": 5, "rivals": 2, "parts": ["price", "surplus", "best_bid", "expected"]},
    },
    mistakes={
        "highest-value-taken-to-win": "Giving the item to whoever values it most. It goes to whoever bids most.",
        "second-price-pays-own-bid": "Charging the winner her own bid or limit. In second-price and English auctions, "
        "the runner-up sets the price.",
        "first-price-pays-next-bid": "Charging the winner the runner-up's bid. In first-price and Dutch auctions, she "
        "pays her own.",
        "runner-up-value-paid": "Charging the runner-up's value. The price depends on what the runner-up bids.",
        "winner-pays-her-value": "Charging the winner her value. The price depends only on the bids.",
        "surplus-taken-from-bid": "Taking the price from the winner's bid. Her surplus is her value less the price.",
        "only-equal-bids-beaten": "Using the chance that a rival bids exactly that amount. A bid also beats every "
        "lower one.",
        "one-rival-counted": "Counting just one rival. A bid has to beat both, so multiply the chances.",
        "chance-of-losing-left-out": "Giving the surplus from a win. Multiply it by the chance of winning.",
    },
    check=check,
    plant=plant,
    confirms=confirms,
    shortcuts=shortcuts,
    outcomes=as_planted,
    difficulty=lambda sales: {"bidders": len(sales.auction.values), "rivals": sales.gamble.rivals},
    questions=questions,
    working=working,
    read=None,
    export=export,
)
