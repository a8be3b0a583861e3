"""How a PDF uses its pages: where a long statement may end one, and who gets the spare room."""

import pypdfium2

from tests.gamedrill.render.test_exams import pages

TABLE = "| Year | Value |\n|---|---|\n" + "".join(f"| {2000 + year} | {year} |\n" for year in range(28))


def problem(name, story, *points):
    questions = "".join(
        f'[[problem.question]]\nid = "q{n}"\nprompt = "Ask{name}{n}?"\nnumber = 1\n' for n in range(len(points))
    )
    return (
        f"[[problem]]\nid = '{name}'\nstory = '''{story}'''\npoints = {sum(points)}\nweights = {[*points]}\n{questions}"
    )


def built(course, body):
    course.build(body, versions=1, formats=("pdf",))
    return course.out / "students/A.pdf"


def heights(path, page, *words):
    """Give how far each word is above the foot of its page, in points."""
    with pypdfium2.PdfDocument(path) as document:
        text = document[page].get_textpage()
        return [text.get_charbox(text.search(word).get_next()[0])[1] for word in words]


def test_a_long_statement_ends_a_page_before_a_paragraph_and_not_before_its_figure(course):
    story = f"Opening.\n\nSecond.\n\nThird.\n\nIntroduction.\n\n{TABLE}\nClosing."
    first, second = pages(built(course, problem("a", "Short.", 1, 1, 1) + problem("b", story, 1)))
    assert "Problem 2" in first and "Third." in first
    assert all(word in second for word in ("Introduction.", "2000", "2027", "Closing.", "Askb0"))


def test_the_parts_share_the_spare_room_of_a_page_by_their_points_except_on_the_last(course):
    path = built(course, problem("a", "Short.", 1, 3, 1) + problem("b", f"Introduction.\n\n{TABLE}", 1))
    small, large, last = heights(path, 0, "Aska0", "Aska1", "Aska2")
    assert large - last > 2 * (small - large) and last < 250
    path = built(course, problem("a", "Short.", 1, 3, 1))
    small, large, last = heights(path, 0, "Aska0", "Aska1", "Aska2")
    assert abs((large - last) - (small - large)) < 2


def test_an_apostrophe_is_curly_and_a_prime_is_not(course):
    (text,) = pages(built(course, problem("a", "Row's and both players' plans are x' and y.", 1)))
    assert "Row’s and both players’ plans are x' and y." in text
