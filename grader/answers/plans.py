"""An action at each of some nodes, or several such profiles: `(AG, DF)`, `Row: a, g. Column: d, f`, `(U, L, A)`."""

from collections.abc import Collection, Sequence
from itertools import product

from grader.answers.base import AnswerType, Control
from grader.answers.bubbles import Bubbles, Chosen, NoRoomError, any_of, in_columns, one_in_each, or_none, table
from grader.answers.cells import AMONG_PROFILES
from grader.answers.forms import NONE, Form, ticks
from grader.reading.claims import Claim, grammar_of
from grader.reading.errors import UnreadableError
from grader.reading.names import Names
from grader.reading.owners import OWNER_AFTER, check_owner, name_of
from grader.reading.reasons import Grammar
from grader.reading.tokens import PROSE, Name, Tag, Tokens, matches, refuse, tag_at, tagged, without

# Pairs of a node and the action taken there, in the order of the nodes. Some nodes may be missing.
Plan = tuple[tuple[int, int], ...]
# A node's number, its player and its actions.
Node = tuple[int, int, tuple[str, ...]]

_GRAMMAR = grammar_of(*AMONG_PROFILES, Tag.BY, is_list=True, in_pairs=True)
_PLANS_ON_PAPER = 8
_WORDS = ("spe", "spne", "subgame", "perfect", "backward", "induction", "path", "node", "after", "goes")


def actions_in(claim: Claim, names: Names) -> list[Name]:
    """Give the actions in the order written."""
    # In "Fight if In", the second label only says where the first is chosen.
    places = {n for n, token in enumerate(claim.tokens) if token.word in ("if", "when", "after") and not token.names}
    places = {n + step for n in places if tag_at(claim.tokens, n + 1) is Tag.NAME for step in (0, 1)}
    tokens = [token for n, token in enumerate(claim.tokens) if n not in places]
    refuse(tagged(tokens, Tag.NONE, Tag.AGAINST))
    essentials = without(tokens, *PROSE, Tag.RESULT, Tag.CHOOSE, Tag.BOTH)
    for index, player in owners_in(essentials).items():
        check_owner(essentials[index], player, names)
    if not tagged(tokens, Tag.NAME):
        raise UnreadableError("Your answer does not name any of the choices.")
    return [name_of(token, names) for token in tagged(tokens, Tag.NAME)]


def owners_in(tokens: Tokens) -> dict[int, int | None]:
    """Give whose each action is said to be, by its index.

    A player covers the actions after her in her clause, or with `for` or in brackets, those before her.
    """
    owners: dict[int, int | None] = {}
    after = {match.start() + 1 for match in matches(OWNER_AFTER, tokens)}
    owner, run = None, [0]
    for index, token in enumerate(tokens):
        if index in after:
            owners |= dict.fromkeys(run, token.player)
            owner = None
        elif token.tag is Tag.PLAYER:
            # "(Row, Column) = (A, D)" and "Row and Column play A and D" give an order, and no owner.
            is_second = tag_at(tokens, index - 2) is Tag.PLAYER and tokens[index - 1].tag in (Tag.COMMA, Tag.AND)
            owner = None if is_second else token.player
            first = next((n for n in range(index, len(tokens)) if tokens[n].tag is Tag.NAME), 0) if is_second else 0
            if first:
                owners.setdefault(first, tokens[index - 2].player)
        elif token.tag is Tag.NAME:
            owners.setdefault(index, owner)
            run = [*run, index] if tag_at(tokens, index - 1) is Tag.NAME else [index]
        elif token.tag in (Tag.STOP, Tag.THEN, Tag.ARROW, Tag.CLOSE, Tag.PAYOFF):
            owner = None
    return {index: player for index, player in owners.items() if tokens[index].tag is Tag.NAME}


