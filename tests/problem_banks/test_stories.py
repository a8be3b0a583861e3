"""The library's stories, each worked out again from its wording by trying the players' choices.

A model takes the numbers that its story prints. It gives the story's `game`, if it has one, and an answer to each of
its own questions: a number, the words of the right choices, or a rule with the values at which to try it.
"""

from fractions import Fraction as F  # noqa: N817
from inspect import signature
from itertools import product
from math import isqrt, prod
from typing import Any, NamedTuple

import pytest

from generator.stories.library import library
from generator.stream import Stream
from grader.judges.lettered import OneChoice, SeveralChoices
from solver.extensive.trees import Tree
from solver.formulas.evaluation import evaluate, is_true
from solver.formulas.grammar import parse, parse_condition
from tests.built_in import library_problem

DRAWS = 3
CHANCES = [F(n, 60) for n in range(61)]
MODELS = {}


class Where(NamedTuple):
    """The answer is the range of `letter` in which `holds`."""

    letter: str
    values: Any
    holds: Any


class Rule(NamedTuple):
    """The answer is a formula in `letters`."""

    letters: str
    values: Any
    gives: Any


class Solves(NamedTuple):
    """The answer is the number of which `holds` is true."""

    holds: Any


def model(function):
    MODELS[function.__name__.replace("_", "-")] = function
    return function


def halves(low, high):
    return [F(n, 2) for n in range(int(2 * low), int(2 * high) + 1)]


def mean(values):
    values = list(values)
    return F(sum(values), len(values))


def lottery(chance, then, otherwise):
    return chance * then + (1 - chance) * otherwise


def only(values):
    (value,) = set(values)
    return value


def root(square):
    assert isqrt(int(square)) ** 2 == square
    return isqrt(int(square))


def yes_if(holds):
    return "Yes" if holds else "No"


def symmetric(payoff):
    return lambda own, other: (payoff(own, other), payoff(other, own))


def cells(game, rows, cols=None):
    return [game(row, col) for row in rows for col in cols or rows]


def is_nash(game, x, y, rows, cols):
    first, second = game(x, y)
    return all(game(row, y)[0] <= first for row in rows) and all(game(x, col)[1] <= second for col in cols)


def nash(game, rows, cols=None):
    return [(x, y) for x in rows for y in cols or rows if is_nash(game, x, y, rows, cols or rows)]


def reply(game, player, other, choices):
    return max(choices, key=lambda own: game(own, other)[0] if player == 0 else game(other, own)[1])


