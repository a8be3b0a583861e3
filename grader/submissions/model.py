"""A submission, and the record of what became of each input."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import NamedTuple

from grader.issued.fresh import Fresh
from grader.marking import Cutout
from grader.roster.identity import Claim
from grader.stored_words import as_first_worded
from inputs.documents.notation import note
from inputs.enums import Word

# What stands for a scanned answer that a person has to read, and for one whose page is missing.
PICTURED, NOT_SCANNED = note("picture"), note("not scanned")


class Outcome(Word):
    GRADED = "graded"
    SUPERSEDED = "superseded"
    UNKNOWN_STUDENT = "unknown-student"
    CONFLICTING_IDENTITY = "conflicting-identity"
    OTHER_ASSIGNMENT = "other-assignment"
    OTHER_VARIANT = "other-variant"
    PDF_OR_PHOTO = "pdf-or-photo"
    UNREADABLE_PAGE = "unreadable-page"
    NO_ANSWERS = "no-answers"
    CORRUPT = "corrupt"
    IGNORED = "ignored"

    @property
    def needs_a_person(self) -> bool:
        return self not in (Outcome.GRADED, Outcome.SUPERSEDED, Outcome.IGNORED)

    @property
    def may_be_an_attempt(self) -> bool:
        """Whether a file that was not graded may still be work on the student's own sheet."""
        return self.needs_a_person and self not in (Outcome.OTHER_ASSIGNMENT, Outcome.OTHER_VARIANT)


@dataclass(frozen=True)
class Origin:
    """Where an input came from, and what a course system's file name says about it."""

    source: str
    file_name: str = ""
    claim: Claim | None = None
    name: str = ""
    late: bool = False
    # The time of handing in, as the course system wrote it.
    stamp: str = ""
    # What the names of all the files of one attempt start with, where the course system shows that.
    attempt: str = ""
    # The zip or folder that the course system's file lies in, which tells one download from another.
    download: str = ""
    # Whether the course system gives the uploader only a number.
    is_anonymous: bool = False
    # Whether it is a row of a table, whose cells a spreadsheet may have rewritten.
    is_row: bool = False
    # Later uploads, and later rows of one table, have larger places within their series.
    series: str = ""
    place: int = 0
    # A digest of the file or the row. It is the same in a second download, wherever the file or the row then lies.
    fingerprint: str = ""

    @property
    def is_from_moodle(self) -> bool:
        return self.claim is not None and self.claim.kind == "moodle"

    @property
    def submitted_by(self) -> str:
        """`s001` for `submitted/s001/hw3/answers.txt`."""
        folders = self.file_name.split("/")[:-1]
        return folders[folders.index("submitted") + 1] if "submitted" in folders[:-1] else ""


@dataclass(frozen=True)
class Report:
    """What a course system itself says about a submission. `words` are its own."""

    system: str
    words: str
    # None where its words do not tell.
    is_late: bool | None = None
    late_by: timedelta | None = None
    is_extended: bool = False
    extended_until: datetime | None = None


class ScannedPage(NamedTuple):
    """It has a `picture` only if it is beyond doubt the student's own."""

    source: str
    picture: str


class PageQuery(NamedTuple):
    """Something to ask a person about a scanned page. Until it is closed, it `holds` back these students' totals."""

    subject: str
    source: str
    reason: str
    pictures: tuple[str, ...] = ()
    holds: frozenset[str] = frozenset()
    # Whether it could be the page of any student who lacks one.
    is_nobodys: bool = False
    # Whether a person has said whose it is, and that has been applied.
    is_answered: bool = False


@dataclass
class Submission:
    """`time` is when it was handed in. `saved` is by the student's own clock, so it only ever orders."""

    origin: Origin
    answers: dict[str, str] = field(default_factory=dict)
    claims: list[Claim] = field(default_factory=list)
    name: str = ""
    assignment: str = ""
    variant: str = ""
    time: datetime | None = None
    saved: datetime | None = None
    unread_time: str = ""
    report: Report | None = None
    # Whether it came through the site, which knows its variant and showed the student its blanks.
    confirmed: bool = False
    # The fresh games that the site had given her by then.
    fresh: Fresh = ()
    # What a person has to look at before the total is final. These words enter subjects: see grader/stored_words.py.
    doubts: list[str] = field(default_factory=list)
    # The ids of other students whose work it may be.
    points_to: Collection[str] = ()
    # For scanned answer sheets: their pages and, by part, the answers that a person has to read.
    pages: tuple[ScannedPage, ...] = ()
    cutouts: Mapping[str, Cutout] = field(default_factory=dict)

    def add(self, part: str, answer: str) -> None:
        """Two different answers to one part are both kept, as a hedge that no reader will choose from."""
        earlier = self.answers.get(part, "")
        differs = earlier.strip() and answer.strip() and earlier.split() != answer.split()
        self.answers[part] = f"{earlier}\nor\n{answer}" if differs else earlier or answer


@dataclass(frozen=True)
class Refusal:
    """An input that cannot be graded. Its `envelope` has no answers, but tells when and how it was handed in."""

    origin: Origin
    outcome: Outcome
    # Stored decisions can name a notice by these words. To reword them, see grader/stored_words.py.
    reason: str
    claims: tuple[Claim, ...] = ()
    envelope: Submission | None = None


@dataclass(frozen=True)
class Receipt:
    """What became of one file or row. Its `envelope` tells when and how it came, as a person may mark it."""

    envelope: Submission
    student_id: str
    outcome: Outcome
    reason: str

    @property
    def source(self) -> str:
        return self.envelope.origin.source

    @property
    def known_by(self) -> str:
        return self.envelope.origin.fingerprint or f"{self.source} {as_first_worded(self.reason)}"
