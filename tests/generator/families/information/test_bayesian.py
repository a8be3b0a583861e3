"""Bayesian games: the solver against the definition and against Gambit, and answers as students type them."""

import random
from fractions import Fraction
from itertools import pairwise, product

import pytest

import gamedrill
from gamedrill import InputError
from generator.catalogue import family_named
from generator.prose.templating import Templates
from generator.stream import Stream
from grader.issued.prose import MatrixFigure
from grader.judges.rules import Rules
from grader.marking import Part, mark_parts
from solver.information.bayesian import BayesianGame, priors_for
from solver.intervals import Interval, holds
from solver.strategic.game import Game
from tests.generator.families.support import asking, drawn, mark_of, questions
from tests.generator.families.test_wording import debris_in, problem_of

HALF = Fraction(1, 2)
# The numbers of types and of states.
SHAPES = [((1, 2), 2), ((2, 1), 2), ((1, 1), 2), ((1, 3), 3), ((1, 1), 3), ((2, 2), 4)]


def random_models(count, shapes=SHAPES):
    """Few payoff levels make ties common."""
    source = random.Random(0)
    for _ in range(count):
        (counts, states), top = source.choice(shapes), source.choice([1, 3, 9])
        rows, cols = (source.randint(2, 3 if states == 2 else 2) for _ in range(2))
        first, *later = (
            tuple(tuple(tuple(source.randint(-1, top) for _ in range(cols)) for _ in range(rows)) for _ in range(2))
            for _ in range(states)
        )
        weights = [source.randint(1, 4) for _ in range(states)]
        prior = tuple(Fraction(weight, sum(weights)) for weight in weights)
        yield BayesianGame(Game.numbered(*first), tuple(later), prior, counts)


def types_by_state(model):
    return list(product(*map(range, model.counts))) if model.counts != (1, 1) else [(0, 0)] * len(model.prior)


def by_definition(model, prior):
    """The profiles in which no type gains by changing its own action."""
    states = list(zip(types_by_state(model), prior, model.games, strict=True))
    sizes = len(model.first.rows), len(model.first.cols)

    def worth(profile, player, own, action):
        total = 0
        for types, chance, game in states:
            cell = [action if p == player else profile[p][types[p]] for p in (0, 1)]
            total += chance * game.payoff(player, cell) * (types[player] == own)
        return total

    return {
        profile
        for profile in product(*(product(range(sizes[p]), repeat=model.counts[p]) for p in (0, 1)))
        if all(
            worth(profile, p, own, action) >= worth(profile, p, own, rival)
            for p in (0, 1)
            for own, action in enumerate(profile[p])
            for rival in range(sizes[p])
        )
    }


def test_the_equilibria_are_the_profiles_in_which_no_type_gains_by_a_switch():
    for model in random_models(200):
        found = by_definition(model, model.prior)
        assert set(model.equilibria) == found
        for row, col in map(model.profile_at, model.form.cells):
            assert (row in model.best_plans(0, col) and col in model.best_plans(1, row)) == ((row, col) in found)


def test_the_range_of_priors_holds_just_those_at_which_the_profile_is_an_equilibrium():
    for model in random_models(40, SHAPES[:3]):
        ranges = {profile: priors_for(model, profile) for profile in map(model.profile_at, model.form.cells)}
        ends = {end for each in ranges.values() for interval in each for end in interval[:2]}
        for p in {HALF} | {end + Fraction(step, 1000) for end in ends for step in (-1, 0, 1)}:
            wanted = by_definition(model, (p, 1 - p)) if 0 < p < 1 else set()
            assert {profile for profile, each in ranges.items() if holds(each, p)} == wanted


def as_efg(model):
    """The extensive form, in which chance moves, then Row, and then Column without seeing Row's move."""
    rows, cols = (" ".join(f'"{label}"' for label in model.first.labels(player)) for player in (0, 1))
    chances = " ".join(f'"s{state}" {chance}' for state, chance in enumerate(model.prior))
    lines = ['EFG 2 R "" { "Row" "Column" }', '""', f'c "" 1 "" {{ {chances} }} 0']
    for (own, other), game in zip(types_by_state(model), model.games, strict=True):
        lines.append(f'p "" 1 {own + 1} "" {{ {rows} }} 0')
        for i, j in game.cells:
            lines += [] if j else [f'p "" 2 {other + 1} "" {{ {cols} }} 0']
            lines.append(f't "" {len(lines)} "o{len(lines)}" {{ {game.payoff(0, (i, j))}, {game.payoff(1, (i, j))} }}')
    return "\n".join(lines)


