"""Equilibria of trees with hidden moves, and the parts that count a tree's nodes."""

from itertools import product

import pytest

from generator.asking import Asking
from generator.catalogue import family_named
from generator.planting.trees import Options
from generator.prose.templating import Templates
from generator.stream import Stream
from grader.issued.encoding import encode
from grader.issued.prose import MatrixFigure
from grader.judges.rules import Rules
from solver.extensive.trees import outcome
from tests.generator.families.test_wording import plain_text

TREE, INDUCTION = family_named("tree"), family_named("backward-induction")
SEXES = """
Row
  Out: 2, 2
  In: Row
    Opera: Column [unseen]
      Opera: 3, 1
      Match: 0, 0
    Match: Column [unseen]
      Opera: 0, 0
      Match: 1, 3
"""
PENNIES = SEXES.replace("Opera: 0, 0", "Opera: 0, 5").replace("Match: 0, 0", "Match: 0, 5")
GAMBLE = "Chance\n Hi (1/3): Row [x]\n  $2: Column\n   $2: 1, 1\n   $4: 3, 0\n  $4: 0, 0\n Lo (2/3): Row [x]\n  $2: 0, 0\n  $4: 2, 2"


def asking(text, *parts):
    return Asking(TREE, TREE.kind(TREE.read({"tree": text})), templates=Templates({}), parts=parts)


def verdict(question, text):
    return question.judge(question.read(text), Rules())


def by_brute_force(tree, starts):
    """The profiles from which no player gains by any change of plan, from any of `starts` on."""
    sets = tree.infosets
    profiles = [dict(zip(sets, each, strict=True)) for each in product(*(range(len(n.actions)) for n in sets.values()))]
    return {
        tuple(profile.items())
        for profile in profiles
        if all(
            outcome(start, profile | change)[player] <= outcome(start, profile)[player]
            for start in starts
            for player in (0, 1)
            for change in tree.strategies(player)
        )
    }


@pytest.mark.parametrize(
    ("leaves", "ties", "threat"), [(5, False, False), (5, True, False), (6, False, True), (6, True, True)]
)
def test_drawn_trees_have_a_simultaneous_subgame_and_true_keys(leaves, ties, threat):
    options = Options(shape="simultaneous", leaves=leaves, ties=ties, threat=threat)
    for seed in range(4):
        tree = INDUCTION.kind.draw(options, Stream("meetings", str(seed))).tree
        starts = [node for node in tree.root.walk() if node.children and tree.sizes[node.infoset] == 1]
        questions = Asking(TREE, TREE.kind(tree)).questions(["strategies", "perfect", "equilibria"])
        assert len(tree.leaves) == leaves and sorted(tree.sizes.values())[-2:] == [1, 2]
        assert len(questions["perfect"].key) == 1 + ties
        assert set(questions["perfect"].key) == set(questions["strategies"].key) == by_brute_force(tree, starts)
        assert "equilibria" not in questions or set(questions["equilibria"].key) == by_brute_force(tree, [tree.root])


def test_the_battle_of_the_sexes_with_an_outside_option():
    nash, perfect = asking(SEXES).questions(["equilibria", "perfect"]).values()
    both = "(In, Opera; Opera); (Out, Match; Match)"
    assert verdict(perfect, both).credit == verdict(nash, f"{both}; (Out/Opera, Match)").credit == 1
    assert verdict(nash, both).mistake == "perfect-for-nash"
    assert verdict(perfect, f"{both}; (Out, Opera; Match)").mistake == "non-credible-threat"
    assert verdict(perfect, "(In, Opera; Opera)").mistake == "only-one-found"
    assert verdict(perfect, "none").credit == 0


def test_a_tree_with_no_pure_subgame_perfect_equilibrium():
    sheet = asking(PENNIES, "perfect")
    assert not sheet.questions(["strategies", "path", "payoffs", "threat"])
    assert verdict(sheet.question("perfect"), "There is none").credit == 1
    assert verdict(sheet.question("perfect"), "(Out, Match; Match)").credit == 0
    assert sheet.prose("ask", "perfect") == asking(SEXES, "perfect").prose("ask", "perfect")
    assert b"no equilibrium in pure strategies" in encode(sheet.prose("solve", "perfect"))


def test_equilibria_follow_from_the_matrix_that_was_filled_in():
    matrix, nash = asking(SEXES).questions(["matrix", "equilibria"]).values()
    filled = matrix.read(matrix.model_answer.replace("3, 1", "1, 1"))
    assert nash.followed(nash.follows[0], [filled]) == nash.read(
        "(Out/Opera, Opera), (Out/Opera, Match), (Out/Match, Opera), (Out/Match, Match)"
    )


@pytest.mark.parametrize(("text", "counts"), [(SEXES, ["4", "5", "3"]), (GAMBLE, ["3", "5", "2"])])
def test_counting_nodes(text, counts):
    questions = asking(text).questions(["decision_nodes", "terminal_nodes", "information_sets"])
    assert [question.model_answer for question in questions.values()] == counts


@pytest.mark.parametrize("text", [SEXES, PENNIES, GAMBLE, SEXES.replace("Opera", "$2").replace("Match", "10%")])
def test_every_part_is_worded_and_takes_its_model_answer(text):
    sheet = asking(text, *asking(text).questions())
    for name, question in sheet.questions().items():
        assert verdict(question, question.model_answer).credit == 1
        assert all(sheet.prose(use, name) for use in ("ask", "solve", "hint"))
        assert question.form(Stream("form").below).fields


def test_a_lone_hidden_choice_is_solved_by_its_expected_payoffs():
    guess = "\n  Boom (1/3): Column [x]\n   Fight: 0, 6\n   Share: 5, 3\n  Slump (2/3): Column [x]\n   Fight: 0, 0\n   Share: 2, 3"
    solution = asking(f"Row\n Out: 1, 9\n In: Chance{guess}", "perfect").prose("solve", "perfect")
    text = " ".join("".join(span.text for span in getattr(block, "spans", ())) for block in solution)
    assert "Column gets 2 from Fight and 3 from Share, and so chooses Share" in text


def test_a_large_subgame_is_shown_with_its_strategies_merged():
    lines = ["Row"]
    for i, first in enumerate("ABD"):
        lines.append(f" {first}: Column [unseen]")
        for j, second in enumerate("EFG"):
            lines.append(f"  {second}: Row [{first}]")
            lines += [f"   {first}{k}: {9 * (i == 0) + k}, {j}" for k in (1, 2)]
    solution = asking("\n".join(lines), "perfect").prose("solve", "perfect")
    (figure,) = (block for block in solution if isinstance(block, MatrixFigure))
    form = figure.board.game
    assert (len(form.rows), len(form.cols)) == (6, 3)
    assert [(form.rows[i], form.cols[j]) for i, j in figure.boxed] == [("A/A2", "G")]


def test_a_subgame_that_stays_large_is_solved_by_listing_best_responses():
    lines = ["Chance"]
    for kind in range(6):
        lines.append(f" T{kind} (1/6): Row")
        for move, gain in ((f"U{kind}", 1), (f"D{kind}", 0)):
            lines += [f"  {move}: Column [unseen]", f"   Left: {gain}, 1", f"   Right: {gain}, 0"]
    text = plain_text(asking("\n".join(lines), "perfect").prose("solve", "perfect"))
    best = "a best response is U0/U1/U2/U3/U4/U5"
    assert f"Against Left, {best}, and the payoffs are (1, 1). Column cannot do better" in text
    assert f"Against Right, {best}, and the payoffs are (1, 0). But Column would switch to Left and get 1." in text
