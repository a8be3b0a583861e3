"""Students' ids as file names that are safe, and distinct, on every system."""

import hashlib
import re
from collections.abc import Iterable

_RESERVED = re.compile(r"(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)", re.IGNORECASE)
_LONGEST = 80


class FileNames:
    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._taken = {name.casefold() for name in taken}

    def new(self, student_id: str) -> str:
        """The id itself if it can be. Otherwise its harmless part, and a digest of the whole."""
        name = re.sub(r"[^A-Za-z0-9._@+-]|^[.+@-]|\.$|\.(?=\.)", "_", student_id)[:_LONGEST]
        name = f"_{name}" if _RESERVED.match(name) else name
        if name != student_id or name.casefold() in self._taken:
            name += "-" + hashlib.sha256(student_id.encode()).hexdigest()[:8]
        while name.casefold() in self._taken:
            name += "_"
        self._taken.add(name.casefold())
        return name
