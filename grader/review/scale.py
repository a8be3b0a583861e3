"""What a score in `review.csv` is out of, when rows are copied and parts are reweighted."""

from fractions import Fraction

from grader.decisions.scores import PLACES, Score, look_alike, plain_number
from grader.review.memory import Memory, Written
from grader.review.model import Cells, Check
from inputs.errors import at
from solver.exact import Exact, rounded, simplest


def scale_of(
    cells: Cells, check: Check, written: Written | None, again: Written | None, now: Exact, memory: Memory, part: str
) -> tuple[Exact, str]:
    """The points that the person saw, and a warning if that is in doubt. `now` is what the part is worth today.

    `again` is the last run's row, where this seems to be the added row that it was made from.
    """
    before = simplest(Fraction(written.out_of if written else memory.points.get(part, now)))
    if not cells["score"]:
        return now, ""
    if not cells["out_of"]:
        if written:
            return before or now, ""
        if again and (then := simplest(Fraction(again.out_of))) and not look_alike(then, now):
            return then, _warning(cells, then, "The part's points have changed since this score was first given")
        if not look_alike(before, now):
            return now, _warning(cells, now, f"The part was worth {rounded(before, PLACES)} at the last run")
        former = sorted(map(Fraction, memory.former_points.get(part, ())))
        if then := next((each for each in former if each >= Score.read(cells["score"]).number), 0):
            return now, _warning(cells, now, f"The part was worth {rounded(then, PLACES)} at an earlier run")
        return now, ""
    with at("out_of"):
        stated = plain_number(cells["out_of"])
    for points in (now, before):
        if look_alike(stated, points) or not stated:
            return points or now, ""
    if check.row and not written:
        return stated, ""
    # A copied row has the out_of of the row that it came from.
    is_copied = not check.row and (cells["check"] or (cells["reason"] and memory.cells is not None))
    points = now if is_copied else stated
    return points, _warning(
        cells, points, f'The part is worth {rounded(now, PLACES)}, but the "out_of" cell says {cells["out_of"]}'
    )


def _warning(cells: Cells, points: Exact, fact: str) -> str:
    score = Score.read(cells["score"])
    if score.is_percent or not score.number:
        return ""
    return (
        f"{fact}. The score {cells['score']} is taken to be out of {rounded(points, PLACES)}. "
        "Correct the row if you meant otherwise."
    )
