"""An instructor's copies of today's templates work as the built-in ones do."""

import pytest

import gamedrill
from generator.catalogue import all_families
from generator.issuing.outlines import outlines_of
from generator.issuing.writing import written_problem
from generator.prose.templating import Templates, built_in_source, template_names
from tests.generator.families.test_levels import LEVELS, sample
from tests.support import HEAD


@pytest.mark.parametrize("name", all_families())
def test_a_family_reads_the_same_in_the_sandbox(name):
    sandboxed = Templates({"pages/base.css": ""})
    for level in LEVELS:
        problem, draws = sample(name, level)
        (outline,) = outlines_of([problem], ())
        for drawn in draws[:4]:
            assert written_problem(problem, drawn, outline.parts, sandboxed) == written_problem(
                problem, drawn, outline.parts, Templates({})
            )


def test_copies_of_all_templates_build_and_grade_every_family(course):
    for name in template_names():
        course.write(f"mine/{name}", built_in_source(name))
    body = "".join(f'[[problem]]\nid = "{name}"\nfamily = "{name}"\n' for name in all_families())
    course.build(body, "student_id,name\ns1,One\n", f'templates = "mine"\n{HEAD}', ("html", "tex", "pdf"))
    gamedrill.grade(course.out, course.out / "instructor/answers.csv", course.results, solutions=True)
    assert course.grades == {"s1": (str(10 * len(all_families())), "graded")}
