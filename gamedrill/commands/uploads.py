"""Work that came in some other way and was uploaded to the site. The site and `grade` read it by the same steps."""

from collections.abc import Mapping
from contextlib import closing, suppress
from dataclasses import dataclass, field
from datetime import datetime
from itertools import combinations
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from gamedrill.commands.intake import Intake, Sources, take_in
from gamedrill.output import write_whole
from gamedrill.paper.collating import Page
from gamedrill.paper.layout import PageLayout
from gamedrill.paper.piles import Pile, PileReadEarlier, PileToRead
from gamedrill.paper.readings import ReadPage
from gamedrill.paper.stored import read_layouts
from grader.issued.papers import Papers
from grader.issued.policy import Policy
from grader.parallel import Mapper
from grader.results.attempts import answered
from grader.results.lateness import by_the_clock
from grader.submissions.attribution import Attempt
from grader.submissions.model import PageQuery, Receipt, Report
from inputs.errors import InputError, at
from inputs.grouping import grouped
from inputs.phrasing import some_of
from inputs.text import MEGABYTE, read_bytes

# Beside the site's database.
FOLDER = "uploads"
LIST = f"{FOLDER}/list.json"
# The pictures of the uploaded scans, and the pages of each file.
SCANS = "scans"
READINGS = f"{SCANS}/readings.json"
FORMAT = 1
_MOST_COMPARED = 50
_TWO_TIMES = (
    "Two uploads have these answers, and differ on how late they are. Take out the upload that is out of date, or "
    "choose the attempt that counts and type a comment."
)
_TWO_TEXTS = (
    "Two uploads have different answers, and no time tells them apart, so the better ones count. If one upload "
    "corrects the other, take the other out. If not, type a comment."
)


class Upload(Struct, frozen=True):
    """A file of answers, and perhaps a `class_list` that says whose they are and when they came.

    Both are paths within the folder of uploads. `owners` gives the students whom staff have named for its files and
    rows. One that `is_out` is kept, and does not count.
    """

    number: int
    file: str
    time: datetime
    by: str
    class_list: str = ""
    date_order: Literal["dmy", "mdy"] | None = None
    timezone: str | None = None
    owners: dict[str, str] = {}
    is_out: bool = False


class _List(Struct):
    format: int
    uploads: list[Upload]


def uploads_in(site: Path) -> list[Upload]:
    """`site` is the folder that holds the database."""
    if not (site / LIST).exists():
        return []
    with at(site / LIST):
        try:
            stored = msgspec.json.decode(read_bytes(site / LIST, 20 * MEGABYTE), type=_List)
        except msgspec.DecodeError as error:
            raise InputError(f"it is damaged ({error}). Restore it from a backup.") from None
        if stored.format > FORMAT:
            raise InputError("a newer gamedrill wrote it. Upgrade gamedrill.")
    return stored.uploads


def save_list(site: Path, uploads: list[Upload]) -> None:
    write_whole(site / LIST, msgspec.json.format(msgspec.json.encode(_List(FORMAT, uploads))))


def read_upload(site: Path, upload: Upload, papers: Papers, warnings: list[str], pile: Pile | None = None) -> Intake:
    """Each upload is read with its own class list, so that a later download never lends its times to an earlier one."""
    folder = site / FOLDER
    roster = folder / upload.class_list if upload.class_list else None
    sources = Sources([folder / upload.file], (), roster, None, None, upload.date_order, {}, upload.timezone)
    own: list[str] = []
    try:
        intake = take_in(sources, [], papers, own, False, shown_from=folder, owners=upload.owners, pile=pile)
    except InputError as error:
        raise InputError(str(error).replace(f"{folder / ' '}".rstrip(), "")) from None
    warnings += [each.replace(f"{folder / ' '}".rstrip(), "") for each in own]
    return intake


