"""What a family of your own may import. These names are public; docs/families.md walks through their use."""

from generator.planting.pieces import first_found, random_matrix, shuffled_game
from generator.problems.family import Family
from generator.settings import Range, Size, flag, one_of, payoff_range, setting, size, whole
from grader.judges.general import Choice, Strategies, Value
from inputs.errors import InputError
from solver.strategic.game import COLUMN, ROW, Game

__all__ = [
    "COLUMN",
    "ROW",
    "Choice",
    "Family",
    "Game",
    "InputError",
    "Range",
    "Size",
    "Strategies",
    "Value",
    "first_found",
    "flag",
    "one_of",
    "payoff_range",
    "random_matrix",
    "setting",
    "shuffled_game",
    "size",
    "whole",
]
