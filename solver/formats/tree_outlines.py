"""Trees typed as an indented outline.

    Entrant
      Stay out: 0, 10
      Enter: Chance
        Boom (1/3): Incumbent [unsure]
          Fight: -2, 3
          ...

The first line says who moves first. Each other line is an action, and leads to two payoffs or to whoever moves next.
Nodes with the same name in square brackets are one information set.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any, NamedTuple

from inputs.errors import InputError, at
from inputs.phrasing import listed, quoted
from solver.exact import exact
from solver.extensive.trees import MAX_DEPTH, MAX_NODES
from solver.formats.json_games import player_names

MAX_LINE = 500

_COMMENT = re.compile(r"^\s*(?:#|//|```).*|\s(?:#|//)(?:\s.*|$)|(?<=[\d)\]])\s+#[^\W\d][^:]*$")
# Spaces, bullets, and the lines of a tree that is drawn in text.
_MARGIN = re.compile(r"(?:[\s•◦▪│├└─|]|(?:[-–—*+`]+|->|→)\s)*")
_LEADS_TO = re.compile(r"(.*[^-=])(?::|-+>|=+>|[→⇒])(.*)")
_MOVER = re.compile(r"([^\[\]]+?)(?: (?:chooses|moves|decides|plays))? ?(?:\[([^\[\]]+)\])?")
_NUMBER = r"[-+]?[\d./]+"
_MINUS = str.maketrans("−–—", "---")
_CHANCE = ("chance", "nature")
_PLACES = (
    re.compile(r"(?:player ?|p)?1|r|row", re.IGNORECASE),
    re.compile(r"(?:player ?|p)?2|c|column", re.IGNORECASE),
)
_FORMS = 'Write "Out: 0, 2" where the game ends, or "In: Column" where a player moves next.'


class _Line(NamedTuple):
    number: int
    indent: int
    text: str


@dataclass
class _Node:
    """A node with its `table` in the JSON form, and the `branches` that are typed under its line."""

    line: _Line
    table: dict[str, Any]
    # The actions that lead here, each with the node at which it is taken.
    history: tuple[tuple["_Node", str], ...]
    branches: list[_Line] = field(default_factory=list)

    @property
    def infoset(self) -> tuple[object, object]:
        return self.table.get("player"), self.table.get("set", self.line.number)

    @property
    def memory(self) -> list[tuple[object, str]]:
        """What the player who moves here has done before."""
        return [(node.infoset, action) for node, action in self.history if node.infoset[0] == self.infoset[0]]


def is_outline(text: str) -> bool:
    """Say whether a text opens with one name and then an action, as no table does."""
    lines = (line for each in text[:10_000].splitlines() if (line := _COMMENT.sub("", each[:MAX_LINE]).strip()))
    first, second = next(lines, ""), next(lines, "")
    return not re.search(r"[,;\t|]", first) and bool(_LEADS_TO.fullmatch(second))


def outline_table(text: str, players: object = None, number: Callable[[str], object] = str) -> dict[str, Any]:
    """Give an outline in the JSON form of a tree, with the two names under "players" at its root.

    `number` is applied to the text of each payoff and chance. Without `players`, whoever is named first is player 1,
    unless she has a name such as "Player 2".
    """
    if not (lines := _lines(text)):
        raise InputError('the tree is empty. Begin with the player who moves first, such as "Row".')
    outline = _Outline(players, number)
    root = outline.read(lines)
    names = [outline.names.get(1, "Row"), outline.names.get(2, "Column")]
    return {"players": names, **root}


def _lines(text: str) -> list[_Line]:
    """Give the lines that say something. Where what an action leads to is on the next line, the two are joined."""
    lines: list[_Line] = []
    for number, typed in enumerate(text.splitlines(), 1):
        if len(typed) > MAX_LINE or len(lines) > MAX_NODES:
            raise InputError(
                f"line {number}: a tree can have at most {MAX_NODES:,} lines, each of up to {MAX_LINE} characters. "
                "Use a smaller one."
            )
        line = _COMMENT.sub("", typed.expandtabs(4))
        indent = len(margin[0]) if (margin := _MARGIN.match(line)) else 0
        if not (words := " ".join(line[indent:].split())):
            continue
        last = lines[-1] if len(lines) > 1 else None
        if last and indent > last.indent and not _parted(last.text)[1] and not _parted(words)[1]:
            lines[-1] = last._replace(text=f"{_parted(last.text)[0]}: {words}")
        else:
            lines.append(_Line(number, indent, words))
    return lines


def _parted(text: str) -> tuple[str, str]:
    """Part an action from what it leads to."""
    text = text.rstrip(": ")
    return (match[1].strip(), match[2].strip()) if (match := _LEADS_TO.fullmatch(text)) else (text, "")


class _Outline:
    def __init__(self, players: object, number: Callable[[str], object]) -> None:
        self.names = {} if players is None else dict(enumerate(player_names(players), 1))
        self.number = number

    def read(self, lines: list[_Line]) -> dict[str, Any]:
        first, *others = lines
        with at(f"line {first.number}"):
            name, rest = _parted(first.text)
            if rest or _payoffs(name):
                raise InputError('begin with the player who moves first, such as "Row", on a separate line.')
            nodes = [_Node(first, self._mover(name), ())]
        above = nodes[:]
        for line in others:
            with at(f"line {line.number}"):
                while len(above) > 1 and not _is_under(line, above[-1]):
                    above.pop()
                if node := self._add(line, above[-1]):
                    nodes.append(node)
                    above.append(node)
        for node in nodes:
            with at(f"line {node.line.number}"):
                _check(node, [each for each in nodes if each.infoset == node.infoset] if "set" in node.table else [])
        return nodes[0].table

    def _add(self, line: _Line, parent: _Node) -> _Node | None:
        """Add a line's action to its node, and give the node that it leads to, unless the game ends there."""
        action, rest = _parted(line.text)
        if not rest:
            raise InputError(f"{quoted(line.text)} is not an action. {_FORMS}")
        if parent.branches and line.indent > (last := parent.branches[-1]).indent + 1:
            raise InputError(
                f"this line is indented further than line {last.number}, where the game ends. Indent the two lines "
                f"equally, or name a player in place of the payoffs on line {last.number}."
            )
        if len(parent.history) >= MAX_DEPTH:
            raise InputError(f"a tree can have at most {MAX_DEPTH} levels. Use a smaller one.")
        if "chances" in parent.table:
            action, chance = _with_chance(action)
            parent.table["chances"].append(self.number(chance))
        if action in (moves := parent.table["moves"]):
            raise InputError(f"this node already has an action {quoted(action)}. Rename it, or indent it more.")
        parent.branches.append(line)
        if payoffs := _payoffs(rest):
            moves[action] = list(map(self.number, payoffs))
            return None
        moves[action] = self._mover(rest)
        return _Node(line, moves[action], (*parent.history, (parent, action)))

    def _mover(self, text: str) -> dict[str, Any]:
        if not (match := _MOVER.fullmatch(text)) or not re.match(r"[12]$|[^\W\d]|<<", match[1]):
            raise InputError(f"{quoted(text)} is neither two payoffs nor a player. {_FORMS}")
        name = match[1]
        known = [player for player, each in self.names.items() if each.casefold() == name.casefold()]
        if not known and name.casefold() in _CHANCE:
            return {"chances": [], "moves": {}}
        shared = {"set": match[2].strip().casefold()} if match[2] else {}
        return {"player": known[0] if known else self._new_player(name), **shared, "moves": {}}

    def _new_player(self, name: str) -> int:
        place = next((player for player, pattern in enumerate(_PLACES, 1) if pattern.fullmatch(name)), None)
        # A number stands for a player who has a name too.
        if place in self.names and name[-1].isdigit():
            return place
        if not (free := [player for player in (place or 1, 1, 2) if player not in self.names]):
            raise InputError(
                f"{quoted(name)} would be a third player, after {listed(map(quoted, self.names.values()))}. Spell "
                "each player's name the same way every time, and give two payoffs where the game ends."
            )
        self.names[free[0]] = f"Player {name}" if name.isdigit() else name
        return free[0]


