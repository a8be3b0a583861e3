"""Questions in which the student makes the game from a story. The other parts are then judged on her game too."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from itertools import combinations, count, islice
from string import ascii_lowercase

from msgspec import field

from grader.answers.fillings import Grid, Lettered
from grader.answers.forms import Chance, Form, ticks
from grader.answers.groups import Grouping, Groups
from grader.answers.vector import Filling
from grader.board import Board, Cast
from grader.judges.base import RIGHT, Question, Verdict
from grader.judges.numbers import too_coarse
from grader.judges.rules import Rules
from grader.judges.sets import set_credit
from grader.reading.errors import UnreadableError
from grader.reading.names import Names
from grader.reading.vocabulary import VOCABULARY
from inputs.phrasing import some_of
from solver.exact import Exact, plain
from solver.extensive.trees import Node, Tree
from solver.strategic.game import COLUMN, PLAYERS, ROW, Game, transposed

Numbers = tuple[tuple[Exact, ...], ...]

# The chances are p1, p2, and so on.
LEAF_LETTERS = ascii_lowercase.replace("p", "")
_REASONS_SHOWN = 3
_NUMBER_WORDS = ("leaf", "cell", "matrix", "probability", "chance", "dollars", "pounds", "euros")
_NODE_WORDS = ("node", "nodes", "join", "joined", "from", "with", "together", "same", "indistinguishable")
_SET_WORDS = ("information set", "information sets", "info set", "infoset", "set", "form", "dotted line", "one")


class _Filled(Question[Filling], frozen=True, kw_only=True):
    """Each right number earns its share. `hint` says how to find one."""

    hint: str = ""

    @property
    def key(self) -> Numbers:
        raise NotImplementedError

    @cached_property
    def answer_type(self) -> Grid | Lettered:
        raise NotImplementedError

    @property
    def model_answer(self) -> str:
        return self.answer_type.show([list(map(plain, numbers)) for numbers in self.key])

    def _slips(self) -> Iterator[tuple[str, Numbers]]:
        if len(self.key[0]) == 2:
            yield "payoffs-swapped", tuple(numbers[::-1] for numbers in self.key)
            if any(numbers[0] != numbers[-1] for numbers in self.key):
                yield "one-players-payoffs", tuple(numbers[:1] for numbers in self.key)
            yield "same-payoff-for-both", tuple(numbers[:1] * len(numbers) for numbers in self.key)

    def mistaken_answers(self) -> list[tuple[str, str]]:
        return [(name, self.answer_type.show(slip)) for name, slip in self._slips()]

    def judge(self, answer: Filling, rules: Rules) -> Verdict:
        if _meant(answer, self.key, rules) == self.key:
            return RIGHT
        _check_lone_numbers(answer, self.key, rules)
        blank, halved, wrong, coarse, right = [], [], [], [], 0
        for name, given, meant, key in zip(
            self.answer_type.places, answer, _meant(answer, self.key, rules), self.key, strict=True
        ):
            off = [(number, key[n]) for n, number in enumerate(given or ()) if meant[n] != key[n]]
            right += len(meant) - len(off)
            coarse += [reason for number, exact in off if (reason := too_coarse(number, exact, rules))]
            if not given:
                blank.append(name)
            elif len(given) < len(key):
                halved.append(name)
            elif off:
                wrong.append(name)
        said = coarse[:1]
        if blank:
            said.append(f"You gave nothing for {some_of(blank)}.")
        if halved:
            said.append(f"You gave only one payoff for {some_of(halved)}.")
        if wrong:
            said += [f"Look again at {some_of(wrong)}.", self.hint]
        mistake = next((name for name, slip in self._slips() if _meant(answer, slip, rules) == slip), None)
        return Verdict(Fraction(right, sum(map(len, self.key))), tuple(said), mistake)

    def _complete(self, answer: Filling, rules: Rules) -> Numbers | None:
        numbers = _meant(answer, self.key, rules)
        return numbers if list(map(len, numbers)) == list(map(len, self.key)) else None


def _check_lone_numbers(answer: Filling, key: Numbers, rules: Rules) -> None:
    """One number where two belong is marked as the first payoff. Raise UnreadableError if it may well mean more."""
    places = [(given, pair) for given, pair in zip(answer, key, strict=True) if given and len(pair) == 2]
    lone = [(given[0], pair) for given, pair in places if len(given) == 1]
    first, second = (sum(n.stands_for(pair[player], rules.decimal_places) for n, pair in lone) for player in PLAYERS)
    # Where every place has one number, they are one player's payoffs, unless both players get just those.
    is_for_second = second if len(lone) < len(places) else second > first or first == second == len(lone) > 0
    is_slashed = any(n.value != pair[ROW] and n.value * pair[COLUMN] == pair[ROW] != 0 for n, pair in lone)
    if is_for_second or is_slashed:
        raise UnreadableError(
            "You gave one number where two payoffs are needed, and it is unclear whose payoff it is. "
            "Write both payoffs, like (3, 1)."
        )


def _meant(answer: Filling, key: Numbers, rules: Rules) -> Numbers:
    """Give the student's numbers, with the exact one in place of each that is rightly rounded."""
    return tuple(
        tuple(
            exacts[n] if n < len(exacts) and number.stands_for(exacts[n], rules.decimal_places) else number.value
            for n, number in enumerate(given or ())
        )
        for given, exacts in zip(answer, key, strict=True)
    )


