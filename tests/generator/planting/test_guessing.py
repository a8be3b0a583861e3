"""Skipping the method does little better than a blind guess. The shortcuts are worked out here, not by the families."""

from collections import Counter
from fractions import Fraction
from functools import cache, partial
from itertools import combinations, product
from math import sqrt
from operator import ge

import pytest

from generator.asking import Asking
from generator.catalogue import all_families
from generator.problems.contents import stored
from generator.stream import Stream
from grader.judges.rules import Rules
from grader.marking import Part, Status, mark_parts
from solver.strategic.game import PLAYERS, ROW, Strategy

# Each family at its defaults and as the banks use it: the options, the seeds, and how many answers each part has.
CASES = {
    "tree": ("backward-induction", {}, 150, {"strategies": 32, "path": 6, "payoffs": 16}),
    "threat": ("backward-induction", {"threat": True}, 60, {"strategies": 32, "path": 6, "threat": 32}),
    "centipede": ("backward-induction", {"shape": "centipede"}, 100, {"strategies": 32, "path": 6, "payoffs": 16}),
    "entry": ("backward-induction", {"shape": "entry"}, 150, {"strategies": 3, "path": 2, "payoffs": 16}),
    "tie": ("backward-induction", {"leaves": 5, "ties": True}, 50, {"strategies": 16}),
    # A dominant strategy has its player's best sum, so the answer is in effect which players have one.
    "classify": ("classify", {}, 300, {"dominant": 4, "pareto": 15, "kind": 4}),
    "opposed": ("classify", {"kind": "opposed", "size": "2x3"}, 300, {"dominant": 4, "competitive": 2}),
    "dilemma": ("classify", {"kind": "dilemma"}, 100, {"dominant": 4, "pareto": 4}),
    "construct": ("construct", {}, 80, {"payoffs": 16}),
    "layers": ("knowledge-layers", {}, 80, {"layers": 4, "whose": 2, "ruled_out": 16}),
    "few layers": ("knowledge-layers", {"size": "3x3", "rounds": 4}, 80, {"layers": 4, "whose": 2, "ruled_out": 16}),
    "narrow": ("knowledge-layers", {"size": "2x5"}, 80, {"layers": 2, "whose": 2}),
    "mixed": ("mixed", {}, 150, {"row_mix": 16, "column_mix": 16, "payoffs": 16, "best_response": 2}),
    "pure too": ("mixed", {"pure": True}, 50, {"row_mix": 16, "column_mix": 16, "payoffs": 16}),
    "envelope": ("mixed", {"size": "2x4", "zero_sum": True}, 50, {"row_mix": 16, "column_mix": 16, "value": 16}),
    "square": ("mixed", {"size": "3x3", "zero_sum": True}, 50, {"row_mix": 16, "value": 16, "best_response": 3}),
    "by a mix": ("mixed-dominance", {}, 100, {"dominated": 7, "mix": 16, "rationalizable": 12}),
    "all": ("all-equilibria", {}, 40, {"all_equilibria": 16, "switchers": 16}),
    "in turn": ("timing", {"size": "3x3"}, 40, {"row_first": 9, "column_first": 9}),
    "twice": ("repeated-matrix", {}, 60, {"totals": 16, "perfect": 8, "sustained": 16, "fewest_rounds": 4, "folk": 16}),
    "states": ("stochastic", {}, 40, {"values": 16, "deviators": 4, "equilibria": 4}),
    "parameter": ("parameter", {}, 40, {"equilibrium": 16, "dominated": 16}),
    "unknowns": ("unknowns", {}, 30, {"unique": 16, "mix_formula": 16, "payoff_formula": 16}),
    "cartel": ("oligopoly", {"cartel": True}, 30, {"equilibrium": 11, "price": 16, "matrix": 11, "discount": 11}),
    "private cost": ("oligopoly", {"costs": "private"}, 30, {"uninformed": 16, "types": 16}),
    "three": ("three-player", {}, 300, {"equilibria": 16}),
    "form": ("tree-matrix", {}, 100, {"matrix": 16, "subgames": 2}),
    "counts": ("tree-matrix", {"moves": 6}, 80, {"row_count": 12, "column_count": 12, "subgames": 4}),
    "back": ("tree-matrix", {"given": "matrix"}, 50, {"leaves": 16}),
    "opponents": (
        "opponent-models",
        {},
        60,
        {"random_plan": 4, "worst_plan": 4, "worst_payoff": 8, "random_range": 8},
    ),
    "rational": ("rational-play", {}, 60, {"irrational": 16, "cautious": 16}),
    "rounds": ("rational-play", {"competitive": True, "leaves": 8}, 40, {"weak_rounds": 3}),
    "types": ("bayesian", {}, 50, {"responses": 8, "alone": 12, "equilibria": 8, "priors": 8}),
    "mediator": ("correlated", {}, 100, {"belief": 8, "obey": 16, "disobey": 16, "disobeyed": 8, "payoffs": 16}),
    "graph": ("graph-games", {}, 40, {"region": 16, "moves": 16, "circle_strategy": 4, "square_strategy": 4}),
    "weak": ("weak-dominance", {}, 80, {"strictly_dominated": 7, "weakly_dominated": 9, "order": 16, "lost": 9}),
}


