"""Alpha-beta against a condition that needs no search, and tic-tac-toe against a magic square."""

from collections import Counter
from functools import cache
from itertools import combinations
from math import inf, prod

import pytest

import gamedrill
from gamedrill import InputError
from generator.catalogue import family_named
from generator.stream import Stream
from solver.combinatorial.minimax import LETTERS, MaxMinTree, alpha_beta
from solver.combinatorial.positions import searched
from tests.generator.families.support import drawn, mark_of, marked, questions, working

TEXTBOOK = {"leaves": "3 12 8 2 4 6 14 5 2", "branching": 3}
DEEP = {"leaves": "12 14 3 18 17 15 7 26 9 10 4 16 30 29 5 19"}
CORNERS = {"kind": "tic-tac-toe", "board": "X.. .O. ..X"}
MAGIC = dict(zip(["a1", "b1", "c1", "a2", "b2", "c2", "a3", "b3", "c3"], (2, 7, 6, 9, 5, 1, 4, 3, 8), strict=True))


def split(leaves, count):
    width = len(leaves) // count
    return [leaves[first : first + width] for first in range(0, len(leaves), width)]


def worth(leaves, branching, best=max):
    if not branching:
        return leaves[0]
    return best(worth(part, branching[1:], min if best is max else max) for part in split(leaves, branching[0]))


def is_read(index, leaves, branching):
    """All elder siblings along its path at Max's levels are worth less than all those at Min's."""
    elders = [[-inf], [inf]]
    for level, count in enumerate(branching):
        parts = split(leaves, count)
        place, index = divmod(index, len(parts[0]))
        elders[level % 2] += [worth(part, branching[level + 1 :], max if level % 2 else min) for part in parts[:place]]
        leaves = parts[place]
    return max(elders[0]) < min(elders[1])


@cache
def fifteen(mine, theirs):
    """Whoever first holds three numbers that add up to 15 wins."""
    if any(sum(three) == 15 for three in combinations(theirs, 3)):
        return -1
    return max((-fifteen(theirs, mine | {n}) for n in set(range(1, 10)) - mine - theirs), default=0)


@pytest.mark.parametrize("branching", [(2, 2), (3, 3), (3, 2, 2), (2, 3, 3), (2, 2, 2, 2), (2, 2, 3, 2)])
def test_the_search_skips_just_what_it_should_with_ties_or_without(branching):
    stream, count = Stream("leaves"), prod(branching)
    for spread in (2, 5, 50) * 10:
        leaves = tuple(stream.between(-spread, spread) for _ in range(count))
        tree = MaxMinTree(branching, leaves)
        search = alpha_beta(tree)
        assert search.skipped == tuple(LETTERS[n] for n in range(count) if not is_read(n, leaves, branching))
        assert search.values[()] == tree.value() == searched(tree) == worth(leaves, branching)


def test_well_known_answers():
    (tree,), (board,) = (gamedrill.generate("alpha-beta", options) for options in (TEXTBOOK, CORNERS))
    assert tree["answers"] == {"value": "3", "move": "left", "skipped": "E, F"}
    assert board["answers"] == {"result": "draw", "squares": "b1, a2, c2, b3"}


def test_drawn_trees_have_varied_answers_and_a_deep_cut_off():
    trees = [drawn("alpha-beta", seed=seed) for seed in range(60)]
    asked = [questions("alpha-beta", tree) for tree in trees]
    for tree, each in zip(trees, asked, strict=True):
        worths = [worth(half, (2, 2, 2), min) for half in split(tree.position.leaves, 2)]
        assert each["move"].key == ("left" if worths[0] > worths[1] else "right",)
        assert all(mark_of(each["skipped"], text).score < 1 for _, text in each["skipped"].mistaken_answers())
    for part, most in (("value", 12), ("move", 38), ("skipped", 12)):
        assert max(Counter(each[part].model_answer for each in asked).values()) <= most


@pytest.mark.parametrize("marks", [2, 3, 4, 5])
def test_tic_tac_toe_is_the_game_of_fifteen(marks):
    for problem in gamedrill.generate("alpha-beta", {"kind": "tic-tac-toe", "marks": marks}, count=10):
        held, mover = dict(zip(MAGIC, "".join(problem["game"]["rows"]), strict=True)), "XO"[marks % 2]
        mine = frozenset(MAGIC[square] for square in MAGIC if held[square] == mover)
        theirs = frozenset(MAGIC[square] for square in MAGIC if held[square] not in (mover, "."))
        worths = {square: -fifteen(theirs, mine | {n}) for square, n in MAGIC.items() if held[square] == "."}
        best = [square for square in worths if worths[square] == max(worths.values())]
        assert len(best) < len(worths) == 9 - marks
        result = {1: f"{mover} wins", 0: "draw"}[max(worths.values())]
        assert problem["answers"] == {"result": result, "squares": ", ".join(best)}


