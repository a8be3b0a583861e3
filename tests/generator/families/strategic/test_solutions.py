"""Worked solutions derive what they use, and statements define only what their parts need."""

from fractions import Fraction
from itertools import combinations

import pytest

from generator.asking import Asking
from generator.catalogue import family_named
from generator.prose.mix_working import simplest_dominator
from generator.prose.templating import Templates
from generator.stream import Stream
from grader.issued.prose import Beside, Items, Paragraph
from solver.strategic.mixes import dot, payoffs_against, support
from tests.support import drawn_from, random_games


def text_of(prose):
    """Give prose as text, with a line for each paragraph and each item."""
    lines = []
    for block in prose:
        if isinstance(block, Paragraph):
            lines.append("".join(span.text for span in block.spans))
        elif isinstance(block, Items):
            lines += map(text_of, block.items)
        elif isinstance(block, Beside):
            lines.append(text_of(block.prose))
    return "\n".join(lines)


def sheet(family, game, *parts):
    return Asking(family_named(family), drawn_from(game, family), templates=Templates({}), parts=parts)


def matrix(row_payoffs, col_payoffs):
    rows, cols = [f"R{i + 1}" for i in range(len(row_payoffs))], [f"C{j + 1}" for j in range(len(row_payoffs[0]))]
    return {"rows": rows, "cols": cols, "row_payoffs": row_payoffs, "col_payoffs": col_payoffs}


def test_a_linear_change_is_defined_only_if_a_part_uses_it():
    game = matrix([[3, 0], [5, 1]], [[3, 5], [0, 1]])
    assert "linear change" not in text_of(sheet("classify", game, "dominant", "pareto").statement())
    assert "linear change" in text_of(sheet("classify", game, "same").statement())


def test_a_dominating_mix_is_derived_from_its_inequalities():
    game = matrix([[9, 0], [2, 2], [0, 6]], [[1, 0], [0, 1], [0, 1]])
    steps = text_of(sheet("mixed-dominance", game, "mix").prose("solve", "mix"))
    assert r"9p > 2. This means that p > \frac{2}{9}" in steps
    assert r"\frac{2}{9} < p < \frac{2}{3}. One such value is p = \frac{1}{2}" in steps


def test_three_strategies_are_mixed_only_if_two_will_not_do():
    lines, known = [[7, 0, 0, 2], [0, 7, 0, 2], [0, 0, 8, 2]], (Fraction(8, 23), Fraction(8, 23), Fraction(7, 23), 0)
    assert simplest_dominator(lines, 3, known) == (Fraction(1, 3),) * 3 + (0,)
    game = matrix([[7, 0, 0], [0, 7, 0], [0, 0, 8], [2, 2, 2]], [[1, 0, 0], [0, 1, 0], [0, 0, 1], [0, 0, 0]])
    assert "No mix of only two" in text_of(sheet("mixed-dominance", game, "mix").prose("solve", "mix"))


def test_the_mixes_in_a_solution_are_right_and_no_pair_is_simpler():
    kind, mixes = family_named("mixed-dominance").kind, 0
    for game in random_games(150):
        problem = kind(game)
        for own, belief in problem.beliefs.items():
            payoffs = payoffs_against(game, own.player, belief)
            assert sum(belief) == 1 and payoffs[own.position] == max(payoffs)
        for number, derivations in enumerate(problem.derivations):
            for step, replies, *_ in derivations:
                player, target = step.strategy
                lines = [[own[reply.position] for own in game.tables[player]] for reply in replies]
                assert sum(step.shares) == 1 and all(dot(step.shares, line) > line[target] for line in lines)
                if number == 0 and len(support(step.shares)) > 1 and step.strategy not in list(problem.targets)[:1]:
                    mixes += 1
                    assert not any(
                        all(k * line[a] + (n - k) * line[b] > n * line[target] for line in lines)
                        for n in range(1, max(share.denominator for share in step.shares))
                        for k in range(n + 1)
                        for a, b in combinations(range(len(step.shares)), 2)
                    )
    assert mixes > 1


