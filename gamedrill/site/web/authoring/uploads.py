"""Marking work that came from elsewhere: uploading it, saying whose a stray file is, and taking an upload out."""

import filecmp
from collections import Counter
from collections.abc import Callable
from datetime import datetime
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import Any

from flask import abort, flash, g, redirect, request, send_file, url_for
from msgspec.structs import replace
from werkzeug import Response
from werkzeug.datastructures import FileStorage

from gamedrill.commands.uploads import FOLDER, Upload, Uploaded, read_upload, save_list, uploads_in
from gamedrill.output.builds import SITE
from gamedrill.output.files import delete, flush
from gamedrill.paper.collating import distinct
from gamedrill.site.authoring import scans
from gamedrill.site.web import staff_entry
from gamedrill.site.web.authoring.editing import for_the_instructor
from gamedrill.site.web.authoring.progress import jobs
from gamedrill.site.web.context import about_one_assignment, assignment, watched
from gamedrill.site.web.limits import MAX_SCANS
from gamedrill.site.web.staff_entry import record, staff, staff_page
from gamedrill.site.wording import in_site_words
from grader.decisions.model import NOTICE, Decision
from grader.roster.students import Student
from grader.submissions.attribution import Attempt
from grader.submissions.model import Outcome
from inputs.errors import InputError
from inputs.phrasing import quoted
from inputs.tables.writing import to_csv

blueprint = for_the_instructor("uploads", "/uploads/<assignment>")
about_one_assignment(blueprint)

MAX_UPLOADS = 200


def _site() -> Path:
    return assignment().folder / SITE


def _reworded(message: str, upload: Upload) -> str:
    """Call the upload's files by the names that they came with, and give the site's remedies."""
    for file in filter(None, (upload.class_list, upload.file)):
        message = message.replace(file, PurePosixPath(file).name)
    return in_site_words(message)


@blueprint.get("")
def page(error: str = "") -> str:
    current = assignment()
    uploaded = current.marks.elsewhere.uploaded
    reading = {number: (_job_name(number), jobs().latest(_job_name(number))) for number in uploaded.unread}
    if any(job and job.has_ended and not job.fault for _, job in reading.values()) and watched()() is not current:
        del g.assignment  # a job has ended since this request began
        return page(error)
    tallies: dict[str, Counter[str]] = {}
    for page_of_a_scan in uploaded.pages:
        tallies.setdefault(PurePosixPath(page_of_a_scan.source).parts[0], Counter())["pages"] += 1
    for each in uploaded.inputs:
        if (each.submission if isinstance(each, Attempt) else each.envelope).pages:
            continue
        source = each.origin.source if isinstance(each, Attempt) else each.source
        kind = "read" if isinstance(each, Attempt) else "doubtful" if each.outcome.needs_a_person else "ignored"
        tallies.setdefault(PurePosixPath(source).parts[0], Counter())[kind] += 1
    return staff_page(
        "authoring/uploads",
        assignment=current,
        uploads=[
            (
                each,
                tallies.get(str(each.number), Counter()),
                [_reworded(warning, each) for warning in uploaded.warnings.get(each.number, ())],
            )
            for each in reversed(uploads_in(_site()))
        ],
        strays=current.marks.strays(),
        scanned=_scanned_pages(uploaded),
        reading=reading,
        to_review=sum(len(each.open_items) for each in current.everyone()),
        megabytes=MAX_SCANS // 10**6,
        error=error,
    )


def _scanned_pages(uploaded: Uploaded) -> dict[str, Student | None]:
    """Give, by the source of each page, the student whom it counts for."""
    attempts = (each for each in uploaded.inputs if isinstance(each, Attempt))
    students = {scan.source: each.student for each in attempts for scan in each.submission.pages}
    return {scan.source: students.get(scan.source) for scan in distinct(uploaded.pages)}


def _job_name(number: int) -> str:
    return f"scans {assignment().id} {number}"


@blueprint.get("/table.csv")
def table() -> Response:
    """Give the headings of a table to fill in. It has no rows, since one that stayed empty would be marked as 0."""
    headings = ["student_id", "variant", *(part.number for part in assignment().papers.parts)]
    return staff_entry.download("answers.csv", to_csv([headings]), "text/csv")


def _name(file: FileStorage) -> str:
    """Keep as much of the name as is safe, since it may say whose the file is."""
    name = (file.filename or "").replace("\\", "/").rpartition("/")[2][-60:]
    safe = "".join(c if c.isalnum() or c in " ._-@()" else "_" for c in name).strip(" .")
    return safe if safe and not PureWindowsPath(safe).is_reserved() else f"_{safe}"


