"""Games that are out, and marks of work that is in, change only after the instructor has been told whom it affects."""

import pytest

from grader.decisions.model import Decision
from tests.gamedrill.site.authoring.publishing import LARGER, PAGE, agree_to, page, press, save
from tests.gamedrill.site.authoring.sending import Form
from tests.gamedrill.site.course.support import FUTURE, PAST, homework, plan
from tests.gamedrill.site.support import text_of
from tests.support import DRAWN, FIXED, RIGHT

FIRST, SECOND = homework("hw1", body=DRAWN), homework("hw1", body=LARGER)
THIRD = homework("hw1", body=DRAWN + 'size = "3x3"\n')
ANY = {"dom.order": "R1"}
OWN = '[[problem]]\nid = "p"\npoints = 2\nstory = "S"\n[[problem.question]]\nid = "q"\nprompt = "How many?"\nnumber = "3"\n'


@pytest.fixture
def site(open_course):
    """Its first student has handed in."""
    site = open_course(hw1=FIRST)
    assert site.hand_in("s001", ANY).status_code == 303
    return site


def codes(site):
    site.course.build()
    return [site.sheet(each).variant for each in ("s001", "s002", "s003")]


def is_refused(site):
    site.course.build()
    return "A change is waiting for you" in page(site)


def test_nothing_is_asked_until_someone_has_seen_a_sheet(open_course):
    site = open_course(hw1=FIRST)
    assert (save(site, SECOND), is_refused(site)) == (None, False)
    site.get("s002", "/a/hw1")
    assert "3 students will get a new sheet" in save(site, FIRST)
    assert (site.folder / "hw1.toml").read_text() == SECOND


@pytest.mark.parametrize("opens", ["true", "false"])
def test_it_says_whom_new_games_affect(open_course, opens):
    site = open_course()
    site.hand_in("s001")
    site.hand_in("s003", RIGHT | {"2a": "about minus three, I think"})
    site.course.watched()["hw1"].store.decide([by_hand(site, "s003")], site.course.clock(), "Instructor")
    draft = {"variant": site.sheet("s002").variant, "save": "yes", "zero.maximin": "1"}
    site.client.post(f"{site.link('s002')}/a/hw1/draft", data=draft)
    site.edit("course.toml", plan(hw1=f"opens = {opens}"))
    site.restart()
    question = save(site, homework("hw1").replace("[0, 2, 6]", "[0, 1, 6]"))
    assert "In problem 1, its game has changed." in question
    assert "2 students have handed in: Student One, Student Three." in question
    assert "1 student has marks or decisions that staff entered by hand: Student Three." in question
    assert "1 student has opened the sheet or begun a draft: Student Two." in question


def by_hand(site, student):
    subject = site.course.watched()["hw1"]().marked(student).result.subjects["zero.maximin"]
    return Decision(student, "zero.maximin", subject, 1)


def test_a_consent_survives_a_restart_and_is_used_once(site):
    before = codes(site)
    agree_to(site, SECOND)
    site.restart()
    after = codes(site)
    assert (set(before) & set(after), list(site.course.faults())) == (set(), [])
    agree_to(site, FIRST)
    last = codes(site)
    site.edit("hw1.toml", SECOND)
    assert (is_refused(site), codes(site)) == (True, last)


def test_a_consent_whose_text_was_replaced_before_the_build_has_lapsed(site):
    before = codes(site)
    agree_to(site, SECOND)
    assert save(site, FIRST) is None
    assert (codes(site), is_refused(site), site.course.is_building) == (before, False, False)
    site.edit("hw1.toml", SECOND)
    assert (is_refused(site), codes(site)) == (True, before)


def test_of_two_quick_saves_each_is_asked_about_and_the_second_is_built(site):
    before, question = codes(site), save(site, SECOND)
    assert save(site, SECOND, question) is None
    assert save(site, THIRD, question)
    agree_to(site, THIRD)
    assert (set(before) & set(codes(site)), is_refused(site)) == (set(), False)
    assert save(site, THIRD.replace("Title of", "Name of")) is None


