"""Changing an assignment's text a piece at a time, so that all the rest stays as it was typed.

A problem's piece runs from the comments just above its heading to those just below its last setting. Each change is
confirmed by reading the new text.
"""

import re
from collections.abc import Callable, Mapping, MutableMapping
from contextlib import suppress
from copy import deepcopy
from decimal import Decimal
from itertools import pairwise
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from generator.toml import read_toml
from inputs.errors import InputError

# The new value of each setting, by its path. None takes the setting out.
Changes = dict[tuple[str, ...], object]

_HEADING = re.compile(r"^[ \t\xa0]*\[.*\n?", re.MULTILINE)
_UNUSUAL = (
    "this page cannot edit the file, because of the way that the file is laid out. Make this change in a text editor."
)


def problem_tables(text: str) -> list[dict[str, Any]]:
    tables = read_toml(text).get("problem", [])
    if not isinstance(tables, list) or not all(isinstance(each, dict) for each in tables):
        raise InputError(_UNUSUAL)
    return tables


def with_settings(text: str, changes: Changes) -> str:
    """Change the assignment's own settings. A new table goes above the problems."""
    if not changes:
        return text
    end = next((span.start for span in _spans(text)), len(text))
    if read_toml(text[end:]).keys() - {"problem"}:
        end = len(text)
    head = _edited(text[:end], changes, in_problem=False).rstrip("\n") + "\n"
    expected = read_toml(text)
    _apply(expected, changes, dict)
    return _confirmed(head + "\n" * (end < len(text)) + text[end:], expected)


def with_problem_changed(text: str, position: int, changes: Changes) -> str:
    if not changes:
        return text
    span, expected = _problem_spans(text)[position], read_toml(text)
    _apply(expected["problem"][position], changes, dict)
    piece = _edited(text[span].removesuffix("\n") + "\n", changes, in_problem=True).rstrip("\n") + "\n"
    return _confirmed(text[: span.start] + piece + text[span.stop :], expected)


def with_problem_added(text: str, table: Mapping[str, object]) -> str:
    piece = tomlkit.dumps({"problem": [table]})
    expected = read_toml(text) | {"problem": [*problem_tables(text), table]}
    return _confirmed(text.rstrip("\n") + "\n\n" + piece, expected)


def with_problem_rewritten(
    text: str, position: int | None, table: Mapping[str, object], rewrite: Callable[[Any], None]
) -> str:
    """Have `rewrite` bring a problem's tomlkit table to the values of `table`. Without a position, it is a new one."""
    tables, base = problem_tables(text), text
    if position is None:
        position, base = len(tables), text.rstrip("\n") + "\n\n[[problem]]\n"
    span = _problem_spans(base)[position]
    piece: Any = tomlkit.parse(base[span].removesuffix("\n").replace("\xa0", " ") + "\n")
    rewrite(piece["problem"][0])
    expected = read_toml(text) | {"problem": [*tables[:position], table, *tables[position + 1 :]]}
    return _confirmed(base[: span.start] + piece.as_string().rstrip("\n") + "\n" + base[span.stop :], expected)


def without_problem(text: str, position: int) -> str:
    span, expected = _problem_spans(text)[position], read_toml(text)
    del expected["problem"][position]
    before, after = text[: span.start], text[span.stop :].lstrip("\n")
    return _confirmed(before + after if after else before.rstrip("\n") + "\n", expected)


def with_problem_moved(text: str, position: int, to: int) -> str:
    """Comments that stand apart from every problem stay where they are."""
    spans, expected = _problem_spans(text), read_toml(text)
    pieces = [text[span].removesuffix("\n") + "\n" for span in spans]
    for items in (pieces, expected["problem"]):
        items.insert(to, items.pop(position))
    for span, piece in reversed(list(zip(spans, pieces, strict=True))):
        text = text[: span.start] + piece + text[span.stop :]
    return _confirmed(text, expected)


