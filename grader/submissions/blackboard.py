"""The receipt that Blackboard puts beside the files of each attempt. It also holds what was typed into the text box."""

import re
from dataclasses import dataclass, replace

from grader.roster.identity import Claim, clean
from grader.submissions.model import Origin

_RECEIPT = re.compile(
    r"Name: (?P<name>.*) \((?P<login>.+)\)\n(?:.*\n){1,3}?"
    r"Date Submitted: .*?(?P<zone> (?![AP]M\n)[A-Z]{2,5}(?:[-+][\d:]+)?)?\n(?:.*\n){0,9}?"
    r"Submission Field:\n"
)
_NOTHING = re.compile(r"There (?:is|are) no student (?:submission text data|comments) for this assignment\.")


@dataclass(frozen=True)
class AttemptReceipt:
    name: str
    login: str
    zone: str
    typed: str
    comment: str

    def describe(self, origin: Origin) -> Origin:
        """A file's name cannot show where a login with an underscore starts, nor the zone of its time."""
        return replace(
            origin, claim=Claim("login", self.login), name=self.name, stamp=f"{origin.stamp} {self.zone}".strip()
        )


def read_receipt(text: str) -> AttemptReceipt | None:
    text = "\n".join(line.rstrip() for line in text.replace("\xa0", " ").split("\n"))
    head = _RECEIPT.match(text[:2000])
    if not head:
        return None
    body = text[head.end() :]
    body = body.rpartition("\nFiles:")[0] or body
    typed, _, comment = body.rpartition("\nComments:\n") if "\nComments:\n" in body else (body, "", "")
    typed, comment = (_NOTHING.sub("", piece).strip() for piece in (typed, comment))
    return AttemptReceipt(clean(head["name"]), clean(head["login"]), clean(head["zone"] or ""), typed, clean(comment))
