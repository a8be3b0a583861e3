"""A column of times as forms and course systems write them. Day and month order is settled for the whole column."""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta, timezone, tzinfo
from typing import Literal
from zoneinfo import ZoneInfo

from solver.errors import quoted

DateOrder = Literal["dmy", "mdy"]

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_DATES = (
    r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)",
    r"(?P<first>\d\d?)[-/.](?P<second>\d\d?)[-/.](?P<year>\d{4}|\d\d)",
    r"(?P<day>\d\d?)(?:st|nd|rd|th)?[-. ]+(?P<name>[a-z]{3})[a-z]*[-., ]+(?P<year>\d{4}|\d\d)",
    r"(?P<name>[a-z]{3})[a-z]*\.? (?P<day>\d\d?)(?:st|nd|rd|th)?,? (?P<year>\d{4})",
)
_CLOCK = (
    r"(?:(?:,? at |,? |t)(?P<hour>\d\d?)[:.](?P<minute>\d\d)(?:[:.](?P<seconds>\d\d)(?:[.,]\d+)?)?"
    r" ?(?:(?P<half>[ap])\.? ?m\.?)? ?(?P<zone>[a-z]{1,5}|(?:gmt|utc)?[-+]\d\d?(?::?\d\d)?)?)?"
)
_FORMS = [re.compile(rf"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?{date}{_CLOCK}") for date in _DATES]
# Only abbreviations with one meaning. Others, such as CST and IST, are understood from the course's time zone.
_OFFSETS = {"z": 0, "utc": 0, "gmt": 0, "est": -5, "edt": -4, "mst": -7, "mdt": -6, "pdt": -7, "cdt": -5}
_OFFSETS |= {"pst": -8, "cet": 1, "cest": 2, "eet": 2, "eest": 3, "aest": 10, "aedt": 11, "jst": 9, "hst": -10}
_SERIAL_ZERO = datetime(1899, 12, 30)


class AmbiguousDatesError(Exception):
    """A column's dates read either way, or some only one way and some only the other."""


def _match(text: str) -> dict[str, str] | None:
    text = " ".join(text[:100].lower().split())
    return next((match.groupdict("") for form in _FORMS if (match := form.fullmatch(text))), None)


def possible_orders(texts: Sequence[str]) -> list[DateOrder]:
    """Both, if the column does not tell. One, if it tells or the order makes no difference."""
    pairs = {(int(m["first"]), int(m["second"])) for m in map(_match, texts) if m and "first" in m}
    day_first = any(second <= 12 < first for first, second in pairs)
    month_first = any(first <= 12 < second for first, second in pairs)
    if day_first != month_first:
        return ["dmy" if day_first else "mdy"]
    return ["dmy", "mdy"] if any(first != second for first, second in pairs) else ["dmy"]


def example_of_doubt(texts: Sequence[str]) -> str:
    return next(quoted(t) for t in texts if (m := _match(t)) and "first" in m and m["first"] != m["second"])


def read_time(text: str, order: DateOrder, course_zone: str | None) -> datetime | None:
    """None if it is not a time. A date alone stands for the start of that day."""
    if re.fullmatch(r"[45]\d{4}(?:[.,]\d{1,20})?", text):  # a spreadsheet's count of days
        return _SERIAL_ZERO + timedelta(seconds=round(float(text.replace(",", ".")) * 86400))
    if re.fullmatch(r"[12]\d{9}", text):
        return datetime.fromtimestamp(int(text), ZoneInfo("UTC"))
    match = _match(text)
    if match is None:
        return None
    if "first" in match:
        match["day"], match["month"] = (match["first"], match["second"])[:: 1 if order == "dmy" else -1]
    try:
        month = _MONTHS.index(match["name"]) + 1 if "name" in match else int(match["month"])
        hour = int(match["hour"] or 0)
        hour = hour % 12 + 12 * (match["half"] == "p") if match["half"] else hour
        year = int(match["year"]) + (2000 if len(match["year"]) == 2 else 0)
        time = datetime(year, month, int(match["day"]), hour, int(match["minute"] or 0), int(match["seconds"] or 0))
        return time.replace(tzinfo=_zone(match["zone"], time, course_zone)) if 1990 < year < 2200 else None
    except ValueError:
        return None


def _zone(name: str, time: datetime, course_zone: str | None) -> tzinfo | None:
    """Raises ValueError for an abbreviation that the course's zone does not use."""
    if offset := re.fullmatch(r"[a-z]*([-+])(\d\d?):?(\d\d)?", name):
        size = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
        return timezone(-size if offset[1] == "-" else size)
    if course_zone and name == (time.replace(tzinfo=ZoneInfo(course_zone)).tzname() or "").lower():
        return ZoneInfo(course_zone)
    if name in _OFFSETS:
        return timezone(timedelta(hours=_OFFSETS[name]))
    if name and course_zone:
        raise ValueError(name)
    return None
