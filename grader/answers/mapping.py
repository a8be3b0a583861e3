"""An option for each of some places: `J: fold, Q: call`, `A → B, B → A`, or just the options in order."""

from collections.abc import Sequence
from itertools import pairwise

from grader.answers.base import AnswerType, Control
from grader.answers.bubbles import Bubbles, one_in_each
from grader.answers.forms import Form, Menu
from grader.answers.subset import labels_in
from grader.reading.claims import Claim, grammar_of
from grader.reading.errors import UnreadableError
from grader.reading.places import LEFT_EMPTY, nothing_for, with_ordinals_checked, with_others_named
from grader.reading.reasons import Grammar
from grader.reading.tokens import Tag, Tokens, matches, mentions_in, tagged, worded
from inputs.phrasing import quoted

# An option for each place, or "" where none is given.
Selected = tuple[str, ...]
Places = tuple[tuple[str, tuple[str, ...]], ...]

WORDS = ("to", "goes", "moves", "back", "if")
# What may stand between two places that share a choice.
_SHARING = "^ CLOSE? (?: (?: EQUALS | [COMMA AND PLUS SLASH]+ ) [PROSE FOR BOTH AND THEN OPEN]* )? $"


class Mapping(AnswerType[Selected], frozen=True):
    """`forced` has the places with just one option, which an answer may name but need not."""

    places: Places
    forced: Places = ()

    @property
    def grammar(self) -> Grammar:
        return grammar_of(Tag.ARROW, Tag.DASH, Tag.BOTH, is_list=True)

    @property
    def advice(self) -> str:
        place, options = self.places[0]
        return f'Give a choice for each case, as in "{place}: {options[0]}", with semicolons between them.'

    def claim(self, text: str) -> Claim:
        text = with_others_named(text, self.names, list(dict(self.places)))
        return with_ordinals_checked(AnswerType.claim(self, text))

    def parse(self, claim: Claim) -> Selected:
        tokens, real, places = list(claim.tokens), dict(self.places), dict(self.places + self.forced)
        # In "A → B → D", the middle one ends a move and starts the next.
        for middle in reversed(matches("(?<=NAME [ARROW DASH]) NAME (?=[ARROW DASH] NAME)", tokens)):
            tokens.insert(middle.start(), tokens[middle.start()])
        found = labels_in(claim._replace(tokens=tokens), self.names)
        is_everywhere = tagged(tokens, Tag.ALL) or worded(tokens, ("always",))
        if is_everywhere and len(found) == 1 and found[0] not in places and all(found[0] in o for o in real.values()):
            return (found[0],) * len(real)
        has_arrows = bool(matches("NAME [ARROW DASH] NAME", tokens))
        pairs = list(dict.fromkeys(_paired(found, places, has_arrows)))
        is_in_order = len(found) == len(real) and all(o in each for o, each in zip(found, real.values(), strict=True))
        has_signs = has_arrows or tagged(tokens, Tag.COLON, Tag.EQUALS)
        if is_in_order and not (has_signs and (pairs or places.keys() & set(found))):
            return tuple(found)
        if not pairs:
            raise UnreadableError("It is unclear which choice goes with which case.")
        self._check_places(claim, may_share=not (has_arrows or _leads_to_places(places)))
        if len(dict(pairs)) < len(pairs):
            raise UnreadableError("You gave two choices for the same case.")
        for place, option in pairs:
            if option not in places[place]:
                raise UnreadableError(f"{quoted(option)} is not one of the choices at {quoted(place)}.")
        if not dict(pairs).keys() & real.keys():
            raise UnreadableError("You gave moves only where the player has no choice.")
        return tuple(dict(pairs).get(place, "") for place in real)

    def _check_places(self, claim: Claim, *, may_share: bool) -> None:
        """Refuse a place whose choice is missing or was passed over, so that it does not take the next one's."""
        places = dict(self.places + self.forced)
        for first, second in pairwise(mention.token for mention in mentions_in(claim.tokens)):
            gap = [token for token in claim.with_reasons(announced=True) if first.start < token.start < second.start]
            if all(self.names.label(token.names[0]) in places for token in (first, second)) and (
                not _joins(gap) if may_share else matches(f"^ {LEFT_EMPTY} $", gap)
            ):
                raise nothing_for(first)

    def show(self, answer: Selected) -> str:
        return "; ".join(f"{place}: {option}" for (place, _), option in zip(self.places, answer, strict=True) if option)

    @property
    def control(self) -> Control:
        return Control("selections", tuple((place, *options) for place, options in self.places))

    def form(self, key: Selected) -> Form:
        return Form(tuple(Menu(*place, option) for place, option in zip(self.places, key, strict=True)))

    @property
    def bubbles(self) -> Bubbles[Selected]:
        options = [each for _, each in self.places]
        return one_in_each(self.places).converted(
            lambda answer: tuple(own.index(x) if x else None for own, x in zip(options, answer, strict=True)),
            lambda chosen: tuple("" if n is None else own[n] for own, n in zip(options, chosen, strict=True)),
        )

    def samples(self) -> list[Selected]:
        return [tuple(options[n % len(options)] for _, options in self.places) for n in range(3)]


def _joins(gap: Tokens) -> bool:
    return bool(matches(_SHARING, [token._replace(tag=Tag.AND) if token.word == "or" else token for token in gap]))


def _leads_to_places(places: dict[str, tuple[str, ...]]) -> bool:
    return any(option in places for options in places.values() for option in options)


def _paired(found: Sequence[str], places: dict[str, tuple[str, ...]], has_arrows: bool) -> list[tuple[str, str]]:
    """Give each place with its option. Where no place is an option too, several may share one, before or after."""
    if has_arrows or _leads_to_places(places):
        is_paired = len(found) % 2 == 0 and {*found[::2]} <= {*places}
        return list(zip(found[::2], found[1::2], strict=True)) if is_paired else []
    pairs: list[tuple[str, str]] = []
    waiting: list[str] = []
    for name in found if found[0] in places else found[::-1]:
        if name in places:
            waiting.append(name)
        elif not waiting:
            return []
        else:
            pairs, waiting = pairs + [(place, name) for place in waiting], []
    return [] if waiting else pairs
