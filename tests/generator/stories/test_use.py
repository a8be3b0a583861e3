"""Taking a problem from the library or from a file."""

import json

import pytest

from generator.catalogue import all_families
from generator.stories.library import library
from inputs.errors import InputError
from tests.generator.stories.support import ADVERTS, Issue, problem
from tests.support import HEAD, run


def used(course, settings, students=1):
    return Issue(problem(settings), students, course.folder)


def test_keys_beside_use_replace_the_files_own_and_numbers_go_one_by_one(course):
    course.write("shared/ads.toml", ADVERTS)
    issue = used(course, 'use = "shared/ads.toml"\npoints = 4\nnumbers = { top = 100, M = "top..top + 20" }', 5)
    assert issue.entry.points == {"equilibria": 2, "saving": 2}
    assert all(100 <= issue.numbers(n)["M"] == 2 * issue.numbers(n)["half"] for n in range(5))


def test_a_file_may_hold_bare_settings_or_a_whole_assignment(course):
    course.write("in/bare.toml", 'family = "matrix"\ngame = "game.json"')
    course.write("in/game.json", json.dumps({"row_payoffs": [[1, 2], [0, 7]]}))
    assert used(course, 'use = "in/bare.toml"').question("equilibria").model_answer == "(R1, C1)"
    course.write("whole.toml", HEAD + 'plugins = ["never-run.py"]\n' + ADVERTS + ADVERTS.replace('"ads"', '"more"'))
    assert "saving" in used(course, 'use = "whole.toml#more"').entry.points
    with pytest.raises(InputError, match=r"say which problem is meant.*ads and more"):
        used(course, 'use = "whole.toml"')


def test_only_and_omit_choose_among_a_pools_questions(course):
    names = list(used(course, 'use = "concepts-dominance"').entry.story.questions)
    assert list(used(course, f'use = "concepts-dominance"\nonly = {names[:2]}').entry.points) == names[:2]
    assert list(used(course, f'use = "concepts-dominance"\nomit = {names[:2]}').entry.story.questions) == names[2:]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('use = "theirs.toml"', "in a circle"),
        ('use = "../mine.toml"', "lies outside the folder"),
        ('family = "matrix"\ngame = "../game.json"', "lies outside the folder"),
        ('family = "matrix"\nplugins = ["x.py"]', 'there is no setting "plugins"'),
        ("family = matrix", "theirs.toml: .*line 1"),
    ],
)
def test_a_colleagues_file_reaches_nothing_else(course, content, message):
    course.write("in/theirs.toml", content)
    with pytest.raises(InputError, match=message):
        used(course, 'use = "in/theirs.toml"')


def test_an_unknown_name_gets_the_nearest(course):
    with pytest.raises(InputError, match=r'use: .*Did you mean "concepts-mixing"'):
        used(course, 'use = "concept-mixing"')


def test_list_shows_the_library_and_prints_a_problem_to_copy():
    assert not library().keys() & all_families().keys()
    assert json.loads(run("list", "--json").output)["library"] == list(library())
    assert "concepts-trees" in run("list").output
    assert Issue(run("list", "concepts-trees").output).entry.story.pool == 4


@pytest.mark.parametrize(
    ("body", "warns"),
    [
        (problem('family = "equilibria"\nstory = "Adverts pay."'), True),
        (problem('family = "equilibria"'), False),
        (problem('family = "nim"\nstory = "Three heaps."\npiles = "1 2 4"'), False),
        (ADVERTS, False),
    ],
)
def test_check_warns_of_a_story_over_a_freely_drawn_game(course, monkeypatch, body, warns):
    monkeypatch.setattr("shutil.which", lambda name: None)
    result = run("check", course.write("a.toml", HEAD + body), "--seeds", 2)
    assert ("drawn independently" in result.stderr) == warns
