"""Marking one student's answers, part by part."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from operator import attrgetter
from typing import Any, cast

from grader.answers.cells import NumbersGivenError
from grader.answers.formula import SeveralReadingsError
from grader.judges import AnyQuestion
from grader.judges.amounts import as_counted, check_amounts, check_payment, check_signs, is_copied
from grader.judges.asides import check_phrases, check_subject, without_reasons
from grader.judges.base import Question, Verdict
from grader.judges.blanks import Fill
from grader.judges.filling import FromStory
from grader.judges.follow_through import Link
from grader.judges.formulas import GivenFormula
from grader.judges.labels import check_labels
from grader.judges.measures import check_measure
from grader.judges.mistakes import explanation
from grader.judges.numbers import NumberQuestion, PairQuestion, largest_payoff
from grader.judges.own_game import solved_on
from grader.judges.picks import PickOne
from grader.judges.rules import Rules
from grader.judges.sets import Cells
from grader.judges.whose import check_owner, players_named
from grader.judges.written import Essay
from grader.reading.claims import Claim
from grader.reading.errors import UnreadableError
from grader.reading.numbers import changed_to_a_date
from inputs.enums import Word
from inputs.phrasing import listed, quoted
from solver.exact import Exact, simplest
from solver.extensive.trees import Tree
from solver.strategic.game import Game

_WITH_A_FALSE_CLAIM = Fraction(1, 2)
_LABEL = re.compile(r"[^\W\d]|[£$€]")
_DATE_SERIALS = range(36526, 55153)  # the years 2000 to 2050, as spreadsheets count days


class Status(Word):
    CORRECT = "correct"
    PARTIAL = "partial"
    WRONG = "wrong"
    BLANK = "blank"
    UNREADABLE = "unreadable"
    PENDING = "pending"


_HOW_RIGHT = {Status.CORRECT: "right", Status.PARTIAL: "only partly right", Status.WRONG: "not right"}


@dataclass(frozen=True)
class Part:
    """One question of one student's sheet. A dropped part has no points.

    `prompt` gives its words. They are loaded only for an answer that needs them, which a bare number does not.
    """

    name: str
    number: str
    question: AnyQuestion
    points: Exact
    rules: Rules
    prompt: Callable[[], str] = field(default=str, compare=False, repr=False)


@dataclass(frozen=True, slots=True)
class Cutout:
    """A scanned answer that a person has to read, and why. It has a picture for each scan of its page, if any."""

    pictures: tuple[str, ...]
    doubt: str


@dataclass(frozen=True, slots=True)
class Mark:
    """`score` is None until a person settles it. `table` is its place in a table of marks, if it came from one."""

    answer: str
    status: Status
    score: Exact | None
    max: Exact
    read_as: str | None = None
    mistake: str | None = None
    feedback: str = ""
    comment: str = ""
    by_hand: bool = False
    table: str = ""
    cutout: Cutout | None = None

    def __reduce__(self) -> tuple[type["Mark"], tuple[Any, ...]]:
        """Workers send a whole class's marks, and a dataclass's own way of pickling is slow."""
        return Mark, attrgetter(*self.__slots__)(self)


def status_for(credit: Exact) -> Status:
    return Status.CORRECT if credit >= 1 else Status.PARTIAL if credit else Status.WRONG


def is_blank(text: str) -> bool:
    return not any(map(str.isprintable, "".join(text.split())))


def mark_parts(parts: Sequence[Part], answers: Mapping[str, str], *, in_cells: bool = True) -> dict[str, Mark]:
    """`in_cells` says whether the answers may have passed through a spreadsheet."""
    marks = _marks(parts, answers, in_cells)
    for problem in dict.fromkeys(part.name.partition(".")[0] for part in parts if isinstance(part.question, FromStory)):
        own = [part for part in parts if part.name.partition(".")[0] == problem]
        marks |= _on_own_game(own, answers, marks, in_cells)
    return marks


def _marks(
    parts: Sequence[Part],
    answers: Mapping[str, str],
    in_cells: bool,
    trusted: Collection[str] = (),
    *,
    follows: bool = True,
) -> dict[str, Mark]:
    """What the `trusted` parts' answers say in passing is not checked, since it fits the student's own game."""
    readings: dict[str, Any] = {}
    marks: dict[str, Mark] = {}
    problems: dict[str, dict[str, AnyQuestion]] = defaultdict(dict)
    for part in parts:
        problem, _, name = part.name.partition(".")
        problems[problem][name] = part.question
    for part in parts:
        known = _as_known_to(part, readings)
        read = {known_as: readings[name] for known_as, name in known.items()}
        right = {known_as: readings[name] for known_as, name in known.items() if marks[name].status is Status.CORRECT}
        others = problems[part.name.partition(".")[0]]
        question = part.question if isinstance(part.question, Essay) else part.question.among(others).after(read, right)
        text, is_trusted = answers.get(part.name, ""), part.name in trusted
        asked = part if question is part.question else replace(part, question=question)
        marks[part.name] = _mark(asked, text, readings, in_cells, is_trusted)
    by_name = {part.name: part for part in parts}
    followed = {part.name: _followed_through(part, marks, readings, by_name) for part in parts} if follows else marks
    return {
        name: mark if mark.max or mark.score is not None else replace(mark, score=0) for name, mark in followed.items()
    }


def resting_on(source: str, parts: Sequence[Part]) -> list[Part]:
    """Give the parts that can earn follow-through credit from the answer to the part called `source`."""
    problem = source.partition(".")[0] + "."
    own = [part for part in parts if part.name.startswith(problem)]
    is_game = any(part.name == source and isinstance(part.question, FromStory) for part in own)

    def rests(part: Part) -> bool:
        if isinstance(part.question, Essay) or part.rules.all_or_nothing or not part.rules.follow_through:
            return False
        known = _as_known_to(part, [source])
        is_linked = any(name in known for link in part.question.follows for name in link.parts)
        return is_linked or (is_game and bool(part.question.of_own_game))

    return [part for part in own if part.points and rests(part)]


def _as_known_to(part: Part, names: Collection[str]) -> dict[str, str]:
    """Give the full names of those parts that are in the same problem, by the names that its question uses."""
    problem = part.name.partition(".")[0] + "."
    own = {name.removeprefix(problem): name for name in names if name.startswith(problem)}
    aliases = {} if isinstance(part.question, Essay) else part.question.aliases
    return {known_as: own[here] for known_as in (*own, *aliases) if (here := aliases.get(known_as, known_as)) in own}


def _mark(part: Part, text: str, readings: dict[str, Any], in_cells: bool, is_trusted: bool) -> Mark:
    if is_blank(text):
        return Mark(text, Status.BLANK, 0, part.points, feedback="No answer was given.")
    if isinstance(part.question, Essay):
        return Mark(text, Status.PENDING, None, part.points, feedback="A person will mark this answer.")
    question: Question[Any] = part.question
    try:
        if in_cells and _could_be_a_date(text, question):
            raise changed_to_a_date(text)
        answer = as_counted(question, text, question.read(text))
        claim = question.reading(text)[0]
        if question.of_own_game and not is_trusted:
            question.check_reading(claim, answer)
        verdict = question.judge(answer, part.rules)
        if verdict.credit < 1 and claim.is_tentative:
            raise UnreadableError(
                f"This was read as {quoted(question.show(answer))}, but you may have meant something else."
            )
        if verdict.credit < 1 and _is_right_with_zeros(question, text, part.rules):
            raise UnreadableError(
                "This answer would be right if a decimal in it ended with a 0. A spreadsheet may have removed that 0."
            )
        if verdict.credit < 1:
            check_signs(question, text, answer)
            check_payment(question, answer)
            question.check_working(claim, answer)
        if verdict.credit < 1 and not verdict.mistake:
            check_amounts(question, text, answer)
        readings[part.name] = answer
        if verdict.credit and (false := question.false_claims(claim)):
            verdict = Verdict(verdict.credit * _WITH_A_FALSE_CLAIM, (*verdict.reasons, *false), verdict.mistake)
        if verdict.credit == 1 and not is_trusted:
            _check_words(question, text, claim, answer, part.prompt)
    except UnreadableError as error:
        return _unread(part, text, error)
    except OverflowError:
        return _unread(part, text, UnreadableError("This has too many square roots to be checked automatically."))
    return _judged(part, question, text, question.show(answer), verdict)


def _check_words(question: Question[Any], text: str, claim: Claim, answer: Any, prompt: Callable[[], str]) -> None:
    """Raise UnreadableError if the words beside a right answer do not fit it."""
    _check_owner(question, text)
    question.check_asides(claim, answer)
    check_phrases(text, question.contrary_phrases)
    check_subject(text, _other_things(question, text))
    if isinstance(question, NumberQuestion | Fill):
        words = (*question.answer_type.names.words, *re.findall(r"\w+", question.model_answer.lower()))
        check_measure(without_reasons(text), words, question.other_things)
    if _is_a_labelled_number(question, text):
        check_labels(text, prompt(), question.units.words)


def _check_owner(question: Question[Any], text: str) -> None:
    if isinstance(question, NumberQuestion) and question.owner:
        check_owner(text, question.reading(text)[0], question.owner)


def _is_a_labelled_number(question: Question[Any], text: str) -> bool:
    is_numbered = isinstance(question, PickOne) and text[0].isdigit()
    return (is_numbered or isinstance(question, NumberQuestion | PairQuestion)) and bool(_LABEL.search(text))


def _other_things(question: Question[Any], text: str) -> list[str]:
    """Give what the number must not be called. A total that names its owner, as in "A's total profit", is her own."""
    owner = question.owner if isinstance(question, NumberQuestion) else None
    is_hers = owner and players_named(text, owner.names) == {owner.player}
    return [phrase for phrase in question.other_things if not (is_hers and phrase == "total")]


def _is_right_with_zeros(question: Question[Any], text: str, rules: Rules) -> bool:
    """Tell whether the answer would be right with its decimals filled up to enough places, as 56.3 is for 56.296."""
    places = rules.decimal_places or 0
    filled = re.sub(r"(?<=\.)\d+", lambda m: m[0].ljust(places, "0"), text)
    with suppress(UnreadableError):
        return filled != text and question.judge(question.read(filled), rules).credit == 1
    return False


def _could_be_a_date(cell: str, question: Question[Any]) -> bool:
    """Tell whether a spreadsheet's cell holds what could be a count of days, and is too large for an answer."""
    digits = re.fullmatch(r"\s*([0-9]{5})\s*", cell)
    if not digits or int(digits[1]) not in _DATE_SERIALS or re.search(r"(?<![\d./])\d{5}", question.model_answer):
        return False
    return not question.matrix or int(digits[1]) > largest_payoff(question.matrix)


