"""An instructor's copies of today's templates work as the built-in ones do."""

import pytest

import gamedrill
from generator.catalogue import all_families
from generator.issuing.outlines import outlines_of
from generator.issuing.writing import written_problem
from generator.prose.templating import Templates, built_in_source, template_names
from tests.generator.families.test_levels import LEVELS, sample, written
from tests.support import HEAD

COPIES = {name: built_in_source(name) for name in template_names()}


@pytest.mark.parametrize("name", all_families())
def test_a_family_reads_the_same_in_the_sandbox(name):
    for level in LEVELS:
        problem, draws = sample(name, level)
        (outline,) = outlines_of([problem], ())
        for seed, drawn in enumerate(draws[:2]):
            assert written_problem(problem, drawn, outline.parts, Templates(COPIES)) == written(name, level, seed)


def test_copies_of_all_templates_build_and_grade_every_family(course):
    for name, source in COPIES.items():
        course.write(f"mine/{name}", source)
    body = "".join(f'[[problem]]\nid = "{name}"\nfamily = "{name}"\n' for name in all_families())
    course.build(body, "student_id,name\ns1,One\n", f'templates = "mine"\n{HEAD}', ("html", "tex", "pdf"))
    gamedrill.grade(course.out, course.out / "instructor/answers.csv", course.results, solutions=True)
    assert course.grades == {"s1": (str(10 * len(all_families())), "graded")}