def test_gambit_finds_the_same_equilibria_and_payoffs_in_the_extensive_form(tmp_path):
    pygambit = pytest.importorskip("pygambit")
    for model in random_models(60):
        (path := tmp_path / "game.efg").write_text(as_efg(model))
        found = {}
        for each in pygambit.nash.enumpure_solve(pygambit.read_efg(str(path))).equilibria:
            cell = tuple([share for _, share in mix].index(1) for mix in each)
            found[cell] = tuple(Fraction(payoff) for _, payoff in each.payoffs)
        # Gambit lists a player's strategies in the same order, with the last type's action changing fastest.
        assert found == {c: model.form.payoffs(c) for c in model.form.cells if model.profile_at(c) in model.equilibria}


def own_problem(table):
    family = family_named("bayesian")
    return family.kind.from_game(family.read(table), family.defaults, Stream())


def test_the_sheriff_shoots_if_the_suspect_is_a_criminal_with_probability_a_third_or_more():
    """Recomputed from figures reported for this source. The suspect's payoffs only give each type its dominant action.

    https://github.com/estebanherlein/estebanherlein.github.io/blob/e475dd3ab8ad07328e70d38f1819b7ed0e426ec7/_posts/2021-4-26-bayesian-game.md
    """
    criminal, civilian = (((0, 0), (-2, 0)), ((1, 0), (1, 0))), (((0, -1), (0, 0)), ((0, 1), (0, 1)))
    model = BayesianGame(Game.numbered(*criminal), (civilian,), (HALF, HALF), (1, 2))
    assert priors_for(model, ((0,), (0, 1))) == (Interval(Fraction(1, 3), 1, with_low=True),)


def test_rock_paper_scissors_against_a_player_who_may_only_have_paper():
    """Recomputed from figures reported for this source. The second type's one action is written three times.

    https://github.com/sawyerWeld/GameTheoryNotes/blob/2f648934a07178d93159fa3b63654cbaed22fcbd/Week_6/problem_set.md
    """
    matrices = [
        {"name": "Free", "probability": "1/3", "row_payoffs": [[0, -1, 1], [1, 0, -1], [-1, 1, 0]]},
        {"name": "Bound", "probability": "2/3", "row_payoffs": [[-1] * 3, [0] * 3, [1] * 3]},
    ]
    model = own_problem({"informed": "column", "matrices": matrices}).model
    assert {(row, free) for (row,), (free, _) in model.equilibria} == {(2, 0)}


def meeting(rows=("R1", "R2"), cols=("C1", "C2"), names=("A", "B"), **fields):
    """Row wants to meet Column. The first type wants that too, and the second does not."""
    payoffs = [[1, 0], [0, 2]], [[0, 2], [1, 0]]
    matrices = [
        {"name": name, "probability": "1/2", "row_payoffs": [[2, 0], [0, 1]], "col_payoffs": own}
        for name, own in zip(names, payoffs, strict=True)
    ]
    table = {"informed": "column", "rows": rows, "cols": cols, "matrices": matrices}
    return table | {"profile": [rows[0], list(cols)]} | fields


PLAIN = questions("bayesian", own_problem(meeting()))
LETTERS = questions("bayesian", own_problem(meeting(("U", "D"), ("L", "R"), ("Strong", "Weak"))))
SHARED = questions("bayesian", own_problem(meeting(("Opera", "Fight"), ("Opera", "Fight"), ("Keen", "Shy"))))
FIRST_ROW, SECOND_ROW = "(2, 0.5) (1, 1.5) (1, 0) (0, 1)", "(0, 0.5) (0.5, 0) (0.5, 1.5) (1, 1)"

