"""What makes the site quick for a crowd must change no outcome: shared commits, the queue, and what it remembers."""

import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from types import SimpleNamespace

import pytest

from gamedrill.site.hand_in.store import Store
from gamedrill.site.web import crowds
from grader.results import copying
from tests.gamedrill.site.support import text_of
from tests.support import RIGHT


@pytest.fixture
def together(tmp_path, monkeypatch):
    """Does the given works in one commit. Gives their outcomes, and the names that another connection then finds."""

    def run(*works):
        path, statements = tmp_path / "site.db", []

        def gather(seconds):
            while len(store._waiting) < len(works):
                time.sleep(seconds)

        def write(work):
            value = store.write_together(work)
            assert value in stored()
            return value

        def stored():
            with closing(sqlite3.connect(path)) as other:
                return {name for (name,) in other.execute("SELECT visit FROM signed_out")}

        monkeypatch.setattr("gamedrill.site.database.time", SimpleNamespace(sleep=gather))
        with closing(Store(path, "hw")) as store, ThreadPoolExecutor(len(works)) as pool:
            store._connection.set_trace_callback(statements.append)
            outcomes = [each.exception(60) or each.result() for each in [pool.submit(write, w) for w in works]]
        assert statements.count("BEGIN IMMEDIATE") == 1
        return outcomes, stored()

    return run


def adding(name, then=lambda database: None):
    def work(database):
        database.execute("INSERT INTO signed_out VALUES (?)", (name,))
        then(database)
        return name

    return work


def test_work_that_is_refused_is_undone_alone(together):
    outcomes, stored = together(adding("a"), adding("b", lambda database: 1 / 0), adding("c"), adding("d"))
    assert isinstance(outcomes.pop(1), ZeroDivisionError)
    assert (outcomes, stored) == (["a", "c", "d"], {"a", "c", "d"})


def fill_the_disk(database):
    database.execute("PRAGMA max_page_count = 1")
    database.execute("INSERT INTO acts VALUES ('', '', zeroblob(1000000))")


def spoil_the_commit(database):
    def allowed(action, word, *_):
        return sqlite3.SQLITE_DENY if (action, word) == (sqlite3.SQLITE_TRANSACTION, "COMMIT") else sqlite3.SQLITE_OK

    database.set_authorizer(allowed)


@pytest.mark.parametrize("fault", [fill_the_disk, spoil_the_commit])
def test_if_the_commit_fails_nobody_is_told_that_her_work_is_stored(together, fault):
    outcomes, stored = together(adding("a"), adding("b", fault), adding("c"))
    assert [isinstance(each, sqlite3.Error) for each in outcomes] == [True] * 3
    assert not stored


def test_hand_ins_go_ahead_of_pages_that_have_not_waited_long(monkeypatch):
    queue, late = crowds.HandInsFirst(), crowds.HEAD_START + 1
    arrivals = [(0, "/old"), (late, "/s/a/receipts/1"), (late, "/s/b/hand-in"), (late, None), (late, "/s/a/hand-in")]
    for now, path in arrivals:
        monkeypatch.setattr(crowds, "time", SimpleNamespace(monotonic=lambda now=now: now))
        queue.append(SimpleNamespace(name=path, requests=[SimpleNamespace(path=path) if path else object()]))
    order = [queue.popleft().name for _ in range(len(queue))]
    assert order == ["/old", "/s/b/hand-in", "/s/a/hand-in", "/s/a/receipts/1", None]


@pytest.mark.parametrize("doubtful", ["", "no idea what this is"])
def test_a_doubtful_answer_is_put_to_her_whatever_the_site_has_read_before(open_site, doubtful):
    site, changed = open_site(), RIGHT | {"2a": doubtful}
    for draft in (RIGHT, changed):
        assert site.client.post(f"{site.link('s001')}/draft", data=site.form("s001", draft)).status_code == 200
        assert site.hand_in("s001", changed, confirmed="").status_code == 200
    assert not site.attempts("s001")


def test_answers_that_were_read_in_the_draft_are_handed_in_without_opening_the_sheet(open_site, monkeypatch):
    site = open_site()
    site.client.post(f"{site.link('s001')}/draft", data=site.form("s001", RIGHT))
    monkeypatch.delattr("gamedrill.site.web.student._parts")
    assert site.hand_in("s001", confirmed="").status_code == 303


def test_the_report_compares_again_only_those_who_have_handed_in_since(open_site, monkeypatch):
    site, compared, real = open_site(), [], copying.evidence_of
    monkeypatch.setattr(copying, "evidence_of", lambda r: compared.append(r.student.id) or real(r))
    assignment = site.host.build()
    site.hand_in("s001")
    assignment.marks.prepare(assignment.marks.unprepared(assignment.sheets))
    assert (compared, assignment.marks.unprepared(assignment.sheets)) == (list(assignment.sheets), [])
    compared.clear()
    site.hand_in("s002", RIGHT | {"2a": "99"})
    assert assignment.marks.unprepared(assignment.sheets) == ["s002"]
    report = text_of(site.staff.get("/staff/report.html"))
    assert compared == ["s002"]
    assert report == text_of(open_site().staff.get("/staff/report.html"))
