import json
import re
import shutil
import subprocess
from html import escape
from itertools import combinations

import pytest
from pypdf import PdfReader

import gamedrill
from gamedrill import InputError
from gamedrill.render import html, latex, typst
from gamedrill.render.drawing import spans_width
from gamedrill.render.layouts import drawing_of
from generator.prose import maths
from grader.issued.prose import Span, TreeFigure
from solver.formats.json_trees import tree_from_json
from tests.built_in import bank_named
from tests.support import DRAWN, ENTRY, HEAD, ROSTER, answer_file, run

ALL = ("html", "tex", "pdf")
NAME = "A_B & O'Neil #1 50%"
HOSTILE = r"""<script>alert(1)</script> \input{x} #panic("x") ]} {{7*7}} << 7*7 >> ~^ // "q" --- @a"""
STORY = "**Costs** are $5 or $10, and $p_1 < \\frac{1}{2}$.\n\n1. [one]\n   - nested\n2. `two`\n\n" + HOSTILE
AWKWARD = f"""
course = {json.dumps(HOSTILE)}
instructions = {json.dumps(STORY)}
[style]
row_player = {json.dumps(NAME)}
column_player = "<b>Émile</b>"
paper = "a4"
cells = "corner"
[deadline]
due = 2026-03-02T23:59:00
[[problem]]
id = "own_1"
family = "dominance"
title = {json.dumps(HOSTILE)}
story = {json.dumps(STORY)}
parts = ["dominated", "steps", "solution", "payoffs"]
game = {{ rows = ["a & <i>", "#x \\\\y"], cols = ["50% off", "*β*"], row_payoffs = [["1/3", -2], [1, 0.5]], col_payoffs = [[1, 2], [3, 4]] }}
[[problem.written]]
id = "why"
prompt = {json.dumps(STORY)}
answer = "Since $x^2 > 0$."
[[problem]]
id = "big"
family = "equilibria"
parts = ["best_responses", "equilibria"]
size = "10x10"
payoffs = "-100..100"
marking.all_or_nothing = true
"""
AWKWARD_ROSTER = f"student_id,name\ns001,{NAME}\ns002,Łukasz 李雷 Nguyễn \U0010fffd\U00016a40\n"


def pdf_text(path):
    return " ".join(" ".join(page.extract_text() for page in PdfReader(path).pages).split())


def pdflatex(source, folder):
    if not shutil.which("pdflatex"):
        pytest.skip("pdflatex is not installed")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", source]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout[-1500:]
    assert "Overfull \\vbox" not in done.stdout
    return folder / source.with_suffix(".pdf").name


@pytest.mark.parametrize("bank", ["starter", "midterm"])
def test_a_homework_and_an_exam_compile_with_pdflatex(course, bank):
    gamedrill.build(bank_named(bank), course.out, roster=course.write("r.csv", "student_id\ns1"), formats=["tex"])
    assert "Answer:" not in pdf_text(pdflatex(course.out / "students/s1.tex", course.folder))
    assert "Answer:" in pdf_text(pdflatex(course.out / "instructor/solutions/s1.tex", course.folder))


@pytest.mark.parametrize("bank", ["starter", "midterm"])
def test_each_sheet_starts_on_a_fresh_leaf_of_the_file_for_printing(course, bank):
    gamedrill.build(bank_named(bank), course.out, roster=course.write("r.csv", ROSTER), formats=["pdf"])
    pages = [len(PdfReader(course.out / f"students/s00{n}.pdf").pages) for n in (1, 2, 3)]
    assert len(PdfReader(course.out / "instructor/all-sheets.pdf").pages) == sum(n + n % 2 for n in pages)


def test_a_problem_longer_than_a_page_still_keeps_its_statement_with_its_matrix(course):
    long = DRAWN + 'size = "10x10"\nstyle.cells = "corner"\nwritten = { id = "why", prompt = "Why?", lines = 25 }'
    course.build(long, formats=("pdf",))
    (page,) = [
        text
        for page in PdfReader(course.out / "students/s001.pdf").pages
        if "Problem 2" in (text := page.extract_text())
    ]
    assert len(re.findall(r"\d", page.partition("Problem 2")[2])) > 200


@pytest.mark.parametrize(
    "options", [{"leaves": 16}, {"leaves": 9}, {"shape": "centipede", "leaves": 10}, {"shape": "entry"}]
)
def test_no_two_labels_of_a_tree_overlap(options):
    for problem in gamedrill.generate("backward-induction", options | {"payoffs": "-20..20"}, count=6):
        drawing = drawing_of(TreeFigure(tree_from_json(problem["tree"]), ("Row", "Column")))
        boxes = [(t.x - t.anchor * spans_width(t.spans), spans_width(t.spans), t.y) for t in drawing.texts]
        assert all(x >= 0 and x + width <= drawing.width and 0.4 < y < drawing.height for x, width, y in boxes)
        for (x, width, y), (other_x, other_width, other_y) in combinations(boxes, 2):
            assert abs(y - other_y) >= 1 or x + width <= other_x or other_x + other_width <= x


def test_a_tree_is_also_told_in_words(course):
    course.write("entry.json", json.dumps(ENTRY).replace("Fight", "<b>Fight"))
    course.build('[[problem]]\nid = "t"\nfamily = "backward-induction"\ngame = "entry.json"', formats=ALL)
    page = (course.out / "students/s001.html").read_text("utf-8")
    assert "Row chooses:<ul><li>" in page
    assert "<b>Fight" not in page