RIGHT = {
    "equilibria": [
        "(R1, C1/C2)", "R1, C1C2", "(R1,(C1,C2))", "r1 c1 c2", "(R1; C1, C2)", "(C1/C2, R1)", "R1C1C2",
        "Row plays R1, Column plays C1 if A and C2 if B", "Row: R1; type A: C1; type B: C2", "R1, B: C2, A: C1",
        "(R1, C2 if B, C1 if A)", "The only BNE is (R1, C1/C2)", "{(R1, C1-C2)}", "BNE = (R1, C1 C2)",
        "The unique Bayesian Nash equilibrium is (R1, C1/C2).", "(R1, C1/C2) because nobody gains by switching",
    ],
    "responses": [
        "A vs R1: C1, A vs R2: C2, B vs R1: C2, B vs R2: C1", "C1, C2, C2, C1", "A: C1, C2; B: C2, C1",
        "R1: C1/C2; R2: C2/C1", "Type A: C1 against R1, C2 against R2. Type B: C2 against R1, C1 against R2",
        "A: R1 -> C1, R2 -> C2; B: R1 -> C2, R2 -> C1", "C1/C2 against R1; C2/C1 against R2",
        "against R1, A plays C1 and B plays C2; against R2, A plays C2 and B plays C1",
        "If Row plays R1: C1 for A, C2 for B. If Row plays R2: C2 for A, C1 for B",
        "(A, R1): C1, (A, R2): C2, (B, R1): C2, (B, R2): C1", "A: (R1, C1), (R2, C2); B: (R1, C2), (R2, C1)",
        "a against r1: c1\na against r2: c2\nb against r1: c2\nb against r2: c1", "BR(R1) = C1C2, BR(R2) = C2C1",
        "B: C2 if R1, C1 if R2; A: C1 if R1, C2 if R2", "A: R2: C2, R1: C1; B: R2: C1, R1: C2",
    ],
    "alone": [
        "A: (R1, C1), (R2, C2); B: none", "Type A: (R1,C1) and (R2,C2). Type B: none", "a: r1,c1; r2,c2; b: none",
        "B: none; A: (R2, C2), (R1, C1)", "(R1, C1) and (R2, C2) for A, none for B", "A: R1C1, R2C2\nB: no NE",
        "In matrix A, (R1, C1), (R2, C2); in matrix B there is no pure equilibrium", "A: R1-C1, R2-C2; B: none",
        "A = {(R1, C1), (R2, C2)}, B = {}", "A has (R1, C1) and (R2, C2), B has none", "A: (C1, R1), (C2, R2); B: ∅",
        "A - (R1,C1), (R2,C2); B - none", "If A then (R1, C1), (R2, C2); if B then none",
        "A: R1/C1 & R2/C2, B: none", "Game A: (R1, C1); (R2, C2). Game B: no equilibria.",
    ],
    "matrix": [
        "2,1/2; 1,3/2; 1,0; 0,1; 0,1/2; 1/2,0; 1/2,3/2; 1,1", f"{FIRST_ROW}\n{SECOND_ROW}",
        f"R2: {SECOND_ROW}; R1: {FIRST_ROW}", f"C1C1 C1C2 C2C1 C2C2\nR1 {FIRST_ROW}\nR2 {SECOND_ROW}",
    ],
    "priors": ["p>=1/3", "[1/3, 1)", "1/3 <= p <= 1", "at least 1/3"],
}  # fmt: skip


@pytest.mark.parametrize(("part", "text"), [(part, text) for part, texts in RIGHT.items() for text in texts])
def test_a_right_answer_is_read_however_it_is_typed(part, text):
    assert mark_of(PLAIN[part], text).score == 1


