"""Questions about a game on a graph. A strategy is marked by playing it against every reply."""

import re
from collections.abc import Collection, Iterable, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import product
from typing import Any

from grader.answers import mapping
from grader.answers.forms import Chance, Form, candidates
from grader.answers.mapping import Selected
from grader.answers.nodes import NodeCounts, NodeMoves
from grader.judges.base import RIGHT, Question, Verdict
from grader.judges.follow_through import Link
from grader.judges.picks import Picks, Selections
from grader.judges.rules import Rules
from grader.reading.claims import Claim
from grader.reading.errors import UnreadableError
from grader.reading.names import Names
from inputs.phrasing import listed
from solver.combinatorial.graph_games import CIRCLE, GraphGame, Play
from solver.combinatorial.mean_payoff import Choices

_WORDS = ("from", "at", "go", "move", "node", "vertex", "edge", "take", "takes", "strategy", "σ", "τ")
_OUTCOMES = {
    "reach": ("never reaches a target", ""),
    "buchi": ("has no target on its cycle", "visits a target on every trip around the cycle"),
    "stack": (
        "lowers the stack on every trip around the cycle, so the stack runs out however high it starts",
        "does not lower the stack on a trip around the cycle, so a high enough stack never runs out",
    ),
}


class SomeNodes(Picks, frozen=True, kw_only=True, tag="some_nodes"):
    """The nodes from which one player can achieve something. `rival` is the other's name."""

    rival: str

    def check_reading(self, claim: Claim, answer: tuple[str, ...]) -> None:
        if re.search(rf"(?i)\b{re.escape(self.rival)}", claim.text):
            raise UnreadableError(
                f"Your answer also mentions {self.rival}. List only the nodes that the question asks for."
            )


class CountsByNode(Selections, frozen=True, kw_only=True, tag="counts_by_node"):
    """A small whole number, or "none", for each node."""

    @cached_property
    def answer_type(self) -> NodeCounts:
        plain = super().answer_type
        return NodeCounts(plain.names, plain.places)


class WinningStrategy(Question[Selected], frozen=True, kw_only=True, tag="winning_strategy"):
    """A positional strategy that wins wherever `player` can. At a node that it leaves out, every move has to win.

    Its credit is the share that it wins of the starts from which the player can win, but could also go wrong.
    """

    graph: GraphGame
    nodes: tuple[str, ...]
    players: tuple[str, ...]
    player: int

    @property
    def model_answer(self) -> str:
        return self.show(self._written(self.graph.strategy(self.player)))

    @cached_property
    def answer_type(self) -> NodeMoves:
        exits = self.graph.arena.exits(self.player).items()
        places = [(self.nodes[node], tuple(self.nodes[end] for end in ends)) for node, ends in exits]
        names = Names.listing(self.nodes, {}, (*_WORDS, *mapping.WORDS, *self.players[self.player].lower().split()))
        real, forced = (tuple(p for p in places if (len(p[1]) > 1) == is_real) for is_real in (True, False))
        return NodeMoves(names, real, forced)

    def _written(self, choices: Choices) -> Selected:
        return tuple(self.nodes[choices[node]] if node in choices else "" for node in self.graph.choices(self.player))

    def _defeats(self, answer: Selected) -> dict[int, Play]:
        pairs = zip(self.graph.choices(self.player), answer, strict=True)
        return self.graph.defeats(self.player, {node: self.nodes.index(end) for node, end in pairs if end})

    def _verdicts(self) -> dict[str, Verdict]:
        """Judge every strategy that is written out in full."""
        answers = product(*(ends for _, ends in self.answer_type.places))
        return {self.show(answer): self.judge(answer, Rules()) for answer in answers}

    def mistaken_answers(self) -> list[tuple[str, str]]:
        return list({verdict.mistake: text for text, verdict in self._verdicts().items() if verdict.mistake}.items())

    def form(self, chance: Chance) -> Form:
        verdicts = sorted(self._verdicts().items(), key=lambda _: chance(2**30))
        right = [text for text, verdict in verdicts if verdict.credit == 1]
        wrong = {text: verdict.reasons[-1] for text, verdict in verdicts if verdict.credit < 1}
        return candidates(
            right, wrong, chance, "Which of the following strategies do this? “A: B” means a move from A to B."
        )

    def followed(self, link: Link, readings: Sequence[Any]) -> Any:
        """Give the starts that the student's own region leaves to be won, unless that is under half the task."""
        at_stake = self.graph.defeats(self.player, {})
        starts = [node for node in at_stake if (self.nodes[node] in readings[0]) == (self.player == CIRCLE)]
        return starts if 2 * len(starts) >= len(at_stake) else None

    def agrees(self, answer: Selected, key: Collection[int], rules: Rules) -> bool:
        return self._defeats(answer).keys().isdisjoint(key)

    def judge(self, answer: Selected, rules: Rules) -> Verdict:
        if not (defeats := self._defeats(answer)):
            return RIGHT
        credit = 1 - Fraction(len(defeats), len(self.graph.defeats(self.player, {})))
        play = min(defeats.values(), key=lambda each: len(self._seen(each)))
        seen, places = self._seen(play), zip(self.graph.choices(self.player), answer, strict=True)
        region = set(self.graph.region(self.player))
        blank = [self.nodes[node] for node, end in places if not end and node in region & {*seen}]
        said = [f"You gave no move for {listed(blank)}, so your strategy allows any move there."] if blank else []
        mistake = None if blank else "losing-cycle-left" if region >= {*seen} else "winning-region-left"
        return Verdict(credit, (*said, self._told(play)), mistake)

    def _seen(self, play: Play) -> list[int]:
        """List the nodes of a play, until it closes its cycle or is over."""
        nodes = [*play.lead, *play.cycle, play.cycle[0]]
        return next((nodes[: n + 1] for n, node in enumerate(nodes) if self.graph.is_over_at(node)), nodes)

    def _route(self, nodes: Iterable[int]) -> str:
        return " → ".join(self.nodes[node] for node in nodes)

    def _told(self, play: Play) -> str:
        seen = self._seen(play)
        opening = (
            f"{self.players[self.player]} can win from {self.nodes[seen[0]]}, but your strategy allows a play that"
        )
        if self.graph.is_over_at(seen[-1]):
            return f"{opening} goes {self._route(seen)}, and so reaches a target."
        lead = f"goes {self._route((*play.lead, play.cycle[0]))} and then " if play.lead else ""
        cycle = self._route((*play.cycle, play.cycle[0]))
        return f"{opening} {lead}repeats {cycle} for ever. That play {_OUTCOMES[self.graph.goal][self.player]}."
