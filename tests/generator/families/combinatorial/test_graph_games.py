"""Games on graphs against all pairs of positional strategies, and stacks against a search of their configurations."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations, pairwise, product
from random import Random

import pytest

from gamedrill import InputError
from gamedrill.render.drawing import spans_width
from gamedrill.render.layouts.graph import graph_drawing
from generator.families.combinatorial.graph_games import GraphGames
from generator.problems.style import Style
from generator.prose.arenas import arena_figure
from generator.stream import Stream
from grader.judges.rules import Rules
from grader.marking import Part, Status, mark_parts
from tests.generator.families.support import asking, drawn, mark_of, questions

NAME, GOALS = "graph-games", ("reach", "buchi", "stack")
CEILING = 24
# Circle wins from A, B, C and D, but not by going between A and B.
REACH = {
    "edges": "A->B, A->C, B->A, B->E, C->D, D->D, D->E, E->F, E->D, F->E, F->F",
    "circles": "A B D F",
    "targets": "D",
}
BUCHI = {**REACH, "goal": "Büchi", "targets": "C"}
STACK = {"edges": "A->B pop, A->C, B->A push, B->D pop, C->C pop, C->A, D->D push, D->C", "circles": "A D"}


def own(game):
    return GraphGames.from_game(GraphGames.read(game), GraphGames.defaults, Stream())


def random_game(goal, seed, size=None, most_edges=11):
    random = Random(seed)
    nodes = "ABCDEFGHJK"[: size or random.randint(2, 6)]
    pairs = [(node, random.choice(nodes)) for node in nodes]
    pairs += [tuple(random.choices(nodes, k=2)) for _ in range(most_edges - len(nodes))]
    deeds = ["pop", *random.choices(["push", "pop", ""], k=len(pairs))] if goal == "stack" else [""] * len(pairs)
    return {
        "goal": goal,
        "edges": [f"{a} -> {b} {deed}" for (a, b), deed in zip(dict.fromkeys(pairs), deeds, strict=False)],
        "circles": [node for node in nodes if random.random() < 0.5],
        "targets": [] if goal == "stack" else random.sample(nodes, random.randint(1, 2)),
    }


@cache
def draws(goal, size=8, count=12):
    return [drawn(NAME, {"goal": goal, "nodes": size}, seed) for seed in range(count)]


def cases(goal):
    return [*draws(goal)[:3], *(own(random_game(goal, seed)) for seed in range(15))]


class BruteForce:
    """It works from the game as `generate --json` prints it."""

    def __init__(self, problem):
        game = problem.export()["game"]
        self.goal, self.circles, self.targets, self.exits = game["goal"], game["circles"], set(game["targets"]), {}
        for start, _, end, *deed in map(str.split, game["edges"]):
            self.exits.setdefault(start, {})[end] = deed.count("push") - deed.count("pop")
        self.size = len(self.exits)

    def strategies(self, player):
        nodes = [node for node in self.exits if (node in self.circles) != player]
        return [dict(zip(nodes, ends, strict=True)) for ends in product(*map(self.exits.get, nodes))]

    def walk(self, choices, start):
        path = [start]
        for _ in range(2 * self.size):
            path.append(choices[path[-1]])
        return path

    def winner(self, path):
        late = path[self.size :]
        if self.goal == "stack":
            return sum(self.exits[a][b] for a, b in pairwise(late[: late.index(late[0], 1) + 1])) < 0
        return self.targets.isdisjoint(path if self.goal == "reach" else late)

    def won(self, player, strategy):
        profiles = [strategy | reply for reply in self.strategies(1 - player)]
        return {n for n in self.exits if all(self.winner(self.walk(each, n)) == player for each in profiles)}

    def region(self, player):
        return set().union(*(self.won(player, strategy) for strategy in self.strategies(player)))

    def moves(self, start, targets):
        def taken(choices):
            return next((n for n, node in enumerate(self.walk(choices, start)) if node in targets), CEILING)

        return min(max(taken(mine | reply) for reply in self.strategies(1)) for mine in self.strategies(0))

    def can_force(self, node, height, allowed):
        ends = ((end, min(height + change, CEILING)) in allowed for end, change in self.exits[node].items())
        return any(ends) if node in self.circles else all(ends)

    def safe(self):
        """The configurations from which an empty stack need never be popped. A push at the ceiling is lost."""
        safe = set(product(self.exits, range(CEILING + 1)))
        while lost := {each for each in safe if not self.can_force(*each, safe)}:
            safe -= lost
        return safe

    def climbing(self):
        """The nodes from which Circle can force the stack from a middling height up to the ceiling."""
        left, found = set(product(self.exits, range(CEILING))), {(node, CEILING) for node in self.exits}
        while more := {each for each in left - found if self.can_force(*each, found)}:
            found |= more
        return {node for node in self.exits if (node, CEILING // 2) in found}


def shown(counts):
    return tuple("none" if count == CEILING else str(count) for count in counts)


@pytest.mark.parametrize("goal", GOALS)
def test_regions_and_the_mark_of_every_strategy_agree_with_brute_force(goal):
    for problem in cases(goal):
        brute, asked = BruteForce(problem), questions(NAME, problem)
        regions = [brute.region(0), brute.region(1)]
        assert set(asked["region"].key) == regions[0] == set(problem.nodes) - regions[1]
        for player, name in enumerate(("circle_strategy", "square_strategy")):
            wins = [(each, brute.won(player, each) == regions[player]) for each in brute.strategies(player)]
            assert (name in asked) == (not all(is_right for _, is_right in wins))
            if name in asked:
                assert mark_of(asked[name], asked[name].model_answer).score == 1
                for strategy, is_right in wins:
                    mark = mark_of(asked[name], ", ".join(map(" -> ".join, strategy.items())))
                    assert (mark.score == 1) == is_right == ("allows a play" not in mark.feedback)


@pytest.mark.parametrize("goal", ["reach", "buchi"])
def test_moves_at_worst_agree_with_brute_force(goal):
    for problem in cases(goal):
        brute, asked = BruteForce(problem), questions(NAME, problem)
        targets = brute.targets & brute.region(0)
        assert asked["moves"].keys == (shown(brute.moves(node, targets) for node in problem.nodes),)
        if goal == "buchi":
            assert set(asked["once"].key) == {n for n in problem.nodes if brute.moves(n, brute.targets) < CEILING}


def test_heights_and_growth_agree_with_a_search_of_configurations():
    for problem in cases("stack"):
        brute, asked = BruteForce(problem), questions(NAME, problem)
        safe = brute.safe()
        least = {node: min((h for n, h in safe if n == node), default=CEILING) for node in problem.nodes}
        assert asked["heights"].keys == (shown(least.values()),)
        assert all((node, height) in safe for node in least for height in range(least[node], CEILING))
        assert set(asked["growth"].key) == brute.climbing()


def test_the_greatest_height_that_a_graph_can_need_is_not_taken_for_none():
    chain = own({"edges": "A->B pop, B->C pop, C->D pop, D->D", "circles": "B"})
    assert questions(NAME, chain)["heights"].model_answer == "A: 3; B: 2; C: 1; D: 0"


@pytest.mark.parametrize("goal", GOALS)
def test_draws_take_equal_work_and_their_answers_vary(goal):
    problems = draws(goal)
    assert len({(*each.difficulty().values(), max(filter(None, each.graph.counts))) for each in problems}) == 1
    for name in questions(NAME, problems[0]):
        keys = Counter(questions(NAME, each)[name].model_answer for each in problems)
        assert len(keys) > len(problems) / 2
    if goal == "buchi":
        assert all(
            len(asked["once"].key) >= len(asked["region"].key) + 2 for asked in map(questions, [NAME] * 12, problems)
        )


@pytest.mark.parametrize(
    ("part", "text"),
    [
        *product(
            ["region"],
            [
                "A, B, C, D",
                "a b c d",
                "{A,B,C,D}",
                "ABCD",
                "D, C, B and A",
                "all except E and F",
                "nodes A, B, C, D",
                "Circle wins from A, B, C and D",
                "from A, B, C, D",
                "A; B; C; D.",
                "Circle can win from A, B, C, D",
            ],
        ),
        *product(
            ["circle_strategy"],
            [
                "A → C; B → A",
                "A->C, B->A, D->E, F->F",
                "A->C, B->A, D->any, F->any",
                "σ(A) = C, σ(B) = A",
                "A: C; B: A",
                "a to c, b to a",
                "AC, BA",
                "A-C B-A",
                "C A D E",
                "from A go to C, from B go to A",
                "B -> A -> C",
                "(A, C), (B, A)",
                "A=C, B=A",
                "A => C\nB => A",
                "at A move to C and at B move to A",
                "C, A, E, F",
                "{A->C, B->A}",
                "Circle moves from A to C and B to A",
                "A goes to C; B goes to A",
                "A --> C; B --> A",
                "A to C and B to A",
                "A C, B A",
            ],
        ),
        *product(
            ["moves"],
            [
                "A: 2; B: 3; C: 1; D: 0; E: none; F: none",
                "2, 3, 1, 0, none, none",
                "2 3 1 0 never never",
                "(2,3,1,0,∞,∞)",
                "A=2, B=3, C=1, D=0, E=inf, F=inf",
                "D: 0; C: 1; A: 2; B: 3; E, F: none",
                "0: D; 1: C; 2: A; 3: B; none: E, F",
                "a 2, b 3, c 1, d 0, e none, f none",
                r"2, 3, 1, 0, \infty, \infty",
                "A: 2 moves, B: 3 moves, C: 1 move, D: 0 moves, E: never, F: never",
                "two, three, one, zero, none, none",
                "A - 2, B - 3, C - 1, D - 0, E - none, F - none",
                "A:2\nB:3\nC:1\nD:0\nE:N/A\nF:N/A",
                "A->2, B->3, C->1, D->0, E and F -> None",
                "A: 2. B: 3. C: 1. D: 0. E: impossible. F: impossible.",
            ],
        ),
    ],
)
def test_right_answers_are_read_as_students_write_them(part, text):
    assert mark_of(questions(NAME, own(REACH))[part], text).status is Status.CORRECT


@pytest.mark.parametrize(
    ("part", "text"),
    [
        ("moves", "A: 2, B: 3, C: 1, D: 0"),
        ("moves", "E: -, F: -, A: 2, B: 3, C: 1, D: 0"),
        ("moves", "A: 2, B: 3, C: 1, D: 0, E: 12, F: none"),
        ("moves", "A: 2, B: 3, C: 1, D: 0, E: -1, F: none"),
        ("moves", "A: 2 or 3, B: 3, C: 1, D: 0, E: none, F: none"),
        ("circle_strategy", "A -> B or C, B -> A"),
        ("circle_strategy", "A -> C, A -> B"),
        ("circle_strategy", "A -> D, B -> A"),
        ("circle_strategy", "B A D E"),
        ("circle_strategy", "none"),
        ("circle_strategy", "B from A, A from B"),
        ("region", "A, B, C, maybe D"),
        ("region", "Circle: A, B, C, D; Square: E, F"),
        ("region", "A, B, C, D (Square wins from E, F)"),
        ("region", "Square wins from E, F"),
    ],
)
def test_doubtful_answers_go_to_a_person(part, text):
    assert mark_of(questions(NAME, own(REACH))[part], text).status is Status.UNREADABLE


@pytest.mark.parametrize(
    ("game", "part", "text", "score", "mistake", "said"),
    [
        (REACH, "circle_strategy", "A->B, B->A", 0, "losing-cycle-left", "repeats A → B → A for ever"),
        (REACH, "circle_strategy", "A->C, B->E", Fraction(1, 2), "winning-region-left", "goes B → E and then repeats"),
        (REACH, "circle_strategy", "A->C", Fraction(1, 2), None, "You gave no move for B"),
        (REACH, "square_strategy", "E->D", 0, "winning-region-left", "goes E → D, and so reaches a target"),
        (REACH, "moves", "3 4 2 1 none none", Fraction(1, 3), "nodes-counted", "Look again at A"),
        (REACH, "region", "all", Fraction(1, 2), "opponent-helps", "From E, Square can keep the token off"),
        (BUCHI, "region", "A, B, C", 0, "one-visit-counted", "finitely many"),
        (STACK, "circle_strategy", "A->C, D->D", Fraction(1, 3), "winning-region-left", "lowers the stack"),
        (STACK, "growth", "A, B, D", 0, "lasting-taken-for-growing", "From A, Square can keep the stack bounded"),
    ],
)
def test_feedback_names_the_mistake_and_shows_a_play(game, part, text, score, mistake, said):
    mark = mark_of(questions(NAME, own(game))[part], text)
    assert (mark.score, mark.mistake) == (score, mistake)
    assert said in mark.feedback


@pytest.mark.parametrize(("region", "follows"), [("A, C, D", True), ("A, B, C, D", False), ("D", False)])
def test_a_strategy_follows_through_from_a_region_that_leaves_something_to_win(region, follows):
    rules = Rules(follow_through=1)
    parts = [Part(f"p.{name}", name, question, 1, rules) for name, question in questions(NAME, own(REACH)).items()]
    marks = mark_parts(parts, {"p.region": region, "p.circle_strategy": "A->C, B->E"})
    assert (marks["p.circle_strategy"].score == 1) == follows


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"edges": "A->B"}, 'edges: no edge leaves B. Give each node an edge that leaves it, such as "B -> B"'),
        ({"edges": "A->B +2, B->A"}, 'edges: "A->B \\+2" is not an edge'),
        ({"edges": "A->B, A->B pop, B->A"}, "edges: the edge from A to B is given twice"),
        ({"edges": "start->B, B->B"}, 'edges: "start" does not fit inside a node'),
        ({"edges": "a->A, A->a"}, "edges: two names differ only"),
        ({"edges": [f"{n}->0" for n in range(11)]}, "edges: give 2 to 10 nodes"),
        ({"edges": "D->no, no->D", "circles": "D"}, 'edges: "no" could be misread'),
        ({"circles": "A Z"}, "circles: the graph has no node called Z"),
        ({"targets": []}, "targets: name at least one"),
        ({"goal": "parity"}, 'goal: "parity" is not valid'),
        ({"goal": "stack"}, "edges: edges that push or pop need"),
        (STACK, "targets: a game with a stack has no targets"),
        ({"target": "A"}, 'Did you mean "targets"'),
    ],
)
def test_a_faulty_graph_is_refused_by_its_field(changes, message):
    with pytest.raises(InputError, match=message):
        own(REACH | changes)


def test_an_instructors_names_are_kept():
    problem = own({"edges": ["1 → 2", "2 → 1", "2 → 10", "10 → 10"], "circles": [2], "targets": 10})
    assert problem.nodes == ("v1", "v2", "v10")
    assert mark_of(questions(NAME, problem)["circle_strategy"], "v_2 -> v_10").score == 1
    assert problem.worded(Style(row_player="Eve", column_player="Adam")).sides == ("Eve", "Adam")


@pytest.mark.parametrize("goal", GOALS)
def test_each_part_of_an_odd_graph_has_a_solution_by_itself(goal):
    for problem in cases(goal)[3:13]:
        for part in questions(NAME, problem):
            text = repr(asking(NAME, problem, [part]).prose("solve", part))
            assert ("cycle" in text or "Round 0" in text) if goal == "stack" else "Layer 0" in text


def gap(text, point):
    """How far a point is outside a text's box."""
    return max(abs(point.real - text.x) - spans_width(text.spans) / 2, abs(point.imag - text.y) - 0.4)


