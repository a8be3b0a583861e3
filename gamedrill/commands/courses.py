"""Starting a course from the ready-made banks."""

from pathlib import Path

from gamedrill.commands.banks import SAMPLE_ROSTER, bank_names, bank_text
from inputs.errors import InputError
from inputs.phrasing import listed

_DEFAULT = ("starter", "mixing-and-timing", "midterm")

# The whole of course.toml, until the instructor has named her course on the site.
NEW_PLAN = """\
# A course. Start its site with: gamedrill serve FOLDER
# The site follows every change to this file, to the roster and to the assignments' files.
"""
_SETTINGS = """\
title = "Game theory"
roster = "roster.csv"
# drop_lowest = { homework = 1 }   # leaves each student's weakest homework out of the total
"""
_FIRST = """\
# weight = 10            # what it is worth in the term's total; by default, its points
# opens = "2030-01-10"   # students see it from that day on; without this line, they see it now
"""
_DRAFT = "opens = false            # a draft, which students cannot see\n"


def course_banks(name: str | None) -> list[str]:
    """Give the banks of a course. A name such as "economics" stands for all of a series."""
    series = [each for each in bank_names() if each.startswith(f"{name}-")]
    return list(_DEFAULT) if name is None else series if len(series) > 1 else [name]


def bank_series() -> dict[str, list[str]]:
    """Give each series of banks, by its name."""
    stems = dict.fromkeys(each.partition("-")[0] for each in bank_names())
    return {stem: banks for stem in stems if len(banks := course_banks(stem)) > 1}


def start_course(name: str | None, out: Path) -> dict[Path, str]:
    """Write a course in which only the first assignment is open. Give each file, with what it is for."""
    texts = {out / f"{bank}.toml": bank_text(bank) for bank in course_banks(name)}
    plan, roster = out / "course.toml", out / "roster.csv"
    if taken := [path for path in (plan, *texts) if path.exists()]:
        raise InputError(f"{listed(taken)} would be replaced. Choose another folder with --out.")
    entries = [
        f'\n[[assignment]]\nfile = "{path.name}"\ngroup = "{bank_group(path.stem)}"\n{_DRAFT if place else _FIRST}'
        for place, path in enumerate(texts)
    ]
    out.mkdir(parents=True, exist_ok=True)
    for path, text in (texts | {plan: NEW_PLAN + _SETTINGS + "".join(entries)}).items():
        path.write_text(text, "utf-8")
    files = {plan: "the term's assignments, with their opening dates and weights"}
    files |= {path: "a draft" if place else "the first assignment, which is open" for place, path in enumerate(texts)}
    if not roster.exists():
        roster.write_text(SAMPLE_ROSTER, "utf-8")
        files[roster] = "a sample class list; replace it with yours, or with an export from your course system"
    return files


def bank_group(bank: str) -> str:
    return "exams" if bank.endswith(("midterm", "final")) else "homework"
