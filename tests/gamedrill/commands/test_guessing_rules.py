"""The search for the best rule that ranks strategies, and the advice that `check` draws from it."""

import json
from fractions import Fraction
from pathlib import Path

import pytest

from benchmarks.shortcuts import ADVISED, OTHERS, winning_rules
from gamedrill.commands import guessing
from gamedrill.commands.checking import everything_built_in
from gamedrill.site.authoring.checks import _advice
from generator.assignment.reading import parse_assignment
from generator.issuing.rank_rules import Rank, Rule, best_rule, hits, rules_that_pick
from generator.issuing.trials import Trial
from generator.stream import Stream
from solver.formats.json_games import game_to_json
from solver.strategic.game import Game
from tests.built_in import bank_named
from tests.support import HEAD, run

FLATTEST = "each player takes the strategy with the lowest range of payoffs"


def text_of(family, **options):
    settings = "".join(f"{name} = {json.dumps(value)}\n" for name, value in options.items())
    return f'{HEAD}[[problem]]\nid = "p"\nfamily = "{family}"\n{settings}'


def problem_of(family, **options):
    return parse_assignment(text_of(family, **options), Path()).problems[0]


def ranked(problem, seeds):
    trials = [Trial(seed) for seed in range(seeds)]
    for trial in trials:
        trial.try_ranking(problem)
    return trials


def test_each_measure_ranks_a_players_own_payoffs():
    game = Game.numbered(((9, 0, 0), (4, 4, 4), (1, 5, 7)))
    rules = rules_that_pick(game, [(1, 0)])
    assert {str(rule.row) for rule in rules if rule.row.end == "highest"} == {
        "the second-highest sum of payoffs",
        "the third-highest largest payoff",
        "the third-highest range of payoffs",
        "the second-highest median payoff",
    }
    # The column player gets -9, -4 and -1 in the first column.
    assert Rule(Rank(0, "lowest", "range of payoffs"), Rank(0, "lowest", "sum of payoffs")) in rules


def test_a_rule_is_scored_on_games_that_did_not_choose_it():
    game = Game.numbered(((9, 5), (1, 0)))
    best = best_rule([(game, [(0, 0)])] * 4 + [(game, [(0, 0)])] + [(game, [(1, 1)])] * 3)
    assert (best.rate, best.games) == (Fraction(1, 4), 4)
    assert best_rule([(game, []), (game, [(0, 0)])]) is None


@pytest.mark.parametrize(("family", "options", "with_order"), ADVISED + OTHERS)
def test_check_and_the_benchmark_find_the_same_rules(family, options, with_order):
    names = {"sum of payoffs": "sum", "range of payoffs": "range", "median payoff": "median"}
    problem = problem_of(family, **options)

    def as_in_the_benchmark(game, cells):
        rules = (rule for rule in rules_that_pick(game, cells) if rule.row.end == rule.column.end == "highest")
        return {tuple((names.get(rank.measure, rank.measure), rank.place + 1) for rank in rule) for rule in rules}

    for seed in range(25):
        deal = problem.deal(problem.options(Stream(seed)), Stream(seed))
        game, right_cells, full_marks = hits(deal.problem.game, problem.questions(deal))
        ours = tuple(as_in_the_benchmark(game, cells) for cells in (*right_cells.values(), full_marks))
        assert ours == winning_rules(game_to_json(game), with_order)


def test_check_names_the_best_rule_and_a_remedy(course):
    output = run("check", course.write("hw.toml", text_of("saddle")), "--seeds", 20).stdout
    assert f"of 100 games: {FLATTEST}.\n    Note: more than 15% is too often for an exam. Ask for" in output
    assert "the sizes of the payoffs finds a right cell in " in output


def test_the_site_gives_the_same_advice():
    problem = problem_of("saddle")
    (advice,) = _advice(problem, ranked(problem, 20))
    assert FLATTEST in advice and "row_minima" in advice


def test_a_few_games_are_no_ground_for_advice():
    problem = problem_of("saddle")
    assert not list(guessing.advice(problem, ranked(problem, 5)))


@pytest.mark.parametrize(
    ("family", "before", "remedy"),
    [
        ("dominance", {"parts": ["solution", "payoffs"]}, {"rounds": 5, "parts": ["steps", "solution"]}),
        ("dominance", {"size": "3x3", "rounds": 4}, {"size": "4x4", "rounds": 5}),
        ("saddle", {"parts": ["maximin"]}, {"parts": ["row_minima", "column_maxima", "maximin"]}),
        ("saddle", {}, {"saddles": [0, 1, 2, 3, 4]}),
        ("equilibria", {"size": "3x3", "count": 1}, {"size": "4x4", "count": [1, 2, 3]}),
        ("equilibria", {"size": "3x3", "count": 1}, {"parts": ["best_responses", "equilibria"]}),
    ],
)
def test_following_the_advice_ends_it(family, before, remedy):
    problems = (problem_of(family, **options) for options in (before, before | remedy))
    assert [len(list(guessing.advice(each, ranked(each, 20)))) for each in problems] == [1, 0]


def test_games_that_are_not_drawn_matrices_are_not_searched():
    own = parse_assignment(text_of("saddle") + "game = { row_payoffs = [[1, 2], [0, 3]] }", Path()).problems[0]
    assert [ranked(each, 1)[0].hits for each in (own, problem_of("nim"), problem_of("mixed"))] == [[], [], []]


def test_every_family_can_be_searched():
    problems = next(everything_built_in()).problems
    searched = {problem.family.name for problem in problems if ranked(problem, 1)[0].hits}
    assert {"dominance", "saddle", "equilibria"} <= searched and "evolution" not in searched


@pytest.mark.parametrize("bank", ["midterm", "economics-final"])
def test_the_exams_have_whole_points_and_no_rule_earns_full_marks_often(bank):
    problems = bank_named(bank).problems
    assert all(points == int(points) for problem in problems for points in problem.points.values())
    found = [guessing.best_for_full_marks(ranked(problem, 20)) for problem in problems]
    assert max(best.rate for best in found if best) < guessing.MOST