def test_no_edge_meets_a_third_node_and_labels_are_clear_of_everything():
    dense = [own(random_game("stack", seed, 3 + seed % 8, 16)) for seed in range(16)]
    dense.append(own(random_game("stack", 6, 9, 14)))
    for problem in [*draws("stack"), *draws("stack", 10, 4), *dense]:
        figure = arena_figure(problem.graph, problem.nodes, {})
        drawing = graph_drawing(figure)
        labels, nodes = drawing.texts[: -len(problem.nodes)], drawing.texts[-len(problem.nodes) :]
        for edge, line in zip(figure.edges, drawing.lines, strict=True):
            steps = list(pairwise(complex(*point) for point in line.points))
            points = [a + (b - a) * n * len(steps) / 64 for a, b in steps for n in range(64 // len(steps))]
            others = [node for n, node in enumerate(nodes) if n not in (edge.start, edge.end)]
            assert all(abs(point - complex(node.x, node.y)) > 1.3 for point in points for node in others)
            assert all(gap(text, point) > 0 for point in points for text in labels)
        assert all(gap(a, complex(b.x, b.y)) > 0.7 for a, b in combinations(drawing.texts, 2))


def test_a_strategy_is_drawn_with_every_edge():
    problem = own(REACH)
    styles = {(e.start, e.end): e.style for e in arena_figure(problem.graph, problem.nodes, {0: 2}).edges}
    assert (styles.pop((0, 2)), styles.pop((0, 1)), list(styles.values())) == ("bold", "gone", ["branch"] * 9)


def test_value_iteration_starts_at_0_everywhere_and_runs_until_the_losing_nodes_stand_out():
    problem = own({"edges": "A->B pop, B->A push, B->C, C->D pop, D->C, D->D", "circles": "A B"})
    rows = [[cell[0].text for cell in row[1:]] for row in problem.working()["height_table"].rows[1:]]
    assert list(map("".join, rows)) == ["0000", "1010", "1011", "1021", "1022"]
