"""A number for each of some names, in order or by name: `0, 3, 1`, `b = 1/2, a = 3`, `4 for Row`, `1/6 Low`."""

import re
from collections.abc import Sequence
from fractions import Fraction
from itertools import cycle, islice

from grader.answers import forms
from grader.answers.base import AnswerType, Control
from grader.answers.bubbles import Bubbles, NoRoomError
from grader.answers.number import BESIDE_NUMBERS, SAMPLES, uncalled
from grader.answers.number_grids import number_grids, numbers_by_place
from grader.reading.claims import Claim, claim_in, grammar_of, without_numbering
from grader.reading.errors import UnreadableError
from grader.reading.names import Names
from grader.reading.normalise import check_limits
from grader.reading.numbers import Notation, Written, in_digits, refuse_thousands
from grader.reading.owners import with_both, with_players_in_full, with_subscripts_as_players
from grader.reading.places import refuse_empty_places, with_ordinals_checked, with_others_named
from grader.reading.reasons import Grammar
from grader.reading.tokens import (
    PROSE,
    PUNCTUATION,
    Name,
    Tag,
    Token,
    Tokens,
    dropped,
    matches,
    pieces,
    refuse,
    tag_at,
    tagged,
    without,
)
from grader.reading.working import written
from inputs.phrasing import counted, listed, quoted
from solver.exact import Exact

Several = tuple[Written | None, ...]
Filling = tuple[tuple[Written, ...] | None, ...]

PAYOFF_WORDS = ("eu", "average")

_GRAMMAR = grammar_of(*BESIDE_NUMBERS, Tag.BOTH, Tag.SLASH, subject=Tag.NUMBER, is_list=True)
_IDLE = (*PROSE, Tag.WORKING, Tag.PAYOFF, Tag.RESULT, Tag.FOR, Tag.BY, Tag.CHOOSE)
_SHARED = "(NAME (?: [COMMA EQUALS AND]+ NAME ){1,30}) [COLON EQUALS BOTH]* (NUMBER) BOTH? (?! [COMMA AND]* NUMBER )"
_ONE_FOR_BOTH = re.compile(
    r"(?i)\d,\d{3} (?:each|apiece|(?:for|to) (?:each|both))\W*$"
    r"|\b(?:both|each) (?:(?:get|earn|make|receive)s? )?-?\d+,\d"
)
# In "20, 80 %", the sign may be meant for every number.
_LAST_PERCENT = re.compile(r"(?i)^[^%]*\d[,; ]+[\d.]+\)?,? ?\(?(?:in )?(?:%|per ?cent)\W*$")
_SUBSCRIPTED = re.compile(r"\b[pqσ](\d)(?= ?[=,)])")
_MIX_WORDS = ("probability", "prob", "pr", "wp", "w", "mix", "weight", "σ", "p", "q", "1-p", "1-q")


def _in_lists(text: str, *, positions: bool = True) -> Notation:
    """A comma parts numbers, unless the list is parted by semicolons or line breaks."""
    commas = bool(re.search(r"\d\D{0,20}[;\n]\D{0,40}\d", text)) and not re.search(r"\d,\d+,\d", text)
    return Notation(commas, bool(re.search("[,;\n]", text)), positions)


def _essentials(tokens: Tokens, dash_points: bool) -> list[Token]:
    """Leave out the prose, the dash in `A - 3` if it can only point, and the decimal in `2/7 (0.286)`."""
    tokens = without(tokens, *_IDLE)
    refuse_empty_places(tokens)
    tokens = without(dropped("(?<=[NAME EXTREME]) DASH", tokens) if dash_points else tokens, Tag.EXTREME)
    if tagged(tokens, Tag.DASH):
        raise UnreadableError(
            "It is unclear whether a dash is a minus sign. "
            "Put a colon after each name, and use a dash only for a negative number."
        )
    refuse(tagged(dropped("SLASH [NAME PLAYER]", tokens), Tag.NONE, Tag.SLASH))
    refuse(tagged(without(tokens, *PUNCTUATION)[-1:], Tag.AND))
    for match in reversed(matches("NUMBER OPEN NUMBER CLOSE", tokens)):
        exact, _, decimal, _ = tokens[slice(*match.span())]
        if "/" in exact.text and decimal.places and written(decimal).stands_for(exact.value, 1):
            del tokens[match.start() + 1 : match.end()]
    return tokens


