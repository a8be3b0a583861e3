"""The issued set: all that a build asked of every student, frozen. Grading reads this and nothing else."""

import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import datetime
from functools import lru_cache, partial
from sys import intern
from typing import Any, Literal, TypeVar

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from grader.issued.encoding import decode, encode
from grader.issued.fresh import Fresh
from grader.issued.papers import Paper, Papers
from grader.issued.policy import Policy
from grader.issued.prose import Paragraph, PictureFile, Prose
from grader.judges import AnyQuestion
from grader.judges.rules import Rules
from grader.marking import Part
from grader.roster.students import Student
from inputs.errors import InputError, at
from inputs.text import MEGABYTE
from solver.exact import Exact

# Format 1 is read as it is. Format 2 has kinds of question that the first release does not know.
FORMAT = 2
_MAX_SHEET = 200 * MEGABYTE

T = TypeVar("T")


class PartOutline(Struct, frozen=True):
    """Only a written part has `lines`, which are its room on paper. Any part's `room` goes before those."""

    id: str
    letter: str
    points: Exact
    dropped: bool = False
    lines: int = 0
    room: int | None = None


class Outline(Struct, frozen=True):
    """What a problem has in common on all sheets. One that was removed keeps its number and its games."""

    id: str
    number: int
    title: str
    recipe: dict[str, str]
    parts: tuple[PartOutline, ...]
    rules: Rules
    removed: bool = False


class IssuedPart(Struct, frozen=True, omit_defaults=True):
    """It has `hints`, a paragraph for each, only if the site may show them.

    It has a `prompt_for_bubbles` only if `prompt` says how to write the answer, which bubbles make untrue.
    """

    question: AnyQuestion
    prompt: Prose
    solution: Prose
    hints: Prose = ()
    prompt_for_bubbles: Prose = ()


class IssuedProblem(Struct, frozen=True, omit_defaults=True):
    """A problem as one student has it. It has a `title` of its own if that prints her numbers."""

    statement: Prose
    parts: dict[str, IssuedPart]
    title: str = ""


class FormerState(Struct, frozen=True):
    """A sheet as it was when it was replaced. `asked` is a digest, and so are the `games` of it and of each spare."""

    variant: str
    asked: str
    games: tuple[str, ...]
    # The problems that had been taken out by then. Her work may still hold answers to them.
    taken_out: tuple[str, ...] = ()


class Sheet(Struct, frozen=True):
    """`file` names the student's files. One who left the roster is `withdrawn`, and keeps her games.

    `games` holds what was drawn for each problem, which only a new build decodes. `packed` holds the problems,
    compressed, so that a class of thousands fits in memory.
    """

    student: Student
    file: str
    variant: str
    games: dict[str, msgspec.Raw] = {}
    packed: bytes = b""
    redraws: int = 0
    former_variants: tuple[str, ...] = ()
    withdrawn: bool = False
    # A version of an exam keeps its letter when it changes. `editions` numbers its earlier states, by their digests.
    edition: int = 0
    editions: dict[str, int] = {}
    # Further sheets of her own, with other games for fresh tries. Each has its number in `spare`, counted from 1.
    spares: "tuple[Sheet, ...]" = ()  # Python 3.10 resolves the name only if all of this is in quotes
    spare: int = 0
    # A roster's sheet that returns to one of these gets its variant back.
    former_states: tuple[FormerState, ...] = ()
    # Those `taken_out` of the state that it has returned to. No new problem may have one of these ids.
    spent_ids: tuple[str, ...] = ()

    def renewed(self, fresh: Fresh) -> "Sheet":
        """Give the sheet as it reads with those fresh games."""
        return replace(self, packed=_renewed(self.packs, fresh)) if fresh else self

    @property
    def packs(self) -> tuple[bytes, ...]:
        return self.packed, *(each.packed for each in self.spares)

    @property
    def problems(self) -> dict[str, IssuedProblem]:
        return _problems(self.packed) if self.packed else {}

    @property
    def unsolved_problems(self) -> Mapping[str, Any]:
        """The problems without their worked solutions, which take most of the time to decode."""
        return _unpacked(self.packed, dict[str, _Unsolved])

    def drawn(self, problem_id: str, kind: type[T]) -> T:
        with _in_the_build():
            return decode(bytes(self.games[problem_id]), kind)


def pack(problems: dict[str, IssuedProblem]) -> bytes:
    return zlib.compress(encode(problems), 3)


@lru_cache(maxsize=64)
def _renewed(packs: tuple[bytes, ...], fresh: Fresh) -> bytes:
    problems = _unpacked(packs[0], dict[str, msgspec.Raw])
    for problem, spare in fresh:
        if spare >= len(packs):
            raise InputError("a student has had fresh games that this build lacks. Use the build that the site has.")
        problems[problem] = _unpacked(packs[spare], dict[str, msgspec.Raw])[problem]
    return zlib.compress(encode(problems), 1)


