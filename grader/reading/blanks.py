"""Numbers for named blanks: `a = 3, b = 1`, `(A, C): 3, 1`, `12 for A`, or just the numbers in order."""

import re
from collections.abc import Collection

from grader.board import NO_GAME
from grader.reading.errors import UnreadableError
from grader.reading.normalise import check_limits, normalise
from grader.reading.numbers import Written, number_tokens
from grader.reading.phrases import PUNCTUATION, about, allow_only, tagged
from grader.reading.picks import Names
from grader.reading.vocabulary import Tag
from inputs.phrasing import counted, quoted

Filling = tuple[tuple[Written, ...] | None, ...]

# A name that ends in a letter needs no colon, as in "A 3", "A(3)" and "the seller gets 5". In "A -3" the dash could
# be either a sign or a pointer.
_AFTER_A_WORD = r"(?<=[^\W\d])(?=(?: [a-z]+){1,2}(?: | ?[:=] ?)-?\.?\d| \.?\d| ?\(\d)"
_NUMBER = r"-?\d[\d./]*"


def read_blanks(text: str, spellings: Names, width: int, words: Collection[str] = ()) -> Filling:
    """`width` numbers for each blank. Named ones may come in any order, or be left out."""
    check_limits(text)
    names, each = list(spellings), "a number" if width == 1 else "two payoffs"
    advice = f'Give {each} for each blank, in order or by name, as in "{names[0]}: ...".'
    patterns = [f"(?:{'|'.join(map(_loosely, (name, *others)))})" for name, others in spellings.items()]
    any_name = rf"(?<!\w)(?:{'|'.join(patterns)})(?!\w)"
    text = _one_by_one(normalise(text), any_name) if width == 1 else normalise(text)
    heading = re.compile(
        "|".join(rf"(\(?(?<!\w){pattern}(?:\)? ?[:=→]|\)(?= ?[(\d-])|{_AFTER_A_WORD}))" for pattern in patterns),
        re.IGNORECASE,
    )
    headings = list(heading.finditer(text))
    if stray := re.search(any_name, heading.sub(" ", text), re.IGNORECASE):
        raise UnreadableError(f"It is unclear which number {quoted(stray[0])} has. {advice}")
    if not headings:
        return _in_order(text, len(names), width, advice, words)
    if _numbers(text[: headings[0].start()], advice, words):
        raise UnreadableError(f"The first numbers have no name. {advice}")
    given = {}
    for match, end in zip(headings, [*(later.start() for later in headings[1:]), len(text)], strict=True):
        index, numbers = (match.lastindex or 1) - 1, _numbers(text[match.end() : end], advice, words, single=width == 1)
        if index in given or len(numbers) != width:
            raise UnreadableError(f"{quoted(names[index])} needs {each}, once. {advice}")
        given[index] = numbers
    return tuple(map(given.get, range(len(names))))


def _loosely(name: str) -> str:
    return r"\W{0,3}".join(map(re.escape, re.findall(r"[^\W_]", normalise(name))))


def _one_by_one(text: str, name: str) -> str:
    """`A = B = 3`, `A, B: 3`, `A - 3` and `3 for A`, each as `A: 3`."""
    backwards = rf"({_NUMBER}) (?:(?:for|to|on) )?(?:the )?({name})"
    if re.fullmatch(rf"(?:{backwards}(?:[,;.\n]? ?(?:and )?))+", text[:400], re.IGNORECASE):
        return re.sub(backwards, r"\2: \1", text, flags=re.IGNORECASE)
    text = re.sub(rf"({name}) - (?=\d)", r"\1: ", text, flags=re.IGNORECASE)
    shared = re.compile(rf"((?:{name}(?: ?[,=] ?| and )){{1,25}}{name}) ?[:=] ?({_NUMBER})(?![,]\d)", re.IGNORECASE)
    return shared.sub(lambda m: "; ".join(f"{each}: {m[2]}" for each in re.findall(name, m[1], re.IGNORECASE)), text)


def _in_order(text: str, count: int, width: int, advice: str, words: Collection[str]) -> Filling:
    if re.search(r"\d ?[:=→] ?-?\d", text):
        raise UnreadableError(f"The names in this are not those of the blanks. {advice}")
    numbers = _numbers(text, advice, words)
    if len(numbers) != count * width:
        raise UnreadableError(f"This gives {counted(len(numbers), 'number')}, not {count * width}. {advice}")
    return tuple(numbers[start : start + width] for start in range(0, len(numbers), width))


def _numbers(text: str, advice: str, words: Collection[str], *, single: bool = False) -> tuple[Written, ...]:
    tokens = about(number_tokens(text, NO_GAME, single=single, in_blanks=True), words)
    allow_only([token for token in tokens if token.text.lower() == "loses"], (), NO_GAME, advice)
    allow_only(tokens, {Tag.NUMBER, Tag.FILLER, Tag.PAYOFF, Tag.AND, *PUNCTUATION} - {Tag.DASH}, NO_GAME, advice)
    return tuple(Written(token.value, token.places) for token in tagged(tokens, Tag.NUMBER))
