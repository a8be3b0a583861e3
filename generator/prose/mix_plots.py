"""Plots of a mixed equilibrium: best responses in a 2x2 game, or the envelope where one player has two strategies."""

from fractions import Fraction
from itertools import combinations

from grader.board import Board
from grader.issued.prose import Curve, PlotFigure, Span
from solver.exact import Exact
from solver.strategic.game import COLUMN, PLAYERS, ROW, Player
from solver.strategic.mixes import payoffs_against, support
from solver.strategic.vertex_enumeration import Equilibrium


def plot_of(board: Board, mixes: Equilibrium) -> PlotFigure | None:
    game = board.game
    leanings = [payoffs_against(game, player, (1, 0)) for player in PLAYERS] if len(game.cells) == 4 else []
    if leanings and all(len(support(mix)) == 2 for mix in mixes) and all(a != b for a, b in leanings):
        return _best_responses(board, mixes, [int(a > b) for a, b in leanings])
    mixer = next((player for player in PLAYERS if len(game.labels(player)) == 2), None)
    return None if mixer is None else _envelope(board, mixer, mixes[mixer][0])


def _axis(board: Board, player: Player) -> tuple[Span, ...]:
    return Span("pq"[player], "label"), Span(", the chance of "), Span(board.game.labels(player)[0], "label")


def _best_responses(board: Board, mixes: Equilibrium, at_one: list[int]) -> PlotFigure:
    """`at_one` holds each player's best chance of her first strategy when the other surely plays his first."""
    p, q = mixes[ROW][0], mixes[COLUMN][0]
    row, column = at_one
    return PlotFigure(
        x_label=_axis(board, ROW),
        y_label=_axis(board, COLUMN),
        y_ticks=(0, q, 1),
        point=(p, q),
        curves=(
            Curve(
                ((0, 1 - column), (p, 1 - column), (p, column), (1, column)), (Span(board.players[COLUMN]),), "second"
            ),
            Curve(((1 - row, 0), (1 - row, q), (row, q), (row, 1)), (Span(board.players[ROW]),), "bold"),
        ),
        description=f"The two players' best responses, which cross at p = {p} and q = {q}.",
    )


def _envelope(board: Board, mixer: Player, chance: Exact) -> PlotFigure:
    game, other = board.game, mixer.other
    sign = -1 if game.single_entry and other is COLUMN else 1

    def best(x: Exact) -> Exact:
        return sign * max(payoffs_against(game, other, (x, 1 - x)))

    lines = game.tables[other]
    crossings = {Fraction(d - b) / (a - b - c + d) for (a, b), (c, d) in combinations(lines, 2) if a - b != c - d}
    corners: list[Exact] = [0, *sorted(x for x in crossings if 0 < x < 1), 1]
    curves = [
        Curve(((0, sign * b), (1, sign * a)), (Span(label, "label"),), "rule")
        for label, (a, b) in zip(game.labels(other), lines, strict=True)
    ]
    ends = [sign * end for line in lines for end in line]
    whose = board.owned_by(ROW if game.single_entry else other)
    return PlotFigure(
        x_label=_axis(board, mixer),
        y_label=(Span(f"{whose} payoff"),),
        y_ticks=(min(ends), best(chance), max(ends)),
        point=(chance, best(chance)),
        curves=(*curves, Curve(tuple((x, best(x)) for x in corners), (), "bold")),
        description=f"{whose} payoff from each reply. The equilibrium is at {chance}, with payoff {best(chance)}.",
    )
