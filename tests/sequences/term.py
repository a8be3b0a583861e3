"""A small class whose students, TAs and instructor act in any order, through the files and pages that they would use."""

import csv
import html
import io
import json
import re
import shutil
import tempfile
from collections import Counter
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from fractions import Fraction
from itertools import cycle
from pathlib import Path
from typing import ClassVar
from unittest.mock import patch

from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

import gamedrill
from gamedrill.site.hand_in.assignment import LiveAssignment
from tests.gamedrill.site.support import visiting
from tests.sequences.model import ESSAY, NUMBER, Attempt, Model
from tests.support import HEAD, Course, write_rows

ON_THE_SITE, BY_FORM = STUDENTS = ("s001", "s002")
PROBLEM = """
[[problem]]
id = "zero"
family = "saddle"
points = {points}
parts = ["maximin"]
game = {{ row_payoffs = [[-3, -1, -2], [-6, 4, -5], [-4, -7, 2]] }}
written = {{ id = "why", prompt = "Why?" }}
"""

students, days, numbers = st.sampled_from(STUDENTS), st.sampled_from([2, 5, 9]), st.integers(0, 5)
answers = st.tuples(st.sampled_from(["-3", "4", "hmm"]), st.sampled_from(["", "Good", "Junk"]))
hand_ins = st.builds(lambda student, given: ("hand_in", student, *given), students, answers)
changes = st.one_of(
    st.tuples(st.just("redraw"), students),
    st.tuples(st.just("extend"), students, days),
    st.tuples(st.just("move_the_deadline"), days),
    st.tuples(st.just("reweight"), st.sampled_from([7, 10, 20])),
    st.tuples(st.just("refused_entry")),
    st.tuples(st.just("download_again")),
)
# What happens after a TA has typed, and before the next run of `grade`.
meanwhile = st.one_of(st.none(), st.none(), hand_ins, changes)


def noon(day):
    return datetime(2026, 3, 1, 12, tzinfo=UTC) + timedelta(days=day)


