"""Gambit's `.nfg` and `.efg` files. A tree of more than two players is read as its strategic form."""

import re
from collections.abc import Iterable, Sequence
from operator import add
from typing import NoReturn, cast

from inputs.errors import InputError, at
from inputs.phrasing import counted, quoted
from solver.exact import Exact, exact
from solver.extensive.trees import MAX_DEPTH, MAX_NODES, Node, Pair, Tree, distinct, strategic_form_of_many
from solver.formats.json_games import MAX_STRATEGIES
from solver.strategic.game import PLAYERS, Game, Player
from solver.strategic.many_players import MAX_PLAYERS, Payoffs, Profile, StrategicGame, check_size, profiles

_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|[{}]|[^\s{},"]+|"', re.DOTALL)


class _Tokens:
    def __init__(self, text: str) -> None:
        self.text, self.matches = text, _TOKEN.finditer(text)
        self.match = next(self.matches, None)

    @property
    def next(self) -> str:
        return self.match[0] if self.match else ""

    @property
    def place(self) -> str:
        return f"line {self.text.count(chr(10), 0, self.match.start() if self.match else len(self.text.rstrip())) + 1}"

    def fail(self, wanted: str) -> NoReturn:
        found = quoted(self.next) if self.next else "the end of the file"
        raise InputError(f"expected {wanted}, but found {found}. Correct the file, or save the game from Gambit again.")

    def take(self, *expected: str) -> str:
        token = self.next
        if not token or (expected and token not in expected):
            self.fail(" or ".join(expected) or "more")
        self.match = next(self.matches, None)
        return token

    def has_text(self) -> bool:
        return self.next.startswith('"') and len(self.next) > 1

    def string(self) -> str:
        if not self.has_text():
            self.fail("text in quotes")
        text = re.sub(r'\\(["\\])', r"\1", self.take()[1:-1])
        return " ".join("".join(c if c.isprintable() else " " for c in text).split())

    def number(self) -> Exact:
        if not re.match(r"[-+.\d]", self.next):
            self.fail("a number")
        value = exact(self.next)
        self.take()
        return value

    def whole(self, least: int = 0, most: int = 10**9) -> int:
        if not re.fullmatch("[0-9]{1,9}", self.next) or not least <= int(self.next) <= most:
            self.fail(f"a whole number from {least} to {most}" if most < 10**9 else "a whole number")
        return int(self.take())

    def strings(self) -> list[str]:
        self.take("{")
        found = []
        while self.next != "}":
            found.append(self.string())
        self.take("}")
        return found

    def payoffs(self, players: int) -> Payoffs:
        return tuple(self.number() for _ in range(players))


def parse_gambit(text: str) -> Game | Tree | StrategicGame:
    tokens = _Tokens(text)
    try:
        kind = tokens.take("NFG", "EFG")
        tokens.whole()
        tokens.take("R", "D")
        tokens.string()
        if not 2 <= (players := len(tokens.strings())) <= MAX_PLAYERS:
            raise InputError(f"the game has {counted(players, 'player')}. Use a game with 2 to {MAX_PLAYERS} players.")
        game = _strategic(tokens, players) if kind == "NFG" else _TreeReader(tokens, players).tree()
        if tokens.next:
            tokens.fail("the end of the file")
    except InputError:
        with at(tokens.place):
            raise
    return strategic_form_of_many(game, players) if isinstance(game, Tree) and players > 2 else game


def _in_order(counts: Sequence[int]) -> list[Profile]:
    """List the profiles as Gambit does, with the first player's strategy changing fastest."""
    return [profile[::-1] for profile in profiles(counts[::-1])]


def _strategic(tokens: _Tokens, players: int) -> Game | StrategicGame:
    tokens.take("{")
    labels = tuple(
        distinct(tokens.strings() if tokens.next == "{" else [""] * tokens.whole(1, MAX_STRATEGIES))
        for _ in range(players)
    )
    counts = list(map(len, labels))
    if not all(0 < count <= MAX_STRATEGIES for count in counts):
        raise InputError(f"each player needs from 1 to {MAX_STRATEGIES} strategies. Use another game.")
    check_size(counts)
    tokens.take("}")
    if tokens.has_text():
        tokens.string()
    if tokens.next == "{":
        tokens.take()
        outcomes: list[Payoffs] = [(0,) * players]
        while tokens.take("{", "}") == "{":
            tokens.string()
            outcomes.append(tokens.payoffs(players))
            tokens.take("}")
        paid = {profile: outcomes[tokens.whole(0, len(outcomes) - 1)] for profile in _in_order(counts)}
    else:
        paid = {profile: tokens.payoffs(players) for profile in _in_order(counts)}
    game = StrategicGame.tabulated(labels, paid.__getitem__)
    if players > 2:
        return game
    first, second = (tuple(tuple(pair[player] for pair in row) for row in game.payoffs) for player in PLAYERS)
    return Game(labels[0], labels[1], first, second)


class _TreeReader:
    def __init__(self, tokens: _Tokens, players: int) -> None:
        self.tokens, self.players, self.count = tokens, players, 0
        self.infosets: dict[tuple[int, int], tuple[int, tuple[str, ...], tuple[Exact, ...]]] = {}
        self.outcomes: dict[int, Payoffs] = {0: (0,) * players}

    def tree(self) -> Tree:
        if self.tokens.has_text():
            self.tokens.string()
        return Tree(self.node(self.outcomes[0], 0))

    def node(self, so_far: Payoffs, depth: int) -> Node:
        """An outcome on an inner node is added to every payoff below it."""
        tokens = self.tokens
        self.count += 1
        if self.count > MAX_NODES or depth > MAX_DEPTH:
            raise InputError(f"a tree can have at most {MAX_NODES:,} nodes and {MAX_DEPTH} levels. Use a smaller one.")
        kind = tokens.take("p", "c", "t")
        tokens.string()
        player = tokens.whole(1, self.players) if kind == "p" else 0
        infoset, actions, chances = self.infoset(player) if kind != "t" else (-1, (), ())
        total = tuple(map(add, so_far, self.outcome()))
        if kind == "t":
            return Node(payoffs=cast(Pair, total))
        children = tuple(self.node(total, depth + 1) for _ in actions)
        if kind == "c":
            return Node(actions=actions, children=children, chances=chances)
        mover = PLAYERS[player - 1] if player <= len(PLAYERS) else cast(Player, player - 1)
        return Node(None, mover, infoset, actions, children)

    def infoset(self, player: int) -> tuple[int, tuple[str, ...], tuple[Exact, ...]]:
        tokens = self.tokens
        key = (player, tokens.whole())
        if key in self.infosets and not tokens.has_text():
            return self.infosets[key]
        tokens.string()
        tokens.take("{")
        actions: list[str] = []
        chances: list[Exact] = []
        while tokens.next != "}" or not actions:
            actions.append(tokens.string())
            chances += [] if player else [tokens.number()]
        if chances and (sum(chances) != 1 or min(chances) < 0):
            raise InputError("the probabilities do not add up to exactly 1. Write fractions, such as 1/3 for 0.333.")
        known = self.infosets.setdefault(key, (len(self.infosets), distinct(actions), tuple(chances)))
        if (len(known[1]), known[2]) != (len(actions), tuple(chances)):
            raise InputError(
                "the nodes of one information set differ in their actions or probabilities. Make them agree."
            )
        tokens.take("}")
        return known

    def outcome(self) -> Payoffs:
        tokens = self.tokens
        number = tokens.whole()
        if tokens.has_text() or number not in self.outcomes:
            tokens.string()
            tokens.take("{")
            if self.outcomes.setdefault(number, payoffs := tokens.payoffs(self.players)) != payoffs:
                raise InputError(
                    f"outcome {number} appears earlier with different payoffs. Give this outcome a new number."
                )
            tokens.take("}")
        return self.outcomes[number]


def _strings(texts: Iterable[str]) -> str:
    """Gambit does not read a backslash back, so it becomes a slash."""
    return " ".join('"' + text.replace("\\", "/").replace('"', '\\"') + '"' for text in texts)


def to_nfg(source: Game | StrategicGame) -> str:
    game = StrategicGame.of_two(source) if isinstance(source, Game) else source
    players = ["Row", "Column"] if len(game.labels) == 2 else [f"Player {player + 1}" for player in game.players]
    labels = " ".join(f"{{ {_strings(own)} }}" for own in game.labels)
    payoffs = "  ".join(" ".join(map(str, game.outcomes[profile])) for profile in _in_order(game.counts))
    return f'NFG 1 R "" {{ {_strings(players)} }}\n{{ {labels} }}\n\n{payoffs}\n'


def to_efg(tree: Tree) -> str:
    lines = ['EFG 2 R "" { "Row" "Column" } ""']
    for number, node in enumerate(tree.root.walk(), 1):
        if node.payoffs:
            lines.append(f't "" {number} "o{number}" {{ {node.payoffs[0]}, {node.payoffs[1]} }}')
        elif node.player is None:
            moves = " ".join(f"{_strings([a])} {p}" for a, p in zip(node.actions, node.chances, strict=True))
            lines.append(f'c "" {number} "" {{ {moves} }} 0')
        else:
            infoset = tree.infosets_of(node.player).index(node.infoset) + 1
            lines.append(f'p "" {node.player + 1} {infoset} "" {{ {_strings(node.actions)} }} 0')
    return "\n".join(lines) + "\n"
