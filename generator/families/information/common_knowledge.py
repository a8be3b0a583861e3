"""Common knowledge: muddy children, hats in a line, and the guessing game."""

import re
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations
from math import ceil, floor

from generator import settings
from generator.planting.odds import as_planted, closest
from generator.problems.problem import Shortcuts
from generator.problems.released import Family
from generator.problems.style import Style
from generator.prose.pieces import label, table
from generator.settings import setting
from generator.stream import Stream
from grader.judges import AnyQuestion
from grader.judges.follow_through import Link
from grader.judges.forms import NONE
from grader.judges.general import Value
from grader.judges.picks import PickOne, Picks
from inputs.errors import InputError
from inputs.phrasing import counted, quoted
from solver.exact import Exact, to_two_places
from solver.information.common_knowledge import BLUE, LETTERS, RED, Children, Guessing, Line, Puzzle

MOST_PLAYERS, MOST_ROUNDS = len(LETTERS), 15

_OWN_OPTIONS = {"muddy": ("muddy", "announcement"), "line": ("hats", "worn"), "guessing": ("top", "factor", "bound")}
_ANNOUNCEMENTS = ("at-least", "at-most", "between", "not")
_FACTORS = tuple(map(Fraction, ("1/2", "3/5", "2/3", "7/10", "3/4", "4/5")))
_USUAL_ROUNDS = range(2, 7)
# A drawn bound keeps this far from each round's largest guess, so that rounding on the way does no harm.
_MARGIN = Fraction(1, 10)
_ORDINALS = (
    "first 1st",
    "second 2nd",
    "third 3rd",
    "fourth 4th",
    "fifth 5th",
    "sixth 6th",
    "seventh 7th",
    "eighth 8th",
    "ninth 9th",
    "tenth 10th",
)
_KNOWING = ("know", "knows", "first", "child", "children", "player", "only", "say", "says", "answer", "answers", "yes")
_GUESSES = ("guess", "guesses", "about", "roughly", "left")


def _worn(value: object) -> str:
    colours = re.sub(r"\s", "", str(value)[:100].upper())
    if not re.fullmatch(f"[{RED}{BLUE}]{{3,{MOST_PLAYERS}}}", colours):
        raise InputError(
            f'{quoted(value)} will not do. Write R or B for each of 3 to {MOST_PLAYERS} hats, as in "RBR".'
        )
    return colours


def _factor(value: object) -> Exact:
    if (factor := settings.share(value)).denominator > 10 or not Fraction(1, 3) <= factor < 1:
        raise InputError(f'{quoted(value)} will not do. Write a simple fraction from "1/3" to "9/10".')
    return factor


@dataclass(frozen=True)
class Options:
    puzzle: str = setting(
        "muddy", settings.one_of(*_OWN_OPTIONS), '"muddy" children, hats in a "line", or the "guessing" game'
    )
    players: int = setting(8, settings.whole(3, MOST_PLAYERS), "The number of children, or of players in the line")
    muddy: int | None = setting(None, settings.whole(1, MOST_PLAYERS), "How many are muddy. Unset, it is drawn")
    announcement: str | None = setting(
        None,
        settings.one_of("some", *_ANNOUNCEMENTS),
        'What is said of how many are muddy: "some", "at-least", "at-most", "between" or "not". Unset, it is drawn',
    )
    hats: settings.Numbers | None = setting(
        None, settings.numbers(1, MOST_PLAYERS, 2, 2), 'The red and the blue hats in the box, such as "3 2"'
    )
    worn: str | None = setting(None, _worn, 'Your own line from back to front, such as "RBR". It needs hats')
    steps: int = setting(3, settings.whole(2, 5), "The round and the level asked about in the guessing game")
    top: int | None = setting(None, settings.whole(10, 1000), "The largest guess allowed. Unset, it is drawn")
    factor: Exact | None = setting(None, _factor, 'The share of the average to aim at, such as "2/3"')
    bound: int | None = setting(None, settings.whole(1, 999), "The number to get below. It needs top and factor")


