"""Kuhn poker: the payoff of given strategies, best responses, exploitability and a step of regret matching."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from itertools import permutations, product
from math import lcm

from generator import settings
from generator.planting.odds import as_planted
from generator.planting.pieces import first_found
from generator.problems.problem import Shortcuts
from generator.problems.released import Family
from generator.problems.style import Style
from generator.prose.pieces import table
from generator.settings import setting
from generator.stream import Stream
from grader.issued.prose import TableFigure
from grader.judges import AnyQuestion
from grader.judges.blanks import named_numbers
from grader.judges.follow_through import Link
from grader.judges.general import Value
from grader.judges.picks import Selections
from inputs.errors import InputError
from inputs.phrasing import listed, quoted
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
_MONEY = ("chip", "chips", "expected", "average", "ev", "per", "hand", "player", "wins", "earns")


class Probabilities(tuple[Exact, ...]):
    def __str__(self) -> str:
        return " ".join(map(str, self))

    @property
    def behaviour(self) -> Behaviour:
        return tuple(map(Plan, self[: len(self) // 2], self[len(self) // 2 :]))


def probabilities(value: object) -> Probabilities:
    pieces = re.split(r"[\s,;]+", str(value)[:1000].strip())
    if len(pieces) not in range(2 * FEWEST_CARDS, 2 * len(CARDS) + 1, 2):
        raise InputError(
            f"{quoted(value)} will not do. For {FEWEST_CARDS} to {len(CARDS)} cards, write the probability of betting "
            'with each, lowest first, and then that of calling with each, as in "1/3 0 1; 0 2/3 1".'
        )
    found = Probabilities(map(settings.share, pieces))
    if lcm(*(each.denominator for each in found)) > FINEST:
        raise InputError(f"{quoted(value)} is too fine. Use fractions with a common denominator of at most {FINEST}.")
    return found


@dataclass(frozen=True)
class Options:
    cards: int = setting(3, settings.whole(FEWEST_CARDS, len(CARDS)), "The number of cards in the pack")
    ante: int = setting(1, settings.whole(1, 3), "The chips that each player puts in at the start")
    bet: int = setting(1, settings.whole(1, 4), "The chips in a bet")
    mixed: int = setting(2, settings.whole(1, 4), "How many of each player's probabilities are neither 0 nor 1")
    denominator: int = setting(4, settings.whole(2, 6), "Probabilities are multiples of one over this")
    responder: str = setting("first", settings.one_of(*ROLES), "Whose best response is asked for")
    ties: bool = setting(False, settings.flag, "Whether that player has several best responses")
    first: Probabilities | None = setting(
        None, probabilities, 'Your own first player: bets with each card, then calls, such as "1/3 0 1; 0 2/3 1"'
    )
    second: Probabilities | None = setting(
        None, probabilities, 'Your own second player, in the same way, such as "1/3 0 1; 0 1/3 1"'
    )


@dataclass(frozen=True)
class Update:
    """Round 1 left the `earlier` regrets at a decision, and they lead to what is played there in round 2."""

    decision: Decision
    earlier: Pair


@dataclass(frozen=True)
class Hand:
    game: Poker
    responder: int
    update: Update | None

    @property
    def names(self) -> list[str]:
        return list(CARDS)[-len(self.game.cards) :]


def check(options: Options) -> None:
    if (options.first is None) != (options.second is None):
        raise InputError(f"{'second' if options.first else 'first'}: give both players' strategies, or neither.")
    if len(options.first or ()) != len(options.second or ()):
        raise InputError("second: it is for another number of cards than first. Give as many probabilities in each.")


def _behaviour(options: Options, stream: Stream) -> Behaviour:
    mixes = [Fraction(stream.between(1, options.denominator - 1), options.denominator) for _ in range(options.mixed)]
    pure = [stream.below(2) for _ in range(2 * options.cards - options.mixed)]
    return Probabilities(stream.shuffled([*mixes, *pure])).behaviour


def _ties_fit(options: Options, best: tuple[tuple[str, ...], ...]) -> bool:
    return sum(len(plans) > 1 for plans in best) == options.ties


def _opponent(options: Options, responder: int, stream: Stream) -> Behaviour:
    """Of the best responses that a sample of strategies have, each is as likely as another, however rare it is."""

    def attempt() -> Behaviour | None:
        by_response = {}
        for _ in range(_SAMPLE):
            behaviour = _behaviour(options, stream)
            by_response[Poker(options.ante, options.bet, (behaviour, behaviour)).best_plans(responder)] = behaviour
        fitting = [behaviour for best, behaviour in by_response.items() if _ties_fit(options, best)]
        return stream.choice(fitting) if fitting else None

    return first_found(attempt)


def _is_obvious(game: Poker, decision: Decision) -> bool:
    """One action is never worse, whatever the opponent does, so its regret cannot have been negative."""
    player, card, faces_bet = decision
    return card in (0, game.cards[-1]) if faces_bet else (player, card) == (SECOND, game.cards[-1])


def _update(game: Poker, stream: Stream) -> Update | None:
    """The action that is not played has a negative total, which this round's regret more than makes up."""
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


