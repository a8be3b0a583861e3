"""Refusing a reason that could hedge, contradict its answer, or add to it.

A reason has to speak of the game. Only one that starts with "because" may hold unknown words.
"""

import re
from dataclasses import dataclass
from itertools import pairwise

from grader.reading import cues
from grader.reading.errors import UnreadableError
from grader.reading.reasons import Grammar, Reason
from grader.reading.tokens import (
    PUNCTUATION,
    Tag,
    Token,
    Tokens,
    beginning,
    dropped,
    matches,
    pieces,
    tagged,
    without,
    worded,
)
from grader.reading.working import in_either_base, values_of, written
from inputs.phrasing import quoted

_DENYING = (Tag.NOT, Tag.NONE)
_DELETING = (Tag.DELETE, Tag.DOMINATED, Tag.DOMINATED_BY)
_PRAISING = (Tag.GOOD, Tag.DOMINATES, Tag.DOMINATES_IT)
_IDLE = (Tag.FILLER, Tag.QUALIFIER, Tag.ALSO, Tag.THEN, Tag.CHOOSE, Tag.BY, Tag.DASH, Tag.ARROW, *PUNCTUATION)
_EMPTY = (Tag.FILLER, Tag.COMMON, Tag.UNKNOWN, Tag.BECAUSE, Tag.NOT, *PUNCTUATION)

_OF_THE_GAME = "[TOPIC EXPLAINING GOOD BAD OWN NAME PLAYER RESULT PAYOFF EXTREME DOMINATES CHOOSE]"
_SUM = "^ [OPEN EQUALS BECAUSE] EQUALS? [GIVEN RIVAL OPEN] [GIVEN RIVAL OPEN CLOSE PLUS DASH SLASH TIMES OPERATOR]+ $"
_GOES_ON_CALCULATING = "^ [PUNCTUATION DASH]* [PLUS TIMES SLASH OPERATOR LESS GREATER] | ^ [PUNCTUATION DASH]+ AND"
# As in "4, 8, 12 is losing".
_GOES_ON_LISTING = "^ [COMMA ARROW] [PROSE THEN PLAYER CHOOSE]* RIVAL"
# A list of numbers stays in one clause.
_CLAUSE = """(?: [^COMMA STOP COLON AND BECAUSE]
    | (?<=[GIVEN RIVAL]) [COMMA AND] (?=[GIVEN RIVAL] (?:[COMMA AND CLOSE]|$)) )+"""
# The harmless places of a rival name: "beats A and C", and "A is eliminated".
_OBJECT = "[DOMINATES AGAINST BY POINTER] [BOTH FILLER]* (?:RIVAL AND?)+ (?! FILLER* [RIVAL OWN GOOD DOMINATES])"
_SUBJECT = "RIVAL (?: AND RIVAL ){0,9} [^GIVEN RIVAL OWN GOOD DOMINATES NOT COMMA STOP BECAUSE]{0,4}"
# As in "because Column prefers to fight".
_PREFERRED = "^ [^NOT NONE AGAINST]* GOOD FILLER* RIVAL"
# As in "the price is 90", where the price is asked for.
_AS_ASKED = "OWN [FILLER EQUALS WORKING]+ RIVAL CLOSE? $ | NAME [LESS GREATER OPERATOR]"
_OF_SOMETHING_ELSE = """[TOPIC NAME BOTH SYMBOL EXTREME COMPARISON] | (?: POINTER FILLER* | EXPLAINING ) RIVAL
    | RIVAL (?: EXPLAINING | FILLER* BAD | AGAINST RIVAL )"""
_DENIAL = """^ [GIVEN OWN PAYOFF]* (?: BAD | NOT (?: [GIVEN OWN RESULT GOOD] | $ ) | NONE [OWN RESULT] )
    | ^ OTHER [OWN GOOD] | RIVAL DOMINATES GIVEN | NOT GIVEN $"""


