"""Profiles in a tree that has one action at several nodes: `(Enter; Fight, Share)`, `Fight after Enter`.

An action's node is told by its owner, by the moves that are said to lead to it, or else by its place in the list.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from grader.answers.base import Control
from grader.answers.plans import Node, Plan, Plans, owners_in
from grader.reading.claims import Claim
from grader.reading.errors import UnreadableError
from grader.reading.names import Names
from grader.reading.normalise import normalise
from grader.reading.owners import check_owner
from grader.reading.tokens import PROSE, Tag, Token, Tokens, refuse, tag_at, tagged, without, worded
from inputs.phrasing import quoted
from solver.extensive.places import Places, Route, in_words, places_in
from solver.extensive.trees import Tree

_AT_THE_START = ("at the start", "at the root", "at first", "initially")
_AFTER = ("after", "following")
# The words that say where an action is taken, or that leave that in doubt.
_KEPT = (*_AT_THE_START, *_AFTER, "or", "always", "respectively")
# How firmly each sign parts two actions.
_FIRMNESS = {Tag.COMMA: 1, Tag.AND: 1, Tag.THEN: 1, Tag.ARROW: 1, Tag.OPEN: 2, Tag.CLOSE: 2, Tag.STOP: 3}


@dataclass
class _Move:
    """An action as it was written. `options` gives its number at each information set where it could be meant."""

    token: Token
    options: dict[int, int]
    routes: list[Route] = field(default_factory=list)
    gap: int = 0
    is_always: bool = False


def _key(text: str) -> str:
    return re.sub(r"[\W_]", "", normalise(text).casefold())


class PlacedPlans(Plans, frozen=True, kw_only=True):
    tree: Tree

    @classmethod
    def of(cls, plans: Plans, tree: Tree) -> "PlacedPlans":
        events = [normalise(move).lower() for node in tree.root.walk() if node.chances for move in node.actions]
        words = (*plans.names.words, *_KEPT, *filter(None, events))
        names = Names(plans.names.groups, words, plans.names.players, may_repeat=True)
        return cls(names, plans.nodes, plans.several, plans.is_path, tree=tree)

    @property
    def places(self) -> Places:
        return places_in(self.tree)

    @property
    def advice(self) -> str:
        names = (self.places.move_names(node, self.names.players) for node, *_ in self.nodes)
        return (
            f"Say where each action is taken, as in {quoted(max(names, key=lambda own: ' after ' in own[0])[0], 80)}."
        )

    @property
    def control(self) -> Control:
        groups = tuple(self.places.move_names(node, self.names.players) for node, *_ in self.nodes)
        return super().control._replace(groups=groups)

    def _text(self, plan: dict[int, int]) -> str:
        taken = [(node, player, actions[plan[node]]) for node, player, actions in self.nodes if node in plan]
        if self.is_path and self._is_a_path(plan):
            return ", ".join(action for *_, action in taken)
        if len(plan) < len(self.nodes):
            return ", ".join(self.places.move_names(node, self.names.players)[plan[node]] for node, *_ in taken)
        sides: list[list[str]] = [[], []]
        for node, player, action in taken:
            place = self.places.telling(node)
            sides[player].append(f"{action} {in_words(place)}" if place else action)
        return f"({'; '.join(map(', '.join, sides))})"

    def _is_a_path(self, plan: dict[int, int]) -> bool:
        node, length = self.tree.root, 0
        while node.infoset in plan and node.player is not None:
            node, length = node.children[plan[node.infoset]], length + 1
        return length == len(plan)

    def parse(self, claim: Claim) -> tuple[Plan, ...]:
        for reason in claim.reasons:
            refuse([token._replace(tag=Tag.DOUBT) for token in worded(reason.tokens, ("or",))])
        if claim.is_none:
            return ()
        moves, size = _Reader(self, claim.tokens).moves(), len(self.nodes)
        profiles = [self._profile(moves[start : start + size]) for start in range(0, len(moves), size)]
        if len(profiles) > 1 and len(moves) % size:
            raise UnreadableError(
                "You gave two actions for the same node. Give one for each node. "
                "If you have several answers, put semicolons between them."
            )
        plans = {tuple((node, profile[node]) for node, *_ in self.nodes if node in profile) for profile in profiles}
        if len(plans) > 1 and not self.several:
            raise UnreadableError("You gave several answers, but the question asks for only one.")
        return tuple(sorted(plans))

    def _profile(self, moves: list[_Move]) -> dict[int, int]:
        """Read one answer. A list that is not parted between the players has to mean the same in any usual order."""
        by_player = [self.tree.infosets_of(player) for player in (0, 1)]
        gaps = [move.gap for move in moves[1:]]
        cut = gaps.index(max(gaps)) + 1 if gaps and gaps.count(max(gaps)) == 1 else 0
        is_full = len(moves) == len(self.nodes) and not (self.is_path and len(moves) == 2)
        sides = [by_player[0]] * cut + [by_player[1]] * (len(moves) - cut)
        if (
            is_full
            and cut == len(by_player[0])
            and all(m.options.keys() & s for m, s in zip(moves, sides, strict=True))
        ):
            for move, side in zip(moves, sides, strict=True):
                move.options = {node: move.options[node] for node in side if node in move.options}
        for move in moves:
            self._narrow(move)
        path = self._as_path(moves)
        if self.is_path and path:
            return path
        orders = [list(self.tree.infosets), by_player[0] + by_player[1]]
        if cut == len(by_player[1]):
            orders.append(by_player[1] + by_player[0])
        readings = [reading for order in orders if (reading := _in_order(moves, order))]
        if readings and all(reading == readings[0] for reading in readings):
            return readings[0]
        if path and not readings:
            return path
        raise UnreadableError("It is unclear at which node each action is taken, or you gave two actions for one node.")

    def _narrow(self, move: _Move) -> None:
        """Keep the information sets that its routes lead to."""
        meant = [set(self.places.meant(route, move.options)) for route in move.routes]
        move.options = {node: action for node, action in move.options.items() if all(node in each for each in meant)}
        if not move.options:
            raise UnreadableError(
                f"No node with the action {quoted(move.token.text)} was found at the place that you describe."
            )

    def _as_path(self, moves: list[_Move]) -> dict[int, int] | None:
        """Give the actions as they would be taken from the root on, if that uses them all."""
        node, left, taken = self.tree.root, moves[:], {}
        while (place := next((n for n, move in enumerate(left) if node.infoset in move.options), None)) is not None:
            taken[node.infoset] = left.pop(place).options[node.infoset]
            node = node.children[taken[node.infoset]]
        return None if left else taken

    def whose(self, node: Node) -> str:
        place = self.places.telling(node[0])
        return f"{Plans.whose(self, node)} {in_words(place)}" if place else Plans.whose(self, node)


def _in_order(moves: list[_Move], order: Sequence[int]) -> dict[int, int] | None:
    """Give each action the first node in `order` that is left for it, unless a node that it fits would stay empty."""
    taken: dict[int, int] = {}
    for move in sorted(moves, key=lambda move: len(move.options) > 1):
        if (node := next((node for node in order if node in move.options and node not in taken), None)) is None:
            return None
        taken[node] = move.options[node]
    return taken if all(move.options.keys() <= taken.keys() for move in moves) else None


class _Reader:
    """Finds the actions in an answer, and parts them from the moves that only say where they are taken."""

    def __init__(self, plans: PlacedPlans, tokens: Tokens) -> None:
        self.plans, self.names = plans, plans.names
        self.events = {_key(move): move for node in plans.tree.root.walk() if node.chances for move in node.actions}
        self.tokens = [
            token
            for token in without(tokens, Tag.RESULT, Tag.CHOOSE)
            if token.tag not in PROSE or token.word in _KEPT or _key(token.text) in self.events
        ]

    def moves(self) -> list[_Move]:
        kept: list[Token] = []
        # By the position in `kept` of the action that they belong to, or of a token before it.
        routes: dict[int, list[Route]] = {}
        index = 0
        while index < len(self.tokens):
            if not self._starts_a_place(index):
                kept.append(self.tokens[index])
                index += 1
                continue
            is_bracketed = [token.tag for token in kept[-2:]] == [Tag.NAME, Tag.OPEN]
            before = len(kept) - 1 - is_bracketed
            follows = tag_at(kept, before) is Tag.NAME and before not in routes
            found, index = self._place(index, kept[before] if follows else None)
            routes[before if follows else len(kept)] = found
            if is_bracketed and tag_at(self.tokens, index) is Tag.CLOSE:
                kept, index = kept[:-1], index + 1
        if worded(kept, ("or",)) or (routes and worded(kept, ("respectively",))) or tagged(kept, Tag.BOTH, Tag.ALL):
            raise UnreadableError("Your answer must give exactly one action for each node.")
        refuse([token for token in kept if token.tag is Tag.NONE or (token.tag is Tag.OWN and token.word not in _KEPT)])
        return [each for move in self._moves_in(kept, routes) for each in self._spread(move)]

    def _moves_in(self, tokens: list[Token], routes: dict[int, list[Route]]) -> list[_Move]:
        owners, moves, start = owners_in(tokens), [], 0
        for index, token in enumerate(tokens):
            if token.tag is Tag.NAME:
                check_owner(token, owners[index], self.names)
                said = [route for place in range(start, index + 1) for route in routes.pop(place, ())]
                gap = max((_FIRMNESS.get(each.tag, 0) for each in tokens[start:index]), default=0)
                is_always = bool(worded(tokens[max(index - 1, 0) : index + 2], ("always",)))
                moves.append(_Move(token, self._options(token, owners[index]), said, gap, is_always))
                start = index + 1
        if routes or not moves:
            raise UnreadableError("An action is missing.")
        return moves

    def _spread(self, move: _Move) -> Iterator[_Move]:
        """`always Fight` is that action at each node that has it."""
        if not move.is_always:
            yield move
            return
        if move.routes or len({self.plans.tree.infosets[node].player for node in move.options}) > 1:
            raise UnreadableError('It is unclear which nodes you mean by "always".')
        yield from (_Move(move.token, {node: action}) for node, action in move.options.items())

    def _options(self, token: Token, owner: int | None) -> dict[int, int]:
        labels = {name.group: self.names.label(name) for name in token.names if owner in (None, name.group)}
        return {
            node: actions.index(labels[player])
            for node, player, actions in self.plans.nodes
            if labels.get(player) in actions
        }

    def _starts_a_place(self, index: int) -> bool:
        return any(
            token.tag is Tag.AGAINST or worded([token], (*_AFTER, *_AT_THE_START))
            for token in self.tokens[index : index + 1]
        )

    def _step(self, index: int) -> tuple[str | None, int]:
        """Give the move at `index`, which may have its owner before it, and the index after it."""
        index += tag_at(self.tokens, index) is Tag.PLAYER
        for token in self.tokens[index : index + 1]:
            return self.names.label(token.names[0]) if token.names else self.events.get(_key(token.text)), index + 1
        return None, index

    def _place(self, index: int, action: Token | None) -> tuple[list[Route], int]:
        """Read `after In then Fight or Out`, and give the index after it. It may come before its action or after."""
        marker = self.tokens[index]
        if marker.word in _AT_THE_START:
            return [()], index + 1
        step, index = self._step(index + 1)
        if step is None:
            raise UnreadableError(f"{quoted(marker.text)} is not followed by a move of this tree.")
        routes: list[Route] = [(step,)]
        while index < len(self.tokens):
            joint = self.tokens[index]
            is_joined = joint.tag in (Tag.THEN, Tag.AND, Tag.DASH, Tag.SLASH)
            step, after = self._step(index + (is_joined or joint.word == "or"))
            if step is None or self._starts_a_place(after):
                break
            if joint.word == "or":
                routes.append((step,))
            elif self._goes_on((*routes[-1], step), action, after):
                routes[-1] += (step,)
            else:
                break
            index = after
        return routes, index

    def _goes_on(self, route: Route, action: Token | None, after: int) -> bool:
        """Tell whether the last move of `route` belongs to it, unlike Fight in `if Enter then Fight, ...`."""
        if action:
            return any(self.plans.places.leads_to(route, node) for node in self._options(action, None))
        return tag_at(self.tokens, after) in (Tag.COLON, Tag.THEN) or _key(route[-1]) in self.events