@cache
def sample(case):
    """What each seed draws, with its questions."""
    name, given, seeds, _ = CASES[case]
    family = all_families()[name]
    (options,) = family.combinations(family.choices(given))
    draws = [family.draw(options, Stream("guessing", case, seed)) for seed in range(seeds)]
    return [(stored(drawn), Asking(family, drawn).questions()) for drawn in draws]


def assert_like_a_guess(hits, answers):
    """The bounds are widened by two standard errors. With two answers, failing too often is a clue as well."""
    most = 0.15 if answers >= 16 else 0.65 if answers == 2 else 1 / answers + 0.1
    most += 2 * sqrt(most * (1 - most) / len(hits))
    assert (1 - most) * (answers == 2) <= sum(hits) / len(hits) <= most


def is_right(question, text):
    return mark_parts([Part("p.a", "a", question, 1, Rules())], {"p.a": text})["p.a"].status is Status.CORRECT


def best(worths):
    return worths.index(max(worths))


def by_sums(game, players=PLAYERS):
    """The strategies, the lowest sum first."""
    strategies = [strategy for player in players for strategy in game.strategies(player)]
    return sorted(strategies, key=lambda s: sum(game.tables[s.player][s.position]))


def each_players(game, place):
    return {by_sums(game, [player])[place] for player in PLAYERS}


def best_cells(game, count):
    return set(sorted(game.cells, key=lambda cell: -sum(game.payoffs(cell)))[:count])


def hoped_for(node):
    """The leaf that is reached if each player heads for her largest payoff."""
    if node.payoffs:
        return node.payoffs
    hopes = [max(n.payoffs[node.player] for n in child.walk() if n.payoffs) for child in node.children]
    return hoped_for(node.children[best(hopes)])


def by_averages(node):
    """The leaf that is reached if each player takes the branch with her best average."""
    if node.payoffs:
        return node.payoffs
    branches = [[n.payoffs[node.player] for n in child.walk() if n.payoffs] for child in node.children]
    return by_averages(node.children[best([Fraction(sum(own), len(own)) for own in branches])])


def starred(game, times):
    """What is left after deleting, that many times, whatever is a best response to no pure strategy."""
    left = [range(len(table)) for table in game.tables]
    for _ in range(times):
        left = [
            {i for j in left[1 - p] for i in left[p] if table[i][j] == max(table[k][j] for k in left[p])}
            for p, table in enumerate(game.tables)
        ]
    return {Strategy(player, i) for player in PLAYERS for i in left[player]}


def mixes_by_sums(share, game, question):
    """Whether that share on the other strategy with the largest sum, and the rest on the next, dominates."""
    lines = list(game.tables[question.player])
    own = lines.pop(question.targets[0])
    *_, second, first = sorted(lines, key=sum)
    return all(share * x + (1 - share) * y > z for x, y, z in zip(first, second, own, strict=True))


def rank(drawn):
    return by_sums(drawn.game, [drawn.target.player]).index(drawn.target)


def ignores(ignored, game, question):
    def is_stable(profile, player):
        other = tuple(1 - i if p == player else i for p, i in enumerate(profile))
        return game.payoff(player, profile) >= game.payoff(player, other)

    return set(question.key) == {c for c in game.outcomes if all(is_stable(c, p) for p in {0, 1, 2} - {ignored})}


def equilibria(game):
    """The worst joint payoff first."""
    rows, cols = game.tables
    found = [(i, j) for i, j in game.cells if all(rows[i][j] >= row[j] for row in rows)]
    found = [(i, j) for i, j in found if all(cols[j][i] >= col[i] for col in cols)]
    return sorted(found, key=lambda cell: sum(game.payoffs(cell)))


def is_lost_at_once(game, cell):
    owns = [(table[i], table) for table, i in zip(game.tables, cell, strict=True)]
    return any(line != own and all(map(ge, line, own)) for own, table in owns for line in table)


def is_rescaled(drawn, player):
    old, new = ([game.payoff(player, cell) for cell in game.cells] for game in (drawn.game, drawn.twin))
    points = combinations(zip(old, new, strict=True), 3)
    return all((b - a) * (z - x) == (c - a) * (y - x) for (a, x), (b, y), (c, z) in points)


