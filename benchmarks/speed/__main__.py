"""Measure the speed targets, and print them as a Markdown table. The exit status is 1 if any is missed."""

import argparse
import os
import platform
import sys

from benchmarks.speed import classes, equilibria, formulas, planting, site, startup
from benchmarks.speed.commands import compile_source

SECTIONS = {
    "equilibria": equilibria,
    "formulas": formulas,
    "planting": planting,
    "startup": startup,
    "classes": classes,
    "site": site,
}


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    parser.add_argument("--only", action="append", choices=SECTIONS, help="run this section alone; may be repeated")
    names = parser.parse_args().only or SECTIONS
    compile_source()
    print(f"Python {platform.python_version()} on {platform.system()} {platform.machine()}, {os.cpu_count()} cores\n")
    print("| Work | Measured | Target | Met |\n|---|---|---|---|")
    missed = False
    for figure in (figure for name in names for figure in SECTIONS[name].figures()):
        print(
            f"| {figure.work} | {figure.measured} | {figure.target} | {'yes' if figure.met else '**no**'} |", flush=True
        )
        missed |= not figure.met
    return missed


if __name__ == "__main__":
    sys.exit(main())
