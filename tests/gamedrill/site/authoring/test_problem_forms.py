"""A problem's form, as it is made from its family's declarations."""

import re
import tomllib
from pathlib import Path

import pytest

from gamedrill.commands.banks import bank_names, bank_text
from gamedrill.site.authoring.faults import Fault
from gamedrill.site.authoring.listing import stated_problems
from gamedrill.site.authoring.splicing import with_problem_added
from gamedrill.site.web.authoring import editing
from generator.catalogue import all_families
from generator.stories.library import library
from inputs.errors import InputError
from tests.gamedrill.site.authoring.sending import SETTINGS, Form, problem_page, text_of
from tests.gamedrill.site.course.support import homework, running
from tests.support import run

HEAD = homework("hw1", "\n", "")
DOMINANCE = """[[problem]]
id = "p"
family = "dominance"   # as in the lecture
parts = ["solution", "order"]
weights = [2, 3]
size = "3x3"  # small
marking.all_or_nothing = true
"""
PAGE = problem_page("p")


@pytest.fixture(scope="module")
def shared_site(tmp_path_factory):
    with running(tmp_path_factory.mktemp("forms") / "course") as site:
        yield site


def holding(site, text):
    (site.folder / "hw1.toml").write_text(text, "utf-8")
    return site


def problem_in(site):
    return tomllib.loads(text_of(site))["problem"][0]


def assert_forms_change_nothing(site, text, monkeypatch):
    """The text is what is tested, so the trial draws before each saving are left out."""
    monkeypatch.setattr(editing, "checked", lambda document, text: None)
    holding(site, text)
    for page in (SETTINGS, *(problem_page(each.id) for each in stated_problems(text, Path()))):
        assert (Form(site, page).send().status_code, text_of(site)) == (303, text)


@pytest.mark.usefixtures("few_trials")
@pytest.mark.parametrize("bank", bank_names())
def test_a_banks_forms_sent_back_unchanged_leave_its_file_as_it_was(shared_site, monkeypatch, bank):
    assert_forms_change_nothing(shared_site, bank_text(bank), monkeypatch)


@pytest.mark.parametrize("name", all_families())
def test_a_familys_forms_sent_back_unchanged_leave_the_file_as_it_was(shared_site, monkeypatch, name):
    text = HEAD
    for level, options in {"plain": {}, **all_families()[name].levels}.items():
        text = with_problem_added(text, {"id": level, "family": name, **options})
    assert_forms_change_nothing(shared_site, text, monkeypatch)


@pytest.mark.parametrize("name", all_families())
def test_a_levels_options_typed_into_the_form_give_that_levels_recipe(shared_site, name):
    options = {key: value for key, value in all_families()[name].levels["hard"].items() if key != "parts"}
    wanted = with_problem_added(HEAD, {"id": "p", "family": name, **options})
    typed = Form(holding(shared_site, wanted), PAGE).fields
    site = holding(shared_site, with_problem_added(HEAD, {"id": "p", "family": name}))
    assert Form(site, PAGE).send({key: typed.getlist(key) for key in options}).status_code == 303
    family = all_families()[name]
    saved = family.choices({key: problem_in(site)[key] for key in options})
    assert {key: set(each) for key, each in saved.items()} == {k: set(v) for k, v in family.choices(options).items()}


@pytest.mark.usefixtures("few_trials")
@pytest.mark.parametrize("name", library())
def test_the_librarys_own_files_come_through_their_forms_unchanged(shared_site, monkeypatch, name):
    assert_forms_change_nothing(shared_site, HEAD + library()[name].read_text("utf-8"), monkeypatch)


def test_a_changed_form_gives_the_build_that_the_command_line_gives(open_course, tmp_path):
    site = open_course(hw1=HEAD + DOMINANCE)
    changes = {
        "size": '"3x4" or 4x3',
        "points": "7.5",
        "zero_sum": ["true", "false"],
        "marking.decimal_places": "exact",
    }
    assert Form(site, PAGE).send(changes).status_code == 303
    by_hand = DOMINANCE.replace('"3x3"', '["3x4", "4x3"]') + "points = 7.5\nzero_sum = [true, false]\n"
    assert set(by_hand.splitlines()) < set(text_of(site).splitlines())
    site.course.build()
    file, out, roster = tmp_path / "hand.toml", tmp_path / "out", site.folder / "roster.csv"
    for text in (DOMINANCE, by_hand + 'marking.decimal_places = "exact"\n'):
        file.write_text(HEAD + text)
        run("build", file, "--out", out, "--roster", roster, "--format", "html", "--force")
    (issued,) = out.rglob("issued.json")
    assert issued.read_bytes() == (site.folder / "builds/hw1" / issued.relative_to(out)).read_bytes()


