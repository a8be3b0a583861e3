"""The table of names by which an answer is read."""

from msgspec import Struct


class Names(Struct, frozen=True):
    """`groups` holds the names, such as each player's strategies or a formula's variables.

    `words` are the question's own. They may stand in an answer, even those such as "or" that are otherwise refused.
    """

    groups: tuple[tuple[str, ...], ...] = ()
    words: tuple[str, ...] = ()
