"""Reading a formula and marking it against a key. Times are median CPU time, with nothing remembered between runs."""

import statistics
import time
from collections.abc import Iterator

from benchmarks.speed.figure import Figure
from generator.api import formula
from grader.judges.rules import Rules
from solver.formulas import grammar

MOST_MILLISECONDS = 5
# Each has a key, its variables, an answer, and the credit that the answer earns.
CASES = (
    ("(150 - y)/2", "y", "x = 75 - 0.5y", 1),
    ("(150 - y)/2", "y", "150 - y/2", 0),
    ("1 + d", "0 < d < 1", r"\frac{1 - d^2}{1 - d}", 1),
    ("(150 - y)/3", "y", "50 - 0.33y", 1),
    ("max(0, (150 - y)/2)", "y >= 0", "max(75 - y/2, 0)", 1),
    ("max(0, (150 - y)/2)", "y >= 0", "75 - y/2", 0),
    ("sqrt(8y) - y", "y >= 0", "2√(2y) - y", 1),
    ("(120 - x - y)x", "x >= 0, y >= 0", "120x - x² - xy", 1),
)


def figures() -> Iterator[Figure]:
    for key, variables, answer, credit in CASES:
        question = formula(key, variables)
        times = []
        for _ in range(41):
            grammar._parsed.cache_clear()
            start = time.process_time()
            verdict = question.judge(question.read(answer), Rules())
            times.append(1000 * (time.process_time() - start))
        median = statistics.median(times)
        is_met = median < MOST_MILLISECONDS and verdict.credit == credit
        yield Figure(f"Mark `{answer}` against `{key}`", f"{median:.1f} ms", f"{MOST_MILLISECONDS} ms", is_met)
