"""The manual's examples run, its numbers are right, its links resolve and its lists are complete."""

import json
import re
from dataclasses import fields
from fractions import Fraction

import pytest

import gamedrill
from docs import gallery
from gamedrill.commands.banks import bank_text
from gamedrill.output.builds import read_build
from gamedrill.site.course.plan import Plan, Planned, parse_plan
from generator.assignment.marking_settings import DeadlineTable, MarkingTable
from generator.catalogue import all_families
from generator.families.extensive.tree import AnyTree
from generator.families.markets.continuous import Continuous
from generator.families.strategic.matrix import AnyMatrix
from generator.problems.style import Style
from generator.settings import settings_of
from generator.stories.facts import facts_of
from generator.stories.story import STORY_KEYS
from grader.gradebooks.term import Score, term_total
from grader.judges.picks import Selections
from grader.judges.rules import Rules
from grader.marking import Part, Status, mark_parts
from grader.submissions.model import Outcome
from tests.gamedrill.site.course.support import hidden_fields, homework, running
from tests.support import DATA, FIXED, RIGHT, answer_file, run

DOCS = DATA.parents[1] / "docs"
README = DOCS.parent / "README.md"


def page(name):
    return (DOCS / name).read_text("utf-8")


def example(name, language):
    return re.search(rf"```{language}\n(.*?)```", page(name), re.DOTALL)[1]


@pytest.mark.parametrize("name", ["building.md", "assignment.md"])
def test_example_assignments_build(course, name):
    assert course.build(example(name, "toml"), head="", formats=("pdf",)).warnings == ()


def test_the_guide_to_own_problems_gives_a_class_set_that_its_own_key_answers(course):
    examples = re.findall(r"```toml\n(.*?)```", page("own-problems.md"), re.DOTALL)
    assert course.build("\n".join(examples), formats=("html", "pdf")).warnings == ()
    key = gamedrill.grade(course.out, course.out / "instructor/answers.csv", course.results)
    assert [grade.total for grade in key.grades] == [56] * 3
    story = (course.out / "students/s001.html").read_text("utf-8")
    market, cost = map(int, re.search(r"worth (\d+) million equally. An advert costs (\d+)", story).groups())
    answers = {"ads.gain": cost, "ads.fine": f"t >= {market // 2 - cost}", "ads.equilibria": "(Advertise, Advertise)"}
    course.grade({"s001.txt": answer_file("s001", answers)})
    assert [course.parts("s001")[part]["status"] for part in answers] == ["correct"] * 3


def test_the_examples_of_own_games_are_answered_by_their_own_keys(course):
    examples = re.findall(r"```toml\n(.*?)```", page("own-games.md"), re.DOTALL)
    course.build("\n".join(examples), formats=("html", "pdf"))
    key = gamedrill.grade(course.out, course.out / "instructor/answers.csv", course.results)
    assert [grade.total for grade in key.grades] == [10 * len(examples)] * 3


def test_the_python_example_runs(course, monkeypatch):
    course.build()
    monkeypatch.chdir(course.folder)
    exec(example("scripting.md", "python"))
    assert course.grades["s001"] == ("15", "graded")


def test_the_walk_through_gives_a_family_that_is_graded_without_its_files(course):
    for language, name in (("python", "duopoly.py"), ("markdown", "duopoly.md")):
        course.write(name, example("families.md", language))
    course.build(example("families.md", "toml"), head="", formats=("html", "pdf"))
    assert "amounts" in run("generate", "duopoly", "--plugin", course.folder / "duopoly.py").stdout
    assert "All checks passed" in run("check", course.folder / "assignment.toml", "--seeds", 10).stdout
    (course.folder / "duopoly.py").unlink()
    assert gamedrill.grade(course.out, course.out / "instructor/answers.csv", course.results).grades[0].total == 10
    for source, message in (("1 / 0", "ZeroDivisionError"), ("", "holds no family")):
        course.write("duopoly.py", source)
        with pytest.raises(gamedrill.InputError, match=message):
            course.build(example("families.md", "toml"), head="")


def section(heading):
    return page("marking.md").partition(f"# {heading}\n")[2].partition("\n#")[0]


def table_rows(text):
    return [line.strip("| ").split(" | ") for line in text.splitlines() if line.startswith("| ")]


def stated_numbers(heading):
    return [Fraction(number) for number in re.findall(r"\*\*([\d.]+)\*\*", section(heading))]


def game(letter):
    """Give the setting for the game that the page on marking prints under that letter."""
    (_, *cols), *rows = table_rows(re.search(rf"(?s)\| Game {letter} .*?\n\n", page("marking.md"))[0])
    cells = [row[1:] for row in rows]
    fields = {"rows": [row[0] for row in rows], "cols": cols, "payoffs" if "," in cells[0][0] else "row_payoffs": cells}
    return "".join(f"game.{name} = {json.dumps(value)}\n" for name, value in fields.items())


