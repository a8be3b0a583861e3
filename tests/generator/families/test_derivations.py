"""The sums that worked solutions print are right, and they lead to the key."""

import random
import re
from fractions import Fraction
from itertools import pairwise, product

import pytest

from generator.families.combinatorial import hex as hex_family
from generator.prose.equations import Elimination, Equation
from generator.prose.mix_working import Region, obstacle
from inputs.errors import InputError
from solver.combinatorial.hex import Hex
from solver.combinatorial.hex_lines import shortest_win
from solver.extensive.poker import Decision
from solver.formulas.equality import value_at
from solver.formulas.grammar import expression
from solver.formulas.tree import names_in
from solver.strategic.mixes import dot
from tests.generator.families.strategic.test_solutions import matrix, sheet, text_of
from tests.generator.families.support import asking, drawn
from tests.generator.families.test_wording import problem_of, spans_in

LONG_FAILURES, LONG_DEFENCE = "B.WB .... BW.. ..W.", "B... W... W... .WBB"


def formula_of(tex):
    text = re.sub(r"\\left|\\right", "", tex).replace(r"\ell", "l").replace("[", "(").replace("]", ")")
    text = re.sub(r"\^\{(\d+)\}", r"^\1", re.sub(r"\\cdot|\\times", "*", text).replace(r"\div", "/"))
    while r"\frac" in text:
        text = re.sub(r"\\frac\{([^{}]*)\}\{([^{}]*)\}", r"((\1)/(\2))", text)
    return expression(text)


def chains_in(prose):
    """Give the sides of each printed equation."""
    equations = (span.text for span in spans_in(prose) if span.kind == "maths" and " = " in span.text)
    return [list(map(formula_of, each.split(" = "))) for each in equations]


def sums_in(prose):
    """Check every equation between numbers, and give the results."""
    pairs = [pair for chain in chains_in(prose) for pair in pairwise(chain) if not any(map(names_in, pair))]
    assert all(value_at(left, {}) == value_at(right, {}) for left, right in pairs), text_of(prose)
    return [value_at(right, {}) for _, right in pairs]


def solved(name, options, seed, part):
    asked = asking(name, drawn(name, options, seed), [part])
    return asked.problem, asked.prose("solve", part)


def test_poker_adds_up_each_action_against_each_card():
    for seed in range(5):
        hand, solution = solved("poker", {}, seed, "values")
        game = hand.game
        assert tuple(sums_in(solution)[-3::2]) == game.counterfactual_values(hand.update.decision)
        for decision in map(Decision._make, product((0, 1), game.cards, (False, True))):
            for term in game.terms(decision):
                after = game.endings_after(decision, term.other)
                assert tuple(sum(each.chance * each.payoff for each in endings) for endings in after) == term.payoffs


@pytest.mark.parametrize("options", [{"used": 1}, {"used": 2}, {"used": 3}, {"network": "parallel", "roads": 3}])
def test_traffic_substitutes_its_flows_into_every_route(options):
    for seed in range(3):
        part = "flow" if "network" in options else "new_flow"
        problem, solution = solved("traffic", options, seed, part)
        network, count = problem.network, len(problem.network.routes)
        assert sums_in(solution)[-count:] == network.times(network.equilibrium)
        assert sums_in(solved("traffic", options, seed, "best_time")[1])[-1] == network.best_time


def test_traffic_shows_why_a_road_is_not_used():
    options = {"network": "parallel", "times": "43 + x/5; 3 + x/2; 31 + x/5", "drivers": 70}
    text = text_of(solved("traffic", options, 0, "flow")[1])
    assert r"so a = -\frac{175}{6}" in text and "This gives 7b = 420. So b = 60. Then c = 70 - 60 = 10." in text


@pytest.mark.parametrize("options", [{}, {"kind": "prices", "capacity": True}, {"kind": "efforts"}])
def test_a_continuous_game_puts_its_choices_into_the_payoffs(options):
    problem, solution = solved("continuous", options, 0, "payoffs")
    point = problem.equilibria.single
    assert sums_in(solution)[-3:] == [point[1], *problem.game.payoffs_at(point)]
    values = dict(zip(problem.game.letters, point, strict=True))
    assert all(len({value_at(side, values) for side in chain}) == 1 for chain in chains_in(solution)[-6:])
    for part, reached in (("leader_payoffs", problem.led.single), ("deviation_payoffs", problem.deviated)):
        assert tuple(sums_in(solved("continuous", options, 0, part)[1])[-2:]) == problem.game.payoffs_at(reached)


