"""Finds the cells of an `.xls` file that python-calamine would misread: it drops percent signs and error values.

A copy of the file has errors turned into truth values, and percentages into durations. Those cells then differ.
"""

import re

# Each record starts with its type and its length, in two bytes each.
_NUMBER_FORMAT = re.compile(rb"\x1e\x04.\0(..).\0[\0\1][0#.,\0 \xa0\\]+%", re.DOTALL)
_CELL_FORMAT = re.compile(rb"(\xe0\0[\x10\x14]\0..)(..)(?=[\0-\3\x08-\x0b].)", re.DOTALL)
_TYPED_ERROR = re.compile(rb"(\x05\x02\x08\0...\0..)[\0\x07\x0f\x17\x1d$*]\x01", re.DOTALL)
_FORMULA_ERROR = re.compile(rb"(\x06\0[\x16-\xff]\0...\0..)\x02\0[\0\x07\x0f\x17\x1d$*]\0{3}(?=\xff\xff)", re.DOTALL)
_BUILT_IN_PERCENTAGES = (b"\x09\0", b"\x0a\0")
_DURATION = b"\x2e\0"


def marked_copy(data: bytes) -> bytes:
    percentages = {*_BUILT_IN_PERCENTAGES, *_NUMBER_FORMAT.findall(data)}
    data = _CELL_FORMAT.sub(lambda match: match[1] + _DURATION if match[2] in percentages else match[0], data)
    data = _TYPED_ERROR.sub(lambda match: match[1] + b"\1\0", data)
    return _FORMULA_ERROR.sub(lambda match: match[1] + b"\1\0\1\0\0\0", data)


def as_shown(value: object, in_marked_copy: object) -> object:
    if type(value) is type(in_marked_copy):
        return value
    if isinstance(value, int | float):
        return f"{100 * value:.15g}%"
    return value or "#ERROR!"
