"""The pages in a real browser, from click to grade."""

import json

import pytest

from tests.support import ENTRY, FIXED, answer_file

CLICKABLE = """
[[problem]]
id = "dom"
family = "dominance"
parts = ["dominated", "order", "steps", "solution"]
game = { row_payoffs = [[0, 2, 6], [4, 3, 5], [9, 1, 7]] }

[[problem]]
id = "ne"
family = "equilibria"
parts = ["best_responses", "equilibria"]
game = { rows = ["Pay", "Not Pay"], cols = ["Pay", "Not Pay"], row_payoffs = [[2, 0], [7, 1]], col_payoffs = [[2, 1], [5, 0]] }

[[problem]]
id = "zero"
family = "saddle"
parts = ["maximin", "saddles"]
game = { row_payoffs = [[1, 0], [0, 1]] }
written = { id = "why", prompt = "Why?" }
"""


@pytest.fixture
def page(browser):
    context = browser.new_context(viewport={"width": 360, "height": 740}, has_touch=True, offline=True)
    page, faults = context.new_page(), []
    page.on("pageerror", faults.append)
    page.on("request", lambda request: request.url.startswith(("file:", "blob:")) or faults.append(request.url))
    yield page
    context.close()
    assert not faults


def press(page, problem, *names):
    for name in names:
        page.locator(".problem").nth(problem - 1).get_by_role("button", name=name, exact=name.isdecimal()).first.tap()


def hand_in(page, course):
    with page.expect_download() as download:
        page.get_by_role("button", name="Download answers").click()
    download.value.save_as(course.inbox / download.value.suggested_filename)
    return course.grade()


def test_from_clicks_to_full_marks_across_a_reload(course, page):
    course.build(CLICKABLE)
    page.goto((course.out / "students/s002.html").as_uri())
    press(page, 1, "C3", "1b: strike out", "R2", "R2", "C3", "R1", "C1", "R3")
    press(
        page,
        1,
        "1c: strike out",
        "C3",
        "C2",
        "R1",
        "R2",
        "C1",
        "C2",
        "R3",
        "R2",
        "1d: choose a cell",
        "(R1, C1)",
        "(R2, C2)",
    )
    press(page, 2, "(Not Pay, Pay)", "(Not Pay, Not Pay)", "2a: star for Column", "(Pay, Pay)", "(Not Pay, Pay)")
    press(page, 2, "2b: choose cells", "(Not Pay, Pay)")
    press(page, 3, "(R1, C1)", "None, 3b", "rough: strike out", "R1")
    page.locator("[name='zero.maximin']").fill("0")
    page.locator("[name='zero.why']").fill("First line\nstudent: s001\n1a: R1")
    page.reload()
    assert [page.locator(selector).count() for selector in ("th.struck", ".starred", ".cell.boxed")] == [5, 4, 2]
    hand_in(page, course)
    parts = course.parts("s002")
    assert [part["status"] for part in parts.values()] == ["correct"] * 8 + ["pending"]
    assert parts["zero.why"]["answer"] == "First line\nstudent: s001\n1a: R1"
    page.goto((course.out / "students/s001.html").as_uri())
    assert page.locator("[name='zero.maximin']").input_value() == ""


LATER = f"""
[[problem]]
id = "mix"
family = "mixed"
parts = ["row_mix"]
game = {{ row_payoffs = [[3, 0], [0, 5]] }}
[[problem]]
id = "tree"
family = "backward-induction"
parts = ["strategies", "path"]
game = "entry.json"
[[problem]]
id = "grid"
family = "tree-matrix"
parts = ["matrix"]
game = "entry.json"
[[problem]]
id = "kind"
family = "classify"
parts = ["competitive"]
game = {{ row_payoffs = [[3, 0], [0, 5]] }}
[[problem]]
id = "x"
family = "parameter"
parts = ["equilibrium"]
game = {{ row_payoffs = [["x", 0], [2, 0]], col_payoffs = [["5 - x", 1], [0, 1]] }}
[[problem]]
id = "trio"
family = "three-player"
game = {{ payoffs = {[[[[i + k, j, k] for j in (0, 1)] for i in (0, 1)] for k in (0, 1)]} }}
"""


