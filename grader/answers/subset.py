"""Any of some names, in any order: `C and F`, `4, 8, 12`, `Row: T, B; Column: none`, `all except B`."""

import re
from collections.abc import Collection
from itertools import pairwise

from grader.answers.base import AnswerType, Control
from grader.answers.bubbles import Bubbles, Panel, any_of, listing
from grader.answers.forms import NONE, Form, ticks
from grader.reading.claims import Claim, claim_in, grammar_of
from grader.reading.errors import UnreadableError
from grader.reading.names import Names
from grader.reading.normalise import without_bullets
from grader.reading.owners import check_owners, for_each_player, name_of, with_initials_as_players, with_owners
from grader.reading.reasons import Grammar
from grader.reading.tokens import PROSE, Name, Tag, Tokens, dropped, mentions_in, refuse, tagged, without, worded
from inputs.phrasing import quoted
from solver.strategic.game import PLAYERS, Strategy

_MOST_BUTTONS = 40
_JOINTS = (Tag.BOTH, Tag.PLUS, Tag.EXCEPT)
_RANGE = re.compile(r"(?<![\d./-])(\d{1,2})(?:-| to )(\d{1,2})(?![\d/-]|\.\d)")


def buttons(kind: str, options: tuple[str, ...]) -> Control:
    return Control(kind, (options,)) if len(options) <= _MOST_BUTTONS else Control()


def _check_list(tokens: Tokens) -> None:
    """Refuse `all of A`, and `R1-R3`, which may or may not take in R2."""
    refuse(tagged(dropped("(?<=NAME) [PROSE CLOSE]* ALL", tokens), Tag.ALL))
    for mention, following in pairwise(mentions_in(tokens)):
        gap = "".join(token.word for token in mention.after)
        first, last = mention.token.names[0], following.token.names[0]
        if (gap in ("-", "to") or ".." in gap) and first.group == last.group and last.position > first.position + 1:
            raise UnreadableError("It is unclear whether you mean just these two, or also everything between them.")


def labels_in(claim: Claim, names: Names) -> list[str]:
    """Give the things that are named, in the order written."""
    refuse(tagged(claim.tokens, Tag.NONE))
    if not names.are_numbers:
        found = [names.label(token.names[0]) for token in tagged(claim.tokens, Tag.NAME)]
    else:
        numbers = tagged(claim.tokens, Tag.NUMBER)
        for token in numbers:
            if not re.fullmatch(r"\d{1,9}(?:\.0+)?|(?!one|zero)[\w ]+", token.word):
                raise UnreadableError(f"{quoted(token.text)} could not be understood in this answer.")
        if len(numbers) > 1:
            refuse(worded(claim.tokens, ("to",)))
        found = [str(token.value) for token in numbers]
        if set(found) == {"0"} and "0" not in names.groups[0]:
            raise UnreadableError('It is unclear whether "0" means "none".')
    if not (found or claim.is_complement) or ".." in claim.text:
        raise UnreadableError(
            "Your list seems to be incomplete. Write out every item."
            if found
            else "Your answer does not name any of the choices."
        )
    return found


class Subset(AnswerType[tuple[str, ...]], frozen=True):
    """The `options` are the first of the names. Any other is understood, but never offered."""

    options: tuple[str, ...]
    # Names that are true but not asked for.
    ignored: tuple[str, ...] = ()

    @property
    def grammar(self) -> Grammar:
        return grammar_of(*_JOINTS, Tag.BY, subject=Tag.NUMBER if self.names.are_numbers else Tag.NAME, is_list=True)

    @property
    def advice(self) -> str:
        return f'Write each item like "{self.options[0]}", with commas between the items, or write "none".'

    def claim(self, text: str) -> Claim:
        text = without_bullets(text)
        if self.names.are_numbers and "," in text:
            # In a list with commas, "10-12" is a range.
            text = _RANGE.sub(lambda ends: ", ".join(map(str, range(int(ends[1]), int(ends[2]) + 1))) or ends[0], text)
        return claim_in(text, self.names, self.grammar)

    def parse(self, claim: Claim) -> tuple[str, ...]:
        if claim.is_none:
            return ()
        if len(self.options) == 2 and _says_both(claim.tokens):
            return self.options
        _check_list(claim.tokens)
        found = set(labels_in(claim, self.names))
        if claim.is_complement:
            return tuple(option for option in self.options if option not in found)
        known = [name for name in self.names.groups[0] if name in found]
        return tuple(name for name in (*known, *sorted(found.difference(known), key=int)) if name not in self.ignored)

    def show(self, answer: tuple[str, ...]) -> str:
        place = {name: index for index, name in enumerate(self.options)}
        return ", ".join(sorted(answer, key=lambda name: place.get(name, len(place)))) or NONE

    @property
    def control(self) -> Control:
        return buttons("picks", (*self.options, NONE))

    def form(self, key: Collection[str]) -> Form:
        return ticks(self.options, key)

    @property
    def bubbles(self) -> Bubbles[tuple[str, ...]]:
        return any_of(listing(self.options))

    def samples(self) -> list[tuple[str, ...]]:
        return [(), self.options[:1], self.options[::2], self.options]


