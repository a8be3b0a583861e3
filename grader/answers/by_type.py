"""Answers about a game with types: `(Up, Left/Right)`, `A against Up: Left`, and `A: (Up, Left); B: none`.

In their tables of names, the first two groups are the players' actions, and the third holds the types or the matrices.
"""

import re
from collections.abc import Collection, Sequence
from itertools import groupby, pairwise, product

from msgspec.structs import replace

from grader.answers.base import AnswerType, Control
from grader.answers.bubbles import Bubbles, any_of, one_in_each, side_by_side, table
from grader.answers.cells import AMONG_PROFILES, Cells
from grader.answers.forms import NONE, Form, Menu, ticks
from grader.reading.claims import Claim, grammar_of
from grader.reading.errors import UnreadableError
from grader.reading.owners import check_owner, with_owners
from grader.reading.reasons import Grammar
from grader.reading.tokens import PROSE, Name, Tag, Token, Tokens, matches, mentions_in, refuse, tagged, without
from solver.information.bayesian import Profile, plan_label
from solver.strategic.game import COLUMN, PLAYERS, ROW, Cell

TYPES = 2
WORDS = ("bne", "bnes", "psbne", "bayesian", "bayes", "alone")

# A matrix, and a cell of it.
Placed = tuple[int, Cell]
# The position of the action that is chosen in each case, or None where none is given.
Chosen = tuple[int | None, ...]

_GRAMMAR = grammar_of(*(tag for tag in AMONG_PROFILES if tag not in (Tag.NUMBER, Tag.PAYOFF)), is_list=True)
_UNCLEAR = "It is unclear which type takes which action."


def _is_type(token: Token) -> bool:
    return token.name_in(TYPES) is not None


def _essentials(claim: Claim) -> list[Token]:
    """Leave out the prose, and move each player's name into the names that follow it."""
    refuse(tagged(claim.tokens, Tag.NONE))
    tokens = with_owners(without(claim.tokens, *PROSE, Tag.RESULT, Tag.CHOOSE))
    if not tagged(tokens, Tag.NAME):
        raise UnreadableError("Your answer does not name an action.")
    return tokens


def _bare(text: str) -> str:
    return re.sub(r"\s", "", text).casefold()


class TypeProfiles(AnswerType[tuple[Profile, ...]], frozen=True):
    """Any number of profiles, each with an action for every type. `counts` says how many types each player has."""

    counts: tuple[int, int]

    @property
    def options(self) -> list[Profile]:
        rows, cols = (product(range(len(self.names.groups[p])), repeat=self.counts[p]) for p in PLAYERS)
        return list(product(rows, cols))

    @property
    def grammar(self) -> Grammar:
        return _GRAMMAR._replace(in_pairs=True)

    @property
    def advice(self) -> str:
        return f'Give an action for every type, as in "{self.show((self.options[1],))}", or write "none".'

    def reading(self, text: str) -> tuple[Claim, tuple[Profile, ...]]:
        """Where the players share labels, only the order tells whose an action is. Any other layout is tentative."""
        claim, answer = AnswerType.reading(self, text)
        is_loose = self.names.are_shared and not all(_bare(self.show((each,))[1:-1]) in _bare(text) for each in answer)
        return claim._replace(is_tentative=claim.is_tentative or is_loose), answer

    def parse(self, claim: Claim) -> tuple[Profile, ...]:
        if claim.is_none:
            return ()
        tokens = _essentials(claim)
        actions = [token for token in tagged(tokens, Tag.NAME) if not _is_type(token)]
        types = [token.names[0].position for token in tokens if _is_type(token)]
        size, named = sum(self.counts), sum(count for count in self.counts if count > 1)
        count, rest = divmod(len(actions), size)
        if rest or not count or len(types) not in (0, count * named):
            raise UnreadableError("Each profile needs one action for every type of each player.")
        profiles = (
            self._profile(actions[n * size : (n + 1) * size], types[n * named : (n + 1) * named], claim.text)
            for n in range(count)
        )
        return tuple(sorted(set(profiles)))

    def _profile(self, actions: Tokens, types: Sequence[int], text: str) -> Profile:
        """The row player's actions come first, unless their labels say otherwise. So does the first type's."""
        sides: tuple[list[Token], list[Token]] = [], []
        for token in actions:
            is_rows = token.name_in(ROW) and (not token.name_in(COLUMN) or len(sides[ROW]) < self.counts[ROW])
            player = ROW if is_rows else COLUMN
            check_owner(token, token.player if token.beside_player else None, self.names)
            if token.beside_player and token.player != player:
                raise UnreadableError(
                    "The players seem to be in the wrong order. Give the row player's strategy first."
                )
            sides[player].append(token)
        if tuple(map(len, sides)) != self.counts:
            raise UnreadableError("Each profile needs one action for every type of each player.")
        if self.names.are_shared and max(self.counts) > 1 and _is_grouped_otherwise(sides, text):
            raise UnreadableError("The players seem to be in the wrong order. Give the row player's strategy first.")
        plans, start = [], 0
        for player, side in zip(PLAYERS, sides, strict=True):
            plan = [name.position for token in side if (name := token.name_in(player))]
            if types and len(plan) > 1:
                own = range(start, start := start + len(plan))
                order = [each for each in types if each in own]
                if sorted(order) != list(own):
                    raise UnreadableError(_UNCLEAR)
                plan = [plan[order.index(each)] for each in own]
            plans.append(tuple(plan))
        return plans[ROW], plans[COLUMN]

    def show(self, answer: tuple[Profile, ...]) -> str:
        labels = ([plan_label(self.names.groups[p], profile[p]) for p in PLAYERS] for profile in answer)
        return "; ".join(f"({row}, {col})" for row, col in labels) or NONE

    @property
    def control(self) -> Control:
        return Control("keys", ((*(self.show((each,)) for each in self.options), NONE),))

    def form(self, key: Collection[Profile]) -> Form:
        return ticks(self.options, key, lambda profile: self.show((profile,)))

    @property
    def bubbles(self) -> Bubbles[tuple[Profile, ...]]:
        rows, cols = (
            dict.fromkeys(plan_label(self.names.groups[p], each[p]) for each in self.options) for p in PLAYERS
        )
        return any_of([table("", rows, cols, self.options)], "pair")

    def samples(self) -> list[tuple[Profile, ...]]:
        return [(), tuple(self.options[:1]), tuple(self.options[1::3])]


