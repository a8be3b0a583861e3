"""The line that begins an answer: `1a:`, `dom.order =`, `Q1(b)`, or `(b)` under `Problem 1`."""

import re
from collections.abc import Sequence
from copy import copy
from typing import NamedTuple

from grader.issued.papers import PROBLEM_WORDS, Papers

_LEAD = r"(?:(?:my )?answer (?:to|for) )?"
# A dash before a digit is left to the answer, where it may be a minus sign.
_MARK = r"(?:\s?[:：=\t]|[.,;)]{1,2}(?!\d)[:.]?|\s?[-–—](?=\s?[^\d\s.])|(?=\s|$))"
_PART_LINES = [
    re.compile(rf"{_LEAD}(?P<key>{key}){mark}(?P<text>.*)", re.IGNORECASE)
    for key, mark in (
        (r"[^:：=\t]{1,90}?", r"\s?[:：=\t]"),
        (rf"(?:(?:{PROBLEM_WORDS})\s*)?\(?\d{{1,3}}(?:,? part | ?[.(]?)[a-z](?![\w'’])", _MARK),
        (r"[\w-]{1,40}\.[\w-]{1,40}", _MARK),
    )
]
_HEADING = re.compile(
    rf"(?:(?P<word>{PROBLEM_WORDS})\s*#?|(?=\d{{1,3}}[.:)=\t]))(?P<number>\d{{1,3}})(?:[:)=]|\.(?!\d)|(?=\s|$))(?P<text>.*)",
    re.I,
)
_LETTER = re.compile(
    r"(?:(?P<word>[Pp]art )|\()?(?P<letter>[A-Za-z])(?P<mark>\)[.:]?|:|\.(?=\s|$)|(?(word)(?=\s|$)|(?!)))(?P<text>.*)"
)
# What a document's reader says of its formatting, such as "[picture]". It must not hide the label behind it.
_NOTES = re.compile(r"(?:\[[a-z -]{4,30}(?::?\] ?|: ))+")
# The number of an item in a list, which gives way to a part that the item names itself.
_LIST_ITEM = re.compile(r"\d{1,3}[.)] +|\(?[A-Za-z][.)] +(?=\S{2,40}:)")


class Start(NamedTuple):
    """`part` is None at the heading of a problem with several parts."""

    part: str | None
    text: str
    is_heading: bool = False
    # What follows "Problem 1" on its line is usually the problem's title.
    is_titled: bool = False
    # A label such as `1a` names its part in full, while `b.` or `2.` could also be an item of a list.
    is_named: bool = False


class PartLines:
    def __init__(self, papers: Papers) -> None:
        self.papers = papers
        self.problem = ""
        self.letter_style: tuple[str, bool] | None = None

    def start_in(self, line: str, open_answer: Sequence[str] | None) -> Start | None:
        """`open_answer` holds the lines of the answer being read, which this line may only go on with."""
        if (notes := _NOTES.match(line)) and (start := self.start_in(line[notes.end() :], open_answer)):
            return start._replace(text=notes[0] + start.text)
        if start := self._named(line) or ((item := _LIST_ITEM.match(line)) and self._named(line[item.end() :])):
            return start
        heading = _HEADING.fullmatch(line)
        return self._heading(heading, open_answer) if heading else self._lettered(line, any(open_answer or ()))

    def would_start(self, line: str, open_answer: Sequence[str] | None) -> Start | None:
        """What `start_in` would give, without moving on to that problem."""
        return copy(self).start_in(line, open_answer)

    def _named(self, line: str) -> Start | None:
        heading = _HEADING.fullmatch(line)
        for match in filter(None, (pattern.fullmatch(line) for pattern in _PART_LINES)):
            key = match["key"]
            if heading and heading.end("number") == match.end("key"):
                continue
            if part := self.papers.part_named(key) or (key.endswith((")", "]")) and self.papers.part_headed(key)):
                self.problem, self.letter_style = self.papers.numbers[part][:-1], None
                return Start(part, match["text"].strip(), is_named=True)
        return None

    def _heading(self, heading: re.Match[str], open_answer: Sequence[str] | None) -> Start | None:
        number, text = heading["number"], heading["text"].strip()
        if not heading["word"] and open_answer is not None:
            # Within an answer, "2." is the next step if "1." began one.
            earlier = re.compile(rf"(?:^|\s){int(number) - 1}[.:)]\s")
            latest = list(filter(None, open_answer[-50:]))[-3:]
            if number == "1" or any(earlier.search(line) for line in latest):
                return None
        if f"{number}a" not in self.papers.numbers.values():
            return None
        self.problem, self.letter_style = number, None
        return self._lettered(text, False) or Start(self.papers.part_named(number), text, True, bool(heading["word"]))

    def _lettered(self, line: str, within_answer: bool) -> Start | None:
        """Within an answer, `B:` could be a strategy, so it counts only where the last part was lettered alike."""
        match = _LETTER.fullmatch(line)
        part = self.papers.part_named(self.problem + match["letter"]) if match and self.problem else None
        if not (match and part):
            return None
        style = (match["mark"], match["letter"].isupper())
        plainly_a_part = match["word"] or (match["mark"] != ":" and match["letter"].islower())
        if within_answer and not plainly_a_part and style != self.letter_style:
            return None
        self.letter_style = style
        return Start(part, match["text"].strip())
