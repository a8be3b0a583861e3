"""From a draft to an open assignment in Chromium."""

from tests.gamedrill.site.browsing import open_by_click, sees
from tests.gamedrill.site.course.support import homework, plan, write_course
from tests.gamedrill.site.support import serving_in_a_thread
from tests.support import DRAWN


def test_she_tries_downloads_and_opens_it_and_is_asked_before_games_change(tmp_path, new_page, audit):
    write_course(tmp_path, plan(hw1="opens = false"), hw1=homework("hw1", body=DRAWN))
    with serving_in_a_thread(tmp_path) as server:
        page = new_page()
        page.goto((tmp_path / "site/staff-link.txt").read_text().strip())
        page.goto(f"{server.address}/staff/edit/publish?file=hw1.toml")
        page.get_by_role("button", name="Prepare: All the sheets").click()
        with page.expect_download() as download:
            page.get_by_role("link", name="Download: All the sheets").click()
        assert download.value.path().read_bytes().startswith(b"%PDF")
        audit(page)

        page.get_by_role("button", name="See it as a student").click()
        page.get_by_role("link", name="Open: Title of hw1").click()
        page.locator("[name='dom.order']").fill("R1")
        sees(page, "Read as")
        audit(page)
        for name in ("Hand in", "Hand in as it is", "See it marked"):
            open_by_click(page, page.get_by_role("button", name=name))
        audit(page)
        page.get_by_role("link", name="Back to publishing").click()
        page.get_by_role("button", name="Open it now").click()
        sees(page, "Title of hw1 is open")

        (tmp_path / "hw1.toml").write_text(homework("hw1", body=DRAWN + 'size = "5x5"\n'))
        page.reload()
        open_by_click(page, page.get_by_role("button", name="See who is affected"))
        audit(page)
        page.get_by_role("button", name="draw new games").click()
        sees(page, "The class gets new games")
