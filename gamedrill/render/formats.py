"""Sheets and worked solutions in each format."""

from collections.abc import Callable, Iterator

from markupsafe import Markup

from gamedrill.render import html, latex, typst
from gamedrill.render.symbols import answer_spans
from gamedrill.render.view import SheetView, sheet_view
from generator.issued import Issued, Sheet
from generator.templating import Templates
from grader.submissions.answer_file import FORMAT as ANSWER_FORMAT
from solver.errors import some_of

FORMATS = ("html", "tex", "pdf")

_SHELLS: dict[str, tuple[str, Callable[[object], object]]] = {
    "html": ("pages/sheet.html", html.finalize),
    "tex": ("pages/sheet.tex", latex.finalize),
    "pdf": ("pages/sheet.typ", typst.finalize),
}


class Renderer:
    def __init__(self, issued: Issued) -> None:
        self._issued, self._templates = issued, Templates(issued.templates)
        # For each format, the characters beyond ASCII that each student's files hold.
        self._characters: dict[str, dict[str, set[str]]] = {"tex": {}, "pdf": {}}

    def sheet(self, sheet: Sheet, format_name: str, *, solved: bool) -> bytes:
        view = sheet_view(self._issued, sheet, solved=solved)
        if solved and format_name in self._characters:
            self._characters[format_name][sheet.student.id] = {
                c for text in _texts(view) for c in text if not c.isascii()
            }
        shell, finalize = _SHELLS[format_name]
        with self._templates.blamed(shell):
            source = (
                self._templates.environment(finalize)
                .get_template(shell)
                .render(
                    sheet=view,
                    answer_format=ANSWER_FORMAT,
                    typeset=answer_spans,
                    clickable=lambda prose: Markup(html.prose(prose, clickable=True)),
                )
            )
            if format_name != "pdf":
                return source.encode(errors="replace")
            from gamedrill.render.pdf import compiled

            return compiled(source)

    def warnings(self) -> list[str]:
        """Where a font lacks a glyph."""
        warnings = []
        for format_name, by_student in self._characters.items():
            if not (characters := "".join(sorted(set().union(*by_student.values())))):
                continue
            if format_name == "tex":
                missing = latex.lacking(characters)
                fault, fate = (
                    "pdflatex has no glyph for",
                    "The .tex files print a box, or the letter without its accent",
                )
            else:
                from gamedrill.render.pdf import lacking

                missing = lacking(characters)
                fault, fate = (
                    "No font on this computer has",
                    "The PDFs print a box. Install a font such as Noto, and build again",
                )
            if students := [student for student, theirs in by_student.items() if theirs & missing]:
                warnings.append(
                    f"{fault} {some_of(sorted(missing), 20)} (on the sheets of {some_of(students)}). {fate}."
                )
        return warnings


def _texts(view: SheetView) -> Iterator[str]:
    """All that users wrote on a sheet. A structure's repr holds its texts as they are."""
    yield from (view.title, view.course, view.name, view.student_id, repr(view.instructions))
    for problem in view.problems:
        yield from (problem.title, repr(problem.statement))
        yield from (repr((part.prompt, part.solution if part.control == "written" else ())) for part in problem.parts)
