import html
import re
import tomllib
from pathlib import Path

import pytest

import gamedrill
import templates
from gamedrill.site.exercises import Recipe, _deal_for, exercise, level_games, problem_for
from gamedrill.site.glossary import terms
from generator.catalogue import all_families, family_named
from generator.problems.contents import stored
from generator.problems.style import Style
from solver.formats.json_games import game_to_json
from tests.gamedrill.site.support import SEED, text_of

JSON = {"Accept": "application/json"}
LEVELS = [(family.name, level) for family in all_families().values() for level in family.levels]


def recipe(family, **settings):
    return Recipe.of(family_named(family), settings, Style())


def test_the_first_page_leads_to_every_level(client):
    home = client.get("/").text
    assert [(family, level) for family, level in LEVELS if f"/practice/{family}?level={level}" not in home] == []


@pytest.mark.parametrize(("family", "level"), LEVELS)
def test_every_level_can_be_answered_marked_and_shown(client, family, level):
    page = client.get(f"/practice/{family}/{SEED}?level={level}")
    keys = {part.name: part.question.model_answer for part in exercise(recipe(family, level=level), SEED).parts}
    assert set(re.findall(r'<textarea name="(.*?)"', page.text)) == set(keys)
    assert all(hints.count("<li>") >= 2 for hints in re.findall(r"(?s)<template.*?</template>", page.text))
    assert page.text.count("<template") == len(keys)
    if any(re.search(r"\d/\d", key) for key in keys.values()):
        assert "Give numbers exactly, or to 2 or more decimal places." in page.text

    def post(action, answers):
        return client.post(f"/practice/{family}/{SEED}/{action}?level={level}", data=answers).json

    assert all("Read as:" in reading for reading in post("read", keys)["readings"].values())
    assert {mark["status"] for mark in post("check", keys)["marks"].values()} == {"correct"}
    assert {mark["status"] for mark in post("check", dict.fromkeys(keys, "?"))["marks"].values()} == {"unreadable"}
    assert all("Answer:" in solution for solution in post("solution", {})["solutions"].values())


@pytest.mark.parametrize("story", ["story-adverts", "story-entry", "story-insurance"])
def test_a_story_can_be_practised(client, story):
    assert f"/practice/{story}" in client.get("/").text
    link = client.get(f"/practice/{story}").location
    address, _, query = link.partition("?")
    drawn = exercise(Recipe(story, (), Style()), address.rpartition("/")[2])
    keys = {part.name: part.question.model_answer for part in drawn.parts}
    assert set(re.findall(r'<textarea name="(.*?)"', client.get(link).text)) == set(keys)
    marks = client.post(f"{address}/check?{query}", data=keys).json["marks"]
    assert {mark["status"] for mark in marks.values()} == {"correct"}


def test_each_new_game_has_a_link_that_gives_it_again(client):
    links = [client.get("/practice/dominance?level=hard").location for _ in range(3)]
    tables = [re.search("<table.*</table>", client.get(link).text)[0] for link in links]
    assert len(set(tables)) == 3
    exercise.cache_clear(), _deal_for.cache_clear()
    assert tables[0] in client.get(links[0] + "&utm_source=chat").text


def test_no_practice_seed_gives_a_students_game_or_that_of_generate(course):
    course.build('[[problem]]\nid = "dominance"\nfamily = "dominance"', head='id = "hw"\nseed = "practice"\n')
    taken = [game_to_json(game) for game in course.games.values()]
    taken += [each["game"] for each in gamedrill.generate("dominance", seed="practice", count=3)]
    seeds = ("practice", "hw", "s001", "s002", "dominance", "0", "1")
    assert not [
        seed for seed in seeds if game_to_json(stored(problem_for(recipe("dominance", size="4x4"), seed))) in taken
    ]


def test_a_reading_does_not_tell_right_from_wrong(client):
    address = "/practice/dominance/x/read?level=medium"
    for cell in stored(problem_for(recipe("dominance", level="medium"), "x")).cells:
        answer = f"r{cell[0] + 1} c{cell[1] + 1}"
        reading = client.post(address, data={"game.solution": answer}).json["readings"]["game.solution"]
        assert text_of(reading) == f"Read as: (R{cell[0] + 1}, C{cell[1] + 1})"


def test_what_is_typed_stays_text(client):
    for action in ("read", "check"):
        reply = client.post(f"/practice/dominance/x/{action}", data={"game.solution": "<img src=x onerror=f()>"})
        assert "Not understood" in reply.text or "unreadable" in reply.text
        assert "<" not in re.sub(r"</?(?:p|span|b)\b", "", reply.text.replace("\\u003c", "<"))
    page = client.get('/practice/dominance/x?size="><script>')
    assert '"><script>' in html.unescape(page.text)
    assert '"><script>' not in page.text


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("size=7x7", "at most 6x6"),
        ("payoffs=0..100", "within -99..99"),
        ("size=3x3&rounds=9", "at most 4 rounds"),
        ("level=heroic", "Choose from: easy, medium, hard"),
    ],
)
def test_options_past_the_limits_are_refused_with_the_form_still_filled(client, query, message):
    page = client.get(f"/practice/dominance/x?{query}")
    assert page.status_code == 400
    assert message in text_of(page)
    assert "Make a game with these options" in page.text
    assert message in client.post(f"/practice/dominance/x/check?{query}", data={"a": ""}, headers=JSON).json["error"]


