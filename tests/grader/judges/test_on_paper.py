"""Every question that a family or a story asks is put on paper and read back."""

from collections import defaultdict
from contextlib import suppress
from functools import cache
from itertools import product
from random import Random

import pytest

from generator.asking import Asking
from generator.catalogue import all_families
from generator.filling import FILLING
from generator.issuing.outlines import outlines_of
from generator.issuing.writing import written_problem
from generator.lending import loans_to
from generator.prose.templating import Templates
from generator.stories.library import library
from generator.stream import Stream
from grader.answers.mixtures import Mixtures
from grader.answers.pairs import Partners
from grader.answers.sequence import Deletions
from grader.answers.signalling import SignallingProfiles
from grader.answers.vector import Payoffs
from grader.judges.on_paper import filled_for, fits, form_of, text_of
from grader.marking import Status
from grader.reading.errors import UnreadableError
from inputs.errors import InputError
from tests.built_in import library_problem
from tests.generator.families.support import mark_of
from tests.generator.families.test_levels import LEVELS, sample

SEEDS = 2
FILLINGS = 3
SOURCES = [*all_families(), *(name for name, path in library().items() if path.parent.name == "stories")]

pytestmark = pytest.mark.parametrize("source", SOURCES)


def posed(entry, seed):
    """Give the questions of an assignment's problem, by part."""
    stream = Stream("paper", seed)
    problem, lot = entry.deal(entry.options(stream), stream, choosy=False)
    parts = written_problem(entry, problem, outlines_of([entry], ())[0].parts, Templates({}), lot).parts
    return {name: part.question for name, part in parts.items()}


@cache
def asked(source):
    """Give each part's name and question, for a few games of a story or of each level of a family."""
    if source not in all_families():
        return [each for seed in range(SEEDS) for each in posed(library_problem(source), seed).items()]
    family = all_families()[source]
    lent = [name for name, loan in loans_to(family).items() if loan.lender != FILLING.name]
    found = []
    for level, seed in product(LEVELS, range(SEEDS)):
        asking = Asking(family, sample(source, level)[1][seed], templates=Templates({}))
        # Many families borrow the same parts, so only the two that are made for borrowing try them at every level.
        for part in [*family.parts, *(lent if level == "easy" or source in ("matrix", "tree") else ())]:
            # Some games show no matrix for a lent part to ask about.
            with suppress(InputError):
                found += asking.questions([part]).items()
    assert found
    return found


def in_bubbles(source):
    return [(part, question) for part, question in asked(source) if form_of(question).grids]


def test_the_key_earns_full_marks_or_else_holds_a_number_that_no_grid_takes(source):
    for part, question in asked(source):
        form, key = form_of(question), question.model_answer
        if not form.grids:
            assert form.lines > 1 and fits(question)
        elif fits(question):
            assert mark_of(question, text_of(question, filled_for(question, key))).status is Status.CORRECT, part
        else:
            assert "sqrt" in key or max(map(len, key.split())) > 7 or key.count(";") > 7, (part, key)


def test_every_sample_reads_back_as_the_same_answer(source):
    for part, question in in_bubbles(source):
        for answer in samples_of(question):
            filled = filled_for(question, question.show(answer))
            assert filled or not is_offered(question.answer_type, answer), (part, question.show(answer))
            if filled:
                back, typed = question.read(text_of(question, filled)), question.read(question.show(answer))
                assert back == typed or (isinstance(question.answer_type, Mixtures) and set(back) == set(typed)), part


def is_offered(kind, answer):
    """Typed text may say more than is asked, or what could never be right. Bubbles offer neither."""
    match kind:
        case Deletions():
            return kind.dominators or not any(step.dominator for step in answer)
        case SignallingProfiles():
            return set(answer) <= set(kind.options)
        case Partners():
            return answer or kind.has_unmatched
        case Payoffs():
            return not kind.asks_for_one or answer[0].value == -answer[1].value
    return True


def test_a_known_mistake_gets_the_same_mark_in_bubbles_as_in_text(source):
    for part, question in in_bubbles(source):
        for name, text in question.mistaken_answers():
            if filled := filled_for(question, text):
                assert mark_of(question, text_of(question, filled)).score == mark_of(question, text).score, (part, name)


def samples_of(question):
    """Give those of the type's samples that the question takes."""
    for answer in question.answer_type.samples():
        with suppress(UnreadableError):
            question.read(question.show(answer))
            yield answer


def at_random(grid, random):
    """Fill a grid, mostly within its rule."""
    rows, columns = range(len(grid.rows)), range(len(grid.columns))
    if random.random() < 0.2:
        return frozenset()
    if grid.inside:
        return frozenset((random.choice(rows), column) for column in columns[: random.randint(1, 4)])
    if grid.rule == "one-in-a-row":
        return frozenset((row, random.choice(columns)) for row in rows if random.random() < 0.8)
    return frozenset(random.choices(list(product(rows, columns)), k=random.choice((0, 1, 1, 2, 3))))


def test_random_bubbles_are_refused_or_give_text_that_is_marked(source):
    random = Random(source)
    for (part, question), _ in product(in_bubbles(source), range(FILLINGS)):
        filled = tuple(at_random(grid, random) for grid in form_of(question).grids)
        try:
            text = text_of(question, filled)
        except UnreadableError:
            continue
        assert bool(text) == any(filled), part
        if text:
            question.read(text)
            assert mark_of(question, text).status is not Status.BLANK, (part, text)


def shape_of(question):
    """Give what the sheet shows of a question. The prompt says whether one equilibrium of a tree is wanted, or all."""
    kind = question.answer_type
    shown = [
        getattr(kind, name, None) for name in ("places", "nodes", "sizes", "player", "group", "asks_for_one", "counts")
    ]
    offered = sorted(map(str, getattr(kind, "options", ())))
    return repr((type(kind), kind.names.groups, kind.names.players, shown, offered, getattr(kind, "several", None)))


def test_games_of_one_shape_have_one_form_whatever_their_keys(source):
    forms = defaultdict(set)
    for part, question in in_bubbles(source):
        forms[part, shape_of(question)].add(form_of(question))
    assert [part for (part, _), own in forms.items() if len(own) > 1] == []
