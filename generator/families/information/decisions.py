"""One person against nature: the criteria of choice under ignorance, expected value, and expected utility."""

from collections.abc import Iterable
from fractions import Fraction
from functools import cached_property
from itertools import combinations_with_replacement
from math import lcm
from typing import Any, Self

from msgspec.structs import replace

from generator import api
from generator.api import InputError, Problem, Size, Stream, answer_to, label, number, part, setting, table
from generator.planting.decision_tables import disputed_table
from grader.answers.acts import Acts, Rows
from grader.answers.choice import Choice
from grader.answers.roots import nearly, number_text
from grader.issued.prose import Span, TableFigure
from grader.judges.decisions import DominatedActs, LeastRegret, RegretTable
from grader.judges.follow_through import Link
from grader.judges.picks import PickOne
from inputs.phrasing import quoted
from solver.exact import Exact, plain, to_two_places
from solver.formats.json_decisions import DecisionCase, decision_from_json, decision_to_json
from solver.information.decisions import Decision, Scores, best_of, least_of, regrets_in
from solver.strategic.game import ROW, Strategy
from solver.surds import Surd

_MOST_POOLED = 3
_WORDS = "act row option criterion rule maximin maximax minimax regret hurwicz laplace expected value utility"
_MONEY = "£ € pound pounds dollar dollars euros"
_CHOICE = "two acts or more"
_CHANCES = "chances for the states"
_SQUARES = "chances, and payoffs that are all squares, as squares = true draws"


class Options(api.Settings):
    acts: int = setting(5, api.whole(4, 6), "The number of acts")
    states: int = setting(3, api.whole(3, 5), "The number of states")
    squares: bool = setting(False, api.flag, "Whether the payoffs are squares, as the parts on utility need")


def _has_a_range(decision: Decision, act: int) -> bool:
    ends = decision.optimism_range(act)
    return ends is not None and 0 < ends[1] - ends[0] < 1


def _printed(amount: Exact) -> Span:
    return Span(plain(amount), "number")


