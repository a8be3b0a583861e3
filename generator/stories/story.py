"""All that an instructor writes in one `[[problem]]`: the story, its numbers, its game and her questions."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from generator import settings
from generator.problems.family import Family
from generator.settings import Keys
from generator.stories.choices import Choices
from generator.stories.facts import facts_of
from generator.stories.games import GameTemplate, Table, has_formulas, letters_in, read_template
from generator.stories.money import in_currency
from generator.stories.numbers import Numbers, read_numbers
from generator.stories.questions import OwnQuestion, question_tables, read_question, variables_in
from generator.stories.terms import ANSWER, Term, Vocabulary, read_term
from generator.stories.texts import Text, read_text
from grader.issued.encoding import encode
from inputs.errors import InputError, at, unknown
from inputs.phrasing import counted, quoted

MAX_CONDITIONS = 50
# The family that takes over a matrix or a tree in which letters stay unknown.
IN_LETTERS = "unknowns"
# The names, in a recipe, of what a story adds to it.
DRAWN, POOL, QUESTION = "the list of drawn numbers", "the pool", "the question"

# A family's option of the same name comes before any of these.
STORY_KEYS = ("numbers", "require", "unknowns", "question", "pool", "only", "omit")


@dataclass(frozen=True)
class WrittenPart:
    id: str
    prompt: Text
    answer: Text
    lines: int


@dataclass(frozen=True)
class Story:
    """`games` are the instructor's, if they hold formulas, and `options` are the family's options that print numbers.

    With a `pool`, each student gets that many of the `questions`.
    """

    title: Text = field(default_factory=Text)
    text: Text = field(default_factory=Text)
    numbers: Numbers = field(default_factory=Numbers)
    conditions: tuple[Term, ...] = ()
    games: tuple[GameTemplate, ...] = ()
    options: Mapping[str, Text] = field(default_factory=dict)
    questions: Mapping[str, OwnQuestion] = field(default_factory=dict)
    written: Mapping[str, WrittenPart] = field(default_factory=dict)
    pool: int = 0

    @property
    def is_plain(self) -> bool:
        """Whether there is nothing to draw or work out besides the family's game."""
        return not (self.numbers.definitions or self.conditions or self.games or self.options or self.questions)

    @cached_property
    def question_parts(self) -> list[str]:
        """The parts that hold her questions. In a pool they are numbered, since they differ between students."""
        return [f"q{number}" for number in range(1, self.pool + 1)] if self.pool else list(self.questions)

    @cached_property
    def choices(self) -> dict[str, Choices]:
        return {name: each.key for name, each in self.questions.items() if isinstance(each.key, Choices)}

    @property
    def shapes_the_game(self) -> bool:
        return bool(self.games or self.options)

    @property
    def has_fixed_questions(self) -> bool:
        """Whether some question has one answer for all students, whatever its letter."""
        drawn = set(self.numbers.drawn)
        return any(
            not any(isinstance(each, Term) and each.references for each in question.answers)
            and drawn.isdisjoint(self.numbers.behind(name for each in question.answers for name in each.names))
            for question in self.questions.values()
        )

    @property
    def placed_texts(self) -> Iterator[tuple[str, Text]]:
        """Go through all its texts, each with its place for errors."""
        yield from (("title", self.title), ("story", self.text))
        for name, part in self.written.items():
            yield from ((f"written {quoted(name)}", text) for text in (part.prompt, part.answer))
        for name, question in self.questions.items():
            yield from ((f"question {quoted(name)}", text) for text in question.texts)

    @property
    def texts(self) -> list[Text]:
        return [text for _, text in self.placed_texts]

    @property
    def answers_used(self) -> dict[str, str]:
        """Give the family's parts whose answers her keys use, each with the id of a question that does."""
        return {
            reference.arguments[0]: name
            for name, question in self.questions.items()
            for term in question.terms
            for reference in term.references.values()
            if reference.name == ANSWER and reference.arguments and reference.arguments[0] not in self.questions
        }

    def settled(self, several: Collection[str]) -> "Story":
        """Copy the story, where just these of its choice questions ask for all that apply."""
        keys = {name: replace(choices, several=name in several) for name, choices in self.choices.items()}
        questions = {name: replace(each, key=keys.get(name, each.key)) for name, each in self.questions.items()}
        return replace(self, questions=questions)

    @property
    def recipe(self) -> dict[str, str]:
        """Give what decides the numbers that students see, and the kinds of answer that they give.

        A number that only keys and solutions use is left out, so that it can be corrected after the sheets are out.
        """
        shown: list[Text | Term | GameTemplate] = [self.title, self.text, *self.games, *self.options.values()]
        shown += [part.prompt for part in self.written.values()]
        shown += [each for question in self.questions.values() for each in question.shown]
        seen = self.numbers.behind([*self.numbers.drawn, *(name for each in shown for name in each.names)])
        recipe = {f"the number {name}": "".join(self.numbers.definitions[name].text.split()) for name in sorted(seen)}
        recipe |= {f"{QUESTION} {quoted(name, 50)}": question.form for name, question in self.questions.items()}
        recipe |= {name: text.as_typed for name, text in self.options.items()}
        if self.numbers.drawn:
            recipe[DRAWN] = ", ".join(sorted(self.numbers.drawn))
        if self.pool:
            recipe[POOL] = f"{self.pool} of {', '.join(sorted(self.questions))}"
        if self.games:
            recipe["game"] = re.sub(r"\s", "", encode([game.typed for game in self.games]).decode())
        return recipe


