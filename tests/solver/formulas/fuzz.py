"""Fuzz formulas and ranges with atheris: python -m tests.solver.formulas.fuzz -max_total_time=120 -timeout=5"""

import sys

import atheris

with atheris.instrument_imports(include=["grader.answers", "grader.reading.maths", "solver.formulas", "solver.surds"]):
    from tests.grader.answers.test_formula import PIECES, check_any_text


def one_input(data):
    """Bytes from 128 up stand for whole pieces, which the fuzzer would be slow to spell."""
    check_any_text("".join(chr(byte) if byte < 128 else PIECES[byte % len(PIECES)] for byte in data))


atheris.Setup(sys.argv, one_input)
atheris.Fuzz()
