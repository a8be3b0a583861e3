"""The instructor's commands."""

from pathlib import Path
from typing import Any

import click

from gamedrill.cli.common import PATH, show_files, typed, warn
from inputs.errors import InputError
from inputs.phrasing import counted, listed


@click.command()
@click.option(
    "--out",
    type=PATH,
    default="gamedrill-demo",
    show_default=True,
    metavar="DIR",
    help="The folder to write the demo into.",
)
def demo(out: Path) -> None:
    """Build a sample class, make up its answers, and grade them."""
    from gamedrill.commands.demo import run_demo

    graded = run_demo(out)
    warn(graded.warnings)
    student = graded.grades[0].student_id
    click.echo(f"Built and graded a sample class of {len(graded.grades)}. Open these:")
    show_files(
        {
            out / f"build/students/{student}.html": "a student's page: click the matrices to answer",
            out / f"build/students/{student}.pdf": "the same sheet, for printing",
            out / f"build/instructor/solutions/{student}.pdf": "its worked solutions",
            out / "results/report.html": "how the class did, with links to each student's feedback",
            out / "results/grades.csv": "the grades",
            out / "results/review.csv": "the answers and files that a person has to check",
            out / "submissions/scan.pdf": "one student's scanned answer sheet",
            out / "results/marking.html": "the answers on that scan that a person has to mark",
            out / "assignment.toml": "the assignment file that all of these were made from",
        }
    )
    click.echo("To start your own: gamedrill init --out my-assignment")


@click.command()
@click.argument("bank", required=False)
@click.option(
    "--out", type=PATH, default=".", metavar="DIR", help="The folder to write into. The default is the current folder."
)
@click.option("--course", is_flag=True, help="Start a whole course, with a site for the term.")
def init(bank: str | None, out: Path, course: bool) -> None:
    """Start an assignment, or a whole course, from a ready-made bank.

    `gamedrill list` shows the banks. The assignment gets a secret seed of its own.
    """
    from gamedrill.commands.banks import DEFAULT_BANK, SAMPLE_ROSTER, bank_text

    if course:
        _init_course(bank, out)
        return
    text = bank_text(bank or DEFAULT_BANK)
    assignment, roster = out / "assignment.toml", out / "roster.csv"
    if assignment.exists():
        raise InputError(
            f"{assignment} already exists, and replacing it would lose its secret seed. Choose another folder with "
            "--out."
        )
    out.mkdir(parents=True, exist_ok=True)
    assignment.write_text(text, "utf-8")
    files = {assignment: "the problems; edit it in any text editor, and keep it from students"}
    if not roster.exists():
        roster.write_text(SAMPLE_ROSTER, "utf-8")
        files[roster] = "a sample class list; replace it with yours, or with an export from your course system"
    click.echo("Wrote:")
    show_files(files)
    click.echo(f"Next: gamedrill build {typed(assignment)} --roster {typed(roster)} --out {typed(out / 'build')}")


def _init_course(bank: str | None, out: Path) -> None:
    from gamedrill.commands.courses import start_course

    try:
        files = start_course(bank, out)
    except InputError as error:
        is_no_bank = str(error).startswith("there is no bank")
        raise InputError(f"{error}{f' To name the folder, write --out {bank}' * is_no_bank}") from None
    click.echo("Wrote:")
    show_files(files)
    click.echo(f"Next: gamedrill serve {typed(out)}")


@click.command()
@click.argument("assignment", type=PATH)
@click.option("--roster", type=PATH, metavar="FILE", help="The class list. Each student gets a sheet.")
@click.option(
    "--versions", type=int, metavar="N", help="Make an exam in this many versions (A, B, ...), without a roster."
)
@click.option(
    "--out",
    type=PATH,
    required=True,
    metavar="DIR",
    help="The folder for the build. If it already holds sheets, their games are kept.",
)
@click.option(
    "--format",
    "formats",
    multiple=True,
    metavar="html,tex,pdf,scan",
    help="The formats to write. The default is html, tex and pdf. Add scan to make answer sheets for a scanner.",
)
@click.option(
    "--redraw",
    multiple=True,
    metavar="ID",
    help="Draw new games for this student. You can give this option more than once.",
)
@click.option("--force", is_flag=True, help="Allow changes to games and numbers that students may already have.")
@click.option("--practice", is_flag=True, help="Make practice sheets, whose games differ from those of the real build.")
def build(assignment: Path, out: Path, formats: tuple[str, ...], practice: bool, **options: Any) -> None:
    """Make every student's sheet, with worked solutions."""
    from gamedrill.commands import building
    from gamedrill.render.formats import FORMATS

    names = ",".join(formats).lower().replace("latex", "tex").replace(",", " ").split() if formats else FORMATS
    built = building.build(assignment, out, formats=names, practice=practice, progress=True, **options)
    warn(built.warnings)
    again = f" ({built.new} new)" if built.new < built.sheets else ""
    click.echo(f"Built {counted(built.sheets, 'practice sheet' if practice else 'sheet')}{again}.")
    files = {
        out / "students": "the sheets to hand out; give each student only their own file",
        out / "instructor/all-sheets.pdf": "all the sheets in one file, for printing",
        out / "instructor/answer-sheets.pdf": "for students to fill in, and for you to scan",
        out / "instructor/answer-sheets-key.pdf": "the same pages with the right answers; print, scan and grade one "
        "as a test",
        out / "instructor/marking-guide.pdf": "points, keys and rules for marking by hand",
        out / "instructor/solutions": "worked solutions",
        out / "instructor/answers.csv": "the key",
    }
    show_files({path: purpose for path, purpose in files.items() if path.exists()})
    click.echo(f"Keep this folder. To grade: gamedrill grade {typed(out)} SUBMISSIONS --out results")


