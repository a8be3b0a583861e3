"""Words that add nothing to an answer: `clearly 4`, `21/2 on average`, `164 without insurance`.

They are left out only of an answer that cannot be read as it stands. Most are harmless only because of what the prompt
asks. For example, "on average" adds nothing to an expected payoff, but it would change a guaranteed one.
"""

import re
from functools import lru_cache
from itertools import pairwise

from grader.reading.prompts import STARTS_A_PHRASE, asked_in, asking_sentence, head_of, phrases_in

_END = r"(?=\W*$)"
# Each of these may stand in any answer, and has the plain words that replace it.
_ANYWHERE = {
    "clearly|obviously|evidently|definitely|certainly|simply|indeed|of course": "",
    "in this (?:case|situation|problem)": "",
    "(?<=wins )(?:easily|overall|in the end)|(?<=survives )in the end": "",
    "(?:comes?|works?|turns?) out to be": "is",
    "i'd": "I would",
    "(?:s?he|they)'d": "they would",
}
# In a move or a list of deletions, these could say where something leads.
_BEFORE_AMOUNTS = {"(?:comes?|works?|turns?) out (?:to|as|at)|comes? to|amounts to|ends up being": "is"}
# What the sentence that asks has to say, and the phrases which any amounts may then have beside them.
_FOR_AMOUNTS = {
    "expect|average|probabilit|chance|value of the game": "on average|in expectation",
    "equilibri": "(?:in|at) (?:the )?(?:nash )?equilibrium",
}
# These start the name of the amount that is wanted. A word such as "highest" may also describe something else.
_WANTED = r"\b(?:what|which|find|give|compute|calculate)(?: is| will be)?(?: the| her| his| its| [\w ]+['’]s)?"
# What the clause that asks has to say, and the phrases which a single number may then have beside it.
_FOR_ONE_NUMBER = {
    r"\bcan (?:\w+ ){0,3}guarantee|maximin": (
        r"(?:(?<=guarantee )|(?<=guarantees )|(?<=guaranteed ))at least|guaranteed|(?:in the )?worst[ -]case"
    ),
    rf"{_WANTED} (?:smallest|lowest|least|minimum)\b(?! upper)": (
        rf"(?:must be|has to be|needs to be|needs?) at least|(?:is enough|suffices){_END}"
    ),
    rf"{_WANTED} (?:largest|highest|most|maximum)\b.*\b(?:pay|premium|price|fee)\b": (
        "(?:is |are )?willing to(?= pay)|(?<=pay )(?:up to|at most|no more than)"
    ),
    r"^(?!.*total).*\beach ([a-z]+)": rf"(?:each|every|per) \1|(?:each|apiece){_END}",
    r"\btotal\b|\ball of\b|^(?!.*each)how many .* (?:are there|have)\?": f"overall|altogether|in total|in all{_END}",
    rf"{_WANTED}(?: new| market| equilibrium)? price\b": (
        "market(?= price)|charges|sells (?:for|at)|(?:per|a) (?:unit|item|ton|tonne)"
    ),
    "worth today|present value": "(?:in )?present value(?: terms)?|pv|today",
    "utility": "utils",
}
# A phrase that repeats the prompt may have these words or lack them.
_SLIGHT = "the|a|an|its|her|his|their|your|is|are|will|would|can|does|do|that|which|now"
_LINKING = "she|he|it|they|my|and|of|at|with|for|if|when"
_ASKING_LEAD = re.compile(r"^(?:(?:with|for|by|at) )?(?:what|which|how much|how many|find|give|compute|calculate)\b")
_EITHER_WAY = (("largest", "highest", "maximum", "max"), ("smallest", "lowest", "minimum", "min", "least"))
_REASON = re.compile(r"(?i)\b(?:because|since)\b")
_COMPARES = re.compile(r" (?:than|instead of|compared) |by how m|how (?:much|many) (?:more|less|extra|[a-z]+er)\b")
_WORD = re.compile(r"[^\W\d_]{2,}")
# This stands where padding was, until it is clear that the rest means the same without it.
_GAP = "\0"
_NEEDS_ITS_PADDING = re.compile(
    rf"""\b(?:not|never|cannot)\b | n't                                 # 4, not guaranteed
    | \b(?:no|none|nothing|neither|nobody)\b[^,;:{_GAP}]{{0,80}}{_GAP}    # no obviously pure one
    | (?:\d|\b[^\W\d])[ ()]*{_GAP}[ (){_GAP}]*(?:[\d/*^+-]|\.\d)         # 4 on average 1/2
    | (?:-\ ?{_GAP}|{_GAP}-|{_GAP}\ -\ )\ ?\d                            # after the fee - 3
    """,
    re.IGNORECASE | re.VERBOSE,
)


