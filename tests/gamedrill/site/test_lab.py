import html
import re
from fractions import Fraction

import pytest

from gamedrill import InputError
from gamedrill.site.exercises import Recipe, problem_for
from gamedrill.site.lab import METHODS
from gamedrill.site.lab.matrices import cell_code, strategy_code
from gamedrill.site.lab.typed import typed_matrix, typed_tree
from gamedrill.site.lab.walk import DONE, Place
from generator.catalogue import family_named
from generator.problems.contents import stored
from generator.problems.style import Style
from generator.stream import Stream
from solver.extensive.subgames import subgame_perfect
from solver.strategic.dominance import iterated_deletion
from solver.strategic.equilibria import all_stars, pure_equilibria
from solver.strategic.saddle import column_maxima, row_minima
from tests.gamedrill.site.support import text_of
from tests.support import random_games


def blundered_through(method, game, steps, seed):
    """A student who tries steps at random. Each is either taken or answered with a reason."""
    place, stream = Place(METHODS[method](game, Style()), [], 0), Stream(seed)
    while not place.is_at_end:
        for step in stream.shuffled(steps):
            if place.attempt(step):
                break
            assert place.objection
        else:
            pytest.fail("no step is taken")
    return place.walk


@pytest.mark.parametrize("seed", range(3))
def test_steps_that_the_lab_takes_lead_to_the_solvers_answer(seed):
    for game in random_games(40, seed):
        labels = [strategy_code(each) for player in (0, 1) for each in game.strategies(player)]
        deletion = blundered_through("deletion", game, [*labels, DONE], seed)
        assert tuple(deletion.boxed) == iterated_deletion(game).survivors.cells
        cells = [*map(cell_code, game.cells), DONE]
        starring = blundered_through("stars", game, cells, seed)
        assert (set(starring.stars), set(starring.boxed)) == (set(all_stars(game)), set(pure_equilibria(game)))
        if game.single_entry:
            margins = blundered_through("margins", game, cells, seed)
            found = [int(margins.margins[each]) for player in (0, 1) for each in game.strategies(player)]
            assert found == [*row_minima(game), *column_maxima(game)]
            assert set(margins.boxed) == set(pure_equilibria(game))


def test_backward_induction_ends_at_any_subgame_perfect_equilibrium():
    recipe, tied = Recipe.of(family_named("backward-induction"), {"ties": "true"}, Style()), 0
    for seed in map(str, range(10)):
        tree = stored(problem_for(recipe, seed))
        steps = [f"n{infoset}a{n}" for infoset, node in tree.infosets.items() for n in range(len(node.actions))]
        ends = [blundered_through("induction", tree, steps, n).chosen for n in range(8)]
        assert all(end in subgame_perfect(tree) for end in ends)
        tied += any(end != ends[0] for end in ends)
    assert tied


def bench(client, method, game=None, **query):
    page = client.get(f"/lab/{method}", query_string={"game": game or METHODS[method].example, **query})
    state = dict(re.findall(r'type="hidden" name="(steps|at)" value="(.*?)"', page.text))
    return text_of(page), state


@pytest.mark.parametrize(
    ("method", "steps", "step", "objection"),
    [
        (
            "deletion",
            "",
            "r1",
            "Down is not strictly dominated by a pure strategy: against Right it gives 2, and no other strategy does better",
        ),
        ("deletion", "", "done", "Column still has a strictly dominated strategy"),
        ("stars", "", "r1c0", "At (Down, Left), Row would switch to Up and get 1 instead of 0"),
        ("stars", "r0c0.r0c1.r1c2.r0c1.r1c0", "r0c0", "Column would switch to Middle and get 2 instead of 0"),
        ("stars", "r0c0.r0c1.r1c2.r0c1.r1c0", "done", "There is a pure equilibrium"),
        ("margins", "", "r0c1", "1 is not the smallest entry in R1, which also contains −3"),
        ("induction", "", "n1a0", "What Entrant gets here depends on the choice after In"),
        ("induction", "", "n3a0", "Incumbent gets −1 from Fight, but Yield gives 1"),
        ("induction", "", "r9c9", "not a step that can be made here"),
    ],
)
def test_a_wrong_step_is_explained_and_changes_nothing(client, method, steps, step, objection):
    text, state = bench(client, method, steps=steps, step=step)
    assert objection in text
    assert state["steps"] == steps


