"""What a family of your own may import. These names are public; docs/families.md walks through their use."""

from generator import api
from generator.api import *  # noqa: F403
from generator.problems.released import Family
from grader.judges.general import Value

__all__ = ["Family", "Value"]
__all__ += api.__all__
