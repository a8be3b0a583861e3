"""Running the installed command as a user would, for its wall time and its memory."""

import compileall
import os
import subprocess
import sys
import time
from contextlib import suppress
from itertools import count, takewhile
from pathlib import Path
from typing import NamedTuple

import psutil

COMMAND = Path(sys.executable).with_name("gamedrill")
CHECKOUT = Path(__file__).parents[2]
PACKAGES = ("gamedrill", "generator", "grader", "inputs", "solver")


class Run(NamedTuple):
    seconds: float
    megabytes: float


def compile_source():
    """As pip does on installing. An editable install may have no bytecode yet."""
    for package in PACKAGES:
        compileall.compile_dir(CHECKOUT / package, quiet=1)


def seconds(*arguments):
    start = time.perf_counter()
    subprocess.run([COMMAND, *map(str, arguments)], check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def seconds_of(source, *arguments):
    """Time a command of the gamedrill whose source is in that folder."""
    start, environment = time.perf_counter(), os.environ | {"PYTHONPATH": str(source), "GAMEDRILL_WORKERS": "2"}
    command = [sys.executable, "-m", "gamedrill", *map(str, arguments)]
    subprocess.run(command, cwd=source, env=environment, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def watched(*arguments, workers=2):
    """Memory is the greatest sum of the resident sizes of the command and its workers, read twenty times a second."""
    start, most, family = time.perf_counter(), 0, []
    environment = os.environ | {"GAMEDRILL_WORKERS": str(workers)}
    process = psutil.Popen([COMMAND, *map(str, arguments)], stdout=subprocess.DEVNULL, env=environment)
    for tick in takewhile(lambda _: process.poll() is None, count()):
        with suppress(psutil.NoSuchProcess):
            # Finding the workers is slow enough to take time from them, so it is done less often.
            family = family if tick % 20 else [process, *process.children(recursive=True)]
            most = max(most, sum(each.memory_info().rss for each in family if each.is_running()))
        time.sleep(0.05)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, process.args)
    return Run(time.perf_counter() - start, most / 1e6)
