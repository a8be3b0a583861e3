"""What the gallery offers: the families, and the library's stories and pools of concepts, by topic."""

import tomllib
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple

from gamedrill.site.exercises import level_games
from generator.assignment.parts import DEFAULT_POINTS
from generator.catalogue import all_families, topic_of
from generator.families import MENU
from generator.problems.family import Family
from generator.stories.library import library, summary_of, with_used

KINDS = {"families": "Drawn games", "stories": "Stories", "concepts": "Multiple choice"}
_OTHER_TOPIC = "More"


class Offer(NamedTuple):
    """`levels` give each level's words and its problem's table. `words` are what a search looks through."""

    kind: str
    name: str
    title: str
    summary: str
    topic: str
    levels: Mapping[str, tuple[str, Mapping[str, object]]]
    words: str

    @property
    def key(self) -> str:
        return f"{self.kind}-{self.name}"

    def table(self, level: str, problem: str) -> dict[str, object]:
        return {"id": problem, **self.levels[level][1]}


@cache
def offers() -> dict[str, Offer]:
    found = [_of_family(family) for family in all_families().values()]
    found += [_of_library(shelf, name) for shelf in ("stories", "concepts") for name in library(shelf)]
    return {each.key: each for each in found}


def offers_by_topic(search: str = "", kind: str = "") -> dict[str, list[Offer]]:
    """Give those of the `kind` that hold all the words of the search."""
    words = _plain(search).split()
    found = [each for each in offers().values() if kind in ("", each.kind) and all(w in each.words for w in words)]
    topics = {topic: [each for each in found if each.topic == topic] for topic in (*MENU, _OTHER_TOPIC)}
    return {topic: listed for topic, listed in topics.items() if listed}


def _plain(text: str) -> str:
    return text.casefold().replace("’", "'").replace("-", " ")


def _of_family(family: Family) -> Offer:
    games, topic = level_games().get(family.name, {}), topic_of(family)
    levels = {
        level: (
            f"{level.capitalize()}: {games[level]}" if level in games else level.capitalize(),
            {"family": family.name, "title": family.title, **_round_points(family, options), **options},
        )
        for level, options in family.levels.items()
    }
    words = (
        family.name,
        family.title,
        family.summary,
        topic,
        *games.values(),
        *(p.about for p in family.parts.values()),
    )
    return Offer("families", family.name, family.title, family.summary, topic, levels, _plain(" ".join(words)))


def _round_points(family: Family, options: Mapping[str, Any]) -> dict[str, int]:
    """Give a few more points than the usual ten, if the parts could not share ten in whole numbers."""
    spare = -DEFAULT_POINTS % len(options.get("parts", family.default_parts))
    return {"points": DEFAULT_POINTS + spare} if spare else {}


def _of_library(shelf: str, name: str) -> Offer:
    table, summary = with_used({"use": name}, Path(), lambda each, _: each), summary_of(name)
    topic = next((topic for topic, names in _library_topics().items() if name in names), _OTHER_TOPIC)
    words = _plain(" ".join((name, table["title"], summary, topic, table.get("story", ""))))
    return Offer(shelf, name, table["title"], summary.removesuffix("."), topic, {"": ("", {"use": name})}, words)


@cache
def _library_topics() -> dict[str, list[str]]:
    return tomllib.loads(files("templates").joinpath("authoring/gallery-topics.toml").read_text("utf-8"))