def _judged(part: Part, question: Question[Any], text: str, read_as: str, verdict: Verdict) -> Mark:
    credit = 0 if part.rules.all_or_nothing and verdict.credit < 1 else verdict.credit
    said = [
        *verdict.reasons,
        *([explanation(verdict.mistake, question.matrix, question.explanations)] if verdict.mistake else []),
    ]
    score = simplest(part.points if credit == 1 else credit * part.points)
    return Mark(text, status_for(credit), score, part.points, read_as, verdict.mistake, " ".join(filter(None, said)))


def _unread(part: Part, text: str, error: UnreadableError) -> Mark:
    """Mark payoffs in place of strategies if the rules say what they earn, and a formula that no reading saves."""
    mark = Mark(text, Status.UNREADABLE, None, part.points, feedback=str(error))
    question, share = part.question, part.rules.payoffs_credit
    if isinstance(error, SeveralReadingsError) and isinstance(question, GivenFormula):
        verdict = question.judge_all(error.readings, part.rules)
        return (
            _judged(part, question, text, " or ".join(map(question.show, error.readings)), verdict) if verdict else mark
        )
    if not (isinstance(error, NumbersGivenError) and isinstance(question, Cells)):
        return mark
    pairs = question.payoffs_in(error.numbers)
    if pairs is None or share is None:
        return replace(mark, mistake="payoffs-for-strategies") if pairs else mark
    shown = ", ".join(f"({question.board.number(a)}, {question.board.number(b)})" for a, b in pairs)
    credit = question.credit_for_payoffs(pairs)
    said = () if credit == 1 else ("Some of these payoffs are wrong, or some are missing.",)
    verdict = Verdict(share * credit, said, "payoffs-for-strategies")
    return _judged(part, question, text, f"the payoffs {shown}", verdict)


