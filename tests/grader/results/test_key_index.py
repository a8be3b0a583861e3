"""The index finds exactly the sheets on which marking would call an answer right."""

import pytest

from generator.asking import Asking
from generator.catalogue import family_named
from generator.stream import Stream
from grader.judges.rules import Rules
from grader.results.key_index import KeyIndex, answer_of, key_of


@pytest.mark.parametrize("part", ["order", "steps", "solution", "dominated"])
def test_it_agrees_with_marking_every_sheet(part):
    family = family_named("dominance")
    choices = family.choices({"size": "3x3", "rounds": [1, 2, 3], "zero_sum": [False, True]})
    games = [family.draw(family.options(choices, stream), stream) for stream in map(Stream, range(60))]
    questions, index, shared = [Asking(family, game).question(part) for game in games], KeyIndex(), 0
    for question in questions:
        index.add({part: key_of(question)})
    for own in questions[:12]:
        for text in [own.model_answer, *(text for name, text in own.mistaken_answers() if "payoffs-for" not in name)]:
            answer = own.read(text)
            right = [n for n, question in enumerate(questions) if question.judge(answer, Rules()).credit == 1]
            assert index.fitting(part, answer_of(own, own.show(answer))) == sum(1 << n for n in right)
            shared += len(right) > 1
    assert shared
