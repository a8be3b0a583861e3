"""Every file under the paths that a TA gives: in folders, in zips, and in zips within those."""

import os
import re
import zlib
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePosixPath

from grader.digests import digest
from grader.roster.identity import Claim, clean
from grader.submissions import site_database
from grader.submissions.documents import is_document
from grader.submissions.model import Origin, Outcome, Refusal
from inputs.archives import MAX_MEMBERS, Archive, Member, is_zip
from inputs.errors import InputError
from inputs.tables.reading import MAX_FILE
from inputs.tables.workbooks import is_workbook, refuse_other_office_formats
from inputs.text import MEGABYTE, read_bytes, within

MAX_ZIP = 1000 * MEGABYTE
MAX_UNPACKED = 1000 * MEGABYTE
MAX_ZIP_NESTING = 3
MOODLE_MARK = "_assignsubmission_"

_CLUTTER = re.compile(r"(?:^|/)(?:__MACOSX/|\.DS_Store$|\._|~\$|\.~lock\.|Thumbs\.db$|desktop\.ini$|\.git/|\.gitkeep$)")
_PICTURES = (".pdf", ".jpg", ".jpeg", ".png", ".gif", ".heic", ".heif", ".webp", ".tif", ".tiff", ".bmp")
_PICTURE_DATA = re.compile(rb"%PDF-|\xff\xd8\xff|\x89PNG|GIF8[79]a|RIFF....WEBP|....ftyp|II\*\0|MM\0\*", re.DOTALL)
_CANVAS = re.compile(
    r"(?=\d*[^\W\d_])([^\s.]*?)_(?:(LATE|late)_)?(?!20\d\d_\d\d?_)(\d+)_(?:(\d+)_.+|(?:text|link)\.html)"
)
_CANVAS_ANONYMOUS = re.compile(r"(LATE_)?anon_[A-Za-z0-9]+_")
_MOODLE = re.compile(r"(?:([^/]*)_)?(\d+)_assignsubmission_(?:file|onlinetext)")
_BLACKBOARD = re.compile(r"(.+?_([^_]+)_attempt_(\d{4}-\d\d-\d\d)-(\d\d)-(\d\d)-(\d\d))(?:_.+|(?i:\.txt))")


# It is told of each PDF and photo, with a way to get at its content.
OnPicture = Callable[[Origin, Callable[[], Path | bytes]], None]


@dataclass(frozen=True)
class File:
    """`is_named` is set for a file that was given by its own name, and not found in a folder or a zip."""

    origin: Origin
    data: bytes
    is_named: bool = False


def files_in(
    paths: Sequence[Path],
    leave_out: Collection[Path],
    shown_from: Path | None = None,
    on_picture: OnPicture | None = None,
) -> Iterator[File | Refusal]:
    """A search of a folder passes over `leave_out`, such as the build with its key. No file comes twice.

    With `shown_from`, a file's source is its path from that folder.
    """
    for path in paths:
        if not path.exists():
            raise InputError(f"{path}: there is no such file or folder. Check the name.")
    seen: set[Path] = set()
    skipped = {folder.resolve() for folder in leave_out}
    for path in paths:
        for file in _walk(path, skipped) if path.is_dir() else [path]:
            if file.resolve() not in seen:
                seen.add(file.resolve())
                inside = _name_of(file, path)
                source = file.relative_to(shown_from).as_posix() if shown_from else str(file)
                origin = _origin(Origin(_printable(source)), _printable(inside))
                yield from _from_disk(file, origin, file == path, _Unpacker(on_picture))


def _name_of(file: Path, given: Path) -> str:
    """The file's path from `given` on. Of `submitted/ID/hw3/answers.txt`, the TA may have given only the end."""
    name, end = file.relative_to(given.parent) if given.name else file, file.absolute().parts[-4:]
    if "submitted" in end[:-2] and "submitted" not in name.parts:
        return "/".join(end[end.index("submitted") :])
    return name.as_posix()


def _walk(folder: Path, skipped: set[Path]) -> Iterator[Path]:
    for root, folders, names in os.walk(folder):
        linked = [name for name in folders if Path(root, name).is_symlink()]
        folders[:] = sorted(name for name in folders if Path(root, name).resolve() not in skipped)
        yield from (path for name in sorted(names + linked) if (path := Path(root, name)).resolve() not in skipped)


def _printable(name: str) -> str:
    return "".join(character if character.isprintable() else "?" for character in name)


def _from_disk(path: Path, origin: Origin, named: bool, unpacker: "_Unpacker") -> Iterator[File | Refusal]:
    origin = _with_fingerprint(origin, *_checksum(path))
    if refusal := _refused_by_name(origin):
        yield unpacker.offered(refusal, lambda: path) if path.is_file() else refusal
    elif not named and not path.is_file():
        yield Refusal(
            origin, Outcome.CORRUPT, "It is a link or a device, not an ordinary file. Replace it with the real file."
        )
    else:
        try:
            data = read_bytes(path, MAX_ZIP if path.suffix.lower() == ".zip" else MAX_FILE)
        except InputError as error:
            yield corrupt(origin, error)
        else:
            for file in unpacker.files(origin, data, 0):
                yield replace(file, is_named=named) if isinstance(file, File) and file.origin is origin else file


def _checksum(path: Path) -> tuple[int, int]:
    """The size and the CRC, as a zip would list them. A file that cannot be read has neither."""
    size = crc = 0
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                while size <= MAX_ZIP and (block := file.read(MEGABYTE)):
                    size, crc = size + len(block), zlib.crc32(block, crc)
    return size, crc


