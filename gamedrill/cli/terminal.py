"""Games and their working as text for a terminal. Labels go in as Text, never as rich's markup."""

import json
from collections.abc import Mapping
from typing import TYPE_CHECKING

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text
from rich.tree import Tree as RichTree

from grader.board import Board
from inputs.errors import InputError
from inputs.phrasing import counted
from solver.continuous.game import ContinuousGame
from solver.extensive.subgames import subgame_perfect, subgames
from solver.extensive.trees import Node, Tree
from solver.facts import ONLY_PURE
from solver.formats.game_files import AnyGame, as_game, as_game_or_tree
from solver.strategic.dominance import Deletion, dominated, iterated_deletion
from solver.strategic.equilibria import pure_equilibria, starred_cells
from solver.strategic.game import COLUMN, PLAYERS, ROW, Cell, Game
from solver.strategic.many_players import Profile, StrategicGame, profiles
from solver.strategic.mixes import deletion_by_mixes, expected_payoff
from solver.strategic.saddle import column_maxima, maximin, minimax, row_minima, saddle_points
from solver.strategic.vertex_enumeration import Equilibrium, extreme_equilibria

if TYPE_CHECKING:
    from gamedrill.commands.catalogue import FamilyEntry
    from gamedrill.commands.games import Generated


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


def show_family(family: "FamilyEntry", *, takes_games: bool) -> None:
    _say(f"{family['name']}: {family['summary']}\n")
    defaults = {
        name: "" if o["default"] is None else f" = {json.dumps(o['default'])}" for name, o in family["options"].items()
    }
    options = {name + defaults[name]: option["about"] for name, option in family["options"].items()}
    show_list(
        "Options (if you give a list, such as [2, 3], one value is drawn for each student)",
        options | ({"game": "A game of your own, or its file, in place of the other options"} if takes_games else {}),
    )
    marks = {part: " *" * (part in family["default_parts"]) for part in family["parts"]}
    show_list(
        "Parts (those marked * are asked by default)",
        {part + marks[part]: about for part, about in family["parts"].items()},
    )


def show_problem(problem: "Generated") -> None:
    described = {key: value for key, value in problem.items() if key not in ("family", "answers")}
    try:
        shown = as_game_or_tree(described)
    except InputError:  # it is neither a plain matrix nor a tree
        described = problem["game"] | {key: value for key, value in described.items() if key != "game"}
    else:
        _show_tree(shown) if isinstance(shown, Tree) else _show_matrix(shown, worked=False)
        described = {key: value for key, value in described.items() if key not in ("game", "tree")}
    for key, value in described.items():
        _say(f"{key} = {json.dumps(value, ensure_ascii=False)}")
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


def _show_tree(tree: Tree) -> None:
    def grow(branch: RichTree, node: Node) -> None:
        for index, (action, child) in enumerate(zip(node.actions, node.children, strict=True)):
            chance = f" ({node.chances[index]})" if node.chances else ""
            grow(branch.add(Text(f"{action}{chance}: {describe(child)}")), child)

    def describe(node: Node) -> str:
        if node.player is None:
            return f"({node.payoffs[0]}, {node.payoffs[1]})" if node.payoffs else "chance"
        shared = f", information set {list(tree.infosets).index(node.infoset) + 1}" * (tree.sizes[node.infoset] > 1)
        return ("Row", "Column")[node.player] + shared

    grow(root := RichTree(Text(describe(tree.root))), tree.root)
    Console(width=100_000).print(root)


def _show_mixed(game: Game, equilibria: list[Equilibrium]) -> None:
    board = Board(game)
    rounds, survivors = deletion_by_mixes(game)
    _say("\nIterated deletion of strategies that are dominated by mixed strategies", "bold")
    for number, deletions in enumerate(rounds, 1):
        for strategy, mix in deletions.items():
            _say(f"  Round {number}: {board.strategy(strategy)} is dominated by {board.mix(strategy.player, mix)}")
    _say(f"  Rationalizable: {board.strategies(survivors.strategies)}")
    _say("\nExtreme equilibria", "bold")
    for mixes in equilibria:
        payoffs = ", ".join(str(expected_payoff(game, player, mixes)) for player in PLAYERS)
        _say(f"  Row: {board.mix(ROW, mixes[ROW])}; Column: {board.mix(COLUMN, mixes[COLUMN])}; payoffs ({payoffs})")
    if any(len({mixes[player] for mixes in equilibria}) < len(equilibria) for player in PLAYERS):
        _say("  If two of these equilibria share one player's mix, every point between them is also an equilibrium.")
    if game.zero_sum:
        _say(f"  The value is {expected_payoff(game, ROW, equilibria[0])}.")


