"""Matching markets against a search of all matchings, the `matching` library, and published examples."""

import random
from collections import Counter
from fractions import Fraction
from itertools import permutations

import pytest

import gamedrill
from gamedrill import InputError
from grader.answers.forms import Menu
from tests.generator.families.support import mark_of
from tests.support import questions_on

# Students who propose end with A-Y, B-Z, C-X after 4 rounds. Only A and Y block the matching that is given.
SMALL = {
    "students": {"A": "X, Y, Z", "B": "X, Z, Y", "C": "Y, X, Z"},
    "firms": {"X": "C, B, A", "Y": "A, B, C", "Z": "A, B, C"},
    "matching": {"A": "Z", "B": "Y", "C": "X"},
    "candidates": [{"A": "X", "B": "Y", "C": "Z"}, {"X": "C", "Y": "A", "Z": "B"}],
}
UNEVEN = {
    "doctors": {"Ann": "City > Bay > Hill", "Bob": "Bay, City", "Cy": ["City", "Hill"], "Di": "City"},
    "hospitals": {"City": "Bob, Ann, Cy", "Bay": "Ann, Bob, Di", "Hill": "Cy, Ann"},
}


def pairs_in(text):
    return frozenset(tuple(pair.split("-")) for pair in text.split(", ") if pair != "none")


def written(pairs):
    return ", ".join(map("-".join, sorted(pairs))) or "none"


def all_matchings(first, second):
    places = [*second, *[None] * len(first)]
    orders = set(permutations(places, len(first)))
    return [frozenset((a, b) for a, b in zip(first, order, strict=True) if b) for order in orders]


def liking(lists, pairs, member):
    """Being unmatched is worth 0, and an unlisted partner less."""
    partner = next((a if b == member else b for a, b in pairs if member in (a, b)), None)
    return len(lists[member]) - lists[member].index(partner) if partner in lists[member] else -bool(partner)


def blocking(first, second, pairs):
    lists = first | second
    return {
        (a, b)
        for a in first
        for b in second
        if all(liking(lists, [(a, b)], one) > max(liking(lists, pairs, one), 0) for one in (a, b))
    }


def is_stable(first, second, pairs):
    return not blocking(first, second, pairs) and all(b in first[a] and a in second[b] for a, b in pairs)


def random_markets(count):
    source = random.Random(1)
    while count:
        sides = "ABCD"[: source.randint(2, 4)], "XYZ"[: source.randint(2, 3)]
        first, second = (
            {one: source.sample(others, source.choice([len(others), source.randint(0, len(others))])) for one in own}
            for own, others in (sides, sides[::-1])
        )
        if any(a in second[b] for a in first for b in first[a]):
            count -= 1
            yield first, second


def test_every_matching_of_an_instructors_market_is_marked_by_the_definition():
    for first, second in random_markets(40):
        asked = questions_on({"first": first, "second": second}, "matching")
        everything = all_matchings(first, second)
        stable = [pairs for pairs in everything if is_stable(first, second, pairs)]
        for pairs in everything:
            assert mark_of(asked["any_stable"], written(pairs)).score == (pairs in stable)
        for part, side in (("first_proposes", first), ("second_proposes", second)):
            key = pairs_in(asked[part].model_answer)
            assert key in stable
            assert all(liking(side, key, one) >= liking(side, other, one) for other in stable for one in side)
        given = pairs_in(asked["blocking"].show(asked["blocking"].matching))
        assert pairs_in(asked["blocking"].model_answer) == blocking(first, second, given)
        for pair in ((a, b) for a in first for b in second):
            assert bool(mark_of(asked["blocking"], written([pair])).score) == (pair in blocking(first, second, given))


def rejections_by_round(first, second):
    """Everybody asks their best remaining firm afresh in each round, and each firm turns down all but one."""
    left, rounds = {a: list(own) for a, own in first.items()}, []
    while not rounds or rounds[-1]:
        asking = {a: own[0] for a, own in left.items()}
        rounds.append([a for a, b in asking.items() if a != next(x for x in second[b] if asking[x] == b)])
        left = {a: own[a in rounds[-1] :] for a, own in left.items()}
    return rounds