@pytest.mark.parametrize(
    ("options", "part", "reading", "texts"),
    [
        (TEXTBOOK, "value", "3", ["The minimax value is 3", "value = 3", "Max gets 3", "root: 3"]),
        (
            TEXTBOOK,
            "move",
            "left",
            ["Left.", "L", "Max should go left", "the leftmost branch", "best first move: left"],
        ),
        (TEXTBOOK, "move", None, ["leaf L", "A", "3", "not left", "left or right"]),
        (TEXTBOOK, "skipped", "E, F", ["e f", "EF", "Leaves E and F are pruned", "it skips F, E"]),
        (TEXTBOOK, "skipped", None, ["4, 6", "E-F"]),
        (CORNERS, "result", "draw", ["It's a draw", "tie", "nobody wins", "no one wins"]),
        (CORNERS, "result", "X wins", ["x", "a win for X", "X can force a win"]),
        (CORNERS, "result", None, ["X loses", "win", "X cannot win", "X draws", "0"]),
        (CORNERS, "squares", "b1, a2", ["A2 and B1", "O plays at b1, a2", "squares 1b, 2a"]),
        (CORNERS, "squares", None, ["any edge", "not a3", "(1, 2)"]),
    ],
)
def test_readings(options, part, reading, texts):
    assert {text: marked("alpha-beta", options, part, text).read_as for text in texts} == dict.fromkeys(texts, reading)


@pytest.mark.parametrize(
    ("options", "part", "answer", "mistake", "reason"),
    [
        (TEXTBOOK, "value", "6", "max-and-min-levels-swapped", "Work up"),
        (TEXTBOOK, "move", "right", "largest-leaf-chased", "hold Max to 2"),
        (TEXTBOOK, "skipped", "D, E, F", None, "D with α = 3 and β = ∞"),
        (DEEP, "skipped", "D G H N P Q R", "deep-cut-off-missed", "incomplete"),
        (DEEP, "skipped", "D H K M N P Q R", "cut-only-at-min", "incomplete"),
        ({"leaves": "3 5 4 3 9 9 1 2 2", "branching": 3}, "skipped", "H J", "no-cut-off-on-equal", "incomplete"),
        (CORNERS, "squares", "c1, a3", "threat-taken-for-best", "After c1, X can answer a3 and force a win"),
    ],
)
def test_wrong_answers(options, part, answer, mistake, reason):
    mark = marked("alpha-beta", options, part, answer)
    assert (mark.score < 1, mark.mistake) == (True, mistake)
    assert reason in mark.feedback


def test_either_of_two_tied_moves_is_right():
    options = {"leaves": "3 5 1 2 4 3", "branching": "3 2"}
    assert [marked("alpha-beta", options, "move", move).score for move in ("left", "middle", "right")] == [1, 0, 1]


def test_play_scores_a_tree_for_max_whoever_is_to_move():
    play = family_named("alpha-beta").play
    after = play.start(family_named("alpha-beta").restored(drawn("alpha-beta", TEXTBOOK))).moves()["right"]
    assert (play.mover(after), play.score(after), after.best_moves()) == ("Min", "2", ["right"])
    assert play.shown(after).description.endswith("Play has come to the Min node over G–J.")
    board = play.start(family_named("alpha-beta").restored(drawn("alpha-beta", CORNERS)))
    assert (play.mover(board), play.score(board)) == ("O", "")


@pytest.mark.parametrize(
    ("options", "remedy"),
    [
        ({"leaves": TEXTBOOK["leaves"]}, '"3 3" for 9'),
        ({"branching": "3 3 3"}, "8 to 24"),
        ({"branching": "2 2"}, "8 to 24"),
        ({"board": "X.. ... ..."}, 'kind = "tic-tac-toe"'),
        ({**CORNERS, "leaves": "1 2 3 4"}, 'kind = "tree"'),
        ({**CORNERS, "board": "XX. ... ..."}, "as many marks"),
        ({**CORNERS, "board": "XXX OO. ..."}, "over"),
        ({**CORNERS, "board": "X.."}, "three rows"),
    ],
)
def test_impossible_options(options, remedy):
    with pytest.raises(InputError, match=remedy):
        gamedrill.generate("alpha-beta", options)


def lines(board):
    table = working("alpha-beta", drawn("alpha-beta", {**CORNERS, "board": board}))["lines"]
    return ["".join(span.text for span in row[1]).replace("\xa0", " ") for row in table.rows[1:]]


def test_a_win_with_no_threat_meets_every_reply():
    replies = [line.split(", ")[1][:4] for line in lines(".OO ..X .X.") if line.startswith("X a1*")]
    assert replies == ["O a2", "O b2", "O a3", "O c3"]


def test_a_fork_that_blocks_has_its_star():
    assert "X a3* forks a2 and b3" in lines("X.O .O. ..X")


def test_none_is_not_offered_as_a_first_move():
    assert "none" not in str(questions("alpha-beta", drawn("alpha-beta"))["move"].control)
