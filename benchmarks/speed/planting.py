"""Planting a game of many rounds, against drawing random games with NumPy until one fits.

Most random games of many rounds can be guessed, and gamedrill would not issue them. So NumPy has two times: for a game
that beats the same shortcuts as ours, which is the same job, and for any game of that many rounds.
"""

import time

import numpy as np

from benchmarks.speed.figure import Figure
from generator.catalogue import family_named
from generator.problems.family import giveaways
from generator.stream import Stream
from solver.strategic.game import Game

BATCH = 20_000
LEAST_RATIO = 10
FAMILY = family_named("dominance")


def _undominated(table, own, opposing):
    """For a batch of games, the player's strategies that survive one round. The last axis runs over the games."""
    beats = ((table[:, None] > table[None, :]) | ~opposing).all(axis=2)
    return own & ~(beats & own[:, None]).any(axis=0)


def _survivors_of_a_batch(side, rounds, random):
    """The games that take exactly `rounds`. Those that have stopped are dropped after each round."""
    of_row, of_column = random.integers(0, 10, (2, side, side, BATCH), dtype=np.int8)
    rows, cols = np.ones((2, side, BATCH), dtype=bool)
    for _ in range(rounds):
        new_rows, new_cols = _undominated(of_row, rows, cols), _undominated(of_column, cols, rows)
        going = np.flatnonzero((new_rows != rows).any(axis=0) | (new_cols != cols).any(axis=0))
        of_row, of_column, rows, cols = (each.take(going, axis=-1) for each in (of_row, of_column, new_rows, new_cols))
    solved = np.flatnonzero((rows.sum(axis=0) == 1) & (cols.sum(axis=0) == 1))
    return [(of_row[..., n], of_column[..., n].T) for n in solved]


def _rejection_seconds(options, count):
    """A game's time if it has to beat the shortcuts, and if any will do. Only the drawing is timed."""
    random, found, start = np.random.default_rng(0), [], time.process_time()
    while len(found) < count:
        found += _survivors_of_a_batch(options.size.rows, options.rounds, random)
    seconds = time.process_time() - start
    games = [Game.numbered(*(tuple(map(tuple, matrix.tolist())) for matrix in pair)) for pair in found]
    assert all(FAMILY.restored(game).fits(options) for game in games)
    return seconds / sum(not giveaways(FAMILY.restored(game)) for game in games), seconds / len(games)


def _our_seconds(options, count):
    """Each game's time to be planted, hidden from shortcuts and confirmed by the solver."""
    for number in range(count):
        start = time.process_time()
        FAMILY.draw(options, Stream("benchmark", number))
        yield time.process_time() - start


def _options(side, rounds):
    return FAMILY.options(FAMILY.choices({"size": f"{side}x{side}", "rounds": rounds}), Stream())


def figures():
    ours, (same_job, any_game) = (
        np.mean([*_our_seconds(_options(5, 8), 1000)]),
        _rejection_seconds(_options(5, 8), 2000),
    )
    measured = (
        f"{1000 * ours:.1f} ms; NumPy {1000 * same_job:.0f} ms ({same_job / ours:.0f}x), "
        f"or {1000 * any_game:.1f} ms ({any_game / ours:.0f}x) if guessable games will do"
    )
    yield Figure("A 5x5 game of 8 rounds", measured, f"{LEAST_RATIO}x NumPy", same_job >= LEAST_RATIO * ours)
    large = list(_our_seconds(_options(10, 18), 100))
    measured = f"{np.mean(large):.3f} s; slowest of 100, {max(large):.3f} s"
    yield Figure("A 10x10 game of 18 rounds", measured, "0.1 s", max(large) <= 0.1)
