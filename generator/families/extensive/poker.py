"""Kuhn poker: the payoff of given strategies, best responses, exploitability and a step of regret matching."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import permutations, product
from math import lcm

from generator import api
from generator.api import InputError, Problem, Stream, answer_to, first_found, number, part, setting, table
from generator.planting.odds import are_apart
from generator.problems.course_words import with_words_of
from generator.problems.questions import owned_by
from generator.settings import Spaced, game_setting, share
from grader.judges.general import Value
from grader.judges.picks import Selections
from inputs.phrasing import quoted
from solver.exact import Exact, simplest
from solver.extensive.poker import (
    FIRST,
    PURE_PLANS,
    SECOND,
    Behaviour,
    Decision,
    Pair,
    Plan,
    Poker,
    matched,
    regrets,
    total_regrets,
)

CARDS = {"9": "nine", "10": "ten", "J": "jack", "Q": "queen", "K": "king"}
ROLES = ("first", "second")
FEWEST_CARDS, FINEST = 3, 100

_SAMPLE = 40
# The earlier regrets are whole numbers of a unit that goes into this round's regret at least so often.
_FEWEST_UNITS = 4
_HONEST_PLANS = (("check-fold", "check-call", "bet"), ("fold/check", "call/check", "call/bet"))
_MONEY = "chip chips expected average ev per hand player wins earns"


class Probabilities(Spaced[Exact]):
    @property
    def behaviour(self) -> Behaviour:
        return tuple(map(Plan, self[: len(self) // 2], self[len(self) // 2 :]))


def probabilities(value: object) -> Probabilities:
    pieces = re.split(r"[\s,;]+", str(value)[:1000].strip())
    if len(pieces) not in range(2 * FEWEST_CARDS, 2 * len(CARDS) + 1, 2):
        raise InputError(
            f"{quoted(value)} is not valid. For {FEWEST_CARDS} to {len(CARDS)} cards, write the probability of betting "
            'with each, lowest first, and then that of calling with each, as in "1/3 0 1; 0 2/3 1".'
        )
    found = Probabilities(map(share, pieces))
    if lcm(*(each.denominator for each in found)) > FINEST:
        raise InputError(f"{quoted(value)} is too fine. Use fractions with a common denominator of at most {FINEST}.")
    return found


class Options(api.Settings):
    cards: int = setting(3, api.whole(FEWEST_CARDS, len(CARDS)), "The number of cards in the pack")
    ante: int = setting(1, api.whole(1, 3), "The amount that each player puts in at the start")
    bet: int = setting(1, api.whole(1, 4), "The size of a bet")
    mixed: int = setting(2, api.whole(1, 4), "How many of each player's probabilities are neither 0 nor 1")
    denominator: int = setting(4, api.whole(2, 6), "Probabilities are multiples of one over this")
    responder: str = setting("first", api.one_of(*ROLES), "Whose best response is asked for")
    ties: bool = setting(False, api.flag, "Whether that player has several best responses")
    first: Probabilities | None = game_setting(
        probabilities, 'Your own first player: bets with each card, then calls, such as "1/3 0 1; 0 2/3 1"'
    )
    second: Probabilities | None = setting(
        None, probabilities, 'Your own second player, in the same way, such as "1/3 0 1; 0 1/3 1"'
    )

    def check(self) -> None:
        if (self.first is None) != (self.second is None):
            raise InputError(f"{'second' if self.first else 'first'}: give both players' strategies, or neither.")
        if len(self.first or ()) != len(self.second or ()):
            raise InputError(
                "second: it is for another number of cards than first. Give as many probabilities in each."
            )


@dataclass(frozen=True)
class Update:
    """Round 1 left the `earlier` regrets at a decision, and they lead to what is played there in round 2."""

    decision: Decision
    earlier: Pair


def _behaviour(options: Options, stream: Stream) -> Behaviour:
    mixes = [Fraction(stream.between(1, options.denominator - 1), options.denominator) for _ in range(options.mixed)]
    pure = [stream.below(2) for _ in range(2 * options.cards - options.mixed)]
    return Probabilities(stream.shuffled([*mixes, *pure])).behaviour


def _ties_fit(options: Options, best: tuple[tuple[str, ...], ...]) -> bool:
    return sum(len(plans) > 1 for plans in best) == options.ties


def _opponent(options: Options, responder: int, stream: Stream) -> Behaviour:
    """Draw a strategy so that each best response in a sample is as likely as another, however rare it is."""

    def attempt() -> Behaviour | None:
        by_response = {}
        for _ in range(_SAMPLE):
            behaviour = _behaviour(options, stream)
            by_response[Poker(options.ante, options.bet, (behaviour, behaviour)).best_plans(responder)] = behaviour
        fitting = [behaviour for best, behaviour in by_response.items() if _ties_fit(options, best)]
        return stream.choice(fitting) if fitting else None

    return first_found(attempt)


def _is_obvious(game: Poker, decision: Decision) -> bool:
    """Say whether one action is never worse, so that its regret cannot have been negative."""
    player, card, faces_bet = decision
    return card in (0, game.cards[-1]) if faces_bet else (player, card) == (SECOND, game.cards[-1])


def _update(game: Poker, stream: Stream) -> Update | None:
    """Draw a negative total for the action that is not played, which this round's regret more than makes up."""
    for decision in stream.shuffled(map(Decision._make, product((FIRST, SECOND), game.cards, (False, True)))):
        if (probability := game.probability(decision)) not in (0, 1) or _is_obvious(game, decision):
            continue
        gain = max(regrets(game.counterfactual_values(decision), probability))
        is_mixed = any(x.denominator > 1 for term in game.terms(decision) for x in (term.reach, *term.payoffs))
        if gain and is_mixed:
            unit = Fraction(1, lcm(gain.denominator, len(game.deals)))
            while gain < _FEWEST_UNITS * unit:
                unit /= 2
            debt = simplest(unit * stream.between(1, int(gain / unit) - 1))
            credit = simplest(unit * stream.between(1, int(gain / unit)))
            # Two regrets differ by as much as the two counterfactual values did.
            if credit + debt <= game.largest_lead(decision, 0 if probability else 1):
                return Update(decision, (credit, -debt) if probability else (-debt, credit))
    return None