@lru_cache(maxsize=4)
def _problems(packed: bytes) -> dict[str, IssuedProblem]:
    return _unpacked(packed, dict[str, IssuedProblem])


def _unpacked(packed: bytes, kind: type[T]) -> T:
    with _in_the_build():
        return decode(_inflated(packed), kind)


@lru_cache(maxsize=2)
def _inflated(packed: bytes) -> bytes:
    return zlib.decompressobj().decompress(packed, _MAX_SHEET)


class _AskedPart(Struct):
    question: AnyQuestion


class _Asked(Struct):
    """A problem without its prose."""

    parts: dict[str, _AskedPart]


class _UnsolvedPart(_AskedPart):
    prompt: Prose


class _Unsolved(Struct):
    statement: Prose
    parts: dict[str, _UnsolvedPart]
    title: str = ""


@lru_cache(maxsize=64)
def _asked(packed: bytes) -> dict[str, _Asked]:
    return _unpacked(packed, dict[str, _Asked])


class _Prompt(Struct):
    prompt: Prose


class _Prompts(Struct):
    parts: dict[str, _Prompt]


@lru_cache(maxsize=2)
def _prompts(packed: bytes) -> dict[str, _Prompts]:
    return _unpacked(packed, dict[str, _Prompts])


def _prompt(packed: bytes, problem: str, part: str) -> str:
    """Give the words of a part's prompt, without its figures."""
    blocks = _prompts(packed)[problem].parts[part].prompt
    return " ".join("".join(span.text for span in block.spans) for block in blocks if isinstance(block, Paragraph))


def _parts(outlines: Sequence[Outline], packs: tuple[bytes, ...], fresh: Fresh) -> tuple[Part, ...]:
    packed = _renewed(packs, fresh) if fresh else packs[0]
    problems = _asked(packed)
    with _in_the_build():
        return tuple(
            Part(
                intern(f"{o.id}.{part.id}"),
                f"{o.number}{part.letter}",
                asked[part.id].question,
                part.points,
                o.rules,
                partial(_prompt, packed, o.id, part.id),
            )
            for o in outlines
            for part in o.parts
            if part.id in (asked := problems[o.id].parts)
        )


class Issued(Struct, frozen=True, kw_only=True):
    """With `in_versions`, each sheet belongs to a version of an exam and not to a student."""

    format: int = FORMAT
    id: str
    title: str
    course: str
    seed_digest: str
    in_versions: bool
    practice: bool = False
    paper: str
    layout: Literal["roomy", "compact"] | None = None
    cover: bool = False
    # The course's conventions, which practice follows.
    cells: Literal["pair", "corner"] = "pair"
    dominated: Literal["strictly", "strongly"] = "strictly"
    instructions: Prose
    policy: Policy
    outlines: tuple[Outline, ...]
    templates: dict[str, str]
    pictures: dict[str, PictureFile] = {}
    sheets: tuple[Sheet, ...]

    @property
    def current_sheets(self) -> list[Sheet]:
        return [sheet for sheet in self.sheets if not sheet.withdrawn]

    @property
    def current_outlines(self) -> list[Outline]:
        return [outline for outline in self.outlines if not outline.removed]

    def paper_of(self, sheet: Sheet) -> Paper:
        load = partial(_parts, self.current_outlines, sheet.packs)
        return Paper(sheet.student, sheet.variant, load, sheet.former_variants, sheet.edition)

    def extended_by(self, extensions: Mapping[str, datetime]) -> "Issued":
        return replace(self, policy=replace(self.policy, deadline=self.policy.deadline.extended_by(extensions)))

    def papers(self) -> Papers:
        """The set as the grader sees it."""
        papers = list(map(self.paper_of, self.current_sheets))
        numbers = {f"{o.id}.{part.id}": f"{o.number}{part.letter}" for o in self.outlines for part in o.parts}
        withdrawn = [sheet.student for sheet in self.sheets if sheet.withdrawn]
        return Papers(self.id, self.title, self.in_versions, papers, numbers, withdrawn, self.policy)


class _Header(Struct):
    format: int


def to_json(issued: Issued) -> bytes:
    return encode(issued)


def from_json(data: bytes) -> Issued:
    with _unless_damaged():
        if msgspec.json.decode(data, type=_Header).format > FORMAT:
            raise InputError("a newer gamedrill made this build. Upgrade gamedrill to open it.")
        return decode(data, Issued)


@contextmanager
def _in_the_build() -> Iterator[None]:
    """For what is decoded only when it is needed, long after the file was opened."""
    with at("the build's instructor/issued.json"), _unless_damaged():
        yield


@contextmanager
def _unless_damaged() -> Iterator[None]:
    try:
        yield
    except (msgspec.DecodeError, UnicodeDecodeError, KeyError, RecursionError, zlib.error) as error:
        raise InputError(
            f"it is damaged ({error}). Restore it from a backup. Failing that, build the same assignment and roster "
            "into a new folder, and compare its answers.csv with the old one: a student who was added later or "
            "redrawn may have other games."
        ) from None
