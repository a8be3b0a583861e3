"""The look of an exam, and its marking guide."""

import re

import pypdfium2
import pytest

from gamedrill.output.builds import read_build
from gamedrill.render.key_notes import credit_note, other_answers
from gamedrill.render.view import sheet_view
from generator.asking import Asking
from generator.catalogue import family_named
from generator.problems.style import Style
from generator.prose.templating import Templates, built_in_source, template_names
from generator.stream import Stream
from grader.issued.encoding import encode
from inputs.errors import InputError
from solver.strategic.game import Game
from tests.support import DRAWN, FIXED, HEAD, questions_on

MARKED = [n[9:-3] for n in template_names() if n.endswith(".md") and "<% if defining" in built_in_source(n)]
WRITTEN = '[[problem.written]]\nid = "why"\nprompt = "Why?"\nanswer = "It is #safe."\nlines = 4\n'


def styled(**style):
    return HEAD + "[style]\n" + "".join(f'{name} = "{value}"\n' for name, value in style.items())


def pages(path):
    with pypdfium2.PdfDocument(path) as document:
        return [" ".join(page.get_textpage().get_text_range().split()) for page in document]


def rooms(course):
    issued = read_build(course.out)
    view = sheet_view(issued, issued.sheets[0], solved=False)
    return {part.number: (part.work, part.lines) for problem in view.problems for part in problem.parts}


@pytest.mark.parametrize("name", [name for name in MARKED if name != "common"])
def test_leaving_out_definitions_changes_no_question(name):
    family = family_named(name)
    problem = family.draw(family.defaults, Stream("exam"))
    full, bare = (Asking(family, problem, Style(definitions=d), Templates({}), list(family.parts)) for d in (1, 0))
    assert bare.questions() == full.questions()
    assert bare.statement()
    assert all(bare.prose("ask", part) for part in bare.questions())


def test_definitions_go_but_conventions_stay(course):
    course.build(DRAWN)
    games, page = course.games, course.out / "students/s001.html"
    assert "better for its player against every" in page.read_text("utf-8")
    course.build(DRAWN, head=styled(definitions="false"))
    text = page.read_text("utf-8")
    assert "better for its player against every" not in text
    assert "each is a best response" not in text
    assert "Only a pure strategy can dominate." in text
    assert "Find all the pure Nash equilibria" in text
    assert course.games == games


@pytest.mark.parametrize(("style", "is_said"), [({}, True), ({"layout": "compact"}, False)])
def test_paper_says_nothing_of_typing(course, style, is_said):
    course.build('[[problem]]\nid = "b"\nfamily = "bayesian"\nparts = ["matrix"]\n', head=styled(**style), versions=1)
    assert (b"If you type" in encode(course.sheets["A"].problems)) is is_said


def test_room_follows_the_points(course):
    course.build(FIXED.replace("points = 5", "points = 20"), head=styled(layout="roomy"))
    assert {number: sum(room) for number, room in rooms(course).items()} == {"1a": 3, "1b": 3, "2a": 12}


def test_lines_set_the_room_and_nothing_else(course):
    body = FIXED + WRITTEN
    course.build(body, versions=1)
    before = course.sheets["A"]
    body = body.replace('"dominance"', '"dominance"\nlines = { order = 9 }').replace("points =", "lines = 2\npoints =")
    course.build(body, versions=1)
    assert rooms(course) == {"1a": (0, 9), "1b": (0, 1), "2a": (0, 2), "2b": (0, 4)}
    assert course.sheets["A"] == before
    course.build(body, versions=1, head=styled(layout="roomy"))
    assert sum(rooms(course)["1a"]) == 9


@pytest.mark.parametrize(
    ("setting", "fault"),
    [
        ("lines = 99", "lines: .* from 0 to 60"),
        ("lines = { maximn = 3 }", "lines: .*maximn"),
        ('style = { layout = "roomy" }', "applies to the whole assignment"),
    ],
)
def test_bad_settings(course, setting, fault):
    with pytest.raises(InputError, match=fault):
        course.build(f"{FIXED}{setting}\n")


@pytest.mark.parametrize(
    ("style", "options", "has_cover"),
    [
        ({}, {"versions": 1}, False),
        ({"layout": "compact"}, {}, False),
        ({"layout": "compact"}, {"versions": 1}, True),
        ({"layout": "roomy"}, {}, True),
        ({"layout": "roomy", "cover": "false"}, {}, False),
        ({"cover": "true"}, {}, True),
    ],
)
def test_the_cover(course, style, options, has_cover):
    course.build(head=styled(**style), roster="id,name\nA,Some One\n", formats=("html", "tex", "pdf"), **options)
    first = pages(course.out / "students/A.pdf")[0]
    assert ("Mark" in first) is has_cover
    assert ("1a" in first) is (not has_cover or style.get("layout") == "compact")
    for name in ("html", "tex"):
        assert bool(re.search(r"[>{]Mark[<}]", (course.out / f"students/A.{name}").read_text("utf-8"))) is has_cover
    assert "Mark" not in pages(course.out / "instructor/solutions/A.pdf")[0]
    assert (course.out / "instructor/marking-guide.pdf").exists() is bool(options or "layout" in style)


def test_compact_saves_paper(course):
    body = "".join(f'[[problem]]\nid = "p{number}"\nfamily = "mixed"\n' for number in range(12))
    counts = []
    for style in ({"layout": "compact"}, {}, {"layout": "roomy"}):
        course.build(body, head=styled(**style), versions=1, formats=("pdf",))
        counts.append(len(pages(course.out / "students/A.pdf")))
    assert counts[0] < counts[1] < counts[2]


def test_points_with_no_short_decimal_are_printed_as_a_share(course):
    course.build('[[problem]]\nid = "a"\nfamily = "mixed"\n[[problem]]\nid = "b"\nfamily = "mixed"\npoints = 7.5\n')
    page = (course.out / "students/s001.html").read_text("utf-8")
    assert (page.count("(1/3 of 10 points)"), page.count("(2.5 points)"), "3.33" in page) == (3, 3, False)


def test_the_guide_has_a_page_for_each_version(course):
    course.build(FIXED + "marking = { all_or_nothing = true }\n" + WRITTEN, versions=2, formats=("pdf",))
    first, second = pages(course.out / "instructor/marking-guide.pdf")
    assert "Version A" in first
    assert "Version B" in second
    for words in ("Any valid order is right.", "Follow through from 1a.", "2a 2.5 −3 All or nothing.", "It is #safe."):
        assert words in first
    assert "In problem 2: Each part earns either all of its points or none." in first


def test_other_equilibria_are_mentioned_only_where_there_are_some():
    pennies, opposed, flat = ((1, 0), (0, 1)), ((0, 1), (1, 0)), ((0, 0), (0, 0))
    unique, several = (questions_on(Game.numbered(pennies, other), "mixed") for other in (opposed, flat))
    assert other_answers(unique["row_mix"]) == credit_note(unique["row_mix"]) == ""
    assert "other equilibria" in other_answers(several["row_mix"])


def test_an_old_copy_of_the_sheet_still_works(course):
    course.write(
        "mine/sheet.tex", "<% for p in sheet.problems %><% for q in p.parts %><< q.lines >><% endfor %><% endfor %>"
    )
    built = course.build(head='templates = "mine"\n' + styled(layout="roomy"), versions=1, formats=("tex",))
    assert (course.out / "students/A.tex").read_text("utf-8").isdigit()
    assert any("keeps its own look" in warning for warning in built.warnings)
