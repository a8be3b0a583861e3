"""The layout of every page that a build has ever printed, kept so that the page can be read after any rebuild."""

from collections.abc import Mapping
from pathlib import Path

import msgspec
from msgspec import Struct

from gamedrill.output import write_whole
from gamedrill.paper import LAYOUTS
from gamedrill.paper.layout import PageLayout
from inputs.errors import InputError, at
from inputs.text import MEGABYTE, read_bytes

FORMAT = 1
_MAX_SIZE = 1000 * MEGABYTE


class _Header(Struct):
    format: int


class _Stored(_Header):
    layouts: dict[str, PageLayout]


def read_layouts(build: Path) -> Mapping[str, PageLayout]:
    """Give the layouts by their digests. A build that never had answer sheets has none."""
    if not (build / LAYOUTS).exists():
        return {}
    with at(build / LAYOUTS):
        data = read_bytes(build / LAYOUTS, _MAX_SIZE)
        try:
            if msgspec.json.decode(data, type=_Header).format > FORMAT:
                raise InputError(
                    "a newer version of gamedrill made these answer sheets. Upgrade gamedrill to read them."
                )
            return msgspec.json.decode(data, type=_Stored).layouts
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise InputError(
                f"this file is damaged ({error}). Restore it from a backup. If you have no backup, delete the file "
                "and build again with --format scan. Pages that are already printed can then be read, unless the "
                "sheets have changed since you printed them."
            ) from None


def keep_layouts(build: Path, layouts: Mapping[str, PageLayout]) -> None:
    """Add to the build's layouts. The file only grows, and no later build clears it away."""
    kept = read_layouts(build)
    if layouts.keys() - kept.keys():
        write_whole(build / LAYOUTS, msgspec.json.encode(_Stored(FORMAT, dict(sorted({**layouts, **kept}.items())))))
