"""From story to game: what the sheet keeps back, and follow-through from the student's own game."""

import re
from contextlib import suppress
from fractions import Fraction
from random import Random

import pytest
from msgspec.structs import replace

from gamedrill import InputError
from generator.asking import Asking
from generator.catalogue import family_named
from generator.lending import LOANS, lent_problem
from generator.planting.tree_shapes import lettered
from generator.prose.templating import Templates
from grader.answers.forms import UnfairError
from grader.board import Board
from grader.judges.filling import FilledMatrix, FilledTree, Joined, chances_in, decisions_in, with_numbers, with_sets
from grader.judges.rules import Rules
from grader.marking import Part, Status, mark_parts
from solver.formats.json_trees import tree_to_json
from solver.strategic.game import Game
from tests.gamedrill.lms.test_quizzes import pools
from tests.generator import test_borrowed_keys as brute
from tests.generator.prose.test_released_templates import FILES
from tests.generator.test_lending import problem, scores
from tests.solver.extensive.test_trees import random_trees
from tests.support import HEAD

ADVERTS = """story = "Two firms may advertise."
[problem.game]
rows = ["Advertise", "Refrain"]
cols = ["Advertise", "Refrain"]
row_payoffs = [[7171, 9173], [1019, 8097]]
col_payoffs = [[7171, 1019], [9173, 8097]]"""
ENTRY = """[problem.game]
tree = '''
Row
  Out: 1019, 9173
  Enter: Chance
    Boom (13/47): Column {}
      Fight: -7171, 13
      Share: 8097, 19
    Slump (34/47): Column {}
      Fight: -14, 7
      Share: 0, 0
'''"""
SECRETS = re.compile(r"7171|9173|1019|8097|13/47|34/47")
# With these costs forgotten, neither firm advertises.
OWN_ADVERTS = "1,1 2,3; 3,2 4,4"
EVERY_CELL = "(R1, C1), (R1, C2), (R2, C1), (R2, C2)"
FOLLOWED = (
    *("dominated", "order", "steps", "solution", "payoffs", "weakly_dominated", "weak_order", "rationalizable"),
    *("best_responses", "equilibria", "dominant", "pareto", "kind", "mixed_dominated"),
    *("row_minima", "column_maxima", "maximin", "minimax", "saddles"),
    *("row_mix", "column_mix", "value", "expected_payoffs"),
)


def pages(course, kind="html"):
    return (course.out / "students" / f"s001.{kind}").read_text("utf-8")


def asked(family, game, parts):
    chosen = family_named(family)
    drawn = chosen.kind.from_game(game, chosen.defaults, None)
    return Asking(chosen, drawn, templates=Templates({}), parts=parts).questions(parts)


def marks_of(questions, answers, **rules):
    parts = [Part(f"p.{name}", name, question, 1, Rules(**rules)) for name, question in questions.items()]
    marks = mark_parts(parts, {f"p.{name}": text for name, text in answers.items()}, in_cells=False)
    return {name: marks[f"p.{name}"] for name in questions}


@pytest.mark.parametrize(
    ("family", "parts", "game"),
    [
        ("matrix", "matrix equilibria pareto steps kind row_mix", ADVERTS),
        ("dominance", "solution matrix", ADVERTS),
        ("tree", "tree strategies payoffs matrix", ENTRY.format("[s]", "[s]")),
        ("tree-matrix", "tree matrix subgames", ENTRY.format("", "")),
    ],
)
def test_only_the_solutions_show_the_game(course, family, parts, game):
    course.build(problem(family, parts, game), formats=("html", "tex"))
    assert not SECRETS.search(pages(course) + pages(course, "tex"))
    assert SECRETS.search((course.out / "instructor/solutions/s001.html").read_text("utf-8"))


def test_an_old_copy_of_a_template_keeps_the_game_back_too(course):
    for name in ("dominance", "common"):
        course.write(f"mine/{name}.md", next(text for path, text in FILES.items() if path.endswith(f"/{name}.md")))
    course.build(problem("dominance", "matrix order solution", ADVERTS), head=f'templates = "mine"\n{HEAD}')
    assert "Refrain" in pages(course)
    assert not SECRETS.search(pages(course))


@pytest.mark.parametrize("system", ["moodle", "canvas"])
def test_no_question_of_a_quiz_shows_the_game(course, system):
    written = '[[problem.written]]\nid = "why"\nprompt = "Why?"'
    quiz = pools(course, problem("matrix", "matrix equilibria pareto", ADVERTS, written), system)
    texts = [question.text.text for pool in quiz for question in pool]
    assert len(texts) > 1
    assert not any(map(SECRETS.search, texts))


def test_the_sheet_is_the_same_whichever_nodes_are_joined(course):
    seen = set()
    for sets in (("[s]", "[s]"), ("", "")):
        parts = "tree joined row_count information_sets subgames strategies perfect payoffs"
        course.build(problem("tree", parts, ENTRY.format(*sets)), formats=("html", "tex"), force=True)
        seen.add((pages(course) + pages(course, "tex")).replace(course.sheets["s001"].variant, ""))
    assert len(seen) == 1


