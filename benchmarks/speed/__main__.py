"""Measure the speed targets, and print them as a Markdown table. The exit status is 1 if any is missed."""

import argparse
import os
import platform
import sys
from pathlib import Path

from benchmarks.speed import classes, course, equilibria, first_release, formulas, planting, previews, site, startup
from benchmarks.speed.commands import compile_source

SECTIONS = {
    "equilibria": equilibria,
    "formulas": formulas,
    "planting": planting,
    "startup": startup,
    "classes": classes,
    "first-release": first_release,
    "site": site,
    "course": course,
    "previews": previews,
}
_VERDICTS = {True: "yes", False: "**no**", None: ""}


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    parser.add_argument("--only", action="append", choices=SECTIONS, help="run this section alone; may be repeated")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="build the course here, and use it again next time")
    options = parser.parse_args()
    compile_source()
    print(f"Python {platform.python_version()} on {platform.system()} {platform.machine()}, {os.cpu_count()} cores\n")
    print("| Work | Measured | Target | Met |\n|---|---|---|---|")
    missed = False
    for name in options.only or SECTIONS:
        for figure in course.figures(options.keep) if name == "course" else SECTIONS[name].figures():
            print(f"| {figure.work} | {figure.measured} | {figure.target} | {_VERDICTS[figure.met]} |", flush=True)
            missed |= figure.met is not None and not figure.met
    return missed


if __name__ == "__main__":
    sys.exit(main())
