"""Problems on a matrix or on a tree. They take an instructor's own game, and may be asked any part about one."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

from generator.planting.tree_shapes import read_tree
from generator.problems.problem import Problem
from grader.board import Board
from grader.issued.prose import TreeFigure
from solver.extensive.trees import Tree, strategic_form
from solver.formats.game_files import Source, as_game
from solver.formats.json_games import MAX_STRATEGIES, game_to_json
from solver.formats.json_trees import tree_to_json
from solver.strategic.game import PLAYERS, Game


class MatrixProblem(Problem):
    shows = "matrix"

    game: Game

    @staticmethod
    def read(source: Source) -> Game:
        return as_game(source)

    def whole_game(self) -> Game:
        return self.game

    @cached_property
    def board(self) -> Board:
        """The game, with the course's names for its players."""
        return self.style.board(self.game)


class TreeProblem(Problem):
    shows = "tree"

    tree: Tree

    @staticmethod
    def read(source: Source) -> Tree:
        return read_tree(source)

    def whole_game(self) -> Tree:
        return self.tree

    def working(self) -> Mapping[str, object]:
        tree = self.tree
        return {
            "tree": TreeFigure(tree, self.style.players),
            "choices": [[tree.infosets[infoset].actions for infoset in tree.infosets_of(p)] for p in PLAYERS],
            "hidden": tree.has_hidden_moves,
            "chance": tree.has_chance,
        }

    def export(self) -> dict[str, Any]:
        """Give the tree, and as `game` its strategic form, unless that would be too large for a game file."""
        tree = tree_to_json(self.tree)
        fits = max(map(self.tree.strategy_count, PLAYERS)) <= MAX_STRATEGIES
        return {"game": game_to_json(strategic_form(self.tree)) if fits else tree, "tree": tree}
