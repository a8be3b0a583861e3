"""An instructor's templates and plug-ins fail at the build, and only through faults of their own."""

import re

import pytest

import gamedrill
from generator.catalogue import all_families
from generator.issuing.outlines import outlines_of
from generator.issuing.writing import written_problem
from generator.prose.templating import Templates, built_in_source, template_names
from grader.judges.general import Choice
from inputs.errors import InputError
from tests.generator.families.support import mark_of
from tests.generator.families.test_levels import LEVELS, sample
from tests.support import DATA, HEAD, answer_file

MANUAL = (DATA.parents[1] / "docs/families.md").read_text("utf-8")
OWN_FAMILY = '[[problem]]\nid = "s"\nfamily = "security"\n'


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


def build_with_a_slip(course, mistakes):
    """The manual's plug-in, with a slip of its own that gives 99."""
    code, template = (re.search(f"```{kind}\n(.*?)```", MANUAL, re.DOTALL)[1] for kind in ("python", "markdown"))
    code = code.replace('("largest-entry", largest)', '("too-bold", 99)')
    course.write("security.py", code.replace("plant=plant,", f"plant=plant, mistakes={mistakes},"))
    course.write("security.md", template)
    course.build(OWN_FAMILY, head=f'{HEAD}plugins = ["security.py"]\n')


@pytest.mark.parametrize("mistakes", [{}, {"too-bolt": "Being bold."}, {"too-bold": ""}])
def test_a_slip_that_nothing_explains_is_refused_at_the_build(course, mistakes):
    with pytest.raises(InputError, match=r'"level" of the family "security" has the slip "too-bold".*mistake_too_bold'):
        build_with_a_slip(course, mistakes)
    assert not (course.out / "students").exists()


@pytest.mark.parametrize(("mistakes", "cause"), [({}, ""), ({"too-bold": "Haste."}, " A likely cause: haste.")])
def test_a_build_that_holds_such_a_slip_is_graded(course, monkeypatch, mistakes, cause):
    monkeypatch.setattr("generator.asking.EXPLANATIONS", {"too-bold"})
    build_with_a_slip(course, mistakes)
    course.grade({f"{student}.txt": answer_file(student, {"s.level": "99"}) for student in ("s001", "s002")})
    part = course.parts("s001")["s.level"]
    assert (part["score"], part["mistake"]) == (0, "too-bold")
    assert part["feedback"] == f"Find the worst payoff in each row first.{cause}"


def test_a_choice_that_has_no_objection_is_marked():
    mark = mark_of(Choice(options={"yes": (), "no": ()}, key="yes", why_not={}), "no")
    assert (mark.score, mark.feedback) == (0, 'The answer is not "no".')
