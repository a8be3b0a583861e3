"""Drawing a story's numbers, and what stands in the way."""

from fractions import Fraction

import pytest

from generator.issuing.storing import deal_on
from inputs.errors import InputError
from solver.strategic.dominance import dominant
from tests.generator.stories.support import ADVERTS, Issue, problem

ASKED = 'number = "1"'


def test_no_students_game_contradicts_the_story_and_none_share_numbers():
    issue = Issue(ADVERTS, 60)
    drawn = [issue.numbers(n) for n in range(60)]
    assert len({(each["M"], each["c"]) for each in drawn}) == 60
    for numbers, sheet in zip(drawn, issue.sheets, strict=True):
        game = deal_on(issue.entry, sheet).problem.game
        assert numbers["M"] % 2 == 0 and game.payoffs((0, 1)) == (numbers["M"] - numbers["c"], 0)
        assert [game.label(each) for each in dominant(game)] == ["Advertise", "Advertise"]
    assert not issue.issuer.warnings


def test_every_set_of_numbers_is_dealt_before_any_is_dealt_twice():
    body = problem('numbers = { a = "1..12", b = "1..12" }\nrequire = "a + b < 9"', ASKED)
    possible = {(a, b) for a in range(1, 13) for b in range(1, 13) if a + b < 9}
    issue = Issue(body, len(possible))
    assert {tuple(issue.numbers(n).values()) for n in range(len(possible))} == possible
    assert not issue.issuer.warnings
    assert "2 students got the same game as a classmate" in Issue(body, len(possible) + 2).issuer.warnings[0]


@pytest.mark.parametrize(
    ("entry", "values"),
    [
        ('"3..5"', {3, 4, 5}),
        ('"-1 to 1"', {-1, 0, 1}),
        ('"10..20 by 5"', {10, 15, 20}),
        ('"0.1..0.3 by 0.1"', {Fraction(n, 10) for n in (1, 2, 3)}),
        ('"k/2..k"', {4, 5, 6, 7}),
        ('[2, "1/3", 0.25, "k + 1"]', {2, Fraction(1, 3), Fraction(1, 4), 8}),
        ("0.1", {Fraction(1, 10)}),
        ('"if(k > 5, 2k − 1, 0)"', {13}),
    ],
)
def test_each_kind_of_entry_gives_its_values(entry, values):
    issue = Issue(problem(f"numbers = {{ k = 7, x = {entry} }}", ASKED), len(values))
    assert {issue.numbers(n)["x"] for n in range(len(values))} == values


def test_a_condition_may_rule_out_the_numbers_that_divide_by_zero():
    issue = Issue(
        problem('numbers = { r = "0..2", s = "6/r", t = "s + 1" }\nrequire = ["whole(6/r)", "r > 0"]', ASKED), 2
    )
    assert {issue.numbers(n)["t"] for n in range(2)} == {7, 4}


def test_a_range_may_be_empty_for_some_of_the_earlier_numbers():
    issue = Issue(problem('numbers = { a = "1..3", b = "a + 1..3" }', ASKED), 3)
    assert {tuple(issue.numbers(n).values()) for n in range(3)} == {(1, 2), (1, 3), (2, 3)}


def test_numbers_are_avoided_on_which_a_mistake_gives_the_right_answer():
    body = problem('numbers = { a = "1..400", b = "1..2" }', 'number = "a*b"\nmistakes = { a = "No." }')
    issue = Issue(body, 20)
    assert {issue.numbers(n)["b"] for n in range(20)} == {2}


def test_facts_sift_a_freely_drawn_game():
    issue = Issue(problem('family = "matrix"\nrequire = ["pure_equilibria == 2", "not ties"]'), 8)
    assert all(len(issue.question("equilibria", n).key) == 2 for n in range(8))


def test_an_option_may_print_a_number():
    issue = Issue(problem('family = "nim"\nnumbers = { a = "3..9" }\npiles = "<<a>> <<a + 1>> 2"'), 3)
    for n, sheet in enumerate(issue.sheets):
        assert list(deal_on(issue.entry, sheet).problem.position.sizes) == [
            issue.numbers(n)["a"] + k for k in (0, 1)
        ] + [2]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ('numbers = { a = "1..9" }\nrequire = ["a > 2", "a > 20", "a < 8"]', 'never held.*fails most is "a > 20"'),
        ('numbers = { a = "1..99999" }\nrequire = ["a > 2", "a < 20"]', 'fails most is "a < 20"'),
        ('numbers = { a = 1 }\nrequire = "a > 2"', 'require: "a > 2" does not hold'),
        ('numbers = { a = "0..3", b = "1/a" }', "numbers: b: .*divides by zero. The numbers were a = 0"),
        ('numbers = { a = "0..3" }\nrequire = "1/a > 0"', "require: .*divides by zero"),
        ('numbers = { a = "9^9^9" }', "numbers: a: .*exponent"),
        ('numbers = { a = "10^25", b = "a*a" }', "numbers: b: .*more than 30 digits"),
        ('numbers = { a = "b + 1", b = 2 }', 'numbers: a: .*"b" is not known'),
        ('numbers = { a = 2, b = 3, c = "ab" }', r"write a\*b"),
        ('numbers = { a = "5..1" }', "numbers: a: .*holds no number"),
        ('numbers = { a = "1..5 by 0" }', "step above 0"),
        ('numbers = { a = "1..10^20" }', "trillion"),
        ("numbers = { a = [] }", "numbers: a: a list needs"),
        ("numbers = { a = true }", "numbers: a: .*is not valid"),
        ("numbers = { min = 3 }", "numbers: min: this cannot be the name"),
        ("numbers = { a = \"__import__('os').getcwd()\" }", "numbers: a: .*has no meaning"),
        ('numbers = { a = 2 }\nrequire = "a + 1"', "require: .*a condition is needed"),
        ('numbers = { a = 2 }\nrequire = "pure_equilibria == 1"', '"pure_equilibria" is not known'),
        ('numbers = { a = "0..1" }\nstory = "It is <<3/a>>."', 'story: "<<3/a>>": .*divides by zero'),
        ('numbers = { a = 2 }\nstory = "It is <<b>>."', 'story: "<<b>>": .*"b" is not known'),
        ('numbers = { a = 2 }\nstory = "It is <<a."', "story: .*is not closed"),
    ],
)
def test_a_fault_is_reported_with_its_place_when_the_file_is_read(settings, message):
    with pytest.raises(InputError, match=rf'problem 1 \("p"\): .*{message}'):
        Issue(problem(settings, ASKED), 0)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"M - c"], [0', '"M - k"], [0', 'game: row_payoffs, row 1, column 2: .*"k" is not known'),
        ('"M - c"], [0', '"M/(c - c)"], [0', "game: row_payoffs, row 1, column 2: .*divides by zero"),
        ('"M - c"], [0', '"sqrt(2)"], [0', "irrational"),
        ("pure_equilibria == 1", "pure_equilibria == 3", 'fails most is "pure_equilibria == 3"'),
        ("pure_equilibria == 1", "dominant(Advertize)", 'Did you mean "Advertise"'),
        ("pure_equilibria == 1", "equilibrium(Advertise)", r"Write it like equilibrium\(Up, Left\)"),
        ('["equilibria",', '["saddles",', '"saddles" cannot be asked.*zero-sum'),
    ],
)
def test_a_fault_in_the_game_is_reported_with_its_place(old, new, message):
    with pytest.raises(InputError, match=message):
        Issue(ADVERTS.replace(old, new), 0)
