import pytest

from grader.submissions import documents
from inputs.documents.notation import list_number, with_list_labels
from inputs.errors import InputError
from tests.support import DATA, FIXED, RIGHT, answer_file, zipped

ESSAY_FIRST = '[[problem]]\nid = "why"\npoints = 5\nwritten = { id = "a", prompt = "Why?" }\n' + FIXED


def text_of(data, name):
    return with_list_labels(documents.text_of(data, name))


def run(text, look=""):
    return f"<w:r><w:rPr>{look}</w:rPr><w:t>{text}</w:t></w:r>"


def paragraph(*runs, settings=""):
    return f"<w:p><w:pPr>{settings}</w:pPr>{''.join(runs)}</w:p>"


def word(body, **parts):
    return zipped({f"word/{name}.xml": xml for name, xml in {"document": body, **parts}.items()})


def maths(tag, settings="", **arguments):
    inner = "".join(
        f"<m:{name}>{value if '<' in value else run(value)}</m:{name}>" for name, value in arguments.items()
    )
    return f"<m:{tag}><m:{tag}Pr>{settings}</m:{tag}Pr>{inner}</m:{tag}>"


def item(text, level=0, numbering=1):
    return paragraph(run(text), settings=f'<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="{numbering}"/></w:numPr>')


def statuses(course, student="s001"):
    return [part["status"] for part in course.parts(student).values()]


@pytest.mark.parametrize(
    ("name", "third"), [("equations.docx", ("2(1/3)", "unreadable")), ("numbered-list.docx", ("2/3", "correct"))]
)
def test_word_files_with_equations_and_numbered_lists(course, name, third):
    course.build((DATA / "course_systems/fixed.toml").read_text(), "id\ns1\n", head="")
    course.grade({name: (DATA / "documents" / name).read_bytes()})
    parts = list(course.parts("s1").values())
    assert (parts[2]["answer"], parts.pop(2)["status"]) == third
    assert [part["status"] for part in parts] == ["correct"] * 4


RAISED = '<w:vertAlign w:val="superscript"/>'
THIRD = maths("f", num="1", den="3")
WORD = [
    (run("1") + THIRD, "1 1/3"),
    (THIRD + run("2"), "1/3 2"),
    (run("-") + THIRD, "-1/3"),
    (maths("f", num="1+x", den="2x"), "(1+x)/(2x)"),
    (maths("f", num=THIRD, den="2"), "(1/3)/2"),
    (maths("f", '<m:type m:val="noBar"/>', num="1", den="2"), "[stacked: 1 2]"),
    (maths("d", '<m:begChr m:val="["/>', e="2,5"), "[2,5)"),
    (maths("sSup", e="2", sup="n+1"), "2^(n+1)"),
    (maths("sSubSup", e="p", sub="1", sup="*"), "p1^*"),
    (maths("sSub", e="10", sub="2"), "10_2"),
    (maths("rad", deg="", e="2"), "√(2)"),
    (run("2+") + maths("func", fName="ln", e="3"), "2+ln 3"),
    (maths("rad", deg="3", e="8"), "(8)^(1/3)"),
    (run("0.") + maths("bar", e="3"), "0.[bar over: 3]"),
    (maths("borderBox", e="3"), "3"),
    (maths("borderBox", '<m:strikeH m:val="1"/>', e="3"), "[struck-through text: 3]"),
    ("<m:m>" + f"<m:mr><m:e>{run(1)}</m:e><m:e>{run(2)}</m:e></m:mr>" * 2 + "</m:m>", "1, 2; 1, 2"),
    (run("2") + run("1", RAISED) + run("0", RAISED), "2^10"),
    (run("1") + run("st", RAISED), "1st"),
    (run("2") + run("3", '<w:position w:val="6"/>'), "2^3"),
    (run("x ") + run("&lt;", '<w:u w:val="single"/>') + run(" 2"), "x ≤ 2"),
    (run("1") + run("2", "<w:dstrike/>") + run("3", '<w:strike w:val="0"/>'), "1[struck-through text: 2]3"),
    (run("1") + run("2", "<w:vanish/>"), "1[hidden text: 2]"),
    (run("1") + run("2", '<w:rStyle w:val="Wrong"/>'), "1[struck-through text: 2]"),
    (run("1", "<w:rPrChange><w:rPr><w:strike/></w:rPr></w:rPrChange>"), "1"),
    (
        f"<w:del>{THIRD}</w:del><w:moveFrom>{run(1)}</w:moveFrom><w:ins>{run(2)}</w:ins><w:moveTo>{run(1)}</w:moveTo>",
        "21",
    ),
    (maths("f", "<m:ctrlPr><w:del/></m:ctrlPr>", num=f"<w:del>{run(1)}</w:del>", den="") + run("4"), "4"),
    ("<w:r><w:drawing/></w:r><w:r><w:object/></w:r>", "[picture][picture]"),
    (run("1") + "<w:r><w:footnoteReference/><w:commentReference/></w:r>", "1[footnote][comment]"),
    (r"<w:r><w:instrText> EQ \f(1,3)</w:instrText></w:r>", "[equation]"),
]
STYLES = '<w:style w:styleId="Wrong"><w:basedOn w:val="Cut"/></w:style><w:style w:styleId="Cut"><w:rPr><w:strike/></w:rPr></w:style>'


