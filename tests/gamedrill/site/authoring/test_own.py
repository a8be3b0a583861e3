"""The page for a problem of her own."""

import html
import io
import re
import tomllib
from fractions import Fraction
from pathlib import Path

import pytest
from PIL import Image

from gamedrill.site.authoring.documents import Document
from gamedrill.site.authoring.own.drafts import draft_from
from gamedrill.site.authoring.own.problems import OwnProblem
from generator.assignment.reading import read_assignment
from generator.stories.library import library
from generator.toml import read_toml
from tests.gamedrill.site.authoring.own_support import Controls, Form, problems_of, text_of, write
from tests.gamedrill.site.course.support import homework, plan, running

DOCS = Path(__file__).parents[4] / "docs"

STORY = """
# The first problem.
[[problem]]
id = "ads"
family = "matrix"   # any question will do
story = "The market is worth <<M>>, and an advert costs <<c>>."
parts = ["equilibria", "gain", "pareto"]
weights = [1, 2, 3, 4, 5]
style.cells = "corner"

[problem.numbers]
# Even, so that it halves.
M = "20..120 by 2"
# Cheap.
c = "2..9"  # in millions
half = "M/2"

[problem.game]
players = ["Red", "Blue"]
rows = ["Advertise", "Refrain"]
cols = ["Advertise", "Refrain"]
payoffs = [
  ["half-c,half-c", "M - c, 0"],  # Red advertises
  ["0, M - c", "(half, half)"],
]

# About the gain.
[[problem.question]]
id = "gain"
prompt = "What would a ban gain?"
number = "c"
feedback = "Think again."

[problem.question.mistakes]
"2*c" = "That is for both."

# About the lobby.
[[problem.question]]
id = "lobby"
prompt = "Is it worth 5?"
choices = ["Yes", "No"]
right = { yes = "c > 5", No = "c <= 5" }

[[problem.written]]
id = "why"
prompt = "Why?"

# The second problem.
[[problem]]
id = "dom"
family = "dominance"
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """Its assignment is not open, and nothing builds it again."""
    folder = tmp_path_factory.mktemp("own") / "course"
    with running(folder, plan(hw1="opens = false"), hw1=homework("hw1")) as visitor:
        yield visitor


def known_problems():
    """The library's problems, and the examples of the manual that have a story, a game or questions."""
    found = {name: path.read_text("utf-8") for name, path in library().items()}
    for page in sorted(DOCS.glob("*.md")):
        blocks = "\n".join(re.findall(r"```toml\n[^`]*?(\[\[problem.*?)```", page.read_text("utf-8"), re.DOTALL))
        for number, text in enumerate(re.split(r"(?m)^(?=\[\[problem\]\])", blocks)[1:]):
            if tomllib.loads(text)["problem"][0].keys() & {"story", "game", "question", "written"}:
                found[f"{page.stem}-{number}"] = text
    return found


def draws(form):
    """The table of sample draws, as a dictionary for each draw."""
    table = form.preview()["html"].partition('data-view="draws"')[2].partition("<tbody>")[2]
    rows = [re.findall(r"<t[hd][^>]*>(.*?)</t[hd]>", html.unescape(row)) for row in table.split("</tr>")[:-1]]
    return [{row[0]: row[column] for row in rows} for column in range(1, 5)]


@pytest.mark.parametrize("body", known_problems().values(), ids=known_problems())
def test_a_problem_that_is_saved_unchanged_stays_and_a_changed_field_changes_its_key_alone(site, body, few_trials):
    text = write(site, body)
    (name,) = problems_of(site)
    form = Form(site, name)
    assert form.press("redraw").save() and text_of(site) == text

    # Every box of text in turn. The file's reader is left out, which would solve the games each time.
    problem = OwnProblem(Document.opened(site.folder, site.course.records, "hw1.toml"), name)
    opened = draft_from(form.values.items())
    fields = [n for n, value in form.values.items() if value and re.search(r"(?:story|title|\.[a-z]+)$", n)]
    fields = [n for n in fields if not re.search(r"^parts|\.(id|kind|mover|right|several|mark|\w+_\w+)$", n)]
    kinds = {re.sub(r"\d+", "", field): field for field in fields}
    for field in kinds.values():
        typed = draft_from((form.values | {field: form.values[field] + "7"}).items())
        wanted = problem.edited(opened, typed)
        after = problem.text_with(wanted)
        assert read_toml(after)["problem"] == [wanted], field
        assert re.findall(r"(?m)^#.*", after) == re.findall(r"(?m)^#.*", text), field
        keys = set(differing(problem.table, wanted))
        # A choice's words, and a player's name, stand in more than one key.
        assert 1 <= len(keys) <= (3 if re.search(r"choices.\d+.text|players", field) else 1), (field, keys)


