"""Using the site in Chromium by keyboard alone, as on a phone's screen."""

import re
from contextlib import contextmanager

import pytest

WIDTH = 360
# The longest wait, in milliseconds. Some pages wait for a build, which is slow on a busy machine.
PATIENCE = 180_000
HAS_FOCUS = "target => target === document.activeElement"


@contextmanager
def watched_page(browser, width=WIDTH):
    """A page on a device of its own. No script may fail in it, and nothing may be sent to another computer."""
    faults = []
    with browser.new_context(viewport={"width": width, "height": 740}, has_touch=True) as context:
        context.set_default_timeout(PATIENCE)
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
        page.on("request", lambda request: request.url.startswith("http://127.0.0.1:") or faults.append(request.url))
        page.on("request", lambda request: request.headers.get("referer") and faults.append(request.headers))
        yield page
    assert not faults, faults


def wait_for_links(page):
    """Wait for the page and for its links to the glossary, which come later and are stops of the Tab key."""
    page.wait_for_load_state()
    page.evaluate("typeof linkTerms === 'function' && linkTerms(document.createElement('p'))")


def walk_to(page, target, key="Tab"):
    """Press the key until the target has the focus, which shows that nothing on the way holds the keyboard."""
    wait_for_links(page)
    target = target.first.element_handle()
    for _ in range(150):
        if target.evaluate(HAS_FOCUS):
            return
        page.keyboard.press(key)
    pytest.fail("the keyboard does not reach it")


def tab_to(page, target):
    """Take only the last step of that walk, which shows that the target is among the stops of the Tab key."""
    wait_for_links(page)
    target = target.first.element_handle()
    if not target.evaluate(HAS_FOCUS):
        target.focus()
        page.keyboard.press("Shift+Tab")
        page.keyboard.press("Tab")
        assert target.evaluate(HAS_FOCUS), "the keyboard does not reach it"


def press(page, name, role="button"):
    tab_to(page, page.get_by_role(role, name=name))
    page.keyboard.press("Enter")


def walk_and_press(page, name, key="Tab"):
    walk_to(page, page.get_by_role("button", name=name), key)
    page.keyboard.press("Enter")


def follow(page, name, role="button"):
    with page.expect_navigation():
        press(page, name, role)


def open_by_click(page, target):
    """A plain click returns before the next page has its scripts."""
    with page.expect_navigation():
        target.click()


def type_into(page, target, text):
    tab_to(page, target)
    page.keyboard.press("Control+A")
    page.keyboard.insert_text(text)


def hurry(page):
    """Make the page's pauses, such as the one before it saves a draft, a tenth as long."""
    page.add_init_script("{ const real = setTimeout; window.setTimeout = (action, pause) => real(action, pause / 10) }")
    return page


def hold(page, pattern):
    """Hold back the next request that matches. Gives a function that waits for that request and gives its route."""
    routes = []
    # The route stays in place, since Playwright lets all held requests go when a page's last route is removed.
    page.route(pattern, lambda route: route.fallback() if routes else routes.append(route))

    def held():
        for _ in range(PATIENCE // 10):
            if routes:
                return routes[0]
            page.wait_for_timeout(10)
        pytest.fail(f"the page never asks for {pattern}")

    return held


def sees(page, text):
    """Capitals count, or else a wait for "Answer:" would end at "Still to answer:"."""
    words = re.compile(r"\s+".join(map(re.escape, text.split())))
    page.get_by_text(words).locator("visible=true").first.wait_for()
