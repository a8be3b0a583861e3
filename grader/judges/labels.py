"""Whether the words beside a right number fit what its prompt asks for. `45 tonnes` is not a price."""

import re

from grader.judges.asides import without_reasons
from grader.reading.cues import FALLING, RISING
from grader.reading.errors import UnreadableError
from grader.reading.prompts import asked_in, asking_sentence, head_of
from grader.reading.tokens import Tag
from grader.reading.units import CURRENCIES, SCALES
from grader.reading.vocabulary import GLOSSARY, all_stems
from inputs.phrasing import quoted

# For each kind of amount: the nouns that name it, and the letters that may stand for it.
_KINDS = {
    "quantity": ("quantity output", "q x y"),
    "price": ("price payment fee premium tax fine bid offer revenue", "b x y"),
    "cost": ("cost", "x y"),
    "wage": ("wage salary", "w x y"),
    "bonus": ("bonus", "b x y"),
    "prize": ("prize", "w x y"),
    "profit": ("profit surplus payoff utility gain welfare earnings revenue", "π b eu"),
    "welfare": ("welfare surplus", "w"),
    "wealth": ("wealth equivalent", "w ce x y"),
    "chance": ("probability chance share fraction proportion", "q π b w x y"),
    "patience": ("delta δ discount", "x"),
    "interest": ("interest", "x"),
    "place": ("spot", "x"),
}
_MONEY = rf"[£$€¥]|\b(?:{CURRENCIES}|coins?|chips?|tokens?|cents?|{'|'.join(SCALES)})"
_PERIOD = r"(?:year|period|round)\b"
_NUMBER = r"-?[£$€]?\d[\d./,]*"
_LINK = r"(?: ?(?:of|is|was|will be|would be|equals|[=:]))*"
_LABEL = re.compile(rf"^(?P<lead>[^\d+*/×-]*?)\b(?P<noun>[^\W\d]+)\*?(?P<link>{_LINK}) ?{_NUMBER}")
_UNIT = re.compile(rf"^\D*{_NUMBER} (?:more |fewer |extra )?(?P<noun>[a-z]+s|children|people)\W*$")
# As in "the price that she pays is 28". Its name ends where a phrase starts to describe it.
_SUBJECT = re.compile(
    r"^(?:the|an?|her|his|its|their|your|\w+'s) (?P<name>[a-z' -]{1,40}?)"
    r"(?: (?:of|in|for|that|at|to|on|with|after|when|from)\b[^\d=]{0,120}?)?"
    r" (?:is|are|was|(?:will|would|must) be|equals)\b[^\d=]{0,12}=? ?\W?\d"
)
_ASKS_FOR_A_CHANGE = re.compile(r"by how much|how (?:much|many) (?:more|less|fewer|[a-z]+er)\b")
_ANY_AMOUNT = ("answer", "result", "solution", "equilibrium", "amount", "outcome")
# What a prompt asks for, and the other names that a subject may give it.
_ALSO_CALLED = (
    ("value|maximin|minimax", "payoff score level best"),
    (_ASKS_FOR_A_CHANGE.pattern, "difference change gain increase decrease"),
)
_QUALIFIES = re.compile(r"\b(?:at|per|after|before|with|without|minus|plus|less|net|of|in|for|to)\b")
# These are no numbers of things, though a payoff may be one of the `_SCORES`.
_SCORES = ("points", "years", "votes", "seats", "customers", "units")
_NEVER_COUNTED = re.compile(
    r"\b(?:price|profits?|revenue|surplus|premium|wage|bonus|fee|spot|which round|payoff)\b(?!-| max)"
)
_MOVES = "|".join((*RISING, *FALLING))
_ASKS_FOR_A_LEVEL = re.compile(
    r"^(?!.*\b(?:more|less|fewer|extra|differ|chang|sav|gain|los[se]|effect|improv|reduc|rais|add|worth|by how"
    rf"|by what|{_MOVES}))(?!.*how \w+ \w+er\b)"
)
_SAYS_A_CHANGE = re.compile(
    rf"\b(?:{_MOVES}|more|less|fewer|larger|greater|bigger|smaller|extra|additional|differ|chang|gain|lost|by)|-"
)
_OPPOSITES = {"before": "after", "after": "before", "with": "without", "without": "with"}
_LARGEST, _SMALLEST = r"\b(?:largest|highest|max(?:imum)?)\b", r"\b(?:smallest|lowest|min(?:imum)?)\b"
_DENIAL = r"\b(?:nobody|no one|no|none|neither|not|never)\b|n't"
_NO_PRICE = "(?:her|his) value|cost per unit|margin|markup|firms? sells?"
_GAINS = r"^(?!.* (?:pay|give)s?\b).*\b(?:profits?|surplus|payoff|gain|get|is (?:\w+ ){1,2}paid)\b"
# What the clause that asks says, what it must not say, and what an answer then may not say.
_CLASHES = (
    (_LARGEST, "guarantee|worst|min|small|low", rf"^(?:the |a )?{_SMALLEST}(?!.*{_LARGEST})"),
    (_SMALLEST, "limit|max|larg|high", rf"^(?:the |a )?{_LARGEST}(?!.*{_SMALLEST})"),
    (r"\b(?:pay|premium)\b", "receiv|earn", r"\b(?:s?he|they) (?:receives?|earns?) \W?\d"),
    (r"\b(?:keeps?|ends? up with)\b", "leav", r"^\D*\bleaves \W?\d[\d./]*\W*$"),
    ("worth today|present value|total", rf"(?:each|every|per|a|one) {_PERIOD}", rf"\b(?:each|every|per|a) {_PERIOD}"),
    (r"\b(?:what|the) price\b", "value|cost|margin|sell", rf"^\D*\b(?:{_NO_PRICE}){_LINK} \W?\d[\d./]*\D*$"),
    ("nim-sum", "take|move", r"^(?:take|remove) \d"),
)


