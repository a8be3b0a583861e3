import io
import struct
import subprocess
import sys
import zlib

import cv2
import numpy as np
import pytest
from PIL import Image

import gamedrill
from gamedrill.paper.layout import Rect
from gamedrill.paper.locating import find_code
from gamedrill.paper.pictures import as_jpeg, resized
from gamedrill.paper.scanning import is_scan, read_scan, read_scans, starts_like_scan
from gamedrill.paper.simulation import DEVICES, SCALE, UNCLEAR, Hand, as_pdf, printed, scanned
from gamedrill.paper.stored import read_layouts
from grader.parallel import in_turn

ASSIGNMENT = """
id = "exam"
title = "Exam"
seed = "a seed for the tests of scanning"

[[problem]]
id = "nash"
family = "equilibria"

[[problem.written]]
id = "why"
prompt = "Explain why."
lines = 2

[[problem]]
id = "saddle"
family = "saddle"
"""
HEIC = b"\0\0\0\x18ftypheic\0\0\0\0mif1heic"


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    folder = tmp_path_factory.mktemp("scanning")
    (folder / "exam.toml").write_text(ASSIGNMENT)
    gamedrill.build(gamedrill.load(folder / "exam.toml"), folder / "build", versions=2, formats=["scan"])
    return folder / "build"


@pytest.fixture(scope="module")
def layouts(build):
    return read_layouts(build)


@pytest.fixture
def page(build):
    return printed(build / "instructor/answer-sheets.pdf", 1)


@pytest.fixture
def layout(page, layouts):
    return layouts[find_code(page).code.layout]


@pytest.fixture
def read(layouts, tmp_path):
    return lambda picture: read_scan(as_jpeg(picture, 80), layouts, tmp_path)[0]


@pytest.fixture
def cells(layout):
    return next(area for area in layout.areas if area.bubbles and area.form.grids[0].rule == "any")


@pytest.fixture
def boxed(layout):
    return next(area for area in layout.areas if area.box)


def of(page, area):
    return next(each for each in page.areas if each.part == area.part)


def doubted(page):
    assert not page.fault
    return [area.part for area in page.areas if area.doubt]


def paint(page, rect, grey):
    page[int(rect.y * SCALE) : int(rect.bottom * SCALE), int(rect.x * SCALE) : int(rect.right * SCALE)] = grey


def saved(kind, *images, **options):
    file = io.BytesIO()
    images[0].save(file, kind, save_all=len(images) > 1, append_images=images[1:], **options)
    return file.getvalue()


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("tool", ["pencil", "pen"])
def test_clear_marks_are_read(page, layout, read, device, tool):
    answers = {
        area.part: tuple(frozenset({(len(grid.rows) - 1, len(grid.columns) - 1)}) for grid in area.form.grids)
        for area in layout.areas
    }
    Hand(1, tool).fill_in(page, layout, answers, "2048135")
    result = read(scanned(page, len(tool), device))
    assert {area.part: area.filled for area in result.areas} == answers
    assert (result.student_id, result.id_doubt, doubted(result)) == ("2048135", "", [])
    assert not any(area.is_written or area.picture for area in result.areas)


@pytest.mark.parametrize("kind", UNCLEAR)
def test_an_unclear_mark_is_doubted_with_its_picture(page, cells, read, kind, tmp_path):
    hand, bubbles = Hand(2), cells.bubbles[0]
    hand.fill(page, bubbles.centres[0][0], bubbles.radius)
    hand.mark_unclearly(page, bubbles.centres[1][1], bubbles.radius, kind)
    result = read(page)
    assert doubted(result) == [cells.part]
    assert cv2.imread(str(tmp_path / of(result, cells).picture)).min() < 150


def test_more_marks_than_the_rule_allows_are_doubted(page, layout, read):
    area = next(area for area in layout.areas if area.bubbles and area.form.grids[-1].rule == "one-in-a-column")
    Hand(3).fill_in(page, layout, {area.part: (*[frozenset()] * (len(area.bubbles) - 1), frozenset({(2, 1), (3, 1)}))})
    assert "More than one bubble" in of(read(page), area).doubt


