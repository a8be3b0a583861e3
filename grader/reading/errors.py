"""What a reader raises when it would have to guess."""


class UnreadableError(Exception):
    """The message is a hint for the student. An unreadable answer is not wrong: a person settles it."""
