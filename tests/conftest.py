import gc
import hashlib
import os
import shutil
from functools import cache

import pytest
from hypothesis import settings
from jinja2 import Environment

from tests.support import Course

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=150, database=None)
settings.load_profile("seeded")
gc.set_threshold(50_000)  # as the command does


def pytest_collection_finish():
    """The tests and their modules stay to the end, so the garbage collector need not go through them again."""
    gc.freeze()


@pytest.fixture(scope="session", autouse=True)
def templates_compiled_once():
    """Each set of overrides has an environment of its own, which would compile all the same templates again."""
    compile_anew, compiled = Environment.compile, {}

    def compile_once(environment, source, *arguments, **options):
        # Only the environments of sheets and their wording have this, and they differ in nothing but these two things.
        if environment.finalize is None:
            return compile_anew(environment, source, *arguments, **options)
        key = (environment.sandboxed, environment.finalize, source, *arguments, *options.items())
        if key not in compiled:
            compiled[key] = compile_anew(environment, source, *arguments, **options)
        return compiled[key]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Environment, "compile", compile_once)
        yield


@pytest.fixture(scope="session", autouse=True)
def seeds_digested_once():
    """The digest of a seed is slow on purpose, and most tests have the same seed."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(hashlib, "pbkdf2_hmac", cache(hashlib.pbkdf2_hmac))
        yield


@pytest.fixture
def course(tmp_path):
    return Course(tmp_path)


@pytest.fixture(scope="session")
def browser():
    """The headless shell is preferred, since it opens a page in a fraction of the time."""
    playwright = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed")
    names = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    chromium = next(filter(None, map(shutil.which, names)), None)
    if not chromium:
        pytest.skip("Chromium is not installed")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    """With GAMEDRILL_NO_SKIPS set, as in CI, a test that skips has failed."""
    report = yield
    if report.skipped and os.environ.get("GAMEDRILL_NO_SKIPS"):
        report.outcome, report.longrepr = "failed", f"No test may skip here: {report.longrepr}"
    return report
