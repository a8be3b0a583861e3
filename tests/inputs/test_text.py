import io
import subprocess
import sys

import pytest

from inputs.errors import InputError
from inputs.text import MEGABYTE, decoded, read_within
from tests.support import answer_file, zipped

WESTERN = ["id,name\ns1,Zoë Müller\n", "1a: ½\n2a: ½\n", "student: s1\n2a: –3\n", ";José;Søren\nO’Brien;1;2\n"]
OTHERS = [
    "1a: ∅\n2a: ±√½≤∞\n",
    "1a: −3\n2a: δ≥1/3\n",
    "id,name\n1,李明\n2,Иван\n",
    '<meta charset="windows-1252">1a: R1 → C1\n',
]
UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [(text, encoding) for text in WESTERN + OTHERS for encoding in UNICODE] + [(text, "cp1252") for text in WESTERN],
)
def test_a_short_file_is_read_in_its_own_encoding(text, encoding):
    assert decoded(text.encode(encoding)) == (text, encoding)


@pytest.mark.parametrize("end", [b"", b"\x1a", b"\0" * 3, b"\0" * 100])
def test_padding_at_the_end_is_dropped(end):
    assert decoded(b"id,name\ns1,Ann Lee\n" + end).text == "id,name\ns1,Ann Lee\n"


def test_a_stream_is_read_up_to_its_limit_and_no_further():
    assert len(read_within(io.BytesIO(bytes(2 * MEGABYTE)), 2 * MEGABYTE)) == 2 * MEGABYTE
    stream = io.BytesIO(bytes(9 * MEGABYTE))
    with pytest.raises(InputError, match="limit of 2 MB"):
        read_within(stream, 2 * MEGABYTE)
    assert stream.tell() == 3 * MEGABYTE


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces a limit on address space")
def test_grading_needs_less_memory_than_the_largest_file_allowed(course):
    course.build()
    course.write("in/all.zip", zipped({"inner.zip": zipped({"a.txt": answer_file("s001")})}))
    grade = [sys.executable, "-m", "gamedrill", "grade", course.out, course.inbox, "--out", course.results]
    for _ in range(2):  # the second run also reads what the first wrote
        subprocess.run(["sh", "-c", 'ulimit -v 900000 && exec "$@"', "sh", *grade], check=True)
        assert course.grades["s001"] == ("15", "graded")
