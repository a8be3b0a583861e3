"""Fuzz every type of answer with atheris: python -m tests.grader.reading.fuzz -max_total_time=120 -timeout=5"""

import sys

import atheris

with atheris.instrument_imports(include=["grader"]):
    from tests.grader.answers.support import PIECES, TYPES, check_any_text


def one_input(data):
    """The first byte picks a type. Bytes from 128 up stand for whole words, which the fuzzer would be slow to spell."""
    words = iter(data)
    is_raw, index = divmod(next(words, 0) % (2 * len(TYPES)), len(TYPES))
    pieces = (
        chr(b) if b < 128 else f" {PIECES[-1 - (b - 128 + 128 * next(words, 0) * (b > 200)) % len(PIECES)]} "
        for b in words
    )
    check_any_text(data[1:].decode(errors="ignore") if is_raw else "".join(pieces), [list(TYPES)[index]])


atheris.Setup(sys.argv, one_input)
atheris.Fuzz()
