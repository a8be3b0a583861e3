"""`build --format scan`, judged by pictures of its pages."""

from contextlib import closing

import numpy as np
import pypdf
import pypdfium2
import pytest
import zxingcpp
from msgspec.structs import replace

from gamedrill.commands.banks import bank_text
from gamedrill.output.builds import read_build
from gamedrill.paper import ANSWER_SHEETS, ANSWER_SHEETS_KEY, LAYOUTS, printing
from gamedrill.paper.layout import PageCode
from gamedrill.paper.scanning import read_scan
from gamedrill.paper.stored import read_layouts
from grader.judges.on_paper import filled_for, text_of
from grader.marking import mark_parts
from tests.support import DRAWN, FIXED, HEAD, ROSTER, run, snapshot

PIXELS = 150 / 25.4
LARGER = DRAWN + 'size = "5x5"\n'
ESSAY = '[[problem]]\nid = "why"\nstory = "Think."\n[[problem.written]]\nid = "q"\nprompt = "Why?"\nlines = 6\n'


@pytest.fixture
def build(tmp_path):
    def built(*options, text=HEAD + DRAWN, roster=ROSTER, formats="scan", out="out", status=0):
        (tmp_path / "hw.toml").write_text(text, "utf-8")
        (tmp_path / "roster.csv").write_text(roster, "utf-8")
        options += () if "--versions" in options else ("--roster", tmp_path / "roster.csv")
        result = run(
            "build", tmp_path / "hw.toml", "--out", tmp_path / out, "--format", formats, *options, status=status
        )
        built.said = " ".join(result.output.split())
        return tmp_path / out

    return built


def pages_of(folder, file=ANSWER_SHEETS):
    """Give each printed page's code, layout and picture at 150 dpi."""
    with closing(pypdfium2.PdfDocument(folder / file)) as document:
        pictures = [np.array(each.render(scale=150 / 72).to_pil().convert("RGB")) for each in document]
    assert all((picture == picture[..., :1]).all() for picture in pictures), "it has colour"
    printed = [picture[..., 0].copy() for picture in pictures if picture.min() < 255]
    codes = [PageCode.parse(zxingcpp.read_barcode(picture).text) for picture in printed]
    return [(code, read_layouts(folder)[code.layout], picture) for code, picture in zip(codes, printed, strict=True)]


def is_dark(picture, centre):
    x, y = (round(each * PIXELS) for each in centre)
    return picture[y - 8 : y + 9, x - 8 : x + 9].mean() < 20


def filled_on(picture, area):
    return tuple(
        frozenset((r, c) for r, row in enumerate(grid.centres) for c, at in enumerate(row) if is_dark(picture, at))
        for grid in area.bubbles
    )


def has_writing(picture, box):
    left, top, right, bottom = (round(each * PIXELS) for each in (box.x + 1, box.y + 1, box.right - 1, box.bottom - 1))
    return picture[top:bottom, left:right].min() < 255


def test_pages_come_in_the_rosters_order_and_the_key_has_each_students_answers(build):
    out = build(roster="student_id,name\ns9,Last\ns1,First\n")
    papers = {paper.sheet_id: paper for paper in read_build(out).papers().papers}
    blanks, keys = pages_of(out), pages_of(out, ANSWER_SHEETS_KEY)
    assert [papers[code.sheet].student.id for code, _, _ in blanks] == ["s9", "s1"] and not (out / "students").exists()
    for (code, layout, blank), (key_code, _, key) in zip(blanks, keys, strict=True):
        assert (key_code, layout.digest, layout.id_grid) == (replace(code, is_key=True), code.layout, None)
        assert not code.is_key
        assert all(is_dark(blank, centre) for centre in layout.corner_centres)
        for area, part in zip(layout.areas, papers[code.sheet].parts, strict=True):
            assert area.part == part.name and not any(filled_on(blank, area))
            if area.box:
                assert (has_writing(blank, area.box), has_writing(key, area.box)) == (False, True)
            else:
                assert filled_on(key, area) == filled_for(part.question, part.question.model_answer)


def test_versions_have_an_id_on_every_page_and_the_key_a_sample_for_each(build):
    essays = "".join(ESSAY.replace("why", f"why{n}") for n in range(3))
    out = build("--versions", 2, text=HEAD + '[style]\nid_pattern = "A0x"\npaper = "a4"\n' + essays)
    found = []
    for code, layout, picture in pages_of(out, ANSWER_SHEETS_KEY):
        places = layout.id_grid.places
        assert (layout.size, list(map(len, places))) == ((210, 297), [26, 10, 36])
        assert {area.form.lines for area in layout.areas} == {6}
        sample = "".join(character for place in places for character, at in place.items() if is_dark(picture, at))
        found.append((code.sheet, code.page, code.pages, sample))
    assert found == [("A", 1, 2, "V59"), ("A", 2, 2, "V59"), ("B", 1, 2, "V5A"), ("B", 2, 2, "V5A")]


