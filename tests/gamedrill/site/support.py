"""A site to test: through Flask's client, or on loopback from a thread or as the real command."""

import html
import os
import re
import subprocess
import sys
import threading
from contextlib import closing, contextmanager, nullcontext
from functools import partial

import pytest

from gamedrill.site.authoring import jobs
from gamedrill.site.course.course import Course
from gamedrill.site.course.plan import read_plan
from gamedrill.site.course.upkeep import bring_up_to_date
from gamedrill.site.host import SingleBuild
from gamedrill.site.web.app import create_app
from gamedrill.site.web.context import Site
from gamedrill.site.web.server import listening
from tests.support import FIXED, RIGHT, rows_of

ESSAY = FIXED + 'written = { id = "why", prompt = "Why is that safe?", answer = "It is a row minimum." }\n'
# The tests of every practice level share their games, which are then drawn only once.
SEED = "798767a356"
NAMES = {"1a": "dom.order", "1b": "dom.solution", "2a": "zero.maximin", "2b": "zero.why"}


def text_of(response):
    page = response if isinstance(response, str) else response.text
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", re.sub(r"(?s)<style>.*?</style>", "", page))).split())


def links_of(build):
    return {row["student_id"]: row["link"] for row in rows_of(build / "site/links.csv")}


class Visitor:
    """The staff and the students of one site."""

    def __init__(self, course, host):
        self.course, self.host, self.store = course, host, host.build.store
        self.app = create_app(Site(host, typed_games=True))
        self.client, self.staff = self.app.test_client(), self.app.test_client()
        self.staff.get((course.out / "site/staff-link.txt").read_text().strip())

    def link(self, student):
        self.host.keep_up()
        return links_of(self.course.out)[student]

    def form(self, student, answers):
        return {NAMES[number]: text for number, text in answers.items()} | {
            "variant": self.course.sheets[student].variant
        }

    def hand_in(self, student, answers=RIGHT, confirmed="yes"):
        data = self.form(student, answers) | {"confirmed": confirmed}
        return self.app.test_client().post(f"{self.link(student)}/hand-in", data=data)

    def attempts(self, student):
        return self.store.attempts(student)

    def act(self, path, **fields):
        token = re.search(r'name="form_token" value="(\w+)"', self.staff.get("/staff").text)[1]
        return self.staff.post(f"/staff/{path}", data={"form_token": token, **fields})

    def decide(self, student, number, **fields):
        page = self.staff.get(f"/staff/students/{student}").text
        about = re.search(
            rf'name="part" value="{NAMES[number]}">\n<input type="hidden" name="about" value="(\w+)"', page
        )[1]
        return self.act(f"students/{student}/decide", **{"part": NAMES[number], "about": about} | fields)


@contextmanager
def visiting(course):
    with closing(SingleBuild(course.out, "http://localhost")) as host:
        yield Visitor(course, host)


def build_here(folder, retry, progress=False):
    """Build a course in this process."""
    bring_up_to_date(folder, read_plan(folder), retry=retry, progress=progress)


@contextmanager
def serving_in_a_thread(folder=None, url=None):
    """The command's own server, without the seconds that it takes to start it and its helping processes."""
    earlier = set(threading.enumerate())
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("gamedrill.site.web.server.Course", partial(Course, builder=build_here, patience=600))
        patch.setattr("gamedrill.site.web.server.with_a_worker", nullcontext)
        patch.setattr("gamedrill.site.course.course.in_another_process", build_here)
        patch.setattr(jobs, "in_another_process", jobs.carry_out)
        with listening(folder, "127.0.0.1", 0, url, typed_games=True) as site:
            server = site.server
            (thread := threading.Thread(target=server.run, daemon=True)).start()
            try:
                yield site
            finally:
                server.task_dispatcher.shutdown()
                server.trigger.pull_trigger(partial(server.asyncore.close_all, server._map))
                thread.join()
        # A round of background work that is under way must not run on into the next test.
        for thread in set(threading.enumerate()) - earlier:
            if thread.name.endswith("(repeat)"):
                thread.join()


@contextmanager
def serving(*arguments):
    """The process, with its `address` and what it first `said`."""
    command = [sys.executable, "-m", "gamedrill", "serve", "--port", "0", *map(str, arguments)]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, env=environment
    ) as server:
        try:
            server.said = ""
            while "Ctrl-C" not in server.said:
                line = server.stdout.readline()
                assert line, server.said
                server.said += line
            server.address = re.search(r"is at (\S+)/", server.said)[1]
            yield server
        finally:
            server.kill()