def test_users_text_stays_text_in_html_and_pdf(course):
    warnings = course.build(AWKWARD, AWKWARD_ROSTER, formats=ALL).warnings
    assert [("李" in w, "Ł" in w, "s002" in w, "s001" in w) for w in warnings if "pdflatex" in w] == [
        (True, False, True, False)
    ]
    assert any("No font" in warning and "\U00016a40" in warning for warning in warnings)
    course.grade({"a.txt": answer_file("s001", {"1a": HOSTILE, "1e": HOSTILE})}, solutions=True)
    for page in (
        "build/students/s001.html",
        "build/instructor/solutions/s001.html",
        "results/feedback/s001.html",
        "results/report.html",
    ):
        html = (course.folder / page).read_text("utf-8")
        assert "<script>alert" not in html and "<b>Émile" not in html and "& <i>" not in html
        assert escape("<script>alert(1)</script>") in html
    for folder in ("students", "instructor/solutions"):
        reader = PdfReader(course.out / folder / "s001.pdf")
        assert round(reader.pages[0].mediabox.height) == 842
        assert NAME in pdf_text(course.out / folder / "s001.pdf")
        assert HOSTILE.replace(" ", "") in pdf_text(course.out / folder / "s001.pdf").replace(" ", "")


def test_users_text_stays_text_in_latex(course):
    course.build(AWKWARD, AWKWARD_ROSTER, formats=("tex",))
    for name in ("students/s001.tex", "instructor/solutions/s002.tex"):
        text = pdf_text(pdflatex(course.out / name, course.folder)).replace(" ", "")
        assert r"\input{x}" in text
        assert "#150%" in text


def allowed_maths():
    return [f"x \\{command}{'{a}' * arguments} y" for command, arguments in maths._ARGUMENTS.items()] + [
        r"\left( a_{ij}^2 \right)",
        r"u'(x) = \text{if p} [0, 1)",
    ]


def test_typst_sets_all_the_maths_that_is_allowed():
    assert all(map(maths.is_allowed, allowed_maths()))
    assert [tex for tex in allowed_maths() if not typst.spans((Span(tex, "maths"),)).startswith("#[$")] == []


def test_pdflatex_sets_all_the_maths_and_characters_that_it_is_given(course):
    characters = "".join(c for c in map(chr, range(0x20, 0x2300)) if c.isprintable() and not latex.lacking(c))
    instructions = " ".join(f"${tex}$" for tex in allowed_maths())
    body = f"instructions = {json.dumps(instructions)}\n{DRAWN}story = {json.dumps(' '.join(characters))}"
    assert not course.build(body, formats=("tex",)).warnings
    assert "Ł" in pdf_text(pdflatex(course.out / "students/s001.tex", course.folder))


def test_course_style_and_marking_rules_reach_the_sheet(course):
    style = '[style]\ncells = "corner"\ndominated = "strongly"\nrow_player = "Firm A"\ncolumn_labels = "W, X, Y, Z"\n'
    course.build(style + '[marking]\npayoffs_credit = "25%"\n' + DRAWN + "marking.all_or_nothing = true")
    page = (course.out / "students/s001.html").read_text("utf-8")
    for words in (
        "strongly dominated",
        "lower left",
        "Firm A chooses",
        "<i>Z</i>",
        "earn 25%",
        "In this problem: Each part",
    ):
        assert words in page
    assert "strictly" not in page


def test_any_template_can_be_overridden(course):
    run("templates", "--out", course.folder / "mine")
    course.build(DRAWN, formats=ALL)
    built_in = (course.out / "students/s001.pdf").read_bytes()
    head = HEAD + 'templates = "mine"\n'
    course.build(DRAWN, head=head, formats=ALL)
    assert (course.out / "students/s001.pdf").read_bytes() == built_in
    for name, old, new in (
        ("families/dominance.md", "Which pair", "Name the pair"),
        ("pages/feedback.html", "feedback</h1>", "marks</h1>"),
    ):
        course.write(f"mine/{name}", (course.folder / "mine" / name).read_text("utf-8").replace(old, new))
    course.build(DRAWN, head=head)
    course.grade()
    page = (course.results / "feedback/s001.html").read_text("utf-8")
    assert "Name the pair" in page
    assert "marks</h1>" in page


@pytest.mark.parametrize(
    ("name", "source", "message"),
    [
        ("sheet.html", "\n<% if %>", "pages/sheet.html, line 2"),
        ("sheet.html", "<< sheet.seed >>", "pages/sheet.html, line 1"),
        ("sheet.html", "<< sheet.__class__.__init__.__globals__ >>", "unsafe"),
        ("sheet.typ", "#nonsense", "pages/sheet.typ"),
        ("dominance.md", "<% macro statement() %>\nText\n<< strict >><% endmacro %>", "dominance.md, line 3"),
        ("common.md", "", "your template"),
        ("shet.html", "", 'Did you mean "sheet.html"'),
    ],
)
def test_a_faulty_template_is_named(course, name, source, message):
    course.write(f"mine/{name}", source)
    with pytest.raises(InputError, match=message):
        course.build(DRAWN, ROSTER, HEAD + 'templates = "mine"\n', ALL)
    assert not course.out.exists()


@pytest.mark.parametrize(
    "tex",
    [
        "3p + 12(1 - p) = 0.25",
        r"-\frac{12}{7} \le x",
        r"\frac12 + \frac123",
        "p_1 + p_{12} + p_12 + x^23",
        r"\text{round 2} + 2",
        r"\sqrt[3]{27} + \sqrt2",
        "1.5.2 + .5 + 5. + 1,000",
        r"\mathbf{12} + 100 + 101",
    ],
)
def test_a_formula_is_the_same_whether_its_form_is_reused_or_not(tex):
    assert html._mathml(tex) == html._converted(tex)
