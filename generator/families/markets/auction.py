"""The four standard auctions, and a best bid against rivals whose chances are known."""

from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from typing import Any, Self

from generator import api, settings
from generator.api import InputError, Problem, Range, Stream, closest, label, number, part, pick_one, setting, table
from generator.planting.odds import different, misses
from generator.problems.course_words import with_words_of
from solver.exact import Exact, plain, simplest
from solver.markets.auction import FORMATS, Auction, Gamble, equilibrium_share, pays_own_bid

LETTERS = "ABCDEF"
AMOUNTS = 5
_OWN_AMOUNTS = settings.numbers(0, 999, 2, len(LETTERS))
_MONEY = "£ € pound pounds dollar dollars euros gbp"


class Options(api.Settings):
    format: str | None = setting(
        None, api.one_of(*FORMATS), '"english", "dutch", "first-price" or "second-price". Unset, it varies'
    )
    bidders: int = setting(4, api.whole(3, len(LETTERS)), "The number of bidders")
    equilibrium: bool = setting(
        False, api.flag, "Whether all bid as in equilibrium, rather than each a percentage of her own"
    )
    rivals: int = setting(1, api.whole(1, 2), "The number of rivals that a best bid has to beat")
    ties: bool = setting(False, api.flag, "Whether two bids tie as the best bid")
    values: settings.Numbers | None = setting(
        None, _OWN_AMOUNTS, 'Your own values, such as "90 60 75". Without bids, all bid as in equilibrium'
    )
    bids: settings.Numbers | None = setting(None, _OWN_AMOUNTS, 'With values, your own bids, such as "50 55 40"')

    def check(self) -> None:
        if self.bids and len(self.bids) != len(self.values or ()):
            raise InputError(f"bids: each needs a bidder's value. Give values, with {len(self.bids)} numbers.")
        if self.bids and self.equilibrium:
            raise InputError("equilibrium: it decides the bids. Remove it, or remove bids.")
        name, own = ("bids", self.bids) if self.bids else ("values", self.values)
        if own and own.count(max(own)) > 1:
            raise InputError(f"{name}: two bidders tie for the highest bid. Change one of them.")


def _percentages(auction: Auction) -> list[Exact]:
    return [simplest(Fraction(100 * bid, value)) for bid, value in zip(auction.bids, auction.values, strict=True)]


def _guesses_at_the_winner(auction: Auction) -> dict[str, bool]:
    lines = {"the highest value": auction.values, "the highest percentage": _percentages(auction)}
    return {name: line[auction.winner] == max(line) for name, line in lines.items()}


def _mistaken_prices(auction: Auction) -> dict[str, Exact]:
    first, second, *_ = auction.ranking
    if pays_own_bid(auction.format):
        slips = {"first-price-pays-next-bid": auction.bids[second]}
    else:
        slips = {"second-price-pays-own-bid": auction.bids[first]}
        if auction.values[second] != auction.bids[second]:
            slips["runner-up-value-paid"] = auction.values[second]
    return slips | {"winner-pays-her-value": auction.values[first]}


