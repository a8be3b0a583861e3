"""The first wording of reasons and doubts, by which stored decisions still know them.

To reword a refusal's reason or a submission's doubt, add the piece that changes to `FIRST_WORDS`. The new piece must
occur in no other message, and must not include the first letter of an error, which a refusal makes a capital.
"""

# Each piece as it is shown now, and as it was first worded.
FIRST_WORDS = {
    ", but its file or folder is named after": ", but is named after",
    " Check whose work it is.": "",
    "The name on it is": "It bears the name",
    ", but the id on it belongs to": ", but its id is that of",
    "It is marked against the new sheet, so check that it answers that sheet.": "It is marked as for the new one.",
    "belongs to the sheet of": "is that of",
    ", and not to the sheet of": ", not of",
    "matches no student on the roster, or more than one.": "is not one student on the roster.",
    "To grade this work, put the student back on the roster and build again.": "Put them back, and build again.",
    "It was uploaded anonymously, and it does not say which student wrote it.": (
        "Its uploader is anonymous, and it does not say whose it is."
    ),
    'In the file or the row, set "variant" to': 'Give its "variant" as',
    "Each answer needs a line that starts with the number of its part,": (
        "Each needs a line that starts with its part,"
    ),
    "It is a link or a device, not an ordinary file. Replace it with the real file.": (
        "It is a link or a device, not a file. Give what it stands for."
    ),
    "and then either type its answers into an answer file or type your marks into review.csv.": (
        "and type the answers into an answer file or the marks into review.csv."
    ),
    "If it is your site's database, name the file itself in the command, and not its folder.": (
        "If it is your site's, give its own name in the command."
    ),
    "files are packed inside one another, more than": "files lie more than",
    "levels deep in all.": "deep in one another.",
    "To grade it anyway, name the file itself in the command, and not its folder.": (
        "To grade it all the same, give its own name in the command."
    ),
    "The attempt's number shows that this student made an earlier attempt, which is not in the table.": (
        "By its number, this student made an earlier attempt that the table lacks."
    ),
    "and this row has exactly the same answers as the key.": "and its answers are the key's, letter for letter.",
    "was not marked, because its label is not a part of this assignment:": "answers no part of this assignment:",
    "This text was not marked, because it does not follow the number of a part:": (
        "This text is under no part, and was not marked:"
    ),
    "This text may be a missing answer, but it was read as part of the answer before it:": (
        "This text was taken as part of the answer before it, but may be one:"
    ),
    "Only one of them counts. If they come from different people, correct the id.": (
        "Only one counts. If they are different people's, correct the id."
    ),
    "but its file is not among the files that you gave.": "but no file of it was given.",
    "This work may be that submission, but Moodle's time was not used for its late penalty.": (
        "If this is that work, it is not charged by Moodle's time."
    ),
    "but no file gives its time now.": "and nothing does now.",
    "a comment to accept the work without a late penalty.": "a comment to charge nothing.",
    "an extension, but no file shows that extension now.": "an extension, and nothing does now.",
    "but most submissions have a different status.": "which is not that of most submissions.",
    "could be the column that identifies the student.": "could say who a row is about.",
    "or document is damaged or incomplete.": "or document is damaged or cut short.",
    "Unpack it, and use the unpacked folder instead.": "Unpack it, and give the folder.",
    "inside the zip file. Download the zip file again.": "inside the zip file. Download that again.",
    "cells, but the table has only": "cells under",
    "quotes around any cell that contains": "quotes round any cell that holds",
    "Delete any filled cells that are far from the table.": "Delete stray cells far from the table.",
    "Save only the sheet that you need, as a CSV file.": "Save the one sheet as CSV.",
    "Close it in any other program, or use a copy of it.": "Close it, or copy it.",
}


def as_first_worded(text: str) -> str:
    """Give the form of `text` that enters a digest. Text in the first wording stays as it is."""
    for shown, first in FIRST_WORDS.items():
        text = text.replace(shown, first)
    return text
