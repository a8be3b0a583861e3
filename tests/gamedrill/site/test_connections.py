"""More connections than the system has room for wait their turn."""

import socket
import sys
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from urllib.parse import urlencode, urlsplit

import pytest

from grader.submissions.site_database import read_database
from tests.gamedrill.site.support import NAMES, links_of, serving
from tests.support import RIGHT

resource = pytest.importorskip("resource", reason="the limits are imposed by POSIX's means")

FEW_FILES = "import resource\nresource.setrlimit(resource.RLIMIT_NOFILE, (256, {}))"
NO_POLL = """
import select
del select.poll

def limited(*sockets, real=select.select):
    if max(map(len, sockets[:3])) > 512:
        raise ValueError("too many file descriptors in select()")
    return real(*sockets)

select.select = limited
"""


@pytest.fixture(autouse=True)
def room_for_the_clients():
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 1024), hard))
    yield
    resource.setrlimit(resource.RLIMIT_NOFILE, (soft, hard))


def status_of(connection):
    with connection.makefile("rb") as reply:
        return int(reply.readline().split()[1])


@pytest.mark.parametrize(
    ("limit", "count"),
    [(FEW_FILES.format(256), 300), (NO_POLL, 600)],
    ids=["256 files", "no poll"],
)
def test_a_student_hands_in_among_a_crowd_and_everyone_is_served(course, monkeypatch, limit, count):
    course.build()
    monkeypatch.setattr(sys, "path", [str(course.write("limits/sitecustomize.py", limit).parent), *sys.path])
    form = urlencode({NAMES[n]: text for n, text in RIGHT.items()} | {"variant": course.sheets["s001"].variant})
    with serving(course.out), ExitStack() as stack:
        link = urlsplit(links_of(course.out)["s001"])
        student = stack.enter_context(closing(HTTPConnection("127.0.0.1", link.port, timeout=60)))
        student.connect()
        crowd = [stack.enter_context(socket.create_connection(("127.0.0.1", link.port), 60)) for _ in range(count)]
        for connection in crowd:
            connection.sendall(b"GET /assets/site.css HTTP/1.1\r\nHost: localhost\r\n\r\n")
        # The server takes all that it has room for in one turn of its loop, so after these it is full.
        for _ in range(3):
            student.request("HEAD", "/assets/site.css")
            with student.getresponse() as reply:
                assert reply.status == 200
        student.request("POST", f"{link.path}/hand-in", form, {"Content-Type": "application/x-www-form-urlencoded"})
        assert student.getresponse().status == 303
        for connection in crowd:
            assert status_of(connection) == 200
            connection.close()
    assert len(read_database(course.out / "site/site.db").attempts) == 1


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="only Linux tells another process's limits")
def test_the_server_asks_for_more_files_where_it_may(course, monkeypatch):
    limits = course.write("limits/sitecustomize.py", FEW_FILES.format(1000))
    monkeypatch.setattr(sys, "path", [str(limits.parent), *sys.path])
    with serving() as server:
        assert resource.prlimit(server.pid, resource.RLIMIT_NOFILE) == (1000, 1000)


def test_a_browser_that_has_an_asset_is_not_sent_it_again(client):
    etag = client.get("/assets/site.css").headers["ETag"]
    assert client.get("/assets/site.css", headers={"If-None-Match": etag}).status_code == 304
    assert client.get("/assets/drafts.js", headers={"If-None-Match": etag}).status_code == 200
