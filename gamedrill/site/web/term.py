"""The staff's pages for the whole term: its assignments, its students, the gradebook and the topics."""

import base64
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

from flask import Blueprint, abort, flash, redirect, request, send_file, url_for
from werkzeug import Response

from gamedrill.render.rules import due_line
from gamedrill.site.course.backup import outside_of, write_backup
from gamedrill.site.course.course import Listed
from gamedrill.site.course.namesakes import join, namesakes_in
from gamedrill.site.course.term import Column, Term, columns_of, excuse_switch, marks_switch
from gamedrill.site.course.topics import topics_in
from gamedrill.site.course.uploading import filled_gradebook
from gamedrill.site.web.context import course
from gamedrill.site.web.people import member_named
from gamedrill.site.web.staff_entry import download, only_staff, only_the_instructor, record, staff_page
from grader.roster.identity import Claim, clean
from grader.roster.students import MAX_ID, MAX_NAME, MAX_STUDENTS, Student
from inputs.errors import InputError
from inputs.file_names import FileNames
from inputs.phrasing import quoted
from inputs.tables.writing import to_csv

blueprint = Blueprint("term", __name__, url_prefix="/staff")
blueprint.before_request(only_staff)


@blueprint.get("")
def overview() -> str:
    current = course()
    return staff_page(
        "term",
        rows=[(each, Column(current, each)) for each in current.listed],
        due_line=due_line,
        namesakes=namesakes_in(current),
        outside=outside_of(current.folder, current.plan, current.records),
    )


@blueprint.post("/build")
def build_again() -> Response:
    course().build_soon(retry=True)
    return redirect(url_for(".overview"), 303)


def _graded_elsewhere(name: str) -> Listed:
    return next((each for each in course().listed if each.id == name and each.elsewhere), None) or abort(404)


@blueprint.post("/results/<name>/marks")
def release(name: str) -> Response:
    listed, is_out = _graded_elsewhere(name), request.form.get("to") == "on"
    course().records.set(marks_switch(listed), "on" * is_out)
    record(f"The marks were {'released' if is_out else 'hidden'} for {listed.title}.")
    return redirect(url_for(".overview"), 303)


@blueprint.post("/results/<name>/students/<file>/excuse")
def excuse(name: str, file: str) -> Response:
    listed, member, is_excused = _graded_elsewhere(name), member_named(file), request.form.get("to") == "on"
    course().records.set(excuse_switch(listed, member.student.id), "on" * is_excused)
    record(f"{member.student.id} is {'' if is_excused else 'no longer '}excused from {listed.title}.")
    return redirect(url_for(".student", file=file), 303)


@blueprint.get("/students")
def students(error: str = "") -> str:
    return staff_page(
        "term-students", links=course().links(), error=error, typed=request.form, namesakes=namesakes_in(course())
    )


@blueprint.post("/students")
def add_student() -> Response | tuple[str, int]:
    id_, name, email = (clean(request.form.get(field, "")) for field in ("id", "name", "email"))
    try:
        if not 0 < len(id_) <= MAX_ID or len(name) > MAX_NAME or len(email) > MAX_ID:
            raise InputError(f"give the student's id. Each box can hold {MAX_ID} characters.")
        if email and "@" not in email:
            raise InputError(f"{quoted(email)} is not an e-mail address. Correct it, or leave it out.")
        if len(course().members) >= MAX_STUDENTS:
            raise InputError(f"a class can have at most {MAX_STUDENTS:,} students.")
        added = course().records.add(Student(id_, name, (Claim("email", email),) if email else ()))
    except InputError as error:
        return students(str(error)), 400
    record(f"{id_} was added to the class.")
    course().build_soon()
    flash(f"{name or id_} is in the class. Send them the link below.")
    return redirect(url_for(".student", file=added.file), 303)


@blueprint.post("/namesakes")
def settle_namesakes() -> Response:
    for pair in (each for each in namesakes_in(course()) if each.switch == request.form.get("pair")):
        is_one = request.form.get("to") == "one"
        if is_one:
            join(course(), pair)
        else:
            course().records.set(pair.switch, "on")
        record(f"{pair.earlier.student.id} and {pair.newer.student.id} are {'one person' if is_one else 'two people'}.")
        course().build_soon()
    return redirect(url_for(".students"), 303)


@blueprint.post("/students/<file>/remove")
def remove_student(file: str) -> Response:
    member = member_named(file)
    course().records.remove(member.student.id)
    record(f"{member.student.id} was taken out of the class.")
    course().build_soon()
    return redirect(url_for(".students"), 303)


@blueprint.get("/students/<file>")
def student(file: str) -> str:
    current, member = course(), member_named(file)
    term = Term(current, [member.student])
    return staff_page(
        "term-student",
        member=member,
        term=term,
        topics=topics_in(term.columns, term.standings),
        link=current.links()[member.student.id],
        was_added=any(each.file == file and each.state == "added" for each in current.everyone),
    )


@blueprint.get("/gradebook")
def gradebook() -> str:
    return staff_page("term-gradebook", term=Term(course()))


@blueprint.get("/term.csv")
def table() -> Response:
    return download("term.csv", to_csv(Term(course()).table()), "text/csv")


@blueprint.post("/gradebook")
def fill_in() -> str:
    """The filled file comes within the page that says what went where, so that the site need not keep it."""
    if not (file := request.files.get("gradebook")) or not file.filename:
        raise InputError("choose the gradebook that you downloaded from the course system.")
    warnings: list[str] = []
    with TemporaryDirectory() as folder:
        name = Path(file.filename[-80:])
        file.save(path := Path(folder, FileNames().new(name.stem) + FileNames().new(f"x{name.suffix}")[1:]))
        try:
            upload = filled_gradebook(course(), Term(course()), path, "missing_as_zero" in request.form, warnings)
        except InputError as error:
            raise InputError(str(error).replace(str(path), path.name)) from None
    warnings = [each.replace(str(path), path.name) for each in warnings]
    return staff_page("term-upload", upload=upload, data=base64.b64encode(upload.content).decode(), warnings=warnings)


@blueprint.get("/topics")
def topics() -> str:
    columns, everyone = columns_of(course()), [each.student for each in course().members.values()]
    found = topics_in(columns, [column.standings(everyone) for column in columns])
    chosen = next((each for each in found if each.title == request.args.get("topic")), None)
    return staff_page("term-topic", topic=chosen) if chosen else staff_page("term-topics", topics=found)


@blueprint.get("/backup.zip")
def backup() -> Response:
    only_the_instructor()
    file = TemporaryFile()  # noqa: SIM115 (the reply closes it)
    write_backup(course().folder, file)
    file.seek(0)
    return send_file(file, "application/zip", True, f"course-{course().clock():%Y-%m-%d-%H%M}.zip")
