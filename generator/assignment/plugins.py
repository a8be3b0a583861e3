"""An instructor's own family: a Python file that holds its class, beside a template of the same name."""

import importlib.util
import sys
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, fields
from pathlib import Path
from types import ModuleType

from generator.asking import Asking
from generator.assignment.problem_tables import PROBLEM_KEYS
from generator.catalogue import family_in, is_built_in
from generator.problems.contents import stored
from generator.problems.family import Family
from generator.problems.released import Adapted
from generator.prose.templating import Templates
from generator.settings import settings_of
from generator.stream import Stream
from grader.issued.encoding import decode, encode
from inputs.errors import InputError, at
from inputs.phrasing import listed, quoted
from inputs.sources import note
from inputs.text import MEGABYTE, read_text


@dataclass
class Plugins:
    families: dict[str, Family] = field(default_factory=dict)
    templates: dict[str, str] = field(default_factory=dict)


def load_plugins(paths: Iterable[Path]) -> Plugins:
    """Run the files, as Python runs any program. Grading never does."""
    plugins = Plugins()
    for path in paths:
        note(path)
        template = read_text(path.with_suffix(".md"), MEGABYTE) if path.is_file() else ""
        with at(path), _faults_in(path):
            family = family_in(_module(path))
            if is_built_in(family.name) or family.name in plugins.families:
                raise InputError(
                    f"there is already a family named {quoted(family.name)}. Give your family another name."
                )
            plugins.families[family.name], plugins.templates[f"families/{family.name}.md"] = family, template
            # The first release let a plug-in lack the wording of parts that were not asked.
            if not isinstance(family, Adapted):
                _try_out(family, Templates(plugins.templates))
    return plugins


def _module(path: Path) -> ModuleType:
    spec = importlib.util.spec_from_file_location(f"gamedrill_plugin_{path.stem}", path)
    if not (path.is_file() and spec and spec.loader):
        raise InputError("there is no such Python file. Check the name, which has to end in .py.")
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


@contextmanager
def _faults_in(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        lines = [f.lineno for f in traceback.extract_tb(error.__traceback__) if Path(f.filename).name == path.name]
        place = f" at line {lines[-1]}" if lines else ""
        raise InputError(f"the plug-in fails{place} ({type(error).__name__}: {error}). Correct the file.") from None


def _try_out(family: Family, templates: Templates) -> None:
    """Draw, store and word one problem, so that a missing macro or an unexplained slip shows before any build."""
    if not fields(family.kind) or not (family.parts or (family.kind.shows and family.default_parts)):
        raise InputError("its class needs a field for what is drawn, and a method ask_NAME marked with @part.")
    if bare := [n for n in dir(family.kind) if n.startswith("ask_") and n.removeprefix("ask_") not in family.parts]:
        raise InputError(f'the method {bare[0]} is not marked as a part. Put @part("What it asks") above it.')
    if taken := [name for name in settings_of(family.defaults) if name in PROBLEM_KEYS]:
        raise InputError(f"an option cannot be called {quoted(taken[0])}, because every problem has that setting.")
    problem = family.kind.draw(family.defaults, Stream("trial"))
    if family.restored(decode(encode(stored(problem)), family.stored_type)) != problem:
        raise InputError(
            "a problem changes when it is stored and read back. Give each field the type of its value: int, Fraction, "
            "str, bool, Game, or a tuple of these, such as tuple[int, ...]."
        )
    asking = Asking(family, problem, templates=templates, parts=list(family.parts))
    needed = ["statement", *(f"{use}_{part}" for part in family.parts for use in ("ask", "solve"))]
    if missing := [macro for macro in needed if not asking.wording.has(macro)]:
        raise InputError(f"its template has no macro {listed(missing, 'or')}. Add what is missing.")
    for name, part in family.parts.items():
        if not (asking.question(name) or part.needs):
            raise InputError(
                f"the method ask_{name} does not return a question. Return one, or say in @part what it `needs`."
            )
