"""Whose account in the course system is whose on the site."""

import sqlite3
from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

import msgspec

from gamedrill.site.access import THE_SITE, Staff
from gamedrill.site.course.course import Course
from gamedrill.site.course.platform import Platform
from gamedrill.site.database import new_secret
from gamedrill.site.lti.launch import Launch
from grader.roster.directory import Directory
from grader.roster.identity import Claim
from inputs.errors import InputError
from inputs.phrasing import listed, quoted

_UNDONE = "Staff undid an earlier match."
_KINDS = {"id": "id", "login": "login", "email": "e-mail address"}


class Account(NamedTuple):
    """A student's account. Until it has a `student`, `doubt` says why it waits for the staff."""

    id: str
    name: str
    claims: list[Claim]
    student: str | None
    doubt: str

    @property
    def label(self) -> str:
        return self.name or (self.claims[0].text if self.claims else self.id)


def match(claims: Sequence[Claim], directory: Directory) -> tuple[str | None, str]:
    """Give the student whom the claims name beyond doubt, or else the doubt."""
    found = {claim: directory.find(claim) for claim in claims}
    students = sorted({each.student.id for each in found.values() if each})
    if not students:
        return None, "These details do not clearly match anyone on the roster."
    if len(students) > 1:
        return None, f"The details match different students: {listed(map(quoted, students))}."
    student = directory.students[students[0]]
    if all(each.guessed for each in found.values() if each):
        return None, f"This may be {quoted(student.id)}, but the roster does not spell it that way."
    for claim, each in found.items():
        if not each and claim.kind in dict(student.claims):
            return None, f"This may be {quoted(student.id)}, but the roster has another {_KINDS[claim.kind]}."
    return student.id, ""


class Accounts:
    def __init__(self, course: Course, platform: Platform) -> None:
        self._course, self._platform, self._records = course, platform, course.records

    def all(self) -> dict[str, Account]:
        query = "SELECT account, name, claims, student, doubt FROM lti_accounts WHERE place = ? ORDER BY rowid"
        return {
            id_: Account(id_, name, msgspec.json.decode(claims, type=list[Claim]), student, doubt)
            for id_, name, claims, student, doubt in self._records.rows(query, self._platform.place)
        }

    def student_for(self, launch: Launch) -> str | None:
        """Give the student who has launched. An account that is in doubt is put before the staff instead."""
        key = self._platform.place, launch.account
        with self._records.writing() as database:
            known = database.execute("SELECT student, doubt FROM lti_accounts WHERE place = ? AND account = ?", key)
            student: str | None
            student, doubt = known.fetchone() or (None, "")
            if student or doubt == _UNDONE:
                return student
            student, doubt = match(launch.claims, Directory([each.student for each in self._course.everyone]))
            if student and (doubt := self._obstacle(database, student)):
                student = None
            row = (*key, launch.name, msgspec.json.encode(launch.claims).decode(), student, doubt)
            database.execute("REPLACE INTO lti_accounts VALUES (?, ?, ?, ?, ?, ?)", row)
        if student:
            self._course.access.record(THE_SITE, f"{student} was matched to an account in {self._platform.name}.")
        return student

    def _obstacle(self, database: sqlite3.Connection, student: str) -> str:
        if student not in self._course.members:
            return f"{quoted(student)} is not in the class now."
        query = "SELECT 1 FROM lti_accounts WHERE place = ? AND student = ?"
        is_taken = database.execute(query, (self._platform.place, student)).fetchone()
        return f"{quoted(student)} is already matched to another account." if is_taken else ""

    def bind(self, account: str, student: str) -> None:
        change = "UPDATE lti_accounts SET student = ?, doubt = '' WHERE place = ? AND account = ? AND student IS NULL"
        with self._records.writing() as database:
            if obstacle := self._obstacle(database, student):
                raise InputError(f"{obstacle} Nothing has changed. Open the page again.")
            if not database.execute(change, (student, self._platform.place, account)).rowcount:
                raise InputError("that account is no longer waiting, so nothing has changed. Open the page again.")

    def unbind(self, account: str, student: str) -> None:
        """Only staff can match the account again. Its holder has seen the student's link, so that is replaced."""
        change = "UPDATE lti_accounts SET student = NULL, doubt = ? WHERE place = ? AND account = ? AND student = ?"
        with self._records.writing() as database:
            if not database.execute(change, (_UNDONE, self._platform.place, account, student)).rowcount:
                raise InputError("that match was undone already, so nothing has changed. Open the page again.")
            database.execute("UPDATE links SET token = ? WHERE student = ? AND token NOT NULL", (new_secret(), student))
        self._course.write_links()

    def staff_for(self, launch: Launch) -> Staff | None:
        """Give the member of staff who has launched, with the role that the launch gives her."""
        access, account = self._course.access, f"{self._platform.issuer} {launch.account}"
        team, is_instructor = access.staff(), launch.role == "instructor"
        member = next((each for each in team if each.account == account), None)
        if launch.role not in ("instructor", "TA"):
            if member and member.token:
                # This ends any visit from when she was staff.
                access.set_staff_token(member.name, new_secret())
            return None
        if not member:
            taken = {THE_SITE.casefold(), *(each.name.casefold() for each in team)}
            name = launch.name or f"Staff from {self._platform.name}"
            names = (f"{name} ({number})" if number > 1 else name for number in count(1))
            member = access.add_staff(next(n for n in names if n.casefold() not in taken), is_instructor, account)
        elif member.is_instructor != is_instructor:
            self._records.change("UPDATE staff SET is_instructor = ? WHERE account = ?", is_instructor, account)
        else:
            return member
        role = "an instructor" if is_instructor else "a TA"
        access.record(THE_SITE, f"{member.name} came from {self._platform.name} as {role}.")
        return member._replace(is_instructor=is_instructor)
