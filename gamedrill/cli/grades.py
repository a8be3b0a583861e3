"""The TA's command."""

from collections import Counter
from pathlib import Path
from typing import Any

import click

from gamedrill.cli.common import PATH, gradebook_option, show_files, warn
from inputs.phrasing import counted, quoted, some_of

_CHANGES_SHOWN = 15


def _headings(context: click.Context, option: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
    headings: dict[str, str] = {}
    for pair in pairs:
        role, equals, heading = pair.partition("=")
        if not equals:
            raise click.BadParameter("write a role, an equals sign and the heading, such as time=Zeitstempel.")
        if headings.setdefault(role.strip().lower(), heading) != heading:
            raise click.BadParameter(f"{quoted(role)} is given twice. Give one heading for each role.")
    return headings


@click.command()
@click.argument("build", type=PATH)
@click.argument("submissions", type=PATH, nargs=-1, metavar="[SUBMISSION]...")
@click.option(
    "--out",
    type=PATH,
    required=True,
    metavar="DIR",
    help="The folder for the results. Use the same folder when you grade again.",
)
@click.option(
    "--marks",
    type=PATH,
    multiple=True,
    metavar="FILE",
    help="A table of marks given by hand, with a row for each student and a column for each part or problem.",
)
@click.option("--solutions", is_flag=True, help="Put worked solutions into the feedback pages.")
@click.option(
    "--roster",
    type=PATH,
    metavar="FILE",
    help="A class list. It gives the names for an exam in versions, or the ids that a course system uses.",
)
@gradebook_option
@click.option(
    "--column",
    metavar="HEADING",
    help="The heading of the gradebook's column for this assignment, if gamedrill cannot tell which it is.",
)
@click.option(
    "--unsettled-as-zero",
    is_flag=True,
    help="Also put provisional totals into the gradebook. Answers that still need review count as 0.",
)
@click.option("--missing-as-zero", is_flag=True, help="Put 0 into the gradebook for students who handed in nothing.")
@click.option(
    "--date-order",
    type=click.Choice(["dmy", "mdy"]),
    help="Whether a date such as 3/2 has the day first (dmy) or the month first (mdy).",
)
@click.option(
    "--heading",
    "headings",
    multiple=True,
    callback=_headings,
    metavar="ROLE=HEADING",
    help="Say which column of a table has which role, such as time=Zeitstempel. The roles are id, login, email, name, "
    "participant, variant, time, status, group, grade and maximum.",
)
@click.option(
    "--timezone",
    metavar="ZONE",
    help="The time zone of the times in downloaded files, such as Europe/Berlin, if it differs from the course's.",
)
def grade(build: Path, submissions: tuple[Path, ...], out: Path, **options: Any) -> None:
    """Grade the work that a class handed in.

    BUILD is the folder that `gamedrill build` wrote. A SUBMISSION can be an answer file, a table, a folder, a zip file
    or a site's database. You can also give a table of marks with --marks. To mark answers by hand, type the marks into
    review.csv in the results folder, and run the same command again.
    """
    from gamedrill.commands import grading

    graded = grading.grade(build, submissions or None, out, progress=True, **options)
    warn(graded.warnings)
    statuses = Counter(grade.status for grade in graded.grades)
    tally = ", ".join(f"{statuses[status]} {status}" for status in ("graded", "provisional", "missing"))
    click.echo(f"{counted(len(graded.grades), 'student')}: {tally}.")
    if missing := [grade.student_id for grade in graded.grades if grade.status == "missing"]:
        click.echo(f"Missing: {some_of(missing)}.")
    outcomes = ", ".join(f"{count} {outcome}" for outcome, count in Counter(graded.inputs).most_common())
    click.echo(f"Files and rows read: {outcomes or 'none'}.")
    if graded.changes:
        click.echo(f"Changed since the last run, for {counted(len(graded.changes), 'student')}:")
        for student_id, change in list(graded.changes.items())[:_CHANGES_SHOWN]:
            click.echo(f"  {student_id}: {change}")
    folder = graded.folder
    files = {
        folder / "review.csv": f"{counted(graded.to_review, 'row needs', 'rows need')} a person",
        folder / "grades.csv": "the grades",
        folder / "report.html": "how the class did, with links to the feedback pages",
        folder / "inputs.csv": "what happened to each file and row",
    }
    if (marking := folder / grading.MARKING_PAGE).exists():
        files[marking] = "the scanned answers that a person has to mark, question by question"
    files |= {folder / "changes.csv": "every change, part by part"} if graded.changes else {}
    if graded.upload:
        files[graded.upload] = f"the gradebook with {quoted(graded.column, 200)} filled in, ready to upload"
    show_files(files)
