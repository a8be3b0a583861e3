"""Ice cream carts on a beach: their shares, the moves that pay, and where two of them settle."""

from collections.abc import Sequence

from generator import api
from generator.api import InputError, Problem, Stream, closest, label, part, pick_all, setting, table
from generator.planting.odds import misses
from generator.problems.people import working_out
from generator.settings import Numbers, numbers
from grader.issued.prose import TableFigure
from solver.exact import Exact
from solver.markets.location import Beach

MOST_SPOTS, MOST_CARTS, LARGEST = 12, 5, 60

_FEW_GAINS = 2
_MOVING = "cart carts move moves moving can could should gain gains only"
# These make a number a distance or a count.
_NOT_A_SPOT = ("# spots", "# to the left", "# to the right", "# left", "# right", "move by", "moves by")


class Options(api.Settings):
    spots: int = setting(9, api.whole(5, MOST_SPOTS), "The number of spots on the beach")
    carts: int = setting(3, api.whole(2, MOST_CARTS), "The number of carts")
    largest: int = setting(12, api.whole(1, LARGEST), "The most people at a spot. With 1 the beach is even")
    crowds: Numbers | None = setting(
        None, numbers(1, LARGEST, 3, MOST_SPOTS), 'Your own people at each spot, such as "10 10 10 10 10"'
    )
    positions: Numbers | None = setting(
        None, numbers(1, MOST_SPOTS, 2, MOST_CARTS), 'Your own spots for the carts, such as "2 4"'
    )

    @property
    def is_fixed(self) -> bool:
        return bool(self.positions and (self.crowds or self.largest == 1))

    def check(self) -> None:
        spots = len(self.crowds) if self.crowds else self.spots
        if self.positions and max(self.positions) > spots:
            raise InputError(f"positions: the beach has only {spots} spots. Move the carts, or lengthen it.")


