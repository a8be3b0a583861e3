"""Drawing the games and the variant code that a sheet lacks. Where a game is taken, the newcomer draws again."""

from collections import Counter, deque
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, compress, count, islice
from typing import NamedTuple

from msgspec.structs import replace

from generator.assignment.entries import Deal, Entry
from generator.assignment.reading import Assignment
from generator.issuing.storing import as_games, as_stored, deal_on, identity, is_dealt
from generator.problems.contents import with_games
from generator.stories.lots import every_draw, lot_of
from generator.stream import Stream
from grader.issued.sheets import Sheet
from grader.parallel import Mapper
from inputs.errors import at
from inputs.phrasing import quoted

# After a few draws, any game that meets the options will do, however guessable.
_CHOOSY_DRAWS = 3
_FEW_DRAWS = 20
_MANY_DRAWS = 1000
# Each of these may take a thousand tries to meet its conditions.
_MANY_STORY_DRAWS = 100
# Enough for every 2x2 game with payoffs 0..4, or 3x3 with 0..1.
_MOST_SIFTED = 400_000
# No vowels, so no month's name, and nothing that looks like something else. Spreadsheets leave such codes alone.
_CODE_LETTERS = "BCDFGHJKMNPQRSTVWXZ"
_CODE_CHARACTERS = _CODE_LETTERS + "23456789"


class _Draw(NamedTuple):
    stored: dict[str, bytes]
    fingerprint: bytes

    @classmethod
    def of(cls, problem: Entry, deal: Deal) -> "_Draw":
        return cls(as_stored(problem, deal), identity(problem, deal))


def _start(assignment: Assignment, problem: Entry, sheet: Sheet) -> tuple[object, Stream]:
    """A student's options for one problem, and her stream."""
    key = assignment.seed, assignment.id, problem.id, sheet.student.id, sheet.redraws
    stream = Stream(*key, sheet.spare) if sheet.spare else Stream(*key)
    return problem.options(stream), stream


def _planted(problem: Entry, options: object, stream: Stream) -> Iterator[_Draw]:
    return (_Draw.of(problem, problem.deal(options, stream, choosy=number < _CHOOSY_DRAWS)) for number in count())


def _sifted(problem: Entry, options: object, stream: Stream) -> Iterator[_Draw]:
    """Planting cannot reach every game. This does, where there are few enough."""
    if not problem.story.is_plain:
        with at(f"problem {quoted(problem.id)}"):
            for scope in every_draw(problem.sieve(options, stream), stream):
                yield _Draw.of(problem, Deal(scope.problem, lot_of(problem.story, scope, stream)))
        return
    assert problem.family
    for drawn in islice(problem.family.kind.candidates(options, stream), _MOST_SIFTED):
        if drawn.fits(options) and problem.suits(drawn, problem.demanding_parts):
            yield _Draw.of(problem, Deal(with_games(drawn, problem.style.labelled)))


def _has_drawn(problem: Entry, sheet: Sheet) -> bool:
    return problem.id in sheet.games or f"{problem.id} numbers" in sheet.games


def _lacking(assignment: Assignment, sheet: Sheet) -> list[Entry]:
    return [problem for problem in assignment.problems if not is_dealt(problem, sheet) and not sheet.withdrawn]


def _first_draws(assignment: Assignment, sheet: Sheet) -> dict[str, _Draw]:
    lacking = _lacking(assignment, sheet)
    return {problem.id: next(_planted(problem, *_start(assignment, problem, sheet))) for problem in lacking}


