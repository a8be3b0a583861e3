"""A page for each sheet with its points, keys and rules for credit, for those who mark by hand."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec.structs import replace

from gamedrill.render import pdf, typst
from gamedrill.render.joining import join
from gamedrill.render.key_notes import credit_note, other_answers
from gamedrill.render.rules import percent
from gamedrill.render.symbols import answer_spans
from gamedrill.render.view import sheet_view
from generator.prose.templating import Templates
from grader.issued.prose import Paragraph, Prose, Span
from grader.issued.sheets import Issued, Sheet
from grader.judges.rules import Rules
from grader.judges.written import Essay
from grader.marking import Part, resting_on
from grader.parallel import Mapper
from inputs.phrasing import listed

_TEMPLATE = "pages/marking-guide.typ"
_LONGEST_ANSWER = 800


@dataclass(frozen=True)
class KeyView:
    """`others` says which other answers are right too, and `credit` what an answer earns that is not right."""

    answer: Prose
    others: str
    credit: str


def has_marking_guide(issued: Issued) -> bool:
    return issued.in_versions or issued.layout is not None


def write_marking_guide(issued: Issued, target: Path, mapper: Mapper) -> None:
    with TemporaryDirectory(prefix="gamedrill-") as folder:
        paths = []
        for number, page in enumerate(mapper(_Pages(issued), issued.current_sheets, "Writing the marking guide")):
            paths.append(Path(folder, f"{number}.pdf"))
            paths[-1].write_bytes(page)
        join(paths, target)


class _Pages:
    def __init__(self, issued: Issued) -> None:
        self._issued, self._templates = replace(issued, sheets=()), Templates(issued.templates)

    def __call__(self, sheet: Sheet) -> bytes:
        view, parts = sheet_view(self._issued, sheet, solved=True), self._issued.paper_of(sheet).parts
        solutions = {part.name: part.solution for problem in view.problems for part in problem.parts}
        asked = [part for part in parts if part.name in solutions]
        keys = {part.name: _key(part, solutions[part.name], asked) for part in asked}
        source = self._templates.render(_TEMPLATE, typst.finalize, sheet=view, keys=keys, rules=list(_rules(asked)))
        with self._templates.blamed(_TEMPLATE):
            return pdf.compiled(source)


def _key(part: Part, solution: Prose, parts: Sequence[Part]) -> KeyView:
    question = part.question
    if isinstance(question, Essay):
        return KeyView(_written_answer(solution), "", "Use your judgement.")
    notes = ["" if part.rules.all_or_nothing else credit_note(question)]
    if sources := [each.number for each in parts if each is not part and part in resting_on(each.name, parts)]:
        notes.append(f"Follow through from {listed(sources)}.")
    credit = " ".join(filter(None, notes)) or "All or nothing."
    return KeyView((Paragraph(answer_spans(question.model_answer)),), other_answers(question), credit)


def _written_answer(solution: Prose) -> Prose:
    texts = [span.text for block in solution if isinstance(block, Paragraph) for span in block.spans]
    is_brief = all(isinstance(block, Paragraph) for block in solution) and sum(map(len, texts)) <= _LONGEST_ANSWER
    if solution and is_brief:
        return solution
    return (Paragraph((Span("See the worked solutions." if solution else "There is no model answer.", italic=True),)),)


def _rules(parts: Sequence[Part]) -> Iterator[str]:
    """Give a paragraph for each set of rules. It names its problems if they do not all have the same."""
    problems: dict[Rules, dict[str, None]] = {}
    for part in parts:
        problems.setdefault(part.rules, {})[part.number[:-1]] = None
    for rules, numbers in problems.items():
        where = f"In problem{'s' * (len(numbers) > 1)} {listed(numbers)}: " if len(problems) > 1 else ""
        yield where + _in_brief(rules)


def _in_brief(rules: Rules) -> str:
    is_partial, places = not rules.all_or_nothing, rules.decimal_places
    sentences = {
        "Each part earns either all of its points or none.": not is_partial,
        "No part earns less than 0.": is_partial,
        "Where a part says “follow through”, an answer that is wrong only because of an earlier mistake gets back "
        f"{percent(rules.follow_through)} of the points that it lost.": is_partial and rules.follow_through,
        f"An answer that gives payoffs instead of strategies earns {percent(rules.payoffs_credit or 0)} of the "
        "points.": (is_partial and rules.payoffs_credit is not None),
        f"Numbers have to be exact{f', or rounded to {places} or more decimal places' if places else ''}.": True,
        "An empty answer does not count as “none”.": True,
    }
    return " ".join(sentence for sentence, applies in sentences.items() if applies)