def test_forwards_and_back(client):
    text, end = bench(client, "deletion", go="end")
    assert "Only (Up, Middle) is left" in text
    assert "Right is dominated by Middle: 2 > 1, 1 > 0." in text
    assert end == {"steps": "c2.r1.c0", "at": "3"}
    assert bench(client, "deletion", **end, go="next")[1] == end
    text, back = bench(client, "deletion", **end, go="back")
    assert "is left" not in text
    assert back == end | {"at": "2"}
    assert bench(client, "deletion", **end, go="start")[1] == end | {"at": "0"}
    # Going forwards again repeats her own step, though the lab would have made another.
    assert bench(client, "stars", steps="r1c2", at=0, go="next")[1] == {"steps": "r1c2", "at": "1"}
    assert bench(client, "stars", steps="r1c2.r0c0", at=0, step="r0c1")[1] == {"steps": "r0c1", "at": "1"}
    assert bench(client, "stars", steps="r0c0.r1c0.r0c1", at=99)[1] == {"steps": "r0c0", "at": "1"}


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("level", ["easy", "hard"])
def test_generated_games_can_be_walked_to_their_end(client, method, level):
    address = client.get(f"/lab/{method}?level={level}").location
    assert 'class="task done"' not in client.get(address).text
    assert 'class="task done"' in client.get(f"{address}&go=end").text


@pytest.mark.parametrize(
    "text",
    [
        "3,1 0,0\n0,0 1/2,-3",
        "(3, 1)  (0, 0)\r\n( 0 , 0 )  (0.5, −3)\n\n",
        "(3,1),(0,0)\n(0,0),(1/2,-3)",
        "   L    R\nU  3, 1  0, 0\nD  0, 0  1/2, -3",
        "\tL\tR\nU\t3, 1\t0, 0\nD\t0, 0\t1/2, -3",
        "3,1, 0,0\n0,0, 1/2,-3",
        "3 1  0 0\n0 0  1/2 -3",
        "  Stay quiet  Own up\nStay quiet  3, 1  0, 0\nOwn up  0, 0  1/2, -3",
        "1 2\n1 3,1 0,0\n2 0,0 1/2,-3",
        "L\tR\nU 3,1 0,0\nD 0,0 1/2,-3",
        "|   | L | R |\n|---|:-:|---|\n| U | 3, 1 | 0, 0 |\n| D | 0, 0 | 1/2, -3 |",
        "[[(3, 1), (0, 0)], [(0, 0), (1/2, -3)]]",
        "3,1 | 0,0\n0,0 | .5,-3",
        '{"row_payoffs": [[3, 0], [0, "1/2"]], "col_payoffs": [[1, 0], [0, -3]]}',
    ],
)
def test_a_matrix_as_people_type_it(text):
    game = typed_matrix(text)
    assert (game.row_payoffs, game.col_payoffs) == (((3, 0), (0, Fraction(1, 2))), ((1, 0), (0, -3)))


@pytest.mark.parametrize(
    "text", ["1 -2\n3 4", "1,-2\n3,4", "1, -2\n3, 4", "1 -2\n3  4", "[[1,-2],[3,4]]", "  A B\nX 1 -2\nY 3 4"]
)
def test_a_zero_sum_matrix_as_people_type_it(text):
    game = typed_matrix(text)
    assert (game.row_payoffs, game.col_payoffs) == (((1, -2), (3, 4)), None)


def test_a_tree_as_people_type_it():
    tree, players = typed_tree(METHODS["induction"].example)
    assert (tree.leaves, players) == ([(0, 2), (-1, -1), (1, 1)], ("Entrant", "Incumbent"))
    second_first = typed_tree("Column\n A: 0 1\n B: Row\n  D: 1 2\n  E: 3 4")
    assert (second_first.tree.root.player, second_first.players) == (1, ("Row", "Column"))
    assert typed_tree("player 1:\nOut: (0, 2)\nIn : Player 2\n\tFight: -1 -1\n\n\tYield: [1,1]").tree == tree


