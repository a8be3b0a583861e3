"""Writing an issued set's sheets, solutions, keys and exam papers. A sheet that has not changed keeps its files."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from gamedrill.output import Output
from gamedrill.output.files import digest_of
from gamedrill.output.reuse import Summary
from gamedrill.paper import ANSWER_SHEETS, ANSWER_SHEETS_KEY, SCAN
from gamedrill.paper.printing import boxed_parts, print_sheets
from gamedrill.paper.stored import keep_layouts
from gamedrill.render import pdf
from gamedrill.render.formats import FORMATS, Renderer, glyph_warnings, layout_warnings
from gamedrill.render.joining import join
from gamedrill.render.legibility import legibility_warnings
from gamedrill.render.marking_guide import has_marking_guide, write_marking_guide
from gamedrill.running.workers import Workers
from grader.issued.encoding import encode
from grader.issued.sheets import Issued, Sheet
from inputs.tables.writing import to_csv


class Written(NamedTuple):
    """`reusable` has the sheets whose files the next build may keep, by a digest of all that those were made from."""

    reusable: dict[str, Summary]
    warnings: list[str]


def write_build(
    issued: Issued,
    output: Output,
    wanted: Collection[str],
    workers: Workers,
    id_pattern: str,
    reusable: Mapping[str, Summary],
) -> Written:
    """Write all the files that people use, in the `wanted` formats."""
    formats, sheets, warnings = [name for name in FORMATS if name in wanted], issued.current_sheets, []
    boxed = boxed_parts(issued, id_pattern, workers) if SCAN in wanted else frozenset()
    common = digest_of(encode([replace(issued, sheets=()), sorted(wanted), sorted(boxed)])).encode()
    digests = [digest_of(common + encode(sheet)) for sheet in sheets]
    summaries = {
        sheet.student.id: reusable[digest]
        for sheet, digest in zip(sheets, digests, strict=True)
        if digest in reusable and output.keep(_files_of(sheet, formats))
    }
    changed = [sheet for sheet in sheets if sheet.student.id not in summaries]
    renderer = Renderer(issued, formats, has_answer_sheet=SCAN in wanted, boxed=boxed)
    summaries |= _write_sheets(renderer, changed, output, workers)
    summaries = {sheet.student.id: summaries[sheet.student.id] for sheet in sheets}
    if SCAN in wanted:
        files = output.stage(ANSWER_SHEETS), output.stage(ANSWER_SHEETS_KEY)
        printed = print_sheets(issued, *files, id_pattern, workers, boxed)
        keep_layouts(output.folder, printed.layouts)
        warnings += printed.warnings
    if has_marking_guide(issued) and {"pdf", SCAN} & {*wanted}:
        write_marking_guide(issued, output.stage("instructor/marking-guide.pdf"), workers)
    workers.close()  # what follows needs their memory
    if "pdf" in formats:
        paths = [output.path_of(f"students/{sheet.file}.pdf") for sheet in sheets]
        join(paths, output.stage("instructor/all-sheets.pdf"))
    _write_tables(issued, summaries, output)

    characters = {student: set(each.characters) for student, each in summaries.items()}
    warnings += layout_warnings(issued, formats)
    warnings += glyph_warnings(characters, [*formats, "pdf"] if SCAN in wanted else formats)
    warnings += legibility_warnings({student: each.tiny_figures for student, each in summaries.items()})
    # A sheet that prints a box is written again next time, since a font may have been installed by then.
    boxes = pdf.lacking(set().union(*characters.values())) if "pdf" in formats else set()
    pairs = zip(digests, summaries.values(), strict=True)
    return Written({digest: each for digest, each in pairs if boxes.isdisjoint(each.characters)}, warnings)


def _files_of(sheet: Sheet, formats: Sequence[str]) -> list[str]:
    return [f"{folder}/{sheet.file}.{name}" for folder in ("students", "instructor/solutions") for name in formats]


def _write_sheets(renderer: Renderer, sheets: Sequence[Sheet], output: Output, workers: Workers) -> dict[str, Summary]:
    output.expect(name for sheet in sheets for name in _files_of(sheet, renderer.formats))
    summaries = {}
    everything = workers(renderer, sheets, "Writing sheets", has_large_results="pdf" in renderer.formats)
    for sheet, rendered in zip(sheets, everything, strict=True):
        contents = (*rendered.sheets.values(), *rendered.solutions.values())
        for name, content in zip(_files_of(sheet, renderer.formats), contents, strict=True):
            output.write(name, content)
        summaries[sheet.student.id] = rendered.summary
    return summaries


def _write_tables(issued: Issued, summaries: Mapping[str, Summary], output: Output) -> None:
    sheets = issued.current_sheets
    headings = ["student_id", "variant", *(part.name for part in issued.paper_of(sheets[0]).parts)]
    keys = ([sheet.student.id, sheet.variant, *summaries[sheet.student.id].answers] for sheet in sheets)
    output.write("instructor/answers.csv", to_csv([headings, *keys]))
    rows = ([sheet.student.id, sheet.student.name, sheet.variant, sheet.file] for sheet in sheets)
    output.write("instructor/students.csv", to_csv([["student_id", "name", "variant", "file"], *rows]))