def _followed_through(
    part: Part, marks: Mapping[str, Mark], readings: Mapping[str, Any], parts: Mapping[str, Part]
) -> Mark:
    mark, rules = marks[part.name], part.rules
    if isinstance(part.question, Essay) or part.name not in readings or mark.status is Status.CORRECT:
        return mark
    if rules.all_or_nothing or not rules.follow_through or not part.points or mark.score is None:
        return mark
    question: Question[Any] = part.question
    known = _as_known_to(part, readings)
    for link in question.follows:
        if not all(source in known for source in link.parts):
            continue
        sources = [known[source] for source in link.parts]
        erring = [parts[source].number for source in sources if marks[source].status is not Status.CORRECT]
        earlier = [(cast(Any, parts[source].question), readings[source]) for source in sources]
        if erring and _follows(question, link, earlier, readings[part.name], rules):
            try:
                _check_owner(question, mark.answer)
            except UnreadableError as error:
                return _unread(part, mark.answer, error)
            score = simplest(mark.score + (part.points - mark.score) * rules.follow_through)
            note = (
                f"However, it follows correctly from your answer to {listed(erring)}, so it earns follow-through "
                "credit."
            )
            status = Status.CORRECT if score == part.points else Status.PARTIAL
            return replace(mark, score=score, status=status, feedback=f"{mark.feedback} {note}")
    return mark


