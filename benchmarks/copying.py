"""False alarms and detections of the check for answers that fit another sheet.

    python -m benchmarks.copying [CLASSES] [STUDENTS]

Each class is drawn at random from a pool of sheets of the starter bank, four times its size. Honest students
err as those of the demo do. Then one student is replaced by a copier, who hands in another's key.
"""

import sys
from pathlib import Path

from gamedrill.commands.banks import bank_text
from gamedrill.commands.simulation import answers_to
from generator.assignment.reading import parse_assignment
from generator.issuing.issuer import Issuer
from generator.stream import Stream
from grader.marking import mark_parts
from grader.results.copying import compared, resemblances
from grader.results.lateness import Lateness
from grader.results.model import StudentResult
from grader.roster.students import Student


def result_of(paper, answers):
    return StudentResult(paper.student, paper, mark_parts(paper.parts, answers), "graded", 0, 0, 0, {}, Lateness())


def measure(classes, size, skills):
    """The number of honest classes with an alarm, and the number of copiers who are named with their source."""
    assignment = parse_assignment(bank_text("starter", "copying"), Path())
    pool = Issuer(assignment).issue([Student(f"s{n}") for n in range(4 * size)]).papers().papers
    alarms = caught = 0
    for number in range(classes):
        stream = Stream("class", number, *skills)
        papers = stream.shuffled(pool)[:size]
        results = [result_of(paper, answers_to(paper.parts, stream.between(*skills), stream)) for paper in papers]
        alarms += bool(resemblances(results, compared(results)))
        copier, source = papers[:2]
        results[0] = result_of(copier, {part.name: part.question.model_answer for part in source.parts})
        caught += any(
            (each.student, each.source) == (copier.student, source.student)
            for each in resemblances(results, compared(results))
        )
    return alarms, caught


if __name__ == "__main__":
    classes, size = (int(sys.argv[n]) if len(sys.argv) > n else usual for n, usual in ((1, 200), (2, 500)))
    for skills in ((45, 98), (0, 50)):
        alarms, caught = measure(classes, size, skills)
        print(f"{classes} classes of {size}, skills {skills}: {alarms} false alarms, {caught} copiers caught")
