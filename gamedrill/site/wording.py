"""Messages about uploads, rosters and review, as the site shows them.

They are written for the command line, and some are part of stored digests. So they are reworded only when shown.
"""

_REPLACE = "Then upload it again, and take the earlier upload out."
_CLASS_LIST = "“The class list”"
_TIME_HEADING = "the heading “Time of handing in”"
_SET_ZONE = "Edit the assignment, and set “Time zone” under “Title, deadline and marking”."
_LOST = "the file is no longer on the server. Restore it from a backup."
_BY_HAND = "type the marks on the student's page"

# Each piece as the command words it, and as the site does. They are replaced in this order.
SITE_WORDS = {
    # Times
    "--timezone: ": "",
    "Give one such as Europe/Berlin.": "Under “The time zone”, type one such as Europe/Berlin, or leave the box empty.",
    "--timezone needs the course's own time zone too.": (
        "The file's times cannot be converted, because the due date has no time zone."
    ),
    "Set timezone in [deadline], and build again.": _SET_ZONE,
    "Set timezone in [deadline].": _SET_ZONE,
    "are in another time zone, add --timezone.": (
        "are in another time zone, take the upload out. Then upload it again, and fill in “The time zone”."
    ),
    "--date-order dmy says": "you chose an order of dates that says",
    "--date-order mdy says": "you chose an order of dates that says",
    "or change --date-order.": "or change your choice under “The order of dates”. Then upload the file again.",
    "Add --date-order dmy or --date-order mdy.": (
        "Under “The order of dates”, choose “Day first” or “Month first”. Then upload the file again."
    ),
    "give its grading worksheet with --gradebook. For a table, name the column with --heading time=HEADING.": (
        f"upload it again with its grading worksheet under {_CLASS_LIST}. For a table, give the column of times "
        f"{_TIME_HEADING}, and upload it again."
    ),
    # Headings
    "If another column is, add --heading time=HEADING.": (
        f"If that is the wrong column, give the right one {_TIME_HEADING}, and upload the file again."
    ),
    "If another column does, add --heading id=HEADING.": (
        "If that is the wrong column, give the right one the heading “Student ID”, and upload the file again."
    ),
    "Add --heading time=HEADING.": f"Give the right column {_TIME_HEADING}, and upload the file again.",
    "Add --heading id=HEADING.": "Give the right column the heading “Student ID”, and upload the file again.",
    "Add --heading email=HEADING.": "Give the right column the heading “Email”, and upload the file again.",
    "Name that column with --heading status=HEADING.": (
        "Give that column the heading “Status”, and upload the files again."
    ),
    # Whose work it is
    'Give the course system\'s gradebook or worksheet with --roster, or add a line such as "student: s001".': (
        "Say whose it is. If there are many such files, take the upload out. Then upload it again, with the course "
        f"system's gradebook or worksheet under {_CLASS_LIST}."
    ),
    'Add a line such as "student: s001".': "Say whose it is.",
    "Correct the id, or add the student.": "Say whose it is, or add the student to the roster.",
    "back on the roster and build again.": "back on the roster.",
    "and correct the id.": f"and correct the id in the file. {_REPLACE}",
    "people, correct the id.": f"people, correct the id in the file. {_REPLACE}",
    "work, correct the file.": f"work, correct the file. {_REPLACE}",
    "is not in this build:": "is not a variant of this assignment:",
    "correct or remove it.": f"correct or remove it in the file. {_REPLACE}",
    # Course systems
    "The two worksheets differ for": "The class list has two different rows for",
    "The worksheet that you give with --gradebook is used, so make sure that it is the newer one.": (
        "The later row is used. If that is wrong, delete that row, and upload the files again."
    ),
    "is not among the files that you gave. Download the zip again.": (
        f"is not in the upload. Download the zip again. {_REPLACE}"
    ),
    "no marks: give the grading worksheet, with its column of groups.": (
        "no marks. In that case, take the upload out. Then upload it again, with a grading worksheet that has a "
        f"column of groups under {_CLASS_LIST}."
    ),
    "no marks: type them into review.csv.": "no marks. Type their marks on their own pages.",
    "type the marks into review.csv.": f"{_BY_HAND}.",
    "and remove those that should not count.": f"and remove the others from the zip. {_REPLACE}",
    "Remove those that should not count.": (
        "If another one should count, choose it on the student's page. Then close this notice."
    ),
    # Files
    "Read it, and then either type its answers into an answer file or type your marks into review.csv.": (
        f"Download it from the page of uploads, read it, and {_BY_HAND}."
    ),
    "If it is your site's database, name the file itself in the command, and not its folder.": (
        "A database cannot be uploaded here. Upload the students' files or a table of answers instead."
    ),
    "name the file itself in the command, and not its folder.": "upload that file by itself, and not in a zip.",
    "Unpack it, and use the unpacked folder instead.": "Unpack it, put its files into a new zip, and upload that.",
    "Unpack it first.": "Unpack it, and upload its files in several smaller zips.",
    "Unpack this one.": "Unpack this one, and upload its files in a single zip.",
    "there is no such file or folder. Check the name.": _LOST,
    "there is no such file. Check the name and the folder.": _LOST,
    "They cannot be read, so this total may be too low.": (
        "One of them cannot be read, so totals may be too low. The page of uploads says why. Correct that, or take "
        "that upload out."
    ),
    # Scans
    "and build again with --format scan.": "and prepare “Answer sheets” again on the assignment's Publish page.",
    "is not in this build. The sheet has been replaced, or it comes from another build.": (
        "is not a current sheet of this assignment. It has been replaced, or it was printed for another class."
    ),
    "Mark it by hand, or grade it with the build that it came from.": (
        "If it belongs to another assignment, upload it there. Otherwise, mark it by hand."
    ),
    "Take it out of the scans, or close this notice.": "You can close this notice.",
    "take its pages out of the scans.": f"remove these pages from the file. {_REPLACE} Otherwise, close this notice.",
    "Copy it here again": "Upload it again",
    # The boxes of review
    " Do not write 1/2, because a spreadsheet turns it into a date.": "",
    'under "meant"': "in the box for what was meant",
    "empty those cells.": "take them back on the student's page.",
    "type a comment": "close this notice",
}


def in_site_words(message: str) -> str:
    """Give the message with remedies that the site has, in place of flags and the command's files."""
    for piece, words in SITE_WORDS.items():
        message = message.replace(piece, words)
    return message