@pytest.mark.parametrize(
    ("pattern", "said"), [('"s001"', "0 for each digit"), (9, "0 for each"), ('"XXXXXXXX"', "do not fit")]
)
def test_an_id_pattern_that_cannot_be_printed_is_refused(build, pattern, said):
    build("--versions", 1, text=f"{HEAD}[style]\nid_pattern = {pattern}\n{DRAWN}", status=2)
    assert said in build.said and "id_pattern" in build.said


def test_one_key_that_does_not_fit_gives_everyone_a_box(build, monkeypatch):
    out = build()
    parts = read_build(out).papers().papers[1].parts
    unfit = next(parts[n] for n, area in enumerate(pages_of(out)[1][1].areas) if area.bubbles)
    monkeypatch.setattr(printing, "fits", lambda question: question != unfit.question)
    areas = [area for _, layout, _ in pages_of(build()) for area in layout.areas if area.part == unfit.name]
    assert (
        len(areas) == 3
        and all(area.box for area in areas)
        and f"box instead of bubbles for {unfit.number}," in build.said
    )


def test_users_text_stays_text_and_the_longest_id_still_reads(build):
    name, head = '#panic() $x$ "]*', f'id = "{"試" * 40}"\ntitle = "#panic() \\\\ ]"\nseed = "a secret"\n'
    out = build(text=head + FIXED, roster='student_id,name\ns1,"{}"\n'.format(name.replace('"', '""')))
    text = pypdf.PdfReader(out / ANSWER_SHEETS).pages[0].extract_text()
    assert name in text and "#panic() \\ ]" in text and "page 1 of 1" in text
    assert pages_of(out)[0][0].assignment == "試" * 40


def test_the_bytes_are_the_same_each_time_and_scan_is_not_a_default(build):
    assert snapshot(build() / "instructor") == snapshot(build(out="again") / "instructor")
    assert not list(build(formats="html", out="plain").glob("instructor/answer-sheet*"))


def test_a_page_that_was_printed_stays_known_after_any_rebuild(build):
    ((first, layout, _),) = pages_of(out := build("--versions", 1))
    ((second, _, _),) = pages_of(build("--versions", 1, "--force", text=HEAD + LARGER))
    assert (first.sheet, second.sheet) == ("A", "A#1")
    build("--versions", 1, text=HEAD + LARGER, formats="html")
    assert "earlier scan files" in build.said and not (out / ANSWER_SHEETS).exists()
    assert read_layouts(out)[first.layout] == layout and second.layout in read_layouts(out)


def test_pages_of_a_practice_build_or_of_another_seed_are_told_apart(build):
    real = read_layouts(build("--versions", 1))
    practice = pages_of(build("--versions", 1, "--practice", out="practice"))[0][0]
    other = pages_of(build("--versions", 1, text=HEAD.replace("secret", "next year") + DRAWN, out="other"))[0][0]
    assert practice.assignment == "hw3-practice" and not {practice.layout, other.layout} & real.keys()


@pytest.mark.parametrize(("content", "said"), [("{", "Restore it from a backup"), ('{"format": 99}', "Upgrade")])
def test_layouts_that_cannot_be_read_are_never_written_over(build, content, said):
    (build() / LAYOUTS).write_text(content)
    assert (build(status=2) / LAYOUTS).read_text() == content and said in build.said


@pytest.mark.parametrize("options", [(), ("--versions", 1)])
def test_the_midterm_takes_two_pages_and_its_key_reads_as_right(build, tmp_path, options):
    out = build(*options, text=bank_text("midterm", seed="a secret"), roster="student_id,name\ns1,One\n")
    parts = {part.name: part for part in read_build(out).papers().parts}
    pages = read_scan(out / ANSWER_SHEETS_KEY, read_layouts(out), tmp_path / "kept")
    assert [(each.fault, each.student_id) for each in pages] == [("", "123456789" if options else "")] * 2
    areas = [area for each in pages for area in each.areas]
    assert [area.part for area in areas] == list(parts) and not any(area.doubt for area in areas)
    assert all(area.is_written for area in areas if not area.filled)
    answers = {area.part: text_of(parts[area.part].question, area.filled) for area in areas if area.filled}
    marks = mark_parts(list(parts.values()), answers)
    assert len(answers) > 5 and all(marks[name].score == parts[name].points for name in answers)
