from openpyxl import Workbook

from grader.roster.students import read_roster


def test_a_visible_sheet_is_the_roster_before_a_hidden_one(tmp_path):
    book = Workbook()
    for name, student in (("Last year", "s1"), ("Now", "s2")):
        sheet = book.create_sheet(name)
        sheet.append(["id"])
        sheet.append([student])
    book["Last year"].sheet_state = "hidden"
    book.save(tmp_path / "roster.xlsx")
    warnings = []
    assert [student.id for student in read_roster(tmp_path / "roster.xlsx", warnings)] == ["s2"]
    assert 'Only "Now" is used' in warnings[0]
