"""Drawing the games and the variant code that a sheet lacks."""

from collections import defaultdict
from collections.abc import Sequence

from msgspec.structs import replace

from generator.assignment import Assignment
from generator.drawn import decode, encode
from generator.issued import Outline, Sheet
from generator.posing import pose
from generator.problem import Problem
from generator.stream import Stream
from generator.templating import Templates

_DRAWS_FOR_A_NEW_GAME = 40
# No vowels, so no month's name, and nothing that looks like something else. Spreadsheets leave such codes alone.
_CODE_LETTERS = "BCDFGHJKMNPQRSTVWXZ"
_CODE_CHARACTERS = _CODE_LETTERS + "23456789"


class Drawer:
    """Where a game is taken already, the newcomer draws again."""

    def __init__(self, assignment: Assignment, sheets: Sequence[Sheet], in_versions: bool) -> None:
        self.assignment, self.in_versions = assignment, in_versions
        self.problems = {problem.id: problem for problem in assignment.problems}
        self.templates = Templates(assignment.templates)
        self.codes = {code for sheet in sheets for code in (sheet.variant, *sheet.former_variants)}
        self.taken = {(name, bytes(posed.drawn)) for sheet in sheets for name, posed in sheet.problems.items()}
        self.repeats: dict[str, int] = defaultdict(int)

    def completed(self, sheet: Sheet, outlines: Sequence[Outline]) -> Sheet:
        if sheet.withdrawn:
            return sheet
        problems = dict(sheet.problems)
        for outline in outlines:
            if not outline.removed:
                problem, earlier = self.problems[outline.id], sheet.problems.get(outline.id)
                kept = earlier and problem.family and decode(bytes(earlier.drawn), problem.family.drawn)
                game = kept or self._game(problem, sheet)
                problems[outline.id] = pose(problem, game, outline.parts, self.templates)
        return replace(sheet, problems=problems, variant=sheet.variant or self._code(sheet))

    def _game(self, problem: Problem, sheet: Sheet) -> object:
        if problem.family is None:
            return None
        stream = Stream(self.assignment.seed, self.assignment.id, problem.id, sheet.student.id, sheet.redraws)
        options = problem.family.options(problem.choices, stream)
        if problem.own_games:
            return problem.draw(options, stream)
        for _ in range(_DRAWS_FOR_A_NEW_GAME):
            game = problem.draw(options, stream)
            if (problem.id, encode(game)) not in self.taken:
                break
        else:
            self.repeats[problem.id] += 1
        self.taken.add((problem.id, encode(game)))
        return game

    def _code(self, sheet: Sheet) -> str:
        if self.in_versions:
            return sheet.student.id
        stream = Stream(self.assignment.seed, self.assignment.id, "", sheet.student.id, sheet.redraws)
        code = ""
        while not code or code in self.codes:
            code = stream.choice(_CODE_LETTERS) + "".join(stream.choice(_CODE_CHARACTERS) for _ in range(5))
        self.codes.add(code)
        return code
