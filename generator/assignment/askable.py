"""Finding out, when an assignment is loaded, which parts can be asked of a problem's games."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, repeat

from generator.asking import Asking
from generator.assignment.own_games import OwnGame
from generator.lending import check_together, loans_to
from generator.problems.contents import with_games
from generator.problems.family import Choices, Family
from generator.problems.problem import Problem
from generator.problems.style import Style, check_labels
from generator.stream import Stream
from inputs.errors import InputError
from inputs.phrasing import listed, quoted
from solver.strategic.game import Game

_COMBINATIONS_TRIED = 12
# Borrowed parts are taken on if this many of so many trial games allow them all. A student's game is then drawn up to
# MOST_DRAWS times. Even if only one game in 50 will do, that fails for fewer than one student in 500 million.
_ENOUGH, _TRIAL_GAMES = 5, 100
MOST_DRAWS = 1000


class Samples:
    """Games that a story has `made`, or an instructor's own games, or else games that the options draw."""

    def __init__(
        self, family: Family, choices: Choices, own_games: Sequence[OwnGame], style: Style, made: Sequence[Problem] = ()
    ) -> None:
        self.family, self.style, self.loans = family, style, loans_to(family)
        stream, combinations = Stream("sample"), list(family.combinations(choices))
        self.options = [*combinations[:: -(-len(combinations) // _COMBINATIONS_TRIED)], combinations[-1]]
        given = (family.kind.from_game(own.game, options, stream) for own in own_games for options in self.options)
        self.own = list(made or given)
        problems = self.own or [family.kind.draw(options, stream) for options in self.options]
        self.first = [Asking(family, problem, style) for problem in problems]

    def allow(self, parts: Sequence[str]) -> bool:
        """Say whether parts can be asked together. Borrowed ones need not suit every game that is drawn."""
        if self.own or not all(part in self.loans for part in parts):
            return all(all(map(sample.question, parts)) for sample in self.first)
        found = (islice(self._suiting(parts, options), _ENOUGH) for options in self.options)
        return all(len(list(games)) == _ENOUGH for games in found)

    def _suiting(self, parts: Sequence[str], options: object) -> Iterator[Problem]:
        for problem in map(self.family.kind.draw, repeat(options, _TRIAL_GAMES), repeat(Stream("trial games"))):
            if all(map(Asking(self.family, problem, self.style).question, parts)):
                yield problem

    def default_parts(self) -> list[str]:
        """Give those that can be asked. If none can, give the first, so that `check` says what it needs."""
        wanted = [each.split("|") for each in self.family.default_parts]
        found = [next((part for part in parts if self.allow([part])), "") for parts in wanted]
        return list(filter(None, found)) or [parts[0] for parts in wanted[:1] if parts[0] in self.loans]

    def check(self, parts: Sequence[str]) -> None:
        """Refuse parts that cannot be asked."""
        check_together(self.family, parts, is_own=bool(self.own))
        for part in parts:
            if part in self.family.parts and not self.allow([part]):
                raise cannot_ask(self.family, part, self.own)
        if not (borrowed := [part for part in parts if part in self.loans]):
            return
        for sample in () if self.own else self.first:
            if isinstance(game := with_games(sample.problem, self.style.labelled).whole_game(), Game):
                check_labels(self.style.board(game))
        if not self.allow(borrowed):
            at_fault = next(([part] for part in borrowed if [part] == borrowed or not self.allow([part])), borrowed)
            raise cannot_ask(self.family, at_fault[0]) if self.own else too_rare(self.family, at_fault)


def needs_of(family: Family, part: str) -> str:
    if part in family.parts:
        return family.parts[part].needs or "other options"
    return loans_to(family)[part].needs or "a game whose labels could not be misread"


def cannot_ask(family: Family, part: str, problems: Iterable[Problem] = ()) -> InputError:
    obstacle = next(filter(None, (problem.obstacle(part) for problem in problems)), "")
    reason = f"it needs {needs_of(family, part)}" + (f", but {obstacle.rstrip('.')}" if obstacle else "")
    return InputError(f"the part {quoted(part)} cannot be asked of this game: {reason}. Take it out of parts.")


def too_rare(family: Family, parts: Sequence[str]) -> InputError:
    """Give the error for borrowed parts that drawing again does not help."""
    loans = loans_to(family)
    if len(parts) == 1:
        return InputError(
            f"the part {quoted(parts[0])} needs {needs_of(family, parts[0])}, but these options rarely or never give "
            "such a game. Change the options, take it out of parts, or ask it with family = "
            f'"{loans[parts[0]].lender}".'
        )
    needs = listed(f"{quoted(part)} needs {loans[part].needs}" for part in parts if loans[part].needs)
    return InputError(
        f"these options rarely or never give a game that suits all the parts: {needs}. Change the options, or ask "
        "those parts in separate problems."
    )