def _is_under(line: _Line, node: _Node) -> bool:
    """Say whether a line is one of a node's actions. An uneven line goes with the level that it is nearer to."""
    if line.indent <= node.line.indent or not node.branches:
        return line.indent > node.line.indent
    from_node, from_actions = line.indent - node.line.indent, node.branches[0].indent - line.indent
    if from_node == from_actions:
        raise InputError(
            f"the indentation of this line is between that of lines {node.line.number} and {node.branches[0].number}. "
            "Line it up with the other actions of its node."
        )
    return from_node > from_actions


def _depths(text: str) -> list[int]:
    """Count the brackets that are open after each character."""
    return list(accumulate((mark in "([") - (mark in ")]") for mark in text))


def _payoffs(text: str) -> list[str]:
    """Give the two payoffs that a text holds, or none if it is no list."""
    text = text.translate(_MINUS)
    if text.startswith(("(", "[")) and 0 not in _depths(text)[:-1]:
        text = text[1:-1].strip()
    if match := re.fullmatch(rf"({_NUMBER}) ({_NUMBER})", text):
        return list(match.groups())
    cuts = [place for place, depth in enumerate(_depths(text)) if text[place] in ",;" and not depth]
    if not cuts:
        return []
    payoffs = [text[: cuts[0]].strip(), text[cuts[0] + 1 :].strip()]
    if len(cuts) > 1 or not all(payoffs) or re.fullmatch(r"0\d\d", payoffs[1]):
        raise InputError(
            f'{quoted(text)} is not two payoffs. Give one for each player, as in "1500, 0.5", with no other comma.'
        )
    return payoffs