def read_story(
    keys: Keys, family: Family | None, games: Sequence[Table], parts: Collection[str], currency: str = "dollars"
) -> Story:
    """Take the story's settings from `keys`. `games` are the problem's own, and `parts` are those of its family."""
    options = settings.settings_of(family.defaults) if family else {}
    own = Keys({key: keys.left.pop(key) for key in STORY_KEYS if key in keys.left and key not in options})
    has_numbers = "numbers" in own.left
    numbers = own.take("numbers", read_numbers, Numbers())
    names = tuple(numbers.definitions)
    if has_numbers:
        keys.left, own.left = (in_currency(each.left, currency, names) for each in (keys, own))
        games = in_currency(list(games), currency, names)
    tables = _selected(own, own.take("question", question_tables, []))
    unknowns = own.take("unknowns", lambda value: variables_in(value, names), {})
    letters = {*_ranges(tables, names), *unknowns}
    in_letters = family is not None and family.name == IN_LETTERS and bool(letters)
    if in_letters:
        stated = _ranges(tables, names) | unknowns
        games = [{"unknowns": list(stated.values())} | game for game in games]
    elif family and not family.kind.shows:  # it has letters of its own, and checks them
        letters |= {name for game in games for name in letters_in(game)} - set(names)
    facts = {name: fact.is_condition for name, fact in facts_of(family.kind).items()} if family else {}
    vocabulary = Vocabulary(names, tuple(sorted(letters)), facts)

    def text(value: object) -> Text:
        return read_text(settings.prose(value), vocabulary if has_numbers else None)

    title = keys.take("title", lambda value: text(settings.text(300)(value)), Text())
    story = keys.take("story", text, Text())
    conditions = own.take("require", lambda value: _conditions(value, replace(vocabulary, letters=())), ())
    templates: tuple[GameTemplate, ...] = ()
    if (has_numbers or in_letters or (family and family.kind.shows)) and any(map(has_formulas, games)):
        with at("game"):
            templates = tuple(read_template(game, replace(vocabulary, facts={})) for game in games)
    printing = [
        key for key in options if has_numbers and isinstance(keys.left.get(key), str) and "<<" in str(keys.left[key])
    ]
    drawn_options = {
        key: keys.take(key, lambda value: read_text(str(value), Vocabulary(names)), None) for key in printing
    }
    pool = own.take("pool", settings.whole(1, 26), 0)
    if pool > len(tables):
        raise InputError(f"pool: it has only {counted(len(tables), 'question')} to draw from. Lower it, or add more.")
    questions = _questions(tables, replace(vocabulary, parts=tuple(parts)), text, story, unknowns, in_pool=bool(pool))
    written = keys.take("written", lambda value: _written_parts(value, text), {})
    return Story(title, story, numbers, conditions, templates, drawn_options, questions, written, pool)


