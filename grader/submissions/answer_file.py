"""Answer files: lines of `PART: ANSWER`, from the student page or typed by hand."""

import re

from grader.issued.papers import Papers
from grader.judges.written import Essay
from grader.roster.identity import Claim, IdentityColumns, clean
from grader.submissions.model import Origin, Submission
from grader.submissions.part_lines import PartLines, Start
from inputs.documents.notation import with_list_labels, without_list_labels
from inputs.errors import InputError
from inputs.phrasing import quoted, some_of
from inputs.tables.reading import heading_key
from inputs.timestamps import Clock

FORMAT = 1

# The student page puts this before each further line of an answer, which may then hold anything.
_CONTINUATION = re.compile(r"\s*\| ?")
_DECORATION = re.compile(r"^(?:\s*(?:>|[-*•] |#+ ))*\s*|[\u200b\u200e\u200f]")
# Markdown's, but not the stars of a power, as in `2**3`.
_BOLD = re.compile(r"(?<![\w)])\*\*(.*?)(?:\*\*|$)")
_FIELD = re.compile(r"([^:：=\t]{1,90}?)\s?[:：=\t](.*)")
_COMMENT = re.compile(r"\s*(?:#(?!\d)|//)")
_RULE = re.compile(r"```\w*|[-=_*]{3,}")
_LOOKS_LIKE_A_PART = re.compile(r"\d{1,3}[a-z]|[\w-]+\.[^\W\d][\w-]+", re.IGNORECASE)
_MENTIONS_A_PART = re.compile(r"\b\d{1,2}\(?[a-z]\b", re.IGNORECASE)
# Labels that name no part as we number them. The first kind is rare within an answer: `2.1:`, `Q2-1)`, `2(ii)`.
_NUMBERED_TWICE = re.compile(r"(?:[^\W\d]{1,12} ?)?\(?\d{1,2}(?:[.,_-]\d{1,2} ?[:：)=]|[. ]?\([\divx]{1,4}\))", re.I)
_LABEL_WITHIN = re.compile(r"\b\d{1,2}(?:[.(]?[a-z]\)? ?[:：)]|\.\d{1,2} ?[:：])", re.I)
_ANY_LABEL = re.compile(
    r"(?:[^\W\d]{1,12}\.? ?|#)?[(\[]?\d{1,2}(?:[.,_-]?\(?(?:\d{1,2}|[a-z]{1,3})\b|\s?[-–—.:：)\]=\t]|$)"
    r"|[(\[]?(?:[a-z]|[ivx]{2,4})[.)\]](?:\s|$)|\[list number\]|(?:[^\s:]{1,30} ){0,2}[^\s:]{1,30} ?[:：]",
    re.I,
)
_SIGN_OFF = re.compile(
    r"(?:thanks(?! to)|thank you|(?:best |kind )?regards|best wishes|cheers|sincerely|sent from)\b|best,|--$", re.I
)
_PLEASANTRY = re.compile(
    r"(?:hi|hello|dear|homework|hw|problem set|ps|assignment|(?:my |here are my )?answers)\b[^:]{0,40}:?", re.I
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
    reader.close_submission()
    return reader.submissions


def _bare(line: str) -> str:
    return _BOLD.sub(r"\1", _DECORATION.sub("", line)).rstrip()


def _field_named(key: str) -> str | None:
    identity = IdentityColumns([key]).columns
    return identity[0][0] if identity else _FIELDS.get(heading_key(key))


class _Reader:
    def __init__(self, origin: Origin, papers: Papers) -> None:
        self.papers, self.part_lines = papers, PartLines(papers)
        self.clock = Clock(None, papers.policy.deadline.timezone)
        self.submissions = [Submission(origin)]
        self.fields_seen: set[str] = set()
        self.unused: list[str] = []
        # Lines that were taken as part of an answer, but may have been meant to begin another.
        self.possible_starts: list[str] = []
        self.written = {part.name for part in papers.parts if isinstance(part.question, Essay)}
        # The answer being read. Under a problem's heading, the text may turn out to be the problem's title.
        self.part: str | None = None
        self.lines: list[str] = []
        self.under_heading = False
        # How the answer being read began, if its label and its problem's number were both typed.
        self.typed_start: Start | None = None
        self.problem_is_typed = True
        # For each part whose label could have been an item of a list, the part whose answer that label ended.
        self.cut_short_by: dict[str, str] = {}

    @property
    def current(self) -> Submission:
        return self.submissions[-1]

    def read(self, number: int, line: str) -> None:
        """A list's automatic label stands for a part only where typed labels do not."""
        typed, labelled = without_list_labels(line), with_list_labels(line)
        if typed == labelled or self.labels_itself(_bare(typed)):
            self.read_text(number, typed)
            return
        start = self.part_lines.would_start(_bare(labelled), self.lines if self.part else None)
        if not self.is_within_typed_answer(start):
            self.read_text(number, labelled, is_typed=False)
            return
        self.lines.append((labelled if self.part in self.written else typed).strip())
        if (start and start.part != self.part) or self.may_begin_an_answer(_bare(labelled)):
            self.possible_starts.append(_bare(labelled))

    def labels_itself(self, item: str) -> bool:
        """Among automatic labels it takes a colon, as `2a - c` may be an answer."""
        field, start = _FIELD.fullmatch(item), self.part_lines.would_start(item, None)
        if start and (start.is_named or start.is_titled):
            return bool(field or self.typed_start or not self.part_lines.problem)
        return bool(field and _field_named(field[1]) is not None)

    def is_within_typed_answer(self, item: Start | None) -> bool:
        """Under the heading of a problem with one part, `(a)` still begins that part."""
        if not (self.part and self.typed_start):
            return False
        return not (self.typed_start.is_titled and item and item.part == self.part)

    def read_text(self, number: int, line: str, *, is_typed: bool = True) -> None:
        if self.part and (continuation := _CONTINUATION.match(line)):
            self.lines.append(line[continuation.end() :])
            return
        bare, problem = _bare(line), self.part_lines.problem
        field = _FIELD.fullmatch(bare)
        if start := self.part_lines.start_in(bare, self.lines if self.part else None):
            if self.under_heading and start.part == self.part:
                self.part = None
            if self.part and start.part and start.part != self.part and not (start.is_named or start.is_titled):
                self.cut_short_by[start.part] = self.part
            self.close_answer()
            if start.is_named or start.is_heading or problem != self.part_lines.problem:
                self.problem_is_typed = is_typed
            self.typed_start = start if is_typed and self.problem_is_typed else None
            self.part, self.lines, self.under_heading = start.part, [start.text], start.is_heading
            self.unused += [start.text] if start.part is None and not start.is_titled else []
            if self.part in self.written and "format" not in self.fields_seen and _LABEL_WITHIN.search(start.text):
                self.possible_starts.append(start.text)
        elif _COMMENT.match(line):
            self.unused.append(bare)
        elif _RULE.fullmatch(bare) or (field and self.set_field(*field.groups())):
            pass
        elif field and _LOOKS_LIKE_A_PART.fullmatch(field[1]):
            self.close_answer()
            self.current.doubts.append(
                f"Line {number} was not marked, because its label is not a part of this assignment: "
                f"{quoted(bare, 100)}."
            )
        elif _SIGN_OFF.match(bare) and (any(self.lines) or not self.part):
            self.close_answer()
            self.unused += [bare] if re.search(r"\d", bare) else []
        elif self.part:
            self.lines.append(line.strip())
            if self.may_begin_an_answer(bare):
                self.possible_starts.append(bare)
        else:
            self.unused.append(bare)

    def may_begin_an_answer(self, line: str) -> bool:
        """A written answer takes in any text without complaint, so there every label is suspect."""
        if self.part in self.written and (_ANY_LABEL.match(line) or _LABEL_WITHIN.search(line)):
            return True
        return bool(_NUMBERED_TWICE.match(line))

    def set_field(self, key: str, value: str) -> bool:
        identity = IdentityColumns([key]).columns
        field = _field_named(key)
        if field is None:
            return False
        self.close_answer()
        value = clean(value).strip("\"'")
        if field in self.fields_seen and self.current.answers and (identity or field == "format"):
            self.close_submission()
            self.submissions.append(Submission(self.current.origin))
        self.fields_seen.add(field)
        if identity and value:
            self.current.claims.append(Claim(identity[0][0], value))
        elif field == "format" and value.isdecimal() and (len(value) > 3 or int(value) > FORMAT):
            raise InputError("a newer gamedrill made this answer file. Upgrade gamedrill to grade it.")
        elif field == "saved":
            self.current.saved = self.clock.read_alone(value)
        # What a student uploads to a course system cannot vouch for its own time.
        elif field == "time" and not self.current.origin.claim:
            self.current.time = self.clock.read_alone(value)
            self.current.unread_time = "" if self.current.time else value
        elif field in ("assignment", "variant", "name"):
            setattr(self.current, field, value)
        return True

    def close_answer(self) -> None:
        if self.part:
            earlier, answer = self.current.answers.get(self.part, ""), "\n".join(self.lines).strip()
            self.current.add(self.part, answer)
            is_joined = self.current.answers[self.part] not in (earlier, answer)
            if is_joined and (before := self.cut_short_by.pop(self.part, None)):
                twice, cut = self.papers.numbers[self.part], self.papers.numbers[before]
                self.current.doubts.append(
                    f"Two texts were found for {twice}. One of them may be the rest of the answer to {cut}, so check "
                    f"the mark for {cut} too."
                )
        self.part, self.lines, self.under_heading = None, [], False

    def close_submission(self) -> None:
        """Text under no part may be an answer that was not recognised, or a correction."""
        self.close_answer()
        harmless = {"", heading_key(self.current.name), *self.papers.spellings_of_assignment}
        unused = [line for line in self.unused if heading_key(line) not in harmless]
        blank = [part.number for part in self.papers.parts if part.points and not self.current.answers.get(part.name)]
        suspect = [
            line for line in unused if _MENTIONS_A_PART.search(line) or (blank and not _PLEASANTRY.fullmatch(line))
        ]
        if suspect:
            self.current.doubts.append(
                "This text was not marked, because it does not follow the number of a part: "
                f"{quoted(' / '.join(suspect), 300)}."
            )
        if blank and self.possible_starts:
            self.current.doubts.append(
                f"No answer to {some_of(blank)} was found. This text may be a missing answer, but it was read as part "
                f"of the answer before it: {quoted(' / '.join(self.possible_starts), 300)}."
            )
        self.fields_seen, self.unused, self.possible_starts = set(), [], []
        self.typed_start, self.cut_short_by = None, {}