def _auction(options: Options, stream: Stream) -> Auction:
    format, count = options.format or stream.choice(FORMATS), options.bidders
    if options.values:
        values = tuple(options.values)
        return Auction(format, values, tuple(options.bids)) if options.bids else Auction.in_equilibrium(format, values)
    if options.equilibrium:
        step = equilibrium_share(format, count).denominator
        steps = different(count, Range(20 // step, 150 // step), stream)
        return Auction.in_equilibrium(format, tuple(step * n for n in steps))

    def attempt() -> Auction:
        lowest = stream.between(4, 14)
        tens = different(count, Range(lowest, lowest + count + 1), stream)
        return Auction(format, tuple(10 * n for n in tens), tuple(n * stream.between(4, 9) for n in tens))

    def is_clear(auction: Auction) -> bool:
        return len(set(auction.bids)) == count and auction.price not in _mistaken_prices(auction).values()

    wanted = [stream.chance(1, count), stream.chance(1, count)]
    return closest(attempt, lambda found: misses(wanted, _guesses_at_the_winner(found).values()), 80, is_clear)


def _mistaken_surpluses(gamble: Gamble) -> dict[str, dict[int, Exact]]:
    chances = {"only-equal-bids-beaten": [Fraction(percent, 100) ** gamble.rivals for percent in gamble.percents]}
    if gamble.rivals > 1:
        chances["one-rival-counted"] = gamble.beats_one
    return {name: gamble.weighed(each) for name, each in chances.items()}


def _mistaken_bids(gamble: Gamble) -> dict[str, int]:
    return {name: max(each, key=each.__getitem__) for name, each in _mistaken_surpluses(gamble).items()}


def _gamble(options: Options, stream: Stream) -> Gamble:
    place, wanted = stream.below(AMOUNTS), [stream.chance(1, AMOUNTS) for _ in range(1 + options.rivals)]

    def attempt() -> Gamble:
        amounts = sorted(5 * n for n in different(AMOUNTS, Range(2, 16), stream))
        tenths = [0, *sorted(different(AMOUNTS - 1, Range(1, 9), stream)), 10]
        percents = tuple(10 * (high - low) for low, high in pairwise(tenths))
        return Gamble(amounts[-1] + 5 * stream.between(1, 8), tuple(amounts), percents, options.rivals)

    def distance(gamble: Gamble) -> int:
        best = gamble.best_bids
        if gamble.amounts[place] not in best:
            return 1 + len(wanted)
        return misses(wanted, (bid in best for bid in (gamble.likeliest, *_mistaken_bids(gamble).values())))

    return closest(attempt, distance, 150, lambda gamble: len(gamble.best_bids) == 1 + options.ties)


class Sales(Problem):
    """`bidding` is how the bids are told: as "percentages" of values, by the "equilibrium" rule, or as "amounts"."""

    name = "auction"
    title = "Auctions"
    summary = "The winner, price and surplus in the four standard auctions, and a best bid"
    defaults = Options()
    default_parts = ("winner", "price", "surplus", "best_bid")
    levels = {
        "easy": {"bidders": 3, "equilibrium": True, "parts": ["winner", "price", "surplus"]},
        "medium": {},
        "hard": {"bidders": 5, "rivals": 2, "parts": ["price", "surplus", "best_bid", "expected"]},
    }

    auction: Auction
    bidding: str
    gamble: Gamble

    @classmethod
    def draw(cls, options: Options, stream: Stream) -> Self:
        rule = "equilibrium" if options.values or options.equilibrium else "percentages"
        return cls(_auction(options, stream), "amounts" if options.bids else rule, _gamble(options, stream))

    def fits(self, options: Options) -> bool:
        auction = self.auction
        has_values = auction.values == options.values if options.values else len(auction.values) == options.bidders
        is_decided = auction.has_one_winner and len(self.gamble.best_bids) == 1 + options.ties
        return has_values and is_decided and options.format in (None, auction.format)

    @property
    def letters(self) -> str:
        return LETTERS[: len(self.auction.values)]

    @property
    def winner(self) -> str:
        return LETTERS[self.auction.winner]

    @property
    def _money_words(self) -> str:
        """The words for money that may stand beside an amount in an answer."""
        return with_words_of(_MONEY, self.style.currency)

    @cached_property
    def prospects(self) -> dict[int, tuple[int, Exact, Exact]]:
        """Each bid's surplus if it wins, its chance of winning in percent, and its expected surplus."""
        bids = zip(self.gamble.expected.items(), self.gamble.wins, strict=True)
        return {bid: (self.gamble.value - bid, 100 * chance, expected) for (bid, expected), chance in bids}

    @part("Who wins the auction")
    def ask_winner(self) -> api.Question:
        keenest = LETTERS[self.auction.values.index(max(self.auction.values))]
        return pick_one(
            self.letters,
            self.winner,
            why_not={letter: self.say("outbid", letter) for letter in self.letters},
            slips={"highest-value-taken-to-win": None if self.bidding == "equilibrium" else keenest},
            words="bidder wins win won winner gets buys auction vase",
            figures={letter: (bid,) for letter, bid in zip(self.letters, self.auction.bids, strict=True)},
            contrary=() if keenest == self.winner else ("highest value", "values it most"),
            several=False,
            maybe_none=False,
        )

    def _winners_amount(self, key: Exact, unfitting: str, **details: Any) -> api.Question:
        """Ask for what the winner pays or gains, where an answer may also say who she is.

        The `unfitting` verbs would make the number another amount.
        """
        words = f"{self._money_words} {' '.join(self.letters.lower())} bidder winner pay paid price surplus profit vase"
        claims = [f"{who} {verb}" for who in (*self.letters, "winner", "will", "would") for verb in unfitting.split()]
        claims += [f"{letter} pays" for letter in self.letters if letter != self.winner]
        contrary = [f"{claim} {plain(key)}" for claim in claims if key]
        if not pays_own_bid(self.auction.format):
            others = (f"{self.winner} bids", f"{self.winner}'s bid is", "the highest bid is")
            contrary += ["own bid", *(f"{other} {plain(key)}" for other in others)]
        contrary += [f"{other} {plain(key)}" for other in (f"{self.winner}'s value is", "everyone pays") if key]
        return number(key, words=words, winners=(self.winner,), contrary=tuple(contrary), **details)

    @part("What she pays")
    def ask_price(self) -> api.Question:
        return self._winners_amount(
            self.auction.price, "gets receives earns", slips=_mistaken_prices(self.auction), other_things=("surplus #",)
        )

    @part("Her surplus")
    def ask_surplus(self) -> api.Question:
        auction = self.auction
        value, bid = auction.values[auction.winner], auction.bids[auction.winner]
        slips = {name: value - price for name, price in _mistaken_prices(auction).items()}
        if not pays_own_bid(auction.format) and bid != value:
            slips["surplus-taken-from-bid"] = bid - auction.price
        follows = value - api.answer_to("price")
        return self._winners_amount(
            auction.surplus, "pays paid bid bids", slips=slips, follows=follows, other_things=("price #",)
        )

    @part("Any best bid in a first-price auction, against known chances of rival bids")
    def ask_best_bid(self) -> api.Question:
        return pick_one(
            map(str, self.gamble.amounts),
            map(str, self.gamble.best_bids),
            why_not={str(bid): self.say("worse_bid", bid, *prospect) for bid, prospect in self.prospects.items()},
            slips={name: str(bid) for name, bid in _mistaken_bids(self.gamble).items()},
            words=f"{self._money_words} bid bids bidding offer optimal lamp",
            maybe_none=False,
        )

    @part("The expected surplus of that bid")
    def ask_expected(self) -> api.Question:
        gamble = self.gamble
        slips = {name: max(each.values()) for name, each in _mistaken_surpluses(gamble).items()}
        return number(
            max(gamble.expected.values()),
            slips={**slips, "chance-of-losing-left-out": [gamble.value - bid for bid in gamble.best_bids]},
            words=f"{self._money_words} expected surplus profit average",
            as_decimal=True,
        )

    def shortcuts(self) -> api.Shortcuts:
        gamble, best = self.gamble, self.gamble.best_bids
        bids = {
            "the likeliest rival bid": gamble.likeliest,
            "the bid nearest half the value": min(gamble.amounts, key=lambda bid: abs(2 * bid - gamble.value)),
            "the middle bid": gamble.amounts[AMOUNTS // 2],
            "the highest bid": gamble.amounts[-1],
        }
        return {
            "winner": _guesses_at_the_winner(self.auction) if self.bidding == "percentages" else {},
            "best_bid": {name: bid in best for name, bid in bids.items()},
        }

    def difficulty(self) -> dict[str, int]:
        return {"bidders": len(self.letters), "rivals": self.gamble.rivals}

    def working(self) -> dict[str, object]:
        auction, gamble, names = self.auction, self.gamble, list(map(label, self.letters))
        heading = {"english": "Leaves at", "dutch": "Calls at"}.get(auction.format, "Bids")
        values, bids = [["Bidder", *names], ["Value", *auction.values]], [heading, *auction.bids]
        told = [bids] if self.bidding == "amounts" else []
        if self.bidding == "percentages":
            told = [[heading, *(f"{percent}%" for percent in _percentages(auction))]]
        weighed = [
            [bid, gain, f"{plain(percent)}%", plain(mean)] for bid, (gain, percent, mean) in self.prospects.items()
        ]
        best = [(gamble.amounts.index(bid) + 1, 3) for bid in gamble.best_bids]
        return {
            "names": names,
            "own_bid": pays_own_bid(auction.format),
            "share": equilibrium_share(auction.format, len(names)),
            "winners_share": Fraction(auction.bids[auction.winner], auction.values[auction.winner] or 1),
            "is_keenest": auction.values[auction.winner] == max(auction.values),
            "best_chance": gamble.wins[gamble.amounts.index(gamble.best_bids[0])],
            "bidders": table(zip(*values, *told, strict=True)),
            "bids": table(zip(*values, bids, strict=True), [(auction.winner + 1, 2)]),
            "chances": table([["Rival’s bid", *gamble.amounts], ["Chance", *(f"{each}%" for each in gamble.percents)]]),
            "weighed": table([["Bid", "Surplus if it wins", "Chance of winning", "Expected surplus"], *weighed], best),
        }

    def export(self) -> dict[str, Any]:
        auction, gamble = self.auction, self.gamble
        bids = [bid if isinstance(bid, int) else str(bid) for bid in auction.bids]
        vase = {"format": auction.format, "bidding": self.bidding, "values": list(auction.values), "bids": bids}
        chances = {"amounts": list(gamble.amounts), "percents": list(gamble.percents)}
        return {"game": {**vase, "best_bid": {"value": gamble.value, "rivals": gamble.rivals, **chances}}}