def test_the_form_of_options_starts_from_the_level(client):
    assert 'name="size" value="5x5"' in client.get("/practice/dominance/x?level=hard").text


def test_an_address_cannot_name_a_file_or_anything_but_options(client):
    plain, tried = (
        client.get(f"/practice/dominance/x?size=3x3{more}") for more in ("", "&game=pyproject.toml&story=Hi")
    )
    assert plain.text == tried.text


def test_practice_follows_the_courses_conventions(open_site):
    page = open_site('[style]\ncells = "corner"\ndominated = "strongly"\n').client.get("/practice/dominance/x")
    assert 'class="matrix corner"' in page.text
    assert "strongly dominated" in text_of(page)


def test_without_a_build_there_is_practice_and_a_glossary_and_no_more(client):
    assert "Saddle point" in client.get("/glossary").text
    for address in (
        "/s/abc",
        "/staff",
        "/staff/key/abc",
        "/practice/chess",
        "/assets/layout.html",
        "/assets/..%2Fapp.py",
    ):
        assert client.get(address).status_code == 404


@pytest.mark.parametrize("family", ["mixed", "doors", "poker", "correlated", "all-equilibria"])
def test_an_answer_that_is_only_rounded_too_far_is_told_from_a_wrong_one(client, family):
    def mark(seed, part, places, error=0):
        def decimal(fraction):
            return f"{int(fraction[1]) / int(fraction[2]) + error:.{places}f}"

        answer = re.sub(r"(\d+)/(\d+)", decimal, part.question.model_answer)
        reply = client.post(f"/practice/{family}/{seed}/check?level=easy", data={part.name: answer})
        return reply.json["marks"][part.name]

    drawn = [(seed, part) for seed in "abcdefgh" for part in exercise(recipe(family, level="easy"), seed).parts]
    thirds = [(seed, part) for seed, part in drawn if re.search(r"\d/[3679]\b", part.question.model_answer)]
    assert thirds
    for seed, part in thirds:
        rough = mark(seed, part, 1)
        assert rough["is_rough"] or rough["status"] == "unreadable"
        assert ("2 or more decimal places" in rough["html"]) == rough["is_rough"]
        assert not mark(seed, part, 3)["is_rough"]
        assert not mark(seed, part, 1, error=0.2)["is_rough"]
    assert any(mark(seed, part, 1)["is_rough"] for seed, part in thirds)


def test_levels_that_are_different_games_say_so(client):
    assert all(list(games) == list(family_named(name).levels) for name, games in level_games().items())
    for address in ("/", "/practice/alpha-beta/x", "/play/alpha-beta/x"):
        assert "Medium (tic-tac-toe)" in text_of(client.get(address))
    link = re.search(r'href="([^"]*)"[^>]*>Play \(tic-tac-toe\)', client.get("/").text)[1]
    assert "three marks in a line" in text_of(client.get(link, follow_redirects=True))


def test_an_option_takes_a_dash_as_a_minus():
    assert recipe("saddle", payoffs="–9..—1") == recipe("saddle", payoffs="-9..-1")


def spaced(text):
    return " ".join(re.findall(r"\w+", text.casefold()))


def test_each_phrase_links_to_one_term_of_the_glossary(client):
    phrases, page = client.get("/glossary/phrases").json["phrases"], client.get("/glossary").text
    assert phrases["Büchi game"] == "/glossary#buchi-game"
    assert "Value" not in phrases
    assert len({spaced(phrase) for phrase in phrases}) == sum(len(term.phrases) for term in terms())
    assert all(page.count(f' id="{address.partition("#")[2]}"') == 1 for address in phrases.values())
    linking = tomllib.loads((Path(templates.__file__).parent / "site/glossary-phrases.toml").read_text("utf-8"))
    assert {*linking["everyday"], *linking["also"]} <= {term.name for term in terms()}


def test_the_glossary_has_every_term_that_a_family_sets_in_italics():
    folder, italic = Path(templates.__file__).parent, r"(?<![*\w])\*([^\W\d][^*<>$]+)\*(?![*\w])"
    named = [name for term in terms() for name in (term.name, *term.phrases)]
    named += re.findall(italic, (folder / "site/glossary.toml").read_text("utf-8"))
    known = f" {' | '.join(map(spaced, named))} "
    # These are only stressed, or name something in one question.
    ordinary = {"every", "some", "for ever", "twice", "know", "hint", "pile", "share", "would switch"}
    ordinary |= {"upper", "lower", "zigzag", "claim", "covers", "due", "flip", "hold"}
    ordinary |= {"deviated", "good", "limit", "reasonable", "returns", "stretches"}
    used = {
        spaced(words)
        for path in folder.glob("families/**/*.md")
        for words in re.findall(italic, path.read_text("utf-8"))
    }
    assert len(used) > 100
    singular = {words: re.sub(r"(?<=equilibri)a\b", "um", words).removesuffix("s") for words in used - ordinary}
    assert [words for words, one in singular.items() if f" {words} " not in known and f" {one} " not in known] == []
