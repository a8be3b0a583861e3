"""Voting rules that disagree: plurality, runoff, Borda and Condorcet."""

import re
from collections.abc import Mapping
from functools import cached_property
from itertools import combinations, permutations
from math import factorial
from typing import Any, Self

from generator import api, settings
from generator.api import InputError, Problem, Stream, label, part, pick_one, setting, table
from generator.planting.odds import different, misses
from generator.problems.people import working_out
from generator.settings import game_setting
from grader.judges.follow_through import Link
from grader.reading.errors import UnreadableError
from inputs.phrasing import listed, quoted
from solver.social_choice.voting import Profile

LETTERS = "ABCDE"
PLACES = ("1st", "2nd", "3rd", "4th", "5th", "6th")
MOST_OWN_GROUPS = 12
_WORDS = (
    "candidate wins win won winner elected election one by under rule method plurality runoff borda count condorcet"
)


class Ballots(tuple[tuple[int, tuple[str, ...]], ...]):
    def __str__(self) -> str:
        return "; ".join(f"{size} {' '.join(ranking)}" for size, ranking in self)


def _group(text: str) -> tuple[int, tuple[str, ...]]:
    match = re.fullmatch(r"([1-9][0-9]{0,2})[\s:]+([A-Za-z][A-Za-z\s>,]*)", text.strip())
    if not match:
        raise InputError(
            f'{quoted(text.strip())} is not valid. Write 1 to 999 voters, then a ranking, as in "4 A B C; 3 C B A".'
        )
    names = re.findall("[A-Za-z]+", match[2])
    return int(match[1]), tuple(names[0] if len(names) == 1 else names)


def _is_readable(name: str, names: list[str]) -> bool:
    """Say whether a question reads this candidate's name back, and would not otherwise take it for an ordinary word."""

    def read_among(options: list[str]) -> str | None:
        try:
            return pick_one(options, (), words=_WORDS).read(name)
        except UnreadableError:
            return None

    others = [other for other in names if other != name]
    return name.lower() not in ("i", "because", "since") and read_among(names) == name and read_among(others) != "none"


def _ballots(value: object) -> Ballots:
    groups = Ballots(_group(text) for text in re.split(r"[/;\n]", settings.text(2000)(value)) if text.strip())
    if not 2 <= len(groups) <= MOST_OWN_GROUPS:
        raise InputError(f'give 2 to {MOST_OWN_GROUPS} groups of voters, as in "4 A B C; 3 C B A".')
    names = sorted(groups[0][1])
    if not 3 <= len(set(map(str.lower, names))) == len(names) <= len(PLACES):
        raise InputError(f"rank 3 to {len(PLACES)} candidates, each once, with no ties.")
    for name in names:
        if len(name) > 12 or not _is_readable(name, names):
            raise InputError(
                f"{quoted(name)} would not be read in an answer. Choose another name, of up to 12 letters."
            )
    for _, ranking in groups:
        if sorted(ranking) != names:
            raise InputError(f"{quoted(' '.join(ranking))} is not valid. Rank each of {listed(names)} once.")
    return groups


class Options(api.Settings):
    candidates: int = setting(4, api.whole(3, len(LETTERS)), "The number of candidates")
    groups: int = setting(5, api.whole(4, 8), "The number of groups of voters, each with its own ranking")
    last_place: int = setting(0, api.whole(0, 1), "The Borda points for last place, 0 or 1")
    ballots: Ballots | None = game_setting(
        _ballots, 'Your own ballots, as voters and their ranking, best first: "4 A B C; 3 B C A; 2 C B A"'
    )

    def check(self) -> None:
        if not self.ballots and self.groups > (rankings := factorial(self.candidates)):
            raise InputError(
                f"groups: there are only {rankings} rankings. Lower it to {rankings}, or raise candidates."
            )


def _is_contested(profile: Profile) -> bool:
    """Say whether no count ties, nobody starts with a majority, and the rules do not all elect one candidate."""
    if profile.voters % 2 == 0 or 2 * max(profile.firsts.values()) > profile.voters:
        return False
    if len({ranking for _, ranking in profile.ballots}) < len(profile.ballots):
        return False
    winners = {profile.plurality, profile.runoff, profile.borda}
    return None not in winners and len({*winners, profile.condorcet} - {None}) > 1


