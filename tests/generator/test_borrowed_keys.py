"""The keys of borrowed parts on random games, against answers that are worked out here from the definitions."""

from fractions import Fraction
from itertools import combinations, permutations, product
from math import prod

import pytest

from generator.asking import Asking
from generator.catalogue import family_named
from generator.issuing.trials import Trial
from generator.lending import LOANS, lent_problem
from generator.planting.tree_shapes import with_distinct_actions
from generator.prose.templating import Templates
from grader.judges.rules import Rules
from grader.marking import Part
from solver.formats.json_trees import tree_to_json
from solver.strategic.game import Game, transposed
from tests.generator.families.support import mark_of
from tests.solver.extensive.test_trees import random_trees
from tests.support import random_games


def is_feasible(rows):
    """Fourier-Motzkin: whether some x has a . x + c >= 0 for each row (*a, c)."""
    if not rows or len(next(iter(rows))) == 1:
        return all(row[0] >= 0 for row in rows)
    above, below = ([row for row in rows if sign * row[0] > 0] for sign in (1, -1))
    sums = {tuple(x * -b[0] + y * a[0] for x, y in zip(a[1:], b[1:], strict=True)) for a in above for b in below}
    return is_feasible(sums | {row[1:] for row in rows if not row[0]})


class Matrix:
    """A strategy is a pair of a player and a position."""

    def __init__(self, game):
        self.game, self.cells = game, game.cells
        self.all = frozenset((p, i) for p, labels in enumerate((game.rows, game.cols)) for i in range(len(labels)))

    def u(self, player, own, other):
        return self.game.payoff(player, (other, own) if player else (own, other))

    def of(self, player, left=None):
        return sorted(i for p, i in left or self.all if p == player)

    def gains(self, player, better, worse, left):
        return [self.u(player, better, j) - self.u(player, worse, j) for j in self.of(1 - player, left)]

    def strictly(self, left):
        return {(p, i) for p, i in left if any(min(self.gains(p, k, i, left)) > 0 for k in self.of(p, left))}

    def weakly(self, left):
        gains = {(p, i): [self.gains(p, k, i, left) for k in self.of(p, left)] for p, i in left}
        return {own for own in left if any(min(each) >= 0 < max(each) for each in gains[own])}

    def never_best(self, left):
        """These are just the strategies that a mix dominates. A belief's weights are 0 or more, and not all 0."""
        found = set()
        for p, i in left:
            count = len(self.of(1 - p, left))
            weights = {tuple(int(j == k) for j in range(count + 1)) for k in range(count)} | {(*[1] * count, -1)}
            if not is_feasible(weights | {(*self.gains(p, i, k, left), 0) for k in self.of(p, left)}):
                found.add((p, i))
        return found

    def rounds(self, rule):
        left, rounds = self.all, []
        while gone := rule(left):
            left -= gone
            rounds.append(gone)
        return rounds, left

    def endings(self, left, order=()):
        found = {} if self.weakly(left) else {left: order}
        for each in sorted(self.weakly(left)):
            found = self.endings(left - {each}, (*order, each)) | found
        return found

    def is_best(self, player, cell):
        return all(
            self.u(player, cell[player], cell[1 - player]) >= self.u(player, k, cell[1 - player])
            for k in self.of(player)
        )

    def worths(self, player, mix):
        return [sum(share * self.u(player, i, j) for j, share in enumerate(mix)) for i in self.of(player)]


def names(strategies):
    return ", ".join(f"{'RC'[p]}{i + 1}" for p, i in strategies) or "none"


def pairs(cells):
    return ", ".join(f"(R{i + 1}, C{j + 1})" for i, j in cells) or "none"


def is_rescaled(old, new):
    """Whether one positive number turns each difference of old payoffs into that of the new ones."""
    gaps = [(a - b, x - y) for (a, x), (b, y) in combinations(zip(old, new, strict=True), 2)]
    ratios = {Fraction(y) / x if x else -1 for x, y in gaps if x or y}
    return len(ratios) <= 1 and all(ratio > 0 for ratio in ratios)