def plant(options: Options, stream: Stream) -> Hand:
    responder = ROLES.index(options.responder)
    if options.first and options.second:
        strategies = options.first.behaviour, options.second.behaviour
        return Hand(Poker(options.ante, options.bet, strategies), responder, None)

    def attempt() -> Hand | None:
        opponent = _opponent(options, responder, stream)
        for _ in range(_SAMPLE):
            own = _behaviour(options, stream)
            game = Poker(options.ante, options.bet, (own, opponent) if responder == FIRST else (opponent, own))
            if _is_telling(options, hand := Hand(game, responder, _update(game, stream))):
                return hand
        return None

    return first_found(attempt)


def _are_apart(one: Exact, other: Exact) -> bool:
    """So far that no decimal with two places is accepted for both."""
    return abs(Fraction(one - other)) >= Fraction(1, 50)


def _is_telling(options: Options, hand: Hand) -> bool:
    """The arithmetic is light, and neither a mistake nor an even guess comes within rounding of a key."""
    if not hand.update or (hand.game.payoff() * len(hand.game.deals)).denominator > options.denominator**2:
        return False
    steps = _matching(hand, hand.update).values()
    if any(step.key == Fraction(1, 2) for step in steps):
        return False
    asked = (*steps, _payoff(hand), _exploitability(hand))
    if not all(_are_apart(question.key, slip) for question in asked for _, slip in question.slips):
        return False
    values = (each(hand.game, hand.update.decision) for each in (Poker.counterfactual_values, _conditional_values))
    return any(map(_are_apart, *values))


def confirms(options: Options, hand: Hand) -> bool:
    game = hand.game
    if options.first and options.second:
        return game.strategies == (options.first.behaviour, options.second.behaviour)
    if not hand.update or matched(hand.update.earlier) != game.probability(hand.update.decision):
        return False
    plain, plus = (question.key for question in _matching(hand, hand.update).values())
    return _are_apart(plain, plus) and _ties_fit(options, game.best_plans(hand.responder))


def shortcuts(hand: Hand) -> Shortcuts:
    best = hand.game.best_plans(hand.responder)
    lowest, middle, highest = _HONEST_PLANS[hand.responder]
    honest = [lowest, *[middle] * (len(best) - 2), highest]
    return {"response": {"bet only with the best card": all(map(tuple.__contains__, best, honest))}}


def _payoff(hand: Hand) -> Value:
    game, key = hand.game, hand.game.payoff()
    (card, other), names = game.deals[0], hand.names
    return Value(
        signed=True,
        key=key,
        hint=f"Take the {len(game.deals)} deals one at a time, starting with {names[card]} against {names[other]}. A "
        f"showdown moves {game.ante} without a bet and {game.ante + game.bet} with one, and a fold moves {game.ante}.",
        words=(*_MONEY, "first"),
        slips=(
            ("poker-deals-not-averaged", key * len(game.deals)),
            ("poker-card-dealt-twice", simplest(Fraction(key * len(game.deals), len(game.cards) ** 2))),
        ),
    )


def _plan_spellings(player: int) -> dict[str, tuple[str, ...]]:
    def joined(pairs: Iterable[Iterable[str]]) -> tuple[str, ...]:
        joints = (" ", "/", " / ", ",", ", ", " and ", " then ", ", then ", " and then ")
        return tuple(joint.join(pair) for pair in pairs for joint in joints)

    if player == SECOND:
        return {name: joined(permutations(name.split("/"))) for name in PURE_PLANS[SECOND]}
    # After a bet of one's own, the choice between calling and folding is never reached.
    unreached = joined([("bet", "call"), ("bet", "fold")])
    return {name: joined([name.split("-")]) for name in PURE_PLANS[FIRST]} | {"bet": unreached}