def check(options: Options) -> None:
    settings.check_suited(options, "puzzle", _OWN_OPTIONS)
    if options.muddy and options.muddy > options.players:
        raise InputError(f"muddy: there are only {options.players} children. Lower muddy, or raise players.")
    if options.puzzle == "muddy" and not _gatherings(options):
        raise InputError('announcement: it cannot be true if all are muddy. Lower muddy, or write "at-least".')
    if options.worn and not options.hats:
        raise InputError('worn: this needs the hats in the box too. Add a line such as hats = "3 2".')
    if options.hats:
        if sum(options.hats) <= (players := len(options.worn or "") or options.players):
            raise InputError(
                f"hats: {players} players need a hat each and one to spare. Add hats, or have fewer players."
            )
        if any((options.worn or "").count(colour) > n for colour, n in zip((RED, BLUE), options.hats, strict=True)):
            raise InputError("worn: the box has too few hats of one colour. Change worn, or raise hats.")
    if options.bound:
        if not (options.top and options.factor):
            raise InputError("bound: this needs top and factor too. Give both, or remove bound.")
        if not options.top * Fraction(options.factor) ** MOST_ROUNDS < options.bound < options.top:
            raise InputError(f"bound: write a number below top that is passed within {MOST_ROUNDS} rounds.")


def _gatherings(options: Options) -> list[Children]:
    """Each number of muddy children with each true announcement that the options allow."""
    everyone = options.players
    counts, inner = tuple(range(everyone + 1)), range(1, everyone)
    allowed = {
        "some": [counts[1:]],
        "at-least": [counts[low:] for low in inner],
        "at-most": [counts[: high + 1] for high in inner],
        "between": [counts[low : high + 1] for low, high in combinations(inner, 2)],
        "not": [counts[:barred] + counts[barred + 1 :] for barred in inner],
    }
    return [
        Children((True,) * muddy + (False,) * (everyone - muddy), said)
        for kind in ([options.announcement] if options.announcement else _ANNOUNCEMENTS)
        for said in allowed[kind]
        for muddy in ([options.muddy] if options.muddy else inner)
        if muddy in said
    ]


def _one_group(found: Sequence[Children], key: Callable[[Children], Hashable], stream: Stream) -> list[Children]:
    """Those that share one value of `key`, with each value as likely as another."""
    groups: dict[Hashable, list[Children]] = {}
    for each in found:
        groups.setdefault(key(each), []).append(each)
    return stream.choice(list(groups.values()))


def _plant_children(options: Options, stream: Stream) -> Children:
    found = _gatherings(options)
    found = [each for each in found if len(each.rounds()) in _USUAL_ROUNDS] or found
    found = _one_group(found, lambda each: len(each.rounds()), stream)
    chosen = stream.choice(_one_group(found, Children.first_sure, stream))
    return Children(tuple(stream.shuffled(chosen.faces)), chosen.counts)


def _plant_line(options: Options, stream: Stream) -> Line:
    players, wanted = options.players, stream.between(1, options.players - 1)

    def attempt() -> Line | None:
        red, blue = options.hats or (stream.between(2, players), stream.between(2, players))
        worn = options.worn or "".join(stream.shuffled(RED * red + BLUE * blue)[:players])
        return Line(worn, (red, blue)) if red + blue > len(worn) else None

    return closest(attempt, lambda line: (line.first() != wanted) + (not line.first()), 150)


def _plant_guessing(options: Options, stream: Stream) -> Guessing:
    top, factor = options.top or 10 * stream.between(8, 50), Fraction(options.factor or stream.choice(_FACTORS))
    gaps = (
        range(floor(top * factor**rounds + _MARGIN) + 1, ceil(top * factor ** (rounds - 1) - _MARGIN))
        for rounds in range(1, options.steps + 7)
    )
    bound = options.bound or stream.choice(stream.choice([gap for gap in gaps if gap][-6:]))
    return Guessing(top, factor, options.steps, bound)


def plant(options: Options, stream: Stream) -> Puzzle:
    if options.puzzle == "muddy":
        return Puzzle(children=_plant_children(options, stream))
    if options.puzzle == "line":
        return Puzzle(line=_plant_line(options, stream))
    return Puzzle(guessing=_plant_guessing(options, stream))


def confirms(options: Options, puzzle: Puzzle) -> bool:
    if children := puzzle.children:
        fits = len(children.faces) == options.players and options.muddy in (None, children.muddy)
        return fits and children.muddy in children.counts and bool(children.first_to_know())
    if line := puzzle.line:
        red, blue = line.supply
        return line.worn.count(RED) <= red and line.worn.count(BLUE) <= blue and len(line.worn) < red + blue
    return puzzle.guessing is not None and 0 < puzzle.guessing.rounds_needed() <= MOST_ROUNDS


def is_fixed(options: Options) -> bool:
    """Apart from which of the children are the muddy ones."""
    return bool(options.worn or options.bound) or (options.puzzle == "muddy" and len(_gatherings(options)) == 1)


