"""Fair division of a cake: cut and choose between two, and who falls short or envies among more."""

import re
from fractions import Fraction
from functools import partial
from itertools import accumulate, permutations
from typing import Self

from generator import api, settings
from generator.api import InputError, Problem, Stream, label, number, part, pick_all, setting, table
from generator.planting import cakes
from generator.problems.people import working_out
from generator.problems.questions import owned_by
from generator.settings import Rows, game_setting
from inputs.phrasing import listed, quoted
from solver.exact import Exact
from solver.social_choice.fair_division import ENVY_FREE, FAIRNESS, PROPORTIONAL, STRETCH, Cake, half, halfway

# Not A, which an answer may hold as a word.
LETTERS = "PQRS"
MOST_STRETCHES = 8
_TWO, _MORE = "2 players", "3 or 4 players"
_ENVIES = (" is envious of ", " envy ", "→", " → ", " →", "→ ")
# As a name that is ignored, these say "none", alone or together.
_AS_IF_ENVIED = ("envies", "not envy free", "nobody is envy", "no one is envy", "none is envy")
_NO_ENVY = ("envy free", "envyfree", "none", "nobody", "no one", "no envy")


def _rows(value: object) -> Rows:
    texts = re.split(r"[/;\n]", settings.text(500)(value))
    rows = Rows(settings.numbers(0, 100, 2, MOST_STRETCHES)(text) for text in texts if text.strip())
    if not (2 <= len(rows) <= len(LETTERS) and len(set(map(len, rows))) == 1 and all(map(any, rows))):
        raise InputError(
            f"{quoted(value)} is not valid. Write 2 to {len(LETTERS)} rows of the same length, none all 0, as in "
            '"6 2 4 / 1 6 5".'
        )
    return rows


def _owners(value: object) -> str:
    letters = re.sub(r"[\s,]", "", settings.text(100)(value).upper())
    if not letters or not set(letters) <= set(LETTERS):
        raise InputError(
            f'{quoted(value)} is not valid. Write {listed(LETTERS, "or")} for each stretch, as in "Q P R".'
        )
    return letters


class Options(api.Settings):
    players: int = setting(2, api.whole(2, len(LETTERS)), "Two cut and choose. More are given a division to judge")
    stretches: int = setting(5, api.whole(3, MOST_STRETCHES), "The number of stretches in the cake")
    fairness: str | None = setting(
        None,
        api.one_of(*FAIRNESS),
        'What the division is: "envy-free", "proportional" with envy, or "neither". Unset, it varies',
    )
    values: Rows | None = game_setting(
        _rows, 'Your own points for the stretches, a row for each player, cutter first: "6 2 4 / 1 6 5"'
    )
    owners: str | None = setting(None, _owners, 'With 3 or 4 rows of values, who gets each stretch, such as "Q P R"')

    @property
    def own_cake(self) -> Cake:
        return Cake(tuple(map(tuple, self.values or ())), tuple(map(LETTERS.index, self.owners or "")))

    def check(self) -> None:
        values, owners = self.values, self.owners
        if self.fairness and (values or self.players == 2):
            raise InputError("fairness: it shapes a drawn division. Set players = 3 or 4 with no values, or remove it.")
        if owners and len(values or ()) < 3:
            raise InputError("owners: it goes with 3 or 4 rows of values. Give those, or remove it.")
        if not values:
            if self.stretches < self.players:
                raise InputError(f"stretches: each player needs one. Raise it to {self.players}.")
        elif len(values) > 2:
            players = LETTERS[: len(values)]
            if not owners or len(owners) != len(values[0]):
                raise InputError(
                    f"owners: name one for each of the {len(values[0])} stretches, using {listed(players)}."
                )
            if strangers := sorted(set(owners) - set(players)):
                raise InputError(
                    f"owners: {strangers[0]} has no row of values. Add one, or use only {listed(players)}."
                )
            if left_out := sorted(set(players) - set(owners)):
                raise InputError(f"owners: no stretch goes to {listed(left_out, 'or')}. Give each player at least one.")
        elif not self.own_cake.has_one_cut:
            raise InputError("values: more than one cut halves the cake for the cutter. Raise a 0 in the first row.")
        elif len(set(self.own_cake.offered)) == 1:
            raise InputError("values: the two pieces are worth the same to the chooser. Change the second row.")


