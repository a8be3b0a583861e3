"""Carrying assignments from one term to the next. Students, links, marks, seeds, dates and programs stay behind."""

import io
import os
import re
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from gamedrill.commands.courses import NEW_PLAN
from gamedrill.output.builds import ISSUED, SITE
from gamedrill.site.authoring.drafts import (
    Additions,
    Draft,
    Names,
    counting_of,
    numbered,
    renewed,
    settings_in,
    with_settings,
)
from gamedrill.site.authoring.guarding import is_within, read_guarded
from gamedrill.site.authoring.outline import Outline
from gamedrill.site.authoring.worker import worked_out
from gamedrill.site.course.plan import BUILDS, MAX_ASSIGNMENTS, PLAN, Plan, Planned, parse_plan
from generator.toml import read_toml
from inputs.archives import Archive, is_zip
from inputs.errors import CheckError, InputError, at
from inputs.phrasing import quoted
from inputs.sources import noting
from inputs.text import MEGABYTE, read_text

MAX_FILE, MAX_UNPACKED, MAX_FILES = 10 * MEGABYTE, 100 * MEGABYTE, 2000
# What an assignment can need: other problems, games and pictures.
KINDS = (".toml", ".json", ".jsonl", ".nfg", ".efg", ".csv", ".txt", ".png", ".jpg", ".jpeg")

_CODE = {"plugins": "plug-ins", "templates": "own templates"}
_SAFE_PART = re.compile(r'(?!(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)|\.)[^\\:*?"<>|]+(?<![. ])', re.IGNORECASE)


def carried_from(folder: Path, plan: Plan) -> Additions:
    """Give the assignments of a course as drafts, with the files that they need. One that cannot be read is noted."""
    folder = folder.resolve()
    found = Additions([], drop_lowest=plan.drop_lowest, total_column=plan.total_column)
    for planned in plan.assignments:
        try:
            draft, files, notes = worked_out(partial(_carried, folder, planned))
        except (InputError, CheckError) as error:
            reason = str(error).replace(f"{folder}{os.sep}", "")
            found.notes.append(f"{planned.source} was left out: {reason.removeprefix(f'{planned.source}: ')}")
        else:
            found.drafts.append(draft)
            found.files |= files
            found.notes += notes
    for draft in found.drafts:
        found.files.pop(draft.file, None)
    return found


def _carried(folder: Path, planned: Planned) -> tuple[Draft, dict[str, bytes], list[str]]:
    name = planned.file
    if not name:
        raise InputError("it holds only marks that were given elsewhere, and has no problems.")
    if not (_is_wanted(name) and name.endswith(".toml") and is_within(folder / name, folder)):
        raise InputError("it is not an assignment file inside the course’s folder.")
    original = read_text(folder / name, MEGABYTE)
    text, before = renewed(original, _CODE), read_toml(original)
    lost = [what for key, what in _CODE.items() if key in before]
    notes = [f"{name} was added without its {what}. You can add those only in a text editor." for what in lost]
    with noting() as read:
        try:
            read_guarded(text, "", folder, name)
        except InputError:
            if "plugins" in before:
                raise InputError("it needs a plug-in, and plug-ins cannot be uploaded through a browser.") from None
            raise
    needed = (path.resolve() for path in read if path.is_file() and is_within(path, folder))
    files = {path.relative_to(folder).as_posix(): path for path in needed}
    column = {"column": planned.column} if planned.column else {}
    draft = Draft(name, text, counting_of(planned) | column)
    return draft, {each: _content(path) for each, path in files.items() if _is_wanted(each)}, notes


def _content(path: Path) -> bytes:
    """A file that lends a problem may be an assignment itself, with a seed and extensions."""
    return renewed(read_text(path, MEGABYTE), _CODE).encode() if path.suffix == ".toml" else path.read_bytes()


def _is_wanted(name: str) -> bool:
    """Whether an assignment could need a file of this name, and the name is safe on every system."""
    parts = name.split("/")
    is_safe = name.isprintable() and len(name.encode()) < 200 and all(map(_SAFE_PART.fullmatch, parts))
    return is_safe and name.lower().endswith(KINDS) and parts[0].casefold() not in (SITE, BUILDS, "__macosx")


def for_next_term(folder: Path, plan: Plan) -> bytes:
    """Give a zip that is small enough to upload to another course. Unpacked, it is a course itself."""
    carried, outline, content = carried_from(folder, plan), Outline(NEW_PLAN), io.BytesIO()
    outline.set("title", plan.title)
    add_to(outline, carried)
    texts = {PLAN: outline.text, **{draft.file: draft.text for draft in carried.drafts}}
    texts |= {"left-out.txt": "\n".join(carried.notes) + "\n"} if carried.notes else {}
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, each in (carried.files | {name: text.encode() for name, text in texts.items()}).items():
            archive.writestr(name, each)
    return content.getvalue()


