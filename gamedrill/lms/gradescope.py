"""An autograder for Gradescope: the frozen build, and the source of the grader that reads it."""

import re
from collections import Counter
from collections.abc import Iterator
from importlib.metadata import requires
from importlib.resources import files
from pathlib import Path

from msgspec.structs import replace

from gamedrill.lms import autograder
from gamedrill.lms.files import zipped
from grader.issued.sheets import Issued, to_json
from grader.judges.written import Essay
from inputs.errors import InputError
from inputs.phrasing import listed, some_of
from solver.exact import rounded

_PACKAGES = ("inputs", "solver", "grader")
_NEEDED = ("charset-normalizer", "lark", "msgspec", "openpyxl", "python-calamine", "striprtf", "tzdata")


def bundle(issued: Issued, warnings: list[str]) -> bytes:
    warnings += _unreachable(issued)
    warnings += _rules_left_behind(issued)
    sheets = tuple(replace(sheet, games={}) for sheet in issued.current_sheets)
    needed = (each for each in requires("gamedrill") or () if re.split(r"[^\w-]", each)[0] in _NEEDED)
    content = {name: (files("templates") / "lms" / name).read_bytes() for name in ("setup.sh", "run_autograder")}
    content |= {
        "requirements.txt": "".join(f"{each}\n" for each in needed).encode(),
        "templates/__init__.py": b"",
        "templates/mistakes.json": (files("templates") / "mistakes.json").read_bytes(),
        "autograder.py": Path(autograder.__file__).read_bytes(),
        autograder.ISSUED: to_json(replace(issued, sheets=sheets, seed_digest="", templates={}, pictures={})),
    }
    for package in _PACKAGES:
        folder = Path(str(files(package)))
        content |= {
            f"{package}/{path.relative_to(folder).as_posix()}": path.read_bytes()
            for path in sorted(folder.rglob("*.py"))
        }
    # A checkout on Windows may have other line ends, which bash cannot run.
    return zipped({name: data.replace(b"\r\n", b"\n") for name, data in content.items()})


def outline(issued: Issued) -> str:
    """What to type into the assignment's outline."""
    parts = issued.papers().parts
    written = [part for part in parts if isinstance(part.question, Essay) and part.points]
    automatic = sum(part.points for part in parts) - sum(part.points for part in written)
    by_hand = listed(f"{part.number} ({rounded(part.points, 2)})" for part in written)
    return f"Set the autograder's points to {rounded(automatic, 2)}." + (
        f" Switch on manual grading, with a question for each written part: {by_hand}." * bool(written)
    )


def _unreachable(issued: Issued) -> Iterator[str]:
    if issued.in_versions:
        yield "An exam in versions has no roster, so each upload is marked as the version that it names."
        return
    addresses = {sheet.student.id: autograder.addresses_of(sheet.student) for sheet in issued.current_sheets}
    holders = Counter(address for each in addresses.values() for address in each)
    remedy = (
        'Put each address into a column "email" of the roster, and build again into the same folder. The games stay '
        "the same."
    )
    if not holders:
        raise InputError(
            f"Gradescope identifies students by their e-mail addresses, but this build has no addresses. {remedy}"
        )
    if lacking := [student for student, own in addresses.items() if not any(holders[address] == 1 for address in own)]:
        yield (
            f"Uploads by {some_of(lacking)} cannot be marked, because those students have no e-mail address of their "
            f"own on the roster. {remedy}"
        )


def _rules_left_behind(issued: Issued) -> Iterator[str]:
    policy = issued.policy
    if policy.attempt != "latest" or policy.max_attempts:
        yield (
            "Gradescope counts the latest upload, or one that the student picks. Your rule on attempts does not apply "
            "there."
        )
    if policy.deadline.penalty:
        yield (
            "Late penalties follow your [deadline] and its extensions. Extensions that are granted in Gradescope do "
            "not count."
        )
    if policy.deadline.penalty and not (
        policy.deadline.timezone or (policy.deadline.due and policy.deadline.due.tzinfo)
    ):
        raise InputError(
            "the deadline has a penalty but no time zone, and Gradescope may use a different zone from yours. Set "
            "timezone in [deadline], and build again into the same folder."
        )
