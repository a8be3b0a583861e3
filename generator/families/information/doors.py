"""The Monty Hall problem: what the host's rules make of the chances of staying and of switching."""

from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from math import gcd, lcm

from generator import api, settings
from generator.api import InputError, Problem, Stream, answer_to, label, number, part, setting, table
from inputs.phrasing import quoted
from solver.exact import Exact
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
_CHANCE = "chance chances probability p win wins winning door about roughly prize"


def _chance(value: object) -> Exact:
    if (chance := settings.share(value)).denominator > 100:
        raise InputError(f'{quoted(value)} is not valid. Write a simple fraction or a whole percentage, such as "1/3".')
    return chance


class Options(api.Settings):
    doors: int = setting(5, api.whole(3, MOST_DOORS), "The number of doors")
    opened: int | None = setting(None, api.whole(1, MOST_DOORS - 2), "How many the host opens. Unset, it is drawn")
    host: str = setting(
        "knows",
        api.one_of(*HOSTS),
        'One who "knows" where the prize is, opens at "random", is "choosy" about offering a switch, or is "biased"',
    )
    uneven: bool = setting(True, api.flag, "Whether some doors are likelier than others from the start")
    offer_if_right: Exact | None = setting(None, _chance, "A choosy host's chance of an offer after a right pick")
    offer_if_wrong: Exact | None = setting(None, _chance, "A choosy host's chance of an offer after a wrong pick")
    bias: Exact | None = setting(None, _chance, "The chance that a biased host who is free to choose does as seen")

    @property
    def habits(self) -> list[Exact | None]:
        return [getattr(self, name) for name in _HABITS_OF.get(self.host, ())]

    @property
    def is_fixed(self) -> bool:
        """Whether they fix everything but the doors' letters."""
        is_opening_fixed = bool(self.opened) or self.host == "biased" or self.doors == 3
        return is_opening_fixed and not self.uneven and None not in self.habits

    def check(self) -> None:
        most = self.doors - 2
        if self.opened and self.opened > most:
            raise InputError(f"opened: two doors have to stay closed. Write opened = {most}, or raise doors.")
        if self.host == "biased" and self.opened not in (None, most):
            raise InputError(
                f"opened: a biased host leaves just two doors closed. Write opened = {most}, or remove it."
            )
        settings.check_suited(self, "host", _HABITS_OF)
        if self.offer_if_right == self.offer_if_wrong == 0:
            raise InputError("offer_if_right: this host never offers a switch. Raise it, or offer_if_wrong.")
        stream = Stream("check")
        if not any(Doors(_any_show(self, stream)).fits(self) for _ in range(_TRIES)):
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
    habits = (stream.choice(_HABITS) if habit is None else habit for habit in options.habits)
    return Show(tuple(tickets), picked, opened, options.host, tuple(habits))


