"""Reading a part's area, or the student's id, from its measured bubbles and from the ink around them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise

import cv2
import numpy as np

from gamedrill.paper.layout import Area, Bubbles, IdGrid, PageLayout, Point, Rect
from gamedrill.paper.locating import SCALE, Straight, cut
from gamedrill.paper.measuring import Mark, Printed, Seen, measure
from gamedrill.paper.pictures import Picture
from gamedrill.paper.readings import ReadArea
from grader.answers.paper import Grid

_DOUBTS = {
    Mark.UNSEEN: "A bubble is covered, cut off or out of place in the scan.",
    Mark.CROSSED_OUT: "A filled bubble seems to be crossed out.",
    Mark.PARTIAL: "A bubble is ticked, crossed or only partly filled.",
    Mark.FAINT: "A bubble has a faint or erased mark.",
}
_CUT_OFF = "Part of this answer is covered or cut off in the scan."
_STRAY = "Something is drawn around or between the bubbles."
_WRITTEN = "No bubble is filled, but something is written here."
_NOT_FILLED = "A number is written above the bubbles, but none of them is filled."
# In millimetres: how near to a bubble's centre its row's and its column's labels come, and how far a box may be off.
_ROW_LABEL, _COLUMN_LABEL, _PLAY = 3.2, 2.5, 2.0
# How far print may spread in a scan, in millimetres.
_BLUR = 1.1
# No printed word is both this wide and this tall, in millimetres.
_HANDWRITING = 4.5
# This much ink outside the bubbles, in square millimetres, is no accident.
_STRAY_INK = 1.5


class AreaReader:
    def __init__(self, page: Straight, layout: PageLayout) -> None:
        self._page, self._imprint = page, layout.imprint
        self._seen = measure(page.ink, list(_printed(layout)))
        self._outside = _outside_bubbles(page.ink, self._seen, _printed(layout))

    def area(self, area: Area) -> ReadArea:
        is_cut_off = not cut(self._page.light, area.rect).all()
        if area.box:
            is_hidden = is_cut_off or not self._has_frame(area.box)
            is_written = is_hidden or self._is_written(area.box) or self._has_handwriting(area.rect, area.box.y - _PLAY)
            is_written = is_written or self._has_new_ink(area)
            return ReadArea(area.part, (), _CUT_OFF if is_hidden else "", is_written)
        filled = tuple(frozenset(self._filled(bubbles)) for bubbles in area.bubbles)
        doubts = (
            self._doubt([centre for bubbles in area.bubbles for row in bubbles.centres for centre in row]),
            _CUT_OFF if is_cut_off else "",
            *map(_double_mark, area.form.grids, filled),
            *(_STRAY for grid in area.bubbles if self._has_stray_ink(grid.centres[0][0], grid.centres[-1][-1])),
            *(
                _NOT_FILLED
                for grid, cells in zip(area.bubbles, filled, strict=True)
                if not cells and self._has_number(grid)
            ),
            _WRITTEN if not any(filled) and (self._has_writing_beside(area) or self._has_new_ink(area)) else "",
        )
        return ReadArea(area.part, filled, next(filter(None, doubts), ""))

    def student_id(self, grid: IdGrid) -> tuple[str, str]:
        """Give the id and a doubt about it. Places may be left empty at either end."""
        characters, doubt = "", ""
        for number, place in enumerate(grid.places, 1):
            filled = [character for character, centre in place.items() if self._seen[centre].mark is Mark.FILLED]
            fault = self._doubt(place.values()) or ("More than one bubble is filled." if len(filled) > 1 else "")
            characters += "?" if fault else filled[0] if filled else " "
            doubt = doubt or (fault and f"In position {number} of the id, {fault[0].lower()}{fault[1:]}")
        characters = characters.strip()
        xs, ys = zip(*(centre for place in grid.places for centre in place.values()), strict=True)
        doubts = (
            doubt,
            "" if characters else "No bubble of the id is filled.",
            "A position in the middle of the id is empty." if " " in characters else "",
            _STRAY if self._has_stray_ink((min(xs), min(ys)), (max(xs), max(ys))) else "",
        )
        return characters.replace(" ", "?"), next(filter(None, doubts), "")

    def _filled(self, bubbles: Bubbles) -> Iterator[tuple[int, int]]:
        for row, centres in enumerate(bubbles.centres):
            yield from ((row, column) for column, at in enumerate(centres) if self._seen[at].mark is Mark.FILLED)

    def _doubt(self, centres: Iterable[Point]) -> str:
        marks = {self._seen[centre].mark for centre in centres}
        return next((doubt for mark, doubt in _DOUBTS.items() if mark in marks), "")

    def _has_stray_ink(self, first: Point, last: Point, right: float = 0, bottom: float = 0) -> bool:
        """Look between two bubbles, and on as far as `right` and `bottom`. No label is printed there."""
        near = [seen.centre for (x, y), seen in self._seen.items() if y == first[1] and first[0] <= x <= last[0]]
        x, y = self._seen[first].centre[0] / SCALE - _ROW_LABEL, max(y for _, y in near) / SCALE - _COLUMN_LABEL
        right, bottom = max(right, last[0] + _ROW_LABEL), max(bottom, last[1] + _ROW_LABEL)
        return _is_stray(cut(self._outside, Rect(x, y, right - x, bottom - y)))

    def _has_number(self, grid: Bubbles) -> bool:
        """Look for any stroke in the row above a number's bubbles."""
        return grid.writing is not None and _inked(cut(self._outside, grid.writing), 0.16) > 0

    def _has_writing_beside(self, area: Area) -> bool:
        """Look beside the last grid of a line and under the lowest ones, and then among the printed words."""
        for number, grid in enumerate(area.bubbles, 1):
            has_next = any(other.xs[0] > grid.xs[-1] for other in area.bubbles)
            has_below = any(later.xs[0] <= earlier.xs[-1] for earlier, later in pairwise(area.bubbles[number - 1 :]))
            right, bottom = 0 if has_next else area.rect.right, 0 if has_below else area.rect.bottom
            if self._has_stray_ink(grid.centres[0][0], grid.centres[-1][-1], right, bottom):
                return True
            left = max((other.xs[-1] for other in area.bubbles if other.xs[-1] < grid.xs[0]), default=grid.xs[0])
            top = grid.ys[-1] + 2 * _ROW_LABEL
            under_labels = Rect(left, top, grid.xs[0] - left, bottom - top)
            if min(under_labels.width, under_labels.height) > 1 and _is_stray(cut(self._outside, under_labels)):
                return True
        return self._has_handwriting(area.rect, area.rect.bottom)

    def _has_new_ink(self, area: Area) -> bool:
        """Look all over the area for a stroke that the blank page lacks. The bubbles show how far the print is off."""
        if not self._imprint:
            return False
        centres = [centre for grid in area.bubbles for centre in grid.centres[0]]
        shifts = [np.divide(self._seen[centre].centre, SCALE) - centre for centre in centres]
        (dx, dy), margin = (np.median(shifts, axis=0), _BLUR) if shifts else ((0, 0), _PLAY)
        new = self._outside.copy()
        for each in self._imprint:
            cut(new, Rect(each.x + dx, each.y + dy, each.width, each.height), margin)[:] = 0
        return _inked(cut(new, area.rect, _BLUR), 0.16) > 0

    def _has_handwriting(self, rect: Rect, bottom: float) -> bool:
        """Look among the printed words for a larger shape, such as a ring around a label."""
        top = rect.y + _PLAY
        marked = cut(self._outside, Rect(rect.x - _PLAY, top, rect.width + 2 * _PLAY, bottom - top)) > 0.25
        shapes = cv2.connectedComponentsWithStats(marked.astype(np.uint8))[2][1:]
        return bool((shapes[:, [cv2.CC_STAT_WIDTH, cv2.CC_STAT_HEIGHT]] > _HANDWRITING * SCALE).all(axis=1).any())

    def _has_frame(self, box: Rect) -> bool:
        """Say whether each side can be seen, with no gap of more than a few millimetres."""
        ink, band = cut(self._page.ink, box, _PLAY), round(2 * _PLAY * SCALE)
        sides = ink[:band], ink[-band:], ink[:, :band].T, ink[:, -band:].T
        lines = (cv2.blur(side[:, band:-band], (4 * SCALE, 3)).max(axis=0) for side in sides)
        return all(line.min() > 0.08 for line in lines)

    def _is_written(self, box: Rect) -> bool:
        # A wide blot, or something that lies on the page, has been evened out like a shadow with a sharp edge.
        light = cut(self._page.light, box, -_PLAY)
        has_edge = (cv2.erode(light, np.ones((2 * SCALE, 2 * SCALE), np.uint8)) < 0.8 * light).any()
        return bool(has_edge) or _inked(cut(self._outside, box, -_PLAY), 0.09) > 0


