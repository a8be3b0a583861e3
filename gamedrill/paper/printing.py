"""A class's answer sheets as PDFs: blank for the printer, and with the model answers filled in."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from msgspec.structs import replace

from gamedrill.paper.arranging import Asked, Page, Stationery, arranged
from gamedrill.paper.blocks import RADIUS
from gamedrill.paper.layout import PageCode, PageLayout, Point, Rect
from gamedrill.render import pdf, typst
from gamedrill.render.joining import join
from gamedrill.render.symbols import answer_spans
from generator.problems.style import ID_CHARACTERS, Style
from generator.prose.templating import Templates
from grader.answers.paper import PaperForm
from grader.digests import digest
from grader.issued.sheets import Issued, Sheet
from grader.judges.on_paper import box_for, filled_for, fits, form_of
from grader.marking import Part
from grader.parallel import Mapper, in_turn
from inputs.phrasing import listed

_TEMPLATE = "paper/answer-sheet.typ"
_BOXED = (
    "On the answer sheets, every student gets a box instead of bubbles for {}, and a person has to mark what is "
    "written there. Either some student's answer does not fit the bubbles, or the bubbles do not fit on a page."
)
_FIRST_SAMPLE_ID = 123_456_789


class Printed(NamedTuple):
    """`layouts` has those of the pages by their digests. The build has to keep them, or the pages cannot be read."""

    layouts: dict[str, PageLayout]
    warnings: list[str]


class _Key(NamedTuple):
    """What the key adds to a page: the bubbles that are filled, and the answers in the boxes."""

    student_id: str
    filled: list[Point]
    written: list[tuple[Rect, str]]


def print_sheets(
    issued: Issued,
    blank: Path,
    key: Path,
    id_pattern: str = Style.id_pattern,
    mapper: Mapper = in_turn,
    boxed: frozenset[str] | None = None,
) -> Printed:
    """Write every current sheet's pages into the files `blank` and `key`. A caller may know the `boxed` parts."""
    sheets, common = issued.current_sheets, replace(issued, sheets=())
    boxed = boxed_parts(issued, id_pattern, mapper) if boxed is None else boxed
    printer = _Printer(common, _stationery(issued, id_pattern), boxed)
    layouts: dict[str, PageLayout] = {}
    with TemporaryDirectory(prefix="gamedrill-") as folder:
        blanks, keys = ([Path(folder, f"{kind}{n}.pdf") for n in range(len(sheets))] for kind in ("blank", "key"))
        for index, printed in enumerate(mapper(printer, list(enumerate(sheets)), "Writing answer sheets")):
            blanks[index].write_bytes(printed[0])
            keys[index].write_bytes(printed[1])
            layouts |= printed[2]
        join(blanks, blank)
        join(keys, key)
    numbers = [part.number for part, _ in _parts(common, sheets[0]) if part.name in printer.boxed]
    return Printed(layouts, [_BOXED.format(listed(numbers))] if numbers else [])


def boxed_parts(issued: Issued, id_pattern: str = Style.id_pattern, mapper: Mapper = in_turn) -> frozenset[str]:
    """Name the parts that get a box on every sheet, because their bubbles would not do for some student."""
    unfit = partial(_unfit_for_bubbles, replace(issued, sheets=()), _stationery(issued, id_pattern))
    return frozenset[str]().union(*mapper(unfit, issued.current_sheets, "Planning answer sheets"))


def _stationery(issued: Issued, id_pattern: str) -> Stationery:
    return Stationery(issued.paper, id_pattern if issued.in_versions else "", digest(issued.seed_digest))


def _parts(issued: Issued, sheet: Sheet, boxed: Collection[str] = ()) -> Iterator[tuple[Part, PaperForm]]:
    """Give the parts that are asked, each with its form. A box has the lines that the instructor set, if she did."""
    outlines = {f"{problem.id}.{part.id}": part for problem in issued.current_outlines for part in problem.parts}
    for part in issued.paper_of(sheet).parts:
        if not outlines[part.name].dropped:
            form = box_for(part.question) if part.name in boxed else form_of(part.question)
            yield part, form if form.grids else replace(form, lines=outlines[part.name].lines or form.lines)


