"""What becomes of work when a game changes: replacing one problem, replacing every sheet, and going back."""

import tomllib

import pytest

from tests.gamedrill.site.authoring.publishing import LARGER, agree_to, save
from tests.gamedrill.site.authoring.sending import Form, problem_page
from tests.gamedrill.site.authoring.setting_up import text_of, upload_roster
from tests.gamedrill.site.authoring.test_consequences import by_hand, codes
from tests.gamedrill.site.authoring.test_uploads import totals, upload
from tests.gamedrill.site.course.support import homework
from tests.support import DRAWN, FIXED, RIGHT

AT_ONCE = "[marking]\nmark_at_once = true\nmax_attempts = 3\n"
MORE = '[[problem]]\nid = "more"\nfamily = "dominance"\n'
FIRST = homework("hw1", AT_ONCE)
CHANGED = FIRST.replace("[0, 2, 6]", "[0, 1, 6]")


def test_going_back_gives_the_sheets_their_codes_and_their_work(open_course):
    site = open_course(hw1=FIRST)
    site.hand_in("s001")
    site.hand_in("s002", RIGHT | {"2a": "about minus three, I think"})
    site.course.watched()["hw1"].store.decide([by_hand(site, "s002")], site.course.clock(), "Instructor")
    upload(site, f"student_id,variant,2a\ns003,{site.sheet('s003').variant},{RIGHT['2a']}\n")
    first, marks = codes(site), totals(site)
    assert marks == {"s001": ("15", "graded"), "s002": ("15", "graded"), "s003": ("5", "graded")}
    agree_to(site, CHANGED)
    second = codes(site)
    assert {total for total, _ in totals(site).values()} == {"0"}
    site.restart()
    assert "3 students have work that would count again" in save(site, FIRST)
    agree_to(site, FIRST)
    assert (codes(site), totals(site), site.sheet("s001").former_variants) == (first, marks, (second[0],))
    agree_to(site, CHANGED)
    assert codes(site) == second


def test_spares_come_back_even_if_fewer_are_wanted_by_then(open_course):
    def text(tries, body):
        return homework("hw1", f"{AT_ONCE}fresh_tries = {tries}\n", body)

    site = open_course(hw1=text(2, DRAWN))
    site.get("s001", "/a/hw1")
    before = site.sheet("s001")
    for step in (text(2, LARGER), text(1, DRAWN)):
        agree_to(site, step)
        site.course.build()
    after = site.sheet("s001")
    assert (after.variant, after.packs, len(after.spares)) == (before.variant, before.packs, 2)


@pytest.mark.parametrize(
    "other", [homework("hw1", body=DRAWN).replace("secret", "word"), homework("hw1", body=MORE + DRAWN)]
)
def test_other_games_or_other_numbers_bring_no_code_back(open_course, other):
    site = open_course(hw1=homework("hw1", body=DRAWN))
    site.hand_in("s001", {"dom.order": "R1"})
    first = codes(site)
    agree_to(site, homework("hw1", body=LARGER))
    site.course.build()
    assert "count again" not in save(site, other)
    agree_to(site, other)
    assert not set(first) & set(codes(site))


def test_one_problem_is_replaced_and_the_others_keep_their_marks(open_course):
    site = open_course(hw1=homework("hw1", body=FIXED + MORE))
    site.hand_in("s001")
    before = codes(site)
    question = Form(site, problem_page("more")).send(size="5x5")
    second = Form(site, question, "Replace only problem 3").send()
    assert "Problem 3 is taken out" in text_of(second) and "since you last saw this page" not in text_of(second)
    form = Form(site, second)
    assert [form.send().status_code for _ in range(2)] == [303, 303]
    site.restart()
    assert (codes(site), list(site.course.faults()), site.term["s001"]["hw1"]) == (before, [], "15")
    saved = tomllib.loads((site.folder / "hw1.toml").read_text())
    assert (saved["replaced"], saved["problem"][2]["id"]) == (["more"], "more-2")
    assert "R5" in text_of(site.get("s001", "/a/hw1"))


def after_a_removal_and_going_back(open_course, removed):
    """The sheet has its first code again, with answers to a problem that the build has forgotten."""
    kept = homework("hw1", body=FIXED + MORE)
    site = open_course(hw1=kept + MORE.replace("more", removed))
    site.hand_in("s001", RIGHT | {f"{removed}.order": "R1"})
    first = codes(site)
    for step in (kept, kept.replace("[0, 2, 6]", "[0, 1, 6]"), kept):
        agree_to(site, step)
        site.course.build()
    assert codes(site) == first
    return site


def test_a_replacement_takes_no_id_that_a_restored_sheet_has_answers_for(open_course):
    site = after_a_removal_and_going_back(open_course, "more-2")
    question = Form(site, problem_page("more")).send(size="5x5")
    Form(site, Form(site, question, "Replace only problem 3").send()).send()
    assert tomllib.loads((site.folder / "hw1.toml").read_text())["problem"][2]["id"] == "more-3"


def test_the_gallery_gives_no_id_that_a_restored_sheet_has_answers_for(open_course):
    site = after_a_removal_and_going_back(open_course, "dominance")
    Form(site, Form(site, "/staff/edit/gallery/families-dominance?file=hw1.toml").send()).send()
    assert tomllib.loads((site.folder / "hw1.toml").read_text())["problem"][3]["id"] == "dominance-2"


def test_another_seed_leaves_no_problem_to_keep(open_course):
    site = open_course(hw1=FIRST)
    site.hand_in("s001")
    assert "Replace only problem 1" in save(site, CHANGED)
    assert "Replace only" not in save(site, CHANGED.replace("secret", "word"))


def test_uploaded_work_is_named_with_what_becomes_of_it(open_course):
    site = open_course(hw1=FIRST, roster='student_id,name\ns001,"One, A"\ns002,"Two, B"\ns003,"Three, C"\n')
    upload(site, f"student_id,variant,2a\ns001,,{RIGHT['2a']}\ns002,,1\ns003,{site.sheet('s003').variant},1\n")
    question = save(site, CHANGED)
    assert "1 student has handed in: Three, C." in question and "no variant code: One, A; Two, B." in question
    assert text_of(upload_roster(site, "student_id\ns002\n")).count("Has handed in") == 2
    agree_to(site, CHANGED)
    site.course.build()
    assert (totals(site)["s001"], totals(site)["s003"][0]) == (("5", "provisional"), "0")


def test_a_student_and_the_queue_are_told_that_the_sheet_was_replaced(open_course):
    site = open_course(hw1=FIRST)
    site.hand_in("s001", RIGHT | {"2a": "about minus three, I think"})
    site.course.watched()["hw1"].store.decide([by_hand(site, "s001")], site.course.clock(), "Instructor")
    agree_to(site, CHANGED)
    site.course.build()
    hers, queue = text_of(site.get("s001")), text_of(site.staff.get("/staff/review"))
    assert "has replaced your sheet" in hers and "replaced" not in text_of(site.get("s002"))
    assert [each for each in ("Not handed in", "0 of 15", "Practise what", "term so far") if each in hers] == []
    assert "The sheet has been replaced since" in queue and "answer has changed" not in queue


def test_a_text_editor_cannot_use_an_id_that_a_restored_sheet_has_answers_for(open_course):
    site = after_a_removal_and_going_back(open_course, "gone")
    site.edit("hw1.toml", homework("hw1", body=FIXED + MORE + '[[problem]]\nid = "gone"\nfamily = "saddle"\n'))
    assert "Give the new problem another" in "".join(site.course.faults())
    assert "gone" not in site.sheet("s001").problems