def check(reason: Reason, claim: Tokens, grammar: Grammar, is_blame: bool) -> bool:
    """Refuse a reason that does not plainly support `claim`. Tell whether it could still hold the answer meant.

    With `is_blame` the question asks for what is bad, such as dominated strategies or losing piles.
    """
    given = tagged(claim, grammar.subject)
    tokens = [token._replace(tag=_bearing(token, given, grammar, is_blame)) for token in reason.tokens]
    remark = _Remark(tokens, given, grammar, reason.is_announced)
    quote = quoted(" ".join(token.text for token in tokens))
    if grammar.is_numeric and matches(_SUM, tokens):
        if not _comes_to_the_answer(reason):
            raise UnreadableError(f"{quote} does not seem to lead to your final answer.")
        return False
    if grammar.is_numeric and reason.about and (count := _letters_listed(reason.tokens)):
        if count != reason.about.value:
            raise UnreadableError(f"{quote} does not seem to lead to your final answer.")
        return False
    if not reason.about and remark.is_working():
        return True
    if remark.affirms_what_is_denied() or not remark.is_plain():
        raise UnreadableError(f"{quote} could not be understood as part of your answer or as a reason for it.")
    if remark.offers_more() or remark.changes_the_number() or remark.denies():
        raise UnreadableError(f"{quote} seems to contradict your answer, or to add something to it.")
    return not reason.about or remark.could_hold_the_answer()


def _comes_to_the_answer(reason: Reason) -> bool:
    """Work out the sum in `15 (90 - 75)`."""
    inside = reason.tokens[1:-1] if reason.tokens[0].tag is Tag.OPEN else reason.tokens[1:]
    values = values_of(without(inside, Tag.EQUALS), bool(worded(inside, cues.XOR)))
    return reason.about is not None and any(written(reason.about).stands_for(value, 1) for value in values)


def _letters_listed(tokens: Tokens) -> int:
    """Count the strategies in `2 (A and B)`. Give 0 if the reason is no such list."""
    items = without(tokens, *PUNCTUATION, Tag.AND, Tag.DASH)
    return len(items) if len(items) > 1 and all(re.fullmatch("[A-Z]+", item.text) for item in items) else 0


def _bearing(token: Token, given: Tokens, grammar: Grammar, is_blame: bool) -> Tag:
    """Give a token's tag in a reason, where GOOD speaks for what is named, BAD against it, and RIVAL is not it."""
    tag = token.sense if token.sense is not None and token.sense in (Tag.NUMBER, *_DENYING) else token.tag
    if token.word == "one":
        return Tag.FILLER
    if token.word.startswith(cues.METHODS):
        return Tag.EXPLAINING
    if tag is grammar.subject is Tag.NUMBER:
        return Tag.GIVEN if any(written(token).stands_for(each.value, 1) for each in given) else Tag.RIVAL
    if tag is grammar.subject:
        return Tag.GIVEN if any({*each.names} & {*token.names} for each in given) else Tag.RIVAL
    if tag is Tag.SYMBOL and grammar.is_list and not grammar.is_numeric:
        return Tag.RIVAL
    if token.word == "opponent" and tag is Tag.EXPLAINING:
        return Tag.OTHER
    if tag is not Tag.NAME and (token.word in cues.POINTERS or (token.word == "after" and grammar.is_list)):
        return Tag.POINTER
    # Neither a deletion nor a small payoff speaks against a number.
    if tag in _DELETING and grammar.is_numeric:
        return Tag.EXPLAINING
    if tag is Tag.BAD and token.word in cues.SMALL and (grammar.is_numeric or grammar.in_pairs):
        return Tag.COMMON
    if tag in (Tag.BAD, Tag.LOSES, *_DELETING):
        return Tag.GOOD if is_blame and token.word not in cues.WRONG else Tag.BAD
    return Tag.BAD if is_blame and (tag in _PRAISING or token.word in ("best", "wins")) else tag


