"""A family's options and parts as plain data, for `gamedrill list`."""

from typing import TypedDict

from generator.catalogue import topic_of
from generator.lending import listed_parts
from generator.problems.family import Family
from generator.settings import settings_of


class OptionEntry(TypedDict):
    default: str | int | None
    about: str


class FamilyEntry(TypedDict):
    name: str
    summary: str
    topic: str
    options: dict[str, OptionEntry]
    parts: dict[str, str]
    default_parts: list[str]


def describe(family: Family) -> FamilyEntry:
    options = {}
    for name, field in settings_of(family.defaults).items():
        default = getattr(family.defaults, name)
        as_written = default if default is None or isinstance(default, int) else str(default)
        options[name] = OptionEntry(default=as_written, about=field.metadata["about"])
    return FamilyEntry(
        name=family.name,
        summary=family.summary,
        topic=topic_of(family),
        options=options,
        parts={name: f"{p.about}; needs {p.needs}" if p.needs else p.about for name, p in listed_parts(family).items()},
        default_parts=[part for each in family.default_parts for part in each.split("|")],
    )