@pytest.mark.parametrize(
    ("asked", "part", "text", "score", "mistake"),
    [
        (PLAIN, "equilibria", "(R1, C2/C1)", 0, None),
        (PLAIN, "equilibria", "(R1, C1 if B, C2 if A)", 0, None),
        (PLAIN, "equilibria", "(R1, C1/C2); (R2, C2/C1)", 0, "one-star"),
        (PLAIN, "equilibria", "no pure BNE", 0, None),
        (PLAIN, "equilibria", "(R1, C1/C2) or (R2, C2/C1)", None, None),
        (PLAIN, "equilibria", "not (R1, C1/C2)", None, None),
        (PLAIN, "equilibria", "(R1, C1), (R1, C2)", None, None),
        (PLAIN, "responses", "R1: C1/C1; R2: C2/C1", None, None),
        (PLAIN, "responses", "A: R1 -> C1, R2 -> C2; B: R1 -> C1, R2 -> C2", HALF, "wrong-players-payoffs"),
        (PLAIN, "responses", "A against R1: C1", Fraction(1, 4), None),
        (PLAIN, "responses", "A against R1: C1 or C2", None, None),
        (PLAIN, "responses", "C1, C1, C2, C2", None, None),
        (PLAIN, "alone", "A: (R1, C1); B: none", HALF, None),
        (PLAIN, "alone", "B: (R1, C1), (R2, C2); A: none", 0, None),
        (PLAIN, "alone", "(R1, C1), (R2, C2)", None, None),
        (PLAIN, "matrix", "(R1, (C1, C2)): 1, 1.5", Fraction(1, 8), None),
        (PLAIN, "matrix", "4,1; 2,3; 2,0; 0,2; 0,1; 1,0; 1,3; 2,2", Fraction(1, 4), "payoffs-added"),
        (PLAIN, "priors", "p > 1/3", HALF, "open-closed-end"),
        (PLAIN, "priors", "p <= 2/3", 0, "prior-reversed"),
        (PLAIN, "priors", "p <= 1/3", 0, "inequality-reversed"),
        (LETTERS, "equilibria", "(u, lr)", 1, None),
        (LETTERS, "equilibria", "(U, R if weak, L if strong)", 1, None),
        (LETTERS, "equilibria", "(U, RR)", 0, None),
        (LETTERS, "responses", "U: LR; D: RL", 1, None),
        (LETTERS, "alone", "Strong: UL, DR; Weak: none", 1, None),
        (SHARED, "equilibria", "(Opera, (Opera, Fight))", 1, None),
        (SHARED, "equilibria", "(Fight, Fight/Opera)", 0, None),
        (SHARED, "equilibria", "(Opera/Fight, Opera)", None, None),
        (SHARED, "equilibria", "((Opera, Opera), Fight)", None, None),
        (SHARED, "equilibria", "Column: Opera, Fight; Row: Opera", None, None),
        (SHARED, "responses", "Opera: Opera/Fight; Fight: Fight/Opera", 1, None),
    ],
)
def test_other_answers_get_their_share_or_go_to_a_person(asked, part, text, score, mistake):
    mark = mark_of(asked[part], text)
    assert (mark.score, mark.mistake) == (score, mistake)


def test_when_both_have_types_each_action_goes_to_the_type_that_is_named():
    problem = drawn("bayesian", {"informed": "both"})
    asked, ((rows, cols),) = questions("bayesian", problem), problem.model.equilibria
    text = f"Z: C{cols[1] + 1}, x: R{rows[1] + 1}, Y: C{cols[0] + 1}, W: R{rows[0] + 1}"
    assert mark_of(asked["equilibria"], text).score == 1
    backwards = "; ".join(asked["responses"].model_answer.split("; ")[::-1])
    assert mark_of(asked["responses"], backwards).score == 1


def test_equilibria_follow_through_from_the_students_own_matrix():
    parts = [Part(f"p.{name}", name, PLAIN[name], 1, Rules(follow_through=1)) for name in ("matrix", "equilibria")]
    own = f"{FIRST_ROW}\n{SECOND_ROW.replace('(0.5, 1.5)', '(3, 1.5)')}"
    for matrix, score in ((own, 1), (f"{FIRST_ROW}\n{SECOND_ROW}", 0)):
        marks = mark_parts(parts, {"p.matrix": matrix, "p.equilibria": "(R1, C1/C2); (R2, C2/C1)"})
        assert marks["p.equilibria"].score == score


@pytest.mark.parametrize("informed", ["column", "row", "nobody", "both"])
@pytest.mark.parametrize("count", [0, 1, 2])
def test_a_draw_has_the_equilibria_asked_for_and_whole_expected_payoffs(informed, count):
    for seed in range(2):
        problem = drawn("bayesian", {"informed": informed, "count": count}, seed)
        model = problem.model
        assert len(by_definition(model, model.prior)) == count
        assert all(payoff.denominator == 1 for cell in model.form.cells for payoff in model.form.payoffs(cell))
        assert own_problem(problem.export()).model == model


def with_pairs(prior):
    """Row is Rich or Poor, and Column is Keen or Shy. Only two pairs have an equilibrium in their own matrix."""
    tables = [([[2, 0], [0, 1]], [[1, 0], [0, 2]]), *[([[2, 0], [0, 1]], [[0, 2], [1, 0]])] * 2]
    tables.append(([[2, 0], [0, -1]], [[2, 0], [0, -1]]))
    states = zip(product(("Rich", "Poor"), ("Keen", "Shy")), prior, tables, strict=True)
    matrices = [{"name": [*n], "probability": p, "row_payoffs": r, "col_payoffs": c} for n, p, (r, c) in states]
    return {"informed": "both", "matrices": matrices}


