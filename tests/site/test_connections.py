"""More connections than the system has room for wait their turn."""

import socket
import sys
from contextlib import ExitStack
from urllib.parse import urlencode, urlsplit

import pytest

from grader.submissions.site_database import read_database
from tests.site.support import NAMES, links_of, serving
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
    ("limit", "count", "all_at_once"),
    [(FEW_FILES.format(256), 300, False), (FEW_FILES.format(1000), 300, True), (NO_POLL, 600, False)],
    ids=["256 files", "256 files unless it asks for more", "no poll"],
)
def test_a_student_hands_in_among_a_crowd_and_everyone_is_served(course, monkeypatch, limit, count, all_at_once):
    course.build()
    monkeypatch.setattr(sys, "path", [str(course.write("limits/sitecustomize.py", limit).parent), *sys.path])
    form = urlencode({NAMES[n]: text for n, text in RIGHT.items()} | {"variant": course.sheets["s001"].variant})
    with serving(course.out), ExitStack() as stack:
        link = urlsplit(links_of(course.out)["s001"])
        student, *crowd = (
            stack.enter_context(socket.create_connection(("127.0.0.1", link.port), timeout=60)) for _ in range(count)
        )
        for connection in crowd:
            connection.sendall(b"GET /assets/site.css HTTP/1.1\r\nHost: localhost\r\n\r\n")
        # Once these are answered, the server has taken nearly all the connections that it is going to.
        assert {status_of(connection) for connection in crowd[: count if all_at_once else count * 3 // 5]} == {200}
        student.sendall(
            f"POST {link.path}/hand-in HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(form)}\r\n"
            f"Content-Type: application/x-www-form-urlencoded\r\n\r\n{form}".encode()
        )
        assert status_of(student) == 303
        if not all_at_once:
            for connection in crowd[: count * 3 // 5]:
                connection.close()
            assert {status_of(connection) for connection in crowd[count * 3 // 5 :]} == {200}
    assert len(read_database(course.out / "site/site.db").attempts) == 1
