"""Common knowledge: muddy children, hats in a line, and the guessing game."""

import re
from collections.abc import Callable, Hashable, Sequence
from fractions import Fraction
from itertools import combinations
from math import ceil, floor
from typing import Self

from generator import api, settings
from generator.api import InputError, Problem, Stream, answer_to, label, number, part, setting, table
from generator.problems.contents import as_json
from grader.answers.forms import NONE
from grader.judges.picks import PickOne
from inputs.phrasing import ordinals, quoted
from solver.exact import Exact, to_two_places
from solver.information.common_knowledge import BLUE, LETTERS, RED, Children, Guessing, Line

MOST_PLAYERS, MOST_ROUNDS = len(LETTERS), 15

_OWN_OPTIONS = {"muddy": ("muddy", "announcement"), "line": ("hats", "worn"), "guessing": ("top", "factor", "bound")}
_ANNOUNCEMENTS = ("at-least", "at-most", "between", "not")
_FACTORS = tuple(map(Fraction, ("1/2", "3/5", "2/3", "7/10", "3/4", "4/5")))
_USUAL_ROUNDS = range(2, 7)
# A drawn bound keeps this far from each round's largest guess, so that rounding on the way does no harm.
_MARGIN = Fraction(1, 10)
_KNOWING = "know knows first child children player only say says answer answers yes"
_GUESSES = "guess guesses about roughly left"


def _worn(value: object) -> str:
    colours = re.sub(r"\s", "", str(value)[:100].upper())
    if not re.fullmatch(f"[{RED}{BLUE}]{{3,{MOST_PLAYERS}}}", colours):
        raise InputError(
            f'{quoted(value)} is not valid. Write R or B for each of 3 to {MOST_PLAYERS} hats, as in "RBR".'
        )
    return colours


def _factor(value: object) -> Exact:
    if (factor := settings.share(value)).denominator > 10 or not Fraction(1, 3) <= factor < 1:
        raise InputError(f'{quoted(value)} is not valid. Write a simple fraction from "1/3" to "9/10".')
    return factor


class Options(api.Settings):
    puzzle: str = setting(
        "muddy", api.one_of(*_OWN_OPTIONS), '"muddy" children, hats in a "line", or the "guessing" game'
    )
    players: int = setting(8, api.whole(3, MOST_PLAYERS), "The number of children, or of players in the line")
    muddy: int | None = setting(None, api.whole(1, MOST_PLAYERS), "How many are muddy. Unset, it is drawn")
    announcement: str | None = setting(
        None,
        api.one_of("some", *_ANNOUNCEMENTS),
        'What is said of how many are muddy: "some", "at-least", "at-most", "between" or "not". Unset, it is drawn',
    )
    hats: settings.Numbers | None = setting(
        None, settings.numbers(1, MOST_PLAYERS, 2, 2), 'The red and the blue hats in the box, such as "3 2"'
    )
    worn: str | None = setting(None, _worn, 'Your own line from back to front, such as "RBR". It needs hats')
    steps: int = setting(3, api.whole(2, 5), "The round and the level asked about in the guessing game")
    top: int | None = setting(None, api.whole(10, 1000), "The largest guess allowed. Unset, it is drawn")
    factor: Exact | None = setting(None, _factor, 'The share of the average to aim at, such as "2/3"')
    bound: int | None = setting(None, api.whole(1, 999), "The number to get below. It needs top and factor")

    @property
    def is_fixed(self) -> bool:
        """Whether they fix everything but which of the children are the muddy ones."""
        return bool(self.worn or self.bound) or (bool(self.muddy and self.announcement) and len(_gatherings(self)) == 1)

    def check(self) -> None:
        settings.check_suited(self, "puzzle", _OWN_OPTIONS)
        if self.muddy and self.muddy > self.players:
            raise InputError(f"muddy: there are only {self.players} children. Lower muddy, or raise players.")
        if self.puzzle == "muddy" and not _gatherings(self):
            raise InputError('announcement: it cannot be true if all are muddy. Lower muddy, or write "at-least".')
        if self.worn and not self.hats:
            raise InputError('worn: this needs the hats in the box too. Add a line such as hats = "3 2".')
        if self.hats:
            if sum(self.hats) <= (players := len(self.worn or "") or self.players):
                raise InputError(
                    f"hats: {players} players need a hat each and one to spare. Add hats, or have fewer players."
                )
            if any((self.worn or "").count(colour) > n for colour, n in zip((RED, BLUE), self.hats, strict=True)):
                raise InputError("worn: the box has too few hats of one colour. Change worn, or raise hats.")
        if self.bound:
            if not (self.top and self.factor):
                raise InputError("bound: this needs top and factor too. Give both, or remove bound.")
            if not self.top * Fraction(self.factor) ** MOST_ROUNDS < self.bound < self.top:
                raise InputError(f"bound: write a number below top that is passed within {MOST_ROUNDS} rounds.")


