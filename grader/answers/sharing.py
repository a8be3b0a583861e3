"""Answers on who joins whom and who gets what: `AB, AC`, `A pays 5, B nothing`, `A gets X and Y`, `it is empty`."""

import re
from collections.abc import Sequence
from itertools import combinations, pairwise

from grader.answers.base import AnswerType, Control
from grader.answers.bubbles import Bubbles, any_of, listing, or_none
from grader.answers.forms import NONE
from grader.answers.mapping import Mapping
from grader.answers.number_grids import numbers_by_place
from grader.answers.vector import Blanks, Filling
from grader.reading.claims import Claim, claim_in, grammar_of
from grader.reading.errors import UnreadableError
from grader.reading.names import Names
from grader.reading.normalise import check_limits, normalise, without_bullets
from grader.reading.numbers import Written
from grader.reading.reasons import Grammar
from grader.reading.tokens import Tag, Tokens, matches, pieces, refuse, tagged
from grader.reading.vocabulary import VOCABULARY
from solver.social_choice.coalitions import Coalition

EMPTY = "empty"
# With more players, there are too many coalitions to give each a bubble.
_MOST_ON_PAPER = 5

_LINKS = (Tag.PLUS, Tag.DASH)
# Words that are not taken for initials, as "and" could be where Ann, Nick and Dan play.
_ORDINARY_WORDS = VOCABULARY.keys() - {"be", "bc"}
_ONLY_COMMAS = "^ [^NAME OPEN]* NAME (?: COMMA NAME )+ [^NAME]* $"
_GETS = r"(?:gets?|wins?|receives?|pays?|gains?|adds?|is given)"
_NO_ITEMS = r"(?:nothing|none|no items?|∅|-(?=[,;\n]|$)|\{ ?\})"
_OTHERS = r"(?:(?:all |the )*(?:others|rest)|everyone else)"
_NOTHING = r"(?:nothing|none|no (?:items?|units?))"
_PAIR_OF_LETTERS = re.compile(r"\(([xyuv]\d?)\*?,? ?([xyuv]\d?)\*?,? ?\) ?= ?")


def short_names(names: Sequence[str]) -> dict[str, str]:
    """Give the name for which each single sign stands: the numbers of P1 and P2, or else initials if they differ."""
    signs = [name[-1] if re.fullmatch(r"\D+\d", name) else name[0].upper() for name in names]
    return dict(zip(signs, names, strict=True)) if len(set(signs)) == len(names) else {}


def people(names: Sequence[str], words: Sequence[str]) -> Names:
    """Make a table of people, in which Ann may be `A`, and P1 may be `player 1`."""
    spellings = {
        name: tuple(f"{role} {sign}" for role in ("P", "player", "voter", "bidder")) if sign.isdigit() else (sign,)
        for sign, name in short_names(names).items()
    }
    return Names.listing(names, spellings, words)


def joined(coalition: Coalition, names: Sequence[str]) -> str:
    return " + ".join(names[member] for member in coalition)