def _crowds(options: Options, stream: Stream) -> tuple[int, ...]:
    """Draw a beach that is busier towards one spot, since even chances would keep the median near the middle."""
    spots, hub = range(1, options.spots + 1), stream.between(2, options.spots - 1)
    is_busiest = stream.chance(1, options.spots)

    def attempt() -> Beach:
        most = (max(options.largest // max(abs(spot - hub), 1), min(options.largest, 3)) for spot in spots)
        return Beach(tuple(stream.between(1, each) for each in most), ())

    def distance(beach: Beach) -> int:
        medians = beach.medians()
        return misses([True, is_busiest], [hub in medians, beach.busiest in medians])

    return closest(attempt, distance, 40).crowds


class Location(Problem):
    """`mover` is the cart whose move is asked for."""

    name = "location"
    title = "Carts on a beach"
    summary = "Ice cream carts on a beach: shares, profitable moves and equilibrium"
    defaults = Options()
    default_parts = ("shares", "move", "pair")
    levels = {
        "easy": {"spots": 6, "carts": 2, "largest": 8},
        "medium": {"spots": 7},
        "hard": {"spots": 8, "carts": 4, "parts": ["shares", "restless"]},
    }

    game: Beach
    mover: int

    @classmethod
    def draw(cls, options: Options, stream: Stream) -> "Location":
        crowds, own = tuple(options.crowds or _crowds(options, stream)), options.positions
        is_stable = stream.chance(1, 7)
        restless = 0 if is_stable else stream.between(1, options.carts)
        # Left to chance, the better spots would mostly lie near the middle.
        target = stream.between(1, len(crowds))

        def attempt() -> Location:
            beach = Beach(crowds, tuple(own or (stream.between(1, len(crowds)) for _ in range(options.carts))))
            # Carts dropped at random nearly all have many better spots, so some of them first move to their best.
            for turn in range(0 if own else stream.between(0, 2 * (options.carts - restless))):
                beach = beach.after_best_move(turn % options.carts)
            # Two carts that stand apart are seldom in equilibrium, so one that cannot gain has to do.
            settled = [cart for cart in beach.carts if is_stable and len(beach.carts) == 2 and not beach.gains(cart)]
            return cls(beach, stream.choice(settled or beach.restless() or beach.carts))

        def distance(location: Location) -> int:
            beach, gains = location.game, location.game.gains(location.mover)
            faults = misses([is_stable, True, True], [not gains, bool(location.tied), len(gains) <= _FEW_GAINS])
            astray = min((abs(spot - target) for spot in gains), default=0)
            giveaways = len({beach.middle, beach.busiest} & {*gains} - {target})
            return 6 * faults + astray + giveaways + (len(beach.restless()) != restless)

        if own:
            return closest(attempt, distance, 25)
        drawn = closest(attempt, distance, 25, lambda location: len(set(location.game.positions)) > 1)
        order = stream.shuffled(drawn.game.carts)
        return cls(Beach(crowds, tuple(drawn.game.positions[cart] for cart in order)), order.index(drawn.mover))

    def fits(self, options: Options) -> bool:
        beach = self.game
        has_crowds = beach.crowds == options.crowds if options.crowds else len(beach.crowds) == options.spots
        has_carts = beach.positions == options.positions if options.positions else len(beach.carts) == options.carts
        return has_crowds and has_carts and sum(map(beach.share, beach.carts)) == sum(beach.crowds)

    @property
    def tied(self) -> list[int]:
        """The spots that have several nearest carts."""
        return [spot for spot in self.game.spots if len(self.game.nearest(spot)) > 1]

    @part("Each cart's customers")
    def ask_shares(self) -> api.Question:
        beach = self.game
        served = [(crowd, beach.nearest(spot)) for spot, crowd in enumerate(beach.crowds, 1)]
        return api.vector(
            {letter: beach.share(cart) for cart, letter in enumerate(beach.letters)},
            slips={
                "tied-crowd-counted-in-full": [sum(n for n, carts in served if cart in carts) for cart in beach.carts],
                "tied-crowd-left-out": [sum(n for n, carts in served if carts == [cart]) for cart in beach.carts],
            },
            feedback=[self.say("customers_at", spot) for spot in beach.positions],
            words="cart customers customer people has sells serves",
        )

    @part("Any spot where a named cart would gain, or none")
    def ask_move(self) -> api.Question:
        beach, cart = self.game, self.mover
        here, prospects = beach.positions[cart], beach.prospects(cart)
        others = [letter for index, letter in enumerate(beach.letters) if index != cart]
        as_good = [str(spot) for spot, share in prospects.items() if spot != here and share == prospects[here]]
        return api.pick_one(
            map(str, beach.spots),
            map(str, beach.gains(cart)),
            why_not={str(spot): self.say("no_gain", spot, share) for spot, share in prospects.items()},
            slips={"equal-share-taken-for-gain": as_good},
            words=f"{_MOVING} spot position to {beach.letters[cart].lower()}",
            spellings={str(spot): (f"from {here} to {spot}", f"from spot {here} to spot {spot}") for spot in prospects},
            contrary=(*_NOT_A_SPOT, "fewer", *(f"{other} move" for other in others)),
        )

    @part("The carts that can gain by moving, or none in an equilibrium")
    def ask_restless(self) -> api.Question:
        letters = self.game.letters
        why_not = {letter: self.say("settled", cart) for cart, letter in enumerate(letters)}
        restless = [letters[cart] for cart in self.game.restless()]
        contrary = ("equilibrium",) if restless else ("not an equilibrium", "isn't an equilibrium", "no equilibrium")
        return pick_all(letters, restless, why_not=why_not, words=_MOVING, contrary=contrary)

    @part("The spots where just two carts, together, are in equilibrium")
    def ask_pair(self) -> api.Question:
        beach = self.game
        return pick_all(
            map(str, beach.spots),
            map(str, beach.medians()),
            why_not={str(spot): self.say("no_median", spot, max(beach.sides(spot))) for spot in beach.spots},
            slips={"middle-spot-for-median": [str(beach.middle)], "busiest-spot-for-median": [str(beach.busiest)]},
            words="spot spots position cart carts only median",
            contrary=_NOT_A_SPOT,
        )

    def shortcuts(self) -> api.Shortcuts:
        beach, gains = self.game, self.game.gains(self.mover)
        return {
            "move": {"the middle spot": beach.middle in gains, "the busiest spot": beach.busiest in gains},
            "restless": {"every cart": len(beach.restless()) == len(beach.carts)},
        }

    def difficulty(self) -> dict[str, int]:
        return {"spots": len(self.game.crowds), "carts": len(self.game.positions)}

    def working(self) -> dict[str, object]:
        beach, letters = self.game, list(map(label, self.game.letters))
        heading, people = ["Spot", *beach.spots], ["People", *beach.crowds]
        standing = ([cart for cart in beach.carts if beach.positions[cart] == spot] for spot in beach.spots)
        at = (tuple(piece for cart in carts for piece in (", ", letters[cart]))[1:] for carts in standing)
        sales = ([letters[cart], *(sold or "" for sold in beach.sales(cart))] for cart in beach.carts)
        left, right = zip(*map(beach.sides, beach.spots), strict=True)
        gains, medians = list(map(beach.gains, beach.carts)), beach.medians()

        def prospects(carts: Sequence[int]) -> TableFigure:
            rows = ([letters[cart], *beach.prospects(cart).values()] for cart in carts)
            marked = ((row, spot) for row, cart in enumerate(carts, 1) for spot in gains[cart])
            return table([["At spot", *beach.spots], *rows], marked)

        def served(cart: int, spot: int) -> dict[int, Exact]:
            """Give the customers that a cart would have from each spot, if it stood at `spot`."""
            moved = Beach(beach.crowds, (*beach.positions[:cart], spot, *beach.positions[cart + 1 :]))
            return {home: sold for home, sold in enumerate(moved.sales(cart), 1) if sold}

        def trial_spot(cart: int) -> int:
            """Give the best of the spots to which a cart can move."""
            shares = beach.prospects(cart)
            return max((spot for spot in shares if spot != beach.positions[cart]), key=shares.__getitem__)

        return {
            "served": served,
            "customers": lambda cart, spot: working_out(served(cart, spot).values(), show=str),
            "trial_spot": trial_spot,
            "beach": beach,
            "letters": letters,
            "people": sum(beach.crowds),
            "half": sum(beach.crowds) // 2,
            "shares": list(map(beach.share, beach.carts)),
            "gains": gains,
            "medians": medians,
            "plan": table([heading, people, ["Carts", *at]], [(2, spot) for spot in sorted(set(beach.positions))]),
            "empty_beach": table([heading, people]),
            "sales": table([heading, people, *sales]),
            "one_cart": prospects([self.mover]),
            "all_carts": prospects(beach.carts),
            "sides": table(
                [heading, people, ["To the left", *left], ["To the right", *right]],
                [(row, spot) for row in (2, 3) for spot in medians],
            ),
        }

    def export(self) -> dict[str, object]:
        beach = self.game
        carts = dict(zip(beach.letters, beach.positions, strict=True))
        return {"game": {"crowds": list(beach.crowds), "carts": carts, "mover": beach.letters[self.mover]}}