def deletion_answers(m, lent):
    rounds, left = m.rounds(m.strictly)
    rows, cols = (names((p, i) for i in m.of(p, left)) for p in (0, 1))
    steps, standing = [], m.all
    for p, i in (each for gone in rounds for each in sorted(gone)):
        by = next(k for k in m.of(p, standing) if min(m.gains(p, k, i, standing)) > 0)
        steps.append(f"{names([(p, i)])} is dominated by {names([(p, by)])}")
        standing -= {(p, i)}
    orders = list(m.endings(m.all).values())
    yield from dict.fromkeys(("dominated", "strictly_dominated"), names(m.strictly(m.all))).items()
    yield "order", names(each for gone in rounds for each in gone)
    yield "steps", "; ".join(steps) or "none"
    yield "solution", f"({rows}, {cols})" if len(left) == 2 else f"{{{rows}}} × {{{cols}}}"
    if len(left) == 2:
        yield "payoffs", str(m.game.payoffs((*m.of(0, left), *m.of(1, left))))
    yield "weakly_dominated", names(m.weakly(m.all))
    yield from zip(("weak_order", "other_order"), map(names, orders), strict=False)
    yield "mixed_dominated", names(m.never_best(m.all))
    yield "rationalizable", names(m.rounds(m.never_best)[1])
    if rounds:
        asked = lent("knowledge-layers")
        layers = next(number for number, gone in enumerate(rounds) if asked.target in gone)
        yield "layers", str(layers)
        yield "whose", ("Row", "Column")[(asked.target[0] + layers) % 2]
        yield "ruled_out", names(set().union(*rounds[: asked.known + 1]))


def cell_answers(m, lent):
    game, paid = m.game, {cell: m.game.payoffs(cell) for cell in m.cells}
    stable, kept = [c for c in m.cells if m.is_best(0, c) and m.is_best(1, c)], m.rounds(m.weakly)[1]
    stars = [[(p, c[p]), (1 - p, c[1 - p])] for p in (0, 1) for c in m.cells if m.is_best(p, c)]
    beaten = {
        a
        for a, b in permutations(paid, 2)
        if paid[a] != paid[b] and min(y - x for x, y in zip(paid[a], paid[b], strict=True)) >= 0
    }
    dominant = [(p, i) for p, i in m.all if all(min(m.gains(p, i, k, m.all)) > 0 for k in m.of(p) if k != i)]
    sides, twin = list(zip(*paid.values(), strict=True)), lent("classify").twin
    worths = m.worths(0, lent("mixed").given)
    yield "equilibria", pairs(stable)
    yield "lost", pairs((i, j) for i, j in stable if not {(0, i), (1, j)} <= kept)
    yield "best_responses", "; ".join(f"{names([own])} against {names([given])}" for own, given in stars)
    yield "pareto", pairs(paid.keys() - beaten)
    yield "dominant", names(dominant)
    if not game.single_entry:
        yield "competitive", "yes" if is_rescaled(sides[0], [-x for x in sides[1]]) else "no"
    yield "same", "yes" if all(is_rescaled(sides[p], [twin.payoff(p, c) for c in m.cells]) for p in (0, 1)) else "no"
    yield "best_response", names((0, i) for i, worth in enumerate(worths) if worth == max(worths))
    if not any(map(sum, paid.values())):
        minima, maxima = list(map(min, game.row_payoffs)), list(map(max, *game.row_payoffs))
        yield from zip(("row_minima", "column_maxima"), (str(minima)[1:-1], str(maxima)[1:-1]), strict=True)
        yield from {"maximin": str(max(minima)), "minimax": str(min(maxima)), "saddles": pairs(stable)}.items()
    opposed = all((a - c) * (b - d) < 0 or (a, b) == (c, d) for (a, b), (c, d) in combinations(paid.values(), 2))
    if len(paid) == 4 and not opposed:
        strict = [paid[i, j] for i, j in stable if not m.is_best(0, (1 - i, j)) and not m.is_best(1, (i, 1 - j))]
        floor = [min(each) for each in zip(*strict, strict=True)]
        is_beaten = bool(strict) and any(a > floor[0] and b > floor[1] for a, b in paid.values())
        if len(strict) == 2:
            yield "kind", "chicken" if is_beaten and tuple(floor) not in strict else "coordination"
        else:
            yield "kind", "dilemma" if len(dominant) == 2 and is_beaten else "none of these"


