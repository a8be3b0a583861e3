"""Every family gets the same checks. Brute force, not the solver, says what a game is."""

import json
from collections import Counter
from itertools import accumulate, islice, product

import pytest

import gamedrill
from gamedrill import InputError
from generator.asking import Asking
from generator.catalogue import all_families
from generator.issuing.trials import Trial
from generator.problems.contents import stored
from generator.prose.templating import Templates
from generator.stream import Stream
from grader.issued.encoding import decode, encode
from grader.judges.rules import Rules
from grader.marking import Part, mark_parts
from solver.formats.json_games import game_from_json
from tests.support import DATA

SIZES = ["2x2", "2x3", "3x2", "3x3", "4x4", "3x7", "10x2", "10x10"]


def games(family, many=1, seed="s", **options):
    return [game_from_json(each["game"]) for each in gamedrill.generate(family, options, seed=seed, count=many)]


def stable_cells(game):
    rows, cols = game.tables
    return [
        (i, j) for i, j in game.cells if rows[i][j] == max(r[j] for r in rows) and cols[j][i] == max(c[i] for c in cols)
    ]


def rounds_and_cells_left(game):
    left = [set(range(len(game.rows))), set(range(len(game.cols)))]
    for rounds in range(100):
        beaten = [
            {
                a
                for a, b in product(left[p], left[p])
                if all(game.tables[p][b][j] > game.tables[p][a][j] for j in left[1 - p])
            }
            for p in (0, 1)
        ]
        if not any(beaten):
            return rounds, len(left[0]) * len(left[1])
        left = [left[p] - beaten[p] for p in (0, 1)]
    raise AssertionError("deletion never ended")


def sides(size):
    return tuple(map(int, size.split("x")))


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize(("zero_sum", "payoffs"), [(False, "0..9"), (True, "0..9"), (False, "0..1"), (True, "-1..1")])
def test_dominance_takes_exactly_the_rounds_asked(size, zero_sum, payoffs):
    rows, cols = sides(size)
    low, high = map(int, payoffs.split(".."))
    for rounds in range(1, 2 * min(rows, cols) - 1 + (rows != cols)):
        (game,) = games("dominance", size=size, rounds=rounds, zero_sum=zero_sum, payoffs=payoffs)
        assert rounds_and_cells_left(game) == (rounds, 1)
        assert (len(game.rows), len(game.cols), game.single_entry) == (rows, cols, zero_sum)
        assert all(low <= game.entry(player, cell) <= high for player in (0, 1) for cell in game.cells)


@pytest.mark.parametrize("size", SIZES)
def test_saddle_has_exactly_the_saddle_points_asked(size):
    rows, cols = sides(size)
    for saddles in {p * q for p in range(rows + 1) for q in range(cols + 1)}:
        for game in games("saddle", 2, size=size, saddles=saddles):
            assert len(stable_cells(game)) == saddles
            assert game.single_entry


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("ties", [False, True])
def test_equilibria_has_exactly_the_equilibria_asked(size, ties):
    rows, cols = sides(size)
    for count in range(ties and size == "2x2", (min(rows * cols, 20) if ties else min(rows, cols)) + 1):
        for game in games("equilibria", 2, size=size, count=count, ties=ties):
            lines = [line for table in game.tables for line in zip(*table, strict=True)]
            assert len(stable_cells(game)) == count
            assert any(line.count(max(line)) > 1 for line in lines) == ties


