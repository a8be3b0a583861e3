"""Signalling games, against brute force over a grid of beliefs, pygambit, and the beer-quiche game."""

import random
from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

import gamedrill
from gamedrill import InputError
from generator.asking import Asking
from generator.catalogue import family_named
from generator.prose.templating import Templates
from generator.stream import Stream
from grader.issued.encoding import decode, encode
from grader.judges import AnyQuestion
from grader.judges.rules import Rules
from grader.marking import Part, Status, mark_parts
from solver.formats.signalling_games import signalling_from_json, signalling_to_json
from solver.information.signalling import Assessment, Profile, SignallingGame
from solver.intervals import holds
from tests.generator.families.support import drawn, mark_of, questions
from tests.generator.families.test_wording import debris_in, problem_of

BEER_QUICHE = {
    "types": ["Weak", "Strong"],
    "chances": ["0.1", "0.9"],
    "messages": ["Quiche", "Beer"],
    "actions": ["Duel", "Retreat"],
    "payoffs": [["1, 1", "3, 0", "0, 1", "2, 0"], ["0, -1", "2, 0", "1, -1", "3, 0"]],
}
# With payoffs from 0 to 3, every threshold and every prior below is on this grid.
GRID = [Fraction(n, 60) for n in range(61)]
PAIRS = list(product((0, 1), repeat=2))


def random_games(count):
    """Few payoff levels make ties and dominated actions common."""
    source = random.Random(0)
    for _ in range(count):
        top = source.choice([1, 2, 3])
        sender, receiver = (
            tuple(tuple((source.randint(0, top), source.randint(0, top)) for _ in "LR") for _ in "12") for _ in "SR"
        )
        yield SignallingGame(Fraction(source.choice([2, 3, 4, 5]), 6), sender, receiver)


def responses(game, message, belief):
    worth = [belief * game.receiver[0][message][a] + (1 - belief) * game.receiver[1][message][a] for a in (0, 1)]
    return {action for action in (0, 1) if worth[action] == max(worth)}


def allowed_beliefs(game, sends, message):
    weights = [(game.prior, 1 - game.prior)[t] * (sends[t] == message) for t in (0, 1)]
    return [weights[0] / sum(weights)] if sum(weights) else GRID


def is_content(game, sends, replies):
    gets = [[game.sender[t][m][replies[m]] for m in (0, 1)] for t in (0, 1)]
    return all(gets[t][sends[t]] == max(gets[t]) for t in (0, 1))


def brute_force(game):
    """Each equilibrium, with the beliefs after each message that go with it."""
    found = {}
    for sends, replies in product(PAIRS, PAIRS):
        if is_content(game, sends, replies):
            beliefs = [
                [b for b in allowed_beliefs(game, sends, m) if replies[m] in responses(game, m, b)] for m in (0, 1)
            ]
            if all(beliefs):
                found[sends, replies] = beliefs
    return found


def test_equilibria_ranges_and_the_intuitive_criterion_agree_with_a_grid_of_beliefs():
    verdicts = Counter()
    for game in random_games(120):
        found = brute_force(game)
        assert set(game.equilibria) == set(found)
        for unsent in (0, 1):
            best = {belief: responses(game, unsent, belief) for belief in GRID}
            for action in (0, 1):
                ranges = game.best_for(unsent, action)
                assert [holds(ranges, b) for b in GRID] == [action in best[b] for b in GRID]
            pooling = {key: beliefs[unsent] for key, beliefs in found.items() if unsent not in key[0]}
            ranges = game.sustaining(unsent)
            assert {b for b in GRID if holds(ranges, b)} == {b for beliefs in pooling.values() for b in beliefs}
            for (sends, replies), beliefs in pooling.items():
                now = [game.sender[t][1 - unsent][replies[1 - unsent]] for t in (0, 1)]
                hopeful = [any(game.sender[t][unsent][a] >= now[t] for b in GRID for a in best[b]) for t in (0, 1)]
                passes = not any(hopeful) or any((hopeful[0] or b == 0) and (hopeful[1] or b == 1) for b in beliefs)
                assert game.is_intuitive(Profile(sends, replies)) == passes
                verdicts[passes] += 1
    assert min(verdicts[True], verdicts[False]) > 5


def test_equilibria_are_nash_and_nash_equilibria_with_nothing_off_the_path_are_separating_ones():
    pytest.importorskip("pygambit", reason="pygambit is not installed")
    from benchmarks.oracles.gambit import pure_equilibria

    def expected(game, payoffs, sends, replies):
        return sum(w * payoffs[t][sends[t]][replies[sends[t]]] for t, w in enumerate((game.prior, 1 - game.prior)))

    for game in random_games(60):
        tables = ([[expected(game, own, s, r) for r in PAIRS] for s in PAIRS] for own in (game.sender, game.receiver))
        nash = {(PAIRS[row], PAIRS[column]) for row, column in pure_equilibria(*tables)}
        assert set(game.pooling) <= nash
        assert set(game.separating) == {each for each in nash if each[0][0] != each[0][1]}