def best_profiles(game, worth, count=2):
    return set(sorted(game.outcomes, key=lambda p: -worth([game.payoff(player, p) for player in range(3)]))[:count])


def is_below_halves(game, strategy):
    lines = game.tables[strategy.player]
    own = lines[strategy.position]
    return any(all(x + y > 2 * z for x, y, z in zip(*two, own, strict=True)) for two in combinations(lines, 2))


def fills(puzzle, question, is_high):
    values = (20 if is_high(player, cell) else -20 for player, cell in puzzle.blanks)
    return is_right(question, "; ".join(f"{letter}: {value}" for letter, value in zip("abcd", values, strict=True)))


def responds(worths, question):
    return question.key == (Strategy(ROW, best(worths)),)


def midway(rows):
    return Fraction(max(map(min, rows)) + min(map(max, zip(*rows, strict=True))), 2)


def actions(tree, player):
    return sum(len(node.actions) for node in tree.infosets.values() if node.player == player)


LEAVES = {
    "best joint payoff": lambda tree, q: max(tree.leaves, key=sum) in q.keys,
    "row player's largest payoff": lambda tree, q: max(tree.leaves) in q.keys,
    "column player's largest payoff": lambda tree, q: max(tree.leaves, key=lambda leaf: leaf[1]) in q.keys,
    "each heads for her largest payoff": lambda tree, q: hoped_for(tree.root) in q.keys,
    "the first leaf": lambda tree, q: tree.leaves[0] in q.keys,
    "the last leaf": lambda tree, q: tree.leaves[-1] in q.keys,
}
CAUTIOUS = {
    "best minimum payoff": lambda tree, q: max(tree.leaves, key=lambda leaf: (min(leaf), sum(leaf))) in q.keys,
    "best average branch": lambda tree, q: by_averages(tree.root) in q.keys,
}
RANKS = {
    "rank among its owner's": lambda d, q: q.key == rank(d),
    "one more than its rank": lambda d, q: q.key == rank(d) + 1,
    "its rank, stretched": lambda d, q: q.key == (0, 2, 3, 3)[rank(d)],
}
RESPONSES = {
    "best sum": lambda d, q: responds([sum(row) for row in d.game.row_payoffs], q),
    "largest payoff": lambda d, q: responds([max(row) for row in d.game.row_payoffs], q),
    "likeliest column": lambda d, q: responds([row[best(d.given)] for row in d.game.row_payoffs], q),
}
WHOSE = {
    "the target's owner": lambda d, q: q.key == ("Row", "Column")[d.target.player],
    "the lowest sum's owner": lambda d, q: q.key == ("Row", "Column")[by_sums(d.game)[0].player],
}
LOWEST = {"lowest sums": lambda d, q: set(q.key) == set(by_sums(d.game)[: len(q.key)])}
# The case, the part, how many answers a student picks from, and whether each shortcut finds the key.
SHORTCUTS = [
    *((case, "payoffs", 6, LEAVES | CAUTIOUS) for case in ("tree", "threat", "centipede")),
    ("entry", "payoffs", 2, LEAVES | CAUTIOUS),
    ("classify", "dominant", 4, {"best sums": lambda d, q: set(q.key) == each_players(d.game, -1)}),
    ("classify", "pareto", 15, {"best joint cell": lambda d, q: set(q.key) == best_cells(d.game, 1)}),
    # In chicken this is a theorem, so it gets more room.
    ("classify", "pareto", 5, {"all but the worst": lambda d, q: set(q.key) == best_cells(d.game, 3)}),
    (
        "opposed",
        "competitive",
        2,
        {"one sum": lambda d, q: (len({sum(d.game.payoffs(c)) for c in d.game.cells}) == 1) == (q.key == "yes")},
    ),
    (
        "construct",
        "payoffs",
        16,
        {
            "all high": lambda d, q: fills(d, q, lambda player, cell: True),
            "all low": lambda d, q: fills(d, q, lambda player, cell: False),
            "high at the target": lambda d, q: fills(d, q, lambda player, cell: cell == d.cell),
            "high in its lines": lambda d, q: fills(d, q, lambda player, cell: cell[player] == d.cell[player]),
        },
    ),
    *((case, "whose", 2, WHOSE) for case in ("layers", "few layers", "narrow")),
    *((case, "layers", 4, RANKS) for case in ("layers", "few layers")),
    *((case, "ruled_out", 16, LOWEST) for case in ("layers", "few layers")),
    ("mixed", "best_response", 2, RESPONSES),
    ("square", "best_response", 3, RESPONSES),
    ("square", "value", 16, {"midway": lambda d, q: q.key == midway(d.game.row_payoffs)}),
    ("by a mix", "dominated", 3, {"its player's lowest sum": lambda game, q: q.key[0] in each_players(game, 0)}),
    ("by a mix", "dominated", 16, {"half and half": lambda game, q: is_below_halves(game, q.key[0])}),
    (
        "by a mix",
        "rationalizable",
        12,
        {
            "lowest sums go": lambda game, q: set(q.key) == set(by_sums(game)) - each_players(game, 0),
            "pure responses only": lambda game, q: set(q.key) == starred(game, 7),
        },
    ),
    ("by a mix", "dominated", 16, {"unstarred": lambda game, q: set(q.key) == set(by_sums(game)) - starred(game, 1)}),
    ("by a mix", "mix", 16, {f"{n}/12": partial(mixes_by_sums, Fraction(n, 12)) for n in (3, 4, 6, 8, 9)}),
    ("three", "equilibria", 16, {f"ignoring player {player}": partial(ignores, player) for player in range(3)}),
    (
        "three",
        "equilibria",
        16,
        {
            "best joint payoffs": lambda game, q: set(q.key) == best_profiles(game, sum),
            "best worst payoffs": lambda game, q: set(q.key) == best_profiles(game, min),
        },
    ),
    ("three", "equilibria", 4, {"one by joint payoff": lambda game, q: best_profiles(game, sum, 1) <= set(q.key)}),
    ("counts", "row_count", 12, {"actions added": lambda d, q: q.key == actions(d.tree, ROW)}),
    ("weak", "strictly_dominated", 7, {"lowest sum": lambda game, q: list(q.key) == by_sums(game)[:1]}),
    ("weak", "weakly_dominated", 9, {"lowest sums": lambda game, q: set(q.key) == each_players(game, 0)}),
    (
        "weak",
        "lost",
        9,
        {
            "best joint cell": lambda game, q: set(q.key) == best_cells(game, 1),
            "round 1 only": lambda game, q: set(q.key) == {c for c in equilibria(game) if is_lost_at_once(game, c)},
            "all but the best": lambda game, q: set(q.key) == set(equilibria(game)[:-1]),
            "the worst": lambda game, q: set(q.key) == set(equilibria(game)[:1]),
            "every equilibrium": lambda game, q: set(q.key) == set(equilibria(game)),
        },
    ),
]
PARTS = [(case, part, answers) for case, (*_, parts) in CASES.items() for part, answers in parts.items()]


