"""The course's settings and its list of assignments, and earlier versions of its files."""

import html
import re

import pytest

from tests.gamedrill.site.authoring.setting_up import (
    add,
    add_form,
    confirm,
    course_form,
    files_listed,
    on_course_page,
    settings_of,
    text_of,
)
from tests.gamedrill.site.course.support import homework

HEAD = '# Mine\ntitle = "ECON 327"  # for now\ndrop_lowest = { quiz = 1 }\n'
FIRST = '\n# The easy one\n[[assignment]]\nfile = "hw1.toml"\nweight = 1.50  # low\ngroup = "quiz"\n# opens = false\n'
SECOND = '\n[[assignment]]\nfile = "hw2.toml"\nopens = false\n'
DATED = (
    '[deadline]\ndue = "2199-01-01"\npenalty = "10%"\ntimezone = "UTC"\n[deadline.extensions]\ns001 = "2199-02-01"\n'
)


@pytest.fixture
def site(open_course):
    return open_course(HEAD + FIRST + SECOND, hw1=homework("hw1", DATED), hw2=homework("hw2"))


def written(site, name="course.toml"):
    return (site.folder / name).read_text("utf-8")


def test_only_the_boxes_that_she_changed_are_written(site):
    on_course_page(site, {"weight:hw2.toml": "2.5", "column:hw2.toml": "HW 2", "title": "Games"})
    assert written(site) == HEAD.replace("ECON 327", "Games") + FIRST + SECOND + 'weight = 2.5\ncolumn = "HW 2"\n'
    on_course_page(site, {"drop:": "2", "drop:quiz": "0", "total_column": "Term", "weight:hw2.toml": "1/3"})
    plan = site.course.plan
    assert (plan.drop_lowest, plan.total_column, plan.assignments[1].weight * 3) == ({"": 2}, "Term", 1)


@pytest.mark.parametrize(("field", "typed"), [("weight:hw1.toml", "heavy"), ("drop:quiz", "-1"), ("title", "")])
def test_a_refused_form_comes_back_as_it_was_typed(site, field, typed):
    reply = on_course_page(site, {field: typed, "column:hw2.toml": "Kept"})
    assert reply.status_code == 400
    assert re.search(f'name="{field}" value="{typed}"[^>]* aria-invalid', reply.text)
    assert 'value="Kept"' in reply.text
    assert written(site) == HEAD + FIRST + SECOND


def test_a_move_takes_comments_along_and_a_double_click_moves_once(site):
    form = course_form(site) | {"do": "down:hw1.toml"}
    assert [site.staff.post("/staff/edit/course", data=form).status_code for _ in range(2)] == [303, 303]
    assert written(site) == HEAD + SECOND + FIRST


def test_an_edit_made_meanwhile_is_shown_and_kept(site):
    form = course_form(site) | {"title": "Games"}
    site.edit("course.toml", written(site).replace("1.50", "7"))
    asked = site.staff.post("/staff/edit/course", data=form)
    assert asked.status_code == 409
    confirm(site, asked)
    assert (site.course.title, site.course.plan.assignments[0].weight) == ("Games", 7)


def test_what_is_taken_out_comes_back_with_its_work_and_its_rules(site):
    site.hand_in("s001")
    before = site.term
    on_course_page(site, {"do": "out:hw1.toml"})
    assert files_listed(site) == ["hw2.toml"]
    assert "No mark is dropped any more" in text_of(site.staff.get("/staff/edit/course"))
    add(site, "bank", bank="starter")
    assert settings_of(site, files_listed(site)[-1])["id"] == "hw1-2"
    site.restart()
    on_course_page(site, {"do": "back:hw1.toml"})
    site.course.build()
    assert written(site).endswith(FIRST)
    assert (site.course.plan.drop_lowest, site.term) == ({"quiz": 1}, before)


def test_a_double_click_adds_once_and_a_second_wish_adds_again(site):
    form = add_form(site, "nothing", title="Übung 1 / ../x")
    replies = [site.staff.post("/staff/edit/course/add", data=form).location for _ in range(2)]
    assert replies == ["/staff/edit/assignment?file=ubung-1-x.toml"] * 2
    add(site, "nothing", title="Übung 1 / ../x")
    assert files_listed(site)[2:] == ["ubung-1-x.toml", "ubung-1-x-2.toml"]
    one, other = (settings_of(site, name) for name in files_listed(site)[2:])
    assert one["title"] == "Übung 1 / ../x"
    assert one["seed"] != other["seed"]
    assert not list(site.course.faults())


def test_a_series_comes_as_drafts_in_its_order(site, few_trials):
    add(site, "bank", bank="economics")
    added = site.course.plan.assignments[2:]
    assert [each.file for each in added] == [f"economics-{week}.toml" for week in (*range(1, 14), "final")]
    assert all(each.is_draft for each in added)
    assert not list(site.course.faults())


def test_a_copy_has_its_own_id_and_seed_and_no_dates(site):
    add(site, "copy", file="hw1.toml")
    entry, original = site.course.plan.assignments[-1], settings_of(site, "hw1.toml")
    copy = settings_of(site, entry.file)
    assert (copy["problem"], copy["deadline"]) == (original["problem"], {"timezone": "UTC"})
    assert all(copy[key] != original[key] for key in ("id", "seed", "title"))
    assert (entry.is_draft, entry.group, entry.weight * 2) == (True, "quiz", 3)
    assert add(site, "copy", file="roster.csv").status_code == 400


def latest_other_version(site, name):
    page = site.staff.get(f"/staff/edit/versions?file={name}")
    return site.staff.get(html.unescape(re.findall(r'href="([^"]+)">Compare', page.text)[0]))


@pytest.mark.parametrize("name", ["course.toml", "hw1.toml"])
@pytest.mark.parametrize("spoilt", [b'title = "open', b"\0\1\2 not text\0\3", None])
def test_a_file_that_is_spoilt_or_gone_can_be_restored(site, name, spoilt):
    before, path = written(site, name), site.folder / name
    site.staff.get("/staff/edit/course")
    path.unlink() if spoilt is None else path.write_bytes(spoilt)
    site.course.build()
    assert "/edit/versions" in site.staff.get("/staff").text
    assert site.staff.get("/staff/edit/course").status_code == 200
    assert confirm(site, latest_other_version(site, name)).status_code == 303
    assert written(site, name) == before
    assert not list(site.course.faults())


def test_versions_say_who_changed_what_and_what_students_would_notice(site):
    on_course_page(site, {"do": "out:hw1.toml"})
    shown = text_of(site.staff.get("/staff/edit/versions"))
    assert re.search(r'was taken out.*Instructor.*-file = "hw1.toml".*Someone, outside the site', shown)
    assert "Students would see hw1.toml" in text_of(latest_other_version(site, "course.toml"))
    assert site.staff.get("/staff/edit/versions?file=roster.csv").status_code == 404


def test_restoring_other_games_asks_first(site):
    site.staff.get("/staff/edit/course")
    site.edit("hw1.toml", homework("hw1", body='[[problem]]\nid = "a"\nfamily = "saddle"\n'))
    site.get("s001", "/a/hw1")
    assert (
        "This changes games that students may have seen" in confirm(site, latest_other_version(site, "hw1.toml")).text
    )
    assert "saddle" in written(site, "hw1.toml")
