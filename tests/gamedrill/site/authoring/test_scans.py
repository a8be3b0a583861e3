"""An exam on paper: its scans are uploaded, read by a job, marked in the queue, and given back."""

import http.client
import re
from contextlib import closing
from urllib.parse import urlsplit

import pytest

import gamedrill
from gamedrill.paper import piles
from gamedrill.paper.printing import print_sheets
from gamedrill.paper.readings import ReadPage
from gamedrill.paper.stored import keep_layouts
from gamedrill.site.authoring import jobs
from gamedrill.site.web.limits import MAX_UPLOAD
from tests.gamedrill.paper.grading_support import TWO_PAGES, as_key, file_of, paper, picture, read_as_written
from tests.gamedrill.site.authoring.publishing import agree_to, save
from tests.gamedrill.site.authoring.test_uploads import totals, upload
from tests.gamedrill.site.course.support import hidden_fields, homework, plan, write_course
from tests.gamedrill.site.support import serving_in_a_thread, text_of
from tests.support import rows_of, write_rows, zipped


@pytest.fixture
def site(open_course, monkeypatch):
    monkeypatch.setattr(jobs, "in_another_process", jobs.carry_out)
    monkeypatch.setattr(piles, "read_scans", read_as_written)
    opened = open_course(plan(hw1="paper = true"), hw1=homework("hw1", body=TWO_PAGES))
    opened.build = opened.folder / "builds/hw1"
    issued = opened.course.watched()["hw1"]().issued
    keep_layouts(opened.build, print_sheets(issued, opened.folder / "a.pdf", opened.folder / "b.pdf").layouts)
    return opened


def scan(site, *pages):
    assert upload(site, file_of(*pages), "scan.pdf").status_code == 303
    site.app.extensions["jobs"].wait()


def test_pages_of_several_uploads_are_marked_one_by_one_and_given_back(site):
    one, two = paper(site.build, "s001"), paper(site.build, "s002")
    scan(site, one[0], *two)
    scan(site, one[1])
    queue = site.staff.get("/staff/review").text
    assert "wrote the same" not in queue
    first, _ = re.findall(r'<img class="scan[^>]* src="([^"]+)"', queue)
    assert site.staff.get(first).text == one[1].areas[-1].picture
    assert site.client.get(first).status_code == 403
    site.act("a/hw1/students/s001/decide", **hidden_fields(queue, "/decide"), score="2")
    site.restart()
    assert totals(site) == {"s001": ("14.5", "graded"), "s002": ("12.5", "provisional"), "s003": ("0", "missing")}
    assert (site.term["s003"]["notes"], site.get("s001", "/a/hw1/marks").status_code) == ("hw1 open", 403)
    site.act("a/hw1/switches/marks_out", to="on")
    assert site.term["s003"]["notes"] == "hw1 missing"
    assert site.get("s001", "/a/hw1/marks").text.count("data:image/jpeg") == 3
    assert "Problem 1" not in site.get("s003", "/a/hw1/marks").text
    site.act("a/hw1/switches/solutions_out", to="on")
    assert "It is a row minimum." in site.get("s001", "/a/hw1/solutions").text


def test_totals_wait_for_a_job_that_was_cut_short_and_for_a_page_that_is_nobodys(site, monkeypatch):
    stray = ReadPage(1, fault="No code could be read.", picture=picture("blurred"))
    with monkeypatch.context() as patch:
        patch.setattr(jobs, "in_another_process", lambda course, number: None)
        scan(site, *paper(site.build, "s001", written=False), stray)
    assert set(totals(site).values()) == {("0", "provisional")}
    assert "was interrupted" in site.staff.get("/staff/edit/uploads/hw1").text
    site.act("edit/uploads/hw1/1/read")
    site.app.extensions["jobs"].wait()
    assert [status for _, status in totals(site).values()] == ["graded", "provisional", "provisional"]
    page = site.staff.get("/staff/edit/uploads/hw1").text
    assert "It has 3 scanned pages." in text_of(page)
    site.act("edit/uploads/hw1/set-aside", **hidden_fields(page, "/set-aside"), to="aside")
    assert [status for _, status in totals(site).values()] == ["graded", "missing", "missing"]
    site.act("edit/uploads/hw1/owner", **hidden_fields(page, "/owner"), student="s003")
    assert [status for _, status in totals(site).values()] == ["graded", "missing", "provisional"]


def test_the_key_counts_only_for_a_student_who_is_named(site, tmp_path):
    scan(site, *as_key(paper(site.build, "s001", written=False)))
    assert totals(site)["s001"] == ("0", "missing")
    assert "belongs to the answer key" in site.staff.get("/staff/review").text
    assert gamedrill.grade(site.build, site.build / "site", tmp_path / "results").grades[0].total == 0
    page = site.staff.get("/staff/edit/uploads/hw1").text
    site.act("edit/uploads/hw1/owner", **hidden_fields(page, "/owner"), student="s001")
    assert totals(site)["s001"] == ("12.5", "provisional")


def test_a_warning_says_that_an_id_in_the_table_does_not_reach_the_site(site, tmp_path):
    def warnings():
        return " ".join(gamedrill.grade(site.build, site.build / "site", tmp_path / "results").warnings)

    scan(site, ReadPage(1, fault="No code could be read.", picture=picture("blurred")))
    assert "does not have the ids" not in warnings()
    table = tmp_path / "results/review.csv"
    write_rows(table, [row | {"meant": "s002"} for row in rows_of(table)])
    assert "does not have the ids" in warnings()
    page = site.staff.get("/staff/edit/uploads/hw1").text
    site.act("edit/uploads/hw1/owner", **hidden_fields(page, "/owner"), student="s002")
    assert "does not have the ids" not in warnings()


