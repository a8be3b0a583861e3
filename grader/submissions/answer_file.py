"""Answer files: lines of `PART: ANSWER`, from the student page or typed by hand."""

import re
from contextlib import suppress
from datetime import datetime

from grader.identity import Claim, IdentityColumns, clean
from grader.papers import Papers
from grader.submissions.model import Origin, Submission
from grader.tables.reading import heading_key
from solver.errors import InputError, quoted

FORMAT = 1

# The student page puts this before each further line of an answer, which may then hold anything.
_CONTINUATION = re.compile(r"\s*\| ?")
_DECORATION = re.compile(r"^(?:\s*(?:>|[-*•] |#+ ))*\s*")
_NUMBERED = r"(?:(?:question|problem|part|q)\s*)?\(?\d{1,3} ?[.(]?[a-z]\b\)?(?!['’])"
_ENTRIES = (
    re.compile(r"\**(?P<key>[^:：=\t]{1,90}?)\**\s?[:：=\t]\**(?P<value>.*)", re.DOTALL),
    re.compile(
        rf"\**(?P<key>{_NUMBERED}|[\w-]{{1,40}}\.[\w-]{{1,40}})[.,;]?\**(?:\s+[-–—](?=\s+\D))?(?P<value>(?:\s.*)?)",
        re.I,
    ),
    re.compile(r"\**(?P<key>(?:question|problem|q)\s*\d{1,3}|\d{1,3}(?=[.)]))[.)]?\**(?P<value>(?:\s.*)?)", re.I),
)
_LETTER = re.compile(r"\(?([a-z])([.:)])[.:]?(?:\s(.*))?")
_LOOKS_LIKE_A_PART = re.compile(r"\d{1,3}[a-z]|[\w-]+\.[^\W\d][\w-]+", re.IGNORECASE)
_SIGN_OFF = re.compile(
    r"(?:thanks|thank you|(?:best |kind )?regards|best wishes|cheers|sincerely|sent from)\b|best,|--+$", re.I
)
_FIELDS = {
    "gamedrill": "format",
    "assignment": "assignment",
    "variant": "variant",
    "variantcode": "variant",
    "version": "variant",
    "name": "name",
    "studentname": "name",
    "saved": "saved",
    "submitted": "time",
    "date": "",
    "course": "",
    "section": "",
}


def parse_answer_file(text: str, origin: Origin, papers: Papers) -> list[Submission]:
    """Usually one submission. Files pasted one after another give several."""
    reader = _Reader(origin, papers)
    for number, line in enumerate(text.split("\n"), 1):
        reader.read(number, line)
    reader.close_answer()
    return reader.submissions


class _Reader:
    def __init__(self, origin: Origin, papers: Papers) -> None:
        self.papers = papers
        self.submissions = [Submission(origin)]
        self.part: str | None = None
        self.lines: list[str] = []
        self.problem = ""
        self.lettered_with_colons = False
        self.fields_seen: set[str] = set()

    @property
    def current(self) -> Submission:
        return self.submissions[-1]

    def read(self, number: int, line: str) -> None:
        if self.part and (continuation := _CONTINUATION.match(line)):
            self.lines.append(line[continuation.end() :])
            return
        bare = _DECORATION.sub(
            "", "".join(c for c in line[:200] if c not in "\u200b\u200e\u200f") + line[200:]
        ).rstrip()
        entries = [match for pattern in _ENTRIES if (match := pattern.fullmatch(bare))]
        if any(self.start_part(entry["key"], entry["value"]) for entry in entries) or self.start_lettered(bare):
            return
        if line.lstrip().startswith(("#", "//", "```")):
            return
        if entries and self.set_field(entries[0]["key"], entries[0]["value"]):
            return
        if entries and entries[0].re is _ENTRIES[0] and _LOOKS_LIKE_A_PART.fullmatch(entries[0]["key"]):
            self.close_answer()
            self.current.doubts.append(f"Line {number} answers no part of this assignment: {quoted(bare, 100)}.")
        elif _SIGN_OFF.match(bare) and any(self.lines):
            self.close_answer()
        elif self.part:
            self.lines.append(line.strip())

    def start_part(self, key: str, value: str) -> bool:
        number = re.fullmatch(r"(question|problem|q)?\s*(\d+)", key.strip(), re.IGNORECASE)
        if number and not number[1] and self.part:
            # Within an answer, "2." is the next step if "1." began one.
            earlier = re.compile(rf"(?:^|\s){int(number[2]) - 1}[.:)]\s")
            if number[2] == "1" or any(earlier.search(line) for line in self.lines[-3:]):
                return False
        part = self.papers.part_named(key) or (self.papers.part_headed(key) if key.endswith((")", "]")) else None)
        if part is None and not (number and f"{number[2]}a" in self.papers.numbers.values()):
            return False
        self.close_answer()
        self.problem = self.papers.numbers[part][:-1] if part else number[2] if number else ""
        if not (number and self.start_lettered(value.strip())) and part:
            self.part, self.lines = part, [value.strip()]
        elif not self.part and not part and value.strip():
            self.current.doubts.append(
                f"It does not say which part of problem {self.problem} {quoted(value.strip())} is for."
            )
        return True

    def start_lettered(self, line: str) -> bool:
        """`b)` under the heading of a problem. Within an answer, `b:` could be a strategy."""
        match = _LETTER.fullmatch(line)
        part = self.papers.part_named(self.problem + match[1]) if match and self.problem else None
        if not (match and part) or (match[2] == ":" and self.part and not self.lettered_with_colons):
            return False
        self.close_answer()
        self.part, self.lines, self.lettered_with_colons = part, [(match[3] or "").strip()], match[2] == ":"
        return True

    def set_field(self, key: str, value: str) -> bool:
        identity = IdentityColumns([key]).columns
        field = identity[0][0] if identity else _FIELDS.get(heading_key(key))
        if field is None:
            return False
        self.close_answer()
        value = clean(value).strip("\"'")
        if field in self.fields_seen and self.current.answers and (identity or field == "format"):
            self.submissions.append(Submission(self.current.origin))
            self.fields_seen.clear()
        self.fields_seen.add(field)
        if identity and value:
            self.current.claims.append(Claim(identity[0][0], value))
        elif field == "format" and value.isdecimal() and (len(value) > 3 or int(value) > FORMAT):
            raise InputError("a newer gamedrill made this answer file. Upgrade gamedrill to grade it.")
        elif field in ("saved", "time"):
            self.set_time(field, value)
        elif field in ("assignment", "variant", "name"):
            setattr(self.current, field, value)
        return True

    def set_time(self, field: str, value: str) -> None:
        with suppress(ValueError):
            time = datetime.fromisoformat(value.replace(" UTC", "Z"))
            if 1990 < time.year < 2200:
                setattr(self.current, field, time)
                return
        if field == "time":
            self.current.doubts.append(f"The time {quoted(value)} could not be read. Write it as 2026-03-02 14:05.")

    def close_answer(self) -> None:
        if self.part:
            self.current.add(self.part, "\n".join(self.lines).strip())
        self.part, self.lines = None, []
