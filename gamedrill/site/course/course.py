"""A course as the site serves it. It follows the files, and has whatever is out of date built again."""

import logging
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from gamedrill.output.builds import DATABASE
from gamedrill.site.access import Access
from gamedrill.site.course.graded_elsewhere import GradedElsewhere
from gamedrill.site.course.plan import BUILDS, PLAN, Planned, read_plan
from gamedrill.site.course.records import Enrolled, Outcome, Records
from gamedrill.site.course.staleness import ROSTER, digest_of, needs_building
from gamedrill.site.hand_in.watching import Watched
from gamedrill.site.host import Host, Member
from grader.submissions.site_database import read_database
from inputs.errors import InputError
from inputs.phrasing import quoted, some_of
from inputs.sources import stamp_of

_SECONDS_AFTER_A_CRASH = 60

# Brings a course's builds up to date, given its folder and whether to try again what has failed.
Builder = Callable[[Path, bool], None]


def in_another_process(folder: Path, retry: bool, progress: bool = False) -> None:
    flags = [name for name, is_set in (("retry", retry), ("progress", progress)) if is_set]
    subprocess.run([sys.executable, "-P", "-m", "gamedrill.site.course.upkeep", folder, *flags], check=True)


@dataclass(frozen=True)
class Listed:
    """An assignment of the plan, with what there is of it: a build, results from elsewhere, or so far nothing."""

    planned: Planned
    id: str = ""
    title: str = ""
    fault: str = ""
    warnings: tuple[str, ...] = ()
    build: Watched | None = None
    elsewhere: GradedElsewhere | None = None

    @property
    def has_opened(self) -> bool:
        """Only then do students know of it, and does it count for the term."""
        zone = self.build.zone if self.build else None
        return bool(self.build or self.elsewhere) and self.planned.has_opened(zone)


