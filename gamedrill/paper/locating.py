"""Finding an answer sheet in a picture by its QR code and corner marks, and making it straight and evenly lit."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import cv2
import numpy as np
import zxingcpp

from gamedrill.paper.layout import PageCode, PageLayout, Rect
from gamedrill.paper.pictures import Picture, resized, within
from inputs.errors import InputError

# Pixels to the millimetre on a straightened page.
SCALE = 6
# The least that is read, in pixels to the millimetre. It leaves room for a page that was shrunk and scanned at 150 dpi.
_COARSEST = 4
# How far, in millimetres, the QR code may lie from where the corner marks put it.
_MISFIT = 3
# Anything dark and wider than this, in millimetres, is taken for shadow.
_WIDEST_MARK = 10


class Sighting(NamedTuple):
    """A QR code, with its corners in the picture, clockwise from its own top left."""

    code: PageCode
    corners: Picture


class Straight(NamedTuple):
    """A page at `SCALE`.

    `ink` runs from 0 for paper to about 1 for print. `light` is the paper's own brightness, and is 0 off the picture.
    """

    picture: Picture
    ink: Picture
    light: Picture


def find_code(picture: Picture) -> Sighting | None:
    for version in _versions(picture):
        found = {}
        for barcode in zxingcpp.read_barcodes(version, formats=zxingcpp.BarcodeFormats(zxingcpp.BarcodeFormat.QRCode)):
            if code := PageCode.parse(barcode.text):
                at = barcode.position
                corners = [(each.x, each.y) for each in (at.top_left, at.top_right, at.bottom_right, at.bottom_left)]
                found[code] = np.array(corners, np.float32) * (picture.shape[1] / version.shape[1])
        if len(found) > 1:
            raise InputError("The picture shows more than one page. Scan each page by itself.")
        if found:
            return Sighting(*found.popitem())
    return None


def is_blank(picture: Picture) -> bool:
    """Say whether it is bare paper, apart from dust and from its very edges. A thumbnail cannot show that."""
    if min(picture.shape) < 300:
        return False
    small = cv2.GaussianBlur(within(picture, 1100), (0, 0), 0.8)
    margin = min(small.shape) // 30
    inner = np.s_[margin : small.shape[0] - margin, margin : small.shape[1] - margin]
    marked = (_evened(small, 40)[inner] < 215).astype(np.uint8)
    sizes = cv2.connectedComponentsWithStats(marked)[2][1:, cv2.CC_STAT_AREA]
    return bool(np.percentile(small[inner], 1) > 150 and sizes[sizes > 20].sum() < 60)


def straighten(picture: Picture, sighting: Sighting, layout: PageLayout) -> Straight:
    scale = float(np.sqrt(cv2.contourArea(sighting.corners) / (layout.code.width * layout.code.height)))
    if scale < _COARSEST:
        raise InputError("The page is too small in the picture to be read reliably. Scan it at 150 dpi or more.")
    shrink = min(1, 1.2 * SCALE / scale)
    picture = resized(picture, shrink) if shrink < 1 else picture
    view = _view(_squares(picture, layout.corners[0].width * scale * shrink), sighting.corners * shrink, layout)
    # A pixel's centre lies half a pixel from its corner.
    view = view @ np.array([(1, 0, 0.5), (0, 1, 0.5), (0, 0, SCALE)])
    size = [round(side * SCALE) for side in layout.size]
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    page = cv2.warpPerspective(picture, view, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)
    is_seen = cv2.warpPerspective(np.ones_like(picture), view, size, flags=cv2.WARP_INVERSE_MAP)
    light = _paper(page, _WIDEST_MARK * SCALE) * is_seen
    even = cv2.divide(page, light, scale=255)
    even[is_seen == 0] = 255
    black = np.clip(np.median([np.median(cut(even, corner, -1)) for corner in layout.corners]), 0, 100)
    return Straight(even, (255 - even) * np.float32(1 / (255 - black)), light)


def cut(page: Picture, rect: Rect, margin: float = 0) -> Picture:
    """Give that part of a straightened page, with a margin in millimetres."""
    left, top, right, bottom = (
        max(0, round(edge * SCALE))
        for edge in (rect.x - margin, rect.y - margin, rect.right + margin, rect.bottom + margin)
    )
    return page[top:bottom, left:right]


def _versions(picture: Picture) -> Iterator[Picture]:
    """Give the picture, and then retouchings of it in which a poor QR code may be read."""
    yield picture
    even = _evened(picture, max(picture.shape) // 25)
    soft = cv2.GaussianBlur(even, (0, 0), 1.2)
    yield soft
    sharp = cv2.addWeighted(even, 2.5, soft, -1.5, 0)
    yield sharp
    yield resized(sharp, 1.5)
    yield resized(even, 0.7)


def _paper(picture: Picture, widest_mark: float) -> Picture:
    """Estimate how bright the bare paper is at each place. This keeps the edges of shadows."""
    side = int(widest_mark / 4) | 1
    bare = cv2.morphologyEx(cv2.blur(resized(picture, 1 / 4), (2, 2)), cv2.MORPH_CLOSE, np.ones((side, side), np.uint8))
    return cv2.resize(bare, picture.shape[::-1])


def _evened(picture: Picture, widest_mark: float) -> Picture:
    return cv2.divide(picture, _paper(picture, widest_mark), scale=255)


def _squares(picture: Picture, side: float) -> Picture:
    """Find the centres of the solid squares of about that side."""
    dark: Picture = (cv2.blur(_evened(picture, 2.2 * side), (3, 3)) < 150).astype(np.uint8)
    # This parts a square from any stroke that touches it.
    thin = int(side / 5) | 1
    dark = cv2.morphologyEx(dark, cv2.MORPH_OPEN, np.ones((thin, thin), np.uint8))
    centres = []
    for outline in cv2.findContours(dark, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
        centre, sides, _ = cv2.minAreaRect(outline)
        is_square = 0.55 * side < min(sides) and max(sides) < min(1.7 * side, 1.5 * min(sides))
        if is_square and cv2.contourArea(outline) > 0.82 * sides[0] * sides[1]:
            centres.append(centre)
    return np.array(centres, np.float32).reshape(-1, 2)


def _view(squares: Picture, code: Picture, layout: PageLayout) -> Picture:
    """Find the map from millimetres to pixels. One corner may be missing, as under a staple."""
    at = layout.code
    printed = np.array([(at.x, at.y), (at.right, at.y), (at.right, at.bottom), (at.x, at.bottom)], np.float32)
    marks = np.array(layout.corner_centres, np.float32)
    rough = np.linalg.lstsq(np.column_stack([printed, np.ones(4)]), code)[0]
    squares = squares[[cv2.pointPolygonTest(code, (float(x), float(y)), False) < 0 for x, y in squares]]
    middle, nearest = np.append(marks.mean(axis=0), 1) @ rough, []
    for mark in marks:
        expected = np.append(mark, 1) @ rough
        distances = np.linalg.norm(squares - expected, axis=1)
        near = np.flatnonzero(distances < 0.45 * np.linalg.norm(expected - code.mean(axis=0)))
        # In a slanted photo, filled bubbles may lie nearer to that place than the corner, but not farther out.
        outermost = near[np.argsort(squares[near] @ (middle - expected))[:2]]
        nearest.append(squares[np.union1d(near[np.argsort(distances[near])[:2]], outermost)])

    def misfit(view: Picture) -> float:
        back = cv2.perspectiveTransform(code[None].astype(np.float32), np.linalg.pinv(view))[0]
        return float(np.nan_to_num(np.linalg.norm(back - printed, axis=1).max(), nan=np.inf))

    whole = [cv2.getPerspectiveTransform(marks, np.array(chosen)) for chosen in product(*nearest)]
    # Three corners cannot show perspective, so those must fit better.
    flat = [
        np.vstack([cv2.getAffineTransform(np.delete(marks, missing, axis=0), np.array(chosen)), (0, 0, 1)])
        for missing in range(4)
        for chosen in product(*nearest[:missing], *nearest[missing + 1 :])
    ]
    for views, limit in ((whole, _MISFIT), (flat, _MISFIT / 3)):
        if views and misfit(best := min(views, key=misfit)) < limit:
            return best
    raise InputError(
        "The black squares in the page's corners could not be found. Lay the page flat, and scan all of it again."
    )