def test_she_is_asked_again_if_someone_hands_in_before_she_answers(site):
    question = save(site, SECOND)
    site.get("s003", "/a/hw1")
    site.hand_in("s002", ANY)
    again = save(site, SECOND, question)
    assert "has changed since you last saw this page" in again and "handed in: Student One, Student Two." in again
    site.hand_in("s002", {"dom.order": "R2"})
    assert save(site, SECOND, again) is None


def test_work_that_comes_between_her_consent_and_the_build_is_not_voided_unasked(site):
    before = codes(site)
    agree_to(site, SECOND)
    site.hand_in("s002", ANY)
    assert (is_refused(site), codes(site)) == (True, before)


def test_a_change_from_a_text_editor_can_be_agreed_to(site):
    before = codes(site)
    site.edit("hw1.toml", SECOND)
    question = press(site, "new-games")
    assert "handed in: Student One" in text_of(question) and codes(site) == before
    answer = Form(site, question).fields
    assert site.staff.post(f"{PAGE}/new-games?file=hw1.toml", data=answer).status_code == 303
    after = codes(site)
    assert site.staff.post(f"{PAGE}/new-games?file=hw1.toml", data=answer).status_code == 303
    assert (set(before) & set(after), codes(site), is_refused(site)) == (set(), after, False)


def test_the_id_of_an_assignment_that_is_out_has_to_stay(site):
    assert "the id cannot change" in save(site, FIRST.replace('id = "hw1"', 'id = "other"'))


ZERO = FIXED[FIXED.index('[[problem]]\nid = "zero"') :]


@pytest.mark.parametrize(
    ("old", "new", "said", "total"),
    [
        (ZERO, "", "Problem 2 is taken out", "12 of 12"),
        (OWN, OWN + OWN.replace('"p"', '"more"'), "Problem 4 is added", "17 of 19"),
        ("points = 5", "points = 7", "The points for 2a go from 5 to 7", "19 of 19"),
        ('["maximin"]', '["maximin", "minimax"]', "Part 2b is added", "14.5 of 17"),
        ('number = "3"', 'number = "4"', "The key or the accepted answers change in 3a", "15 of 17"),
        (FUTURE, FUTURE + "[marking]\nall_or_nothing = true\n", "The marking rules of problem 1", "17 of 17"),
        (FUTURE, PAST + 'penalty = "50%"\nper = "once"\n', "changes for Student One", "8.5 of 17"),
    ],
)
def test_a_change_of_marks_is_asked_about_and_leaves_the_games(open_course, old, new, said, total):
    text = homework("hw1", FUTURE, FIXED + OWN)
    site = open_course(hw1=text)
    site.hand_in("s001", RIGHT | {"p.q": "3"})
    before, question = codes(site), save(site, text.replace(old, new))
    assert said in question and f"Student One 17 of 17 {total}" in question and "keeps their games" in question
    assert save(site, text.replace(old, new), question) is None
    assert (codes(site), site.term["s001"]["hw1"]) == (before, total.split()[0])


def test_a_change_that_bears_on_no_mark_is_saved_at_once(open_course):
    text = homework("hw1", FUTURE, FIXED + OWN)
    site = open_course(hw1=text)
    site.get("s001", "/a/hw1")
    assert save(site, text.replace("points = 5", "points = 7")) is None
    site.edit("hw1.toml", text)
    site.hand_in("s001")
    for old, new in (("Title of", "Name of"), ("2199", "2198"), ("How many?", "How many are there?")):
        assert save(site, text.replace(old, new)) is None


def test_restoring_an_earlier_version_asks_like_any_other_change(site):
    agree_to(site, SECOND)
    before = codes(site)
    site.hand_in("s002", ANY)
    question = save(site, FIRST)
    assert "1 student has handed in: Student Two." in question and codes(site) == before
    assert "1 student has work that would count again: Student One." in question
    assert save(site, FIRST, question) is None
    assert (set(before) & set(codes(site)), site.term["s002"]["hw1"]) == (set(), "")
