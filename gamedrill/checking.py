"""Whether an assignment is safe to hand out, as a report for its instructor."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from gamedrill.banks import bank_names, bank_text
from gamedrill.progress import tracked
from gamedrill.render.formats import FORMATS, Renderer
from generator.assignment import Assignment, parse_assignment
from generator.checking import Failure, Findings, check_problem
from generator.family import all_families
from generator.issuing import Issuer
from generator.problem import Problem
from grader.mistakes import EXPLANATIONS
from grader.roster import Student
from solver.errors import counted, quoted

_SHEETS_RENDERED = 2
_FAILURES_SHOWN = 5


def everything_built_in() -> Iterator[Assignment]:
    """Each family at its defaults, and each bank."""
    problems = "".join(f'[[problem]]\nid = "{name}"\nfamily = "{name}"\n' for name in all_families())
    yield parse_assignment(f'id = "families"\nseed = "check"\n{problems}', Path())
    yield from (parse_assignment(bank_text(name, "check"), Path()) for name in bank_names())


def check(assignment: Assignment, seeds: int) -> Iterator[tuple[Problem, Findings]]:
    for problem in assignment.problems:
        findings = check_problem(problem, tracked(range(seeds), f"Checking {problem.id}", shown=True))
        if not findings.failures:
            findings.failures += _rendering_failures(replace(assignment, seed="check", problems=(problem,)))
        yield problem, findings


def _rendering_failures(assignment: Assignment) -> Iterator[Failure]:
    for seed in range(_SHEETS_RENDERED):
        try:
            issued = Issuer(assignment).issue([Student(str(seed))], in_versions=True)
            renderer = Renderer(issued)
            for name in FORMATS:
                for solved in (False, True):
                    renderer.sheet(issued.sheets[0], name, solved=solved)
        except Exception as error:  # a check reports whatever goes wrong
            yield Failure(seed, f"the sheet does not render: {str(error)[:200]}")


def report(problem: Problem, findings: Findings) -> Iterator[str]:
    seeds, failures = findings.seeds, findings.failures
    yield f"{problem.id}: " + (
        f"FAILED, with {counted(len(failures), 'fault')}" if failures else f"passed on {counted(seeds, 'seed')}"
    )
    yield from (f"  seed {seed}: {what}" for seed, what in failures[:_FAILURES_SHOWN])
    if not seeds or problem.own_games:
        return
    yield f"  {counted(len(findings.games), 'different game')}"
    if len(findings.options) > 1:
        yield "  drawn with " + "; ".join(
            f"{drawn} ({times / seeds:.0%})" for drawn, times in sorted(findings.options.items())
        )
    for part, keys in findings.keys.items():
        ((key, times),) = keys.most_common(1)
        line = f"  {part}: {counted(len(keys), 'different key')}, the commonest {quoted(key)} in {times / seeds:.0%}"
        # A mistake that these games never show, such as ignoring ties where there are none, is left out.
        lucky = [(name, n) for name, n in findings.lucky[part].items() if n < seeds or name not in EXPLANATIONS]
        best = sorted(lucky, key=lambda guess: (-guess[1], guess[0]))[:1]
        yield line + "".join(f"; the best shortcut or mistake, {name}, is right in {n / seeds:.0%}" for name, n in best)
