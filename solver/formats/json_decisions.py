"""A decision against nature as a table: acts, states and payoffs, and perhaps chances and an index of optimism."""

from dataclasses import dataclass

from inputs.errors import InputError, at, unknown
from inputs.phrasing import counted, quoted
from solver.exact import Exact, exact
from solver.information.decisions import Decision, Scores

MOST_ACTS = 8
MOST_STATES = 6
ACTS = "ABCDEFGH"

_LONGEST_NAME = 30
_FIELDS = ("acts", "states", "payoffs", "chances", "optimism", "act")
_NOTES = ("title", "name", "source", "comment", "description")
_EXAMPLE = "payoffs = [[8, 2], [5, 4]], with a row for each act and a payoff for each state"


@dataclass(frozen=True)
class DecisionCase:
    """A decision, with the position of the `act` that the questions on a single act are about."""

    decision: Decision
    act: int | None = None


def numbered_states(count: int) -> tuple[str, ...]:
    return tuple(f"S{n + 1}" for n in range(count))


def decision_from_json(source: object) -> DecisionCase:
    fields = source.get("game", source) if isinstance(source, dict) else None
    if not isinstance(fields, dict):
        raise InputError(f"this is not a decision table. Write {_EXAMPLE}.")
    # An assignment splits cells such as "1,000" into two payoffs.
    if "row_payoffs" in fields:
        raise InputError(f"payoffs: each cell has to be one number with no comma, such as 1000. Write {_EXAMPLE}.")
    for key in fields:
        if key not in (*_FIELDS, *_NOTES):
            raise unknown("field", key, _FIELDS)
    with at("payoffs"):
        payoffs = _payoffs(fields.get("payoffs"))
    with at("acts"):
        acts = _names(fields.get("acts"), tuple(ACTS[: len(payoffs)]))
    with at("states"):
        states = _names(fields.get("states"), numbered_states(len(payoffs[0])))
    with at("chances"):
        chances = _numbers(fields["chances"], len(states)) if "chances" in fields else ()
        if chances and (min(chances) < 0 or sum(chances) != 1):
            raise InputError('the probabilities have to add up to 1, and none can be negative. Write a third as "1/3".')
    with at("optimism"):
        optimism = exact(fields["optimism"]) if "optimism" in fields else None
        if optimism is not None and not 0 <= optimism <= 1:
            raise InputError("this is the weight on the best payoff. Give a number from 0 to 1.")
    if "act" in fields and fields["act"] not in acts:
        with at("act"):
            raise unknown("act", str(fields["act"]), acts)
    act = acts.index(fields["act"]) if "act" in fields else None
    return DecisionCase(Decision(acts, states, payoffs, chances, optimism), act)


def decision_to_json(case: DecisionCase) -> dict[str, object]:
    def written(number: Exact) -> int | str:
        return number if isinstance(number, int) else str(number)

    decision = case.decision
    fields = {
        "acts": list(decision.acts),
        "states": list(decision.states),
        "payoffs": [list(map(written, row)) for row in decision.payoffs],
        "chances": list(map(written, decision.chances)) or None,
        "optimism": None if decision.optimism is None else written(decision.optimism),
        "act": None if case.act is None else decision.acts[case.act],
    }
    return {key: value for key, value in fields.items() if value is not None}


def _payoffs(value: object) -> tuple[Scores, ...]:
    if not (isinstance(value, list) and value and isinstance(value[0], list)):
        raise InputError(f"write {_EXAMPLE}.")
    if len(value) > MOST_ACTS or not 2 <= len(value[0]) <= MOST_STATES:
        raise InputError(
            f"a table can have up to {MOST_ACTS} acts, and 2 to {MOST_STATES} states. Change the size of the table."
        )
    rows = []
    for number, row in enumerate(value, 1):
        with at(f"row {number}"):
            rows.append(_numbers(row, len(value[0])))
    return tuple(rows)


def _numbers(value: object, count: int) -> Scores:
    if not isinstance(value, list) or len(value) != count:
        raise InputError(f"give a list of {count} numbers, one for each state.")
    return tuple(map(exact, value))


def _names(value: object, usual: tuple[str, ...]) -> tuple[str, ...]:
    if value is None:
        return usual
    if not isinstance(value, list) or len(value) != len(usual) or not all(type(each) in (str, int) for each in value):
        raise InputError(f"give a list of {counted(len(usual), 'name')}, to match the table of payoffs.")
    names = tuple(" ".join(str(each).split()) for each in value)
    for name in names:
        if not 0 < len(name) <= _LONGEST_NAME or not name.isprintable() or names.count(name) > 1:
            raise InputError(
                f"{quoted(name)} is not a valid name. The names have to be different, and each can have up to "
                f"{_LONGEST_NAME} characters."
            )
    return names
