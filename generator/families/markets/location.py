"""Ice cream carts on a beach: their shares, the moves that pay, and where two of them settle."""

from dataclasses import dataclass

from generator import settings
from generator.planting.odds import as_planted, closest, lot, misses
from generator.problems.problem import Shortcuts
from generator.problems.released import Family
from generator.problems.style import Style
from generator.prose.pieces import label, table
from generator.settings import setting
from generator.stream import Stream
from grader.issued.prose import TableFigure
from grader.judges import AnyQuestion
from grader.judges.blanks import named_numbers
from grader.judges.picks import PickOne, Picks
from inputs.errors import InputError
from solver.markets.location import Beach

MOST_SPOTS, MOST_CARTS, LARGEST = 12, 5, 60

_FEW_GAINS = 2
_MOVING = ("cart", "carts", "move", "moves", "moving", "can", "could", "should", "gain", "gains", "only")


@dataclass(frozen=True)
class Options:
    spots: int = setting(9, settings.whole(5, MOST_SPOTS), "The number of spots on the beach")
    carts: int = setting(3, settings.whole(2, MOST_CARTS), "The number of carts")
    largest: int = setting(12, settings.whole(1, LARGEST), "The most people at a spot. With 1 the beach is even")
    crowds: settings.Numbers | None = setting(
        None, settings.numbers(1, LARGEST, 3, MOST_SPOTS), 'Your own people at each spot, such as "10 10 10 10 10"'
    )
    positions: settings.Numbers | None = setting(
        None, settings.numbers(1, MOST_SPOTS, 2, MOST_CARTS), 'Your own spots for the carts, such as "2 4"'
    )


@dataclass(frozen=True)
class Location:
    """`mover` is the cart whose move is asked for."""

    game: Beach
    mover: int


def check(options: Options) -> None:
    spots = len(options.crowds) if options.crowds else options.spots
    if options.positions and max(options.positions) > spots:
        raise InputError(f"positions: the beach has only {spots} spots. Move the carts, or lengthen it.")


def _landmarks(beach: Beach) -> dict[str, int]:
    return {
        "the middle spot": (len(beach.crowds) + 1) // 2,
        "the busiest spot": beach.crowds.index(max(beach.crowds)) + 1,
    }


