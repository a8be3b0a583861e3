"""An instructor's own games for one problem."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from generator import settings
from generator.planting.tree_shapes import with_distinct_actions
from generator.problems.contents import games_in, with_games
from generator.problems.family import Family
from generator.problems.style import Style, unusable_label
from generator.stories.games import unfolded
from inputs.errors import InputError, at
from inputs.text import read_text
from solver.extensive.trees import Tree
from solver.formats.game_files import MAX_FILE, Source, as_tree, sources_in
from solver.strategic.game import Game

SIZES = range(2, 21)
_PLAYERS = ("row_player", "column_player", "third_player")

# Each game as it was written, with its place for errors.
Sources = list[tuple[str, Source]]


@dataclass(frozen=True)
class OwnGame:
    """`renamed` is the game with the labels that it came with, if those could not be used.

    The first release kept fewer labels, and its builds hold the game as it read it. That is `formerly`, if it differs.
    """

    game: Any
    renamed: Any = None
    formerly: "OwnGame | None" = None


def read_sources(value: object, family: Family, folder: Path) -> Sources:
    """Read a file, a table, or a list of these. With several games, each student gets one."""
    if family.read is None:
        raise InputError(
            f"this family cannot use a game of your own. `gamedrill list {family.name}` shows the options for the "
            "games that it draws."
        )
    sources: Sources = []
    for item in value if isinstance(value, list) else [value]:
        if isinstance(item, dict):
            sources.append(("game", unfolded(item)))
            continue
        path = folder / settings.text(1000, empty=False)(item).replace("\\", "/")
        text = read_text(path, MAX_FILE)
        with at(path):
            sources += [(f"game: {path}: {place}", source) for place, source in sources_in(text)]
    if not sources:
        raise InputError('name a file, as in game = "park.json".')
    return sources


def players_in(sources: Sources, style: Style) -> Style:
    """Give the style with the names that the games give their players, other than the usual ones."""
    casts = [source["players"] for _, source in sources if isinstance(source, dict) and "players" in source]
    if not casts:
        return style
    with at("players"):
        if any(cast != casts[0] for cast in casts):
            raise InputError(
                "the games of one problem need the same players. Give the same names, in the same order, in each game."
            )
        if not isinstance(casts[0], list) or len(casts[0]) not in (2, 3):
            raise InputError('give a name for each player, as in players = ["Entrant", "Incumbent"].')
        if any("<<" in str(name) for name in casts[0]):
            raise InputError(
                "a player's name is the same for all students, so it cannot contain one of the story's numbers. Take "
                "the number out of the name."
            )
        names = {key: name for key, name in zip(_PLAYERS, casts[0], strict=False) if name != getattr(Style(), key)}
        return settings.updated(style, names)


def own_game(source: Source, family: Family, style: Style) -> OwnGame:
    """Have the family read a game, and give it labels that an answer can name."""
    assert family.read
    own = with_games(family.read(source), style.labelled)
    if isinstance(own, Tree):
        typed = as_tree(source)
        now, formerly = OwnGame(own, None if own == typed else typed), OwnGame(with_distinct_actions(own))
    else:
        now, formerly = _with_usable_labels(own, style, amounts=True), _with_usable_labels(own, style, amounts=False)
    return now if now.game == formerly.game else replace(now, formerly=formerly)


def _with_usable_labels(own: Any, style: Style, *, amounts: bool) -> OwnGame:
    for game in games_in(own):
        if len(game.rows) not in SIZES or len(game.cols) not in SIZES:
            raise InputError(
                f"a sheet can hold games from 2x2 to {SIZES[-1]}x{SIZES[-1]}. Use a game whose size is within these "
                "limits."
            )
        if unusable_label(style.board(game).names(), amounts=amounts) is not None:
            return OwnGame(with_games(own, lambda each: Game.numbered(each.row_payoffs, each.col_payoffs)), game)
    return OwnGame(own)