def _plan_spellings(player: int) -> dict[str, tuple[str, ...]]:
    def joined(pairs: Iterable[Iterable[str]]) -> tuple[str, ...]:
        joints = (" ", "/", " / ", ",", ", ", " and ", " then ", ", then ", " and then ")
        return tuple(joint.join(pair) for pair in pairs for joint in joints)

    if player == SECOND:
        return {name: joined(permutations(name.split("/"))) for name in PURE_PLANS[SECOND]}
    # After a bet of one's own, the choice between calling and folding is never reached.
    unreached = joined([("bet", "call"), ("bet", "fold")])
    return {name: joined([name.split("-")]) for name in PURE_PLANS[FIRST]} | {"bet": unreached}


class Hand(Problem):
    name = "poker"
    title = "Kuhn poker"
    summary = "Expected payoff, best response, exploitability and regret matching in Kuhn poker"
    defaults = Options()
    default_parts = ("payoff", "response", "response_payoff")
    levels = {
        "easy": {"mixed": 1, "denominator": 2, "parts": ["payoff", "response"]},
        "medium": {
            "responder": ["first", "second"],
            "ties": [False, False, True],
            "parts": ["response", "response_payoff", "exploitability"],
        },
        "hard": {"cards": 4, "bet": [1, 2], "mixed": 3, "parts": ["response", "values", "matching", "cfr_plus"]},
    }

    game: Poker
    responder: int
    update: Update | None

    @classmethod
    def draw(cls, options: Options, stream: Stream) -> "Hand":
        responder = ROLES.index(options.responder)
        if options.first and options.second:
            strategies = options.first.behaviour, options.second.behaviour
            return cls(Poker(options.ante, options.bet, strategies), responder, None)

        def attempt() -> Hand | None:
            opponent = _opponent(options, responder, stream)
            for _ in range(_SAMPLE):
                own = _behaviour(options, stream)
                game = Poker(options.ante, options.bet, (own, opponent) if responder == FIRST else (opponent, own))
                if (hand := cls(game, responder, _update(game, stream))).is_telling(options):
                    return hand
            return None

        return first_found(attempt)

    def is_telling(self, options: Options) -> bool:
        """Say whether the sums are light, and neither a mistake nor an even guess comes within rounding of a key."""
        game, update = self.game, self.update
        if not update or (game.payoff() * len(game.deals)).denominator > options.denominator**2:
            return False
        if any(step.key == Fraction(1, 2) for step in self._steps.values()):
            return False
        asked = (*self._steps.values(), self.ask_payoff(), self.ask_exploitability())
        if not all(are_apart(question.key, slip) for question in asked for _, slip in question.slips):
            return False
        return any(
            map(are_apart, game.counterfactual_values(update.decision), game.conditional_values(update.decision))
        )

    def fits(self, options: Options) -> bool:
        game = self.game
        if not self.update or matched(self.update.earlier) != game.probability(self.update.decision):
            return False
        plain, plus = (step.key for step in self._steps.values())
        return are_apart(plain, plus) and _ties_fit(options, game.best_plans(self.responder))

    @property
    def names(self) -> list[str]:
        return list(CARDS)[-len(self.game.cards) :]

    @part("The first player's expected payoff")
    def ask_payoff(self) -> Value:
        key = self.game.payoff()
        total = key * len(self.game.deals)
        slips = {"poker-deals-not-averaged": total, "poker-card-dealt-twice": Fraction(total, len(self.names) ** 2)}
        words, owner = self._words("first", self._own_names[FIRST]), owned_by(FIRST, self.style.players_or(ROLES))
        return number(key, slips=slips, words=words, signed=True, owner=owner)

    @property
    def _own_names(self) -> list[str]:
        """The course's name for each player, or "" if it has none."""
        return ["" if name in ROLES else name for name in self.style.players_or(ROLES)]

    def _words(self, own: str, name: str = "") -> str:
        return with_words_of(f"{_MONEY} {own}", self.style.currency, name)

    @part("Any best response to the other player's strategy")
    def ask_response(self) -> api.Question:
        return Selections(
            places=dict.fromkeys(self.names, tuple(PURE_PLANS[self.responder])),
            keys=tuple(product(*self.game.best_plans(self.responder))),
            hints=tuple(self.say("another_plan", name) for name in self.names),
            spellings={name: (CARDS[name],) for name in self.names} | _plan_spellings(self.responder),
            words=("with", "holding", "card"),
        )

    @part("What a best response earns")
    def ask_response_payoff(self) -> api.Question:
        words = self._words(ROLES[self.responder], self._own_names[self.responder])
        owner = owned_by(self.responder, self.style.players_or(ROLES))
        return number(self.game.response_payoff(self.responder), words=words, signed=True, owner=owner)

    @part("The mean of what the two best responses earn")
    def ask_exploitability(self) -> Value:
        key, words = self.game.exploitability(), self._words("exploitability")
        follows = (answer_to("response_payoff") + self.game.response_payoff(1 - self.responder)) * Fraction(1, 2)
        return number(key, slips={"exploitability-not-halved": 2 * key}, follows=follows, words=words, signed=True)

    @part("The counterfactual values at one information set", needs="drawn strategies")
    def ask_values(self) -> api.Question | None:
        if not self.update:
            return None
        decision = self.update.decision
        return api.vector(
            dict(zip(decision.actions, self.game.counterfactual_values(decision), strict=True)),
            slips={"counterfactual-made-conditional": self.game.conditional_values(decision)},
            words=self._words("counterfactual worth"),
        )

    @part("The next strategy there by plain regret matching", needs="drawn strategies")
    def ask_matching(self) -> api.Question | None:
        return self._steps.get("matching")

    @part("The next strategy there by CFR+", needs="drawn strategies")
    def ask_cfr_plus(self) -> api.Question | None:
        return self._steps.get("cfr_plus")

    @cached_property
    def _steps(self) -> dict[str, Value]:
        """The two questions on the next strategy, by part."""
        if not self.update:
            return {}
        game, decision, earlier = self.game, self.update.decision, self.update.earlier
        latest, conditional = (
            regrets(values, game.probability(decision))
            for values in (game.counterfactual_values(decision), game.conditional_values(decision))
        )
        words = f"probability chance p with of {decision.actions[0]} {decision.actions[0]}s"

        def step(plus: bool, other_rule: str) -> Value:
            slips = {
                other_rule: matched(total_regrets([earlier, latest], plus=not plus)),
                "earlier-regrets-forgotten": matched(latest),
                "counterfactual-made-conditional": matched(total_regrets([earlier, conditional], plus=plus)),
            }
            return number(matched(total_regrets([earlier, latest], plus=plus)), slips=slips, words=words, is_share=True)

        return {"matching": step(False, "plain-regret-reset"), "cfr_plus": step(True, "cfr-plus-not-reset")}

    def shortcuts(self) -> api.Shortcuts:
        best = self.game.best_plans(self.responder)
        lowest, middle, highest = _HONEST_PLANS[self.responder]
        honest = [lowest, *[middle] * (len(best) - 2), highest]
        return {"response": {"bet only with the best card": all(map(tuple.__contains__, best, honest))}}

    def difficulty(self) -> dict[str, int]:
        mixed = sum(0 < x < 1 for plans in self.game.strategies for plan in plans for x in plan)
        return {"deals": len(self.game.deals), "mixed choices": mixed}

    def working(self) -> dict[str, object]:
        game = self.game
        rows: list[list[object]] = [["Card held", *self.names]]
        for role, name, plans in zip(ROLES, self._own_names, game.strategies, strict=True):
            who = f"{name} ({role} player)" if name else f"{role.capitalize()} player"
            rows += [[f"{who} bets", *(plan.bets for plan in plans)], [f"{who} calls", *(plan.calls for plan in plans)]]
        payoffs = {deal: game.deal_payoff(FIRST, *deal) for deal in game.deals}
        return (_update_working(game, self.update) if self.update else {}) | {
            "poker": game,
            "roles": ROLES,
            "mean_of": lambda endings: sum(each.chance * each.payoff for each in endings),
            "strategies": table(rows),
            "deal_chance": game.over_deals([1]),
            "deals": [(*deal, game.endings(FIRST, *deal), payoff) for deal, payoff in payoffs.items()],
            "total": sum(payoffs.values()),
            "expected": game.over_deals(payoffs.values()),
            "responses": [self._best_response(player) for player in (FIRST, SECOND)],
        }

    @property
    def exploitability(self) -> Exact:
        return self.game.exploitability()

    def _best_response(self, player: int) -> dict[str, object]:
        game, plans, best = self.game, PURE_PLANS[player], self.game.best_plans(player)
        totals = [game.plan_totals(player, card) for card in game.cards]
        rows: list[list[object]] = [["Against", *self.names, "Total"]]
        marked = []
        for card, (name, plan) in product(game.cards, plans.items()):
            if name in best[card]:
                marked.append((len(rows), len(game.cards) + 1))
            payoffs = ("" if other == card else game.deal_payoff(player, card, other, plan) for other in game.cards)
            rows.append([f"{self.names[card]}: {name}", *payoffs, totals[card][name]])
        entries = ((*deal, name, game.endings(player, *deal, plans[name])) for deal in game.deals for name in plans)
        return {
            "table": table(rows, marked),
            "example": max(entries, key=lambda entry: len(entry[-1])),
            "plans": best,
            "totals": [max(by_plan.values()) for by_plan in totals],
            "payoff": game.response_payoff(player),
        }

    def export(self) -> dict[str, object]:
        game = self.game
        fields: dict[str, object] = {"cards": self.names, "ante": game.ante, "bet": game.bet}
        for role, plans in zip(ROLES, game.strategies, strict=True):
            fields[role] = {"bets": [str(plan.bets) for plan in plans], "calls": [str(plan.calls) for plan in plans]}
        fields["responder"] = ROLES[self.responder]
        if self.update:
            decision = self.update.decision
            fields["update"] = {
                "player": ROLES[decision.player],
                "card": self.names[decision.card],
                "earlier_regrets": dict(zip(decision.actions, map(str, self.update.earlier), strict=True)),
            }
        return {"game": fields}


def _update_working(game: Poker, update: Update) -> dict[str, object]:
    decision, earlier = update.decision, update.earlier
    values = game.counterfactual_values(decision)
    latest = regrets(values, game.probability(decision))
    totals = {plus: total_regrets([earlier, latest], plus=plus) for plus in (False, True)}
    return {
        "decision": decision,
        "terms": game.terms(decision),
        "played": 0 if game.probability(decision) else 1,
        "values": values,
        "earlier": earlier,
        "latest": latest,
        "updates": [
            {"kept": total_regrets([earlier], plus=plus), "totals": each, "next": matched(each)}
            for plus, each in totals.items()
        ],
    }