def differing(before, after, path=""):
    for key in before.keys() | after.keys():
        old, new = before.get(key), after.get(key)
        if key == "game" and old != new:
            yield from differing(old, new, "game.")
        elif key in ("question", "written"):
            for one, other in zip(old, new, strict=True):
                yield from differing(one, other, f"{one['id']}.")
        elif old != new:
            yield path + key


@pytest.mark.parametrize(
    ("field", "value", "old", "new"),
    [
        ("numbers.1.value", "2 to 8", '"2..9"', '"2 to 8"'),
        ("numbers.1.value", "2, 1/2", '"2..9"', '[2, "1/2"]'),
        ("game.matrix.rows.0.cells.1.second", "1", '"M - c, 0"', '"M - c, 1"'),
        ("game.players.1.text", 'Bl"ue', '"Blue"', "'Bl\"ue'"),
        ("questions.0.prompt", r"Find $\frac{c}{1}$.", '"What would a ban gain?"', r"'Find $\frac{c}{1}$.'"),
        ("questions.0.mistakes.0.feedback", "No.", '"That is for both."', '"No."'),
        ("questions.2.prompt", "Why so?\r\n\r\nSay.", '"Why?"', "'''\nWhy so?\n\nSay.'''"),
        ("questions.1.solution", "Compare.", '5" }\n', '5" }\nsolution = "Compare."\n'),
    ],
)
def test_one_field_changes_just_its_own_characters(site, field, value, old, new):
    text = write(site, STORY)
    Form(site, "ads").type({field: value}).save()
    assert text_of(site) == text.replace(old, new)


def test_the_page_says_what_it_does_not_show(site):
    write(site, STORY)
    note = re.search(r"This problem also has (.*?)\. This page", Form(site, "ads").page)[1]
    assert all(words in note for words in ("share of the points", "a style of its own", "in the question “gain”"))
    form = Form(site, "dom")
    assert "also has its game" in form.page
    form.press("ask written").type({"questions.0.prompt": "Why?"})
    assert form.save()["dom"] == {
        "id": "dom",
        "family": "dominance",
        "written": [{"id": "question1", "prompt": "Why?"}],
    }


def test_questions_take_their_ids_weights_and_comments_along(site):
    write(site, STORY)
    Form(site, "ads").press("up questions.1").type({"questions.0.prompt": "Reworded?"}).save()
    points = read_assignment(site.folder / "hw1.toml").problems[0].points
    assert [(part, worth * Fraction(15, 10)) for part, worth in points.items()] == [
        *{"equilibria": 1, "lobby": 4, "pareto": 3, "gain": 2, "why": 5}.items()
    ]
    assert re.findall(r'# (About|The second).*\n\[\[.*\nid = "(\w+)"', text_of(site)) == [
        ("About", "lobby"),
        ("About", "gain"),
        ("The second", "dom"),
    ]
    assert text_of(site).index("About the lobby") < text_of(site).index("About the gain")

    form = Form(site, "ads").press("remove questions.2", "remove questions.0", "ask number")
    form.type({"questions.1.prompt": "And M?", "questions.1.key": "M", "parts.matrix.matrix": "true"})
    ads = form.type({"parts.matrix.pareto": None}).save()["ads"]
    assert (ads["parts"], ads["weights"]) == (["matrix", "equilibria"], [1, 1, 2, 1])
    assert [each["id"] for each in ads["question"]] == ["gain", "question1"] and "written" not in ads
    assert "About the lobby" not in text_of(site) and "\n\n# The second problem.\n[[problem]]" in text_of(site)


def test_numbers_keep_their_comments_when_they_are_moved_or_renamed(site):
    text = write(site, STORY)
    Form(site, "ads").press("up numbers.1").save()
    market, cost = '# Even, so that it halves.\nM = "20..120 by 2"\n', '# Cheap.\nc = "2..9"  # in millions\n'
    assert text_of(site) == text.replace(market + cost, cost + market)


def test_rows_and_columns_come_and_go(site):
    write(site, STORY)
    form = Form(site, "ads").press("add game.matrix.columns", "remove game.matrix.columns.0")
    cells = {f"game.matrix.rows.{r}.cells.1.{who}": str(r) for r in (0, 1) for who in ("first", "second")}
    game = form.type(cells | {"game.matrix.columns.1.text": "Quit"}).save()["ads"]["game"]
    assert (game["cols"], game["payoffs"]) == (["Refrain", "Quit"], [["M - c, 0", "0, 0"], ["half, half", "1, 1"]])
    game = Form(site, "ads").type({"game.matrix.zero_sum": "true"}).save()["ads"]["game"]
    assert game["row_payoffs"] == [["M - c", 0], ["half", 1]] and "payoffs" not in game


