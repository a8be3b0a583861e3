"""Refusing a reason that could hedge, contradict its answer, or add to it.

Only a reason may hold unknown words. Unless it starts with "because", it has to speak of the game, in more
words than are unknown, and with any unknown word it may not mention another possible answer.
"""

import re
from itertools import pairwise

from grader.reading.errors import UnreadableError
from grader.reading.reasons import CAVEATS, SIZES, SO, WRONG, Grammar, Reason
from grader.reading.tokens import (
    ONLY_IN_REASONS,
    PUNCTUATION,
    Tag,
    Token,
    Tokens,
    dropped,
    matches,
    pieces,
    tagged,
    without,
    worded,
)
from grader.reading.working import values_of, written
from inputs.phrasing import quoted

_POINTERS = {"than", "over", "of", "out of", "from", "instead of", "rather than", "compared to", "compared with"}
_DENYING = (Tag.NOT, Tag.NONE)
_BLAMING = (Tag.DELETE, Tag.DOMINATED, Tag.DOMINATED_BY)
_OF_THE_GAME = "[TOPIC EXPLAINING GOOD BAD OWN NAME PLAYER RESULT PAYOFF EXTREME DOMINATES CHOOSE]"
# Beside another possible answer, these could offer it.
_OFFERING = re.compile("answer|really|correct|true|right|good|work|accept|else|mean|change|equal|same|tie|close|like")
# These show what a number is the number of.
_COUNTING = re.compile(
    "total|sum|nim|period|ratio|halves|multiple|whole|proper|divis|average|mod|binary|base|worth|left|opponent"
)
_METHODS = re.compile("dominance|domination|elimination|deletion|zero.sum|nash|strateg|multiple|iesds")
_SUM = "^ [OPEN EQUALS BECAUSE] EQUALS? [GIVEN RIVAL OPEN] [GIVEN RIVAL OPEN CLOSE PLUS DASH SLASH TIMES OPERATOR]+ $"
# A list of numbers stays in one clause.
_CLAUSE = """(?: [^COMMA STOP COLON AND BECAUSE]
    | (?<=[GIVEN RIVAL]) [COMMA AND] (?=[GIVEN RIVAL] (?:[COMMA AND CLOSE]|$)) )+"""
# The harmless places of a rival name: "beats A and C", and "A is eliminated".
_OBJECT = "[DOMINATES AGAINST BY POINTER] [BOTH FILLER]* (?:RIVAL AND?)+ (?! FILLER* [RIVAL OWN GOOD DOMINATES])"
_SUBJECT = "RIVAL (?: AND RIVAL ){0,9} [^GIVEN RIVAL OWN GOOD DOMINATES NOT COMMA STOP]{0,4}"
_SOMETHING_ELSE = """[TOPIC NAME BOTH SYMBOL EXTREME COMPARISON] | (?: POINTER FILLER* | EXPLAINING ) RIVAL
    | RIVAL (?: EXPLAINING | FILLER* BAD | AGAINST RIVAL )"""
_DENIAL = """^ [GIVEN OWN PAYOFF]* (?: BAD | NOT (?: [GIVEN OWN RESULT GOOD] | $ ) | NONE [OWN RESULT] )
    | ^ OTHER [OWN GOOD] | RIVAL DOMINATES GIVEN | NOT GIVEN $"""


