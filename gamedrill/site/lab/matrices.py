"""Iterated deletion, starring best responses, and row minima and column maxima."""

from gamedrill.site.lab.typed import typed_matrix
from gamedrill.site.lab.walk import DONE, Walk, WrongStepError, named
from generator.problems.style import Style
from grader.judges import reasons
from inputs.errors import InputError
from inputs.phrasing import listed
from solver.strategic.dominance import Remaining, dominated
from solver.strategic.equilibria import best_responses, pure_equilibria, starred_cells
from solver.strategic.game import COLUMN, PLAYERS, ROW, Cell, Game, Player, Strategy
from solver.strategic.saddle import column_maxima, maximin, minimax, row_minima


def strategy_code(strategy: Strategy) -> str:
    return f"{'rc'[strategy.player]}{strategy.position}"


def cell_code(cell: Cell) -> str:
    return f"r{cell[ROW]}c{cell[COLUMN]}"


class MatrixWalk(Walk):
    """The marks on its matrix. `margins` holds the row minima and the column maxima that have been found."""

    takes, typed = "matrix", typed_matrix
    example = "      Left  Middle  Right\nUp    1,0   1,2     0,1\nDown  0,3   0,1     2,0"
    clicks_labels = False
    has_margins = False

    def __init__(self, game: Game, style: Style) -> None:
        self.board, self.game = style.board(game), game
        self.struck: list[Strategy] = []
        self.stars: list[tuple[Player, Cell]] = []
        self.boxed: list[Cell] = []
        self.margins: dict[Strategy, str] = {}
        self.is_done = False

    def entry(self, player: Player, cell: Cell) -> str:
        return self.board.number(self.game.entry(player, cell))

    def fate(self, strategy: Strategy) -> str:
        return "struck" if [strategy] == self.struck[-1:] else "gone" if strategy in self.struck else ""

    def described(self, cell: Cell) -> str:
        """For a screen reader."""
        marks = [self.entry(player, cell) for player in PLAYERS[: 2 - self.game.single_entry]]
        marks += [f"starred for {self.board.players[player]}" for player, at in self.stars if at == cell]
        return f"{self.board.cell(cell)}: {', '.join(marks + ['chosen'] * (cell in self.boxed))}"


class Deletion(MatrixWalk):
    name, title, family = "deletion", "Iterated deletion", "dominance"
    summary = "Strike out dominated strategies, one at a time."
    claim = "Nothing is dominated"
    clicks_labels = True

    @property
    def remaining(self) -> Remaining:
        return Remaining.all_of(self.game).without(self.struck)

    @property
    def task(self) -> str:
        if not self.is_done:
            low = f" {self.board.players[COLUMN]} prefers smaller entries." * self.game.single_entry
            return (
                f"Find a strategy that is {self.board.strictly} dominated by a pure strategy, and choose its label to "
                f"delete it.{low}"
            )
        if len(self.boxed) == 1:
            return f"Only {self.board.cell(self.boxed[0])} is left, so that is the solution."
        return f"Deletion stops here. The surviving strategies are {self.board.strategies(self.remaining.strategies)}."

    def right_step(self) -> str | None:
        deletions = dominated(self.game, self.remaining)
        return None if self.is_done else strategy_code(deletions[0].strategy) if deletions else DONE

    def take(self, step: str) -> str:
        board, remaining = self.board, self.remaining
        deletions = {each.strategy: each for each in dominated(self.game, remaining)}
        if step == DONE:
            if deletions:
                owner = board.players[next(iter(deletions)).player]
                raise WrongStepError(
                    f"{owner} still has a {board.strictly} dominated strategy. Compare the strategies two at a time."
                )
            self.boxed, self.is_done = list(remaining.cells), True
            return "No remaining strategy is worse than another one in every case."
        strategy = named(step, remaining.strategies, strategy_code)
        if strategy not in deletions:
            raise WrongStepError(reasons.not_dominated(board, strategy, remaining, " by a pure strategy"))
        better, player = deletions[strategy].dominator, strategy.player
        sign = "<" if self.game.single_entry and player is COLUMN else ">"
        pairs = ((self.entry(player, each.against(j)) for each in (better, strategy)) for j in remaining[player.other])
        comparisons = ", ".join(f"\xa0{sign}\xa0".join(pair) for pair in pairs)
        self.struck.append(strategy)
        if len(cells := self.remaining.cells) == 1:
            self.boxed, self.is_done = list(cells), True
        return f"{board.strategy(strategy)} is dominated by {self.game.label(better)}: {comparisons}."


