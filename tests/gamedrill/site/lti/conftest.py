from functools import cache
from types import SimpleNamespace

import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from gamedrill.site.lti.posting import Posting
from tests.gamedrill.site.course.support import hidden_fields, homework, plan
from tests.gamedrill.site.lti.course_system import running_platform
from tests.gamedrill.site.support import ESSAY, text_of

ROSTER = """\
student_id,name,login,email
s001,Student One,one,one@example.edu
s002,Student Two,two,two@example.edu
003,Student Three,,
"""
_read_key = cache(serialization.load_pem_private_key)
_new_key = cache(rsa.generate_private_key)


@pytest.fixture(autouse=True)
def keys_made_once(monkeypatch):
    """An RSA key is slow to make, and also to read, which the libraries do for each signature."""
    monkeypatch.setattr("gamedrill.site.lti.connection.rsa", SimpleNamespace(generate_private_key=_new_key))
    monkeypatch.setattr("jwt.algorithms.load_pem_private_key", _read_key)
    monkeypatch.setattr(serialization, "load_pem_private_key", _read_key)


class Connected:
    """A course and the platform that it is connected to."""

    def __init__(self, site, platform):
        self.site, self.platform = site, platform
        platform.register("http://localhost", site.client.get("/lti/keys").json)

    def begin(self, account, *roles, **details):
        """Give a new browser, and the form that the platform has it send."""
        browser = self.site.app.test_client()
        to_platform = browser.get(self.platform.login_address(account, *roles, **details)).location
        return browser, hidden_fields(self.platform.app.test_client().get(to_platform).text, "/lti/launch")

    def launch(self, account, *roles, **details):
        self.browser, form = self.begin(account, *roles, **details)
        return self.browser.post("/lti/launch", data=form)

    def post(self):
        """Run a round of posting, and give what the platform was sent."""
        before = len(self.platform.scores)
        Posting(self.site.course, self.site.course.plan.lti).post()
        return [(score["userId"], score.get("scoreGiven")) for _, score in self.platform.scores[before:]]

    @property
    def page(self):
        return text_of(self.site.staff.get("/staff/lti"))


@pytest.fixture
def platform(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with running_platform() as running:
        yield running


@pytest.fixture
def lti(open_course, platform):
    return Connected(open_course(plan(hw1="") + platform.table(), ROSTER, hw1=homework("hw1", body=ESSAY)), platform)
