"""The Monty Hall problem: what the host's rules make of the chances of staying and of switching."""

from dataclasses import dataclass, replace
from fractions import Fraction
from math import gcd, lcm

from generator import settings
from generator.planting.odds import as_planted, closest, lot
from generator.problems.problem import Shortcuts
from generator.problems.released import Family
from generator.problems.style import Style
from generator.prose.pieces import label, table
from generator.settings import setting
from generator.stream import Stream
from grader.judges import AnyQuestion
from grader.judges.follow_through import Link
from grader.judges.general import Choice, Value
from inputs.errors import InputError
from inputs.phrasing import quoted
from solver.exact import Exact, simplest
from solver.information.doors import EITHER, HOSTS, STAY, SWITCH, Show, advice

MOST_DOORS, MOST_TICKETS = 8, 12

# No decimal with two places stands for two chances that are further apart than this, however it was rounded or cut.
_BLUR = Fraction(3, 200)
_TRIES = 50
_HABITS = tuple(sorted({Fraction(top, bottom) for bottom in (3, 4, 5) for top in range(1, bottom)}))
_HABITS_OF = {"choosy": ("offer_if_right", "offer_if_wrong"), "biased": ("bias",)}
_STAYING = ("stays", "staying", "stick", "keep", "dont switch", "not switch", "do not switch", "shouldnt switch")
_KEEPING = ("stay with", "stick with", "keep")
_SWITCHING = ("switches", "switching", "swap", "change")
_INDIFFERENT = ("same", "equal", "equally good", "indifferent", "no difference", "doesnt matter", "does not matter")
_WORDS = ("chance", "chances", "probability", "p", "win", "wins", "winning", "door", "about", "roughly", "prize")


def _chance(value: object) -> Exact:
    if (chance := settings.share(value)).denominator > 100:
        raise InputError(f'{quoted(value)} will not do. Write a simple fraction or a whole percentage, such as "1/3".')
    return chance


@dataclass(frozen=True)
class Options:
    doors: int = setting(5, settings.whole(3, MOST_DOORS), "The number of doors")
    opened: int | None = setting(None, settings.whole(1, MOST_DOORS - 2), "How many the host opens. Unset, it is drawn")
    host: str = setting(
        "knows",
        settings.one_of(*HOSTS),
        'One who "knows" where the prize is, opens at "random", is "choosy" about offering a switch, or is "biased"',
    )
    uneven: bool = setting(True, settings.flag, "Whether some doors are likelier than others from the start")
    offer_if_right: Exact | None = setting(None, _chance, "A choosy host's chance of an offer after a right pick")
    offer_if_wrong: Exact | None = setting(None, _chance, "A choosy host's chance of an offer after a wrong pick")
    bias: Exact | None = setting(None, _chance, "The chance that a biased host who is free to choose does as seen")


def check(options: Options) -> None:
    most = options.doors - 2
    if options.opened and options.opened > most:
        raise InputError(f"opened: two doors have to stay closed. Write opened = {most}, or raise doors.")
    if options.host == "biased" and options.opened not in (None, most):
        raise InputError(f"opened: a biased host leaves just two doors closed. Write opened = {most}, or remove it.")
    settings.check_suited(options, "host", _HABITS_OF)
    if options.offer_if_right == options.offer_if_wrong == 0:
        raise InputError("offer_if_right: this host never offers a switch. Raise it, or offer_if_wrong.")
    stream = Stream("check")
    if not any(confirms(options, _any_show(options, stream)) for _ in range(_TRIES)):
        raise InputError(
            "opened: to two decimal places, a mistaken chance would pass for the right one. "
            "Open more doors, have fewer, or change the host's chances."
        )


def _any_show(options: Options, stream: Stream) -> Show:
    most = options.doors - 2
    count = options.opened or (most if options.host == "biased" else stream.between(1, most))
    picked, *others = stream.shuffled(range(options.doors))
    opened = tuple(sorted(others[:count]))
    tickets = [stream.between(1, MOST_TICKETS) if options.uneven else 1 for _ in range(options.doors)]
    if options.host == "knows":
        # A pick with fewer tickets than its rival would call for a switch without any sum.
        likeliest = max(picked, *others[count:], key=tickets.__getitem__)
        tickets[picked], tickets[likeliest] = tickets[likeliest], tickets[picked]
    given = [getattr(options, name) for name in _HABITS_OF.get(options.host, ())]
    habits = (stream.choice(_HABITS) if habit is None else habit for habit in given)
    return Show(tuple(tickets), picked, opened, options.host, tuple(habits))


