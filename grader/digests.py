"""Short digests, by which a text is known again."""

import hashlib


def digest(*texts: str) -> str:
    """A digest that ignores spacing. It is in letters only, which no spreadsheet rewrites."""
    data = hashlib.sha256("\0".join(" ".join(text.split()) for text in texts).encode(errors="replace")).digest()
    return "".join("bcdfghjkmnpqrstv"[byte % 16] for byte in data[:7])
