"""Finding the parts whose answer one student could pass to the whole class."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence

from generator.assignment.entries import Entry
from generator.assignment.reading import Assignment
from generator.stream import Stream
from grader.issued.sheets import Sheet
from grader.judges import AnyQuestion
from grader.judges.blanks import Fill
from inputs.phrasing import listed, quoted

# With this many games, a part with two equally likely answers has the same in all of them once in 500 million times.
_GAMES_COMPARED = 30

Asked = Mapping[str, AnyQuestion]


def shared_key_warnings(assignment: Assignment, sheets: Sequence[Sheet]) -> Iterator[str]:
    for problem in assignment.problems:
        if parts := shared_parts(problem, sheets):
            yield (
                f"Problem {quoted(problem.id)} has one key for the whole class: the sheets differ, but every student "
                f"has the same answer, or mostly the same numbers, in {listed(map(quoted, parts))}. Vary the options, "
                "or ask other parts. If `gamedrill check` shows that the keys do vary, this happened by chance. "
                "In that case, draw one sheet again with --redraw."
            )


def shared_parts(problem: Entry, sheets: Sequence[Sheet]) -> list[str]:
    """The parts that have one key on sheets which differ. An instructor's own game is meant to be the same.

    A few students may agree in some parts by chance, so those are tried on more games. If they agree in all, that
    is worth knowing whatever the cause.
    """
    if problem.family is None or problem.has_own_game or problem.story.options:
        return []
    if all(sheet.problems[problem.id].statement == sheets[0].problems[problem.id].statement for sheet in sheets):
        return []
    marked = [part for part in problem.family_parts if problem.points[part]]
    issued = ({name: part.question for name, part in sheet.problems[problem.id].parts.items()} for sheet in sheets)
    shared = _with_one_key(marked, issued)
    if 0 < len(shared) < len(marked) and len(sheets) < _GAMES_COMPARED:
        return _with_one_key(shared, _samples(problem, shared))
    return shared


def _samples(problem: Entry, parts: Sequence[str]) -> Iterator[Asked]:
    assert problem.family
    for number in range(_GAMES_COMPARED):
        stream = Stream("keys", number)
        drawn = problem.deal(problem.options(stream), stream, choosy=False).problem
        assert drawn
        yield problem.asking(drawn).questions(parts)


def _with_one_key(parts: list[str], games: Iterable[Asked]) -> list[str]:
    """Those of `parts` in which more than half of the answer is the same in all the games."""
    common: dict[str, set[Hashable]] = {}
    for asked in games:
        keys = {part: _pieces(asked[part]) if part in asked else set() for part in parts}
        common = {part: key & common.get(part, key) for part, key in keys.items()}
        parts = [part for part in parts if 2 * len(common[part]) > len(keys[part])]
        if not parts:
            break
    return parts


def _pieces(question: AnyQuestion) -> set[Hashable]:
    """Each blank earns its own share of the marks, so each counts as a piece of the key."""
    if isinstance(question, Fill):
        return set(zip(question.all_names, question.key, strict=True))
    return {question.model_answer}