@pytest.mark.parametrize(
    ("family", "options", "remedy"),
    [
        ("dominance", {"size": "3x3", "rounds": 5}, 'rounds = 4, or size = "4x4"'),
        ("dominance", {"size": ["4x4", "2x2"], "rounds": 3}, "a 2x2 game takes at most 2 rounds"),
        ("dominance", {"zero_sum": True, "payoffs": "0..1"}, '"0..2"'),
        ("dominance", {"size": "11x11"}, '"2x2" to "10x10"'),
        ("dominance", {"payoffs": "5..5"}, '"0..9"'),
        ("dominance", {"round": 3}, 'Did you mean "rounds"'),
        ("dominance", {"rounds": []}, "the list is empty"),
        ("saddle", {"size": "3x3", "saddles": 5}, "0, 1, 2, 3, 4, 6 or 9"),
        ("saddle", {"payoffs": "0..1"}, '"0..2"'),
        ("equilibria", {"size": "2x5", "count": 3}, "ties = true"),
        ("equilibria", {"size": "2x2", "count": 5, "ties": True}, "only 4 cells"),
        ("equilibria", {"size": "2x2", "count": 0, "ties": True}, "ties = false"),
        ("mixed", {"size": "4x4"}, '"3x3"'),
        ("mixed", {"pure": True, "zero_sum": True}, "zero_sum = false"),
        ("backward-induction", {"shape": "entry", "ties": True, "threat": True}, "more leaves"),
        ("tree", {"leaves": 16, "hidden": True}, "5 to 10 leaves"),
        ("nash", {}, "Choose from: "),
    ],
)
def test_impossible_options_say_what_would_work(family, options, remedy):
    with pytest.raises(InputError) as error:
        gamedrill.generate(family, options)
    assert remedy in str(error.value)


@pytest.mark.parametrize("family", ["dominance", "saddle", "equilibria"])
def test_the_answer_falls_anywhere_and_payoffs_look_natural(family):
    drawn = games(family, 360, size="3x3")
    places = Counter(cell for game in drawn for cell in stable_cells(game))
    expected = places.total() / 9
    # The 99.9% point of chi-squared with 8 degrees of freedom.
    assert sum((places[cell] - expected) ** 2 / expected for cell in drawn[0].cells) < 26.1
    values = Counter(payoff for game in drawn for line in game.row_payoffs for payoff in line)
    assert len(values) == 10
    assert max(values.values()) < 2.5 * min(values.values())
    assert sum(game.payoff(0, stable_cells(game)[0]) == 9 for game in drawn) < len(drawn) / 3


