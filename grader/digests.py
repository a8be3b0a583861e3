"""Short digests, by which a text is known again."""

import hashlib

_LETTERS = b"bcdfghjkmnpqrstv" * 16


def digest(*texts: str) -> str:
    """A digest that ignores spacing. It is in letters only, which no spreadsheet rewrites."""
    data = hashlib.sha256("\0".join([" ".join(text.split()) for text in texts]).encode(errors="replace")).digest()
    return data[:7].translate(_LETTERS).decode()
