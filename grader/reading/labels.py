"""Finding a game's own labels, and its players' names, in an answer."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

from grader.board import Board
from grader.reading.normalise import normalise
from grader.reading.vocabulary import PLAYER_WORDS
from solver.strategic.game import COLUMN, PLAYERS, ROW, Player, Strategy

Candidates = tuple[Strategy, ...]

LETTER = r"[^\W\d_]"
_ATOM = re.compile(rf"{LETTER}+|\d+|[^ ]")


def squashed(phrase: str) -> str:
    return phrase.replace(" ", "")


def any_of(phrases: Iterable[str]) -> re.Pattern[str]:
    """Matches the longest of `phrases`, in either case, but never half a word or half a number."""

    def pattern(phrase: str) -> str:
        atoms = _ATOM.findall(phrase)
        ending = f"(?!{LETTER})" if atoms[-1].isalpha() else r"(?!\d)" if atoms[-1].isdigit() else ""
        return " ?".join(map(re.escape, atoms)) + ending

    longest_first = sorted(filter(None, set(phrases)), key=lambda phrase: (-len(squashed(phrase)), phrase))
    return re.compile("|".join(map(pattern, longest_first)) or "(?!)", re.IGNORECASE)


class Labels:
    """Each method gives the strategies that a spelling could mean: two, if the players share a label."""

    def __init__(self, labels: tuple[tuple[str, ...], ...], players: tuple[str, str]) -> None:
        self._texts = {Strategy(p, i): normalise(text) for p in PLAYERS for i, text in enumerate(labels[p])}
        self._exact: dict[str, Candidates] = defaultdict(tuple)
        self._caseless: dict[str, Candidates] = defaultdict(tuple)
        for strategy, text in self._texts.items():
            self._exact[squashed(text)] += (strategy,)
            for spelling in {squashed(text), *(re.sub(r"(?<=\w)[- ](?=\w)", joint, text) for joint in ("", "-"))}:
                self._caseless[spelling.casefold()] += (strategy,)
        names = [(word, player) for player in PLAYERS for word in PLAYER_WORDS[player]]
        names += [(normalise(players[player]), player) for player in PLAYERS]
        self._players = {squashed(name).casefold(): player for name, player in names}
        hyphens_as_spaces = (re.sub(r"(?<=\w)-(?=\w)", " ", text) for text in self._texts.values())
        spaces_as_hyphens = (re.sub(r"(?<=\w) (?=\w)", "-", text) for text in self._texts.values())
        self.label_pattern = any_of([*self._texts.values(), *hyphens_as_spaces, *spaces_as_hyphens])
        self.player_pattern = any_of(name for name, _ in names)

    def named(self, text: str) -> Candidates:
        return self._exact.get(squashed(text)) or self._caseless.get(squashed(text).casefold(), ())

    def player(self, text: str) -> Player | None:
        return self._players.get(squashed(text).casefold())

    def abbreviated(self, word: str) -> Candidates:
        """The labels that begin with `word`, or have it for their initials."""
        word = word.casefold()
        return tuple(
            strategy
            for strategy, text in self._texts.items()
            if squashed(text).casefold().startswith(word)
            or "".join(part[0] for part in re.split("[- ]", text) if part).casefold() == word
        )

    def numbered(self, player: Player, number: int) -> Candidates:
        """`Row 2` is the second row, unless the labels carry numbers that disagree."""
        strategy = Strategy(player, number - 1)
        for other, text in self._texts.items():
            digits = re.findall(r"\d+", text)
            if other.player is player and digits and (other == strategy) != (digits[-1] == str(number)):
                return ()
        return (strategy,) if strategy in self._texts else ()

    def glued(self, word: str, *, abbreviations: bool = True) -> tuple[Candidates, Candidates] | None:
        """`ML` or `UpLeft` as a row and a column, if there is just one way to split it."""
        splits = []
        for cut in range(1, len(word) if len(word) < 60 else 0):
            first, second = (
                self.named(half) or (self.abbreviated(half) if abbreviations else ())
                for half in (word[:cut], word[cut:])
            )
            owners = {(a.player, b.player) for a in first for b in second}
            if unambiguous(first) and unambiguous(second) and owners & {(ROW, COLUMN), (COLUMN, ROW)}:
                splits.append((first, second))
        return splits[0] if len(splits) == 1 else None

    def spelt_out(self, word: str) -> list[Candidates]:
        """`ACF` as the labels A, C and F. None of them if it is not wholly made of one-letter labels."""
        letters = [self.named(letter) for letter in word]
        return letters if all(map(unambiguous, letters)) and len(set(letters)) == len(letters) else []


def unambiguous(candidates: Candidates) -> bool:
    """Whether knowing the player would settle it."""
    return 0 < len(candidates) == len({strategy.player for strategy in candidates})


_labels = lru_cache(maxsize=256)(Labels)


def labels_of(board: Board) -> Labels:
    return _labels((board.game.rows, board.game.cols), board.players)