THREE_NODES = r'game.tree = "Row\n Out: 2, 4\n In: Column\n  Fight: 0, 1\n  Share: Row\n   Stay: 3, 2\n   Leave: 1, 3"'
A_RANGE = 'question = [{ id = "x", prompt = "For which $x$?", range = "2 <= x < 5", variables = ["x"] }]'
# By heading: the family, the parts, the game's letter, and further settings.
WORKED_EXAMPLES = {
    "Lists": ("equilibria", ["equilibria"], "A", ""),
    "Dominated strategies": ("dominance", ["dominated"], "B", ""),
    "An order of deletion": ("dominance", ["order"], "B", ""),
    "An order of weak deletion": ("weak-dominance", ["order", "other_order"], "D", ""),
    "Several numbers": ("saddle", ["row_minima"], "C", ""),
    "Payoffs": ("dominance", ["payoffs"], "B", ""),
    "Mixes and rounding": ("mixed", ["row_mix"], "A", ""),
    "All equilibria": ("all-equilibria", ["all_equilibria"], "A", ""),
    "Subgame-perfect equilibria": ("backward-induction", ["strategies"], "", THREE_NODES),
    "Ranges": ("matrix", ["x"], "A", A_RANGE),
    "Parts with many right answers": ("nim", ["move"], "", 'piles = "3 5 7"'),
    "Payoffs in place of strategies": ("equilibria", ["equilibria"], "A", 'marking.payoffs_credit = "25%"'),
    "No partial credit": ("equilibria", ["equilibria"], "A", "marking.all_or_nothing = true"),
    "Follow-through": ("saddle", ["row_minima", "maximin"], "C", ""),
    "A game that the student fills in": ("matrix", ["matrix", "equilibria"], "A", 'story = "A story."'),
}
ONE_STUDENT = "student_id,name\ns001,Student One\n"


def assert_marked_as_stated(heading, parts):
    examples = [row for row in table_rows(section(heading)) if row[0].startswith("`")]
    assert examples
    for *answers, points, _ in examples:
        marks = mark_parts(parts, {part.name: text.strip("`") for part, text in zip(parts, answers, strict=True)})
        assert [mark.score for mark in marks.values()] == [Fraction(each) for each in points.split("+")], answers


@pytest.mark.parametrize("heading", WORKED_EXAMPLES)
def test_worked_examples_of_credit(course, heading):
    family, parts, letter, settings = WORKED_EXAMPLES[heading]
    problem = f'[[problem]]\nid = "p"\nfamily = "{family}"\nparts = {parts}\npoints = {12 * len(parts)}\n'
    course.build(problem + (letter and game(letter)) + settings, roster=ONE_STUDENT)
    assert_marked_as_stated(heading, read_build(course.out).papers().papers[0].parts)


def test_the_worked_example_of_a_choice_in_each_place():
    places = dict.fromkeys("JQK", ("call", "fold"))
    question = Selections(places=places, keys=(("fold", "call", "call"),), hints=("",) * 3)
    assert_marked_as_stated("A choice in each of several places", [Part("p.calls", "1a", question, 12, Rules())])


def test_the_worked_example_of_weights_and_a_dropped_part(course):
    weights, drop = re.findall(r"`(\w+ = .*?)`", section("Points, weights and dropped parts"))
    problem = f'[[problem]]\nid = "p"\nfamily = "dominance"\n{weights}\n'
    worth = []
    for text in (problem, problem + drop):
        course.build(text, roster=ONE_STUDENT)
        worth.append([part.points for part in read_build(course.out).papers().papers[0].parts])
    assert [*worth[0], sum(worth[1])] == stated_numbers("Points, weights and dropped parts")


def total_of(course, settings, *attempts):
    """Give one student's total. Each attempt is its time in March, and its answers, which are worth 5 each."""
    course.build(settings + FIXED, roster=ONE_STUDENT)
    files = {
        f"{number}.txt": answer_file("s001", answers, submitted=f"2027-03-0{time}")
        for number, (time, answers) in enumerate(attempts)
    }
    return course.grade(files).grades[0].total


def test_the_worked_examples_of_lateness_and_rounding(course):
    settings = re.findall(r"`(\w+ = .*?)`", section("Late work"))
    deadline = "\n".join(["[deadline]", 'due = "2027-03-02 23:59"', *settings, ""])
    _, *examples = table_rows(section("Late work"))
    totals = [total_of(course, deadline, (time.replace(" March,", ""), RIGHT)) for time, _, _ in examples]
    assert totals == [Fraction(total) for _, total, _ in examples] != []
    rules = (f'{deadline}[marking]\nround_total_to = 1\nround_total = "{way}"' for way in ("nearest", "down"))
    assert [total_of(course, each, ("3 00:10", RIGHT)) for each in rules] == stated_numbers("Rounding a total")


def test_the_worked_example_of_which_attempt_counts(course):
    attempts = ("1 09:00", RIGHT | {"2a": "0"}), ("2 09:00", RIGHT), ("3 09:00", {"2a": RIGHT["2a"]})
    totals = [total_of(course, f'[marking]\nattempt = "{rule}"', *attempts) for rule in ("latest", "best", "first")]
    assert totals == stated_numbers("Tries and hints")[:3]


