"""course.toml cut into its tables, so that an assignment can be moved or taken out together with its comments."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from itertools import pairwise
from typing import Any, NamedTuple

import tomlkit

from gamedrill.site.authoring.documents import Document
from gamedrill.site.course.plan import Planned, parse_plan
from generator.toml import read_toml
from inputs.errors import InputError

# Comments belong to the table below them if they touch its heading and a blank line comes before them.
_START = re.compile(r"(?:(?<=\n\n)(?:[ \t]*#.*\n)+)?^[ \t]*\[", re.MULTILINE)
_ENTRY = re.compile(r"""^[ \t]*\[\[[ \t]*["']?assignment\b""", re.MULTILINE)


class Outline:
    """`entries` gives the text of each assignment's table, by its source. The rest of the file is the `head`."""

    def __init__(self, text: str) -> None:
        self.plan = parse_plan(text)
        text = text.replace("\xa0", " ")
        cuts = [0, *(match.start() for match in _START.finditer(text)), len(text)]
        pieces = [text[start:end] for start, end in pairwise(cuts)]
        entries = [piece for piece in pieces if _ENTRY.search(piece)]
        self.head = "".join(piece for piece in pieces if not _ENTRY.search(piece))
        if "assignment" in read_toml(self.head):
            raise InputError(
                "course.toml has its assignments in one list, which these pages cannot change. In a text editor, "
                "begin each assignment with a line that says [[assignment]]."
            )
        self.entries = {each.source: entry for each, entry in zip(self.plan.assignments, entries, strict=True)}

    @property
    def text(self) -> str:
        return "\n\n".join(filter(None, (piece.strip("\n") for piece in (self.head, *self.entries.values())))) + "\n"

    @property
    def groups(self) -> list[str]:
        return list(dict.fromkeys(str(self.settings(source).get("group", "")).strip() for source in self.entries))

    def settings(self, source: str | None = None) -> dict[str, Any]:
        """Give those of an assignment, or else the course's own, as they are written."""
        found: dict[str, Any] = read_toml(self.entries[source])["assignment"][0] if source else read_toml(self.head)
        return found

    def set(self, key: str, value: object, source: str | None = None) -> None:
        """Change a setting of an assignment, or else of the course. The empty text takes it out."""
        tables: Any = tomlkit.parse((self.entries[source] if source else self.head).rstrip("\n") + "\n")
        table = tables["assignment"][0] if source else tables
        if value == "":
            table.pop(key, None)
        else:
            table[key] = value
        if source:
            self.entries[source] = tables.as_string()
        else:
            self.head = tables.as_string()

    def set_drops(self, drops: Mapping[str, int]) -> None:
        """Say how many of each group's lowest marks are dropped. A group that has no assignment is left out."""
        groups = self.groups
        wanted = {group: count for group, count in drops.items() if group in groups}
        if wanted != self.plan.drop_lowest:
            table = tomlkit.inline_table()
            table.update({group: count for group, count in wanted.items() if count})
            if "drop_lowest" in self.settings() and not re.search(r"(?m)^\s*drop_lowest\s*=", self.head):
                self.set("drop_lowest", "")
            self.set("drop_lowest", table[""] if list(table) == [""] else table or "")

    def add_draft(self, file: str, settings: Mapping[str, object]) -> None:
        self.entries[file] = tomlkit.dumps({"assignment": [{"file": file, **settings, "opens": False}]})

    def move(self, source: str, step: int) -> None:
        order = list(self.entries)
        place = order.index(source)
        order.insert(max(0, place + step), order.pop(place))
        self.entries = {each: self.entries[each] for each in order}


class TakenOut(NamedTuple):
    """An assignment that the course no longer lists. `last` is the course as it was when it last did."""

    planned: Planned
    last: Outline


def taken_out(plan: Document, listed: Iterable[str]) -> dict[str, TakenOut]:
    """Give, by source, those that can be put back."""
    found: dict[str, TakenOut] = {}
    seen = set(listed)
    for version in plan.versions():
        with suppress(InputError):
            last = Outline(version.text)
            found |= {each.source: TakenOut(each, last) for each in last.plan.assignments if each.source not in seen}
            seen |= last.entries.keys()
    return {source: each for source, each in found.items() if (plan.folder / source).exists()}


def written_number(text: str) -> object:
    """Give a number as the file should have it. A decimal keeps its digits, and a fraction stays text."""
    return tomlkit.value(text) if re.fullmatch(r"(?:0|[1-9][0-9]*)(?:\.[0-9]+)?", text) else text
