"""Real scans go through the site's own job, and are marked by keyboard."""

import gamedrill
from gamedrill.paper import simulation
from tests.gamedrill.paper.grading_support import TWO_PAGES
from tests.gamedrill.site.browsing import open_by_click
from tests.gamedrill.site.course.support import homework, plan, write_course
from tests.gamedrill.site.support import serving_in_a_thread
from tests.support import rows_of


def test_scans_are_uploaded_read_and_marked_by_keyboard(tmp_path, new_page, audit):
    folder = tmp_path / "course"
    write_course(folder, plan(hw1='paper = true\nbuild = "exam"'), hw1=homework("hw1", body=TWO_PAGES))
    gamedrill.build(folder / "hw1.toml", folder / "exam", roster=folder / "roster.csv", formats=["scan"])
    pages = [simulation.printed(folder / "exam/instructor/answer-sheets-key.pdf", number) for number in range(1, 6)]
    for number, each in enumerate(pages, 1):  # the key's answers, under the heading and code of a student's page
        each[: 40 * simulation.SCALE] = simulation.printed(folder / "exam/instructor/answer-sheets.pdf", number)[
            : 40 * simulation.SCALE
        ]
    pages[-1][:300] = pages[-1][-300:] = 255  # its QR code is torn off
    (tmp_path / "scan.pdf").write_bytes(simulation.as_pdf(pages))
    with serving_in_a_thread(folder) as server:
        page = new_page()
        page.goto((folder / "site/staff-link.txt").read_text().strip())
        page.goto(f"{server.address}/staff/edit/uploads/hw1")
        page.set_input_files("#answers", tmp_path / "scan.pdf")
        page.get_by_text("Upload and mark").click()
        page.get_by_text("It has 5 scanned pages.").wait_for()
        audit(page)
        open_by_click(page, page.get_by_text("3 to review"))
        audit(page)
        assert page.evaluate("document.querySelector('#queue img').naturalWidth") > 500
        page.keyboard.type("2\n")
        page.get_by_text("Student One now has a total of 14.5").wait_for()
        page.goto(f"{server.address}/staff/a/hw1")
        page.get_by_role("button", name="Release the marks").click()
        page.get_by_role("button", name="Hide the marks").wait_for()
        page.goto(rows_of(folder / "site/links.csv")[0]["link"])
        open_by_click(page, page.get_by_text("Marks and feedback"))
        audit(page)
        assert page.evaluate("[...document.images].filter((each) => each.naturalWidth).length") == 3
