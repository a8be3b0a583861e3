"""New assignments for a course. Each is a draft, with an id, a file and a seed that no other has."""

import re
import secrets
import unicodedata
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import tomlkit
from tomlkit import TOMLDocument

from gamedrill.commands.banks import bank_text
from gamedrill.commands.courses import bank_group
from gamedrill.site.authoring.guarding import is_within
from gamedrill.site.authoring.outline import written_number
from gamedrill.site.course.course import Course
from gamedrill.site.course.plan import BUILDS, Planned
from generator.toml import read_toml
from inputs.errors import InputError
from inputs.file_names import FileNames
from inputs.text import MEGABYTE, read_text

_LONGEST_STEM = 34


class Draft(NamedTuple):
    """`settings` are for its entry in course.toml."""

    file: str
    text: str
    settings: Mapping[str, object]

    @property
    def title(self) -> str:
        return title_in(self.text) or self.file


@dataclass
class Additions:
    """Drafts for a course, with the other `files` that they need. `notes` say what was left behind."""

    drafts: list[Draft]
    files: dict[str, bytes] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    drop_lowest: Mapping[str, int] = field(default_factory=dict)
    total_column: str = ""


def numbered(stem: str) -> Iterator[str]:
    yield stem
    yield from (f"{stem[:_LONGEST_STEM]}-{number}" for number in count(2))


class Names:
    """Gives out ids and file names. It avoids those of assignments that were taken out too, as their work is kept."""

    def __init__(self, course: Course) -> None:
        self._folder = course.folder
        outcomes = course.records.outcomes()
        sources = [*outcomes, *(each.source for each in course.plan.assignments), course.plan.roster]
        ids = [each.id for each in outcomes.values()] + [each.id for each in course.listed]
        ids += [path.name for path in course.folder.glob(f"{BUILDS}/*")]
        ids += [str(settings_in(course.folder / each).get("id", "")) for each in sources if each.endswith(".toml")]
        self._ids, self._files = {each.casefold() for each in ids}, {each.casefold() for each in sources}

    def is_free(self, file: str) -> bool:
        path = self._folder / file
        is_blocked = path.exists() or path.is_symlink() or any(each.is_file() for each in path.parents)
        return not is_blocked and file.casefold() not in self._files and is_within(path, self._folder)

    def id(self, wanted: str) -> str:
        found = next(each for each in numbered(wanted) if each.casefold() not in self._ids)
        self._ids.add(found.casefold())
        return found

    def file(self, id_: str, beside: str = "") -> str:
        names = (str(PurePosixPath(beside).parent / f"{each}.toml") for each in numbered(FileNames().new(id_)))
        found = next(filter(self.is_free, names))
        self._files.add(found.casefold())
        return found


def settings_in(path: Path) -> dict[str, object]:
    """Give a file's settings, or none if it cannot be read."""
    with suppress(InputError):
        return read_toml(read_text(path, MEGABYTE))
    return {}


def title_in(text: str) -> str:
    return str(read_toml(text).get("title", ""))


def tables_of(text: str) -> TOMLDocument:
    read_toml(text)  # for its advice
    return tomlkit.parse(text.replace("\xa0", " "))


def renewed(text: str, without: Collection[str] = ()) -> str:
    """Give an assignment a new seed, and no due date. Extensions and the penalty for lateness go with that."""
    tables = tables_of(text)
    if "seed" in tables:
        tables["seed"] = secrets.token_hex(16)
    for key in without:
        tables.pop(key, None)
    for key in ("due", "extensions", "penalty"):
        if isinstance(tables.get("deadline"), dict):
            tables["deadline"].pop(key, None)
    return tables.as_string()


def with_settings(text: str, **settings: str) -> str:
    tables = tables_of(text)
    tables.update({key: value for key, value in settings.items() if tables.get(key) != value})
    return tables.as_string()


def counting_of(planned: Planned) -> dict[str, object]:
    """Give the settings that say how an assignment is done, and how it counts for the term."""
    weight = {} if planned.weight is None else {"weight": written_number(str(planned.weight))}
    return weight | ({"group": planned.group} if planned.group else {}) | ({"paper": True} if planned.paper else {})


def _id_from(title: str) -> str:
    plain = unicodedata.normalize("NFKD", title).encode("ascii", "ignore").decode().lower()
    return "-".join(re.findall("[a-z0-9]+", plain))[:_LONGEST_STEM].strip("-") or "assignment"


def empty_draft(names: Names, title: str) -> Draft:
    id_ = names.id(_id_from(title))
    return Draft(names.file(id_), tomlkit.dumps({"id": id_, "title": title, "seed": secrets.token_hex(16)}), {})


def draft_from_bank(names: Names, bank: str) -> Draft:
    text = bank_text(bank)
    id_ = names.id(read_toml(text)["id"])
    return Draft(names.file(id_), with_settings(text, id=id_), {"group": bank_group(bank)})


def copy_of(names: Names, folder: Path, planned: Planned) -> Draft:
    """The copy lies beside the original, where it finds the same games and pictures."""
    if not is_within(folder / planned.file, folder):
        raise InputError("that assignment’s file is outside the course’s folder, so it cannot be copied here.")
    text = renewed(read_text(folder / planned.file, MEGABYTE))
    title = f"{(title_in(text) or planned.file)[:290]} (copy)"
    id_ = names.id(_id_from(title))
    return Draft(names.file(id_, planned.file), with_settings(text, id=id_, title=title), counting_of(planned))