def test_a_matrix_story_gives_the_keys_that_were_worked_out_by_hand(site):
    before = write(site, STORY)
    form = Form(site).press("add numbers", "add numbers", "add conditions", "ask number", "ask range", "ask choices")
    form.type({"title": "Tax audits", "story": "The tax is <<t>>, and a fine <<f>>.", "points": "12"})
    form.type({"numbers.0.name": "t", "numbers.0.value": "10 to 60", "conditions.0.text": "f != t"})
    form.type({"numbers.1.name": "f", "numbers.1.value": "20, 30, 40", "game.kind": "matrix"})
    form.type({"game.players.0.text": "Ann", "game.players.1.text": "Bob"})
    for place, (row, column) in enumerate([("Cheat", "Audit"), ("Pay", "Trust")]):
        form.type({f"game.matrix.rows.{place}.text": row, f"game.matrix.columns.{place}.text": column})
    for cell, pair in {"0.cells.0": "-t-f t-1", "0.cells.1": "0 0", "1.cells.0": "-t t-1", "1.cells.1": "-t t"}.items():
        form.type(dict(zip((f"game.matrix.rows.{cell}.{n}" for n in ("first", "second")), pair.split(), strict=True)))
    form.type({"questions.0.prompt": "How likely is an audit?", "questions.0.key": "mix(Audit)"})
    form.type({"questions.1.prompt": "When?", "questions.1.key": "2*x > t + f", "questions.1.variables": "x"})
    form.type(
        {"questions.2.prompt": "Which?", "questions.2.choices.0.text": "Tax", "questions.2.choices.1.text": "Fine"}
    )
    for place, condition in enumerate(["t > f", "t < f"]):
        form.type({f"questions.2.choices.{place}.right": "if", f"questions.2.choices.{place}.condition": condition})

    samples = draws(form)
    assert len({each["t"] for each in samples}) > 1
    for draw in samples:
        t, f = int(draw["t"]), int(draw["f"])
        assert draw["Key to (a)"] == "none"
        assert Fraction(draw["Key to (b)"]) == Fraction(t, t + f)
        assert Fraction(draw["Key to (c)"].removeprefix("x > ")) == Fraction(t + f, 2)
        assert draw["Key to (d)"] == ("Tax" if t > f else "Fine")
    assert text_of(site) == before
    assert list(form.save()) == ["ads", "dom", "tax-audits"] and text_of(site).startswith(before)
    assert draws(Form(site, "tax-audits")) == samples
    assert form.send().status_code == 303 and len(problems_of(site)) == 3


