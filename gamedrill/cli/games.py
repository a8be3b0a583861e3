"""Commands for single games, and the list of what there is."""

import json
import sys
from collections.abc import Callable
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from gamedrill.cli.common import PATH
from inputs.errors import InputError, at
from inputs.phrasing import quoted

if TYPE_CHECKING:
    from solver.continuous.game import ContinuousGame
    from solver.formats.game_files import AnyGame, Source

T = TypeVar("T")

_PLUGIN = click.option(
    "--plugin",
    "plugins",
    type=PATH,
    multiple=True,
    metavar="FILE",
    help="A Python file that defines a family of your own.",
)
_JSON = click.option("--json", "as_json", is_flag=True, help="Print JSON, for scripts.")


@click.command("list")
@click.argument("family", required=False)
@_PLUGIN
@_JSON
def list_(family: str | None, plugins: tuple[Path, ...], as_json: bool) -> None:
    """Show the families, the library and the banks, or one family's options and parts."""
    from gamedrill.commands.banks import bank_names, bank_summary
    from gamedrill.commands.catalogue import describe
    from generator.assignment.plugins import load_plugins
    from generator.catalogue import all_families, family_named, is_built_in
    from generator.lending import loans_to
    from generator.stories.library import library, summary_of

    extra = load_plugins(plugins).families
    if family in library() and family not in extra and not is_built_in(family) and not as_json:
        click.echo(library()[family].read_text("utf-8"), nl=False)
        return
    families = [describe(family_named(name, extra)) for name in ([family] if family else [*all_families(), *extra])]
    if as_json:
        click.echo(json.dumps({"families": families, "banks": bank_names(), "library": list(library())}))
        return
    from gamedrill.cli.terminal import show_family, show_list

    if family:
        chosen = family_named(family, extra)
        show_family(families[0], takes_games=chosen.read is not None)
        if chosen.parts and (loans := loans_to(chosen)):
            shown = chosen.kind.shows
            lead = f"You can also ask these parts about any {shown}. `gamedrill list {shown}` explains them"
            click.echo(click.wrap_text(f"{lead}: {', '.join(loans)}."))
    else:
        click.echo(
            "These are the families of problems, by topic. `gamedrill list FAMILY` shows a family's options and "
            "parts.\n"
        )
        for topic, together in groupby(families, lambda entry: entry["topic"]):
            show_list(topic, {entry["name"]: entry["summary"] for entry in together})
        heading = 'Library (write use = "NAME" in a problem to use one; gamedrill list NAME prints it)'
        show_list(heading, {name: summary_of(name) for name in library()})
        show_list(
            "Banks (gamedrill init BANK starts an assignment from one)",
            {name: bank_summary(name) for name in bank_names()},
        )


@click.command()
@click.argument("family")
@click.option("--seed", metavar="TEXT", help="The same seed gives the same problems. The default is a random seed.")
@click.option("--count", type=int, default=1, metavar="N", help="How many problems to draw.")
@click.option(
    "--set",
    "settings",
    multiple=True,
    metavar="OPTION=VALUE",
    help="Set one of the family's options, such as size=5x5.",
)
@_PLUGIN
@_JSON
def generate(
    family: str, plugins: tuple[Path, ...], seed: str | None, count: int, settings: tuple[str, ...], as_json: bool
) -> None:
    """Draw problems of one family, with their answers."""
    import secrets

    from gamedrill.commands import games
    from gamedrill.running.progress import tracked

    chosen = secrets.token_hex(4) if seed is None else seed
    problems = games.generate(family, dict(map(_option, settings)), seed=chosen, count=count, plugins=plugins)
    if seed is None:
        click.echo(f"To draw these again, add --seed {chosen}", err=True)
    for _, problem in zip(tracked(range(count), "Drawing", not sys.stdout.isatty()), problems, strict=True):
        if as_json:
            click.echo(json.dumps(problem))
        else:
            from gamedrill.cli.terminal import show_problem

            show_problem(problem)


