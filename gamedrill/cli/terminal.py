"""Games and their working as text for a terminal. Labels go in as Text, never as rich's markup."""

import json
from collections.abc import Mapping
from typing import TYPE_CHECKING

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from grader.board import Board
from solver.dominance import Deletion, dominated, iterated_deletion
from solver.equilibria import pure_equilibria, starred_cells
from solver.errors import counted
from solver.formats.json_games import game_from_json
from solver.game import COLUMN, PLAYERS, ROW, Cell, Game
from solver.saddle import column_maxima, maximin, minimax, row_minima, saddle_points

if TYPE_CHECKING:
    from gamedrill.catalogue import FamilyEntry
    from gamedrill.games import Generated


def _say(text: str = "", style: str = "") -> None:
    Console().print(Text(text, style), soft_wrap=True)


def show_list(heading: str, entries: Mapping[str, str]) -> None:
    _say(heading, "bold")
    table = Table(box=None, show_header=False, padding=(0, 0, 0, 2))
    table.add_column(no_wrap=True)
    for name, about in entries.items():
        table.add_row(Text(name), Text(about))
    Console().print(table)
    _say()


def show_family(family: "FamilyEntry") -> None:
    _say(f"{family['name']}: {family['summary']}\n")
    defaults = {
        name: "" if o["default"] is None else f" = {json.dumps(o['default'])}" for name, o in family["options"].items()
    }
    options = {name + defaults[name]: option["about"] for name, option in family["options"].items()}
    show_list(
        "Options (a list, such as [2, 3], draws one for each student)",
        options | {"game": "A JSON file with a game of your own, in place of the other options"},
    )
    marks = {part: " *" * (part in family["default_parts"]) for part in family["parts"]}
    show_list("Parts (* asked by default)", {part + marks[part]: about for part, about in family["parts"].items()})


def show_problem(problem: "Generated") -> None:
    _show_matrix(game_from_json(problem["game"]), worked=False)
    for part, answer in problem["answers"].items():
        _say(f"{part}: {answer}")
    _say()


def _show_matrix(game: Game, *, worked: bool) -> None:
    stars = [set(starred_cells(game, player)) if worked else set() for player in PLAYERS]
    margins = worked and game.zero_sum

    def entry(cell: Cell) -> Text:
        star = ["*" if cell in stars[player] else " " * worked for player in PLAYERS]
        row, column = map(game.number_text, game.payoffs(cell))
        text = f"{star[ROW]}{row}{star[COLUMN]}" if game.single_entry else f"{row}{star[ROW]}, {column}{star[COLUMN]}"
        return Text(
            text.replace(" ", "\xa0") if text.endswith(" ") else text,
            "bold" if cell in stars[ROW] & stars[COLUMN] else "",
        )

    table = Table("", box=box.SQUARE)
    for label in (*game.cols, *["min"] * margins):
        table.add_column(Text(label), justify="right")
    for i, label in enumerate(game.rows):
        least = [Text(game.number_text(row_minima(game)[i]))] if margins else []
        table.add_row(
            Text(label), *(entry((i, j)) for j in range(len(game.cols))), *least, end_section=i == len(game.rows) - 1
        )
    if margins:
        table.add_row("max", *(Text(game.number_text(value) + "\xa0") for value in column_maxima(game)))
    # A wide matrix runs past the window's edge. Squeezing it would cut numbers short.
    Console(width=100_000).print(table)


def _step(board: Board, deletion: Deletion, *, weak: bool = False) -> str:
    game, player = board.game, deletion.strategy.player
    sign = ("<" if game.single_entry and player is COLUMN else ">") + "=" * weak
    pairs = (
        (game.entry(player, s.against(j)) for s in (deletion.dominator, deletion.strategy)) for j in deletion.against
    )
    comparisons = ", ".join(f" {sign} ".join(map(board.number, pair)) for pair in pairs)
    verb = "is weakly dominated" if weak else "is dominated"
    worse, better = game.label(deletion.strategy), game.label(deletion.dominator)
    return f"{board.owned_by(player)} {worse} {verb} by {better}: {comparisons}"


def show_working(game: Game, heading: str) -> None:
    board = Board(game)
    if heading:
        _say(heading, "bold underline")
    _show_matrix(game, worked=True)
    if game.single_entry:
        _say("Entries are Row's payoffs. A star marks a best response: Row's on the left, Column's on the right.")
    else:
        _say("Row's payoff comes first. A star marks a best response.")

    elimination = iterated_deletion(game)
    _say(f"\nIterated deletion of strictly dominated strategies: {counted(len(elimination.rounds), 'round')}", "bold")
    for number, deletions in enumerate(elimination.rounds, 1):
        for deletion in deletions:
            _say(f"  Round {number}: {_step(board, deletion)}")
    rows, cols = (", ".join(game.labels(player)[i] for i in elimination.survivors[player]) for player in PLAYERS)
    _say(f"  Survivors: {{{rows}}} x {{{cols}}}")
    strictly = {deletion.strategy for deletion in dominated(game)}
    if weakly := [deletion for deletion in dominated(game, weak=True) if deletion.strategy not in strictly]:
        _say("\nOnly weakly dominated, in the whole game", "bold")
        for deletion in weakly:
            _say(f"  {_step(board, deletion, weak=True)}")

    _say("\nPure Nash equilibria (cells with two stars)", "bold")
    for cell in pure_equilibria(game):
        _say(f"  {board.cell(cell)} with payoffs ({', '.join(map(board.number, game.payoffs(cell)))})")
    if not pure_equilibria(game):
        _say("  none")
    if game.zero_sum:
        _say("\nSaddle points", "bold")
        _say(f"  maximin = {board.number(maximin(game))}, minimax = {board.number(minimax(game))}")
        _say(f"  {board.cells(saddle_points(game))}")
    _say()
