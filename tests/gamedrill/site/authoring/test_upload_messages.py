"""The page of uploads gives the command's errors and warnings with remedies that the site has."""

import io
import re
import zipfile

import pytest

from gamedrill.site.wording import SITE_WORDS
from grader.submissions.site_database import MAGIC
from tests.gamedrill.site.authoring.test_uploads import CLASS, DUE, ZIP, upload, worksheet
from tests.gamedrill.site.course.support import PAST, homework, running
from tests.gamedrill.site.support import text_of
from tests.support import answer_file, zipped

ONLY_FOR_THE_COMMAND = re.compile(r'--[a-z]|HEADING|review\.csv|\[deadline]|the command|\bbuild\b|a comment\.|"meant"')
NOON = "2020-01-01 12:00"
GERMAN = (
    "ID,Name,E-Mail-Adresse,Stand,Bewertung,Bestwertung,Änderbar,Abgegeben\n"
    'Teilnehmer/in1,Student One,one@example.invalid,Abgegeben,,"100,00",Ja,"1. Januar 2020, 10:00"\n'
)


@pytest.fixture(scope="module")
def shared_site(tmp_path_factory):
    assignments = {"hw1": homework("hw1", DUE), "zoneless": homework("zoneless", PAST)}
    with running(tmp_path_factory.mktemp("messages") / "course", roster=CLASS, **assignments) as opened:
        yield opened


@pytest.fixture
def site(shared_site):
    """It has no upload that counts."""
    yield shared_site
    for listing in shared_site.folder.glob("builds/*/site/uploads/list.json"):
        listing.write_text('{"format": 1, "uploads": []}')
    shared_site.restart()


def plain(page):
    """Give the text of a page, which must not speak of the command line."""
    text = text_of(page)
    assert not ONLY_FOR_THE_COMMAND.findall(text), text
    return text


def sent(site, content, name="a.csv", assignment="hw1", class_list="", **fields):
    """Give the text of the page that follows an upload."""
    fields |= {"class_list": (io.BytesIO(class_list.encode()), "list.csv")} if class_list else {}
    reply = upload(site, content, name, assignment, **fields)
    return plain(site.staff.get(reply.location) if reply.status_code == 303 else reply)


def dated(*stamps):
    return "student_id,timestamp,2a\n" + "".join(f"s001,{stamp},-3\n" for stamp in stamps)


def packed_unusually():
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("a.txt", answer_file("s001"))
    return buffer.getvalue()


def nested(depth):
    return zipped({"in.zip": nested(depth - 1)}) if depth else ZIP


def with_a_row_twice():
    text = worksheet()[0].getvalue().decode()
    return text + text.splitlines()[1].replace("one@", "uno@").replace("3:00", "4:00")


@pytest.mark.parametrize(
    ("content", "fields", "words"),
    [
        (dated(NOON), {"timezone": "Mars"}, 'uploaded. "Mars" is not a time zone. Under “The time zone”, type one'),
        (dated(NOON), {"timezone": "UTC", "assignment": "zoneless"}, "has no time zone. Edit the assignment, and set"),
        (dated(f"{NOON} UTC"), {"assignment": "zoneless"}, "whatever its zone. Edit the assignment, and set"),
        (dated("1/2/2020 10:00"), {}, "Under “The order of dates”, choose “Day first” or “Month first”."),
        (dated("1/28/2020 10:00"), {"date_order": "dmy"}, " a.csv: you chose an order of dates that says that the day"),
        (dated("28/1/2020 10:00", "1/2/2020 10:00"), {"date_order": "mdy"}, "change your choice under “The order of"),
        ("student_id,2a\ns001,-3\n", {}, "upload it again with its grading worksheet under “The class list”."),
        (ZIP, {"class_list": with_a_row_twice()}, "two different rows for Student One. The later row is used."),
        (MAGIC, {}, "It is a database. A database cannot be uploaded here."),
        (packed_unusually(), {}, "put its files into a new zip"),
        (nested(3), {}, "upload its files in a single zip"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_a_message_names_a_remedy_on_the_site(site, content, fields, words):
    assert words in sent(site, content, **fields)


@pytest.mark.parametrize(
    "table",
    [
        f"student_id,a,chosen,2a\ns001,{NOON},{NOON},-3\n",
        f"ID,Beginn,Ende,chosen,Email,2a\n1,{NOON},{NOON},{NOON},one@example.invalid,-3\n",
        f"timestamp,a,chosen,2a\n{NOON},s002,s001,-3\n",
        f"timestamp,chosen,2a\n{NOON},s001,-3\n",
        f"timestamp,a,chosen,2a\n{NOON},two@example.invalid,one@example.invalid,-3\n",
    ],
)
def test_the_heading_that_a_message_asks_for_settles_it(site, table):
    (heading,) = re.findall("the heading “(.*?)”", sent(site, table))
    if "upload 1" in text_of(site.staff.get("/staff/edit/uploads/hw1")):
        site.act("edit/uploads/hw1/1", to="out")
    assert "the heading “" not in sent(site, table.replace("chosen", heading))
    assert site.course.watched()["hw1"]().marked("s001").result.total == 5


def test_the_heading_of_a_worksheets_status_settles_its_warning(site):
    assert "which column of list.csv shows drafts and extensions. Give that column the heading “Status”" in sent(
        site, ZIP, class_list=GERMAN
    )
    site.act("edit/uploads/hw1/1", to="out")
    assert "shows drafts" not in sent(site, ZIP, class_list=GERMAN.replace("Stand", "Status"))


def test_a_copy_of_the_key_counts_only_if_it_is_uploaded_by_itself(site):
    key = f"student_id,variant,zero.maximin\ns001,{site.sheet('s001').variant},-3\n"
    assert "upload that file by itself" in sent(site, zipped({"key.csv": key}), "in.zip")
    assert "It has 1 set of answers" in sent(site, key)


def test_a_zip_that_is_too_large_is_to_be_split(site, monkeypatch):
    monkeypatch.setattr("grader.submissions.files.MAX_UNPACKED", 10)
    assert "in several smaller zips" in sent(site, ZIP, "in.zip")


def test_the_boxes_that_the_messages_name_are_on_the_site(site):
    addresses = ("uploads/hw1", "assignment", "assignment/settings", "publish")
    pages = " ".join(text_of(site.staff.get(f"/staff/edit/{each}?file=hw1.toml")) for each in addresses)
    names = set(re.findall("(?<!heading )“(.*?)”", " ".join(SITE_WORDS.values())))
    assert names and not {name for name in names if name not in pages}
