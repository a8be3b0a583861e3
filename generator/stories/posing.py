"""Putting an instructor's own questions to one student: their keys, prompts, feedback and solutions."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial, reduce
from operator import add
from typing import Any

from generator.problems.following import answer_to, check_rules, links
from generator.problems.questions import formula, number, range_of
from generator.prose.maths import is_allowed
from generator.prose.pieces import joined
from generator.prose.wording import Wording
from generator.stories.choices import Choices, Option, are_alike, letters_for
from generator.stories.directions import direction_of, measure_words, other_players, other_things, owner_in
from generator.stories.facts import position_of
from generator.stories.questions import Computed, OwnQuestion
from generator.stories.scope import Scope, UnsuitableError
from generator.stories.terms import ANSWER, NAME, Term, Vocabulary, read_term, value_of, worked_out
from generator.stories.texts import Text
from grader.issued.prose import Paragraph, Prose, Span
from grader.judges import AnyQuestion
from grader.judges.follow_through import by_formula
from grader.judges.lettered import OneChoice, SeveralChoices
from grader.judges.mistakes import own_mistake
from grader.judges.written import Essay
from grader.reading.numbers import Written
from inputs.errors import InputError, at
from inputs.phrasing import listed, quoted
from solver.continuous.game import ContinuousGame
from solver.formulas.evaluation import is_true
from solver.formulas.inequalities import solved
from solver.formulas.printing import as_tex, as_text
from solver.formulas.ranges import box_of
from solver.formulas.tidying import tidied
from solver.formulas.tree import Comparison, Formula, Name, as_formula, call, has_decimals, names_in, nodes
from solver.strategic.game import Game
from solver.unknowns.conditions import projected


@dataclass
class Posing:
    """`questions` go by their parts, and `orders` hold their choices as they were issued.

    `lent` gives the question of one of the family's parts. Without `wording` there are only keys.
    """

    problem_id: str
    questions: Mapping[str, OwnQuestion]
    orders: Mapping[str, Sequence[str]]
    scope: Scope
    lent: Callable[[str], AnyQuestion | None]
    players: tuple[str, str]
    wording: Wording | None = None
    _asked: dict[str, AnyQuestion] = field(default_factory=dict)

    def question(self, part: str) -> AnyQuestion:
        if part not in self._asked:
            own = self.questions[part]
            with at(f"question {quoted(own.id)}"):
                if isinstance(own.key, Choices):
                    self._asked[part] = self._for(own)._choice(own, own.key)
                else:
                    self._asked[part] = self._for(own)._computed(own, own.key)
        return self._asked[part]

    def check_choices(self) -> None:
        """Refuse numbers with which two choices read the same, or with which none is right though one is asked for."""
        for part, own in self.questions.items():
            if isinstance(own.key, Choices):
                question, place = self.question(part), f"question {quoted(own.id)}"
                assert isinstance(question, OneChoice | SeveralChoices)
                if are_alike(question.texts):
                    raise UnsuitableError(f"{place}: two of its choices read the same. Make them differ.")
                if own.key.several is False and not question.key:
                    raise UnsuitableError(f"{place}: no choice is right. Change the conditions in right.")

    def prompt(self, part: str, define: Callable[[Term], Prose] = lambda term: ()) -> Prose:
        """`define` gives the meaning of the facts that a key names, where ties leave room for doubt."""
        own = self.questions[part]
        assert self.wording
        with at(f"question {quoted(own.id)}"):
            prose, key = self._for(own)._prose("prompt", own.prompt), own.key
            if isinstance(key, Choices):
                lines = (joined(_lead(letter), option.text.prose(self.scope)) for letter, option in self._options(own))
                return sum(lines, start=joined(prose, self.wording("how_several" if key.several else "how_one")))
            prose = joined(prose, define(key.term))
            if key.kind == "number":
                return prose
            game, names_a_fact = self.scope.letter_game, any(x.name != ANSWER for x in key.term.references.values())
            others = [Name(each) for each in game.box if each not in key.letters] if game and names_a_fact else []
            if key.kind == "range" and others:
                prose = joined(prose, self.wording("for_some", Name(key.letters[0]), others))
            ranges = [each for each in map(self.scope.formula, key.variables) if not isinstance(each, Name)]
            return joined(prose, self.wording(f"how_{key.kind}", list(map(Name, key.letters)), ranges))

    def hints(self, part: str) -> list[Prose]:
        own = self.questions[part]
        with at(f"question {quoted(own.id)}"):
            return [self._for(own)._prose("hints", hint) for hint in own.hints]

    def solution(self, part: str, explain: Callable[[Term], Prose]) -> Prose:
        """Without a solution of her own, the solver explains the facts that the key names, or shows the arithmetic."""
        own, question = self.questions[part], self.question(part)
        with at(f"question {quoted(own.id)}"):
            prose = self._for(own)._prose("solution", own.solution)
            if isinstance(own.key, Computed):
                return prose or explain(own.key.term) or self._arithmetic(own.key)
            assert isinstance(question, OneChoice | SeveralChoices) and self.wording
            for letter, option in self._options(own):
                if letter not in question.key and option.reason:
                    prose += joined(self.wording("wrong_choice", letter), option.reason.prose(self.scope))
            return prose

    def _for(self, own: OwnQuestion) -> "Posing":
        return replace(self, scope=self.scope.narrowed(own.variables))

    def _prose(self, place: str, text: Text) -> Prose:
        with at(place):
            return text.prose(self.scope)

    def _sentence(self, place: str, text: Text) -> str:
        with at(place):
            return text.sentence(self.scope) if self.wording else ""

    def _say(self, macro: str, *values: object) -> str:
        return self.wording.text(macro, *values) if self.wording else ""

    def _arithmetic(self, key: Computed) -> Prose:
        working = self._true(key.term, key.vocabulary)
        if key.kind == "range":
            # A bound that stands solved already would only repeat the answer.
            is_solved = all(isinstance(each, Name) or not names_in(each) for each in _sides(working))
            return (
                () if is_solved or not self.wording else self.wording("solve_condition", working, Name(key.letters[0]))
            )
        left, right = as_tex(working), as_tex(worked_out(working) if key.kind == "number" else tidied(working))
        if left == right or not is_allowed(equation := f"{left} = {right}"):
            return ()
        return (Paragraph((Span(equation, "maths"),)),)

    def _computed(self, own: OwnQuestion, key: Computed) -> AnyQuestion:
        variables = [as_text(tidied(self.scope.formula(each))) for each in key.variables]

        def answer(term: Term) -> Any:
            found = self._true(term, key.vocabulary)
            if key.kind == "range" and (game := self.scope.letter_game):
                found = projected(found, key.letters[0], {**game.box, **box_of(tuple(variables))})
            if strangers := [name for name in names_in(found) if name not in key.letters]:
                remedy = "Ask for a formula instead" if key.kind == "number" else "Add that to variables"
                raise InputError(f"{quoted(term.text)} depends on {listed(strangers)}. {remedy}.")
            if key.kind == "range":
                ((letter, within),) = box_of((variables[0],)).items()
                return solved(found, letter, within)
            return value_of(found) if key.kind == "number" else found

        slips, explanations = {}, {}
        for term, reason in key.mistakes:
            name = own_mistake(f"{self.problem_id}.{own.id}", term.text)
            with at(f"mistakes: {quoted(term.text)}"):
                slips[name], explanations[name] = answer(term), self._sentence("its text", reason) or term.text
        details: dict[str, Any] = {"slips": slips, "explanations": explanations, "units": key.units}
        details["words"] = " ".join(key.units.words)
        details["hint"] = self._sentence("feedback", own.feedback)
        with at("follows" if key.follows else key.kind):
            details["follows"] = self._rule(key.follows or key.term, key.vocabulary)
        if key.kind != "number":
            details["other_things"] = other_players(own.prompt.as_typed, self._player_names)
        with at(key.kind):
            if key.kind == "number":
                details["hint"] = details["hint"] or self._say("wrong_number")
                is_decimal = has_decimals(self._true(key.term, key.vocabulary))
                value = answer(key.term)
                words, details["contrary"] = direction_of(own.prompt.as_typed, is_negative=value < 0)
                details["words"] = " ".join((*key.units.words, *words, *measure_words(own.prompt.as_typed)))
                details["other_things"] = self._other_things(own.prompt.as_typed)
                details["owner"] = owner = owner_in(own.prompt.as_typed, self._player_names)
                if owner and owner.player is not None:
                    (name,) = owner.names[owner.player]
                    details["words"] += f" {name.casefold()}" if name.isalpha() and len(name) > 1 else ""
                question: AnyQuestion = number(value, as_decimal=is_decimal, **details)
            elif key.kind == "formula":
                question = formula(answer(key.term), variables, **details)
            else:
                explanations["open-closed-end"] = self._say("wrong_end")
                question = range_of(answer(key.term), variables[0], **details)
        if key.follows:
            check_rules(own.id, question, self._source, key.vocabulary.parts)
        return question

    @property
    def _player_names(self) -> tuple[tuple[str, ...], ...]:
        return tuple((name,) for name in getattr(self.scope.problem, "player_names", self.players))

    def _other_things(self, prompt: str) -> tuple[str, ...]:
        game = getattr(self.scope.problem, "game", None)
        letters = dict(zip(game.players, game.letters, strict=True)) if isinstance(game, ContinuousGame) else {}
        return other_things(prompt, (game.rows, game.cols) if isinstance(game, Game) else (), letters)

    def _options(self, own: OwnQuestion) -> list[tuple[str, Option]]:
        assert isinstance(own.key, Choices)
        options = [own.key.options[text] for text in self.orders.get(own.id, own.key.options)]
        return list(zip(letters_for([option.text.sentence(self.scope) for option in options]), options, strict=True))

    def _choice(self, own: OwnQuestion, choices: Choices) -> AnyQuestion:
        with at("choices"):
            options = dict(self._options(own))
        vocabulary, conditions = choices.vocabulary, {k: each.right for k, each in options.items()}
        with at("right"):
            right = tuple(
                letter
                for letter, each in conditions.items()
                if (each if isinstance(each, bool) else self._is_met(each, vocabulary))
            )
            rule = self._rule_for_choices(list(conditions.values()), vocabulary)
        reasons = {k: self._sentence("mistakes", each.reason) for k, each in options.items() if k not in right}
        details: dict[str, Any] = {"options": tuple(options), "key": right, "follows": links(rule)}
        details["texts"] = tuple(option.text.sentence(self.scope) for option in options.values())
        hint = self._sentence("feedback", own.feedback)
        if choices.several:
            objections = {k: f"{self._say('wrong_choice', k)} {reason}".strip() for k, reason in reasons.items()}
            return SeveralChoices(objections=objections, hint=hint, **details)
        objections = {k: f"{self._say('wrong_choice', k)} {'' if r else hint}".strip() for k, r in reasons.items()}
        names = {k: own_mistake(f"{self.problem_id}.{own.id}", options[k].text.as_typed) for k in reasons if reasons[k]}
        details["slips"] = tuple((name, letter) for letter, name in names.items())
        details["explanations"] = {name: reasons[letter] for letter, name in names.items()}
        return OneChoice(objections=objections, several=False, maybe_none=False, **details)

    def _is_met(self, term: Term, vocabulary: Vocabulary) -> bool:
        if letters := names_in(condition := self._true(term, vocabulary)):
            raise InputError(f"{quoted(term.text)} depends on {listed(letters)}. Ask for a range instead.")
        return is_true(condition)

    def _rule_for_choices(self, conditions: Sequence[Term | bool], vocabulary: Vocabulary) -> Formula | None:
        """Add up a power of two for each choice that the student's own answers would make right."""
        if not any(isinstance(each, Term) and self._rule(each, vocabulary) for each in conditions):
            return None
        scope = replace(self.scope, answer=partial(self._stand_in, vocabulary))
        return reduce(
            add,
            (
                as_formula(each << n) if isinstance(each, bool) else call("if", scope.formula(each), 1 << n, 0)
                for n, each in enumerate(conditions)
            ),
        )

    def _true(self, term: Term, vocabulary: Vocabulary) -> Formula:
        """Give a term with the right answers in place of those that it names."""
        return replace(self.scope, answer=partial(self._right_answer, vocabulary)).formula(term)

    def _rule(self, term: Term, vocabulary: Vocabulary) -> Formula | None:
        """Give a term in the student's own answers, or None if it names none."""
        if not term.names_an_answer:
            return None
        rule = replace(self.scope, answer=partial(self._stand_in, vocabulary)).formula(term)
        return rule if ANSWER in names_in(rule) else None

    def _source(self, part: str) -> Any:
        return self.question(part) if part in self.questions else self.lent(part)

    def _right_answer(self, vocabulary: Vocabulary, arguments: Sequence[str]) -> Formula:
        (link,) = links(self._stand_in(vocabulary, arguments))
        found = by_formula(link, [source.read(source.model_answer) for source in map(self._source, link.parts)])
        assert found
        return found

    def _stand_in(self, vocabulary: Vocabulary, arguments: Sequence[str]) -> Formula:
        """Read `answer(price)`, `answer(equilibrium, x)` or `answer(response, y = 20)`."""
        part, *others = arguments or ("",)
        source = self._source(part) if part in vocabulary.parts else None
        if source is None or isinstance(source, Essay):
            raise InputError(
                f"answer needs the id of an earlier question or of one of the parts, and {quoted(part)} is neither. "
                f"Choose from: {', '.join(vocabulary.parts)}."
            )
        reading, position = source.read(source.model_answer), 0
        if isinstance(reading, tuple) and not isinstance(reading, Written) and reading and others:
            entry, spellings = others.pop(0), getattr(source, "spellings", {})
            entry = next((name for name, spelt in spellings.items() if entry in spelt), entry)
            position = position_of(entry, _names_in(source, len(reading), self.players), f"entry of {part}")
            reading = reading[position]
            reading = reading[0] if type(reading) is tuple and len(reading) == 1 else reading
        if not isinstance(reading, Written | Formula):
            raise InputError(
                f"the answer to {quoted(part)} is not one number or formula. If it has several, say which is meant, "
                f"as in answer({part}, x)."
            )
        letters = names_in(reading) if isinstance(reading, Formula) else []
        values: dict[str, Formula] = {}
        for each in others:
            named = re.fullmatch(rf"({NAME}) *=(.*)", each)
            if not isinstance(reading, Formula) or not (named or len(letters) == 1):
                raise InputError(f"{quoted(each)} cannot be put into {quoted(part)}. For a formula, write y = {each}.")
            term = read_term(named[2] if named else each, vocabulary)
            values[named[1] if named else letters[0]] = self._rule(term, vocabulary) or self._true(term, vocabulary)
        return answer_to(part, position, **values)


def _names_in(source: Any, count: int, players: Sequence[str]) -> Sequence[str]:
    """Give the names of the entries of a part's answer, such as its choices' letters, its strategies or its players."""
    names: Sequence[str] = getattr(source, "all_names", None) or getattr(source, "names", ())
    if not names and source.matrix and hasattr(source, "player"):
        names = source.matrix.game.labels(source.player)
    return names if len(names) == count else players if count == len(players) else [str(n + 1) for n in range(count)]


def _sides(condition: Formula) -> list[Formula]:
    return [side for node in nodes(condition) if isinstance(node, Comparison) for side in node.arguments]


def _lead(letter: str) -> Prose:
    return (Paragraph((Span(f"{letter}.", bold=True),)),)