class Coalitions(AnswerType[tuple[Coalition, ...]], frozen=True):
    """Sets of names, which may overlap: `{A, B}; {A, C}`, `A + B, A + C`, `AB AC`, `A and B, A and C`."""

    @property
    def grammar(self) -> Grammar:
        return grammar_of(*_LINKS, Tag.BY, is_list=True)

    @property
    def advice(self) -> str:
        example = joined((0, 1), self.names.groups[0])
        return f'Write each coalition like "{example}", with commas between coalitions, or write "none".'

    def claim(self, text: str) -> Claim:
        check_limits(text)
        claim = claim_in(self._spelt_out(normalise(without_bullets(text))), self.names, self.grammar)
        # "A and B" could be two coalitions of one.
        is_bare = not tagged(claim.tokens, *_LINKS, Tag.OPEN) and not matches("NAME .* STOP .* NAME", claim.tokens)
        may_be_apart = is_bare and len(tagged(claim.tokens, Tag.NAME)) > 1
        # In "AB, AC, (ABC)", the brackets may set the last one aside.
        has_an_aside = matches("^ [^OPEN]* NAME [^OPEN]* OPEN NAME", claim.tokens)
        return claim._replace(is_tentative=True) if may_be_apart or has_an_aside or claim.reasons else claim

    def _spelt_out(self, text: str) -> str:
        """Turn `AB`, `ab` and `12` into names with plus signs, and `N` or `the grand coalition` into all of them."""
        names = self.names.groups[0]
        short, known = short_names(names), set(map(str.casefold, names))

        def spelt(word: re.Match[str]) -> str:
            signs, before = word[0].upper(), text[: word.start()].casefold()
            if word[0].casefold() in known or re.search(r"\b(?:would|will|must|to|can|should) be$", before + word[0]):
                return word[0]
            if word[0].casefold() in _ORDINARY_WORDS and not word[0].isupper():
                return word[0]
            if signs.isdigit() and any(name.endswith(signs) and before.endswith(name[:-1]) for name in known):
                return word[0]
            if signs == "N" and "N" not in short:
                return "+".join(names)
            is_names = len(set(signs)) == len(signs) and set(signs) <= short.keys()
            return "+".join(map(short.__getitem__, signs)) if is_names and (signs[1:] or signs.isdigit()) else word[0]

        text = re.sub(r"(?i)\bgrand coalition\b", "+".join(names), re.sub(r"\w+", spelt, text))
        return re.sub(r" ?[&∪] ?", "+", text)

    def parse(self, claim: Claim) -> tuple[Coalition, ...]:
        if claim.is_none:
            return ()
        refuse(tagged(claim.tokens, Tag.NONE, Tag.ALL))
        if not tagged(claim.tokens, Tag.NAME) or ".." in claim.text:
            raise UnreadableError("Your answer does not name the members of each coalition.")
        stretches = pieces("NAME (?: [^OPEN CLOSE STOP]* NAME )?", claim.tokens)
        members = [token.names[0].position for token in tagged(claim.tokens, Tag.NAME)]
        # As the prompt says, commas by themselves part coalitions.
        if len(set(members)) == len(members) and matches(_ONLY_COMMAS, claim.tokens):
            return tuple((member,) for member in sorted(members))
        found = {tuple(sorted(each)) for stretch in stretches for each in _coalitions_in(stretch)}
        if any(len(set(each)) < len(each) for each in found):
            raise UnreadableError("It is unclear where one coalition ends and the next begins.")
        return tuple(sorted(found, key=lambda each: (len(each), each)))

    def show(self, answer: tuple[Coalition, ...]) -> str:
        return "; ".join(f"{{{', '.join(self.names.groups[0][n] for n in each)}}}" for each in answer) or NONE

    @property
    def control(self) -> Control:
        return Control(lines=2) if " " in "".join(self.names.groups[0]) else Control("groups", self.names.groups, 2)

    @property
    def bubbles(self) -> Bubbles[tuple[Coalition, ...]] | None:
        people = range(len(self.names.groups[0]))
        if len(people) > _MOST_ON_PAPER:
            return None
        coalitions = (each for size in people for each in combinations(people, size + 1))
        return any_of(listing(coalitions, lambda each: self.show((each,))))

    def samples(self) -> list[tuple[Coalition, ...]]:
        return [(), ((0,),), ((0, 1),), ((0,), (1,), (0, 1))]


def _coalitions_in(tokens: Tokens) -> list[list[int]]:
    """Part a stretch with no brackets or stops. Signs bind tightest. If a name comes again, commas part coalitions."""
    places = [match.start() for match in matches("NAME", tokens)]
    members = [tokens[place].names[0].position for place in places]
    gaps = [tokens[before + 1 : after] for before, after in pairwise(places)]
    if tagged(tokens, *_LINKS):
        cuts = [not tagged(gap, *_LINKS) or bool(tagged(gap, Tag.COMMA)) for gap in gaps]
    else:
        is_list = len(set(members)) < len(members) or bool(matches("NAME AND? NAME COMMA", tokens))
        cuts = [is_list and bool(tagged(gap, Tag.COMMA)) for gap in gaps]
    found = [members[:1]]
    for member, cut in zip(members[1:], cuts, strict=True):
        found[-1:] = [found[-1], [member]] if cut else [[*found[-1], member]]
    if len(found) > 1 and not tagged(tokens, *_LINKS) and sum(len(each) == 1 for each in found) > 1:
        raise UnreadableError("It is unclear where one coalition ends and the next begins.")
    return found


