import pytest

from grader.submissions.files import files_in
from tests.support import zipped

FOLDER = "Ada Park_7_assignsubmission_file"


def fingerprint(path):
    (file,) = files_in([path], ())
    assert file.origin.fingerprint
    return file.origin.fingerprint


@pytest.mark.parametrize(
    ("name", "content"), [("a.txt", b"1a: 3"), ("a.pdf", b"%PDF-"), ("a.txt", b"\x89PNG"), ("a.zip", b"PK\x03\x04")]
)
def test_a_file_is_known_by_its_name_its_uploader_and_its_content(course, name, content):
    first = fingerprint(course.write("first.zip", zipped({f"{FOLDER}/{name}": content})))
    assert fingerprint(course.write("second.zip", zipped({f"hw/{FOLDER}/{name}": content}))) == first
    assert fingerprint(course.write(f"unpacked/{FOLDER}/{name}", content).parent.parent) == first
    assert fingerprint(course.write("changed.zip", zipped({f"{FOLDER}/{name}": content + b"4"}))) != first
    assert fingerprint(course.write("other.zip", zipped({f"{FOLDER.replace('7', '8')}/{name}": content}))) != first


def test_a_folder_under_submitted_is_an_uploader(course):
    one, again, other = (
        course.write(f"{name}/a.txt", "1a: 3") for name in ("submitted/s1", "new/submitted/s1", "submitted/s2")
    )
    assert fingerprint(one) == fingerprint(again.parent.parent) != fingerprint(other)