def _by_place(tokens: list[Token], places: Sequence[Name], width: int = 1) -> Filling:
    """Give `width` numbers for each of `places`. Names may all lead, all follow, or be listed first."""
    for match in reversed(matches(_SHARED, tokens) if width == 1 else []):
        # "A and B get 3" could be 3 between them.
        number = tokens[match.start(2)]
        if not number.value or tagged(tokens[match.end(1) : match.end()], Tag.COLON, Tag.EQUALS, Tag.BOTH):
            sharing = tagged(tokens[slice(*match.span(1))], Tag.NAME)
            tokens[slice(*match.span())] = [token for name in sharing for token in (name, number)]
    labels, numbers = tagged(tokens, Tag.NAME), tuple(map(written, tagged(tokens, Tag.NUMBER)))
    numbers *= len(places) if len(numbers) == 1 and not labels and tagged(tokens, Tag.BOTH, Tag.ALL) else 1
    shares = [numbers[start : start + width] for start in range(0, len(numbers), width)]
    if not labels:
        if len(numbers) != width * len(places):
            raise UnreadableError(f"You gave {counted(len(numbers), 'number')} instead of {width * len(places)}.")
        return tuple(shares)
    orders = f"^ (?: (?:NAME NUMBER{{{width}}})+ | (?:NUMBER{{{width}}} NAME)+ | NAME+ NUMBER+ ) $"
    if len(numbers) != width * len(labels) or not matches(orders, tagged(tokens, Tag.NAME, Tag.NUMBER)):
        raise UnreadableError("It is unclear where each number belongs.")
    given = {}
    for label, share in zip(labels, shares, strict=True):
        if (name := label.name_in(places[0].group)) is None or name in given:
            raise UnreadableError(f"{quoted(label.text)} is given twice, or does not belong in this answer.")
        given[name] = share
    return tuple(map(given.get, places))


def _as_a_list(claim: Claim) -> Claim:
    """Look for what speaks of several of the numbers, or of their order."""
    claim = with_ordinals_checked(_shared_number(claim))
    return claim._replace(is_tentative=True) if _LAST_PERCENT.search(claim.text) else claim


def _shared_number(claim: Claim) -> Claim:
    """Beside "each" or "both", `2,5` may be one number that both get, and `4,800` is hardly two."""
    if not tagged(claim.tokens, Tag.BOTH, Tag.ALL) or len(numbers := tagged(claim.tokens, Tag.NUMBER)) != 2:
        return claim
    if _ONE_FOR_BOTH.search(claim.text):
        refuse_thousands(claim.text)
    is_tight = numbers[0].end + 1 == numbers[1].start and re.search(r"\d,\d", claim.text)
    return claim._replace(is_tentative=True) if is_tight else claim


def _singly(filling: Filling) -> Several:
    return tuple(numbers[0] if numbers else None for numbers in filling)


def _some_numbers(count: int) -> list[tuple[Written, ...]]:
    return [tuple(islice(cycle(SAMPLES), start, start + count)) for start in range(len(SAMPLES))]


class Vector(AnswerType[Several], frozen=True):
    """A number for each name of one group. With names they may come in any order, or be missing."""

    group: int = 0
    # Whether no number could be negative, so that the dash in `R1 - 3` only points.
    is_positive: bool = False
    is_small: bool = False
    has_amounts = True

    @property
    def labels(self) -> tuple[str, ...]:
        return self.names.groups[self.group]

    @property
    def grammar(self) -> Grammar:
        return _GRAMMAR._replace(tags=_GRAMMAR.tags | {Tag.DASH}) if self.is_positive else _GRAMMAR

    @property
    def advice(self) -> str:
        return f"Give {counted(len(self.labels), 'number')}, for {listed(self.labels)} in that order."

    def notation(self, text: str) -> Notation:
        return _in_lists(text)

    def claim(self, text: str) -> Claim:
        check_limits(text)
        text = self.prepared(text)
        if (notation := self.notation(text)).commas and not self.is_small:
            refuse_thousands(text)
        return _as_a_list(claim_in(text, self.names, self.grammar, notation))

    def prepared(self, text: str) -> str:
        return in_digits(text, is_one=False, dollars=self.names.has_dollars)

    def parse(self, claim: Claim) -> Several:
        tokens = without_numbering(_essentials(claim.tokens, self.is_positive))
        return _singly(_by_place(tokens, self.names.of_group(self.group)))

    def show(self, answer: Several) -> str:
        return ", ".join(f"{label}: {n}" for label, n in zip(self.labels, answer, strict=True) if n is not None)

    def form(self, key: Sequence[Exact]) -> forms.Form:
        return forms.numbers(self.labels, key)

    @property
    def bubbles(self) -> Bubbles[Several]:
        return number_grids(self.labels)

    def samples(self) -> list[Several]:
        return list(_some_numbers(len(self.labels)))


