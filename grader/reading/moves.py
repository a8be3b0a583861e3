"""A move that takes from one pile: `take 2 from A`, `A: 3 → 1`, `leave (1, 4, 5)`. All that it says has to agree."""

import re
from collections.abc import Mapping

from grader.reading.errors import UnreadableError
from grader.reading.picks import claim_in, is_harmless, pieces, says_none
from grader.reading.vocabulary import NUMBER_WORDS
from inputs.phrasing import counted, quoted

Move = tuple[str, int]

# An answer becomes a string of signs, with n for a number and P for a pile's letter.
_SIGNS = {
    word: sign
    for sign, words in {
        "T": "take takes taking took remove removes removing subtract subtracting pick grab minus by",
        "L": "leave leaves leaving to → becomes make making into",
        "R": "left remain remains remaining",
        "F": "from of off",
        "H": "pile heap row",
        "A": "all everything whole entire empty",
    }.items()
    for word in words.split()
}
_PILE_WORDS = """
    piles heaps counter counters stone stones match matches coin coins object objects token tokens away out down up
    reduce reducing change size position win wins winning moves so first go
"""
_PHRASE = re.compile(
    r"(?P<left>L(?:HP|P)?n+R?|nR)|(?P<taken>T(?:FH?P|H?P)?n|n(?=FH?F?P|FH?F?n(?!L)))|(?P<size>FH?F?n|n+(?=L))|(?P<bare>n+)"
)


def read_move(text: str, piles: Mapping[str, int]) -> Move | None:
    """A pile and how many are taken from it, or None for "none"."""
    advice = f'Say how many you take{" and from which pile" * (len(piles) > 1)}, or write "none".'
    claim, words = claim_in(text), _PILE_WORDS.split()
    letters = dict.fromkeys(piles if len(piles) > 1 else (), ())
    if says_none(claim, letters, (*words, "losing", "lose", "loses")):
        return None
    signs, values, named = "", [], set(piles) if len(piles) == 1 else set()
    for is_name, piece in pieces(claim, letters):
        is_number = bool(re.fullmatch("[0-9]{1,9}", piece)) or piece in NUMBER_WORDS
        sign = "P" if is_name else "n" if is_number else _SIGNS.get(piece, "")
        if not sign and not is_harmless(piece, words):
            raise UnreadableError(f"{quoted(piece)} could not be read here. {advice}")
        named |= {piece} if is_name else set()
        signs += sign
        values += [(NUMBER_WORDS.index(piece) if piece.isalpha() else int(piece)) if is_number else 0] * len(sign)
    if len(piles) > 1 and "Hn" in signs:
        raise UnreadableError(f"A pile is named by its letter. {advice}")
    if "LA" in signs:
        raise UnreadableError(f"It is unclear what is taken. {advice}")
    said: dict[str, list[int]] = {"left": [0] * ("A" in signs), "taken": [], "size": [], "bare": []}
    for phrase in _PHRASE.finditer(signs):
        said[phrase.lastgroup or ""] += [values[at] for at in range(*phrase.span()) if signs[at] == "n"]
    return _move(piles, named, advice, **said)


def _move(
    piles: Mapping[str, int],
    named: set[str],
    advice: str,
    left: list[int],
    taken: list[int],
    size: list[int],
    bare: list[int],
) -> Move:
    # With one pile, the 7 in "7, leaving 10" is what is taken.
    if len(piles) == 1 and size != list(piles.values()) and len(size) == len(left) == 1:
        size, taken = [], taken + size
    if len(bare) == len(piles) > 1 and not left:
        left = bare
    elif len(piles) == 1 or left == [0]:
        taken += bare
    elif bare:
        raise UnreadableError(f"It is unclear whether {bare[0]} is taken or left. {advice}")
    if len(left) == len(piles) > 1:
        changed = [(name, after) for (name, before), after in zip(piles.items(), left, strict=True) if before != after]
        if len(changed) != 1:
            raise UnreadableError(f"In the order of the piles, this changes {counted(len(changed), 'pile')}. {advice}")
        named, left = (named if len(named) == 1 else set()) | {changed[0][0]}, [changed[0][1]]
        size = [] if size == list(piles.values()) else size
    if not named and size:
        named = {name for name, count in piles.items() if count == size[0]}
    if len(named) != 1:
        raise UnreadableError(f"This does not name one pile. {advice}")
    (pile,) = named
    amounts = {*taken, *(piles[pile] - after for after in left)}
    if len(amounts) != 1 or any(count != piles[pile] for count in size):
        raise UnreadableError(f"This does not give one move from the position shown. {advice}")
    return pile, amounts.pop()
