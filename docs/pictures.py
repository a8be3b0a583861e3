"""Takes the manual's pictures of a course with a made-up class: make pictures"""

import csv
import io
import shutil
import tempfile
from contextlib import closing
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright
from pypdfium2 import PdfDocument

import gamedrill
from gamedrill.commands.banks import bank_text
from gamedrill.commands.demo import CLASS_SIZE
from gamedrill.commands.simulation import answers_to
from gamedrill.output.builds import read_build
from generator.stream import Stream
from tests.gamedrill.site.course.support import CourseVisitor, plan, write_course
from tests.gamedrill.site.support import serving

PICTURES = Path(__file__).parent / "pictures"
SEED = "the manual's seed, which is no secret"
ROSTER = "student_id,name\n" + "".join(f"s{n:03},Student {n}\n" for n in range(1, CLASS_SIZE + 1))
BANKS = {"hw1": "starter", "economics-2": "economics-2", "economics-3": "economics-3"}
PLAN = plan(**{"hw1": "weight = 10", "economics-2": "weight = 10", "economics-3": "weight = 10\nopens = false"})
UNCLEAR = {"s004": {"ne.equilibria": "(R1, C2) or (R3, C3)"}, "s009": {"ne.equilibria": "see my notes"}}


def save(name, picture):
    picture.convert("RGB").quantize(64, Image.Quantize.FASTOCTREE).save(PICTURES / f"{name}.png", optimize=True)


def shoot(name, page, last, first="body"):
    """Save the page from the top of the element `first` to the foot of the element `last`."""
    page.wait_for_load_state("networkidle")
    top, foot = (
        page.locator(selector).first.evaluate(f"element => element.getBoundingClientRect().{edge} + scrollY")
        for selector, edge in ((first, "top"), (last, "bottom"))
    )
    top = max(top - 8, 0)
    clip = {"x": 0, "y": top, "width": page.viewport_size["width"], "height": foot - top + 8}
    save(name, Image.open(io.BytesIO(page.screenshot(clip=clip, full_page=True))))


def start_course(folder):
    """Most of the class hands in two assignments, and the first one's marks are released."""
    files = {name: bank_text(bank, SEED) for name, bank in BANKS.items()}
    write_course(folder, PLAN.replace("ECON 327", "A made-up class"), ROSTER, **files)
    stream = Stream(SEED)
    with closing(CourseVisitor(folder)) as visitor:
        for name, absent in (("hw1", 0), ("economics-2", 2)):
            for paper in read_build(folder / "builds" / name).papers().papers[absent:]:
                answers = answers_to(paper.parts, stream.between(45, 98), stream)
                answers |= UNCLEAR.get(paper.student.id, {}) if name == "hw1" else {}
                if (paper.student.id, name) == ("s001", "hw1"):
                    order = paper.parts[0]
                    answers[order.name] = ", ".join(order.question.model_answer.split(", ")[:4])
                visitor.hand_in(paper.student.id, answers, name)
        visitor.act("a/hw1/switches/marks_out", to="on")


def staff_pictures(page, folder, address):
    page.goto((folder / "site/staff-link.txt").read_text().strip())
    shoot("course", page, "text=It holds every key")
    page.goto(f"{address}/staff/review")
    shoot("review", page, "#queue section")
    page.goto(f"{address}/staff/gradebook")
    shoot("gradebook", page, "tr:has-text('Student 6')")
    page.set_viewport_size({"width": 1200, "height": 900})
    page.goto(f"{address}/staff/edit/gallery?file=economics-3.toml")
    shoot("gallery", page, "li:has-text('See all')")
    page.goto(f"{address}/staff/edit/own?file=economics-3.toml&example=matrix")
    page.locator("#preview:not(.stale) #sample table").first.wait_for()
    save("composing", Image.open(io.BytesIO(page.screenshot())))


def student_pictures(page, folder):
    with (folder / "site/links.csv").open(encoding="utf-8-sig") as links:
        link = next(csv.DictReader(links))["link"]
    page.goto(f"{link}/a/economics-2")
    page.locator('[name="stars.best_responses"]').fill("If Column plays C1, Row plays R2.")
    page.get_by_text("Read as").first.wait_for()
    shoot("answering", page, ".part", first=".problem")
    page.goto(f"{link}/a/hw1/marks")
    shoot("marks", page, ".part", first="h1")


def paper_pictures(folder):
    def first_page(path):
        with closing(PdfDocument(folder / "exam" / path)) as document:
            return document[0].render(scale=1.1).to_pil()

    gamedrill.build(folder / "hw1.toml", folder / "exam", roster=folder / "roster.csv", formats=["scan"])
    bubbles = first_page("instructor/answer-sheets.pdf")
    save("answer-sheet", bubbles.crop((0, 0, bubbles.width, bubbles.height * 5 // 8)))
    gamedrill.build(folder / "hw1.toml", folder / "exam", roster=folder / "roster.csv", formats=["pdf"])
    sheet, solution = first_page("students/s001.pdf"), first_page("instructor/solutions/s001.pdf")
    both = Image.new("RGB", (2 * sheet.width, sheet.height))
    both.paste(sheet)
    both.paste(solution, (sheet.width, 0))
    save("sheet", both)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as driver:
        course = Path(scratch, "course")
        start_course(course)
        browser = driver.chromium.launch(
            executable_path=shutil.which("chromium") or shutil.which("chromium-headless-shell")
        )
        with serving(course) as server:
            staff_pictures(browser.new_page(viewport={"width": 900, "height": 700}), course, server.address)
            student_pictures(browser.new_page(viewport={"width": 760, "height": 700}), course)
        browser.close()
        paper_pictures(course)
