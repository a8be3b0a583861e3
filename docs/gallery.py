"""Writes gallery.md and its pictures from the families themselves: make gallery"""

import json
import tempfile
from pathlib import Path

import typst

from gamedrill.commands.catalogue import describe
from gamedrill.render import typst as writer
from gamedrill.render.view import sheet_view
from generator.asking import Asking
from generator.assignment.reading import parse_assignment
from generator.catalogue import all_families, families_by_topic
from generator.issuing.issuer import Issuer
from generator.prose.templating import Templates
from generator.stories.library import library, summary_of
from generator.stream import Stream
from grader.judges.mistakes import EXPLANATIONS
from grader.roster.students import Student

DOCS = Path(__file__).parent


def section(family):
    entry = describe(family)
    lines = [
        f"### {family.name}",
        "",
        f"{family.summary}.",
        "",
        f"![A problem from the family {family.name}](gallery/{family.name}.png)",
        "",
    ]
    lines += ["| Option | Default | Meaning |", "|---|---|---|"]
    for name, option in entry["options"].items():
        default = "" if option["default"] is None else f"`{json.dumps(option['default'])}`"
        lines.append(f"| `{name}` | {default} | {option['about']} |")
    lines += ["", "| Part | Asks |", "|---|---|"]
    lines += [
        f"| `{part}`{' *' * (part in entry['default_parts'])} | {about} |" for part, about in entry["parts"].items()
    ]
    wording = Asking(family, family.draw(family.defaults, Stream("gallery")), templates=Templates({})).wording
    if wording.mistakes:
        lines += ["", "| Mistake | Feedback |", "|---|---|"]
        lines += [f"| `{name}` | {wording.mistake(name)} |" for name in wording.mistakes]
    return "\n".join(lines)


def shared_mistakes():
    words = {"row": "Row", "column": "Column", "row_s": "Row's", "column_s": "Column's", "strictly": "strictly"}
    rows = [f"| `{name}` | {text.format_map(words)} |" for name, text in EXPLANATIONS.items()]
    lead = "The families on matrices and trees share these mistakes. Each other family lists its own above."
    return "\n".join(["## Mistakes in matrices and trees", "", lead, "", "| Mistake | Feedback |", "|---|---|", *rows])


def library_table():
    rows = [f"| `{name}` | {summary_of(name)} |" for name in library()]
    guide = "own-problems.md#start-from-the-library"
    lead = f"`use` takes one of these [problems]({guide}), and `gamedrill list NAME` prints it."
    return "\n".join(["## The library", "", lead, "", "| Name | Subject |", "|---|---|", *rows])


def page():
    head = (
        "# Gallery\n\nThis page shows every family of problems, with an example drawn at its default options. A part "
        "that is marked *\nis asked by default, if the game allows it. `make gallery` writes this page from the code."
    )
    topics = families_by_topic().items()
    index = (f"| {topic} | {', '.join(f'[{f.name}](#{f.name})' for f in found)} |" for topic, found in topics)
    body = (text for topic, found in topics for text in (f"## {topic}", *map(section, found)))
    contents = "\n".join(["| Topic | Families |", "|---|---|", *index])
    return "\n\n".join([head, contents, *body, shared_mistakes(), library_table()]) + "\n"


def picture(name):
    assignment = parse_assignment(f'id = "{name}"\nseed = "gallery"\n[[problem]]\nid = "p"\nfamily = "{name}"', DOCS)
    issued = Issuer(assignment).issue([Student("A")], in_versions=True)
    shell = Templates({}).environment(writer.finalize).get_template("pages/sheet.typ")
    source = shell.render(sheet=sheet_view(issued, issued.sheets[0], solved=False))
    preamble, problem = source[: source.index("#heading(level: 1)")], source[source.index("#statement[") :]
    cropped = f"{preamble}#set page(height: auto, width: 6.9in, margin: 0.2in, header: none, footer: none)\n{problem}"
    with tempfile.TemporaryDirectory() as root:
        return typst.Compiler(root=root).compile(input=cropped.encode(), format="png", ppi=88)


if __name__ == "__main__":
    (DOCS / "gallery").mkdir(exist_ok=True)
    (DOCS / "gallery.md").write_text(page(), "utf-8")
    for family_name in all_families():
        (DOCS / "gallery" / f"{family_name}.png").write_bytes(picture(family_name))