def pages_offered(site):
    return re.findall(r'<option value="[^"]*page \d">(.*?)<', site.staff.get("/staff/edit/uploads/hw1").text)


def give(site, student, *numbers):
    for number in numbers:
        site.act("edit/uploads/hw1/owner", source=f"1/scan.pdf, page {number}", student=student)


def test_a_paper_on_a_classmates_sheet_is_given_to_its_writer_and_back(site):
    def pages_seen():
        return [site.get(each, "/a/hw1/marks").text.count("data:image/jpeg") for each in ("s001", "s002")]

    pages = paper(site.build, "s001", written=False)
    scan(site, *pages)
    site.act("a/hw1/switches/marks_out", to="on")
    assert pages_offered(site) == [f"1/scan.pdf, page {number} (counts for Student One s001)" for number in (1, 2)]
    give(site, "s002", 1, 2)
    upload(site, zipped({"again.pdf": file_of(*pages)}), "again.zip")
    site.app.extensions["jobs"].wait()
    site.edit("hw1.toml", homework("hw1", 'instructions = "Changed."\n', TWO_PAGES))
    site.restart()
    assert pages_offered(site) == [f"1/scan.pdf, page {number} (counts for nobody)" for number in (1, 2)]
    assert totals(site) == {"s001": ("0", "missing"), "s002": ("0", "provisional"), "s003": ("0", "missing")}
    assert "Mark it by hand" in site.staff.get("/staff/review").text
    assert pages_seen() == [0, 0]
    give(site, "", 1, 2)
    assert (site.term["s001"]["total"], pages_seen()) == ("12.5", [2, 0])


@pytest.mark.parametrize(("typed", "student"), [("s001", "s001"), ("S002", "s002")])
def test_an_id_that_the_table_gives_to_a_page_with_no_notice_can_be_entered_on_the_site(site, tmp_path, typed, student):
    def warnings():
        return " ".join(gamedrill.grade(site.build, site.build / "site", tmp_path / "results").warnings)

    pages, table = paper(site.build, "s001", written=False), tmp_path / "results/review.csv"
    scan(site, *pages)
    upload(site, zipped({"again.pdf": file_of(*pages)}), "again.zip")
    site.app.extensions["jobs"].wait()
    warnings()
    blank = dict.fromkeys(table.read_text("utf-8-sig").strip().split(","), "")
    write_rows(table, [blank | {"answer": "1/scan.pdf, page 1", "meant": typed}])
    (place,) = re.findall(r'gives for 1/scan.pdf, page 1, so .* under "(.*?)"', warnings())
    assert f"<summary>{place}</summary>" in site.staff.get("/staff/edit/uploads/hw1").text
    give(site, student, 1)
    assert "does not have the ids" not in warnings()


def test_students_get_no_sheet_until_the_tick_is_taken_off(site):
    assert "This is done on paper." in site.get("s001").text
    assert [site.get("s001", f"/a/hw1{path}").status_code for path in ("", "/sheet.pdf")] == [303, 403]
    assert site.hand_in("s001", code=site.sheet("s001").variant).status_code == 403
    for ticked, status in (({}, 200), ({"paper:hw1.toml": "on"}, 303)):
        site.act("edit/course", **hidden_fields(site.staff.get("/staff/edit/course").text, "/course"), **ticked)
        site.course.keep_up()
        assert site.get("s001", "/a/hw1").status_code == status


def test_only_staff_can_send_a_large_file_and_only_to_the_page_of_uploads(tmp_path):
    write_course(tmp_path / "course")
    with serving_in_a_thread(tmp_path / "course") as server:

        def reply_to(method, path, headers, body=None):
            with closing(http.client.HTTPConnection(urlsplit(server.address).netloc, timeout=60)) as connection:
                connection.request(method, path, body, headers)
                reply = connection.getresponse()
                return reply.status, reply.getheader("Set-Cookie", "").partition(";")[0], reply.read()

        cookie = reply_to("GET", urlsplit((tmp_path / "course/site/staff-link.txt").read_text().strip()).path, {})[1]
        token = re.search(rb'name="form_token" value="(\w+)"', reply_to("GET", "/staff/log", {"Cookie": cookie})[2])[1]
        body = b'--x\r\nContent-Disposition: form-data; name="form_token"\r\n\r\n%s\r\n' % token
        body += b'--x\r\nContent-Disposition: form-data; name="answers"; filename="s001.pdf"\r\n\r\n'
        body += b"%PDF-" + b"a" * (MAX_UPLOAD + 2_000_000) + b"\r\n--x--\r\n"
        headers = {"Content-Type": "multipart/form-data; boundary=x", "Content-Length": str(len(body))}
        assert reply_to("POST", "/staff/edit/uploads/hw1", headers)[0] == 413
        assert reply_to("POST", "/staff/edit/course", headers | {"Cookie": cookie})[0] == 413
        assert reply_to("POST", "/staff/edit/uploads/hw1", headers | {"Cookie": cookie}, body)[0] == 303


def test_going_back_names_the_scanned_papers_that_count_again(site):
    first = homework("hw1", body=TWO_PAGES)
    scan(site, *paper(site.build, "s001", written=False))
    agree_to(site, first.replace("[0, 2, 6]", "[0, 1, 6]"))
    site.course.build()
    assert "1 student has work that would count again: Student One." in save(site, first)
    agree_to(site, first)
    site.course.build()
    assert totals(site)["s001"] == ("12.5", "graded")
