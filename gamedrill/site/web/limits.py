"""How much a visitor may ask for in a minute.

A whole class may share one address. So a student is metered by her own link, and no number of wrong links from her
address shuts her out.
"""

import threading
import time
from collections import defaultdict
from typing import NamedTuple

from flask import g
from werkzeug.exceptions import TooManyRequests

MAX_BODY = 1_000_000
# For files, which only staff can send.
MAX_UPLOAD = 20_000_000
# For the page of uploads, which takes a class's scans.
MAX_SCANS = 200_000_000
MAX_ANSWER = 20_000

_WINDOW = 60


class Allowance(NamedTuple):
    """In a minute: requests, and the seconds of computing that they take."""

    requests: int
    seconds: float


PRACTICE = Allowance(12_000, 30)  # for each address
STUDENT = Allowance(300, 10)  # for each link
WRONG_LINKS = Allowance(100, 10)  # for each address


class Meter:
    def __init__(self) -> None:
        self._lock, self._start = threading.Lock(), time.monotonic()
        self._used: dict[tuple[Allowance, str], list[float]] = defaultdict(lambda: [0, 0])

    def admit(self, allowance: Allowance, visitor: str) -> None:
        """Count this request, or refuse it. Its time is counted by `settle`."""
        with self._lock:
            if (age := time.monotonic() - self._start) >= _WINDOW:
                self._used.clear()
                self._start, age = time.monotonic(), 0
            used = self._used[allowance, visitor]
            if used[0] >= allowance.requests or used[1] >= allowance.seconds:
                wait = int(_WINDOW - age) + 1
                raise TooManyRequests(
                    f"You have sent too many requests. Try again in {wait} seconds.", retry_after=wait
                )
            used[0] += 1
        g.metered = used, time.thread_time()

    def settle(self, error: BaseException | None = None) -> None:
        if "metered" in g:
            used, start = g.pop("metered")
            with self._lock:
                used[1] += time.thread_time() - start
