import re
import sqlite3
from datetime import UTC, datetime, timedelta

import pytest

from gamedrill import InputError
from gamedrill.site.hand_in.admission import admission
from grader.issued.policy import Deadline, Policy
from tests.gamedrill.site.support import ESSAY, links_of, text_of, visiting
from tests.support import DRAWN, FIXED, HEAD, RIGHT, ROSTER, rows_of

PAST, FUTURE = '"2020-01-01"', '"2199-01-01"'


def test_each_student_has_a_link_of_her_own_that_lasts(course, open_site):
    site = open_site(body=DRAWN, roster="id,name,email\n001,Ann <b>,ann@example.edu\n002,=Bo,\n")
    rows = rows_of(course.out / "site/links.csv")
    assert [(r["student_id"], r["name"], r["email"]) for r in rows] == [
        ("001", "Ann <b>", "ann@example.edu"),
        ("002", "'=Bo", ""),
    ]
    assert all(re.fullmatch("http://localhost/s/[0-9a-f]{32}", row["link"]) for row in rows)
    page = site.client.get(rows[0]["link"]).text
    assert "Ann &lt;b&gt;" in page
    assert course.sheets["002"].variant not in page
    with visiting(course):
        assert rows_of(course.out / "site/links.csv") == rows


def test_a_sheet_holds_no_key(open_site):
    site = open_site()
    page = site.client.get(site.link("s001")).text
    assert RIGHT["1a"] not in page
    assert "Answer:" not in page
    assert "secret" not in page


def test_a_revoked_link_stops_at_once_and_a_new_one_keeps_her_work(course, open_site):
    site = open_site()
    site.hand_in("s001")
    old = site.link("s001")
    site.act("students/s001/link", to="none")
    assert {site.client.get(old + path).status_code for path in ("", "/receipts/1", "/marks")} == {404}
    assert site.client.post(f"{old}/hand-in", data=site.form("s001", RIGHT)).status_code == 404
    with visiting(course):
        assert links_of(course.out)["s001"] == ""
    site.act("students/s001/link", to="new")
    assert site.link("s001") != old
    assert "receipt 1" in site.client.get(site.link("s001")).text


def test_drafts_are_kept_part_by_part_and_are_no_attempt(open_site):
    site = open_site()
    link = site.link("s001")
    for answers in ({"1a": "c3 r1"}, {"1b": "</textarea>(2, 3)"}):
        reply = site.client.post(f"{link}/draft", data=site.form("s001", answers) | {"save": "yes", "other": "x"})
    assert "Not understood" in reply.json["readings"]["dom.solution"]
    boxes = re.findall(r"<textarea.*?>(.*?)</textarea>", site.client.get(link).text)
    assert boxes == ["c3 r1", "&lt;/textarea&gt;(2, 3)", ""]
    assert "c3 r1" not in site.client.get(site.link("s002")).text
    assert site.attempts("s001") == []


def test_blank_and_unreadable_parts_are_warned_of_at_no_cost(open_site):
    site = open_site("[marking]\nmax_attempts = 1\n")
    for _ in range(2):
        page = text_of(site.hand_in("s001", {"1a": RIGHT["1a"], "1b": "(2, 3)"}, confirmed=""))
        assert "Not handed in yet" in page
        assert re.findall(r"[Pp]art (\w+) (?:is|could) (\w+)", page) == [("1b", "not"), ("2a", "blank")]
    assert site.hand_in("s001", {"1a": " "}).status_code == 400
    assert site.attempts("s001") == []
    assert site.hand_in("s001", confirmed="").status_code == 303


def test_the_receipt_gives_the_time_on_the_courses_clock_and_no_mark(open_site):
    site = open_site(f'[deadline]\ndue = {FUTURE}\ntimezone = "Asia/Tokyo"\n')
    before = datetime.now(UTC)
    page = site.client.get(site.hand_in("s001").location)
    (attempt,) = site.attempts("s001")
    assert before <= attempt.time <= datetime.now(UTC)
    assert f"{attempt.time.astimezone(UTC) + timedelta(hours=9):%H:%M:%S} (JST)" in page.text
    assert not re.search("right|correct|wrong", text_of(page))
    code = re.search(r"code (\w+)", text_of(page))[1]
    assert code in site.staff.get("/staff/students/s001").text
    assert site.client.get(f"{site.link('s002')}/receipts/1").status_code == 404


