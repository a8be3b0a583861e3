"""Planting a game of many rounds, against drawing random games until one fits."""

import time

import numpy as np

import gamedrill
from benchmarks.speed.figure import Figure

BATCH = 20_000


def undominated(table, own, opposing):
    """For a batch of games, the player's strategies that survive one round. The last axis runs over the games."""
    beats = ((table[:, None] > table[None, :]) | ~opposing).all(axis=2)
    return own & ~(beats & own[:, None]).any(axis=0)


def rejection_hits(side, rounds, random):
    """How many of a batch take exactly `rounds`. Games that have stopped are dropped after each round."""
    of_row, of_column = random.integers(0, 10, (2, side, side, BATCH), dtype=np.int8)
    rows, cols = np.ones((2, side, BATCH), dtype=bool)
    for _ in range(rounds):
        new_rows, new_cols = undominated(of_row, rows, cols), undominated(of_column, cols, rows)
        going = np.flatnonzero((new_rows != rows).any(axis=0) | (new_cols != cols).any(axis=0))
        of_row, of_column, rows, cols = (each.take(going, axis=-1) for each in (of_row, of_column, new_rows, new_cols))
    return int(((rows.sum(axis=0) == 1) & (cols.sum(axis=0) == 1)).sum())


def rejection_seconds(side, rounds, games):
    random, found, start = np.random.default_rng(0), 0, time.perf_counter()
    while found < games:
        found += rejection_hits(side, rounds, random)
    return (time.perf_counter() - start) / found


def our_seconds(side, rounds, games):
    """Each game's time through the public API: hidden from shortcuts, confirmed by the solver, and with its key."""
    problems, times = gamedrill.generate("dominance", {"size": f"{side}x{side}", "rounds": rounds}, count=games), []
    for _ in range(games):
        start = time.perf_counter()
        next(problems)
        times.append(time.perf_counter() - start)
    return times


def figures():
    ours, theirs = np.mean(our_seconds(5, 8, 500)), rejection_seconds(5, 8, 200)
    measured = f"{1000 * ours:.1f} ms, NumPy {1000 * theirs:.0f} ms: {theirs / ours:.0f} times"
    yield Figure("A 5x5 game of 8 rounds", measured, "10 times NumPy draw-and-reject", theirs >= 10 * ours)
    large = our_seconds(10, 18, 100)
    measured = f"{np.mean(large):.3f} s, slowest of 100 {max(large):.3f} s"
    yield Figure("A 10x10 game of 18 rounds", measured, "0.1 s", max(large) <= 0.1)
