"""What the commands share."""

import os
import shlex
from collections.abc import Iterable, Mapping
from pathlib import Path

import click

PATH = click.Path(path_type=Path, readable=False)
gradebook_option = click.option(
    "--gradebook",
    type=PATH,
    metavar="FILE",
    help="A gradebook downloaded from your course system. A copy is filled in for you to upload.",
)


def warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        click.echo(f"{click.style('Warning:', fg='yellow')} {warning}", err=True)


def show_files(files: Mapping[Path, str]) -> None:
    width = max(len(str(path)) for path in files)
    for path, purpose in files.items():
        click.echo(f"  {path!s:<{width}}  {purpose}")


def typed(path: Path) -> str:
    """A path as it has to be typed in a command."""
    return shlex.quote(str(path)) if os.name != "nt" else f'"{path}"'
