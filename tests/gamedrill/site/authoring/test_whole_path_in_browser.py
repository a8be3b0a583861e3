"""From an empty folder to a filled gradebook, in Chromium and against the real command."""

import csv
import re
import sys
from fractions import Fraction

from tests.gamedrill.site.browsing import sees
from tests.gamedrill.site.support import serving

CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Homework 1 (55012)
    Points Possible,,,,,12.00
"One, Student",1001,A001,one,A,
"Two, Student",1002,A002,two,A,
"Student, Test",1099,,test,A,
"""
ROWS = "game.matrix.rows"
STORY = {
    "title": "Two food trucks",
    "points": "12",
    "story": "Two trucks each park at the beach or at the park. The beach brings in <<b>> a day, and the park <<k>>. "
    "Trucks at the same place share its takings equally.",
    "numbers.0.name": "b",
    "numbers.0.value": "60 to 120 in steps of 10",
    "numbers.1.name": "k",
    "numbers.1.value": "40 to 100 in steps of 10",
    "conditions.0.text": "b/2 < k < b",
    "game.players.0.text": "Tacos",
    "game.players.1.text": "Noodles",
    "questions.0.prompt": "What does each truck expect to earn in the mixed equilibrium?",
    "questions.0.key": "3*b*k/(2*(b + k))",
}
for row, (place, cells) in enumerate({"Beach": ("b/2 b/2", "b k"), "Park": ("k b", "k/2 k/2")}.items()):
    STORY |= {f"{ROWS}.{row}.text": place, f"game.matrix.columns.{row}.text": place}
    for column, cell in enumerate(cells):
        names = (f"{ROWS}.{row}.cells.{column}.{side}" for side in ("first", "second"))
        STORY |= dict(zip(names, cell.split(), strict=True))


def click(page, name):
    page.get_by_role("button", name=name).or_(page.get_by_role("link", name=name)).first.click()
    page.wait_for_load_state()  # a click returns before the next page has its scripts


def fill(page, fields):
    for name, text in fields.items():
        page.locator(f'[name="{name}"]').fill(text)


def start_the_course(page, look, roster):
    look(page)
    fill(page, {"title": "Games and strategy"})
    click(page, "Continue")
    page.locator("input[type=file]").set_input_files(roster)
    look(page)
    click(page, "Read the list")
    sees(page, "Test Student is not a real student")
    look(page)
    click(page, "Keep this roster")
    sees(page, "It lists 2 students")
    look(page)
    click(page, "Make an empty")


def write_the_story(page, look):
    click(page, "Write your own problem")
    page.get_by_label("A matrix", exact=True).check()
    buttons = {f"numbers.{place}.name": "Add a number" for place in (0, 1)}
    buttons |= {"conditions.0.text": "Add a condition", "questions.0.key": "a number"}
    for field, button in buttons.items():
        page.get_by_role("button", name=button, exact=True).click()
        page.locator(f'[name="{field}"]').wait_for()
    fill(page, STORY)
    for part in ("equilibria", "row_mix"):
        page.locator(f'[name="parts.matrix.{part}"]').check()
    page.locator("#preview:not(.stale) #sample", has_text="equilibrium mix").wait_for()
    look(page)
    click(page, "Save the problem")
    click(page, "Edit: Two food trucks")
    assert page.locator("[name=story]").input_value() == STORY["story"]
    click(page, "the weights of its parts")
    sees(page, "Parts to ask")
    look(page)
    click(page, "Cancel")


def publish(page, look):
    click(page, "Check and publish")
    click(page, "Check it")
    page.get_by_role("progressbar").first.wait_for()  # her last edit may still have one too
    look(page)
    sees(page, "It is ready")
    click(page, "Open it now")
    sees(page, "Students can see it")
    click(page, "Switch typed-in games off")
    sees(page, "Students cannot type in their own games")
    look(page)


def hand_in(page, look, link, slip):
    """Work the answers out from the numbers on her page. The last is off by `slip`."""
    page.goto(link)
    click(page, "Open: Homework 1")
    sees(page, "The beach brings in")
    beach, park = map(Fraction, re.search(r"in (\d+) a day, and the park (\d+)", page.inner_text("main")).groups())
    # The rival's chance of the beach makes both places pay the same.
    chance = (beach - park / 2) / (beach / 2 + park / 2)
    earnings = chance * beach / 2 + (1 - chance) * beach
    assert earnings == chance * park + (1 - chance) * park / 2
    answers = {"equilibria": "(Beach, Park), (Park, Beach)", "row_mix": f"{chance}, {1 - chance}"}
    answers["question1"] = str(earnings + slip)
    fill(page, {f"two-food-trucks.{part}": text for part, text in answers.items()})
    look(page)
    with page.expect_navigation():
        page.get_by_role("button", name="Hand in").last.click()
    assert "/receipt" in page.url


def test_from_an_empty_folder_to_a_filled_gradebook(tmp_path, new_page, audit, monkeypatch):
    def look(page):
        audit(page)
        assert not re.search("row_mix|question1", page.inner_text("main"))

    # On a busy machine, processes that give way to all others would pass their limits of time.
    (tmp_path / "sitecustomize.py").write_text("import os\nos.nice = lambda increment: 0\n")
    monkeypatch.setattr(sys, "path", [str(tmp_path), *sys.path])
    monkeypatch.setenv("GAMEDRILL_WORKERS", "1")
    (folder := tmp_path / "course").mkdir()
    (gradebook := tmp_path / "canvas.csv").write_text(CANVAS)
    with serving(folder) as server:
        page, student = new_page(1280), new_page()
        page.goto(re.search(r"\S+/staff/key/\w+", server.said)[0])
        start_the_course(page, look, gradebook)
        write_the_story(page, look)
        publish(page, look)

        links = page.request.get(f"{server.address}/staff/links.csv").text()
        first, second = (row["link"] for row in csv.DictReader(links.splitlines()))
        hand_in(student, look, first, slip=0)
        look(student)
        hand_in(student, lambda _: None, second, slip=1)

        page.get_by_role("link", name="Gradebook", exact=True).click()
        page.get_by_text("Fill in the course system’s gradebook").click()
        page.get_by_label("The gradebook", exact=True).set_input_files(gradebook)
        look(page)
        click(page, "Fill it in")
        sees(page, "Homework 1 is in")
        look(page)
        with page.expect_download() as download:
            page.locator("a[download]").click()
        filled = csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines())
    marks = {row["SIS User ID"]: Fraction(row["Homework 1 (55012)"]) for row in filled if row["SIS User ID"]}
    assert marks == {"A001": 12, "A002": 8}
