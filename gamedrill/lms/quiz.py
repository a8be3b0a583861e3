"""An assignment as pools of questions. The course system draws one question from each pool for each student."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from gamedrill.lms.sharing import joinable, joining_weights
from gamedrill.render.pictures import with_files
from gamedrill.render.view import points_text
from generator.assignment.entries import Deal, Entry
from generator.assignment.reading import Assignment
from generator.issuing.dealing import Dealer
from generator.issuing.outlines import outlines_of
from generator.issuing.storing import deal_on
from generator.issuing.writing import written_problem
from generator.prose.markdown import parse_story
from generator.prose.templating import Templates
from generator.stories.lots import Lot
from generator.stream import Stream
from grader.answers.forms import Field, Form, UnfairError
from grader.issued.prose import Paragraph, Prose, Span
from grader.issued.sheets import Outline, PartOutline, Sheet
from grader.judges import AnyQuestion
from grader.judges.written import Essay
from grader.parallel import in_turn
from grader.roster.students import Student
from inputs.errors import InputError
from inputs.phrasing import counted, listed, quoted
from solver.exact import Exact


class Asked(NamedTuple):
    """A written part has no `form`."""

    number: str
    points: Exact
    prompt: Prose
    solution: Prose
    form: Form | None

    @property
    def fields(self) -> tuple[Field, ...]:
        return self.form.fields if self.form else ()


class Item(NamedTuple):
    code: str
    statement: Prose
    parts: tuple[Asked, ...]


class Pool(NamedTuple):
    """`name` is a problem's id, or else names the parts that the pool holds."""

    name: str
    title: str
    points: Exact
    decimal_places: int | None
    items: tuple[Item, ...]


class _Variant(NamedTuple):
    code: str
    deal: Deal
    questions: Mapping[str, AnyQuestion]
    forms: dict[str, Form]


def instructions_of(assignment: Assignment) -> Prose:
    return with_files(parse_story(assignment.instructions), assignment.pictures)