def check_labels(answer: str, prompt: str, units: tuple[str, ...]) -> None:
    """Refuse a number that is said to be something other than what `prompt` asks for.

    `units` are the words that the story counts things in.
    """
    stated = without_reasons(answer.replace("$", "¤")).replace("¤", "$").strip()  # keeps the dollar sign
    text = stated.lower()
    is_wrong_kind = _is_misnamed(text, prompt) or _is_miscounted(text, prompt, units)
    if (
        is_wrong_kind
        or _has_another_subject(text, prompt)
        or _is_another_case(text, prompt)
        or _is_the_opposite(text, prompt)
    ):
        raise UnreadableError(
            f"{quoted(stated)} seems to give something other than what the question asks for. "
            "Check the words beside the number, or leave them out."
        )


def _kinds_in(text: str) -> set[str]:
    words = {form for word in re.findall(r"[^\W\d]+", text) for form in (word, word.removesuffix("s"))}
    return {kind for kind, (nouns, _) in _KINDS.items() if not words.isdisjoint(nouns.split())}


def _is_misnamed(text: str, prompt: str) -> bool:
    """As in `the fee is 59` for a prize, `w = 110` for a bonus, and `her profit is 36` for a fall in profit."""
    label, asked = _LABEL.match(text), _kinds_in(head_of(prompt))
    if not label or _QUALIFIES.search(label["lead"]):
        return False
    named = _kinds_in(label["lead"] if label["noun"] == "rate" else label["noun"])
    if named and _ASKS_FOR_A_CHANGE.search(asked_in(prompt)) and not _SAYS_A_CHANGE.search(text):
        return label["link"].strip() not in ("", ":", "=")
    if "=" in label["link"] and not re.search(rf"\b{label['noun']}\b", prompt.lower()):
        named |= {kind for kind, (_, letters) in _KINDS.items() if label["noun"] in letters.split()}
    return bool(named and asked) and asked.isdisjoint(named | _kinds_in(label["lead"]))


