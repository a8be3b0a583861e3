"""Fair division of a cake: cut and choose between two, and who falls short or envies among more."""

import re
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate, permutations
from math import gcd

from generator import settings
from generator.planting.odds import as_planted, closest, lot, misses
from generator.planting.pieces import first_found
from generator.problems.problem import Shortcuts
from generator.problems.released import Family
from generator.problems.style import Style
from generator.prose.pieces import label, table
from generator.settings import setting
from generator.stream import Stream
from grader.judges import AnyQuestion
from grader.judges.blanks import named_numbers
from grader.judges.general import Choice, Value
from grader.judges.picks import Picks
from inputs.errors import InputError
from inputs.phrasing import listed, quoted
from solver.exact import Exact
from solver.social_choice.fair_division import STRETCH, Cake, View, half, halfway, pieces

# Not A, which an answer may hold as a word.
LETTERS = "PQRS"
MOST_STRETCHES, MOST_POINTS = 8, 12
# How fair a division is, or how it looks to one player.
ENVY_FREE, PROPORTIONAL, NEITHER = FAIRNESS = ("envy-free", "proportional", "neither")
# As a name that is ignored, these say "none", alone or together.
_NO_ENVY = ("envy free", "envyfree", "none", "nobody", "no one", "no envy")


class Rows(tuple[settings.Numbers, ...]):
    def __str__(self) -> str:
        return " / ".join(map(str, self))


def _rows(value: object) -> Rows:
    texts = re.split(r"[/;\n]", settings.text(500)(value))
    rows = Rows(settings.numbers(0, 100, 2, MOST_STRETCHES)(text) for text in texts if text.strip())
    if not (2 <= len(rows) <= len(LETTERS) and len(set(map(len, rows))) == 1 and all(map(any, rows))):
        raise InputError(
            f"{quoted(value)} will not do. Write 2 to {len(LETTERS)} rows of the same length, none all 0, as in "
            '"6 2 4 / 1 6 5".'
        )
    return rows


def _owners(value: object) -> str:
    letters = re.sub(r"[\s,]", "", settings.text(100)(value).upper())
    if not letters or not set(letters) <= set(LETTERS):
        raise InputError(f'{quoted(value)} will not do. Write {listed(LETTERS, "or")} for each stretch, as in "Q P R".')
    return letters


@dataclass(frozen=True)
class Options:
    players: int = setting(2, settings.whole(2, len(LETTERS)), "Two cut and choose. More are given a division to judge")
    stretches: int = setting(5, settings.whole(3, MOST_STRETCHES), "The number of stretches in the cake")
    fairness: str | None = setting(
        None,
        settings.one_of(*FAIRNESS),
        'What the division is: "envy-free", "proportional" with envy, or "neither". Unset, it varies',
    )
    values: Rows | None = setting(
        None, _rows, 'Your own points for the stretches, a row for each player, cutter first: "6 2 4 / 1 6 5"'
    )
    owners: str | None = setting(None, _owners, 'With 3 or 4 rows of values, who gets each stretch, such as "Q P R"')


def _own(values: Rows, owners: str | None) -> Cake:
    return Cake(tuple(map(tuple, values)), tuple(map(LETTERS.index, owners or "")))


def check(options: Options) -> None:
    values, owners = options.values, options.owners
    if options.fairness and (values or options.players == 2):
        raise InputError("fairness: it shapes a drawn division. Set players = 3 or 4 with no values, or remove it.")
    if owners and len(values or ()) < 3:
        raise InputError("owners: it goes with 3 or 4 rows of values. Give those, or remove it.")
    if not values:
        if options.stretches < options.players:
            raise InputError(f"stretches: each player needs one. Raise it to {options.players}.")
    elif len(values) > 2:
        players = LETTERS[: len(values)]
        if not owners or len(owners) != len(values[0]):
            raise InputError(f"owners: name one for each of the {len(values[0])} stretches, using {listed(players)}.")
        if strangers := sorted(set(owners) - set(players)):
            raise InputError(f"owners: {strangers[0]} has no row of values. Add one, or use only {listed(players)}.")
        if left_out := sorted(set(players) - set(owners)):
            raise InputError(f"owners: no stretch goes to {listed(left_out, 'or')}. Give each player at least one.")
    elif not (cake := _own(values, owners)).has_one_cut:
        raise InputError("values: more than one cut halves the cake for the cutter. Raise a 0 in the first row.")
    elif len(set(cake.offered)) == 1:
        raise InputError("values: the two pieces are worth the same to the chooser. Change the second row.")