def _says_both(tokens: Tokens) -> bool:
    words = without(tokens, *PROSE, Tag.STOP, Tag.BY, Tag.CHOOSE)
    return len(words) == 1 and words[0].word in ("both", "both of them")


def as_strategy(name: Name) -> Strategy:
    return Strategy(PLAYERS[name.group], name.position)


class Strategies(AnswerType[tuple[Strategy, ...]], frozen=True):
    """Strategies of either player. With `player`, only hers are asked for, and a shared label is hers."""

    player: int | None = None

    @property
    def options(self) -> list[Strategy]:
        return [as_strategy(n) for p in PLAYERS if self.player in (None, p) for n in self.names.of_group(p)]

    @property
    def grammar(self) -> Grammar:
        return grammar_of(*_JOINTS, Tag.PLAYER, Tag.DASH, Tag.SLASH, Tag.TIMES, Tag.ARROW, Tag.OTHER, is_list=True)

    @property
    def advice(self) -> str:
        return 'List strategies by their labels, or write "none".'

    def parse(self, claim: Claim) -> tuple[Strategy, ...]:
        if claim.is_none:
            return ()
        if len(self.options) == 2 and _says_both(claim.tokens):
            return tuple(self.options)
        found = set(self.named_in(claim))
        if not (found or claim.is_complement):
            raise UnreadableError("Your answer does not name a strategy.")
        return tuple(sorted(set(self.options) - found if claim.is_complement else found))

    def named_in(self, claim: Claim) -> list[Strategy]:
        _check_list(claim.tokens)
        if not self.names.are_shared:
            refuse(worded(dropped("BOTH (?=NAME)", claim.tokens), ("both",)))
        found: list[Name] = []
        tokens = without(with_initials_as_players(claim.tokens, self.names), *PROSE, Tag.CHOOSE, Tag.OTHER)
        for each in map(with_owners, for_each_player(tokens)):
            # In "{Pay} × {Pay}", the sign tells whose each is.
            owner = 0 if tagged(each, Tag.TIMES) else self.player
            for token in tagged(each, Tag.NAME, Tag.TIMES):
                if token.tag is Tag.TIMES:
                    owner = 1
                else:
                    found.append(name_of(token, self.names, owner))
            check_owners(each, found, self.names)
        return list(map(as_strategy, found))

    def show(self, answer: tuple[Strategy, ...]) -> str:
        return ", ".join(map(self.names.text, answer)) or NONE

    @property
    def control(self) -> Control:
        return Control("strategies")

    def form(self, key: Collection[Strategy]) -> Form:
        return ticks(self.options, key, self.names.text)

    @property
    def panels(self) -> list[Panel]:
        """Give a bubble for each strategy, under its player's name if both players' are asked for."""
        if self.player is not None:
            return listing(self.options, self.names.label)
        own = ((Strategies(self.names, player).options, self.names.players[player]) for player in PLAYERS)
        return [panel for options, name in own for panel in listing(options, self.names.label, name)]

    @property
    def bubbles(self) -> Bubbles[tuple[Strategy, ...]]:
        return any_of(self.panels)

    def samples(self) -> list[tuple[Strategy, ...]]:
        return [(), tuple(self.options[:1]), tuple(self.options[1::2])]