def own(table, **changes):
    family = family_named("signalling")
    problem = family.kind.from_game(family.read(table), family.defaults, Stream())
    return Asking(family, family.kind(**{**vars(problem), **changes}), templates=Templates({})).questions()


def test_in_beer_quiche_both_messages_pool_and_only_beer_is_intuitive():
    asked = own(BEER_QUICHE, chances=(Fraction(1, 2), 0), message=0, action=1)
    assert {name: question.model_answer for name, question in asked.items() if name != "assessments"} == {
        "beliefs": "p: 1; q: 1/19",
        "response": "0 ≤ q ≤ 1/2",
        "separating": "none",
        "pooling": "(Quiche, Quiche; Retreat, Duel), (Beer, Beer; Duel, Retreat)",
        "off_path": "1/2 ≤ p ≤ 1",
        "intuitive": "(Beer, Beer; Duel, Retreat)",
    }
    for text in ("(BB, DR)", "both send beer; duel after quiche, retreat after beer", "Weak: B, Strong: B; D, R"):
        assert mark_of(asked["intuitive"], text).status is Status.CORRECT
    feedback = mark_of(asked["intuitive"], "(QQ, RD)").feedback
    assert "Beer is equilibrium-dominated for type Weak alone" in feedback
    assert "type Weak would switch to Quiche and get 3 instead of 2" in mark_of(asked["pooling"], "BB, RR").feedback


def test_bayes_rule_after_a_mixed_strategy():
    """The mix is recomputed from figures reported for this source, where it leaves the receiver indifferent.

    https://github.com/drvinceknight/Year_3_game_theory_course/blob/ada56f106b17e2e1e48512cbc0a43113ef755c1e/Content/Chapter_13_Random_events_and_incomplete_information.md
    """
    payoffs = [["1, -1", "2, -2", "1, -1", "1, -1"], ["1, -1", "-2, 2", "-1, 1", "-1, 1"]]
    game = signalling_from_json({"chances": ["1/2", "1/2"], "payoffs": payoffs})
    assert game.belief((1, Fraction(1, 3)), 0) == Fraction(3, 4) == game.best_for(0, 0)[0].low
    assert game.belief((1, 1), 1) is None
    assert game.equilibria == ()


@pytest.mark.parametrize(("separating", "pooling"), list(product(range(3), repeat=2)))
def test_a_draw_has_the_equilibria_asked_and_assessments_with_at_most_one_fault(separating, pooling):
    for mixing in range(3):
        problem = drawn("signalling", {"separating": separating, "pooling": pooling, "mixing": mixing}, mixing)
        game = problem.game
        assert sum(0 < chance < 1 for chance in problem.chances) == mixing
        pooled = [sends[0] == sends[1] for sends, _ in brute_force(game)]
        assert (pooled.count(False), pooled.count(True)) == (separating, pooling)
        assert len(set(problem.assessments)) == 4
        for ((sends, replies), beliefs), verdict in zip(problem.assessments, problem.verdicts, strict=True):
            holding = {
                "beliefs": all(beliefs[m] in allowed_beliefs(game, sends, m) for m in (0, 1)),
                "receiver": all(replies[m] in responses(game, m, beliefs[m]) for m in (0, 1)),
                "sender": is_content(game, sends, replies),
            }
            assert ([name for name, met in holding.items() if not met] or ["equilibrium"]) == [verdict]


def test_answers_vary_and_rules_of_thumb_do_little_better_than_a_coin():
    problems = [drawn("signalling", {}, seed) for seed in range(80)]
    asked = [questions("signalling", problem) for problem in problems]
    for name in ("beliefs", "response", "assessments", "separating", "pooling", "off_path"):
        assert max(Counter(each[name].model_answer for each in asked).values()) < 22
    shortcuts = (each.items() for problem in problems for each in problem.shortcuts().values())
    working = Counter(name for each in shortcuts for name, works in each if works)
    assert len(working) == 4
    assert all(24 < times < 56 for times in working.values())


def test_the_two_ranges_are_about_different_messages_and_thresholds():
    for seed in range(20):
        asked = questions("signalling", drawn("signalling", {}, seed))
        one, other = (set(asked[name].model_answer.split(" ≤ ")) for name in ("response", "off_path"))
        assert one & other <= {"0", "1"}


