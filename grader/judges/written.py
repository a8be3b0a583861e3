"""Questions that a person marks."""

from msgspec import Struct


class Essay(Struct, frozen=True, tag_field="kind", tag="written"):
    """`model_answer` is the instructor's own, if she gave one."""

    model_answer: str = ""
