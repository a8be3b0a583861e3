"""Fuzz the answer grammar with atheris: python -m tests.fuzz_reading -max_total_time=300"""

import sys

import atheris

with atheris.instrument_imports(include=["grader"]):
    from tests.grader.reading.test_reading import PIECES, check_any_text


def one_input(data):
    """Bytes from 128 up stand for whole words and labels, which the fuzzer would be slow to spell."""
    if data[:1] == b"\0":
        check_any_text(data[1:].decode(errors="ignore"))
        return
    words = iter(data)
    check_any_text(
        "".join(
            chr(b) if b < 128 else PIECES[-1 - (b - 128 + 128 * next(words, 0) * (b > 200)) % len(PIECES)]
            for b in words
        )
    )


atheris.Setup(sys.argv, one_input)
atheris.Fuzz()