def check(reason: Reason, claim: Tokens, grammar: Grammar, is_blame: bool) -> bool:
    """Refuse a reason that does not plainly support `claim`. Tell whether it could still hold the answer meant.

    With `is_blame` the question asks for what is bad, such as dominated strategies or losing piles.
    """
    given = tagged(claim, grammar.subject)
    tokens = [_in_a_reason(token, given, grammar, is_blame) for token in reason.tokens]
    quote = quoted(" ".join(token.text for token in tokens))
    if grammar.subject is Tag.NUMBER and matches(_SUM, tokens):
        working = without(reason.tokens[1 : -1 if tokens[0].tag is Tag.OPEN else None], Tag.EQUALS)
        values = values_of(working, bool(worded(working, ("xor", "⊕"))))
        if reason.about and any(written(reason.about).stands_for(value, 1) for value in values):
            return False
        raise UnreadableError(f"{quote} does not seem to come to the answer.")
    is_working = grammar.subject is Tag.NUMBER and not reason.about and tokens[-1].word in SO
    if is_working and len(tagged(tokens, Tag.GIVEN, Tag.RIVAL, Tag.WORKING)) > 1 and not tagged(tokens, Tag.UNKNOWN):
        return True
    is_none = all(token.sense in _DENYING for token in given)
    # As in "none, because there is a saddle point".
    affirms = is_none and all(t.tag in grammar.tags and t.tag not in _DENYING for t in without(tokens, Tag.BECAUSE))
    if affirms or not (reason.is_announced or _is_plain(tokens, grammar)):
        raise UnreadableError(f"{quote} could not be read as a reason.")
    if _offers(tokens, given, reason.is_announced, grammar) or (not is_none and _denies(tokens, given, grammar)):
        raise UnreadableError(f"{quote} seems not to agree with the answer, or to add to it.")
    if not reason.about or (grammar.is_list and tagged(tokens, Tag.NAME, Tag.GIVEN)):
        return True
    return not reason.is_announced and bool(tagged(tokens, Tag.RIVAL, Tag.UNKNOWN, Tag.NAME, Tag.PLAYER))


def _in_a_reason(token: Token, given: Tokens, grammar: Grammar, is_blame: bool) -> Token:
    """Tag a token by its bearing on the answer."""
    tag = token.sense if token.sense is not None and token.sense in (Tag.NUMBER, *_DENYING) else token.tag
    is_numeric = grammar.subject is Tag.NUMBER
    if token.word == "one" or _METHODS.match(token.word):
        tag = Tag.FILLER if token.word == "one" else Tag.EXPLAINING
    elif tag is grammar.subject:
        fits = (written(token).stands_for(t.value, 1) if is_numeric else {*t.names} & {*token.names} for t in given)
        tag = Tag.GIVEN if any(fits) else Tag.RIVAL
    elif tag is Tag.SYMBOL and grammar.is_list and not is_numeric:
        tag = Tag.RIVAL
    elif token.word == "opponent" and tag is Tag.EXPLAINING:
        tag = Tag.OTHER
    elif tag is not Tag.NAME and (token.word in _POINTERS or (token.word == "after" and grammar.is_list)):
        tag = Tag.POINTER
    elif (tag in _BLAMING and is_numeric) or (
        tag is Tag.BAD and token.word in SIZES and (is_numeric or grammar.in_pairs)
    ):
        tag = Tag.COMMON if tag is Tag.BAD else Tag.EXPLAINING
    elif tag in (Tag.BAD, Tag.LOSES, *_BLAMING):
        tag = Tag.GOOD if is_blame and token.word not in WRONG else Tag.BAD
    elif is_blame and (tag in (Tag.GOOD, Tag.DOMINATES, Tag.DOMINATES_IT) or token.word in ("best", "wins")):
        tag = Tag.BAD
    return token._replace(tag=tag)


def _is_plain(tokens: Tokens, grammar: Grammar) -> bool:
    """Tell whether it speaks of the game, in words that leave no room for a hedge."""
    adds = "^ [PUNCTUATION DASH]* [PLUS TIMES SLASH OPERATOR LESS GREATER] | ^ [PUNCTUATION DASH]+ AND"
    if worded(tokens, CAVEATS) or matches(adds, tokens):
        return False
    known = [token for (token,) in pieces(_OF_THE_GAME, tokens) if token.word not in ("time", "chance", "say")]
    if unknown := tagged(tokens, Tag.UNKNOWN):
        is_odd = any(not re.fullmatch(r"(?!un|in|im|non|anti|dis)[a-z]+", token.word) for token in unknown)
        return len(known) > len(unknown) and not is_odd and not tagged(tokens, Tag.RIVAL)
    has_symbols = grammar.subject is Tag.NUMBER and len(tagged(tokens, Tag.SYMBOL)) > 1
    has_figures = any(token.text[-1].isdigit() for token in tagged(tokens, Tag.NUMBER, Tag.RIVAL))
    return bool(known) or has_symbols or has_figures


