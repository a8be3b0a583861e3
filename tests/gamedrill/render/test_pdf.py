"""The PDF path: compiling, and joining sheets for the printer."""

import re
import subprocess
import sys

import pytest
import typst
from pypdf import PdfReader
from tex2typst import tex2typst

from gamedrill.render.joining import join
from gamedrill.render.pdf import compiled, compiles, quoted
from gamedrill.render.typst import spans
from grader.issued.prose import Span
from tests.support import DRAWN


def joined(folder, *sources):
    paths = [folder / f"{n}.pdf" for n in range(len(sources))]
    for path, source in zip(paths, sources, strict=True):
        path.write_bytes(compiled(source))
    join(paths, folder / "all.pdf")
    return PdfReader(folder / "all.pdf", strict=True)


@pytest.mark.parametrize(
    ("sheets", "pages"),
    [(["a", "b", "a"], ["a", "b", "a"]), (["a", "b c", "d e f"], ["a", "", "b", "c", "d", "e", "f", ""])],
)
def test_each_sheet_starts_a_leaf_if_any_has_several_pages(tmp_path, sheets, pages):
    reader = joined(tmp_path, *('#set page("a5")\n' + sheet.replace(" ", " #pagebreak() ") for sheet in sheets))
    assert [page.extract_text() for page in reader.pages] == pages
    assert {round(page.mediabox.height) for page in reader.pages} == {595}


@pytest.mark.parametrize("address", ["mailto:(a) 1 0 R", "mailto:) 1 0 R \\ ( endobj"])
def test_joining_keeps_the_links_and_images_of_a_template(tmp_path, address):
    escaped = address.replace("\\", "\\\\")
    image = '#image(bytes((0, 99, 200, 9)), format: (encoding: "luma8", width: 2, height: 2), width: 1cm)'
    source = f'#link("{escaped}")[out] #link((page: 2, x: 0pt, y: 0pt))[on] {image} #pagebreak() end'
    reader = joined(tmp_path, source, source)
    out, on = (annotation.get_object() for annotation in reader.pages[2]["/Annots"])
    assert out["/A"]["/URI"] == address
    assert on["/Dest"][0] == reader.pages[3].indirect_reference
    first, second = (list(reader.pages[n]["/Resources"]["/XObject"].values()) for n in (0, 2))
    assert first == second
    assert first[0].get_object().get_data() == bytes((0, 99, 200, 9))


def test_a_template_can_read_no_file(tmp_path, monkeypatch):
    (tmp_path / "key.txt").write_text("key")
    monkeypatch.chdir(tmp_path)
    for name in ("key.txt", "../key.txt", (tmp_path / "key.txt").as_posix()):
        assert not compiles(f"#read({quoted(name)})")


def test_a_pdf_does_not_depend_on_what_was_compiled_before(course):
    course.build(DRAWN, formats=("pdf",))
    script = (
        "import sys, pathlib; from gamedrill.output.builds import read_build; from gamedrill.render.formats import Renderer;"
        "issued = read_build(pathlib.Path(sys.argv[1]));"
        "sys.stdout.buffer.write(Renderer(issued)(issued.current_sheets[2]).solutions['pdf'])"
    )
    alone = subprocess.run([sys.executable, "-c", script, course.out], capture_output=True, check=True).stdout
    assert alone == (course.out / "instructor/solutions/s003.pdf").read_bytes()


def test_a_sheet_is_tagged_and_its_matrix_can_be_copied(course):
    course.build(DRAWN, formats=("pdf",))
    reader = PdfReader(course.out / "students/s001.pdf")
    assert "/StructTreeRoot" in reader.root_object
    assert reader.metadata.title
    assert len(re.findall(r"\d, ?\d", reader.pages[0].extract_text())) >= 9


def test_a_first_problem_longer_than_a_page_starts_under_the_title(course):
    course.build(
        DRAWN.replace("[[problem]]", '[[problem]]\nwritten = { id = "why", prompt = "Why?", lines = 25 }', 1),
        formats=("pdf",),
    )
    assert "Problem 1" in PdfReader(course.out / "students/s001.pdf").pages[0].extract_text()


@pytest.mark.parametrize(
    "tex", [r"-2p + 7(1 - p) = \frac{12}{5}q", r"0.25 \le x \ge -\frac{1}{2} \cdot 3 \times ab", "x<-1", "U(p) => (2"]
)
def test_simple_maths_is_set_as_tex2typst_would_set_it(tex):
    ours, theirs = spans((Span(tex, "maths"),)), f"${tex2typst(tex)}$"
    compiler = typst.Compiler(ignore_system_fonts=True)
    assert compiler.compile(ours.encode(), format="png") == compiler.compile(theirs.encode(), format="png")
