"""How each course system writes its gradebook, and which of its columns is an assignment's."""

import re
import unicodedata
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from inputs.tables.reading import heading_key


@dataclass(frozen=True)
class System:
    """`sign` is a heading that only this system writes. `grades` matches a grade column and finds its title."""

    name: str
    sign: str
    grades: str
    maximum: str = "(?!)"
    # Columns that the system refuses, or would spoil by importing them.
    left_out: tuple[str, ...] = ()
    # Whether importing a row without a grade erases the grade that the system has.
    blank_erases: bool = False

    def title_in(self, heading: str) -> str:
        """The assignment's title, if `heading` is that of a grade column."""
        match = re.fullmatch(self.grades, " ".join(unicodedata.normalize("NFKC", heading[:500]).split()), re.IGNORECASE)
        return match[1] if match else ""


SYSTEMS = (
    System("Canvas", "sisloginid", r"(.*) \(\d+\)"),
    System("Moodle worksheet", "identifier|moodleparticipant", r"(Grade)", left_out=("feedbackcomments", "onlinetext")),
    System(
        "Brightspace",
        "endoflineindicator",
        r"(.*) Points Grade(?: <.*>)?",
        maximum=r"MaxPoints:([\d.,]+)",
        left_out=("lastname", "firstname", "email"),
    ),
    System(
        "Blackboard", ".*totalpts.*", r"(?!(?:Weighted )?Total \[)(.*?) \[Total Pts.*", maximum=r"Total Pts: ([\d.,]+)"
    ),
    System(
        "Moodle gradebook",
        "lastdownloadedfromthiscourse|.*real",
        r"(?!.* total \()(?:[\w\s]+: )?(.*) \((?!Percentage|Letter|Feedback)[^()]*\)",
        blank_erases=True,
    ),
    System("table", ".*", r"(.*)"),
)

# A column with such a word beside the assignment's name is for other work.
_OTHER_WORK = re.compile(
    r"correct|resub|redo|retake|resit|revis|regrad|rework|makeup|late|bonus|extra|practice|draft|peer|survey|quiz|part"
    r"|feedback|comment|reflect|attempt|old|copy"
)


def system_of(headings: Sequence[str]) -> System:
    keys = [heading_key(heading) for heading in headings]
    return next(system for system in SYSTEMS if any(re.fullmatch(system.sign, key) for key in keys))


def titled(titles: Mapping[int, str], names: Collection[str]) -> list[int]:
    """The columns whose whole title is one of `names`."""
    return [index for index, title in titles.items() if _spelling(title) in map(_spelling, names)]


def mentioning(titles: Mapping[int, str], names: Collection[str]) -> list[int]:
    """The columns with one of `names` among their words: "HW 3: Dominance" for "hw3", but not "HW 30"."""
    return [index for index, title in titles.items() if _phrases(title) & set(map(_spelling, names))]


def could_be_another(titles: Mapping[int, str], column: int, names: Collection[str]) -> bool:
    """Whether a column that only mentions the assignment has a rival with its number, or speaks of other work."""
    numbers = {number for name in names for number in _numbers(name)}
    if any(numbers & _numbers(title) for index, title in titles.items() if index != column):
        return True
    own_words = {word for name in names for word in _words(name)}
    return any(_OTHER_WORK.match(word) for word in _words(titles[column]) if word not in own_words)


def _words(title: str) -> list[str]:
    """Keeps "1.1" as one word, so that it is neither 1 nor 11."""
    return [heading_key(word) for word in re.split(r"[\W_]+", re.sub(r"(?<=\d)[.,/-](?=\d)", "x", title))[:40]]


def _spelling(title: str) -> str:
    return "".join(_words(title))


def _phrases(title: str) -> set[str]:
    words = _words(title)
    return {"".join(words[start:end]) for start in range(len(words)) for end in range(start + 1, len(words) + 1)}


def _numbers(title: str) -> set[str]:
    return {number.lstrip("0") for number in re.findall(r"\d+", title)}