def _largest_group_wins(profile: Profile) -> bool:
    return max(profile.ballots)[1][0] == profile.plurality


def _unweighted(profile: Profile) -> Profile:
    return Profile(tuple((1, ranking) for _, ranking in profile.ballots))


def _upside_down(profile: Profile) -> Profile:
    return Profile(tuple((size, ranking[::-1]) for size, ranking in profile.ballots))


def _agreements(*winners: str | None) -> list[bool]:
    return [one == other for one, other in combinations(winners, 2)]


def _planted(options: Options, stream: Stream) -> Profile:
    """Draw a pattern of winners blind, and take the ballots that come closest to it."""
    names = LETTERS[: options.candidates]
    plurality, runner_up, *_ = stream.shuffled(names)
    runoff, borda = stream.choice([plurality, runner_up]), stream.choice(names)
    condorcet = stream.choice([None, runoff, *(name for name in names if name not in (plurality, runner_up))])
    wanted = _agreements(plurality, runoff, borda, condorcet) + [stream.chance(1, len(names)) for _ in range(2)]

    def attempt() -> Profile | None:
        sizes = different(options.groups, api.Range(2, 12), stream)
        profile = Profile(tuple((size, tuple(stream.shuffled(names))) for size in sizes))
        return profile if _is_contested(profile) and (profile.condorcet is None) == (condorcet is None) else None

    def distance(profile: Profile) -> int:
        found = _agreements(profile.plurality, profile.runoff, profile.borda, profile.condorcet)
        lazy = [_largest_group_wins(profile), _unweighted(profile).plurality == profile.plurality]
        return misses(wanted, found + lazy)

    return api.closest(attempt, distance, 400)


def _figures(*counts: Mapping[str, int]) -> dict[str, tuple[int, ...]]:
    """Give the counts that an answer may state beside each candidate."""
    return {name: tuple(each[name] for each in counts if name in each) for name in counts[0]}


def _who(winner: str | None, why_not: Mapping[str, str], **details: Any) -> api.Question | None:
    """Ask who wins under a rule, unless it ties."""
    if not winner:
        return None
    return pick_one(why_not, winner, why_not=why_not, words=_WORDS, several=False, maybe_none=False, **details)


