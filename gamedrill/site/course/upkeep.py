"""Building what a course needs. The site has this done by a process of its own, so that it stays quick and small."""

import dataclasses
import logging
import os
import sys
from collections.abc import Mapping, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock
from msgspec.structs import replace

from gamedrill.commands.building import build_for, formats_in, seed_warnings
from gamedrill.commands.neighbours import twin_builds
from gamedrill.output.builds import DATABASE, ISSUED, read_build
from gamedrill.running.priority import give_way
from gamedrill.site.access import THE_SITE, Access
from gamedrill.site.course.handing_out import consent_to, is_handed_out
from gamedrill.site.course.plan import PLAN, Plan, Planned, read_plan
from gamedrill.site.course.records import LOCK, Outcome, Records
from gamedrill.site.course.staleness import ROSTER, build_of, digest_of, is_current, is_unchanged, terms_of, text_digest
from generator import settings
from generator.assignment.reading import Assignment, parse_assignment
from generator.issuing.issuer import ChangesGamesError, Issuer
from generator.settings import Keys
from generator.toml import read_toml
from grader.issued.sheets import Issued
from grader.roster.students import Student, read_roster
from inputs.errors import CheckError, InputError, at
from inputs.phrasing import quoted
from inputs.sources import noting, stamp_of
from inputs.text import MEGABYTE, read_text

# How the fault ends when a change is refused for want of the instructor's consent.
NEEDS_CONSENT = "Undo the change, or agree to it on the assignment's Publish page."


def bring_up_to_date(
    folder: Path, plan: Plan, *, retry: bool = False, progress: bool = False, wanted: str = ""
) -> None:
    """Read the roster and build each assignment, where something has changed. With `retry`, also where that failed.

    A draft is first built when its file is `wanted`. A fault is stored and not raised, so that the rest goes on.
    """
    with closing(Records(folder)) as records, FileLock(folder / LOCK):
        outcomes = records.outcomes()
        before = outcomes.get(ROSTER, Outcome())
        if not is_unchanged(before, plan.roster, folder) or (retry and before.fault):
            records.save_outcome(ROSTER, _enrolled(folder, plan, records))
        students = records.students()
        builder, taken = _Builder(folder, records, students, progress), dict[str, str]()
        files = [each for each in plan.assignments if each.file]
        # An id belongs to the file that had it first.
        for planned in files:
            if (outcome := outcomes.get(planned.file)) and outcome.build:
                taken.setdefault(outcome.id.casefold(), planned.file)
        for planned in files:
            outcome = outcomes.get(planned.file, Outcome())
            is_wanted = planned.file == wanted
            is_needed = (retry and outcome.fault) or (is_wanted and not outcome.build)
            if is_needed or not is_current(outcome, planned, digest_of(students), records, folder):
                # A consent is given after its text is saved, so it has to be read before the text is.
                consent = records.consent(planned.file)
                records.save_outcome(planned.file, builder.outcome(planned, outcome, taken, consent, is_wanted))
                records.forget_consent(planned.file, consent)


def _named_by(text: str, outcome: Outcome) -> Outcome:
    """Give the outcome of a draft that has no problem. Any build that it had stays, under the id that it had."""
    keys = Keys(read_toml(text))
    name = keys.require("id", settings.name, 'id = "hw3"')
    title = keys.take("title", settings.text(300, empty=False), name)
    return replace(outcome, id=outcome.id if outcome.build else name, title=title, warnings=())


def _relative(stamps: Mapping[Path, str], folder: Path) -> dict[str, str]:
    return {os.path.relpath(path, folder): stamp for path, stamp in stamps.items()}


def _enrolled(folder: Path, plan: Plan, records: Records) -> Outcome:
    warnings, fault = list[str](), ""
    with noting() as stamps:
        try:
            records.enrol(read_roster(folder / plan.roster, warnings), warnings)
        except InputError as error:
            fault = str(error)
    return Outcome(_relative(stamps, folder), plan.roster, fault=fault, warnings=tuple(warnings))


class _Afresh(Issuer):
    """It keeps nothing of an earlier build, and so gives what a build into a new folder would."""

    def issue(self, students: Sequence[Student], **options: Any) -> Issued:
        self.earlier = None
        return super().issue(students, **options)


