"""The gallery, an assignment's list of problems, and its settings."""

import pickle
import re
import tomllib

import pytest

from gamedrill.site.authoring.offers import offers, offers_by_topic
from gamedrill.site.authoring.previews import sample_of
from gamedrill.site.authoring.splicing import with_problem_moved, with_settings, without_problem
from generator.catalogue import all_families
from generator.stories.library import library
from inputs.errors import InputError
from tests.gamedrill.site.authoring.sending import ASSIGNMENT, SETTINGS, Form, problem_page, text_of
from tests.gamedrill.site.course.support import homework

GALLERY = "/staff/edit/gallery?file=hw1.toml"
HEAD = homework("hw1", "\n# [deadline]\n\n", "")
FIRST = '# About the first.\n[[problem]]\nid = "a"  # short\nfamily = "nim"\ntitle = "First"\n# count = 4\n'
SECOND = (
    '# About the second.\n[[problem]]\nid = "b"\ntitle = "Second"\nstory = """\n[[problem]]\n\n# not a comment"""\n\n'
    '# Its part.\n[[problem.written]]\nid = "why"\nprompt = "Why?"\n'
)
APART = "\n# ---- The harder half ----\n\n"
TWO = HEAD + FIRST + APART + SECOND


def ids(site):
    return [each["id"] for each in tomllib.loads(text_of(site)).get("problem", [])]


def test_the_gallery_has_every_family_and_all_of_the_library_under_a_topic():
    assert {each.name for each in offers().values()} == {*all_families(), *library()}
    assert "More" not in offers_by_topic()


@pytest.mark.parametrize("key", offers())
def test_every_offer_has_a_sample_at_every_level(key, few_trials):
    for level in offers()[key].levels:
        # The site's worker sends it back pickled.
        preview = pickle.loads(pickle.dumps(sample_of(offers()[key].table(level, "x"), 1)))
        assert all(part.prompt for part in preview.blank.problems[0].parts)
        assert any(part.answer for part in preview.solved.problems[0].parts)


def test_a_search_narrows_the_gallery_and_a_sample_is_fetched_apart(open_course):
    site = open_course()

    def found(query):
        return re.findall("<h3>(.*)</h3>", site.staff.get(GALLERY + query).text)

    assert "Nim" in found("")
    assert "Nim" not in found("&search=COURNOT")
    assert "Oligopoly" in set(found("&search=COURNOT")) - set(found("&search=cournot&kind=stories"))
    assert found("&search=prisoner%27s+dilemma&kind=stories")
    assert found("&search=xyzzy") == []
    assert "<table" in site.staff.get("/staff/edit/gallery/families-saddle/sample?level=hard").json["html"]
    assert site.staff.get("/staff/edit/gallery/families-saddle/sample?level=no").status_code == 404
    assert site.client.get("/staff/edit/gallery/families-saddle/sample").status_code == 403


def test_an_empty_assignment_is_shown_saved_and_filled_with_fresh_ids(open_course):
    site = open_course(hw1=HEAD)
    assert "no problem yet" in site.staff.get(ASSIGNMENT).text
    assert "Title of hw1" in Form(site, ASSIGNMENT).preview()["html"]
    assert Form(site, SETTINGS).send(title="Week 1").status_code == 303
    adding = Form(site, GALLERY, "Add Nim")
    assert [adding.send(level="hard").status_code for _ in range(2)] == [303, 303]
    assert ids(site) == ["nim"]
    Form(site, GALLERY, "Add Nim").send()
    Form(site, GALLERY, "Add Entering a market").send()
    assert ids(site) == ["nim", "nim-2", "entry"]
    assert tomllib.loads(text_of(site))["problem"][0].items() >= all_families()["nim"].levels["hard"].items()
    site.course.build()
    assert set(site.sheet("s001").problems) == set(ids(site))


def test_adding_from_an_old_page_asks_first_and_then_takes_another_id(open_course):
    site = open_course(hw1=HEAD)
    old = Form(site, GALLERY, "Add Nim")
    Form(site, GALLERY, "Add Nim").send(level="hard")
    asked = old.send(level="easy")
    assert asked.status_code == 409
    Form(site, asked).send()
    assert ids(site) == ["nim", "nim-2"]


def test_comments_travel_with_their_problem_and_a_double_click_acts_once(open_course):
    site = open_course(hw1=TWO)
    moving = Form(site, ASSIGNMENT, "Move up: Second")
    assert [moving.send().status_code for _ in range(2)] == [303, 303]
    assert text_of(site) == HEAD + SECOND + APART + FIRST
    Form(site, ASSIGNMENT, "Move down: Second").send()
    assert text_of(site) == TWO
    removing = Form(site, ASSIGNMENT, "Remove: First")
    assert [removing.send().status_code for _ in range(2)] == [303, 303]
    assert text_of(site) == HEAD + APART.lstrip() + SECOND