class Course(Host):
    """If course.toml is spoilt while the site runs, `plan_fault` says how, and the earlier plan stays in force."""

    def __init__(self, folder: Path, address: str, builder: Builder = in_another_process, patience: float = 3) -> None:
        self._plan_stamp, self.plan, self.plan_fault = stamp_of(folder / PLAN), read_plan(folder), ""
        self.records = Records(folder)
        super().__init__(folder, address, Access(self.records))
        self._builder, self._building, self._loading = builder, threading.Lock(), threading.RLock()
        self._patience = patience
        self._builds: dict[Path, Watched] = {}
        self._loaded: object = None
        self._crashed = -float(_SECONDS_AFTER_A_CRASH)
        self._members: dict[str, Member] = {}
        self._students = ""
        self.everyone: list[Enrolled] = []
        self.listed: list[Listed] = []
        self.roster_outcome = Outcome()

    @property
    def title(self) -> str:
        return self.plan.title

    @property
    def members(self) -> Mapping[str, Member]:
        return self._members

    def watched(self, *, for_students: bool = False) -> Mapping[str, Watched]:
        return {each.id: each.build for each in self.listed if each.build and (each.has_opened or not for_students)}

    @property
    def opened(self) -> list[Listed]:
        return [each for each in self.listed if each.has_opened]

    @property
    def unreadable(self) -> list[Listed]:
        """Give the assignments that should count for the term, but of which there is nothing to count."""
        lacking = (each for each in self.listed if not (each.build or each.elsewhere))
        return [each for each in lacking if each.planned.has_opened(None)]

    def close(self) -> None:
        for database in (self.records, *(each.store for each in self._builds.values())):
            database.close()

    def keep_up(self) -> None:
        with self._loading:
            if (stamp := stamp_of(self.folder / PLAN)) != self._plan_stamp:
                self._plan_stamp = stamp
                try:
                    self.plan, self.plan_fault = read_plan(self.folder), ""
                except InputError as error:
                    self.plan_fault = str(error)
                    logging.warning("%s The site keeps using the earlier settings.", error)
            folders = (self.folder / each.results for each in self.plan.assignments if each.results)
            results = [stamp_of(folder / "results.json") for folder in folders]
            if (state := (self.plan, self.records.version(), results)) != self._loaded:
                self._load()
                self._loaded = state
        self.assignments()

    @property
    def is_building(self) -> bool:
        """Whether something is being built, or is about to be."""
        return not self.plan_fault and needs_building(self.plan, self._students, self.records, self.folder)

    def build(self, *, retry: bool = False, builder: Builder | None = None) -> None:
        """Build whatever is out of date, and wait for that. With `retry`, also what has failed before."""
        with self._building:
            self.keep_up()
            has_faults = any(self.faults())
            is_resting = time.monotonic() - self._crashed < _SECONDS_AFTER_A_CRASH
            if (retry and has_faults and not self.plan_fault) or (self.is_building and not is_resting):
                try:
                    (builder or self._builder)(self.folder, retry)
                except (subprocess.CalledProcessError, OSError) as error:
                    self._crashed = time.monotonic()
                    logging.error("Building was interrupted (%s). It will be tried again in a minute.", error)
                self.keep_up()

    def build_and_report(self) -> None:
        """Build with progress on the terminal, as a command does first. It cannot go on without its students."""
        self.build(retry=True, builder=partial(in_another_process, progress=True))
        if self.roster_outcome.fault and not self.members:
            raise InputError(self.roster_outcome.fault)

    def build_soon(self, *, retry: bool = False) -> None:
        """Start building, and wait a moment, which is enough for a small class."""
        self.keep_up()
        thread = threading.Thread(target=partial(self.build, retry=retry), daemon=True)
        thread.start()
        thread.join(self._patience)

    def _load(self) -> None:
        outcomes, everyone = self.records.outcomes(), self.records.everyone()
        is_same_class, self.everyone = everyone == self.everyone, everyone
        self.roster_outcome = outcomes.get(ROSTER, Outcome())
        listed: list[Listed] = []
        for planned in self.plan.assignments:
            outcome = outcomes.get(planned.file, Outcome()) if planned.file else Outcome()
            each = Listed(planned, outcome.id, outcome.title or planned.source, outcome.fault, outcome.warnings)
            try:
                each = (
                    self._with_build(each, outcome.build) if planned.file else self._with_results(each, is_same_class)
                )
                if (each.build or each.elsewhere) and each.id in (o.id for o in listed if o.build or o.elsewhere):
                    raise InputError(f"{planned.source}: an earlier assignment also has the id {quoted(each.id)}.")
            except InputError as error:
                each = replace(each, fault=each.fault or str(error), build=None, elsewhere=None)
            listed.append(each)
        self.listed = listed
        if not is_same_class or self._loaded is None:
            members = {each.student.id: Member(each.student, each.file) for each in everyone if each.state != "left"}
            self._adopt_links(members)
            self.access.add_links(members)
            self._members, self._students = members, digest_of([each.student for each in members.values()])
            self.write_links()

    def _with_build(self, listed: Listed, build: str) -> Listed:
        if not build:
            return listed
        if (folder := (self.folder / build).resolve()) not in self._builds:
            self._builds[folder] = Watched(folder, listed.planned.paper)
        self._builds[folder].on_paper = listed.planned.paper
        current = self._builds[folder]()
        return replace(listed, id=current.id, title=current.title, build=self._builds[folder])

    def _with_results(self, listed: Listed, is_same_class: bool) -> Listed:
        planned = listed.planned
        folder = self.folder / planned.results
        results = next((each.elsewhere for each in self.listed if each.planned.results == planned.results), None)
        if not (results and is_same_class and results.stamp == stamp_of(folder / "results.json")):
            results = GradedElsewhere(folder, [each.student for each in self.everyone])
        strangers = (
            f"{planned.results} has marks for {some_of(results.strangers)}, who do not match any student in the course."
        )
        warnings = (strangers,) if results.strangers else ()
        return replace(listed, id=results.id, title=planned.title or results.id, warnings=warnings, elsewhere=results)

    def _adopt_links(self, members: Mapping[str, Member]) -> None:
        """Let the links that were sent out for a build open the course, if that build has joined it from the start."""
        joined = [each.build for each in self.plan.assignments if each.build]
        if joined and not self.access.tokens() and (build := self._builds.get((self.folder / joined[0]).resolve())):
            self.access.add_links(members, Access(build.store).tokens())

    def left_out(self) -> list[str]:
        """Name the builds that hold handed-in work, but that course.toml no longer lists or has hidden again."""
        ids = {each.id for each in self.opened}
        found = []
        for path in sorted(self.folder.glob(f"{BUILDS}/*/{DATABASE}")):
            if path.parents[1].name not in ids:
                with suppress(InputError):
                    contents = read_database(path)
                    found += [path.parents[1].name] if contents.attempts and contents.assignment not in ids else []
        return [
            f"{BUILDS}/{name} holds work that students handed in. That work does not count, because its assignment is "
            f"not open in {PLAN}."
            for name in found
        ]

    def faults(self) -> Iterator[str]:
        """Give what is wrong with the course's files. Until it is mended, the site goes on with what it had."""
        yield from filter(None, (self.plan_fault, self.roster_outcome.fault, *(each.fault for each in self.listed)))