def test_a_type_that_is_named_like_an_action_is_told_a_name_that_will_do():
    table = BEER_QUICHE | {"types": ["High", "Low"], "actions": ["High", "Low"]}
    with pytest.raises(InputError, match='Rename the type, as in "High type"'):
        own(table)
    question = own(table | {"types": ["High type", "Low type"]})["intuitive"]
    for text in ("(Beer, Beer; High, Low)", "High type: Beer, Low type: Beer; High after Quiche, Low after Beer"):
        assert mark_of(question, text).status is Status.CORRECT


def test_games_with_ties_and_dominated_actions_are_asked_worded_and_stored():
    flat = {"chances": ["1/3", "2/3"], "payoffs": [["0, 0"] * 4] * 2}
    for table in (flat, BEER_QUICHE, *map(signalling_to_json, random_games(4))):
        assert debris_in(problem_of("signalling", {"game": table}), Templates({}), seeds=1) == set()
        for question in own(table).values():
            stored = decode(encode(question), AnyQuestion)
            assert mark_of(stored, question.model_answer).status is Status.CORRECT
    assert own(flat)["pooling"].model_answer.count("(") == 8


@pytest.fixture(scope="module")
def asked():
    """The separating equilibrium is (L, R; u, d), and the pooling one is (L, L; u, u), which needs q ≥ 2/3."""
    table = {"chances": ["0.8", "0.2"], "payoffs": [["5, 2", "1, 0", "0, 1", "3, 0"], ["2, 0", "4, 1", "1, 0", "6, 2"]]}
    lines = [((0, 1), (0, 1), (1, 0)), ((0, 0), (0, 1), ("0.8", 0)), ((0, 1), (0, 1), ("0.8", 0))]
    lines.append(((0, 0), (0, 0), ("0.8", "0.1")))
    assessments = tuple(Assessment(Profile(s, r), tuple(map(Fraction, beliefs))) for s, r, beliefs in lines)
    return own(table, chances=(Fraction(1, 2), Fraction(1, 4)), message=1, action=1, assessments=assessments)


RIGHT = {
    "separating": """(L, R; u, d) | (LR, ud) | LRud | lr,ud | ((L,R),(u,d)) | [(L, R), (u, d)] | L R u d | L/R, u/d
        | t1: L, t2: R; L: u, R: d | t2 sends R, t1 sends L; d after R and u after L | $(LR, ud)$
        | t1 -> L, t2 -> R, L -> u, R -> d | L if t1, R if t2; u if L, d if R | Sender: (L,R), Receiver: (u,d)
        | Type 1 plays left and type 2 plays right; the receiver plays up after left and down after right
        | The only separating equilibrium is (L,R;u,d). | (R for t2, L for t1; u, d) | (L,R; after R d, after L u)
        | (L,R;u,d) because nobody deviates""",
    "pooling": """(LL, uu) | both send L; u after L, u after R | pooling on L, always u | Pooling on L: (L,L;u,u)
        | Pooling: (L,L;u,u) | both types play L, receiver plays u after both | t1 and t2 send L; (u,u)
        | (L,L;u,u) is a pooling equilibrium""",
    "intuitive": "none | None. | none pass | none survive | There are no pooling equilibria | neither",
    "assessments": """A: equilibrium; B: sender; C: beliefs; D: receiver | equilibrium, sender, beliefs, receiver
        | A PBE B sender C belief D receiver | a) equilibrium b) sender c) beliefs d) receiver
        | A: yes, B: sender fails, C: Bayes' rule fails, D: receiver fails | A=ok,B=sender,C=Bayes,D=receiver
        | A is an equilibrium, B fails on sender, C beliefs, D receiver | (A) Equilibrium (B) Sender (C) Beliefs (D) Receiver
        | A: yes; B: no, sender; C: no, beliefs; D: no, receiver | D: receiver; C: beliefs; B: sender; A: none
        | A - eq, B - sender, C - beliefs, D - receiver | A: PBE, B: sender's best response, C: beliefs, D: receiver""",
    "beliefs": "p = 8/9, q = 8/11 | 8/9, 8/11 | q = 8/11 and p = 8/9 | (0.889, 0.727)",
    "response": "p <= 1/3 | [0, 1/3] | 0 ≤ p ≤ 1/3 | p is at most 1/3",
    "off_path": "q >= 2/3 | [2/3, 1] | q in [2/3,1] | q ≥ 0.667",
}
WRONG = {
    "separating": "(R, L; u, d) | (LR, du) | none | (L, R; u, d), (R, L; d, u) | L, R; u after R, d after L | LL, uu",
    "intuitive": "(L, L; u, u)",
    "off_path": "q <= 2/3 | all | none",
}
UNCLEAR = {
    "separating": """(L,R;u,d) or (R,L;d,u) | (L,R;u,d)? | not (L,R;u,d) | (L,R) | (L,u),(R,d) | (L,R;u,d) fails
        | t1: L, t1: R; u, d | L, R; u after L, d after L | (L,R), (d,u) after (R,L) | (L,R;u,d), none""",
    "pooling": "pooling on L | (L, L; u) | pooling on R: (L, L; u, u) | both",
    "assessments": "A: yes; B: no; C: no; D: no | A: PBE; B: sender or receiver; C: beliefs; D: receiver",
}


