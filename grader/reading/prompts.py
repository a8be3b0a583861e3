"""What a prompt asks for, as far as its words show. Students see the prompt, so it tells nothing about the key."""

import re
from itertools import dropwhile

_ASKING = re.compile(r"\?|^(?:find|compute|calculate|work out)\b")
_ASKING_WORD = re.compile(r"\b(?:what|which|how|find|give|compute|calculate|work out)\b")
_BETWEEN_CLAUSES = re.compile(r"[,;:] |\b(?:if|when|after|once|because|now that|given)\b")
_STARTS_A_PHRASE = (
    "at", "by", "for", "from", "in", "on", "with", "without", "before", "after", "against", "under",
    "if", "when", "where", "once", "that", "which", "who", "does", "do",
)  # fmt: skip
_STARTER = "|".join(_STARTS_A_PHRASE)
# The "that" in "with that bonus" starts no phrase.
_POINTING = "".join(rf"(?<!\b{word})" for word in (*_STARTS_A_PHRASE, "and"))
_BETWEEN_PHRASES = re.compile(rf"[,;:?] ?|\.$| (?=(?!that)(?:{_STARTER})\b)|{_POINTING} (?=that\b)")


def asking_sentence(prompt: str) -> str:
    """Give the sentence that asks, in small letters."""
    sentences = re.split(r"(?<=[.?!]) ", " ".join(prompt.casefold().split()))
    return [sentences[-1], *filter(_ASKING.search, sentences)][-1]


def asked_in(prompt: str) -> str:
    """Give the clause that asks, without the conditions before it and the instructions after it."""
    sentence = asking_sentence(prompt)
    return " ".join(filter(_ASKING_WORD.search, _BETWEEN_CLAUSES.split(sentence))) or sentence


def _phrases_in(prompt: str) -> list[str]:
    """Split the sentence that asks into phrases, such as `what is her utility` and `without insurance`.

    What follows "than" is left out, since it describes another case.
    """
    sentence = asking_sentence(prompt).replace("’", "'").partition(" than ")[0]
    return [phrase for phrase in _BETWEEN_PHRASES.split(sentence) if phrase]


def head_of(prompt: str) -> str:
    """Give the phrase that names what is wanted, such as `what is the smallest wage` or `how many hours`."""
    phrases = (phrase for phrase in _phrases_in(prompt) if not phrase.startswith("given "))
    head, *rest = [*dropwhile(lambda phrase: not _ASKING_WORD.search(phrase), phrases)] or [""]
    return " ".join((head, *rest[:1])) if head.endswith("how much") else head