class _Builder:
    def __init__(self, folder: Path, records: Records, students: Sequence[Student], progress: bool) -> None:
        self._folder, self._records, self._students, self._progress = folder, records, students, progress

    def outcome(
        self, planned: Planned, before: Outcome, taken: dict[str, str], consent: str, is_wanted: bool
    ) -> Outcome:
        """Build one assignment. If that fails, the build that it had before stays in use."""
        folder, outcome = self._folder, replace(before, fault="")
        stamps: dict[Path, str] = {}
        try:
            with noting() as stamps:
                text = read_text(folder / planned.file, MEGABYTE)
                with at(folder / planned.file):
                    if planned.is_draft and not read_toml(text).get("problem"):
                        return self._stamped(_named_by(text, outcome), planned, stamps)
                    assignment = parse_assignment(text, (folder / planned.file).parent)
            assignment = dataclasses.replace(assignment, path=(folder / planned.file).resolve())
            if (holder := taken.setdefault(assignment.id.casefold(), planned.file)) != planned.file:
                stamps |= {path: stamp_of(path) for path in (folder / PLAN, folder / holder)}
                raise InputError(
                    f"{planned.file}: {holder} also has the id {quoted(assignment.id)}. Give this assignment another "
                    "id."
                )
            if before.build and before.id != assignment.id and is_handed_out(folder / before.build, before.id):
                raise InputError(
                    f"{planned.file}: students have already had this assignment with the id {quoted(before.id)}, so "
                    "change the id back. For a new assignment, make a new file."
                )
            outcome = replace(outcome, id=assignment.id, title=assignment.title)
            build = build_of(planned, assignment.id)
            if not self._students or (planned.is_draft and not (is_wanted or (folder / build / ISSUED).exists())):
                outcome = replace(outcome, warnings=tuple(seed_warnings(assignment)), build="")
            else:
                stamps[folder / build / ISSUED] = stamp_of(folder / build / ISSUED)
                is_same = bool(before.build) and not before.fault and is_unchanged(before, terms_of(planned), folder)
                try:
                    warnings = self._build(assignment, planned, before, is_same, has_consent=False)
                except ChangesGamesError:
                    if consent != consent_to(text_digest(text), folder / build, assignment.id):
                        raise
                    warnings = self._build(assignment, planned, before, is_same, has_consent=True)
                stamps[folder / build / ISSUED] = stamp_of(folder / build / ISSUED)
                outcome = replace(outcome, warnings=before.warnings if is_same else warnings, build=build)
        except ChangesGamesError as error:
            fault = f"{planned.file}: students may have seen their sheets, and this would change their games: "
            outcome = replace(outcome, fault=f"{fault}{error.reasons}. {NEEDS_CONSENT}")
        except (InputError, CheckError, OSError) as error:
            outcome = replace(outcome, fault=str(error))
        except Exception as error:
            logging.exception("A fault while building %s", planned.file)
            outcome = replace(outcome, fault=f"{planned.file}: building it failed ({type(error).__name__}: {error}).")
        return self._stamped(outcome, planned, stamps)

    def _stamped(self, outcome: Outcome, planned: Planned, stamps: Mapping[Path, str]) -> Outcome:
        students = digest_of(self._students)
        return replace(outcome, stamps=_relative(stamps, self._folder), terms=terms_of(planned), students=students)

    def _build(
        self, assignment: Assignment, planned: Planned, before: Outcome, is_same: bool, has_consent: bool
    ) -> tuple[str, ...]:
        """Games are drawn again without asking only while nobody can have seen them."""
        out = self._folder / build_of(planned, assignment.id)
        is_new = not (out / ISSUED).exists()
        if is_new:
            self._check_first_build(assignment, planned, out)
        may_redraw = not (is_new or is_same or planned.build or is_handed_out(out, assignment.id))
        asked = self._records.redraws(assignment.id)
        sheets = {(s.student.id, s.variant) for s in read_build(out).current_sheets} if asked and not is_new else ()
        staying = self._staying([student for student, variant in asked if (student, variant) in sheets])
        kind = _Afresh if may_redraw and self._is_set_aside(planned, before, out, assignment.id) else Issuer
        issuer = kind(assignment, None, may_redraw or has_consent, list(seed_warnings(assignment)), is_same)
        if self._progress:
            print(f"Building {planned.file}", file=sys.stderr)
        built = build_for(self._students, issuer, out, formats_in(out), staying, progress=self._progress)
        self._records.forget_redraws(assignment.id, asked)
        warnings = tuple(seed_warnings(assignment)) if may_redraw else built.warnings
        if not (is_new or is_same):
            text = " ".join((f"{assignment.title} was built again from {planned.file}.", *warnings))
            Access(self._records).record(THE_SITE, text)
        return warnings

    def _is_set_aside(self, planned: Planned, before: Outcome, out: Path, assignment: str) -> bool:
        """Take a draft's build off the site until the next is made. A sheet's code can then be used again."""
        if planned.is_draft:
            self._records.save_outcome(planned.file, replace(before, build="", stamps={}))
            with suppress(InputError):
                return planned in read_plan(self._folder).assignments and not is_handed_out(out, assignment)
        return False

    def _staying(self, students: Sequence[str]) -> list[str]:
        """Give those of them who have not left the class meanwhile."""
        known = {claim.text for student in self._students for claim in student.claims}
        return [each for each in students if each in known]

    def _check_first_build(self, assignment: Assignment, planned: Planned, out: Path) -> None:
        """Refuse to start afresh where that would leave handed-in work behind."""
        if planned.build or (out / DATABASE).exists():
            raise InputError(f"{out}: it has no {ISSUED}. Check the folder's name, or restore it from a backup.")
        for twin in twin_builds(assignment, out):
            if (twin / DATABASE).exists():
                name = Path(os.path.relpath(twin, self._folder)).as_posix()
                raise InputError(
                    f'{planned.file} has been on a site before. To keep what was handed in, add build = "{name}" '
                    f"below its line in {PLAN}. To start again without that work, give it another seed."
                )


if __name__ == "__main__":
    _, course, *flags = sys.argv
    give_way()
    bring_up_to_date(Path(course), read_plan(Path(course)), retry="retry" in flags, progress="progress" in flags)
