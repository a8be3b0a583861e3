"""Kuhn poker with any number of cards, and behaviour strategies for it.

Each player pays the ante and is dealt a different card. The first player checks or bets. After a check, the second
checks or bets. A player who faces a bet calls or folds. Unless someone folds, the higher card wins. Payoffs are net.

So a player has two information sets for each card: whether to bet, and whether to call. What is done with one card has
no bearing on the payoff with another, so a best response is any best plan for each card. Exploitability is the mean of
the two players' best-response payoffs.

An action's counterfactual value sums, over the other's cards, the chance of the deal times the chance that the other's
choices lead to the information set times the payoff after the action. Its regret is that value less the value of the
mix played. Regret matching plays in proportion to the positive totals of regret. CFR+ raises each total to at least 0
after every round.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from itertools import permutations
from typing import NamedTuple

from solver.exact import Exact, simplest

FIRST, SECOND = 0, 1


class Plan(NamedTuple):
    """With one card, the probability of betting where nobody has bet, and that of calling a bet."""

    bets: Exact
    calls: Exact


Behaviour = tuple[Plan, ...]
# For betting and checking, or else for calling and folding.
Pair = tuple[Exact, Exact]

# A first player who bets never faces a bet, so has one plan fewer.
PURE_PLANS = (
    {"bet": Plan(1, 0), "check-call": Plan(0, 1), "check-fold": Plan(0, 0)},
    {"call/bet": Plan(1, 1), "call/check": Plan(0, 1), "fold/bet": Plan(1, 0), "fold/check": Plan(0, 0)},
)


class Ending(NamedTuple):
    actions: str
    chance: Exact
    payoff: int


class Decision(NamedTuple):
    """An information set."""

    player: int
    card: int
    faces_bet: bool

    @property
    def actions(self) -> tuple[str, str]:
        return ("call", "fold") if self.faces_bet else ("bet", "check")


class Term(NamedTuple):
    """Against one card: the chance that its holder's choices lead to a decision, and what each action then pays."""

    other: int
    reach: Exact
    payoffs: Pair