class Payoffs(Vector, frozen=True):
    """A payoff for each player. In a zero-sum game one of the two will do, and Row's alone is asked for."""

    is_zero_sum: bool = False
    asks_for_one: bool = False

    @property
    def labels(self) -> tuple[str, ...]:
        return self.names.players

    @property
    def grammar(self) -> Grammar:
        return _GRAMMAR._replace(tags=super().grammar.tags | {Tag.LOSES})

    @property
    def advice(self) -> str:
        return f"Give {self.names.owned_by(0)} payoff and then {self.names.owned_by(1)}, with a comma between them."

    def prepared(self, text: str) -> str:
        text = with_subscripts_as_players(in_digits(text, is_one=self.asks_for_one), self.names)
        return uncalled(with_players_in_full(text, self.names), self.names)

    def notation(self, text: str) -> Notation:
        is_one = self.asks_for_one and not re.search(r"[(\[].{0,40},|\d,\d+,|-(\d+),\1(?!\d)", text[:200])
        return Notation(True, True, False) if is_one else _in_lists(text, positions=False)

    def parse(self, claim: Claim) -> Several:
        tokens = _with_losses(claim.tokens)
        tokens = _essentials(tokens if _lists_column_first(tokens) else with_both(tokens), self.is_positive)
        # A strategy stands for its player only in "C1: 3, R1: 4".
        by_strategy = matches("^ (?:NAME NUMBER){2} $", tagged(tokens, Tag.NAME, Tag.NUMBER, Tag.PLAYER))
        if by_strategy and not self.names.are_shared:
            tokens = [t._replace(tag=Tag.PLAYER, player=t.names[0].group) if t.names else t for t in tokens]
        tokens = [
            token if token.player is None else token._replace(tag=Tag.NAME, names=(Name(0, token.player),))
            for token in without(tokens, Tag.NAME)
        ]
        numbers = tagged(tokens, Tag.NUMBER)
        is_rows_alone = len(numbers) == 1 and not tagged(tokens, Tag.NAME, Tag.BOTH)
        answer = (written(numbers[0]), None) if is_rows_alone else _singly(_by_place(tokens, [Name(0, 0), Name(0, 1)]))
        if None in answer and not self.is_zero_sum:
            raise UnreadableError("Your answer must give one payoff for each player.")
        return answer

    def form(self, key: Sequence[Exact]) -> forms.Form:
        asked = range(1 if self.asks_for_one else 2)
        return forms.numbers((f"{self.names.owned_by(player)} payoff" for player in asked), key)

    @property
    def bubbles(self) -> Bubbles[Several]:
        titles = [f"{self.names.owned_by(player)} payoff" for player in (0, 1)]
        if not self.asks_for_one:
            return number_grids(titles)
        return number_grids(titles[:1]).converted(_rows_alone, lambda numbers: (*numbers, None))


def _rows_alone(payoffs: Several) -> Several:
    row, column = payoffs
    if row is None or (column and column.value != -row.value):
        raise NoRoomError
    return (row,)


def _lists_column_first(tokens: Tokens) -> bool:
    """Tell whether the players' names give the order of the numbers, as in `Column and Row get 4 and 3`."""
    pairs = pieces("PLAYER AND PLAYER", tokens)
    return len(tagged(tokens, Tag.NUMBER)) > 1 and any(first.player for first, _, _ in pairs)


