"""What the site promises under pressure. The real command, or its server, runs on loopback."""

import logging
import os
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from http.client import HTTPConnection, HTTPException
from itertools import count
from urllib.parse import urlencode, urlsplit

import pytest

from gamedrill.output.builds import read_build
from gamedrill.site.web.limits import PRACTICE, STUDENT, WRONG_LINKS, Allowance
from grader.submissions.site_database import read_database
from tests.gamedrill.site.course.support import homework, running
from tests.gamedrill.site.support import links_of, serving, serving_in_a_thread
from tests.support import HEAD, run

CLASS = "student_id\n" + "".join(f"s{n}\n" for n in range(40))


def send(address, path, fields=None, **headers):
    connection = HTTPConnection(urlsplit(address).netloc, timeout=60)
    try:
        headers["Content-Type"] = "application/x-www-form-urlencoded"
        connection.request("POST" if fields else "GET", path, fields and urlencode(fields), headers)
        response = connection.getresponse()
        response.text = response.read().decode()
        return response
    finally:
        connection.close()


def hand_in(address, link, sheet, answer):
    fields = {"variant": sheet.variant, "zero.maximin": answer, "confirmed": "yes"}
    return send(address, f"{urlsplit(link).path}/hand-in", fields).status


def hand_in_and_kill(folder, builds, batches):
    """Kill the site after each batch of hand-ins, while more are coming. `builds` go by their part of the address."""
    sheets = {path: {each.student.id: each for each in read_build(build).sheets} for path, build in builds.items()}
    paths, acknowledged, numbers = list(builds), set(), count()

    def keep_handing_in(address, links, enough, done):
        with suppress(OSError, HTTPException):
            while True:
                number = next(numbers)
                student, path = f"s{number % 40}", paths[number // 3 % len(paths)]
                if hand_in(address, links[student] + path, sheets[path][student], number) == 303:
                    acknowledged.add((path, student, str(number)))
                if len(acknowledged) >= enough:
                    done.set()

    for more in batches:
        with ThreadPoolExecutor(12) as pool, serving(folder) as server:
            done = threading.Event()
            for _ in range(12):
                pool.submit(keep_handing_in, server.address, links_of(folder), len(acknowledged) + more, done)
            assert done.wait(120)
        stored = ((path, each) for path in paths for each in read_database(builds[path] / "site/site.db").attempts)
        assert acknowledged <= {(path, each.student, each.answers["zero.maximin"]) for path, each in stored}
    assert {path for path, *_ in acknowledged} == set(paths)


def test_kill_9_under_load_loses_nothing_that_was_acknowledged(course):
    course.build(roster=CLASS)
    hand_in_and_kill(course.out, {"": course.out}, (25, 60))


def test_kill_9_loses_nothing_in_any_assignment_of_a_course(tmp_path):
    with running(tmp_path, roster=CLASS, hw1=homework("hw1"), hw2=homework("hw2")) as site:
        builds = {f"/a/{each.id}": each.folder for each in site.course.assignments()}
    hand_in_and_kill(tmp_path, builds, (15, 30))


def test_requests_at_once_cannot_pass_the_limit_even_through_two_servers(course):
    course.build(roster=CLASS, head=HEAD + "[marking]\nmax_attempts = 2\n")
    sheets, together = course.sheets, threading.Barrier(8)
    with serving_in_a_thread(course.out) as first, serving(course.out) as second, ThreadPoolExecutor(8) as pool:
        links = links_of(course.out)

        def race(student, number):
            together.wait(60)
            return hand_in((first, second)[number % 2].address, links[student], sheets[student], number)

        for student in list(sheets)[:15]:
            assert sorted(pool.map(race, [student] * 8, range(8))) == [303] * 2 + [403] * 6
    assert len(read_database(course.out / "site/site.db").attempts) == 30


def test_it_binds_to_loopback_and_keeps_links_out_of_its_output(course):
    course.build()
    with serving(course.out) as server:
        assert server.address.startswith("http://127.0.0.1:")
        links = [*links_of(course.out).values(), (course.out / "site/staff-link.txt").read_text().strip()]
        assert [send(server.address, urlsplit(link).path).status for link in links] == [200, 200, 200, 303]
        # A page that fails, as the sheet in the build is damaged.
        stored = course.out / "instructor/issued.json"
        stored.write_text(stored.read_text().replace('"parts":[{"id":"order"', '"parts":[{"id":"odder"'))
        assert send(server.address, urlsplit(links[0]).path).status == 500
        server.terminate()
        output = server.said + server.stdout.read()
    assert "A fault in GET /s/<token>" in output
    assert not [link for link in links if link[-32:] in output]
    if os.name != "nt":
        assert {path.stat().st_mode & 0o077 for path in (course.out / "site").iterdir()} == {0}


def test_the_servers_own_messages_lose_their_secrets():
    from gamedrill.site.web.server import _WithoutLinks

    record = logging.makeLogRecord({"msg": "Exception while serving %s", "args": (f"/s/{'3f' * 16}/marks",)})
    assert _WithoutLinks().format(record) == "Exception while serving /s/…/marks"


def test_behind_a_proxy(course):
    course.build()
    with serving_in_a_thread(course.out, "https://games.example.edu/hw3/") as server:
        here = f"http://127.0.0.1:{server.port}"
        link = links_of(course.out)["s001"]
        assert link.startswith("https://games.example.edu/hw3/s/")
        assert 'href="/hw3/assets/site.css"' in send(here, urlsplit(link).path).text
        entry = send(here, urlsplit((course.out / "site/staff-link.txt").read_text().strip()).path)
        assert (entry.headers["Location"], "Secure" in entry.headers["Set-Cookie"]) == ("/hw3/staff", True)
        tries = [
            send(here, "/hw3/s/guess", **{"X-Forwarded-For": "127.0.0.2"}).status
            for _ in range(2 * WRONG_LINKS.requests + 2)
        ]
        assert (tries[0], 429 in tries) == (404, True)
        assert send(here, "/hw3/s/guess", **{"X-Forwarded-For": "127.0.0.3"}).status == 404


def test_a_port_in_use_or_a_bad_url_is_reported():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "Choose another" in run("serve", "--port", taken.getsockname()[1], status=2).stderr
    assert "Write it in full" in run("serve", "--url", "games.example.edu", status=2).stderr


def test_every_response_has_the_protective_headers(open_site):
    site = open_site()
    for address in ("/", "/lab", site.link("s001"), "/staff", "/staff/report.html", "/nowhere", "/assets/site.css"):
        with site.staff.get(address) as response:
            policy = dict(rule.split(" ", 1) for rule in response.headers["Content-Security-Policy"].split("; "))
            assert (policy["default-src"], policy["script-src"], policy["frame-ancestors"]) == (
                "'none'",
                "'self'",
                "'none'",
            )
            assert response.headers["Referrer-Policy"] == "no-referrer"
            assert response.headers["Cache-Control"] == ("no-cache" if "assets" in address else "no-store")


def test_one_visitors_flood_shuts_out_nobody_else_at_that_address(open_site, monkeypatch):
    monkeypatch.setattr("gamedrill.site.web.practice.PRACTICE", PRACTICE._replace(requests=5))
    site = open_site()
    own = f"{site.link('s001')}/receipts/9"
    for address, most in ((own, STUDENT.requests), ("/s/guess", WRONG_LINKS.requests), ("/glossary", 5)):
        replies = [site.client.get(address) for _ in range(most + 1)]
        assert [reply.status_code == 429 for reply in replies] == [False] * most + [True]
        assert 0 < int(replies[-1].headers["Retry-After"]) <= 61
    assert site.hand_in("s002").status_code == 303
    assert site.staff.get("/staff").status_code == 200
    monkeypatch.setattr("gamedrill.site.web.limits._WINDOW", 0)
    assert site.hand_in("s001").status_code == 303


@pytest.mark.parametrize("seconds", [1e-9, 1e9])
def test_computing_is_metered_too(client, monkeypatch, seconds):
    monkeypatch.setattr("gamedrill.site.web.practice.PRACTICE", Allowance(100, seconds))
    assert [client.get(f"/practice/saddle/{seed}").status_code for seed in "ab"] == [200, 429 if seconds < 1 else 200]
