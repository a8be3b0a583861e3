"""Calling the macros of a family's template for one problem."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property

from jinja2 import Undefined, pass_context
from jinja2.runtime import Context
from markupsafe import Markup

from generator.prose.composer import Composer
from generator.prose.jinja_runtime import Values, current_values
from generator.prose.markdown import parse
from generator.prose.templating import BUILT_IN, Templates, template_names
from grader.issued.prose import Prose

_MISTAKE = "mistake_"
# An instructor's copy of a template has to have these. Any other macro that it lacks comes from the built-in one.
_REQUIRED = ("statement", "ask_", "solve_")
# A run of spaces, other than no-break ones.
_GAP = re.compile(r"\s+", re.ASCII)


@pass_context
def _printed(context: Context, value: object) -> object:
    """Hand a printed value to the composer. What a macro returns has been through it already."""
    if isinstance(value, (Markup, Undefined)):
        return value
    return current_values.get().names["_composer"].printed(value)


class Wording:
    """The template sees `values`, then the composer's helpers, and then the attributes of `problem`."""

    def __init__(
        self,
        templates: Templates,
        family: str,
        composer: Composer,
        problem: object,
        parts: Sequence[str],
        values: Mapping[str, object],
    ) -> None:
        def before(earlier: str, part: str) -> bool:
            """Say whether a part is asked before another. Of "flow|time", either will do."""
            asked = parts[: parts.index(part)] if part in parts else parts
            return any(name in asked for name in earlier.split("|"))

        self._templates, self._name, self._composer = templates, f"families/{family}.md", composer
        names = {**composer.helpers(), "before": before, "parts": parts, "in_bubbles": False}
        if self._name not in template_names():
            # A plug-in's own names come first, so that no helper of this release or a later one hides them.
            names = {name: helper for name, helper in names.items() if not hasattr(problem, name)}
        self._values = Values(names | dict(values), problem)
        with templates.blamed(self._name):
            environment = templates.environment(_printed)
            self._macros = self._values.macros_of(environment.get_template(self._name))
            if templates.replaces(self._name):
                built_in = self._values.macros_of(environment.get_template(BUILT_IN + self._name))
                # A copy from before parts were lent does not word them for another family's sheet.
                is_too_old = values.get("host_game") and "definitions" not in self._macros
                # Nor can it word the parts that the family has gained since the first release.
                later = [f"{use}_{part}" for part in built_in.get("later_parts", ()) for use in ("ask", "solve")]
                spare = {
                    name: each for name, each in built_in.items() if name in later or not name.startswith(_REQUIRED)
                }
                self._macros = built_in if is_too_old else {**spare, **self._macros}

    def has(self, macro: str) -> bool:
        return macro in self._macros

    @property
    def terms(self) -> Sequence[str]:
        """What the template says that it `defines`, so that families on the same sheet do not define it again."""
        terms: Sequence[str] = self._macros.get("defines", ())
        return terms

    @contextmanager
    def for_bubbles(self) -> Iterator[None]:
        """Word prompts for answers that are given in bubbles, and so are not typed."""
        names = self._values.names
        self._values.names = {**names, "typed": False, "in_bubbles": True}
        try:
            yield
        finally:
            self._values.names = names

    def optional(self, macro: str, *values: object) -> Prose:
        return self(macro, *values) if self.has(macro) else ()

    def __call__(self, macro: str, *values: object) -> Prose:
        # Slots are numbered from 0, so that equal wording is parsed only once.
        self._composer.values = []
        with self._templates.blamed(self._name):
            return self._composer.filled(parse(self._called(macro, *values)))

    def text(self, macro: str, *values: object) -> str:
        """Give a macro as one line of plain text. All feedback comes this way, so only a fault pays for `blamed`."""
        was_plain, self._composer.is_plain = self._composer.is_plain, True
        try:
            line = self._called(macro, *values).strip()
        except Exception:
            with self._templates.blamed(self._name):
                raise
        finally:
            self._composer.is_plain = was_plain
        return _GAP.sub(" ", line) if "\n" in line or "  " in line else line

    @cached_property
    def mistakes(self) -> list[str]:
        """The names of the mistakes that the template explains."""
        return sorted(n.removeprefix(_MISTAKE).replace("_", "-") for n in self._macros if n.startswith(_MISTAKE))

    def mistake(self, name: str) -> str:
        return self.text(_MISTAKE + name.replace("-", "_"))

    def _called(self, macro: str, *values: object) -> str:
        if macro not in self._macros:
            raise LookupError(f"it has no macro {macro}")
        return str(self._values.call(self._macros[macro], *values))