def _selected(keys: Keys, tables: list[Mapping[str, object]]) -> list[Mapping[str, object]]:
    """Keep the questions that `only` names, and none that `omit` names."""
    known = [str(table.get("id")) for table in tables]

    def ids(value: object) -> tuple[str, ...]:
        for name in (found := settings.names(value)):
            if name not in known:
                raise unknown("question", name, known)
        return found

    only, omit = keys.take("only", ids, tuple(known)), keys.take("omit", ids, ())
    return [table for name, table in zip(known, tables, strict=True) if name in only and name not in omit]


def leaves_letters(left: Mapping[str, object], games: Sequence[Table]) -> bool:
    """Say whether a problem's games hold letters that it declares in `unknowns` or in a question's `variables`."""
    used = {name for game in games for name in letters_in(game)}
    if not used:
        return False
    keys = Keys({key: left[key] for key in STORY_KEYS if key in left})
    names = tuple(keys.take("numbers", read_numbers, Numbers()).definitions)
    unknowns = keys.take("unknowns", lambda value: variables_in(value, names), {})
    return not used.isdisjoint({*unknowns, *_ranges(keys.take("question", question_tables, []), names)})


def _ranges(tables: Sequence[Mapping[str, object]], numbers: Sequence[str]) -> dict[str, str]:
    """Give the questions' letters, each with its range if they all agree on one."""
    letters: dict[str, str] = {}
    for number, table in enumerate(tables, 1):
        with at(f"{_place(number, table)}: variables"):
            for letter, typed in variables_in(table.get("variables", []), numbers).items():
                letters[letter] = typed if letters.get(letter, typed).split() == typed.split() else letter
    return letters


def _place(number: int, table: Mapping[str, object]) -> str:
    return f"question {quoted(table['id'])}" if "id" in table else f"question {number}"


def _conditions(value: object, vocabulary: Vocabulary) -> tuple[Term, ...]:
    if len(texts := value if isinstance(value, list) else [value]) > MAX_CONDITIONS:
        raise InputError(f"a problem can have {MAX_CONDITIONS} conditions. Use fewer.")
    return tuple(read_term(text, vocabulary, is_condition=True) for text in texts)


def _questions(
    tables: Sequence[Mapping[str, object]],
    vocabulary: Vocabulary,
    text: Callable[[object], Text],
    story: Text,
    unknowns: Mapping[str, str],
    *,
    in_pool: bool,
) -> dict[str, OwnQuestion]:
    """A key may use the answers to the family's parts and to earlier questions, unless those are drawn from a pool."""
    questions: dict[str, OwnQuestion] = {}
    ids = [str(table.get("id")) for table in tables]
    lent = [part for part in vocabulary.parts if part not in ids]
    for number, table in enumerate(tables, 1):
        with at(_place(number, table)):
            earlier = () if in_pool else tuple(questions)
            known = replace(vocabulary, parts=(*lent, *earlier), questions=earlier)
            question = read_question(table, known, text, story, unknowns)
            if question.id.casefold() in map(str.casefold, questions):
                raise InputError("id: an earlier question has this id. Give each its own.")
            questions[question.id] = question
    return questions


def _written_parts(tables: object, text: Callable[[object], Text]) -> dict[str, WrittenPart]:
    parts: dict[str, WrittenPart] = {}
    for table in tables if isinstance(tables, list) else [tables]:
        keys = Keys(table)
        keys.allow_only(("id", "prompt", "answer", "lines"))
        part = WrittenPart(
            keys.require("id", settings.name, 'id = "why"'),
            keys.require("prompt", text, 'prompt = "Explain why."'),
            keys.take("answer", text, Text()),
            keys.take("lines", settings.whole(1, 25), 5),
        )
        if part.id.casefold() in map(str.casefold, parts):
            raise InputError(f"two parts have the id {quoted(part.id)}. Give each its own.")
        parts[part.id] = part
    return parts