class Amounts(Blanks, frozen=True):
    """An amount for each person. With `rest_is_zero`, one who is not named gets or pays nothing."""

    rest_is_zero: bool = False
    # The letters that the statement uses for the amounts, if any.
    symbols: tuple[str, ...] = ()

    def claim(self, text: str) -> Claim:
        check_limits(text)
        text, short = normalise(text), short_names(self.names.groups[0])
        numbered = {str(n): name for n, name in enumerate(self.names.groups[0], 1)}
        signs = numbered | short if not any(map(str.isdigit, short)) else short

        def owner(symbol: re.Match[str]) -> str:
            return signs.get(symbol[1] or symbol[2], symbol[0])

        # As in "x_A = 3", "φ(B) = 4" and "p1 = 5".
        text = re.sub(r"(?<!\w)(?:phi|[a-zφϕβπ])(?:_?([A-Z\d])|\(([A-Z\d])\))(?= ?[=:])", owner, text)
        text = re.sub(r"(?<!\w)(?:phi|[xyuptφϕβ]) ?= ?(?=\()", "", text)
        if letters := _PAIR_OF_LETTERS.match(text):
            if letters[1] > letters[2]:
                raise UnreadableError("Your answer does not seem to be in the order that the question asks for.")
            text = text[letters.end() :]
        for symbol, name in zip(self.symbols, self.names.groups[0], strict=False):
            text = re.sub(rf"\b{symbol}\*?(?= ?[=:])", name, text)
        if self.rest_is_zero:
            text = re.sub(
                rf"(?i)[,;.]? (?:and )?{_OTHERS}:? (?:{_GETS} )?(?:0|{_NOTHING})\.?$",
                "",
                text,
            )
            text = re.sub(rf"(?i)^(?:nobody|no one) {_GETS}(?: anything)?\.?$", "all 0", text)
        return Blanks.claim(self, re.sub(rf"(?i)(?<=[\w:=] ){_NOTHING}\b", "0", text))

    def parse(self, claim: Claim) -> Filling:
        filling = Blanks.parse(self, claim)
        return tuple(each or (Written(0),) for each in filling) if self.rest_is_zero else filling


class AmountsOrEmpty(Amounts, frozen=True):
    """An amount for each person, or the claim that the core is empty, which reads as no amounts at all."""

    @property
    def advice(self) -> str:
        return f'Give an amount for each player, in order or by name, or write "{EMPTY}".'

    def claim(self, text: str) -> Claim:
        try:
            if (claim := claim_in(text, self.names, grammar_of())).is_none:
                return claim
        except UnreadableError:
            pass
        return Amounts.claim(self, text)

    def parse(self, claim: Claim) -> Filling:
        return () if claim.is_none else Amounts.parse(self, claim)

    def show(self, answer: Sequence[Sequence[object] | None]) -> str:
        return Amounts.show(self, answer) if answer else EMPTY

    @property
    def control(self) -> Control:
        # Boxes for amounts would leave no way to say that there are none.
        return Control(lines=2)

    @property
    def bubbles(self) -> Bubbles[Filling]:
        return or_none(numbers_by_place(dict.fromkeys(self.names.groups[0], self.details)), "The core is empty")


class Owners(Mapping, frozen=True):
    """A bidder for each item, by item or by bidder. An item that is left out is not sold."""

    def claim(self, text: str) -> Claim:
        check_limits(text)
        items, bidders = ("|".join(map(re.escape, each)) for each in (dict(self.places), self.places[0][1]))
        idle = (
            rf"(?:{bidders})(?:(?:,| and) (?:{bidders}))*(?: ?[:=→-] ?| {_GETS} | ){_NO_ITEMS}"
            rf"|{_NOTHING} (?:to|for) (?:{bidders})"
            rf"|(?:{items})(?: ?[:=→-] ?| is | goes | to | goes to | )(?:unsold|not sold|nobody|no one|none)"
        )
        # In "X: A, B: none", A belongs to the clause before.
        text = re.sub(
            rf"(?i)\b((?:{items})(?: ?[:=→-] ?| to | goes to )(?:{bidders}))(?:,| and) ", r"\1; ", normalise(text)
        )
        text = re.sub(rf"(?i)(?:^|[,;.\n] ?| and )(?:and )?(?:{idle})(?!\w)", "", text)
        if all(len(item) == 1 for item, _ in self.places):
            text = re.sub(rf"(?i)\b(?:{items}){{2,}}\b", lambda glued: " ".join(glued[0]), text)
        everything = " and ".join(dict(self.places))
        both = "|both" if len(self.places) == 2 else ""
        text = re.sub(
            rf"(?i)\b(?:everything|all(?: three| four)?{both})(?: (?:the )?items)?\b(?! (?:{items})\b)",
            everything,
            text,
        )
        return AnswerType.claim(self, re.sub(r"(?:[→+]| - )(?! ?[-,;\n])", " ", text).strip(" ,;"))
