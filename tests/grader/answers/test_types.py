"""Each type's own samples are written out, dressed as students would, and read back."""

import re
from random import Random

import pytest

from grader.reading.errors import UnreadableError
from tests.grader.answers.support import PIECES, TYPES, check_any_text

TRIES = 40
SPELLINGS = [
    str,
    str.lower,
    lambda text: re.sub(r"\b([RC])(\d)", r"\1_{\2}", text),
    lambda text: re.sub(r"(\d+)/(\d+)", r"\\frac{\1}{\2}", text),
    lambda text: text.replace("-", "−").replace(" ", "  "),
    lambda text: f"${text}$",
]
LEADS = ["", "Answer: ", "The answer is ", "It is ", "I think it is "]
ENDINGS = [
    "",
    ".",
    ", I think",
    " (I think)",
    " because of symmetry",
    " (by symmetry)",
    ", since the game is symmetric",
    " (using the definition)",
]
HEDGES = [
    "maybe {}", "{}?", "{}, I guess", "{} (not sure)", "{}, I hope", "{} (fingers crossed)", "{} - no idea why",
    "{} (could be wrong)", "{} (unverified)", "{}, if I remember", "{} (to be checked)", "it is not the case that {}",
]  # fmt: skip


def written_out(answer_type, random):
    """Give some of its samples, each with a way of typing it."""
    for answer in random.choices(answer_type.samples(), k=TRIES):
        yield answer, random.choice(SPELLINGS)(answer_type.show(answer))


@pytest.mark.parametrize("name", TYPES)
def test_filler_and_reasons_leave_the_reading_as_it_is(name):
    answer_type, random = TYPES[name], Random(name)
    for answer, text in written_out(answer_type, random):
        dressed = random.choice(LEADS) + text + random.choice(ENDINGS)
        assert answer_type.show(answer_type.read(dressed)) == answer_type.show(answer), dressed


@pytest.mark.parametrize("name", TYPES)
def test_a_hedge_makes_any_answer_unreadable(name):
    answer_type, random = TYPES[name], Random(name)
    for _, text in written_out(answer_type, random):
        with pytest.raises(UnreadableError):
            answer_type.read(random.choice(HEDGES).format(text))


def test_one_number_for_all_is_checked_as_if_it_were_written_out():
    with pytest.raises(UnreadableError, match="odds"):
        TYPES["mix"].read("all 1")


def test_no_text_crashes_a_type_and_every_reading_reads_back():
    random = Random(0)
    samples = [each.show(answer).split(" ") for each in TYPES.values() for answer in each.samples()]
    read = 0
    for words in map(list, random.choices(samples, k=300)):
        for _ in range(random.randint(1, 2)):
            words.insert(random.randint(0, len(words)), random.choice(PIECES))
        read += bool(check_any_text(" ".join(words)))
    assert read > 100
