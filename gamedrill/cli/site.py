"""The commands for a site and its course."""

import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

import click

from gamedrill.cli.common import PATH, gradebook_option, show_files, typed, warn
from inputs.errors import InputError
from inputs.phrasing import counted, listed

if TYPE_CHECKING:
    from gamedrill.site.course.course import Course
    from gamedrill.site.host import Host


@click.command()
@click.argument("build", type=PATH, required=False, metavar="[BUILD | COURSE]")
@click.option(
    "--host",
    default="127.0.0.1",
    show_default=True,
    help="The address to listen on. Give 0.0.0.0 to let other computers connect.",
)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8000,
    show_default=True,
    help="The port to listen on. Give 0 to use any free port.",
)
@click.option("--url", metavar="URL", help="The address that students use, if the site is behind a proxy.")
@click.option(
    "--no-typed-games",
    is_flag=True,
    help="Do not let the site solve games that students type in, whatever the staff page says.",
)
def serve(build: Path | None, host: str, port: int, url: str | None, no_typed_games: bool) -> None:
    """Start the website, where students practise and hand in work.

    Give a course or a build to let students hand in. Without one, the site is only for practice. A folder that is new
    or empty becomes a course, which you then set up in the browser.
    """
    from gamedrill.site.web.server import listening

    with listening(build, host, port, url, typed_games=not no_typed_games) as site:
        click.echo(f"The site is at {site.address}/" + f" (through port {site.port} here)" * bool(url))
        if site.served:
            _introduce(site.served, no_typed_games)
        if site.is_exposed:
            warn(
                [
                    "The site does not use HTTPS, so other people on the network could read the secret links. The "
                    "manual shows how to add HTTPS with a proxy."
                ]
            )
        click.echo("Stop it with Ctrl-C.")
        site.server.run()


def _introduce(served: "Host", no_typed_games: bool) -> None:
    from gamedrill.output.builds import DATABASE
    from gamedrill.site.course.course import Course
    from gamedrill.site.host import LINKS, STAFF_LINK

    if isinstance(served, Course) and not (served.everyone or served.plan.assignments):
        click.echo(f"The course in {typed(served.folder)} is new. Open this link to set it up, and keep it secret:")
        click.echo(served.staff_link)
        warn(list(served.faults()))
        return
    folder, assignments = served.folder, served.assignments(for_students=True)
    files = {
        folder / LINKS: "each student's link, for a mail merge",
        folder / STAFF_LINK: "the instructor's link to the staff pages; keep it from students",
    }
    show_files(
        files
        if isinstance(served, Course)
        else files | {folder / DATABASE: "everything that students hand in; keep a backup of it"}
    )
    # Anywhere else, the output may be kept as a log.
    if sys.stdout.isatty():
        click.echo(f"Staff page: {served.staff_link}")
    if isinstance(served, Course):
        warn([*served.faults(), *_remarks(served)])
    else:
        click.echo(f"To grade: gamedrill grade {typed(folder)} {typed(folder / DATABASE)} --out results")
    still_open = [each for each in assignments if each.is_open]
    if still_open and not no_typed_games and not any(each.is_on("no_typed_games") for each in still_open):
        warn(
            [
                "The site will solve any game that a student types in, including a homework game. You can switch that "
                "off on the staff page."
            ]
        )
    if any(each.policy.deadline.due and not each.policy.deadline.zone for each in served.assignments()):
        now = datetime.now().astimezone()
        warn(
            [
                "The due date has no time zone, so this computer's clock is used. By that clock it is now "
                f"{now:%H:%M %Z}."
            ]
        )


def _remarks(course: "Course") -> Iterator[str]:
    from gamedrill.site.course.namesakes import namesakes_in

    if not course.everyone:
        yield f"The course has no students yet. Upload a roster on its site, or save one as {course.plan.roster}."
    yield from course.roster_outcome.warnings
    yield from (f"{each.planned.source}: {warning}" for each in course.listed for warning in each.warnings)
    yield from course.left_out()
    yield from map(str, namesakes_in(course))


@click.command()
@click.argument("course", type=PATH)
@click.option("--out", type=PATH, required=True, metavar="DIR", help="The folder to write term.csv into.")
@gradebook_option
@click.option(
    "--missing-as-zero", is_flag=True, help="Put 0 into the gradebook for missing work that can no longer be handed in."
)
def term(course: Path, out: Path, gradebook: Path | None, missing_as_zero: bool) -> None:
    """Add up a course's marks, as the site's gradebook does. The site may be running."""
    from gamedrill.output import output_to
    from gamedrill.site.course.term import Term
    from gamedrill.site.course.uploading import filled_gradebook
    from inputs.tables.writing import to_csv

    with _opened(course) as opened, output_to(out, "term") as output:
        # A total that left an assignment out would look right, and be wrong.
        if faults := [each.fault for each in opened.listed if each.fault and not each.planned.is_draft]:
            raise InputError(" ".join(faults))
        whole, warnings = Term(opened), [*opened.faults(), *_remarks(opened)]
        output.write("term.csv", to_csv(whole.table()))
        files = {out / "term.csv": "each student's marks and total"}
        upload = filled_gradebook(opened, whole, gradebook, missing_as_zero, warnings) if gradebook else None
        if upload:
            output.write(upload.name, upload.content)
            files[out / upload.name] = "the gradebook, ready to upload"
    warn([*warnings, *output.warnings])
    unsettled = sum(not row.is_final for row in whole.rows)
    click.echo(f"{counted(len(whole.rows), 'student')} and {counted(len(whole.columns), 'assignment')}.")
    if unsettled:
        click.echo(
            f"{counted(unsettled, 'total is', 'totals are')} provisional, because some work is still open or still "
            "needs review."
        )
    for line in upload.filled if upload else ():
        click.echo(line)
    show_files(files)


@contextmanager
def _opened(path: Path) -> Iterator["Course"]:
    from gamedrill.site.course.course import Course
    from gamedrill.site.course.plan import course_folder

    with closing(Course(course_folder(path), address="")) as course:
        course.build_and_report()
        yield course


@click.command()
@click.argument("course", type=PATH)
@click.option("--out", type=PATH, required=True, metavar="FILE", help="The zip file to write.")
def backup(course: Path, out: Path) -> None:
    """Copy a whole course into a zip, even while its site is running. To restore it, unpack the zip."""
    from io import BytesIO

    from gamedrill.output import write_whole
    from gamedrill.site.course.backup import outside_of, write_backup
    from gamedrill.site.course.plan import course_folder, read_plan
    from gamedrill.site.course.records import Records

    folder, content = course_folder(course), BytesIO()
    if out.resolve().is_relative_to(folder.resolve()):
        raise InputError(
            f"{out} is inside the course's own folder, so the backup would be lost if that folder were lost. Choose "
            "another place."
        )
    write_backup(folder, content)
    write_whole(out, content.getvalue())
    out.chmod(0o600)
    show_files({out: "the whole course, with its keys and links; keep it secret"})
    with closing(Records(folder)) as records:
        if outside := outside_of(folder, read_plan(folder), records):
            warn(
                [f"The backup does not include these files, which are outside the course's folder: {listed(outside)}."]
            )