def _has_another_subject(text: str, prompt: str) -> bool:
    """As in `the best number of goats is 60` for a fee. The subject has to be what is wanted, or of the same kind."""
    subject, head = _SUBJECT.match(text), head_of(prompt).partition(" makes ")[0]
    if not (subject and head):
        return False
    named = subject["name"].split()
    if "total" in named and "each" in head and "total" not in head and "each" not in text:
        return True
    wanted = [
        *re.findall(r"[a-z-]+", head),
        *(word for cue, words in _ALSO_CALLED if re.search(cue, head) for word in words.split()),
    ]
    is_wanted = not all_stems(wanted).isdisjoint(all_stems(named)) or named[-1] in _ANY_AMOUNT
    return not is_wanted and _kinds_in(subject["name"]).isdisjoint(_kinds_in(head))


def _is_miscounted(text: str, prompt: str, units: tuple[str, ...]) -> bool:
    """As in `133 drivers` or `$133` for a number of minutes, and `45 tonnes` for a price."""
    head = head_of(prompt)
    counted = re.search(r"how many (?:more |fewer )?([a-z]+)", head)
    if (
        counted
        and re.match(r"(?:hour|minute|centimet|unit|tonne)", counted[1])
        and re.fullmatch(r"[£$€] ?[\d.]+", text)
    ):
        return True
    unit = _UNIT.match(text)
    noun = unit["noun"] if unit else ""
    if not noun or re.search(_MONEY, noun) or re.search(rf"\b{noun}?\b(?!')", head.partition(" of ")[0]):
        return False
    is_thing = noun in (*units, "points") or GLOSSARY.get(noun.removesuffix("s")) is Tag.TOPIC
    if not is_thing or _kinds_in(noun) or ("payoff" in head and noun in _SCORES):
        return False
    if _kinds_in(head) == {"chance"}:
        return noun in ("minutes", "hours")
    if counted:
        return noun != "units" and bool(re.match(r"(?:hour|minute|centimet|dollar|pound|euro)", counted[1]))
    return noun != "points" and bool(_NEVER_COUNTED.search(head)) and "quantity" not in _kinds_in(head)


def _is_another_case(text: str, prompt: str) -> bool:
    """As in `20 after the fee` for a prize before the fee, and `door C: 5/11` for door D."""
    sentence = asking_sentence(prompt)
    for word, noun in re.findall(rf"\b({'|'.join(_OPPOSITES)}) (?:the |an? )?([a-z]+)", text):
        says = (re.search(rf"\b{each} (?:the |an? )?{noun}\b", sentence) for each in (_OPPOSITES[word], word))
        if next(says) and not next(says):
            return True
    for noun, letter in re.findall(r"\b([a-z]{4,}) ([b-z])\b(?= ?[:=]|$)", text):
        if re.search(rf"\b{noun} [b-z]\b", sentence) and not re.search(rf"\b{letter}\b", sentence):
            return True
    event = re.match(r"pr?\(([a-z])\) ?=", text)
    return bool(event and not re.search(rf"\b{event[1]}", sentence))


def _is_the_opposite(text: str, prompt: str) -> bool:
    """As in `she pays 10` for a gain, `it rises to 27` for a rise, and `the lowest is 5` for the highest."""
    sentence, asked = asking_sentence(prompt), asked_in(prompt)
    payer = re.match(r"\D*?([a-z]+) (?:pays|gives|contributes) \W?\d", text)
    if payer and re.search(_GAINS, asked) and re.search(rf"\b{payer[1]}\b", f"he she {asked}"):
        return True
    denied = re.search(r"\b(?:nobody|no one|neither \w+|not|never) ([a-z]{4,})", asked)
    if denied and denied[1] in text and not re.search(_DENIAL, text):
        return True
    if _ASKS_FOR_A_CHANGE.search(asked) and re.match(rf"\D*\b(?:{_MOVES}) to {_NUMBER}", text):
        return True
    if _ASKS_FOR_A_LEVEL.match(sentence) and re.match(rf"\D*\b(?:saves|(?:{_MOVES}) by) {_NUMBER}", text):
        return True
    return any(
        re.search(cue, asked) and not re.search(unless, asked) and re.search(clash, text)
        for cue, unless, clash in _CLASHES
    )
