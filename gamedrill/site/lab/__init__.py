"""Methods that a student can walk through a step at a time, making each step herself if she likes."""

from gamedrill.site.lab.induction import Induction
from gamedrill.site.lab.matrices import Deletion, Margins, Starring
from gamedrill.site.lab.walk import Walk

METHODS: dict[str, type[Walk]] = {method.name: method for method in (Deletion, Starring, Margins, Induction)}