@pytest.mark.parametrize("members", [3, 4, 5, 6])
def test_drawn_markets_have_the_right_keys_and_equal_work(members):
    work = set()
    for problem in gamedrill.generate("matching", {"members": members}, count=8):
        game, answers = problem["game"], problem["answers"]
        first, second = game["students"], game["firms"]
        rounds = rejections_by_round(first, second)
        assert (answers["rejected"], int(answers["rounds"])) == (", ".join(rounds[0]), len(rounds))
        assert pairs_in(answers["blocking"]) == blocking(first, second, game["matching"].items()) != set()
        stable = [f"M{n}" for n, each in enumerate(game["candidates"], 1) if is_stable(first, second, each.items())]
        assert answers["which_stable"] == ", ".join(stable)
        assert game["matching"] not in game["candidates"]
        assert answers["first_proposes"] != answers["second_proposes"]
        work.add((sum(map(len, rounds)), sum(map(len, rejections_by_round(second, first)))))
    assert len(work) == 1


def test_deferred_acceptance_agrees_with_the_matching_library():
    games = pytest.importorskip("matching.games")
    for problem in gamedrill.generate("matching", {"members": [4, 6]}, count=15):
        for part, optimal in (("first_proposes", "suitor"), ("second_proposes", "reviewer")):
            game = games.StableMarriage.create_from_dictionaries(problem["game"]["students"], problem["game"]["firms"])
            assert pairs_in(problem["answers"][part]) == {(a.name, b.name) for a, b in game.solve(optimal).items()}


# Recomputed from figures reported for this source:
# https://github.com/drvinceknight/gtb/blob/de348c5ba56a1f37adcb021dbe922326b4fa163b/chapters/matching_games/index.md
@pytest.mark.parametrize(
    ("first", "second", "outcomes"),
    [("213 132 132", "123 213 231", "213 213"), ("1423 2134 4132 1432", "1423 1342 4132 2413", "1234 1423")],
)
def test_published_examples(first, second, outcomes):
    def lists(own, other, text):
        return {f"{own}{n}": [other + digit for digit in digits] for n, digits in enumerate(text.split(), 1)}

    asked = questions_on({"authors": lists("A", "R", first), "reviewers": lists("R", "A", second)}, "matching")
    for part, digits in zip(("first_proposes", "second_proposes"), outcomes.split(), strict=True):
        assert asked[part].model_answer == ", ".join(f"A{n}-R{digit}" for n, digit in enumerate(digits, 1))


def test_no_fixed_answer_is_common():
    answers = [problem["answers"] for problem in gamedrill.generate("matching", count=40)]
    most = {part: Counter(each[part] for each in answers).most_common(1)[0][1] for part in answers[0]}
    assert most.pop("rounds") <= 20
    assert max(most.values()) <= 12


SPELLINGS = {
    ("first_proposes", 1): [
        *("A-Y, B-Z, C-X", "AY BZ CX", "ay, bz, cx", "(A,Y),(B,Z),(C,X)", "{(A, Y), (B, Z), (C, X)}", "Y, Z, X"),
        *("A: Y; B: Z; C: X", "A with Y, B with Z and C with X", "X-C, Y-A, Z-B", "A->Y, B->Z, C->X", "A=Y,B=Z,C=X"),
        *("A↔Y, B<->Z, C<->X", "A–Y\nB–Z\nC–X", "- A & Y\n- B & Z\n- C & X", "1. A-Y 2. B-Z 3. C-X", "A-Y, Z-B, C-X"),
        *("firm Y hires A, firm Z hires B, firm X hires C", "A is matched with Y, B is matched to Z, C gets X"),
        "The stable matching is A-Y, B-Z, C-X.",
    ],
    ("first_proposes", Fraction(2, 3)): ["A-Y, B-Z", "A-Y, B-Z, C: nobody", "A-Y, B-Z, C and X are single"],
    ("first_proposes", 0): ["A-X, B-Y, C-Z", "none"],
    ("first_proposes", None): ["A-Y, B-Z or B-X", "A, B, C with Y, Z, X", "X, Y, Z", "A-Y, B-Z, C-X, C unmatched"],
    ("any_stable", 0): ["A-Y, B-Z"],
    ("any_stable", None): ["A-Y, A-X, B-Z, C-X"],
    ("blocking", 1): ["A-Y", "(A,Y)", "ay", "A and Y", "Y and A block it", "only A-Y", "A and Y form a blocking pair"],
    ("blocking", 0): ["none", "no blocking pairs", "A-Y, A-X"],
    ("blocking", None): ["A: X, Y", "A-Y, B-X?", "A-Y; B-X does not block", "A: X, Y; B, C: Z", "A-Y rather than A-Z"],
    ("rejected", 1): ["A", "a", "student A", "A is rejected", "only A"],
    ("rejected", 0): ["A and B", "nobody"],
    ("rejected", None): ["A is rejected for B", "A (for B)", "A, B is held"],
    ("rounds", 1): ["4", "four", "it takes 4 rounds"],
    ("which_stable", 1): ["M2", "m2", "2", "matching 2", "M_2", "M2 is stable", "all but M1"],
    ("which_stable", None): ["M1 is unstable", "M2 is stable, M1 is not"],
}


