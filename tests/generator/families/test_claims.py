"""A solution claims no more than is true, and shows the sums that it relies on."""

import re
from fractions import Fraction

from grader.judges.mistakes import EXPLANATIONS
from tests.generator.families.support import asking, drawn, questions
from tests.generator.families.test_wording import plain_text


def printed(family, options, part, use="solve", seed=0):
    return plain_text(asking(family, drawn(family, options, seed), [part]).prose(use, part))


def test_a_count_of_pure_equilibria_says_that_they_are_pure():
    conclusion = printed("unknowns", {}, "unique").split("So the game has")[1]
    assert conclusion.count("pure equilibri") == conclusion.count("equilibri") > 0


def test_a_pirate_votes_for_any_split_only_in_the_vote_that_saves_that_pirate():
    solution = printed("bargaining", {"kind": "pirates", "tie_passes": False}, "keeps")
    assert "D will vote for any split when there are 3 pirates on board" in solution


def test_a_zero_sum_game_asks_for_the_one_payoff_that_its_key_gives():
    assert "What is Row’s expected payoff" in printed("mixed", {"zero_sum": True}, "payoffs", "ask")


def test_the_expected_payoffs_of_a_tree_are_sums_that_add_up():
    for seed in range(3):
        solution = printed("tree", {"chance": True, "payoffs": "-9..9"}, "payoffs", seed=seed)
        solution = re.sub(r"\\frac\{(\d+)\}\{(\d+)\}", r"\1/\2", solution)
        sums = re.findall(r"gets ([^=A-Z]+\\times[^=A-Z]+) = (\S+)\.", solution)
        assert len(sums) == 2
        for terms, total in sums:
            factors = [[Fraction(x.strip(" ()")) for x in term.split(r"\times")] for term in terms.split("+")]
            assert sum(chance for chance, _ in factors) == 1
            assert sum(chance * payoff for chance, payoff in factors) == Fraction(total)


def test_feedback_on_pareto_optimal_cells_does_not_call_them_equilibria():
    seen = set()
    for seed in range(5):
        question = questions("classify", drawn("classify", seed=seed))["pareto"]
        seen |= {name for name, _ in question.mistaken_answers()}
    assert {"only-one-found", "best-joint-cell"} <= seen
    assert not [name for name in seen if "equilibri" in EXPLANATIONS[name]]
