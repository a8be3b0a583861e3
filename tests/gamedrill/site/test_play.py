"""Every game with turns, played through its pages."""

import html
import re

import pytest

from gamedrill.site.exercises import Recipe, problem_for
from gamedrill.site.matches import Match
from generator.catalogue import all_families
from generator.problems.style import Style
from solver.combinatorial.piles import Piles

PLAYABLE = [name for name, family in all_families().items() if family.play]


def offered(page):
    return {move: html.unescape(link) for move, link in re.findall(r'data-move="(.*?)" href="(.*?)#turn"', page)}


def searched(position):
    moves = position.moves()
    return max(-searched(after) for after in moves.values()) if moves else position.result()


@pytest.mark.parametrize("name", PLAYABLE)
@pytest.mark.parametrize("level", ["easy", "hard"])
def test_best_play_from_the_better_side_never_loses(client, name, level):
    family = all_families()[name]
    assert f'href="/play/{name}' in client.get("/").text
    assert client.get(f"/play/{name}").location.startswith(f"/play/{name}/")
    position = family.play.start(problem_for(Recipe.of(family, {"level": level}, Style()), "seed"))
    page = client.get(f"/play/{name}/seed?level={level}{'&first=solver' * (position.value() < 0)}").text
    while True:
        if reply := re.search(r"The solver chose: (.*)\.", page):
            assert reply[1] in position.best_moves()
            position = position.moves()[reply[1]]
        assert list(offered(page)) == list(position.moves())
        if not position.moves():
            break
        move = position.best_moves()[0]
        page, position = client.get(offered(page)[move]).text, position.moves()[move]
    assert re.search("You win!|It is a draw|The game is over", page)
    assert "was a mistake" not in page


def test_the_solver_punishes_a_slip_and_the_page_shows_where_it_was(client):
    page = client.get("/play/nim/x?piles=3+4+5").text
    page = client.get(offered(page)["take 1 from A"]).text
    while offered(page):
        page = client.get(next(iter(offered(page).values()))).text
    assert "The solver wins" in page
    assert "Your move 1, “take 1 from A”, was a mistake. A best move there was “take 2 from A”" in page


@pytest.mark.parametrize("misere", [False, True])
def test_no_sequence_of_moves_beats_the_solver_from_a_lost_position(misere):
    def results(numbers):
        match = Match(Piles.nim((1, 2, 3), misere), solver_starts=False)
        match.play(numbers)
        played, moves = [turn.number for turn in match.turns], range(len(match.position.moves()))
        return set().union(*(results([*played, n]) for n in moves)) or {match.student_gets(len(played))}

    assert results([]) == {searched(Piles.nim((1, 2, 3), misere))} == {-1}


@pytest.mark.parametrize("moves", ["9999", "x.-1", "0." * 5000, "٣"])
def test_a_mangled_address_gives_some_position(client, moves):
    assert client.get("/play/nim/x", query_string={"moves": moves}).status_code == 200
    assert client.get("/play/saddle/x").status_code == 404


def test_options_that_could_spell_out_homework_go_with_typed_games(open_site):
    site = open_site()
    addresses = ["/play/nim/x?piles=3+4+5", "/practice/nim/x?piles=3+4+5"]
    assert [site.client.get(address).status_code for address in addresses] == [200, 200]
    site.act("switches/no_typed_games", to="on")
    assert [site.client.get(address).status_code for address in addresses] == [403, 403]
    assert site.client.post("/practice/nim/x/solution?piles=3+4+5").status_code == 403
    assert "Choose your own options" not in site.client.get("/practice/nim/x?level=easy").text
    assert site.client.get("/practice/saddle/x?size=3x3").status_code == 200


@pytest.mark.parametrize(("query", "spoils"), [("", False), ("moves=0", True), ("first=solver", True)])
def test_a_game_is_spoilt_for_stars_only_by_a_move(client, query, spoils):
    assert ('data-spoils="nim x level=easy"' in client.get(f"/play/nim/x?{query}").text) == spoils