def show_working(source: AnyGame, heading: str, *, mixed: bool) -> None:
    if isinstance(source, StrategicGame):
        _show_many(source, heading, mixed=mixed)
        return
    game = as_game(source)
    equilibria = extreme_equilibria(game) if mixed else []
    if heading:
        _say(heading, "bold underline")
    if isinstance(source, Tree):
        _show_tree(source)
        _say(f"\nPure subgame-perfect equilibria ({counted(len(subgames(source)), 'subgame')})", "bold")
        found = [f"({source.name(each, ROW)}, {source.name(each, COLUMN)})" for each in subgame_perfect(source)]
        _say(f"  {', '.join(found) or 'none'}\n")
    _show_pure(game)
    if mixed:
        _show_mixed(game, equilibria)
    _say()


def show_continuous(game: ContinuousGame, heading: str) -> None:
    from solver.continuous.facts import continuous_facts

    if heading:
        _say(heading, "bold underline")
    titles = ("Best responses", "Equilibria", f"If {game.players[0]} moves first", "The joint optimum")
    for title, lines in zip(titles, continuous_facts(game).values(), strict=True):
        _say(title, "bold")
        _say("\n".join(f"  {line}" for line in lines or ["none"]) + "\n")


def _show_pure(game: Game) -> None:
    board = Board(game)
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
        _say("\nStrategies that are only weakly dominated in the whole game", "bold")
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


def _show_matrices(game: StrategicGame) -> None:
    """Show a matrix for each choice of the players after the second, one below another."""
    width = max(len(str(payoff)) for payoffs in game.outcomes.values() for payoff in payoffs)

    def entry(profile: Profile) -> Text:
        stars = [profile in own for own in game.stars]
        payoffs = (f"{game.payoff(p, profile)!s:>{width}}{'*' if stars[p] else ' '}" for p in game.players)
        return Text(", ".join(payoffs), "bold" if all(stars) else "")

    table = Table(*(f"Player {player + 1}" for player in (*game.players[2:], 0)), box=box.SQUARE)
    for label in game.labels[1]:
        table.add_column(Text(label, justify="center"))
    rows, cols, *others = game.counts
    for later in profiles(others):
        for i in range(rows):
            row, _, *chosen = map(Text, game.names((i, 0, *later)))
            table.add_row(*chosen, row, *(entry((i, j, *later)) for j in range(cols)), end_section=i == rows - 1)
    Console(width=100_000).print(table)


def _show_many(game: StrategicGame, heading: str, *, mixed: bool) -> None:
    if heading:
        _say(heading, "bold underline")
    _show_matrices(game)
    _say("Player 2 chooses the column. Payoffs are in the order of the players. A star marks a best response.")

    rounds, survivors = game.iterated_deletion()
    _say(f"\nIterated deletion of strictly dominated strategies: {counted(len(rounds), 'round')}", "bold")
    for number, dominations in enumerate(rounds, 1):
        for player, worse, better in dominations:
            labels = game.labels[player]
            _say(f"  Round {number}: Player {player + 1}'s {labels[worse]} is dominated by {labels[better]}")
    kept = (", ".join(labels[i] for i in own) for labels, own in zip(game.labels, survivors, strict=True))
    _say("  Survivors: " + " x ".join(f"{{{each}}}" for each in kept))

    _say("\nPure Nash equilibria (cells with a star for every player)", "bold")
    found = [
        f"  ({', '.join(game.names(profile))}) with payoffs ({', '.join(map(str, game.outcomes[profile]))})"
        for profile in game.equilibria
    ]
    _say("\n".join(found) or "  none")
    if mixed:
        _say(f"\n{ONLY_PURE}")
    _say()
