"""Handing in and marking in Chromium, on a phone's screen and by keyboard alone."""

import gamedrill
from tests.gamedrill.site.browsing import WIDTH, follow, hurry, sees, tab_to, type_into, walk_to
from tests.gamedrill.site.support import ESSAY, links_of, serving_in_a_thread
from tests.support import HEAD

TOO_WIDE = "document.documentElement.scrollWidth > innerWidth"


def test_from_a_students_link_to_her_marks_by_way_of_the_ta(course, new_page, audit):
    def look(page):
        audit(page)
        page.set_viewport_size({"width": 1200, "height": 740})
        assert not page.evaluate(TOO_WIDE)
        page.set_viewport_size({"width": WIDTH, "height": 740})

    course.build(ESSAY, head=HEAD + '[marking]\nmax_attempts = 2\n[deadline]\ndue = "2199-01-01"\npenalty = 0.1\n')
    with serving_in_a_thread(course.out) as server:
        student, ta, link = new_page(), new_page(), links_of(course.out)["s002"]
        student.goto(link)
        walk_to(student, student.get_by_role("button", name="C1"))
        for key in ("ArrowRight", "ArrowRight", "Enter"):
            student.keyboard.press(key)
        sees(student, "Read as: C3")
        sees(student, "Draft saved")
        look(student)
        elsewhere = new_page()
        elsewhere.goto(link)
        assert elsewhere.locator("[name='dom.order']").input_value() == "C3"

        for name, text in (
            ("dom.order", "C3, R1, C1, R3"),
            ("dom.solution", "the middle"),
            ("zero.why", "It is\nsafe."),
        ):
            type_into(student, student.locator(f"[name='{name}']"), text)
        student.locator(".skip").focus()
        walk_to(student, student.get_by_role("button", name="Hand in"))
        follow(student, "Hand in")
        sees(student, "Part 2a is blank")
        look(student)
        follow(student, "Back to my sheet", "link")
        type_into(student, student.locator("[name='zero.maximin']"), "-3")
        follow(student, "Hand in")
        sees(student, "attempt 1 of 2")
        follow(student, "Hand in as it is")
        sees(student, "Receipt code")
        look(student)

        ta.goto(f"{server.address}/staff")
        look(ta)
        type_into(ta, ta.get_by_label("Paste the staff link"), (course.out / "site/staff-link.txt").read_text().strip())
        follow(ta, "Sign in")
        look(ta)
        follow(ta, "to review", "link")
        look(ta)
        ta.get_by_label("Comment").last.fill("Typed early")
        ta.locator(".skip").focus()
        walk_to(ta, ta.get_by_label("what was meant"))
        type_into(ta, ta.get_by_label("what was meant"), "R2 C2")
        follow(ta, "Save 1b of s002")
        sees(ta, "Saved. Student Two now has a total of 12.5")
        assert ta.get_by_label("Comment").input_value() == "Typed early"
        type_into(ta, ta.get_by_label("Score"), "9")
        type_into(ta, ta.get_by_label("Comment"), "Say why it is safe.")
        follow(ta, "Save 2b of s002")
        sees(ta, "too high")
        look(ta)
        type_into(ta, ta.get_by_label("Score"), "1,5")
        follow(ta, "Save 2b of s002")
        sees(ta, "Nothing needs a person")
        for address in ("staff/report.html", "staff/students/s002", "staff"):
            ta.goto(f"{server.address}/{address}")
            look(ta)
        tab_to(ta, ta.get_by_label("close handing in"))
        ta.keyboard.press("Space")
        for release in ("Release the solutions", "Release the marks"):
            follow(ta, release)

        follow(student, "Back to my sheet", "link")
        sees(student, "Handing in is closed")
        look(student)
        follow(student, "Your marks", "link")
        sees(student, "14 of 15")
        sees(student, "Say why it is safe.")
        look(student)
        student.goto(f"{link[:-1]}x")
        sees(student, "This link does not work")
        look(student)
        graded = gamedrill.grade(course.out, course.out / "site/site.db", course.results)
    assert (graded.grades[1].total, graded.to_review) == (14, 0)


def test_a_draft_typed_while_offline_is_saved_later_and_two_devices_lose_nothing(course, new_page):
    course.build()
    with serving_in_a_thread(course.out):
        page, link = hurry(new_page()), links_of(course.out)["s001"]
        page.goto(link)
        page.route("**/draft", lambda route: route.abort())
        page.locator("[name='zero.maximin']").fill("-3")
        sees(page, "Not saved")
        page.reload()
        sees(page, "Not saved")
        page.unroute("**/draft")
        sees(page, "Draft saved")
        elsewhere = hurry(new_page())
        elsewhere.goto(link)
        assert elsewhere.locator("[name='zero.maximin']").input_value() == "-3"
        elsewhere.locator("[name='zero.maximin']").fill("4")
        sees(elsewhere, "Draft saved")
        page.locator("[name='zero.maximin']").fill("5")
        page.get_by_role("button", name="Use that").tap()
        assert page.locator("[name='zero.maximin']").input_value() == "4"