def _gatherings(options: Options) -> list[Children]:
    """List each number of muddy children with each true announcement that the options allow."""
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
    """Draw those that share one value of `key`, with each value as likely as another."""
    groups: dict[Hashable, list[Children]] = {}
    for each in found:
        groups.setdefault(key(each), []).append(each)
    return stream.choice(list(groups.values()))


def _plant_children(options: Options, stream: Stream) -> Children:
    rounds = {each: len(each.rounds()) for each in _gatherings(options)}
    usual = [each for each, count in rounds.items() if count in _USUAL_ROUNDS]
    found = _one_group(usual or list(rounds), rounds.get, stream)
    chosen = stream.choice(_one_group(found, Children.first_sure, stream))
    return Children(tuple(stream.shuffled(chosen.faces)), chosen.counts)


def _plant_line(options: Options, stream: Stream) -> Line:
    players, wanted = options.players, stream.between(1, options.players - 1)

    def attempt() -> Line | None:
        red, blue = options.hats or (stream.between(2, players), stream.between(2, players))
        worn = options.worn or "".join(stream.shuffled(RED * red + BLUE * blue)[:players])
        return Line(worn, (red, blue)) if red + blue > len(worn) else None

    return api.closest(attempt, lambda line: (line.first() != wanted) + (not line.first()), 150)


def _plant_guessing(options: Options, stream: Stream) -> Guessing:
    top, factor = options.top or 10 * stream.between(8, 50), Fraction(options.factor or stream.choice(_FACTORS))
    gaps = (
        range(floor(top * factor**rounds + _MARGIN) + 1, ceil(top * factor ** (rounds - 1) - _MARGIN))
        for rounds in range(1, options.steps + 7)
    )
    bound = options.bound or stream.choice(stream.choice([gap for gap in gaps if gap][-6:]))
    return Guessing(top, factor, options.steps, bound)


class Puzzle(Problem):
    """Just one of the three is given."""

    name = "common-knowledge"
    title = "Common knowledge"
    summary = "Muddy children, hats in a line, and guessing a fraction of the average"
    defaults = Options()
    default_parts = ("round|first|largest", "who|level", "below")
    levels = {
        "easy": {"puzzle": "guessing", "steps": 2},
        "medium": {"puzzle": "line", "players": [4, 5, 6]},
        "hard": {"players": [7, 8]},
    }

    children: Children | None = None
    line: Line | None = None
    guessing: Guessing | None = None

    @classmethod
    def draw(cls, options: Options, stream: Stream) -> Self:
        if options.puzzle == "muddy":
            return cls(children=_plant_children(options, stream))
        if options.puzzle == "line":
            return cls(line=_plant_line(options, stream))
        return cls(guessing=_plant_guessing(options, stream))

    def fits(self, options: Options) -> bool:
        if children := self.children:
            fits = len(children.faces) == options.players and options.muddy in (None, children.muddy)
            return fits and children.muddy in children.counts and bool(children.first_to_know())
        if line := self.line:
            red, blue = line.supply
            return line.worn.count(RED) <= red and line.worn.count(BLUE) <= blue and len(line.worn) < red + blue
        return self.guessing is not None and 0 < self.guessing.rounds_needed() <= MOST_ROUNDS

    @part("The first round in which a child knows", needs='puzzle = "muddy"')
    def ask_round(self) -> api.Question | None:
        if not (children := self.children):
            return None
        rounds = len(children.rounds())
        spellings = {str(n): ordinals(n) for n in range(1, len(children.faces) + 1)}
        return PickOne(
            options=tuple(spellings),
            key=(str(rounds),),
            objections=dict.fromkeys(spellings, self.say("feedback_round")),
            spellings=spellings,
            words=("round", "in"),
            slips=(
                ("one-round-for-each-muddy-child", str(children.muddy)),
                ("only-silent-rounds-counted", str(rounds - 1)),
            ),
            several=False,
            maybe_none=False,
        )

    @part("The children who know first", needs='puzzle = "muddy"')
    def ask_who(self) -> api.Question | None:
        if not (children := self.children):
            return None
        muddy, clean = (self.say("cannot_tell", seen, seen + 1) for seen in (children.muddy - 1, children.muddy))
        dirty = children.dirty
        return api.pick_all(
            children.letters,
            children.first_to_know(),
            why_not={name: muddy if name in dirty else clean for name in children.letters},
            slips={"muddy-always-know-first": dirty},
            contrary=("clean one", "clean children") if set(dirty) == set(children.first_to_know()) else (),
            words=_KNOWING,
        )

    @part("The first in the line to know", needs='puzzle = "line"')
    def ask_first(self) -> api.Question | None:
        if not (line := self.line):
            return None
        first = line.first()
        return api.pick_one(
            line.letters,
            [] if first is None else [line.letters[first]],
            why_not={
                name: self.say("unsure" if first is None or place < first else "too_late", name, line.seen(place))
                for place, name in enumerate(line.letters)
            },
            slips={"earlier-answers-ignored": NONE if first else None},
            words=_KNOWING,
            several=False,
        )

    @part("The largest guess left after some rounds", needs='puzzle = "guessing"')
    def ask_largest(self) -> api.Question | None:
        if not (game := self.guessing):
            return None
        slips = {"one-step-of-reasoning-short": game.largest(game.steps - 1)}
        return number(game.largest(game.steps), slips=slips, words=f"{_GUESSES} largest")

    @part("The guess of a level-k player", needs='puzzle = "guessing"')
    def ask_level(self) -> api.Question | None:
        if not (game := self.guessing):
            return None
        steps = game.steps
        slips = {"level-0-at-the-top": game.largest(steps), "one-step-of-reasoning-short": game.level(steps - 1)}
        follows, words = answer_to("largest") * Fraction(1, 2), f"{_GUESSES} level-{steps}"
        return number(game.level(steps), slips=slips, follows=follows, words=words)

    @part("The rounds needed to get below a bound", needs='puzzle = "guessing"')
    def ask_below(self) -> api.Question | None:
        if not self.guessing:
            return None
        needed = self.guessing.rounds_needed()
        return number(
            needed, slips={"one-step-of-reasoning-short": needed - 1}, words="round rounds after needed takes"
        )

    def shortcuts(self) -> api.Shortcuts:
        if children := self.children:
            return {"who": {"the clean ones": children.first_sure() == (False, True)}}
        if line := self.line:
            return {"first": {"the player at the front": line.first() == len(line.worn) - 1}}
        return {}

    def difficulty(self) -> dict[str, int]:
        if children := self.children:
            return {"players": len(children.faces), "steps": len(children.rounds())}
        if line := self.line:
            return {"players": len(line.worn), "steps": len(line.speakers())}
        assert self.guessing
        return {"steps": self.guessing.steps}

    def working(self) -> dict[str, object]:
        if self.guessing:
            return _guessing_working(self.guessing)
        if self.line:
            return _line_working(self.line)
        assert self.children
        return _children_working(self.children)

    def export(self) -> dict[str, object]:
        if children := self.children:
            letters, dirty, counts = list(children.letters), list(children.dirty), list(children.counts)
            return {"game": {"puzzle": "muddy", "children": letters, "muddy": dirty, "counts": counts}}
        if line := self.line:
            return {"game": {"puzzle": "line", "red": line.supply[0], "blue": line.supply[1], "worn": line.worn}}
        return {"game": {"puzzle": "guessing", **as_json(self.guessing)}}


