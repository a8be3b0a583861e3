"""How a template finds its values, and the shortcuts through Jinja that a large class needs."""

from collections.abc import Callable, Mapping
from contextvars import ContextVar
from functools import partial
from typing import Any

from jinja2 import Template, nodes
from jinja2.compiler import CodeGenerator, Frame
from jinja2.runtime import Context
from jinja2.utils import missing
from markupsafe import Markup

# Marks text as safe to print, like `Markup` itself but several times as fast.
safe: Callable[[str], Markup] = partial(str.__new__, Markup)

_SEES_PROBLEM = "_sees_problem"


class Values:
    """What a family's template sees: the `names`, and then the attributes of the `problem`."""

    def __init__(self, names: Mapping[str, Any], problem: object) -> None:
        self.names, self.problem, self.were_read = names, problem, False

    def macros_of(self, template: Template) -> Mapping[str, Any]:
        """Give a template's macros. They are made only once if nothing outside them reads a value."""
        macros: Mapping[str, Any] | None = getattr(template, "shared_macros", None)
        if macros is None:
            self.were_read = False
            macros = vars(self.call(template.make_module, {_SEES_PROBLEM: True}, True))
            # An instructor's template could keep a list of its own, and add to it for each problem.
            if not self.were_read and not template.environment.sandboxed:
                template.shared_macros = macros  # type: ignore[attr-defined]
        return macros

    def call(self, macro: Callable[..., Any], *arguments: object) -> Any:
        """Call a macro, which then sees these values."""
        before = current_values.set(self)
        try:
            return macro(*arguments)
        finally:
            current_values.reset(before)


current_values: ContextVar[Values] = ContextVar("current_values")


class LookUp(Context):
    def resolve_or_missing(self, key: str) -> Any:
        if key in self.vars:
            return self.vars[key]
        value = self.parent.get(key, missing)
        if value is not missing or _SEES_PROBLEM not in self.parent:
            return value
        values = current_values.get()
        values.were_read, problem = True, values.problem
        value = values.names[key] if key in values.names else self.environment.globals.get(key, missing)
        if value is not missing or key[0] == "_" or problem is None:
            return value
        return getattr(problem, key) if key in vars(problem) or hasattr(type(problem), key) else missing

    def call(
        self,
        function: Callable[..., Any],
        /,
        *values: Any,
        _loop_vars: Any = None,
        _block_vars: Any = None,
        **named: Any,
    ) -> Any:
        """Call a function directly, since none of ours asks Jinja for the context."""
        return function(*values, **named)


class Compiler(CodeGenerator):
    """Prints text that is already safe as it is, where Jinja would copy it."""

    def _output_child_pre(self, node: nodes.Expr, frame: Frame, finalize: Any) -> None:
        if _is_escaped(frame):
            self.write(f"(printed if type(printed := {finalize.src}")
        else:
            super()._output_child_pre(node, frame, finalize)

    def _output_child_post(self, node: nodes.Expr, frame: Frame, finalize: Any) -> None:
        if _is_escaped(frame):
            self.write(")) is Markup else escape(printed))")
        else:
            super()._output_child_post(node, frame, finalize)


def _is_escaped(frame: Frame) -> bool:
    return frame.eval_ctx.autoescape and not frame.eval_ctx.volatile
