import csv
import io
import re

import pytest

import gamedrill
from gamedrill import InputError
from tests.gamedrill.site.support import ESSAY, NAMES, text_of
from tests.support import HEAD, RIGHT, answer_file

WRITTEN = RIGHT | {"2b": "Because <i>it is</i>."}


def graded(site, *others):
    """By the command, and on the site."""
    course = site.course
    done = gamedrill.grade(course.out, [course.out / "site/site.db", *others], course.results)
    return done, list(csv.DictReader(io.StringIO(site.staff.get("/staff/grades.csv").text)))


def staff_routes(site, method):
    rules = (
        r
        for r in site.app.url_map.iter_rules()
        if r.rule.startswith("/staff") and "/key" not in r.rule and method in r.methods
    )
    return [rule.rule.replace("<file>", "s001").replace("<name>", "marks_out") for rule in rules]


def test_every_staff_page_is_behind_the_secret(open_site):
    site = open_site()
    token = site.link("s001").rpartition("/")[2]
    assert site.client.get(f"/staff/key/{token}").status_code == 404
    assert len(staff_routes(site, "GET")) == 12
    for address in staff_routes(site, "GET"):
        # This class has no scans, and so no pictures.
        found = 404 if "/pictures/" in address else 200
        assert (site.client.get(address).status_code, site.staff.get(address).status_code) == (403, found)
    assert {site.client.post(address).status_code for address in staff_routes(site, "POST")} == {403}


def test_no_action_is_taken_for_another_site(open_site):
    site = open_site()
    token = re.search(r'name="form_token" value="(\w+)"', site.staff.get("/staff").text)[1]
    before = site.store.backup()
    for address in staff_routes(site, "POST"):
        for given, origin in (("", "same-origin"), ("é", "same-origin"), (token, "cross-site"), (token, "same-site")):
            reply = site.staff.post(address, data={"form_token": given, "to": "on"}, headers={"Sec-Fetch-Site": origin})
            assert reply.status_code == 403
    assert site.store.backup() == before


def test_a_new_staff_link_signs_the_others_out(course, open_site):
    site = open_site()
    old = (course.out / "site/staff-link.txt").read_text().strip()
    cookie = site.client.post("/staff/key", data={"secret": old}).headers["Set-Cookie"]
    assert {"HttpOnly", "SameSite=Lax"} <= set(cookie.split("; "))
    assert site.client.get("/staff").status_code == 200
    site.act("new-key")
    assert [each.get("/staff").status_code for each in (site.client, site.staff)] == [403, 200]
    assert site.client.get(old).status_code == 404
    assert site.client.get((course.out / "site/staff-link.txt").read_text().strip()).status_code == 303


def test_marks_made_on_the_site_are_those_that_grade_gives(course, open_site):
    site = open_site('[deadline]\ndue = "2020-01-01"\npenalty = "10%"\nper = "once"\n', ESSAY)
    site.hand_in("s001", {"2b": "A first try."})
    site.hand_in("s001", WRITTEN | {"1a": ""})
    site.hand_in("s002", RIGHT | {"1b": "the middle one"})
    assert "2 handed in 1 not handed in 2 to review" in text_of(site.staff.get("/staff"))
    queue = site.staff.get("/staff/review").text
    assert re.findall(r"<h2>(\w+) of .*?(s00\d)", queue) == [("1b", "s002"), ("2b", "s001")]
    assert (queue.count('<table class="matrix'), "&lt;i&gt;it is" in queue) == (2, True)
    done, on_site = graded(site)
    assert (course.table("grades.csv"), done.to_review) == (on_site, 2)

    site.decide("s001", "2b", score="50%", comment="Say <why>.")
    site.decide("s002", "1b", meant="R2, C2")
    for number in NAMES:
        site.decide("s003", number, score="1" if number == "2a" else "0")
    site.act("students/s002/decide", part="late", score="0")
    assert "Nothing needs a person" in site.staff.get("/staff/review").text
    for _ in range(2):
        done, on_site = graded(site)
        assert (course.table("grades.csv"), done.to_review) == (on_site, 0)
    assert course.grades == {"s001": ("7.88", "graded"), "s002": ("12.5", "graded"), "s003": ("1", "graded")}
    assert "Say &lt;why&gt;." in (course.results / "feedback/s001.html").read_text("utf-8")

    # A change of mind on the site reaches results that were written before it.
    for number in NAMES:
        site.decide("s003", number)
    site.decide("s001", "2b", score="0")
    assert graded(site)[1] == course.table("grades.csv")
    assert (course.grades["s001"], course.grades["s003"]) == (("6.75", "graded"), ("0", "missing"))


def test_review_csv_goes_before_the_site_and_says_so(course, open_site):
    site = open_site(body=ESSAY)
    site.hand_in("s001", WRITTEN)
    site.decide("s001", "2b", score="1")
    graded(site)
    course.review("s001", "zero.why", comment="Typed here")
    for _ in range(2):
        assert (graded(site)[0].warnings, course.grades["s001"]) == ((), ("13.5", "graded"))
        assert course.parts("s001")["zero.why"]["comment"] == "Typed here"
    course.review("s001", "zero.why", score="2")
    assert "replace the marks that were given on the site for s001 zero.why" in graded(site)[0].warnings[0]
    assert course.grades["s001"] == ("14.5", "graded")


