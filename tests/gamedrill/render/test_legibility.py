"""What an instructor wrote reaches the page whole, and can be read there."""

import json
import re
import shutil
import subprocess
from itertools import combinations

import pytest
from pypdf import PdfReader

from gamedrill.render.drawing import spans_width
from gamedrill.render.layouts import drawing_of
from grader.issued.prose import TreeFigure
from solver.formats.json_trees import tree_from_json
from tests.gamedrill.lms.readers import Page
from tests.support import FIXED, HEAD, run

ADDRESS = "https://example.edu/mod/assign/view.php?id=1234567&course=game_theory&token=" + "aB3dE5fG7h" * 16
TREE_PROBLEM = '[[problem]]\nid = "t"\nfamily = "backward-induction"\ngame = "tree.json"\nparts = ["path"]\n'


def centipede(leaves, order=1, exits=("Take",)):
    tree = [leaves + 3, leaves + 1]
    for turn in range(leaves - 1, 0, -1):
        moves = [*((f"{name}{turn}", [turn + 2 * (turn % 2), turn + n]) for n, name in enumerate(exits))]
        tree = {"player": 2 - turn % 2, "moves": dict([*moves, (f"Pass{turn}", tree)][::order])}
    return tree


def lines_of(pdf):
    return PdfReader(pdf).pages[0].extract_text().splitlines()


def test_stars_in_a_story_are_printed_in_every_format(course):
    story = "Profit is 2*x + 3*y at (p*, q*)."
    course.build(f'{FIXED}story = "{story} *Think.*"', formats=("html", "tex", "pdf"))
    page, tex = ((course.out / f"students/s001.{name}").read_text("utf-8") for name in ("html", "tex"))
    assert f"{story} <em>Think.</em>" in page
    assert rf"{story} \textit{{Think.}}" in tex
    assert f"{story} Think." in lines_of(course.out / "students/s001.pdf")
    run("export", course.folder / "assignment.toml", "--to", "moodle", "--out", course.folder / "quiz.xml")
    assert f"{story} <em>Think.</em>" in Page((course.folder / "quiz.xml").read_text("utf-8")).text


@pytest.mark.parametrize("order", [1, -1], ids=["take first", "pass first"])
@pytest.mark.parametrize("leaves", [12, 20, 32])
def test_a_long_centipede_goes_on_in_new_rows(leaves, order):
    tree = tree_from_json(centipede(leaves, order))
    drawing = drawing_of(TreeFigure(tree, ("Row", "Column")))
    assert 11 * drawing.scale >= 8
    assert sorted(line.action for line in drawing.lines) == sorted(a for n in tree.root.walk() for a in n.actions)
    boxes = [(t.x - t.anchor * spans_width(t.spans), spans_width(t.spans), t.y) for t in drawing.texts]
    assert all(x >= 0 and x + width <= drawing.width and 0 < y < drawing.height for x, width, y in boxes)
    for (x, width, y), (other_x, other_width, other_y) in combinations(boxes, 2):
        assert abs(y - other_y) >= 1 or x + width <= other_x or other_x + other_width <= x


def test_a_figure_that_stays_tiny_on_paper_is_warned_of(course):
    course.write("tree.json", json.dumps(centipede(20)))
    assert course.build(TREE_PROBLEM, formats=("tex",)).warnings == ()
    course.write("tree.json", json.dumps(centipede(14, exits=("Take", "Quit"))))
    warnings = course.build(TREE_PROBLEM, formats=("tex",), force=True).warnings
    assert any(re.match(r"Problem 1 has a figure whose text shrinks to 4\.\d pt.*s001", each) for each in warnings)
    assert not any("shrinks" in each for each in course.build(TREE_PROBLEM).warnings)


@pytest.mark.parametrize("written", [ADDRESS, f"`{ADDRESS}`"], ids=["text", "code"])
@pytest.mark.parametrize("format_name", ["pdf", "tex"])
def test_a_long_address_is_broken_over_lines_with_nothing_added(course, format_name, written):
    course.build(head=f'{HEAD}instructions = "Hand in at {written} by Friday."\n', formats=(format_name,))
    folder = course.out / "students"
    if format_name == "tex":
        if not shutil.which("pdflatex"):
            pytest.skip("pdflatex is not installed")
        log = subprocess.run(["pdflatex", "-halt-on-error", "s001.tex"], cwd=folder, capture_output=True, check=True)
        assert b"Overfull" not in log.stdout
    lines = [line.replace(" ", "") for line in lines_of(folder / "s001.pdf")]
    assert ADDRESS in "".join(lines)
    assert max(len(line) for line in lines if "aB3" in line) < 95