def _response(hand: Hand) -> Selections:
    game, names = hand.game, hand.names
    return Selections(
        places=dict.fromkeys(names, tuple(PURE_PLANS[hand.responder])),
        keys=tuple(product(*game.best_plans(hand.responder))),
        hints=tuple(
            f"With {names[card]}, another plan earns more. Add up what each earns against "
            f"{listed(names[other] for other in game.others(card))}."
            for card in game.cards
        ),
        spellings={name: (CARDS[name],) for name in names} | _plan_spellings(hand.responder),
        words=("with", "holding", "card"),
    )


def _response_payoff(hand: Hand) -> Value:
    game, player = hand.game, hand.responder
    return Value(
        signed=True,
        key=game.response_payoff(player),
        hint=f"Find one best plan for each of {listed(hand.names)}, without seeing the other card. Average what those "
        f"earn for the {ROLES[player]} player over the {len(game.deals)} deals.",
        words=(*_MONEY, ROLES[player]),
    )


def _exploitability(hand: Hand) -> Value:
    key, half = hand.game.exploitability(), Fraction(1, 2)
    other = hand.game.response_payoff(1 - hand.responder)
    return Value(
        signed=True,
        key=key,
        hint=f"Find what each player's best response earns for that player, over the {len(hand.game.deals)} deals. "
        "Then take the mean of the two.",
        words=(*_MONEY, "exploitability"),
        slips=(("exploitability-not-halved", 2 * key),),
        follows=(Link("linear", ("response_payoff",), (simplest(half * other), half)),),
    )


def _conditional_values(game: Poker, decision: Decision) -> Pair:
    reached = game.over_deals(term.reach for term in game.terms(decision))
    bold, meek = (simplest(Fraction(value, reached)) for value in game.counterfactual_values(decision))
    return bold, meek


def _matching(hand: Hand, update: Update) -> dict[str, Value]:
    game, decision = hand.game, update.decision
    latest, conditional = (
        regrets(values, game.probability(decision))
        for values in (game.counterfactual_values(decision), _conditional_values(game, decision))
    )

    def question(plus: bool, mistake: str) -> Value:
        def after(rounds: Iterable[Pair], plus: bool = plus) -> Exact:
            return matched(total_regrets(rounds, plus=plus))

        return Value(
            key=after([update.earlier, latest]),
            is_share=True,
            hint=f"Find the regrets for {listed(decision.actions)} with {hand.names[decision.card]} in round 2, and "
            f"add them to the totals that {'CFR+' if plus else 'plain regret matching'} keeps from round 1.",
            words=("probability", "chance", "p", "with", "of", decision.actions[0], f"{decision.actions[0]}s"),
            slips=(
                (mistake, after([update.earlier, latest], not plus)),
                ("earlier-regrets-forgotten", after([latest])),
                ("counterfactual-made-conditional", after([update.earlier, conditional])),
            ),
        )

    return {"matching": question(False, "plain-regret-reset"), "cfr_plus": question(True, "cfr-plus-not-reset")}


def questions(hand: Hand, style: Style) -> dict[str, AnyQuestion]:
    asked: dict[str, AnyQuestion] = {
        "payoff": _payoff(hand),
        "response": _response(hand),
        "response_payoff": _response_payoff(hand),
        "exploitability": _exploitability(hand),
    }
    if not hand.update:
        return asked
    game, decision = hand.game, hand.update.decision
    others = listed(hand.names[other] for other in game.others(decision.card))
    asked["values"] = named_numbers(
        dict(zip(decision.actions, game.counterfactual_values(decision), strict=True)),
        [f"add a term for each of {others}, with 1/{len(game.deals)} as the chance of the deal."] * 2,
        [("counterfactual-made-conditional", _conditional_values(game, decision))],
        (*_MONEY, "counterfactual", "worth"),
    )
    return asked | _matching(hand, hand.update)


def _strategy_table(hand: Hand) -> TableFigure:
    first, second = hand.game.strategies
    return table(
        [
            ["Card held", *hand.names],
            ["First player bets", *(plan.bets for plan in first)],
            ["First player calls", *(plan.calls for plan in first)],
            ["Second player bets", *(plan.bets for plan in second)],
            ["Second player calls", *(plan.calls for plan in second)],
        ]
    )


def _plan_table(hand: Hand, player: int) -> TableFigure:
    game, best = hand.game, hand.game.best_plans(player)
    lines = list(product(game.cards, PURE_PLANS[player]))
    rows = [
        [
            f"{hand.names[card]}: {name}",
            *(
                "" if other == card else game.deal_payoff(player, card, other, PURE_PLANS[player][name])
                for other in game.cards
            ),
            game.plan_totals(player, card)[name],
        ]
        for card, name in lines
    ]
    marked = [(row, len(game.cards) + 1) for row, (card, name) in enumerate(lines, 1) if name in best[card]]
    return table([["Against", *hand.names, "Total"], *rows], marked)