@pytest.mark.parametrize(("case", "part", "answers"), PARTS)
def test_no_fixed_answer_or_named_mistake_beats_a_guess(case, part, answers):
    questions = [asked[part] for _, asked in sample(case)]
    ((commonest, _),) = Counter(question.model_answer for question in questions).most_common(1)
    assert_like_a_guess([question.model_answer == commonest for question in questions], answers)
    if answers > 2:
        mistaken = [{name for name, text in q.mistaken_answers() if text == q.model_answer} for q in questions]
        for name in set().union(*mistaken):
            assert_like_a_guess([name in lucky for lucky in mistaken], answers)


@pytest.mark.parametrize(
    ("case", "part", "answers", "works"),
    [
        pytest.param(case, part, answers, works, id=f"{case}-{part}-{name}")
        for case, part, answers, shortcuts in SHORTCUTS
        for name, works in shortcuts.items()
    ],
)
def test_no_shortcut_beats_a_guess(case, part, answers, works):
    assert_like_a_guess([works(drawn, asked[part]) for drawn, asked in sample(case)], answers)


@pytest.mark.parametrize("case", CASES)
def test_a_family_reports_shortcuts_for_its_own_parts_and_its_difficulty(case):
    family = all_families()[CASES[case][0]]
    for drawn, _ in sample(case)[:10]:
        assert set() < family.restored(drawn).shortcuts().keys() <= family.parts.keys()
        assert min(family.restored(drawn).difficulty().values()) > 0


@pytest.mark.parametrize("case", ["classify", "opposed"])
def test_a_second_game_is_the_same_or_differs_for_either_player_a_third_of_the_time_each(case):
    """Then "no" and checking either player alone are each right two times in three, the least that all can be."""
    found = [tuple(is_rescaled(drawn, player) for player in PLAYERS) for drawn, _ in sample(case)]
    assert [asked["same"].key == "yes" for _, asked in sample(case)] == list(map(all, found))
    for rescaled in ((True, True), (True, False), (False, True)):
        assert found.count(rescaled) / len(found) == pytest.approx(1 / 3, abs=0.07)


def test_three_players_can_have_any_two_equilibria_that_share_no_line():
    profiles = product(range(2), repeat=3)
    pairs = {(a, b) for a, b in combinations(profiles, 2) if sum(x != y for x, y in zip(a, b, strict=True)) > 1}
    assert {asked["equilibria"].key for _, asked in sample("three")} == pairs