def _offers(tokens: Tokens, given: Tokens, is_announced: bool, grammar: Grammar) -> bool:
    """Tell whether it could give another answer, or another item of a list."""
    if grammar.in_pairs:
        own = {(a.names, b.names) for a, b in pairwise(given)}
        pairs = pieces("[GIVEN RIVAL]{2}", without(tokens, *PUNCTUATION, Tag.DASH, Tag.SLASH, Tag.AND))
        if any((a.names, b.names) not in own for a, b in pairs):
            return True
    words = without(tokens, Tag.GIVEN, Tag.RIVAL, Tag.NAME)
    offers = any(t.tag is Tag.ALSO or t.word in CAVEATS or _OFFERING.match(t.word) for t in words)
    if not tagged(tokens, Tag.RIVAL):
        return offers and grammar.subject is Tag.NUMBER and bool(matches("NAME | GIVEN COMMA GIVEN", tokens))
    # As in "4, 8, 12 is losing".
    goes_on = grammar.is_list and matches("^ [COMMA ARROW] [PROSE THEN PLAYER CHOOSE]* RIVAL", tokens)
    if goes_on or (offers and not (grammar.in_pairs and is_announced)):
        return True
    if grammar.subject is Tag.NUMBER:
        return any(_states_a_number(clause, is_announced) for clause in pieces(_CLAUSE, tokens))
    counts = "| NUMBER" if is_announced or not grammar.is_list else ""
    # A cycle is the reason why there is no winner.
    cycles = "" if given else "| RIVAL DOMINATES RIVAL"
    harmless = f"{_OBJECT} | {_SUBJECT} (?: BAD | NONE | NOT (?! FILLER* BAD) {counts}) {cycles}"
    return not grammar.in_pairs and bool(tagged(dropped(harmless, tokens), Tag.RIVAL))


def _states_a_number(clause: Tokens, is_announced: bool) -> bool:
    """Tell whether a clause has another number, and does not show that to be the number of something else."""
    if not (rivals := tagged(clause, Tag.RIVAL)):
        return False
    # As in "80 with the new road", and "the price is 90" where the price is asked for.
    is_conditional = worded(clause[clause.index(rivals[0]) + 1 :][:1], ("with", "without", "for", "under", "counting"))
    if is_conditional or matches("OWN [FILLER EQUALS WORKING]+ RIVAL CLOSE? $ | NAME [LESS GREATER OPERATOR]", clause):
        return True
    is_explained = is_announced and tagged(clause, *ONLY_IN_REASONS, Tag.UNKNOWN)
    return not (is_explained or matches(_SOMETHING_ELSE, clause) or any(_COUNTING.match(t.word) for t in clause))


def _denies(tokens: Tokens, given: Tokens, grammar: Grammar) -> bool:
    """Tell whether it speaks against the answer itself."""
    numbers = tagged(tokens, Tag.GIVEN, Tag.RIVAL) if grammar.subject is Tag.NUMBER else []
    values, text = {token.value for token in given}, " ".join(t.word for t in without(tokens, Tag.GIVEN))
    if "binary" in text or "base 2" in text:
        return not all(n.value in values or (set(n.text) <= {"0", "1"} and int(n.text, 2) in values) for n in numbers)
    if "multiples" in text and len(numbers) == 1 and numbers[0].value:
        return any(value % numbers[0].value for value in values)
    leaves = grammar.in_pairs and re.search("(?:would|will|can|to) (?:deviate|switch)|deviat[ei][so]|switches", text)
    is_one_name = grammar.subject is Tag.NAME and not grammar.is_list
    trails = is_one_name and re.search(r"\b(?:tied?|(?:second|last)(?: place|\W*$))(?!\w)", text)
    if (leaves or trails) and not tagged(tokens, *_DENYING):
        return True
    idle = (Tag.FILLER, Tag.QUALIFIER, Tag.ALSO, Tag.THEN, Tag.CHOOSE, Tag.BY, Tag.DASH, Tag.ARROW, *PUNCTUATION)
    return any(matches(_DENIAL, without(clause, *idle)) for clause in pieces(_CLAUSE, tokens))