def _is_grouped_otherwise(sides: Sequence[Tokens], text: str) -> bool:
    """Tell whether two players' actions are joined as a plan's are, or a bracket cuts through a plan."""
    between = text[sides[ROW][-1].end : sides[COLUMN][0].start]
    within = "".join(text[first.end : second.start] for side in sides for first, second in pairwise(side))
    return not between or between.strip() == "/" or bool(re.search(r"[][(){}]", within))


class TypeResponses(AnswerType[Chosen], frozen=True):
    """An action in each of some `cases`. A case is a type, its player, and perhaps an action of the other player."""

    cases: tuple[tuple[int, int, int | None], ...]

    @property
    def places(self) -> list[str]:
        groups = self.names.groups
        return [
            groups[TYPES][own] + ("" if given is None else f" against {groups[1 - player][given]}")
            for own, player, given in self.cases
        ]

    @property
    def grammar(self) -> Grammar:
        return _GRAMMAR

    @property
    def advice(self) -> str:
        return f'Give an action for each case, as in "{self.show((0,))}", with semicolons between them.'

    def reading(self, text: str) -> tuple[Claim, Chosen]:
        """An answer that does not name every case in the usual way is tentative, since its order may be another."""
        claim, answer = AnswerType.reading(self, text)
        kinds = {name.group for name in self._names_in(claim)}
        is_loose = len(kinds) < len(self.names.groups) or None in answer or self.names.are_shared
        is_standard = _bare(text) == _bare(self.show(answer))
        return claim._replace(is_tentative=claim.is_tentative or (is_loose and not is_standard)), answer

    def _names_in(self, claim: Claim) -> list[Name]:
        """A label that both players use is the other player's after "against", or before a colon or an arrow."""
        _, player, given = self.cases[0]
        names = []
        for mention in mentions_in(tokens := _essentials(claim)):
            token = mention.token
            is_given = mention.preceded_by(Tag.AGAINST) or mention.followed_by(Tag.COLON, Tag.ARROW)
            names.append(token.name_in(1 - player if is_given and given is not None else player) or token.names[0])
        refuse(tagged(tokens, Tag.ALL, Tag.BOTH, Tag.OTHER))
        return names

    def parse(self, claim: Claim) -> Chosen:
        """Each action takes the type and the other player's action that go with it, and fills the first such case."""
        names, (_, first, is_given) = self._names_in(claim), self.cases[0]
        groups = (TYPES,) if is_given is None else (TYPES, 1 - first)
        if not (actions := [n for n, name in enumerate(names) if name.group not in groups]):
            raise UnreadableError("Your answer does not say which action is chosen.")
        keys = [_keys_of(actions, names, group) for group in groups]
        if is_given is not None and not any(keys[-1]) and not any(keys[0]) and len(actions) != len(self.cases):
            raise UnreadableError(_UNCLEAR)
        chosen: dict[int, int] = {}
        for n, *named in zip(actions, *keys, strict=True):
            for index, (own, player, given) in enumerate(self.cases):
                fits = all(key is None or key.position == each for key, each in zip(named, (own, given), strict=False))
                if fits and index not in chosen and (name := self._as_players(names[n], player)):
                    chosen[index] = name.position
                    break
            else:
                raise UnreadableError(_UNCLEAR)
        return tuple(map(chosen.get, range(len(self.cases))))

    def _as_players(self, name: Name, player: int) -> Name | None:
        labels, label = self.names.groups[player], self.names.label(name)
        return Name(player, labels.index(label)) if label in labels else None

    def show(self, answer: Chosen) -> str:
        filled = zip(self.places, self.cases, answer, strict=False)
        return "; ".join(f"{place}: {self.names.groups[case[1]][n]}" for place, case, n in filled if n is not None)

    @property
    def control(self) -> Control:
        rows = zip(self.places, self.cases, strict=True)
        return Control("selections", tuple((place, *self.names.groups[case[1]]) for place, case in rows), lines=2)

    def form(self, key: Sequence[int]) -> Form:
        rows = zip(self.control.groups, key, strict=True)
        return Form(tuple(Menu(place, tuple(options), options[n]) for (place, *options), n in rows))

    @property
    def bubbles(self) -> Bubbles[Chosen]:
        return one_in_each([(place, options) for place, *options in self.control.groups])

    def samples(self) -> list[Chosen]:
        return [tuple((n * step) % 2 for n in range(len(self.cases))) for step in (0, 1)]