def plant(options: Options, stream: Stream) -> Cake:
    if options.values:
        return _own(options.values, options.owners)
    return _to_cut(options, stream) if options.players == 2 else _divided(options, stream)


def _row(stretches: int, stream: Stream) -> list[int]:
    return [stream.between(1, MOST_POINTS) for _ in range(stretches)]


def _to_cut(options: Options, stream: Stream) -> Cake:
    """The cut is drawn first, since random points would bunch it at the middle."""
    length = STRETCH * options.stretches
    places = range(length // 3, length * 2 // 3 + 1)
    cut = stream.choice([cm for cm in places if 1 < gcd(cm, STRETCH) < STRETCH and 2 * cm != length])
    stretch, step = cut // STRETCH, STRETCH // gcd(cut, STRETCH)

    def row() -> tuple[int, ...]:
        points = _row(options.stretches, stream)
        points[stretch] = step * stream.between(1, MOST_POINTS // step)
        return tuple(points)

    cutter = first_found(row, lambda points: 2 * pieces(points, cut)[0] == sum(points))
    wanted = [lot(1, 2, stream), lot(1, 2, stream)]
    return closest(
        lambda: Cake((cutter, row())),
        lambda cake: misses(wanted, shortcuts(cake)["choice"].values()),
        30,
        lambda cake: confirms(options, cake) and max(cake.offered) not in dict(_worth_slips(cake)).values(),
    )


def _looks(view: View) -> str:
    return NEITHER if view.is_short else PROPORTIONAL if view.envied else ENVY_FREE


def _divided(options: Options, stream: Stream) -> Cake:
    """Where there is envy, one of the envious has her due, since that is what parts the two ideas."""
    players = stream.shuffled(range(options.players))
    owners = tuple(stream.shuffled(players[n % options.players] for n in range(options.stretches)))
    fairness = options.fairness or stream.choice([ENVY_FREE, PROPORTIONAL, *[NEITHER] * 8])
    possible = FAIRNESS[: FAIRNESS.index(fairness) + 1]
    looks = [fairness, min(fairness, PROPORTIONAL, key=FAIRNESS.index)]
    looks += [stream.choice(possible) for _ in players[2:]]

    def row(player: int, wanted: str) -> tuple[int, ...]:
        def fits(points: list[int]) -> bool:
            view = View.of(player, points, owners)
            return sum(points) % options.players == 0 and len(view.envied) < 2 and _looks(view) == wanted

        return tuple(first_found(lambda: _row(options.stretches, stream), fits))

    lucky = fairness == NEITHER and lot(1, options.players + 1, stream)
    return closest(
        lambda: Cake(tuple(row(player, wanted) for player, wanted in enumerate(stream.shuffled(looks))), owners),
        lambda cake: _only_the_poorest_is_short(cake) != lucky,
        10,
    )


def _only_the_poorest_is_short(cake: Cake) -> bool:
    return [view for view in cake.views if view.is_short] == [min(cake.views, key=lambda view: view.own)]


def confirms(options: Options, cake: Cake) -> bool:
    if options.values:
        return cake == _own(options.values, options.owners)
    if (len(cake.points), len(cake.points[0])) != (options.players, options.stretches):
        return False
    if cake.owners:
        return options.fairness in (None, max(map(_looks, cake.views), key=FAIRNESS.index))
    left, right = cake.offered
    return cake.has_one_cut and left != right and cake.cut.denominator == left.denominator == 1


def shortcuts(cake: Cake) -> Shortcuts:
    if cake.owners:
        return {"short": {"whoever has fewest points": _only_the_poorest_is_short(cake)}}
    chooser = cake.points[1]
    favourite = STRETCH * chooser.index(max(chooser)) + STRETCH // 2
    return {
        "choice": {
            "the longer piece": (2 * cake.cut > cake.length) == cake.takes_left,
            "the piece with her favourite stretch": (favourite < cake.cut) == cake.takes_left,
        }
    }


def _worth_slips(cake: Cake) -> tuple[tuple[str, Exact], ...]:
    cutter, chooser = cake.points
    stretch = cake.cut // STRETCH
    touched = chooser[: stretch + 1] if cake.takes_left else chooser[stretch:]
    return (
        ("cut-stretch-counted-whole", sum(touched)),
        ("chooser-given-half", half(chooser)),
        ("piece-valued-by-cutter", half(cutter)),
    )


def _cut_and_choose(cake: Cake) -> dict[str, AnyQuestion]:
    taken, left_over = ("left", "right") if cake.takes_left else ("right", "left")
    return {
        "cut": Value(
            key=cake.cut,
            hint=f"The cutter gives the whole cake {sum(cake.points[0])} points. A cut there does not leave half of "
            "them on each side.",
            words=("cut", "cuts", "cutter", "cm", "centimetres", "centimeters", "left", "end", "along", "mark", "x"),
            slips=(("cake-cut-at-half-length", cake.length // 2), ("cake-cut-for-chooser", halfway(cake.points[1]))),
        ),
        "choice": Choice(
            options={"left": ("l", "left-hand", "lhs"), "right": ("r", "right-hand", "rhs")},
            key=taken,
            why_not={left_over: "By the chooser's own points, that piece holds less than half of the cake."},
            words=("chooser", "takes", "take", "chooses", "picks", "piece", "one", "hand", "side", "part", "cake"),
        ),
        "worth": Value(
            key=max(cake.offered),
            hint="Add the chooser's own points for her piece, with just its part of any stretch that is cut.",
            words=("chooser", "piece", "pts", "left", "right"),
            slips=_worth_slips(cake),
        ),
    }


def _envies(player: int, other: int, sign: str = " envies ") -> str:
    return f"{LETTERS[player]}{sign}{LETTERS[other]}"


def _division(cake: Cake) -> dict[str, AnyQuestion]:
    views = dict(zip(LETTERS, cake.views, strict=False))
    seen, pairs = [view.shares for view in cake.views], list(permutations(range(len(views)), 2))
    envy = [(view.player, other) for view in cake.views for other in view.envied]
    signs = (" is envious of ", " envy ", "→", " → ", " →", "→ ")
    return {
        "shares": named_numbers(
            {name: view.own for name, view in views.items()},
            (f"Add the points that {name} gives to the stretches that go to {name}." for name in views),
            words=("points", "point", "pts", "player", "share"),
        ),
        "short": Picks(
            options=tuple(views),
            key=tuple(name for name, view in views.items() if view.is_short),
            objections={
                name: f"{name}'s share holds at least 1/{len(views)} of her {sum(view.shares)} points."
                for name, view in views.items()
                if not view.is_short
            },
            hint="Compare each player's share with her own total for the whole cake.",
            words=("falls", "fall", "short", "one"),
            traps=(
                ("exact-due-called-short", tuple(name for name, view in views.items() if view.own == view.due)),
                ("envy-taken-for-short", tuple(name for name, view in views.items() if _looks(view) == PROPORTIONAL)),
            ),
        ),
        "envy": Picks(
            options=tuple(_envies(*pair) for pair in pairs),
            key=tuple(_envies(*pair) for pair in envy),
            objections={
                _envies(i, j): f"By {LETTERS[i]}'s points, {LETTERS[j]}'s share is worth no more than her own."
                for i, j in pairs
                if (i, j) not in envy
            }
            | {ENVY_FREE: ""},
            ignored=(ENVY_FREE,),
            hint="Value every share by one player's points, and then do the same for the next player.",
            spellings={_envies(*pair): tuple(_envies(*pair, sign) for sign in signs) for pair in pairs}
            | {ENVY_FREE: _NO_ENVY},
            words=("envy", "envies", "envious", "anyone", "anybody", "one", "share", "division", "-", "free"),
            slips=(("envy-across-players", tuple(_envies(i, j) for i, j in pairs if seen[j][j] > seen[i][i])),),
            traps=(("equal-share-envied", tuple(_envies(i, j) for i, j in pairs if seen[i][j] == seen[i][i])),),
        ),
    }


def _spans(cake: Cake) -> list[str]:
    return [f"{start}–{start + STRETCH}" for start in range(0, cake.length, STRETCH)]


def _cutting(cake: Cake) -> dict[str, object]:
    cutter, chooser = cake.points
    stretch, into = divmod(cake.cut, STRETCH)
    running = zip(_spans(cake), cutter, accumulate(cutter), strict=True)
    return {
        "values": table([["Stretch (cm)", "Cutter", "Chooser"], *zip(_spans(cake), cutter, chooser, strict=True)]),
        "running": table([["Stretch (cm)", "Cutter", "So far"], *running], [(stretch + bool(into), 2)]),
        "cutter": cutter,
        "chooser": chooser,
        "half": half(cutter),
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
        "dues": table(
            [["Player", "Her share", "Whole cake", "Her due"], *dues],
            [(view.player + 1, 1) for view in views if view.is_short],
        ),
        "seen": table(
            [["Worth", *((name, "’s share") for name in names)], *seen],
            [(view.player + 1, view.player + 1) for view in views],
        ),
    }


def working(cake: Cake, style: Style) -> dict[str, object]:
    return {"cake": cake, "width": STRETCH, **(_judging(cake) if cake.owners else _cutting(cake))}


def export(cake: Cake) -> dict[str, object]:
    names = LETTERS if cake.owners else ("cutter", "chooser")
    points = {name: list(row) for name, row in zip(names, cake.points, strict=False)}
    return {"game": {"stretch_cm": STRETCH, "points": points, "owners": [LETTERS[owner] for owner in cake.owners]}}


FAMILY = Family(
    name="fair-division",
    summary="Cut and choose, and whether a division is proportional and envy-free",
    title="Fair division",
    order=20,
    defaults=Options(),
    drawn=Cake,
    parts={
        "cut": "Where the cutter cuts; needs 2 players",
        "choice": "Which piece the chooser takes; needs 2 players",
        "worth": "What that piece is worth to her; needs 2 players",
        "shares": "What each player's share is worth to her; needs 3 or 4 players",
        "short": "Who falls short of a proportional share; needs 3 or 4 players",
        "envy": "Who envies whom; needs 3 or 4 players",
    },
    default_parts=("cut|shares", "choice|short", "worth|envy"),
    levels={"easy": {"stretches": 4}, "medium": {"players": 3}, "hard": {"players": 4, "stretches": 7}},
    mistakes={
        "cake-cut-at-half-length": "Cutting at the middle. The pieces have to be equal in points, not in length.",
        "cake-cut-for-chooser": "Halving the cake by the chooser's points. The cutter goes by her own.",
        "cut-stretch-counted-whole": "Counting all of the stretch that is cut. Each piece gets only its part of it.",
        "chooser-given-half": "Giving the chooser just half. The pieces are equal to the cutter, but not to her.",
        "piece-valued-by-cutter": "Valuing the chooser's piece by the cutter's points. She goes by her own.",
        "exact-due-called-short": "Counting a player who gets exactly her due. Only less than that falls short.",
        "envy-taken-for-short": "Taking envy for falling short. A player can have her due and still prefer another "
        "share.",
        "envy-across-players": "Comparing one player's points with another's. Envy values both shares by the points "
        "of the same player.",
        "equal-share-envied": "Counting a tie as envy. The other share has to be worth strictly more.",
    },
    check=check,
    plant=plant,
    confirms=confirms,
    is_fixed=lambda options: bool(options.values),
    shortcuts=shortcuts,
    outcomes=as_planted,
    difficulty=lambda cake: {"players": len(cake.points), "stretches": len(cake.points[0])},
    questions=lambda cake, style: _division(cake) if cake.owners else _cut_and_choose(cake),
    working=working,
    read=None,
    export=export,
)
