"""The threat that a solution names is checked on the tree's own nodes, without the solver."""

import pytest

from generator.catalogue import family_named
from solver.extensive.subgames import subgame_perfect
from solver.extensive.threats import empty_threat
from solver.formats.json_trees import tree_from_json
from tests.generator.families.support import asking, drawn, prose_of, questions
from tests.solver.extensive.test_trees import nash_profiles, random_trees
from tests.support import ENTRY

FAMILY = family_named("backward-induction")


def paid(node, plan):
    return node.payoffs or paid(node.children[plan[node.infoset]], plan)


def most(node, plan, player):
    """What `player` can reach while the other keeps to `plan`."""
    if node.payoffs:
        return node.payoffs[player]
    branches = node.children if node.player == player else [node.children[plan[node.infoset]]]
    return max(most(child, plan, player) for child in branches)


@pytest.mark.parametrize(
    "options",
    [{}, {"leaves": [9, 12]}, {"leaves": 7, "ties": True}, {"shape": "centipede"}, {"shape": "entry"}],
    ids=str,
)
def test_the_named_threat_holds_the_equilibrium_up(options):
    for seed in range(60):
        tree = drawn(FAMILY.name, {**options, "threat": True}, seed)
        shown, root = asking(FAMILY.name, tree).problem.threat, tree.root
        plan = dict(shown["figure"].chosen)
        assert (shown["figure"].chosen,) == questions(FAMILY.name, tree)["threat"].key
        assert tuple(most(root, plan, player) for player in (0, 1)) == paid(root, plan)
        (node,) = (node for node in root.walk() if node.actions == shown["fails_at"])
        mover, victim = node.player, 1 - node.player
        credible = plan | {node.infoset: 1 - plan[node.infoset]}
        assert shown["regret"] == (mover, paid(node, plan)[mover], paid(node, credible)[mover])
        assert shown["regret"].best > shown["regret"].now
        assert shown["deterred"][:2] == (victim, paid(root, plan)[victim])
        assert most(root, credible, victim) > paid(root, plan)[victim]
        assert options.get("ties") or shown["deterred"].best == most(root, credible, victim)


def test_with_chance_and_hidden_moves_a_threat_is_called_harmless_only_if_it_is():
    verdicts = set()
    for tree in random_trees(200):
        if subgame_perfect(tree) and (found := empty_threat(tree)):
            stable = nash_profiles(tree)
            assert found.profile in stable
            assert found.profile not in subgame_perfect(tree)
            stands = any(found.profile | plan in stable for plan in subgame_perfect(found.start.subtree))
            assert stands == (found.deterred is None)
            verdicts.add(stands)
    assert verdicts == {False, True}


def test_the_solution_says_whom_the_threat_deters(course):
    assert empty_threat(tree_from_json(ENTRY)).deterred == (0, 0, 1)
    assert "This bad choice works as a" in prose_of(FAMILY, {"threat": True}, "solve_threat", ["threat"])
    course.build(
        '[[problem]]\nid = "p"\nfamily = "backward-induction"\nparts = ["threat"]\n'
        "game = { player = 1, moves = { Out = [5, 2], In = { player = 2, moves = { Fight = [0, 0], Yield = [1, 1] } } } }"
    )
    assert "This bad choice costs nothing" in (course.out / "instructor/solutions/s001.html").read_text("utf-8")
