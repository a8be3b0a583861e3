"""The wait before a quick command answers: the median of 15 runs."""

import json
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.speed.commands import seconds
from benchmarks.speed.figure import Figure

RUNS = 15
GAME = {
    "rows": ["Top", "Middle", "Bottom"],
    "cols": ["Left", "Centre", "Right"],
    "row_payoffs": [[3, 0, 5], [1, 4, 2], [2, 6, 0]],
    "col_payoffs": [[1, 4, 0], [5, 2, 3], [0, 1, 6]],
}


def _figure(work, most, *arguments):
    taken = median(seconds(*arguments) for _ in range(RUNS))
    return Figure(work, f"{taken:.2f} s", f"{most} s", taken <= most)


def figures():
    yield _figure("`gamedrill --help`", 0.15, "--help")
    with TemporaryDirectory() as folder:
        game = Path(folder, "game.json")
        game.write_text(json.dumps(GAME))
        yield _figure("`gamedrill solve`, 3x3", 0.3, "solve", game)
        yield _figure("`gamedrill solve --mixed`, 3x3", 0.3, "solve", game, "--mixed")
