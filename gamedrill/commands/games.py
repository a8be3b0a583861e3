"""Single games: drawing them and solving them."""

from collections.abc import Iterable, Iterator, Mapping
from os import PathLike
from pathlib import Path
from typing import Any, TypedDict, cast

from inputs.errors import InputError
from solver.facts import Facts, facts_of
from solver.formats.game_files import as_any_game

MAX_COUNT = 1_000_000


class Generated(TypedDict):
    """`answers` holds a model answer for each of the family's parts. Some families add fields of their own."""

    family: str
    game: dict[str, Any]
    answers: dict[str, str]


def solve(game: Mapping[str, object], *, mixed: bool = False) -> Facts:
    """The facts of a game or a tree in the JSON form."""
    return facts_of(as_any_game(dict(game)), mixed=mixed)


def generate(
    family: str,
    options: Mapping[str, object] | None = None,
    *,
    seed: str = "",
    count: int = 1,
    plugins: Iterable[str | PathLike[str]] = (),
) -> Iterator[Generated]:
    """Problems of one family. The same seed gives the same problems, and a larger count only adds to them."""
    from generator.asking import Asking
    from generator.assignment.plugins import load_plugins
    from generator.catalogue import family_named
    from generator.stream import Stream

    chosen = family_named(family, load_plugins(map(Path, plugins)).families)
    choices = chosen.choices(options or {})
    if not 0 <= count <= MAX_COUNT:
        raise InputError(f"count: ask for up to {MAX_COUNT:,} problems.")

    def problem(stream: Stream) -> Generated:
        asking = Asking(chosen, chosen.draw(chosen.options(choices, stream), stream))
        answers = {part: question.model_answer for part, question in asking.questions().items()}
        return cast(Generated, {"family": chosen.name, **asking.export(), "answers": answers})

    return (problem(Stream(str(seed), chosen.name, index)) for index in range(count))