def _with_other_hosts(show: Show) -> dict[str, tuple[Exact, Exact]]:
    hosts = {"host-tells-nothing": "random", "usual-host-assumed": "knows"}
    return {name: replace(show, host=host, habits=()).chances() for name, host in hosts.items() if host != show.host}


def _slips(show: Show) -> tuple[dict[str, Exact], dict[str, Exact]]:
    """What each mistake makes of staying, and of switching."""
    misread = _with_other_hosts(show)
    stay, switch = ({name: pair[side] for name, pair in misread.items()} for side in (0, 1))
    if len(set(show.tickets)) > 1:
        stay["first-chance-kept"] = Fraction(show.tickets[show.picked], sum(show.tickets))
    if len(show.closed) > 2:
        switch["one-door-gets-the-rest"] = 1 - show.chances()[0]
    return stay, switch


def _gaps(show: Show) -> list[Exact]:
    pairs = zip(show.chances(), _slips(show), strict=True)
    return [max(slip - key, key - slip) for key, slips in pairs for slip in slips.values()]


def plant(options: Options, stream: Stream) -> Show:
    wanted, is_lucky = stream.choice((STAY, SWITCH, EITHER)), lot(1, 3, stream)

    def distance(show: Show) -> int:
        right = advice(*show.chances())
        mistaken = (advice(*pair) for pair in _with_other_hosts(show).values())
        return 3 * (right != wanted) + sum((each == right) != is_lucky for each in mistaken)

    def is_telling(show: Show) -> bool:
        return min(_gaps(show)) > _BLUR

    def attempt() -> Show:
        return _any_show(options, stream)

    # Only the instructor's own numbers may let a mistake give exactly the right chance.
    can_tell = any(is_telling(attempt()) for _ in range(_TRIES))
    return closest(attempt, distance, _TRIES, is_telling if can_tell else lambda show: confirms(options, show))


def confirms(options: Options, show: Show) -> bool:
    fits = (len(show.tickets), show.host) == (options.doors, options.host) and options.opened in (
        None,
        len(show.opened),
    )
    return fits and all(gap == 0 or gap > _BLUR for gap in _gaps(show))


def is_fixed(options: Options) -> bool:
    """Apart from the doors' letters."""
    habits = [getattr(options, name) for name in _HABITS_OF.get(options.host, ())]
    is_opening_fixed = bool(options.opened) or options.host == "biased" or options.doors == 3
    return is_opening_fixed and not options.uneven and None not in habits


def shortcuts(show: Show) -> Shortcuts:
    stay, switch = show.chances()
    return {
        "stay": {"one half": stay == Fraction(1, 2), "one in the number of doors": stay * len(show.tickets) == 1},
        "switch": {"one half": switch == Fraction(1, 2), "two thirds": switch == Fraction(2, 3)},
        "decision": {"always switch": switch > stay},
    }


def questions(show: Show, style: Style) -> dict[str, AnyQuestion]:
    chances, letters = show.chances(), show.letters
    picked, rival = letters[show.picked], letters[show.rival]
    compare = f"How likely was the host to do just this with the prize behind {picked}, and with it behind {rival}?"
    hint = f"{compare} Weigh each closed door's first chance by that, and scale the results to add up to 1."
    # The other closed doors share what the picked door lacks, in proportion to their tickets.
    others = sum(show.tickets[door] for door in show.closed if door != show.picked)
    share = simplest(Fraction(show.tickets[show.rival], others))
    stay, switch = (
        Value(key=key, hint=hint, words=(*_WORDS, *words), slips=tuple(slips.items()), is_share=True, follows=follows)
        for key, slips, words, follows in zip(
            chances,
            _slips(show),
            (("stay", "stays", "staying", picked.lower()), ("switch", "switches", "switching", "to", rival.lower())),
            ((), (Link("linear", ("stay",), (share, -share)),)),
            strict=True,
        )
    )
    return {
        "stay": stay,
        "switch": switch,
        "decision": Choice(
            options={
                STAY: (*_STAYING, *(f"{verb} {door}" for verb in _KEEPING for door in (picked, f"door {picked}"))),
                SWITCH: (*_SWITCHING, f"switch to {rival}", f"switch to door {rival}"),
                EITHER: _INDIFFERENT,
            },
            key=advice(*chances),
            why_not={
                STAY: f"Door {picked} is not the likelier of the two. {compare}",
                SWITCH: f"Door {rival} is not the likelier of the two. {compare}",
                EITHER: f"The two doors are not equally likely. {compare}",
            },
            words=("contestant", "should", "better", "best", "to", "makes", "doors", "door", "fine", "both"),
            slips=tuple((name, advice(*pair)) for name, pair in _with_other_hosts(show).items()),
        ),
    }


