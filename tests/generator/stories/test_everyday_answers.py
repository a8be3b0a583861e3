"""Answers to stories that could be misread: initials, words for a sign, and answers that take no work."""

import pytest

from tests.generator.stories.support import Issue, problem

ENTRY = '''family = "tree"
parts = ["payoffs"]
game.tree = """
{0}
  Out: 5, 7
  Enter: {1}
    Fight: 1, 1
    Share: 2, 0
"""'''
SHOP = """family = "matrix"
parts = ["matrix"]
game = { players = ["Customer", "Retailer"], rows = ["Buy", "Wait"], cols = ["High", "Low"], payoffs = [["5, 7", "6, 2"], ["0, 1", "-3, 4"]] }
"""
MARKET = """family = "continuous"
parts = ["responses", "equilibrium", "payoffs"]
game = { players = ["North", "South"], choices = ["x >= 0", "y >= 0"], payoffs = ["(12 - x - y)*x", "(12 - x - y)*y"] }
"""


@pytest.mark.parametrize("players", [("Entrant", "Incumbent"), ("Customer", "Retailer"), ("Ann", "Bob")])
@pytest.mark.parametrize("form", ["{b}: {y}, {a}: {x}", "{b} gets {y} and {a} gets {x}", "{y} for {b}, {x} for {a}"])
def test_an_initial_stands_for_the_player_whose_name_begins_with_it(players, form):
    issue, (a, b) = Issue(problem(ENTRY.format(*players))), (name[0] for name in players)
    assert issue.marks(payoffs=form.format(a=a, b=b, x=5, y=7))["payoffs"].status == "correct"
    assert issue.marks(payoffs=form.format(a=a, b=b, x=7, y=5))["payoffs"].status == "wrong"


def test_an_initial_that_both_players_have_goes_to_a_person():
    marks = Issue(problem(ENTRY.format("Rose", "Red"))).marks(payoffs="R: 7, C: 5")
    assert marks["payoffs"].status == "unreadable"


@pytest.mark.parametrize(
    "answer",
    [
        "(Buy,High): C 5, R 7; (Buy,Low): C 6, R 2; (Wait,High): C 0, R 1; (Wait,Low): C -3, R 4",
        "5,7 6,2; 0,1 (3),4",
    ],
)
def test_a_right_matrix_is_not_marked_down_for_its_initials_or_brackets(answer):
    assert Issue(problem(SHOP)).marks(matrix=answer)["matrix"].status in ("correct", "unreadable")


@pytest.mark.parametrize(
    ("prompt", "key", "answer", "status"),
    [
        ("By how much does profit change?", -6, "6, because profit falls", "unreadable"),
        ("By how much does profit change?", -6, "-6, because profit falls", "correct"),
        ("By how much does profit change?", -6, "(6)", "unreadable"),
        ("By how much does profit change?", -6, "6", "wrong"),
        ("By how much does profit change?", 6, "6, so profit falls", "unreadable"),
        ("By how much does her profit fall?", 16, "falls by 16", "correct"),
        ("By how much does her profit fall?", 16, "rises by 16", "unreadable"),
        ("By how much does her profit fall?", 16, "it falls to 16", "unreadable"),
        ("What does it cost?", '"0.75"', "75c", "unreadable"),
        ("What does it cost?", '"0.75"', "0.75c", "unreadable"),
    ],
)
def test_words_for_a_sign_or_a_unit_are_not_passed_over(prompt, key, answer, status):
    assert Issue(problem("", f'prompt = "{prompt}"\nnumber = {key}')).mark(answer).status == status


def test_answers_that_take_no_work_earn_no_follow_through():
    issue = Issue(problem(MARKET))
    assert sum(m.score for m in issue.marks(responses="0, 0", equilibrium="0, 0", payoffs="0, 0").values()) == 0
    assert issue.marks(responses="1, 1", equilibrium="1, 1")["equilibrium"].score == 0
    assert issue.marks(responses="9 - y/2, 9 - x/2", equilibrium="6, 6")["equilibrium"].status == "partial"