def test_the_controls_of_mixes_trees_and_the_rest(course, page):
    course.write("entry.json", json.dumps(ENTRY))
    course.build(LATER)
    page.goto((course.out / "students/s001.html").as_uri())
    problems = page.locator(".problem")
    for index, boxes in ((0, ["5/8", "3/8"]), (2, ["0, 2", "0, 2", "-1,-1", "1 1"])):
        for box, text in zip(problems.nth(index).locator(".slots input").all(), boxes, strict=True):
            box.fill(text)
    for action in ("Out", "In", "Yield"):
        problems.nth(1).locator(f"[data-action={action}] .hit").dispatch_event("click")
    for action in ("Yield", "In"):
        problems.nth(1).locator(".part").nth(1).get_by_role("button", name=action).tap()
    press(page, 4, "yes")
    page.locator("[name='x.equilibrium']").fill("2")
    for sign in "≤x≤":
        problems.nth(4).get_by_role("button", name=sign, exact=True).tap()
    page.keyboard.type("4")
    press(page, 6, "(R2, C2, M2)")
    page.reload()
    assert problems.nth(2).locator(".slots input").nth(2).input_value() == "-1,-1"
    assert page.locator(".chosen").count() == 2
    assert hand_in(page, course).grades[0].total == 60


def test_by_keyboard_alone_and_copied_as_text(course, page):
    course.build(versions=2)
    page.goto((course.out / "students/B.html").as_uri())
    page.get_by_role("button", name="Copy as text").press("Enter")
    assert "student ID" in page.locator("#status").inner_text()
    page.keyboard.type("s042")
    right, left, back = "ArrowRight", "ArrowLeft", "Shift+Tab"
    keys = ["Tab", right, right, "Enter", right, "Space", left, left, left, "Enter", *[right] * 5, "Enter"]
    for key in [*keys, "Tab", "Tab", "Enter", back, back, "ArrowDown", right, "Enter"]:
        page.keyboard.press(key)
    page.get_by_role("button", name="Copy as text").press("Enter")
    page.get_by_text("Still blank: 2a").wait_for()
    course.grade({"pasted.txt": page.locator("#text").input_value()})
    assert course.grades == {"s042": ("10", "graded")}


def test_without_storage_the_page_warns_and_still_works(course, page):
    course.build(FIXED)
    page.add_init_script("Object.defineProperty(window, 'localStorage', { get() { throw new Error('denied'); } })")
    page.goto((course.out / "students/s001.html").as_uri())
    page.locator("[name='zero.maximin']").fill("-3")
    assert page.get_by_role("alert").is_visible()
    assert hand_in(page, course).grades[0].total == 5


def test_every_page_is_accessible_and_fits_a_phone(course, page):
    axe = pytest.importorskip("axe_playwright_python.sync_playwright", reason="axe is not installed").Axe()
    course.write("entry.json", json.dumps(ENTRY))
    course.build(
        CLICKABLE + 'style.cells = "corner"' + LATER + '[[problem]]\nid = "big"\nfamily = "equilibria"\nsize = "3x10"',
    )
    course.grade(
        {"a.txt": answer_file("s001", {"1a": "R1", "3c": "x" * 300, "2b": "(Pay, Pay)"}), "b.pdf": "%PDF-"},
        solutions=True,
    )
    for path in (
        "build/students/s001.html",
        "build/instructor/solutions/s001.html",
        "results/feedback/s001.html",
        "results/report.html",
    ):
        page.goto((course.folder / path).as_uri())
        violations = axe.run(page).response["violations"]
        assert [(v["id"], v["nodes"][0]["html"]) for v in violations] == []
        assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_the_controls_of_boards_lists_and_strategies(course, page):
    families = {"chomp": "move", "take-away": "losing", "mean-payoff": "max_strategy"}
    course.build(
        "".join(f'[[problem]]\nid = "{f}"\nfamily = "{f}"\nparts = ["{part}"]\n' for f, part in families.items())
    )
    square, losing, strategy = (course.sheets["s001"].problems[f].parts[p].question for f, p in families.items())
    page.goto((course.out / "students/s001.html").as_uri())
    for name in ("a1", square.key[0]):
        page.locator(f"[data-square={name}]").tap()
    assert page.locator("polygon.chosen").count() == 1
    press(page, 2, "none", *losing.key)
    press(page, 3, *strategy.model_answer.split("; "))
    answers = {field.get_attribute("name"): field.input_value() for field in page.locator("[data-control]").all()}
    assert course.grade({"a.txt": answer_file("s001", answers)}).grades[0].total == 30


def test_several_matrices_take_no_marks_and_only_the_sheet_has_an_empty_grid(course, page):
    course.build('[[problem]]\nid = "types"\nfamily = "bayesian"\nparts = ["matrix"]')
    page.goto((course.out / "students/s001.html").as_uri())
    assert [page.locator(selector).count() for selector in (".matrix", ".matrix button")] == [3, 0]
    assert page.locator(".question thead sub").all_inner_texts() == list("11122122")
    page.goto((course.out / "instructor/solutions/s001.html").as_uri())
    assert [page.locator(selector).count() for selector in (".matrix", ".question .matrix")] == [3, 0]