@pytest.mark.parametrize(("runs", "text"), WORD, ids=[text for _, text in WORD])
def test_words_formatting_is_written_out(runs, text):
    assert text_of(word(paragraph(runs), styles=STYLES), "a.docx") == f"{text}\n"


def test_words_lists_are_counted_as_word_counts_them():
    level = '<w:lvl w:ilvl="{}"><w:start w:val="{}"/><w:numFmt w:val="{}"/><w:lvlText w:val="{}"/></w:lvl>'.format
    levels = level(0, 2, "decimal", "Q%1.") + level(1, 1, "lowerLetter", "%1(%2)") + level(2, 1, "bullet", "o")
    shape = '<w:abstractNumId w:val="0"/>'
    numbering = (
        f'<w:abstractNum w:abstractNumId="0">{levels}</w:abstractNum><w:num w:numId="1">{shape}</w:num>'
        f'<w:num w:numId="2">{shape}<w:lvlOverride w:ilvl="0"><w:startOverride w:val="7"/></w:lvlOverride></w:num>'
    )
    styles = '<w:style w:styleId="Item"><w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr></w:style>'
    deleted = paragraph(settings='<w:pStyle w:val="Item"/><w:rPr><w:del/></w:rPr>')
    styled = paragraph(run("E"), settings='<w:pStyle w:val="Item"/>')
    body = [item("A"), item("B", 1), item("C", 2), item("D", 1), deleted, styled, item("F", 1), item("G", 0, 2)]
    text = text_of(word("".join([*body, item("H", 0, 2), item("I", 0, 9)]), numbering=numbering, styles=styles), "")
    assert text == "Q2. A\n2(a) B\nC\n2(b) D\nQ3. E\n3(a) F\nQ7. G\nQ8. H\n[list number] I\n"


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<math><mn>1</mn> <mfrac> <mn>1</mn> <mn>5</mn> </mfrac></math>", "1 1/5"),
        ("<math><msup><mn>2</mn><mn>3</mn></msup><mo>+</mo><msqrt><mn>2</mn></msqrt></math>", "2^3+√(2)"),
        ('<math><mfenced open="["><mn>2</mn><mn>5</mn></mfenced></math>', "[2,5)"),
        ("R<sub>1</sub> 10<sub>2</sub> 2<sup>n+1</sup> x<u>&gt;</u>1", "R1 10_2 2^(n+1) x≥1"),
        ('1<span style="display: none">2</span><b hidden>3</b>', "1[hidden text: 2][hidden text: 3]"),
        ('0.<span style="text-decoration: overline">3</span>', "0.[bar over: 3]"),
        (
            '<style>.a{vertical-align:super}.b{text-decoration:line-through}</style>2<i class="a">3</i><i class="c b">4</i>',
            "2^3[struck-through text: 4]",
        ),
        (
            '<ol start="2"><li><ol style="list-style-type: lower-latin"><li>A<li><p>B</ol><li>C</ol>',
            "2. (a) A (b) B 3. C",
        ),
        ("<p>x" * 500, " ".join("x" * 500)),
    ],
    ids=lambda value: value[:20],
)
def test_a_pages_formatting_is_written_out(html, text):
    assert " ".join(text_of(html.encode(), "a.html").split()) == text


@pytest.mark.parametrize(
    ("source", "text"),
    [
        (r"2{\super 3} R{\sub 1} 10{\sub 2} x{\ul <}1", "2^3 R1 10_2 x≤1"),
        (r"1{\v 2}{\deleted 3}", "1[hidden text:]2[deleted text:]3"),
        (r"1{\mmath{\*\moMath 15}}", "1[equation]"),
        (r"{\*\shppict{\pict 00}}{\nonshppict{\pict 00}}", "[picture]"),
        (r"{\listtext\pard 2.\tab}A\par{\listtext\'b7\tab}B", "2. A\nB"),
        (r"1a\cell \\sub\cell", "1a\n\\sub\n"),
    ],
)
def test_rich_texts_formatting_is_written_out(source, text):
    assert text_of(f"{{\\rtf1 {source}}}".encode(), "a.rtf") == text


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (word("<w:p>" * 200 + "</w:p>" * 200), "150 levels deep"),
        (b"<div>" * 200, "150 levels deep"),
        (word('<!DOCTYPE a [<!ENTITY b "c">]><w:t>&b;</w:t>'), "damaged"),
    ],
    ids=["word", "page", "entity"],
)
def test_a_document_past_a_limit_is_refused(content, message):
    with pytest.raises(InputError, match=message):
        text_of(content, "a")