def _with_losses(tokens: Tokens) -> list[Token]:
    """`Column loses 3` and `Column pays Row 3` give Column -3."""
    kept: list[Token] = []
    losing = False
    for index, token in enumerate(tokens):
        if (token.word == "from" and tag_at(tokens, index + 1) is Tag.PLAYER) or (losing and token.value < 0):
            raise UnreadableError("It is unclear who gains and who loses.")
        losing |= token.tag is Tag.LOSES or (token.word == "pays" and tag_at(tokens, index - 1) is Tag.PLAYER)
        if losing and token.tag is Tag.NUMBER:
            token, losing = token._replace(value=-token.value), False
        if not (losing and token.tag is Tag.PLAYER):
            kept.append(token)
    return kept


class Mix(Vector, frozen=True):
    """A probability for each of a player's strategies. Those left out get nothing, but the second of two the rest."""

    has_amounts = False

    @classmethod
    def of(cls, names: Names, player: int) -> "Mix":
        return cls(Names(names.groups, _MIX_WORDS, names.players, is_matrix=True), player, is_small=True)

    @property
    def grammar(self) -> Grammar:
        return _GRAMMAR._replace(tags=_GRAMMAR.tags - {Tag.PAYOFF, Tag.EXTREME, Tag.BY} | {Tag.PLUS, Tag.TIMES})

    @property
    def advice(self) -> str:
        return super().advice.replace("numbers", "probabilities", 1)

    def prepared(self, text: str) -> str:
        text = in_digits(
            re.sub("50 ?/ ?50", "50 50", text), is_one=False, is_share=True, dollars=self.names.has_dollars
        )
        is_label = {"p1", "q1"} & set(map(str.casefold, self.labels))
        subscripts = [] if is_label else _SUBSCRIPTED.findall(text)
        if subscripts != sorted(subscripts):
            raise UnreadableError("The probabilities are not in the order of their subscripts.")
        return _SUBSCRIPTED.sub("σ", text) if subscripts else text

    def claim(self, text: str) -> Claim:
        """`p = 2/3, q = 1/4` could be one probability for each player."""
        claim = Vector.claim(self, text)
        letters = {token.word for token in tagged(claim.tokens, Tag.OWN)}
        return claim._replace(is_tentative=True) if letters >= {"p", "q"} else claim

    def parse(self, claim: Claim) -> Several:
        if any(token.player != self.group for token in tagged(claim.tokens, Tag.PLAYER)):
            raise UnreadableError(f"This part asks only for {self.names.owned_by(self.group)} mix.")
        tokens = _essentials(self._with_letters(claim.tokens), False)
        if matches("NUMBER TIMES NUMBER", tokens):
            raise UnreadableError("Finish the calculation, so that each probability is a single number.")
        if not tagged(tokens, Tag.NUMBER) and len(tagged(tokens, Tag.NAME)) == 1:
            tokens.append(Token(Tag.NUMBER, "1", value=1))
        given = _singly(_by_place(tokens, self.names.of_group(self.group)))
        shares = [number.value for number in given if number]
        if sum(shares) > 1 and all(share.denominator == 1 and share >= 0 for share in shares):
            raise UnreadableError("These numbers could be odds or percentages. Write probabilities like 1/4 or 0.25.")
        share = next(filter(None, given))
        rest = Written(1 - share.value, share.places) if len(given) == 2 else Written(0)
        return tuple(number or rest for number in given)

    def _with_letters(self, tokens: list[Token]) -> list[Token]:
        """As in the hints, p is the chance of the first of two strategies, and for the column player so is q."""
        letters = {"p": 0, "1-p": 1} | ({"q": 0, "1-q": 1} if self.group else {})
        places = {t: letters[word] for t in tagged(tokens, Tag.OWN) if (word := t.word.replace(" ", "")) in letters}
        is_each = len(set(places.values())) == len(places) == len(tagged(tokens, Tag.NUMBER))
        if len(self.labels) != 2 or tagged(tokens, Tag.NAME) or not is_each:
            return tokens
        return [t._replace(tag=Tag.NAME, names=(Name(self.group, places[t]),)) if t in places else t for t in tokens]

    @property
    def control(self) -> Control:
        return Control("slots", (self.labels,))

    def form(self, key: Sequence[Exact]) -> forms.Form:
        return forms.numbers((f"Probability of {label}" for label in self.labels), key)

    @property
    def bubbles(self) -> Bubbles[Several]:
        return number_grids(f"Probability of {label}" for label in self.labels)

    def samples(self) -> list[Several]:
        count = len(self.labels)
        rising = (Written(Fraction(2 * n, count * (count + 1))) for n in range(1, count + 1))
        return [tuple(rising), (Written(1), *(Written(0),) * (count - 1))]