@pytest.mark.parametrize(
    ("payoff", "top", "verdict"),
    [("2y*sqrt(x) - y^2", r"\sqrt{x}", "always allowed"), ("-(y + sqrt(x) + 1)^2", r"-1 - \sqrt{x}", "never inside")],
)
def test_a_first_order_condition_has_no_false_root(payoff, top, verdict):
    game = {"players": ["A", "B"], "choices": ["x >= 0", "y >= 0"], "payoffs": ["2x - x^2", payoff]}
    text = text_of(sheet("continuous", game, "equilibrium").prose("solve", "equilibrium"))
    assert f"gives y = {top}. The second" in text and f"value of y is {verdict}" in text


def test_each_step_of_an_elimination_is_what_it_says():
    chance, unique = random.Random(1), 0
    for count in [1, 2, 3, 4, 5] * 20:
        answer = [Fraction(chance.randint(-5, 5), 3) for _ in range(count)]
        rows = [tuple(Fraction(chance.randint(-2, 2), chance.randint(1, 2)) for _ in answer) for _ in answer]
        working = Elimination([Equation(row, dot(row, answer)) for row in rows], "abcde"[:count])
        numbers = {n: (*each.factors, each.total) for n, each in working.equations.items()}
        for _, ((a, one), (b, other)), divisor, new in working.removals:
            added = [a * x + b * y for x, y in zip(numbers[one], numbers[other], strict=True)]
            assert added == [divisor * x for x in numbers[new]]
        assert all(x.denominator == 1 for each in numbers.values() for x in each)
        assert working.values in ([], answer) and not working.is_impossible
        unique += bool(working.values)
    assert 60 < unique < 100
    assert Elimination([Equation((1, 1), 1), Equation((2, 2), 3)], "ab").is_impossible


def mixed_solution(game, part="row_mix"):
    return text_of(sheet("mixed", game, part).prose("solve", part)).replace("\xa0", " ")


def test_a_mix_of_four_is_found_by_elimination():
    text = mixed_solution({"row_payoffs": [[5, 0, 1, 2], [0, 4, 2, 1], [1, 2, 6, 0], [2, 1, 0, 7]]})
    assert "2 times equation (2) from equation (1), and divide by 3. This gives equation (4): p_2 + 4p_3 = 1." in text
    assert r"becomes p_2 + 4 \cdot \frac{7}{46} = 1, so p_2 = \frac{9}{23}" in text
    assert r"p_4 = 1 - p_1 - p_2 - p_3 = \frac{13}{92}" in text


def test_a_solution_says_why_some_strategies_are_not_played():
    assert "R3 is dominated by R2" in mixed_solution({"row_payoffs": [[9, 0, 10], [0, 6, 7], [-1, 2, 2]]})
    text = mixed_solution({"row_payoffs": [[9, 0, 8], [-1, -1, 0], [0, 6, 1]]})
    assert "Row has only two strategies left" in text and "in which Column plays C1 and C2." in text
    assert "Row expects a best response, and so chooses a highest point" in text
    assert "Only one cell is left" in mixed_solution({"row_payoffs": [[3, 5], [1, 2]]})
    assert "are not all positive" in mixed_solution({"row_payoffs": [[9, 0, 8], [0, 6, 1], [2, 2, 2]]})


def test_a_mix_that_is_asked_alone_is_checked_for_both_players():
    game = {"row_payoffs": [[9, 0, 8], [0, 6, 1], [2, 2, 2]]}
    assert "and R3 gives 2. So Row cannot do better than R1 or R2." in mixed_solution(game)
    assert "R3 gives" not in text_of(sheet("mixed", game, "row_mix", "column_mix").prose("solve", "row_mix"))


def test_each_mixed_equilibrium_is_compared_with_the_strategies_that_it_leaves_out():
    asked = sheet("all-equilibria", {"row_payoffs": [[9, 0, 8], [0, 6, 1], [2, 2, 2]]}, "all_equilibria")
    text = text_of(asked.prose("solve", "all_equilibria"))
    assert "Row then gets 18/5, and would get 2 from R3." in text
    assert "Column then gets -18/5, and would get -19/5 from C3." in text


def test_a_mix_that_no_equation_fixes_gets_its_range():
    assert r"\frac{1}{4} \le p \le 1" in mixed_solution(matrix([[1, 0], [1, 2]], [[3, 0], [0, 1]]))