def settled(game, choices):
    """Take turns at best responses from the middle, and give the equilibria near to where that ends."""
    x = y = choices[len(choices) // 2]
    for _ in range(8):
        y = reply(game, 1, x := reply(game, 0, y, choices), choices)
    near = product(range(max(x - 2, 0), x + 3), range(max(y - 2, 0), y + 3))
    return only(pair for pair in near if is_smooth_nash(game, *pair))


def is_smooth_nash(game, x, y):
    """Where payoffs are concave, it is enough to try a small step each way."""
    step = F(1, 1000)
    return is_nash(game, x, y, [max(x - step, 0), x + step], [max(y - step, 0), y + step])


def indifference(game, player):
    """In a 2x2 game over True and False, give the chance of the other's True that leaves `player` indifferent."""

    def gain(other):
        if player == 0:
            return game(True, other)[0] - game(False, other)[0]
        return game(other, True)[1] - game(other, False)[1]

    return F(gain(False), gain(False) - gain(True))


BOTH = (True, False)


def rolled_back(node):
    """A node is a pair of payoffs, or a list of a player and her options. She takes the first of equal ones."""
    if isinstance(node, tuple):
        return node
    return max(map(rolled_back, node[1:]), key=lambda payoffs: payoffs[node[0]])


def leaves(node):
    return [node] if isinstance(node, tuple) else [leaf for option in node[1:] for leaf in leaves(option)]


def quantities(a, b, first_cost, second_cost):
    return lambda x, y: ((a - b * (x + y) - first_cost) * x, (a - b * (x + y) - second_cost) * y)


@model
def price_war(low, middle, high, cost, loyal, tourists):
    def profit(own, other):
        return (own - cost) * (loyal + (tourists if own < other else F(tourists, 2) if own == other else 0))

    prices = (low, middle, high)
    best = max(profit(price, high) for price in prices)
    return {"game": cells(symmetric(profit), prices), "promise": best - profit(high, high)}


@model
def adverts(market, cost, percent):
    def game(tax):
        def profit(own, other):
            share = 50 if own == other else percent if own else 100 - percent
            return F(market * share, 100) - (cost + tax if own else 0)

        return symmetric(profit)

    ban = next(tax for tax in range(market) if is_nash(game(tax), False, False, BOTH, BOTH))
    return {"game": cells(game(0), BOTH), "ban": ban}


@model
def audit(tax, cost, fine, raised):
    def game(pays, audits, fine=fine):
        paid = tax if pays else tax + fine if audits else 0
        return -paid, paid - (cost if audits else 0)

    return {
        "game": cells(game, BOTH),
        "uncaught": (1 - indifference(game, 1)) * (1 - indifference(game, 0)),
        "higher": indifference(lambda pays, audits: game(pays, audits, raised), 0),
    }


@model
def penalty_kick(left_met, left_free, right_met, right_free, better):
    def game(shoots_left, dives_left, met=left_met):
        scores = (met if dives_left else left_free) if shoots_left else (right_free if dives_left else right_met)
        return scores, -scores

    return {"game": cells(game, BOTH), "practice": indifference(lambda x, y: game(x, y, better), 1)}


@model
def arms_race(peace, cost, gain, loss, caught):
    def payoff(arms, other, sanctions=0):
        bullying = 0 if arms == other else gain if arms else -loss
        return peace + bullying - (cost + caught * sanctions if arms else 0)

    treaty = next(s for s in range(200) if all(payoff(False, x) >= payoff(True, x, s) for x in BOTH))
    return {"game": cells(symmetric(payoff), BOTH), "treaty": treaty}


@model
def chicken(a, b, a_loss, b_loss):
    def game(x, y):
        return (-a_loss, -b_loss) if x and y else (a if x else 0, b if y else 0)

    p, q = indifference(game, 1), indifference(game, 0)
    return {"game": cells(game, BOTH), "clash": lottery(p, 1 - q, q)}


@model
def stag_hunt(canal, well, alone, belief):
    return {
        "game": cells(symmetric(lambda own, other: (canal if other else alone) if own else well), BOTH),
        "trust": Where("p", CHANCES, lambda p: lottery(p, canal, alone) >= well),
        "doubt": "Canal" if lottery(F(belief, 100), canal, alone) > well else "Well",
    }


@model
def hawk_dove(V, C, D, percent):  # noqa: N803
    def payoff(own, other):
        if own != other:
            return V if own else 0
        return mean([V, -C] if own else [V - D, -D])

    hawk, dove = (lottery(F(percent, 100), payoff(own, True), payoff(own, False)) for own in BOTH)
    return {"game": cells(symmetric(payoff), BOTH), "hawk": hawk, "spread": "rises" if hawk > dove else "falls"}


@model
def standards_war(a, v, apart, a_cost, v_cost):
    def game(amp_round, volt_round):
        amp, volt = (a, v) if amp_round == volt_round else (apart, apart)
        return amp - (0 if amp_round else a_cost), volt - (v_cost if volt_round else 0)

    new, old = game(True, True), game(False, False)
    payment = Where("m", halves(0, 30), lambda m: new[0] - m > old[0] and new[1] + m > old[1])
    return {"game": cells(game, BOTH), "payment": payment}


@model
def sealed_bids(m, c, b1, step):
    def game(x, y, pay_own=True):
        wins = 1 if x > y else F(1, 2) if x == y else 0
        return wins * (m - (x if pay_own else y)), (1 - wins) * (c - (y if pay_own else x))

    bids = [b1 + n * step for n in range(5)]
    return {"game": cells(game, bids, bids[:4]), "second": max(game(m, c, pay_own=False))}


@model
def weak_link(pay1, pay2, pay3, w2, w3, d2, d3):
    def game(x, y):
        pay = (pay1, pay2, pay3)[min(x, y)]
        return pay - (0, w2, w3)[x], pay - (0, d2, d3)[y]

    risk = Solves(lambda p: len({lottery(p, game(x, 0)[0], game(x, 1)[0]) for x in (0, 1)}) == 1)
    return {"game": cells(game, range(3)), "risk": risk}


@model
def mall(mall, street, both, apart, c_mall, c_street):
    def game(x):
        table = [(x, c_mall), (mall, apart), (street, apart), (both, c_street)]
        return lambda *in_mall: dict(zip(product(BOTH, BOTH), table, strict=True))[in_mall]

    return {
        "unique": Where("x", halves(-5, 30), lambda x: len(nash(game(x), BOTH)) == 1),
        "cafe": Rule("x", range(street + 1, street + 5), lambda x: indifference(game(x), 0)),
        "bookshop": indifference(game(both + street), 1),
    }


@model
def network(old, cost, k):
    def game(x):
        return symmetric(lambda joins, other: (x * x if other else k * x) - cost if joins else old)

    speeds = [F(n, 10) for n in range(1, 120)] + halves(12, 50)
    return {
        "together": Where("x", speeds, lambda x: (True, True) in nash(game(x), BOTH)),
        "both": Where("x", speeds, lambda x: {(True, True), (False, False)} <= set(nash(game(x), BOTH))),
        "mixed": Rule("x", range(6, 11), lambda x: indifference(game(x), 0)),
    }


@model
def entry(market, setup, campaign):
    share, fight = (F(market, 2) - setup, F(market, 2)), (-setup, market - campaign)
    unsure = Where("p", CHANCES, lambda p: lottery(p, fight[0], share[0]) > 0)
    return {"game": [(0, market), share, fight], "unsure": unsure}


@model
def timber(v1, v2, v3, v4):
    def tree(payoffs):
        ends = [(v * F(n, 100), v * F(100 - n, 100)) for v, n in ((v1, 60), (v2, 40), (v3, 60), (v4, 50))]
        first, second, third, fourth = (payoffs(*money) for money in ends)
        return [0, first, [1, second, [0, third, fourth]]]

    generous = rolled_back(tree(lambda elder, younger: (elder, elder + younger)))[0]
    return {"game": leaves(tree(lambda *money: money)), "generous": generous}


@model
def hold_up(price, worth, cost, offer, scrap, damages):
    def tree(d):
        squeezed = [0, (offer - cost, worth - offer), (scrap + d - cost, -d)]
        return [0, (0, 0), [1, (price - cost, worth - price), squeezed]]

    return {"game": leaves(tree(damages)), "court": Where("z", halves(0, 90), lambda z: rolled_back(tree(z))[0] > 0)}


@model
def loan(loan, profit, interest, back, bank, farmer):
    repaid, forgiven = (interest, profit - interest), (-loan, profit + loan)

    def sued(a, b):
        return forgiven[0] + back - a, forgiven[1] - back - b

    end = rolled_back([0, (0, 0), [1, repaid, [0, sued(bank, farmer), forgiven]]])
    return {
        "sues": Where("a", halves(0, 130), lambda a: sued(a, 0)[0] > forgiven[0]),
        "repays": Where("b", halves(0, 150), lambda b: repaid[1] > sued(0, b)[1]),
        "outcome": {(0, 0): "refuses", repaid: "repays"}[end],
    }


@model
def hidden_factory(n_in, n_out, s_in, s_out, l_in, l_out, r_none, r_small, r_large):
    sizes = ((n_in, n_out, r_none), (s_in, s_out, r_small), (l_in, l_out, r_large))
    tree = [0, *([1, (entered, rival), (alone, 0)] for entered, alone, rival in sizes)]
    return {"game": leaves(tree), "open": rolled_back(tree)[0]}


@model
def joint_venture(alone, left, s_film, a_film, s_series, a_series):
    def game(x, y):
        return (0, 0) if x != y else (s_film, a_film) if x else (s_series, a_series)

    p, q = indifference(game, 1), indifference(game, 0)
    mixing = p * q * s_film + (1 - p) * (1 - q) * s_series
    return {
        "game": [(alone, left), *cells(game, BOTH)],
        "mixing": mixing,
        "join": "Join" if mixing > alone else "Alone",
    }


@model
def unknown_costs(low, gain, loss, hold_in, hold_out, extra, burden, waste):
    def table(*rival):
        payoffs = dict(zip(product(BOTH, BOTH), zip(rival, (-loss, 0, gain, 0), strict=True), strict=True))
        return lambda expands, enters: payoffs[expands, enters]

    dear_in, dear_out = hold_in - burden, hold_out - burden
    types = (
        table(hold_in + extra, hold_out + extra + 2, hold_in, hold_out),
        table(dear_in - waste - 2, dear_out - waste, dear_in, dear_out),
    )
    entering = [game(reply(game, 0, True, BOTH), True)[1] for game in types]
    return {
        "game": [cell for game in types for cell in cells(game, BOTH)],
        "known": lottery(low, *(game(*only(nash(game, BOTH)))[1] for game in types)),
        "expected": lottery(low, *entering),
        "prior": Where("p", CHANCES[1:-1], lambda p: lottery(p, *entering) >= 0),
    }


@model
def die_gamble(fee, top, middle, bottom):
    others = [bottom] * 3 + [middle] * 2
    prize = mean([*others, top])
    return {
        "gain": prize - fee,
        "play": yes_if(prize > fee),
        "fair": Solves(lambda new: mean([*others, new]) == fee),
        "again": mean(max(first, prize) for first in [*others, top]),
    }


@model
def insurance(wealth, loss, p, premium):
    utility = lottery(p, root(wealth - loss), root(wealth))
    return {
        "expected": utility,
        "equivalent": Solves(lambda sure: root(sure) == utility),
        "limit": Solves(lambda price: root(wealth - price) == utility),
        "buy": yes_if(wealth - premium >= utility**2),
    }


@model
def risk_pooling(bad, good, p, job):
    years = {bad**2: p, good**2: 1 - p}
    pairs = {pair: prod(map(years.get, pair)) for pair in product(years, years)}
    alone = sum(chance * root(pair[0]) for pair, chance in pairs.items())
    together = sum(chance * root(mean(pair)) for pair, chance in pairs.items())
    return {
        "alone": alone,
        "one": sum(chance for (first, second), chance in pairs.items() if first != second),
        "together": together,
        "leave": max((job, "job"), (together, "with the"), (alone, "without"))[1],
    }


@model
def screening(business, tourists, b_value, t_value, direct, cheap, b_hour, t_hour):
    def paid(*tickets):
        types = ((b_value, b_hour), (t_value, t_hour))
        return [max((0, 0), *((v - price - hour * t, price) for price, t in tickets))[1] for v, hour in types]

    def takings(*tickets):
        return sum(count * price for count, price in zip((business, tourists), paid(*tickets), strict=True))

    waits = halves(0, 20)
    plans = {f"${price}": takings((price, 0)) for price in (b_value, t_value)}
    plans["Both"] = only(
        takings((direct, 0), (cheap, t)) for t in waits if paid((direct, 0), (cheap, t)) == [direct, cheap]
    )
    return {
        "direct-buyers": Where("t", waits, lambda t: paid((direct, 0), (cheap, t))[0] == direct),
        "separate": Where("t", waits, lambda t: paid((direct, 0), (cheap, t)) == [direct, cheap]),
        "plan": max(plans, key=plans.get),
    }


@model
def education(percent, high, low, quick, slow):
    def separates(m):
        def payoff(cost, months):
            return (high if months >= m else low) - cost * months

        others = (0, m / 2, m, m + 1)
        return all(payoff(quick, m) >= payoff(quick, x) and payoff(slow, 0) >= payoff(slow, x) for x in others)

    months = halves(1, 65)
    best, pooled = max(high - quick * m for m in months if separates(m)), lottery(F(percent, 100), high, low)
    ban = "Both" if pooled > best else "Only slow"
    return {"separate": Where("m", months, separates), "best": best, "pooled": pooled, "ban": ban}


@model
def brinkmanship(rise, cost, hardship, damage, hard):
    def gives_in(q):
        return -cost > lottery(q, -damage, 0)

    def union(p, q):
        return lottery(p, lottery(q, -hardship, 0), rise)

    return {
        "effective": Where("q", CHANCES, gives_in),
        "expected": Rule("pq", CHANCES[::20], union),
        "acceptable": only(q for q in CHANCES if union(hard, q) == 0),
        "works": yes_if(any(gives_in(q) and union(hard, q) > 0 for q in CHANCES)),
    }


@model
def wage_and_bonus(prize, high, low, effort, outside):
    def payoffs(wage, bonus):
        """The agent's and the owner's, when he does what is best for him, and then for her."""
        efforts = ((high, effort), (low, 0))
        return max((wage + wins * bonus - cost, wins * (prize - bonus) - wage) for wins, cost in efforts)

    def least_wage(bonus):
        return next(wage for wage in range(200) if payoffs(wage, bonus)[0] >= outside)

    bonus = next(bonus for bonus in range(200) if high * bonus - effort >= low * bonus)
    profit, flat = (payoffs(least_wage(each), each)[1] for each in (bonus, 0))
    return {"bonus": bonus, "wage": least_wage(bonus), "profit": profit, "flat": profit - flat}


@model
def public_good(n, budget, benefit, others):
    def payoff(own, rest, m=0):
        return budget - own + benefit * (1 + m) * (own + rest)

    gifts = range(0, budget + 1, 10)
    stable = only(x for x in gifts if all(payoff(x, (n - 1) * x) >= payoff(y, (n - 1) * x) for y in gifts))
    return {
        "own": Rule("x", gifts[:3], lambda x: payoff(x, others)),
        "equilibrium": payoff(stable, (n - 1) * stable),
        "efficient": max(payoff(x, (n - 1) * x) for x in gifts),
        "grant": Where("m", [F(k, 4) for k in range(45)], lambda m: payoff(budget, others, m) > payoff(0, others, m)),
    }


@model
def volunteer(n, light, dark, cost):
    def waiting(p):
        cases = product(BOTH, repeat=n - 1)
        return sum(prod(p if x else 1 - p for x in calls) * (light if any(calls) else dark) for calls in cases)

    p = only(p for p in CHANCES if waiting(p) == light - cost)
    return {"waiting": Rule("p", CHANCES[::12], waiting), "calls": p, "nobody": (1 - p) ** n, "crowd": waiting(p)}


@model
def demands(total, a, b, x1, x2, y2, x3, x4):
    def game(x, y):
        return (x, y) if x + y <= total else (a, b)

    amounts = range(0, total + 1, 10)
    pairs = ((x1, total - x1), (x4, total - x4), (x3, total // 2), (x2, y2))
    return {
        "response": Rule("y", amounts[:4], lambda y: reply(game, 0, y, amounts)),
        "court": Where("y", amounts, lambda y: all(a > x for x in amounts if x + y <= total)),
        "agreements": Where("x", amounts, lambda x: is_nash(game, x, total - x, amounts, amounts)),
        "profiles": [f"x = {x} and y = {y}" for x, y in pairs if is_nash(game, x, y, amounts, amounts)],
    }


@model
def beach(length, sand, dense, sparse, lemon, mint):
    def nearer(own, other):
        """Count by half metres, each of which is wholly nearer to one of two carts at whole places."""
        middles = (n for n in range(1, 4 * length, 2) if abs(n - 4 * own) < abs(n - 4 * other))
        return F(sum(dense if n < 4 * sand else sparse for n in middles), 2)

    everyone = nearer(0, -1)
    return {
        "customers": nearer(mint, lemon),
        "moving": Rule("x", (0, 7, mint - 1), lambda x: nearer(x, mint)),
        "place": Solves(lambda x: all(nearer(int(x) + step, int(x)) <= everyone / 2 for step in (-1, 1))),
    }


@model
def joint_project(a, b, root):
    def game(x, y):
        return (a + y) * x - x * x, (b + x) * y - y * y

    efforts = halves(0, 50)
    return {
        "game": game,
        "stays": Where("y", range(45), lambda y: game(reply(game, 0, y, efforts), y)[0] >= root**2),
        "leaves": yes_if(game(*settled(game, range(60)))[0] < root**2),
    }


@model
def cartel(a, b, c, delta):
    game, amounts = quantities(a, b, c, c), range(200)
    agreed = max(amounts, key=lambda x: game(x, x))
    punished = game(*settled(game, amounts))[0]
    cheating = game(reply(game, 0, agreed, amounts), agreed)[0] + delta * punished / (1 - delta)
    return {"game": game, "cheating": cheating, "holds": yes_if(game(agreed, agreed)[0] / (1 - delta) >= cheating)}


@model
def unequal_costs(a, low, high):
    game = quantities(a, 1, low, high)
    alone = reply(game, 0, 0, halves(0, a))
    closes = Where("c", range(a + 5), lambda c: is_smooth_nash(quantities(a, 1, low, c), alone, 0))
    return {"game": game, "price": a - sum(settled(game, range(a))), "closes": closes}


@model
def stackelberg(a, b, c1, c2):
    game = quantities(a, b, c1, c2)
    leading = max(game(x, reply(game, 1, x, halves(0, 60)))[0] for x in range(60))
    return {"game": game, "worth": leading - game(*settled(game, range(120)))[0]}


@model
def bertrand(a, b, c, d, rise):
    def game(cost):
        return lambda x, y: ((x - cost) * (a - 2 * x + y), (y - d) * (b - 2 * y + x))

    return {"game": game(c), "passed": settled(game(c + rise), range(100))[1]}


@model
def pasture(a, b, c):
    game, herds = quantities(a, b, c, c), range(250)
    best = max(herds, key=lambda x: sum(game(x, x)))
    return {
        "game": game,
        "waste": sum(game(best, best)) - sum(game(*settled(game, herds))),
        "fee": Solves(lambda fee: is_smooth_nash(quantities(a, b, c + fee, c + fee), best, best)),
    }


@model
def foragers(a, b, c):
    def lead(x):
        return c - 100 * x * x - (a - b * x)

    step = F(1, 600)
    stable = only(x for x in CHANCES if lead(x - step) > 0 == lead(x) > lead(x + step))
    return {
        "average": Rule("x", CHANCES[::20], lambda x: lottery(x, c - 100 * x * x, a - b * x)),
        "better": Where("x", CHANCES, lambda x: lead(x) > 0),
        "stable": stable,
        "seeds": a - b * stable,
    }


@model
def bridge(empty, k, ferry):
    def average(x):
        return lottery(x, empty + k * x * x, ferry)

    def is_best(x):
        return all(average(x + step) > average(x) for step in (F(-1, 1000), F(1, 1000)))

    def is_best_with(toll):
        return is_best(evaluate(parse(f"sqrt(({ferry - empty - toll})/{k})")))

    return {
        "selfish": only(x for x in CHANCES if empty + k * x * x == ferry),
        "average": Rule("x", CHANCES[::20], average),
        "planned": Solves(is_best),
        "toll": Solves(is_best_with),
    }


@model
def bypass(a, b):
    shares = [F(n, 2 * b) for n in range(2 * b + 1)]

    def selfish(t):
        return only(x for x in shares if b * x == t)

    def average(x, t):
        return lottery(x, a + b * x, a + t)

    def best(t):
        return min(average(x, t) for x in shares)

    def anarchy(t):
        return average(selfish(t), t) / best(t)

    rules = {rule.__name__: Rule("t", (1, 5, b), rule) for rule in (selfish, best, anarchy)}
    return rules | {"worst": max(map(anarchy, range(1, b + 1)))}


def check_game(problem, expected):
    if callable(expected):
        for x, y in ((1, 2), (5, 3), (11, 17)):
            assert tuple(evaluate(parse(payoff), {"x": x, "y": y}) for payoff in problem.game.payoffs) == expected(x, y)
    elif isinstance(game := problem.whole_game(), Tree):
        assert game.leaves == expected
    else:
        assert list(map(game.payoffs, game.cells)) == expected


def check_key(question, expected):
    key = question.model_answer
    if isinstance(question, OneChoice | SeveralChoices):
        texts = dict(zip(question.options, question.texts, strict=True))
        words = [expected] if isinstance(expected, str) else expected
        assert set(question.key) == {only(k for k, text in texts.items() if each in text) for each in words}
    elif isinstance(expected, Where):
        condition = parse_condition("0 = 1" if key == "none" else key)
        found = [value for value in expected.values if is_true(condition, {expected.letter: value})]
        assert found == list(filter(expected.holds, expected.values))
    elif isinstance(expected, Rule):
        for point in product(expected.values, repeat=len(expected.letters)):
            assert evaluate(parse(key), dict(zip(expected.letters, point, strict=True))) == expected.gives(*point)
    elif isinstance(expected, Solves):
        assert expected.holds(evaluate(parse(key)))
    else:
        assert F(key) == expected


def test_every_story_has_a_model():
    assert MODELS.keys() == {name for name, path in library().items() if path.parent.name == "stories"}


@pytest.mark.parametrize("name", MODELS)
def test_a_story_has_the_game_and_the_keys_that_its_wording_gives(name):
    problem = library_problem(name)
    assert problem.id == name
    assert all(points == int(points) for points in problem.points.values())
    for stream in map(Stream, range(DRAWS)):
        deal = problem.deal(problem.options(stream), stream, choosy=False)
        scope = problem.scope(deal)
        expected = MODELS[name](*(scope.values[number] for number in signature(MODELS[name]).parameters))
        if "game" in expected:
            check_game(deal.problem, expected.pop("game"))
        assert expected.keys() == problem.story.questions.keys()
        posing = problem.posing(scope, deal.lot)
        for part, answer in expected.items():
            check_key(posing.question(part), answer)
