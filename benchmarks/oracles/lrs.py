"""Extreme equilibria by the lrsnash program of lrslib."""

import resource
import shutil
import subprocess
from fractions import Fraction
from pathlib import Path
from tempfile import TemporaryDirectory


def is_installed():
    return shutil.which("lrsnash") is not None


def solved(games):
    """The set of equilibria of each pair of matrices, and the CPU seconds of the one process that found them all."""
    with TemporaryDirectory() as folder:
        files = [Path(folder, str(number)) for number in range(len(games))]
        for file, (a, b) in zip(files, games, strict=True):
            file.write_text("".join(" ".join(map(str, line)) + "\n" for line in [(len(a), len(a[0])), *a, *b]))
        start = _child_seconds()
        output = subprocess.run(["lrsnash", "--standard", *files], capture_output=True, text=True, check=True).stdout
        seconds = _child_seconds() - start
    return [_equilibria(text) for text in output.split("*Number of equilibria")[:-1]], seconds


def _child_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _equilibria(text):
    """A line is a player, a mix and a payoff. Each of Row's mixes follows those of Column's that go with it."""
    found, partners = set(), []
    for words in map(str.split, text.splitlines()):
        if words[:1] == ["2"]:
            partners.append(tuple(map(Fraction, words[1:-1])))
        elif words[:1] == ["1"]:
            found |= {(tuple(map(Fraction, words[1:-1])), partner) for partner in partners}
            partners = []
    return found
