"""The manual's examples run, and its lists are complete."""

import re

import pytest

import gamedrill
from generator.family import all_families
from generator.marking_settings import DeadlineTable, MarkingTable
from generator.settings import settings_of
from generator.style import Style
from grader.mistakes import EXPLANATIONS
from grader.submissions.model import Outcome
from tests.support import DATA

DOCS = DATA.parents[1] / "docs"


def page(name):
    return (DOCS / name).read_text("utf-8")


def example(name, language):
    return re.search(rf"```{language}\n(.*?)```", page(name), re.DOTALL)[1]


@pytest.mark.parametrize("name", ["instructors.md", "assignment.md"])
def test_example_assignments_build(course, name):
    assert course.build(example(name, "toml"), head="", formats=("pdf",)).warnings == ()


def test_the_python_example_runs(course, monkeypatch):
    course.build()
    monkeypatch.chdir(course.folder)
    exec(example("scripting.md", "python"))
    assert course.grades["s001"] == ("15", "graded")


def test_lists_are_complete():
    families = all_families().values()
    tables = [Style(), MarkingTable(), DeadlineTable(), *(family.defaults for family in families)]
    for name, words in {
        "assignment.md": [
            *(name for table in tables for name in settings_of(table)),
            *(p for f in families for p in f.parts),
        ],
        "marking.md": EXPLANATIONS,
        "tas.md": Outcome,
        "scripting.md": gamedrill.__all__,
    }.items():
        assert [word for word in words if not re.search(f"`{word}[`(]", page(name))] == []
