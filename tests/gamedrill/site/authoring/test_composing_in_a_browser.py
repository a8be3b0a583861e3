"""Choosing and composing in Chromium."""

import tomllib

from tests.gamedrill.site.browsing import open_by_click, sees
from tests.gamedrill.site.course.support import homework, write_course
from tests.gamedrill.site.support import serving_in_a_thread


def test_from_the_gallery_to_a_changed_problem(tmp_path, new_page, audit):
    write_course(folder := tmp_path / "course", hw1=homework("hw1", body='[[problem]]\nuse = "entry"\n'))
    with serving_in_a_thread(folder) as server:
        page = new_page()
        page.goto((folder / "site/staff-link.txt").read_text().strip())
        page.goto(f"{server.address}/staff/edit/assignment?file=hw1.toml")
        page.get_by_role("link", name="Add a problem from the gallery").click()
        page.get_by_label("Search for").fill("deletion")
        page.keyboard.press("Enter")
        page.wait_for_url("**search=deletion**")
        page.get_by_label("Level of Iterated deletion").select_option("medium")
        page.locator(".glimpse .matrix").first.wait_for()
        audit(page)
        page.get_by_role("link", name="See all of Iterated deletion").click()
        page.locator("#sample .matrix").first.wait_for()
        assert page.get_by_label("Level").input_value() == "medium"
        audit(page)
        open_by_click(page, page.get_by_role("button", name="Add to"))
        page.locator("#sample .matrix").first.wait_for()
        audit(page)

        page.get_by_role("link", name="Edit: Iterated deletion").click()
        page.get_by_label("Size", exact=True).fill("huge")
        page.locator("[data-fault=size]").get_by_text("Write rows x columns").wait_for()
        audit(page)
        page.get_by_label("Rounds", exact=True).fill("")
        page.get_by_label("Size", exact=True).fill("3x3 or 3x4")
        page.get_by_label("Title").fill("Crossing out")
        page.locator("#sample").get_by_text("Crossing out").first.wait_for()
        page.get_by_role("button", name="Solution").click()
        sees(page, "Answer:")
        audit(page)
        page.get_by_role("button", name="Save").click()

        page.get_by_role("link", name="Title, deadline and marking").click()
        page.get_by_label("Due", exact=True).fill("2199-03-02T18:00")
        sees(page, "2 March 2199, 18:00")
        audit(page)
        page.get_by_role("button", name="Save").click()
        sees(page, "The settings were changed.")
    saved = tomllib.loads((folder / "hw1.toml").read_text())
    assert (saved["problem"][1]["size"], saved["deadline"]) == (["3x3", "3x4"], {"due": "2199-03-02 18:00"})
