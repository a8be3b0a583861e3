"""Backward induction."""

from collections.abc import Iterator
from typing import NamedTuple

from gamedrill.site.lab.typed import NamedTree, typed_tree
from gamedrill.site.lab.walk import Walk, WrongStepError, named
from generator.problems.style import Style
from grader.issued.prose import TreeFigure
from inputs.errors import InputError
from inputs.phrasing import listed
from solver.exact import Exact, plain
from solver.extensive.trees import Node, Tree, outcome


class Choice(NamedTuple):
    """A decision node, and the actions that lead to it."""

    node: Node
    after: tuple[str, ...]

    @property
    def place(self) -> str:
        return f"after {self.after[-1]}" if self.after else "at the start"

    def code(self, action: int) -> str:
        return f"n{self.node.infoset}a{action}"


def _choices(node: Node, after: tuple[str, ...]) -> Iterator[Choice]:
    """Each comes after all those below it."""
    for action, child in zip(node.actions, node.children, strict=True):
        yield from _choices(child, (*after, action))
    if node.player is not None:
        yield Choice(node, after)


class Induction(Walk):
    name, title, family = "induction", "Backward induction", "backward-induction"
    summary = "Solve a game tree by working backwards from the last choices."
    takes, typed = "tree", typed_tree
    example = "Entrant\n  Out: 0, 2\n  In: Incumbent\n    Fight: -1, -1\n    Yield: 1, 1"

    def __init__(self, game: Tree | NamedTree, style: Style) -> None:
        tree, players = game if isinstance(game, NamedTree) else NamedTree(game)
        if tree.has_hidden_moves:
            raise InputError(
                "backward induction needs each player to know which node has been reached. Remove the information sets."
            )
        self.tree, self.players, self._choices = tree, players, list(_choices(tree.root, ()))
        self.chosen: dict[int, int] = {}

    @property
    def figure(self) -> TreeFigure:
        return TreeFigure(self.tree, self.players, chosen=tuple(self.chosen.items()))

    @property
    def from_the_root(self) -> list[Choice]:
        """An order that gives nothing away."""
        return sorted(self._choices, key=lambda choice: len(choice.after))

    def _open(self) -> list[Choice]:
        return [choice for choice in self._choices if choice.node.infoset not in self.chosen]

    def payoffs_from(self, node: Node) -> str:
        """What a settled node carries back."""
        return "({}, {})".format(*map(plain, outcome(node, self.chosen)))

    def _worths(self, node: Node) -> list[Exact]:
        assert node.player is not None
        return [outcome(child, self.chosen)[node.player] for child in node.children]

    @property
    def task(self) -> str:
        if self._open():
            return "Pick a node where all later choices have been made, and choose the best action there."
        payoffs, node, path = self.payoffs_from(self.tree.root), self.tree.root, []
        if self.tree.has_chance:
            return f"Every choice has been made. The expected payoffs are {payoffs}."
        while node.children:
            path.append(node.actions[self.chosen[node.infoset]])
            node = node.children[self.chosen[node.infoset]]
        return f"Every choice has been made. The path of play is {', then '.join(path)}, and the payoffs are {payoffs}."

    def right_step(self) -> str | None:
        for choice in self._open():
            worths = self._worths(choice.node)
            return choice.code(worths.index(max(worths)))
        return None

    def take(self, step: str) -> str:
        steps = [(choice, action) for choice in self._choices for action in range(len(choice.node.actions))]
        choice, action = named(step, steps, lambda each: each[0].code(each[1]))
        node = choice.node
        assert node.player is not None
        if node.infoset in self.chosen:
            raise WrongStepError("That choice has already been made. To change it, go back.")
        mover, name = self.players[node.player], node.actions[action]
        if later := [
            each for each in self._open() if each is not choice and each.node.infoset in node.subtree.infosets
        ]:
            raise WrongStepError(
                f"What {mover} gets here depends on the choice {later[0].place}, so make that choice first."
            )
        worths, on_average = self._worths(node), " on average" * node.subtree.has_chance
        if worths[action] < max(worths):
            better = node.actions[worths.index(max(worths))]
            raise WrongStepError(
                f"{mover} gets {plain(worths[action])}{on_average} from {name}, but {better} gives "
                f"{plain(max(worths))}. "
                f"The payoff for {mover} is the {('first', 'second')[node.player]} number in each pair."
            )
        self.chosen[node.infoset] = action
        options = listed(f"{plain(worth)} from {each}" for each, worth in zip(node.actions, worths, strict=True))
        tie = " This is a tie, so the other choice leads to an equilibrium too." * (worths.count(max(worths)) > 1)
        return (
            f"{choice.place[0].upper()}{choice.place[1:]}, {mover} gets {options}{on_average}, and chooses {name}. "
            f"So the node is worth {self.payoffs_from(node)}.{tie}"
        )
