"""Every bank is built once, and that build is graded, printed and read."""

import re
from dataclasses import replace

import pytest
from msgspec import Struct, structs
from pypdfium2 import PdfDocument

import gamedrill
from gamedrill.commands.banks import bank_names
from gamedrill.output.builds import read_build
from gamedrill.render.formats import Renderer
from generator.issuing.issuer import Issuer
from generator.issuing.shared_keys import shared_key_warnings
from generator.issuing.trials import Trial
from generator.prose.templating import Templates
from generator.stories.library import library
from generator.stream import Stream
from grader.roster.students import Student
from solver.strategic.dominance import iterated_deletion
from tests.built_in import bank_named, library_problem
from tests.gamedrill.render.test_rendering import pdflatex
from tests.generator.families.test_wording import debris_in
from tests.support import Course

STUDENTS = 3
ROSTER = "student_id,name\n" + "".join(f"s{n},Student {n}\n" for n in range(STUDENTS))


@pytest.fixture(scope="module", params=bank_names())
def bank(request):
    return bank_named(request.param)


@pytest.fixture(scope="module")
def built(bank, tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("bank"))
    gamedrill.build(bank, course.out, roster=course.write("roster.csv", ROSTER), formats=["html"])
    return course


def pages_of(pdf):
    with PdfDocument(pdf) as document:
        return [page.get_textpage().get_text_bounded() for page in document]


def test_its_key_scores_full_marks(built):
    graded = gamedrill.grade(built.out, built.out / "instructor/answers.csv", built.results)
    assert len(graded.grades) == STUDENTS
    assert all(grade.total == grade.max > 0 and grade.status == "graded" for grade in graded.grades)


def test_no_two_students_share_a_game(bank, built):
    # A story's numbers differ between students, but other numbers may give the same game.
    stories = {each.id for each in bank.problems if each.story.games}
    drawn = [game for (_, problem), game in built.games.items() if problem not in stories]
    assert len(set(drawn)) == len(drawn)


def test_no_problem_has_one_key_for_the_class(bank, built):
    assert list(shared_key_warnings(bank, read_build(built.out).sheets)) == []
    assert [each.id for each in bank.problems if each.is_given and not each.story.pool] == []


def test_no_short_statement_is_split_from_its_first_part(built):
    issued = read_build(built.out)
    sheet = issued.sheets[0]
    long = {str(each.number) for each in issued.current_outlines if len(sheet.problems[each.id].statement) > 4}
    for text in pages_of(Renderer(issued).file(sheet, "pdf", solved=False))[issued.cover :]:
        assert {*re.findall(r"Problem (\d+)", text)} ^ {*re.findall(r"(?m)^(\d+)a\b", text)} <= long
        assert sheet.student.name in text
        assert sheet.variant in text


def test_typst_sets_its_solutions(built):
    issued = read_build(built.out)
    assert "Answer:" in "".join(pages_of(Renderer(issued).file(issued.sheets[0], "pdf", solved=True)))


def test_it_prints_no_debris(bank):
    for problem in bank.problems:
        # A story's game suits only the parts that it lists.
        names = None if problem.story.is_plain else problem.family_parts
        assert debris_in(problem, Templates({}), names, seeds=1) == set()


def problems_in_the_banks():
    return [problem for name in bank_names() for problem in bank_named(name).problems]


def types_in(value):
    """Give the types of all the blocks and figures in some prose."""
    if isinstance(value, Struct):
        return {type(value), *types_in(structs.astuple(value))}
    return set().union(*map(types_in, value)) if isinstance(value, tuple) else set()


def test_pdflatex_sets_every_family_and_kind_of_figure_in_the_banks(tmp_path):
    """One document holds each of them. `gamedrill check --all` compiles every bank whole."""
    longest = {}
    for problem in sorted(problems_in_the_banks(), key=lambda problem: len(problem.points)):
        longest[problem.id if problem.story.questions else problem.family.name] = problem
    problems = tuple(replace(problem, id=f"p{number}") for number, problem in enumerate(longest.values()))
    issued = Issuer(replace(bank_named("starter"), problems=problems)).issue([Student("s1")])
    examples = {}
    for outline in issued.outlines:
        written = issued.sheets[0].problems[outline.id]
        prose = (written.statement, *((part.prompt, part.solution) for part in written.parts.values()))
        examples = dict.fromkeys([outline.recipe["family"], *types_in(prose)], outline) | examples
    issued = structs.replace(issued, outlines=tuple(each for each in issued.outlines if each in examples.values()))
    (tmp_path / "all.tex").write_bytes(Renderer(issued).file(issued.sheets[0], "tex", solved=True))
    assert "Answer:" in "".join(pages_of(pdflatex(tmp_path / "all.tex", tmp_path)))


def test_every_problem_can_be_searched_for_rules_of_guessing():
    searched = set()
    for problem in (*problems_in_the_banks(), *map(library_problem, library("stories"))):
        trial = Trial(0)
        trial.try_ranking(problem)
        if trial.hits:
            searched.add(problem.family.name)
    assert {"dominance", "saddle", "equilibria"} <= searched and "evolution" not in searched


def bank_draws(family):
    """Sixty games for each problem of the banks that has this family."""
    for each in (p for p in problems_in_the_banks() if p.family and p.family.name == family):
        yield [each.draw(each.family.options(each.choices, s), s) for s in map(Stream, range(60))]


def test_misere_nim_in_the_banks_is_one_kind_of_work_for_all():
    endings = [
        {sum(size > 1 for size in game.sizes) < 2 for game in games}
        for games in bank_draws("nim")
        if games[0].position.misere
    ]
    assert endings == [{False}, {True}]


def test_knowledge_layers_in_the_banks_take_everyone_four_rounds():
    for games in bank_draws("knowledge-layers"):
        layers = [
            depth
            for drawn in games
            for depth, deletions in enumerate(iterated_deletion(drawn.game).rounds)
            if drawn.target in (deletion.strategy for deletion in deletions)
        ]
        assert {drawn.known for drawn in games} == {3}
        assert set(layers) == {0, 1, 2, 3}