class Plans(AnswerType[tuple[Plan, ...]], frozen=True):
    """Profiles in a tree whose actions all differ. A new one starts where a node comes up again."""

    nodes: tuple[Node, ...]
    several: bool = False
    # Whether it is a path of play, which is written in the order of its moves.
    is_path: bool = False

    @classmethod
    def on(cls, nodes: Sequence[Node], players: tuple[str, ...], words: Sequence[str] = (), **details: bool) -> "Plans":
        groups = tuple(
            tuple(dict.fromkeys(action for _, owner, actions in nodes if owner == player for action in actions))
            for player in range(len(players))
        )
        # "Row stays out" names the action Stay out, if there is one.
        verbs = () if any("stay" in action.lower().split() for group in groups for action in group) else ("stays",)
        return cls(Names(groups, (*_WORDS, *verbs, *words), players), tuple(nodes), **details)

    @property
    def grammar(self) -> Grammar:
        return _GRAMMAR

    @property
    def advice(self) -> str:
        return "Name actions by the labels on the branches."

    def parse(self, claim: Claim) -> tuple[Plan, ...]:
        moves = {action: (node, n) for node, _, actions in self.nodes for n, action in enumerate(actions)}
        profiles: list[dict[int, int]] = []
        for name in [] if claim.is_none else actions_in(claim, self.names):
            node, action = moves[self.names.label(name)]
            if not profiles or node in profiles[-1]:
                profiles.append({})
            profiles[-1][node] = action
        if len({frozenset(profile) for profile in profiles}) > 1:
            raise UnreadableError(
                "You gave two actions for the same node. Give one for each node. "
                "If you have several answers, put semicolons between them."
            )
        plans = {tuple((node, profile[node]) for node, *_ in self.nodes if node in profile) for profile in profiles}
        if len(plans) > 1 and not self.several:
            raise UnreadableError("You gave several answers, but the question asks for only one.")
        return tuple(sorted(plans))

    def show(self, answer: tuple[Plan, ...]) -> str:
        return "; ".join(self._text(dict(plan)) for plan in answer) or NONE

    def _text(self, plan: dict[int, int]) -> str:
        taken = [(player, actions[plan[node]]) for node, player, actions in self.nodes if node in plan]
        if self.is_path:
            return ", ".join(action for _, action in taken)
        sides = ([action for owner, action in taken if owner == player] for player in range(len(self.names.players)))
        return f"({', '.join(('' if max(map(len, side)) == 1 else '/').join(side) for side in sides if side)})"

    @property
    def control(self) -> Control:
        return Control("plans" if self.several else "actions", tuple(actions for *_, actions in self.nodes))

    def whose(self, node: Node) -> str:
        """Name a node's player, and its place if its actions would not tell."""
        return self.names.players[node[1]]

    @property
    def bubbles(self) -> Bubbles[tuple[Plan, ...]]:
        if self.several:
            moves = {
                (node[0], n): f"{self.whose(node)}: {action}" for node in self.nodes for n, action in enumerate(node[2])
            }
            instruction = "Use a column for each answer, and fill all of its actions there."
            return or_none(in_columns(instruction, moves, _PLANS_ON_PAPER, "any").converted(tuple, _checked))
        numbers = [node for node, *_ in self.nodes]

        def actions(answer: tuple[Plan, ...]) -> Chosen:
            if len(answer) > 1:
                raise NoRoomError
            return tuple(map(dict(answer[0]).get, numbers))

        def plans(chosen: Chosen) -> tuple[Plan, ...]:
            return (tuple((node, n) for node, n in zip(numbers, chosen, strict=True) if n is not None),)

        instruction = "Fill only the actions that are played." if self.is_path else "Fill one action in each row."
        rows = one_in_each([(self.whose(node), node[2]) for node in self.nodes], instruction)
        return or_none(rows.converted(actions, plans))

    def samples(self) -> list[tuple[Plan, ...]]:
        first, last = (tuple((node, n % len(actions)) for node, _, actions in self.nodes) for n in (0, -1))
        return [(), (first,), (last,), (first, last)][: 4 if self.several else 3]


def _checked(plans: tuple[Plan, ...]) -> tuple[Plan, ...]:
    if any(len(dict(plan)) < len(plan) for plan in plans):
        raise UnreadableError("A column has two actions for one node.")
    return plans


class Profiles(AnswerType[tuple[tuple[int, ...], ...]], frozen=True):
    """A strategy for each of any number of players, whose labels all differ."""

    @property
    def options(self) -> list[tuple[int, ...]]:
        return list(product(*(range(len(labels)) for labels in self.names.groups)))

    @property
    def grammar(self) -> Grammar:
        return _GRAMMAR

    @property
    def advice(self) -> str:
        return 'Write each equilibrium as (row, column, matrix), or write "none".'

    def parse(self, claim: Claim) -> tuple[tuple[int, ...], ...]:
        named, count = [] if claim.is_none else actions_in(claim, self.names), len(self.names.groups)
        profiles = [dict(named[start : start + count]) for start in range(0, len(named), count)]
        if any(len(profile) < count for profile in profiles):
            raise UnreadableError("Each equilibrium needs one strategy for each player.")
        return tuple(sorted({tuple(profile[player] for player in range(count)) for profile in profiles}))

    def show(self, answer: tuple[tuple[int, ...], ...]) -> str:
        return ", ".join(f"({', '.join(map(self.names.label, enumerate(profile)))})" for profile in answer) or NONE

    @property
    def control(self) -> Control:
        return Control("cells")

    def form(self, key: Collection[tuple[int, ...]]) -> Form:
        return ticks(self.options, key, lambda profile: self.show((profile,)))

    @property
    def bubbles(self) -> Bubbles[tuple[tuple[int, ...], ...]]:
        """Give a matrix for each choice of the players after the first two."""
        rows, cols, *others = self.names.groups
        panels = []
        for rest in product(*(range(len(labels)) for labels in others)):
            title = ", ".join(f"{self.names.players[p]}: {self.names.label((p, n))}" for p, n in enumerate(rest, 2))
            panels.append(table(title, rows, cols, (profile for profile in self.options if profile[2:] == rest)))
        return any_of(panels, "cell").converted(tuple, lambda profiles: tuple(sorted(profiles)))

    def samples(self) -> list[tuple[tuple[int, ...], ...]]:
        return [(), tuple(self.options[:1]), tuple(self.options[1::3])]
