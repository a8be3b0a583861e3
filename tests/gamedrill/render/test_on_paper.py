"""Where pages end, what a sheet says when it has an answer sheet, and the notes beside an answer."""

import re

import pytest

from gamedrill.output.builds import read_build
from gamedrill.render.formats import Renderer
from gamedrill.render.rules import marking_line
from gamedrill.render.view import sheet_view
from grader.judges.general import Value
from grader.judges.rules import Rules
from tests.gamedrill.render.test_exams import WRITTEN, pages, styled
from tests.gamedrill.render.test_rendering import pdflatex
from tests.generator.families.test_wording import plain_text
from tests.support import FIXED

NOTICE = "Give all your answers on the answer sheet."
SIX_PROBLEMS = "".join(f'[[problem]]\nid = "p{n}"\nfamily = "mixed"\nlines = 2\n' for n in range(6))


def printed(course, path, format_name):
    path = path.with_suffix(f".{format_name}")
    return pages(pdflatex(path, course.folder) if format_name == "tex" else path)


@pytest.mark.parametrize("format_name", ["pdf", "tex"])
def test_a_page_may_end_between_parts_but_not_before_the_first(course, format_name):
    course.build(SIX_PROBLEMS, versions=1, formats=(format_name,))
    texts = printed(course, course.out / "students/A", format_name)
    assert any(re.search(r"\b\d[abc]\b", text.partition("Problem")[0]) for text in texts)
    for text in texts:
        assert re.findall(r"Problem (\d)", text) == re.findall(r"\b(\d)a\b", text)


@pytest.mark.parametrize("format_name", ["pdf", "tex"])
@pytest.mark.parametrize("style", [{}, {"layout": "roomy"}, {"layout": "compact"}])
def test_a_sheet_with_an_answer_sheet_sends_the_student_there(course, style, format_name):
    course.build(FIXED + WRITTEN, head=styled(**style), versions=1)
    issued = read_build(course.out)
    rendered = Renderer(issued, [format_name, "html"], has_answer_sheet=True)(issued.sheets[0])
    (course.folder / f"A.{format_name}").write_bytes(rendered.sheets[format_name])
    texts = printed(course, course.folder / "A", format_name)
    assert NOTICE in texts[0] and "Only the answer sheet is marked." in texts[-1]
    assert "Your answer" not in "".join(texts)
    usual = Renderer(issued, [format_name, "html"])(issued.sheets[0])
    assert (rendered.sheets["html"], rendered.solutions) == (usual.sheets["html"], usual.solutions)
    assert NOTICE.encode() not in usual.sheets[format_name]


def test_a_prompt_says_how_to_write_its_answer_only_if_it_has_no_bubbles(course):
    parts = '["equilibria", "order", "all_equilibria"]'
    own = '[[problem.question]]\nid = "q"\nprompt = "Which?"\nchoices = ["One", "Two", "Six"]\nright = ["One", "Six"]\n'
    course.build(
        f'[[problem]]\nid = "p"\nfamily = "equilibria"\nsize = "2x2"\ncount = 1\nparts = {parts}\n[[problem]]\nid = "o"\n{own}',
        versions=1,
    )
    issued = read_build(course.out)
    views = [sheet_view(issued, issued.sheets[0], solved=False, has_answer_sheet=each) for each in (False, True)]
    assert ["names of its strategies" in view.marking for view in views] == [True, False]
    usual, beside = ([plain_text(part.prompt) for each in view.problems for part in each.parts] for view in views)
    says_how = re.compile("[Ww]rite|List them|their letters").search
    assert [bool(says_how(each)) for each in usual] == [True] * 4
    assert [bool(says_how(each)) for each in beside] == [False, False, True, False]
    assert "Find them all." in beside[0] and beside[2] == usual[2]


def test_a_part_whose_answer_does_not_fit_its_bubbles_still_says_how_to_write_it(course):
    problem = '[[problem]]\nid = "{}"\nfamily = "mixed"\nparts = ["payoffs"]\ngame = {}\n'.format
    game = '{{rows = ["U", "D"], cols = ["L", "R"], row_payoffs = [[{}, 0], [0, 98]], col_payoffs = [[0, 1], [1, 0]]}}'.format
    course.build(problem("short", game(2)) + problem("long", game(997)), versions=1, formats=("tex", "scan"))
    (sheet,) = (course.out / "students").glob("*.tex")
    assert ["Give Row" in each for each in sheet.read_text().split("What are the expected payoffs")[1:]] == [
        False,
        True,
    ]


def test_an_answer_sheet_turns_the_lines_into_room_for_work(course):
    course.build(FIXED + WRITTEN, head=styled(layout="roomy"), versions=1)
    issued = read_build(course.out)
    views = (sheet_view(issued, issued.sheets[0], solved=False, has_answer_sheet=each) for each in (False, True))
    usual, beside = ([(part.work, part.lines) for each in view.problems for part in each.parts] for view in views)
    assert beside == [(work + lines, 0) for work, lines in usual] and all(lines for _, lines in usual)


@pytest.mark.parametrize("format_name", ["html", "tex", "pdf"])
def test_a_solution_says_when_other_answers_are_right(course, format_name):
    course.build(FIXED, versions=1, formats=(format_name,))
    paths = (course.out / f"{folder}/A.{format_name}" for folder in ("students", "instructor/solutions"))
    texts = [" ".join(pages(path)) if format_name == "pdf" else path.read_text("utf-8") for path in paths]
    assert [text.count("Any valid order is right.") for text in texts] == [0, 1]


@pytest.mark.parametrize(("places", "example"), [(1, "0.4"), (2, "0.34"), (4, "0.3334")])
def test_the_example_of_rounding_has_the_places_that_are_asked_for(places, example):
    asked = [Value(key=1, hint="Try again.", at_least=True)]
    assert f"for 1/3, you may write {example}." in marking_line(Rules(decimal_places=places), asked)
