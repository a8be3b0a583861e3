"""Practice, play, the lab and the glossary in Chromium, on a phone's screen."""

import re

import pytest

from gamedrill.site.exercises import Recipe, exercise
from gamedrill.site.lab import METHODS
from generator.catalogue import all_families, family_named
from generator.problems.style import Style
from tests.gamedrill.site.browsing import (
    follow,
    hold,
    press,
    sees,
    tab_to,
    type_into,
    wait_for_links,
    walk_and_press,
    watched_page,
)
from tests.gamedrill.site.support import SEED


@pytest.fixture(scope="module")
def shared_page(browser):
    with watched_page(browser) as page:
        yield page


@pytest.fixture
def page(shared_page, practice_site):
    """The tests share one tab, and each finds it with nothing stored."""
    shared_page.unroute_all()
    shared_page.goto(f"{practice_site}/glossary/phrases")
    shared_page.evaluate("localStorage.clear(); sessionStorage.clear()")
    return shared_page


def keys_of(page):
    family, seed, level = re.search(r"/practice/(.+)/(.+)\?level=(\w+)", page.url).groups()
    parts = exercise(Recipe.of(family_named(family), {"level": level}, Style()), seed).parts
    return {part.name: part.question.model_answer for part in parts}


def solve(page):
    page.wait_for_load_state()
    for name, key in keys_of(page).items():
        type_into(page, page.locator(f"[name='{name}']"), key)
    press(page, "Check")


def test_practice_from_the_first_page_to_a_star(practice_site, page, audit):
    page.goto(practice_site)
    audit(page)
    follow(page, "Medium: Iterated deletion", "link")
    box = page.locator("[name='game.solution']")
    type_into(page, box, "(2, 3)")
    sees(page, "Not understood")
    type_into(page, box, "c1 r2")
    sees(page, "Read as: (R2, C1)")
    type_into(page, box, "?")
    press(page, "Hint, 1b")
    assert page.locator(".hints li").count() == 1
    page.keyboard.press("Enter")
    assert page.locator(".hints li").count() == 2
    walk_and_press(page, "Check")
    sees(page, "Still to answer: 1a, 1b")
    audit(page)
    for said in ("2 more in a row", "1 more in a row", "you have earned a star"):
        solve(page)
        sees(page, said)
        with page.expect_response("**/check?*"):
            page.keyboard.press("Enter")
        page.reload()
        sees(page, said)
        follow(page, "New game", "link")
    page.goto(practice_site)
    assert page.get_by_role("img", name="1 star").count() == 2
    follow(page, "Glossary", "link")
    audit(page)


@pytest.mark.parametrize("spoiler", ["Show the solution", "Check"])
def test_a_revealed_solution_or_a_wrong_answer_ends_the_streak_under_any_address(practice_site, page, audit, spoiler):
    page.goto(f"{practice_site}/practice/saddle/one?level=medium")
    solve(page)
    sees(page, "1 in a row")
    page.goto(f"{practice_site}/practice/saddle/two?level=medium")
    page.locator("[name='game.maximin']").fill("77")
    page.get_by_role("button", name=spoiler).tap()
    sees(page, "Not right yet: 1a" if spoiler == "Check" else "Answer:")
    audit(page)
    page.goto(f"{page.url}&from=chat")
    assert page.locator("[name='game.maximin']").input_value() == "77"
    solve(page)
    sees(page, "only if you solve it on the first try")
    page.goto(f"{practice_site}/lab/margins/three?level=medium&go=next")
    page.goto(f"{practice_site}/practice/saddle/three?level=medium")
    solve(page)
    sees(page, "only if you solve it on the first try")
    assert page.locator("#streak").inner_text() == ""


# Opening a page costs more than checking it. So one page takes on the content of each game, and runs its scripts again.
SHOW_SOLVED = """async (address) => {
    const fresh = new DOMParser().parseFromString(await (await fetch(address)).text(), "text/html");
    document.querySelector("main").replaceWith(fresh.querySelector("main"));
    document.querySelector("details").open = true;
    sessionStorage.clear();
    await startAndReveal();
    return document.querySelector("main").innerText.includes("Answer:");
}"""
# The smallest parts of the page that hold some markup for the first time.
WITH_NEW_MARKUP = """() => {
    const markupOf = (e) => [e.tagName, e.getAttribute("class"), e.dataset.control].join();
    const isNew = (e) => !(window.met ??= new Set()).has(markupOf(e)) && met.add(markupOf(e));
    const regions = [...document.querySelectorAll("main *")].filter(isNew).map((e) => e.closest(".figure, .part, main > *"));
    return [...new Set(regions)];
}"""
TOO_WIDE = """() => [...document.querySelectorAll("html, .figure, .slots")]
    .filter((e) => e.scrollWidth > e.clientWidth + 1).map((e) => e.textContent.slice(0, 60))"""
