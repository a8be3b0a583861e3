"""The columns that say who a row is about, in our own tables and in those of course systems."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Literal, NamedTuple

from inputs.tables.reading import Row, heading_key

# `canvas` and `moodle` are those systems' own numbers, which also appear in the names of downloaded files.
Kind = Literal["id", "login", "email", "canvas", "moodle"]

_HEADINGS: dict[Kind, str] = {
    "id": """
        studentid sisuserid orgdefinedid idnumber studentnumber studentidnumber studentno studentnr sid
        matriculationnumber matricnumber matrikelnummer candidatenumber universityid yourstudentid
        whatisyourstudentid yourid userid id
    """,
    "login": "sisloginid username login loginid netid",
    "email": "emailaddress email studentemail youremail mail emailadresse emailadres courriel",
    "moodle": "moodleparticipant identifier",
    "canvas": "canvasuserid canvasid",
}
_FULL_NAMES = ("name", "fullname", "studentname", "student", "yourname", "displayname")
_FIRST_NAMES = ("firstname", "givenname", "givennames", "forename", "first", "vorname", "prénom", "voornaam")
_LAST_NAMES = ("lastname", "surname", "familyname", "last", "nachname", "nomdefamille", "achternaam")
_NOBODY = ("", "-", "anonymous", "n/a")


class Claim(NamedTuple):
    kind: Kind
    text: str


def clean(text: str) -> str:
    """One line of printable text, composed the same way whichever system wrote it."""
    printable = (c if c.isprintable() else " " if c.isspace() else "" for c in unicodedata.normalize("NFC", text))
    return " ".join("".join(printable).split())


_KNOWN = [(kind, key) for kind, known in _HEADINGS.items() for key in known.split()]


class IdentityColumns:
    """`columns` come in order of preference: the first that is filled gives a student her id."""

    def __init__(self, headings: Sequence[str]) -> None:
        keys = [heading_key(heading) for heading in headings]
        self.columns: list[tuple[Kind, int]] = [(kind, keys.index(key)) for kind, key in _KNOWN if key in keys]
        if "id" in keys and {"sisloginid", "completiontime", "starttime"} & set(keys):
            # A bare "ID" is Canvas's own number, or counts the responses to a Microsoft form.
            self.columns.remove(("id", keys.index("id")))
            if "sisloginid" in keys:
                self.columns.append(("canvas", keys.index("id")))
        elif "id" in keys and sum(kind == "id" for kind, _ in self.columns) > 1:
            self.columns.remove(("id", keys.index("id")))
        if not self.columns and "student" in keys:
            self.columns, keys = [("id", keys.index("student"))], ["" if key == "student" else key for key in keys]
        first, last, full = (
            [keys.index(key) for key in known if key in keys][:1] for known in (_FIRST_NAMES, _LAST_NAMES, _FULL_NAMES)
        )
        self.names = first + last if first and last else full or first + last
        # Some translations put no space before a participant's number. Under "Identifier", "s001" is a student's id.
        self._participant = re.compile(r"\D*(\d+)" if "moodleparticipant" in keys else r"\D+ (\d+)")
        self._hashed = "orgdefinedid" in keys or "endoflineindicator" in keys

    @property
    def used(self) -> set[int]:
        return {column for _, column in self.columns} | set(self.names)

    def claims(self, row: Row) -> list[Claim]:
        claims = []
        for kind, column in self.columns:
            text = clean(row(column))
            text = text.removeprefix("#") if self._hashed else text
            if kind == "moodle":
                participant = self._participant.fullmatch(text)
                kind, text = ("moodle", participant[1]) if participant else ("id", text)
            if text.casefold() not in _NOBODY:
                claims.append(Claim("email" if kind == "login" and "@" in text else kind, text))
        return claims

    def name(self, row: Row) -> str:
        return clean(" ".join(row(column) for column in self.names))

    def is_furniture(self, row: Row) -> bool:
        """Canvas's points and posting rows, and its test student."""
        claims = dict(self.claims(row))
        if "canvas" not in dict(self.columns):
            return False
        return self.is_test_student(row) or (not claims and self.name(row).casefold() in ("", "points possible"))

    def is_test_student(self, row: Row) -> bool:
        claims = dict(self.claims(row))
        if "canvas" not in dict(self.columns) or "id" in claims:
            return False
        has_made_up_login = re.fullmatch("[0-9a-f]{40}", claims.get("login", ""))
        return self.name(row) in ("Student, Test", "Test Student") or bool(has_made_up_login)