def test_reading_an_answer_tells_nothing_of_the_payoffs():
    game = Game.numbered(((3, 0), (5, 1)), ((3, 5), (0, 1)))
    question = asked("matrix", game, ["matrix", "equilibria"])["equilibria"]
    assert {question.read(f"(R2, C2) {pair}") for pair in ("(1, 1)", "(7, 7)")} == {((1, 1),)}


def test_no_hint_quotes_a_payoff():
    family, parts = family_named("matrix"), ["matrix", "equilibria", "order", "pareto", "row_mix"]
    game = Game.numbered(((7171, 9173), (1019, 8097)), ((7171, 1019), (9173, 8097)))
    asking = Asking(family, family.restored(game), templates=Templates({}), parts=parts)
    hints = [asking.prose("hint", part) for part in parts]
    assert all(hints)
    assert not SECRETS.search(str(hints))


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        (problem("matrix", "matrix equilibria"), "no story describes"),
        (problem("tree", "joined"), "no story describes"),
        (problem("matrix", "matrix same", ADVERTS), '"same" would give away'),
        (problem("tree", "joined matrix", ENTRY.format("", "")), '"matrix" would give away'),
        (problem("tree", "joined", ENTRY.format("", "").replace("Share", "Share; or not")), "labels that replace"),
    ],
)
def test_parts_that_cannot_be_asked_are_refused_with_the_reason(course, body, reason):
    with pytest.raises(InputError, match=reason):
        course.build(body)


def test_a_written_part_keeps_its_id(course):
    course.build(problem("matrix", "matrix equilibria", ADVERTS, '[[problem.written]]\nid = "matrix"\nprompt = "Why?"'))
    assert SECRETS.search(pages(course))


def test_work_on_her_own_game_still_counts_once_that_part_is_dropped(course):
    answers = {"matrix": OWN_ADVERTS, "equilibria": "(Refrain, Refrain), with payoffs (4, 4)"}
    course.build(problem("matrix", "matrix equilibria", ADVERTS))
    assert scores(course, answers) == {"matrix": 0, "equilibria": 2.5}
    assert course.parts("s001")["p.equilibria"]["feedback"] == (
        "This is not right for the game in the story. For the game that you gave in 1a, it is right. It earns follow-through "
        "credit."
    )
    course.build(problem("matrix", "matrix equilibria", 'drop = ["matrix"]', ADVERTS))
    assert SECRETS.search(pages(course))
    assert scores(course, answers) == {"matrix": 0, "equilibria": 2.5}


@pytest.mark.parametrize(
    ("own", "equilibria"),
    [
        ("0,0 0,0; 0,0 0,0", EVERY_CELL),
        ("1,1 2,1; 1,2 2,2", EVERY_CELL),
        ("0,0 0,0; 0,0 1,1", "(R1, C1), (R2, C2)"),
        ("(R2, C2): 9, 9", "(R2, C2)"),
        ("", "(R2, C2)"),
    ],
)
def test_nothing_follows_from_a_game_that_is_no_attempt(own, equilibria):
    game = Game.numbered(((1019, 9173), (7171, 8097)), ((8097, 7171), (1019, 9173)))
    mark = marks_of(asked("matrix", game, ["matrix", "equilibria"]), {"matrix": own, "equilibria": equilibria})
    assert mark["equilibria"].score == 0
    assert not SECRETS.search(mark["equilibria"].feedback)


@pytest.mark.parametrize("rules", [{"all_or_nothing": True}, {"follow_through": 0}])
def test_the_rules_may_give_no_follow_through(rules):
    questions = asked("matrix", Game.numbered(((7, 9), (1, 8)), ((7, 1), (9, 8))), ["matrix", "equilibria"])
    mark = marks_of(questions, {"matrix": OWN_ADVERTS, "equilibria": "(R2, C2)"}, **rules)["equilibria"]
    assert (mark.score, "follow-through" in mark.feedback) == (0, False)


def followed_parts(questions, own, answers):
    """Check that answers which are right for the student's own game win back half, and give the parts that did."""
    questions = {name: question for name, question in questions.items() if name in answers or name in own}
    right = {name: questions[name].model_answer for name in own}
    unlinked = {name: replace(question, follows=()) for name, question in questions.items()}
    plain, marks = marks_of(unlinked, answers | right), marks_of(questions, answers | own)
    followed = {name for name in questions.keys() - own.keys() if plain[name].status in (Status.WRONG, Status.PARTIAL)}
    for name in followed:
        assert marks[name].score == Fraction(1 + plain[name].score, 2), (name, answers[name], marks[name])
    for name, mark in marks_of(questions, {name: q.model_answer for name, q in questions.items()} | own).items():
        assert name in own or mark.score == 1
    return followed