class Election(Problem):
    name = "voting"
    title = "Voting"
    summary = "The plurality, runoff, Borda and Condorcet winners, on ballots where they disagree"
    defaults = Options()
    levels = {
        "easy": {"candidates": 3, "parts": ["plurality", "runoff", "borda"]},
        "medium": {},
        "hard": {"candidates": 5, "groups": 7},
    }

    profile: Profile
    last_place: int

    @classmethod
    def draw(cls, options: Options, stream: Stream) -> Self:
        return cls(
            Profile(tuple(options.ballots)) if options.ballots else _planted(options, stream), options.last_place
        )

    def fits(self, options: Options) -> bool:
        profile = self.profile
        has_size = (len(profile.candidates), len(profile.ballots)) == (options.candidates, options.groups)
        return has_size and _is_contested(profile)

    @cached_property
    def votes(self) -> dict[str, dict[str, int]]:
        """Each candidate's votes against each rival."""
        names = self.profile.candidates
        return {one: {other: self.profile.preferring(one, other) for other in names if other != one} for one in names}

    @part("The plurality winner", needs="ballots with no tie for most first places")
    def ask_plurality(self) -> api.Question | None:
        profile = self.profile
        why_not = {name: self.say("fewer_firsts", name, count) for name, count in profile.firsts.items()}
        slips = {"voter-groups-counted-once": _unweighted(profile).plurality}
        return _who(profile.plurality, why_not, slips=slips, figures=_figures(profile.firsts))

    @part("The winner of a runoff between the top two", needs="ballots with no tie in either round")
    def ask_runoff(self) -> api.Question | None:
        profile = self.profile
        why_not = {name: self.say("out_in_first_round", name, count) for name, count in profile.firsts.items()}
        why_not |= {name: self.say("out_in_second_round", name, count) for name, count in profile.final.items()}
        figures = _figures(profile.firsts, profile.final)
        return _who(profile.runoff, why_not, slips={"plurality-for-runoff": profile.plurality}, figures=figures)

    @part("Each candidate's Borda score")
    def ask_scores(self) -> api.Question:
        profile, last = self.profile, self.last_place
        slips = {
            "borda-scale-shifted": profile.scores(1 - last).values(),
            "voter-groups-counted-once": _unweighted(profile).scores(last).values(),
            "borda-points-reversed": _upside_down(profile).scores(last).values(),
        }
        return api.vector(profile.scores(last), slips=slips, words="points point pts score scores borda candidate")

    @part("The Borda winner", needs="ballots with no tie for the highest score")
    def ask_borda(self) -> api.Question | None:
        profile = self.profile
        why_not = {name: self.say("outscored", name) for name in profile.candidates}
        slips = {"plurality-for-borda": profile.plurality, "borda-points-reversed": _upside_down(profile).borda}
        figures = _figures(profile.scores(self.last_place))
        return _who(profile.borda, why_not, slips=slips, follows=(Link("largest", ("scores",)),), figures=figures)

    @part("The Condorcet winner, or none")
    def ask_condorcet(self) -> api.Question:
        profile = self.profile
        why_not = {name: self.say("held_by_a_rival", name, min(votes.values())) for name, votes in self.votes.items()}
        slips = {"plurality-for-condorcet": profile.plurality, "borda-for-condorcet": profile.borda}
        key, figures = profile.condorcet or (), {name: tuple(votes.values()) for name, votes in self.votes.items()}
        return pick_one(why_not, key, why_not=why_not, slips=slips, words=_WORDS, several=False, figures=figures)

    def shortcuts(self) -> api.Shortcuts:
        profile = self.profile
        return {
            "plurality": {"the largest group's favourite": _largest_group_wins(profile)},
            "borda": {"the runoff winner": profile.borda == profile.runoff},
            "condorcet": {"none": profile.condorcet is None, "the runoff winner": profile.condorcet == profile.runoff},
        }

    def difficulty(self) -> dict[str, int]:
        return {"candidates": len(self.profile.candidates), "groups": len(self.profile.ballots)}

    def working(self) -> dict[str, object]:
        profile, votes, voters = self.profile, self.votes, self.profile.voters
        names, scores, majority = profile.candidates, profile.scores(self.last_place), voters // 2 + 1
        ranks, places = range(len(names)), PLACES[: len(names)]
        points = [self.last_place + n for n in reversed(ranks)]
        placed = {x: [sum(size for size, ranking in profile.ballots if ranking[n] == x) for n in ranks] for x in names}
        contests = ([label(one), *(votes[one].get(other, "–") for other in names)] for one in names)
        won = [(i + 1, j + 1) for i in ranks for j in ranks if votes[names[i]].get(names[j], 0) >= majority]
        return {
            "labels": list(map(label, names)),
            "ballots": table([["Voters", *places], *([size, *map(label, order)] for size, order in profile.ballots)]),
            "first_groups": {x: [size for size, ranking in profile.ballots if ranking[0] == x] for x in names},
            "working_out": working_out,
            "majority": majority,
            "is_minority": 2 * max(profile.firsts.values()) < voters,
            "backers": {one: profile.backers(one, other) for one, other in permutations(profile.final, 2)},
            "points": points,
            "points_each": sum(points),
            "points_in_all": sum(scores.values()),
            "scores": scores,
            "placed": placed,
            "places": table([["", *places, "Score"], *([label(name), *placed[name], scores[name]] for name in names)]),
            "contests": table([["", *map(label, names)], *contests], won),
            "toughest": {one: min(against, key=against.__getitem__) for one, against in votes.items()},
        }

    def export(self) -> dict[str, Any]:
        ballots = [{"voters": size, "ranking": list(ranking)} for size, ranking in self.profile.ballots]
        return {"game": {"ballots": ballots, "last_place": self.last_place}}