def test_a_layout_that_cannot_be_followed_is_refused():
    tangled = HEAD + FIRST + '[style]\npaper = "a4"\n[problem.marking]\nall_or_nothing = true\n'
    with pytest.raises(InputError, match="text editor"):
        without_problem(tangled, 0)
    with pytest.raises(InputError, match="text editor"):
        with_problem_moved('problem = [{ id = "a" }, { id = "b" }]', 0, 1)
    below = HEAD + FIRST + '\n[style]\npaper = "a4"\n'
    assert with_settings(below, {("style", "paper"): "letter"}) == below.replace("a4", "letter")


def test_a_problem_that_is_out_keeps_its_number_and_its_id_and_is_removed_only_after_asking(open_course):
    site = open_course(hw1=TWO.replace('id = "a"', 'id = "nim"'))
    assert "printed" not in site.staff.get(ASSIGNMENT).text
    site.get("s001", "/a/hw1")
    assert "printed as problem 2" in site.staff.get(ASSIGNMENT).text
    asked = Form(site, ASSIGNMENT, "Remove: First").send()
    assert (asked.status_code, ids(site)) == (409, ["nim", "b"])
    Form(site, asked).send()
    site.course.build()
    assert "has to keep at least one problem" in Form(site, ASSIGNMENT, "Remove: Second").send().text
    Form(site, GALLERY, "Add Nim").send()
    assert ids(site) == ["b", "nim-2"]
    assert site.staff.get(problem_page("nim")).status_code == 404


def test_settings_change_only_their_own_lines(open_course):
    head = homework("hw1", '\n[style]\ncells = "PAIR"  # or corner\nrow_labels = ["U", "D"]\n\n', "")
    site = open_course(hw1=head + FIRST)
    instructions = 'Say """why""".\r\n\r\nLet $p \\le \\frac{1}{2}$.'
    changes = {"style.cells": "corner", "deadline.due": "2199-03-02T18:00", "deadline.penalty": "10%"}
    assert "2 March 2199, 18:00" in Form(site, SETTINGS).preview(changes)["html"]
    assert Form(site, SETTINGS).send(changes, instructions=instructions).status_code == 303
    assert '[style]\ncells = "corner"  # or corner\nrow_labels = ["U", "D"]\n' in text_of(site)
    assert text_of(site).endswith('\n\n[deadline]\ndue = "2199-03-02 18:00"\npenalty = "10%"\n\n' + FIRST)
    assert tomllib.loads(text_of(site))["instructions"] == instructions.replace("\r", "")
    Form(site, SETTINGS).send({"deadline.due": "", "deadline.penalty": ""})
    assert "deadline" not in text_of(site)


@pytest.mark.parametrize(
    ("changes", "field", "words"),
    [
        ({"marking.mark_at_once": "true"}, "marking.max_attempts", "set a limit on attempts here"),
        ({"marking.hints": "after-a-try"}, "marking.hints", "Set “Mark at once” to Yes"),
        ({"deadline.penalty": "5%"}, "deadline.due", "needs a due date"),
        ({"deadline.timezone": "Atlantis"}, "deadline.timezone", "is not a time zone"),
        ({"style.row_player": "Column"}, "style.column_player", "Both players"),
    ],
)
def test_a_faulty_setting_comes_back_as_typed_with_its_fault_at_its_field(open_course, changes, field, words):
    site = open_course()
    before, form = text_of(site), Form(site, SETTINGS)
    assert form.preview(changes)["field"] == field
    refused = form.send(changes, title="<New>")
    assert (refused.status_code, text_of(site)) == (400, before)
    assert words in re.search(f'data-fault="{field}".*', refused.text)[0]
    again = Form(site, refused)
    assert {name: again.fields[name] for name in changes} == changes
    again.send(dict.fromkeys(changes, ""))
    assert text_of(site) == before.replace("Title of hw1", "<New>")


def test_a_file_that_cannot_be_read_leads_to_its_versions(open_course):
    site = open_course()
    site.edit("hw1.toml", "id = ")
    assert "/staff/edit/versions?file=hw1.toml" in site.staff.get(ASSIGNMENT).text


def test_the_settings_show_the_fault_of_every_field_at_once(open_course):
    form = Form(open_course(), SETTINGS)
    typed = {"deadline.timezone": "Chicgo", "deadline.penalty": "lots", "marking.mark_at_once": "true"}
    faulty = {"deadline.timezone", "deadline.penalty", "marking.max_attempts"}
    assert set(re.findall(r'data-fault="([^"]*)" role="alert">[^<]', form.send(typed).text)) == faulty
    assert form.preview(typed)["others"].keys() == faulty


def test_only_a_change_to_the_same_part_of_the_file_is_a_conflict(open_course):
    site = open_course()
    settings, first, second = (Form(site, page) for page in (SETTINGS, problem_page("zero"), problem_page("zero")))
    assert [first.send(points="7").status_code, settings.send(title="Other").status_code] == [303, 303]
    assert "points = 7" in text_of(site) and 'title = "Other"' in text_of(site)
    conflict = second.send(points="8")
    assert conflict.status_code == 409 and "The settings were changed." in conflict.text.partition("<details")[0]
    assert "points = 7" in conflict.text.partition("<details")[2]