class Blanks(AnswerType[Filling], frozen=True):
    """`width` numbers for each name of a question's own. `rows` lays the names out on the student page."""

    rows: tuple[tuple[str, ...], ...]
    width: int = 1
    has_amounts = True

    @property
    def details(self) -> tuple[str, ...]:
        """Say what each of a name's numbers is called."""
        return ("first payoff", "second payoff") if self.width == 2 else ("",)

    @property
    def grammar(self) -> Grammar:
        return _GRAMMAR._replace(tags=_GRAMMAR.tags - {Tag.RESULT, Tag.BY} | {Tag.DASH})

    @property
    def advice(self) -> str:
        each = "a number" if self.width == 1 else "two payoffs"
        return f'Give {each} for each blank, in order or by name, as in "{self.rows[0][0]}: ...".'

    def claim(self, text: str) -> Claim:
        check_limits(text)
        text = in_digits(text, is_one=False, dollars=self.names.has_dollars)
        # A comma can mark decimals only where each number has a name before it.
        is_named = self.width == 1 and len(re.findall(r"(?:[^\W\d] |[:=] ?)-?\d", text)) >= min(2, len(self.rows[0]))
        if is_named:
            refuse_thousands(text)
        notation = Notation(is_named, is_named or _in_lists(text).mixed)
        # "Others 3" could be 3 between them.
        named = with_others_named(text, self.names, self.names.groups[0]) if self.width == 1 else text
        claim = _as_a_list(claim_in(named, self.names, self.grammar, notation))
        return claim if named == text else claim._replace(is_tentative=True)

    def parse(self, claim: Claim) -> Filling:
        if self.width == 1 and any(claim.tokens[m.end()].value < 0 for m in matches("NAME (?=NUMBER)", claim.tokens)):
            raise UnreadableError(
                "It is unclear whether a dash is a minus sign. "
                "Put a colon after each name, and use a dash only for a negative number."
            )
        tokens = _essentials(claim.tokens, True)
        tokens = without_numbering(tokens) if self.width == 1 else tokens
        if matches("NUMBER [COLON EQUALS ARROW] NUMBER", tokens):
            raise UnreadableError("The names in your answer do not match the names of the blanks.")
        filling = _by_place(tokens, self.names.of_group(0), self.width)
        # "All 4000 take the zigzag" leaves nothing for the others.
        is_all = matches("^ ALL NUMBER NAME $", tagged(tokens, Tag.ALL, Tag.NUMBER, Tag.NAME))
        return tuple(numbers or (Written(0),) for numbers in filling) if is_all else filling

    def show(self, answer: Sequence[Sequence[object] | None]) -> str:
        filled = zip(self.names.groups[0], answer, strict=True)
        return "; ".join(f"{name}: {', '.join(map(str, numbers))}" for name, numbers in filled if numbers)

    @property
    def control(self) -> Control:
        return Control("slots", self.rows, lines=0 if len(self.rows) > 1 else 2)

    def form(self, key: Sequence[Sequence[Exact]]) -> forms.Form:
        blanks = zip(self.names.groups[0], key, strict=True)
        return forms.Form(
            tuple(forms.Number(name, *each) for name, keys in blanks for each in zip(keys, self.details, strict=True))
        )

    @property
    def bubbles(self) -> Bubbles[Filling] | None:
        return numbers_by_place(dict.fromkeys(self.names.groups[0], self.details))

    def samples(self) -> list[Filling]:
        return [tuple((n, SAMPLES[0])[: self.width] for n in each) for each in _some_numbers(len(self.names.groups[0]))]
