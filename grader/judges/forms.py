"""The old home of `NONE`, for the families that still import it from here."""

from grader.answers.forms import NONE

__all__ = ["NONE"]