def _spans(cake: Cake) -> list[str]:
    return [f"{start}–{start + STRETCH}" for start in range(0, cake.length, STRETCH)]


def _cutting(cake: Cake) -> dict[str, object]:
    cutter, chooser = cake.points
    stretch, into = divmod(cake.cut, STRETCH)
    running = zip(_spans(cake), cutter, accumulate(cutter), strict=True)
    return {
        "values": table([["Stretch (cm)", "Cutter", "Chooser"], *zip(_spans(cake), cutter, chooser, strict=True)]),
        "running": table([["Stretch (cm)", "Cutter", "Total so far"], *running], [(stretch + bool(into), 2)]),
        "cutter": cutter,
        "chooser": chooser,
        "totals": (sum(cutter), sum(chooser)),
        "half": half(cutter),
        "start": stretch * STRETCH,
        "passed": sum(cutter[:stretch]),
        "needed": half(cutter) - sum(cutter[:stretch]),
        "stretch": stretch,
        "into": into,
        "part": Fraction(into, STRETCH),
    }


def _judging(cake: Cake) -> dict[str, object]:
    views = cake.views
    names = [label(letter) for letter in LETTERS[: len(views)]]
    lines = zip(_spans(cake), *cake.points, (names[owner] for owner in cake.owners), strict=True)
    dues = [[names[view.player], view.own, sum(view.shares), view.due] for view in views]
    seen = [[("To ", names[view.player]), *view.shares] for view in views]
    return {
        "values": table([["Stretch (cm)", *names, "Goes to"], *lines]),
        "names": names,
        "held": [
            [points for points, owner in zip(row, cake.owners, strict=True) if owner == player]
            for player, row in enumerate(cake.points)
        ],
        "second_share_to_first": [n for n, owner in zip(cake.points[0], cake.owners, strict=True) if owner == 1],
        "dues": table(
            [["Player", "Her share", "Whole cake", "She needs"], *dues],
            [(view.player + 1, 1) for view in views if view.is_short],
        ),
        "seen": table(
            [["Value", *((name, "’s share") for name in names)], *seen],
            [(view.player + 1, view.player + 1) for view in views],
        ),
    }


