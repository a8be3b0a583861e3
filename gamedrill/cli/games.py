"""Commands for single games, and the list of what there is."""

import json
import sys
from pathlib import Path
from typing import Any

import click

from gamedrill.cli.common import PATH
from solver.errors import InputError, at, quoted

_JSON = click.option("--json", "as_json", is_flag=True, help="Print JSON, for scripts.")


@click.command("list")
@click.argument("family", required=False)
@_JSON
def list_(family: str | None, as_json: bool) -> None:
    """Show the families and banks, or one family's options and parts."""
    from gamedrill.banks import bank_names, bank_summary
    from gamedrill.catalogue import describe
    from generator.family import all_families, family_named

    families = [describe(each) for each in ([family_named(family)] if family else all_families().values())]
    if as_json:
        click.echo(json.dumps({"families": families, "banks": bank_names()}))
        return
    from gamedrill.cli.terminal import show_family, show_list

    if family:
        show_family(families[0])
    else:
        show_list(
            "Families (gamedrill list FAMILY shows options and parts)", {f["name"]: f["summary"] for f in families}
        )
        show_list("Banks (gamedrill init BANK starts from one)", {name: bank_summary(name) for name in bank_names()})


@click.command()
@click.argument("family")
@click.option("--seed", metavar="TEXT", help="The same seed gives the same problems. By default, a random one.")
@click.option("--count", type=int, default=1, metavar="N", help="How many problems.")
@click.option("--set", "settings", multiple=True, metavar="OPTION=VALUE", help="An option, such as size=5x5.")
@_JSON
def generate(family: str, seed: str | None, count: int, settings: tuple[str, ...], as_json: bool) -> None:
    """Draw problems of one family, with their answers."""
    import secrets

    from gamedrill import games
    from gamedrill.progress import tracked

    chosen = secrets.token_hex(4) if seed is None else seed
    problems = games.generate(family, dict(map(_option, settings)), seed=chosen, count=count)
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
@_JSON
def solve(file: Path, as_json: bool) -> None:
    """Solve the games in a JSON file, showing the working.

    FILE holds a game, or a line for each of many. With - it is read from standard input.
    """
    from solver.facts import facts_of
    from solver.formats.json_games import MAX_FILE, parse_games, read_games
    from solver.formats.text import decode, within

    if str(file) == "-":
        with at("standard input"):
            found = parse_games(decode(within(sys.stdin.buffer.read(MAX_FILE + 1), MAX_FILE)))
    else:
        found = read_games(file)
    for number, game in enumerate(found, 1):
        if as_json:
            click.echo(json.dumps(facts_of(game)))
        else:
            from gamedrill.cli.terminal import show_working

            show_working(game, f"Game {number}" if len(found) > 1 else "")
