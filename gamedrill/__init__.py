"""gamedrill's Python API. What this module and `plugin` export is public; nothing else in any package is."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from gamedrill.commands.building import Built, build, load
    from gamedrill.commands.games import Generated, generate, solve
    from gamedrill.commands.grading import Grade, Graded, grade
    from generator.assignment.reading import Assignment
    from inputs.errors import InputError
    from solver.facts import Facts

__all__ = [
    "Assignment",
    "Built",
    "Facts",
    "Generated",
    "Grade",
    "Graded",
    "InputError",
    "build",
    "generate",
    "grade",
    "load",
    "solve",
]

# Names are imported on first use, so that a command starts without loading what it does not need.
_HOMES = {
    "gamedrill.commands.building": ("Built", "build", "load"),
    "gamedrill.commands.games": ("Generated", "generate", "solve"),
    "gamedrill.commands.grading": ("Grade", "Graded", "grade"),
    "generator.assignment.reading": ("Assignment",),
    "inputs.errors": ("InputError",),
    "solver.facts": ("Facts",),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for home, names in _HOMES.items():
            if name in names:
                return getattr(import_module(home), name)
        raise AttributeError(f"module 'gamedrill' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
