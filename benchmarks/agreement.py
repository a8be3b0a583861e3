"""The solver against pygambit and brute force, on random games that are rich in ties.

    python -m benchmarks.agreement [GAMES]

There is also a tree for every five games. The exit status is 1 after any disagreement, and
`benchmarks.random_games` makes a game or a tree again from its number.
"""

import argparse
import sys
from collections import Counter

from benchmarks.oracles import brute_force, gambit
from benchmarks.random_games import random_game, random_tree
from solver import facts
from solver.extensive import subgames
from solver.strategic import dominance, equilibria, mixes, saddle
from solver.strategic import vertex_enumeration as nash
from solver.strategic.game import PLAYERS

BRUTE_FORCE, GAMBIT = "brute force", "pygambit"


def on_game(game):
    """Each comparison's name, the solver's answer, and the answer of each oracle. Sorted lists show up repeats."""
    a = game.row_payoffs
    b = game.col_payoffs or tuple(tuple(-entry for entry in row) for row in a)
    oracles = {BRUTE_FORCE: brute_force, GAMBIT: gambit}

    stars = [sorted(equilibria.starred_cells(game, player)) for player in PLAYERS]
    yield "best responses", stars, {BRUTE_FORCE: list(map(sorted, brute_force.stars(a, b)))}

    theirs = {name: sorted(oracle.pure_equilibria(a, b)) for name, oracle in oracles.items()}
    yield "pure equilibria", sorted(equilibria.pure_equilibria(game)), theirs

    for kind, doomed in (("strict", brute_force.strictly_dominated), ("weak", brute_force.weakly_dominated)):
        elimination = dominance.iterated_deletion(game, weak=kind == "weak")
        rounds = [{deletion.strategy for deletion in deletions} for deletions in elimination.rounds]
        theirs = {BRUTE_FORCE: brute_force.deletion(a, b, doomed), GAMBIT: gambit.deletion(a, b, strict=kind != "weak")}
        yield f"{kind} deletion", (rounds, elimination.survivors), theirs

    rounds, survivors = mixes.deletion_by_mixes(game)
    theirs = {BRUTE_FORCE: brute_force.deletion(a, b, brute_force.never_best)}
    yield "deletion by mixes", (list(map(set, rounds)), survivors), theirs

    extremes = nash.extreme_equilibria(game)
    theirs = {name: sorted(oracle.extreme_equilibria(a, b)) for name, oracle in oracles.items()}
    yield "extreme equilibria", sorted(extremes), theirs

    theirs = {BRUTE_FORCE: _in_order(brute_force.nash_subsets(a, b))}
    yield "Nash subsets", _in_order(nash.nash_subsets(extremes)), theirs

    if all(a[i][j] + b[i][j] == 0 for i, j in brute_force.cells(a)):
        security = saddle.maximin(game), saddle.minimax(game), sorted(saddle.saddle_points(game))
        low, high, saddles = brute_force.security(a)
        yield "maximin, minimax, saddle points", security, {BRUTE_FORCE: (low, high, sorted(saddles))}

        theirs = {BRUTE_FORCE: str(brute_force.value(a)), GAMBIT: str(gambit.value(a, b))}
        yield "value by equilibria", facts.facts_of(game, mixed=True).get("value"), theirs
        yield "value by simplex", str(mixes.optimal_mix(a)[0]), theirs


def on_tree(tree):
    ours = sorted(tuple(sorted(profile.items())) for profile in subgames.subgame_perfect(tree))
    yield "subgame-perfect equilibria", ours, {BRUTE_FORCE: sorted(brute_force.subgame_perfect(tree.root))}


def _in_order(subsets):
    return sorted((sorted(of_row), sorted(of_column)) for of_row, of_column in subsets)


def compare(games):
    """How often each comparison was made with each oracle, and how often it failed. Failures are printed."""
    made, failed = Counter(), Counter()
    for kind, draw, answers, count in (
        ("game", random_game, on_game, games),
        ("tree", random_tree, on_tree, games // 5),
    ):
        for number in range(count):
            drawn = draw(number)
            try:
                results = list(answers(drawn))
            except Exception as error:
                error.add_note(f"On {kind} {number}: {drawn}")
                raise
            for comparison, ours, theirs in results:
                for oracle, answer in theirs.items():
                    made[comparison, oracle] += 1
                    if ours != answer:
                        failed[comparison, oracle] += 1
                        print(f"{kind} {number}, {comparison}: {drawn}\n  solver: {ours}\n  {oracle}: {answer}")
    return made, failed


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("games", nargs="?", type=int, default=10_000, help="how many (default: %(default)s)")
    games = parser.parse_args(arguments).games
    if games < 1:
        parser.error("ask for at least one game")
    made, failed = compare(games)
    print(f"{'Comparison':33}{'Against':13}{'Cases':>7}{'Disagree':>10}")
    for (comparison, oracle), count in made.items():
        print(f"{comparison:33}{oracle:13}{count:7,}{failed[comparison, oracle]:10,}")
    print(f"{failed.total():,} disagreements in {made.total():,} comparisons, with pygambit {gambit.VERSION}.")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
