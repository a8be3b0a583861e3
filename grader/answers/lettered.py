"""One or several of some lettered choices, each named by its letter or written out: `B`, `A and C`, `B. It falls`."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache

from grader.answers.choice import Choice
from grader.answers.subset import Subset
from grader.reading.claims import Claim
from grader.reading.errors import UnreadableError
from grader.reading.normalise import check_limits, normalise
from grader.reading.tokens import Tag, tagged
from grader.reading.vocabulary import VOCABULARY
from inputs.phrasing import quoted

# Each letter, with the text of its choice.
Texts = tuple[tuple[str, str], ...]

IDLE_WORDS = ("correct", "letter", "letters", "apply", "applies")
_IDLE = (Tag.FILLER, Tag.AND, Tag.CHOOSE, Tag.RESULT, Tag.BOTH, Tag.ALSO, Tag.ALL, Tag.EXCEPT)
# A letter, and words that say which choice it is.
_BRACKETED = r"(?<![\w'])([a-z]) ?[(\[]([^()\[\]]+)[)\]]"
_DESCRIBED = rf"{_BRACKETED}|^\(?([a-z]) ?[-.,:)=](.+)"
# Before any other word, as in "no answer" and "no time", "no" is not the choice No.
_NO_AS_A_CHOICE = r"(?! (?!(?:it|he|she|they|there|the|is|and|or|as|because|since)\b)[^\W_])"
_HEDGES = "|".join(re.escape(words) for words, tag in VOCABULARY.items() if tag is Tag.DOUBT and " " in words)


class OneLetter(Choice, frozen=True):
    texts: Texts = ()

    @property
    def advice(self) -> str:
        return f'Give the letter of one choice, from "{self.options[0]}" to "{self.options[-1]}".'

    def claim(self, text: str) -> Claim:
        _check_descriptions(text, self.texts, _DESCRIBED)
        with _in_own_words(text):
            claim = Choice.claim(self, lettered := _with_letters(text, self.texts))
        _check_remarks(lettered, self.texts, claim)
        return claim


class Letters(Subset, frozen=True):
    texts: Texts = ()

    @property
    def advice(self) -> str:
        return f'Give the letters of your choices, from "{self.options[0]}" to "{self.options[-1]}", or write "none".'

    def claim(self, text: str) -> Claim:
        _check_descriptions(text, self.texts, _BRACKETED)
        text = _with_letters_apart(text, self.texts)
        with _in_own_words(text):
            claim = Subset.claim(self, lettered := _with_letters(text, self.texts))
        _check_remarks(lettered, self.texts, claim)
        return claim


def spelling_of(choice: str) -> str:
    """Give a choice as an answer is compared with it, whatever its capitals, spaces and last full stop."""
    return " ".join(normalise(choice).casefold().rstrip(".!").split())


def _with_letters_apart(text: str, texts: Texts) -> str:
    """`AC` is two choices, if its letters are in order and it is no word of a choice."""
    letters, words = text.strip(), _words_in(" ".join(choice for _, choice in texts))
    is_run = list(letters) == [letter for letter, _ in texts if letter in letters]
    return ", ".join(letters) if is_run and letters.casefold() not in words else text


def _check_remarks(text: str, texts: Texts, claim: Claim) -> None:
    """Refuse words beside the letters that those choices do not say, unless they are given as a reason."""
    remark, *reason = re.split(r"(?i)\b(?:because|since|as)\b", text, maxsplit=1)
    chosen = {token.text.upper() for token in tagged(claim.tokens, Tag.NAME)}
    said = _words_in(remark) - {letter.casefold() for letter, _ in texts}
    said = {word for word in said if VOCABULARY.get(word) not in _IDLE and word not in IDLE_WORDS}
    own = " ".join(spelling_of(choice) for letter, choice in texts if letter in chosen)
    if any(_words_in("".join(reason)) == _words_in(choice) for letter, choice in texts if letter not in chosen):
        raise UnreadableError("Your reason repeats the words of a different choice.")
    is_verdict = own in ("yes", "no", "true", "false")
    if said and chosen and (_denies(remark) != _denies(own) or not (is_verdict or said <= _words_in(own))):
        raise UnreadableError("The words that you wrote beside the letter do not match that choice.")


def _denies(text: str) -> bool:
    return bool(re.search(r"(?i)\b(?:no|not|never|none|neither|nobody|cannot|false)\b|n't", text))


def _check_descriptions(text: str, texts: Texts, pattern: str) -> None:
    """Refuse a letter whose words are more like another choice: `C (1 and 2)`, where A is "Places 1 and 2"."""
    check_limits(text)
    choices = {letter.casefold(): _words_in(choice) for letter, choice in texts}
    for match in re.finditer(pattern, normalise(text).casefold()):
        letter, said = filter(None, match.groups())
        if letter in choices and (words := _words_in(said)) - {*choices, "and"}:
            fitting = [each for each in choices if words <= choices[each]]
            if fitting and min(fitting, key=lambda each: (len(choices[each]), each != letter)) != letter:
                raise UnreadableError(f"The words beside {letter.upper()} seem to describe a different choice.")


def _words_in(text: str) -> set[str]:
    return set(re.findall(r"-?\d[\d./]*\d|-?\d|\w+", spelling_of(text)))


@contextmanager
def _in_own_words(text: str) -> Iterator[None]:
    """Keep a hint from quoting the letters that were put in place of the student's words."""
    try:
        yield
    except UnreadableError as error:
        quote = re.match(r'"(.*?)(?:…|\.\.\.)?"', str(error))
        if quote and "".join(quote[1].split()) not in "".join(normalise(text).split()):
            raise UnreadableError(f"It is unclear which choice {quoted(text)} means.") from None
        raise


def _with_letters(text: str, texts: Texts) -> str:
    """Put its letter in place of each choice that is written out, other than within a reason or a hedge."""
    check_limits(text)
    pattern, letters = _pattern(texts)

    def letter(match: re.Match[str]) -> str:
        if match["kept"]:
            return match[0]
        found = letters[int(str(match.lastgroup)[1:])]
        if len(found) > 1:
            raise UnreadableError("These words fit more than one choice.")
        return found[0]

    lettered = pattern.sub(letter, normalise(text))
    return re.sub(r"(?i)\b([a-z]) - (?=\1\b)", r"\1, ", lettered)  # as in "B - It falls"


@lru_cache(maxsize=512)
def _pattern(texts: Texts) -> tuple[re.Pattern[str], list[list[str]]]:
    """Match a whole choice, the longest first. The letters that it may stand for go by the number of its group."""
    letters: dict[str, list[str]] = {}
    for letter, text in texts:
        spelling = spelling_of(text)
        for each in {spelling, "none" if re.match(r"none of (?:the|these|them)\b", spelling) else spelling} - {""}:
            letters.setdefault(each, []).append(letter)
    spellings = sorted(letters, key=len, reverse=True)
    tokens = (re.findall(r"\w+|\S", spelling) for spelling in spellings)
    patterns = (" *".join(map(re.escape, each)) + (_NO_AS_A_CHOICE if each == ["no"] else "") for each in tokens)
    groups = "|".join(f"(?P<c{n}>{each})" for n, each in enumerate(patterns)) or "(?!)"
    whole = rf"(?<![\w/^+*'-])(?<!\d[.,])(?:{groups})(?![\w/^+*'%-]|[.,]\d)"
    kept = rf"(?P<kept>\b(?:because|since)\b.*|\b(?:{_HEDGES})\b)"
    return re.compile(f"{whole}|{kept}", re.IGNORECASE), [letters[spelling] for spelling in spellings]
