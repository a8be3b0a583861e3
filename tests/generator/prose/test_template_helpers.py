"""What a family's template can call, and its macros as lines of feedback."""

import pytest

from generator.prose.composer import Composer
from generator.prose.templating import Templates
from generator.prose.wording import Wording
from inputs.errors import InputError


def wording(body, parts=()):
    templates = Templates({"families/own.md": f"<% macro said(value) %>{body}<% endmacro %>"})
    return Wording(templates, "own", Composer(None, ("Row", "Column"), "strictly", False), object(), parts, {})


def test_feedback_is_one_line_in_which_a_value_stays_text():
    said = wording("\n  It leaves\n\n<< value >>.\n").text("said", "*(2,\xa01)* & <b>'s")
    assert (said, type(said)) == ("It leaves *(2,\xa01)* & <b>'s.", str)


@pytest.mark.parametrize("body", ["<< nothing >>", "<< table([[1]]) >>"])
def test_a_fault_in_feedback_names_the_template(body):
    with pytest.raises(InputError, match=r"your template families/own\.md, line 1"):
        wording(body).text("said", 1)


def test_prose_after_feedback_still_holds_its_values_back_from_markdown():
    own = wording("<< value >>")
    own.text("said", "*a*")
    (paragraph,) = own("said", "*a*")
    assert [(span.text, span.italic) for span in paragraph.spans] == [("*a*", False)]


def test_a_count_takes_the_plural_unless_it_is_one():
    own = wording('<< counted(value, "chip") >>')
    assert [own.text("said", count) for count in (0, 1, 2)] == ["0 chips", "1 chip", "2 chips"]


@pytest.mark.parametrize(
    ("parts", "is_before"), [("ac", True), ("bca", True), ("cab", False), ("c", False), ("b", True), ("", False)]
)
def test_any_of_several_parts_may_come_before_another(parts, is_before):
    own = wording('<% if before("a|b", value) %>yes<% endif %>', list(parts))
    assert bool(own.text("said", "c")) == is_before
