"""Answers as students write them, to every family. They are model-written and model-labelled."""

import json
from collections import defaultdict
from fractions import Fraction

import pytest
from click.testing import CliRunner

from gamedrill.cli import main
from gamedrill.output.builds import read_build
from gamedrill.plugin import number, vector
from grader.marking import Status, mark_parts
from tests.generator.families.support import mark_of
from tests.support import DATA

FOLDER = DATA / "everyday_answers"


def parts_built(folder, *arguments):
    assert (
        CliRunner().invoke(main, ["build", *map(str, (*arguments, "--out", folder, "--format", "html"))]).exit_code == 0
    )
    issued = read_build(folder)
    return {part.name: part for part in issued.paper_of(issued.sheets[0]).parts}


@pytest.fixture(scope="module")
def parts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("everyday")
    (folder / "roster.csv").write_text("student_id,name\ns001,Student 1\n")
    return parts_built(folder / "build", FOLDER / "assignment.toml", "--roster", folder / "roster.csv")


@pytest.fixture(scope="module")
def exam_parts(tmp_path_factory):
    return parts_built(tmp_path_factory.mktemp("exam") / "build", FOLDER / "exam.toml", "--versions", 1)


def status_of(part, text):
    return mark_parts([part], {part.name: text})[part.name].status


@pytest.mark.parametrize(
    ("sheet", "name", "share"),
    [
        ("parts", "common.json", 1),
        ("parts", "varied.json", 0.93),
        ("exam_parts", "exam.json", 0.95),
        ("exam_parts", "exam_hard.json", 0.5),
    ],
)
def test_right_answers_lose_nothing_and_no_others_get_full_marks(request, sheet, name, share):
    parts, found = request.getfixturevalue(sheet), defaultdict(list)
    for part, by_label in json.loads((FOLDER / name).read_text("utf-8")).items():
        for label, answers in by_label.items():
            for answer in answers:
                found[label == "right", status_of(parts[part], answer)].append((part, answer))
    assert found[False, Status.CORRECT] == []
    assert found[True, Status.WRONG] + found[True, Status.PARTIAL] == []
    right, unread = len(found[True, Status.CORRECT]), found[True, Status.UNREADABLE]
    assert right >= share * (right + len(unread)), unread


NONES = [
    "none", "None.", "nothing", "no", "nil", "null", "neither", "nobody", "no one", "empty", "the empty set", "∅", "{}",
    "\\emptyset", "Ø", "DNE", "does not exist", "there is none", "There aren't any", "there isn't one", "none of them",
    "none exists", "none, because of symmetry",
]  # fmt: skip


def test_every_part_that_takes_none_takes_all_its_spellings(parts):
    def read(part, text):
        return mark_parts([part], {part.name: text})[part.name].read_as

    taking = [part for part in parts.values() if read(part, "none")]
    assert len({type(part.question) for part in taking}) >= 14
    assert [(p.name, text) for p in taking for text in NONES if read(p, text) != read(p, "none")] == []


@pytest.mark.parametrize(
    ("text", "status"),
    [("56.30", "correct"), ("56.3", "unreadable"), ("≈ 56.3", "unreadable"), ("56.4", "wrong"), ("56", "wrong")],
)
def test_a_decimal_that_lacks_only_its_last_zero_loses_nothing(text, status):
    key = Fraction(1520, 27)
    assert mark_of(number(key), text).status == status
    assert (mark_of(vector({"A": 1, "B": key}), f"A: 1; B: {text}").status == "unreadable") == (status == "unreadable")
