"""The answers on one student's scanned pages. Whatever is not beyond doubt is left to a person, with its picture."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from gamedrill.paper.layout import Area, PageLayout
from gamedrill.paper.readings import ReadArea, ReadPage
from grader.judges.on_paper import form_of, text_of
from grader.marking import Cutout, Part
from grader.reading.errors import UnreadableError
from grader.submissions.model import NOT_SCANNED, PICTURED
from inputs.phrasing import listed

_HANDWRITTEN = "This answer is written by hand."
_CHANGED = "The question's choices have changed since this page was printed."
_COPIES_DIFFER = "The page with this answer was scanned more than once, and the scans do not agree."
_ADDED = "This part was not on the answer sheet when the sheet was printed."
_NO_CODE = "The page with this answer is missing, or its QR code could not be read."

# The standard text of a clear answer, or what a person has to read.
Reading = str | Cutout


def readings_on(page: ReadPage, layout: PageLayout, parts: Mapping[str, Part]) -> dict[str, Reading]:
    """Give those of the parts that are still on the sheet."""
    read = {each.part: each for each in page.areas}
    return {
        area.part: _reading(page, area, read.get(area.part), parts[area.part])
        for area in layout.areas
        if area.part in parts
    }


def _reading(page: ReadPage, area: Area, read: ReadArea | None, part: Part) -> Reading:
    if read is None:
        return Cutout((page.picture,), page.fault)
    pictures = (read.picture or page.picture,)
    if area.form.grids and area.form != form_of(part.question):
        return Cutout(pictures, _CHANGED)
    if read.doubt or read.is_written:
        return Cutout(pictures, read.doubt or _HANDWRITTEN)
    try:
        return text_of(part.question, read.filled) if area.form.grids else ""
    except UnreadableError as error:
        return Cutout(pictures, str(error))


def transcribed(
    pages: Sequence[ReadPage], layouts: Mapping[str, PageLayout], parts: Mapping[str, Part]
) -> tuple[dict[str, str], dict[str, Cutout]]:
    """Give the answers, and the cutouts of those that a person has to read. A page may come more than once."""
    found: dict[str, list[tuple[ReadPage, Reading]]] = defaultdict(list)
    for page in pages:
        for name, reading in readings_on(page, layouts[page.code.layout], parts).items() if page.code else ():
            found[name].append((page, reading))
    answers, cutouts = {}, {}
    for name, part in parts.items():
        reading = _agreed(found[name]) if name in found else _absent(pages) if part.points else ""
        if isinstance(reading, Cutout):
            cutouts[name], answers[name] = reading, PICTURED if reading.pictures else NOT_SCANNED
        else:
            answers[name] = reading
    return answers, cutouts


def _agreed(copies: Sequence[tuple[ReadPage, Reading]]) -> Reading:
    if len({reading for _, reading in copies}) == 1:
        return copies[0][1]
    return Cutout(tuple(sorted(set(_pictures(copies)))), _COPIES_DIFFER)


def _pictures(copies: Sequence[tuple[ReadPage, Reading]]) -> Iterator[str]:
    for page, reading in copies:
        yield from reading.pictures if isinstance(reading, Cutout) else [page.picture]


def _absent(pages: Sequence[ReadPage]) -> Cutout:
    if unplaced := sorted(page.picture for page in pages if page.picture and not page.code):
        return Cutout(tuple(unplaced), _NO_CODE)
    if not (numbers := missing_pages(pages)):
        return Cutout((), _ADDED)
    lacking = f"page {numbers[0]}" if len(numbers) == 1 else f"pages {listed(list(map(str, numbers)))}"
    return Cutout((), f"The scans do not include {lacking} of this paper. Scan what is missing, or give a score.")


def missing_pages(pages: Sequence[ReadPage]) -> list[int]:
    codes = [page.code for page in pages if page.code]
    return sorted(set(range(1, max((code.pages for code in codes), default=1) + 1)) - {code.page for code in codes})
