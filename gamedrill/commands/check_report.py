"""What the trials of a problem show, in words for its instructor."""

import shlex
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence

from gamedrill.commands import guessing
from generator.assignment.entries import Entry
from generator.catalogue import is_built_in
from generator.issuing.trials import Trial
from generator.problems.family import Family
from grader.judges.mistakes import is_own_mistake
from inputs.phrasing import counted, listed, quoted

_FAILURES_SHOWN = 5
_SHARES_SHOWN = 6
_SHORTCUTS_SHOWN = 3
_ENOUGH_SEEDS = 20
_GUESSABLE = 0.7


def report(problem: Entry, trials: Sequence[Trial]) -> Iterator[str]:
    seeds: dict[str, list[int]] = defaultdict(list)
    for trial in trials:
        for fault in trial.faults:
            seeds[fault].append(trial.seed)
    if not (failed := [trial for trial in trials if trial.faults]):
        yield f"{problem.id}: passed on {counted(len(trials), 'seed')}"
        yield from (f"  {line}" for line in (_described(problem, trials) if problem.marked_parts else ()))
        return
    yield f"{problem.id}: FAILED on {len(failed)} of {counted(len(trials), 'seed')}"
    for fault, (first, *others) in list(seeds.items())[:_FAILURES_SHOWN]:
        yield f"  seed {first}: {fault}" + f" (and on {len(others)} more)" * bool(others)
    if failed[0].numbers:
        yield f"  The numbers of seed {failed[0].seed}: {failed[0].numbers}"
    elif problem.family and not problem.has_own_game:
        yield f"  To draw that game again: {_command(problem.family, failed[0])}"


def contradiction_warnings(problem: Entry) -> Iterator[str]:
    """Warn of a story whose game is drawn with no regard to it."""
    story = problem.story
    if story.text and problem.has_free_game and not any(condition.references for condition in story.conditions):
        yield (
            f"Problem {quoted(problem.id)} has a story, but its game is drawn independently of that story, so the two "
            "may disagree. Give the problem `numbers`, and write the payoffs as formulas in those numbers. The "
            "manual's page on your own problems shows how."
        )


def _command(family: Family, trial: Trial) -> str:
    settings = "".join(
        f" --set {shlex.quote(f'{name}={value}')}" for name, value in trial.options.items() if value != "None"
    )
    plugin = " --plugin YOUR-FILE.py" * (not is_built_in(family.name))
    return f"gamedrill generate {family.name} --seed {trial.seed}{settings}{plugin}"


def _described(problem: Entry, trials: Sequence[Trial]) -> Iterator[str]:
    repeats = len(trials) - len({trial.game for trial in trials})
    story = problem.story
    if story.numbers.drawn:
        yield f"Numbers: {len(trials) - repeats} different sets, such as {trials[0].numbers}"
    elif problem.has_own_game:
        yield f"Games: your own {counted(len(problem.own_games or story.games), 'game')}"
    elif problem.family:
        yield f"Games: {len(trials) - repeats} different, {counted(repeats, 'duplicate')}"
    if story.pool:
        yield f"Questions: {story.pool} of {len(story.questions)} for each student"
    if varied := [name for name, values in problem.choices.items() if len(values) > 1]:
        drawn = (", ".join(f"{name} = {trial.options[name]}" for name in varied) for trial in trials)
        yield f"Drawn with: {_shares(drawn, '; ')}"
    measures: dict[str, list[int]] = defaultdict(list)
    for name, count in (each for trial in trials for each in trial.difficulty.items()):
        measures[name].append(count)
    if measures:
        yield f"Difficulty: {'; '.join(f'{name} {_spread(counts)}' for name, counts in measures.items())}"
    if recognised := sorted(set().union(*(trial.recognised for trial in trials))):
        own = [name for name in recognised if is_own_mistake(name)]
        named = [name for name in recognised if name not in own]
        yield f"Mistakes recognised: {', '.join([*named, f'{len(own)} of your own'] if own else named)}"
    for part in _varying_parts(problem, trials):
        yield from _part(part, trials)
    yield from guessing.on_problem(problem, trials)


def _varying_parts(problem: Entry, trials: Sequence[Trial]) -> list[str]:
    varies = problem.story.numbers.drawn or (problem.family and not problem.has_own_game)
    return list(trials[0].keys) if varies and not problem.story.pool else []


