"""Copies of the first release's templates still word every part, and get the feedback that they never held."""

from zipfile import ZipFile

import pytest

import gamedrill
from generator.issuing.outlines import outlines_of
from generator.issuing.writing import written_problem
from generator.prose.templating import Templates
from tests.generator.families.test_levels import LEVELS, sample
from tests.support import DATA, HEAD

with ZipFile(DATA / "released_templates.zip") as archive:
    FILES = {name: archive.read(name).decode() for name in archive.namelist() if not name.endswith("/")}
COPIES = {f"families/{name.rpartition('/')[2]}": text for name, text in FILES.items() if name.startswith("families")}
FAMILIES = [name.rpartition("/")[2].removesuffix(".md") for name in FILES if name.count("/") == 2]


@pytest.mark.parametrize("name", FAMILIES)
def test_a_copy_words_each_part_with_the_same_questions(name):
    for level in LEVELS:
        entry, (problem, *_) = sample(name, level)
        (outline,) = outlines_of([entry], ())
        for parts in (outline.parts, *([part] for part in outline.parts)):
            old, new = (written_problem(entry, problem, parts, Templates(each)).parts for each in (COPIES, {}))
            assert [part.question for part in old.values()] == [part.question for part in new.values()]
            assert all(part.prompt and part.solution for part in old.values())


def test_a_whole_folder_of_copies_builds_and_grades(course):
    for name, text in FILES.items():
        course.write(f"mine/{name.rpartition('/')[2]}", text.replace("In *Nim*", "In our *Nim*"))
    body = "".join(f'[[problem]]\nid = "{name}"\nfamily = "{name}"\n' for name in FAMILIES)
    course.build(body, "student_id,name\ns1,One\n", f'templates = "mine"\n{HEAD}', ("html", "tex", "pdf"))
    gamedrill.grade(course.out, course.out / "instructor/answers.csv", course.results, solutions=True)
    assert course.grades == {"s1": ("320", "graded")}
    assert "In our" in (course.out / "students/s1.html").read_text("utf-8")
