"""An instructor's own family: a Python file that holds its class, beside a template of the same name."""

import importlib.util
import sys
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from generator.catalogue import family_in, is_built_in
from generator.problems.family import Family
from inputs.errors import InputError, at
from inputs.phrasing import quoted
from inputs.text import MEGABYTE, read_text


@dataclass
class Plugins:
    families: dict[str, Family] = field(default_factory=dict)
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


def _family_in(path: Path) -> Family:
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
    return family_in(module)
