"""Whether an assignment is safe to hand out: each problem is built, stored, marked and rendered on many seeds."""

from collections.abc import Iterator
from pathlib import Path

from gamedrill.banks import bank_names, bank_text
from generator.assignment import Assignment, parse_assignment
from generator.checking import Trial
from generator.family import all_families
from generator.problem import Problem
from grader.marking import Part


def everything_built_in() -> Iterator[Assignment]:
    """Each family at its defaults, and each bank."""
    problems = "".join(f'[[problem]]\nid = "{name}"\nfamily = "{name}"\n' for name in all_families())
    yield parse_assignment(f'id = "families"\nseed = "check"\n{problems}', Path())
    yield from (parse_assignment(bank_text(name, "check"), Path()) for name in bank_names())


def check(assignment: Assignment, seeds: int) -> Iterator[tuple[Problem, list[Trial]]]:
    for problem in assignment.problems:
        trials = [Trial(seed) for seed in range(seeds)]
        for trial in trials if problem.family else ():
            asked = problem.family.questions(trial.draw(problem), problem.style)
            trial.mark([Part(f"p.{n}", n, asked[n], 1, problem.rules) for n in problem.points if n in asked])
        yield problem, trials
