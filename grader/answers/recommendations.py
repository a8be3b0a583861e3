"""The recommendations that would be disobeyed: `yes`, `no: R1, C2`, `no, Row would switch from R1 to R2`."""

import re
from collections.abc import Collection

from grader.answers.base import AnswerType, Control
from grader.answers.bubbles import Bubbles, marked, or_none
from grader.answers.forms import Form, Ticks
from grader.answers.subset import Strategies
from grader.reading.claims import Claim
from grader.reading.errors import UnreadableError
from grader.reading.names import lexicon_of
from grader.reading.normalise import check_limits, normalise
from grader.reading.tokens import PUNCTUATION, Tag, Token, matches, mentions_in, tagged, without, worded
from solver.strategic.game import Strategy

YES = "yes"
_TOLD = ("told", "recommended", "recommendation", "recommendations", "advised", "when", "if")
_DISOBEYS = ("disobey", "disobeys", "disobeyed", "deviate", "deviates", "switch", "switches", "ignore", "ignores")
_DENIALS = tuple(f"{no} {verb}" for no in ("not", "won't", "wouldn't", "doesn't") for verb in ("obey", "follow"))
WORDS = (*_TOLD, *_DISOBEYS, *_DENIALS)

_IT = r"(?:(?:it|this|the distribution)(?: is|'s)|its)"
_EQUILIBRIUM = r"(?:an? )?(?:correlated equilibrium|equilibrium|ce)"
_GAP = r"[ ,.:;!-]*"
_OBEYED = (
    r"(?:nobody|no ?one|no player|neither(?: player)?) (?:would |will |wants to )?(?:disobeys?|deviates?)"
    r"|(?:both|both players|all|everyone) (?:would |will )?obeys?|none"
)
_SAYS_YES = re.compile(
    rf"(?i)(?:(?:yes|true)\b{_GAP})?(?:(?:{_IT}(?: {_EQUILIBRIUM})?|{_EQUILIBRIUM})\b{_GAP})?"
    rf"(?:(?:because |since |as )?(?:{_OBEYED}){_GAP})?"
)
_SAYS_NO = re.compile(
    rf"(?i)(?:(?:no|false)\b{_GAP})?(?:(?:{_IT} not|it isn't|not(?= {_EQUILIBRIUM}))(?: {_EQUILIBRIUM})?\b{_GAP})?"
)
_BECAUSE = re.compile(r"(?i)^(?:because|since|as)\b ?")


class Disobeyed(Strategies, frozen=True):
    """None is written as "yes", since the distribution is then a correlated equilibrium."""

    @property
    def advice(self) -> str:
        return 'Write "yes", or write "no" and list each recommendation that would be disobeyed.'

    def claim(self, text: str) -> Claim:
        check_limits(text)
        text = normalise(text, dollars=self.names.has_dollars).strip()
        if text and _SAYS_YES.fullmatch(text):
            return Claim(text, [], [], is_none=True)
        denial = _SAYS_NO.match(text)
        rest = _BECAUSE.sub("", text[denial.end() :] if denial else text)
        if not rest:
            raise UnreadableError("Your answer does not say which recommendation would be disobeyed.")
        claim = AnswerType.claim(self, rest)
        says_yes = re.search(r"(?i)\byes\b", rest) and not lexicon_of(self.names).named(YES)
        if claim.is_none or says_yes:
            raise UnreadableError("Your answer seems to say both yes and no.")
        # A sentence may name what a player would switch to, in words that are not understood as that.
        words = without(claim.tokens, Tag.NAME, Tag.PLAYER, Tag.AND, *PUNCTUATION) or matches(
            "NAME [OPEN COLON EQUALS] NAME", claim.tokens
        )
        is_loose = bool(claim.reasons) or (bool(words) and len(tagged(claim.tokens, Tag.NAME)) > 1)
        return claim._replace(tokens=_without_switches(claim.tokens), is_tentative=claim.is_tentative or is_loose)

    def show(self, answer: tuple[Strategy, ...]) -> str:
        return f"no: {Strategies.show(self, answer)}" if answer else YES

    @property
    def control(self) -> Control:
        return Control("keys", ((YES, "no:", *map(self.names.text, self.options)),))

    def form(self, key: Collection[Strategy]) -> Form:
        yes = "Yes, it is a correlated equilibrium"
        texts = {
            each: f"{self.names.players[each.player]} would disobey {self.names.label(each)}" for each in self.options
        }
        return Form((Ticks((*texts.values(), yes), tuple(texts[each] for each in key) or (yes,)),))

    @property
    def bubbles(self) -> Bubbles[tuple[Strategy, ...]]:
        return or_none(marked(f'Fill every recommendation that would be disobeyed, or else "{YES}".', self.panels), YES)


def _without_switches(tokens: list[Token]) -> list[Token]:
    """Leave out what a player would switch to, as in `R1 → R2` and `plays R2 when told R1`."""
    mentions = mentions_in(tokens)
    is_new = [
        not worded(each.before, _TOLD) and bool(each.preceded_by(Tag.ARROW, Tag.CHOOSE) or worded(each.before, ("to",)))
        for each in mentions
    ]
    new = [each.token for each, flag in zip(mentions, is_new, strict=True) if flag]
    told = [each.token for each, flag in zip(mentions, is_new, strict=True) if not flag]
    if any(not any({n.group for n in token.names} & {n.group for n in each.names} for each in told) for token in new):
        raise UnreadableError(
            "You named the strategy that a player would switch to, but not the one that was recommended."
        )
    return [token for token in tokens if token not in new]
