"""Sheets and worked solutions in each format."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from gamedrill.output.reuse import Summary
from gamedrill.render import html, latex, pdf, typst
from gamedrill.render.legibility import tiny_figures
from gamedrill.render.symbols import answer_spans
from gamedrill.render.view import SheetView, sheet_view
from generator.prose.templating import Templates
from grader.issued.encoding import encode
from grader.issued.sheets import Issued, Sheet
from grader.submissions.answer_file import FORMAT as ANSWER_FORMAT
from inputs.phrasing import some_of

FORMATS = ("html", "tex", "pdf")

_SHELLS: dict[str, tuple[str, Callable[[object], object]]] = {
    "html": ("pages/sheet.html", html.finalize),
    "tex": ("pages/sheet.tex", latex.finalize),
    "pdf": ("pages/sheet.typ", typst.finalize),
}
_WITHOUT_A_GLYPH: dict[str, tuple[Callable[[str], set[str]], str, str]] = {
    "tex": (latex.lacking, "pdflatex has no glyph for", "The .tex files print a box, or the letter without its accent"),
    "pdf": (
        pdf.lacking,
        "No font on this computer has",
        "The PDFs print a box. Install a font such as Noto, and build again",
    ),
}


class Rendered(NamedTuple):
    """One student's files, by format."""

    sheets: dict[str, bytes]
    solutions: dict[str, bytes]
    summary: Summary


class Renderer:
    """With `has_answer_sheet`, the printed ones send the student to it, and the web page is unchanged."""

    def __init__(
        self,
        issued: Issued,
        formats: Sequence[str] = FORMATS,
        *,
        has_answer_sheet: bool = False,
        boxed: frozenset[str] = frozenset(),
    ) -> None:
        self._has_answer_sheet, self._boxed = has_answer_sheet, boxed
        self._issued, self.formats = replace(issued, sheets=()), formats
        self._templates = Templates(issued.templates)

    def __call__(self, sheet: Sheet) -> Rendered:
        blank, solved = (sheet_view(self._issued, sheet, solved=solved) for solved in (False, True))
        printed = blank
        if self._has_answer_sheet:
            printed = sheet_view(self._issued, sheet, solved=False, has_answer_sheet=True, boxed=self._boxed)
        posed = ((sheet.problems[outline.id].parts, outline.parts) for outline in self._issued.current_outlines)
        return Rendered(
            {name: self._file(blank if name == "html" else printed, name) for name in self.formats},
            {name: self._file(solved, name) for name in self.formats},
            Summary(
                [asked[part.id].question.model_answer for asked, parts in posed for part in parts if part.id in asked],
                "".join(sorted(_unusual_characters(solved))),
                tiny_figures(solved) if {"tex", "pdf"} & {*self.formats} else {},
            ),
        )

    def file(self, sheet: Sheet, format_name: str, *, solved: bool) -> bytes:
        """Write one sheet, or its solutions, in one format."""
        has_answer_sheet = self._has_answer_sheet and format_name != "html" and not solved
        return self._file(
            sheet_view(self._issued, sheet, solved=solved, has_answer_sheet=has_answer_sheet, boxed=self._boxed),
            format_name,
        )

    def _file(self, view: SheetView, format_name: str) -> bytes:
        shell, finalize = _SHELLS[format_name]
        values = {"answer_format": ANSWER_FORMAT, "typeset": answer_spans, "clickable": html.clickable}
        source = self._templates.render(shell, finalize, sheet=view, **values)
        with self._templates.blamed(shell):
            return pdf.compiled(source) if format_name == "pdf" else source.encode(errors="replace")


def glyph_warnings(by_student: Mapping[str, set[str]], formats: Collection[str]) -> Iterator[str]:
    """Where a font lacks one of the characters on the students' sheets."""
    characters = "".join(sorted(set().union(*by_student.values())))
    for format_name, (lacking, fault, fate) in _WITHOUT_A_GLYPH.items():
        if characters and format_name in formats:
            missing = lacking(characters)
            if students := [student for student, theirs in by_student.items() if theirs & missing]:
                yield f"{fault} {some_of(sorted(missing), 20)} (on the sheets of {some_of(students)}). {fate}."


def layout_warnings(issued: Issued, formats: Collection[str]) -> Iterator[str]:
    """Where an instructor's copy of a template is from before there were layouts and covers."""
    for shell in (_SHELLS[name][0] for name in ("tex", "pdf") if name in formats and (issued.layout or issued.cover)):
        if shell in issued.templates and not re.search(r"sheet\.(?:layout|cover)", issued.templates[shell]):
            yield (
                f"Your template {shell} knows nothing of layout and cover in [style], so it keeps its own look. "
                "Delete it to use the built-in one."
            )


def _unusual_characters(view: SheetView) -> set[str]:
    """Of all that users wrote on a sheet."""
    texts: list[object] = [view.title, view.course, view.name, view.student_id, view.instructions]
    for problem in view.problems:
        texts += [problem.title, problem.statement]
        texts += [(part.prompt, part.solution if part.control == "written" else ()) for part in problem.parts]
    return set(encode(texts).translate(None, bytes(range(128))).decode())
