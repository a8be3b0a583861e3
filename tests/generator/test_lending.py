"""Parts that one family borrows from another, from the assignment to the marks."""

import json

import pytest

import gamedrill
from gamedrill import InputError
from gamedrill.lms import autograder
from gamedrill.output.builds import read_build
from generator.catalogue import all_families, family_named
from generator.lending import LOANS, loans_to
from generator.prose.templating import built_in_source
from tests.gamedrill.lms.test_gradescope import ROSTER, metadata
from tests.gamedrill.lms.test_quizzes import exported, pools
from tests.generator.assignment.test_plugins import RELEASED
from tests.generator.families.test_families import rounds_and_cells_left
from tests.generator.families.test_wording import plain_text, problem_of
from tests.generator.prose.test_released_templates import FILES
from tests.support import DATA, HEAD, answer_file, run

CLASS = "student_id,name\n" + "".join(f"s{number:03},Student\n" for number in range(1, 13))
PENNIES = "game = { row_payoffs = [[1, -1], [-1, 1]] }"
# Deletion goes C3, R1, C1, R3, and leaves (R2, C2), which pays 3.
SOLVABLE = "game = { row_payoffs = [[0, 2, 6], [4, 3, 5], [9, 1, 7]] }"
# Weak deletion can go R2, C1 or C1 alone.
TIED = "game = { row_payoffs = [[3, 1], [2, 1]], col_payoffs = [[1, 2], [0, 1]] }"


def problem(family, parts, *lines):
    return "\n".join(["[[problem]]", 'id = "p"', f'family = "{family}"', f"parts = {parts.split()}", *lines, ""])


def issued(course, body, **options):
    course.build(body, **options)
    return course.sheets["s001"].problems["p"]


def scores(course, answers):
    course.grade({"a.txt": answer_file("s001", {f"p.{part}": text for part, text in answers.items()})})
    return {part: course.parts("s001")[f"p.{part}"]["score"] for part in answers}


def test_the_table_lends_every_part_that_needs_only_a_matrix_or_a_tree():
    loans = [loan for by_name in LOANS.values() for loan in by_name.values()]
    own = {(loan.lender, part) for loan in loans for part in family_named(loan.lender).parts}
    assert own - {("tree-matrix", "leaves")} == {loan[:2] for loan in loans}
    assert not any(loans_to(all_families()[name]) for name in ("construct", "parameter", "three-player", "nim"))


@pytest.mark.parametrize(
    ("family", "parts", "options"),
    [
        ("dominance", "solution equilibria pareto", ""),
        ("mixed", "equilibria row_mix column_mix payoffs", "pure = true"),
        ("saddle", "saddles row_mix value dominated", "saddles = 0"),
        ("repeated", "equilibria pareto kind payoffs discount", ""),
        ("evolution", "equilibria stable", 'kind = "symmetric"'),
        ("backward-induction", "row_count matrix strategies", "leaves = 5"),
        ("tree-matrix", "matrix strategies threat", ""),
    ],
)
def test_a_sheet_with_borrowed_parts_is_built_graded_and_checked(course, family, parts, options):
    assert list(issued(course, problem(family, parts, options)).parts) == parts.split()
    graded = gamedrill.grade(course.out, course.out / "instructor/answers.csv", course.results, solutions=True)
    assert [grade.total for grade in graded.grades] == [10] * 3
    assert "All checks passed" in run("check", course.folder / "assignment.toml", "--seeds", 1).stdout


def test_a_familys_own_meaning_and_a_written_part_keep_their_names(course):
    written = 'written = { id = "Pareto", prompt = "Why?" }'
    parts = issued(course, problem("mixed", "payoffs equilibria", PENNIES, written)).parts
    assert [part.question.model_answer for part in parts.values()] == ["", "0", "none"]
    with pytest.raises(InputError, match='no part "pareto"'):
        course.build(problem("mixed", "pareto", written), force=True)
    hawks = problem("evolution", "hawks", 'written = { id = "equilibria", prompt = "Why?" }')
    assert len(pools(course, hawks, "moodle")) == 2


def test_follow_through_comes_from_the_lenders_part_and_never_from_the_hosts_namesake(course):
    """Each of these orders leaves (R3, C2), so either would earn credit for that cell."""
    wrong, points = {"solution": "(R3, C2)"}, "points = 3"
    course.build(problem("weak-dominance", "order steps solution", SOLVABLE, points))
    assert scores(course, {"order": "C3, R1, C1, R2"} | wrong)["solution"] == 0
    assert scores(course, {"steps": "C3, R1, C1, R2"} | wrong)["solution"] == 0.5


