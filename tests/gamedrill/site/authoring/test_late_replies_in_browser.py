"""What staff type while a reply is on its way stays where they typed it."""

from io import BytesIO

import pytest
from PIL import Image

from tests.gamedrill.site.browsing import hold, open_by_click, sees, watched_page
from tests.gamedrill.site.course.support import homework, write_course
from tests.gamedrill.site.support import ESSAY, serving_in_a_thread

STORY = "[name=story]"


@pytest.fixture(scope="module")
def signed_in(browser, tmp_path_factory):
    """A page and the site's address. Two essays wait for their marks, and one row for its student."""
    write_course(folder := tmp_path_factory.mktemp("course"), hw1=homework("hw1", body=ESSAY))
    with serving_in_a_thread(folder) as server, watched_page(browser, 1280) as page:
        page.on("dialog", lambda dialog: dialog.accept())
        page.goto((folder / "site/staff-link.txt").read_text().strip())
        page.goto(f"{server.address}/staff/edit/uploads/hw1")
        table = b"student_id,2b\ns001,It is safe.\ns002,No idea.\nnobody,Who knows?\n"
        page.set_input_files("#answers", {"name": "answers.csv", "mimeType": "text/csv", "buffer": table})
        open_by_click(page, page.get_by_text("Upload and mark"))
        yield page, server.address


@pytest.fixture
def own_form(signed_in):
    page, address = signed_in
    page.goto(f"{address}/staff/edit/own?file=hw1.toml")
    return page


def press_and_hold(page, name):
    """Press a button that has the fields made again, and hold back its request. Previews go to the same address."""
    page.evaluate("""() => {
        const real = fetch, gate = new Promise((open) => { window.release = open });
        window.fetch = (address, options) => (options.body.has("do") ? gate : Promise.resolve()).then(() => real(address, options));
    }""")
    page.get_by_role("button", name=name, exact=True).click()
    return lambda: page.evaluate("release()")


def choose_a_picture(page):
    Image.new("RGB", (60, 30), "red").save(content := BytesIO(), "PNG")
    page.get_by_text("Add a picture to the story").click()
    page.get_by_label("What it shows").fill("A map")
    page.set_input_files("#picture-file", {"name": "map.png", "mimeType": "image/png", "buffer": content.getvalue()})


@pytest.mark.parametrize("box", [STORY, "[name=title]", "#picture-words"])
def test_a_new_row_that_comes_late_does_not_take_the_cursor(own_form, box):
    page = own_form
    page.get_by_text("Add a picture to the story").click()
    release = press_and_hold(page, "Add a number")
    page.locator(box).fill("Two ")
    release()
    page.locator("[name='numbers.0.name']").wait_for()
    page.keyboard.type("firms")
    assert page.locator(box).input_value() == "Two firms"


def test_a_slow_picture_is_waited_for_and_does_not_take_the_cursor(own_form):
    page = own_form
    choose_a_picture(page)
    page.get_by_role("button", name="Add a number").click()
    page.locator("[name='numbers.0.name']").wait_for()
    held, save = hold(page, "**/picture?*"), page.get_by_role("button", name="Save the problem")
    page.get_by_role("button", name="Add the picture").click()
    assert save.is_disabled()
    page.locator(STORY).fill("Two ")
    held().continue_()
    sees(page, "The picture was added")
    page.keyboard.type("firms")
    assert page.locator(STORY).input_value().startswith("Two firms\n\n![A map](pictures/map-")
    assert save.is_enabled()


def test_the_end_of_a_job_keeps_the_id_that_she_is_typing(signed_in):
    page, address = signed_in
    script, progress = hold(page, "**/progress.js"), hold(page, "**/progress?*")
    page.goto(f"{address}/staff/edit/uploads/hw1", wait_until="commit")
    (box := page.get_by_label("The id of the student")).fill("s0")
    bar = '<div data-progress="/staff/edit/progress?job=ended"><span></span><progress></progress></div>'
    page.locator("#uploads").evaluate("(list, bar) => list.insertAdjacentHTML('afterbegin', bar)", bar)
    script().continue_()
    progress().continue_()
    page.locator("[data-progress]").wait_for(state="detached")
    page.keyboard.type("03")
    assert box.input_value() == "s003"


def test_a_late_script_does_not_move_a_score_to_another_student(signed_in):
    page, address = signed_in
    held = hold(page, "**/review.js")
    page.goto(f"{address}/staff/review", wait_until="commit")
    scores = page.get_by_label("Score")
    scores.nth(1).fill("1")
    held().continue_()
    page.wait_for_load_state()
    page.keyboard.type(".5")
    page.reload()
    assert [score.input_value() for score in scores.all()] == ["", "1.5"]


def test_a_late_sample_of_another_level_is_not_left_in_the_gallery(signed_in):
    page, address = signed_in
    first = hold(page, "**/families-dominance/sample?*")
    page.goto(f"{address}/staff/edit/gallery?file=hw1.toml&search=deletion")
    card = page.locator(".offers > li", has=page.get_by_label("Level of Iterated deletion"))
    card.scroll_into_view_if_needed()
    stale, second = first(), hold(page, "**/families-dominance/sample?level=medium")
    card.locator("select").select_option("medium")
    stale.fulfill(json={"html": "The easy game"})
    wanted = second()
    assert "The easy game" not in card.locator(".glimpse").text_content()
    wanted.fulfill(json={"html": "The medium game"})
    card.get_by_text("The medium game").wait_for()
