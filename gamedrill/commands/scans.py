"""The scanned answer sheets of one run of `grade`, whether they were given to it or uploaded to the site."""

import shutil
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from gamedrill.paper.collating import Collated, Page, Signed, collate, distinct
from gamedrill.paper.layout import PageLayout
from grader.decisions import subjects
from grader.issued.papers import Papers
from grader.results.model import ClassResult
from grader.review.page_owners import Lapsed, PageOwners
from grader.roster.directory import Directory
from grader.roster.identity import Claim
from grader.submissions.attribution import Attempt
from grader.submissions.model import PageQuery
from inputs.phrasing import quoted, some_of


class Scans:
    """`subjects` gives the subject of each page by its source. `are_alone` says that no other work is graded."""

    def __init__(
        self,
        given: Sequence[Page],
        uploaded: Sequence[Page],
        papers: Papers,
        layouts: Mapping[str, PageLayout],
        directory: Directory,
        *,
        has_roster: bool,
        are_alone: bool,
    ) -> None:
        self._pages, self._uploaded, self._papers, self._layouts = [*given, *uploaded], uploaded, papers, layouts
        self._directory, self._has_roster = directory, has_roster
        self._is_trial = are_alone and not uploaded and _are_the_key(given)
        self.subjects = {page.source: page.subject for page in self._pages}

    def collated(self, owners: PageOwners) -> tuple[Collated, Directory]:
        """Give also the class, with those whom only the scans know of."""
        pages = [replace(page, owner=owners.ids.get(page.subject, page.owner)) for page in self._pages]
        found = collate(pages, self._papers, self._layouts, self._directory, self._has_roster, is_trial=self._is_trial)
        everyone = [*self._directory.students.values(), *found.walk_ins]
        directory = Directory(everyone) if found.walk_ins else self._directory
        # Nothing tells which page a lapsed id was for, and so any page that counts by its bubbled id may be that one.
        by_bubbles = {page.source for page in pages if self._papers.in_versions and not page.owner}
        attempts = [each for each in found.inputs if isinstance(each, Attempt)]
        held = {each.student.id for each in attempts if any(p.source in by_bubbles for p in each.submission.pages)}
        unsure = by_bubbles & {each.source for each in owners.lapsed}
        for work in (each.submission for each in attempts):
            work.pages = tuple(page._replace(picture="") if page.source in unsure else page for page in work.pages)
        found.queries += [_on_lapsed(each, held, directory) for each in sorted(owners.lapsed)]
        return found, directory

    def names_to_check(self, found: Collated, result: ClassResult) -> list[Signed]:
        """Give every paper if someone on the roster has none, since hers may bear a classmate's id."""
        is_anyone_missing = self._has_roster and any(not each.source for each in result.students)
        return sorted(found.signed, key=lambda each: each.student.id) if is_anyone_missing else []

    def warnings(self, found: Collated, owners: PageOwners, result: ClassResult) -> Iterator[str]:
        if found.keys:
            yield (
                "Some scanned pages belong to the answer key, so they do not count for any student: "
                f"{some_of(found.keys)}. To test the key, grade it separately."
            )
        if unsent := list(self._with_another_owner_on_the_site(owners)):
            yield (
                f"The site does not have the ids that review.csv gives for {some_of(unsent)}, so its totals may "
                "differ from these. Enter the same ids on the site's page of uploads, under "
                '"Say whose a scanned page is".'
            )
        if self.names_to_check(found, result):
            yield (
                "A student on the roster has no paper, so one paper may have the wrong id. Check the handwritten "
                "names in marking.html. It shows each of them beside the name that the roster has for that id."
            )

    def _with_another_owner_on_the_site(self, owners: PageOwners) -> Iterator[str]:
        """Give the sources of those pages. An id that is nobody's has its own notice, and the site would refuse it."""
        for page in distinct(self._uploaded):
            typed = owners.ids.get(page.subject)
            if typed and (student := self._directory.only([Claim("id", typed)])) and student.id != page.owner:
                yield page.source


def _are_the_key(pages: Sequence[Page]) -> bool:
    """Say whether they are the key and nothing else. A few of its codes may have been lost in scanning."""
    keys, uncoded = sum(page.is_key for page in pages), sum(not (p.read.code or p.read.is_blank) for p in pages)
    return keys >= uncoded and all(page.is_key for page in pages if page.read.code)


def _on_lapsed(lapsed: Lapsed, held: Collection[str], directory: Directory) -> PageQuery:
    """It has a row of its own, which a comment from before the page went does not close."""
    owner = directory.only([Claim("id", lapsed.owner)])
    reason = (
        f"This page was given to {quoted(lapsed.owner)}, but its picture is no longer among the scans. The totals "
        "that it could change stay provisional. If the page was scanned or saved again, find its source in "
        'inputs.csv. Then go to the row with that id, copy the source into the "answer" cell, and empty the "check" '
        "cell. If the page is gone, type a comment here."
    )
    holds = frozenset([*held, *([owner.id] if owner else [])])
    return PageQuery(subjects.of_notice("lapsed", *lapsed), f"{lapsed.source} (an earlier scan)", reason, holds=holds)


def copy_pictures(pages: Sequence[Page], source: Path, target: Path) -> None:
    for name in {name for page in pages for name in page.read.pictures}:
        if (source / name).is_file() and not (target / name).exists():
            target.mkdir(exist_ok=True)
            shutil.copyfile(source / name, target / name)