class Term(RuleBasedStateMachine):
    # How often each status was checked, over all runs.
    checked: ClassVar = Counter()

    def __init__(self):
        super().__init__()
        self.stack = ExitStack()
        self.course = Course(Path(tempfile.mkdtemp()))
        self.stack.callback(shutil.rmtree, self.course.folder)
        self.stack.enter_context(patch.object(LiveAssignment, "clock", lambda _, time=None: time or noon(self.today)))
        self.today, self.notes, self.form, self.refused = 1, 0, [], []

    def teardown(self):
        self.stack.close()

    @initialize(policy=st.sampled_from(["latest", "best"]), first=st.lists(answers, min_size=2, max_size=5))
    def begin(self, policy, first):
        self.model = Model(policy)
        self._build()
        self.site = self.stack.enter_context(visiting(self.course))
        for student, given in zip(cycle(STUDENTS), first):
            self._hand_in(student, *given)

    # Students, the instructor, and the course system.

    @precondition(lambda self: self.today < 18)
    @rule(event=hand_ins)
    def student_acts(self, event):
        self._happen(event)

    @rule(event=changes)
    def instructor_acts(self, event):
        self._happen(event)

    def _happen(self, event):
        if event:
            getattr(self, f"_{event[0]}")(*event[1:])

    def _build(self, **options):
        model = self.model
        extensions = ", ".join(f'{who} = "{noon(day):%F %H:%M}"' for who, day in model.extensions.items())
        rules = (
            f'[marking]\nattempt = "{model.policy}"\n[deadline]\ndue = "{noon(model.due):%F %H:%M}"\n'
            f'timezone = "UTC"\npenalty = "5%"\nextensions = {{ {extensions} }}\n'
        )
        self.course.build(PROBLEM.format(points=model.points), "student_id\ns001\ns002\n", HEAD + rules, **options)

    def _hand_in(self, student, number, essay):
        if self.today >= 18:
            return
        self.today += 1
        attempt = Attempt(student, self.model.sheets.get(student, 0), self.today, number, essay)
        variant = self.course.sheets[student].variant
        if student == BY_FORM:
            self._enter(attempt, variant, number, essay)
        elif attempt[3:] in [each[3:] for each in self.model.attempts_of(student)[-1:]]:
            return
        else:
            assert self.site.hand_in(student, {"2a": number, "2b": essay}).status_code == 303
        self.model.attempts.append(attempt)

    def _enter(self, attempt, variant, number, essay):
        time = f"{noon(self.today):%F %H:%M}"
        self.form.append((attempt, {"Timestamp": time, "id": BY_FORM, "variant": variant, "1a": number, "1b": essay}))

    def _refused_entry(self):
        self.refused.append(f"WRONG{len(self.refused)}X")
        self._enter(None, self.refused[-1], "-3", "")

    def _download_again(self):
        self.form = [*self.form[1:], *self.form[:1]]

    def _redraw(self, student):
        self.model.sheets[student] = self.model.sheets.get(student, 0) + 1
        self._build(redraw=[student])

    def _extend(self, student, day):
        self.model.extensions[student] = day
        self._build()

    def _move_the_deadline(self, day):
        self.model.due = day
        self._build()

    def _reweight(self, points):
        self.model.points = points
        self._build()

    # TAs. Each decision gets a comment of its own, by which it is known again.

    def _decide(self, subject, value, typed_over):
        self.notes += 1
        decisions = self.model.decisions
        decisions.pop(typed_over, None)
        assert subject is None or self.model.decided(subject) is None, "a decision in force was not shown"
        decisions[comment := f"note {self.notes}."] = subject, value
        return comment

    def _ruling(self, student, matter, shown, number):
        """A subject, a value, and the score that gives it. `shown` is an answer, or the source of an attempt."""
        model = self.model
        if matter in (NUMBER, ESSAY):
            return (student, model.sheets.get(student, 0), matter, shown), Fraction(number % 3, 2), None
        if matter == "late":
            return model.lateness_subject(self.by_source[shown]), number % 3, str(number % 3)
        if matter == "attempt":
            chosen = number % len(model.attempts_of(student)) + 1
            return model.choice_subject(student), chosen, str(chosen)
        return None, None, ""

    def _type_into(self, row, number):
        subject, value, score = self._ruling(row["student_id"], row["part"], row["answer"], number)
        score = str(float(value * Fraction(row["out_of"]))) if score is None else score
        if (
            "To confirm your decision" in row.get("reason", "")
            and score
            and Fraction(score) == Fraction(row["score"] or -1)
        ):
            row["check"] = ""
        code = next((each for each in self.refused if each in row.get("reason", "")), None)
        row.update(score=score, comment=self._decide(subject or code, value if subject else code, row.get("comment")))

    def _current_rows(self):
        """Those about work that is there. A mark for a part that a missing student left blank is not modelled."""
        rows = (row for row in self.rows if not row["reason"].startswith("This comment closed a notice"))
        rows = (row for row in rows if "Not applied" not in row["reason"] or row["check"].count("-") == 3)
        return [row for row in rows if not row["part"] or self.model.attempts_of(row["student_id"])]

    def _save(self, event):
        write_rows(self.course.results / "review.csv", self.rows)
        self._happen(event)

    @precondition(lambda self: self._current_rows())
    @rule(index=numbers, number=numbers, event=meanwhile)
    def type_into_a_row(self, index, number, event):
        rows = self._current_rows()
        row = rows[index % len(rows)]
        self._type_into(row, number)
        self._save(event)

    @rule(student=students, matter=st.sampled_from([NUMBER, "late", "late"]), number=numbers, event=meanwhile)
    def add_a_row(self, student, matter, number, event):
        seen = self.results[student]
        if not seen["source"] or (matter == "late" and self.model.policy == "best" and not seen["lateness"]):
            return
        shown = seen["source"] if matter == "late" else seen["parts"][matter]["answer"]
        known = (
            r for r in self._current_rows() if (r["student_id"], r["part"], r["answer"]) == (student, matter, shown)
        )
        if row := next(known, None):
            self._type_into(row, number)
        else:
            out_of = "" if matter == "late" else str(self.model.points / 2)
            self._type_into(row := {"student_id": student, "part": matter, "answer": shown, "out_of": out_of}, number)
            self.rows.append(row | {"answer": ""})
        self._save(event)

    @precondition(lambda self: any(row["comment"] for row in self.rows))
    @rule(index=numbers, event=meanwhile)
    def empty_a_row(self, index, event):
        rows = [row for row in self.rows if row["comment"]]
        row = rows[index % len(rows)]
        del self.model.decisions[row["comment"]]
        row.update(score="", comment="")
        self._save(event)

    @rule(index=numbers, number=numbers, takes_back=st.booleans())
    def decide_on_the_site(self, index, number, takes_back):
        forms = self._site_forms()
        forms = [each for each in forms if each["comment"]] if takes_back else forms
        if not forms or not self.model.attempts_of(ON_THE_SITE):
            return
        form = forms[index % len(forms)]
        shown, typed_over = form.pop("shown"), form["comment"]
        if takes_back:
            del self.model.decisions[typed_over]
            form["comment"] = ""
        else:
            subject, value, score = self._ruling(ON_THE_SITE, form["part"], shown, number)
            form |= {
                "score": score or f"{value * 100}%" if subject else "",
                "comment": self._decide(subject, value, typed_over),
            }
        assert self.site.staff.post(f"/staff/students/{ON_THE_SITE}/decide", data=form).status_code == 303

    def _site_forms(self):
        """Each form that has boxes, with the answer or the attempt that the page shows before it."""
        page, forms = html.unescape(self.site.staff.get(f"/staff/students/{ON_THE_SITE}").text), []
        for before, inside in re.findall(r'(?s)(.*?)<form [^>]*class="decision">(.*?)</form>', page):
            if "Take it back" not in inside:
                form = dict(re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', inside))
                answers = re.findall(r'Answer:</span> <span class="typed">(.*?)<', before)
                sources = re.findall(r"The (site, attempt \d+ of \w+)", before)
                counted = self.results[ON_THE_SITE]["source"]
                shown = answers[-1].replace("(blank)", "") if answers else f"the {sources[-1]}" if sources else counted
                forms.append(form | {"shown": shown, "comment": "".join(re.findall(r"note \d+\.", inside))})
        return forms

    @rule(number=numbers)
    def settle_everything(self, number):
        """However things stand, a TA who answers every open row ends with final totals."""
        for _ in range(8):
            if not self.graded.to_review:
                assert "provisional" not in [each.status for each in self.graded.grades]
                return
            answered = set()
            for row in self.rows[: self.graded.to_review]:
                about = row["student_id"], row["part"], row["answer"]
                if row in self._current_rows() and (about not in answered or not row["part"]):
                    self._type_into(row, number)
                else:
                    self.model.decisions.pop(row["comment"], None)
                    row.update(score="", comment="")
                answered.add(about)
            self._save(None)
            self.all_is_well()
        raise AssertionError(f"Review does not end: {self.rows}")

    # After every step.

    @invariant()
    def all_is_well(self):
        self._grade()
        self._totals_are_right_or_provisional()
        self._files_and_the_site_agree()
        self._nothing_typed_is_gone()
        self._refused_entries_are_open_until_closed()

    def _grade(self):
        course, form = self.course, self.course.inbox / "form.csv"
        if self.form:
            write_rows(form, [row for _, row in self.form])
        sources = [course.out / "site/site.db", *([form] if self.form else [])]
        self.graded = gamedrill.grade(course.out, sources, course.results)
        self.rows = course.table("review.csv")
        students = json.loads((course.results / "results.json").read_text("utf-8"))["students"]
        self.results = {each["student_id"]: each for each in students}
        on_the_site = enumerate(self.model.attempts_of(ON_THE_SITE), 1)
        self.by_source = {f"the site, attempt {number} of {ON_THE_SITE}": each for number, each in on_the_site}
        self.by_source |= {f"{form}, line {line}": each for line, (each, _) in enumerate(self.form, 2)}

    def _totals_are_right_or_provisional(self):
        for grade in self.graded.grades:
            self.checked[grade.status] += 1
            if grade.status != "provisional":
                assert grade.total == self.model.expected(grade.student_id), f"a wrong total: {grade}"

    def _files_and_the_site_agree(self):
        on_the_site = next(csv.DictReader(io.StringIO(self.site.staff.get("/staff/grades.csv").text)))
        assert on_the_site == self.course.table("grades.csv")[0], "the site and the files differ"

    def _nothing_typed_is_gone(self):
        assert sorted(row["comment"] for row in self.rows if row["comment"]) == sorted(self.model.decisions), "lost"

    def _refused_entries_are_open_until_closed(self):
        open_rows = str(self.rows[: self.graded.to_review])
        for code in self.refused:
            assert (code in open_rows) == (self.model.decided(code) is None), "the wrong notice is closed"
