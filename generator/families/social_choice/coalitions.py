"""Cooperative games: coalition values, weighted votes, and Nash's bargaining solution."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property, partial
from math import factorial, prod
from string import ascii_uppercase
from typing import Any, Self

from generator import api, settings
from generator.api import InputError, Problem, Question, Stream, answer_to, label, number, part, pick_all, setting
from generator.planting import coalition_games as planting
from generator.problems import people
from generator.problems.course_words import with_words_of
from generator.problems.pairs import pair
from generator.problems.people import each_amount, in_json, working_out
from generator.problems.two_players import former_names, two_players
from generator.prose.coalition_working import Working
from generator.prose.pieces import spans
from generator.settings import Keys
from grader.answers.sharing import joined, short_names
from grader.judges.sharing import CoalitionList, CoreAllocation
from inputs.errors import at
from inputs.phrasing import listed, quoted
from solver.exact import Exact
from solver.social_choice.coalitions import (
    Allocation,
    Coalition,
    CoalitionGame,
    WeightedVote,
    coalitions_of,
    in_proportion,
    share_of,
)
from solver.social_choice.nash_bargaining import Bargain

LETTERS = "ABCDEF"
ALLOCATIONS = "WXYZUV"
_VALUES, _VOTE, _BARGAIN = 'kind = "values"', 'kind = "vote"', 'kind = "bargaining"'
_PLAYERS = {"values": (3, 4), "vote": (4, 5), "bargaining": (2,)}
_BARGAINERS = ("A", "B")
_LIST_WORDS = "coalition coalitions winning minimal win wins block blocks blocked blocking voter"
_AMOUNT_WORDS = f"{people.MONEY} gets get receives adds contributes allocation voter"


class Options(api.Settings):
    kind: str = setting(
        "values", api.one_of(*_PLAYERS), 'A game of coalition "values", a weighted "vote", or "bargaining"'
    )
    players: int | None = setting(None, api.whole(2, 5), "3 or 4 for values, and 4 or 5 for a vote. Unset, the smaller")
    empty: bool | None = setting(None, api.flag, "Whether the part core finds the core empty. Unset, one in six does")
    tilted: bool | None = setting(
        None, api.flag, "Whether the bargaining frontier is tilted, as it is if unset, or has slope -1"
    )

    @property
    def count(self) -> int:
        return self.players or _PLAYERS[self.kind][0]

    def check(self) -> None:
        settings.check_suited(self, "kind", {"values": ["empty"], "bargaining": ["tilted"]})
        if self.count not in (allowed := _PLAYERS[self.kind]):
            raise InputError(f"players: kind = {quoted(self.kind)} takes {listed(allowed, 'or')}. Write that.")


def _values(value: object, names: Sequence[str]) -> CoalitionGame:
    given, coalitions = people.by_group(value, names), coalitions_of(len(names))
    if missing := [joined(each, names) for each in coalitions if each not in given]:
        raise InputError(f"no value is given for {listed(missing)}. Give every coalition one, even if it is 0.")
    return CoalitionGame(tuple(given[each] for each in coalitions))


def _order(value: object, names: Sequence[str]) -> tuple[int, ...]:
    order = tuple(people.place_of(each, names) for each in value) if isinstance(value, list) else ()
    if sorted(order) != list(range(len(names))):
        raise InputError(f"give a list that has each of {listed(names)} once.")
    return order


def _allocations(value: object, names: Sequence[str]) -> tuple[Allocation, ...]:
    if not isinstance(value, list) or not 1 <= len(value) <= len(ALLOCATIONS):
        raise InputError(f"give a list of 1 to {len(ALLOCATIONS)} allocations, as in [[3, 3, 3], [4, 4, 1]].")
    return tuple(people.amounts_for(each, names) for each in value)


def _read_values(keys: Keys) -> "Coalitions":
    keys.allow_only(("players", "values", "order", "allocations", "proposal", "core_total"))
    names = keys.require("players", lambda value: people.names_in(value, 2, 4), 'players = ["A", "B", "C"]')
    worths = keys.require("values", lambda value: _values(value, names), "values = { A = 0, B = 1, AB = 5 }")
    proposal = keys.take("proposal", lambda value: people.amounts_for(value, names), ())
    if proposal and sum(proposal) > worths.total:
        raise InputError(f"proposal: it gives out more than the {worths.total} that all are worth. Lower an amount.")
    return Coalitions(
        names,
        worths,
        keys.take("order", lambda value: _order(value, names), tuple(range(len(names)))),
        keys.take("allocations", lambda value: _allocations(value, names), ()),
        proposal,
        keys.take("core_total", people.amount, worths.total),
    )


def _read_vote(keys: Keys) -> "Coalitions":
    keys.allow_only(("players", "quota", "weights"))

    def voters(value: object) -> tuple[str, ...]:
        return people.names_in(value, 2, len(LETTERS))

    if not (names := keys.take("players", voters, ())):
        with at("weights"):
            given = keys.left.get("weights")
            names = voters(list(ascii_uppercase[: len(given)]) if isinstance(given, list) else given)
    weights = keys.require("weights", lambda value: people.amounts_for(value, names), "weights = [4, 3, 2]")
    quota = keys.require("quota", people.amount, "quota = 5")
    if min(weights) < 0:
        raise InputError("weights: one is negative. Give each voter 0 or more.")
    if not 0 < quota <= sum(weights):
        raise InputError(f"quota: write a number above 0, and no more than the total weight of {sum(weights)}.")
    return Coalitions(names, vote=WeightedVote(quota, weights))


def _read_bargain(keys: Keys) -> "Coalitions":
    keys.allow_only(("players", "pie", "costs", "disagreement"))
    names = keys.take("players", lambda value: people.names_in(value, 2, 2), _BARGAINERS)
    costs = keys.take("costs", lambda value: people.amounts_for(value, names), (1, 1))
    fallback = keys.take("disagreement", lambda value: people.amounts_for(value, names), (0, 0))
    bargain = Bargain(costs, keys.require("pie", people.amount, "pie = 100"), fallback)
    if min(costs) <= 0:
        raise InputError("costs: the frontier has to slope down. Give two numbers above 0.")
    if bargain.surplus <= 0:
        raise InputError("disagreement: no agreement is better for both. Lower these payoffs, or raise the pie.")
    return Coalitions(names, bargain=bargain)


def _read(source: object) -> "Coalitions":
    keys = people.keys_of(source)
    if keys.left.keys() & {"weights", "quota"}:
        return _read_vote(keys)
    return _read_bargain(keys) if keys.left.keys() & {"pie", "costs", "disagreement"} else _read_values(keys)


class Coalitions(Problem):
    """It has one of `worths`, `vote` and `bargain`. In the part `core`, all players together are worth `core_total`."""

    name = "coalitions"
    title = "Coalitions"
    summary = "The Shapley value and the core, power in a weighted vote, and Nash's bargaining solution"
    defaults = Options()
    default_parts = ("marginals|minimal|nash", "shapley|swings|nash_product", "in_core|banzhaf", "core|shubik")
    levels = {
        "easy": {"kind": "bargaining"},
        "medium": {"kind": "vote", "parts": ["winning", "minimal", "dummies", "veto", "swings", "banzhaf", "shubik"]},
        "hard": {"parts": ["marginals", "shapley", "in_core", "blocking", "core"]},
    }
    read = staticmethod(_read)
    names_its_players = True

    names: tuple[str, ...]
    worths: CoalitionGame | None = None
    order: tuple[int, ...] = ()
    allocations: tuple[Allocation, ...] = ()
    proposal: Allocation = ()
    core_total: Exact = 0
    vote: WeightedVote | None = None
    bargain: Bargain | None = None

    @classmethod
    def draw(cls, options: Options, stream: Stream) -> Self:
        count, names = options.count, tuple(LETTERS[: options.count])
        if options.kind == "vote":
            return cls(names, vote=planting.planted_vote(count, stream))
        if options.kind == "bargaining":
            return cls(names, bargain=planting.planted_bargain(options.tilted is not False, stream))
        is_empty = stream.chance(1, 6) if options.empty is None else options.empty
        game, core_total = planting.planted_values(count, is_empty, stream)
        allocations = planting.candidates(game, stream)
        proposal = planting.blocked(game, allocations, stream)
        return cls(names, game, tuple(stream.shuffled(range(count))), allocations, proposal, core_total)

    @classmethod
    def from_game(cls, game: Self, options: Options, stream: Stream) -> Self:
        return game

    def fits(self, options: Options) -> bool:
        if self.worths:
            is_empty = self.worths.with_total(self.core_total).core_allocation is None
            return options.empty in (None, is_empty) and all(each.denominator == 1 for each in self.worths.shapley)
        if self.vote:
            return len(self.vote.minimal) > 1
        return self.bargain is not None and all(each.denominator == 1 for each in self.bargain.solution)

    @cached_property
    def player_names(self) -> tuple[str, ...]:
        """Two bargainers with no names of their own have the course's."""
        return (
            two_players(self.style, _BARGAINERS, "xygh") if self.bargain and self.names == _BARGAINERS else self.names
        )

    @property
    def _amount_words(self) -> str:
        return with_words_of(_AMOUNT_WORDS, self.style.currency)

    @cached_property
    def core_game(self) -> CoalitionGame | None:
        return self.worths.with_total(self.core_total) if self.worths else None

    @property
    def lettered(self) -> dict[str, Allocation]:
        """The allocations, under letters that no player has."""
        free = (each for each in ALLOCATIONS + "QRST" if each not in map(str.upper, self.names))
        return dict(zip(free, self.allocations, strict=False))

    def _list(
        self, key: Iterable[Coalition], why_not: Callable[[Coalition], str], **slips: Iterable[Coalition]
    ) -> Question:
        return CoalitionList(
            names=self.names,
            key=tuple(key),
            objections=tuple(map(why_not, coalitions_of(len(self.names)))),
            slips=tuple((name.replace("_", "-"), tuple(slip)) for name, slip in slips.items()),
            words=tuple(_LIST_WORDS.split()),
        )

    def _voters(self, key: Coalition, why_not: str, slips: dict[str, Iterable[int]], words: str) -> Question:
        return pick_all(
            self.names,
            [self.names[voter] for voter in key],
            why_not={name: self.say(why_not, voter) for voter, name in enumerate(self.names) if voter not in key},
            slips={name: [self.names[voter] for voter in slip] for name, slip in slips.items()},
            words=f"voter voters {words}",
            spellings={name: (sign, f"voter {sign}") for sign, name in short_names(self.names).items()},
        )

    @part("Each player's marginal contribution in a given order", needs=_VALUES)
    def ask_marginals(self) -> Question | None:
        if not (game := self.worths):
            return None
        formed = [game.value(self.order[: self.order.index(player) + 1]) for player in range(game.count)]
        slips = {"whole-value-for-contribution": formed, "each-taken-as-last": [high for _, high in game.bounds]}
        slips["listed-by-arrival"] = [game.marginals(self.order)[player] for player in self.order]
        return each_amount(
            self.names,
            game.marginals(self.order),
            slips=slips,
            words=f"{self._amount_words} marginal contribution contributions",
        )

    @part("The Shapley value", needs=_VALUES)
    def ask_shapley(self) -> Question | None:
        if not (game := self.worths):
            return None
        added = [[game.added_by(n, each) for each in game.coalitions if n in each] for n in range(game.count)]
        slips: dict[str, Iterable[Exact]] = {
            "coalitions-weighted-equally": [Fraction(sum(own), len(own)) for own in added],
            "sums-not-averaged": [each * factorial(game.count) for each in game.shapley],
            "equal-split": in_proportion([1] * game.count, game.total),
        }
        return each_amount(self.names, game.shapley, slips=slips, words=f"{self._amount_words} shapley")

    @part("Which of some allocations are in the core", needs=f"{_VALUES}, and in your own game allocations")
    def ask_in_core(self) -> Question | None:
        if not (game := self.worths) or not (given := self.lettered):
            return None
        right = [name for name, each in given.items() if game.in_core(each)]
        smaller = game.coalitions[:-1]
        slips = {
            "only-single-players-checked": [n for n, x in given.items() if all(len(c) > 1 for c in game.blocking(x))],
            "tie-taken-to-block": [n for n in right if all(share_of(c, given[n]) > game.value(c) for c in smaller)],
        }
        why_not = {name: self.say("outside", name, each) for name, each in given.items() if name not in right}
        words = "allocation allocations core lie lies belong"
        return pick_all(given, right, why_not=why_not, slips=slips, words=words, contrary=("blocked",) if right else ())

    @part("Every coalition that blocks a proposal", needs=f"{_VALUES}, and in your own game a proposal")
    def ask_blocking(self) -> Question | None:
        if not (game := self.worths) or not self.proposal:
            return None
        tied = [each for each in game.coalitions[:-1] if game.value(each) >= share_of(each, self.proposal)]
        key = game.blocking(self.proposal)
        pairs = [each for each in key if len(each) > 1]
        return self._list(
            key, lambda each: self.say("content", each), tie_taken_to_block=tied, single_players_left_out=pairs
        )

    @part("Any allocation in the core, or that it is empty", needs=_VALUES)
    def ask_core(self) -> Question | None:
        if not self.core_game:
            return None
        words = f"{self._amount_words} core allocations example e.g.".split()
        contrary = ("blocked",) if self.core_game.core_allocation else ()
        return CoreAllocation(names=self.names, values=self.core_game.values, words=tuple(words), contrary=contrary)

    @part("Every winning coalition", needs=_VOTE)
    def ask_winning(self) -> Question | None:
        if not (vote := self.vote):
            return None
        above = [each for each in vote.winning if vote.weight(each) > vote.quota]
        return self._list(
            vote.winning,
            lambda each: self.say("loses", each),
            only_minimal_ones=vote.minimal,
            quota_taken_as_too_few=above,
        )

    @part("Every minimal winning coalition", needs=_VOTE)
    def ask_minimal(self) -> Question | None:
        if not (vote := self.vote):
            return None
        smallest = [each for each in vote.minimal if len(each) == len(vote.minimal[0])]

        def why_not(coalition: Coalition) -> str:
            return (
                ""
                if coalition in vote.minimal
                else self.say("spare" if coalition in vote.critical else "loses", coalition)
            )

        return self._list(vote.minimal, why_not, all_winning_ones=vote.winning, fewest_members_for_minimal=smallest)

    @part("The dummies", needs=_VOTE)
    def ask_dummies(self) -> Question | None:
        if not (vote := self.vote):
            return None
        lightest = [vote.weights.index(min(vote.weights))]
        return self._voters(vote.dummies, "no_dummy", {"lightest-taken-for-dummy": lightest}, "dummy dummies")

    @part("The veto players", needs=_VOTE)
    def ask_veto(self) -> Question | None:
        if not (vote := self.vote):
            return None
        heaviest = [vote.weights.index(max(vote.weights))]
        return self._voters(vote.vetoers, "no_veto", {"heaviest-taken-to-veto": heaviest}, "veto vetoes power")

    @part("In how many coalitions each voter is critical", needs=_VOTE)
    def ask_swings(self) -> Question | None:
        if not (vote := self.vote):
            return None
        counted = {"all-members-counted": vote.winning, "only-minimal-ones-counted": vote.minimal}
        slips = {
            name: [sum(n in each for each in among) for n in range(len(self.names))] for name, among in counted.items()
        }
        return each_amount(
            self.names, vote.swings, slips=slips, words="voter critical times time swings swing coalitions"
        )

    @part("The normalised Banzhaf index", needs=_VOTE)
    def ask_banzhaf(self) -> Question | None:
        if not (vote := self.vote):
            return None
        counts = [answer_to("swings", voter) for voter in range(len(self.names))]
        slips = {
            "weight-taken-for-power": in_proportion(vote.weights),
            "swings-not-normalised": [Fraction(each, 2 ** (len(counts) - 1)) for each in vote.swings],
            "indices-confused": vote.game.shapley,
        }
        follows = [each / sum(counts[1:], counts[0]) for each in counts]
        return each_amount(self.names, vote.banzhaf, slips=slips, follows=follows, words="voter banzhaf power index")

    @part("The Shapley-Shubik index", needs=_VOTE)
    def ask_shubik(self) -> Question | None:
        if not (vote := self.vote):
            return None
        slips = {"weight-taken-for-power": in_proportion(vote.weights), "indices-confused": vote.banzhaf}
        return each_amount(self.names, vote.game.shapley, slips=slips, words="voter shapley shubik power index")

    @part("Nash's bargaining solution", needs=_BARGAIN)
    def ask_nash(self) -> Question | None:
        if not (bargain := self.bargain):
            return None
        slips = {
            "gains-for-payoffs": bargain.gains,
            "disagreement-ignored": replace(bargain, disagreement=(0, 0)).solution,
            "gains-made-equal": [each + Fraction(bargain.surplus, sum(bargain.costs)) for each in bargain.disagreement],
        }
        names, words = self.player_names, self._amount_words
        if names == self.names:
            return each_amount(names, bargain.solution, slips=slips, words=words, symbols=("x", "y"))
        former = zip(names, "xy", former_names(names, self.names), strict=True)
        spellings = {name: (symbol, *old) for name, symbol, old in former}
        wrong = {name: (x, y) for name, (x, y) in slips.items() if (x, y) != bargain.solution}
        return pair(names, [(bargain.solution[0], bargain.solution[1])], wrong, words, spellings=spellings)

    @part("The largest Nash product", needs=_BARGAIN)
    def ask_nash_product(self) -> Question | None:
        if not (bargain := self.bargain):
            return None
        first, second = (answer_to("nash", n) - each for n, each in enumerate(bargain.disagreement))
        slips = {"payoffs-multiplied": prod(bargain.solution)}
        return number(bargain.product, slips=slips, follows=first * second, words="product largest")

    def shortcuts(self) -> api.Shortcuts:
        if vote := self.vote:
            ranked = sorted(range(len(self.names)), key=vote.weights.__getitem__)
            by_weight = in_proportion(vote.weights)
            return {
                "dummies": {"the lightest voter": vote.dummies == (ranked[0],)},
                "veto": {"the heaviest voter": vote.vetoers == (ranked[-1],)},
                "banzhaf": {"shares of the weight": vote.banzhaf == by_weight},
                "shubik": {"the Banzhaf index": vote.game.shapley == vote.banzhaf},
            }
        if not (game := self.worths) or not self.core_game:
            return {"nash": {"equal payoffs": self.bargain is not None and len(set(self.bargain.solution)) == 1}}
        even = in_proportion([1] * game.count, self.core_total)
        return {
            "shapley": {"the given order": game.marginals(self.order) == game.shapley},
            "core": {"an equal split": self.core_game.in_core(even), "empty": not self.core_game.core_allocation},
        }

    def difficulty(self) -> dict[str, int]:
        count = len(self.names)
        return {"players": count, "coalitions to weigh": (2**count - 1) * (1 + len(self.allocations))}

    def working(self) -> dict[str, object]:
        return {
            "labels": list(map(label, self.player_names)),
            "work": Working(self.player_names),
            "factorial": factorial,
            "share_of": share_of,
            "fractions": lambda numbers: spans(*numbers),
            "working_out": partial(working_out, show=str),
        }

    def export(self) -> dict[str, Any]:
        game: dict[str, Any] = {"players": list(self.names)}
        if vote := self.vote:
            game |= {"quota": in_json([vote.quota])[0], "weights": in_json(vote.weights)}
        if bargain := self.bargain:
            game |= {"pie": in_json([bargain.pie])[0], "costs": in_json(bargain.costs)}
            game["disagreement"] = in_json(bargain.disagreement)
        if worths := self.worths:
            coalitions = (joined(each, self.names) for each in worths.coalitions)
            game["values"] = dict(zip(coalitions, in_json(worths.values), strict=True))
            game |= {"order": [self.names[n] for n in self.order], "core_total": in_json([self.core_total])[0]}
            game |= {"allocations": list(map(in_json, self.allocations)), "proposal": in_json(self.proposal)}
        return {"game": {name: value for name, value in game.items() if value != []}}