@blueprint.post("")
def add() -> Response | tuple[str, int]:
    """A file is kept only if it can be read. The same files sent again are the same upload."""
    current, answers, class_list = assignment(), request.files.get("answers"), request.files.get("class_list")
    if not answers:
        return page("Choose the file that holds the answers."), 400
    order: Any = request.form.get("date_order") if request.form.get("date_order") in ("dmy", "mdy") else None
    zone = request.form.get("timezone", "").strip()[:100] or None
    with watched().deciding:
        uploads, folder = uploads_in(_site()), _site() / FOLDER
        if (number := len(uploads) + 1) > MAX_UPLOADS:
            return page(f"An assignment can have at most {MAX_UPLOADS} uploads. Put several files into one zip."), 400
        names = [f"{number}/{_name(answers)}", f"{number}/class list/{_name(class_list)}" if class_list else ""]
        upload = Upload(number, names[0], datetime.now().astimezone(), staff().name, names[1], order, zone)
        try:
            for name, file in zip(names, filter(None, (answers, class_list)), strict=False):
                _store(file, folder / name)
            if any(_is_same(upload, each) for each in uploads if not each.is_out):
                delete(folder / str(number))
                flash("That file has already been uploaded, so nothing has changed.")
                return redirect(url_for(".page"), 303)
            _check(upload)
        except InputError as error:
            delete(folder / str(number))
            return page(_reworded(str(error), upload)), 400
        save_list(_site(), [*uploads, upload])
    record(f"{_name(answers)} was uploaded for {current.title}.")
    if number in watched()().marks.elsewhere.uploaded.unread:
        flash("It is uploaded. All totals are provisional until its pages have been read.")
        return read_scans(number)
    flash("It is uploaded, and its answers count from now on.")
    return redirect(url_for(".page"), 303)


def _store(file: FileStorage, path: Path) -> None:
    """It may be too large to hold in memory."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        file.save(path)
        flush(path)
    except OSError as error:
        raise InputError(f"It could not be stored ({error.strerror}). Check the free space on the server.") from None


def _is_same(new: Upload, old: Upload) -> bool:
    if (new.date_order, new.timezone, bool(new.class_list)) != (old.date_order, old.timezone, bool(old.class_list)):
        return False
    folder, pairs = _site() / FOLDER, ((new.file, old.file), (new.class_list, old.class_list))
    return all((folder / b).is_file() and filecmp.cmp(folder / a, folder / b, shallow=False) for a, b in pairs if a)


@blueprint.post("/<int:number>/read")
def read_scans(number: int) -> Response:
    """Start the job that reads them, which is also the remedy if it was cut short."""
    if number in watched()().marks.elsewhere.uploaded.unread:
        jobs().start(_job_name(number), scans.read, str(assignment().folder), str(number))
    return redirect(url_for(".page"), 303)


def _check(upload: Upload) -> None:
    inputs = read_upload(_site(), upload, assignment().papers, []).inputs
    useless = (Outcome.CORRUPT, Outcome.NO_ANSWERS, Outcome.IGNORED, Outcome.OTHER_ASSIGNMENT)
    reasons = [each.reason for each in inputs if not isinstance(each, Attempt) and each.outcome in useless]
    if len(reasons) == len(inputs):
        raise InputError(f"Nothing in it can be marked. {reasons[0] if reasons else 'It holds no answers.'}")


def _change(number: int | None, change: Callable[[Upload], Upload]) -> Upload:
    with watched().deciding:
        uploads = uploads_in(_site())
        chosen = next((each for each in uploads if each.number == number), None) or abort(404)
        save_list(_site(), [change(each) if each is chosen else each for each in uploads])
    return chosen


@blueprint.post("/<int:number>")
def count_or_not(number: int) -> Response:
    is_out = request.form.get("to") == "out"
    upload = _change(number, lambda each: replace(each, is_out=is_out))
    if upload.is_out != is_out:
        record(f"The upload {upload.file} was {'taken out of' if is_out else 'put back into'} {assignment().title}.")
    return redirect(url_for(".page"), 303)


@blueprint.get("/<int:number>")
def download(number: int) -> Response:
    upload = next((each for each in uploads_in(_site()) if each.number == number), None) or abort(404)
    path = _site() / FOLDER / upload.file
    if not path.is_file():
        abort(404, "That file is no longer on the server. Restore it from a backup, or take the upload out.")
    return send_file(path.absolute(), "application/octet-stream", True, path.name)


@blueprint.post("/owner")
def owner() -> Response:
    """Say whose a file, a row or a scanned page is. With no student, that is taken back."""
    current, source, student = assignment(), request.form.get("source", "")[:2000], request.form.get("student", "")
    if student and student not in current.sheets:
        raise InputError(f"{quoted(student)} is not the id of a student in the class. Choose one from the list.")
    number = source.partition("/")[0]

    def change(upload: Upload) -> Upload:
        owners = upload.owners | {source: student}
        return replace(upload, owners={each: id_ for each, id_ in owners.items() if id_})

    _change(int(number) if number.isdecimal() and len(number) < 9 else None, change)
    record(
        f"In {current.title}, {source} is {f'the work of {student}' if student else 'no longer given to a student'}."
    )
    return _back()


@blueprint.post("/set-aside")
def set_aside() -> Response:
    """Close the notice about a file that is nobody's, or open it again."""
    current, comment = assignment(), "Set aside" if request.form.get("to") == "aside" else ""
    for item in current.marks.strays():
        if item.subject == request.form.get("about") and item.is_open == bool(comment):
            decision = Decision("", NOTICE, item.subject, comment=comment, shown=item.shown)
            current.store.decide([decision], current.clock(), staff().name)
    return _back()


def _back() -> Response:
    return redirect(url_for("queue.page") if request.form.get("back") == "queue" else url_for(".page"), 303)
