"""Questions on a matching market: stable matchings, blocking pairs, and who is rejected."""

from fractions import Fraction
from functools import cached_property

from grader.answers.forms import Chance, Form, candidates
from grader.answers.pairs import Pairs, Partners
from grader.judges.base import RIGHT, Question, Verdict
from grader.judges.picks import Picks
from grader.judges.rules import Rules
from grader.judges.sets import SetQuestion, what_falls_short
from grader.reading.claims import Claim
from grader.reading.errors import UnreadableError
from grader.reading.tokens import Tag, mentions_in, tagged, without
from solver.markets.matching import SIDES, Market, Matching, Pair, partners


def instability(market: Market, matching: Matching) -> str:
    """Say why some pairs are no stable matching, or nothing if they are one."""
    first, second = market.members
    for side in SIDES:
        named = [pair[side] for pair in matching]
        if twice := [member for member in named if named.count(member) > 1]:
            return f"{market.members[side][twice[0]]} cannot have two partners."
    for a, b in market.unacceptable_pairs(matching):
        return f"{first[a]} and {second[b]} are matched, but at least one of them is not on the other's list."
    for a, b in market.blocking_pairs(matching):
        return f"{first[a]} and {second[b]} form a blocking pair, since both would rather be matched with each other."
    return ""


class StableMatching(Question[Matching], frozen=True, kw_only=True, tag="stable_matching"):
    """With `is_any`, every stable matching is right. Otherwise only `key` is, and each of its pairs earns a share."""

    market: Market
    key: Matching
    is_any: bool = False
    hint: str = ""
    slips: tuple[tuple[str, Matching], ...] = ()

    @property
    def model_answer(self) -> str:
        return self.show(self.key)

    @cached_property
    def answer_type(self) -> Partners:
        return Partners(Pairs.names_in(self.market, "stable"), not self.market.is_complete)

    def form(self, chance: Chance) -> Form:
        if not self.is_any:
            return self.answer_type.form(self.key)
        pool = self.market.nearby()
        mixed = [pool.pop(chance(len(pool))) for _ in range(len(pool))]
        faults = {self.show(matching): instability(self.market, matching) for matching in mixed}
        right, wrong = [text for text in faults if not faults[text]], {k: v for k, v in faults.items() if v}
        return candidates(right, wrong, chance, "Which of the following matchings are stable?")._replace(instead=True)

    def mistaken_answers(self) -> list[tuple[str, str]]:
        return [(name, self.show(slip)) for name, slip in self.slips]

    def judge(self, answer: Matching, rules: Rules) -> Verdict:
        fault = instability(self.market, answer)
        if answer == self.key or (self.is_any and not fault):
            return RIGHT
        share = Fraction(len(set(answer) & set(self.key)), max(len(answer), len(self.key)))
        reason = fault or "This matching is stable, but the proposals lead to a different one."
        mistake = next((name for name, slip in self.slips if slip == answer), None)
        return Verdict(0 if self.is_any else share, (reason, self.hint), mistake)


class BlockingPairs(SetQuestion[Pair], frozen=True, kw_only=True, tag="blocking_pairs"):
    """All the pairs that block `matching`. `hint` is the feedback where one is missing."""

    market: Market
    matching: Matching
    hint: str = ""

    @cached_property
    def answer_type(self) -> Pairs:
        return Pairs(Pairs.names_in(self.market, "block blocks blocking"))

    def why_not(self, item: Pair) -> str:
        names = [self.market.members[side][item[side]] for side in SIDES]
        if item in self.matching:
            return f"{names[0]} and {names[1]} are already matched with each other."
        side = int(item in self.market.wanted(self.matching, 0))
        if item[1 - side] not in self.market.lists[side][item[side]]:
            return f"{names[1 - side]} is not on the list of {names[side]}."
        partner = self.market.members[1 - side][partners(self.matching, side)[item[side]]]
        return f"{names[side]} would rather stay with {partner} than be matched with {names[1 - side]}."

    def what_is_missing(self, answer: tuple[Pair, ...]) -> str:
        return f"{what_falls_short(answer)}. {self.hint}"


class Rejected(Picks, frozen=True, kw_only=True, tag="rejected"):
    """The proposers who are rejected. In `A is rejected for B`, the second name is not one of them."""

    def check_reading(self, claim: Claim, answer: tuple[str, ...]) -> None:
        for mention in mentions_in(claim.tokens)[1:]:
            is_listed = not without(mention.before, Tag.CLOSE) or mention.preceded_by(Tag.COMMA, Tag.AND, Tag.STOP)
            if not is_listed or tagged(mention.before, Tag.FOR, Tag.BY):
                raise UnreadableError(
                    f"It is unclear whether you mean that {mention.token.text} is rejected. "
                    "List only those who are rejected, with commas between them."
                )
