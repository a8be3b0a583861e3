"""Puts each old fault of grading back, and counts the steps that the state machine takes to find it unaided.

Run it from the checkout: python -m benchmarks.old_faults
"""

from contextlib import nullcontext

from hypothesis import HealthCheck, Phase, settings
from hypothesis.stateful import run_state_machine_as_test

from tests.sequences.old_faults import OLD_FAULTS
from tests.sequences.term import STUDENTS, Term

SEARCH = settings(
    max_examples=200,
    stateful_step_count=25,
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
    derandomize=True,
    deadline=None,
    database=None,
    report_multiple_bugs=False,
)

if __name__ == "__main__":
    faults = {"no fault": nullcontext} | {name: fault.put_back for name, fault in OLD_FAULTS.items()}
    for name, put_back in faults.items():
        Term.checked.clear()
        try:
            with put_back():
                run_state_machine_as_test(Term, settings=SEARCH)
            outcome = "nothing found in"
        except AssertionError as error:
            outcome = f"{str(error).partition(':')[0]} after"
        print(f"{name}: {outcome} {Term.checked.total() // len(STUDENTS)} steps", flush=True)
