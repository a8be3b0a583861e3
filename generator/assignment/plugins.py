"""An instructor's own family: a Python file that holds FAMILY, beside a template of the same name."""

import importlib.util
import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from generator.problems.family import Family, is_built_in
from grader.judges import AnyQuestion
from grader.judges.mistakes import EXPLANATIONS
from grader.judges.written import Essay
from inputs.errors import InputError, at
from inputs.phrasing import quoted
from inputs.text import MEGABYTE, read_text


@dataclass
class Plugins:
    families: dict[str, Family[Any, Any]] = field(default_factory=dict)
    templates: dict[str, str] = field(default_factory=dict)


def load_plugins(paths: Iterable[Path]) -> Plugins:
    """This runs the files, as Python runs any program. Grading never does."""
    plugins = Plugins()
    for path in paths:
        template = read_text(path.with_suffix(".md"), MEGABYTE) if path.is_file() else ""
        with at(path):
            family = _family_in(path)
            if is_built_in(family.name) or family.name in plugins.families:
                raise InputError(f"there is a family named {quoted(family.name)} already. Give yours another name.")
        plugins.families[family.name], plugins.templates[f"families/{family.name}.md"] = family, template
    return plugins


def check_slips(family: Family[Any, Any], questions: Mapping[str, AnyQuestion]) -> None:
    """Refuse a plug-in's slip that feedback could not explain. `gamedrill check --all` tries the built-in ones."""
    if is_built_in(family.name):
        return
    for part, question in questions.items():
        if isinstance(question, Essay):
            continue
        for name, _ in question.mistaken_answers():
            if name not in EXPLANATIONS and not question.explanations.get(name):
                raise InputError(
                    f"the part {quoted(part)} of the family {quoted(family.name)} has the slip {quoted(name)}, which "
                    "neither the manual nor the family's mistakes explain. Add it to `mistakes` in the plug-in, with "
                    "the sentence that feedback should give."
                )


def _family_in(path: Path) -> Family[Any, Any]:
    spec = importlib.util.spec_from_file_location(f"gamedrill_plugin_{path.stem}", path)
    if not (path.is_file() and spec and spec.loader):
        raise InputError("there is no such Python file. Check the name, which ends in .py.")
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
    except Exception as error:
        raise InputError(
            f"it fails to load ({type(error).__name__}: {error}). Run it with Python to see where."
        ) from None
    family = getattr(module, "FAMILY", None)
    if not isinstance(family, Family):
        raise InputError("it holds no family. End it with FAMILY = Family(...).")
    return family
