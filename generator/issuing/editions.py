"""Numbering the editions of an exam's version, which keeps its letter when it is built with other games."""

from collections.abc import Sequence

from msgspec.structs import replace

from generator.issuing.outlines import numbering
from grader.digests import digest
from grader.issued.sheets import Outline, Sheet


def _state(sheet: Sheet, outlines: Sequence[Outline]) -> str:
    """Give a digest of a sheet's games, and of the part that each printed number stands for."""
    games = (f"{name} {bytes(game).decode()}" for name, game in sorted(sheet.games.items()))
    written = (f"{outline.id}.{part.id}" for outline in outlines for part in outline.parts if part.lines)
    return digest(str(numbering(outlines)), *written, *games)


def with_new_edition(version: Sheet, outlines: Sequence[Outline]) -> Sheet:
    """Give a version that is about to change a new edition, and remember the one that it had."""
    editions = version.editions | {_state(version, outlines): version.edition}
    return replace(version, edition=max(editions.values()) + 1, editions=editions)


def with_known_edition(sheet: Sheet, outlines: Sequence[Outline]) -> Sheet:
    """Give a version that is back in an earlier state the edition that it had then."""
    if not sheet.editions:
        return sheet
    return replace(sheet, edition=sheet.editions.get(_state(sheet, outlines), sheet.edition))
