"""The command that starts the site."""

import sys
from pathlib import Path

import click

from gamedrill.cli.common import PATH, show_files, typed, warn


@click.command()
@click.argument("build", type=PATH, required=False)
@click.option("--host", default="127.0.0.1", show_default=True, help="With 0.0.0.0, other computers can connect.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="With 0, any free one.")
@click.option("--url", metavar="URL", help="The address that students use, if a proxy stands in front.")
@click.option("--no-typed-games", is_flag=True, help="Keep typed-in games off the site, whatever the staff page says.")
def serve(build: Path | None, host: str, port: int, url: str | None, no_typed_games: bool) -> None:
    """Start a site for practice and, with a build, for handing in."""
    from gamedrill.output.builds import DATABASE
    from gamedrill.site.hand_in.course import LINKS, STAFF_LINK
    from gamedrill.site.web.server import listening

    with listening(build, host, port, url, typed_games=not no_typed_games) as site:
        click.echo(f"The site is at {site.address}/" + f" (through port {site.port} here)" * bool(url))
        if build and (course := site.course):
            show_files(
                {
                    build / LINKS: "each student's link, for a mail merge",
                    build / STAFF_LINK: "the link to the staff page; keep it from students",
                    build / DATABASE: "all that is handed in; back it up",
                }
            )
            # Anywhere else, the output may be kept as a log.
            if sys.stdout.isatty():
                click.echo(f"Staff page: {course.staff_link}")
            click.echo(f"To grade: gamedrill grade {typed(build)} {typed(build / DATABASE)} --out results")
            if course.is_open and not no_typed_games and not course.is_on("no_typed_games"):
                warn(["The site solves any game that is typed in, homework too. The staff page can switch that off."])
            deadline = course.issued.policy.deadline
            if deadline.due and not deadline.zone:
                now = course.clock()
                warn([f"The due date has no time zone, so it goes by this computer's clock: {now:%H:%M %Z}."])
        if site.is_exposed:
            warn(["Without HTTPS, links can be read on their way. The manual shows how to put a proxy in front."])
        click.echo("Stop it with Ctrl-C.")
        site.server.run()
