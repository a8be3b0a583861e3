"""Finding a student by id, login, e-mail or name. Whatever fits two students finds neither."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from grader.roster.identity import Claim, clean
from grader.roster.students import Student
from inputs.errors import InputError
from inputs.phrasing import quoted


class Match(NamedTuple):
    """`guessed` is set where the id was not spelt as the roster has it."""

    student: Student
    guessed: bool = False


def _as_number(text: str) -> str:
    """An id as a spreadsheet would keep it."""
    digits = re.fullmatch(r"([0-9]+)(?:[.,]0+)?", text)
    return digits[1].lstrip("0") or "0" if digits else ""


def _name_keys(name: str) -> set[str]:
    """A name in either order, without spaces or punctuation, as Canvas writes it into file names."""
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", name).casefold())[:10]
    return {"".join(words[cut:] + words[:cut]) for cut in range(len(words))}


def _plain_words(name: str) -> list[str]:
    letters = (c for c in unicodedata.normalize("NFKD", name[:200]).casefold() if not unicodedata.combining(c))
    return re.findall(r"[^\W_]+", re.sub("['’]", "", "".join(letters)))


def names_agree(one: str, other: str) -> bool:
    """Whether two names may be one person's: in another order, without accents or a middle name, or cut short."""
    fewer, more = sorted((_plain_words(one), _plain_words(other)), key=len)
    for word in sorted(fewer, key=len, reverse=True):
        fitting = [each for each in more if each.startswith(word) or word.startswith(each)]
        if not fitting:
            return bool(_name_keys(one) & _name_keys(other))
        more.remove(word if word in fitting else fitting[0])
    return True


def resembles(uploaded_as: str, name: str) -> bool:
    """Whether a name in a download, which may have lost its spaces, has a word of `name`. A lacking name fits any."""
    squeezed, words = "".join(_plain_words(uploaded_as)), _plain_words(name)
    telling = [word for word in words if (len(word) > 2 or not word.isascii()) and not word.isdigit()] or words
    return not squeezed or not words or any(word in squeezed or squeezed in word for word in telling)


class Directory:
    def __init__(self, students: Sequence[Student]) -> None:
        self.students = {student.id: student for student in students}
        self._index: dict[tuple[str, str], dict[str, Student]] = defaultdict(dict)
        for student in students:
            keys = [("name", key) for key in _name_keys(student.name)]
            for kind, text in student.claims:
                if kind in ("canvas", "moodle"):
                    keys.append((kind, text))
                else:
                    keys += [("alias", text.casefold()), ("number", _as_number(text))]
                    keys += [("mailbox", text.casefold().partition("@")[0])] if "@" in text else []
            for key in keys:
                self._index[key][student.id] = student
        self.kinds = {claim.kind for student in students for claim in student.claims}

    def _all(self, index: str, key: str) -> list[Student]:
        return list(self._index.get((index, key), {}).values()) if key else []

    def find(self, claim: Claim) -> Match | None:
        kind, text = claim.kind, clean(claim.text)
        if kind in ("canvas", "moodle"):
            found = self._all(kind, text)
            return Match(found[0]) if len(found) == 1 else None
        if text in self.students:
            return Match(self.students[text])
        bare = text.casefold().removeprefix("#")
        mailbox = bare.partition("@")[0]
        for found, guessed in (
            (self._all("alias", text.casefold()) or self._all("alias", bare), False),
            (self._all("number", _as_number(bare)), True),
            (self._all("mailbox", bare), True),
            # An address tells a login only where the roster has no addresses to compare it with.
            (self._all("alias", mailbox) if "email" not in self.kinds else [], True),
        ):
            if found:
                return Match(found[0], guessed) if len(found) == 1 else None
        return None

    def lookalikes(self, text: str) -> list[Student]:
        """The students whose ids a spreadsheet could have turned into `text`."""
        rounded = re.fullmatch(r"(\d)(?:[.,](\d+))?E\+?(\d{1,3})", text, re.IGNORECASE)
        if rounded:
            return [student for student in self.students.values() if student.id[:1].isdigit()]
        return self._all("number", _as_number(text))

    def named(self, name: str) -> Student | None:
        found = {student.id: student for key in _name_keys(name) for student in self._all("name", key)}
        return next(iter(found.values())) if len(found) == 1 else None

    def same_people(self, others: Sequence[Student]) -> list[Student | None]:
        """Whom each entry of another list fits. Of different entries that fit one student, only exact ones do."""
        found = [self.only(other.claims) for other in others]
        entries = defaultdict(set)
        for other, student in zip(others, found, strict=True):
            if student:
                entries[student.id].add(other.claims)

        def is_exact(other: Student) -> bool:
            return any(match and not match.guessed for match in map(self.find, other.claims))

        return [
            student if student and (len(entries[student.id]) == 1 or is_exact(other)) else None
            for other, student in zip(others, found, strict=True)
        ]

    def only(self, claims: Iterable[Claim]) -> Student | None:
        """Give the one student whom the claims fit, if there is just one."""
        found = {match.student.id: match.student for match in map(self.find, claims) if match}
        return next(iter(found.values())) if len(found) == 1 else None

    def require(self, text: str) -> Student:
        match = self.find(Claim("id", text))
        if match is None:
            example = f", such as {quoted(next(iter(self.students)))}" if self.students else ""
            raise InputError(
                f"{quoted(text)} does not match exactly one student on the roster. Give an id from the roster{example}."
            )
        return match.student