def _is_attempt(own: Sequence[Sequence[Exact]], right: Sequence[Sequence[Exact]]) -> bool:
    """Tell whether payoffs vary about as much as the right ones. In a game that is mostly ties, any answer is right."""
    for mine, true in zip(zip(*own, strict=True), zip(*right, strict=True), strict=True):
        if len(set(mine)) < max(min(len(set(true)), 2), len(set(true)) / 2):
            return False
    commonest, allowed = (max(Counter(map(tuple, each)).values()) for each in (own, right))
    return commonest <= max(len(own) / 2, allowed + len(own) / 4)


class FilledMatrix(_Filled, frozen=True, kw_only=True, tag="filled_matrix"):
    board: Board

    @property
    def key(self) -> Numbers:
        game = self.board.game
        return tuple(game.payoffs(cell)[: len(game.shown_players)] for cell in game.cells)

    @cached_property
    def answer_type(self) -> Grid:
        return Grid(self.board.names(_NUMBER_WORDS), len(self.board.game.shown_players))

    def _slips(self) -> Iterator[tuple[str, Numbers]]:
        yield from _Filled._slips(self)
        game = self.board.game
        if game.single_entry:
            yield "payoffs-swapped", tuple((-entry,) for (entry,) in self.key)
        down_the_columns = sorted(zip(game.cells, self.key, strict=True), key=lambda each: each[0][::-1])
        yield "matrix-transposed", tuple(numbers for _, numbers in down_the_columns)

    def judge(self, answer: Filling, rules: Rules) -> Verdict:
        verdict, numbers = _Filled.judge(self, answer, rules), [number for cell in answer for number in cell or ()]
        if verdict.credit < 1 and not verdict.mistake and len(numbers) == 2 * len(self.key):
            # The players' matrices may stand one after the other, or side by side.
            for run in (len(self.key), len(self.board.game.cols)):
                firsts = (n for n in range(len(numbers)) if n // run % 2 == 0)
                if _meant(tuple((numbers[n], numbers[n + run]) for n in firsts), self.key, rules) == self.key:
                    raise UnreadableError(
                        "You seem to give a separate matrix for each player. "
                        "Write both payoffs in each cell, like (3, 1)."
                    )
        return verdict

    def own_game(self, answer: Filling, so_far: Game | Tree | None, rules: Rules) -> Game | None:
        """Give the student's game, or None if her answer is incomplete or is no real attempt."""
        if not (numbers := self._complete(answer, rules)) or not _is_attempt(numbers, self.key):
            return None
        right, width = self.board.game, len(self.board.game.cols)
        first, *second = (
            tuple(side[start : start + width] for start in range(0, len(side), width))
            for side in zip(*numbers, strict=True)
        )
        game = right.with_payoffs(first, second[0] if second else None)
        return None if _is_idle(game) and not _is_idle(right) else game


def _is_idle(game: Game) -> bool:
    """Tell whether neither player's own choice ever changes her payoff."""
    return all(len(set(line)) == 1 for player in PLAYERS for line in transposed(game.tables[player]))


def chances_in(tree: Tree) -> dict[str, tuple[str, Exact]]:
    """Name each branch of chance, and give its event and its probability."""
    branches = (each for node in tree.root.walk() for each in zip(node.actions, node.chances, strict=False))
    return {f"p{number}": branch for number, branch in enumerate(branches, 1)}


def routes_in(node: Node) -> list[tuple[str, ...]]:
    """Give the labels on the way to each leaf."""
    below = zip(node.actions, node.children, strict=True)
    return [(action, *rest) for action, child in below for rest in routes_in(child)] or [()]


def with_numbers(tree: Tree, leaves: Iterable[Sequence[Exact]], chances: Iterable[Exact]) -> Tree:
    """Copy a tree with other payoffs and chances, which come in the order of a walk."""
    pairs, shares = iter(leaves), iter(chances)

    def changed(node: Node) -> Node:
        if node.payoffs:
            pair = next(pairs)
            return replace(node, payoffs=(pair[ROW], pair[COLUMN]))
        own = tuple(islice(shares, len(node.chances)))
        return replace(node, chances=own, children=tuple(map(changed, node.children)))

    return replace(tree, root=changed(tree.root))


class FilledTree(_Filled, frozen=True, kw_only=True, tag="filled_tree"):
    cast: Cast = field(name="board")
    tree: Tree

    @property
    def key(self) -> Numbers:
        return (*self.tree.leaves, *((chance,) for _, chance in chances_in(self.tree).values()))

    @property
    def model_answer(self) -> str:
        return self.answer_type.show([list(map(plain if len(each) > 1 else str, each)) for each in self.key])

    @cached_property
    def answer_type(self) -> Lettered:
        """A leaf may also go by the way to it or by its last action, and a chance by its event, if those tell which."""
        chances = chances_in(self.tree)
        routes = dict(zip(LEAF_LETTERS, routes_in(self.tree.root), strict=False))
        others = routes | {name: (event,) for name, (event, _) in chances.items()}
        times = Counter(others.values())
        ways = [(name, route) for name, route in others.items() if times[route] == 1]
        taken = Counter(map(str.casefold, (*self.cast.players, *(a for n in self.tree.root.walk() for a in n.actions))))
        events = {event for event, _ in chances.values()}
        for name, (*earlier, last) in routes.items():
            if earlier and taken[last.casefold()] == 1 and last.casefold() not in VOCABULARY and last not in events:
                ways.append((name, (last,)))
        spelt: dict[str, tuple[str, ...]] = {}
        for name, route in ways:
            if all(len(label) > 1 and label.replace(" ", "").isalpha() for label in route):
                spelt[name] = (*spelt.get(name, ()), f"({', '.join(route)})")
        return Lettered(Names((tuple(others),), _NUMBER_WORDS, self.cast.players, tuple(spelt.items())), len(chances))

    def own_game(self, answer: Filling, so_far: Game | Tree | None, rules: Rules) -> Tree | None:
        """Give the student's tree, or None if her answer is incomplete or is no real attempt."""
        numbers, leaves = self._complete(answer, rules), len(self.tree.leaves)
        if not numbers or not _is_attempt(numbers[:leaves], self.tree.leaves):
            return None
        shape = so_far if isinstance(so_far, Tree) else self.tree
        tree = with_numbers(shape, numbers[:leaves], (chance for (chance,) in numbers[leaves:]))
        nodes = zip(tree.root.walk(), self.tree.root.walk(), strict=True)
        changed = (own.chances for own, right in nodes if own.chances != right.chances)
        return tree if all(sum(chances) == 1 and min(chances) > 0 for chances in changed) else None


def decisions_in(tree: Tree) -> list[Node]:
    return [node for node in tree.root.walk() if node.player is not None]


def node_names(tree: Tree) -> tuple[str, ...]:
    return tuple(f"x{number}" for number, _ in enumerate(decisions_in(tree), 1))


def with_sets(tree: Tree, groups: Grouping = ()) -> Tree:
    """Copy a tree so that just these groups of its decision nodes are joined."""
    first, places = {place: group[0] for group in groups for place in group}, count()

    def changed(node: Node) -> Node:
        if node.player is not None:
            place = next(places)
            node = replace(node, infoset=first.get(place, place))
        return replace(node, children=tuple(map(changed, node.children)))

    return replace(tree, root=changed(tree.root))


def _pairs(groups: Grouping) -> set[tuple[int, int]]:
    return {pair for group in groups for pair in combinations(group, 2)}


def _grouped(kinds: Sequence[object]) -> Grouping:
    """Group the places whose kinds are equal."""
    groups = (tuple(place for place, each in enumerate(kinds) if each == kind) for kind in dict.fromkeys(kinds))
    return tuple(group for group in groups if len(group) > 1)


class Joined(Question[Grouping], frozen=True, kw_only=True, tag="joined"):
    """The information sets of several nodes. Each pair of nodes that is wrongly joined cancels a right one."""

    cast: Cast = field(name="board")
    tree: Tree
    hint: str = ""

    @property
    def key(self) -> Grouping:
        return _grouped([node.infoset for node in decisions_in(self.tree)])

    @property
    def model_answer(self) -> str:
        return self.show(self.key)

    @cached_property
    def answer_type(self) -> Groups:
        names = node_names(self.tree)
        spellings = tuple((name, (name[1:],)) for name in names)
        return Groups(Names((names,), (*_NODE_WORDS, *_SET_WORDS), self.cast.players, spellings))

    def form(self, chance: Chance) -> Form:
        names, by_player = node_names(self.tree), _grouped([node.player for node in decisions_in(self.tree)])
        pairs = sorted(_pairs(by_player)) or [(0, 1)]
        task = "Choose every pair of nodes that the player who moves there cannot tell apart."
        return ticks(pairs, _pairs(self.key), lambda pair: f"{names[pair[0]]} and {names[pair[1]]}", task)

    def _slips(self) -> list[tuple[str, Grouping]]:
        alike = _grouped([(node.player, node.actions) for node in decisions_in(self.tree)])
        return [("hidden-move-missed", ()), ("same-actions-joined", alike)]

    def mistaken_answers(self) -> list[tuple[str, str]]:
        return [(name, self.show(slip)) for name, slip in self._slips()]

    def _objection(self, pair: tuple[int, int]) -> str | None:
        """Say why no story could join two nodes."""
        first, second = (decisions_in(self.tree)[place] for place in pair)
        if first.player != second.player:
            return "belong to different players"
        if set(first.actions) != set(second.actions):
            return "have different actions, so the player can tell them apart"
        if any(node is second for node in first.walk()):
            return "are on the same path, so the player can tell them apart by remembering the earlier move"
        return None

    def judge(self, answer: Grouping, rules: Rules) -> Verdict:
        if answer == self.key:
            return RIGHT
        given, key, names = _pairs(answer), _pairs(self.key), node_names(self.tree)
        said = [
            f"{names[first]} and {names[second]} "
            f"{self._objection((first, second)) or 'are nodes that the player can tell apart'}."
            for first, second in sorted(given - key)[:_REASONS_SHOWN]
        ]
        if key - given and not said:
            said.append("You have not joined all the nodes that a player cannot tell apart.")
        mistake = next((name for name, slip in self._slips() if slip == answer), None)
        return Verdict(set_credit(len(given & key), len(given - key), len(key)), (*said, self.hint), mistake)

    def own_game(self, answer: Grouping, so_far: Game | Tree | None, rules: Rules) -> Tree | None:
        """Give the student's tree, or None if she joins nodes that cannot be one choice."""
        nodes, pairs = decisions_in(self.tree), _pairs(answer)
        if any(self._objection((a, b)) or nodes[a].actions != nodes[b].actions for a, b in pairs):
            return None
        tree = so_far if isinstance(so_far, Tree) else self.tree
        return tree if answer == self.key else with_sets(tree, answer)


FromStory = FilledMatrix | FilledTree | Joined
