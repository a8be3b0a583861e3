"""Finding a family by its name. Each built-in one is a module in `families/`, imported only when it is needed."""

from collections.abc import Mapping
from functools import cache
from importlib import import_module
from itertools import groupby
from pathlib import Path
from types import ModuleType

from generator import families
from generator.problems import released
from generator.problems.family import Family
from generator.problems.problem import Problem
from inputs.errors import InputError, unknown

Families = Mapping[str, Family]

_MODULES = {
    path.stem.replace("_", "-"): f"{families.__name__}.{path.parent.name}.{path.stem}"
    for path in sorted(Path(families.__file__).parent.glob("*/[a-z]*.py"))
}


def family_in(module: ModuleType) -> Family:
    """Find the one family that a module defines."""
    if isinstance(steps := getattr(module, "FAMILY", None), released.Family):
        return released.Adapted(steps)
    classes = (each for each in vars(module).values() if isinstance(each, type) and issubclass(each, Problem))
    own = [each for each in classes if each.__module__ == module.__name__ and hasattr(each, "name")]
    if len(own) != 1 or not hasattr(own[0], "summary"):
        raise InputError("it holds no family. Give it one subclass of Problem that has a name and a summary.")
    return Family(own[0])


@cache
def _built_in(name: str) -> Family:
    return family_in(import_module(_MODULES[name]))


def is_built_in(name: str) -> bool:
    return name in _MODULES


def topic_of(family: Family) -> str:
    return next((topic for topic, names in families.MENU.items() if family.name in names), "Your own")


def all_families() -> Families:
    """Give the built-in families in the order of a course."""
    return {name: _built_in(name) for names in families.MENU.values() for name in names}


def families_by_topic() -> dict[str, list[Family]]:
    return {topic: list(found) for topic, found in groupby(all_families().values(), topic_of)}


def family_named(name: object, extra: Families | None = None) -> Family:
    spelling, extra = str(name).strip().lower().replace("_", "-"), extra or {}
    if spelling not in extra and not is_built_in(spelling):
        raise unknown("family", str(name), [*_MODULES, *extra])
    return extra.get(spelling) or _built_in(spelling)
