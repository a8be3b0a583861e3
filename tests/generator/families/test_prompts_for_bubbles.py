"""A prompt beside bubbles drops only how to write the answer, and keeps what the answer has to be."""

import pytest

from generator.stories.texts import plain_text
from tests.generator.families.support import asking, drawn

NONE = "is right. If there is none, choose “none”."
WHOLE = "whole strategies, including the actions that are never reached."


@pytest.mark.parametrize(
    ("name", "options", "part", "kept"),
    [
        *((name, {}, "move", NONE) for name in ("nim", "grundy", "take-away", "chomp", "hex")),
        ("location", {}, "move", "give any one. If there is none, choose “none”."),
        ("auction", {}, "best_bid", "If several tie, give any one"),
        ("poker", {}, "response", "Where plans tie, any one is right."),
        ("mean-payoff", {}, "max_strategy", "any one is right."),
        ("graph-games", {}, "circle_strategy", "any one is right."),
        ("construct", {}, "payoffs", "Any numbers that achieve this are right."),
        ("traffic", {}, "new_flow", "Give 0 for a route that nobody uses."),
        ("bargaining", {"kind": "pirates", "pirates": 4}, "split", "even if it is 0."),
        ("vcg", {}, "misreport", "a loss with a minus sign."),
        ("backward-induction", {}, "perfect", WHOLE),
        ("tree-matrix", {}, "equilibria", WHOLE),
        ("dominance", {}, "steps", "also show a remaining strategy that dominates it."),
        ("weak-dominance", {}, "solution", "every cell whose row and column both survive."),
        ("stochastic", {}, "values", "the first payoff on the answer sheet is Row’s value."),
    ],
)
def test_it_keeps_what_the_bubbles_do_not_say(name, options, part, kept):
    prompt = plain_text(asking(name, drawn(name, options), [part]).prompt_for_bubbles(part))
    assert kept in prompt and "“X" not in prompt and "write “" not in prompt


def test_it_does_not_repeat_a_plan_from_the_part_before():
    asked = asking("repeated-matrix", drawn("repeated-matrix"), ["plan_payoffs", "deviators"])
    assert plain_text(asked.prompt_for_bubbles("deviators")).startswith("Consider again the plan above")
