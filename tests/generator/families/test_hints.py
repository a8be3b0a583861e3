"""The hints and the glossary of the practice site."""

import tomllib
from importlib.resources import files

import pytest

from generator.asking import Asking
from generator.catalogue import all_families
from generator.lending import listed_parts
from generator.problems.style import Style
from generator.prose.markdown import parse, refused_maths
from generator.prose.templating import Templates
from generator.stream import Stream
from grader.issued.prose import Beside, Paragraph
from solver.strategic.game import Game
from tests.generator.families.test_families import variations

MORE_VARIATIONS = {
    "dominance": [{"size": ["2x2", "4x4"], "zero_sum": True}],
    "equilibria": [{"count": [0, 3], "ties": [False, True]}],
    "matrix": [{"size": ["2x2", "3x2", "4x2", "2x5"], "payoffs": ["0..2", "0..9", "-9..9"]}],
    "saddle": [{"saddles": [0, 4]}],
}


def draws(family):
    for given in [*variations(family), *MORE_VARIATIONS.get(family.name, [])]:
        for seed, options in enumerate(family.combinations(family.choices(given))):
            yield family.draw(options, Stream(seed), choosy=False)
    if family.name == "matrix":
        # A symmetric dilemma, which chance seldom draws.
        yield family.restored(Game.numbered(((3, 0), (5, 1)), ((3, 5), (0, 1))))


def text_of(hint):
    (paragraph,) = hint.prose if isinstance(hint, Beside) else (hint,)
    assert isinstance(paragraph, Paragraph)
    return "".join(span.text for span in paragraph.spans)


@pytest.mark.parametrize("name", all_families())
def test_every_part_has_two_or_three_hints_in_the_words_of_the_course(name):
    family, seen = all_families()[name], set()
    style = Style(row_player="Ann", column_player="Bob", dominated="strongly")
    for drawn in draws(family):
        askable = list(Asking(family, drawn).questions())
        seen.update(askable)
        together = Asking(family, drawn, style, Templates({}), askable)
        for part in askable:
            for asking in (together, Asking(family, drawn, style, Templates({}), [part])):
                texts = list(map(text_of, asking.prose("hint", part)))
                assert 2 <= len(set(texts)) == len(texts) <= 3, (part, texts)
                for text in texts:
                    assert text.endswith((".", "?")), text
                    assert not any(stray in text for stray in ("$", "*", "  ", "Row", "Column", "strictly")), text
    assert seen == set(listed_parts(family))


@pytest.fixture(scope="module")
def terms():
    return tomllib.loads((files("templates") / "site" / "glossary.toml").read_text(encoding="utf-8"))


def test_the_glossary_is_in_alphabetical_order_with_no_term_twice(terms):
    names = [term.casefold() for term in terms]
    assert names
    assert names == sorted(set(names))


def test_each_meaning_is_one_paragraph_whose_maths_is_allowed(terms):
    for meaning in terms.values():
        assert isinstance(meaning, str)
        assert refused_maths(meaning) == []
        (paragraph,) = parse(meaning)
        assert "$" not in text_of(paragraph)
