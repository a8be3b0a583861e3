import math
from contextlib import ExitStack
from pathlib import Path

import pytest
from werkzeug.routing import Rule

from gamedrill.site.web.app import create_app
from gamedrill.site.web.context import Site
from gamedrill.site.web.limits import PRACTICE
from tests.gamedrill.site.browsing import WIDTH, watched_page
from tests.gamedrill.site.course.support import running
from tests.gamedrill.site.support import serving_in_a_thread, visiting
from tests.support import FIXED, HEAD


@pytest.fixture(scope="session", autouse=True)
def routes_compiled_once():
    """Werkzeug compiles two functions for each route of each new site, which is most of the cost of starting one."""
    compile_anew, compiled = Rule._compile_builder, {}

    def compile_once(rule, append_unknown):
        key = (rule.rule, repr(rule.defaults), append_unknown)
        if key not in compiled:
            compiled[key] = compile_anew(rule, append_unknown)
        return compiled[key]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Rule, "_compile_builder", compile_once)
        yield


@pytest.fixture
def few_trials(monkeypatch):
    """For tests that go through the whole library, whose stories are tried in full by the generator's tests."""
    monkeypatch.setattr("generator.assignment.trying._SAMPLES", 2)
    monkeypatch.setattr("generator.assignment.trying._SLOW_SAMPLES", 2)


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
    """Its tests come from one address, and on a slow machine would use up that address's seconds of computing."""
    with pytest.MonkeyPatch.context() as patch, serving_in_a_thread() as server:
        patch.setattr("gamedrill.site.web.practice.PRACTICE", PRACTICE._replace(seconds=math.inf))
        yield server.address


@pytest.fixture
def new_page(browser):
    with ExitStack() as stack:
        yield lambda width=WIDTH: stack.enter_context(watched_page(browser, width))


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
