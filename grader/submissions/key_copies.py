"""Knowing the build's key, answers.csv, under any name and in any folder."""

from collections.abc import Mapping

from grader.issued.papers import Papers
from inputs.tables.reading import Table, heading_key


def rows_as_in_key(table: Table, parts: Mapping[int, str], papers: Papers) -> dict[int, bool]:
    """By line, whether a current sheet's row holds its model answers. Empty unless the headings are the key's."""
    others = {heading_key(heading) for column, heading in enumerate(table.headings) if column not in parts}
    by_name = all(table.headings[column].strip() == part for column, part in parts.items())
    if not by_name or others - {"", "name"} != {"studentid", "variant"}:
        return {}
    by_variant, variant, verdicts = {paper.variant: paper for paper in papers.papers}, table.column("variant"), {}
    for row in table.rows:
        if paper := by_variant.get(row(variant)):
            key = {part.name: part.question.model_answer.split() for part in paper.parts}
            verdicts[row.line] = all(row(column).split() == key[part] for column, part in parts.items() if part in key)
    return verdicts
