"""Whether an assignment is safe to hand out: each problem is built, stored, marked and rendered on many seeds."""

import re
import shutil
import subprocess
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from gamedrill.commands.banks import bank_names, bank_text
from gamedrill.commands.simulation import answers_to
from gamedrill.render.formats import FORMATS, Renderer
from gamedrill.render.results import ResultPages
from generator.assignment.entries import Entry
from generator.assignment.reading import Assignment, parse_assignment
from generator.catalogue import all_families
from generator.issuing.issuer import Issuer
from generator.issuing.storing import as_games
from generator.issuing.trials import Trial
from generator.issuing.writing import written_sheet
from generator.stories.library import library
from generator.stream import Stream
from grader.decisions.model import Decisions
from grader.issued.policy import Policy
from grader.issued.sheets import Issued, Sheet
from grader.parallel import Mapper, in_turn
from grader.results.batch import Batch
from grader.roster.students import Student
from grader.submissions.attribution import Attempt
from grader.submissions.model import Origin, Submission
from inputs.errors import CheckError, InputError

_LATEX_SECONDS = 300


def everything_built_in() -> Iterator[Assignment]:
    """Each family at its defaults, each problem of the library, and each bank."""
    problems = "".join(f'[[problem]]\nid = "{name}"\nfamily = "{name}"\n' for name in all_families())
    yield parse_assignment(
        f'id = "families"\ntitle = "Every family at its defaults"\nseed = "check"\n{problems}', Path()
    )
    problems = "".join(f'[[problem]]\nid = "{name}"\nuse = "{name}"\n' for name in library())
    yield parse_assignment(f'id = "library"\ntitle = "The library"\nseed = "check"\n{problems}', Path())
    yield from (parse_assignment(bank_text(name, "check"), Path()) for name in bank_names())


def check(assignment: Assignment, seeds: int, mapper: Mapper) -> Iterator[tuple[Entry, list[Trial]]]:
    return ((problem, trials_of(assignment, problem, seeds, mapper)) for problem in assignment.problems)


def trials_of(assignment: Assignment, problem: Entry, seeds: int, mapper: Mapper) -> list[Trial]:
    """The seeds are the check's own, so a failure can be reported without the assignment's secret."""
    mapper, alone = in_turn if assignment.uses_plugins else mapper, replace(assignment, problems=(problem,))
    job = partial(_tried, alone, Issuer(alone).issue([], in_versions=True))
    return list(mapper(job, range(seeds), f"Checking {problem.id}"))


def _tried(assignment: Assignment, issued: Issued, seed: int) -> Trial:
    """One seed of an assignment's one problem, taken through all that a build and its grading do."""
    (problem,), trial, stage = assignment.problems, Trial(seed), "the game cannot be drawn"
    try:
        sheet = Sheet(Student("A"), "A", "A", as_games(trial.draw(problem)))
        stage = "the problem cannot be written out"
        sheet = written_sheet(assignment, issued.outlines, sheet)
        stage = "marking fails"
        trial.mark([replace(part, points=1) for part in issued.paper_of(sheet).parts])
        for name in FORMATS:
            stage = f"the {name} sheet cannot be made"
            Renderer(issued, [name])(sheet)
        stage = "guesses cannot be tried on further games"
        trial.try_ranking(problem)
    except CheckError as error:
        trial.faults.append(str(error))
    except Exception as error:  # a check reports whatever goes wrong, in a plug-in too
        trial.faults.append(f"{stage}: {_in_words(error)}")
    return trial


def _in_words(error: Exception) -> str:
    return str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {str(error)[:200]}"


class Finding(NamedTuple):
    """What a check of a whole sheet showed. `passed` is None if it could not be made."""

    name: str
    passed: bool | None
    detail: str


def whole_sheet_checks(assignment: Assignment) -> Iterator[Finding]:
    issued = Issuer(replace(assignment, seed="check", policy=Policy())).issue([Student("A")])
    yield Finding("Feedback and report", *_results_check(issued))
    yield Finding("LaTeX", *_latex_check(issued))


def _results_check(issued: Issued) -> tuple[bool, str]:
    """These pages are first needed after the class has handed in, so they are tried now, on a mistaken student."""
    papers = issued.papers()
    (paper,) = papers.papers
    submission = Submission(Origin("a trial"), answers_to(paper.parts, 50, Stream("check")))
    result = Batch(papers, [Attempt(submission, paper.student, paper)]).grade([paper.student], Decisions(), in_turn, [])
    try:
        for solutions in (False, True):
            list(ResultPages(issued, result, solutions).feedback_and_report(in_turn))
    except InputError as error:
        return False, f"FAILED: {error}"
    return True, "both render"


def _latex_check(issued: Issued) -> tuple[bool | None, str]:
    if not (pdflatex := shutil.which("pdflatex")):
        return None, "not compiled, because pdflatex is not installed"
    rendered = Renderer(issued, ["tex"])(issued.sheets[0])
    for source in (rendered.sheets["tex"], rendered.solutions["tex"]):
        with TemporaryDirectory(prefix="gamedrill-") as folder:
            Path(folder, "sheet.tex").write_bytes(source)
            command = [pdflatex, "-no-shell-escape", "-halt-on-error", "-interaction=nonstopmode", "-draftmode"]
            try:
                run = subprocess.run([*command, "sheet.tex"], cwd=folder, capture_output=True, timeout=_LATEX_SECONDS)
            except subprocess.TimeoutExpired:
                return False, f"FAILED, because pdflatex did not finish in {_LATEX_SECONDS} seconds"
        if run.returncode:
            error = " ".join(re.findall(r"^(?:! |l\.\d+ ).*", run.stdout.decode(errors="replace"), re.MULTILINE)[:2])
            if "not found" in error:
                return None, f"not compiled, because this TeX installation is missing a file: {error}"
            return False, f"FAILED in pdflatex: {error}"
    return True, "a whole sheet and its solutions compile in pdflatex"
