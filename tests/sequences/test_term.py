from contextlib import nullcontext

import pytest
from hypothesis import HealthCheck, settings
from hypothesis.stateful import run_state_machine_as_test

from tests.sequences.old_faults import OLD_FAULTS
from tests.sequences.term import Term


def test_no_order_of_events_gives_a_wrong_total_or_loses_a_decision():
    Term.checked.clear()
    quick = settings(max_examples=15, stateful_step_count=12, suppress_health_check=list(HealthCheck))
    run_state_machine_as_test(Term, settings=quick)
    assert min(Term.checked["graded"], Term.checked["provisional"]) > 20


def follow(steps, fault):
    term = Term()
    try:
        with fault():
            for name, *arguments in steps:
                getattr(term, name)(*arguments)
                term.all_is_well()
    finally:
        term.teardown()


@pytest.mark.parametrize("name", OLD_FAULTS)
def test_the_checks_catch_each_old_fault_when_it_is_put_back(name):
    put_back, steps = OLD_FAULTS[name]
    follow(steps, nullcontext)
    with pytest.raises(AssertionError, match=r"a wrong total|the wrong notice|the site and the files differ"):
        follow(steps, put_back)