def test_an_order_has_to_differ_from_the_weak_one_and_not_from_the_strict_one(course):
    course.build(problem("dominance", "order weak_order other_order", TIED, "points = 3"), ROSTER)
    assert scores(course, {"order": "C1", "weak_order": "R2, C1", "other_order": "C1"}) == {
        "order": 1,
        "weak_order": 1,
        "other_order": 1,
    }
    assert scores(course, {"weak_order": "R2, C1", "other_order": "R2, C1"})["other_order"] == 0
    results = autograder.results(read_build(course.out).papers(), course.inbox, metadata("one@example.edu"))
    assert [test.get("score") for test in results["tests"]][1:] == [0, 1, 0]


def test_a_lenders_template_sees_only_its_own_parts(course):
    """A solution draws the rounds of deletion unless the strict order has done so."""
    for family, is_drawn in (("weak-dominance", True), ("equilibria", False)):
        parts = issued(course, problem(family, "order solution", SOLVABLE), force=True).parts
        assert ("Round 1." in plain_text(parts["solution"].solution)) == is_drawn


def test_the_two_meanings_of_dominated_are_kept_apart(course):
    pure, mixed = "(a single row or column) is better", "or a mix of others, has a better expected payoff"
    sheet = issued(course, body := problem("mixed-dominance", "dominated order"))
    assert (pure in plain_text(sheet.statement), mixed in plain_text(sheet.statement)) == (False, True)
    assert plain_text(sheet.parts["order"].prompt).startswith("In this part only a pure strategy can dominate")
    for system in ("moodle", "canvas"):
        assert "a mix cannot. In each round, delete" in " ".join(
            pools(course, body, system)[-1][0].text.text.replace(".", ". ").split()
        )
    sheet = issued(course, problem("matrix", "rationalizable dominated"), force=True)
    assert (pure in plain_text(sheet.statement), mixed in plain_text(sheet.statement)) == (True, False)
    assert mixed in plain_text(sheet.parts["rationalizable"].prompt)


def test_a_zero_sum_game_in_pairs_says_which_number_is_its_entry(course):
    game = "game = { row_payoffs = [[1, 2], [0, 3]], col_payoffs = [[-1, -2], [0, -3]] }"
    sheet = issued(course, problem("equilibria", "row_minima", game))
    assert "entry of a cell is Row’s payoff" in plain_text(sheet.statement)
    assert sheet.parts["row_minima"].question.model_answer == "1, 0"


@pytest.mark.parametrize("is_released", [False, True])
def test_a_copy_of_the_lenders_template_words_the_part_everywhere_unless_it_is_too_old(course, is_released):
    for name in ("dominance", "equilibria", "common"):
        (old,) = (text for path, text in FILES.items() if path.endswith(f"/{name}.md"))
        source = old if is_released else built_in_source(f"families/{name}.md")
        course.write(f"mine/{name}.md", source.replace("Find them all", "Hunt them down"))
    sheet = issued(course, problem("dominance", "order equilibria lost"), head=f'templates = "mine"\n{HEAD}')
    assert ("Hunt them down" in plain_text(sheet.parts["equilibria"].prompt)) != is_released
    statement = plain_text(sheet.statement)
    assert [statement.count(words) for words in ("is strictly dominated if", "best response to")] == [1, 1]


def test_games_are_drawn_again_only_where_they_do_not_suit_a_part(course):
    course.build(problem("matrix", "equilibria"), CLASS)
    before = course.games
    with pytest.raises(InputError, match=r'the new part "payoffs" needs .* lacking on \d+ sheets.* --force'):
        course.build(problem("matrix", "equilibria payoffs"), CLASS)
    course.build(problem("matrix", "equilibria pareto row_mix"), CLASS)
    assert course.games == before
    course.build(problem("matrix", "equilibria payoffs"), CLASS, force=True)
    kept = {sheet for sheet, game in before.items() if rounds_and_cells_left(game)[1] == 1}
    assert set() < kept < before.keys()
    assert {sheet for sheet, game in course.games.items() if game == before[sheet]} == kept
    assert {rounds_and_cells_left(game)[1] for game in course.games.values()} == {1}


def test_where_games_run_short_those_that_are_sifted_suit_the_parts_too(course):
    roster = "student_id,name\n" + "".join(f"s{number:03},Student\n" for number in range(1, 41))
    built = course.build(problem("matrix", "payoffs", "size = 2", 'payoffs = "0..2"', "zero_sum = true"), roster)
    assert any("too few different games" in warning for warning in built.warnings)
    assert {rounds_and_cells_left(game)[1] for game in course.games.values()} == {1}


