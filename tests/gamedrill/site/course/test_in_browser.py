"""A student's term and a TA's in Chromium, on a phone's screen and by keyboard alone.

The two tests share a server. Each has an assignment and students of its own, so either can run alone.
"""

from io import BytesIO

import pytest
import zxingcpp
from PIL import Image

from gamedrill.output.builds import read_build
from grader.issued.fresh import from_text
from tests.gamedrill.site.browsing import follow, press, sees, tab_to, type_into
from tests.gamedrill.site.course.support import FUTURE, homework, plan, write_course
from tests.gamedrill.site.support import ESSAY, NAMES, links_of, serving_in_a_thread
from tests.support import RIGHT, rows_of

TRIES = """
[marking]
mark_at_once = true
max_attempts = 1
fresh_tries = 1
hints = "after-a-try"

[[problem]]
id = "low"
family = "saddle"
points = 2
parts = ["maximin"]

[[problem]]
id = "high"
family = "saddle"
points = 3
parts = ["minimax"]
"""


@pytest.fixture(scope="module")
def folder(browser, tmp_path_factory):
    """The folder of a course that is being served."""
    folder = tmp_path_factory.mktemp("course")
    write_course(
        folder,
        plan(tries="", essay="", exam="opens = false"),
        tries=homework("tries", FUTURE, TRIES),
        essay=homework("essay", FUTURE + "[marking]\nmax_attempts = 1\n", ESSAY),
        exam=homework("exam"),
    )
    with serving_in_a_thread(folder):
        yield folder


def as_instructor(page, folder):
    page.goto((folder / "site/staff-link.txt").read_text().strip())
    return page


def tick(page, label):
    tab_to(page, page.get_by_label(label))
    page.keyboard.press("Space")


def unfold(page, text):
    tab_to(page, page.locator("summary", has_text=text))
    page.keyboard.press("Enter")


def box(page, name):
    return page.locator(f"[name='{name}']")


def key_of(folder, student, games=""):
    issued = read_build(folder / "builds/tries")
    paper = issued.paper_of(next(each for each in issued.sheets if each.student.id == student))
    return {part.name: part.question.model_answer for part in paper.renewed(from_text(games)).parts}


def test_a_students_term(folder, new_page, audit):
    page = new_page()
    page.goto(links_of(folder)["s001"])
    sees(page, "Not handed in yet")
    assert "Title of exam" not in page.content()
    audit(page)

    follow(page, "Open: Title of tries", "link")
    assert page.locator(".hint").count() == 0
    type_into(page, box(page, "high.minimax"), "99")
    follow(page, "Hand in")
    sees(page, "Part 1a is blank")
    audit(page)
    follow(page, "Hand in as it is")
    sees(page, "This try earns 0 of 5")
    audit(page)
    page.go_back()
    sees(page, "Your last try earned 0 of 5")
    assert page.url.endswith("/a/tries")

    # The blank part has no hint, and keeps its game.
    assert page.get_by_text("for 1a").count() == 0
    unfold(page, "Hint for 2a")
    assert page.locator(".hint > p").first.is_visible()
    audit(page)

    follow(page, "My course", "link")
    sees(page, "You can try again with fresh games")
    audit(page)
    with page.expect_navigation():
        tab_to(page, page.locator("main a[href*='/practice/saddle']"))
        page.keyboard.press("Enter")
    page.get_by_role("button", name="Check").first.wait_for()
    audit(page)
    follow(page, "My course", "link")

    follow(page, "Open: Title of tries", "link")
    follow(page, "Try again with fresh games")
    sees(page, "You have a fresh game in problem 2")
    assert box(page, "high.minimax").input_value() == ""
    audit(page)
    for name, answer in key_of(folder, "s001", "high:1").items():
        type_into(page, box(page, name), answer)
    follow(page, "Hand in")
    sees(page, "This try earns 5 of 5")

    instructor = as_instructor(new_page(), folder)
    follow(instructor, "Title of tries", "link")
    tick(instructor, "close handing in")
    follow(instructor, "Release the solutions")

    follow(page, "My course", "link")
    sees(page, "100%")
    audit(page)
    follow(page, "Marks and feedback: Title of tries", "link")
    sees(page, "5 of 5")
    audit(page)
    follow(page, "My course", "link")
    follow(page, "Worked solutions: Title of tries", "link")
    sees(page, "Answer:")
    audit(page)