def shortcuts(puzzle: Puzzle) -> Shortcuts:
    if children := puzzle.children:
        return {"who": {"the clean ones": children.first_sure() == (False, True)}}
    if line := puzzle.line:
        return {"first": {"the player at the front": line.first() == len(line.worn) - 1}}
    return {}


def difficulty(puzzle: Puzzle) -> dict[str, int]:
    if puzzle.children:
        return {"players": len(puzzle.children.faces), "steps": len(puzzle.children.rounds())}
    if line := puzzle.line:
        return {"players": len(line.worn), "steps": len(line.worn[: line.first()]) + (line.first() is not None)}
    assert puzzle.guessing
    return {"steps": puzzle.guessing.steps}


def _about_children(children: Children) -> dict[str, AnyQuestion]:
    rounds, first, muddy = len(children.rounds()), children.first_to_know(), children.muddy
    sees = {name: muddy - face for name, face in zip(children.letters, children.faces, strict=True)}
    numbers = tuple(str(number) for number in range(1, len(children.faces) + 1))
    hint = (
        f"A muddy child here sees {counted(muddy - 1, 'muddy face')}. For which numbers of muddy children would "
        "somebody know at once? Each round in which nobody knows rules out such numbers."
    )
    return {
        "round": PickOne(
            options=numbers,
            key=(str(rounds),),
            objections=dict.fromkeys(numbers, hint),
            hint=hint,
            spellings={number: tuple(ordinal.split()) for number, ordinal in zip(numbers, _ORDINALS, strict=False)},
            words=("round", "in"),
            slips=(("one-round-for-each-muddy-child", str(muddy)), ("only-silent-rounds-counted", str(rounds - 1))),
            several=False,
            maybe_none=False,
        ),
        "who": Picks(
            options=tuple(children.letters),
            key=first,
            objections={
                name: f"A child who sees {counted(seen, 'muddy face')} cannot yet tell whether there are {seen} or "
                f"{seen + 1} in all."
                for name, seen in sees.items()
                if name not in first
            },
            hint="Each child has two totals in mind, and knows as soon as one of them is ruled out.",
            words=_KNOWING,
            slips=(("muddy-always-know-first", children.wearing(muddy=True, clean=False)),),
        ),
    }


def _about_line(line: Line) -> dict[str, AnyQuestion]:
    first, letters = line.first(), line.letters
    objections = {
        name: "{} sees {} red and {} blue. With what has been said, either colour is still possible.".format(
            name, *line.seen(place)
        )
        if first is None or place < first
        else f"Somebody knows before it is the turn of {name}."
        for place, name in enumerate(letters)
        if place != first
    }
    return {
        "first": PickOne(
            options=tuple(letters),
            key=() if first is None else (letters[first],),
            objections=objections,
            hint="Each “no” tells the players in front something about their hats.",
            words=_KNOWING,
            slips=(("earlier-answers-ignored", NONE),) if first else (),
            several=False,
        )
    }


def _about_guessing(game: Guessing) -> dict[str, AnyQuestion]:
    steps, needed = game.steps, game.rounds_needed()
    return {
        "largest": Value(
            key=game.largest(steps),
            hint=f"At first the average is at most {game.top}. How large can the target be? Repeat from there.",
            words=(*_GUESSES, "largest"),
            slips=(("one-step-of-reasoning-short", game.largest(steps - 1)),),
        ),
        "level": Value(
            key=game.level(steps),
            hint=f"Start from the average of level 0, and take {game.factor} of the last guess for each level.",
            words=_GUESSES,
            slips=(("level-0-at-the-top", game.largest(steps)), ("one-step-of-reasoning-short", game.level(steps - 1))),
            follows=(Link("linear", ("largest",), (0, Fraction(1, 2))),),
        ),
        "below": Value(
            key=needed,
            hint=f"List the largest guess left after each round, and stop at the first that is less than {game.bound}.",
            words=("round", "rounds", "after", "needed", "takes"),
            slips=(("one-step-of-reasoning-short", needed - 1),),
        ),
    }


def questions(puzzle: Puzzle, style: Style) -> dict[str, AnyQuestion]:
    if puzzle.children:
        return _about_children(puzzle.children)
    if puzzle.line:
        return _about_line(puzzle.line)
    assert puzzle.guessing
    return _about_guessing(puzzle.guessing)


def _children_working(children: Children) -> dict[str, object]:
    rounds, counts = children.rounds(), range(len(children.faces) + 1)
    rows = [["Muddy", *counts]] + [
        [f"Round {number}", *("?" if muddy in possible else "×" for muddy in counts)]
        for number, possible in enumerate(rounds, 1)
    ]
    return {
        "children": children,
        "letters": list(map(label, children.letters)),
        "dirty": list(map(label, children.wearing(muddy=True, clean=False))),
        "barred": [muddy for muddy in counts if muddy not in children.counts],
        "rounds": rounds,
        "possible": table(rows, [(len(rounds), 1 + children.muddy)]),
        "knowers": list(map(label, children.first_to_know())),
    }