@pytest.mark.parametrize(
    "line",
    [
        run("3a: -3", "<w:strike/>"),
        run("3a: -3") + run("1", "<w:vanish/>"),
        "<w:r><w:drawing/></w:r>" + run("3a: -3"),
        run("3a: ") + "<w:r><w:drawing/></w:r>",
        run("3a: -3**1"),
    ],
)
def test_what_cannot_be_typed_sends_its_own_part_to_a_person(course, line):
    course.build(ESSAY_FIRST)
    course.grade({"s001.docx": word(paragraph(run("1a: Because.")) + paragraph(line))})
    assert statuses(course) == ["pending", "blank", "blank", "unreadable"]


@pytest.mark.parametrize(
    "page",
    [
        "<ol>" + "".join(f"<li>{part}: {answer}" for part, answer in RIGHT.items()) + "</ol>",
        "<p>1a:<ol>"
        + "".join(f"\n<li>\n<p>{step}</p>\n</li>" for step in RIGHT["1a"].split(", "))
        + "</ol>1b: R2 C2<p>2a: -3",
    ],
    ids=["answers", "steps"],
)
def test_a_lists_numbers_are_not_taken_for_problems_where_they_are_not(course, page):
    course.build()
    assert course.grade({"s001.html": page}).to_review == 0
    assert course.grades["s001"] == ("15", "graded")


def reasons_after_essay(course, text):
    course.build(ESSAY_FIRST)
    course.grade({"a.txt": answer_file("s001", {"1a": f"Because.{text}"})})
    return [row["reason"] for row in course.table("review.csv") if not row["part"]]


@pytest.mark.parametrize(
    "label",
    ["\n2.1:", "\nQ2-1)", "\n2(ii)", "\n2ii.", "\nII.", "\n(b)", "\nAufgabe 2:", "\nSecond problem:", "\n#2 -", " 2a:"],
)
def test_an_unknown_label_after_a_written_part_goes_to_a_person(course, label):
    (reason,) = reasons_after_essay(course, f"{label} C3, R1, C1, R3")
    assert "No answer to 2a, 2b and 3a was found" in reason
    course.review("s001", "why.a", score="5")
    course.grade()
    assert course.grades["s001"] == ("5", "provisional")


@pytest.mark.parametrize(
    "text",
    [
        "\nThanks to the threat, Row gets 2.5 and stays out.\nA tie is no worse.",
        "\n| 2.1: as the page saves a further line",
        "\n2.1: a heading in the essay\n2a: C3\n2b: R2 C2\n3a: 1",
    ],
)
def test_a_written_answer_keeps_its_own_lines(course, text):
    assert reasons_after_essay(course, text) == []
    assert course.parts("s001")["why.a"]["answer"] == "Because." + text.replace("| ", "").partition("\n2a")[0]


def listed(kind, style, before, items, after):
    """A file with one automatic list between typed lines."""
    if kind == "html":
        return "<p>".join(["", *before]) + "<li>".join([f"<ol type={style}>", *items]) + "<p>".join(["</ol>", *after])
    if kind == "rtf":
        labelled = [rf"{{\listtext {list_number(n, style)}.\tab}}{text}" for n, text in enumerate(items, 1)]
        return r"{\rtf1 " + r"\par ".join([*before, *labelled, *after]) + "}"
    name = {"1": "decimal", "a": "lowerLetter", "i": "lowerRoman"}[style]
    numbering = (
        f'<w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0"><w:numFmt w:val="{name}"/><w:lvlText w:val="%1."/>'
        '</w:lvl></w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
    )
    above, below = ("".join(paragraph(run(line)) for line in lines) for lines in (before, after))
    return word(above + "".join(map(item, items)) + below, numbering=numbering)


@pytest.mark.parametrize("kind", ["html", "rtf", "docx"])
@pytest.mark.parametrize("style", ["1", "a", "i"])
@pytest.mark.parametrize(
    "lines",
    [
        (["id: s001", "1a:"], ["C3", "R1", "C1", "R3"], ["1b: R2 C2", "2a: -3"]),
        (["id: s001", "1a: C3, R1, C1, R3", "1b: R2 C2", "Problem 2"], ["-3"], []),
        ([], ["id: s001", "1a: C3, R1, C1, R3", "1b: R2 C2", "2a: -3"], []),
    ],
    ids=["steps", "one item", "all in the list"],
)
def test_automatic_labels_give_way_to_typed_ones(course, kind, style, lines):
    course.build()
    assert course.grade({f"a.{kind}": listed(kind, style, *lines)}).to_review == 0
    assert course.grades["s001"] == ("15", "graded")


def test_the_part_before_a_label_that_may_be_misread_goes_to_a_person(course):
    course.build()
    course.grade({"s001.txt": "1a:\na. C3\nb. R1\n1b: R2 C2\n2a: -3"})
    assert any("check the mark for 1a too" in row["reason"] for row in course.table("review.csv"))
