"""The small boxes and buttons under an answer never wipe what was typed into the large box."""

import json

import pytest

from tests.support import ENTRY, answer_file

PROBLEMS = """
[[problem]]
id = "grid"
family = "tree-matrix"
parts = ["matrix"]
game = "entry.json"
[[problem]]
id = "mix"
family = "mixed"
parts = ["row_mix"]
game = { row_payoffs = [[3, 0], [0, 5]] }
[[problem]]
id = "walk"
family = "mean-payoff"
"""


@pytest.fixture
def page(course, browser):
    course.write("entry.json", json.dumps(ENTRY))
    course.build(PROBLEMS, "student_id\ns001")
    with browser.new_context() as context:
        page, faults = context.new_page(), []
        page.on("pageerror", faults.append)
        page.goto((course.out / "students/s001.html").as_uri())
        yield page
    assert not faults


def controls(page, part):
    box = page.locator(f"[name='{part}']")
    return box, box.locator("..").locator(".slots input")


def test_a_typed_answer_keeps_its_other_cells_when_one_small_box_is_changed(course, page):
    typed = {
        "grid.matrix": [
            "0,2  0,2\n-1,-1  1,7",
            "(0, 2), (0, 2); (−1, −1), (1, 7)",
            "[[(0,2),(0,2)],[(-1,-1),(1,7)]]",
            "(Out, Fight): 0, 2\n(Out, Yield): 0, 2\n(In, Fight): -1, -1",
            "(in,fight) = (-1,-1), (out,yield) = (0,2), (out,fight) = (0,2)",
            "(Out, Fight): 0, 2; (Out, Yield): 0, 2; (In, Fight): -1, -1; (In, Yield): 1, 7",
        ],
        "mix.row_mix": ["(5/8, 1/8)", "R1 = 62.5%, R2 = 1%", "0.625 0"],
    }
    for (part, texts), last in zip(typed.items(), ("1, 1", "3/8"), strict=True):
        box, small = controls(page, part)
        for text in texts:
            box.fill(text)
            small.last.fill(last)
            course.grade({"a.txt": answer_file("s001", {part: box.input_value()})})
            assert course.parts("s001")[part]["status"] == "correct", text


@pytest.mark.parametrize("text", ["0,2 0,2\n-1,-1", "Out gives 0, 2 always; (In, Fight): -1, -1"])
def test_text_that_the_small_boxes_cannot_follow_is_left_alone(page, text):
    box, small = controls(page, "grid.matrix")
    box.fill(text)
    small.last.press("1")
    assert box.input_value() == text
    assert page.get_by_text("Edit it in the large box").is_visible()
    box.fill("")
    small.last.press("1")
    assert box.input_value() == "(In, Yield): 1"


def test_a_button_keeps_the_choices_that_were_typed_for_other_places(page):
    box = page.locator("[data-control=selections]").first
    (first, old, new, *_), (second, kept, *_), *_ = json.loads(box.get_attribute("data-groups"))
    button = box.locator("..").get_by_role("button", name=f"{first}: {new}")
    box.fill(f"{first}: {old}, {second} = {kept}")
    button.click()
    assert box.input_value() == f"{first}: {new}; {second}: {kept}"
    box.fill(text := f"from {second} go to {kept}")
    button.click()
    assert box.input_value() == text
