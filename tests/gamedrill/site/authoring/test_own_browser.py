"""The page for a problem of her own in Chromium, by keyboard and on a phone's screen."""

import tomllib

from PIL import Image

from tests.gamedrill.site.browsing import follow, sees, walk_and_press
from tests.gamedrill.site.course.support import plan, write_course
from tests.gamedrill.site.support import serving_in_a_thread


def type_along(page, *texts):
    for text in texts:
        page.keyboard.type(text)
        page.keyboard.press("Tab")


def test_from_an_example_to_a_saved_problem(tmp_path, new_page, audit):
    write_course(folder := tmp_path / "course", plan(hw1="opens = false"))
    Image.new("RGB", (60, 30), "red").save(tmp_path / "map.png")
    with serving_in_a_thread(folder) as server:
        page = new_page()
        page.goto((folder / "site/staff-link.txt").read_text().strip())
        page.goto(f"{server.address}/staff/edit/own?file=hw1.toml")
        sees(page, "asks nothing yet")
        follow(page, "a matrix", "link")
        page.locator("#sample", has_text="Red and Blue share a market worth").wait_for()

        walk_and_press(page, "Add a number")
        page.locator("[name='numbers.3.name']:focus").wait_for()
        type_along(page, "k", "9 to 2")
        page.locator("[data-fault='numbers.3']", has_text="lower end first").wait_for()
        page.locator("[name='numbers.3.value']").fill("2, 9")
        page.get_by_role("button", name="a choice").dblclick()
        page.locator("[name='questions.1.prompt']:focus").wait_for()
        type_along(page, "Is <<k>> above 1?", "Yes", "", "", "No")
        walk_and_press(page, "Move question 2 up", "Shift+Tab")
        page.locator("[name='questions.0.choices.0.text']").wait_for()
        page.get_by_text("Add a picture to the story").click()
        page.get_by_label("What it shows").fill("A map")
        page.get_by_label("A PNG or JPEG").set_input_files(tmp_path / "map.png")
        page.get_by_role("button", name="Add the picture").click()
        page.get_by_alt_text("A map").first.wait_for()
        page.get_by_role("button", name="Sample draws").click()
        page.get_by_role("rowheader", name="Key to (d)").wait_for()
        page.get_by_text("Hints, likely mistakes").click()
        audit(page)

        page.get_by_label("A tree", exact=True).check()
        page.locator("[name='game.tree.moves.1.mover']").focus()
        page.keyboard.press("End")
        page.get_by_label("Probability").locator("visible=true").first.wait_for()
        assert page.evaluate("document.activeElement.name") == "game.tree.moves.1.mover"
        audit(page)
        page.get_by_label("A matrix", exact=True).check()
        follow(page, "Save the problem")

    saved = tomllib.loads((folder / "hw1.toml").read_text("utf-8"))["problem"][-1]
    assert [(each["id"], each.get("right")) for each in saved["question"]] == [
        ("question2", "Yes"),
        ("question1", None),
    ]
    assert saved["numbers"]["k"] == [2, 9] and "![A map](pictures/map-" in saved["story"]
