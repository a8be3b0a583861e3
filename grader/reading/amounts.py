"""Labels that are amounts, such as `$2`, `£1.50` and `10%`. Their sign is all that tells them from payoffs."""

import re

from grader.reading.errors import UnreadableError
from grader.reading.tokens import Tag, Token, Tokens, pieces, tag_at, tagged
from inputs.phrasing import quoted

_NUMBER = r"\d+(?:,\d{3})*(?:\.\d+)?"
_AMOUNT = re.compile(rf"([$£€¥]) ?({_NUMBER})|({_NUMBER}) ?([$£€¥%])")
# A label may also be made of amounts, as a strategy in a tree or a cell is.
_ITEM = re.compile(rf"(?:^\(?|/|, )(?:{_AMOUNT.pattern})(?=$|[/,)])")
_WORDS = {"$": "dollar", "£": "pound", "€": "euro", "¥": "yen", "%": "percent"}
_SETTING_A_PRICE = ("charge", "charges", "bid", "bids", "sets")
_GAINS = ("profit", "revenue", "surplus")


def is_amount(label: str) -> bool:
    return bool(_AMOUNT.fullmatch(label))


def holds_amounts(label: str) -> bool:
    return bool(_ITEM.search(label))


def spellings_of(amount: str) -> set[str]:
    """`$1.50` may be `$1.5`, `1.50$` or `1.50 dollars`, but never the number alone."""
    before, first, second, after = next(_AMOUNT.finditer(amount)).groups()
    sign, written = before or after, first or second
    whole, _, cents = written.replace(",", "").partition(".")
    cents = cents.rstrip("0")
    numbers = {written, f"{whole}.{cents}".rstrip("."), f"{whole}.{cents:0<2}"}
    forms = (f"{sign}{{}}", f"{{}}{sign}", f"{{}} {_WORDS[sign]}", f"{{}} {_WORDS[sign]}s")
    return {form.format(number) for form in forms for number in numbers}


def with_prices_as_choices(tokens: Tokens) -> list[Token]:
    """In `both charge $9`, to charge is to choose."""
    return [
        token._replace(tag=Tag.CHOOSE)
        if token.word in _SETTING_A_PRICE and token.tag is not Tag.NAME and tag_at(tokens, index + 1) is Tag.NAME
        else token
        for index, token in enumerate(tokens)
    ]


def refuse_payoffs_as_labels(tokens: Tokens) -> None:
    """Refuse `($2, $2), with payoffs ($4, $4)`, where a payoff is written just as a label is."""
    tokens = [token._replace(tag=Tag.PAYOFF) if token.word.startswith(_GAINS) else token for token in tokens]
    leads = "PAYOFF [PROSE PUNCTUATION NUMBER]* NAME | CLOSE [EQUALS COLON ARROW] OPEN? NAME"
    # In "($2, 4)" the number may be a label that has lost its sign.
    beside_numbers = "NAME [COMMA SLASH AND] NUMBER (?! TIMES? NAME ) | NUMBER [COMMA SLASH AND] NAME"
    _refuse([token for piece in pieces(f"{leads} | {beside_numbers}", tokens) for token in tagged(piece, Tag.NAME)])


def refuse_numbers_as_labels(tokens: Tokens) -> None:
    """Refuse the mix `(10%, 90%)` where 10% is a strategy, and `$3, $4` where only $4 is."""
    if pieces("FILLER NUMBER", [token for token in tokens if token.tag is not Tag.FILLER or token.text in _WORDS]):
        _refuse([name for name in tagged(tokens, Tag.NAME) if "%" not in name.text])
    if any("%" in number.text for number in tagged(tokens, Tag.NUMBER)):
        _refuse([name for name in tagged(tokens, Tag.NAME) if "%" in name.text])


def _refuse(names: list[Token]) -> None:
    for name in names:
        if is_amount(name.text):
            raise UnreadableError(
                f"{quoted(name.text)} could be the name of a strategy or just a number. "
                "Use currency signs and units only in the names of strategies."
            )
