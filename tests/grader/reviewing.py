"""What the tests of decisions share."""

from tests.support import FIXED, RIGHT, answer_file, write_rows

DUE = '[deadline]\ndue = "2026-03-02 23:59"\ntimezone = "Europe/London"\npenalty = "10%"\n'
ESSAY = FIXED + 'written = { id = "why", prompt = "Why?" }\n'
PART = "zero.maximin"
WRONG = RIGHT | {"2a": "4"}
BEST = '[marking]\nattempt = "best"\n'


def sent(time, answers=RIGHT, student="s001"):
    return answer_file(student, answers, submitted=time)


def open_rows(course, graded):
    return course.table("review.csv")[: graded.to_review]


def edit(course, change):
    rows = course.table("review.csv")
    change(rows)
    write_rows(course.results / "review.csv", rows)