def hand_in_essay(page, link, answers):
    page.goto(f"{link}/a/essay")
    for number, text in answers.items():
        box(page, NAMES[number]).fill(text)
    for button in ("Hand in", "Hand in as it is"):
        with page.expect_navigation():
            page.get_by_role("button", name=button).click()
    sees(page, "Receipt code")


def test_a_tas_term(folder, new_page, audit, tmp_path):
    student, links = new_page(), links_of(folder)
    for id_, reason in (("s002", "It is safe."), ("s003", "No idea.")):
        hand_in_essay(student, links[id_], RIGHT | {"1b": "the middle", "2b": reason})

    page = as_instructor(new_page(), folder)
    follow(page, "Team", "link")
    type_into(page, page.get_by_label("The TA’s name"), "First TA")
    follow(page, "Make a link")
    audit(page)
    own_link, page = page.locator("p.typed").last.inner_text(), new_page()
    page.goto(own_link)
    sees(page, "4 to review")
    assert page.get_by_role("link", name="Team").count() == 0
    audit(page)

    # The queue puts the cursor into the first box, and the equal answers are marked as one.
    follow(page, "4 to review", "link")
    sees(page, "1 other student wrote the same")
    audit(page)
    for keys, left in (
        (["Tab", *"R2 C2", "Enter"], "2 things need a person"),
        (["Alt+ArrowDown", "0", "Enter"], "1 thing needs a person"),
        ([*"1.5", "Tab", *"Say why.", "Control+Enter"], "Nothing needs a person"),
    ):
        with page.expect_navigation():
            for key in keys:
                page.keyboard.press(key)
        sees(page, left)

    follow(page, "Gradebook", "link")
    unfold(page, "Fill in the course system")
    audit(page)
    (tmp_path / "canvas.csv").write_text(
        "Student,ID,SIS User ID,SIS Login ID,Section,Title of essay (7)\nPoints Possible,,,,,15\n"
        '"Two, Student",2,s002,two,A,\n"Three, Student",3,s003,three,A,\n'
    )
    with page.expect_file_chooser() as choosing:
        tab_to(page, page.get_by_label("The gradebook"))
        page.keyboard.press("Space")
    choosing.value.set_files(tmp_path / "canvas.csv")
    follow(page, "Fill it in")
    audit(page)
    with page.expect_download() as downloading:
        press(page, "Download the filled-in file", "link")
    assert [row["Title of essay (7)"] for row in rows_of(downloading.value.path())][-2:] == ["14", "12.5"]

    follow(page, "Topics", "link")
    audit(page)
    follow(page, "Iterated deletion", "link")
    sees(page, "10 of 10")
    audit(page)

    follow(page, "Gradebook", "link")
    follow(page, "Student Three", "link")
    audit(page)
    follow(page, "Title of essay", "link")
    sees(page, "It is closed for this student")
    unfold(page, "Give an extension")
    tab_to(page, page.get_by_label("New due time"))
    page.keyboard.type("06062199")
    page.keyboard.press("ArrowRight")
    page.keyboard.type("1130A")
    follow(page, "Save the extension")
    sees(page, "The extension is saved")
    unfold(page, "Reopen the sheet")
    follow(page, "Reopen the sheet")
    sees(page, "They can hand in now")
    student.goto(f"{links['s003']}/a/essay")
    sees(student, "attempt 2 of 2")
    assert "11:30" in student.locator(".note").first.inner_text()
    unfold(page, "Draw new games")
    tick(page, "Yes, replace this sheet")
    audit(page)
    follow(page, "Draw new games")
    student.reload()
    sees(student, "Your instructor has replaced your sheet")

    follow(page, "Students", "link")
    audit(page)
    type_into(page, page.get_by_label("Id", exact=True), "s004")
    type_into(page, page.get_by_label("Name", exact=True), "Student Four")
    follow(page, "Add")
    sees(page, "Student Four is in the class")
    follow(page, "Students", "link")
    follow(page, "Slips to print", "link")
    audit(page)
    code = page.locator(".slips li", has_text="Student Four").get_by_role("img").screenshot()
    student.goto(zxingcpp.read_barcode(Image.open(BytesIO(code))).text)
    sees(student, "Student Four")
    sees(student, "Not handed in yet")

    follow(page, "Log", "link")
    audit(page)
    type_into(page, page.get_by_role("textbox"), "Student Two")
    follow(page, "Find")
    assert "First TA" in page.get_by_role("row").filter(has_text="Say why.").inner_text()