def _with_fingerprint(origin: Origin, size: int, crc: int) -> Origin:
    """A zip lists each file's size and CRC, so even one that is never unpacked is known by its content."""
    name = clean(PurePosixPath(origin.file_name).name)
    return replace(origin, fingerprint=digest(name, *(origin.claim or [origin.submitted_by]), str(size), str(crc)))


def corrupt(origin: Origin, error: InputError, claims: Sequence[Claim] = ()) -> Refusal:
    return Refusal(origin, Outcome.CORRUPT, str(error)[:1].upper() + str(error)[1:], tuple(claims))


def _picture(origin: Origin) -> Refusal:
    reason = (
        "It is a PDF or a photo. Read it, and then either type its answers into an answer file or type your marks "
        "into review.csv."
    )
    return Refusal(origin, Outcome.PDF_OR_PHOTO, reason)


def _refused_by_name(origin: Origin) -> Refusal | None:
    if _CLUTTER.search(origin.file_name):
        return Refusal(origin, Outcome.IGNORED, "It is a system file, which a computer made automatically.")
    return _picture(origin) if origin.file_name.lower().endswith(_PICTURES) else None


class _Unpacker:
    """One zip and all zips within it share their limits."""

    def __init__(self, on_picture: OnPicture | None) -> None:
        self.bytes_left, self.files_left, self._on_picture = MAX_UNPACKED, MAX_MEMBERS, on_picture

    def offered(self, refusal: Refusal, content: Callable[[], Path | bytes]) -> Refusal:
        """A PDF or a photo may hold scanned answer sheets, which only the caller can read."""
        if self._on_picture and refusal.outcome is Outcome.PDF_OR_PHOTO:
            self._on_picture(refusal.origin, content)
        return refusal

    def _unpacked(self, archive: Archive, member: Member, limit: int) -> bytes:
        if member.info.file_size > self.bytes_left:
            raise InputError(f"the zip unpacks to more than {MAX_UNPACKED // MEGABYTE} MB. Unpack it first.")
        data = archive.read(member, limit)
        self.bytes_left -= len(data)
        return data

    def files(self, origin: Origin, data: bytes, depth: int) -> Iterator[File | Refusal]:
        try:
            refuse_other_office_formats(data)
            if _PICTURE_DATA.match(data):
                yield self.offered(_picture(origin), lambda: data)
            elif data.startswith(site_database.MAGIC):
                # It speaks for every student and holds marks, so it is never taken from among students' files.
                raise InputError(
                    "it is a database. If it is your site's database, name the file itself in the command, and not "
                    "its folder."
                )
            elif is_zip(data) and not is_workbook(data) and not is_document(data):
                yield from self._members(origin, Archive(data), depth + 1)
            else:
                yield File(origin, within(data, MAX_FILE))
        except InputError as error:
            yield corrupt(origin, error)

    def _members(self, origin: Origin, archive: Archive, depth: int) -> Iterator[File | Refusal]:
        if depth > MAX_ZIP_NESTING:
            raise InputError(
                f"zip files are packed inside one another, more than {MAX_ZIP_NESTING} levels deep in all. Unpack "
                "this one."
            )
        if not archive.members:
            raise InputError("the zip file is empty. Download it again.")
        if len(archive.members) > self.files_left:
            raise InputError(f"with this, the zip holds more than {MAX_MEMBERS:,} files. Unpack it first.")
        self.files_left -= len(archive.members)
        for member in sorted(archive.members, key=lambda member: member.name):
            name = _printable(member.name)
            inner = _origin(replace(origin, source=f"{origin.source}/{name}"), name)
            inner = _with_fingerprint(inner, member.info.file_size, member.info.CRC)
            if refusal := _refused_by_name(inner):
                yield self.offered(refusal, partial(self._unpacked, archive, member, MAX_ZIP))
                continue
            try:
                data = self._unpacked(archive, member, MAX_ZIP if name.lower().endswith(".zip") else MAX_FILE)
            except InputError as error:
                yield corrupt(inner, error)
            else:
                yield from self.files(inner, data, depth)


def _folder_of(source: str, marker: str) -> str:
    """What comes before the first name in the path that holds `marker`."""
    return source.replace("\\", "/").partition(marker)[0].rpartition("/")[0]


def _origin(outer: Origin, path: str) -> Origin:
    """Read the names that course systems give. The outermost one holds, since students name what is inside."""
    origin = replace(outer, file_name=path)
    if outer.claim:
        return origin
    if moodle := _MOODLE.search(path):
        name, origin = clean(moodle[1] or ""), replace(origin, download=_folder_of(origin.source, MOODLE_MARK))
        if name == "Participant":
            return replace(origin, claim=Claim("moodle", moodle[2]), is_anonymous=True)
        return replace(origin, claim=Claim("moodle", moodle[2]), name=name)
    name = PurePosixPath(path).name
    origin = replace(origin, download=origin.source.removesuffix(name))
    if blackboard := _BLACKBOARD.fullmatch(name[:500]):
        attempt, login, date, *clock = blackboard.groups()
        return replace(origin, claim=Claim("login", login), stamp=f"{date} {':'.join(clock)}", attempt=attempt)
    if anonymous := _CANVAS_ANONYMOUS.match(name):
        return replace(origin, late=bool(anonymous[1]))
    if canvas := _CANVAS.fullmatch(name):
        claim, upload = Claim("canvas", canvas[3]), int((canvas[4] or "0")[:18])
        return replace(
            origin, claim=claim, name=canvas[1], late=bool(canvas[2]), series="canvas" * bool(upload), place=upload
        )
    return origin
