"""Jinja environments for the templates, any of which an instructor may override."""

import re
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache, lru_cache
from pathlib import Path
from types import FrameType
from typing import Any

from jinja2 import (
    ChoiceLoader,
    Environment,
    FileSystemLoader,
    FunctionLoader,
    PrefixLoader,
    StrictUndefined,
    TemplateSyntaxError,
)
from jinja2.sandbox import SandboxedEnvironment

import templates
from generator.prose.jinja_runtime import Compiler, LookUp
from inputs.errors import InputError, at, unknown
from inputs.phrasing import listed
from inputs.sources import note
from inputs.text import MEGABYTE, read_text

_FOLDER = Path(templates.__file__).parent
# A family's template goes by its own name, whatever its subject's folder.
_BUILT_IN = ChoiceLoader(
    [
        FileSystemLoader(_FOLDER),
        PrefixLoader({"families": FileSystemLoader(sorted(_FOLDER.glob("families/*/")))}),
    ]
)
_OURS = "override:"
# Put before a template's name, this finds the built-in one even where an instructor has her own.
BUILT_IN = "built-in/"


@cache
def template_names() -> list[str]:
    return [name for name in _BUILT_IN.list_templates() if re.fullmatch("(families|pages)/[^/]+", name)]


def built_in_source(name: str) -> str:
    if name not in template_names():
        raise unknown("template", name, template_names())
    return _BUILT_IN.get_source(Environment(), name)[0]


def read_overrides(folder: Path) -> dict[str, str]:
    """The templates in `folder`, laid out as the built-in ones are or all side by side."""
    for each in (folder, *folder.glob("*/")):
        note(each)
    if not folder.is_dir():
        raise InputError(f"there is no folder {folder}. Make it with: gamedrill templates --out {folder}")
    names = {name.partition("/")[2]: name for name in template_names()}
    overrides = {}
    for path in sorted(folder.glob("*")) + sorted(folder.glob("*/*")):
        if path.is_file() and not path.name.endswith(("~", ".bak")) and "/." not in f"/{path.relative_to(folder)}":
            with at(path):
                if path.name not in names:
                    raise unknown("template", path.name, names)
            overrides[names[path.name]] = read_text(path, MEGABYTE)
    # The pages of results are first needed after the class has handed in, which is late to find a slip.
    overridden = Templates(overrides)
    for name in overrides:
        with overridden.blamed(name):
            overridden.environment(str).get_template(name)
    return overrides


def _place(frame: FrameType, line: int) -> tuple[str, int]:
    """A macro that is called from Python reports the line of its compiled code."""
    template = frame.f_globals.get("__jinja_template__")
    return frame.f_code.co_filename, template.get_corresponding_lineno(line) if template else line


@lru_cache(maxsize=16)
def _environment(overrides: tuple[tuple[str, str], ...], finalize: Callable[..., Any]) -> Environment:
    """The delimiters are << >>, <% %> and <# #>, since Jinja's own would eat TeX's braces."""
    sources = {name: (source, _OURS + name, None) for name, source in overrides}
    environment = (SandboxedEnvironment if overrides else Environment)(
        variable_start_string="<<",
        variable_end_string=">>",
        block_start_string="<%",
        block_end_string="%>",
        comment_start_string="<#",
        comment_end_string="#>",
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        autoescape=True,
        auto_reload=False,
        optimized=False,
        undefined=StrictUndefined,
        finalize=finalize,
        loader=ChoiceLoader([FunctionLoader(sources.get), _BUILT_IN, PrefixLoader({BUILT_IN[:-1]: _BUILT_IN})]),
    )
    environment.context_class, environment.code_generator_class = LookUp, Compiler
    return environment


class Templates:
    def __init__(self, overrides: Mapping[str, str]) -> None:
        self._overrides = overrides

    def replaces(self, name: str) -> bool:
        """Say whether an instructor's template stands in for a built-in one of this name."""
        return name in self._overrides and name in template_names()

    def environment(self, finalize: Callable[..., Any]) -> Environment:
        """`finalize` makes each printed value safe for the format."""
        return _environment(tuple(self._overrides.items()), finalize)

    def render(self, name: str, finalize: Callable[..., Any], /, **values: object) -> str:
        with self.blamed(name):
            return self.environment(finalize).get_template(name).render(values)

    @contextmanager
    def blamed(self, name: str) -> Iterator[None]:
        """Report a fault in an instructor's template as bad input. One in our own stays a bug."""
        try:
            yield
        except Exception as error:
            if isinstance(error, TemplateSyntaxError):
                places = [(error.filename or "", error.lineno)]
            else:
                places = [_place(frame, line) for frame, line in traceback.walk_tb(error.__traceback__)]
            theirs = [f"{file.removeprefix(_OURS)}, line {line}" for file, line in places if file.startswith(_OURS)]
            # A built-in template can fail through one of theirs that it includes.
            folder = name.partition("/")[0]
            suspects = theirs[-1:] or [each for each in self._overrides if each.startswith(folder)]
            if not suspects:
                raise
            blamed = name if name in suspects else listed(suspects, "or")
            remedy = "Mend it, or delete it to use the built-in one" if name in template_names() else "Mend it"
            raise InputError(f"your template {blamed}: {error}. {remedy}.") from None