@pytest.mark.parametrize(
    ("answers", "status"), [(RIGHT, Status.CORRECT), (WRONG, Status.WRONG), (UNCLEAR, Status.UNREADABLE)]
)
def test_answers_are_read_as_students_type_them(asked, answers, status):
    marks = {text: mark_of(asked[part], text.strip()) for part, texts in answers.items() for text in texts.split("|")}
    assert {text: mark.status for text, mark in marks.items() if mark.status is not status} == {}


@pytest.mark.parametrize(
    ("part", "text", "score", "mistake"),
    [
        ("beliefs", "2/3, 2/5", 0, "prior-left-out"),
        ("beliefs", "0.4, 0.4", 0, "joint-chance-for-belief"),
        ("response", "p >= 1/3", 0, "inequality-reversed"),
        ("response", "p >= 2/3", 0, "other-type-believed"),
        ("assessments", "PBE, PBE, beliefs, receiver", Fraction(3, 4), "sender-not-checked"),
        ("pooling", "(LL, ud)", 0, "sender-not-checked"),
        ("off_path", "q > 2/3", Fraction(1, 2), "open-closed-end"),
        ("off_path", "q <= 2/3", 0, "tempting-action-kept"),
        ("intuitive", "(LL, uu)", 0, "criterion-not-applied"),
    ],
)
def test_mistakes_are_named(asked, part, text, score, mistake):
    mark = mark_of(asked[part], text)
    assert (mark.score, mark.mistake) == (score, mistake)


@pytest.mark.parametrize(
    ("answers", "follows"),
    [
        ({"response": "p <= 1/4", "off_path": "q >= 1/4"}, False),
        ({"pooling": "(RR, uu)", "intuitive": "(RR, uu)"}, True),
        ({"pooling": "(RR, uu), (LL, uu)", "intuitive": "(LL, uu)"}, False),
    ],
)
def test_follow_through(asked, answers, follows):
    parts = [Part(f"p.{name}", name, asked[name], 1, Rules()) for name in answers]
    *_, last = mark_parts(parts, {f"p.{name}": text for name, text in answers.items()}).values()
    assert bool(last.score) == ("follow-through" in last.feedback) == follows


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"chances": [1, 0]}, "chances: give the probability of each type"),
        ({"chances": ["0.5", "0.6"]}, "add up to 1"),
        ({"chances": None}, "chances: give"),
        ({"payoffs": [["1, 1"] * 4]}, "payoffs: give a row for each of the two types"),
        ({"payoffs": [["1"] * 4] * 2}, 'payoffs: "1" is not two payoffs'),
        ({"payoffs": [["1, x"] * 4] * 2}, "is not a number"),
        ({"types": ["Weak", "Middling", "Strong"]}, "types: give exactly two names"),
        ({"types": ["Weak", "S" * 21]}, "types: a name needs from 1 to 20"),
        ({"actions": ["Duel", "beer"]}, 'messages: the message "Beer" and the action "beer" have the same name'),
        ({"actions": ["Duel", ";"]}, "could be misread"),
        ({"mesages": []}, 'Did you mean "messages"'),
    ],
)
def test_a_bad_game_is_refused_with_its_field(change, message):
    with pytest.raises(InputError, match=message):
        family_named("signalling").read(BEER_QUICHE | change)


def test_an_instructors_game_may_have_formulas_in_drawn_numbers(course):
    course.build(
        """
        [[problem]]
        id = "p"
        family = "signalling"
        parts = ["response", "pooling", "off_path", "intuitive"]
        numbers = { prize = "1..4", weak = [0.1, 0.2] }
        [problem.game]
        players = ["Stranger", "Bully"]
        chances = ["weak", "1 - weak"]
        payoffs = [["1, prize", "3, 0", "0, prize", "2, 0"], ["0, -2", "2, 0", "1, -2", "3, 0"]]
        """
    )
    answers = course.out / "instructor/answers.csv"
    assert answers.read_text("utf-8").count("(L, L; d, u), (R, R; u, d)") == 3
    assert [grade.total for grade in gamedrill.grade(course.out, answers, course.results).grades] == [10] * 3


@pytest.mark.parametrize("other", ["separating", "pooling", "intuitive"])
def test_assessments_are_refused_beside_a_list_of_equilibria(other):
    with pytest.raises(InputError, match=f'"assessments" would give away the answer to "{other}"'):
        problem_of("signalling", {"parts": [other, "assessments"]})
