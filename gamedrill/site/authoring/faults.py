"""An error as a form shows it: at its field, and in the page's words in place of the file's.

Errors name their places from the outside in, with colons between.
"""

import re
from collections.abc import Callable, Collection
from typing import NamedTuple

_PLACE = re.compile(r'(problem \d+(?: \("[^"]*"\))?|[a-z_]+ (?:\d+(?: \("[^"]*"\))?|"[^"]*")|[\w-]+): ')
_SETTING = r'([a-z][a-z_]{2,}) = ("[^"]*"|true\b|false\b|-?\d+)'

# Errors that begin like this are about a field that they do not give as their place. Each has that, and new words.
_MISPLACED = {
    r'"(\w+)" is missing\. Add a line': (r"\1", "This is needed. Fill it in."),
    "a penalty or an extension needs": ("due", "A penalty or an extension needs a due date. Choose one."),
    "mark_at_once needs": (
        "max_attempts",
        "To mark at once, set a limit on attempts here. Otherwise, students could try every answer.",
    ),
    "fresh_tries needs": ("fresh_tries", "Fresh tries need each try to be marked at once. Set “Mark at once” to Yes."),
    'hints = "after': ("hints", "Hints after a try show which answers are wrong. Set “Mark at once” to Yes."),
    "fresh_tries has no effect": (
        "fresh_tries",
        "Fresh tries have no effect if the first attempt counts. Let the best attempt count.",
    ),
    r"ask from 1 to \d+ parts\. Choose": ("", "Tick at least one part."),
    "the weights are all zero": ("", "The weights are all zero. Give some part a weight."),
    "both players are called": ("column_player", "Both players have this name. Give each a name of its own."),
}


def as_label(name: str) -> str:
    """Give the words that a form has for a setting or a choice, unless it declares others."""
    return {"true": "Yes", "false": "No"}.get(name, name.replace("_", " ").capitalize())


def _value(written: str) -> str:
    return f"“{written[1:-1]}”" if written.startswith('"') else as_label(written)


_REWORDINGS: dict[str, str | Callable[[re.Match[str]], str]] = {
    r'^"" is not valid\. Write some text.*': "This is needed. Fill it in.",
    r'Write some text in quotes, "like this"': "Type some text",
    r"Write true or false": "Choose Yes or No",
    r" in (?:one pair of )?quotes\b": "",
    r"Use \[true, false\]": "Tick both",
    r"\b[Tt]ake (it|one of them) out of parts": lambda m: f"{'U' if m[0][0] == 'T' else 'u'}ntick {m[1]}",
    r"Add that to parts": "Tick that part too",
    r'(ask it with|use) family = "([\w-]+)"': lambda m: f"add a problem on “{m[2]}” from the gallery",
    r"`gamedrill [^`]*`[^.]*\.": "",
    r"Add a line such as \w+ = ": "Type something such as ",
    r"\b(as in|such as) [a-z_]{3,} = ": r"\1 ",
    rf"\b([Ss]et|[Ww]rite|[Uu]se|[Aa]dd) {_SETTING}": (
        lambda m: f"{'S' if m[1].istitle() else 's'}et “{as_label(m[2])}” to {_value(m[3])}"
    ),
    rf"(^|\b(?:needs?|with|for|fit|meet|and|or) |[,(] ?){_SETTING}": (
        lambda m: f"{m[1]}“{as_label(m[2])}” set to {_value(m[3])}"
    ),
    r"\b([Rr]emove|[Ll]eave) it( out)?\b(?=[.,])": lambda m: f"{'C' if m[1].istitle() else 'c'}lear it",
    r"\b(?:(If) u|U)nset\b": "If this is left empty",
    r"; unset\b": "; if this is left empty",
}


def in_page_words(text: str) -> str:
    """Reword an error, or a setting's line of help, for someone who sees a form and no file."""
    for pattern, replacement in _REWORDINGS.items():
        text = re.sub(pattern, replacement, text)
    is_file_name = re.match(r"\S+\.\w+: ", text)
    return text.strip() if is_file_name else (text[:1].upper() + text[1:]).strip()


class Fault(NamedTuple):
    """`places` go from the outside in, as in ("problem 2", "size"). `message` is a whole sentence or more."""

    places: tuple[str, ...]
    message: str

    @classmethod
    def of(cls, error: Exception) -> "Fault":
        text, places = str(error), []
        while match := _PLACE.match(text):
            places.append(re.sub(r' \("[^"]*"\)$', "", match[1]))
            text = text[match.end() :]
        for pattern, (place, message) in _MISPLACED.items():
            if match := re.match(pattern, text):
                return cls((*places, match.expand(place)) if place else tuple(places), message)
        return cls(tuple(places), in_page_words(text))

    @property
    def field(self) -> str:
        """Give its places within a problem, with dots between them, as in "numbers.M" or "deadline.due"."""
        return ".".join(place for place in self.places if not place.startswith("problem "))

    @property
    def problem(self) -> str:
        """Give the place of the problem that it lies in, as in "problem 2", if there is one."""
        return next((place for place in self.places if place.startswith("problem ")), "")

    @property
    def with_problem(self) -> str:
        """Give the message for a page that does not show the problem's own fields."""
        return f"{as_label(self.problem)} has to be corrected. {self.message}" if self.problem else self.message

    def best_of(self, fields: Collection[str]) -> str:
        """Give the longest of these fields that begins its own, or else the empty name of the whole form."""
        return max((each for each in fields if f"{self.field}.".startswith(f"{each}.")), key=len, default="")