def test_attempts_are_limited_and_all_are_kept(open_site):
    site = open_site("[marking]\nmax_attempts = 2\n")
    replies = [site.hand_in("s001", RIGHT | {"2a": text}) for text in ("1", "1", "2", "2", "3")]
    assert [(reply.location or "")[-1:] for reply in replies] == ["1", "1", "2", "2", ""]
    assert replies[-1].status_code == 403
    assert "You have used your 2 attempts" in replies[-1].text
    assert [each.answers["zero.maximin"] for each in site.attempts("s001")] == ["1", "2"]
    assert site.store.draft("s001", site.course.sheets["s001"].variant)["zero.maximin"].text == "3"
    assert " readonly>2</textarea>" in site.client.get(site.link("s001")).text


def test_the_due_date_holds_and_an_extension_needs_no_restart(course, open_site):
    site = open_site(f"[deadline]\ndue = {PAST}\n")
    assert "The due time has passed" in site.hand_in("s001").text
    course.build(
        head=f"{HEAD}[deadline]\ndue = {PAST}\nextensions = {{ s001 = {FUTURE} }}\n", roster=ROSTER + "s004,New\n"
    )
    assert [site.hand_in(student).status_code for student in ("s001", "s002", "s004")] == [303, 403, 403]


def test_late_work_is_taken_with_a_warning_where_it_has_a_penalty(open_site):
    site = open_site(f'[deadline]\ndue = {PAST}\npenalty = "20%"\nper = "once"\n')
    assert "this attempt will lose 20% of its score" in site.hand_in("s001", confirmed="").text
    assert "loses 20% of its score" in site.client.get(site.hand_in("s001").location).text
    assert site.host.build().marked("s001").result.total == 12


@pytest.mark.parametrize(
    ("minutes", "settings", "is_open"),
    [
        (0.99, {}, True),
        (1, {}, False),
        (10.5, {"grace_minutes": 10}, True),
        (11, {"grace_minutes": 10}, False),
        (60, {"penalty": 0.5, "per": "hour"}, True),
        (61, {"penalty": 0.5, "per": "hour"}, False),
    ],
)
def test_the_last_moment(minutes, settings, is_open):
    policy = Policy(deadline=Deadline(datetime(2027, 7, 1, 12), "Europe/London", **settings))
    now = datetime(2027, 7, 1, 11, tzinfo=UTC) + timedelta(minutes=minutes)
    assert (not admission(policy, "s", 0, False, now).closed) == is_open


def test_where_the_first_attempt_counts_there_is_no_second(open_site):
    site = open_site('[marking]\nattempt = "first"\n')
    assert [site.hand_in("s001", {"2a": text}).status_code for text in "12"] == [303, 403]


def test_marks_and_solutions_are_released_separately(open_site):
    site = open_site(f"[deadline]\ndue = {FUTURE}\nextensions = {{ s002 = {FUTURE} }}\n")
    site.hand_in("s001", RIGHT | {"2a": "4"})

    def seen(student="s001"):
        pages = [site.client.get(f"{site.link(student)}/{name}") for name in ("marks", "solutions")]
        return [(page.status_code, "Answer:" in page.text) for page in pages]

    assert seen() == [(403, False), (403, False)]
    site.act("switches/marks_out", to="on")
    assert seen() == [(200, False), (403, False)]
    assert "10 of 15" in text_of(site.client.get(f"{site.link('s001')}/marks"))
    site.act("switches/solutions_out", to="on")
    # Her marks hold the solutions only once she has opened those herself.
    assert seen() == [(200, False), (200, True)]
    assert seen() == [(200, True), (200, True)]
    assert "The solutions have been released" in site.hand_in("s001").text
    # One with an extension can still hand in, and so cannot see hers.
    assert seen("s002") == [(200, False), (403, False)]
    assert site.hand_in("s002").status_code == 303
    site.act("switches/marks_out", to="off")
    assert seen() == [(403, False), (200, True)]


def test_answers_to_a_replaced_sheet_are_not_taken_for_the_new_one(course, open_site):
    site = open_site("[marking]\nmax_attempts = 1\n")
    site.hand_in("s001")
    old = site.form("s001", RIGHT) | {"confirmed": "yes", "save": "yes"}
    built = course.build(head=HEAD + "[marking]\nmax_attempts = 1\n", redraw=["s001", "s002"])
    assert "The work that s001 handed in on the site no longer counts. Ask them to hand in again." in built.warnings
    assert "has replaced your sheet" in site.client.get(site.link("s001")).text
    assert "0 handed in" in text_of(site.staff.get("/staff"))
    assert {site.client.post(f"{site.link('s001')}/{to}", data=old).status_code for to in ("hand-in", "draft")} == {409}
    assert site.hand_in("s001").status_code == 303
    assert len(site.attempts("s001")) == 2


