"""Whether a student may hand in, and what it would cost her."""

from dataclasses import dataclass
from datetime import datetime

from grader.issued.policy import MAX_ATTEMPTS, Policy
from inputs.phrasing import counted
from solver.exact import Exact


@dataclass(frozen=True)
class Admission:
    """`closed` says why she may not, or is empty. `limit` is None unless the instructor's rules set one."""

    closed: str
    limit: int | None
    share_lost: Exact


def admission(
    policy: Policy,
    student: str,
    attempts_made: int,
    solutions_out: bool,
    now: datetime,
    key_seen: bool = False,
    *,
    raised_to: int = 0,
    reopened_to: int = 0,
) -> Admission:
    """Late work is taken only where a penalty is set, and while it can still earn something.

    Fresh games have `raised_to` her limit. Until she has made `reopened_to` attempts, only the clock can stop her.
    """
    deadline, limit = policy.deadline, 1 if policy.attempt == "first" else policy.max_attempts
    limit = limit and max(limit, raised_to, reopened_to)
    late = deadline.lateness(student, now)
    share_lost = deadline.share_lost(late) if late else 0
    if late and deadline.due and not 0 < share_lost < 1:
        closed = "The due time has passed."
    elif attempts_made < reopened_to and not (late and solutions_out):
        closed = ""
    elif solutions_out and (late or not deadline.is_extended(student)):
        closed = "The solutions have been released."
    elif key_seen:
        closed = "You have opened the solutions to this sheet."
    elif attempts_made >= (most := limit or MAX_ATTEMPTS):
        closed = f"You have used your {counted(most, 'attempt')}."
    else:
        closed = ""
    return Admission(closed, limit, share_lost)