def with_only_problem(text: str, position: int) -> str:
    """Leave out the other problems, if the layout allows it."""
    spans = _spans(text)
    if len(spans) != len(tables := problem_tables(text)):
        return text
    shorter = text
    for span in reversed(spans[:position] + spans[position + 1 :]):
        shorter = shorter[: span.start] + shorter[span.stop :]
    with suppress(InputError):
        return _confirmed(shorter, read_toml(text) | {"problem": [tables[position]]})
    return text


def _confirmed(text: str, expected: Mapping[str, Any]) -> str:
    with suppress(InputError):
        if _without_empty(read_toml(text)) == _without_empty(expected):
            return text
    raise InputError(_UNUSUAL)


def _without_empty(tables: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in tables.items() if value not in ([], {})}


def _problem_spans(text: str) -> list[slice]:
    if len(spans := _spans(text)) != len(problem_tables(text)):
        raise InputError(_UNUSUAL)
    return spans


def _spans(text: str) -> list[slice]:
    """Find each problem's piece."""
    headings = _headings(text)
    starts = [_with_comments_above(text, start) for start, _ in headings]
    spans: list[slice] = []
    for (start, stop), (_, heading) in zip(pairwise([*starts, len(text)]), headings, strict=True):
        stop = start + _length_of_settings(text[start:stop])
        if heading == {"problem": [{}]}:
            spans.append(slice(start, stop))
        elif "problem" in heading and spans:
            spans[-1] = slice(spans[-1].start, stop)
    return spans


def _headings(text: str) -> list[tuple[int, dict[str, Any]]]:
    """Give the start of each heading, and its empty table. What precedes a bracket within a value cannot be read."""
    found: list[tuple[int, dict[str, Any]]] = []
    for line in _HEADING.finditer(text):
        with suppress(InputError):
            heading = read_toml(line[0])
            read_toml(text[found[-1][0] if found else 0 : line.start()])
            found.append((line.start(), heading))
    return found


def _is_comment(line: str) -> bool:
    """A line of a long text can begin with # too, but then the text's closing quotes come on it or after it."""
    return line.lstrip().startswith("#") and "'''" not in line and '"""' not in line


def _with_comments_above(text: str, start: int) -> int:
    while start and _is_comment(text[(above := text.rfind("\n", 0, start - 1) + 1) : start]):
        start = above
    return start


def _length_of_settings(section: str) -> int:
    """Measure up to the first blank line after the last setting."""
    lines = section.split("\n")
    end = max(number for number, line in enumerate(lines) if line.strip() and not _is_comment(line))
    while end < len(lines) and lines[end].strip():
        end += 1
    return min(len(section), len("\n".join(lines[:end])) + 1)


def _edited(piece: str, changes: Changes, *, in_problem: bool) -> str:
    try:
        document: Any = tomlkit.parse(piece.replace("\xa0", " "))
        table, new_table = (document["problem"][0], tomlkit.inline_table) if in_problem else (document, tomlkit.table)
        _apply(table, {path: _as_item(value) for path, value in changes.items()}, new_table)
    except TOMLKitError:
        raise InputError(_UNUSUAL) from None
    return tomlkit.dumps(document)


def _apply(tables: MutableMapping[str, Any], changes: Changes, new_table: Any) -> None:
    for (*outer, key), value in changes.items():
        if outer and outer[0] not in tables:
            tables[outer[0]] = new_table()
        if not isinstance(table := tables[outer[0]] if outer else tables, MutableMapping):
            raise InputError(_UNUSUAL)
        if value is not None:
            table[key] = deepcopy(value)
        elif key in table:
            del table[key]
        if outer and outer[0] in tables and not tables[outer[0]]:
            del tables[outer[0]]


def _as_item(value: object) -> object:
    if isinstance(value, Decimal):
        return tomlkit.value(str(value))
    if isinstance(value, dict):
        table = tomlkit.inline_table()
        table.update({key: _as_item(each) for key, each in value.items()})
        return table
    if isinstance(value, str) and "\n" in value:
        return tomlkit.string(value, multiline=True)
    return value