def mixed_answers(m, asked):
    """Many mixes may be right, so the keys are held against the definitions."""
    mixes = [asked[part].key for part in ("row_mix", "column_mix")]
    worths = [m.worths(p, mixes[1 - p]) for p in (0, 1)]
    for mix, worth in zip(mixes, worths, strict=True):
        assert sum(mix) == 1
        assert all(share == 0 or (share > 0 and x == max(worth)) for share, x in zip(mix, worth, strict=True))
    yield from zip(("row_mix", "column_mix"), (", ".join(map(str, mix)) for mix in mixes), strict=True)
    yield "expected_payoffs", ", ".join(str(max(each)) for each in worths)
    if not any(sum(m.game.payoffs(cell)) for cell in m.cells):
        yield "value", str(max(worths[0]))
    if targets := m.never_best(m.all) - m.strictly(m.all):
        p, mix = asked["mix"].player, asked["mix"].key
        gets = {j: sum(share * m.u(p, k, j) for k, share in enumerate(mix)) for j in m.of(1 - p)}
        assert any(all(x > m.u(p, i, j) for j, x in gets.items()) for owner, i in targets if owner == p)
        yield "mix", ", ".join(map(str, mix))


def only_solution(rows):
    """Gauss-Jordan: the one x with a . x = c for each row (*a, c), or None."""
    rows, width = [list(map(Fraction, row)) for row in rows], len(rows[0]) - 1
    for k in range(width):
        pivot = next((n for n in range(k, len(rows)) if rows[n][k]), None)
        if pivot is None:
            return None
        rows[k], rows[pivot] = rows[pivot], rows[k]
        top = [x / rows[k][k] for x in rows[k]]
        rows = [
            top if n == k else [x - row[k] * y for x, y in zip(row, top, strict=True)] for n, row in enumerate(rows)
        ]
    return tuple(row[-1] for row in rows[:width])


def corner_mixes(m, player):
    """The mixes that are fixed by leaving some strategies out, and by making some of the other's tie."""
    own = m.of(player)
    zeros = [[*(int(i == k) for i in own), 0] for k in own]
    ties = [[*m.gains(1 - player, a, b, m.all), 0] for a, b in combinations(m.of(1 - player), 2)]
    found = {only_solution([[1] * (len(own) + 1), *some]) for some in combinations(zeros + ties, len(own) - 1)}
    return [mix for mix in found if mix and min(mix) >= 0]


def would_switch(m, player, mixes):
    worths = m.worths(player, mixes[1 - player])
    return any(share and worth < max(worths) for share, worth in zip(mixes[player], worths, strict=True))


def mix_text(player, mix):
    if 1 in mix:
        return names([(player, mix.index(1))])
    return " + ".join(f"{share} {names([(player, i)])}" for i, share in enumerate(mix) if share)


def is_stable(m, mix):
    """By the definition, against every mutant whose probabilities are twelfths."""

    def u(own, other):
        return sum(share * worth for share, worth in zip(own, m.worths(0, other), strict=True))

    weights = (each for each in product(range(13), repeat=len(mix)) if sum(each) == 12)
    mutants = {tuple(Fraction(x, 12) for x in each) for each in weights} - {mix}
    return all((u(mix, mix), u(mix, mutant)) > (u(mutant, mix), u(mutant, mutant)) for mutant in mutants)


def profile_answers(m, lent):
    corners = [corner_mixes(m, player) for player in (0, 1)]
    stable = [mixes for mixes in product(*corners) if not any(would_switch(m, p, mixes) for p in (0, 1))]
    # Two equilibria that share a mix have a continuum between them.
    if all(len({mixes[p] for mixes in stable}) == len(stable) for p in (0, 1)):
        yield "all_equilibria", "; ".join(f"({mix_text(0, row)}, {mix_text(1, col)})" for row, col in stable)
    verdicts = (would_switch(m, 0, each) + 2 * would_switch(m, 1, each) for each in lent("all-equilibria").profiles)
    yield "switchers", ", ".join(("neither", "Row", "Column", "both")[verdict] for verdict in verdicts)
    for p, part in enumerate(("row_payoff_formulas", "column_payoff_formulas")):
        if chances := {2: ("p", "1 - p"), 3: ("p", "q", "1 - p - q")}.get(len(m.of(1 - p))):
            sums = (" + ".join(f"({m.u(p, i, j)})*({x})" for j, x in enumerate(chances)) for i in m.of(p))
            yield part, "; ".join(f"{names([(p, i)])}: {text}" for i, text in enumerate(sums))
    if m.of(0) == m.of(1) and all(m.u(0, i, j) == m.u(1, i, j) for i, j in m.cells):
        asked = (mix for mix in corners[0] if len(mix) == 2 or max(mix) == 1)
        yield "stable", "; ".join(mix_text(0, mix) for mix in asked if is_stable(m, mix)) or "none"