def test_an_answer_with_many_square_roots_goes_to_a_person_and_stops_no_other():
    issue = Issue(problem("", 'number = "sqrt(2) + sqrt(3) + sqrt(5)"', 'number = "uu + 1"'))
    marks = issue.marks(uu="sqrt(7) + sqrt(11) + sqrt(13)", vv="1 + sqrt(2) + sqrt(3) + sqrt(5)")
    assert [mark.status for mark in marks.values()] == ["unreadable", "correct"]
    marks = issue.marks(uu="sqrt(7)", vv="sqrt(11)")
    assert [mark.status for mark in marks.values()] == ["wrong", "wrong"]


@pytest.mark.parametrize(
    ("prompt", "answer", "score"),
    [
        ("What is your gain? Give a loss as a negative number.", "lose $4", None),
        ("What is your gain? Give a loss as a negative number.", "4 (loss)", None),
        ("What is your gain? Give a loss as a negative number.", "expected gain = 4", 1),
        ("What is your gain or loss?", "a loss of 4", None),
        ("If the price falls, what is her profit?", "loses 4", None),
        ("By how much does her profit fall if the price rises?", "falls by 4", 1),
        ("By how much does her profit fall?", "-4 (it falls)", None),
        ("What is the new price?", "rises by 4", None),
        ("What is the new price?", "rises to 4", 1),
        ("What is the new price?", "4, because the cost rises by 1", 1),
        ("What is South's output?", "x = 4", None),
        ("What is South's output?", "y = 4", 1),
        ("What is South's output?", "4, since x = 4", 1),
    ],
)
def test_a_right_number_has_to_be_given_as_what_is_asked(prompt, answer, score):
    settings = MARKET.replace('"responses", "equilibrium", "payoffs"', '"uu"')
    mark = Issue(problem(settings, f'prompt = "{prompt}"\nnumber = 4')).mark(answer)
    assert mark.score == (score and mark.max)


def test_the_chance_of_another_strategy_goes_to_a_person():
    question = 'prompt = "With what probability does she buy?"\nnumber = "1/3"'
    issue = Issue(problem(SHOP.replace('["matrix"]', '["uu"]').replace("Wait", "Trust"), question))
    assert issue.mark("buys with probability 1/3").status == "correct"
    assert issue.mark("trusts with probability 1/3").status == "unreadable"


def test_several_zeros_earn_no_follow_through():
    assert Issue(problem(MARKET)).marks(equilibrium="6, 6", payoffs="0, 0")["payoffs"].score == 0


def test_letters_may_be_run_together():
    issue = Issue(problem("", 'choices = ["one", "two", "three"]\nright = ["one", "three"]'))
    assert issue.mark("".join(issue.question().key)).status == "correct"


@pytest.mark.parametrize(
    ("game", "first", "second"), [(ENTRY.format("Ann", "Bob"), "Ann", "Bob"), (MARKET, "North", "South")]
)
def test_the_right_number_for_the_wrong_player_goes_to_a_person(game, first, second):
    game = game.replace('"payoffs"]', '"payoffs", "uu"]', 1)
    issue = Issue(problem(game, f'prompt = "What does {first} earn?"\nnumber = "16"'))
    answers = ("Player 2 gets 16", f"{second} gets 16", f"16 ({second[0]})", "Player 1 gets 16")
    assert [issue.mark(answer).status for answer in answers] == ["unreadable"] * 3 + ["correct"]


@pytest.mark.parametrize(
    ("asked", "doubtful", "right"),
    [
        ('''prompt = "What is North's best response?"\nnumber = "16"''', "total 16", "North: 16"),
        ('prompt = "What does North earn?"\nformula = "2*z"\nvariables = ["z"]', "South = 2z", "North = 2z"),
        ('prompt = "What does North earn?"\nformula = "2*z"\nvariables = ["z"]', "player 2 gets 2z", "2z"),
        ('prompt = "For which z does North stay?"\nrange = "z > 2"\nvariables = ["z"]', "South: z > 2", "z > 2"),
    ],
)
def test_a_right_answer_under_another_label_goes_to_a_person(asked, doubtful, right):
    issue = Issue(problem(MARKET, asked))
    assert [issue.mark(answer).status for answer in (doubtful, right)] == ["unreadable", "correct"]
