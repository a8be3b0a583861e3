"""Things that a question names, such as squares, leaves, voters and whole numbers."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import lru_cache

from grader.reading.errors import UnreadableError
from grader.reading.normalise import check_limits, normalise, unhyphenated
from grader.reading.vocabulary import NUMBER_WORDS, VOCABULARY, Tag
from inputs.phrasing import quoted

# Each name, with its other spellings.
Names = Mapping[str, Sequence[str]]

_HARMLESS = (Tag.FILLER, Tag.AND, Tag.ALSO, Tag.CHOOSE, Tag.QUALIFIER, Tag.THEN, Tag.FOR, Tag.BOTH)
_SWEEPING = ("all", "every", "everything", "other", "another", "several", "multiple")
_AFTER_A_WORD = {
    "a": ("winner", "winning", "losing", "best", "move", "tie", "leaf", "pile", "heap", "square", "strategy", "single"),
    "i": ("think", "would", "will", "take", "play", "choose", "pick", "get", "got", "believe", "remove"),
}
_ARTICLE = re.compile(r"\b(is|as|be|has|there|not) a (?!and\b|or\b|then\b)(?=[a-z]{2})")
_ALL = re.compile(r"\b(?:all(?: of them)?|every(?:one|body| one)?)\b")
_NONE = re.compile(r"\b(?:no[ -]one|none|no|nothing|neither|nobody|empty)\b|∅|\{ ?\}")
_RANGE = re.compile(r"(?<![\d./-])(\d{1,2})(?:-| to )(\d{1,2})(?![\d/-]|\.\d)")
_EVIDENCE = re.compile(r"(?<=[a-z]) \(\d+(?: (?:votes|points|customers))?\)| with \d+ (?:votes|points)")
_PIECE = re.compile(r"\0(\d+)\0|\d+(?:[./]\d+)+|\w+|\.\.+|[^\s,;.:(){}\[\]\"&=*]")


def claim_in(text: str) -> str:
    """The answer in small letters, without the reason that may follow it."""
    check_limits(text)
    claim, *reason = re.split(r"\b(?:because|since)\b", _plain(text), maxsplit=1)
    if "?" in text or any(
        VOCABULARY.get(word) in (Tag.DOUBT, Tag.ALSO) for word in re.findall(r"\w+", "".join(reason))
    ):
        raise UnreadableError("This does not give one answer. Leave out what is in doubt.")
    return _ARTICLE.sub(r"\1 ", re.sub(r"(?m)^ ?[-•] ", "", claim))


def _plain(text: str) -> str:
    return re.sub(r"'s\b|['\0]", "", normalise(text).casefold())


@lru_cache(maxsize=256)
def _pattern(spellings: tuple[str, ...]) -> re.Pattern[str]:
    """`b3` may be written `b 3`, `b,3` or `3b`. A number is not a piece of a longer one."""

    def loosely(spelling: str) -> str:
        square = re.fullmatch(r"([a-z])(\d+)", spelling)
        return f"{square[1]}[ ,]{{0,2}}{square[2]}|{square[2]}{square[1]}" if square else re.escape(spelling)

    either = "|".join(f"({loosely(spelling)})" for spelling in spellings)
    return re.compile(rf"(?<!\w)(?<!\d[./])(?:{either or '(?!)'})(?!\w|[./]\d)")


def pieces(claim: str, names: Names) -> Iterator[tuple[bool, str]]:
    """Each name, word and sign in turn, and whether it is a name."""
    meanings = {_plain(spelling): name for name, others in names.items() for spelling in (*others, name)}
    spellings = tuple(sorted(meanings, key=len, reverse=True))
    marked = _pattern(spellings).sub(lambda match: f"\0{(match.lastindex or 1) - 1}\0", claim)
    for piece in _PIECE.finditer(marked):
        if piece[1] is None:
            yield False, piece[0]
            continue
        spelling, word = spellings[int(piece[1])], re.match(r" ([a-z]+)", marked[piece.end() :])
        # As in "a winner" and "I think".
        is_word = word and word[1] in _AFTER_A_WORD.get(spelling, ())
        yield (False, "a") if is_word else (True, meanings[spelling])


def is_harmless(word: str, words: Collection[str]) -> bool:
    return word in words or word == "think" or (VOCABULARY.get(word) in _HARMLESS and word not in _SWEEPING)


def _says_just(phrase: re.Pattern[str], claim: str, names: Names, words: Collection[str]) -> bool:
    rest = pieces(phrase.sub(" ", claim), names)
    return bool(phrase.search(claim)) and all(not is_name and is_harmless(piece, words) for is_name, piece in rest)


def says_none(claim: str, names: Names, words: Collection[str]) -> bool:
    return _says_just(_NONE, claim, names, words)


def says_all(text: str, names: Names, words: Collection[str]) -> bool:
    return _says_just(_ALL, claim_in(text), names, words)


def _as_whole_numbers(claim: str) -> str:
    """`55.00` is 55. In a list with commas, `10-12` is a range."""
    claim = re.sub(r"[£€]|(?<=\d)\.0+\b", "", claim)

    def spelt_out(ends: re.Match[str]) -> str:
        return ", ".join(map(str, range(int(ends[1]), int(ends[2]) + 1))) or ends[0]

    return _RANGE.sub(spelt_out, claim) if "," in claim else claim


def _without_evidence(claim: str, names: Names) -> str:
    """A count after a name, as in `C (14 votes)`."""
    return _EVIDENCE.sub(lambda m: m[0] if any(is_name for is_name, _ in pieces(m[0], names)) else "", claim)


def read_names(text: str, names: Names, words: Collection[str], advice: str) -> list[str]:
    """The names in the order written. Where all names are whole numbers, so is any other whole number."""
    claim = claim_in(unhyphenated(text, words))
    if "none" not in map(str.casefold, names) and says_none(claim, names, words):
        return []
    are_numbers, letters = all(map(str.isdecimal, names)), {name.casefold(): name for name in names if len(name) == 1}
    claim = _as_whole_numbers(claim) if are_numbers else _without_evidence(claim, names)
    found = []
    for is_name, piece in pieces(claim, names):
        if is_name:
            found.append(piece)
        elif are_numbers and (re.fullmatch("[0-9]{1,9}", piece) or piece in NUMBER_WORDS[2:]):
            found.append(str(NUMBER_WORDS.index(piece) if piece in NUMBER_WORDS else int(piece)))
        elif piece == "to" and found and piece not in words:
            raise UnreadableError(f"This could be a range or a pair. {advice}")
        elif is_harmless(piece, words):
            continue
        elif piece.upper() in text and len(set(piece)) == len(piece) and letters.keys() >= set(piece):
            found += [letters[letter] for letter in piece]
        else:
            raise UnreadableError(f"{quoted(piece)} could not be read here. {advice}")
    article = re.search(r"\ba (\w*[^\Ws])\b", text)
    if not found or (found == [letters.get("a")] and "A" not in text and article and article[1].lower() in words):
        raise UnreadableError(f"Nothing is named. {advice}")
    return found


def _paired(found: Sequence[str], places: Mapping[str, Sequence[str]], has_arrows: bool) -> list[tuple[str, str]]:
    """Each place with its option. Where no place is an option too, several may share one, before or after them."""
    if has_arrows or any(option in places for options in places.values() for option in options):
        return list(zip(found[::2], found[1::2], strict=False)) * (len(found) % 2 == 0 and {*found[::2]} <= {*places})
    ordered = found if found and found[0] in places else found[::-1]
    signs = "".join("p" if name in places else "o" for name in ordered)
    if not re.fullmatch("(?:p+o)+", signs):
        return []
    return [(name, ordered[signs.index("o", at)]) for at, name in enumerate(ordered) if name in places]


def read_selections(
    text: str, real: Mapping[str, Sequence[str]], forced: Mapping[str, str], spellings: Names, words: Collection[str]
) -> dict[str, str]:
    """An option for each place: `J: fold, Q: call`, `A → B, B → A`, or just the options in order."""
    place, options = next(iter(real.items()))
    advice = f'Give a choice for each, as in "{place}: {options[0]}", with semicolons between them.'
    places = {**real, **{place: (option,) for place, option in forced.items()}}
    names = {name: spellings.get(name, ()) for name in (*places, *(o for each in places.values() for o in each))}
    check_limits(text)
    # In "A → B → D", the middle one ends a move and starts the next.
    steps = re.sub(r"(?<=→) ?(\w) ?(?=→)", r"\1; \1", re.sub(r"(?<=\b\w) ?-+>? ?(?=\w\b)|-+>", "→", normalise(text)))
    found = read_names(re.sub("[-→]", " ", steps), names, (*words, "to", "goes", "moves", "if"), advice)
    is_in_order = len(found) == len(real) and all(o in each for o, each in zip(found, real.values(), strict=True))
    pairs = list(dict.fromkeys(_paired(found, places, has_arrows="→" in steps)))
    if is_in_order and not (re.search("[:=→]", steps) and (pairs or places.keys() & set(found))):
        return dict(zip(real, found, strict=True))
    if not pairs:
        raise UnreadableError(f"It is unclear what each choice belongs to. {advice}")
    if len(dict(pairs)) < len(pairs):
        raise UnreadableError(f"This gives two choices in one place. {advice}")
    for place, option in pairs:
        if option not in places[place]:
            raise UnreadableError(f"{quoted(option)} is no choice at {quoted(place)}. {advice}")
    if not dict(pairs).keys() & real.keys():
        raise UnreadableError(f"This gives only moves that are forced. {advice}")
    return dict(pairs)