TOO_SMALL = """() => [...document.querySelectorAll("button, .pill, .top a, input, select, textarea, summary")]
    .filter((e) => e.offsetHeight && Math.min(e.offsetHeight, e.offsetWidth) < 44).map((e) => e.outerHTML)"""


def fits_a_phone(page, address):
    assert page.evaluate(f"[({TOO_WIDE})(), ({TOO_SMALL})()]") == [[], []], address


def test_every_level_fits_a_phone_and_is_accessible_with_its_solution(practice_site, page, audit):
    """The audit is slow, so it is kept for markup that no earlier game had."""
    page.goto(f"{practice_site}/practice/saddle/x")
    scripts = (
        page.request.get(f"{practice_site}/assets/{name}.js").text() for name in ("controls", "answers", "practice")
    )
    page.evaluate(f"() => {{ window.startAndReveal = () => {{ {''.join(scripts)}; return reveal() }} }}")
    for family in all_families().values():
        for level in reversed(family.levels):
            address = f"/practice/{family.name}/{SEED}?level={level}"
            assert page.evaluate(SHOW_SOLVED, address), address
            fits_a_phone(page, address)
            if (regions := page.evaluate_handle(WITH_NEW_MARKUP)).evaluate("regions => regions.length"):
                audit(page, regions)


def test_the_other_pages_fit_a_phone(practice_site, page):
    for address in ("", "glossary", "lab", "play/nim/x", *(f"lab/{method}/x?level=hard" for method in METHODS)):
        page.goto(f"{practice_site}/{address}")
        fits_a_phone(page, address)


def fill_in(page, answers):
    for name, text in answers.items():
        page.locator(f"[name='{name}']").fill(text)


def is_on_screen(target):
    return target.evaluate(
        "e => (({ top, bottom }) => top >= 0 && bottom <= innerHeight + 1)(e.getBoundingClientRect())"
    )


def test_check_stays_under_the_finger_with_its_result_on_screen_and_counts_once(practice_site, page):
    page.goto(f"{practice_site}/practice/saddle/one?level=medium")
    check, status = page.get_by_role("button", name="Check"), page.locator("#status")

    def tap_twice(said):
        check.evaluate("button => button.scrollIntoView({ block: 'end' })")
        place = check.bounding_box()
        for _ in range(2):
            with page.expect_response("**/check?*"):
                page.touchscreen.tap(place["x"] + 20, place["y"] + 20)
            page.evaluate("pending")  # the page has dealt with the reply
            sees(page, said)
            assert is_on_screen(status)
            assert check.bounding_box()["y"] == pytest.approx(place["y"], abs=1)

    tap_twice("Still to answer: 1a")
    status.get_by_role("link", name="1a").tap()
    assert is_on_screen(page.locator(".marked").first)
    fill_in(page, keys_of(page))
    tap_twice("2 more in a row")
    assert page.locator("#streak").inner_text() == "1 in a row"


def test_a_streak_outlasts_rough_rounding_and_a_mere_look_at_play_or_the_lab(practice_site, page, audit):
    page.goto(f"{practice_site}/practice/doors/a?level=easy")
    keys = keys_of(page)
    rough = {name: re.sub(r"(\d+)/(\d+)", lambda m: f"{int(m[1]) / int(m[2]):.1f}", key) for name, key in keys.items()}
    fill_in(page, rough)
    page.get_by_role("button", name="Check").tap()
    sees(page, "Rounded too much: 1")
    audit(page)
    solve(page)
    sees(page, "1 in a row")
    for looked_at, family, said in (
        ("play/nim/a?", "nim", "2 more in a row"),
        ("lab/margins/a?", "saddle", "2 more in a row"),
        ("play/chomp/a?moves=0&", "chomp", "only if you solve it on the first try"),
    ):
        page.goto(f"{practice_site}/{looked_at}level=easy")
        page.goto(f"{practice_site}/practice/{family}/a?level=easy")
        solve(page)
        sees(page, said)
    page.goto(f"{practice_site}/lab/stars/a?level=easy")
    page.get_by_role("button", name="Next step").tap()
    sees(page, "Step 1.")
    page.goto(f"{practice_site}/practice/equilibria/a?level=easy")
    solve(page)
    sees(page, "only if you solve it on the first try")


