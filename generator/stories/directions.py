"""What an instructor's question asks for, and which words in an answer agree with that or speak of something else."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from grader.judges.measures import measures_in
from grader.judges.whose import Owner, players_named
from grader.reading.cues import FALLING, RISING
from grader.reading.prompts import asked_in
from grader.reading.vocabulary import all_stems

_GAINING = ("gain", "gains")
_PRICES = ("price", "fee", "tax")
_OF_A_CHOICE = ("each", "both", "choose", "set", "charge")
_OF_A_CHANGE = re.compile(r"\b(?:by how much|by what|change|gain)")
_MAY_BE_A_CHANGE = re.compile(r"\b(?:how much|more|less|fewer|extra|differ|effect|sav|improv|reduc|rais|add|worth)")
_OF_A_CHANCE = re.compile(r"\b(?:probabilit|chance|how often)")
_OF_A_RESPONSE = re.compile(r"\bbest (?:response|reply)")


class Direction(NamedTuple):
    """The words that agree with the answer, and the phrases that send a right number to a person."""

    words: tuple[str, ...] = ()
    contrary: tuple[str, ...] = ()


def direction_of(prompt: str, *, is_negative: bool) -> Direction:
    """A fall of 16 is 16 if the prompt asks for the fall, and -16 if it asks for the change."""
    asked = asked_in(prompt)
    rises, falls = (_mentions(asked, words) for words in ((*RISING, *_GAINING), FALLING))
    if not (rises or falls or _OF_A_CHANGE.search(asked)):
        return Direction()
    if rises and falls:
        return Direction((), (*RISING, *FALLING))
    agreeing, contrary = (FALLING, RISING) if falls != is_negative else (RISING, FALLING)
    gaining = _GAINING if _mentions(asked, _GAINING) else ()
    return Direction(gaining if is_negative else agreeing + gaining, (*contrary, "to #"))


def measure_words(prompt: str) -> tuple[str, ...]:
    """Give the words by which a prompt says that it asks for a price, a profit or the like."""
    return tuple(word for word in dict.fromkeys(re.findall(r"\w+", asked_in(prompt))) if measures_in([word]))


def other_things(prompt: str, strategies: Iterable[Sequence[str]], letters: Mapping[str, str]) -> tuple[str, ...]:
    """Give the phrases that would make a right number that of something which the prompt does not ask for.

    Those are a change in place of a level, the chance of another of a player's `strategies`, the choice of
    another player, and a total in place of a best response. `letters` gives the letter of each player's choice.
    """
    asked, found = asked_in(prompt), []
    if direction_of(prompt, is_negative=False) == Direction() and not _MAY_BE_A_CHANGE.search(asked):
        found += [f"{word} by" for word in (*RISING, *FALLING)]
    for labels in strategies if _OF_A_CHANCE.search(asked) else ():
        others = [label.casefold() for label in labels if not _mentions(asked, [label])]
        found += [label for label in others if len(label) > 1] if len(others) == len(labels) - 1 else []
    unnamed = [letter for player, letter in letters.items() if not _mentions(asked, (player, letter))]
    is_the_markets = _mentions(asked, _PRICES) and not _mentions(asked, _OF_A_CHOICE)
    found += [f"{letter} =" for letter in unnamed] if len(unnamed) < len(letters) or is_the_markets else []
    found += ["total"] if _OF_A_RESPONSE.search(asked) and not _mentions(asked, ["total"]) else []
    return tuple(dict.fromkeys(found))


def owner_in(prompt: str, names: tuple[tuple[str, ...], ...]) -> Owner | None:
    """Give the player whose number a prompt asks for, if it names just one. `names` has each player's names."""
    named = players_named(asked_in(prompt), names)
    return Owner(named.pop(), names) if len(named) == 1 else None


def other_players(prompt: str, names: tuple[tuple[str, ...], ...]) -> tuple[str, ...]:
    """Give the names of the players whom a prompt does not ask about. A single letter could be part of a formula."""
    if not (owner := owner_in(prompt, names)):
        return ()
    others = ((*own, f"player {n + 1}") for n, own in enumerate(names) if n != owner.player)
    return tuple(dict.fromkeys(name.lower() for own in others for name in own if len(name) > 1))


def _mentions(text: str, words: Iterable[str]) -> bool:
    stems = all_stems(re.findall(r"\w+", text))
    return any({*re.findall(r"\w+", word.casefold())} <= stems for word in words)