def add_to(outline: Outline, additions: Additions) -> None:
    """List the drafts. The rules for the total come with them only into a course that has no assignment yet."""
    was_empty = not outline.entries
    for draft in additions.drafts:
        outline.add_draft(draft.file, draft.settings)
    if was_empty:
        outline.set_drops(additions.drop_lowest)
        outline.set("total_column", outline.plan.total_column or additions.total_column)


def uploaded(uploads: Sequence[tuple[str, bytes]], names: Names) -> Additions:
    """Give what a zip or some loose files bring to a course, under names that replace nothing there."""
    with TemporaryDirectory() as temporary:
        folder = Path(temporary)
        files = _unpacked(uploads)
        for name, content in files.items():
            try:
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / name).write_bytes(content)
            except OSError as error:
                raise InputError(f"{quoted(name)} could not be unpacked ({error.strerror}).") from None
        carried = carried_from(folder, _plan_of(folder, list(files)))
    if not carried.drafts:
        advice = (
            "Choose the zip file that you downloaded from last term’s site, or choose assignment files, whose names "
            "end in .toml."
        )
        raise InputError(" ".join(("no assignment could be added from that upload.", *(carried.notes[:5] or [advice]))))
    return _placed(carried, names)


def _unpacked(uploads: Sequence[tuple[str, bytes]]) -> dict[str, bytes]:
    files: dict[str, bytes] = {}
    size = 0
    for upload, data in uploads:
        with at(quoted(upload, 80)):
            for name, content in _members(Archive(data)) if is_zip(data) else [(PurePosixPath(upload).name, data)]:
                if (size := size + len(content)) > MAX_UNPACKED or len(files) == MAX_FILES:
                    raise InputError(
                        f"that upload holds more than {MAX_FILES:,} files or {MAX_UNPACKED // MEGABYTE} MB once it is "
                        "unpacked. Download the “files for next term” from the settings of last term’s course, and "
                        "upload those instead."
                    )
                if _is_wanted(name) and files.setdefault(name, content) != content:
                    raise InputError(
                        f"two of the uploads contain a file called {quoted(name)}. Upload them one at a time."
                    )
    return files


def _members(archive: Archive) -> Iterator[tuple[str, bytes]]:
    """Give the files from the course's own folder down, without those of builds and results."""
    paths = {PurePosixPath(name): member for name, member in archive.names.items()}
    plans = [path.parent for path in paths if path.name == PLAN]
    top = min(plans, key=lambda path: len(path.parts), default=PurePosixPath())
    made = {path.parent for path in paths if path.name in (ISSUED, "results.json")} - {top}
    for path, member in paths.items():
        name = path.relative_to(top).as_posix() if top in path.parents else ""
        if _is_wanted(name) and made.isdisjoint(path.parents) and member.info.file_size <= MAX_FILE:
            yield name, archive.read(member, MAX_FILE)


def _plan_of(folder: Path, names: Sequence[str]) -> Plan:
    """Without a course.toml, each file with a seed is an assignment. So is one that cannot be read, to say why."""
    if PLAN in names:
        with at(f"the uploaded {PLAN}"):
            return parse_plan(read_text(folder / PLAN, MEGABYTE))
    found: Mapping[str, Mapping[str, object]] = {n: settings_in(folder / n) for n in names if n.endswith(".toml")}
    files = sorted((name for name, keys in found.items() if "seed" in keys or not keys), key=_by_number)
    if len(files) > MAX_ASSIGNMENTS:
        raise InputError(f"a course can have at most {MAX_ASSIGNMENTS} assignments, and that upload has more.")
    return replace(parse_plan(""), assignments=tuple(Planned(file=name) for name in files))


def _by_number(name: str) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(6), name)


def _placed(carried: Additions, names: Names) -> Additions:
    """If any name is taken, all go into a new folder, where they still find each other."""
    wanted = [*carried.files, *(draft.file for draft in carried.drafts)]
    free = all(map(names.is_free, wanted))
    prefix = "" if free else next(filter(names.is_free, numbered("last-term"))) + "/"
    carried.files = {prefix + name: content for name, content in carried.files.items()}
    carried.drafts = [
        Draft(prefix + file, with_settings(text, id=names.id(str(read_toml(text)["id"]))), counting)
        for file, text, counting in carried.drafts
    ]
    return carried