def test_a_tree_story_gives_the_keys_that_were_worked_out_by_hand(site):
    write(site, STORY)
    form = Form(site).press("add numbers").type({"numbers.0.name": "M", "numbers.0.value": "8 to 80 in steps of 8"})
    enter = "game.tree.moves.1"
    form.type({"game.kind": "tree", "game.players.0.text": "Old", "game.players.1.text": "New", "game.tree.mover": "2"})
    form.type({"game.tree.moves.0.text": "Out", "game.tree.moves.0.first": "M", "game.tree.moves.0.second": "1/2"})
    form.type({f"{enter}.text": "In", f"{enter}.mover": "chance"}).press("redraw")
    for place, (state, chance, share) in enumerate([("High", "1/4", "M/2"), ("Low", "3/4", "0")]):
        node = f"{enter}.moves.{place}"
        form.type({f"{node}.text": state, f"{node}.chance": chance, f"{node}.mover": "1", f"{node}.mark": "unsure"})
        form.press("redraw")
        for move, (name, payoff) in enumerate([("Fight", "-1"), ("Share", share)]):
            leaf = f"{node}.moves.{move}"
            form.type({f"{leaf}.text": name, f"{leaf}.first": payoff, f"{leaf}.second": payoff})
    form.type({"parts.tree.subgames": "true"})
    assert "    High (1/4): Old [unsure]\n      Fight: -1, -1\n" in form.save()["own"]["game"]["tree"]
    for draw in draws(Form(site, "own")):
        assert re.findall(r"\d+", draw["Key to (a)"]) == [str(int(draw["M"]) // 8)] * 2
        assert draw["Key to (b)"] == "2"


def test_each_player_keeps_her_payoffs_when_another_moves_first(site):
    tree = "Ann\n  L: 1, 2\n  R: Bob\n    a: 3, 4\n    b: 5, 6"
    write(site, f"[[problem]]\nid = 't'\nfamily = 'tree'\ngame.tree = '''\n{tree}'''\n")
    game = Form(site, "t").type({"game.tree.mover": "2", "game.tree.moves.1.mover": "1"}).save()["t"]["game"]
    assert game["players"] == ["Ann", "Bob"] and game["tree"].startswith("Bob\n  L: 1, 2\n  R: Ann")


@pytest.mark.parametrize("kind", ["matrix", "tree", "continuous", "none"])
def test_an_example_can_be_saved_as_it_is_even_as_the_first_problem(site, kind):
    write(site, "")
    form = Form(site, query=f"&example={kind}")
    assert "Key to (b)" in draws(form)[0]
    (table,) = form.save().values()
    assert table.get("family", "none") == kind


def test_another_kind_of_game_takes_the_place_of_the_family_and_its_options(site):
    write(site, '[[problem]]\nid = "d"\nfamily = "dominance"\nsize = "4x4"\nstory = "Hello."\n')
    form = Form(site, "d").type({"game.kind": "continuous"})
    for place, (own, other) in enumerate(["xy", "yx"]):
        form.type({f"game.sides.{place}.choice": own, f"game.sides.{place}.payoff": f"{own}*(9 - {own} - {other})"})
    assert form.save()["d"].keys() == {"id", "family", "story", "game", "parts"}
    assert re.findall(r"\d+", draws(Form(site, "d"))[0]["Key to (a)"]) == ["3", "3"]


@pytest.mark.parametrize(
    ("example", "field", "value", "place", "words"),
    [
        ("matrix", "story", "<<z>>", "story", 'In <<z>>, "z" is not known'),
        ("matrix", "points", "many", "points", "not a number"),
        ("matrix", "numbers.1.value", "9 to 2", "numbers.1", "lower end first"),
        ("matrix", "numbers.1.value", "1,000", "numbers.1", "without a comma"),
        ("matrix", "numbers.1.name", "M", "numbers.1", "An earlier number"),
        ("matrix", "numbers.1.name", "a b", "numbers.1", "cannot be the name"),
        ("matrix", "conditions.0.text", "c > 99", "conditions.0", "never held"),
        ("matrix", "game.matrix.rows.1.cells.0.second", "z", "game.matrix", "of Blue at (Refrain, Advertise)"),
        ("matrix", "game.matrix.rows.0.cells.0.first", "1,5", "game.matrix", "one payoff"),
        ("matrix", "parts.matrix.value", "true", "parts", "“The value” cannot be asked"),
        ("matrix", "questions.0.key", "z", "questions.0.key", "not known"),
        ("matrix", "questions.0.mistakes.0.text", "z", "questions.0.mistakes", "not known"),
        ("matrix", "questions.0.prompt", "", "questions.0.prompt", "Write the question"),
        ("tree", "game.tree.moves.1.moves.1.second", "z", "game.tree.moves.1.moves.1", "not known"),
        ("tree", "game.tree.moves.1.mark", "alone", "game.tree.moves.1", "No other node"),
        ("tree", "game.tree.moves.0.text", "- Out", "game.tree.moves.0", "misread"),
        ("tree", "game.players.1.text", "Newco", "game.players", "two different names"),
        ("continuous", "game.sides.1.payoff", "y*(", "game.sides.1", "bracket"),
        ("none", "questions.1.choices.0.condition", "z > 1", "questions.1.choices", "not known"),
    ],
)
def test_a_fault_stands_at_its_field_and_the_form_comes_back_as_typed(site, example, field, value, place, words):
    text = write(site, STORY[STORY.index("# The second") :])
    form = Form(site, query=f"&example={example}").type({field: value})
    preview, reply = form.preview(), form.send()
    assert preview["field"] == place and words in preview["fault"]
    assert words in html.unescape(re.search(rf'data-fault="{place}">(.*?)</p>', reply.text)[1])
    assert (reply.status_code, Controls(reply.text).values, text_of(site)) == (400, form.values, text)


def test_her_change_goes_on_top_of_someone_elses(site):
    write(site, STORY)
    hers, theirs = Form(site, "ads"), Form(site, "ads")
    theirs.press("ask number", "up questions.1", "add numbers").type({"numbers.3.name": "k", "numbers.3.value": "4"})
    theirs.type({"questions.3.prompt": "Theirs?", "questions.3.key": "k", "game.matrix.rows.1.cells.0.first": "1"})
    taken = theirs.values["questions.3.id"]
    theirs.save()
    hers.press("ask number", "ask number").type({"questions.0.key": "c + 0", "game.matrix.rows.0.cells.1.second": "1"})
    hers.values["questions.3.id"] = taken
    hers.type({"questions.3.prompt": "Hers?", "questions.3.key": "M"})
    hers.type({"questions.4.prompt": "Twice?", "questions.4.key": f"2*{taken}"})
    assert hers.send().status_code == 409
    ads = hers.save()["ads"]
    asked = {each["prompt"]: each for each in ads["question"]}
    assert list(asked) == ["Is it worth 5?", "What would a ban gain?", "Theirs?", "Hers?", "Twice?"]
    assert asked["Theirs?"]["id"] == taken and asked["Twice?"]["number"] == f"2*{asked['Hers?']['id']}" != f"2*{taken}"
    assert asked["What would a ban gain?"]["number"] == "c + 0" and ads["numbers"]["k"] == 4
    assert ads["game"]["payoffs"] == [["half-c,half-c", "M - c, 1"], ["1, M - c", "(half, half)"]]


def test_a_new_question_never_takes_the_id_of_one_that_was_issued(open_course):
    asked = "".join(
        f'[[problem.question]]\nid = "question{n}"\nprompt = "What is {n}?"\nnumber = {n}\n' for n in (1, 2)
    )
    site = open_course(hw1=homework("hw1", body=f'[[problem]]\nid = "p"\n{asked}'))
    # It is removed in a text editor, so that only the build knows of it.
    write(site, '[[problem]]\nid = "p"\n' + asked[: len(asked) // 2])
    form = Form(site, "p").press("ask number").type({"questions.1.prompt": "New?", "questions.1.key": "7"})
    assert [each["id"] for each in form.save()["p"]["question"]] == ["question1", "question3"]


@pytest.mark.parametrize(
    "used", ['use = "adverts"\npoints = 5\nnumbers = { extra = 1, market = "50..90 by 10" }', 'use = "concepts-trees"']
)
def test_a_copy_of_a_library_problem_is_the_same_problem(site, used):
    write(site, f'# Mine.\n[[problem]]\nid = "lib"\n{used}\n\n# Next.\n[[problem]]\nid = "dom"\nfamily = "dominance"\n')
    before, form = read_assignment(site.folder / "hw1.toml").problems[0], Form(site, "lib")
    assert "Make my own copy" in form.page
    form.address = form.address.replace("/own?", "/own/copy?")
    sample = form.preview()["html"]
    assert "use" not in form.save()["lib"] and form.send().status_code == 303
    after = read_assignment(site.folder / "hw1.toml").problems[0]
    assert (after.recipe, after.points) == (before.recipe, before.points)
    assert Form(site, "lib").preview()["html"] == sample
    assert '\n\n# Next.\n[[problem]]\nid = "dom"' in text_of(site)


def test_a_new_question_is_asked_where_only_some_are_chosen(site):
    write(site, STORY.replace("weights = [1, 2, 3, 4, 5]", 'only = ["gain"]'))
    form = Form(site, "ads").press("ask number").type({"questions.2.prompt": "M?", "questions.2.key": "M"})
    assert "1 question that it does not ask" in form.page
    ads, new = form.save()["ads"], form.values["questions.2.id"]
    assert ([each["id"] for each in ads["question"]], ads["only"]) == (["gain", "lobby", new], ["gain", new])


def test_a_picture_is_kept_beside_the_assignment_and_anything_else_is_refused(site):
    write(site, STORY)
    form, png = Form(site, "ads"), io.BytesIO()
    Image.new("RGB", (40, 20), "red").save(png, "PNG")

    def upload(content):
        data = {"form_token": form.values["form_token"], "picture": (io.BytesIO(content), "../My Map.png")}
        return site.staff.post(
            "/staff/edit/own/picture?file=hw1.toml", data=data, headers={"Accept": "application/json"}
        )

    assert "not a PNG or JPEG" in upload(b"words").json["error"]
    name = upload(png.getvalue()).json["name"]
    assert [f"pictures/{path.name}" for path in (site.folder / "pictures").iterdir()] == [name]
    assert 'alt="A map"' in form.type({"story": f"![A map]({name})"}).preview()["html"]


@pytest.mark.parametrize("fields", [{"do": "remove numbers.9"}, {"do": "add title"}, {"title.x": "1"}, {"opened": "["}])
def test_a_form_that_the_page_did_not_make_changes_nothing(site, fields):
    text = write(site, STORY)
    assert (Form(site, "ads").send(**fields).status_code, text_of(site)) == (400, text)