def _readings(site: Path) -> dict[str, list[ReadPage]]:
    """If the file is lost, the scans are as if they had not been read yet."""
    with suppress(OSError, msgspec.DecodeError, UnicodeDecodeError):
        return msgspec.json.decode((site / READINGS).read_bytes(), type=dict[str, list[ReadPage]])
    return {}


def read_scans_of(site: Path, upload: Upload, papers: Papers, mapper: Mapper) -> None:
    """Read the upload's scans, and store what they show. It takes long, and only one process may do it at a time."""
    with closing(PileToRead(read_layouts(site.parent), site / SCANS, mapper)) as pile:
        read_upload(site, upload, papers, [], pile)
    write_whole(site / READINGS, msgspec.json.encode(_readings(site) | pile.pages))


@dataclass
class Uploaded:
    """All the uploads that count. `extensions` are those that a course system has reported, by student."""

    inputs: list[Attempt | Receipt] = field(default_factory=list)
    extensions: dict[str, Report] = field(default_factory=dict)
    # By the upload's number.
    warnings: dict[int, list[str]] = field(default_factory=dict)
    # Scanned pages, which have still to be sorted into papers, and the layouts that they were read by.
    pages: list[Page] = field(default_factory=list)
    layouts: Mapping[str, PageLayout] = field(default_factory=dict)
    # By the upload's number, the files of scans that have not been read yet.
    unread: dict[int, list[str]] = field(default_factory=dict)

    @classmethod
    def read(cls, site: Path, papers: Papers, build: Path) -> "Uploaded":
        """Scans are not opened here. Their pages are those that `read_scans_of` has stored."""
        uploads = [each for each in uploads_in(site) if not each.is_out]
        uploaded, readings = cls(layouts=read_layouts(build) if uploads else {}), _readings(site)
        for upload in uploads:
            pile, warnings = PileReadEarlier(readings), uploaded.warnings.setdefault(upload.number, [])
            intake = read_upload(site, upload, papers, warnings, pile if uploaded.layouts else None)
            uploaded.pages += intake.pages
            uploaded.unread |= {upload.number: pile.unread} if pile.unread else {}
            uploaded.inputs += intake.inputs
            uploaded.extensions |= intake.extensions
        uploaded.extend(uploaded.inputs)
        attempts = (each for each in uploaded.inputs if isinstance(each, Attempt))
        for own in grouped(attempts, lambda each: each.student.id).values():
            doubts = {_conflict(*pair, papers.policy) for pair in combinations(own[-_MOST_COMPARED:], 2)} - {""}
            for each in own:
                each.submission.doubts += sorted(doubts)
        return uploaded

    def queries(self, papers: Papers) -> list[PageQuery]:
        """Scans that have not been read yet hold back every total. No comment closes that notice."""
        if not self.unread:
            return []
        files = some_of([source for sources in self.unread.values() for source in sources])
        reason = f"The site has not yet read the scans in {files}. Its page of uploads shows the progress."
        return [PageQuery("", "", reason, holds=frozenset(paper.student.id for paper in papers.papers))]

    def extend(self, inputs: list[Attempt | Receipt]) -> None:
        """Let an extension that a course system gave hold for all of a student's work."""
        for each in inputs:
            if isinstance(each, Attempt):
                each.submission.report = each.submission.report or self.extensions.get(each.student.id)


def _conflict(one: Attempt, other: Attempt, policy: Policy) -> str:
    """Say why two of a student's attempts may be one that was uploaded twice. The rule "latest" asks by itself."""
    if policy.attempt == "latest" or len({each.origin.source.partition("/")[0] for each in (one, other)}) == 1:
        return ""
    deadline, works = policy.deadline, (one.submission, other.submission)
    if answered(one.submission) == answered(other.submission):
        charges = {deadline.share_for(by_the_clock(deadline, one.student.id, each).periods) for each in works}
        return _TWO_TIMES if len(charges) > 1 else ""
    times = {each.time for each in works}
    return _TWO_TEXTS if policy.attempt == "best" and (None in times or len(times) == 1) else ""
