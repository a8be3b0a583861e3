"""Any file of games: JSON, Gambit's formats, a matrix in CSV or a tree as an outline. The content tells which."""

import re

from inputs.errors import InputError, at
from inputs.text import MEGABYTE
from solver.exact import exact
from solver.extensive.trees import Tree, strategic_form
from solver.formats.csv_games import matrix_from_csv
from solver.formats.gambit import parse_gambit
from solver.formats.json_games import game_from_json, json_objects, three_players_from_json
from solver.formats.json_trees import tree_from_json
from solver.formats.tree_outlines import is_outline, outline_table
from solver.strategic.game import Game
from solver.strategic.many_players import StrategicGame

MAX_FILE = 50 * MEGABYTE

# A StrategicGame is read only where there are three players or more.
AnyGame = Game | Tree | StrategicGame
# A game as it was written. Each family reads the JSON objects in its own way.
Source = AnyGame | dict[str, object]


def sources_in(text: str) -> list[tuple[str, Source]]:
    """Each game with its place in the text."""
    if re.match(r"\s*[NE]FG\b", text):
        return [("the game", parse_gambit(text))]
    if re.match(r"\s*(?:(?://|#|```).*\n\s*){0,9}(?:[{]|\[\s*[{\[\]]|$)", text):
        return list(json_objects(text))
    if is_outline(text):
        return [("the tree", outline_table(text))]
    return [("the matrix", matrix_from_csv(text))]


def as_any_game(source: Source) -> AnyGame:
    if not isinstance(source, dict):
        return source
    if isinstance(outline := source.get("tree"), str):
        with at("tree"):
            return tree_from_json(outline_table(outline, source.get("players"), exact))
    if "tree" in source or "moves" in source:
        return tree_from_json(source.get("tree", source))
    match source:
        case {"game": dict(inner)} if "game" not in inner:
            return as_any_game(inner)
        case {"matrices": _} | {"payoffs": [[[[*_], *_], *_], *_]} if "game" not in source:
            return three_players_from_json(source)
    return game_from_json(source)


def as_game_or_tree(source: Source) -> Game | Tree:
    found = as_any_game(source)
    if isinstance(found, StrategicGame):
        raise InputError(
            f"the game has {len(found.labels)} players, but only a game of two players can be used here. Use another "
            "game."
        )
    return found


def as_game(source: Source) -> Game:
    found = as_game_or_tree(source)
    return strategic_form(found) if isinstance(found, Tree) else found


def as_tree(source: Source) -> Tree:
    found = as_game_or_tree(source)
    if not isinstance(found, Tree):
        raise InputError(
            "this is a matrix, but a tree is needed. Give an indented outline, a Gambit .efg file, or a tree in JSON."
        )
    return found
