"""Whose number an answer says that it gives, where the question asks for the number of one player."""

import re
from collections.abc import Iterator
from functools import lru_cache

from msgspec import Struct

from grader.judges.asides import PREMISES
from grader.reading.claims import Claim
from grader.reading.errors import UnreadableError
from grader.reading.normalise import normalise
from grader.reading.tokens import Tag, Token, Tokens, tagged
from grader.reading.vocabulary import PLAYER_WORDS
from inputs.phrasing import quoted

NO_BIDDER = "z"
_PLACES = (("1", "one", "first", "1st"), ("2", "two", "second", "2nd"), ("3", "three", "third", "3rd"))
_SIDES = ("player", "firm", "crew", "pirate", "mover")
_OTHERS = ("opponent", "rival", "the other", *(f"{which} {s}" for which in ("other", "last", "each") for s in _SIDES))
_PREMISES = re.compile(rf"(?is){PREMISES}|^\W*(?:because|since|as)\b[^,]*,")
_REASON = re.compile(r"(?is)(?<=.)\b(?:because|since|as(?! (?:the )?\w+(?: \w+)?\W*$))\b.*")
_BETWEEN_CLAUSES = re.compile(r"(?i)[;\n]|[.,](?!\d)|\((?![\d(-])|\b(?:and|while|but|leaving)\b")
# The "and" in "split between A and B" does not begin a clause.
_A_PAIR = re.compile(r"(?i)\b((?:between|by|from) \w+(?: \w+)?) and\b")
# As in "22 against Bob" and "22, leaving the rest to Bob".
_BEFORE_A_BYSTANDER = re.compile(
    r"(?i)\b(?:against|than|if|when|given|with|from|between|random|using|taking|holding|knows?|(?:response|reply) to"
    r"|(?:sum|types?) of|(?:rest|remainder|half|nothing) (?:goes )?(?:to|for))(?: the| an?)? $"
)
# As in "22, which Bob accepts", "22 (Bob gets the rest)" and "Bob can hold Ann to 22".
_AFTER_A_BYSTANDER = re.compile(
    r"(?i) (?:(?:will|would|then|can) )?(?:holds? \w+ (?:down )?to\b|(?:(?:accept|agree|play|m(?:in|ax)imi[sz]e)s?"
    r"|is indifferent|keeps to|\w+ (?:the rest|the remainder|less|fewer|more|half|nothing))\b(?!.*\d))"
)
# The letter in "A gets 5", but not in "a gain of 5".
_NOT_AN_ARTICLE = r"(?! (?!(?:will|would|should|can|got|paid|is|was|[a-z]+[^s\W]s)\b)[a-z]{2})"


class Owner(Struct, frozen=True):
    """The player whose number is asked for. `names` has, for each player, the names that the problem gives her.

    `player` is None where the number is a total, which belongs to no single player.
    """

    player: int | None
    names: tuple[tuple[str, ...], ...]

    @property
    def words(self) -> tuple[str, ...]:
        """The owner's name on the sheet, which an answer may repeat. The reader already knows names such as Row."""
        name = "" if self.player is None else self.names[self.player][0].casefold()
        is_known = any(name in words for words in PLAYER_WORDS)
        return (name,) if len(name) > 1 and name.replace(" ", "").isalpha() and not is_known else ()


def players_named(text: str, names: tuple[tuple[str, ...], ...]) -> set[int]:
    """Give the players whom a text names, by their own `names` or by usual ones such as "player 2"."""
    return {player for player, _ in _mentions(text, names) if player is not None}


def with_letters(tokens: Tokens) -> str:
    """Write out an answer with a bidder's letter for each numbered player, and with `NO_BIDDER` for Row or Column."""

    def lettered(token: Token) -> str:
        if token.tag is not Tag.PLAYER or token.player is None or len(token.text) == 1:
            return token.text
        return NO_BIDDER if re.search("(?i)row|col", token.text) else "abc"[token.player]

    return " ".join(map(lettered, tokens)).replace(" '", "'")


