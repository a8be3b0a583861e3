"""The whole paths in Chromium, on a phone's screen and by keyboard alone, against the real command."""

import re

import pytest

import gamedrill
from gamedrill.site.exercises import Recipe, exercise
from gamedrill.site.lab import METHODS
from generator.catalogue import all_families, family_named
from generator.problems.style import Style
from tests.gamedrill.site.support import ESSAY, links_of, serving
from tests.support import HEAD

WIDTH = 360
WCAG = {"runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"]}


@pytest.fixture(scope="module")
def practice_site():
    with serving() as server:
        yield server.address


@pytest.fixture
def new_page(browser):
    contexts, faults = [], []

    def opened(width=WIDTH):
        contexts.append(browser.new_context(viewport={"width": width, "height": 740}, has_touch=True))
        page = contexts[-1].new_page()
        page.set_default_timeout(30_000)
        page.on("pageerror", faults.append)
        page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
        page.on("request", lambda request: request.url.startswith("http://127.0.0.1:") or faults.append(request.url))
        page.on("request", lambda request: request.headers.get("referer") and faults.append(request.headers))
        return page

    yield opened
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture(scope="module")
def audit():
    axe = pytest.importorskip("axe_playwright_python.sync_playwright", reason="axe is not installed").Axe()

    def audited(page):
        page.wait_for_load_state()
        violations = axe.run(page, options=WCAG).response["violations"]
        assert [(v["id"], v["nodes"][0]["html"]) for v in violations] == []
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    return audited


def tab_to(page, target, key="Tab"):
    page.wait_for_load_state()
    target = target.first.element_handle()
    for _ in range(150):
        if target.evaluate("target => target === document.activeElement"):
            return
        page.keyboard.press(key)
    pytest.fail("the keyboard does not reach it")


def press(page, name, role="button", key="Tab"):
    tab_to(page, page.get_by_role(role, name=name), key)
    page.keyboard.press("Enter")


def follow(page, name, role="button"):
    with page.expect_navigation():
        press(page, name, role)


def type_into(page, target, text):
    tab_to(page, target)
    page.keyboard.press("Control+A")
    page.keyboard.type(text)


def sees(page, text):
    page.get_by_text(text).locator("visible=true").first.wait_for()


def keys_of(page):
    family, seed, level = re.search(r"/practice/(.+)/(.+)\?level=(\w+)", page.url).groups()
    parts = exercise(Recipe.of(family_named(family), {"level": level}, Style()), seed).parts
    return {part.name: part.question.model_answer for part in parts}


def solve(page):
    page.wait_for_load_state()
    for name, key in keys_of(page).items():
        type_into(page, page.locator(f"[name='{name}']"), key)
    press(page, "Check")


def test_practice_from_the_first_page_to_a_star(practice_site, new_page, audit):
    page = new_page()
    page.goto(practice_site)
    audit(page)
    follow(page, "Medium: Iterated deletion", "link")
    box = page.locator("[name='game.solution']")
    type_into(page, box, "(2, 3)")
    sees(page, "Not understood")
    type_into(page, box, "c1 r2")
    sees(page, "Read as: (R2, C1)")
    type_into(page, box, "?")
    press(page, "Hint, 1b")
    assert page.locator(".hints li").count() == 1
    page.keyboard.press("Enter")
    assert page.locator(".hints li").count() == 2
    press(page, "Check")
    sees(page, "Still to answer: 1a, 1b")
    audit(page)
    for said in ("2 more in a row", "1 more in a row", "you have earned a star"):
        solve(page)
        sees(page, said)
        page.keyboard.press("Enter")
        sees(page, "Only a first try")
        follow(page, "New game", "link")
    page.goto(practice_site)
    assert page.get_by_role("img", name="1 star").count() == 2
    follow(page, "Glossary", "link")
    audit(page)