VARIATIONS = {
    **{name: [{"size": ["2x2", "3x5", "6x4"], "payoffs": "-4..4"}] for name in ("dominance", "saddle", "equilibria")},
    "mixed": [
        {"size": ["2x2", "2x3", "6x2", "3x3"], "zero_sum": [False, True], "payoffs": ["0..4", "-20..20"]},
        {"pure": True, "denominator": 3},
    ],
    "mixed-dominance": [{"size": ["3x2", "2x4", "4x4"], "payoffs": ["0..6", "-50..50"]}],
    "weak-dominance": [{"size": ["2x2", "2x5", "5x5"], "payoffs": ["0..1", "-50..50"]}],
    "knowledge-layers": [{"size": ["2x2", "5x4"], "zero_sum": [False, True]}],
    "classify": [
        {"kind": ["dilemma", "coordination", "chicken", "opposed"], "payoffs": ["0..6", "-9..9"]},
        {"size": "3x4"},
    ],
    "tree-matrix": [{"moves": [2, 4], "hidden": [False, True], "given": ["tree", "matrix"]}, {"moves": 10}],
    "backward-induction": [
        {"leaves": [4, 16], "ties": [False, True], "threat": [False, True]},
        {"shape": ["entry", "centipede"], "threat": [False, True]},
    ],
    "matrix": [{"size": ["2x2", "3x5"], "payoffs": ["0..1", "-9..9"], "zero_sum": [False, True]}],
    "all-equilibria": [{"size": ["2x3", "3x3"], "payoffs": "-2..2"}, {"size": ["2x2", "3x3"], "symmetric": True}],
    "timing": [{"size": ["2x2", "6x3"], "payoffs": "-2..2"}, {"dilemma": True, "payoffs": ["0..4", "-99..99"]}],
    "tree": [
        {"leaves": [3, 16]},
        {"leaves": [5, 10], "hidden": [False, True], "chance": [False, True]},
        {"leaves": [6, 7, 8], "competitive": [False, True], "unique": False, "payoffs": ["0..5", "1..6", "-3..3"]},
    ],
    "rational-play": [
        {"leaves": [5, 12], "ties": [0, 1, 2]},
        {"leaves": [5, 8], "competitive": True, "payoffs": "-4..4"},
    ],
    "opponent-models": [
        {"plans": [3, 6], "replies": [2, 3], "chance": [False, True]},
        {"player": "column", "payoffs": "-4..5"},
    ],
    "parameter": [{"size": ["2x2", "5x5"], "unknowns": [1, 8]}],
    "construct": [
        {"goal": ["equilibrium", "no-equilibrium", "solvable"], "size": ["2x2", "4x4"], "blanks": [2, 8]},
        {"goal": "dilemma", "size": "2x2"},
    ],
    "oligopoly": [
        {"leader": True, "cartel": True},
        {"kind": ["cournot", "bertrand"], "differentiated": True, "costs": "private"},
        {"kind": "bertrand", "costs": ["equal", "unequal"]},
        {"kind": "bertrand", "differentiated": True, "costs": "unequal", "cartel": True},
    ],
    "bayesian": [
        {"informed": ["column", "row", "nobody"], "types": [2, 3], "wording": ["types", "chance"]},
        {"informed": "both", "count": [0, 2]},
        {"size": "3x3"},
    ],
    "correlated": [{"size": ["2x2", "2x3", "3x3"], "zeros": [0, 1], "payoffs": "-3..2"}, {"equilibrium": "always"}],
    "three-player": [{"size": ["2x2", "3x3"], "count": [0, 3]}],
    "repeated-matrix": [
        {"size": ["3x3", "4x4"], "equilibria": [2, 3], "payoffs": "-3..4", "cycle_length": 4, "rounds": 1},
        {"size": "2x2", "equilibria": 0, "minmax": "mixed", "cycle_length": 1},
        {"size": "2x3", "equilibria": 1, "floor": "equilibrium", "payoffs": "-100..100"},
    ],
    "stochastic": [{"states": [2, 3], "payoffs": "-2..3", "count": [1, 2]}, {"absorbing": False, "discount": "4/5"}],
}


def variations(family):
    """Its defaults, and the edges of its options or else its levels."""
    levels = [{name: value for name, value in level.items() if name != "parts"} for level in family.levels.values()]
    return [{}, *VARIATIONS.get(family.name, levels)]


@pytest.mark.parametrize("family", all_families())
class TestEveryFamily:
    def test_at_the_edges_of_its_options_keys_score_full_marks_and_junk_nothing(self, family):
        chosen = all_families()[family]
        for given in variations(chosen):
            for seed, options in enumerate(chosen.combinations(chosen.choices(given))):
                drawn = chosen.draw(options, Stream(seed))
                assert chosen.restored(decode(encode(stored(drawn)), chosen.stored_type)) == drawn
                parts = [
                    Part(f"p.{name}", name, q, 1, Rules()) for name, q in Asking(chosen, drawn).questions().items()
                ]
                for text, score in ((None, 1), ("", 0), ("qq", None)):
                    answers = {part.name: part.question.model_answer if text is None else text for part in parts}
                    assert {mark.score for mark in mark_parts(parts, answers).values()} == {score}

    def test_answers_vary_between_students(self, family):
        keys = ({json.dumps(problem["answers"])} for problem in gamedrill.generate(family, count=30))
        assert any(len(so_far) > 10 for so_far in accumulate(keys, set.union))

    def test_what_generate_prints_can_be_given_back_as_an_own_game(self, family, course):
        course.write("game.json", json.dumps(next(gamedrill.generate(family))))
        body = f'[[problem]]\nid = "p"\nfamily = "{family}"\ngame = "game.json"'
        if all_families()[family].read is None:
            with pytest.raises(InputError, match="cannot use a game of your own"):
                course.build(body)
            return
        course.build(body, "student_id\ns1", formats=("html", "tex", "pdf"))
        course.build(body, "student_id\ns1")
        graded = gamedrill.grade(course.out, course.out / "instructor/answers.csv", course.results, solutions=True)
        assert [grade.total for grade in graded.grades] == [10]

    def test_a_seed_gives_the_games_that_it_always_gave(self, family):
        pinned = json.loads((DATA / f"pinned/{family}.json").read_text())
        assert [problem["game"] for problem in gamedrill.generate(family, seed="pinned", count=3)] == pinned
        others = gamedrill.generate(family, seed="another", count=3)
        assert any(problem["game"] != game for problem, game in zip(others, pinned, strict=True))