def test_perfectly_correlated_types_play_an_equilibrium_of_each_matrix_that_occurs():
    table = with_pairs(["1/2", 0, 0, "1/2"])
    assert questions("bayesian", own_problem(table))["equilibria"].model_answer == "(R1/R1, C1/C1); (R2/R1, C2/C1)"
    assert debris_in(problem_of("bayesian", {"game": table}), Templates({}), seeds=2) == set()


def test_a_matrix_may_have_the_name_that_is_advised_in_place_of_a_number():
    question = questions("bayesian", own_problem(changed(name="T2")))["alone"]
    assert mark_of(question, question.model_answer).score == 1


def test_each_matrix_stands_under_its_own_name():
    blocks = asking("bayesian", drawn("bayesian", {"types": 3})).statement()
    headings = [above for above, block in pairwise(blocks) if isinstance(block, MatrixFigure)]
    assert ["".join(span.text for span in each.spans)[:12] for each in headings] == [f"Type {x}, with" for x in "WXY"]


def test_the_actions_in_a_plan_are_set_as_labels():
    prompt, *_ = asking("bayesian", drawn("bayesian")).prose("ask", "equilibria")
    assert [span.text for span in prompt.spans if span.kind == "label"] == ["R1", "C1", "C1"]


def changed(**fields):
    first, second = meeting()["matrices"]
    return meeting(matrices=[first, second | fields])


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({"row_payoffs": [[1, 0], [0, 1]]}, '"matrices" is missing'),
        (meeting(informed="Bob"), "informed: say which player has types"),
        (meeting(informed="both"), "matrix 1: name: give 2 names"),
        (meeting(prior=1), 'no field "prior"'),
        (meeting(profile=["R1", "C1"]), "profile: give each player's action"),
        (meeting(profile=["R1", ["C1", "C3"]]), 'no action "C3"'),
        (changed(probability="1/3"), "add up to 5/6"),
        (changed(probability=-1), "matrix 2: probability: -1 is negative"),
        (with_pairs(["1/2", "1/2", 0, 0]), '"Poor" never occurs. Give it a probability above 0, or let only'),
        (changed(name="A"), "an earlier matrix has this name"),
        (changed(name="c1"), "an action or another type has it too"),
        (changed(name="2"), 'Put a letter before it, as in "T2"'),
        (changed(col_payoffs=[[1, 2]]), "matrix 2: col_payoffs"),
    ],
)
def test_a_faulty_game_is_refused_with_the_place(table, message):
    with pytest.raises(InputError, match=message):
        own_problem(table)


def test_options_that_make_too_large_a_matrix_are_refused():
    with pytest.raises(InputError, match="would be 3x27"):
        gamedrill.generate("bayesian", {"size": "3x3", "types": 3})


STORY = """
[[problem]]
id = "entry"
family = "bayesian"
parts = ["responses", "alone", "matrix", "equilibria", "priors"]
numbers = { loss = "2..9" }

[problem.game]
players = ["Entrant", "Incumbent"]
informed = "Incumbent"
rows = ["Enter", "Wait"]
cols = ["Fight", "Share"]
profile = ["Enter", ["Fight", "Share"]]
matrices = [
  { name = "Tough", probability = "1/(loss + 2)", payoffs = [["-loss, 2", "1, 1"], ["0, 4", "0, 3"]] },
  { name = "Soft", probability = "1 - 1/(loss + 2)", payoffs = [["-loss, -1", "1, 1"], ["0, 2", "0, 3"]] },
]
"""


def test_an_own_game_may_have_formulas_in_a_storys_numbers(course):
    course.build(STORY)
    for student, sheet in course.sheets.items():
        loss = -course.games[student, "entry"].model.first.row_payoffs[0][0]
        assert sheet.problems["entry"].parts["priors"].question.model_answer == f"p ≤ 1/{loss + 1}"


def test_a_game_full_of_ties_is_solved_and_only_the_responses_are_refused(course):
    matrix = '{{ name = "{}", probability = 0.5, row_payoffs = [[0, 0], [0, 0]] }}'
    game = f'game = {{ informed = "row", rows = [1, 2], matrices = [{matrix.format("A")}, {matrix.format("B")}] }}'
    problem = f'[[problem]]\nid = "p"\nfamily = "bayesian"\n{game}\n'
    with pytest.raises(InputError, match="no ties"):
        course.build(problem + 'parts = ["responses"]')
    course.build(problem + 'parts = ["alone", "equilibria", "priors"]')
    parts = course.sheets["s001"].problems["p"].parts
    assert (len(parts["equilibria"].question.key), parts["priors"].question.model_answer) == (8, "all p")
