"""Where one answer has two texts, both stay until she chooses."""

from contextlib import ExitStack

import pytest

from gamedrill.site.web.drafts import MAX_OTHER_TEXTS
from tests.gamedrill.site.browsing import PATIENCE, hold, hurry
from tests.gamedrill.site.support import ESSAY, links_of, serving_in_a_thread

WHY, MAXIMIN = "[name='zero.why']", "[name='zero.maximin']"
# What one tab stores reaches the others a moment later.
ONCE_STORED = """async (text) => {
    for (let turn = 0; turn < 5000; turn++) {
        if (localStorage.getItem(storageKey)?.includes(text)) return true;
        await new Promise((resume) => setTimeout(resume, 100));
    }
}"""
HIDE = """Object.defineProperty(document, "hidden", { value: true }); document.dispatchEvent(new Event("visibilitychange"))"""


@pytest.fixture
def tab(course, browser):
    """Opens her sheet on a new device, or in another tab `beside` a page."""
    course.build(ESSAY)
    faults = []
    with serving_in_a_thread(course.out), ExitStack() as stack:

        def opened(beside=None, offline=False):
            device = beside.context if beside else stack.enter_context(browser.new_context())
            device.set_default_timeout(PATIENCE)
            page = hurry(device.new_page())
            page.on("pageerror", faults.append)
            page.goto(links_of(course.out)["s001"])
            if offline:
                page.evaluate("() => { window.fetch = () => Promise.reject() }")
            return page

        yield opened
    assert not faults


def write(page, box, text, status="Draft saved"):
    page.locator(box).fill(text)
    page.get_by_text(status).wait_for()


def texts(page):
    """What is in the box, and then what is offered."""
    return [page.locator(WHY).input_value(), *page.locator(".other .typed").all_text_contents()]


def choose(page, button):
    page.get_by_role("button", name=button).click()
    page.get_by_text("Draft saved").wait_for()


@pytest.mark.parametrize(("button", "chosen"), [("Use that", "On the\ntrain"), ("Keep this", "At home")])
def test_text_typed_offline_is_offered_after_another_device_has_changed_the_answer(tab, button, chosen):
    phone = tab(offline=True)
    write(phone, WHY, "On the\ntrain", "Not saved")
    phone.close()
    write(laptop := tab(), WHY, "At home")
    phone = tab(beside=phone)
    assert texts(phone) == ["At home", "On the\ntrain"]
    phone.get_by_text("Draft saved").wait_for()
    phone.reload()
    laptop.reload()
    assert texts(phone) == texts(laptop) == ["At home", "On the\ntrain"]
    choose(phone, button)
    phone.reload()
    laptop.reload()
    assert texts(phone) == texts(laptop) == [chosen]


def test_a_conflict_outlasts_a_reload_and_more_typing(tab):
    first, second = tab(), tab()
    write(first, WHY, "First")
    write(second, WHY, "Second")
    write(second, WHY, "Second, and more")
    assert texts(second) == ["Second, and more", "First"]
    second.reload()
    assert texts(second) == ["Second, and more", "First"]
    second.get_by_role("button", name="Hand in").click()
    second.get_by_text("more than one saved answer for part 2b").wait_for()


def test_a_conflict_on_handing_in_keeps_both_texts_and_her_other_answers(tab):
    stale = tab(offline=True)
    write(newer := tab(), WHY, "Newer")
    write(stale, WHY, "Older", "Not saved")
    stale.locator(MAXIMIN).fill("-3")
    with stale.expect_navigation():
        stale.get_by_role("button", name="Hand in").click()
    newer.reload()
    for page in (stale, newer):
        assert (texts(page), page.locator(MAXIMIN).input_value()) == (["Newer", "Older"], "-3")


def test_two_offline_tabs_do_not_wipe_each_others_text(tab):
    first = tab(offline=True)
    second = tab(beside=first, offline=True)
    write(first, MAXIMIN, "-3", "Not saved")
    write(first, WHY, "First", "Not saved")
    assert second.evaluate(ONCE_STORED, "First")
    write(second, WHY, "Second", "Not saved")
    assert first.evaluate(ONCE_STORED, "Second")
    for page in (first, second):
        page.close()
    page = tab(beside=first)
    assert (texts(page), page.locator(MAXIMIN).input_value()) == (["First", "Second"], "-3")


@pytest.mark.parametrize("last_reply", ["older", "newer"])
def test_an_older_save_that_is_stored_after_a_newer_one_does_not_win(tab, last_reply):
    page, routes = tab(), {}
    write(page, MAXIMIN, "-3")
    for text in ("older", "newer"):
        held = hold(page, "**/draft")
        page.locator(WHY).fill(text)
        if text == "newer":
            page.evaluate(HIDE)
        routes[text] = held()
    replies = {text: routes[text].fetch() for text in ("newer", "older")}
    for text in sorted(replies, key=last_reply.__eq__):
        routes[text].fulfill(response=replies[text])
    page.get_by_text("Draft saved").wait_for()
    assert texts(tab()) == ["newer"]


def test_a_correction_made_while_a_refusal_is_on_its_way_is_saved(tab):
    page = tab()
    write(page, MAXIMIN, "-3")
    held = hold(page, "**/draft")
    page.locator(WHY).fill("x" * 20_001)
    refused = held()
    page.locator(WHY).fill("Shorter")
    page.evaluate("new Promise((resume) => setTimeout(resume, 500))")  # the page's own pause ends before this one
    refused.continue_()
    page.get_by_text("Draft saved").wait_for()
    assert texts(tab()) == ["Shorter"]


def test_text_typed_before_the_script_arrives_is_saved(tab):
    page = tab()
    held = hold(page, "**/drafts.js")
    page.reload(wait_until="commit")
    page.locator(WHY).fill("Early")
    held().continue_()
    page.get_by_text("Draft saved").wait_for()
    assert texts(tab()) == ["Early"]


def test_what_an_earlier_release_stored_in_the_browser_is_taken_up(tab):
    page = tab()
    page.evaluate("localStorage.setItem(storageKey, JSON.stringify([['zero.why', '', 'Stored']]))")
    page.reload()
    page.get_by_text("Draft saved").wait_for()
    assert texts(tab()) == ["Stored"]


def test_the_site_keeps_only_the_latest_of_very_many_other_texts(open_site):
    site = open_site(body=ESSAY)
    others = [f"Text {number}" for number in range(MAX_OTHER_TEXTS + 2)]
    form = site.form("s001", {"2b": "Mine"}) | {"save": "yes", "other zero.why": [*others, "Mine", "x" * 20_001]}
    assert site.client.post(f"{site.link('s001')}/draft", data=form).json["others"] == {"zero.why": others[2:]}
