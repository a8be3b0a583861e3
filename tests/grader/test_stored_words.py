import re
from pathlib import Path

import pytest

from grader.decisions import subjects
from grader.stored_words import FIRST_WORDS
from grader.submissions.model import Origin, Outcome, Receipt, Submission

ROOT = Path(__file__).parents[2]
FIRST = 'It bears the name "Ada", but its id is that of "Bo".'
SHOWN = 'The name on it is "Ada", but the id on it belongs to "Bo". Check whose work it is.'
IN_TWO_MESSAGES = (
    " Check whose work it is.",
    "but its file is not among the files that you gave.",
    "Unpack it, and use the unpacked folder instead.",
)


@pytest.mark.parametrize("words", [FIRST, SHOWN])
def test_a_reworded_reason_keeps_the_subjects_that_were_stored(words):
    assert subjects.of_notice("file", words) == "crfjkdt"
    assert subjects.of_notice_by_words("a.txt", words) == "cgsdgmr"
    assert Receipt(Submission(Origin("a.txt")), "", Outcome.CORRUPT, words).known_by == f"a.txt {FIRST}"


def test_each_reworded_piece_is_in_its_own_message_and_in_no_other():
    """Rewording a piece again, or using it in another reason, would reopen notices that people have closed."""
    folders = ("inputs", "grader", "gamedrill/paper", "gamedrill/commands")
    paths = [path for folder in folders for path in (ROOT / folder).rglob("*.py") if path.name != "stored_words.py"]
    source = re.sub(r"""["']\n +f?["']""", "", "".join(path.read_text(encoding="utf-8") for path in paths))
    expected = {piece: 2 if piece in IN_TWO_MESSAGES else 1 for piece in FIRST_WORDS}
    assert {piece: source.count(piece) for piece in FIRST_WORDS} == expected
