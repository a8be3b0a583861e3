"""The command for course systems."""

from pathlib import Path

import click

from gamedrill.cli.common import PATH, warn

MAX_VARIANTS = 500


@click.command()
@click.argument("source", type=PATH, metavar="ASSIGNMENT|BUILD")
@click.option(
    "--to",
    "system",
    type=click.Choice(["moodle", "canvas", "gradescope"], case_sensitive=False),
    required=True,
    help="Moodle and Canvas take an assignment file, and Gradescope a build's folder.",
)
@click.option("--out", type=PATH, required=True, metavar="FILE", help="An .xml file for Moodle, or else a .zip.")
@click.option(
    "--variants",
    type=click.IntRange(1, MAX_VARIANTS),
    metavar="N",
    help="The games that Moodle or Canvas draws from, for each problem. By default, 20.",
)
def export(source: Path, system: str, out: Path, variants: int | None) -> None:
    """Make a Moodle or Canvas quiz, or a Gradescope autograder."""
    from gamedrill.commands import exporting

    exported = exporting.export(source, system, out, variants)
    warn(exported.warnings)
    click.echo(f"Wrote {out}: {exported.contents}. It holds the key, so keep it from students.\n{exported.next_step}")