@pytest.mark.parametrize("spoiler", ["Show the solution", "Check"])
def test_a_revealed_solution_or_a_wrong_answer_ends_the_streak_under_any_address(
    practice_site, new_page, audit, spoiler
):
    page = new_page()
    page.goto(f"{practice_site}/practice/saddle/one?level=medium")
    solve(page)
    sees(page, "1 in a row")
    page.goto(f"{practice_site}/practice/saddle/two?level=medium")
    page.locator("[name='game.maximin']").fill("77")
    page.get_by_role("button", name=spoiler).tap()
    sees(page, "Not right yet: 1a" if spoiler == "Check" else "Answer:")
    audit(page)
    page.goto(f"{page.url}&from=chat")
    assert page.locator("[name='game.maximin']").input_value() == "77"
    solve(page)
    sees(page, "Only a first try")
    page.goto(f"{practice_site}/lab/margins/three?level=medium")
    page.goto(f"{practice_site}/practice/saddle/three?level=medium")
    solve(page)
    sees(page, "Only a first try")
    assert page.locator("#streak").inner_text() == ""


MARKUP = """() => [...document.querySelectorAll("main *")].map((e) => [e.tagName, e.getAttribute("class"), e.dataset.control].join())"""


def test_each_familys_hardest_game_fits_a_phone_and_is_accessible_with_its_solution(practice_site, new_page, audit):
    """The audit is slow, so it is kept for pages with markup that no earlier one had."""
    page, audited = new_page(), set()
    for family in all_families():
        page.goto(f"{practice_site}/practice/{family}/798767a356?level=hard")
        page.evaluate("document.querySelector('details').open = true; document.getElementById('reveal').click()")
        sees(page, "Answer:")
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), family
        if not (markup := set(page.evaluate(MARKUP))) <= audited:
            audit(page)
            audited |= markup


def test_playing_hex_by_touch_and_nim_by_keyboard(practice_site, new_page, audit):
    page = new_page()
    page.goto(f"{practice_site}/play/hex/one?level=easy")
    cell = page.locator("[data-move]").first.get_attribute("data-move")
    with page.expect_navigation():
        page.locator(f"[data-square={cell}]").tap()
    sees(page, "The solver chose")
    assert page.locator(f"[data-move={cell}]").count() == 0
    audit(page)
    page.goto(f"{practice_site}/play/nim/one?piles=1+2")
    for move in ("take 1 from B", "take 1 from"):
        follow(page, move, "link")
    sees(page, "You win!")
    follow(page, "Take back", "link")
    sees(page, "Your move")


def test_the_lab_by_keyboard_on_a_typed_game(practice_site, new_page, audit):
    page = new_page()
    page.goto(f"{practice_site}/lab")
    audit(page)
    follow(page, "Iterated deletion", "link")
    tab_to(page, page.get_by_text("Type in a game"))
    page.keyboard.press("Enter")
    type_into(page, page.locator("textarea"), "1,0 1,2 0,1\n0,3 0,1")
    follow(page, "Use this game")
    sees(page, "line 2")
    audit(page)
    type_into(page, page.locator("textarea"), "1,0 1,2 0,1\n0,3 0,1 2,0")
    follow(page, "Use this game")
    press(page, "Delete R2")
    sees(page, "R2 is not strictly dominated")
    assert page.evaluate("document.activeElement.getAttribute('aria-label')") == "Delete R2"
    audit(page)
    press(page, "Delete C3", key="Shift+Tab")
    sees(page, "C3 is dominated by C2")
    press(page, "Next step")
    page.keyboard.press("Enter")
    sees(page, "Only (R1, C2) is left")
    audit(page)
    press(page, "Back", key="Shift+Tab")
    sees(page, "Step 2.")
    page.reload()
    sees(page, "Step 2.")


@pytest.mark.parametrize("method", METHODS)
def test_each_method_by_touch(practice_site, new_page, audit, method):
    page = new_page()
    page.goto(f"{practice_site}/lab/{method}/seed?level=hard")
    page.locator("[name=step]").first.tap()
    page.locator("#latest").wait_for()
    audit(page)
    page.get_by_role("button", name="End", exact=True).tap()
    page.locator(".task.done").wait_for()
    audit(page)