@dataclass(frozen=True)
class Poker:
    """Cards are numbered from the lowest."""

    ante: int
    bet: int
    strategies: tuple[Behaviour, Behaviour]

    @property
    def cards(self) -> range:
        return range(len(self.strategies[FIRST]))

    @property
    def deals(self) -> list[tuple[int, int]]:
        return list(permutations(self.cards, 2))

    @property
    def stake(self) -> int:
        """What each player has put in once a bet is called."""
        return self.ante + self.bet

    def others(self, card: int) -> list[int]:
        return [other for other in self.cards if other != card]

    def over_deals(self, amounts: Iterable[Exact]) -> Exact:
        return simplest(Fraction(sum(amounts), len(self.deals)))

    def endings(
        self, player: int, card: int, other: int, plan: Plan | None = None, against: Plan | None = None
    ) -> list[Ending]:
        """List the ways that a deal can end, with `player`'s payoffs. `plan` and `against` replace the two plans."""
        own, opposing = plan or self.strategies[player][card], against or self.strategies[1 - player][other]
        first, second = (own, opposing) if player == FIRST else (opposing, own)
        showdown, second_folds = 1 if card > other else -1, self.ante if player == FIRST else -self.ante
        checks, called = 1 - first.bets, showdown * self.stake
        every = (
            ("bet, call", first.bets * second.calls, called),
            ("bet, fold", first.bets * (1 - second.calls), second_folds),
            ("check, check", checks * (1 - second.bets), showdown * self.ante),
            ("check, bet, call", checks * second.bets * first.calls, called),
            ("check, bet, fold", checks * second.bets * (1 - first.calls), -second_folds),
        )
        return [Ending(*ending) for ending in every if ending[1]]

    def deal_payoff(self, player: int, card: int, other: int, plan: Plan | None = None) -> Exact:
        return sum(ending.chance * ending.payoff for ending in self.endings(player, card, other, plan))

    def payoff(self) -> Exact:
        """Give the first player's expected payoff."""
        return self.over_deals(self.deal_payoff(FIRST, *deal) for deal in self.deals)

    def plan_totals(self, player: int, card: int) -> dict[str, Exact]:
        """What each pure plan earns with `card`, summed over the other's cards."""
        return {
            name: sum(self.deal_payoff(player, card, other, plan) for other in self.others(card))
            for name, plan in PURE_PLANS[player].items()
        }

    def best_plans(self, player: int) -> tuple[tuple[str, ...], ...]:
        """List the best pure plans with each card."""
        by_card = (self.plan_totals(player, card) for card in self.cards)
        return tuple(tuple(name for name in totals if totals[name] == max(totals.values())) for totals in by_card)

    def response_payoff(self, player: int) -> Exact:
        return self.over_deals(max(self.plan_totals(player, card).values()) for card in self.cards)

    def exploitability(self) -> Exact:
        return simplest(Fraction(self.response_payoff(FIRST) + self.response_payoff(SECOND), 2))

    def probability(self, decision: Decision) -> Exact:
        """Give the probability of betting or calling at the decision."""
        plan = self.strategies[decision.player][decision.card]
        return plan.calls if decision.faces_bet else plan.bets

    def terms(self, decision: Decision) -> list[Term]:
        return [self._term(decision, other) for other in self.others(decision.card)]

    def _term(self, decision: Decision, other: int) -> Term:
        player, card, faces_bet = decision
        opposing, showdown = self.strategies[1 - player][other], 1 if card > other else -1
        called = showdown * self.stake
        if faces_bet:
            return Term(other, opposing.bets, (called, -self.ante))
        betting = opposing.calls * called + (1 - opposing.calls) * self.ante
        if player == SECOND:
            return Term(other, 1 - opposing.bets, (betting, showdown * self.ante))
        return Term(
            other, 1, (betting, self.deal_payoff(FIRST, card, other, self.strategies[FIRST][card]._replace(bets=0)))
        )

    def endings_after(self, decision: Decision, other: int) -> list[list[Ending]]:
        """List the ways that a deal can end after each action, once the decision has been reached."""
        player, card, faces_bet = decision
        own, opposing = self.strategies[player][card], self.strategies[1 - player][other]
        if faces_bet or player == SECOND:
            opposing = opposing._replace(bets=int(faces_bet))
        plans = (Plan(0, bold) if faces_bet else own._replace(bets=bold) for bold in (1, 0))
        return [self.endings(player, card, other, plan, opposing) for plan in plans]

    def counterfactual_values(self, decision: Decision) -> Pair:
        terms = self.terms(decision)
        bold, meek = (self.over_deals(term.reach * term.payoffs[action] for term in terms) for action in (0, 1))
        return bold, meek

    def conditional_values(self, decision: Decision) -> Pair:
        """Give what each action is expected to pay, once the decision has been reached."""
        reached = self.over_deals(term.reach for term in self.terms(decision))
        bold, meek = (simplest(Fraction(value, reached)) for value in self.counterfactual_values(decision))
        return bold, meek

    def largest_lead(self, decision: Decision, action: int) -> Exact:
        """The most by which any strategies put that action's counterfactual value above the other's."""

        def lead(own: Plan, opposing: Plan, other: int) -> Exact:
            mine, theirs = (own,) * len(self.cards), (opposing,) * len(self.cards)
            game = Poker(self.ante, self.bet, (mine, theirs) if decision.player == FIRST else (theirs, mine))
            term = game._term(decision, other)
            return term.reach * (term.payoffs[action] - term.payoffs[1 - action])

        plans, others = PURE_PLANS[SECOND].values(), self.others(decision.card)
        return max(self.over_deals(max(lead(own, each, other) for each in plans) for other in others) for own in plans)


def regrets(values: Pair, probability: Exact) -> Pair:
    """Give each action's regret, where the first was played with that probability."""
    played = probability * values[0] + (1 - probability) * values[1]
    return values[0] - played, values[1] - played


def total_regrets(rounds: Iterable[Pair], *, plus: bool) -> Pair:
    totals: Pair = (0, 0)
    for bold, meek in rounds:
        totals = totals[0] + bold, totals[1] + meek
        if plus:
            totals = max(totals[0], 0), max(totals[1], 0)
    return totals


def matched(totals: Pair) -> Exact:
    """The probability that regret matching gives to the first action."""
    bold, meek = max(totals[0], 0), max(totals[1], 0)
    return simplest(Fraction(bold, bold + meek)) if bold + meek else Fraction(1, 2)