class _Search(MatrixWalk):
    """Two passes that mark cells, one for each player. Then the equilibria are picked out."""

    found = ("", "")

    def to_mark(self, player: Player) -> list[Cell]:
        raise NotImplementedError

    def pass_task(self, player: Player) -> str:
        raise NotImplementedError

    def mark(self, player: Player, cell: Cell) -> str:
        raise NotImplementedError

    def why_not(self, cell: Cell) -> str:
        raise NotImplementedError

    def why(self, cell: Cell) -> str:
        raise NotImplementedError

    @property
    def last_task(self) -> str:
        raise NotImplementedError

    @property
    def player(self) -> Player | None:
        """Whose pass it is."""
        return next((player for player in PLAYERS if self.to_mark(player)), None)

    @property
    def claim(self) -> str:
        return "" if self.player is not None else "There are no more" if self.boxed else "There is none"

    @property
    def task(self) -> str:
        if not self.is_done:
            return self.last_task if self.player is None else self.pass_task(self.player)
        one, several = self.found
        cells = listed(map(self.board.cell, sorted(self.boxed)))
        if len(self.boxed) > 1:
            return f"The {several} are {cells}."
        return f"The only {one} is {cells}." if cells else f"There is no {one}."

    def _unboxed(self) -> list[Cell]:
        return [cell for cell in pure_equilibria(self.game) if cell not in self.boxed]

    def right_step(self) -> str | None:
        cells = self._unboxed() if self.player is None else self.to_mark(self.player)
        return None if self.is_done else cell_code(cells[0]) if cells else DONE

    def take(self, step: str) -> str:
        if step == DONE and self.claim:
            if self._unboxed():
                raise WrongStepError(f"There is {'another' if self.boxed else 'a'} {self.found[0]}. Keep looking.")
            self.is_done = True
            return "Every cell has been checked."
        cell = named(step, self.game.cells, cell_code)
        if self.player is not None:
            return self.mark(self.player, cell)
        if cell not in self._unboxed():
            raise WrongStepError("You have already chosen that cell." if cell in self.boxed else self.why_not(cell))
        self.boxed.append(cell)
        return self.why(cell)


class Starring(_Search):
    name, title, family = "stars", "Best responses", "equilibria"
    summary = "Star each player’s best responses, and find the equilibria."
    found = ("pure equilibrium", "pure equilibria")
    last_task = "Every best response has its star. Now choose each cell that is an equilibrium."

    def to_mark(self, player: Player) -> list[Cell]:
        return [cell for cell in starred_cells(self.game, player) if (player, cell) not in self.stars]

    def pass_task(self, player: Player) -> str:
        line, name = ("column", "row")[player], self.board.players[player]
        low = f" {name} prefers smaller entries." * (self.game.single_entry and player is COLUMN)
        return (
            f"In each {line}, choose the cell that is best for {name}. If several cells tie, they all get a star.{low}"
        )

    def mark(self, player: Player, cell: Cell) -> str:
        board, given = self.board, Strategy(player.other, cell[player.other])
        own, best = Strategy(player, cell[player]), best_responses(self.game, given)
        if own not in best:
            raise WrongStepError(str(reasons.switch(board, player, cell)))
        if (player, cell) in self.stars:
            raise WrongStepError(f"{board.players[player]} has a star there already.")
        self.stars.append((player, cell))
        tie = " It ties with another strategy, which is also a best response." * (len(best) > 1)
        return (
            f"Against {board.strategy(given)}, nothing is better for {board.players[player]} than "
            f"{self.game.label(own)}, which gives {self.entry(player, cell)}.{tie}"
        )

    def why_not(self, cell: Cell) -> str:
        return f"{reasons.not_equilibrium(self.board, cell)} An equilibrium needs both stars."

    def why(self, cell: Cell) -> str:
        return f"{self.board.cell(cell)} has both stars, so neither player gains by switching alone."


class Margins(_Search):
    name, title, family = "margins", "Minima and maxima", "saddle"
    summary = "Find the row minima and column maxima of a zero-sum game, and then its saddle points."
    example = "4  1  -3\n3  2   5\n0  1   6"
    has_margins = True
    found = ("saddle point", "saddle points")

    def __init__(self, game: Game, style: Style) -> None:
        if not game.zero_sum:
            raise InputError(
                "this method needs a zero-sum game. Give one number in each cell: the row player's payoff."
            )
        super().__init__(game.with_payoffs(game.row_payoffs, None), style)

    def to_mark(self, player: Player) -> list[Cell]:
        """A player's worst outcomes are the other's best responses."""
        worst = starred_cells(self.game, player.other)
        return [cell for cell in worst if Strategy(player, cell[player]) not in self.margins]

    def pass_task(self, player: Player) -> str:
        extreme, line = (("smallest", "row"), ("largest", "column"))[player]
        return f"In each {line}, choose the {extreme} entry: the worst that can happen to {self.board.players[player]}."

    @property
    def last_task(self) -> str:
        lower, upper = (self.board.number(level(self.game)) for level in (maximin, minimax))
        return (
            f"The maximin, the largest row minimum, is {lower}. The minimax, the smallest column maximum, is {upper}. "
            "Now choose each saddle point."
        )

    def mark(self, player: Player, cell: Cell) -> str:
        line, extreme = Strategy(player, cell[player]), ("smallest", "largest")[player]
        name, worst = self.board.strategy(line), (row_minima, column_maxima)[player](self.game)[line.position]
        if self.game.payoff(ROW, cell) != worst:
            raise WrongStepError(
                f"{self.entry(ROW, cell)} is not the {extreme} entry in {name}, which also contains "
                f"{self.board.number(worst)}."
            )
        if line in self.margins:
            raise WrongStepError(f"You have already found the {extreme} entry in {name}.")
        self.margins[line] = self.board.number(worst)
        return f"The {extreme} entry in {name} is {self.margins[line]}."

    def why_not(self, cell: Cell) -> str:
        return reasons.not_saddle(self.board, cell)

    def why(self, cell: Cell) -> str:
        entry = self.entry(ROW, cell)
        return f"At {self.board.cell(cell)}, {entry} is the smallest in its row and the largest in its column."
