"""Nothing is handed in on terms other than those that she was shown."""

import html
import re
from datetime import UTC, datetime, timedelta

import pytest

from gamedrill.site.hand_in.assignment import LiveAssignment
from tests.gamedrill.site.support import text_of
from tests.support import FIXED, HEAD, RIGHT

DUE = datetime(2199, 3, 1, 12, tzinfo=UTC)
RULES = f'[deadline]\ndue = {DUE.isoformat()}\npenalty = "20%"\n'
PARTLY = {"1a": RIGHT["1a"]}


@pytest.fixture
def set_clock(monkeypatch):
    def set_to(**from_the_due_time):
        monkeypatch.setattr(
            LiveAssignment, "clock", lambda self, time=None: time or DUE + timedelta(**from_the_due_time)
        )

    set_to(minutes=-1)
    return set_to


def submit(site, page, answers=None):
    """Press the page's button."""
    hidden = re.findall(r'<input type="hidden" name="([^"]+)" value="([^"]*)"', page.text)
    form = {name: html.unescape(text) for name, text in hidden} | (site.form("s001", answers) if answers else {})
    return site.client.post(f"{site.link('s001')}/hand-in", data=form)


def confirm_page(site):
    page = submit(site, site.client.get(site.link("s001")), PARTLY)
    assert "Hand in as it is" in page.text and "rules for handing in have changed" not in page.text
    return page


def test_she_is_asked_again_when_the_due_time_passes_and_when_the_penalty_grows(open_site, set_clock):
    site = open_site(RULES)
    site.hand_in("s001")
    page = confirm_page(site)
    for days, penalty in ((0, "20%"), (1, "40%")):
        set_clock(days=days, minutes=5)
        page = submit(site, page)
        assert "The rules for handing in have changed" in text_of(page)
        assert f"lose {penalty} of its score, and it will replace your earlier attempt" in text_of(page)
        assert len(site.attempts("s001")) == 1
    assert submit(site, page).status_code == 303
    assert site.attempts("s001")[1].answers["dom.order"] == RIGHT["1a"]


@pytest.mark.parametrize(
    ("settings", "body"),
    [
        ("[marking]\nmax_attempts = 1\n", FIXED),
        ('[marking]\nattempt = "best"\n', FIXED),
        ("", FIXED.replace("s = 5", "s = 9")),
    ],
    ids=["attempts allowed", "the attempt that counts", "points"],
)
def test_she_is_asked_again_after_a_rebuild_that_changes_the_terms(course, open_site, settings, body):
    site = open_site()
    page = confirm_page(site)
    course.build(body, head=HEAD + settings)
    page = submit(site, page)
    assert "The rules for handing in have changed" in page.text
    assert site.attempts("s001") == []
    assert submit(site, page).status_code == 303


def test_the_sheets_own_button_asks_when_another_tab_has_used_an_attempt(open_site):
    site = open_site("[marking]\nmax_attempts = 2\n")
    site.hand_in("s002")
    page = site.client.get(site.link("s001"))
    assert "attempt 1 of 2" in text_of(page)
    site.hand_in("s001", PARTLY)
    page = submit(site, page, RIGHT)
    assert "attempt 2 of 2" in text_of(page)
    assert len(site.attempts("s001")) == 1
    assert submit(site, page).status_code == 303


def test_time_that_changes_no_terms_and_a_second_click_raise_no_question(open_site, set_clock):
    site = open_site(RULES)
    set_clock(hours=-3)
    page = confirm_page(site)
    set_clock(minutes=-1)
    first = submit(site, page)
    set_clock(minutes=5)
    assert (first.status_code, submit(site, page).location) == (303, first.location)
    assert len(site.attempts("s001")) == 1


def test_a_sheet_that_was_replaced_after_the_question_is_not_handed_in(course, open_site):
    site = open_site()
    page = confirm_page(site)
    course.build(redraw=["s001"])
    assert "Your sheet was replaced" in submit(site, page).text
    assert site.attempts("s001") == []