@dataclass
class _Remark:
    """A reason whose `tokens` are tagged by their bearing on the answer. That consists of the `given` tokens."""

    tokens: list[Token]
    given: list[Token]
    grammar: Grammar
    is_announced: bool

    def has(self, *tags: Tag) -> bool:
        return bool(tagged(self.tokens, *tags))

    def says(self, phrases: tuple[str, ...]) -> bool:
        text = " ".join(token.word for token in without(self.tokens, Tag.GIVEN))
        return any(f" {phrase}" in f" {text}" for phrase in phrases)

    @property
    def is_about_none(self) -> bool:
        return all(token.sense in _DENYING for token in self.given)

    def is_working(self) -> bool:
        """As in `3q = 1, so`."""
        has_numbers = self.grammar.is_numeric and len(tagged(self.tokens, Tag.GIVEN, Tag.RIVAL, Tag.WORKING)) > 1
        return has_numbers and self.tokens[-1].word in cues.SO and not self.has(Tag.UNKNOWN)

    def affirms_what_is_denied(self) -> bool:
        """As in `none, because there is a saddle point`."""
        tags = {token.tag for token in self.tokens} - {Tag.BECAUSE}
        return self.is_about_none and tags <= self.grammar.tags.difference(_DENYING)

    def is_plain(self) -> bool:
        """Tell whether it speaks of the game, in words that leave no room for a hedge."""
        known = [token for (token,) in pieces(_OF_THE_GAME, self.tokens) if token.word not in cues.VAGUE]
        if self.is_announced and worded(self.tokens, cues.FIRST_PERSON):
            return bool(without(known, Tag.CHOOSE))  # unlike "because I had to pick one"
        if self.is_announced:
            return bool(without(self.tokens, *_EMPTY))  # unlike "because it sounds right"
        if self.has(Tag.UNKNOWN) or worded(self.tokens, cues.CAVEATS) or matches(_GOES_ON_CALCULATING, self.tokens):
            return False
        return bool(known) or any(token.text[-1].isdigit() for token in tagged(self.tokens, Tag.NUMBER, Tag.RIVAL))

    def could_hold_the_answer(self) -> bool:
        """Tell whether a person should see it before the answer loses marks."""
        # Among deletions, another name is a dominator.
        items = (Tag.NAME, Tag.GIVEN) if Tag.DOMINATED in self.grammar.tags else (Tag.NAME, Tag.GIVEN, Tag.RIVAL)
        if self.grammar.is_list and self.has(*items):
            return True
        return not self.is_announced and self.has(Tag.RIVAL, Tag.NAME, Tag.PLAYER)

    def offers_more(self) -> bool:
        """Tell whether it could give another answer, or another item of a list."""
        grammar = self.grammar
        words = without(self.tokens, Tag.GIVEN, Tag.RIVAL, Tag.NAME)
        offers = bool(tagged(words, Tag.ALSO) or worded(words, cues.CAVEATS) or beginning(words, cues.OFFERING))
        if grammar.in_pairs and (worded(words, cues.PLACES) or self._names_another_pair()):
            return True
        if not self.has(Tag.RIVAL):
            return offers and grammar.is_numeric and bool(matches("NAME | GIVEN COMMA GIVEN", self.tokens))
        if grammar.is_list and matches(_GOES_ON_LISTING, self.tokens):
            return True
        if grammar.in_pairs:
            return (offers and not self.is_announced) or bool(matches(_PREFERRED, self.tokens))
        if grammar.is_numeric:
            return offers or any(map(self._states_a_number, pieces(_CLAUSE, self.tokens)))
        return offers or self.says(cues.UNSTOPPABLE) or self._names_a_rival()

    def _names_another_pair(self) -> bool:
        own = {(a.names, b.names) for a, b in pairwise(self.given)}
        words = without(self.tokens, *PUNCTUATION, Tag.DASH, Tag.SLASH, Tag.AND)
        pairs = pieces("[GIVEN RIVAL]{2}", [token for token in words if token.word != "with"])
        return any((a.names, b.names) not in own for a, b in pairs)

    def _names_a_rival(self) -> bool:
        """Tell whether another name stands anywhere but where it is beaten, dismissed or given its count."""
        harmless = [_OBJECT, f"{_SUBJECT} (?: BAD | NONE | NOT (?! FILLER* BAD) )"]
        if not self.grammar.is_list:
            harmless.append(f"{_SUBJECT} NUMBER")
        elif self.is_announced:
            harmless.append(f"(?<![COMMA AND THEN NUMBER]) {_SUBJECT} NUMBER")  # later on, it could be the next item
        # A cycle is the reason why there is no winner.
        wins = pieces("RIVAL DOMINATES RIVAL", self.tokens)
        if not self.given and {winner.names for winner, _, _ in wins} == {loser.names for _, _, loser in wins}:
            harmless.append("RIVAL DOMINATES RIVAL")
        return bool(tagged(dropped("|".join(harmless), self.tokens), Tag.RIVAL))

    def _states_a_number(self, clause: Tokens) -> bool:
        """Tell whether a clause has another number, and does not show that to be the number of something else."""
        if not (rivals := tagged(clause, Tag.RIVAL)):
            return False
        following = clause[clause.index(rivals[0]) + 1 :]
        if worded(following[:1], cues.CONDITIONS) or matches(_AS_ASKED, clause):
            return True
        return not (matches(_OF_SOMETHING_ELSE, clause) or beginning(clause, cues.COUNTING))

    def changes_the_number(self) -> bool:
        """As in `65 (hours)` and `11 to the cutter`."""
        words = without(self.tokens, *_IDLE, Tag.FOR, Tag.PAYOFF, Tag.OWN, Tag.NAME)
        is_bare = self.grammar.is_numeric and len(words) <= 2 and not (self.is_announced or self.has(Tag.RIVAL))
        return is_bare and bool(beginning(words, cues.SIDES + cues.MEASURES))

    def denies(self) -> bool:
        """Tell whether it speaks against the answer itself."""
        if self.is_about_none:
            return False
        numbers = tagged(self.tokens, Tag.GIVEN, Tag.RIVAL) if self.grammar.is_numeric else []
        values = {token.value for token in self.given}
        if self.says(("binary", "base 2")):
            return not all(values & in_either_base(number) for number in numbers)
        if self.says(("multiples",)) and len(numbers) == 1 and numbers[0].value:
            return any(value % numbers[0].value for value in values)
        if not self.has(*_DENYING) and (self._is_left() or self._does_not_lead() or self._praises_a_deletion()):
            return True
        return any(matches(_DENIAL, without(clause, *_IDLE)) for clause in pieces(_CLAUSE, self.tokens))

    def _praises_a_deletion(self) -> bool:
        """As in `C2, because it gives the highest payoff`."""
        return Tag.DOMINATED in self.grammar.tags and not self.has(Tag.RIVAL) and self.says(cues.BEST)

    def _is_left(self) -> bool:
        """As in `(R1, C1), because Row would deviate`."""
        return self.grammar.in_pairs and self.says(cues.LEAVING)

    def _does_not_lead(self) -> bool:
        """As in `B (a tie)`, `B, which comes second` and `switch (it is 50/50)`."""
        if self.grammar.is_numeric or self.grammar.is_list:
            return False
        words = without(self.tokens, Tag.GIVEN, *PUNCTUATION)
        ranks = [token for token, after in pairwise(words) if after.word == "place"] + words[-1:]
        tallies = pieces("NUMBER [DASH AGAINST] NUMBER", self.tokens)
        is_level = any(a.value == b.value for a, _, b in tallies) or self.says(cues.LEVEL)
        return is_level or bool(worded(ranks, ("second", "last")) or worded(words, ("tie", "tied")))
