from contextlib import ExitStack
from pathlib import Path

import pytest

from gamedrill.site.web.app import create_app
from gamedrill.site.web.context import Site
from tests.gamedrill.site.browsing import WIDTH
from tests.gamedrill.site.course.support import running
from tests.gamedrill.site.support import serving_in_a_thread, visiting
from tests.support import FIXED, HEAD


@pytest.fixture
def client():
    """Of a site with no build."""
    return create_app(Site(None, typed_games=True)).test_client()


@pytest.fixture
def open_site(course):
    """Builds with the given settings, and serves that."""
    with ExitStack() as stack:

        def opened(settings="", body=FIXED, **options):
            course.build(body, head=HEAD + settings, **options)
            return stack.enter_context(visiting(course))

        yield opened


@pytest.fixture
def open_course(tmp_path):
    """Writes a course with the given plan and assignments, and serves that."""
    with ExitStack() as stack:
        yield lambda *arguments, **files: stack.enter_context(running(tmp_path / "course", *arguments, **files))


@pytest.fixture(scope="module")
def practice_site():
    with serving_in_a_thread() as server:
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


@pytest.fixture(scope="session")
def audit():
    """Checks a page with axe-core, or only the `regions` of it, which are a handle to a list of elements."""
    axe = pytest.importorskip("axe_playwright_python.sync_playwright", reason="axe is not installed").Axe()
    script, passed = Path(__file__).with_name("audit.js").read_text("utf-8"), set()

    def audited(page, regions=None):
        page.wait_for_load_state()
        if not page.evaluate("'axe' in window"):
            page.evaluate(axe.axe_script)
        found = page.evaluate(script, {"regions": regions, "passed": list(passed)})
        assert not found["violations"], found["violations"]
        assert not found["isTooWide"]
        passed.update(found["passed"])

    return audited