def test_writing_beside_empty_bubbles_is_doubted(page, cells, read):
    bubbles = cells.bubbles[0]
    Hand(4).write(page, Rect(bubbles.xs[-1] + 2, bubbles.ys[0], 16, 10), "none")
    assert doubted(read(page)) == [cells.part]


@pytest.mark.parametrize("device", DEVICES)
def test_a_small_answer_beside_a_heading_is_seen(page, layout, read, device):
    assert not any(area.doubt or area.is_written for area in read(scanned(page, 9, device)).areas)
    for area in layout.areas:
        Hand(9, "pen").write(page, Rect(area.rect.right - 14, area.rect.y + 3.4, 16, 7), "3/4")
    areas = read(scanned(page, 9, device)).areas
    assert [bool(area.doubt or area.is_written) for area in areas] == [True] * len(layout.areas)


def test_a_ring_around_a_label_is_doubted(page, cells, read):
    bubbles = cells.bubbles[0]
    cv2.circle(page, (int((bubbles.xs[0] - 6.5) * SCALE), int(bubbles.ys[1] * SCALE)), 3 * SCALE, 100, 3)
    assert doubted(read(page)) == [cells.part]


@pytest.mark.parametrize("grey", [255, 60])
def test_a_covered_area_is_never_blank(page, cells, boxed, read, grey):
    x, y = cells.bubbles[0].centres[1][1]
    paint(page, Rect(x - 2.7, y - 2.7, 5.4, 5.4), grey)
    paint(page, Rect(boxed.box.x + 10, boxed.box.y - 4, 20, 15), grey)
    assert doubted(read(page)) == [cells.part, boxed.part]


@pytest.mark.parametrize(("millimetres", "is_doubted"), [(1.5, False), (3, True), (5.6, True)])
def test_bubbles_are_followed_a_little_way_and_doubted_beyond(page, layout, cells, read, millimetres, is_doubted):
    Hand(5).fill_in(page, layout, {cells.part: (frozenset({(1, 1)}),)})
    rows = page[int((cells.rect.y - 1) * SCALE) :][: int((cells.rect.height + 2) * SCALE)]
    rows[:] = np.roll(rows, round(millimetres * SCALE), axis=1)
    area = of(read(page), cells)
    assert area.doubt if is_doubted else (area.filled[0], area.doubt) == ({(1, 1)}, "")


def test_a_single_digit_in_a_box_is_seen(page, boxed, read):
    Hand(6).write(page, boxed.box, "1")
    area = of(read(scanned(page, 6)), boxed)
    assert area.is_written
    assert area.picture


@pytest.mark.parametrize(
    ("marks", "student_id", "doubt"),
    [
        ([], "", "No bubble"),
        ([(0, "1"), (2, "3")], "1?3", "in the middle"),
        ([(0, "1"), (1, "2"), (1, "7")], "1?", "In position 2 of the id, more than one"),
    ],
)
def test_an_id_is_never_guessed(page, layout, read, marks, student_id, doubt):
    for place, character in marks:
        Hand(7).fill(page, layout.id_grid.places[place][character], layout.id_grid.radius)
    result = read(page)
    assert result.student_id == student_id
    assert doubt in result.id_doubt


def test_one_corner_may_be_lost_but_not_two(page, layout, read):
    paint(page, Rect(0, 0, 20, 20), 255)
    assert doubted(read(page)) == []
    result = read(page[: int(layout.corners[2].y * SCALE)])
    assert "corners" in result.fault
    assert result.code
    assert result.picture


def test_the_key_is_read_from_our_own_pdf(build, layouts, tmp_path):
    pages = read_scan(build / "instructor/answer-sheets-key.pdf", layouts, tmp_path)
    assert pages[0].student_id == "123456789"
    assert not any(map(doubted, pages))
    assert all(any(area.filled) for page in pages for area in page.areas if area.filled)