@dataclass
class Quiz:
    """A problem's parts share a pool, apart from written ones.

    Canvas has stricter rules for which parts can share one. It gives `fits`, which says if their text is short enough.
    """

    assignment: Assignment
    warnings: list[str]
    fits: Callable[[Pool], bool] | None = None

    def pools(self, variants: int) -> list[Pool]:
        assignment = self.assignment
        # No roster's id holds a line break, so these are not the games of any printed sheet.
        blank = [Sheet(Student(f"variant\n{number:04}"), "", "") for number in range(variants)]
        dealer = Dealer(assignment, blank, in_versions=False)
        sheets = list(dealer.completed(in_turn))
        self.warnings += [
            f"Problem {quoted(problem)} has only {counted(variants - repeats, 'different game')}."
            for problem, repeats in dealer.repeats.items()
        ]
        outlined = zip(assignment.problems, outlines_of(assignment.problems, ()), strict=True)
        pools = [pool for problem, outline in outlined for pool in self._pools(problem, outline, sheets)]
        if not pools:
            raise InputError(f"nothing is left to export. {' '.join(self.warnings)} Ask other parts.")
        self.warnings += _rules_left_behind(assignment)
        return pools

    def _pools(self, problem: Entry, outline: Outline, sheets: Sequence[Sheet]) -> Iterator[Pool]:
        variants = [self._variant(problem, sheet, turn) for turn, sheet in enumerate(sheets)]
        games = [(variant.deal.problem, variant.deal.lot.numbers) for variant in variants]
        has_one_game = all(game == games[0] for game in games)
        points = self._points(problem, outline, variants)
        kept = {part.id: part for part in outline.parts if part.id in points}
        closed = [part for part in kept if part not in problem.written]

        def pool(ids: Sequence[str]) -> Pool:
            parts, is_whole = [kept[part] for part in ids], ids == closed and (len(ids) > 1 or not self.fits)
            numbers = outline.number if is_whole else ", ".join(f"{outline.number}{part.letter}" for part in parts)
            return Pool(
                problem.id if is_whole else f"{problem.id}.{'+'.join(ids)}",
                f"Problem {numbers}" + (f". {problem.title}" if problem.title else ""),
                sum(points[part] for part in ids),
                problem.rules.decimal_places,
                _different(self._item(problem, outline, parts, points, variant) for variant in variants),
            )

        if not self.fits:
            yield from [pool(closed)] if closed else []
        elif has_one_game:
            # With one game there is nothing to keep together, so each part has the controls that suit it best.
            yield from (pool([part]) for part in closed)
        else:
            forms = {part: [variant.forms[part] for variant in variants] for part in closed}
            yield from self._joined(problem, outline, forms, points, pool)
        for part in (part for part in kept if part in problem.written):
            if problem.family or not has_one_game:
                self.warnings.append(
                    f"{_named(outline, kept[part])} is marked by a person. It becomes a separate question with its "
                    "own game, so its prompt must not depend on other parts."
                )
            yield pool([part])

    def _variant(self, problem: Entry, sheet: Sheet, turn: int) -> _Variant:
        """In Canvas each part takes its own share of a pool, so that no student draws one question twice."""
        deal, story = deal_on(problem, sheet), problem.story
        if self.fits and story.pool:
            shares = (list(story.questions)[start :: story.pool] for start in range(story.pool))
            names = tuple(share[turn % len(share)] for share in shares)
            stream = Stream(self.assignment.seed, self.assignment.id, problem.id, sheet.variant)
            orders = {name: story.choices[name].order(stream) for name in names if name in story.choices}
            deal = deal._replace(lot=Lot(deal.lot.numbers, names, orders))
        return _Variant(sheet.variant, deal, problem.questions(deal), {})

    def _joined(
        self,
        problem: Entry,
        outline: Outline,
        forms: Mapping[str, Sequence[Form]],
        points: Mapping[str, Exact],
        pool: Callable[[Sequence[str]], Pool],
    ) -> list[Pool]:
        """Give as few pools as Canvas allows, and say so if that is more than one."""
        assert self.fits
        groups, pools = joinable(forms, points), []
        waiting = groups[::-1]
        while waiting:
            ids = waiting.pop()
            if self.fits(joined := pool(ids)) or len(ids) == 1:
                pools.append(joined)
            else:
                waiting += [ids[len(ids) // 2 :], ids[: len(ids) // 2]]
        if len(pools) > 1:
            questions = "; ".join(listed([part.number for part in each.items[0].parts]) for each in pools)
            warning = (
                f"Canvas cannot mark problem {outline.number} in one question, so it is split into these questions, "
                "each with its own game: "
            )
            weights = joining_weights(forms)
            if weights and len(pools) == len(groups) > (fewest := len(joinable(forms, weights))):
                table = ", ".join(f"{part} = {weight}" for part, weight in weights.items())
                questions += f". With weights = {{ {table} }} it would take {counted(fewest, 'question')}"
            care = (
                " Check that your own questions still make sense when they are asked separately."
                if problem.story.questions
                else ""
            )
            self.warnings.append(f"{warning}{questions}.{care}")
        return pools

    def _points(self, problem: Entry, outline: Outline, variants: Sequence[_Variant]) -> dict[str, Exact]:
        """Of the parts that are kept. One that is unfair in any variant is left out, so all are worth the same."""
        asked = [part for part in outline.parts if not part.dropped]
        points: dict[str, Exact] = {}
        freed: Exact = 0
        for part in (part for part in asked if part.id not in problem.written):
            try:
                forms = [self._form(problem, part.id, variant) for variant in variants]
            except UnfairError as error:
                self.warnings.append(f"{_named(outline, part)} is left out, because {error}.")
                freed += part.points
                continue
            if forms[0].instead and (twins := [p for p in points if [v.forms[p] for v in variants] == forms]):
                self.warnings.append(
                    f"{_named(outline, part)} would repeat {twins[0]}, so it is left out and that part gets its points."
                )
                points[twins[0]] += part.points
                continue
            points[part.id] = part.points
            for form, variant in zip(forms, variants, strict=True):
                variant.forms[part.id] = form
            if task := next((form.task for form in forms if form.task), ""):
                self.warnings.append(
                    f"{_named(outline, part)} is reworded so that the quiz can mark it fairly. It now says: {task}"
                )
        if freed:
            fate = (
                "Its other parts share those points"
                if points
                else "No other part can take those points, so the total is lower"
            )
            self.warnings.append(
                f"Problem {outline.number} leaves out parts that are worth {points_text(freed)}. {fate}."
            )
        weights = points if any(points.values()) else dict.fromkeys(points, 1)
        shared = {p: points[p] + Fraction(freed * weights[p]) / sum(weights.values()) for p in points}
        return {**shared, **{part.id: part.points for part in asked if part.id in problem.written}}

    def _form(self, problem: Entry, part: str, variant: _Variant) -> Form:
        question = variant.questions.get(part)
        if question is None or isinstance(question, Essay):
            raise UnfairError("it cannot be asked of every game")
        return question.form(Stream(self.assignment.seed, self.assignment.id, problem.id, variant.code, part).below)

    def _item(
        self,
        problem: Entry,
        outline: Outline,
        parts: Sequence[PartOutline],
        points: Mapping[str, Exact],
        variant: _Variant,
    ) -> Item:
        templates, (drawn, lot) = Templates(self.assignment.templates), variant.deal
        shown = partial(with_files, files=self.assignment.pictures)
        earlier = _questions_behind(problem, outline, parts, variant)
        posed = written_problem(replace(problem, typed=False), drawn, [*earlier, *parts], templates, lot)
        statement, asked = posed.statement, []
        for part in earlier:
            lead = f"This builds on part {outline.number}{part.letter}, which you should work out first, but not enter:"
            statement += (Paragraph((Span(lead, italic=True),)), *posed.parts[part.id].prompt)
        for part in parts:
            form, prompt = variant.forms.get(part.id), posed.parts[part.id].prompt
            if form and form.instead and drawn and part.id in problem.family_parts:
                prompt = problem.asking(drawn, templates, [each.id for each in parts]).provisos(part.id)
            if form and form.task:
                prompt = (*prompt, Paragraph((Span(form.task),)))
            number, solution = f"{outline.number}{part.letter}", posed.parts[part.id].solution
            asked.append(Asked(number, points[part.id], shown(prompt), shown(solution), form))
        return Item(variant.code, shown(statement), tuple(asked))


def _questions_behind(
    problem: Entry, outline: Outline, parts: Sequence[PartOutline], variant: _Variant
) -> list[PartOutline]:
    """Give the instructor's own questions whose answers those among `parts` use, and which are not among them."""
    own, needed = problem.story.question_parts, {part.id for part in parts}
    for name in reversed(own):
        if name in needed and not isinstance(question := variant.questions[name], Essay):
            needed.update(source for link in question.follows for source in link.parts if source in own)
    return [part for part in outline.parts if part.id in needed and part not in parts]


def _different(items: Iterable[Item]) -> tuple[Item, ...]:
    """An instructor's own game needs only one variant."""
    found: dict[tuple[Prose, tuple[Asked, ...]], Item] = {}
    for item in items:
        found.setdefault((item.statement, item.parts), item)
    return tuple(found.values())


def _named(outline: Outline, part: PartOutline) -> str:
    return f"Part {outline.number}{part.letter} ({outline.id}.{part.id})"


def _rules_left_behind(assignment: Assignment) -> Iterator[str]:
    rules, policy = [problem.rules for problem in assignment.problems], assignment.policy
    if any(each.all_or_nothing for each in rules):
        yield (
            "In the quiz, tick boxes and parts with several boxes earn partial credit, although your assignment marks "
            "them all or nothing."
        )
    if any(each.decimal_places is None for each in rules):
        yield (
            "The quiz accepts answers that are rounded to three decimal places, although your assignment asks for "
            "exact numbers."
        )
    if policy != type(policy)():
        yield "The deadline, attempts and rounding are not exported. Set them in the quiz."