@pytest.mark.parametrize(
    ("family", "options"),
    [
        ("classify", {}),
        ("classify", {"kind": "opposed", "size": "3x2"}),
        ("construct", {"goal": "solvable"}),
        ("mixed", {"size": "3x3", "zero_sum": True}),
        ("mixed", {"size": "5x2", "zero_sum": True}),
        ("mixed", {"size": "2x3"}),
        ("mixed-dominance", {"size": "2x4"}),
        ("weak-dominance", {"size": "4x2"}),
    ],
)
def test_planted_payoffs_fill_their_range_and_stay_in_it(family, options):
    drawn = games(family, 20, payoffs="-2..6", **options)
    entries = {game.entry(player, cell) for game in drawn for cell in game.cells for player in (0, 1)}
    assert entries == set(range(-2, 7))
    if "size" in options:
        assert {(len(game.rows), len(game.cols)) for game in drawn} == {sides(options["size"])}


@pytest.mark.parametrize("unknowns", [1, 4, 7])
def test_a_parameter_game_has_exactly_the_unknowns_asked(unknowns):
    for problem in gamedrill.generate("parameter", {"size": "2x3", "unknowns": unknowns}, count=5):
        matrices = (problem["game"][name] for name in ("row_payoffs", "col_payoffs"))
        assert sum("x" in payoff for matrix in matrices for line in matrix for payoff in line) == unknowns


def test_competitiveness_is_asked_only_where_the_instructor_chose_the_kind(course):
    problem = '[[problem]]\nid = "p"\nfamily = "classify"\nparts = ["competitive", "pareto"]\n'
    with pytest.raises(InputError, match='needs a kind such as "opposed"'):
        course.build(problem)
    course.build(problem + 'kind = ["opposed", "dilemma"]')


def test_in_an_entry_game_the_threat_is_to_fight():
    problems = gamedrill.generate("backward-induction", {"shape": "entry", "threat": True}, count=10)
    assert {problem["answers"]["threat"] for problem in problems} == {"(Out, Fight)"}


def test_the_stream_is_even_also_past_one_word():
    stream = Stream("key")
    assert all(900 < times < 1100 for times in Counter(stream.below(6) for _ in range(6000)).values())
    assert max(stream.below(2**100) for _ in range(20)) > 2**95
    assert Stream("a", "bc").below(2**60) != Stream("ab", "c").below(2**60)


@pytest.mark.parametrize("name", ["dominance", "weak-dominance", "equilibria", "saddle", "mixed", "mixed-dominance"])
def test_games_that_are_sifted_and_not_planted_make_sound_problems(name):
    family = all_families()[name]
    options = family.options(family.choices({"size": "3x2", "payoffs": "0..6"}), Stream())
    sifted = (drawn for drawn in family.kind.candidates(options, Stream()) if drawn.fits(options))
    found = list(islice(sifted, 15))
    assert len(set(found)) == 15
    for drawn in found:
        trial, asked = Trial(0), Asking(family, drawn, templates=Templates({})).questions()
        trial.mark([Part(f"p.{part}", part, question, 1, Rules()) for part, question in asked.items()])
        assert trial.faults == []