@pytest.mark.parametrize(
    ("read", "text", "message"),
    [
        (typed_matrix, " ", "the box is empty"),
        (typed_matrix, "1 2\n" * 400, "1,000 characters"),
        (typed_matrix, "1 2\n" * 7, "up to 6x6"),
        (typed_matrix, "1,1 2,2\n3,3", "line 2"),
        (typed_matrix, "1,1 2,2\n3,3 4", "some cells hold one payoff, and others hold two"),
        (typed_tree, "Out: 1, 2", "line 1: begin with the player"),
        (typed_tree, "Row\n A: 1, 2\n B: Column", "line 3: this player has no actions"),
        (typed_tree, "Row\n A: Column\n B: 1, 2", "line 2: this player has no actions"),
        (typed_tree, "Row\n A: 1, 2\n A: 3, 4", "line 3: this node already has an action"),
        (typed_tree, "Row\n A: 1, 2\n B: 3, 4", "only one player moves"),
        (typed_tree, "Al\n A: Bo\n  B: Cy\n   D: 1, 2", 'line 3: "Cy" would be a third player'),
        (typed_tree, "Row\n" + "".join(f" a{n}: 1 2\n" for n in range(17)), "up to 16 leaves"),
        (typed_tree, "Row\n A 1 2", 'line 2: "A 1 2" is not an action'),
    ],
)
def test_a_game_that_cannot_be_used_says_why(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_a_refused_game_stays_in_its_box_as_text(client):
    page = client.get("/lab/margins", query_string={"game": "</textarea> B\n1,1 2,2\n3,3 4,4"})
    assert page.status_code == 400
    assert "needs a zero-sum game" in page.text
    assert html.escape("</textarea> B\n1,1") in page.text


def test_typed_games_can_be_off_while_the_assignment_is_open(open_site):
    site, typed = open_site(), "/lab/margins?game=1+2%0A3+4"
    assert site.client.get(typed).status_code == 200
    site.act("switches/no_typed_games", to="on")
    assert site.client.get(typed).status_code == 403
    page = site.client.get("/lab/margins/seed?game=1+2%0A3+4")
    assert (page.text, "Type in a game" in page.text) == (site.client.get("/lab/margins/seed").text, False)
    site.act("switches/solutions_out", to="on")
    assert site.client.get(typed).status_code == 200


@pytest.mark.parametrize("dash", "−–—‐‑")
def test_any_dash_before_a_number_is_a_minus(dash):
    for read, text in (
        (typed_matrix, "-1 2\n3 -.5"),
        (typed_matrix, "1,-1, -2,2\n3,-3, 4,4"),
        (typed_matrix, "  A–B  1–2\nU  (-1, 1)  (2, -2)\nD  (0, 0)  (-1/2, 3)"),
        (typed_tree, "Row\n A: -1 -2\n B: Column\n  D: 1, -2\n  E: 3, 4"),
    ):
        assert read(text.replace("-", dash)) == read(text)
    assert typed_matrix("  A–B  1–2\nU  1,1  2,2\nD  0,0  3,3").cols == ("A–B", "1–2")


@pytest.mark.parametrize(
    ("method", "game", "others"),
    [
        ("deletion", "1 -2\n3 4", ["stars", "margins"]),
        ("stars", "1,1 2,2\n3,3 4,4", ["deletion"]),
        ("margins", "1,1 2,2\n3,3 4,4", ["deletion", "stars"]),
        ("deletion", METHODS["induction"].example, ["induction"]),
        ("deletion", "1 2\n3", []),
    ],
)
def test_a_typed_game_is_offered_to_each_other_method_that_can_use_it(client, method, game, others):
    links = re.findall(r'href="(/lab/(\w+)\?game=.*?)"', client.get(f"/lab/{method}", query_string={"game": game}).text)
    assert [name for _, name in links] == others
    for link, name in links:
        assert text_of(client.get(html.unescape(link))) == bench(client, name, game)[0]