def check_owner(text: str, claim: Claim, owner: Owner) -> None:
    """Refuse `Player 2 gets 22` where the first player's number is asked for."""
    stated = _REASON.sub("", _PREMISES.sub("", normalise(text)))
    # The reader also knows a player by a misspelt name, or by R or C.
    for token in tagged(claim.with_reasons(), Tag.PLAYER):
        if token.player is not None and not players_named(token.text, owner.names):
            stated = re.sub(rf"\b{re.escape(token.text)}\b", f"player {token.player + 1}", stated)
    clauses = _BETWEEN_CLAUSES.split(_A_PAIR.sub(r"\1 with", stated))
    given = {token.text.lstrip("-") for token in tagged(claim.tokens, Tag.NUMBER)}
    numbers = [set(re.findall(r"\d+(?:[./]\d+)?", _table(owner.names)[0].sub("", clause))) for clause in clauses]
    is_placed = any(given & each for each in numbers)
    for clause, its_numbers in zip(clauses, numbers, strict=True):
        if is_placed and its_numbers and not given & its_numbers:
            continue
        for player, name in _mentions(clause, owner.names):
            before, after = clause[: name.start()], clause[name.end() :]
            is_bystander = _BEFORE_A_BYSTANDER.search(before) or _AFTER_A_BYSTANDER.match(after)
            if (player is None or player != owner.player) and not is_bystander:
                raise UnreadableError(
                    f"You seem to give this as the number for {quoted(name[0])}, which is not what the question "
                    "asks for. Check whose number it is."
                )


def _mentions(text: str, names: tuple[tuple[str, ...], ...]) -> Iterator[tuple[int | None, re.Match[str]]]:
    """Go through the names in a text, each with its player. That is None for words such as "the opponent"."""
    pattern, players = _table(names)
    return ((players[int(str(name.lastgroup)[1:])], name) for name in pattern.finditer(text))


@lru_cache(maxsize=64)
def _table(names: tuple[tuple[str, ...], ...]) -> tuple[re.Pattern[str], list[int | None]]:
    """Give a pattern with a group for each way of naming a player, and the player of each group."""
    meanings: dict[str, int | None] = dict.fromkeys(_OTHERS)
    for player, (words, (digit, word, *ordinals)) in enumerate(zip(PLAYER_WORDS[: len(names)], _PLACES, strict=False)):
        numbered = [f"{side} {number}" for side in _SIDES for number in (digit, word)]
        meanings |= dict.fromkeys([*words, *numbered, *(f"{nth} {s}" for s in _SIDES for nth in ordinals)], player)
    meanings |= {normalise(name).lower(): player for player, own in enumerate(names) for name in own}
    meanings |= {f"p{n}": meanings[f"player {n}"] for n in "123" if f"player {n}" in meanings}
    ways = [(_spelling(name), meanings[name]) for name in sorted(meanings, key=len, reverse=True)]
    # A capital may be an initial, even where the small letter is another player's symbol.
    initials = [own[0][0].upper() for own in names]
    for player, letter in enumerate(initials):
        if initials.count(letter) == 1 and not any(letter in own for own in names):
            capital = f"(?=(?-i:{re.escape(letter)}))" if letter.lower() in {*meanings, *"hpquvxy"} else ""
            ways.insert(0, (capital + _spelling(letter.lower()), player))
    ways += [(f"the {nth}(?= (?:gets|keeps|earns|makes|receives))", n) for n, nth in enumerate(("first", "second"))]
    # As in "q2 = 5", "u_B = 5" and "pR = 5".
    for player, own in enumerate(names):
        marks = [str(player + 1), *(name for name in own if len(name) == 1 and name.isupper())]
        marks += [f"(?-i:{re.escape(initials[player])})"] if initials.count(initials[player]) == 1 else []
        ways.append((rf"(?:[hpquvxyπ]|pi|eu|br|profit)_?(?:{'|'.join(marks)})(?=\*? ?[=:])", player))
    groups = "|".join(f"(?P<n{n}>{way})" for n, (way, _) in enumerate(ways))
    return re.compile(rf"(?i)(?<![\w'])(?:{groups})(?=s?(?!\w))"), [player for _, player in ways]


def _spelling(name: str) -> str:
    pattern = "[ -]?".join(map(re.escape, name.split()))
    return pattern + (_NOT_AN_ARTICLE if name in ("a", "i") else "") + (r"(?!\w)" if len(name) == 1 else "")