def _keys_of(actions: Sequence[int], names: Sequence[Name], group: int) -> Sequence[Name | None]:
    """Give the name of one group that goes with each action. Such names all lead, all follow, or head a list."""
    if not (places := [n for n, name in enumerate(names) if name.group == group]):
        return [None] * len(actions)
    if places[0] < actions[0]:
        found = [max(n for n in places if n < action) for action in actions]
    else:
        found = [min((n for n in places if n > action), default=-1) for action in actions]
    if set(found) != set(places):
        raise UnreadableError(_UNCLEAR)
    return [names[n] for n in found]


class CellsByMatrix(AnswerType[tuple[Placed, ...]], frozen=True):
    """Some cells of each of several matrices."""

    @property
    def _cells(self) -> Cells:
        return Cells(replace(self.names, groups=self.names.groups[:TYPES]), takes_all=False)

    @property
    def options(self) -> list[Placed]:
        return list(product(range(len(self.names.groups[TYPES])), self._cells.options))

    @property
    def grammar(self) -> Grammar:
        return _GRAMMAR._replace(in_pairs=True)

    @property
    def advice(self) -> str:
        return f'Name each matrix before its cells, as in "{self.show(tuple(self.options[:1]))}".'

    def parse(self, claim: Claim) -> tuple[Placed, ...]:
        if claim.is_none:
            return ()
        tokens = without(claim.tokens, *PROSE, Tag.RESULT, Tag.AGAINST, Tag.FOR)
        refuse(tagged(tokens, Tag.ALL, Tag.BOTH, Tag.OTHER))
        marks = [n for n, token in enumerate(tokens) if _is_type(token)]
        if sorted(tokens[n].names[0].position for n in marks) != list(range(len(self.names.groups[TYPES]))):
            raise UnreadableError("Your answer must name each matrix exactly once.")
        bounds = pairwise([-1, *marks, len(tokens)])
        pieces = [tokens[start + 1 : end] for start, end in bounds]
        # The names either all lead or all follow.
        spare = pieces.pop(-1 if tagged(pieces[0], Tag.NAME, Tag.NONE) else 0)
        if tagged(spare, Tag.NAME, Tag.NONE):
            raise UnreadableError("It is unclear which matrix each cell belongs to.")
        found = zip(marks, pieces, strict=True)
        return tuple(sorted((tokens[n].names[0].position, cell) for n, each in found for cell in self._in(each, claim)))

    def _in(self, piece: list[Token], claim: Claim) -> tuple[Cell, ...]:
        if tagged(piece, Tag.NONE) and not tagged(piece, Tag.NAME, Tag.PLAYER):
            return ()
        return self._cells.parse(claim._replace(tokens=piece[: matches("[AND COMMA STOP]* $", piece)[0].start()]))

    def show(self, answer: tuple[Placed, ...]) -> str:
        cells = {matrix: tuple(cell for _, cell in run) for matrix, run in groupby(sorted(answer), lambda x: x[0])}
        named = enumerate(self.names.groups[TYPES])
        return "; ".join(f"{name}: {self._cells.show(cells.get(n, ()))}" for n, name in named)

    def text(self, placed: Placed) -> str:
        return f"{self.names.groups[TYPES][placed[0]]}: {self._cells.show((placed[1],))}"

    @property
    def control(self) -> Control:
        return Control("slots", tuple((name,) for name in self.names.groups[TYPES]), lines=2)

    def form(self, key: Collection[Placed]) -> Form:
        return ticks(self.options, key, self.text)

    @property
    def bubbles(self) -> Bubbles[tuple[Placed, ...]]:
        rows, cols, matrices = self.names.groups
        grids = [any_of([table(name, rows, cols, self._cells.options)]) for name in matrices]
        return side_by_side(
            f'For each matrix, fill every cell that belongs in your answer, or "{NONE}".', grids
        ).converted(
            lambda answer: tuple(tuple(cell for own, cell in answer if own == n) for n in range(len(matrices))),
            lambda each: tuple((n, cell) for n, cells in enumerate(each) for cell in cells),
        )

    def samples(self) -> list[tuple[Placed, ...]]:
        return [(), tuple(self.options[:1]), tuple(self.options[1::3])]