@pytest.mark.parametrize("late", ["read", "solution"])
def test_a_term_leads_to_the_glossary_and_back_to_the_page_as_it_was(practice_site, page, late):
    page.goto(f"{practice_site}/practice/saddle/one?level=medium")
    fill_in(page, {"game.maximin": "77"})
    for name, said in (("Hint, 1a", "Another hint"), ("Check", "Not right yet"), ("Show the solution", "Answer:")):
        page.get_by_role("button", name=name).tap()
        sees(page, said)
    sees(page, "Read as: 77")
    shown = page.locator(".part").all_inner_texts()
    wait_for_links(page)
    assert page.locator(".question a.term", has_text="maximin").count() == 1
    term = page.locator("a.term", has_text="saddle point").last
    term.scroll_into_view_if_needed()
    scroll = page.evaluate("scrollY")
    with page.expect_navigation():
        term.tap()
    assert page.locator(":target dt").inner_text() == "Saddle point"
    replies, held = {"read": "Read as: 77", "solution": "Answer:"}, hold(page, f"**/{late}?*")
    page.go_back()
    for text in (*(text for reply, text in replies.items() if reply != late), "Not right yet: 1a"):
        sees(page, text)
    held().continue_()
    sees(page, replies[late])
    assert page.locator(".part").all_inner_texts() == shown
    assert page.evaluate("scrollY") == scroll > 0
    fill_in(page, {"game.maximin": "78"})
    page.reload()
    assert page.locator(".marked").first.inner_text() == ""


def test_a_late_reading_puts_the_scroll_back_when_no_solution_is_shown(practice_site, page):
    page.goto(f"{practice_site}/practice/saddle/one?level=medium")
    fill_in(page, keys_of(page))
    sees(page, "Read as")
    page.locator("#check").evaluate("button => button.scrollIntoView({ block: 'end' })")
    scroll, held = page.evaluate("scrollY"), hold(page, "**/read?*")
    page.reload()
    held().continue_()
    sees(page, "Read as")
    assert page.evaluate("scrollY") == scroll > 0


def test_a_late_solution_leaves_the_scroll_alone_once_she_has_moved_on(practice_site, page):
    page.goto(f"{practice_site}/practice/saddle/one?level=medium")
    page.get_by_role("button", name="Show the solution").tap()
    sees(page, "Answer:")
    page.locator("#check").scroll_into_view_if_needed()
    held = hold(page, "**/solution?*")
    page.reload()
    (link := page.get_by_role("navigation", name="Difficulty").get_by_role("link").first).focus()
    held().continue_()
    sees(page, "Answer:")
    assert is_on_screen(link)


NOTE_REQUESTS = """() => {
    const real = ask;
    window.asked = [];
    window.ask = (...given) => asked[asked.push(real(...given)) - 1];
}"""


@pytest.mark.parametrize(("first", "then", "streak"), [("wrong", "Check", 0), ("right", "Show the solution", 1)])
def test_presses_count_in_her_order_when_the_first_reply_is_late(practice_site, page, first, then, streak):
    page.goto(f"{practice_site}/practice/saddle/one?level=medium")
    keys, held = keys_of(page), hold(page, "**/check?*")
    fill_in(page, keys | ({"game.maximin": "77"} if first == "wrong" else {}))
    press(page, "Check")
    late = held()
    page.evaluate(NOTE_REQUESTS)
    fill_in(page, keys)
    press(page, then)
    page.evaluate("Promise.all(asked)")  # whatever the page has asked for since is answered first
    late.continue_()
    sees(page, "only if you solve it on the first try" if then == "Check" else "The worked solution is under")
    assert page.evaluate("Stars.read().streaks.saddle") == streak


def test_an_answer_typed_before_the_script_arrives_stays_and_loses_the_old_mark(practice_site, page):
    page.goto(f"{practice_site}/practice/saddle/one?level=medium")
    solve(page)
    sees(page, "All your answers are right")
    held = hold(page, "**/practice.js")
    page.reload(wait_until="commit")
    fill_in(page, {"game.maximin": "77"})
    held().continue_()
    sees(page, "Read as: 77")
    assert page.locator(".marked").first.inner_text() == ""


def test_a_late_step_of_the_lab_does_not_interrupt_her_typing(practice_site, page):
    page.goto(f"{practice_site}/lab/deletion/seed?level=easy")
    held = hold(page, "**go=next*")
    press(page, "Next step")
    page.get_by_text("Type in a game").tap()
    page.locator("textarea").fill("1 2")
    held().continue_()
    sees(page, "Step 1.")
    page.keyboard.type(" 3")
    assert page.locator("textarea").input_value() == "1 2 3"


def test_the_lab_goes_on_after_a_reply_that_breaks_off(practice_site, page):
    page.goto(f"{practice_site}/lab/deletion/seed?level=easy")
    page.evaluate("""() => {
        const real = fetch;
        window.fetch = async () => (window.fetch = real) && new Response(new ReadableStream({ start: (body) => body.error() }));
    }""")
    for said in ("The site cannot be reached", "Step 1."):
        press(page, "Next step")
        sees(page, said)


