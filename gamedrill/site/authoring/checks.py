"""`gamedrill check` as a job, with its findings in words for the page."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from string import ascii_lowercase

from msgspec import Struct

from gamedrill.commands import checking, guessing
from gamedrill.commands.building import seed_warnings
from gamedrill.commands.check_report import best_guess, contradiction_warnings, guessable_parts, report
from gamedrill.running.workers import Workers
from gamedrill.site.authoring.faults import Fault, in_page_words
from gamedrill.site.authoring.jobs import Work
from gamedrill.site.authoring.listing import stated_problems
from generator.assignment.entries import Entry
from generator.assignment.reading import Assignment, parse_assignment
from generator.issuing.trials import Trial
from generator.prose.markdown import story_warnings
from grader.parallel import Item, Result
from inputs.errors import CheckError, InputError
from inputs.sources import noting
from inputs.text import MEGABYTE, read_text

# As many as the command tries.
SEEDS = 100
_FAULTS_SHOWN = 3


class Findings(Struct, frozen=True):
    """About one `problem`, or without one about the whole sheet. `details` are the lines that the command prints."""

    title: str
    problem: str = ""
    faults: list[str] = []
    advice: list[str] = []
    details: list[str] = []


class Verdict(Struct, frozen=True):
    findings: list[Findings]

    @property
    def is_ready(self) -> bool:
        return not any(each.faults for each in self.findings)

    @property
    def has_advice(self) -> bool:
        return any(each.advice for each in self.findings)


def read_file(course: Path, name: str) -> Assignment:
    """Read an assignment as it lies on the disk. Its errors name no path."""
    return parse_assignment(read_text(course / name, MEGABYTE), (course / name).parent)


def check(work: Work, name: str) -> Verdict:
    try:
        with noting() as stamps:
            assignment = read_file(work.course, name)
            stated = stated_problems(read_text(work.course / name, MEGABYTE), (work.course / name).parent)
    finally:
        work.depends_on(stamps)
    ready_made = {each.id for each in stated if each.is_as_in_the_library}
    findings, steps = list[Findings](), len(assignment.problems) + 1
    with Workers(progress=False) as workers:

        def mapper(job: Callable[[Item], Result], items: Sequence[Item], description: str) -> Iterator[Result]:
            for done, result in enumerate(workers(job, items, description), 1):
                work.report(work.job.doing, (len(findings) + done / len(items)) / steps)
                yield result

        for number, problem in enumerate(assignment.problems, 1):
            work.report(f"Trying problem {number} of {steps - 1}", len(findings) / steps)
            title = f"Problem {number}"
            try:
                trials = checking.trials_of(assignment, problem, SEEDS, mapper)
                findings.append(_of_problem(title, problem, trials, problem.id in ready_made))
            except (InputError, CheckError) as error:
                findings.append(Findings(title, problem.id, [Fault.of(error).message]))
    if Verdict(findings).is_ready:
        work.report("Trying a whole sheet, with its feedback", len(findings) / steps)
        findings.append(_of_the_sheet(assignment))
    return Verdict(findings)


def _of_problem(title: str, problem: Entry, trials: Sequence[Trial], is_ready_made: bool) -> Findings:
    """A story of the library gets no advice. Where its answer is always the same, that is what it teaches."""
    counts = Counter(fault for trial in trials for fault in set(trial.faults))
    faults = [
        f"It failed in {times} of {len(trials)} tries. {in_page_words(fault).removesuffix('.')}."
        for fault, times in sorted(counts.items(), key=lambda each: (-each[1], each[0]))[:_FAULTS_SHOWN]
    ]
    advice = [] if faults or is_ready_made else list(_advice(problem, trials))
    return Findings(title, problem.id, faults, advice, list(report(problem, trials)))


def _advice(problem: Entry, trials: Sequence[Trial]) -> Iterator[str]:
    letters = dict(zip(problem.points, ascii_lowercase, strict=False))
    for part in guessable_parts(problem, trials):
        guess, rate = best_guess(part, trials)
        remedy = "Make the answer depend on the numbers" if trials[0].numbers else "Vary the problem’s options"
        found = f"In ({letters.get(part, part)}), {guess} is right on {rate:.0%} of the sheets."
        yield f"{found} {remedy}, or give that part few points."
    if any(contradiction_warnings(problem)):
        yield (
            "The game is drawn independently of the story, so the two may disagree. Give the problem numbers, and "
            "write the payoffs as formulas in those numbers."
        )
    yield from (warning for text in problem.story.texts for warning in story_warnings(text.source))
    yield from guessing.advice(problem, trials)


def _of_the_sheet(assignment: Assignment) -> Findings:
    found = [(each.passed, f"{each.name}: {each.detail}") for each in checking.whole_sheet_checks(assignment)]
    faults = [line for passed, line in found if passed is False]
    advice = [*seed_warnings(assignment), *story_warnings(assignment.instructions)]
    return Findings("The whole sheet", "", faults, advice, [line for _, line in found])