def test_every_page_of_a_file_is_accounted_for(page, layouts, tmp_path):
    white = np.full_like(page, 255)
    notes = white.copy()
    Hand(8).write(notes, Rect(50, 90, 60, 20), "see over")
    first, back, other = read_scan(as_pdf([page, scanned(white, 1), notes]), layouts, tmp_path)
    assert (first.number, first.code.page, first.fault) == (1, 1, "")
    assert (back.number, back.is_blank, back.fault) == (2, True, "")
    assert (other.number, other.is_blank) == (3, False)
    assert "QR code" in other.fault


def test_two_pages_in_one_picture_and_a_coarse_picture_are_refused(build, page, read):
    second = printed(build / "instructor/answer-sheets.pdf", 2)
    assert "more than one page" in read(np.hstack([page, second])).fault
    assert "150 dpi" in read(resized(page, 3.6 / SCALE)).fault
    assert read(page[:2, :2]).fault


def test_pictures_of_any_depth_are_read(page, layouts, tmp_path):
    on_glass = Image.fromarray(np.dstack([np.zeros_like(page), 255 - page]))
    files = [
        saved("PNG", Image.fromarray(page.astype(np.uint16) * 257), compress_level=1),
        saved("PNG", on_glass, compress_level=1),
        saved("JPEG", Image.fromarray(page).convert("CMYK")),
        saved("TIFF", *[Image.fromarray(page > 200)] * 2, compression="group4"),
    ]
    pages = read_scans(iter(files), layouts, tmp_path)
    assert [[doubted(each) for each in file] for file in pages] == [[[]], [[]], [[]], [[], []]]


def test_damage_is_a_fault_of_that_file_or_page_alone(page, layouts, tmp_path):
    jpeg, pdf, tiff = as_jpeg(page, 70), as_pdf([page]), saved("TIFF", *[Image.fromarray(page)] * 3)
    spoilt = pdf.replace(jpeg, bytes(len(jpeg)))
    files = [jpeg[:9000], pdf[:900], spoilt, HEIC, b"", tmp_path / "gone.png", tiff[: len(tiff) // 2], jpeg]
    *broken, halved, [whole] = read_scans(files, layouts, tmp_path)
    for [each], words in zip(broken, ["damaged"] * 3 + ["Export it as JPEG", "not a PDF", "opened"], strict=True):
        assert words in each.fault
    assert [bool(each.fault) for each in halved] == [False, True, True]
    assert whole.areas


@pytest.mark.parametrize("side", [8_000, 100_000])
def test_a_huge_picture_is_refused_by_its_header(layouts, tmp_path, side):
    small = saved("PNG", Image.new("L", (1, 1)))
    header = b"IHDR" + struct.pack(">II", side, side) + small[24:29]
    [page] = read_scan(small[:12] + header + struct.pack(">I", zlib.crc32(header)) + small[33:], layouts, tmp_path)
    assert "60 million pixels" in page.fault


def test_a_file_is_read_again_only_if_its_layout_or_a_picture_has_come_or_gone(page, layouts, tmp_path):
    jobs, file = [], as_jpeg(page, 70)

    def mapper(job, items, description):
        jobs.append(items)
        return in_turn(job, items, description)

    assert "not printed from this build" in read_scan(file, {}, tmp_path, mapper)[0].fault
    first = read_scan(file, layouts, tmp_path, mapper)
    assert first[0].areas
    assert (read_scan(file, layouts, tmp_path, mapper), len(jobs)) == (first, 2)
    (tmp_path / first[0].picture).unlink()
    assert (read_scan(file, layouts, tmp_path, mapper), len(jobs)) == (first, 3)


def test_scans_are_told_by_their_bytes_without_the_libraries(tmp_path):
    (tmp_path / "answers.png").write_text("1a: Up")
    (tmp_path / "photo").write_bytes(HEIC)
    assert [is_scan(tmp_path / name) for name in ("answers.png", "photo", "gone")] == [False, True, False]
    assert starts_like_scan(b"%PDF-1.4")
    code = "import sys, gamedrill.paper.scanning; print({'cv2', 'numpy', 'pypdfium2'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