def test_every_variant_of_a_quiz_suits_its_parts(course):
    _, warnings = exported(course, problem("tree", "threat payoffs"), "moodle", variants=12)
    assert "left out" not in warnings


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (problem("matrix", "payoffs", PENNIES), "cannot be asked of this game: it needs a game in which one cell"),
        (problem("equilibria", "payoffs"), 'rarely or never give such a game. .* family = "dominance"'),
        (problem("matrix", "saddles", "zero_sum = [true, false]"), '"saddles" needs a zero-sum game'),
        (problem("dominance", "row_mix", 'size = "7x7"'), "up to 6x6"),
        (problem("matrix", "payoffs other_order", "size = 2"), "suits all the parts: .* separate problems"),
        (problem("tree", "path", "chance = true"), "without chance"),
        (problem("evolution", "equilibria"), 'Set kind = "symmetric"'),
        (problem("dominance", "equilibrium"), 'Did you mean "equilibria"'),
        (problem("dominance", "threat"), "Choose from: dominated, order, .* pareto"),
        (problem("construct", "equilibria"), 'no part "equilibria"'),
    ],
)
def test_a_part_that_cannot_be_asked_is_refused_with_what_it_needs(course, body, message):
    with pytest.raises(InputError, match=message):
        course.build(body)


def test_a_tree_leaves_out_the_default_parts_that_it_cannot_ask():
    assert list(problem_of("tree", {"chance": [False, True]}).points) == ["strategies", "payoffs"]
    blind = [{"player": 2, "set": 1, "moves": {"L": [x, -x], "M": [-x, x]}} for x in (1, -1)]
    pennies = {"player": 1, "moves": dict(zip("AB", blind, strict=True))}
    assert list(problem_of("tree", {"game": pennies}).points) == ["perfect"]


def test_a_borrowed_part_with_one_key_for_the_class_is_pointed_out(course):
    warnings = course.build(problem("dominance", "solution competitive")).warnings
    assert [each for each in warnings if 'the same numbers, in "competitive".' in each]


def test_check_reports_the_lenders_shortcuts(course):
    path = course.write("a.toml", HEAD + problem("matrix", "equilibria"))
    assert "best joint payoff" in run("check", path, "--seeds", 6).stdout


def test_plug_ins_of_either_form_borrow(course):
    head = f"plugins = [{json.dumps(str(RELEASED / 'security.py'))}, 'plain.py']\n{HEAD}"
    course.write("plain.md", built_in_source("families/matrix.md"))
    course.write(
        "plain.py",
        "from generator.api import Game, MatrixProblem\n"
        "class Plain(MatrixProblem):\n"
        "    name, summary, default_parts = 'plain', 'One game', ('pareto',)\n"
        "    draw = classmethod(lambda cls, options, stream: cls(Game.numbered(((1, 0), (0, 2)), ((1, 0), (0, 2)))))\n",
    )
    assert list(issued(course, problem("security", "level equilibria"), head=head).parts) == ["level", "equilibria"]
    parts = issued(course, '[[problem]]\nid = "p"\nfamily = "plain"', head=head, force=True).parts
    assert parts["pareto"].question.model_answer == "(R2, C2)"


def test_lists_and_generated_answers_hold_borrowed_parts_only_for_the_plain_families():
    for name, parts in (("equilibria", ["best_responses", "equilibria"]), ("matrix", list(LOANS["matrix"]))):
        assert list(json.loads(run("list", name, "--json").stdout)["families"][0]["parts"]) == parts
        assert {"equilibria"} < next(gamedrill.generate(name))["answers"].keys() <= set(parts)
        assert ("can also ask these parts" in run("list", name).stdout) == (name == "equilibria")


def test_what_is_drawn_for_a_borrowed_part_stays_as_it_always_was():
    """A build does not store it, so building again has to draw the same."""
    pinned = json.loads((DATA / "pinned/matrix-borrowed.json").read_text())
    generated = gamedrill.generate("matrix", seed="pinned", count=3)
    assert [{name: each[name] for name in pinned[0]} for each in generated] == pinned


@pytest.mark.parametrize("is_written_first", [True, False])
def test_an_issued_part_does_not_change_between_written_and_borrowed(course, is_written_first):
    bodies = [
        problem("equilibria", "equilibria pareto", each)
        for each in ("", 'written = { id = "pareto", prompt = "Why?" }')
    ]
    course.build(bodies[is_written_first])
    variant = course.sheets["s001"].variant
    with pytest.raises(InputError, match=r'the part "pareto" (was|is now) a written one'):
        course.build(bodies[not is_written_first])
    course.build(bodies[not is_written_first], force=True)
    assert course.sheets["s001"].variant != variant


@pytest.mark.parametrize("parts", ["weak_order other_order", "other_order weak_order"])
def test_the_order_that_has_to_differ_is_the_one_that_comes_second(course, parts):
    sheet = issued(course, problem("matrix", parts, TIED))
    assert ["Start again" in plain_text(sheet.parts[part].prompt) for part in parts.split()] == [False, True]
    assert list(scores(course, dict.fromkeys(parts.split(), "R2, C1")).values()) == [5, 0]


@pytest.mark.parametrize("part", ["first_proposes", "second_proposes", "any_stable"])
def test_a_familys_own_part_that_gives_another_away_is_refused(course, part):
    with pytest.raises(InputError, match=f'"which_stable" would give away the answer to "{part}", as it prints'):
        course.build(f'[[problem]]\nid = "p"\nfamily = "matching"\nparts = ["{part}", "which_stable"]')