@pytest.mark.parametrize("width", [WIDTH, 1200])
def test_from_a_students_link_to_her_marks_by_way_of_the_ta(course, new_page, audit, width):
    course.build(ESSAY, head=HEAD + '[marking]\nmax_attempts = 2\n[deadline]\ndue = "2199-01-01"\npenalty = 0.1\n')
    with serving(course.out) as server:
        student, ta, link = new_page(width), new_page(width), links_of(course.out)["s002"]
        student.goto(link)
        tab_to(student, student.get_by_role("button", name="C1"))
        for key in ("ArrowRight", "ArrowRight", "Enter"):
            student.keyboard.press(key)
        sees(student, "Read as: C3")
        sees(student, "Draft saved")
        audit(student)
        elsewhere = new_page()
        elsewhere.goto(link)
        assert elsewhere.locator("[name='dom.order']").input_value() == "C3"

        for name, text in (
            ("dom.order", "C3, R1, C1, R3"),
            ("dom.solution", "the middle"),
            ("zero.why", "It is\nsafe."),
        ):
            type_into(student, student.locator(f"[name='{name}']"), text)
        follow(student, "Hand in")
        sees(student, "Part 2a is blank")
        audit(student)
        follow(student, "Back to my sheet", "link")
        type_into(student, student.locator("[name='zero.maximin']"), "-3")
        follow(student, "Hand in")
        sees(student, "attempt 1 of 2")
        follow(student, "Hand in as it is")
        sees(student, "Receipt code")
        audit(student)

        ta.goto(f"{server.address}/staff")
        audit(ta)
        type_into(ta, ta.get_by_label("Paste the staff link"), (course.out / "site/staff-link.txt").read_text().strip())
        follow(ta, "Sign in")
        audit(ta)
        follow(ta, "to review", "link")
        audit(ta)
        ta.get_by_label("Comment").last.fill("Typed early")
        ta.locator(".skip").focus()
        type_into(ta, ta.get_by_label("what was meant"), "R2 C2")
        follow(ta, "Save 1b of s002")
        sees(ta, "Saved. Student Two now has a total of 12.5")
        assert ta.get_by_label("Comment").input_value() == "Typed early"
        type_into(ta, ta.get_by_label("Score"), "9")
        type_into(ta, ta.get_by_label("Comment"), "Say why it is safe.")
        follow(ta, "Save 2b of s002")
        sees(ta, "too high")
        audit(ta)
        type_into(ta, ta.get_by_label("Score"), "1,5")
        follow(ta, "Save 2b of s002")
        sees(ta, "Nothing needs a person")
        for address in ("staff/report.html", "staff/students/s002", "staff"):
            ta.goto(f"{server.address}/{address}")
            audit(ta)
        tab_to(ta, ta.get_by_label("close handing in"))
        ta.keyboard.press("Space")
        for release in ("Release the solutions", "Release the marks"):
            follow(ta, release)

        follow(student, "Back to my sheet", "link")
        sees(student, "Handing in is closed")
        audit(student)
        follow(student, "Your marks", "link")
        sees(student, "14 of 15")
        sees(student, "Say why it is safe.")
        audit(student)
        student.goto(f"{link[:-1]}x")
        sees(student, "This link does not work")
        audit(student)
        graded = gamedrill.grade(course.out, course.out / "site/site.db", course.results)
    assert (graded.grades[1].total, graded.to_review) == (14, 0)


def test_a_draft_typed_while_offline_is_saved_later_and_two_devices_lose_nothing(course, new_page):
    course.build()
    with serving(course.out):
        page, link = new_page(), links_of(course.out)["s001"]
        page.goto(link)
        page.route("**/draft", lambda route: route.abort())
        page.locator("[name='zero.maximin']").fill("-3")
        sees(page, "Not saved")
        page.reload()
        sees(page, "Not saved")
        page.unroute("**/draft")
        sees(page, "Draft saved")
        elsewhere = new_page()
        elsewhere.goto(link)
        assert elsewhere.locator("[name='zero.maximin']").input_value() == "-3"
        elsewhere.locator("[name='zero.maximin']").fill("4")
        sees(elsewhere, "Draft saved")
        page.locator("[name='zero.maximin']").fill("5")
        page.get_by_role("button", name="Use that").tap()
        assert page.locator("[name='zero.maximin']").input_value() == "4"
