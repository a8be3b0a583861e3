"""A mark in an instructor's text is printed unless it is surely markup."""

import pytest

from generator.prose.markdown import parse
from grader.issued.prose import Items

AS_TYPED = [
    "2*x + 3*y",
    "(p*, q*)",
    "At (p*,q*) and (x*,y*), p*q* = 1.",
    "(1-p)*x + (1-q)*y",
    "p*(1-q) + q*(1-p)",
    "price*quantity*rate - cost*quantity",
    "price*quantity - cost*(1 + tax)",
    "x**2 + y**2",
    "q* < q** and p* < p**",
    "p^* and (q^*)",
    "(R1, *), (*, C2)",
    "(3*, 2*) and (*) and (*)",
    'Write "*" or "*".',
    "50%*x + 50%*y",
    "2 * x * y",
    "u_1(s_i, s_-i) > u_(2) + v_{i}",
    "f(x)_1 + g(y)_ + x*_1 + y*_2",
    "Fill in (___, ___) and (_, _).",
    "Name:______ Date:______.",
    "``Hawk'' or ``Dove'', `up' or `down'",
    "prices ($a,$b) or $x/$y, $5 or $10",
    r"N\{i} and S \{1, 2}",
]


def shown(source):
    (paragraph,) = parse(source)
    assert all(span.kind == "text" for span in paragraph.spans)
    return "".join(
        f"<{'b' * s.bold}{'i' * s.italic}:{s.text}>" if s.bold or s.italic else s.text for s in paragraph.spans
    )


@pytest.mark.parametrize("source", AS_TYPED)
def test_marks_that_are_no_markup_are_printed(source):
    assert shown(source) == source


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("*all* of _them_, **now**: ***both***.", "<i:all> of <i:them>, <b:now>: <bi:both>."),
        ('(*one*) "*two*" *"three"* *(four)* *five.*', '(<i:one>) "<i:two>" <i:"three"> <i:(four)> <i:five.>'),
        ("*non*credible, un*fair*, **R**ow, pre-*play*", "<i:non>credible, un<i:fair>, <b:R>ow, pre-<i:play>"),
        ("*a **b** c* **d *e*** ***f** g*", "<i:a ><bi:b><i: c> <b:d ><bi:e> <bi:f><i: g>"),
        ("**_both_** _**both**_", "<bi:both> <bi:both>"),
        ("*over\ntwo lines*", "<i:over><i: ><i:two lines>"),
        ("これは*重要*です", "これは<i:重要>です"),
        ("Find p* and *then* q*, 2*x.", "Find p* and <i:then> q*, 2*x."),
        ("*Find (p*, q*) from 2*x + 3*y.*", "<i:Find (p*, q*) from 2*x + 3*y.>"),
        ("**Find p* and q* now**", "<b:Find p* and q* now>"),
        ("(*p**, *q**)", "(<i:p>*, <i:q>*)"),
        ("*p1** and *δ**, so 2*x + *all*", "<i:p1>* and <i:δ>*, so 2*x + <i:all>"),
        ("*u*(*p**,*q**) = *p**(1-*q**)", "<i:u>(<i:p>*,<i:q>*) = <i:p>*(1-<i:q>*)"),
        ("*q** < *q*** and **p***", "<i:q>* < <i:q>** and <b:p>*"),
        ("*Find q** and p** now*", "<i:Find q** and p** now>"),
        ("*Note: 2*x is doubled", "*Note: 2*x is doubled"),
        ("*Find p\\* first*", "<i:Find p* first>"),
        (r"\*stars\* and \{a, b\}", "*stars* and {a, b}"),
        ("The price is 10\n- 2q.", "The price is 10 - 2q."),
    ],
)
def test_emphasis_stands_round_a_phrase(source, expected):
    assert shown(source) == expected


def test_maths_code_and_lists_are_still_markup():
    paragraph, items = parse("*Set $p^*$*, `a*b` and `c` or $n$th:\n- one")
    assert [(span.text, span.kind, span.italic) for span in paragraph.spans if span.kind != "text"] == [
        ("p^*", "maths", True),
        ("a*b", "code", False),
        ("c", "code", False),
        ("n", "maths", False),
    ]
    assert isinstance(items, Items)
    assert len(parse("Rules\n- one\n- two")[1].items) == 2