def _with_chance(text: str) -> tuple[str, str]:
    """Part `Boom (1/3)` into the move and its chance."""
    start = max((place + 1 for place, depth in enumerate(_depths(text)[:-1]) if not depth), default=0)
    action, bracket = text[:start].strip(), text[start:].translate(_MINUS)
    match = re.fullmatch(r"[(\[] ?(?:(?:with )?(?:probability|prob\.?|chance) |\w+ ?= ?)?(.+?) ?(%?) ?[)\]]", bracket)
    if not (action and match):
        raise InputError(f'{quoted(text)} is a move of chance. Give its name and its probability, as in "Boom (1/3)".')
    chance, percent = match.groups()
    if not percent:
        return action, chance
    return action, str(exact(chance) * exact("1/100")) if re.fullmatch(_NUMBER, chance) else f"({chance})/100"


def _check(node: _Node, infoset: list[_Node]) -> None:
    if not node.branches:
        raise InputError(
            "this player has no actions. Put them on the next lines, indented further, "
            "or give two payoffs if the game ends here."
        )
    if not infoset:
        return
    first, name = infoset[0], f"[{node.table['set']}]"
    if len(infoset) == 1:
        raise InputError(
            f"no other node of this player is marked {name}. Put the same mark on all the nodes that the player "
            "cannot tell apart."
        )
    if node.table["moves"].keys() != first.table["moves"].keys():
        raise InputError(
            f"the nodes marked {name} need the same actions, but line {first.line.number} has "
            f"{listed(map(quoted, first.table['moves']))}. Make them agree."
        )
    if node.memory != first.memory:
        raise InputError(
            f"this node and the one on line {first.line.number} are both marked {name}, so the player would have "
            "forgotten what she did or knew earlier. Give nodes the same mark only if her own earlier choices are the "
            "same at each of them."
        )
