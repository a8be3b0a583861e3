"""A column of times as forms and course systems write them. Day and month order is settled for the whole column."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta, timezone, tzinfo
from typing import Literal, get_args
from zoneinfo import ZoneInfo

from inputs.errors import InputError
from inputs.phrasing import quoted

DateOrder = Literal["dmy", "mdy"]

# In English, German, French, Spanish, Italian, Portuguese, Dutch and the Scandinavian languages.
_MONTHS = (
    "january januar jänner janvier enero gennaio janeiro januari",
    "february februar février febrero febbraio fevereiro februari",
    "march märz mrz mars marzo março maart mrt marts",
    "april avril abril aprile",
    "may mai mayo maggio maio mei maj",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august août agosto augustus augusti",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember décembre diciembre dicembre dezembro desember",
)
_MONTH = r"(?P<name>[^\W\d_]{3,12})"
_DATES = (
    r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)",
    r"(?P<first>\d\d?)[-/.](?P<second>\d\d?)[-/.](?P<year>\d{4}|\d\d)",
    rf"(?P<day>\d\d?)(?:st|nd|rd|th|er)?[-. ]+(?:de )?{_MONTH}[-., ]+(?:de )?(?P<year>\d{{4}}|\d\d)",
    rf"{_MONTH}\.? (?P<day>\d\d?)(?:st|nd|rd|th)?,? (?P<year>\d{{4}})",
)
_WEEKDAY = r"(?:(?:[^\W\d_]|-){2,15}\.?,? )?"
_CLOCK = (
    r"(?:(?:,? (?:at|um|à|às|om|kl\.?) |,? |t)(?P<hour>\d\d?)[:.](?P<minute>\d\d)(?:[:.](?P<seconds>\d\d)(?:[.,]\d+)?)?"
    r" ?(?:(?P<half>[ap])\.? ?m\.?)? ?(?P<zone>[a-z]{1,5}|(?:gmt|utc)?[-+]\d\d?(?::?\d\d)?)?)?"
)
_FORMS = [re.compile(_WEEKDAY + date + _CLOCK) for date in _DATES]
# Only abbreviations with one meaning. Others, such as CST and IST, are understood from the course's time zone.
_OFFSETS = {"z": 0, "utc": 0, "gmt": 0, "est": -5, "edt": -4, "mst": -7, "mdt": -6, "pdt": -7, "cdt": -5}
_OFFSETS |= {"pst": -8, "cet": 1, "cest": 2, "eet": 2, "eest": 3, "aest": 10, "aedt": 11, "jst": 9, "hst": -10}
_SERIAL_ZERO = datetime(1899, 12, 30)
_FIRST = {"dmy": "day", "mdy": "month"}

Times = list[datetime | None]


class UnclearTimesError(InputError):
    """A table's times can be read in more than one way. Grading stops until a person says which is meant."""


@dataclass(frozen=True)
class Clock:
    """How to read downloaded times. Those that name no zone are in `shown_zone`, or else in the course's."""

    order: DateOrder | None
    course_zone: str | None
    shown_zone: str | None = None

    def read(self, text: str, order: DateOrder) -> datetime | None:
        time = read_time(text, order, self.shown_zone or self.course_zone) or read_time(text, order, self.course_zone)
        return time.replace(tzinfo=ZoneInfo(self.shown_zone)) if time and self.shown_zone and not time.tzinfo else time

    def read_alone(self, text: str) -> datetime | None:
        """Read a time that has no column to settle its order. None if that stays open."""
        orders = possible_orders([text])
        order = orders[0] if len(orders) == 1 else self.order
        return self.read(text, order) if order else None

    def read_column(
        self,
        stamps: Sequence[str],
        source: str,
        warnings: list[str],
        matters: Callable[[Times, Times], bool] = lambda one, other: True,
    ) -> Times:
        """Read all in one order of day and month, which is asked for if it is open and `matters`."""
        orders = possible_orders(stamps)
        clashing = [stamp for stamp in stamps if self.order and _only_order(stamp) not in (None, self.order)]
        readings = {order: [self.read(stamp, order) for stamp in stamps] for order in get_args(DateOrder)}
        if self.order and clashing:
            clash = (
                f"{source}: --date-order {self.order} says that the {_FIRST[self.order]} comes first, but that is "
                f"impossible in {quoted(clashing[0])}."
            )
            is_open = any(len(possible_orders([stamp])) > 1 for stamp in stamps)
            if len(orders) == 1 and is_open and matters(*readings.values()):
                raise UnclearTimesError(f"{clash} Correct that date, or change --date-order.")
            warnings.append(f"{clash} Check that date.")
        elif not self.order and len(orders) > 1 and matters(*readings.values()):
            example = next(s for s in stamps if (m := _match(s)) and "first" in m and m["first"] != m["second"])
            raise UnclearTimesError(
                f"{source}: in {quoted(example)}, the day or the month could come first, and the other rows do not "
                "show which. Add --date-order dmy or --date-order mdy."
            )
        return readings[self.order if self.order and len(orders) > 1 else orders[0]]


def looks_like_a_time(text: str) -> bool:
    """Whether `text` is a date with a time of day, even in a language that cannot be read here."""
    has_date = re.search(r"(?<!\d)20\d\d(?!\d)|\d[-/.]\d\d?[-/.]\d\d", text[:100])
    return bool(has_date and len(text) < 80 and re.search(r"[\sT]\d\d?[:.]\d\d", text))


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


def _only_order(text: str) -> DateOrder | None:
    """The order that a date such as 28/2/2027 has to have."""
    match = _match(text)
    if match and "first" in match and (int(match["first"]) > 12) != (int(match["second"]) > 12):
        return "dmy" if int(match["first"]) > 12 else "mdy"
    return None


def _month(name: str) -> int:
    """The month whose name starts so. Raises ValueError unless there is just one."""
    (month,) = (number for number, names in enumerate(_MONTHS, 1) if f" {name}" in f" {names}")
    return month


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
        month = _month(match["name"]) if "name" in match else int(match["month"])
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
