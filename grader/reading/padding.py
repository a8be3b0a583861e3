"""Words that add nothing to an answer: `clearly 4`, `21/2 on average`, `164 without insurance`.

They are left out only of an answer that cannot be read as it stands. Most are harmless only because of what the prompt
asks. For example, "more" adds nothing to a difference, but it would turn a profit into a difference.
"""

import re
from functools import lru_cache

from grader.reading.prompts import STARTS_A_PHRASE, asked_in, asking_sentence, head_of, phrases_in

_END = r"(?=\W*$)"
# Each of these may stand in any answer, and has the plain words that replace it.
_ANYWHERE = {
    "clearly|obviously|evidently|definitely|certainly|simply|indeed|of course|for sure|for certain": "",
    "in this (?:case|situation|problem)": "",
    rf"(?<=wins )(?:easily|overall|in the end)|(?<=survives )in the end|is the only one{_END}": "",
    "(?:comes?|works?|turns?) out (?:to be|to|as|at)|comes? to|amounts to|ends up being": "is",
    "(?:walks?|comes?) away with|takes? home": "gets",
    "i'd": "I would",
    "(?:s?he|they)'d": "they would",
}
# In a list of deletions or moves, these would say something about the order.
_BESIDE_AMOUNTS = "(?:in|at) the end|ultimately|eventually|immediately|right away|straight away"
# What the sentence that asks has to say, and the phrases which any amounts may then have beside them.
_FOR_AMOUNTS = {
    "expect|average|probabilit|chance|value of the game": "on average|in expectation",
    "equilibri": "(?:in|at) (?:the )?(?:nash )?equilibrium",
}
# What the clause that asks has to say, and the phrases which a single number may then have beside it.
_FOR_ONE_NUMBER = {
    "guarantee|maximin": r"(?:(?<=guarantee )|(?<=guarantees )|(?<=guaranteed )|(?<=gets ))at least",
    "guarantee|maximin|minimax|maxmin|minmax|security level": (
        r"guaranteed|(?:in the )?worst[ -]case|(?:no matter what|regardless of what|whatever)"
        r"(?: (?:the )?[a-z]+(?: player| \d)? (?:does|plays|chooses|picks))?"
    ),
    "minimax": r"(?:(?<=gets )|(?<=loses )|(?<=pays )|(?<=to ))(?:at most|no more than)",
    r"\b(?:smallest|lowest|least|minimum)\b(?! upper)": (
        rf"(?:must be|has to be|needs to be|needs?) at least|(?:is enough|suffices){_END}"
    ),
    r"\b(?:largest|highest|most|maximum)\b": r"(?:is |are )?willing to|(?<=pay )(?:up to|at most|no more than)",
    "how (?:much|many) (?:more|extra|larger|higher|greater|bigger)": (
        "extra|additional|more|higher|larger|greater|bigger|(?:better off|increases|rises|goes up)(?= by)"
    ),
    r"how (?:much|many) (?:less|fewer|lower|smaller)|by how much.* (?:fall|drop|decrease)\b": (
        "less|fewer|lower|smaller|(?:worse off|decreases|falls|goes down)(?= by)"
    ),
    r"^(?!.*total).*\beach ([a-z]+)": rf"(?:each|every|per) \1|(?:each|apiece){_END}",
    r"\btotal\b|\ball of\b|^(?!.*each)how many .* (?:are there|have)\?": f"overall|altogether|in total|in all{_END}",
    r"\bprice\b": "market(?= price)|charges|sells (?:for|at)|(?:per|a) (?:unit|item|ton|tonne)",
    "worth today|present value": "(?:in )?present value(?: terms)?|pv|today",
    "utility": "utils",
    r"\bnew\b": "becomes|changes to",
}
# A phrase that repeats the prompt may have these words or lack them.
_SLIGHT = "the|a|an|its|her|his|their|your|is|are|will|would|can|does|do|that|which|now"
_ASKING_LEAD = re.compile(r"^(?:(?:with|for|by|at) )?(?:what|which|how much|how many|find|give|compute|calculate)\b")
_EITHER_WAY = (("largest", "highest", "maximum", "max"), ("smallest", "lowest", "minimum", "min", "least"))
_REASON = re.compile(r"(?i)\b(?:because|since)\b")
_DENIAL = re.compile(r"(?i)\b(?:not|never|cannot)\b|n't")


def without_padding(text: str, prompt: str, *, has_amounts: bool, is_one: bool) -> str:
    """Leave the padding out of an answer, up to any "because". With `is_one` the answer is one number or one range.

    An answer with a denial stays as it is, since the denial may belong to the padding, as in `4, not guaranteed`.
    """
    end = reason.start() if (reason := _REASON.search(text)) else len(text)
    stated = text[:end].replace("’", "'")
    for pattern, plain in _padding(prompt, has_amounts, is_one):
        stated = pattern.sub(plain, stated)
    stated = re.sub(" +", " ", re.sub(r"(?<= )\( *\)", "", stated)).strip(" ,")
    return text if _DENIAL.search(stated) else f"{stated} {text[end:]}".strip()


@lru_cache(maxsize=256)
def _padding(prompt: str, has_amounts: bool, is_one: bool) -> list[tuple[re.Pattern[str], str]]:
    idle = []
    if is_one:
        cues = ((re.search(cue, asked_in(prompt)), phrases) for cue, phrases in _FOR_ONE_NUMBER.items())
        idle += [phrases.replace(r"\1", cue[1]) if cue.groups() else phrases for cue, phrases in cues if cue]
        idle += filter(None, map(_repeating, phrases_in(prompt)))
        idle += [f"^(?:the )?{whose}(?:'s)?" for whose in re.findall(r"([a-z]{3,})'s\b", head_of(prompt))[:1]]
    if has_amounts:
        idle += [phrases for cue, phrases in _FOR_AMOUNTS.items() if re.search(cue, asking_sentence(prompt))]
        idle.append(_BESIDE_AMOUNTS)
    plain = _ANYWHERE | dict.fromkeys(idle, "")
    return [(re.compile(rf"(?i)(?<![\w'])(?:{phrases})(?![\w'])"), words) for phrases, words in plain.items()]


def _repeating(phrase: str) -> str:
    """Give a pattern for a whole phrase of the prompt, so that `with insurance` does not pass for `without insurance`.

    Its verbs may change their endings, and a pronoun may stand for the subject after "does".
    """
    words = [word for word in _ASKING_LEAD.sub("", phrase).split() if not re.fullmatch(_SLIGHT, word)]
    is_empty = all(word in STARTS_A_PHRASE or len(word) < 3 for word in words)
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
    return "".join(pieces) + last