class AgainstNature(Problem):
    name = "decisions"
    title = "Decisions against nature"
    summary = "Maximin, Hurwicz, regret and other criteria; expected value and expected utility"
    defaults = Options()
    default_parts = ("dominated", "maximin", "maximax", "regrets", "minimax_regret")
    levels = {
        "easy": {"parts": ["dominated", "maximin", "maximax", "laplace", "expected_values"]},
        "medium": {"states": 4, "parts": ["hurwicz", "hurwicz_range", "regrets", "minimax_regret", "information"]},
        "hard": {
            "squares": True,
            "parts": ["best_value", "best_utility", "utility", "certainty_equivalent", "risk_premium", "pooled"],
        },
    }

    game: DecisionCase

    @staticmethod
    def read(source: object) -> DecisionCase:
        case = decision_from_json(source)
        acts, rows = case.decision.acts, Rows.of(case.decision.acts, case.decision.states)
        one, several = Choice(rows.names, acts), Acts.of(acts)
        misread = [
            act for n, act in enumerate(acts) if not (one.reads_back(act) and several.reads_back((Strategy(ROW, n),)))
        ]
        if misread or not rows.reads_back(rows.samples()[0]):
            name = quoted((misread or acts)[0])
            raise InputError(f'acts: names like {name} could be misread in an answer. Use words, as in "Order 10".')
        return case

    @classmethod
    def draw(cls, options: Options, stream: Stream) -> Self:
        size = Size(options.acts, options.states)
        decision = disputed_table(size, options.squares, stream)
        return cls.from_game(DecisionCase(decision), options, stream)

    @classmethod
    def from_game(cls, game: DecisionCase, options: Options, stream: Stream) -> Self:
        """Unless the game names an act, take the riskiest if there are utilities, so that the risk shows.

        Otherwise draw one that some levels of optimism favour and others do not, if there is one.
        """
        if game.act is not None:
            return cls(game)
        decision, acts = game.decision, range(len(game.decision.acts))
        if decision.utilities:
            act = max(acts, key=lambda n: (_has_a_range(decision, n), decision.best[n] - decision.worst[n]))
        else:
            act = max(stream.shuffled(acts), key=lambda n: _has_a_range(decision, n))
        return cls(DecisionCase(decision, act))

    def fits(self, options: Options) -> bool:
        decision, chosen = self.decision, self.chosen
        is_decided = all(len(acts) == 1 for acts in chosen.values()) and chosen["maximin"] != chosen["maximax"]
        has_size = (len(decision.acts), len(decision.states)) == (options.acts, options.states)
        is_idle = decision.value_of_information == 0 or not _has_a_range(decision, self.act)
        return has_size and is_decided and not is_idle and bool(decision.utilities or not options.squares)

    @property
    def decision(self) -> Decision:
        return self.game.decision

    @property
    def act(self) -> int:
        """The act that the parts on a single act are about."""
        return self.game.act or 0

    @property
    def _money(self) -> str:
        """The words for money that an answer may have beside a number."""
        return " ".join(dict.fromkeys(f"{_MONEY} {self.style.currency.casefold()}".split()))

    @property
    def has_utilities(self) -> bool:
        return bool(self.decision.chances and self.decision.utilities)

    @cached_property
    def scores(self) -> dict[str, Scores]:
        """What each criterion that can be applied makes of each act, by the name of its part."""
        decision = self.decision
        found = {
            "maximin": decision.worst,
            "maximax": decision.best,
            "hurwicz": () if decision.optimism is None else decision.hurwicz(decision.optimism),
            "laplace": decision.means,
            "minimax_regret": decision.largest_regrets,
            "best_value": decision.expected_values if decision.chances else (),
            "best_utility": decision.expected_utilities if self.has_utilities else (),
        }
        return {name: scores for name, scores in found.items() if scores}

    @cached_property
    def chosen(self) -> dict[str, list[int]]:
        return {name: (least_of if name == "minimax_regret" else best_of)(each) for name, each in self.scores.items()}

    def _choice(
        self, criterion: str, slips: dict[str, list[int]], judge: type[PickOne] = PickOne, **details: Any
    ) -> Any:
        """Ask for any act that a criterion picks. Each slip gives the acts that it leads to."""
        acts = self.decision.acts
        if criterion not in self.scores or len(acts) == 1:
            return None
        scores, key = dict(zip(acts, self.scores[criterion], strict=True)), [acts[n] for n in self.chosen[criterion]]
        return judge(
            options=acts,
            key=tuple(key),
            objections={act: self.say("beaten", criterion, act, plain(scores[act])) for act in acts if act not in key},
            slips=tuple((name, acts[n]) for name, found in slips.items() for n in found),
            words=tuple(_WORDS.split()),
            figures={act: (score,) for act, score in scores.items()},
            several=len(key) > 1,
            maybe_none=False,
            **details,
        )

    @part("All the dominated acts", needs=_CHOICE)
    def ask_dominated(self) -> api.Question | None:
        decision, acts = self.decision, range(len(self.decision.acts))
        if len(acts) == 1:
            return None
        key = tuple(Strategy(ROW, act) for act in acts if decision.dominators(act))
        better = tuple(Strategy(ROW, act) for act in acts if any(act in decision.dominators(n) for n in acts))
        return DominatedActs(decision=decision, key=key, slips=(("dominating-act-given", better),) if key else ())

    @part("The act whose worst payoff is largest", needs=_CHOICE)
    def ask_maximin(self) -> Any:
        return self._choice("maximin", {"best-for-worst": self.chosen["maximax"]})

    @part("The act whose best payoff is largest", needs=_CHOICE)
    def ask_maximax(self) -> Any:
        return self._choice("maximax", {"worst-for-best": self.chosen["maximin"]})

    @part("The act that Hurwicz's criterion picks", needs=f"{_CHOICE}, and an optimism")
    def ask_hurwicz(self) -> Any:
        swapped = self.decision.hurwicz(1 - (self.decision.optimism or 0))
        return self._choice("hurwicz", {"weights-swapped": best_of(swapped)})

    @part("The levels of optimism at which it picks a given act", needs=_CHOICE)
    def ask_hurwicz_range(self) -> api.Question | None:
        if len(self.decision.acts) == 1:
            return None
        if (ends := self.decision.optimism_range(self.act)) is None:
            return api.range_of("none", "0 <= α <= 1")
        slips = {"weights-swapped": f"{1 - ends[1]} <= α <= {1 - ends[0]}"}
        return api.range_of(f"{ends[0]} <= α <= {ends[1]}", "0 <= α <= 1", slips=slips)

    @part("The best act if all states are equally likely", needs=_CHOICE)
    def ask_laplace(self) -> Any:
        return self._choice("laplace", {"only-extremes-averaged": best_of(self.decision.hurwicz(Fraction(1, 2)))})

    @cached_property
    def _regrets_along_rows(self) -> tuple[Scores, ...]:
        return tuple(zip(*regrets_in(list(zip(*self.decision.payoffs, strict=True))), strict=True))

    @part("The table of regrets", needs=_CHOICE)
    def ask_regrets(self) -> api.Question | None:
        decision = self.decision
        if len(decision.acts) == 1:
            return None
        negated = tuple(tuple(-regret for regret in row) for row in decision.regrets)
        slips = (("regret-along-rows", self._regrets_along_rows), ("regret-made-negative", negated))
        return RegretTable(acts=decision.acts, states=decision.states, key=decision.regrets, slips=slips)

    @part("The act whose largest regret is least", needs=_CHOICE)
    def ask_minimax_regret(self) -> Any:
        slips = {"regret-along-rows": least_of(list(map(max, self._regrets_along_rows)))}
        return self._choice("minimax_regret", slips, LeastRegret, follows=(Link("least_regret", ("regrets",)),))

    @part("Each act's expected value", needs=_CHANCES)
    def ask_expected_values(self) -> api.Question | None:
        if not self.decision.chances:
            return None
        key = dict(zip(self.decision.acts, self.decision.expected_values, strict=True))
        slips = {"chances-ignored": self.decision.means}
        return api.vector(key, slips=slips, words=f"{self._money} act expected value values ev emv e", as_decimal=True)

    @part("The act with the largest expected value", needs=f"{_CHOICE}, and {_CHANCES}")
    def ask_best_value(self) -> Any:
        follows = (Link("largest", ("expected_values",)),)
        return self._choice("best_value", {"chances-ignored": self.chosen["laplace"]}, follows=follows)

    def _amount(self, key: Any, words: str, **details: Any) -> api.Question:
        """Ask for a number, beside which an answer may name the act that it is about."""
        words = f"{self._money} act expected {words} {self.decision.acts[self.act].lower()}"
        return number(key, words=words, as_decimal=not isinstance(key, Surd), **details)

    @part("The value of perfect information", needs=f"{_CHOICE}, and {_CHANCES}")
    def ask_information(self) -> api.Question | None:
        decision = self.decision
        if not decision.chances or len(decision.acts) == 1:
            return None
        informed = decision.expected(decision.best_by_state)
        values = {f"v{n}": answer_to("expected_values", n) for n in range(len(decision.acts))}
        return self._amount(
            decision.value_of_information,
            "value perfect information evpi vpi",
            slips={"nothing-taken-off": informed},
            follows=informed - api.expression(f"max({', '.join(values)})", **values),
        )

    @part("The act with the largest expected utility, for square-root utility", needs=f"{_CHOICE}, {_SQUARES}")
    def ask_best_utility(self) -> Any:
        return self._choice("best_utility", {"payoffs-for-utilities": self.chosen.get("best_value", [])})

    @part("The expected utility of a given act", needs=_SQUARES)
    def ask_utility(self) -> api.Question | None:
        if not self.has_utilities:
            return None
        slips = {"payoffs-for-utilities": self.decision.expected_values[self.act]}
        return self._amount(self.decision.expected_utilities[self.act], "utility utils eu e u", slips=slips)

    @part("Its certainty equivalent", needs=_SQUARES)
    def ask_certainty_equivalent(self) -> api.Question | None:
        if not self.has_utilities:
            return None
        decision, act = self.decision, self.act
        slips = {"left-as-utility": decision.expected_utilities[act], "risk-ignored": decision.expected_values[act]}
        key, follows = decision.certainty_equivalent(act), answer_to("utility") ** 2
        return self._amount(key, "certainty equivalent ce", slips=slips, follows=follows)

    @part("Its risk premium", needs=_SQUARES)
    def ask_risk_premium(self) -> api.Question | None:
        if not self.has_utilities:
            return None
        decision, act = self.decision, self.act
        key, value, sure = decision.risk_premium(act), decision.expected_values[act], answer_to("certainty_equivalent")
        slips = {"premium-made-negative": -key, "left-as-utility": value - decision.expected_utilities[act]}
        follows = [value - sure, value - answer_to("utility") ** 2, answer_to("expected_values", act) - sure]
        return self._amount(key, "risk premium rp", slips=slips, follows=follows)

    @part(
        "Its expected utility when two people pool their risks",
        needs=f"{_SQUARES}, and an act with at most {_MOST_POOLED} different payoffs",
    )
    def ask_pooled(self) -> api.Question | None:
        if not self.has_utilities or len(set(self.decision.payoffs[self.act])) > _MOST_POOLED:
            return None
        slips = {"risks-taken-as-one": self.decision.expected_utilities[self.act]}
        key, shares = self.decision.pooled_utility(self.act), self.decision.pooled(self.act)
        question = self._amount(key, "utility utils eu e u", slips=slips)
        # With one denominator, several roots are not printed as fractions within fractions.
        below = lcm(*(Fraction(chance, share.denominator).denominator for share, chance in shares.items()))
        is_nested = isinstance(key, Surd) and number_text(key).count("/") > 1
        return replace(question, exact_key=f"({number_text(key * below)})/{below}") if is_nested else question

    def shortcuts(self) -> api.Shortcuts:
        decision, chosen = self.decision, self.chosen
        guesses = {"the largest total": chosen["laplace"], "the largest payoff": chosen["maximax"]}
        found = {
            name: {guess: acts == chosen[name] for guess, acts in guesses.items() if acts is not chosen[name]}
            for name in chosen
        }
        if "best_utility" in chosen:
            found["best_utility"]["the largest expected value"] = chosen["best_value"] == chosen["best_utility"]
        dominated = [act for act in range(len(decision.acts)) if decision.dominators(act)]
        return found | {"dominated": {"the smallest total": dominated == least_of(decision.means)}}

    def difficulty(self) -> dict[str, int]:
        cells = len(self.decision.acts) * len(self.decision.states)
        return {"payoffs": cells, "square roots": cells if self.decision.utilities else 0}

    def _table(
        self, rows: Iterable[Scores], heading: str = "", criterion: str = "", chances: bool = False
    ) -> TableFigure:
        """Lay out a number for each act and state. A criterion adds a column of scores, with the best ones marked."""
        decision = self.decision
        lines: list[list[object]] = [["Act", *map(label, decision.states)]]
        lines += [[label(act), *map(_printed, row)] for act, row in zip(decision.acts, rows, strict=True)]
        if criterion:
            last = [heading, *map(_printed, self.scores[criterion])]
            lines = [[*line, cell] for line, cell in zip(lines, last, strict=True)]
        if chances:
            lines.append(["Probability", *map(_printed, decision.chances)])
        return table(lines, [(act + 1, len(lines[0]) - 1) for act in self.chosen.get(criterion, ())])

    def _escapes(self, act: int) -> list[tuple[Span, Span | None]]:
        """Give each rival of an undominated act, with a state in which the act is better, unless they are the same."""
        decision = self.decision

        def better_in(rival: int) -> Span | None:
            columns = zip(decision.states, decision.payoffs[act], decision.payoffs[rival], strict=True)
            return next((label(state) for state, own, other in columns if own > other), None)

        return [(label(name), better_in(rival)) for rival, name in enumerate(decision.acts) if rival != act]

    def _ways(self, share: Exact) -> list[tuple[Exact, Exact, int]]:
        """Give the chances of each two states whose payoffs average `share`, and the number of their orders."""
        row, chances = self.decision.payoffs[self.act], self.decision.chances
        pairs = combinations_with_replacement(range(len(row)), 2)
        return [(chances[i], chances[j], 1 + (i != j)) for i, j in pairs if row[i] + row[j] == 2 * share]

    def working(self) -> dict[str, object]:
        return {
            "names": list(map(label, self.decision.acts)),
            "laid_out": self._table,
            "escapes": self._escapes,
            "ways": self._ways,
            "roughly": lambda value: to_two_places(nearly(value)) if isinstance(value, Surd) else plain(value),
        }

    def export(self) -> dict[str, Any]:
        return {"game": decision_to_json(self.game)}
