"""What happens to issued story problems when the instructor edits them and builds again."""

import pytest

from generator.stories.texts import plain_text
from inputs.errors import InputError
from tests.generator.stories.support import ADVERTS, problem
from tests.support import ROSTER, answer_file, rows_of, snapshot

COLOURS = problem("", 'choices = ["Red wins", "Green wins", "Nobody wins"]\nright = "Red wins"')
POOL = problem("pool = 2", *(f"number = {n}" for n in range(4)))


def keys(course, part):
    return [row[part] for row in rows_of(course.out / "instructor/answers.csv")]


def texts(course):
    return [sheet.problems["p"].parts["uu"].question.texts for sheet in course.sheets.values()]


@pytest.mark.parametrize("body", [ADVERTS, COLOURS, POOL])
def test_building_again_changes_nothing_and_a_new_student_changes_no_other(course, body):
    course.build(body)
    before = snapshot(course.out / "students")
    assert course.build(body).warnings == ()
    assert course.build(body, roster=ROSTER + "s000,Student Nought\n").warnings == ()
    assert before.items() < snapshot(course.out / "students").items()


@pytest.mark.parametrize(
    ("body", "old", "new", "reason"),
    [
        (ADVERTS, '"10..40"', '"10..50"', "the number M was 10..40 and is now 10..50"),
        (ADVERTS, '"M/2"', '"M/2 + 1"', "the number half was"),
        (ADVERTS, 'half = "M/2"', 'half = "M/2", z = "1..3"', "the list of drawn numbers has changed"),
        (ADVERTS, '[0, "half"]]', '[1, "half"]]', "its game has changed"),
        (ADVERTS, '"c < half"', '"c < half", "c == 2"', 'do not meet "c == 2"'),
        (ADVERTS, 'number = "c"', 'formula = "c*y"\nvariables = "y"', "was a number and is now a formula in y"),
        (COLOURS, '"Nobody wins"', '"Nobody wins", "All win"', "one from 3 and is now a choice of one from 4"),
        (COLOURS, 'right = "Red wins"', 'right = ["Red wins", "Green wins"]', "is now a choice of several"),
        (COLOURS, '"Green wins", "Nobody wins"', '"Up", "Down"', "unclear which choice"),
        (COLOURS, "wins", "loses", "unclear which choice"),
        (COLOURS, '"Green wins"', '"Firm B wins"', "would give the choices other letters"),
        (COLOURS, '"Nobody wins"]\nright = "Red wins"', '"Blue wins"]\nright = "Blue wins"', "only one of the two"),
        (POOL, "pool = 2", "pool = 3", "its pool of questions has changed"),
        (POOL, "pool = 2", 'pool = 2\nomit = ["uu"]', "its pool of questions has changed"),
    ],
)
def test_an_edit_that_would_change_what_was_asked_needs_force(course, body, old, new, reason):
    course.build(body)
    before, codes = snapshot(course.out), {sheet.variant for sheet in course.sheets.values()}
    with pytest.raises(InputError, match=reason):
        course.build(body.replace(old, new))
    assert snapshot(course.out) == before
    course.build(body.replace(old, new), force=True)
    assert codes.isdisjoint(sheet.variant for sheet in course.sheets.values())


@pytest.mark.parametrize(("old", "new"), [('number = "gain"', 'number = "2*gain"'), ('gain = "c"', 'gain = "2*c"')])
def test_a_key_is_corrected_without_new_sheets(course, old, new):
    body = ADVERTS.replace('half = "M/2"', 'half = "M/2", gain = "c"').replace('number = "c"', 'number = "gain"')
    course.build(body)
    before, first = snapshot(course.out / "students"), int(keys(course, "ads.saving")[0])
    course.grade({"s001.txt": answer_file("s001", {"ads.saving": 2 * first})})
    assert course.parts("s001")["ads.saving"]["score"] == 0
    (warning,) = course.build(body.replace(old, new)).warnings
    assert 'In "ads.saving", the key' in warning and snapshot(course.out / "students") == before
    course.grade()
    assert course.parts("s001")["ads.saving"]["score"] == 5


def test_a_story_that_prints_other_values_is_pointed_out(course):
    course.build(ADVERTS)
    (warning,) = course.build(ADVERTS.replace("<<c>> million", "<<2*c>> million")).warnings
    assert 'The story of "ads" has changed' in warning


def test_a_new_condition_redraws_only_those_who_are_named(course):
    course.build(ADVERTS)
    costs = keys(course, "ads.saving")
    stricter = ADVERTS.replace('"c < half"', f'"c < half", "c != {costs[0]}"')
    named = [f"s00{n + 1}" for n, cost in enumerate(costs) if cost == costs[0]]
    assert course.build(ADVERTS.replace('"c < half"', '"c < half", "c < 99"')).warnings == ()
    course.build(stricter, redraw=named)
    assert [new != old for old, new in zip(costs, keys(course, "ads.saving"), strict=True)] == [
        c == costs[0] for c in costs
    ]


def test_choices_keep_their_letters_when_they_are_moved_or_reworded(course):
    course.build(COLOURS)
    before, letters = texts(course), keys(course, "p.uu")
    moved = COLOURS.replace('"Red wins", "Green wins", "Nobody wins"', '"Nobody wins", "Green wins", "Red wins"')
    assert course.build(moved).warnings == () and texts(course) == before
    words = {"Red wins": "Green loses", "Green wins": "Red loses", "Nobody wins": "A draw"}
    for old, new in words.items():
        (warning,) = course.build(moved := moved.replace(old, new)).warnings
        assert f'"{old}" now reads "{new}"' in warning and keys(course, "p.uu") == letters
    assert texts(course) == [tuple(map(words.get, each)) for each in before]


def test_a_question_is_added_to_an_issued_game_and_keeps_its_kind_when_it_comes_back(course):
    plain = problem('family = "equilibria"')
    asked = COLOURS.replace('id = "p"', 'id = "p"\nfamily = "equilibria"')
    course.build(plain)
    games = keys(course, "p.equilibria")
    course.build(asked)
    order = texts(course)
    course.build(plain)
    with pytest.raises(InputError, match="is now a number"):
        course.build(problem('family = "equilibria"', "number = 3"))
    course.build(asked)
    assert (keys(course, "p.equilibria"), texts(course)) == (games, order)


def test_a_version_whose_choices_are_drawn_again_is_a_new_edition(course):
    course.build(COLOURS, versions=2)
    course.build(COLOURS.replace('"Nobody wins"', '"Nobody wins", "All win"'), versions=2, force=True)
    assert [sheet.edition for sheet in course.sheets.values()] == [1, 1]


def test_practice_has_other_numbers_and_the_hints_and_says_what_it_gives_away(course):
    body = ADVERTS + 'hint = "Compare the diagonal."\n'
    course.build(body)
    real = [plain_text(sheet.problems["ads"].statement) for sheet in course.sheets.values()]
    assert "diagonal" not in (course.out / "students/s001.html").read_text("utf-8")
    course.out = course.folder / "practice"
    assert course.build(body, practice=True).warnings == ()
    assert not {plain_text(sheet.problems["ads"].statement) for sheet in course.sheets.values()} & set(real)
    assert "Compare the diagonal." in (course.out / "students/s001.html").read_text("utf-8")
    (warning,) = course.build(body + COLOURS, practice=True).warnings
    assert 'give away "p"' in warning