def timing_answers(m, lent):
    for p, part in enumerate(("row_first", "column_first")):
        at = {(i, j): (j, i) if p else (i, j) for i in m.of(p) for j in m.of(1 - p)}
        plans = list(product(*([j for j in m.of(1 - p) if m.is_best(1 - p, at[i, j])] for i in m.of(p))))
        ends = {
            at[i, j]
            for plan in plans
            for i, j in enumerate(plan)
            if all(m.u(p, i, j) >= m.u(p, *other) for other in enumerate(plan))
        }
        if len(plans) == 1:
            yield f"{part}_replies", names((1 - p, j) for j in plans[0])
        if len(ends) == 1:
            yield part, pairs(ends)
    asked, left = lent("timing"), m.rounds(m.strictly)[1]
    if len(left) > 2:
        return
    bad = (*m.of(0, left), *m.of(1, left))
    yield "finitely_repeated", "{}, {}".format(*(asked.rounds * x for x in m.game.payoffs(bad)))
    good = (1 - bad[0], 1 - bad[1])
    if (
        len(m.cells) == 4
        and len(m.strictly(m.all)) == 2
        and all(m.game.payoff(p, good) > m.game.payoff(p, bad) for p in (0, 1))
    ):
        stakes = [(m.u(p, bad[p], good[1 - p]), m.game.payoff(p, good), m.game.payoff(p, bad)) for p in (0, 1)]

        def holds(d):
            return all(r / (1 - d) >= t + d * p / (1 - d) for t, r, p in stakes)

        yield "grim_holds", "yes" if holds(asked.discount) else "no"
        yield "grim_discount", str(min(filter(holds, (Fraction(a, b) for b in range(2, 30) for a in range(1, b)))))


def assert_all_right(asked, answers):
    assert asked.keys() == answers.keys()
    assert {part: text for part, text in answers.items() if mark_of(asked[part], text).score != 1} == {}


def small_games():
    games = [game for game in random_games(600) if min(len(game.rows), len(game.cols)) >= 2 and len(game.cells) <= 9]
    in_pairs = [Game.numbered(g.row_payoffs, tuple(tuple(-x for x in row) for row in g.row_payoffs)) for g in games[:6]]
    square = [game for game in games if len(game.rows) == len(game.cols)][:20]
    symmetric = [Game.numbered(game.row_payoffs, transposed(game.row_payoffs)) for game in square]
    # Cooperation is the first row and the second column, and then the other way round.
    dilemmas = [
        Game.numbered(((0, 4), (1, 9)), ((5, 3), (2, -1))),
        Game.numbered(((3, -2), (2, -5)), ((-7, 0), (1, 8))),
    ]
    return [*games[:60], *in_pairs, *symmetric, *dilemmas]


def test_each_part_of_a_matrix_is_asked_just_where_it_can_be_and_has_the_right_key():
    family, seen = family_named("matrix"), set()
    for game in small_games():
        problem, m = family.restored(game), Matrix(game)
        asked = Asking(family, problem, templates=Templates({})).questions()

        def lent(name, problem=problem):
            return lent_problem(family_named(name), problem)

        kinds = (deletion_answers, cell_answers, profile_answers, timing_answers)
        assert_all_right(asked, dict([*(each for kind in kinds for each in kind(m, lent)), *mixed_answers(m, asked)]))
        seen |= asked.keys()
    assert seen == LOANS["matrix"].keys()