def guessable_parts(problem: Entry, trials: Sequence[Trial]) -> list[str]:
    return [part for part in _varying_parts(problem, trials) if _can_be_guessed(part, trials)]


def best_guess(part: str, trials: Sequence[Trial]) -> tuple[str, float]:
    """Say in words which guess or shortcut is right most often, and give its rate."""
    ((key, times),) = Counter(trial.keys[part] for trial in trials).most_common(1)
    shortcuts = ((f"the shortcut “{name}”", rate) for name, rate in shortcut_rates(part, trials)[0].items())
    return max([(f"the guess “{key}”", times / len(trials)), *shortcuts], key=lambda each: each[1])


def _can_be_guessed(part: str, trials: Sequence[Trial]) -> bool:
    return len(trials) >= _ENOUGH_SEEDS and best_guess(part, trials)[1] > _GUESSABLE


def _part(part: str, trials: Sequence[Trial]) -> Iterator[str]:
    keys = Counter(trial.keys[part] for trial in trials)
    ((key, times),) = keys.most_common(1)
    if len(keys) <= _SHARES_SHOWN:
        yield f"{part}: the key is {_shares(quoted(trial.keys[part]) for trial in trials)}"
    else:
        yield f"{part}: {len(keys)} different keys; the most common is {quoted(key)} ({times / len(trials):.0%})"
    yield from (f"  {line}" for line in _places([trial.cells[part] for trial in trials if part in trial.cells]))
    rates, unseen = shortcut_rates(part, trials)
    if rates:
        best = (f"{name} {rate:.0%}" for name, rate in list(rates.items())[:_SHORTCUTS_SHOWN])
        more = f", and {len(rates) - _SHORTCUTS_SHOWN} more with no higher rate" * (len(rates) > _SHORTCUTS_SHOWN)
        yield f"  Shortcuts and mistakes that give the right answer: {', '.join(best)}{more}"
        # With few seeds for each key, most keys have not come up.
        if 1 < len(keys) <= len(trials) / 3:
            yield f"  Chance that a random guess among those keys is right: {1 / len(keys):.0%}"
    yield from (f"  {line}" for line in guessing.on_part(part, trials))
    if unseen:
        yield f"  Mistakes that these games cannot reveal in this part: {listed(unseen)}"
    if _can_be_guessed(part, trials):
        remedy = "Make the answer depend on the numbers" if trials[0].numbers else "Give an option a list of values"
        yield f"  Note: this part can be guessed. {remedy}, or give the part few points."


def shortcut_rates(part: str, trials: Sequence[Trial]) -> tuple[dict[str, float], list[str]]:
    """How often each shortcut is right, the best first. Apart from those, the mistakes that are never wrong."""
    outcomes: dict[str, list[bool]] = defaultdict(list)
    for trial in trials:
        for name, is_right in trial.lucky[part].items():
            outcomes[name].append(is_right)
    mistakes = set().union(*(trial.mistakes for trial in trials))
    unseen = [name for name, each in outcomes.items() if name in mistakes and sum(each) == len(trials)]
    rates = {name: sum(each) / len(trials) for name, each in outcomes.items() if name not in unseen}
    return dict(sorted(rates.items(), key=lambda rate: (-rate[1], rate[0]))), unseen


def _shares(values: Iterable[Hashable], joint: str = ", ") -> str:
    counts = Counter(values)
    shown = [f"{value} ({times / counts.total():.0%})" for value, times in counts.most_common(_SHARES_SHOWN)]
    return joint.join(shown + [f"and {len(counts) - _SHARES_SHOWN} more"] * (len(counts) > _SHARES_SHOWN))


def _spread(values: Sequence[int]) -> str:
    low, high = min(values), max(values)
    return f"always {low}" if low == high else f"{low} to {high} (mean {sum(values) / len(values):.1f})"


def _places(keys: Sequence[tuple[tuple[int, int], ...]]) -> Iterator[str]:
    """The share of the keys that hold each cell, laid out as the matrix is."""
    places = Counter(cell for key in keys for cell in key)
    if places:
        yield "Where it falls:"
        rows, cols = (range(max(side) + 1) for side in zip(*places, strict=True))
        yield from (" " + "".join(f"{places[i, j] / len(keys):5.0%}" for j in cols) for i in rows)