def _line_working(line: Line) -> dict[str, object]:
    first, letters = line.first(), list(map(label, line.letters))
    speakers = range(len(letters) if first is None else first + 1)
    rows: list[list[object]] = [["", "Red limit", "Sees red", "Blue limit", "Sees blue"]]
    rows += [[letters[n], line.most(n)[0], line.seen(n)[0], line.most(n)[1], line.seen(n)[1]] for n in speakers]
    sees_all_red = first is not None and line.seen(first)[0] == line.most(first)[0]
    return {
        "line": line,
        "letters": letters,
        "hats": table([["Player", *letters], ["Hat", *("red" if hat == RED else "blue" for hat in line.worn)]]),
        "first": first,
        "sees_all_red": sees_all_red,
        "turns": table(rows, [] if first is None else [(first + 1, n) for n in ((1, 2) if sees_all_red else (3, 4))]),
    }


def _guessing_working(game: Guessing) -> dict[str, object]:
    def chain(headings: tuple[str, str], value: Callable[[int], Exact], last: int) -> object:
        return table([headings, *((step, to_two_places(value(step))) for step in range(last + 1))], [(last + 1, 1)])

    return {
        "guessing": game,
        "decimal": to_two_places,
        "shrinking": chain(("Rounds", "Largest guess"), game.largest, game.steps),
        "levels": chain(("Level", "Guess"), game.level, game.steps),
        "passing": chain(("Rounds", "Largest guess"), game.largest, game.rounds_needed()),
    }


def working(puzzle: Puzzle, style: Style) -> dict[str, object]:
    absent: dict[str, object] = dict.fromkeys(("children", "line"))
    if puzzle.children:
        return absent | _children_working(puzzle.children)
    if puzzle.line:
        return absent | _line_working(puzzle.line)
    assert puzzle.guessing
    return absent | _guessing_working(puzzle.guessing)


def _described(puzzle: Puzzle) -> dict[str, object]:
    if children := puzzle.children:
        muddy = list(children.wearing(muddy=True, clean=False))
        return {"puzzle": "muddy", "children": list(children.letters), "muddy": muddy, "counts": list(children.counts)}
    if line := puzzle.line:
        return {"puzzle": "line", "red": line.supply[0], "blue": line.supply[1], "worn": line.worn}
    assert puzzle.guessing
    game = puzzle.guessing
    return {"puzzle": "guessing", "top": game.top, "factor": str(game.factor), "steps": game.steps, "bound": game.bound}


FAMILY = Family(
    name="common-knowledge",
    summary="Muddy children, hats in a line, and guessing a fraction of the average",
    title="Common knowledge",
    order=20,
    defaults=Options(),
    drawn=Puzzle,
    parts={
        "round": 'The first round in which a child knows; needs puzzle = "muddy"',
        "who": 'The children who know first; needs puzzle = "muddy"',
        "first": 'The first in the line to know; needs puzzle = "line"',
        "largest": 'The largest guess left after some rounds; needs puzzle = "guessing"',
        "level": 'The guess of a level-k player; needs puzzle = "guessing"',
        "below": 'The rounds needed to get below a bound; needs puzzle = "guessing"',
    },
    default_parts=("round|first|largest", "who|level", "below"),
    levels={
        "easy": {"puzzle": "guessing", "steps": 2},
        "medium": {"puzzle": "line", "players": [4, 5, 6]},
        "hard": {"players": [7, 8]},
    },
    mistakes={
        "one-round-for-each-muddy-child": "Taking one round for each muddy child. That is the rule when the "
        "announcement is “at least one”, and another announcement starts the count elsewhere.",
        "only-silent-rounds-counted": "Counting only the rounds in which nobody knows. The round in which somebody "
        "does counts too.",
        "muddy-always-know-first": "Assuming that the muddy children alone know first. A clean child knows as soon as "
        "one more muddy face is ruled out.",
        "earlier-answers-ignored": "Using only what each player sees. Each “no” from behind is information too.",
        "one-step-of-reasoning-short": "Stopping one step early. The starting number is step 0, not step 1.",
        "level-0-at-the-top": "Starting from the largest guess. Level 0 guesses at random, and averages half that.",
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
    export=lambda puzzle: {"game": _described(puzzle)},
)
