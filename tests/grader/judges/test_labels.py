"""The label of a right number has to fit what its prompt asks for."""

import pytest

from grader.judges.labels import check_labels
from grader.reading.errors import UnreadableError

UTILITY = "What is her expected utility without insurance?"
MORE = "How much more profit does she make when she moves first than when both choose at once?"
PRICE = "The cost rises. What is the price in the equilibrium?"
PREMIUM = "What is the largest premium, in dollars, that she would pay?"
WAGE = "With that bonus, what is the smallest wage at which he takes the job?"
EACH = "What is each household’s payoff?"
MINUTES = "How many minutes does the trip take?"


@pytest.mark.parametrize(
    ("prompt", "fitting", "unfitting"),
    [
        (PRICE, "4 dollars", "4 tonnes"),
        (PRICE, "p = 4", "π = 4"),
        (PRICE, "the price is 4", "her cost is 4"),
        (WAGE, "w = 4", "b = 4"),
        (WAGE, "the lowest wage is 4", "the highest wage is 4"),
        (MINUTES, "4 minutes", "4 drivers"),
        (MINUTES, "4 minutes", "$4"),
        (MINUTES, "it takes 4", "it saves 4"),
        (MORE, "her profit rises by 4", "her profit is 4"),
        (MORE, "it rises by 4", "it rises to 4"),
        (EACH, "4 years", "4 tonnes"),
        (EACH, "each household gets 4", "each household pays 4"),
        (EACH, "u = 4", "x = 4"),
        (EACH, "4 chips", "4 households"),
        (EACH, "it gives 4", "every household gives 4"),
        (MORE, "4 more dollars", "4 more tonnes"),
        (UTILITY, "EU = 4", "w = 4"),
        (PRICE, "each firm sells at 4", "each firm sells 4"),
        ("By how much does the payoff fall?", "4 dollars", "4 tonnes"),
        ("How many dollars does the winner gain?", "the winner gains 4", "the winner pays 4"),
        (PREMIUM, "she pays 4", "she receives 4"),
        ("What is your prize, before the fee?", "4 before the fee", "4 after the fee"),
        ("What is the chance of winning with door D?", "door D: 1/4", "door C: 1/4"),
        ("What is the chance that she shoots left?", "P(L) = 1/4", "P(R) = 1/4"),
        ("What is the chance that nobody calls?", "no one calls: 1/4", "she calls: 1/4"),
        ("What is the smallest discount factor?", "discount rate 1/4", "interest rate 1/4"),
        ("What total does each player get?", "4 each", "4 per round"),
        (PRICE, "the price paid is 4", "the profit in the equilibrium is 4"),
        (EACH, "the payoff is 4", "their total payoff is 4"),
        (MORE, "the difference is 4", "the share on the bridge is 4"),
        ("What is the value of the game?", "Row's expected payoff is 4", "the stable share is 4"),
        ("Which fee makes the number of goats equal to the best number?", "the fee is 4", "the best number is 4"),
        ("Given what has happened, what is her chance?", "the probability of winning is 1/4", "the prize is 1/4"),
    ],
)
def test_a_number_may_not_be_called_something_else(prompt, fitting, unfitting):
    check_labels(fitting, prompt, ("tonnes", "households"))
    with pytest.raises(UnreadableError, match="something other"):
        check_labels(unfitting, prompt, ("tonnes", "households"))