def test_backward_induction_has_a_step_for_each_node_and_names_a_tie():
    tree = {"tree": "Row\n Out: 1, 5\n In: Column\n  Fight: 0, 2\n  Share: 3, 2"}
    solution = sheet("backward-induction", tree, "strategies").prose("solve", "strategies")
    first = next(block for block in solution if isinstance(block, Items))
    assert first.start == 1 and len(first.items) == 3
    assert "This is a tie: Fight and Share are equally good." in text_of(first.items[0])
    assert "tie" not in text_of(first.items[1])
    assert "form the subgame-perfect equilibrium (" in text_of(first.items[2])


def test_the_solution_checks_the_mix_that_is_given_as_the_answer():
    family, sizes = family_named("mixed-dominance"), set()
    # For these seeds, the answer is not the simplest mix.
    for seed in (2, 9, 14, 24, 27, 31, 34):
        problem = family.draw(family.defaults, Stream(seed))
        target, key = next(iter(problem.targets.items()))
        (derived,) = (each.step.shares for each in problem.derivations[0] if each.step.strategy == target)
        sizes.add(len(support(key)))
        if len(support(key)) == 2:
            assert derived == key
        else:
            text = text_of(Asking(family, problem, templates=Templates({}), parts=["mix"]).prose("solve", "mix"))
            assert all(f"with probability {share}" in text for share in key if share)
    assert sizes == {2, 3}


ENTRY = {"tree": "Row\n Out: 1, 5\n In: Column\n  Fight: 0, 0\n  Share: 3, 2"}
SOLVABLE = matrix([[3, 0], [5, 1]], [[3, 5], [0, 1]])
PENNIES = matrix([[2, 0], [0, 1]], [[0, 1], [3, 0]])


@pytest.mark.parametrize(
    ("family", "game", "parts", "working"),
    [
        ("dominance", SOLVABLE, ("payoffs", "solution", "steps", "order"), "Round 1."),
        ("equilibria", SOLVABLE, ("equilibria", "best_responses"), "Step 1."),
        ("mixed", PENNIES, ("payoffs", "row_mix"), "Let Row play R1"),
        ("backward-induction", ENTRY, ("payoffs", "path", "perfect", "strategies"), "0 from Fight"),
    ],
)
def test_the_working_is_shown_once_and_in_the_first_part(family, game, parts, working):
    for order in (parts, parts[::-1]):
        asking = sheet(family, game, *order)
        first, *later = (text_of(asking.prose("solve", part)) for part in order)
        assert working in first and not any(working in each for each in later)


def test_no_prompt_tells_how_many_subgame_perfect_equilibria_are_to_be_found():
    assert "in the subgame" in text_of(sheet("backward-induction", ENTRY, "path").prose("ask", "path"))
    assert "in a subgame" in text_of(sheet("backward-induction", ENTRY, "perfect", "path").prose("ask", "path"))


@pytest.mark.parametrize(
    ("family", "game", "without", "needing", "words"),
    [
        ("weak-dominance", SOLVABLE, "strictly_dominated", "order", "weakly"),
        ("mixed", PENNIES, "best_response", "row_mix", "equilibrium"),
        ("tree-matrix", ENTRY, "terminal_nodes", "row_count", "strategy"),
    ],
)
def test_a_statement_leaves_out_what_no_part_needs(family, game, without, needing, words):
    assert words not in text_of(sheet(family, game, without).statement())
    assert words in text_of(sheet(family, game, without, needing).statement())


def test_a_game_without_strict_equilibria_has_its_kind_explained():
    assert "no strict equilibrium" in text_of(sheet("classify", PENNIES, "kind").prose("solve", "kind"))


def test_no_statement_calls_a_game_zero_sum_when_the_sheet_asks_whether_it_is_competitive():
    entries = [[1, 2], [0, 3]]
    assert sheet("matrix", {"row_payoffs": entries}, "competitive").question("competitive") is None
    in_pairs = sheet("matrix", matrix(entries, [[-1, -2], [0, -3]]), "competitive", "maximin")
    for asking in (in_pairs, sheet("classify", {"row_payoffs": entries}, "competitive")):
        assert asking.question("competitive") and "zero-sum" not in text_of(asking.statement())