@click.command()
@click.argument("assignment", type=PATH, required=False)
@click.option("--all", "everything", is_flag=True, help="Check every family and bank, instead of one assignment.")
@click.option(
    "--seeds",
    type=click.IntRange(1, 100_000),
    default=100,
    show_default=True,
    metavar="N",
    help="How many games to try for each problem.",
)
def check(assignment: Path | None, everything: bool, seeds: int) -> None:
    """Try an assignment on many seeds before you hand it out.

    Each game has to meet its options and print in every format. Its key has to score full marks, a nonsense answer
    has to score nothing, and each known mistake has to be recognised. The report shows how similar the games are, how
    hard they are, and how easily their answers can be guessed. The manual's page on marking explains the mistakes.
    """
    from gamedrill.commands import checking
    from gamedrill.commands.check_report import contradiction_warnings, report
    from gamedrill.running.workers import Workers
    from generator.assignment.reading import read_assignment

    if (assignment is None) != everything:
        raise InputError("give either an assignment file or --all.")
    failed, unchecked = list[str](), set[str]()
    with Workers(progress=True) as workers:
        for each in [read_assignment(assignment)] if assignment else checking.everything_built_in():
            click.secho(f"{each.title}\n", bold=True)
            faulty = []
            for problem, trials in checking.check(each, seeds, workers):
                click.echo("\n".join(report(problem, trials)) + "\n")
                warn(list(contradiction_warnings(problem)))
                faulty += [problem.id] * any(trial.faults for trial in trials)
            for finding in () if faulty else checking.whole_sheet_checks(each):
                click.echo(f"{finding.name}: {finding.detail}\n")
                faulty += [finding.name] * (finding.passed is False)
                unchecked |= {finding.name} if finding.passed is None else set()
            failed += [f"{name} of {each.id}" if everything else name for name in faulty]
    passed = "All checks passed" + f", but {listed(sorted(unchecked))} could not be compiled here" * bool(unchecked)
    click.echo(f"FAILED: {listed(failed)}. Do not hand this out yet." if failed else f"{passed}.")
    click.get_current_context().exit(1 if failed else 0)


@click.command()
@click.argument("source", type=PATH, metavar="ASSIGNMENT|BUILD")
@click.option(
    "--to",
    "system",
    type=click.Choice(["moodle", "canvas", "gradescope"], case_sensitive=False),
    required=True,
    help="The system to export to. For Moodle or Canvas, give an assignment file. For Gradescope, give a build's "
    "folder.",
)
@click.option(
    "--out",
    type=PATH,
    required=True,
    metavar="FILE",
    help="The file to write: an .xml file for Moodle, or a .zip file for Canvas or Gradescope.",
)
@click.option(
    "--variants",
    type=click.IntRange(1, 500),
    metavar="N",
    help="How many games Moodle or Canvas can choose from for each problem. The default is 20.",
)
def export(source: Path, system: str, out: Path, variants: int | None) -> None:
    """Make a Moodle or Canvas quiz, or a Gradescope autograder."""
    from gamedrill.commands import exporting

    warnings: list[str] = []
    message = exporting.export(source, system, out, variants, warnings)
    warn(warnings)
    click.echo(message)


@click.command()
@click.argument("names", nargs=-1, metavar="[NAME]...")
@click.option(
    "--out",
    type=PATH,
    metavar="DIR",
    help="Copy the templates into this folder, so that you can edit them. Without this option, they are only listed.",
)
def templates(names: tuple[str, ...], out: Path | None) -> None:
    """List the templates, or copy some so that you can edit them."""
    from generator.prose.templating import built_in_source, template_names

    full_names = {name.partition("/")[2]: name for name in template_names()}
    sources = {name: built_in_source(name) for name in [full_names.get(n, n) for n in names] or template_names()}
    if out is None:
        click.echo("\n".join(sources))
        return
    for name, source in sources.items():
        if (out / name).exists():
            warn([f"{out / name} already exists, so it was not replaced."])
        else:
            (out / name).parent.mkdir(parents=True, exist_ok=True)
            (out / name).write_text(source, "utf-8")
    click.echo(f'The templates are in {out}. To use them, put templates = "{out.name}" at the top of the assignment.')
