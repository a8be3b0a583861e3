"""Letting students repeat, in an answer, the currency and the names that their sheet uses."""


def with_words_of(words: str, *texts: str) -> str:
    """Add the words of `texts` to those that may stand beside a number. Digits are left out."""
    new = (word for text in texts for word in text.casefold().split() if word.isalpha())
    return " ".join(dict.fromkeys([*words.split(), *new]))
