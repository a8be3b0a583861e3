"""Voting rules that disagree: plurality, runoff, Borda and Condorcet."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations
from math import factorial

from msgspec.structs import replace

from generator import settings
from generator.planting.odds import as_planted, closest, different, lot, misses
from generator.problems.problem import Shortcuts
from generator.problems.released import Family
from generator.problems.style import Style
from generator.prose.pieces import label, table
from generator.settings import Range, setting
from generator.stream import Stream
from grader.judges import AnyQuestion
from grader.judges.blanks import named_numbers
from grader.judges.follow_through import Link
from grader.judges.picks import PickOne
from grader.reading.picks import says_none
from inputs.errors import InputError
from inputs.phrasing import counted, listed, quoted
from solver.social_choice.voting import Profile

LETTERS = "ABCDE"
PLACES = ("1st", "2nd", "3rd", "4th", "5th", "6th")
MOST_OWN_GROUPS = 12
_WORDS = ("candidate", "wins", "win", "won", "winner", "elected", "election", "one", "by", "under", "rule", "method")


class Ballots(tuple[tuple[int, tuple[str, ...]], ...]):
    def __str__(self) -> str:
        return "; ".join(f"{size} {' '.join(ranking)}" for size, ranking in self)


def _group(text: str) -> tuple[int, tuple[str, ...]]:
    match = re.fullmatch(r"([1-9][0-9]{0,2})[\s:]+([A-Za-z][A-Za-z\s>,]*)", text.strip())
    if not match:
        raise InputError(
            f'{quoted(text.strip())} will not do. Write 1 to 999 voters, then a ranking, as in "4 A B C; 3 C B A".'
        )
    names = re.findall("[A-Za-z]+", match[2])
    return int(match[1]), tuple(names[0] if len(names) == 1 else names)


def _ballots(value: object) -> Ballots:
    groups = Ballots(_group(text) for text in re.split(r"[/;\n]", settings.text(2000)(value)) if text.strip())
    if not 2 <= len(groups) <= MOST_OWN_GROUPS:
        raise InputError(f'give 2 to {MOST_OWN_GROUPS} groups of voters, as in "4 A B C; 3 C B A".')
    names = sorted(groups[0][1])
    if not 3 <= len(set(map(str.lower, names))) == len(names) <= len(PLACES):
        raise InputError(f"rank 3 to {len(PLACES)} candidates, each once, with no ties.")
    for name in names:
        if len(name) > 12 or name.lower() in ("i", "because", "since") or says_none(name.lower(), {}, ()):
            raise InputError(
                f"{quoted(name)} would not be read in an answer. Choose another name, of up to 12 letters."
            )
    for _, ranking in groups:
        if sorted(ranking) != names:
            raise InputError(f"{quoted(' '.join(ranking))} will not do. Rank each of {listed(names)} once.")
    return groups


@dataclass(frozen=True)
class Options:
    candidates: int = setting(4, settings.whole(3, len(LETTERS)), "The number of candidates")
    groups: int = setting(5, settings.whole(4, 8), "The number of groups of voters, each with its own ranking")
    last_place: int = setting(0, settings.whole(0, 1), "The Borda points for last place, 0 or 1")
    ballots: Ballots | None = setting(
        None, _ballots, 'Your own ballots, as voters and their ranking, best first: "4 A B C; 3 B C A; 2 C B A"'
    )


@dataclass(frozen=True)
class Election:
    profile: Profile
    last_place: int


def check(options: Options) -> None:
    if not options.ballots and options.groups > (rankings := factorial(options.candidates)):
        raise InputError(f"groups: there are only {rankings} rankings. Lower it to {rankings}, or raise candidates.")


def _is_contested(profile: Profile) -> bool:
    """No count ties, nobody starts with a majority, and the rules do not all elect one candidate."""
    if profile.voters % 2 == 0 or 2 * max(profile.firsts.values()) > profile.voters:
        return False
    winners = {profile.plurality, profile.runoff, profile.borda}
    is_varied = len({ranking for _, ranking in profile.ballots}) == len(profile.ballots)
    return is_varied and None not in winners and len({*winners, profile.condorcet} - {None}) > 1


def _largest_group_wins(profile: Profile) -> bool:
    return max(profile.ballots)[1][0] == profile.plurality


def _unweighted(profile: Profile) -> Profile:
    return Profile(tuple((1, ranking) for _, ranking in profile.ballots))


def _agreements(*winners: str | None) -> list[bool]:
    return [one == other for one, other in combinations(winners, 2)]


def plant(options: Options, stream: Stream) -> Election:
    if options.ballots:
        return Election(Profile(tuple(options.ballots)), options.last_place)
    names = LETTERS[: options.candidates]
    # A pattern of winners is drawn blind, and the ballots that come closest to it are taken.
    plurality, runner_up, *_ = stream.shuffled(names)
    runoff, borda = stream.choice([plurality, runner_up]), stream.choice(names)
    condorcet = stream.choice([None, runoff, *(name for name in names if name not in (plurality, runner_up))])
    wanted = _agreements(plurality, runoff, borda, condorcet) + [lot(1, len(names), stream) for _ in range(2)]

    def attempt() -> Profile | None:
        sizes = different(options.groups, Range(2, 12), stream)
        profile = Profile(tuple((size, tuple(stream.shuffled(names))) for size in sizes))
        return profile if _is_contested(profile) and (profile.condorcet is None) == (condorcet is None) else None

    def distance(profile: Profile) -> int:
        found = _agreements(profile.plurality, profile.runoff, profile.borda, profile.condorcet)
        lazy = [_largest_group_wins(profile), _unweighted(profile).plurality == profile.plurality]
        return misses(wanted, found + lazy)

    return Election(closest(attempt, distance, 400), options.last_place)


def confirms(options: Options, election: Election) -> bool:
    profile = election.profile
    if options.ballots:
        return profile.ballots == options.ballots
    fits = (len(profile.candidates), len(profile.ballots)) == (options.candidates, options.groups)
    return fits and _is_contested(profile)


def shortcuts(election: Election) -> Shortcuts:
    profile = election.profile
    return {
        "plurality": {"the largest group's favourite": _largest_group_wins(profile)},
        "borda": {"the runoff winner": profile.borda == profile.runoff},
        "condorcet": {"none": profile.condorcet is None, "the runoff winner": profile.condorcet == profile.runoff},
    }


def _who(winner: str | None, reasons: Mapping[str, str], hint: str, slips: Mapping[str, str | None]) -> PickOne:
    return PickOne(
        options=tuple(reasons),
        key=(winner,) if winner else (),
        objections={name: reason for name, reason in reasons.items() if name != winner},
        hint=hint,
        words=(*_WORDS, "plurality", "runoff", "borda", "count", "condorcet"),
        slips=tuple((mistake, name) for mistake, name in slips.items() if name),
        several=False,
        maybe_none=False,
    )


def questions(election: Election, style: Style) -> dict[str, AnyQuestion]:
    profile, last_place = election.profile, election.last_place
    names, firsts, final, scores = profile.candidates, profile.firsts, profile.final, profile.scores(last_place)
    unweighted = _unweighted(profile)
    upside_down = Profile(tuple((size, ranking[::-1]) for size, ranking in profile.ballots))
    weakest = {one: min(profile.preferring(one, other) for other in names if other != one) for one in names}
    first_on = {name: f"{name} is first on {counted(firsts[name], 'ballot')}" for name in names}
    borda = _who(
        profile.borda,
        {name: f"With every place counted, another candidate scores more than {name}." for name in names},
        "Add up each candidate's points over all the voters.",
        {"plurality-for-borda": profile.plurality, "borda-points-reversed": upside_down.borda},
    )
    condorcet = _who(
        profile.condorcet,
        {name: f"Against one rival, {name} gets only {n} of {profile.voters} votes." for name, n in weakest.items()},
        "Compare the candidates two at a time.",
        {"plurality-for-condorcet": profile.plurality, "borda-for-condorcet": profile.borda},
    )
    asked: dict[str, AnyQuestion] = {
        "plurality": _who(
            profile.plurality,
            {name: f"{first_on[name]}, and another candidate is first on more." for name in names},
            "Count the voters who put each candidate first.",
            {"voter-groups-counted-once": unweighted.plurality},
        ),
        "runoff": _who(
            profile.runoff,
            {name: f"{first_on[name]}, too few to reach the second round." for name in names}
            | {
                name: f"{name} gets only {n} of {profile.voters} votes in the second round."
                for name, n in final.items()
            },
            "Find the two with most first places, and see which of them each group ranks higher.",
            {"plurality-for-runoff": profile.plurality},
        ),
        "scores": named_numbers(
            scores,
            ("In each group, multiply the points for its place by the number of voters." for _ in names),
            [
                ("borda-scale-shifted", profile.scores(1 - last_place).values()),
                ("voter-groups-counted-once", unweighted.scores(last_place).values()),
                ("borda-points-reversed", upside_down.scores(last_place).values()),
            ],
            words=("points", "point", "pts", "score", "scores", "borda", "candidate"),
        ),
        "borda": replace(borda, follows=(Link("largest", ("scores",)),)),
        "condorcet": replace(condorcet, maybe_none=True),
    }
    winners = {"plurality": profile.plurality, "runoff": profile.runoff, "borda": profile.borda}
    return {part: question for part, question in asked.items() if winners.get(part, True)}


def working(election: Election, style: Style) -> dict[str, object]:
    profile = election.profile
    names, scores = profile.candidates, profile.scores(election.last_place)
    places = PLACES[: len(names)]
    placed = {
        name: [sum(size for size, ranking in profile.ballots if ranking[n] == name) for n in range(len(names))]
        for name in names
    }
    contests = {one: {other: profile.preferring(one, other) for other in names if other != one} for one in names}
    won = [
        (i, j)
        for i, one in enumerate(names, 1)
        for j, other in enumerate(names, 1)
        if 2 * contests[one].get(other, 0) > profile.voters
    ]
    return {
        "profile": profile,
        "labels": [label(name) for name in names],
        "ballots": table([["Voters", *places], *([size, *map(label, ranking)] for size, ranking in profile.ballots)]),
        "points": [election.last_place + n for n in reversed(range(len(names)))],
        "scores": scores,
        "placed": placed,
        "places": table([["", *places, "Score"], *([label(name), *placed[name], scores[name]] for name in names)]),
        "contests": table(
            [["", *map(label, names)], *([label(one), *(contests[one].get(x, "–") for x in names)] for one in names)],
            won,
        ),
        "toughest": {one: min(votes, key=votes.__getitem__) for one, votes in contests.items()},
    }


def export(election: Election) -> dict[str, object]:
    ballots = [{"voters": size, "ranking": list(ranking)} for size, ranking in election.profile.ballots]
    return {"game": {"ballots": ballots, "last_place": election.last_place}}


FAMILY = Family(
    name="voting",
    summary="The plurality, runoff, Borda and Condorcet winners, on ballots where they disagree",
    title="Voting",
    order=40,
    defaults=Options(),
    drawn=Election,
    parts={
        "plurality": "The plurality winner; needs ballots with no tie for most first places",
        "runoff": "The winner of a runoff between the top two; needs ballots with no tie in either round",
        "scores": "Each candidate's Borda score",
        "borda": "The Borda winner; needs ballots with no tie for the highest score",
        "condorcet": "The Condorcet winner, or none",
    },
    default_parts=("plurality", "runoff", "scores", "borda", "condorcet"),
    levels={
        "easy": {"candidates": 3, "parts": ["plurality", "runoff", "borda"]},
        "medium": {},
        "hard": {"candidates": 5, "groups": 7},
    },
    mistakes={
        "voter-groups-counted-once": "Counting each ranking once. It counts once for every voter who holds it.",
        "plurality-for-runoff": "Stopping after the first round. The voters of those who drop out still have a say.",
        "plurality-for-borda": "Giving the plurality winner. The Borda count looks at every place, not just the first.",
        "borda-scale-shifted": "Starting the points from the wrong number. Check what last place earns here.",
        "borda-points-reversed": "Giving the most points to last place. First place earns the most.",
        "plurality-for-condorcet": "Giving the plurality winner. The candidate with most first places can still lose "
        "one against one.",
        "borda-for-condorcet": "Giving the Borda winner. The highest scorer can still lose one against one.",
    },
    check=check,
    plant=plant,
    confirms=confirms,
    is_fixed=lambda options: bool(options.ballots),
    shortcuts=shortcuts,
    outcomes=as_planted,
    difficulty=lambda each: {"candidates": len(each.profile.candidates), "groups": len(each.profile.ballots)},
    questions=questions,
    working=working,
    read=None,
    export=export,
)