class Dealer:
    """`repeats` counts, by problem, the students for whom no game was left that nobody else has."""

    def __init__(self, assignment: Assignment, sheets: Sequence[Sheet], in_versions: bool) -> None:
        self.assignment, self.sheets, self.in_versions = assignment, sheets, in_versions
        self.problems = {problem.id: problem for problem in assignment.problems}
        self.codes = {code for sheet in sheets for code in (sheet.variant, *sheet.former_variants)}
        self.holders = Counter(
            (problem.id, identity(problem, deal_on(problem, sheet)))
            for sheet in sheets
            for problem in assignment.problems
            if _has_drawn(problem, sheet)
        )
        # By problem and options.
        self.spares: dict[tuple[str, str], Iterator[_Draw]] = {}
        self.used_up: set[tuple[str, str]] = set()
        self.repeats: Counter[str] = Counter()

    def completed(self, mapper: Mapper) -> Iterator[Sheet]:
        """In order of id, so that the roster's order decides nothing."""
        sheets = sorted(self.sheets, key=lambda sheet: sheet.student.id)
        if self.assignment.real:
            self._set_aside_games_of(self.assignment.real, mapper)
        lacks = [bool(_lacking(self.assignment, sheet)) for sheet in sheets]
        firsts = mapper(partial(_first_draws, self.assignment), list(compress(sheets, lacks)), "Drawing games")
        for sheet, is_lacking in zip(sheets, lacks, strict=True):
            games = dict(sheet.games)
            for name, draw in next(firsts).items() if is_lacking else ():
                # A question that is new in an issued problem needs only the order of its choices.
                dealt = (
                    draw if _has_drawn(self.problems[name], sheet) else self._dealt(self.problems[name], sheet, draw)
                )
                games |= {key: value for key, value in as_games(dealt.stored).items() if key not in games}
            variant = sheet.variant if sheet.variant or sheet.withdrawn else self._code(sheet)
            yield replace(sheet, games=games, variant=variant)
        deque(firsts, maxlen=0)  # which ends its progress bar

    def _set_aside_games_of(self, real: Assignment, mapper: Mapper) -> None:
        """Counts as taken the games that a real build would deal to this class, so that practice shows none of them."""
        dealer = Dealer(real, [Sheet(sheet.student, "", "") for sheet in self.sheets], self.in_versions)
        deque(dealer.completed(mapper), maxlen=0)
        # Each counts as held by the whole class, so where games run short a classmate's is dealt again first.
        self.holders.update(dict.fromkeys(dealer.holders, len(self.sheets)))

    def _dealt(self, problem: Entry, sheet: Sheet, first: _Draw) -> _Draw:
        """The student's first game that nobody has, or else the one that fewest have."""

        def holders(draw: _Draw) -> int:
            return self.holders[problem.id, draw.fingerprint]

        best = first
        if holders(first) and self._varies(problem, sheet):
            for draw in self._further_draws(problem, sheet):
                if not holders(best := min(best, draw, key=holders)):
                    break
            else:
                self.repeats[problem.id] += 1
        self.holders[problem.id, best.fingerprint] += 1
        return best

    def _varies(self, problem: Entry, sheet: Sheet) -> bool:
        if problem.story.numbers.drawn or not problem.family or problem.has_own_game or problem.story.options:
            return bool(problem.story.numbers.drawn)
        return not problem.family.is_fixed(_start(self.assignment, problem, sheet)[0])

    def _further_draws(self, problem: Entry, sheet: Sheet) -> Iterator[_Draw]:
        options, stream = _start(self.assignment, problem, sheet)
        own, key = _planted(problem, options, stream), (problem.id, repr(options))
        yield from islice(own, _FEW_DRAWS)
        if key not in self.spares:
            self.spares[key] = _sifted(problem, options, Stream(self.assignment.seed, self.assignment.id, problem.id))
        if key not in self.used_up:
            # `chain` leaves the spares open for the next student.
            yield from chain(
                self.spares[key], islice(own, _MANY_DRAWS if problem.story.is_plain else _MANY_STORY_DRAWS)
            )
            self.used_up.add(key)

    def _code(self, sheet: Sheet) -> str:
        if self.in_versions:
            # A table of answers names only the version, so practice versions have other names than real ones.
            return f"P{sheet.student.id}" if self.assignment.real else sheet.student.id
        stream = Stream(self.assignment.seed, self.assignment.id, "", sheet.student.id, sheet.redraws)
        code = ""
        while not code or code in self.codes:
            code = stream.choice(_CODE_LETTERS) + "".join(stream.choice(_CODE_CHARACTERS) for _ in range(5))
        self.codes.add(code)
        return code
