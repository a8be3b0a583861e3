"""All extreme equilibria of random games with payoffs 0..9, beside pygambit and lrsnash.

Times are mean CPU time a game. Ours and pygambit's are of the solving call alone, on games built just before.
lrsnash solves all the games of a size in one process; its time includes that one start, reading and printing.
"""

import gc
import random
import time
from collections.abc import Iterator
from importlib.util import find_spec

from benchmarks.oracles import lrs
from benchmarks.speed.figure import Figure
from solver.strategic.game import Game
from solver.strategic.vertex_enumeration import extreme_equilibria

GAMES_OF_SIZE = {4: 150, 5: 50, 6: 20, 7: 10, 8: 8}
LEAST_RATIO = 10
TARGET = f"{LEAST_RATIO}x pygambit, equal sets"


def figures() -> Iterator[Figure]:
    for size, count in GAMES_OF_SIZE.items():
        work = f"Extreme equilibria, {count} games of {size}x{size}"
        if find_spec("pygambit"):
            yield _figure(work, _games(size, count))
        else:
            yield Figure(work, "not measured: pygambit is not installed", TARGET, False)


def _games(size, count):
    source = random.Random(f"equilibria {size}")

    def matrix():
        return tuple(tuple(source.choices(range(10), k=size)) for _ in range(size))

    return [(matrix(), matrix()) for _ in range(count)]


def _timed(solve, build, games):
    """The results and their seconds, after one call that pays for whatever is loaded on first use."""
    solve(build(*games[0]))
    built = [build(a, b) for a, b in games]
    gc.collect()  # or else a collection of all that was imported may fall within the shortest run
    start = time.process_time()
    results = [solve(game) for game in built]
    return results, time.process_time() - start


def _figure(work, games):
    from benchmarks.oracles import gambit

    def each(seconds):
        return f"{seconds / len(games) * 1000:.2f} ms"

    ours, our_seconds = _timed(extreme_equilibria, Game.numbered, games)
    results, seconds = _timed(gambit.enummixed, gambit.built, games)
    theirs = {"pygambit": list(map(gambit.mixes_in, results))}
    ratio = seconds / our_seconds
    said = [f"{each(our_seconds)} a game", f"pygambit {each(seconds)} ({ratio:.0f}x)"]
    if lrs.is_installed():
        theirs["lrsnash"], seconds = lrs.solved(games)
        said.append(f"lrsnash {each(seconds)} (one process for all, start included)")
    else:
        said.append("lrsnash is not installed")
    differing = [name for name, sets in theirs.items() if sets != list(map(set, ours))]
    said.append(f"sets DIFFER from {' and '.join(differing)}" if differing else "equal sets")
    return Figure(work, "; ".join(said), TARGET, ratio >= LEAST_RATIO and not differing)