def _best_response(hand: Hand, player: int) -> dict[str, object]:
    game, plans = hand.game, PURE_PLANS[player]
    entries = ((*deal, name, game.endings(player, *deal, plans[name])) for deal in game.deals for name in plans)
    return {
        "table": _plan_table(hand, player),
        "example": max(entries, key=lambda entry: len(entry[-1])),
        "plans": game.best_plans(player),
        "totals": [max(game.plan_totals(player, card).values()) for card in game.cards],
        "payoff": game.response_payoff(player),
    }


def working(hand: Hand, style: Style) -> dict[str, object]:
    game = hand.game
    found: dict[str, object] = {
        "poker": game,
        "names": hand.names,
        "roles": ROLES,
        "responder": hand.responder,
        "strategies": _strategy_table(hand),
        "responses": [_best_response(hand, player) for player in (FIRST, SECOND)],
    }
    if not hand.update:
        return found
    decision, earlier = hand.update.decision, hand.update.earlier
    values = game.counterfactual_values(decision)
    latest = regrets(values, game.probability(decision))
    totals = [total_regrets([earlier, latest], plus=plus) for plus in (False, True)]
    return found | {
        "decision": decision,
        "values": values,
        "earlier": earlier,
        "latest": latest,
        "updates": [
            {"kept": total_regrets([earlier], plus=bool(plus)), "totals": each, "next": matched(each)}
            for plus, each in enumerate(totals)
        ],
    }


def export(hand: Hand) -> dict[str, object]:
    game = hand.game
    fields: dict[str, object] = {"cards": hand.names, "ante": game.ante, "bet": game.bet}
    for role, plans in zip(ROLES, game.strategies, strict=True):
        fields[role] = {"bets": [str(plan.bets) for plan in plans], "calls": [str(plan.calls) for plan in plans]}
    fields["responder"] = ROLES[hand.responder]
    if hand.update:
        decision = hand.update.decision
        fields["update"] = {
            "player": ROLES[decision.player],
            "card": hand.names[decision.card],
            "earlier_regrets": dict(zip(decision.actions, map(str, hand.update.earlier), strict=True)),
        }
    return {"game": fields}


FAMILY = Family(
    name="poker",
    summary="Expected payoff, best response, exploitability and regret matching in Kuhn poker",
    title="Kuhn poker",
    order=10,
    defaults=Options(),
    drawn=Hand,
    parts={
        "payoff": "The first player's expected payoff",
        "response": "Any best response to the other player's strategy",
        "response_payoff": "What a best response earns",
        "exploitability": "The mean of what the two best responses earn",
        "values": "The counterfactual values at one information set; needs drawn strategies",
        "matching": "The next strategy there by plain regret matching; needs drawn strategies",
        "cfr_plus": "The next strategy there by CFR+; needs drawn strategies",
    },
    default_parts=("payoff", "response", "response_payoff"),
    levels={
        "easy": {"mixed": 1, "denominator": 2, "parts": ["payoff", "response"]},
        "medium": {
            "responder": ["first", "second"],
            "ties": [False, False, True],
            "parts": ["response", "response_payoff", "exploitability"],
        },
        "hard": {"cards": 4, "bet": [1, 2], "mixed": 3, "parts": ["response", "values", "matching", "cfr_plus"]},
    },
    mistakes={
        "poker-deals-not-averaged": "Adding up the deals without weighting them. Divide by the number of deals.",
        "poker-card-dealt-twice": "Counting deals in which both players hold the same card. The pack has one of each.",
        "exploitability-not-halved": "Adding what the two best responses earn, and stopping there. Take their mean.",
        "counterfactual-made-conditional": "Dividing by the chance of reaching the information set. Counterfactual "
        "values keep that chance as a weight.",
        "earlier-regrets-forgotten": "Matching the regrets of the last round alone. Use the totals over all rounds.",
        "plain-regret-reset": "Resetting a negative total to 0. Plain regret matching carries it into the next round.",
        "cfr-plus-not-reset": "Carrying a negative total into the next round. CFR+ resets it to 0 after every round.",
    },
    check=check,
    plant=plant,
    confirms=confirms,
    is_fixed=lambda options: options.first is not None,
    shortcuts=shortcuts,
    outcomes=as_planted,
    difficulty=lambda hand: {
        "deals": len(hand.game.deals),
        "mixed choices": sum(0 < x < 1 for plans in hand.game.strategies for plan in plans for x in plan),
    },
    questions=questions,
    working=working,
    read=None,
    export=export,
)
