"""A shared pond and Cournot competition: the equilibrium against the optimum."""

from dataclasses import dataclass, replace
from fractions import Fraction

from generator import settings
from generator.planting.odds import as_planted, different
from generator.planting.pieces import first_found
from generator.problems.family import Family, Shortcuts
from generator.problems.style import Style
from generator.prose.pieces import label, table
from generator.settings import Range, setting
from generator.stream import Stream
from grader.issued.prose import Span
from grader.judges import AnyQuestion
from grader.judges.blanks import named_numbers
from grader.judges.follow_through import Link
from grader.judges.general import Value
from inputs.errors import InputError
from solver.exact import Exact, simplest
from solver.markets.commons import Commons

LETTERS, LARGEST = "ABCDE", 999

_TOTAL = ("hours", "hour", "hrs", "h", "units", "unit", "q", "firms", "crews")
_AMOUNT = (*_TOTAL, "firm", "crew", "makes", "fishes", "qa", "q1", "ha", "h1")
_EACH = ("each", "per")
_MONEY = ("£", "€", "pounds", "dollars", "euros")


@dataclass(frozen=True)
class Options:
    kind: str = setting("pond", settings.one_of("pond", "cournot"), 'Crews on a "pond", or firms in a "cournot" market')
    players: int = setting(3, settings.whole(2, len(LETTERS)), "The number of crews or firms")
    unequal: bool = setting(False, settings.flag, "Whether their costs differ")
    price: settings.Numbers | None = setting(
        None, settings.numbers(1, LARGEST, 2, 2), 'Your own price: "120 2" means 120 less twice the total'
    )
    costs: settings.Numbers | None = setting(
        None, settings.numbers(0, LARGEST, 2, len(LETTERS)), 'Your own costs, one for each player, such as "30 30"'
    )


@dataclass(frozen=True)
class Drawn:
    """`others` is the total to which A's best response is asked."""

    game: Commons
    is_pond: bool
    others: Exact


def _own(options: Options) -> Commons | None:
    return (
        Commons(options.price[0], options.price[1], tuple(options.costs)) if options.price and options.costs else None
    )


def check(options: Options) -> None:
    own = _own(options)
    if not own and (options.price or options.costs):
        raise InputError("price and costs: your own game needs both. Give the other too, or leave both out.")
    if own and max(own.costs) >= own.top:
        raise InputError(f"costs: the price starts at {own.top}, and each cost has to be less. Lower the costs.")


def _is_equal(game: Commons) -> bool:
    return len(set(game.costs)) == 1


