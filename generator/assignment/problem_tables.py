"""Reading and checking one `[[problem]]` of an assignment."""

from dataclasses import replace
from pathlib import Path

from generator import settings
from generator.assignment.askable import Samples
from generator.assignment.entries import Entry
from generator.assignment.marking_settings import WHOLE_SUBMISSION, MarkingTable
from generator.assignment.own_games import OwnGame, Sources, own_game, players_in, read_sources
from generator.assignment.parts import parts_in_letters, read_parts, read_points, read_room
from generator.assignment.trying import tried
from generator.catalogue import Families, family_named
from generator.lending import loans_to
from generator.problems.family import Choices, Family
from generator.problems.style import Style, check_labels
from generator.settings import Keys, settings_of
from generator.stories.story import IN_LETTERS, STORY_KEYS, Story, leaves_letters, read_story
from inputs.errors import InputError, at
from inputs.phrasing import listed
from solver.strategic.game import Game

PROBLEM_KEYS = (
    "id",
    "family",
    "title",
    "story",
    "points",
    "parts",
    "weights",
    "drop",
    "written",
    "game",
    "style",
    "marking",
)


def read_problem(keys: Keys, style: Style, marking: MarkingTable, folder: Path, plugins: Families) -> Entry:
    problem_id, named = keys.require("id", settings.name, 'id = "dom"'), _family(keys, plugins)
    options = settings_of(named.defaults) if named else {}
    keys.allow_only([*PROBLEM_KEYS, *STORY_KEYS, "use", "lines", *options])
    # A plug-in may have an option of that name.
    lines = {} if "lines" in options else keys.left.pop("lines", {})
    sources: Sources = keys.take("game", lambda value: read_sources(value, named, folder), []) if named else []
    with at("game"):
        style = style if named and named.kind.names_its_players else players_in(sources, style)
    style = keys.take("style", lambda table: _style(style, table), style)
    rules = keys.take("marking", lambda table: _marking(marking, table), marking).rules
    tables = [source for _, source in sources if isinstance(source, dict)]
    family = family_named(IN_LETTERS) if named and named.kind.shows and leaves_letters(keys.left, tables) else named
    story = read_story(keys, family, tables, [*family.parts, *loans_to(family)] if family else (), style.currency)
    choices, own_games = _games(keys, family, style, sources, story) if family else ({}, ())
    given: tuple[str, ...] | None = keys.take("parts", settings.names, None)
    if named and family is not named:
        given = parts_in_letters(given, named, story)
    entry, problems = tried(Entry(problem_id, story, family, choices, own_games, {}, (), style, rules), given or ())
    samples = Samples(family, choices, own_games, style, problems) if family else None
    points, dropped = read_points(keys, read_parts(given, samples, story), story)
    with at("lines"):
        return replace(entry, points=points, dropped=dropped, room=read_room(lines, list(points), story))


def _family(keys: Keys, plugins: Families) -> Family | None:
    """A problem needs none if it has no game, and all its parts are the instructor's own."""
    is_written = "written" in keys.left and keys.left.keys() <= {*PROBLEM_KEYS, *STORY_KEYS, "lines"}
    if keys.left.keys().isdisjoint(("family", "game")) and (is_written or "question" in keys.left):
        return None
    example = 'family = "matrix"' if "game" in keys.left else 'family = "dominance"'
    return keys.require("family", lambda name: family_named(name, plugins), example)


def _games(
    keys: Keys, family: Family, style: Style, sources: Sources, story: Story
) -> tuple[Choices, tuple[OwnGame, ...]]:
    options = {key: value for key, value in keys.left.items() if key not in PROBLEM_KEYS}
    own_games = []
    for place, source in () if story.games else sources:
        with at(place):
            own_games.append(own_game(source, family, style))
    if story.games and len(story.games) < len(sources):
        raise InputError(
            "game: if some of the games contain formulas, all of them have to be written as tables or in JSON. "
            "Rewrite the others in one of those forms."
        )
    if sources and (idle := [name for name in (*options, *story.options) if name not in family.kind.own_options]):
        raise InputError(
            f'{listed(idle)} cannot be used when you give your own game. Remove {listed(idle)}, or remove "game".'
        )
    if isinstance(sides := options.get("size"), list) and len(sides) == 2 and all(type(n) is int for n in sides):
        raise InputError(
            "size: a list means that one of its sizes is drawn for each student. To give the numbers of rows and "
            f'columns, write size = "{sides[0]}x{sides[1]}".'
        )
    choices = family.choices(options, checked=not (sources or story.options))
    for size in () if sources else choices.get("size", ()):
        if family.read:
            _check_labels(style, size)
    return choices, tuple(own_games)


def _style(style: Style, table: object) -> Style:
    for name in sorted(settings.table(table).keys() & {"layout", "cover"}):
        raise InputError(f"{name} applies to the whole assignment. Move it to [style], above the problems.")
    return settings.updated(style, table)


def _marking(marking: MarkingTable, table: object) -> MarkingTable:
    for name in settings.table(table).keys() & set(WHOLE_SUBMISSION):
        raise InputError(f"{name} applies to the whole assignment. Move it to [marking], above the problems.")
    return settings.updated(marking, table)


def _check_labels(style: Style, size: settings.Size) -> None:
    zeros = ((0,) * size.cols,) * size.rows
    with at("style"):
        check_labels(style.board(style.labelled(Game.numbered(zeros))))