def _option(setting: str) -> tuple[str, Any]:
    """`count=[0,2,3]` and `count=0,2,3` are lists to draw from."""
    name, equals, value = setting.partition("=")
    if not equals:
        raise InputError(f"--set {quoted(setting)}: write OPTION=VALUE, such as size=4x4.")
    values = [item.strip().strip("\"'") for item in value.strip().strip("[]").split(",")]
    return name.strip().replace("-", "_"), values


@click.command()
@click.argument("file", type=PATH)
@click.option(
    "--mixed",
    is_flag=True,
    help="Also find the mixed equilibria, the value of a zero-sum game, and the strategies that mixed strategies "
    "dominate.",
)
@_JSON
def solve(file: Path, mixed: bool, as_json: bool) -> None:
    """Solve games, showing the working.

    FILE can be JSON (one game, or one game on each line), Gambit's .nfg or .efg, a matrix in CSV, or a tree written as
    an indented outline. Give - to read from standard input. A game of three or more players is solved in pure
    strategies only.
    """
    from solver.continuous.game import ContinuousGame
    from solver.facts import facts_of

    found = _games_in(file, _any_or_continuous)
    for number, game in enumerate(found, 1):
        heading = f"Game {number}" if len(found) > 1 else ""
        with at(f"{file}, {heading.lower()}" if heading else file):
            if isinstance(game, ContinuousGame):
                from gamedrill.cli.terminal import show_continuous

                if as_json:
                    raise InputError("the solution of a continuous game cannot be printed as JSON. Leave out --json.")
                show_continuous(game, heading)
            elif as_json:
                click.echo(json.dumps(facts_of(game, mixed=mixed)))
            else:
                from gamedrill.cli.terminal import show_working

                show_working(game, heading, mixed=mixed)


@click.command()
@click.argument("file", type=PATH)
@click.argument("out", type=PATH)
def convert(file: Path, out: Path) -> None:
    """Write a game as Gambit's .nfg or .efg, or as .json.

    FILE can be any file that `solve` reads, and has to hold one game. If you write a tree as .nfg, you get its
    strategic form.
    """
    from solver.extensive.trees import Tree, simultaneous
    from solver.formats.gambit import to_efg, to_nfg
    from solver.formats.game_files import as_any_game, as_game
    from solver.formats.json_games import game_to_json, three_players_to_json
    from solver.formats.json_trees import tree_to_json
    from solver.strategic.many_players import StrategicGame

    game, *others = _games_in(file, as_any_game)
    if others:
        raise InputError(f"{file}: the file holds several games. Give a file with only one game.")
    if out.exists():
        raise InputError(f"{out} already exists. Choose another name.")
    with at(out):
        match out.suffix.lower(), game:
            case ".nfg", _:
                text = to_nfg(as_game(game) if isinstance(game, Tree) else game)
            case ".efg", _:
                text = to_efg(game if isinstance(game, Tree) else simultaneous(as_game(game)))
            case ".json", StrategicGame() as many:
                text = json.dumps(three_players_to_json(many)) + "\n"
            case ".json", _:
                text = json.dumps(tree_to_json(game) if isinstance(game, Tree) else game_to_json(as_game(game))) + "\n"
            case _:
                raise InputError("the file's name has to end in .nfg, .efg or .json, to say which format to write.")
    out.write_text(text, "utf-8")


def _games_in(file: Path, read: "Callable[[Source], T]") -> list[T]:
    from inputs.text import decode, read_bytes, read_within
    from solver.formats.game_files import MAX_FILE, sources_in

    is_piped, games = str(file) == "-", []
    with at("standard input" if is_piped else file):
        data = read_within(sys.stdin.buffer, MAX_FILE) if is_piped else read_bytes(file, MAX_FILE)
        for place, source in sources_in(decode(data)):
            with at(place):
                games.append(read(source))
    return games


def _any_or_continuous(source: "Source") -> "AnyGame | ContinuousGame":
    from solver.continuous.game import continuous_from_json
    from solver.formats.game_files import as_any_game

    match source:
        case {"game": {"choices": _} as game} | ({"choices": _} as game):
            return continuous_from_json(game)
    return as_any_game(source)
