"""Plug-ins in the first release's form keep working, and the faults of new ones show on loading."""

import pytest

import gamedrill
from gamedrill import InputError, plugin
from gamedrill.plugin import Choice
from tests.generator.families.support import mark_of
from tests.support import DATA, HEAD, answer_file, run

RELEASED = DATA / "released_plugin"
OWN_FAMILY = '[[problem]]\nid = "s"\nfamily = "security"\n'
CODE = """
from fractions import Fraction
from gamedrill.plugin import Problem, number, part

class Half(Problem):
    name = "half"
    summary = "Half of a prize"
    prize: Fraction

    @classmethod
    def draw(cls, options, stream):
        return cls(Fraction(stream.between(10, 999)))

    @part("Half of it")
    def ask_half(self):
        return number(self.prize / 2, slips={"all-of-it": self.prize})
"""
TEMPLATE = """
<% macro statement() %>Two players share << prize >>.<% endmacro %>
<% macro ask_half() %>What is half?<% endmacro %>
<% macro solve_half() %>Divide by 2.<% endmacro %>
<% macro feedback_half() %>Twice that is not << prize >>.<% endmacro %>
<% macro mistake_all_of_it() %>Giving the whole prize.<% endmacro %>
"""


def test_the_names_of_the_first_release_are_still_exported():
    released = "COLUMN ROW Choice Family Game InputError Range Size Strategies Value first_found flag one_of payoff_range random_matrix setting shuffled_game size whole"
    assert set(released.split()) <= set(plugin.__all__) <= set(vars(plugin))


def test_a_released_plugin_draws_what_it_drew_and_is_graded(course):
    drawn = run(
        "generate", "security", "--plugin", RELEASED / "security.py", "--seed", "pinned", "--count", 5, "--json"
    )
    assert drawn.stdout == (RELEASED / "generated.jsonl").read_text("utf-8")
    course.build(OWN_FAMILY, head=f"{HEAD}plugins = [{(RELEASED / 'security.py').as_posix()!r}]\n")
    assert gamedrill.grade(course.out, course.out / "instructor/answers.csv", course.results).grades[0].total == 10


def build_with_a_slip(course, mistakes):
    """The released plug-in, with a slip of its own that gives 99."""
    code, template = ((RELEASED / f"security.{kind}").read_text("utf-8") for kind in ("py", "md"))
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


def build_half(course, code=CODE, template=TEMPLATE):
    course.write("half.py", code)
    course.write("half.md", template)
    return course.build('[[problem]]\nid = "p"\nfamily = "half"\n', head=f'{HEAD}plugins = ["half.py"]\n')


def test_feedback_and_mistakes_come_from_the_template_and_a_rebuild_keeps_the_draws(course):
    build_half(course)
    prize = bytes(course.sheets["s001"].games["p"]).decode().strip('"')
    assert build_half(course).new == 0
    course.grade({"a.txt": answer_file("s001", {"p.half": prize})})
    feedback = f"Twice that is not {prize}. A likely cause: giving the whole prize."
    assert course.parts("s001")["p.half"]["feedback"] == feedback


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("macro solve_half", "macro solve_halve", "its template has no macro solve_half"),
        ("mistake_all_of_it", "mistake_all", 'the slip "all-of-it", which nothing explains'),
        ("self.prize / 2", "self.prize / 0", r"fails at line 16 \(ZeroDivisionError"),
        ("not << prize >>", "not << price >>", "families/half.md, line 5: 'price' is undefined"),
        ('summary = "Half of a prize"', "", "has a name and a summary"),
        ('@part("Half of it")', "", "marked with @part"),
        ("prize: Fraction", "prize: str", "changes when it is stored"),
        ("prize: Fraction", "prize: int", "Expected `int`"),
        ("self.prize / 2", "int(self.prize) / 2", r"is a float, which is not exact"),
        ("def draw(", "def plant(", "needs a classmethod `draw`"),
    ],
)
def test_a_fault_in_a_plugin_is_named_on_loading(course, old, new, message):
    with pytest.raises(InputError, match=f"half.py: .*{message}"):
        build_half(course, CODE.replace(old, new), TEMPLATE.replace(old, new))
