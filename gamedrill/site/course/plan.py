"""`course.toml`, read and checked."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, time, tzinfo
from pathlib import Path

from gamedrill.site.course.platform import Platform, read_platform
from generator import settings
from generator.assignment.marking_settings import read_moment
from generator.settings import Keys, setting
from generator.toml import read_toml
from inputs.errors import InputError, at, unknown
from inputs.phrasing import quoted
from inputs.text import MEGABYTE, read_text
from solver.exact import Exact

PLAN, BUILDS = "course.toml", "builds"
MAX_ASSIGNMENTS = 100

_line = settings.text(300, empty=False)
_count = settings.whole(0, MAX_ASSIGNMENTS)


def _path(value: object) -> str:
    if not (text := settings.text(1000, empty=False)(value)).isprintable():
        raise InputError(f"{quoted(value)} is not valid. Write a path with / between its folders.")
    return Path(text.replace("\\", "/")).as_posix()


def _opens(value: object) -> datetime | bool:
    if str(value).strip().lower() in ("true", "yes", "false", "no"):
        return settings.flag(value)
    return read_moment(value, hour=time())


@dataclass(frozen=True)
class Planned:
    """One `[[assignment]]`. It is handed in on the site if it has a `file`, and otherwise has `results`."""

    file: str = setting("", _path)
    build: str = setting("", _path)
    results: str = setting("", _path)
    title: str = setting("", _line)
    weight: Exact | None = setting(None, settings.amount)
    group: str = setting("", _line)
    opens: datetime | bool = setting(True, _opens)
    column: str = setting("", _line)
    # Whether it is done on paper, so that the site only marks the scans and shows the results.
    paper: bool = setting(False, settings.flag)

    @property
    def source(self) -> str:
        return self.file or self.results

    @property
    def is_draft(self) -> bool:
        return self.opens is False

    def has_opened(self, zone: tzinfo | None) -> bool:
        """A time without an offset is on the assignment's clock, or else on this computer's."""
        if isinstance(self.opens, bool):
            return self.opens
        return self.opens.replace(tzinfo=self.opens.tzinfo or zone).timestamp() <= datetime.now().timestamp()


@dataclass(frozen=True)
class Plan:
    """`drop_lowest` goes by group. Assignments that name no group are in the group with the empty name."""

    title: str
    roster: str
    assignments: tuple[Planned, ...]
    drop_lowest: Mapping[str, int]
    total_column: str
    lti: Platform | None


def is_course(path: Path) -> bool:
    return path.name == PLAN or (path / PLAN).is_file()


def course_folder(path: Path) -> Path:
    """Take a course's folder or its course.toml, and give the folder."""
    if not is_course(path):
        raise InputError(
            f"{path}: this is not a course, because it has no {PLAN}. Start one with: gamedrill init --course"
        )
    return path.parent if path.name == PLAN else path


def read_plan(folder: Path) -> Plan:
    text = read_text(folder / PLAN, MEGABYTE)
    with at(folder / PLAN):
        return parse_plan(text)


def parse_plan(text: str) -> Plan:
    keys = Keys(read_toml(text))
    keys.allow_only(("title", "roster", "assignment", "drop_lowest", "total_column", "lti"))
    assignments = _assignments(keys.take("assignment", lambda tables: tables, []))
    return Plan(
        title=keys.take("title", _line, "Game theory"),
        roster=keys.take("roster", _path, "roster.csv"),
        assignments=assignments,
        drop_lowest=keys.take("drop_lowest", lambda value: _drops(value, {each.group for each in assignments}), {}),
        total_column=keys.take("total_column", _line, ""),
        lti=keys.take("lti", read_platform, None),
    )


def _assignments(tables: object) -> tuple[Planned, ...]:
    if not isinstance(tables, list):
        raise InputError("begin each assignment with a line that says [[assignment]], in double brackets.")
    if len(tables) > MAX_ASSIGNMENTS:
        raise InputError(f"the course has more than {MAX_ASSIGNMENTS} assignments. Split it into several courses.")
    found: dict[str, Planned] = {}
    for number, table in enumerate(tables, 1):
        with at(f"assignment {number}"):
            for name in settings.table(table).keys() & {"drop_lowest", "roster", "total_column"}:
                raise InputError(f"{name} applies to the whole course. Move it above the first [[assignment]].")
            planned = settings.updated(Planned(), table)
            if bool(planned.file) == bool(planned.results) or (planned.results and planned.build):
                raise InputError(
                    'give it a line such as file = "hw1.toml". For work that was graded elsewhere, give it '
                    'results = "exam/results" instead.'
                )
            if planned.file and planned.title:
                raise InputError(f"title: an assignment's title belongs in its own file. Move it to {planned.file}.")
            if found.setdefault(planned.source, planned) is not planned:
                raise InputError(f"{quoted(planned.source)} is listed twice. Keep one.")
    return tuple(found.values())


def _drops(value: object, groups: set[str]) -> dict[str, int]:
    if not isinstance(value, Mapping):
        if groups and "" not in groups:
            example = f"drop_lowest = {{ {quoted(min(groups), 300)} = 1 }}"
            raise InputError(f"every assignment is in a group, so say which group to drop marks from, as in {example}")
        return {"": _count(value)}
    for group in value.keys() - groups:
        raise unknown("group", group, sorted(groups - {""}))
    return {group: _count(count) for group, count in value.items()}