def working(show: Show, style: Style) -> dict[str, object]:
    letters, weights, total = list(map(label, show.letters)), show.weights(), sum(show.tickets)
    scale = Fraction(lcm(*(w.denominator for w in weights.values())), gcd(*(w.numerator for w in weights.values())))
    ratio = [int(weight * scale) for weight in weights.values()]
    rows: list[list[object]] = [
        ["Prize behind", *(letters[door] for door in weights)],
        ["First chance", *(Fraction(show.tickets[door], total) for door in weights)],
        ["Likelihood", *map(show.likelihood, weights)],
        ["Product", *(Fraction(weight, total) for weight in weights.values())],
        ["Chance now", *(Fraction(part, sum(ratio)) for part in ratio)],
    ]
    return {
        "show": show,
        "letters": letters,
        "picked": letters[show.picked],
        "rival": letters[show.rival],
        "opened": [letters[door] for door in show.opened],
        "uneven": len(set(show.tickets)) > 1,
        "tickets": table([["Door", *letters], ["Tickets", *show.tickets]]),
        "bayes": table(rows, [(4, 1 + show.closed.index(door)) for door in (show.picked, show.rival)]),
        "ratio": ratio,
        "stay": show.chances()[0],
        "switch": show.chances()[1],
    }


def export(show: Show) -> dict[str, object]:
    game = {
        "tickets": dict(zip(show.letters, show.tickets, strict=True)),
        "picked": show.letters[show.picked],
        "opened": [show.letters[door] for door in show.opened],
        "switch_to": show.letters[show.rival],
        "host": show.host,
    }
    return {"game": game | dict(zip(_HABITS_OF.get(show.host, ()), map(str, show.habits), strict=True))}


FAMILY = Family(
    name="doors",
    summary="The Monty Hall problem with more doors and other hosts: whether to stay or switch",
    title="Stay or switch?",
    order=10,
    defaults=Options(),
    drawn=Show,
    parts={
        "stay": "The chance of winning by staying",
        "switch": "The chance of winning by switching to the best other door",
        "decision": "Whether to stay or switch",
    },
    default_parts=("stay", "switch", "decision"),
    levels={
        "easy": {"doors": [3, 4, 5, 6], "uneven": False, "host": ["knows", "random"]},
        "medium": {"doors": [4, 5]},
        "hard": {"doors": [5, 6], "host": ["choosy", "biased"]},
    },
    mistakes={
        "host-tells-nothing": "Crossing out the open doors and scaling up the rest. That is right only for a host who "
        "opens doors blindly.",
        "usual-host-assumed": "Answering for the usual host, who always opens empty doors and has no preference. This "
        "host follows other rules.",
        "first-chance-kept": "Keeping the picked door's first chance. It changes whenever what the host did is more "
        "or less likely with the prize there than elsewhere.",
        "one-door-gets-the-rest": "Giving one door all the chance that the picked door lacks. The other closed doors "
        "share it.",
    },
    check=check,
    plant=plant,
    confirms=confirms,
    is_fixed=is_fixed,
    shortcuts=shortcuts,
    outcomes=as_planted,
    difficulty=lambda show: {
        "doors": len(show.tickets),
        "chances given": len(show.habits) + len(show.tickets) * (len(set(show.tickets)) > 1),
    },
    questions=questions,
    working=working,
    read=None,
    export=export,
)
