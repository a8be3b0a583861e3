"""A move that takes from one pile: `take 2 from A`, `A: 3 → 1`, `leave (1, 4, 5)`. All that it says has to agree."""

import re
from collections.abc import Sequence
from string import ascii_uppercase

from grader.answers.base import AnswerType
from grader.answers.bubbles import Bubbles, listing, one_of, table
from grader.answers.choice import refuse_runners_up
from grader.answers.forms import NONE
from grader.reading.claims import Claim, claim_in, grammar_of
from grader.reading.errors import UnreadableError
from grader.reading.names import Names
from grader.reading.normalise import without_bullets
from grader.reading.reasons import Grammar
from grader.reading.tokens import Tag, refuse, tagged
from inputs.phrasing import ORDINAL_WORDS, counted

# A pile's letter and how many are taken from it, or None for "none".
Taken = tuple[str, int] | None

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
_WORDS = "piles heaps counter stone match coin object token away out down up reduce change size position win moves get"
_PHRASE = re.compile(
    r"(?P<left>L(?:HP|P)?n+R?|nR)|(?P<taken>T(?:FH?P|H?P)?n|n(?=FH?F?P|FH?F?n(?!L)))|(?P<size>FH?F?n|n+(?=L))|(?P<bare>n+)"
)


class Move(AnswerType[Taken], frozen=True):
    sizes: tuple[int, ...]

    @classmethod
    def on(cls, sizes: Sequence[int]) -> "Move":
        letters = tuple(ascii_uppercase[: len(sizes)]) if len(sizes) > 1 else ()
        places = ((letter, (f"{nth} pile", f"{nth} heap")) for letter, nth in zip(letters, ORDINAL_WORDS, strict=False))
        return cls(Names((letters, ()), (*_SIGNS, *_WORDS.split(), "wins"), spellings=tuple(places)), tuple(sizes))

    @property
    def piles(self) -> dict[str, int]:
        return dict(zip(ascii_uppercase, self.sizes, strict=False))

    @property
    def grammar(self) -> Grammar:
        return grammar_of(Tag.NAME, subject=Tag.NUMBER)

    @property
    def advice(self) -> str:
        which = " and from which pile" if len(self.sizes) > 1 else ""
        return f'Say how many you take{which}, or write "none".'

    def claim(self, text: str) -> Claim:
        return claim_in(without_bullets(text), self.names, self.grammar)

    def parse(self, claim: Claim) -> Taken:
        refuse_runners_up(claim)
        if claim.is_none or claim.text.lower().strip(".") == "empty":
            return None
        numbers = tagged(claim.tokens, Tag.NUMBER)
        refuse(tagged(claim.tokens, Tag.NONE, Tag.ALL) + [token for token in numbers if not token.text.isalnum()])
        signed = [
            (sign, int(token.value))
            for token in claim.tokens
            if (sign := {Tag.NAME: "P", Tag.NUMBER: "n"}.get(token.tag) or _SIGNS.get(token.word))
        ]
        signs = "".join(sign for sign, _ in signed)
        if len(self.sizes) > 1 and "Hn" in signs:
            raise UnreadableError("Name the pile by its letter, not by a number.")
        if "LA" in signs:
            raise UnreadableError("It is unclear how many you take.")
        said: dict[str, list[int]] = {"left": [0] if "A" in signs else [], "taken": [], "size": [], "bare": []}
        for phrase in _PHRASE.finditer(signs):
            said[phrase.lastgroup or ""] += [value for sign, value in signed[slice(*phrase.span())] if sign == "n"]
        named = {self.names.label(token.names[0]) for token in tagged(claim.tokens, Tag.NAME)}
        return self._move(named if len(self.sizes) > 1 else {"A"}, **said)

    def _move(self, named: set[str], left: list[int], taken: list[int], size: list[int], bare: list[int]) -> Taken:
        piles, sizes = self.piles, list(self.sizes)
        # With one pile, the 7 in "7, leaving 10" is what is taken.
        if len(piles) == 1 and size != sizes and len(size) == len(left) == 1:
            size, taken = [], taken + size
        if len(bare) == len(piles) > 1 and not left:
            left = bare
        elif len(piles) == 1 or left == [0]:
            taken += bare
        elif bare:
            raise UnreadableError(f"It is unclear whether you take {bare[0]} or leave {bare[0]}.")
        if len(left) == len(piles) > 1:
            changed = [(name, after) for (name, was), after in zip(piles.items(), left, strict=True) if was != after]
            if len(changed) != 1:
                raise UnreadableError(
                    "Your numbers were read as the new sizes of the piles, in order. "
                    f"They change {counted(len(changed), 'pile')}, but a move changes exactly one."
                )
            named, left = (named if len(named) == 1 else set()) | {changed[0][0]}, [changed[0][1]]
            size = [] if size == sizes else size
        if not named and size:
            named = {name for name, count in piles.items() if count == size[0]}
        if len(named) != 1:
            raise UnreadableError("It is unclear which pile you take from.")
        (pile,) = named
        amounts = {*taken, *(piles[pile] - after for after in left)}
        if len(amounts) != 1 or min(amounts) < 1 or any(count != piles[pile] for count in size):
            raise UnreadableError("Your answer does not describe one move from the position shown.")
        return pile, amounts.pop()

    def show(self, answer: Taken) -> str:
        if answer is None:
            return NONE
        return f"take {answer[1]} from {answer[0]}" if len(self.sizes) > 1 else f"take {answer[1]}"

    @property
    def bubbles(self) -> Bubbles[Taken]:
        panels = []
        for pile, size in self.piles.items():
            moves = [(pile, count) for count in range(1, size + 1)]
            panels += listing(
                moves, lambda move: str(move[1]), f"Take from {pile}" if len(self.sizes) > 1 else "Take", "one"
            )
        return one_of([*panels, table("", [NONE], [""], [None])])

    def samples(self) -> list[Taken]:
        return [None, ("A", 1), *self.piles.items()]