class FairDivision(Problem):
    name = "fair-division"
    title = "Fair division"
    summary = "Cut and choose, and whether a division is proportional and envy-free"
    defaults = Options()
    default_parts = ("cut|shares", "choice|short", "worth|envy")
    levels = {"easy": {"stretches": 4}, "medium": {"players": 3}, "hard": {"players": 4, "stretches": 7}}

    cake: Cake

    @classmethod
    def draw(cls, options: Options, stream: Stream) -> Self:
        if options.values:
            return cls(options.own_cake)
        if options.players == 2:
            return cls(cakes.cake_to_cut(options.stretches, stream))
        return cls(cakes.divided_cake(options.players, options.stretches, options.fairness, stream))

    def fits(self, options: Options) -> bool:
        cake = self.cake
        if (len(cake.points), len(cake.points[0])) != (options.players, options.stretches):
            return False
        if cake.owners:
            return options.fairness in (None, max((view.fairness for view in cake.views), key=FAIRNESS.index))
        left, right = cake.offered
        return cake.has_one_cut and left != right and cake.cut.denominator == left.denominator == 1

    @property
    def taken(self) -> str:
        return "left" if self.cake.takes_left else "right"

    @property
    def worth(self) -> Exact:
        return max(self.cake.offered)

    @part("Where the cutter cuts", needs=_TWO)
    def ask_cut(self) -> api.Question | None:
        if (cake := self.cake).owners:
            return None
        slips = {"cake-cut-at-half-length": cake.length // 2, "cake-cut-for-chooser": halfway(cake.points[1])}
        return number(cake.cut, slips=slips, words="cut cuts cutter cm centimetres centimeters left end along mark x")

    @part("Which piece the chooser takes", needs=_TWO)
    def ask_choice(self) -> api.Question | None:
        if self.cake.owners:
            return None
        return api.Choice(
            options={"left": ("l", "left-hand", "lhs"), "right": ("r", "right-hand", "rhs")},
            key=self.taken,
            why_not={"right" if self.cake.takes_left else "left": self.say("lesser_piece")},
            words=("chooser", "takes", "take", "chooses", "picks", "piece", "one", "hand", "side", "part", "cake"),
            figures={self.taken: (self.worth,)},
            contrary=(f"leaves the {self.taken}", f"leave the {self.taken}", f"cutter gets the {self.taken}"),
        )

    @part("What that piece is worth to her", needs=_TWO)
    def ask_worth(self) -> api.Question | None:
        if self.cake.owners:
            return None
        slips, owner = cakes.mistaken_worths(self.cake), owned_by(1, ("cutter", "chooser"))
        return number(self.worth, slips=slips, words="chooser piece pts left right", owner=owner)

    @part("What each player's share is worth to her", needs=_MORE)
    def ask_shares(self) -> api.Question | None:
        if not self.cake.owners:
            return None
        shares = {LETTERS[view.player]: view.own for view in self.cake.views}
        feedback = [self.say("own_points", name) for name in shares]
        return api.vector(shares, feedback=feedback, words="points point pts player share")

    @part("Who falls short of a proportional share", needs=_MORE)
    def ask_short(self) -> api.Question | None:
        if not self.cake.owners:
            return None
        views = {LETTERS[view.player]: view for view in self.cake.views}
        short = [name for name, view in views.items() if view.is_short]
        return pick_all(
            views,
            short,
            why_not={name: self.say("has_her_due", name, sum(view.shares)) for name, view in views.items()},
            words="falls fall short one",
            contrary=("is proportional", "it's proportional") if short else ("not proportional", "less than"),
            traps=(
                ("exact-due-called-short", tuple(name for name, view in views.items() if view.own == view.due)),
                ("envy-taken-for-short", tuple(name for name, view in views.items() if view.fairness == PROPORTIONAL)),
            ),
        )

    @part("Who envies whom", needs=_MORE)
    def ask_envy(self) -> api.Question | None:
        if not self.cake.owners:
            return None
        views = self.cake.views
        pairs = {f"{LETTERS[i]} envies {LETTERS[j]}": (i, j) for i, j in permutations(range(len(views)), 2)}
        why_not = {name: self.say("no_envy", i, j) for name, (i, j) in pairs.items()}
        spellings = {name: tuple(name.replace(" envies ", sign) for sign in _ENVIES) for name in pairs}
        tied = tuple(name for name, (i, j) in pairs.items() if views[i].shares[j] == views[i].own)
        return pick_all(
            pairs,
            [name for name, (i, j) in pairs.items() if j in views[i].envied],
            why_not=why_not | {ENVY_FREE: ""},
            slips={"envy-across-players": [name for name, (i, j) in pairs.items() if views[j].own > views[i].own]},
            words="envy envies envious anyone anybody one share division - free",
            spellings=spellings | {ENVY_FREE: _NO_ENVY},
            ignored=(ENVY_FREE,),
            contrary=() if any(view.envied for view in views) else _AS_IF_ENVIED,
            traps=(("equal-share-envied", tied),),
        )

    def shortcuts(self) -> api.Shortcuts:
        if self.cake.owners:
            return {"short": {"whoever has fewest points": cakes.only_the_poorest_is_short(self.cake)}}
        return {"choice": cakes.guesses_at_the_choice(self.cake)}

    def difficulty(self) -> dict[str, int]:
        return {"players": len(self.cake.points), "stretches": len(self.cake.points[0])}

    def working(self) -> dict[str, object]:
        own = _judging(self.cake) if self.cake.owners else _cutting(self.cake)
        return {"width": STRETCH, "working_out": partial(working_out, show=str), **own}

    def export(self) -> dict[str, object]:
        cake, names = self.cake, LETTERS if self.cake.owners else ("cutter", "chooser")
        points = {name: list(row) for name, row in zip(names, cake.points, strict=False)}
        return {"game": {"stretch_cm": STRETCH, "points": points, "owners": [LETTERS[owner] for owner in cake.owners]}}