def test_terms_are_linked_once_in_prose_and_text_stays_text(practice_site, page):
    page.goto(f"{practice_site}/play/nim/x")
    prose = "<b>Pure Nash\nequilibria, best replies, a best response, Bayes' rule, a mixer, a value, subgame perfect"
    links = page.evaluate(
        """async (prose) => {
            const root = document.createElement("p");
            root.append(prose, Object.assign(document.createElement("button"), { textContent: "mex" }));
            for (const _ of [1, 2]) await linkTerms(root);
            return [root.textContent, ...[...root.querySelectorAll("a, b")].map((link) => link.hash)];
        }""",
        prose,
    )
    assert links == [
        prose + "mex",
        "#pure-nash-equilibrium",
        "#best-response",
        "#bayes-rule",
        "#subgame-perfect-equilibrium",
    ]


def test_the_glossary_can_be_searched(practice_site, page, audit):
    page.goto(f"{practice_site}/glossary")
    names, box = page.locator("dt"), page.get_by_label("Search the glossary")
    everything = names.all_inner_texts()
    for typed, first in (
        ("buchi", "Büchi game"),
        ("Saddle points", "Saddle point"),
        ("best replies", "Best response"),
        ("correlated equilibria", "Correlated equilibrium"),
        ("beauty contest", "Guessing game"),
        ("prisoners dil", "Prisoner’s Dilemma"),
    ):
        box.fill(typed)
        assert names.first.inner_text() == first
    audit(page)
    box.fill("(xyzzy")
    sees(page, "No term matches")
    box.fill("")
    assert names.all_inner_texts() == everything


def test_the_lab_keeps_a_typed_game_for_its_other_methods(practice_site, page, audit):
    game = "4 –1\n2 3"
    page.goto(f"{practice_site}/lab")
    assert page.get_by_role("link", name="that you typed").count() == 0
    page.goto(f"{practice_site}/lab/deletion")
    page.get_by_text("Type in a game").tap()
    page.locator("textarea").fill(game)
    follow(page, "Use this game")
    follow(page, "Lab", "link")
    assert page.get_by_role("link", name="that you typed").count() == 3
    audit(page)
    follow(page, "Use the matrix that you typed: Minima", "link")
    assert page.locator(".cell").all_inner_texts() == ["4", "−1", "2", "3"]
    for method, text in (("stars", game), ("induction", METHODS["induction"].example)):
        page.goto(f"{practice_site}/lab/{method}")
        assert page.locator("textarea").input_value() == text


def test_playing_hex_by_touch_and_nim_by_keyboard(practice_site, page, audit):
    page.goto(f"{practice_site}/play/hex/one?level=easy")
    cell = page.locator("[data-move]").first.get_attribute("data-move")
    with page.expect_navigation():
        page.locator(f"[data-square={cell}]").tap()
    sees(page, "The solver chose")
    assert page.locator(f"[data-move={cell}]").count() == 0
    audit(page)
    page.goto(f"{practice_site}/play/nim/one?piles=1+2")
    for move in ("take 1 from B", "take 1 from"):
        follow(page, move, "link")
    sees(page, "You win!")
    follow(page, "Take back", "link")
    sees(page, "Your move")


def test_the_lab_by_keyboard_on_a_typed_game(practice_site, page, audit):
    page.goto(f"{practice_site}/lab")
    audit(page)
    follow(page, "Iterated deletion", "link")
    tab_to(page, page.get_by_text("Type in a game"))
    page.keyboard.press("Enter")
    type_into(page, page.locator("textarea"), "1,0 1,2 0,1\n0,3 0,1")
    follow(page, "Use this game")
    sees(page, "line 2")
    audit(page)
    type_into(page, page.locator("textarea"), "1,0 1,2 0,1\n0,3 0,1 2,0")
    follow(page, "Use this game")
    walk_and_press(page, "Delete R2")
    sees(page, "R2 is not strictly dominated")
    assert page.evaluate("document.activeElement.getAttribute('aria-label')") == "Delete R2"
    audit(page)
    walk_and_press(page, "Delete C3", "Shift+Tab")
    sees(page, "C3 is dominated by C2")
    walk_and_press(page, "Next step")
    page.keyboard.press("Enter")
    sees(page, "Only (R1, C2) is left")
    audit(page)
    walk_and_press(page, "Back", "Shift+Tab")
    sees(page, "Step 2.")
    page.reload()
    sees(page, "Step 2.")


@pytest.mark.parametrize("method", METHODS)
def test_each_method_by_touch(practice_site, page, audit, method):
    page.goto(f"{practice_site}/lab/{method}/seed?level=hard")
    page.locator("[name=step]").first.tap()
    page.locator("#latest").wait_for()
    audit(page)
    page.get_by_role("button", name="End", exact=True).tap()
    page.locator(".task.done").wait_for()
    audit(page)
