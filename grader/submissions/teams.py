"""What a team handed in on Moodle, as an input for each of its members."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from grader.digests import digest
from grader.submissions.attribution import Attributor, variant_key
from grader.submissions.model import Outcome, Refusal, Submission
from grader.submissions.worksheets import Participant
from inputs.phrasing import quoted


def for_each_member(
    item: Submission | Refusal, members: Sequence[Participant], attributor: Attributor
) -> Iterator[Submission | Refusal]:
    """The answers count for every member who was asked the same questions. The others get a row to review."""
    students = {member.claim: attributor.directory.only([member.claim]) for member in members}
    papers = {claim: attributor.by_student.get(student.id) for claim, student in students.items() if student}
    answered = None
    if isinstance(item, Submission) and not attributor.papers.in_versions:
        named = attributor.directory.only(item.claims)
        if item.variant:
            answered = attributor.by_variant.get(variant_key(item.variant))
        elif named:
            answered = attributor.by_student[named.id]
        elif sheets := list(filter(None, papers.values())):
            answered = sheets[0] if all(sheet.parts == sheets[0].parts for sheet in sheets) else None
    for member in members:
        fingerprint = digest(item.origin.fingerprint, member.claim.text)
        origin = replace(item.origin, claim=member.claim, name="", file_name="", fingerprint=fingerprint)
        paper = papers.get(member.claim)
        if isinstance(item, Refusal):
            yield member.with_envelope(replace(item, origin=origin, claims=()))
        elif attributor.papers.in_versions or (paper and answered and paper.parts == answered.parts):
            variant = paper.variant if paper and answered else item.variant
            copy = replace(item, origin=origin, claims=[], name="", variant=variant, doubts=list(item.doubts))
            yield member.described(copy)
        else:
            fault = (
                f"it answers the sheet of {quoted(answered.student.id)}"
                if answered
                else 'it has no "variant:" line that shows whose sheet it answers'
            )
            reason = (
                f"This student's team, {quoted(member.team)}, handed it in, but {fault}. "
                "If it should count for this student, type the marks into review.csv."
            )
            yield member.with_envelope(Refusal(origin, Outcome.OTHER_VARIANT, reason))
