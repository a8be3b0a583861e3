"""Parts that allow the same words still tell a price from a quantity, a profit or a surplus."""

import pytest

from tests.generator.stories.support import Issue, problem

FIRMS = 'family = "oligopoly"\nparts = ["equilibrium", "profits"]\ngame = { price = "158 - Q", costs = [38, 38] }'
AUCTION = 'family = "auction"\nparts = ["price", "surplus"]'
STORY = """family = "matrix"
story = "A ticket costs <<a>>."
numbers = { a = "5..9" }
parts = ["uu"]
game = { rows = ["U", "D"], cols = ["L", "R"], payoffs = [["1, 1", "0, 0"], ["0, 0", "2, 2"]] }"""


@pytest.mark.parametrize(
    ("body", "part", "fitting", "other"),
    [
        (problem(FIRMS), "equilibrium", "output:", "profits"),
        (problem(FIRMS), "profits", "profits", "price"),
        (problem(AUCTION), "price", "price", "surplus"),
        (problem(AUCTION), "surplus", "surplus", "price"),
        (problem(STORY, 'prompt = "What price does she pay?"\nnumber = "a"'), "uu", "price", "profit"),
    ],
    ids=["quantities", "profits", "price", "surplus", "story"],
)
def test_only_a_fitting_label_is_marked_automatically(body, part, fitting, other):
    issue = Issue(body)
    key = issue.question(part).model_answer.replace("q1 = ", "").replace("q2 = ", "")
    statuses = [issue.marks(**{part: f"{label} {key}"})[part].status for label in (fitting, other)]
    assert statuses == ["correct", "unreadable"]