def test_ticks_keep_the_files_order_and_each_parts_weight(shared_site):
    site = holding(shared_site, HEAD + DOMINANCE + 'drop = ["solution"]\n')
    form = Form(site, PAGE)
    assert form.fields.getlist("parts") == ["solution", "order"]
    form.send({"parts": ["order", "pareto"], "weights.pareto": "0.5"})
    assert problem_in(site)["parts"] == ["order", "pareto"]
    assert (problem_in(site)["weights"], problem_in(site)["drop"]) == ({"order": 3, "pareto": 0.5}, [])
    Form(site, PAGE).send({"parts": ["order", "dominated"]})
    assert (problem_in(site)["parts"], problem_in(site)["weights"]) == (["dominated", "order"], {"order": 3})


def test_a_change_is_made_on_top_of_someone_elses(shared_site):
    site = holding(shared_site, HEAD + DOMINANCE)
    form = Form(site, PAGE)
    theirs = DOMINANCE.replace('"3x3"', '"5x5"').replace('"order"]', '"order", "payoffs"]').replace("3]", "3, 4]")
    holding(site, HEAD + '[[problem]]\nuse = "entry"\n' + theirs)
    asked = form.send(parts=["order"], title="Mine")
    assert asked.status_code == 409
    Form(site, asked).send()
    entry, mine = tomllib.loads(text_of(site))["problem"]
    assert (entry, mine["size"], mine["title"]) == ({"use": "entry"}, "5x5", "Mine")
    assert (mine["parts"], mine["weights"]) == (["order", "payoffs"], {"order": 3, "payoffs": 4})


def test_a_library_storys_parts_and_a_pools_questions_can_be_unticked(shared_site):
    site = holding(shared_site, HEAD + '[[problem]]\nuse = "entry"\n')
    Form(site, problem_page("entry")).send(parts=["tree", "equilibria"])
    wanted = {"parts": ["tree", "equilibria"], "omit": ["unsure"], "weights": {"tree": 3, "equilibria": 3}}
    assert problem_in(site) == {"use": "entry", **wanted}
    assert Form(site, problem_page("entry")).send(parts=["tree", "equilibria", "unsure"]).status_code == 303
    assert "omit" not in problem_in(site)
    holding(site, HEAD + '[[problem]]\nid = "p"\nuse = "concepts-trees"\n')
    form = Form(site, PAGE)
    form.send(parts=form.fields.getlist("parts")[1:], pool="2")
    assert problem_in(site) == {"id": "p", "use": "concepts-trees", "pool": 2, "omit": ["count-plans"]}


def test_the_preview_follows_the_form_and_the_student_and_saves_nothing(shared_site):
    text = HEAD + DOMINANCE + '[[problem]]\nid = "faulty"\nfamily = "nim"\ncount = 0\n'
    form = Form(holding(shared_site, text), PAGE)
    assert form.preview() == form.preview() != form.preview(student=2)
    assert "<i>C</i><sub>5</sub>" in form.preview(size="5x5")["html"]
    assert "Problem 2 has to be corrected" in form.send(size="5x5").text
    assert text_of(shared_site) == text


@pytest.mark.parametrize(
    ("changes", "field", "words"),
    [
        ({"payoffs": "many"}, "payoffs", "Write a range, such as"),
        ({"points": "-1"}, "points", "from 0 to"),
        ({"parts": []}, "parts", "Tick at least one part."),
        ({"parts": ["maximin"]}, "parts", "“Zero sum” set to Yes"),
        ({"weights.order": "x"}, "weights", "x"),
        ({"marking.follow_through": "200%"}, "marking.follow_through", "Write a share"),
    ],
)
def test_a_fault_stands_at_its_field(shared_site, changes, field, words):
    site = holding(shared_site, HEAD + DOMINANCE)
    refused = Form(site, PAGE).send(changes)
    assert (refused.status_code, text_of(site)) == (400, HEAD + DOMINANCE)
    assert words in re.search(f'data-fault="{field}" role="alert">(.*)</p>', refused.text)[1]
    assert Form(site, refused).send().status_code == 400


@pytest.mark.parametrize(
    ("error", "message"),
    [
        ('size: a dilemma is a 2x2 game. Set size = "2x2".', "A dilemma is a 2x2 game. Set “Size” to “2x2”."),
        ("cartel: it needs may_close = true. Set that.", "It needs “May close” set to Yes. Set that."),
        ('"prompt" is missing. Add a line such as prompt = "Why?"', "This is needed. Fill it in."),
        ("parts: it cannot be asked. Take it out of parts.", "It cannot be asked. Untick it."),
        ('numbers: M: "x = 3" fails with p = 2.', '"x = 3" fails with p = 2.'),
    ],
)
def test_errors_are_put_in_the_pages_words(error, message):
    assert Fault.of(InputError(error)).message == message