def without_padding(text: str, prompt: str, *, has_amounts: bool, is_one: bool) -> str:
    """Leave the padding out of an answer, up to any "because". With `is_one` the answer is one number or one range.

    The answer stays as it is if a denial may belong to the padding, or if the padding keeps two symbols apart.
    Padding that depends on the prompt is left out only if the answer has no other words than those of the question.
    """
    end = reason.start() if (reason := _REASON.search(text)) else len(text)
    stated = text[:end].replace("’", "'")
    for phrases, plain in (_ANYWHERE | (_BEFORE_AMOUNTS if has_amounts else {})).items():
        stated = _whole(phrases).sub(plain or _GAP, stated)
    shorter = stated
    for pattern in _padding(prompt, has_amounts, is_one):
        shorter = pattern.sub(_GAP, shorter)
    if _stems(shorter) <= _stems(f"{asking_sentence(prompt)} {_SLIGHT} {_LINKING}"):
        stated = shorter
    if _NEEDS_ITS_PADDING.search(stated := re.sub(" +", " ", stated)):
        return text
    stated = re.sub(" +", " ", re.sub(r"(?<= )\( *\)", "", stated.replace(_GAP, ""))).strip(" ,")
    return f"{stated} {text[end:]}".strip()


def _stems(text: str) -> set[str]:
    return {word.removesuffix("s") for word in _WORD.findall(text.casefold())}


def _whole(phrases: str) -> re.Pattern[str]:
    return re.compile(rf"(?i)(?<![\w'])(?:{phrases})(?![\w'])")


@lru_cache(maxsize=256)
def _padding(prompt: str, has_amounts: bool, is_one: bool) -> list[re.Pattern[str]]:
    """Give the padding that the prompt allows.

    A comparison allows none, since a phrase such as "in equilibrium" would turn the difference into one of the amounts.
    """
    if _COMPARES.search(asking_sentence(prompt)):
        return []
    idle = []
    if is_one:
        cues = ((re.search(cue, asked_in(prompt)), phrases) for cue, phrases in _FOR_ONE_NUMBER.items())
        idle += [phrases.replace(r"\1", cue[1]) if cue.groups() else phrases for cue, phrases in cues if cue]
        # "The largest payoff" means something else without "that Row can guarantee".
        whole = (each for each, after in pairwise([*phrases_in(prompt), ""]) if not after.startswith("that "))
        idle += filter(None, map(_repeating, whole))
        idle += [f"^(?:the )?{whose}(?:'s)?" for whose in re.findall(r"([a-z]{3,})'s\b", head_of(prompt))[:1]]
    if has_amounts:
        idle += [phrases for cue, phrases in _FOR_AMOUNTS.items() if re.search(cue, asking_sentence(prompt))]
    return list(map(_whole, idle))


def _is_a_case(phrase: str) -> bool:
    """Tell whether a phrase says in which case the amount is wanted, as `with that bonus` does."""
    first = _ASKING_LEAD.sub("", phrase).partition(" ")[0]
    return first in STARTS_A_PHRASE and not re.fullmatch(f"{_SLIGHT}|who", first)


def _repeating(phrase: str) -> str:
    """Give a pattern for a whole phrase of the prompt, so that `with insurance` does not pass for `without insurance`.

    Its verbs may change their endings, and a pronoun may stand for the subject after "does".
    """
    words = [word for word in _ASKING_LEAD.sub("", phrase).split() if not re.fullmatch(_SLIGHT, word)]
    is_empty = all(word in (*STARTS_A_PHRASE, "least", "most") or len(word) < 3 for word in words)
    if is_empty or not all(re.fullmatch(r"[\w'-]+", word) for word in words):
        return ""
    gap = f" (?:(?:{_SLIGHT}) )*"
    *first, last = (re.escape(word) + ("(?:e?s)?" if word.isalpha() else "") for word in words)
    pieces = [piece + gap for piece in first]
    if pieces and phrase.startswith(("does ", "do ")):
        pieces[0] = f"(?:{first[0]}|she|he|it|they){gap}"
    for n, word in enumerate(words[:-1]):
        if same := next((each for each in _EITHER_WAY if word in each), (word,) if word in ("expected", "new") else ()):
            pieces[n] = f"(?:(?:{'|'.join(same)}) )?"
    # In `with a bonus of 4`, the number is the bonus.
    return "".join(pieces) + last + (r"(?! (?:of )?[-£$€]?\d)" if _is_a_case(phrase) else "")