@pytest.mark.parametrize(("part", "score"), SPELLINGS)
def test_answers_as_students_type_them(part, score):
    question, texts = questions_on(SMALL, "matching")[part], SPELLINGS[part, score]
    assert {text: mark_of(question, text).score for text in texts} == dict.fromkeys(texts, score)


@pytest.mark.parametrize(
    ("game", "part", "text", "mistake"),
    [
        (SMALL, "first_proposes", "A-Z, B-X, C-Y", "acceptance-taken-as-final"),
        (SMALL, "blocking", "A-X, A-Y", "one-side-checked"),
        (SMALL, "rejected", "A, B, C", "later-rounds-counted"),
        (SMALL, "rounds", "3", "last-round-left-out"),
        (UNEVEN, "first_proposes", "Ann-Bay, Bob-City, Cy-Hill", "other-side-proposes"),
    ],
)
def test_mistakes_are_named(game, part, text, mistake):
    assert mark_of(questions_on(game, "matching")[part], text).mistake == mistake


def test_the_unmatched_may_be_named_or_left_out():
    question = questions_on(UNEVEN, "matching")["first_proposes"]
    for ending in ("", ", Di is unmatched", "; Di: nobody", ", Di-none", ", and Di stays single"):
        assert mark_of(question, f"Ann-City, Bob-Bay, Cy-Hill{ending}").score == 1
    assert question.form(None).fields[-1] == Menu("Di", ("City", "Bay", "Hill", "nobody"), "nobody")


def test_members_may_be_numbered():
    asked = questions_on({"men": {"1": "a, b", "2": "a, b"}, "women": {"a": [2, 1], "b": [1, 2]}}, "matching")
    assert [mark_of(asked["first_proposes"], text).score for text in ("1-b, 2-a", "(b, 1), (a, 2)")] == [1, 1]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"firms": {"X": "A, Q", "Y": "A", "Z": "B"}}, 'firms: X: there is no member of that side called "Q"'),
        ({"firms": {"X": "A, A", "Y": "A", "Z": "B"}}, "firms: X: the list names somebody twice"),
        ({"firms": {"X": 3, "Y": "A", "Z": "B"}}, "firms: X: list the partners"),
        ({"firms": {"X": "", "Y": "", "Z": []}}, "nobody can be matched"),
        ({"firms": {"a": "A", "Y": "A"}}, '"A" and "a" count as the same name, since capitals are ignored'),
        ({"firms": {"A": "A", "Y": "A"}}, 'two members are called "A"'),
        ({"firms": dict.fromkeys("QRSTUVXYZ", "A")}, "firms: a side needs from 2 to 8"),
        ({"matching": {"A": "X", "B": "X"}}, "matching: somebody has two partners"),
        ({"candidates": [{"A": "X"}]}, "candidates: give a list of 2 to 6"),
        ({"matchings": []}, 'Did you mean "matching"'),
    ],
)
def test_a_faulty_market_is_refused_with_its_place(change, message):
    with pytest.raises(InputError, match=message):
        questions_on(SMALL | change, "matching")


@pytest.mark.parametrize(
    "parts", [["blocking", "first_proposes", "second_proposes", "any_stable"], ["rejected", "rounds", "which_stable"]]
)
def test_an_uneven_market_builds_with_every_part(course, parts):
    sides = "".join(
        f"[problem.game.{side}]\n" + "".join(f"{k} = {v!r}\n" for k, v in UNEVEN[side].items()) for side in UNEVEN
    )
    course.build(f'[[problem]]\nid = "p"\nfamily = "matching"\nparts = {parts}\n{sides}')
    graded = gamedrill.grade(course.out, course.out / "instructor/answers.csv", course.results)
    assert [grade.total for grade in graded.grades] == [10] * 3
