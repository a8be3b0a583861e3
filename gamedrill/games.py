"""Single games: drawing them and solving them."""

from collections.abc import Iterator, Mapping
from typing import Any, TypedDict

from solver.errors import InputError
from solver.facts import Facts, facts_of
from solver.formats.json_games import game_from_json, game_to_json

MAX_COUNT = 1_000_000


class Generated(TypedDict):
    """`answers` holds a model answer for each of the family's parts."""

    family: str
    game: dict[str, Any]
    answers: dict[str, str]


def solve(game: Mapping[str, object]) -> Facts:
    """The pure-strategy facts of a game in the JSON form."""
    return facts_of(game_from_json(dict(game)))


def generate(
    family: str, options: Mapping[str, object] | None = None, *, seed: str = "", count: int = 1
) -> Iterator[Generated]:
    """Problems of one family. The same seed gives the same problems, and a larger count only adds to them."""
    from generator.family import family_named
    from generator.stream import Stream
    from grader.board import Board

    chosen = family_named(family)
    choices = chosen.choices(options or {})
    if not 0 <= count <= MAX_COUNT:
        raise InputError(f"count: ask for up to {MAX_COUNT:,} problems.")

    def problem(stream: Stream) -> Generated:
        game = chosen.draw(chosen.options(choices, stream), stream)
        answers = {part: question.model_answer for part, question in chosen.questions(Board(game)).items()}
        return Generated(family=chosen.name, game=game_to_json(game), answers=answers)

    return (problem(Stream(str(seed), chosen.name, index)) for index in range(count))