class Doors(Problem):
    name = "doors"
    title = "Stay or switch?"
    summary = "The Monty Hall problem with more doors and other hosts: whether to stay or switch"
    defaults = Options()
    levels = {
        "easy": {"doors": [3, 4, 5, 6], "uneven": False, "host": ["knows", "random"]},
        "medium": {"doors": [4, 5]},
        "hard": {"doors": [5, 6], "host": ["choosy", "biased"]},
    }

    show: Show

    @classmethod
    def draw(cls, options: Options, stream: Stream) -> "Doors":
        wanted, is_lucky = stream.choice((STAY, SWITCH, EITHER)), stream.chance(1, 3)

        def attempt() -> Doors:
            return cls(_any_show(options, stream))

        def distance(doors: Doors) -> int:
            mistaken = (advice(*pair) for pair in doors.with_other_hosts.values())
            return 3 * (doors.decision != wanted) + sum((each == doors.decision) != is_lucky for each in mistaken)

        def is_telling(doors: Doors) -> bool:
            return min(doors.gaps()) > _BLUR

        # Only the instructor's own numbers may let a mistake give exactly the right chance.
        can_tell = any(is_telling(attempt()) for _ in range(_TRIES))
        return api.closest(attempt, distance, _TRIES, is_telling if can_tell else lambda doors: doors.fits(options))

    def fits(self, options: Options) -> bool:
        show = self.show
        is_as_asked = (len(show.tickets), show.host) == (options.doors, options.host)
        is_clear = all(gap == 0 or gap > _BLUR for gap in self.gaps())
        return is_as_asked and options.opened in (None, len(show.opened)) and is_clear

    @cached_property
    def chances(self) -> tuple[Exact, Exact]:
        return self.show.chances()

    @property
    def decision(self) -> str:
        return advice(*self.chances)

    @property
    def uneven(self) -> bool:
        return len(set(self.show.tickets)) > 1

    @cached_property
    def with_other_hosts(self) -> dict[str, tuple[Exact, Exact]]:
        """The two chances, after each mistake about the host."""
        show, hosts = self.show, {"host-tells-nothing": "random", "usual-host-assumed": "knows"}
        return {
            slip: replace(show, host=host, habits=()).chances() for slip, host in hosts.items() if host != show.host
        }

    def slips(self) -> tuple[dict[str, Exact], dict[str, Exact]]:
        """Give what each mistake makes of staying, and of switching."""
        show = self.show
        stay, switch = ({slip: pair[side] for slip, pair in self.with_other_hosts.items()} for side in (0, 1))
        if self.uneven:
            stay["first-chance-kept"] = Fraction(show.tickets[show.picked], sum(show.tickets))
        if len(show.closed) > 2:
            switch["one-door-gets-the-rest"] = 1 - self.chances[0]
        return stay, switch

    def gaps(self) -> list[Exact]:
        """Give the distance of each mistaken chance from the right one."""
        pairs = zip(self.chances, self.slips(), strict=True)
        return [max(slip - key, key - slip) for key, slips in pairs for slip in slips.values()]

    @part("The chance of winning by staying")
    def ask_stay(self) -> api.Question:
        words = f"{_CHANCE} stay stays staying {self.show.letters[self.show.picked].lower()}"
        return number(self.chances[0], slips=self.slips()[0], words=words, is_share=True)

    @part("The chance of winning by switching to the best other door")
    def ask_switch(self) -> api.Question:
        show = self.show
        # The other closed doors share what the picked door lacks, in proportion to their tickets.
        follows = (1 - answer_to("stay")) * Fraction(show.tickets[show.rival], show.other_tickets)
        words = f"{_CHANCE} switch switches switching to {show.letters[show.rival].lower()}"
        return number(self.chances[1], slips=self.slips()[1], follows=follows, words=words, is_share=True)

    @part("Whether to stay or switch")
    def ask_decision(self) -> api.Question:
        picked, rival = self.show.letters[self.show.picked], self.show.letters[self.show.rival]
        others = [door for door in self.show.letters if door != (rival if self.decision == SWITCH else picked)]
        contrary = ("both are", *(f"{word} {door}" for door in others for word in ("to", "door")))
        # Each choice, said to win with the other's chance.
        swapped = zip(("staying", "switching"), self.chances[::-1], strict=True)
        contrary += tuple(
            f"{act} {verb} {chance}" for act, chance in swapped for verb in ("wins", "gives", "has", "is")
        )
        return api.Choice(
            options={
                STAY: (*_STAYING, *(f"{verb} {door}" for verb in _KEEPING for door in (picked, f"door {picked}"))),
                SWITCH: (*_SWITCHING, f"switch to {rival}", f"switch to door {rival}"),
                EITHER: _INDIFFERENT,
            },
            key=self.decision,
            why_not={
                STAY: self.say("not_likelier", picked),
                SWITCH: self.say("not_likelier", rival),
                EITHER: self.say("not_equally_likely"),
            },
            words=("contestant", "should", "better", "best", "to", "makes", "doors", "door", "fine", "both"),
            contrary=() if self.decision == EITHER else contrary,
            slips=tuple((slip, advice(*pair)) for slip, pair in self.with_other_hosts.items()),
        )

    def shortcuts(self) -> api.Shortcuts:
        (stay, switch), doors = self.chances, len(self.show.tickets)
        return {
            "stay": {"one half": stay == Fraction(1, 2), "one in the number of doors": stay * doors == 1},
            "switch": {"one half": switch == Fraction(1, 2), "two thirds": switch == Fraction(2, 3)},
            "decision": {"always switch": switch > stay},
        }

    def difficulty(self) -> dict[str, int]:
        doors = len(self.show.tickets)
        return {"doors": doors, "chances given": len(self.show.habits) + (doors if self.uneven else 0)}

    def working(self) -> dict[str, object]:
        show = self.show
        letters, weights, total = list(map(label, show.letters)), show.weights(), sum(show.tickets)
        scale = Fraction(lcm(*(w.denominator for w in weights.values())), gcd(*(w.numerator for w in weights.values())))
        shares = {door: int(weight * scale) for door, weight in weights.items()}
        all_shares = sum(shares.values())
        products = {door: Fraction(weight, total) for door, weight in weights.items()}
        rows: list[list[object]] = [
            ["Prize behind", *(letters[door] for door in weights)],
            ["Probability at the start", *(Fraction(show.tickets[door], total) for door in weights)],
            ["Likelihood", *map(show.likelihood, weights)],
            ["Product", *products.values()],
            ["New probability", *(Fraction(share, all_shares) for share in shares.values())],
        ]
        return {
            "letters": letters,
            "picked": letters[show.picked],
            "rival": letters[show.rival],
            "opened": [letters[door] for door in show.opened],
            "tickets": table([["Door", *letters], ["Tickets", *show.tickets]]),
            "all_tickets": total,
            "ways": {door: show.ways(door) for door in weights},
            "bayes": table(rows, [(4, 1 + show.closed.index(door)) for door in (show.picked, show.rival)]),
            "products": products,
            "ratio": list(shares.values()),
            "shares": shares,
            "all_shares": all_shares,
            "stay": self.chances[0],
            "switch": self.chances[1],
        }

    def export(self) -> dict[str, object]:
        show = self.show
        game = {
            "tickets": dict(zip(show.letters, show.tickets, strict=True)),
            "picked": show.letters[show.picked],
            "opened": [show.letters[door] for door in show.opened],
            "switch_to": show.letters[show.rival],
            "host": show.host,
        }
        return {"game": game | dict(zip(_HABITS_OF.get(show.host, ()), map(str, show.habits), strict=True))}