def test_check_finds_no_fault_in_the_parts_of_any_matrix():
    """The first game has a continuum of equilibria. In the second, a dominated strategy is nowhere the worst."""
    family = family_named("matrix")
    continuum = Game.numbered(((1, 0, 0), (0, 0, 0), (2, 0, 0)), ((1, 1, 1), (2, 0, 2), (1, 0, 1)))
    for game in (continuum, Game.numbered(((3, 2, 5), (0, 0, 1)), ((3, 6, 2), (6, 8, 5))), *small_games()[::6]):
        trial, asked = Trial(0), Asking(family, family.restored(game), templates=Templates({})).questions()
        trial.mark([Part(f"p.{name}", name, question, 1, Rules()) for name, question in asked.items()])
        assert trial.faults == []


def nodes_of(node):
    """Go through a tree in its JSON form, without the leaves."""
    if isinstance(node, dict):
        yield node
        for child in node["moves"].values():
            yield from nodes_of(child)


def paid_at(node, plan):
    if isinstance(node, list):
        return tuple(node)
    results = {
        action: paid_at(child, plan) for action, child in node["moves"].items() if "chances" in node or action in plan
    }
    weights = [Fraction(chance) for chance in node.get("chances", [1])]
    return tuple(sum(w * each[p] for w, each in zip(weights, results.values(), strict=True)) for p in (0, 1))


def tree_answers(root):
    """A plan is a tuple of actions, whose labels all differ."""
    nodes = list(nodes_of(root))
    choices = [{tuple(node["moves"]) for node in nodes if node.get("player") == player} for player in (1, 2)]
    rows, cols = (list(product(*each)) for each in choices)

    def is_stable(node, row, col):
        now = paid_at(node, row + col)
        return all(paid_at(node, r + col)[0] <= now[0] for r in rows) and all(
            paid_at(node, row + c)[1] <= now[1] for c in cols
        )

    def is_subgame(node):
        inside = [each["set"] for each in nodes_of(node) if "set" in each]
        return len(inside) == sum(each.get("set") in inside for each in nodes)

    starts = list(filter(is_subgame, nodes))
    stable = [(row, col) for row in rows for col in cols if is_stable(root, row, col)]
    perfect = [row + col for row, col in stable if all(is_stable(node, row, col) for node in starts)]
    yield from {"row_count": str(len(rows)), "column_count": str(len(cols)), "subgames": str(len(starts))}.items()
    yield "decision_nodes", str(sum("player" in node for node in nodes))
    yield "terminal_nodes", str(sum(isinstance(child, list) for node in nodes for child in node["moves"].values()))
    yield "information_sets", str(sum(map(len, choices)))
    if len(rows) * len(cols) <= 36 and len(stable) <= 12:
        yield "equilibria", "; ".join(", ".join(row + col) for row, col in stable) or "none"
    if len(perfect) <= 8:
        yield "perfect", "; ".join(", ".join(plan) for plan in perfect) or "none"
    if 1 <= len(perfect) <= 8:
        yield "strategies", "; ".join(", ".join(plan) for plan in perfect)
        yield "payoffs", "{}, {}".format(*paid_at(root, perfect[-1]))
        if threats := [row + col for row, col in stable if row + col not in perfect]:
            yield "threat", ", ".join(threats[-1])
        if not any("chances" in node for node in nodes):
            node, taken = root, []
            while isinstance(node, dict):
                taken += [action for action in node["moves"] if action in perfect[-1]]
                node = node["moves"][taken[-1]]
            yield "path", ", ".join(taken)


@pytest.mark.parametrize("host", ["tree", "tree-matrix"])
def test_each_part_of_a_tree_is_asked_just_where_it_can_be_and_has_the_right_key(host):
    family, seen = family_named(host), set()
    # The parts of rational-play are checked in that family's own tests.
    parts = {name for name, loan in LOANS["tree"].items() if loan.lender != "rational-play"}
    for tree in map(with_distinct_actions, map(family.read, random_trees(40))):
        problem = family.kind.from_game(tree, family.defaults, None)
        asked, root = Asking(family, problem, templates=Templates({})).questions(parts), tree_to_json(tree)
        answers = dict(tree_answers(root))
        if prod(int(answers[part]) for part in ("row_count", "column_count")) <= 36:
            plans = {name: name[1:-1].replace(", ", "/").split("/") for name in asked["matrix"].all_names}
            answers["matrix"] = "; ".join(
                "{}: {}, {}".format(name, *paid_at(root, plan)) for name, plan in plans.items()
            )
        assert_all_right(asked, answers)
        seen |= asked.keys()
    assert seen == parts
