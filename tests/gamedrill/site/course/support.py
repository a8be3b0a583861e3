"""A course to test, served in this process through Flask's client. It builds only when it is told to."""

import csv
import html
import io
import re
from contextlib import closing, contextmanager

from gamedrill.site.course.course import Course
from gamedrill.site.web.app import create_app
from gamedrill.site.web.context import Site
from tests.gamedrill.site.support import NAMES, build_here
from tests.support import FIXED, RIGHT, ROSTER, rows_of

PAST, FUTURE = '[deadline]\ndue = "2020-01-01"\n', '[deadline]\ndue = "2199-01-01"\n'
LATER = "2199-06-01T12:00"


def homework(name, settings="", body=FIXED):
    return f'id = "{name}"\ntitle = "Title of {name}"\nseed = "secret of {name}"\n{settings}{body}'


def plan(head="", **entries):
    """Each entry is the id of an assignment, with its further lines."""
    listed = "".join(f'[[assignment]]\nfile = "{name}.toml"\n{lines}\n' for name, lines in entries.items())
    return f'title = "ECON 327"\nroster = "roster.csv"\n{head}\n{listed}'


def write_course(folder, plan_text=None, roster=ROSTER, **assignments):
    """Write the plan, the roster and each assignment's file. The plan lists them all unless it is given."""
    folder.mkdir(exist_ok=True)
    assignments = assignments or {"hw1": homework("hw1")}
    files = {f"{name}.toml": text for name, text in assignments.items()}
    files |= {"course.toml": plan_text or plan(**dict.fromkeys(assignments, "")), "roster.csv": roster}
    for name, text in files.items():
        (folder / name).write_text(text, "utf-8")


def hidden_fields(page, action):
    """Give the hidden fields of the first form whose address ends with `action`."""
    form = re.search(rf'(?s)<form[^>]* action="[^"]*{action}".*?</form>', page)[0]
    fields = re.findall(r'type="hidden" name="([^"]+)" value="([^"]*)"', form)
    return {name: html.unescape(value) for name, value in fields}


class CourseVisitor:
    def __init__(self, folder):
        self.folder = folder
        self.start()

    def start(self):
        self.course = Course(self.folder, "http://localhost", build_here, patience=600)
        self.course.build(retry=True)
        self.app = create_app(Site(self.course, typed_games=True))
        self.client, self.staff = self.app.test_client(), self.signed_in(self.course.staff_link)

    def close(self):
        self.course.close()

    def restart(self):
        self.close()
        self.start()

    def signed_in(self, link):
        client = self.app.test_client()
        client.get(link)
        return client

    def edit(self, name, text):
        (self.folder / name).write_text(text, "utf-8")
        self.course.build()

    def link(self, student):
        return next(row["link"] for row in rows_of(self.folder / "site/links.csv") if row["student_id"] == student)

    def get(self, student, path=""):
        return self.client.get(self.link(student) + path)

    def sheet(self, student, assignment="hw1"):
        return self.course.watched()[assignment]().sheets[student]

    def hand_in(self, student, answers=RIGHT, assignment="hw1", code=None):
        """`answers` go by printed number or by name."""
        if code is None:
            code = re.search('name="variant" value="(.*?)"', self.get(student, f"/a/{assignment}").text)[1]
        data = {NAMES.get(part, part): text for part, text in answers.items()} | {"variant": code, "confirmed": "yes"}
        return self.client.post(f"{self.link(student)}/a/{assignment}/hand-in", data=data)

    def act(self, path, client=None, **fields):
        client = client or self.staff
        token = re.search(r'name="form_token" value="(\w+)"', client.get("/staff/log").text)[1]
        return client.post(f"/staff/{path}", data={"form_token": token, **fields})

    def on_page(self, student, action, assignment="hw1", **fields):
        """Send a form of the staff's page for that student, with the hidden fields that it has."""
        address = f"a/{assignment}/students/{student}"
        hidden = hidden_fields(self.staff.get(f"/staff/{address}").text, f"/{action}")
        return self.act(f"{address}/{action}", **hidden | fields)

    @property
    def term(self):
        rows = csv.DictReader(io.StringIO(self.staff.get("/staff/term.csv").text.removeprefix("\ufeff")))
        return {row["student_id"]: row for row in rows}


@contextmanager
def running(folder, *arguments, **files):
    write_course(folder, *arguments, **files)
    with closing(CourseVisitor(folder)) as visitor:
        yield visitor
