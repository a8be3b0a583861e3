"""Plots against a mix: best responses in a 2x2 game, or the envelope where one player has two strategies."""

from fractions import Fraction
from itertools import combinations

from msgspec.structs import replace

from grader.board import Board
from grader.issued.prose import Curve, PlotFigure, Span
from solver.exact import Exact
from solver.strategic.game import COLUMN, PLAYERS, ROW, Game, Player, transposed
from solver.strategic.mixes import payoffs_against, support
from solver.strategic.vertex_enumeration import Equilibrium


def plot_of(board: Board, mixes: Equilibrium) -> PlotFigure | None:
    game = board.game
    leanings = [payoffs_against(game, player, (1, 0)) for player in PLAYERS] if len(game.cells) == 4 else []
    if leanings and all(len(support(mix)) == 2 for mix in mixes) and all(a != b for a, b in leanings):
        return best_response_plot(board, mixes)
    mixer = next((player for player in PLAYERS if len(game.labels(player)) == 2), None)
    return None if mixer is None else _envelope(board, mixer, mixes[mixer][0])


def _axis(board: Board, player: Player) -> tuple[Span, ...]:
    return Span("pq"[player], "label"), Span(", the probability of "), Span(board.game.labels(player)[0], "label")


def _response_curve(game: Game, player: Player) -> tuple[tuple[Exact, Exact], ...]:
    """Give a player's best chance of her first strategy, as the other's chance of his first rises from 0 to 1."""
    first, second = game.tables[player]
    at_one, at_zero = first[0] - second[0], first[1] - second[1]
    if at_zero * at_one > 0:
        return (0, int(at_zero > 0)), (1, int(at_one > 0))
    tie, end = Fraction(at_zero) / (at_zero - at_one), int(at_one > at_zero)
    return (0, 1 - end), (tie, 1 - end), (tie, end), (1, end)


def best_response_plot(board: Board, mixes: Equilibrium) -> PlotFigure:
    """Plot a 2x2 game in which neither player is indifferent throughout, with a dot at `mixes`."""
    p, q = mixes[ROW][0], mixes[COLUMN][0]
    return PlotFigure(
        x_label=_axis(board, ROW),
        y_label=_axis(board, COLUMN),
        y_ticks=(0, q, 1),
        point=(p, q),
        curves=(
            Curve(_response_curve(board.game, COLUMN), (Span(board.players[COLUMN]),), "second"),
            Curve(tuple((x, y) for y, x in _response_curve(board.game, ROW)), (Span(board.players[ROW]),), "bold"),
        ),
        description=f"The two players' best responses, which cross at p = {p} and q = {q}.",
    )


def payoff_plot(board: Board, player: Player) -> PlotFigure:
    """Plot what each of `player`'s strategies gets as the other mixes his two. The dot is at a tie for best, if any."""
    game, mixer = board.game, player.other
    in_pairs = replace(board, game=game.with_payoffs(game.row_payoffs, transposed(game.tables[COLUMN])))
    worths = {x: payoffs_against(game, player, (x, 1 - x)) for x in _corners(game, player)[1:-1]}
    tie = next((x for x, worth in worths.items() if worth.count(max(worth)) > 1), 0)
    return replace(
        _envelope(in_pairs, mixer, tie),
        x_label=(Span("p", "label"), *_axis(board, mixer)[1:]),
        description=f"{board.owned_by(player)} expected payoff from each strategy, as a straight line in p.",
    )


def _corners(game: Game, player: Player) -> list[Exact]:
    """Give 0, 1, and each chance between them at which two of `player`'s strategies cross."""
    pairs = combinations(game.tables[player], 2)
    crossings = {Fraction(d - b) / (a - b - c + d) for (a, b), (c, d) in pairs if a - b != c - d}
    return [0, *sorted(x for x in crossings if 0 < x < 1), 1]


def _envelope(board: Board, mixer: Player, chance: Exact) -> PlotFigure:
    game, other = board.game, mixer.other
    sign = -1 if game.single_entry and other is COLUMN else 1

    def best(x: Exact) -> Exact:
        return sign * max(payoffs_against(game, other, (x, 1 - x)))

    lines, corners = game.tables[other], _corners(game, other)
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
        description=f"{whose} payoff from each response. The equilibrium is at {chance}, with payoff {best(chance)}.",
    )