def test_the_worked_example_of_tries_with_hints_and_fresh_games(tmp_path):
    problem = '[[problem]]\nid = "{}"\nfamily = "saddle"\nparts = ["maximin", "minimax"]\nweights = [4, 6]\n'
    text = homework("hw1", example("marking.md", "toml"), problem.format("one") + problem.format("two"))
    with running(tmp_path / "course", roster=ONE_STUDENT, hw1=text) as site:

        def total_with(wrong, fresh=()):
            paper = read_build(site.folder / "builds/hw1").paper_of(site.sheet("s001").renewed(fresh))
            site.hand_in("s001", {part.name: part.question.model_answer for part in paper.parts} | wrong)
            return Fraction(site.term["s001"]["hw1"])

        totals = [total_with({"two.minimax": "99"}), total_with({"two.maximin": "99"})]
        page_now = site.get("s001", "/a/hw1").text
        site.client.post(site.link("s001") + "/a/hw1/fresh-games", data=hidden_fields(page_now, "/fresh-games"))
        totals.append(total_with({}, fresh=(("two", 1),)))
    assert totals == stated_numbers("Tries and hints")[3:]


def test_the_worked_example_of_a_terms_total_is_right():
    plan = parse_plan(example("course.md", "toml"))
    rows = re.findall(r"\| (\w+) \| (\w+) \| (\d+) \| (\d+) \| (\d+) \|", page("marking.md"))
    scores = [Score(name, group, int(weight), Fraction(int(got), int(most))) for name, group, weight, got, most in rows]
    assert [(each.group, each.weight) for each in scores] == [(each.group, each.weight) for each in plan.assignments]
    excused = [each._replace(share=None) if each.assignment == "hw2" else each for each in scores]
    stated = re.findall(r"\*\*([\d.]+)\sof\s(\d+)\*\*", page("marking.md"))
    totals = [term_total(each, plan.drop_lowest)[:2] for each in (scores, excused)]
    assert totals == [(Fraction(total), int(most)) for total, most in stated]


def test_the_starter_banks_lines_for_homework_that_teaches_work_once_uncommented(course):
    text = bank_text("starter")
    lines = re.search(r"# \[marking\].*?\n\n", text, re.DOTALL)[0]
    course.build(text.replace(lines, re.sub("(?m)^# ", "", lines)), head="")
    policy = read_build(course.out).policy
    assert (policy.mark_at_once, policy.fresh_tries, policy.hints) == (True, 1, "after-a-try")


def test_the_gallery_is_current():
    assert page("gallery.md") == gallery.page()
    assert {path.stem for path in (DOCS / "gallery").iterdir()} == set(all_families())


def test_lists_are_complete():
    tables = [Style(), MarkingTable(), DeadlineTable()]
    for name, words in {
        "assignment.md": [
            *(name for table in tables for name in settings_of(table)),
        ],
        "story-settings.md": [
            *(key for key in STORY_KEYS if key != "question"),
            *facts_of(AnyMatrix),
            *facts_of(AnyTree),
            *facts_of(Continuous),
        ],
        "course.md": [*settings_of(Planned()), *(each.name for each in fields(Plan) if each.name != "assignments")],
        "marking.md": Status,
        "grading.md": Outcome,
        "scripting.md": gamedrill.__all__,
    }.items():
        assert [word for word in words if not re.search(f"`{word}[`(]", page(name))] == []


def without_code(path):
    return re.sub(r"(?s)```.*?```", "", path.read_text("utf-8"))


def anchors_of(path):
    headings = re.findall(r"(?m)^#+ (.*)", without_code(path))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links_of(path):
    """Give each link and picture of the page, as the file that it names and the heading, which may be empty."""
    targets = (target.partition("#") for target in re.findall(r"\]\((?!https?:)(.*?)\)", without_code(path)))
    return [((path.parent / name).resolve() if name else path, anchor) for name, _, anchor in targets]


@pytest.mark.parametrize("path", [README, *sorted(DOCS.glob("*.md"))], ids=lambda path: path.name)
def test_links_and_pictures_resolve(path):
    links = links_of(path)
    assert [file for file, _ in links if not file.exists()] == []
    anchors = {file: anchors_of(file) for file in {file for file, anchor in links if anchor}}
    assert [f"{file.name}#{anchor}" for file, anchor in links if anchor and anchor not in anchors[file]] == []


def test_no_list_or_table_has_run_together_into_a_paragraph():
    run_together = re.compile(r"(?m)[a-z*`]\. (?:- [A-Z*`]|\d\. [A-Z*])|^[^|\n].* \|-+\|")
    texts = (path.read_text("utf-8") for path in (README, *DOCS.glob("*.md")))
    assert [found for text in texts for found in run_together.findall(text)] == []


def test_the_readme_lists_every_page_and_every_picture_is_shown():
    pages = set(DOCS.glob("*.md"))
    assert pages - {file for file, _ in links_of(README)} == set()
    assert (
        set((DOCS / "pictures").iterdir()) - {file for path in (README, *pages) for file, _ in links_of(path)} == set()
    )