def test_an_extension_does_not_reopen_a_sheet_whose_key_was_seen(course, open_site):
    site = open_site(f"[deadline]\ndue = {PAST}\n")
    site.act("switches/solutions_out", to="on")
    site.client.get(f"{site.link('s001')}/solutions")
    extended = f"{HEAD}[deadline]\ndue = {PAST}\nextensions = {{ s001 = {FUTURE}, s002 = {FUTURE} }}\n"
    course.build(head=extended)
    assert [site.hand_in(student).status_code for student in ("s001", "s002")] == [403, 303]
    assert "opened the solutions on" in site.staff.get("/staff/students/s001").text
    course.build(head=extended, redraw=["s001"])
    assert site.hand_in("s001").status_code == 303


def test_a_stale_page_never_wipes_newer_work(open_site):
    site = open_site(body=ESSAY)
    link = site.link("s001")
    stale, busy = (re.search('name="opened" value="(.*?)"', site.client.get(link).text)[1] for _ in range(2))

    def post(to, page, essay):
        form = site.form("s001", RIGHT | {"2b": essay}) | {"opened": page, "save": "yes", "confirmed": "yes"}
        return site.client.post(f"{link}/{to}", data=form)

    assert [post("draft", busy, text).json["displaced"] for text in ("A start", "The essay")] == [{}, {}]
    page = post("hand-in", stale, "Old words")
    assert (page.status_code, site.attempts("s001")) == (409, [])
    assert ">The essay</textarea>" in page.text
    assert 'data-displaced="zero.why" value="Old words"' in page.text
    assert post("draft", stale, "Other words").json["displaced"] == {"zero.why": "The essay"}
    assert post("hand-in", stale, "Other words, and more").status_code == 303


def test_a_dropped_parts_answer_is_there_if_it_is_put_back(course, open_site):
    site = open_site(body=ESSAY)
    site.hand_in("s001", RIGHT | {"2b": "Because."})
    course.build(ESSAY + 'drop = ["why"]')
    site.hand_in("s001", RIGHT | {"2a": "4"})
    assert site.attempts("s001")[1].answers["zero.why"] == "Because."


def test_an_answer_that_is_too_long_is_given_back(open_site):
    site = open_site(body=ESSAY)
    page = site.hand_in("s001", RIGHT | {"2b": "word " * 4001})
    assert (page.status_code, page.text.count("word ")) == (413, 4000)
    assert "2b has more than 20,000 characters" in page.text
    assert "1,000,000 bytes" in site.hand_in("s001", {"2b": "x" * 1_000_001}).text
    assert site.attempts("s001") == []


def test_nothing_is_acknowledged_that_was_not_stored(open_site, monkeypatch):
    def full(*arguments):
        raise sqlite3.OperationalError("database or disk is full")

    site = open_site()
    monkeypatch.setattr("gamedrill.site.hand_in.store._save_draft", full)
    page = site.hand_in("s001")
    assert (page.status_code, site.attempts("s001")) == (503, [])
    assert "Not handed in." in page.text
    assert RIGHT["1a"] in page.text


def test_a_damaged_rebuild_does_not_stop_the_site(course, open_site):
    site = open_site()
    form = site.form("s001", RIGHT)
    (course.out / "instructor/issued.json").write_text("{")
    assert site.client.post(f"{site.link('s001')}/hand-in", data=form).status_code == 303


def test_builds_that_cannot_be_served(course):
    course.build()
    with visiting(course):
        pass
    course.build(head=HEAD.replace("hw3", "hw4"), force=True)
    with pytest.raises(InputError, match='it holds answers to "hw3"'), visiting(course):
        pass
    (course.out / "site/site.db").write_text("not a database, though long enough to be read as one" * 9)
    with pytest.raises(InputError, match="restore it from a backup"), visiting(course):
        pass
    course.out = course.folder / "exam"
    course.build(FIXED, versions=2)
    with pytest.raises(InputError, match="Build it with --roster"), visiting(course):
        pass
