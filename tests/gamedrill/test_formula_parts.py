"""A plug-in that asks for a formula and a range, all the way from its sheet to its marks and exports."""

import json
import os
import re
import shutil
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest

import gamedrill
from grader.answers.formula import FormulaType
from grader.answers.range import RangeType
from grader.reading.errors import UnreadableError
from tests.support import DATA, run

FAMILY = """
from fractions import Fraction

from gamedrill.plugin import Problem, answer_to, expression, formula, number, part, range_of


class Duopoly(Problem):
    name = "duopoly"
    summary = "A reaction function, and patience"

    top: int
    cost: int

    @classmethod
    def draw(cls, options, stream):
        return cls(stream.between(100, 200), stream.between(10, 40))

    @property
    def response(self):
        return expression("max(0, (a - c - y)/2)", a=self.top, c=self.cost)

    @part("The best response")
    def ask_response(self):
        return formula(self.response, "y >= 0", slips={"cost-left-out": f"max(0, ({self.top} - y)/2)"})

    @part("The best response to 20")
    def ask_reply(self):
        return number(Fraction(self.top - self.cost - 20, 2), follows=answer_to("response", y=20))

    @part("When two years outweigh one")
    def ask_patience(self):
        return range_of("delta >= (sqrt(5) - 1)/2", "0 < delta < 1", slips={"one-year-only": "none"})
"""
TEMPLATE = r"""
<% macro statement() %>
The price is << expression("a + b*x + b*y", a=top, b=-1) >>, and each unit costs << cost >>.
<% endmacro %>
<% macro ask_response() %>Give the best $x$ for each $y \ge 0$.<% endmacro %>
<% macro solve_response() %>It is $x = << response >>$.<% endmacro %>
<% macro feedback_response() %>Start from the profit << expression("(a - x - y)x", a=top - cost) >>.<% endmacro %>
<% macro ask_reply() %>What is the best response to 20?<% endmacro %>
<% macro solve_reply() %>Put in 20.<% endmacro %>
<% macro ask_patience() %>For which $\delta$ below 1 is << expression("delta + delta^2 >= 1") >>?<% endmacro %>
<% macro solve_patience() %>It takes << expression("delta >= (sqrt(5) - 1)/2") >>.<% endmacro %>
<% macro mistake_cost_left_out() %>The cost was left out.<% endmacro %>
<% macro mistake_one_year_only() %>Only one year was counted.<% endmacro %>
"""
ASSIGNMENT = """
id = "hw"
title = "Formulas"
seed = "a secret for these tests"
plugins = ["duopoly.py"]

[[problem]]
id = "d"
family = "duopoly"
points = 6
"""


@pytest.fixture
def built(course):
    course.write("duopoly.py", FAMILY)
    course.write("duopoly.md", TEMPLATE)
    course.build(ASSIGNMENT, head="", formats=("html", "pdf"), roster="student_id,name,email\ns1,A,a@example.edu\n")
    return course


def test_they_are_printed_and_graded(built):
    page = (built.out / "students/s1.html").read_text("utf-8")
    assert 'data-control="keys"' in page
    assert "Give numbers exactly" in page
    keys = built.out / "instructor/answers.csv"
    assert gamedrill.grade(built.out, keys, built.results).grades[0].total == 6
    answers = built.write("a.txt", "student: s1\n1a: x = 500 - y/2\n1b: 490\n1c: d > 0.62\n")
    assert gamedrill.grade(built.out, answers, built.folder / "again").grades[0].total == 2
    feedback = (built.folder / "again/feedback/s1.html").read_text("utf-8")
    assert re.search(r"your formula gives 499, .* the profit \(\d+ - x - y\)x\.", feedback)


def test_they_are_checked_and_exported(built, monkeypatch):
    # An editable install remembers the dependencies of the day that it was made.
    declared = tomllib.loads((DATA.parents[1] / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    monkeypatch.setattr("gamedrill.lms.gradescope.requires", lambda name: declared)
    (assignment,) = built.folder.glob("*.toml")
    assert "cost-left-out" in run("check", assignment, "--seeds", 8).stdout
    for system, name in (("moodle", "quiz.xml"), ("canvas", "quiz.zip")):
        said = run("export", assignment, "--to", system, "--out", built.folder / name, "--variants", 2).stderr
        assert (said.count("can mark it fairly"), said.count("left out")) == (2, 0)
    assert "At y = 5" in (built.folder / "quiz.xml").read_text("utf-8")
    run("export", built.out, "--to", "gradescope", "--out", built.folder / "bundle.zip")
    root = built.folder / "autograder"
    zipfile.ZipFile(built.folder / "bundle.zip").extractall(root / "source")
    assert "lark" in (root / "source/requirements.txt").read_text()
    built.write("autograder/submission/a.txt", "1a: 500 - y/2\n1b: 490\n1c: [0.62, 1)\n")
    metadata = {"created_at": "2026-03-02T14:05:09-08:00", "users": [{"email": "a@example.edu"}]}
    built.write("autograder/submission_metadata.json", json.dumps(metadata))
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    shutil.copy(root / "source/run_autograder", root)
    subprocess.run(["bash", "run_autograder"], cwd=root, env={"PATH": path}, check=True)
    assert json.loads((root / "results/results.json").read_text())["score"] == 3


def test_the_manuals_examples():
    sections = (DATA.parents[1] / "docs/formulas.md").read_text("utf-8").split("\n## ")
    for section, kind in zip(sections[1:3], (FormulaType.of(("y", "δ")), RangeType.of("δ")), strict=True):
        examples = re.findall(r"^\| `(.*?)` \| (?:`(.*)`|unreadable.*) \|$", section, re.MULTILINE)
        assert len(examples) > 5
        for typed, reading in examples:
            if reading:
                assert kind.show(kind.read(typed)) == reading
            else:
                with pytest.raises(UnreadableError):
                    kind.read(typed)
