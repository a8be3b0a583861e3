"""The table of names by which an answer is read, and the ways in which each may be spelt."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Generic, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from grader.reading.amounts import holds_amounts, is_amount, spellings_of
from grader.reading.normalise import normalise
from grader.reading.tokens import Name
from grader.reading.vocabulary import PLAYER_WORDS, stems_of
from inputs.phrasing import possessive

Meaning = TypeVar("Meaning")
Candidates = tuple[Name, ...]

# A word, a run of digits, or one sign.
ATOM = re.compile(r"[^\W\d_]+(?:'t\b|(?<=\ws)'(?!\w))?|\d+|[^ ]")
INITIALS = {"r": 0, "c": 1}
_SHORTEST_MISSPELT = 5


class Names(Struct, frozen=True, cache_hash=True):
    """`groups` holds the names. If there are `players`, each has one group, and her names may be abbreviated.

    `words` are the question's own. They may stand in an answer, even those such as "or" that are otherwise refused.
    """

    groups: tuple[tuple[str, ...], ...] = ()
    words: tuple[str, ...] = ()
    players: tuple[str, ...] = ()
    # Each name that can be written in other ways, with those.
    spellings: tuple[tuple[str, tuple[str, ...]], ...] = ()
    # Whether the groups are rows and columns, so that `Row 2` is the second row, and `ACF` is not three names.
    is_matrix: bool = False
    # Whether one name may come twice in a string of letters, as in `LRL`.
    may_repeat: bool = False

    @classmethod
    def listing(cls, names: Iterable[str], spellings: Mapping[str, tuple[str, ...]], words: Iterable[str]) -> "Names":
        """Make a table of things that belong to no player."""
        others = tuple((name, tuple(each)) for name, each in spellings.items())
        return cls((tuple(dict.fromkeys(names)),), tuple(words), spellings=others)

    @property
    def pairs(self) -> list[tuple[int, int]]:
        """Each position in the first group with each in the second, as the cells of a matrix are."""
        return [(first, second) for first in range(len(self.groups[0])) for second in range(len(self.groups[1]))]

    @property
    def are_shared(self) -> bool:
        return _overlap(self.groups)

    @property
    def are_numbers(self) -> bool:
        """Whether they are all whole numbers. Then any other whole number is a name too, though of no option."""
        return len(self.groups) == 1 and all(map(str.isdecimal, self.groups[0]))

    @property
    def have_units(self) -> bool:
        """Whether some are numbers with a unit, such as `$2` or `2 tons`, which a bare number could stand for."""
        return any(re.match(r"[$£€¥]? ?\d", label) for group in self.groups for label in group)

    @property
    def has_dollars(self) -> bool:
        """Whether some are prices in dollars, so that the sign has to stay in an answer."""
        return lexicon_of(self).has_dollars

    def without_amounts(self) -> "Names":
        """Give the table for an answer in which `$4` can only be a number."""
        return replace(self, groups=tuple(tuple("" if is_amount(x) else x for x in group) for group in self.groups))

    def of_group(self, group: int) -> list[Name]:
        return [Name(group, position) for position in range(len(self.groups[group]))]

    def label(self, name: tuple[int, int]) -> str:
        return self.groups[name[0]][name[1]]

    def owned_by(self, player: int) -> str:
        return possessive(self.players[player])

    def text(self, name: tuple[int, int]) -> str:
        """Give the label, with its owner if the label alone would not tell."""
        return f"{self.owned_by(name[0])} {self.label(name)}" if self.are_shared else self.label(name)


@lru_cache(maxsize=64)
def _overlap(groups: tuple[tuple[str, ...], ...]) -> bool:
    distinct = [set(map(str.casefold, group)) for group in groups]
    return len(set().union(*distinct)) < sum(map(len, distinct))


def key_of(atom: str) -> str:
    return atom.casefold().replace("'", "") or atom


def _keyed(phrase: str) -> str:
    return " ".join(map(key_of, ATOM.findall(phrase)))


class Phrases(Generic[Meaning]):
    """Finds the longest of some phrases, whatever their capitals, but never half a word or half a number."""

    def __init__(self, meanings: Mapping[str, Meaning]) -> None:
        self.meanings = {_keyed(phrase): meaning for phrase, meaning in meanings.items()}
        self._beginnings = {key[:at] for key in self.meanings for at, letter in enumerate(key) if letter == " "}

    def longest(self, keys: Sequence[str], start: int) -> tuple[int, Meaning] | None:
        """Give the index of the last atom of the phrase at `start`, and its meaning."""
        found, key = None, keys[start]
        for last in range(start, len(keys)):
            key = key if last == start else f"{key} {keys[last]}"
            found = (last, self.meanings[key]) if key in self.meanings else found
            if key not in self._beginnings:
                break
        return found


def _variants(text: str) -> set[str]:
    """`High price` may be `high-price`, the cell `(In, Fight)` may be `In/Fight`, and the square `b3` may be `3b`."""
    if square := re.fullmatch(r"([a-z])(\d+)", text):
        return {text, f"{square[1]},{square[2]}", square[2] + square[1]}
    if is_amount(text):
        return spellings_of(text)
    if holds_amounts(text):
        return {text}
    joints, is_bracketed = (" ", "", "-"), text.endswith(")")
    if is_bracketed:
        return {text, *(joint.join(re.findall(r"\w+", text)) for joint in (*joints, ",", "/", ";"))}
    return {text, *(re.sub(r"(?<=\w)[- ](?=\w)", joint, text) for joint in joints)}


class Lexicon:
    """What each spelling could mean: two names, if the players share a label."""

    def __init__(self, names: Names) -> None:
        others = dict(names.spellings)
        labels = {name: names.label(name) for group in range(len(names.groups)) for name in names.of_group(group)}
        self.has_amounts = any(map(holds_amounts, labels.values()))
        self.has_dollars = self.has_amounts and any("$" in label for label in labels.values())
        self._labels = {name: normalise(label, dollars=self.has_dollars) for name, label in labels.items()}
        self._exact: dict[str, Candidates] = defaultdict(tuple)
        spelt: dict[str, Candidates] = defaultdict(tuple)
        for name, label in self._labels.items():
            self._exact[label] += (name,)
            for key in set(map(_keyed, _variants(label))):
                spelt[key] += (name,)
        loose: dict[str, Candidates] = {
            _keyed(variant): (name,)
            for name in self._labels
            for spelling in others.get(names.label(name), ())
            for variant in _variants(normalise(spelling))
        }
        if not names.players:
            # As in "zig-zag" and "All D".
            words = [(key, found) for key, found in (loose | spelt).items() if key.isalpha() and 3 < len(key) < 9]
            cuts = ((word[:n], word[n:], found) for word, found in words for n in range(3, len(word)))
            loose = {f"{a}{joint}{b}": found for a, b, found in cuts for joint in " -"} | loose
        self.names = Phrases(loose | spelt)
        self.words = Phrases({variant: True for word in names.words for variant in _variants(word)})
        usual = {word: player for player, words in enumerate(PLAYER_WORDS[: len(names.players)]) for word in words}
        own = {variant: player for player, name in enumerate(names.players) for variant in _variants(normalise(name))}
        self.players = Phrases(usual | own)
        self._players = [normalise(name).casefold() for name in names.players]
        self.atoms = {atom for table in (self.names, self.players) for key in table.meanings for atom in key.split()}

    def named(self, text: str) -> Candidates:
        return self._exact.get(text) or self.names.meanings.get(_keyed(text), ())

    def players_from(self, word: str) -> list[int]:
        """Give the players whose names begin with `word`."""
        return [player for player, name in enumerate(self._players) if name.startswith(word.casefold())]

    def initial(self, word: str) -> int | None:
        """Give the player whom R or C stands for: the one whose name begins with it, or else Row or Column."""
        found = (self.players_from(word) or [INITIALS[word]]) if word in INITIALS else []
        return found[0] if len(found) == 1 else None

    def corrected(self, word: str) -> str:
        """Give the one word of a name that `word` inflects or misspells, or else `word` itself."""
        near = self.atoms.intersection(stems_of(word))
        if not near and len(word) >= _SHORTEST_MISSPELT:
            near = {
                atom
                for atom in self.atoms
                if _is_one_slip_from(word, atom) or _is_one_slip_from(word.removesuffix("s"), atom)
            }
        return near.pop() if len(near) == 1 else word

    def abbreviated(self, word: str) -> Candidates:
        """Give the names that begin with `word`, or have it for their initials."""
        word = word.casefold()
        return tuple(
            name
            for name, label in self._labels.items()
            if label.replace(" ", "").casefold().startswith(word)
            or "".join(part[:1] for part in re.split("[- ]", label)).casefold() == word
        )

    def numbered(self, group: int, number: int) -> Candidates:
        """`Row 2` is the second row, unless the labels carry numbers that disagree."""
        name = Name(group, number - 1)
        for other, label in self._labels.items():
            digits = re.findall(r"\d+", label)
            if other.group == group and digits and (other == name) != (digits[-1] == str(number)):
                return ()
        return (name,) if name in self._labels else ()

    def glued(self, word: str, *, abbreviations: bool = True) -> tuple[Candidates, ...]:
        """Split `ML` or `UpLeft` into names of two players, if there is just one way to."""
        splits = []
        for cut in range(1, len(word) if len(word) < 60 else 0):
            first, second = (
                self.named(half) or (self.abbreviated(half) if abbreviations else ())
                for half in (word[:cut], word[cut:])
            )
            if unambiguous(first) and unambiguous(second) and len({name.group for name in (*first, *second)}) > 1:
                splits.append((first, second))
        return splits[0] if len(splits) == 1 else ()


lexicon_of = lru_cache(maxsize=512)(Lexicon)


def unambiguous(candidates: Candidates) -> bool:
    """Tell whether knowing the player would settle it."""
    return 0 < len(candidates) == len({name.group for name in candidates})


def _is_one_slip_from(word: str, other: str) -> bool:
    """Tell whether one letter after the first is added, lost, changed, or swapped with the next."""
    same = next((n for n, (a, b) in enumerate(zip(word, other, strict=False)) if a != b), min(len(word), len(other)))
    a, b = word[same:], other[same:]
    return same > 0 and (a[1:] in (b, b[1:]) or a == b[1:] or a == b[1::-1] + b[2:])