def _follows(
    question: Question[Any], link: Link, earlier: Sequence[tuple[Question[Any], Any]], answer: Any, rules: Rules
) -> bool:
    """Tell whether an answer has been worked out rightly from the `earlier` ones, which come with their questions."""
    try:
        key = question.followed(link, [reading for _, reading in earlier])
        return key is not None and question.agrees(answer, key, rules) and not is_copied(earlier, answer)
    except OverflowError:  # the two have too many different square roots to be the same number
        return False


def _on_own_game(
    parts: Sequence[Part], answers: Mapping[str, str], marks: Mapping[str, Mark], in_cells: bool
) -> dict[str, Mark]:
    """Mark one problem's parts again on the game that the student made from the story, if that is not the right one."""
    fillings = [part for part in parts if isinstance(part.question, FromStory)]
    # A part that was dropped before she saw the sheet left her the right game.
    fillings = [part for part in fillings if part.points or marks[part.name].status is not Status.BLANK]
    if not (erring := [part.number for part in fillings if marks[part.name].status is not Status.CORRECT]):
        return {}
    later = [part for part in parts if not isinstance(part.question, Essay) and part.question.of_own_game]
    game = _own_game(fillings, marks)
    solved: list[Part] = []
    for part in later:
        if game and not isinstance(part.question, Essay) and (question := solved_on(part.question, game)):
            solved.append(replace(part, question=cast(AnyQuestion, question)))
    own = _marks(solved, answers, in_cells)
    trusted = [name for name, mark in own.items() if mark.status is Status.CORRECT]
    plain, followed = (_marks(parts, answers, in_cells, trusted, follows=follows) for follows in (False, True))
    names = ((part, part.name) for part in later)
    return {name: _by_both(part, plain[name], followed[name], own.get(name), listed(erring)) for part, name in names}


def _own_game(fillings: Sequence[Part], marks: Mapping[str, Mark]) -> Game | Tree | None:
    """Put together the game that the student's answers describe, if each of them is a real attempt."""
    game: Game | Tree | None = None
    for part in fillings:
        question, mark = part.question, marks[part.name]
        assert isinstance(question, FromStory)
        if mark.read_as is None:
            return None
        answer: Any = question.read(mark.answer)
        if not (game := question.own_game(answer, game, part.rules)):
            return None
    return game


def _by_both(part: Part, plain: Mark, followed: Mark, own: Mark | None, source: str) -> Mark:
    """Join the marks on the right game, without and with follow-through, and the mark on the student's own game.

    She gets the better of the two kinds of follow-through. The right game's feedback is left out, since it would
    quote payoffs that she does not have, and has still to find.
    """
    if plain.read_as is None or plain.score is None or followed.score is None or plain.status is Status.CORRECT:
        return followed
    said, score = [f"This is {_HOW_RIGHT[plain.status]} for the game in the story."], followed.score
    if own is None or own.read_as is None or own.score is None:
        said.append(f"It depends on your answer to {source}, so check that first.")
    else:
        said.append(f"For the game that you gave in {source}, it is {_HOW_RIGHT[own.status]}.")
        if not part.rules.all_or_nothing:
            score = max(score, simplest(plain.score + (own.score - plain.score) * part.rules.follow_through))
    if score > plain.score:
        said.append("It earns follow-through credit.")
    if own and own.read_as is not None and own.status is not Status.CORRECT:
        said += ["The next comments are about the game that you gave.", own.feedback]
    status = status_for(Fraction(score) / part.points) if score > plain.score else plain.status
    return replace(plain, score=score, status=status, mistake=own.mistake if own else None, feedback=" ".join(said))