def _crowds(options: Options, stream: Stream) -> tuple[int, ...]:
    """Even chances would keep the median near the middle, so the beach is busier towards a drawn spot."""
    spots, hub = range(1, options.spots + 1), stream.between(2, options.spots - 1)
    is_busiest = lot(1, options.spots, stream)

    def attempt() -> Beach:
        most = (max(options.largest // max(abs(spot - hub), 1), min(options.largest, 3)) for spot in spots)
        return Beach(tuple(stream.between(1, each) for each in most), ())

    def distance(beach: Beach) -> int:
        medians = beach.medians()
        return misses([True, is_busiest], [hub in medians, _landmarks(beach)["the busiest spot"] in medians])

    return closest(attempt, distance, 40).crowds


def _best_reply(beach: Beach, cart: int) -> Beach:
    prospects = beach.prospects(cart)
    return beach.moved(cart, max(prospects, key=prospects.__getitem__))


def plant(options: Options, stream: Stream) -> Location:
    crowds = tuple(options.crowds or _crowds(options, stream))
    is_stable = lot(1, 7, stream)
    restless = 0 if is_stable else stream.between(1, options.carts)
    # Left to chance, the better spots would mostly lie near the middle.
    target = stream.between(1, len(crowds))

    def attempt() -> Location:
        beach = Beach(
            crowds, tuple(options.positions or (stream.between(1, len(crowds)) for _ in range(options.carts)))
        )
        # Carts dropped at random nearly all have many better spots, so some of them first move to their best.
        for turn in range(0 if options.positions else stream.between(0, 2 * (options.carts - restless))):
            beach = _best_reply(beach, turn % options.carts)
        # Two carts that stand apart are seldom in equilibrium, so one that cannot gain has to do.
        settled = [cart for cart in beach.carts if is_stable and len(beach.carts) == 2 and not beach.gains(cart)]
        return Location(beach, stream.choice(settled or beach.restless() or beach.carts))

    def is_spread(location: Location) -> bool:
        return bool(options.positions) or len(set(location.game.positions)) > 1

    def distance(location: Location) -> int:
        beach, gains = location.game, location.game.gains(location.mover)
        has_tie = any(len(beach.nearest(spot)) > 1 for spot in beach.spots)
        faults = misses([is_stable, True, True], [not gains, has_tie, len(gains) <= _FEW_GAINS])
        astray = min((abs(spot - target) for spot in gains), default=0)
        giveaways = len({*_landmarks(beach).values()} & {*gains} - {target})
        return 6 * faults + astray + giveaways + (len(beach.restless()) != restless)

    drawn = closest(attempt, distance, 25, is_spread)
    if options.positions:
        return drawn
    order = stream.shuffled(drawn.game.carts)
    return Location(Beach(crowds, tuple(drawn.game.positions[cart] for cart in order)), order.index(drawn.mover))


def confirms(options: Options, location: Location) -> bool:
    beach = location.game
    has_crowds = beach.crowds == options.crowds if options.crowds else len(beach.crowds) == options.spots
    has_carts = beach.positions == options.positions if options.positions else len(beach.carts) == options.carts
    return has_crowds and has_carts and sum(map(beach.share, beach.carts)) == sum(beach.crowds)


def shortcuts(location: Location) -> Shortcuts:
    beach, gains = location.game, location.game.gains(location.mover)
    return {
        "move": {name: spot in gains for name, spot in _landmarks(beach).items()},
        "restless": {"every cart": len(beach.restless()) == len(beach.carts)},
    }


def _shares(beach: Beach) -> AnyQuestion:
    served = [(crowd, beach.nearest(spot)) for spot, crowd in enumerate(beach.crowds, 1)]
    return named_numbers(
        {letter: beach.share(cart) for cart, letter in enumerate(beach.letters)},
        (
            f"Add up the crowds to which spot {spot} is nearest, and split any that are tied."
            for spot in beach.positions
        ),
        [
            ("tied-crowd-counted-in-full", [sum(n for n, carts in served if cart in carts) for cart in beach.carts]),
            ("tied-crowd-left-out", [sum(n for n, carts in served if carts == [cart]) for cart in beach.carts]),
        ],
        words=("cart", "customers", "customer", "people", "has", "sells", "serves"),
    )


def _move(beach: Beach, cart: int) -> AnyQuestion:
    letter, here, prospects, gains = (
        beach.letters[cart],
        beach.positions[cart],
        beach.prospects(cart),
        beach.gains(cart),
    )
    objections = {
        str(spot): f"The number of customers that {letter} would have at spot {spot} is {share}, which is no gain."
        for spot, share in prospects.items()
        if spot not in gains
    }
    return PickOne(
        options=tuple(map(str, beach.spots)),
        key=tuple(map(str, gains)),
        objections=objections | {str(here): f"{letter} is at spot {here} already."},
        hint=f"Keep the other carts where they are, and count the customers of {letter} at each spot in turn.",
        spellings={str(spot): (f"from {here} to {spot}", f"from spot {here} to spot {spot}") for spot in beach.spots},
        words=(*_MOVING, "spot", "position", "to", letter.lower()),
        slips=tuple(
            ("equal-share-taken-for-gain", str(spot))
            for spot, share in prospects.items()
            if spot != here and share == prospects[here]
        ),
    )


def _pair(beach: Beach) -> AnyQuestion:
    medians, landmarks = beach.medians(), _landmarks(beach)
    return Picks(
        options=tuple(map(str, beach.spots)),
        key=tuple(map(str, medians)),
        objections={
            str(spot): f"Of the {sum(beach.crowds)} people, {max(beach.sides(spot))} are on one side of spot {spot}. "
            "A cart that took a step that way would get them all."
            for spot in beach.spots
            if spot not in medians
        },
        hint="Together the carts get half each. From where can neither get more than half by stepping aside?",
        words=("spot", "spots", "position", "cart", "carts", "only", "median"),
        slips=(
            ("middle-spot-for-median", (str(landmarks["the middle spot"]),)),
            ("busiest-spot-for-median", (str(landmarks["the busiest spot"]),)),
        ),
    )


def questions(location: Location, style: Style) -> dict[str, AnyQuestion]:
    beach, restless = location.game, location.game.restless()
    return {
        "shares": _shares(beach),
        "move": _move(beach, location.mover),
        "restless": Picks(
            options=tuple(beach.letters),
            key=tuple(beach.letters[cart] for cart in restless),
            objections={
                letter: f"No spot gives {letter} more customers than it has at spot {beach.positions[cart]}."
                for cart, letter in enumerate(beach.letters)
                if cart not in restless
            },
            hint="Try each cart at every other spot, including those beyond a rival and those that a rival holds.",
            words=_MOVING,
        ),
        "pair": _pair(beach),
    }


def _prospects_table(beach: Beach, carts: list[int]) -> TableFigure:
    rows = ([label(beach.letters[cart]), *beach.prospects(cart).values()] for cart in carts)
    marked = ((row, spot) for row, cart in enumerate(carts, 1) for spot in beach.gains(cart))
    return table([["At spot", *beach.spots], *rows], marked)


def working(location: Location, style: Style) -> dict[str, object]:
    beach, letters = location.game, list(map(label, location.game.letters))
    heading, people = ["Spot", *beach.spots], ["People", *beach.crowds]
    standing = (tuple(letters[cart] for cart in beach.carts if beach.positions[cart] == spot) for spot in beach.spots)
    sales = ([letters[cart], *(sold or "" for sold in beach.sales(cart))] for cart in beach.carts)
    left, right = zip(*map(beach.sides, beach.spots), strict=True)
    return {
        "beach": beach,
        "letters": letters,
        "mover": location.mover,
        "plan": table([heading, people, ["Carts", *standing]], [(2, spot) for spot in sorted(set(beach.positions))]),
        "empty_beach": table([heading, people]),
        "sales": table([heading, people, *sales]),
        "tied": [spot for spot in beach.spots if len(beach.nearest(spot)) > 1],
        "one_cart": _prospects_table(beach, [location.mover]),
        "all_carts": _prospects_table(beach, list(beach.carts)),
        "sides": table(
            [heading, ["To the left", *left], ["To the right", *right]],
            [(row, spot) for row in (1, 2) for spot in beach.medians()],
        ),
    }


def export(location: Location) -> dict[str, object]:
    beach = location.game
    carts = dict(zip(beach.letters, beach.positions, strict=True))
    return {"game": {"crowds": list(beach.crowds), "carts": carts, "mover": beach.letters[location.mover]}}


FAMILY = Family(
    name="location",
    summary="Ice cream carts on a beach: shares, profitable moves and equilibrium",
    title="Carts on a beach",
    order=50,
    defaults=Options(),
    drawn=Location,
    parts={
        "shares": "Each cart's customers",
        "move": "Any spot where a named cart would gain, or none",
        "restless": "The carts that can gain by moving, or none in an equilibrium",
        "pair": "The spots where just two carts, together, are in equilibrium",
    },
    default_parts=("shares", "move", "pair"),
    levels={
        "easy": {"spots": 6, "carts": 2, "largest": 8},
        "medium": {"spots": 7},
        "hard": {"spots": 8, "carts": 4, "parts": ["shares", "restless"]},
    },
    mistakes={
        "tied-crowd-counted-in-full": "Giving a tied crowd to each of its nearest carts. They split it equally.",
        "tied-crowd-left-out": "Leaving out a crowd that has several nearest carts. Those carts split it equally.",
        "equal-share-taken-for-gain": "Moving to a spot that is only as good. A gain means more customers than before.",
        "middle-spot-for-median": "Taking the middle of the beach. What counts is the middle of the people.",
        "busiest-spot-for-median": "Taking the busiest spot. What counts is how many people are on either side.",
    },
    check=check,
    plant=plant,
    confirms=confirms,
    is_fixed=lambda options: bool(options.positions and (options.crowds or options.largest == 1)),
    shortcuts=shortcuts,
    outcomes=as_planted,
    difficulty=lambda location: {"spots": len(location.game.crowds), "carts": len(location.game.positions)},
    questions=questions,
    working=working,
    read=None,
    export=export,
)
