"""Whose a name is, where the table alone does not tell."""

import re
import unicodedata

from grader.reading.errors import UnreadableError
from grader.reading.names import Names, lexicon_of
from grader.reading.tokens import Name, Tag, Token, Tokens, matches, tag_at, tagged, without
from inputs.phrasing import listed, quoted

# A word that is said to get a number, as in "E: 3", "E 3", "E gets 3" and "3 for E".
_PAID = re.compile(
    r"(?<![\w'])(?:[^\W\d_]+(?= ?[:=]| (?:gets|earns|receives|makes|loses|pays)\b)|[A-Z](?= [-−$£€]?\d))"
    r"|(?<=\bfor )[^\W\d_]+(?![\w'])"
)
_SUBSCRIPTED = re.compile(
    r"(?<!\w)(?![rc]\d)(?:[Ee][Uu]|[a-zα-ωUVΠ])_?\{?(?P<whose>[12₁₂]|[A-Z][a-z]*|(?<=_)[a-z]+)\}?\*?(?= ?=)"
)
# As in "Pay (Row)" and "Pay for Row".
OWNER_AFTER = "(?<=[NAME NONE]) (?: OPEN PLAYER CLOSE | [FOR BY] PLAYER (?![NAME COLON]) )"


def with_initials_as_players(tokens: Tokens, names: Names) -> list[Token]:
    """In `R: Middle` and `Middle for R`, the letter is a player even if a label fits it."""
    return [
        token._replace(tag=Tag.PLAYER, names=(), player=player)
        if (player := lexicon_of(names).initial(token.word)) is not None
        and (tag_at(tokens, i + 1) is Tag.COLON or tag_at(tokens, i - 1) is Tag.FOR)
        else token
        for i, token in enumerate(tokens)
    ]


def with_players_in_full(text: str, names: Names) -> str:
    """Spell out the players' names before or after their payoffs, where a short one might be taken for filler."""
    lexicon = lexicon_of(names)

    def in_full(word: re.Match[str]) -> str:
        if not (players := lexicon.players_from(word[0])) or word[0].casefold() in lexicon.players.meanings:
            return word[0]
        if len(players) > 1 or any(name.group not in players for name in lexicon.named(word[0])):
            raise UnreadableError(f"It is unclear which player {quoted(word[0])} means.")
        return names.players[players[0]]

    return _PAID.sub(in_full, text)


def with_subscripts_as_players(text: str, names: Names) -> str:
    """In `v2 = 3` and `u_C = 3`, the subscript says whose payoff it is."""
    lexicon = lexicon_of(names)

    def player(match: re.Match[str]) -> str:
        whose = unicodedata.normalize("NFKC", match["whose"])
        found = [int(whose) - 1] if whose.isdigit() else lexicon.players_from(whose)
        number = found[0] if len(found) == 1 else lexicon.initial(whose.lower())
        return match[0] if number is None or lexicon.named(match[0]) else f"u{number + 1}"

    return _SUBSCRIPTED.sub(player, text)


def with_both(tokens: Tokens) -> list[Token]:
    """Read `Row and Column` as `both`, though not in `3 for Row and Column gets 4`."""
    kept = list(tokens)
    for match in reversed(matches("(?<!FOR) PLAYER AND PLAYER | PLAYER AND PLAYER $", tokens)):
        kept[slice(*match.span())] = [Token(Tag.BOTH, "both")]
    return kept


def for_each_player(tokens: Tokens) -> list[list[Token]]:
    """`Cooperate for both` is a claim about each player. Beside labels that are not shared, "both" adds nothing."""
    tokens = with_both(tokens)
    shared = [len(token.names) > 1 for token in tagged(tokens, Tag.NAME)]
    if not any(shared) or not tagged(tokens, Tag.BOTH):
        return [without(tokens, Tag.BOTH)]
    if not all(shared) or tagged(tokens, Tag.PLAYER):
        raise UnreadableError('It is unclear what "both" refers to. Answer for one player and then for the other.')
    return [[Token(Tag.PLAYER, "", player=player), *without(tokens, Tag.BOTH)] for player in (0, 1)]


def with_owners(tokens: Tokens) -> list[Token]:
    """Move players' names into the names and the "none"s that they belong to. Filler must be gone."""
    after = {match.start(): match.end() for match in matches(OWNER_AFTER, tokens)}
    kept: list[Token] = []
    player, named_at, resume = None, -1, 0
    for index, token in enumerate(tokens):
        if index < resume:
            continue
        if index in after:
            kept[-1], resume = kept[-1]._replace(player=tokens[index + 1].player, beside_player=True), after[index]
        elif token.tag is Tag.PLAYER:
            player, named_at = token.player, len(kept)
        elif token.tag in (Tag.NAME, Tag.NONE) and named_at >= 0:
            beside = not without(kept[named_at : named_at + 3], Tag.COLON, Tag.EQUALS, Tag.DASH, Tag.ARROW)
            kept[named_at if beside else len(kept) :] = [token._replace(player=player, beside_player=beside)]
        else:
            kept.append(token)
    return without(kept, Tag.FOR)


def check_owner(token: Token, player: int | None, names: Names) -> None:
    """Refuse `Row: C3`."""
    if player is not None and not token.name_in(player):
        raise UnreadableError(
            f"{quoted(token.text)} is not one of {names.owned_by(player)} choices. Check which player it belongs to."
        )


def check_owners(tokens: Tokens, listed_names: list[Name], names: Names) -> None:
    """Check what `with_owners` found. A "none" has to be that of a player who has none of `listed_names`."""
    for token in tagged(tokens, Tag.NAME):
        check_owner(token, token.player if token.beside_player else None, names)
    for none in tagged(tokens, Tag.NONE):
        if not none.beside_player or any(name.group == none.player for name in listed_names):
            raise UnreadableError(f"It is unclear what {quoted(none.text)} refers to.")


def name_of(token: Token, names: Names, assume: int | None = None) -> Name:
    """Give the name that `token` means. A label that both players use needs an owner."""
    if len(token.names) == 1:
        return token.names[0]
    name = token.name_in(token.player if token.beside_player or assume is None else assume)
    if name is None:
        examples = (quoted(names.text(each)) for each in token.names)
        raise UnreadableError(
            f"{quoted(token.text)} could be a strategy of either player. Write {listed(examples, 'or')}."
        )
    return name