def _children_working(children: Children) -> dict[str, object]:
    rounds, counts = children.rounds(), range(len(children.faces) + 1)
    rows = [["Muddy", *counts]] + [
        [f"Round {n}", *("?" if muddy in possible else "×" for muddy in counts)] for n, possible in enumerate(rounds, 1)
    ]
    return {
        "letters": list(map(label, children.letters)),
        "dirty": list(map(label, children.dirty)),
        "fewer": children.muddy - 1,
        "more": children.muddy + 1,
        "barred": [muddy for muddy in counts if muddy not in children.counts],
        "rounds": rounds,
        "possible": table(rows, [(len(rounds), 1 + children.muddy)]),
        "sure": children.first_sure(),
        "knowers": list(map(label, children.first_to_know())),
    }


def _line_working(line: Line) -> dict[str, object]:
    first, letters = line.first(), list(map(label, line.letters))
    rows = [[letters[n], line.most(n)[0], line.seen(n)[0], line.most(n)[1], line.seen(n)[1]] for n in line.speakers()]
    sees_all_red = first is not None and line.seen(first)[0] == line.most(first)[0]
    marked = [] if first is None else [(first + 1, n) for n in ((1, 2) if sees_all_red else (3, 4))]
    return {
        "letters": letters,
        "hats": table([["Player", *letters], ["Hat", *("red" if hat == RED else "blue" for hat in line.worn)]]),
        "first": first,
        "sees_all_red": sees_all_red,
        "limit": rows[-1][1 if sees_all_red else 3],
        "turns": table([["", "Red limit", "Sees red", "Blue limit", "Sees blue"], *rows], marked),
    }


def _guessing_working(game: Guessing) -> dict[str, object]:
    def chain(headings: tuple[str, str], value: Callable[[int], Exact], last: int) -> object:
        return table([headings, *((step, to_two_places(value(step))) for step in range(last + 1))], [(last + 1, 1)])

    return {
        "decimal": to_two_places,
        "largest": game.largest(game.steps),
        "middle": game.level(0),
        "level": game.level(game.steps),
        "needed": game.rounds_needed(),
        "shrinking": chain(("Rounds", "Largest guess"), game.largest, game.steps),
        "levels": chain(("Level", "Guess"), game.level, game.steps),
        "passing": chain(("Rounds", "Largest guess"), game.largest, game.rounds_needed()),
    }
