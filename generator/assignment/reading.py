"""An instructor's TOML file, read and checked."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from generator import settings
from generator.assignment.entries import Entry
from generator.assignment.gallery import Gallery
from generator.assignment.marking_settings import DeadlineTable, MarkingTable, policy_of
from generator.assignment.plugins import Plugins, load_plugins
from generator.assignment.problem_tables import read_problem
from generator.catalogue import Families, is_built_in
from generator.problems.style import Style
from generator.prose.templating import read_overrides
from generator.settings import Keys
from generator.stories.library import with_used
from generator.toml import read_toml
from grader.issued.policy import Policy
from grader.issued.prose import PictureFile
from inputs.errors import InputError, at
from inputs.phrasing import quoted
from inputs.text import MEGABYTE, read_text

MAX_PROBLEMS = 100

_KEYS = (
    "id",
    "title",
    "seed",
    "course",
    "instructions",
    "templates",
    "plugins",
    "replaced",
    "style",
    "marking",
    "deadline",
    "problem",
)
_seed = settings.text(1000, empty=False)


@dataclass(frozen=True)
class Assignment:
    """What `load` gives and `build` takes. Only `id` and `title` are public."""

    id: str
    title: str
    seed: str = field(repr=False)
    course: str
    instructions: str
    style: Style
    policy: Policy
    problems: tuple[Entry, ...]
    templates: Mapping[str, str]
    pictures: Mapping[str, PictureFile] = field(default_factory=dict, repr=False)
    # The ids of problems that were taken out in favour of new ones, which is then not mistaken for a renaming.
    replaced: tuple[str, ...] = ()
    # The file that it was read from.
    path: Path | None = field(default=None, compare=False)
    # In a practice assignment, the real one that it was made from.
    real: "Assignment | None" = field(default=None, repr=False)

    def for_practice(self) -> "Assignment":
        """The same problems under another id, so that the games differ and no answer file passes for a real one."""
        title = self.title if "practice" in self.title.casefold() else f"{self.title} (practice)"
        return replace(self, id=f"{self.id}-practice", title=title, real=self)

    @property
    def seed_digest(self) -> str:
        """Tells one id and seed from another, without holding the seed."""
        return hashlib.pbkdf2_hmac("sha256", self.seed.encode(), self.id.encode(), 10_000).hex()

    @property
    def uses_plugins(self) -> bool:
        return any(problem.family and not is_built_in(problem.family.name) for problem in self.problems)

    @property
    def prose(self) -> list[str]:
        return [self.instructions, *(text.source for problem in self.problems for text in problem.story.texts)]


def read_assignment(path: Path) -> Assignment:
    text = read_text(path, MEGABYTE)
    with at(path):
        return replace(parse_assignment(text, path.parent), path=path.resolve())


def has_id_and_seed_of(path: Path, assignment: Assignment) -> bool:
    """Reads no more of the file than those two settings, so that none of its plug-ins runs."""
    keys = Keys(read_toml(read_text(path, MEGABYTE)))
    return (keys.take("id", settings.name, ""), keys.take("seed", _seed, "")) == (assignment.id, assignment.seed)


def parse_assignment(text: str, folder: Path) -> Assignment:
    """Files that it names are looked for in `folder`."""
    keys = Keys(read_toml(text))
    keys.allow_only(_KEYS)
    assignment_id = keys.require("id", settings.name, 'id = "hw3"')
    style = keys.take("style", lambda table: settings.updated(Style(), table), Style())
    marking = keys.take("marking", lambda table: settings.updated(MarkingTable(), table), MarkingTable())
    deadline = keys.take("deadline", lambda table: settings.updated(DeadlineTable(), table), DeadlineTable())
    plugins = keys.take("plugins", lambda names: load_plugins(_files(names, folder)), Plugins())
    overrides = keys.take("templates", lambda name: read_overrides(folder / settings.text(1000)(name)), {})
    gallery = Gallery()
    return Assignment(
        id=assignment_id,
        title=keys.take("title", settings.text(300, empty=False), assignment_id),
        seed=keys.require("seed", _seed, 'seed = "some words that students cannot guess"'),
        course=keys.take("course", settings.text(300), ""),
        instructions=keys.take("instructions", lambda text: gallery.shown(settings.prose(text), folder), ""),
        style=style,
        policy=policy_of(marking, deadline),
        problems=_problems(
            keys.take("problem", lambda tables: tables, None), style, marking, folder, plugins.families, gallery
        ),
        templates=plugins.templates | overrides,
        pictures=gallery.pictures,
        replaced=tuple(keys.take("replaced", settings.names, ())),
    )


def _files(names: object, folder: Path) -> list[Path]:
    return [folder / settings.text(1000, empty=False)(name) for name in (names if isinstance(names, list) else [names])]


def _has_option(table: Mapping[str, object], name: str, plugins: Families) -> bool:
    family = plugins.get(str(table.get("family")))
    return family is not None and name in settings.settings_of(family.defaults)


def _problems(
    tables: object, style: Style, marking: MarkingTable, folder: Path, plugins: Families, gallery: Gallery
) -> tuple[Entry, ...]:
    if not isinstance(tables, list) or not tables:
        raise InputError(
            "the assignment has no problems. Begin each problem with a line that says [[problem]], in double brackets."
        )
    if len(tables) > MAX_PROBLEMS:
        raise InputError(f"the assignment has more than {MAX_PROBLEMS} problems. Split it into several assignments.")
    problems: dict[str, Entry] = {}
    for number, table in enumerate(tables, 1):
        given_id = table.get("id") if isinstance(table, dict) else None
        with at(f"problem {number}" + (f" ({quoted(given_id)})" if given_id else "")):
            table = dict(settings.table(table))
            if not _has_option(table, "use", plugins):
                table = with_used(table, folder, gallery.illustrated)
            problem = read_problem(Keys(table), style, marking, folder, plugins)
            if problems.setdefault(problem.id.casefold(), problem) is not problem:
                raise InputError("id: an earlier problem has this id. Give each problem its own id.")
    return tuple(problems.values())
