"""Plug-ins in the first release's form keep working, and the faults of new ones show on loading."""

import re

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
    assert (mark.score, mark.feedback) == (0, 'The right answer is not "no".')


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
        ("    prize: Fraction", "    title: Fraction", 'cannot be called "title"'),
        ("return number(", "number(", "ask_half does not return a question"),
        ("    @classmethod", "    def ask_more(self): ...\n    @classmethod", "ask_more is not marked as a part"),
        ("def draw(", "def plant(", "needs a classmethod `draw`"),
    ],
)
def test_a_fault_in_a_plugin_is_named_on_loading(course, old, new, message):
    with pytest.raises(InputError, match=f"half.py: .*{message}"):
        build_half(course, CODE.replace(old, new), TEMPLATE.replace(old, new))


def manual(language):
    return re.search(f"```{language}\n(.*?)```", (DATA.parents[1] / "docs/families.md").read_text("utf-8"), re.DOTALL)[
        1
    ]


def build_duopoly(course, old="", new="", template=("", "")):
    assert old in manual("python")
    imports = "from gamedrill.plugin import pick_one, range_of\n"
    course.write("duopoly.py", imports + manual("python").replace(old, new))
    course.write("duopoly.md", manual("markdown").replace(*template))
    return course.build('[[problem]]\nid = "p"\nfamily = "duopoly"\n', head=f'{HEAD}plugins = ["duopoly.py"]\n')


PRICE = 'number(self.price, follows=self.top - answer_to("amounts", 0) - answer_to("amounts", 1))'


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (PRICE, 'range_of(f"d >= {self.top / 997}", "d")', "looks like a float"),
        (PRICE, 'formula(f"{self.top / 997} - y", "y")', "looks like a float"),
        (PRICE, 'pick_one(["a", "b"], ["c"])', "have to be among them"),
        (PRICE, 'range_of("d >= 3", "d", follows=answer_to("amounts"))', "does not give the key"),
        (PRICE, 'range_of("d >= 3", "d", follows="d >= 3")', "cannot be text"),
        ('"amounts", 0)', '"amount", 0)', '"amount", which is no other part'),
        ('"amounts", 0)', '"price")', '"price", which is no other part'),
        ('"amounts", 0)', '"amounts", 2)', "does not give the key"),
        ('"amounts", 0)', '"amounts", "A")', "takes a position"),
        ('"amounts", 0)', '"response", x=2)', "does not give the key"),
        (' - answer_to("amounts", 1)', "", "does not give the key"),
        ("reversed(self.amounts.values())", "[1]", "needs a number for each of A and B"),
        ("largest", "points", 'an option cannot be called "points"'),
    ],
)
def test_a_question_that_would_mark_wrongly_is_refused(course, old, new, message):
    with pytest.raises(InputError, match=message):
        build_duopoly(course, old, new)


def test_a_plugins_own_names_come_before_the_templates_helpers(course):
    build_duopoly(course, "cost_b", "row", ("cost_b", "row"))
    assert "Row" not in repr(course.sheets["s001"].problems["p"].statement)


def test_a_change_to_a_plugin_after_its_sheets_are_out_is_reported(course):
    assert build_duopoly(course).warnings == build_duopoly(course).warnings == ()
    (warning,) = build_duopoly(course, PRICE, "number(self.price + 1)").warnings
    assert 'In "p.price", the key' in warning
    with pytest.raises(InputError, match="no longer fit the plug-in's fields"):
        build_duopoly(course, "cost_b", "cost_c", ("cost_b", "cost_c"))
    more = '    @part("More")\n    def ask_more(self):\n        return number(self.top)\n\n    def working'
    macros = "<% macro ask_more() %>?<% endmacro %><% macro solve_more() %>!<% endmacro %><% macro ask_price"
    warnings = build_duopoly(course, "    def working", more, ("<% macro ask_price", macros)).warnings
    assert "These parts are new, and share their problem's points: 1d" in warnings[0]