def test_a_mark_belongs_to_the_answer_that_was_seen(course, open_site):
    site = open_site()
    site.hand_in("s001", RIGHT | {"2a": "hmm"})
    about = re.search(r'name="about" value="(\w+)"', site.staff.get("/staff/review").text)[1]
    site.decide("s001", "2a", score="0")
    site.hand_in("s001")
    assert (graded(site)[1], course.grades["s001"]) == (course.table("grades.csv"), ("15", "graded"))
    stale = site.act("students/s001/decide", part="zero.maximin", about=about, score="0")
    assert (stale.status_code, "has handed in another answer" in stale.text) == (400, True)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"score": "6"}, "Give a score from 0 to 5"),
        ({"score": "-1"}, "is not a score"),
        ({"meant": "what"}, "cannot be marked"),
    ],
)
def test_a_bad_mark_is_refused_and_its_comment_is_kept_in_the_form(open_site, fields, message):
    site = open_site()
    page = site.decide("s001", "2a", comment="A long remark", **fields)
    assert (page.status_code, message in page.text, ">A long remark<" in page.text) == (400, True, True)
    assert site.store.decisions() == []


def test_a_notice_holds_a_total_until_it_is_closed(course, open_site):
    site = open_site()
    site.hand_in("s001")
    course.build(redraw=["s001"])
    site.hand_in("s001", {"2a": "-3"})
    assert (graded(site)[1], course.grades["s001"]) == (course.table("grades.csv"), ("5", "provisional"))
    about = re.search(r'(?s)name="about" value="(.*?)"', site.staff.get("/staff/review").text)[1]
    site.act("students/s001/decide", about=about.replace("&#34;", '"'), comment="Seen")
    for _ in range(2):
        assert (graded(site)[1], course.grades["s001"]) == (course.table("grades.csv"), ("5", "graded"))
        assert len(course.table("review.csv")) == 1


def test_the_best_attempt_can_count(course, open_site):
    site = open_site('[marking]\nattempt = "best"\n')
    for answer in ("1", "-3", "2"):
        site.hand_in("s001", {"2a": answer})
    assert (graded(site)[1], course.grades["s001"]) == (course.table("grades.csv"), ("5", "graded"))
    assert "Attempt 2" in re.search("<summary>(.*?)this one counts", site.staff.get("/staff/students/s001").text)[1]


def test_the_best_attempt_is_found_with_each_essay_marked_by_itself(course, open_site):
    site = open_site('[marking]\nattempt = "best"\n', ESSAY)
    for answers in ({"2b": "Good"}, {"2b": "Junk"}, {"2b": "Hopeless", "1a": "", "1b": ""}, {}):
        site.hand_in("s001", RIGHT | answers)
    for essay, score, left in (("Junk", "0", ["Good"]), ("Good", "2.5", [])):
        queue = site.staff.get("/staff/review").text
        about = re.search(rf'(?s)>{essay}<.*?name="about" value="(\w+)"', queue)[1]
        assert graded(site)[0].grades[0].status == "provisional"
        site.act("students/s001/decide", part="zero.why", about=about, score=score)
        assert re.findall('class="typed">(.*?)<', site.staff.get("/staff/review").text) == left
    assert (graded(site)[1], course.grades["s001"]) == (course.table("grades.csv"), ("15", "graded"))


def test_two_tas_do_not_overwrite_each_other_unawares(open_site):
    site = open_site(body=ESSAY)
    site.hand_in("s001", WRITTEN)
    was = re.search(r'name="was" value="(\w+)"', site.staff.get("/staff/review").text)[1]
    assert site.decide("s001", "2b", score="2", was=was).status_code == 303
    page = site.decide("s001", "2b", score="1", was=was)
    assert 'someone else has just saved score "2"' in text_of(page)
    assert (
        site.decide("s001", "2b", score="1", was=re.search(r'name="was" value="(\w+)"', page.text)[1]).status_code
        == 303
    )


def test_a_backup_is_graded_beside_other_files_but_only_by_name(course, open_site):
    site = open_site()
    site.hand_in("s001")
    backup = course.write("in/backup.db", site.staff.get("/staff/backup.db").data)
    late = course.write("in/s002.txt", answer_file("s002"))
    assert "The site holds 1 attempt, but this run leaves that out" in course.grade().warnings[0]
    assert (course.outcomes["backup.db"], course.grades["s001"][1]) == ("corrupt", "missing")
    for source in (backup, course.out / "site"):
        gamedrill.grade(course.out, [source, late], course.results)
        assert [total for total, _ in course.grades.values()] == ["15", "15", "0"]
    with pytest.raises(InputError, match="Give only the latest"):
        graded(site, backup)
    course.out = course.folder / "other"
    course.build(head=HEAD.replace("hw3", "hw4"))
    with pytest.raises(InputError, match='it is for "hw3"'):
        gamedrill.grade(course.out, backup, course.folder / "elsewhere")


def test_the_report_links_to_feedback_whatever_the_id(open_site):
    site = open_site(roster="student_id,name\na/b?,One\nA/B?,Two\n")
    links = re.findall(r'href="(feedback.*?)"', site.staff.get("/staff/report.html").text)
    assert [re.search("One|Two", site.staff.get(f"/staff/{link}").text)[0] for link in links] == ["One", "Two"]