def test_the_probabilities_that_are_derived_are_those_of_the_key():
    chance, checked = random.Random(2), 0
    for rows, cols in [(2, 3), (3, 3), (3, 4), (4, 4)] * 8:
        game = matrix(*([[chance.randint(0, 4) for _ in range(cols)] for _ in range(rows)] for _ in range(2)))
        asked = sheet("mixed", game, "row_mix")
        mix, text = asked.problem.solution.mixes[0], text_of(asked.prose("solve", "row_mix"))
        shares = [share for share in mix if share]
        found = re.findall(
            r"(?:[Ss]o|,|is|found|and) p(?:_(\d))? = (?:1 - [-p_\d ]+ = )?([\\\w{}]+)[.,]",
            text.split("choice that works")[-1],
        )
        assert bool(found) == (len(shares) > 1)
        for place, value in found:
            checked += 1
            assert value_at(formula_of(value), {}) == (mix[int(place) - 1] if place else shares[0])
    assert checked > 20


def test_a_region_holds_exactly_the_mixes_of_three_that_dominate():
    chance, regions, grid = random.Random(3), 0, [Fraction(n, 7) for n in range(1, 7)]
    for _ in range(60):
        lines = [[chance.randint(0, 9) for _ in range(3)] for _ in range(3)]
        mixes = [(x, y, 1 - x - y) for x, y in product(grid, grid) if x + y < 1]
        winners = [mix for mix in mixes if all(dot(mix, line) > 4 for line in lines)]
        if winners:
            regions += 1
            region = Region.beating(lines, [4] * 3)
            low, high = region.first_ends
            ends = {x: region.second_ends(x) for x in grid if low < x < high}
            assert all(bottom < top for bottom, top in ends.values())
            assert winners == [(x, y, z) for x, y, z in mixes if x in ends and ends[x][0] < y < ends[x][1]]
    assert regions > 10


def test_a_dominating_mix_of_three_is_derived_from_its_inequalities():
    game = matrix([[7, 0, 1], [0, 7, 0], [1, 0, 8], [2, 2, 2]], [[1, 0, 0], [0, 1, 0], [0, 0, 1], [0, 0, 0]])
    text = text_of(sheet("mixed-dominance", game, "mix").prose("solve", "mix"))
    assert "Neither R1 nor R2 does better than R4 against C3." in text
    assert r"\frac{3}{14} < p_{1} < \frac{26}{49}" in text and r"\frac{2}{7} < p_{2} < \frac{11}{24}" in text
    assert obstacle([[4, 0, 3], [0, 4, 3]], 2, (0, 1)) == {0: (Fraction(3, 4), True), 1: (Fraction(1, 4), False)}


def holds(win, position):
    """Play a win out against every move of the opponent."""
    winner, after = position.mover, position.after(win.move)
    if not win.answers:
        free = {cell for pair in win.pairs for cell in pair} <= set(after.free)
        return free and all(after.joins(winner, *cells) for cells in product(*win.pairs))
    by_cell = {cell: answer for cells, answer in win.answers for cell in cells}
    return all(holds(by_cell.get(cell, win.answers[-1][1]), after.after(cell)) for cell in after.free)


@pytest.mark.parametrize("board", [LONG_FAILURES, LONG_DEFENCE])
def test_a_long_win_in_hex_is_played_out(board, monkeypatch):
    problem, solution = solved("hex", {"board": board}, 0, "move")
    position = Hex(tuple(board.split()))
    replies = [each for each in position.moves().values() if each.winning_moves()]
    wins = [(shortest_win(each), each) for each in [position] * bool(position.winning_moves()) + replies]
    assert any(win.answers for win, _ in wins) and all(holds(*each) for each in wins)
    assert "play goes on as follows" in text_of(solution) and problem.position == position
    monkeypatch.setattr(hex_family, "MOST_LINES", 1)
    assert "too many to print" in text_of(solved("hex", {"board": board}, 0, "move")[1])


@pytest.mark.parametrize("part", ["match", "tournament"])
def test_a_repeated_dilemma_is_not_asked_for_its_kind_beside_a_part_that_tells_it(part):
    with pytest.raises(InputError, match=f'"{part}" would give away the answer to "kind"'):
        problem_of("repeated", {"entrants": 3, "parts": [part, "kind"]})
