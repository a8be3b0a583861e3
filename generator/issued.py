"""The issued set: all that a build asked of every student, frozen. Grading reads this and nothing else."""

import msgspec
from msgspec import Struct

from generator.drawn import decode, encode
from generator.prose.document import Prose
from grader.kinds import AnyQuestion
from grader.marking import Part
from grader.papers import Paper, Papers
from grader.policy import Policy
from grader.roster import Student
from grader.rules import Rules
from solver.errors import InputError
from solver.exact import Exact

FORMAT = 1


class PartOutline(Struct, frozen=True):
    """`lines` is the room that a written part gets on paper."""

    id: str
    letter: str
    points: Exact
    dropped: bool = False
    lines: int = 0


class Outline(Struct, frozen=True):
    """What a problem has in common on all sheets. One that was removed keeps its number and its games."""

    id: str
    number: int
    title: str
    recipe: dict[str, str]
    parts: tuple[PartOutline, ...]
    rules: Rules
    removed: bool = False


class PosedPart(Struct, frozen=True):
    question: AnyQuestion
    prompt: Prose
    solution: Prose


class Posed(Struct, frozen=True):
    """A problem as one student has it. `drawn` is what its family drew, which only a new build decodes."""

    drawn: msgspec.Raw
    statement: Prose
    parts: dict[str, PosedPart]


class Sheet(Struct, frozen=True):
    """`file` names the student's files. One who left the roster is `withdrawn`, and keeps her games."""

    student: Student
    file: str
    variant: str
    problems: dict[str, Posed]
    redraws: int = 0
    former_variants: tuple[str, ...] = ()
    withdrawn: bool = False


class Issued(Struct, frozen=True, kw_only=True):
    """With `in_versions`, each sheet belongs to a version of an exam and not to a student."""

    format: int = FORMAT
    id: str
    title: str
    course: str
    seed_digest: str
    in_versions: bool
    paper: str
    instructions: Prose
    policy: Policy
    outlines: tuple[Outline, ...]
    templates: dict[str, str]
    sheets: tuple[Sheet, ...]

    @property
    def current_sheets(self) -> list[Sheet]:
        return [sheet for sheet in self.sheets if not sheet.withdrawn]

    @property
    def current_outlines(self) -> list[Outline]:
        return [outline for outline in self.outlines if not outline.removed]

    def parts_of(self, sheet: Sheet) -> tuple[Part, ...]:
        return tuple(
            Part(f"{o.id}.{part.id}", f"{o.number}{part.letter}", posed[part.id].question, part.points, o.rules)
            for o in self.current_outlines
            for part in o.parts
            if part.id in (posed := sheet.problems[o.id].parts)
        )

    def papers(self) -> Papers:
        """The set as the grader sees it."""
        papers = [
            Paper(sheet.student, sheet.variant, self.parts_of(sheet), sheet.former_variants)
            for sheet in self.current_sheets
        ]
        numbers = {f"{o.id}.{part.id}": f"{o.number}{part.letter}" for o in self.outlines for part in o.parts}
        withdrawn = [sheet.student for sheet in self.sheets if sheet.withdrawn]
        return Papers(self.id, self.title, self.in_versions, papers, numbers, withdrawn, self.policy)


class _Header(Struct):
    format: int


def to_json(issued: Issued) -> bytes:
    return encode(issued)


def from_json(data: bytes) -> Issued:
    try:
        if msgspec.json.decode(data, type=_Header).format > FORMAT:
            raise InputError("a newer gamedrill made this build. Upgrade gamedrill to open it.")
        return decode(data, Issued)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise InputError(
            f"it is damaged ({error}). Restore it from a backup, or build the same assignment and roster "
            "into a new folder, which gives the same games."
        ) from None