def _unfit_for_bubbles(issued: Issued, stationery: Stationery, sheet: Sheet) -> set[str]:
    return {part.name for part, form in _parts(issued, sheet) if not (stationery.holds(form) and fits(part.question))}


@dataclass(frozen=True)
class _Printer:
    """The `boxed` parts have a box on every sheet, so that no student's box tells her anything about her key."""

    issued: Issued
    stationery: Stationery
    boxed: frozenset[str]

    def __call__(self, numbered: tuple[int, Sheet]) -> tuple[bytes, bytes, dict[str, PageLayout]]:
        """Give one sheet's blank pages, its key and its layouts."""
        from gamedrill.paper.imprints import imprints

        index, sheet = numbered
        parts = list(_parts(self.issued, sheet, self.boxed))
        asked = tuple(Asked(part.name, part.number, form) for part, form in parts)
        pages = arranged(asked, self.stationery)
        sheet_id, digests = self.issued.paper_of(sheet).sheet_id, [page.layout.digest for page in pages]
        codes = [PageCode(self.issued.id, sheet_id, n, len(pages), each) for n, each in enumerate(digests, 1)]
        by_name, sample_id = {part.name: part for part, _ in parts}, _sample_id(self.stationery.id_pattern, index)
        keys = [_key(page.layout, by_name, sample_id) for page in pages]
        blank = self._pdf(sheet, pages, codes, [])
        layouts = {
            each: replace(page.layout, imprint=imprint)
            for each, page, imprint in zip(digests, pages, imprints(blank), strict=True)
        }
        return blank, self._pdf(sheet, pages, codes, keys), layouts

    def _pdf(self, sheet: Sheet, pages: tuple[Page, ...], codes: list[PageCode], keys: list[_Key]) -> bytes:
        drawn = [_qr(replace(code, is_key=bool(keys))) for code in codes]
        values = {"issued": self.issued, "sheet": sheet, "pages": pages, "codes": drawn, "keys": keys}
        source = Templates({}).render(_TEMPLATE, _finalize, typeset=answer_spans, radius=RADIUS, **values)
        return pdf.compiled(source)


def _finalize(value: object) -> str:
    """Print a position, a rectangle or a row of positions as Typst's numbers, and anything else as sheets do."""
    if isinstance(value, Rect):
        value = value.x, value.y, value.width, value.height
    if isinstance(value, tuple) and value and isinstance(value[0], float):
        return f"({''.join(f'{each:.2f},' for each in value)})"
    return f"{value:.2f}" if isinstance(value, float) else typst.finalize(value)


def _qr(code: PageCode) -> str:
    """Draw the QR code as SVG."""
    import zxingcpp

    barcode = zxingcpp.create_barcode(code.text(), zxingcpp.BarcodeFormat.QRCode, ec_level="M")
    return str(barcode.to_svg(add_quiet_zones=False))


def _sample_id(pattern: str, index: int) -> str:
    """Make up an id of that pattern, and another for each `index`."""
    number, characters = _FIRST_SAMPLE_ID + index, ""
    for mark in reversed(pattern):
        number, last = divmod(number, len(ID_CHARACTERS[mark]))
        characters = ID_CHARACTERS[mark][last] + characters
    return characters


def _key(layout: PageLayout, parts: Mapping[str, Part], sample_id: str) -> _Key:
    places = layout.id_grid.places if layout.id_grid else ()
    key = _Key(sample_id, [place[character] for place, character in zip(places, sample_id, strict=True)], [])
    for area in layout.areas:
        question = parts[area.part].question
        if area.box:
            key.written.append((area.box, question.model_answer))
            continue
        filled = filled_for(question, question.model_answer)
        assert filled is not None
        for bubbles, cells in zip(area.bubbles, filled, strict=True):
            key.filled.extend((bubbles.xs[column], bubbles.ys[row]) for row, column in sorted(cells))
    return key