def _printed(layout: PageLayout) -> Iterator[Printed]:
    for area in layout.areas:
        for grid, bubbles in zip(area.form.grids, area.bubbles, strict=True):
            for row, centres in enumerate(bubbles.centres):
                for column, centre in enumerate(centres):
                    yield Printed(centre, bubbles.radius, bool(grid.inside and grid.inside[row][column]))
    if ids := layout.id_grid:
        yield from (Printed(centre, ids.radius, True) for place in ids.places for centre in place.values())


def _outside_bubbles(ink: Picture, seen: Mapping[Point, Seen], bubbles: Iterable[Printed]) -> Picture:
    """Give the ink without the bubbles, and without what may spill from a filled one."""
    outside = ink.copy()
    for bubble in bubbles:
        centre, mark = seen[bubble.centre]
        cv2.circle(outside, centre, round(bubble.radius * SCALE * (1.5 if mark is Mark.FILLED else 1.22)), 0, -1)
    return cv2.GaussianBlur(outside, (0, 0), 0.15 * SCALE)


def _is_stray(ink: Picture) -> bool:
    return _inked(ink, 0.16) > _STRAY_INK


def _inked(ink: Picture, darkness: float) -> float:
    """Give the square millimetres that are that much darker than the paper, leaving out specks of dust."""
    marked = ink > darkness + min(float(np.median(ink[::3, ::3])), 0.05)
    shapes = cv2.connectedComponentsWithStats(marked.astype(np.uint8))[2][1:]
    is_stroke = shapes[:, [cv2.CC_STAT_WIDTH, cv2.CC_STAT_HEIGHT]].max(axis=1) > 1.3 * SCALE
    return float(shapes[is_stroke, cv2.CC_STAT_AREA].sum() / SCALE**2)


def _double_mark(grid: Grid, cells: frozenset[tuple[int, int]]) -> str:
    if grid.rule == "any" or not cells:
        return ""
    where, groups = {
        "one": ("", [0] * len(cells)),
        "one-in-a-row": (" in a row", [row for row, _ in cells]),
        "one-in-a-column": (" in a column", [column for _, column in cells]),
    }[grid.rule]
    return (
        f"More than one bubble is filled{where}, but only one is allowed." if max(Counter(groups).values()) > 1 else ""
    )
