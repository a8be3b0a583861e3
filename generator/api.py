"""What families are written with. `gamedrill.plugin` exports the same names."""

from generator.planting.odds import closest
from generator.planting.pieces import first_found, random_matrix, shuffled_game
from generator.problems.following import answer_to
from generator.problems.games import MatrixProblem
from generator.problems.problem import Problem, Shortcuts, part
from generator.problems.questions import formula, number, pick_all, pick_one, range_of, vector
from generator.prose.pieces import label, table
from generator.settings import Range, Settings, Size, flag, one_of, payoff_range, setting, size, whole
from generator.stream import Stream
from grader.judges import AnyQuestion as Question
from grader.judges.general import Choice, Strategies
from inputs.errors import InputError
from solver.formulas.grammar import expression
from solver.strategic.game import COLUMN, ROW, Game

__all__ = [
    "COLUMN",
    "ROW",
    "Choice",
    "Game",
    "InputError",
    "MatrixProblem",
    "Problem",
    "Question",
    "Range",
    "Settings",
    "Shortcuts",
    "Size",
    "Strategies",
    "Stream",
    "answer_to",
    "closest",
    "expression",
    "first_found",
    "flag",
    "formula",
    "label",
    "number",
    "one_of",
    "part",
    "payoff_range",
    "pick_all",
    "pick_one",
    "random_matrix",
    "range_of",
    "setting",
    "shuffled_game",
    "size",
    "table",
    "vector",
    "whole",
]
