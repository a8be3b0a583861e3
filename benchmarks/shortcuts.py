"""How often a guess gives the right answer in 4x4 games: python -m benchmarks.shortcuts [SEEDS]

The guesses are worked out here from what `generate` prints, with no code of the generator's or the solver's. A guess
with ties counts as right if any way of breaking them is.
"""

import sys
from collections import Counter
from itertools import product

import gamedrill

MOST = 0.15
CASES = {
    "dominance, 4 rounds": ("dominance", {"rounds": 4}),
    "dominance, 6 rounds": ("dominance", {"rounds": 6}),
    "zero-sum, 4 rounds": ("dominance", {"rounds": 4, "zero_sum": True}),
    "zero-sum, 6 rounds": ("dominance", {"rounds": 6, "zero_sum": True}),
    "saddle, one": ("saddle", {"saddles": 1}),
    "equilibria, two": ("equilibria", {"count": 2}),
}
LINES = range(4)
CELLS = list(product(LINES, LINES))


def _equilibria(a, b):
    return {(i, j) for i, j in CELLS if all(a[i][j] >= a[k][j] and b[i][j] >= b[i][k] for k in LINES)}


def _survivors(a, b):
    rows, cols = set(LINES), set(LINES)
    for _ in range(2 * len(LINES)):
        rows -= {i for i in rows for k in rows if all(a[k][j] > a[i][j] for j in cols)}
        cols -= {j for j in cols for k in cols if all(b[i][k] > b[i][j] for i in rows)}
    return set(product(rows, cols))


def _negated(matrix):
    return [[-x for x in line] for line in matrix]


def _could_head(answer, worth):
    """Whether the answer's k cells are the k best by `worth`."""
    return min(map(worth, answer)) >= max(worth(cell) for cell in CELLS if cell not in answer)


def _one_is_best(answer, worth):
    return max(map(worth, answer)) == max(map(worth, CELLS))


def lucky_guesses(family, game):
    """The right cells, and whether each guess gives them. A guess of one cell counts if it is among them."""
    a, zero_sum = game["row_payoffs"], "col_payoffs" not in game
    b = _negated(a) if zero_sum else game["col_payoffs"]
    solve = _survivors if family == "dominance" else _equilibria
    answer, columns = solve(a, b), list(zip(*b, strict=True))
    misread = [(b, a), (a, a)] if zero_sum else [(b, a), (a, a), (b, b), (_negated(a), _negated(b))]
    lucky = {
        "Best payoff sums": _one_is_best(answer, lambda c: sum(a[c[0]]) + sum(columns[c[1]])),
        "Lines with the largest payoffs": _one_is_best(answer, lambda c: max(a[c[0]]) + max(columns[c[1]])),
        "Row's largest payoff": _one_is_best(answer, lambda c: a[c[0]][c[1]]),
        "Column's largest payoff": _one_is_best(answer, lambda c: b[c[0]][c[1]]),
        "Any misreading of the payoffs": any(solve(*matrices) == answer for matrices in misread),
    }
    if not zero_sum:
        lucky["Best joint payoff"] = _one_is_best(answer, lambda c: a[c[0]][c[1]] + b[c[0]][c[1]])
        lucky["The k best joint payoffs"] = _could_head(answer, lambda c: a[c[0]][c[1]] + b[c[0]][c[1]])
        lucky["Each player's maximin"] = _one_is_best(answer, lambda c: min(a[c[0]]) + min(columns[c[1]]))
    return answer, lucky


def rates(family, games):
    """Each guess's share of right answers. The fixed position is the one that turns out best."""
    right, places, count = Counter(), Counter(), 0
    for game in games:
        answer, lucky = lucky_guesses(family, game)
        right.update({name: int(is_right) for name, is_right in lucky.items()})
        places[frozenset(answer)] += 1
        count += 1
    return {name: times / count for name, times in (*right.items(), ("A fixed position", max(places.values())))}


def generated(family, options, seeds):
    return (next(gamedrill.generate(family, options, seed=str(seed)))["game"] for seed in range(seeds))


def main(seeds=2000):
    table = [rates(family, generated(family, options, int(seeds))) for family, options in CASES.values()]
    print(f"| Guess | {' | '.join(CASES)} |\n|---|{'---|' * len(CASES)}")
    for name in table[0]:
        print(f"| {name} | {' | '.join(f'{case[name]:.1%}' if name in case else '' for case in table)} |")
    return max(rate for case in table for rate in case.values()) > MOST


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:2]))