def test_each_part_of_a_matrix_follows_through_as_brute_force_says():
    random, seen = Random(1), set()
    for _ in range(25):
        height, width, sides = random.choice([2, 2, 3]), random.choice([2, 2, 3]), random.choice([1, 2, 2])
        tables = (random.sample(range(-3, 9), height * width) for _ in range(2 * sides))
        tables = [tuple(tuple(each[i * width : (i + 1) * width]) for i in range(height)) for each in tables]
        right, own = Game.numbered(*tables[:sides]), Game.numbered(*tables[sides:])
        questions, m = asked("matrix", right, ["matrix", *FOLLOWED]), brute.Matrix(own)
        typed = FilledMatrix(board=Board(own)).model_answer
        if not questions["matrix"].own_game(questions["matrix"].read(typed), None, Rules()):
            continue

        def lent(name, own=own):
            return lent_problem(family_named(name), family_named("matrix").restored(own))

        on_own = asked("matrix", own, ["row_mix", "column_mix", "mix"])
        answers = dict(
            [*brute.deletion_answers(m, lent), *brute.cell_answers(m, lent), *brute.mixed_answers(m, on_own)]
        )
        seen |= followed_parts(questions, {"matrix": typed}, answers)
    assert seen == set(FOLLOWED)


@pytest.mark.parametrize("filled", ["tree", "joined"])
def test_each_part_of_a_tree_follows_through_as_brute_force_says(filled):
    random, seen = Random(2), set()
    parts = ["payoffs", "path", "subgames", "row_count", "column_count"]
    for tree in map(lettered, random_trees(40)):
        if filled == "tree":
            leaves = zip(*(random.sample(range(40), len(tree.leaves)) for _ in range(2)), strict=True)
            own = with_numbers(tree, leaves, (chance for _, chance in chances_in(tree).values()))
            questions = asked("tree", tree, ["tree", "strategies", "threat", "matrix", *parts])
            typed = FilledTree(cast=questions["tree"].cast, tree=own).model_answer
            answers = dict(brute.tree_answers(tree_to_json(own)))
            if "matrix" in questions:
                answers["matrix"] = asked("tree", own, ["matrix"])["matrix"].model_answer
        elif tree.has_hidden_moves:
            # The student sees dotted lines where the story has none.
            questions = asked("tree", with_sets(tree), ["joined", "strategies", *parts])
            typed = Joined(cast=questions["joined"].cast, tree=tree).model_answer
            answers = dict(brute.tree_answers(tree_to_json(tree)))
            # Her strategies name an action at every node.
            if "strategies" in answers:
                plans = (plan.split(", ") for plan in answers["strategies"].split("; "))
                nodes = list(enumerate(decisions_in(tree)))
                by_node = (
                    tuple((n, a) for n, node in nodes for a, x in enumerate(node.actions) if x in plan)
                    for plan in plans
                )
                answers["strategies"] = (
                    questions["strategies"].show(tuple(by_node)) if "strategies" in questions else ""
                )
        else:
            continue
        seen |= followed_parts(questions, {filled: typed}, answers)
    assert seen == (
        {"strategies", "threat", "matrix", "path", "payoffs"} if filled == "tree" else {"strategies", *parts}
    )


@pytest.mark.parametrize("second", [((7171, 1019), (9173, 8097)), None])
def test_no_part_of_any_matrix_shows_a_payoff_in_its_prompt_its_buttons_or_its_choices(second):
    family, parts = family_named("matrix"), ["matrix", *(part for part in LOANS["matrix"] if part != "same")]
    game = Game.numbered(((7171, 9173), (1019, 8097)), second)
    asking = Asking(family, family.restored(game), templates=Templates({}), parts=parts)
    shown = [asking.statement()]
    for part, question in asking.questions(parts).items():
        shown += [asking.prose("ask", part), asking.prose("hint", part), question.control, question.answer_type.advice]
        with suppress(UnfairError):
            form = question.form(Random(0).randrange)
            shown += [form.task, *(getattr(field, "options", ()) for field in form.fields)]
    assert len(shown) > 100
    assert [each for each in shown if SECRETS.search(str(each))] == []


def test_the_grid_and_the_buttons_write_answers_and_follow_what_is_typed(course, browser):
    tree = problem("tree", "joined", ENTRY.format("", "")).replace('id = "p"', 'id = "t"')
    course.build(problem("matrix", "matrix equilibria", ADVERTS) + tree)
    page = browser.new_page()
    page.goto((course.out / "students/s001.html").as_uri())
    boxes, answer = page.locator("table.plain input"), page.locator('[data-field="p.matrix"]')
    for place, number in ((0, "7"), (1, "-2"), (7, "4")):
        boxes.nth(place).fill(number)
    assert answer.input_value() == "(Advertise, Advertise): 7, -2; (Refrain, Refrain): ?, 4"
    answer.fill(OWN_ADVERTS)
    assert [box.input_value() for box in boxes.all()] == list("11233244")
    assert page.locator("[data-cell]").all_inner_texts() == ["1, 1", "2, 3", "3, 2", "4, 4"]
    for name in ("x3", "x2", "Add another group", "x1"):
        page.get_by_role("button", name=name, exact=True).click()
    assert page.locator('[data-field="t.joined"]').input_value() == "{x2, x3}; {x1}"