def _planted(options: Options, stream: Stream) -> Commons:
    """The amounts come first. Each cost then lies below the price by the slope times that player's amount."""
    count = options.players
    # With equal costs, these amounts leave the optimum whole, and the profit and the loss small enough.
    amount = stream.choice([n for n in range(3, min(31, 63 // (count - 1)) + 1) if n * (count + 1) % 2 == 0])

    def attempt() -> Commons:
        amounts = different(count, Range(2, 24), stream) if options.unequal else [amount] * count
        slope = stream.between(1, 5)
        price = slope * max(amounts) + stream.between(2, 40)
        return Commons(price + slope * sum(amounts), slope, tuple(price - slope * each for each in amounts))

    def is_neat(game: Commons) -> bool:
        is_small = max(game.top, game.loss, *game.profits) <= LARGEST
        return is_small and game.optimum.denominator == 1 and game.optimum not in game.equilibrium

    return first_found(attempt, is_neat)


def plant(options: Options, stream: Stream) -> Drawn:
    game = _own(options) or _planted(options, stream)
    room = game.room(game.costs[0])
    telling = [
        others
        for others in range(1, room // 1)
        if (room - others) % 2 == 0 and (room - others) // 2 not in (others, game.equilibrium[0])
    ]
    return Drawn(game, options.kind == "pond", stream.choice(telling) if telling else simplest(Fraction(room, 4)))


def confirms(options: Options, drawn: Drawn) -> bool:
    game = drawn.game
    if own := _own(options):
        return game == own
    is_stable = all(0 < mine == game.best_response(n, game.total - mine) for n, mine in enumerate(game.equilibrium))
    return is_stable and len(game.costs) == options.players and _is_equal(game) != options.unequal


def shortcuts(drawn: Drawn) -> Shortcuts:
    game, response = drawn.game, drawn.game.best_response(0, drawn.others)
    return {
        "response": {"match the others": response == drawn.others, "the equilibrium": response == game.equilibrium[0]},
        "optimum": {"one player's equilibrium amount": game.optimum in game.equilibrium},
    }


def _value(
    key: Exact, hint: str, words: tuple[str, ...], *slips: tuple[str, Exact], follows: tuple[Link, ...] = ()
) -> Value:
    return Value(key=key, hint=hint, words=words, slips=slips, follows=follows)


def _spellings(count: int) -> dict[str, tuple[str, ...]]:
    return {
        letter: tuple(f"{symbol}{index}" for symbol in "qh" for index in (letter, number))
        for number, letter in enumerate(LETTERS[:count], 1)
    }


def _fee_links(game: Commons) -> tuple[Link, ...]:
    """The fee that brings about the student's own optimum, and the harm that an hour does to the others there."""
    count = len(game.costs)
    below, above = (simplest(Fraction(game.slope * (count + step), count)) for step in (-1, 1))
    return Link("linear", ("optimum",), (game.top - game.costs[0], -above)), Link("linear", ("optimum",), (0, below))


def _equilibrium_question(game: Commons) -> AnyQuestion:
    count, free = len(game.costs), replace(game, costs=(0,) * len(game.costs))
    if _is_equal(game):
        return _value(
            game.equilibrium[0],
            f"Each of the {count} has to make a best response to the total of the rest.",
            (*_AMOUNT, *_EACH),
            ("cartel-share-for-equilibrium", simplest(Fraction(game.optimum, count))),
            ("group-total-for-own-amount", game.total),
            ("unit-cost-left-out", free.equilibrium[0]),
            *[("duopoly-formula-for-more", replace(game, costs=game.costs[:2]).equilibrium[0])] * (count > 2),
        )
    return named_numbers(
        dict(zip(LETTERS, game.equilibrium, strict=False)),
        (f"At a cost of {cost}, this has to be the best response to the total of the rest." for cost in game.costs),
        [
            ("rivals-given-own-cost", [replace(game, costs=(cost,) * count).equilibrium[0] for cost in game.costs]),
            ("unit-cost-left-out", free.equilibrium),
        ],
        _AMOUNT,
        _spellings(count),
    )


def questions(drawn: Drawn, style: Style) -> dict[str, AnyQuestion]:
    game, others, cost, lowest = drawn.game, drawn.others, drawn.game.costs[0], min(drawn.game.costs)
    price = game.price(game.total)
    asked = {
        "response": _value(
            game.best_response(0, others),
            f"Write A's profit as a function of its own amount, with the rest fixed at {others}, and find the peak.",
            _AMOUNT,
            ("rival-output-ignored", game.best_response(0, 0)),
            ("margin-driven-to-zero", game.room(cost) - others),
            ("unit-cost-left-out", simplest(Fraction(game.room(0) - others, 2))),
        ),
        "equilibrium": _equilibrium_question(game),
        "profit": _value(
            game.profits[0],
            f"Find what a unit brings in at the equilibrium total. Take off {cost}, and multiply by A's amount.",
            (*_MONEY, "profit", "makes", "firm", "crew", *_EACH * _is_equal(game)),
            ("unit-cost-left-out", simplest(price * game.equilibrium[0])),
        ),
        "optimum": _value(
            game.optimum,
            f"Treat them as one player with a cost of {lowest}, and find where its profit peaks.",
            (*_TOTAL, "total", "together", "altogether"),
            ("selfish-total-for-optimum", game.total),
            ("margin-driven-to-zero", game.room(lowest)),
            ("unit-cost-left-out", simplest(Fraction(game.room(0), 2))),
        ),
        "loss": _value(
            game.loss,
            f"Add up all {len(game.costs)} profits in equilibrium, and take that from the largest total profit.",
            (*_MONEY, "profit", "total", "loss", "lost", "lose", "more", "larger"),
            ("amounts-for-lost-profit", simplest(game.total - game.optimum)),
            follows=(Link("linear", ("profit",), (game.best_profit, -len(game.costs))),) * _is_equal(game),
        ),
    }
    if drawn.is_pond and _is_equal(game):
        asked["fee"] = _value(
            game.fee,
            f"Solve for the equilibrium with a cost of {cost} plus the fee, and set its total equal to the best one.",
            (*_MONEY, *_EACH, "hour", "fee", "tax", "f", "t"),
            ("whole-margin-as-fee", simplest(game.price(game.optimum) - cost)),
            follows=_fee_links(game),
        )
    return asked


def working(drawn: Drawn, style: Style) -> dict[str, object]:
    game, pond = drawn.game, drawn.is_pond
    who, what = ("Crew", "Hours") if pond else ("Firm", "Units")
    names = list(map(label, LETTERS[: len(game.costs)]))
    players = list(zip(names, game.costs, game.equilibrium, game.profits, strict=True))
    return {
        "commons": game,
        "pond": pond,
        "equal": _is_equal(game),
        "others": drawn.others,
        "share": simplest(Fraction(game.optimum, len(names))),
        "names": names,
        "q": Span("h" if pond else "q", "maths"),
        "Q": Span("H" if pond else "Q", "maths"),
        "active": [(name, cost, amount) for name, cost, amount, _ in players if amount],
        "idle": [name for name, _, amount, _ in players if not amount],
        "cost_table": table([[who, *names], ["Cost", *game.costs]]),
        "outcome": table([[who, "Cost", what, "Profit"], *players]),
    }


def export(drawn: Drawn) -> dict[str, object]:
    game = drawn.game
    return {
        "game": {
            "kind": "pond" if drawn.is_pond else "cournot",
            "price": {"top": game.top, "slope": game.slope},
            "costs": list(game.costs),
            "others": str(drawn.others),
        }
    }


FAMILY: Family[Options, Drawn] = Family(
    name="commons",
    summary="A shared pond or Cournot competition: the equilibrium against the optimum",
    title="The commons and Cournot",
    order=40,
    defaults=Options(),
    drawn=Drawn,
    parts={
        "response": "A's best response to a given total of the others",
        "equilibrium": "Each player's amount in equilibrium",
        "profit": "A's profit in equilibrium",
        "optimum": "The total that is best for the group or cartel",
        "loss": "The total profit that the equilibrium loses against the optimum",
        "fee": 'The fee that brings about the optimum; needs kind = "pond" and equal costs',
    },
    default_parts=("response", "equilibrium", "optimum", "loss"),
    levels={
        "easy": {"kind": ["pond", "cournot"], "players": 2, "parts": ["response", "equilibrium", "profit"]},
        "medium": {"players": [3, 4], "parts": ["equilibrium", "optimum", "loss", "fee"]},
        "hard": {"kind": "cournot", "unequal": True, "parts": ["equilibrium", "profit", "optimum", "loss"]},
    },
    mistakes={
        "rival-output-ignored": "Choosing as if alone. The others have already lowered what each unit brings in.",
        "margin-driven-to-zero": "Going on until a unit brings in just what it costs. That leaves no profit at all.",
        "unit-cost-left-out": "Leaving out the cost. Profit is what comes in, less what is spent.",
        "cartel-share-for-equilibrium": "Sharing out the group's best total. Each player would gain by doing more.",
        "group-total-for-own-amount": "Giving the total of all the players. The question asks about each one.",
        "duopoly-formula-for-more": "Using the formula for two players. Each responds to the total of all the others.",
        "rivals-given-own-cost": "Solving as if the others had the same cost. Each amount depends on all the costs.",
        "selfish-total-for-optimum": "Giving the equilibrium's total. A group counts the harm that each member does "
        "to the rest, and holds back.",
        "amounts-for-lost-profit": "Comparing the amounts. The question asks about the profits that they bring.",
        "whole-margin-as-fee": "Charging the whole profit on an hour. A crew already counts the harm to its own "
        "catch, so the fee covers only the harm to the others.",
    },
    check=check,
    plant=plant,
    confirms=confirms,
    is_fixed=lambda options: options.price is not None,
    shortcuts=shortcuts,
    outcomes=as_planted,
    difficulty=lambda drawn: {"players": len(drawn.game.costs), "different costs": len(set(drawn.game.costs))},
    questions=questions,
    working=working,
    read=None,
    export=export,
)
