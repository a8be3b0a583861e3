"""Assignment + students -> issued set. Games that an earlier build issued are kept."""

import dataclasses
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

from msgspec import Raw
from msgspec.structs import replace

from generator.assignment.reading import Assignment
from generator.issuing.dealing import Dealer
from generator.issuing.editions import with_known_edition, with_new_edition
from generator.issuing.former_states import asked_in, with_former_variant, without_variant
from generator.issuing.outlines import (
    added_parts,
    as_first_issued,
    changes,
    numbering,
    outlines_of,
    unsuited_numbers,
    unsuited_parts,
)
from generator.issuing.revisions import late_fillings, revisions
from generator.issuing.rewording import reworded_choices
from generator.issuing.spares import with_spares, written_with_spares
from generator.issuing.storing import problem_of
from generator.prose.markdown import parse_story, story_warnings
from grader.issued.encoding import encode
from grader.issued.policy import Policy
from grader.issued.sheets import Issued, Outline, Sheet
from grader.parallel import Mapper, in_turn
from grader.roster.directory import Directory
from grader.roster.identity import Claim
from grader.roster.students import Student
from inputs.errors import InputError, at
from inputs.file_names import FileNames
from inputs.phrasing import counted, listed, quoted, some_of


class ChangesGamesError(InputError):
    """A build is refused, since it would change games that are already issued.

    It names the `problems` whose games would change, if nothing else is at fault.
    """

    def __init__(self, reasons: str, problems: Sequence[str] = ()) -> None:
        super().__init__(
            f"this build would change games that are already issued: {reasons}. Undo the change, or build into another "
            "folder. If no student has a sheet yet, add --force."
        )
        self.reasons, self.problems = reasons, problems


@dataclass
class Issuer:
    """With `is_unchanged`, the caller knows that `earlier` was issued from this very assignment."""

    assignment: Assignment
    earlier: Issued | None = None
    force: bool = False
    warnings: list[str] = field(default_factory=list)
    is_unchanged: bool = False

    def issue(
        self,
        students: Sequence[Student],
        *,
        in_versions: bool = False,
        redraw: Collection[str] = (),
        mapper: Mapper = in_turn,
    ) -> Issued:
        if self.earlier and not self.force:
            problems = tuple(as_first_issued(problem, self.earlier.outlines) for problem in self.assignment.problems)
            self.assignment = dataclasses.replace(self.assignment, problems=problems)
        assignment = self.assignment
        self._keep_practice_apart()
        # A story's conditions may have changed while a student was off the roster.
        returning = self._returning(students)
        stale = set() if self.is_unchanged and not returning else self._stale_problems(in_versions, redraw, returning)
        before = self.earlier.outlines if self.earlier else ()
        outlines = outlines_of(assignment.problems, () if self.force else before)
        self._warn_of_surprises(outlines)
        if renumbered := _is_renumbered(before, outlines):
            self.warnings.append(
                "The parts have new numbers, so answers to the old sheets no longer fit. Hand out the new sheets."
            )
        elif added := listed(added_parts(before, outlines)):
            self.warnings.append(
                f"These parts are new, and share their problem's points: {added}. Hand out the new sheets."
            )
        self.warnings += late_fillings(assignment.problems, before)
        sheets = self._sheets(students, in_versions, redraw, stale, renumbered, outlines)
        dealer = Dealer(assignment, sheets, in_versions)
        # A plug-in is loaded in this process alone.
        mapper = in_turn if assignment.uses_plugins else mapper
        dealt = self._dealt(dealer, outlines, mapper)
        settled = self._settled(dealt)
        write = partial(written_with_spares, assignment, outlines, 0 if in_versions else assignment.policy.fresh_tries)
        posed = mapper(write, [sheet for student, sheet in dealt.items() if student not in settled], "Solving games")
        done = {sheet.student.id: with_known_edition(sheet, outlines) for sheet in posed}
        self.warnings += [
            f"Problem {quoted(problem)} has too few different games: {counted(count, 'student')} got the same "
            "game as a classmate. To get more games, widen the options, for example with a larger size or range."
            for problem, count in dealer.repeats.items()
        ]
        if self.earlier and self.earlier.current_sheets and done:
            self.warnings += revisions(assignment, self.earlier.current_sheets, done)
        return Issued(
            id=assignment.id,
            title=assignment.title,
            course=assignment.course,
            seed_digest=assignment.seed_digest,
            in_versions=in_versions,
            practice=assignment.real is not None,
            paper=assignment.style.paper,
            layout=assignment.style.layout,
            cover=assignment.style.has_cover(in_versions=in_versions),
            cells=assignment.style.cells,
            dominated=assignment.style.dominated,
            instructions=parse_story(assignment.instructions),
            policy=assignment.policy if in_versions else _with_roster_ids(assignment.policy, sheets),
            outlines=outlines,
            templates=dict(assignment.templates),
            pictures=dict(assignment.pictures),
            sheets=tuple(done.get(sheet.student.id) or dealt[sheet.student.id] for sheet in sheets),
        )

    def variants_regained(self, students: Sequence[Student]) -> dict[str, str]:
        """Give, by student, the earlier variants that a forced build would bring back. No sheet is written."""
        assert self.earlier and self.force
        outlines, earlier = outlines_of(self.assignment.problems, ()), self.earlier.sheets
        if asked_in(outlines) not in {state.asked for sheet in earlier for state in sheet.former_states}:
            return {}
        renumbered = _is_renumbered(self.earlier.outlines, outlines)
        stale = self._stale_problems(False, (), self._returning(students))
        sheets = self._sheets(students, False, (), stale, renumbered, outlines)
        dealt = self._dealt(Dealer(self.assignment, sheets, in_versions=False), outlines, in_turn)
        former = {variant for sheet in earlier for variant in sheet.former_variants}
        return {student: sheet.variant for student, sheet in dealt.items() if sheet.variant in former}

    def _dealt(self, dealer: Dealer, outlines: Sequence[Outline], mapper: Mapper) -> dict[str, Sheet]:
        """Give each student's sheet with its games and its variant."""
        replaced = {sheet.student.id for sheet in dealer.sheets if not (sheet.variant or sheet.withdrawn)}
        dealt = {sheet.student.id: sheet for sheet in dealer.completed(mapper)}
        for then in self.earlier.sheets if self.earlier else ():
            if (student := then.student.id) in replaced:
                dealt[student] = with_former_variant(self.assignment, outlines, dealt[student], then.former_states)
        return dealt

    def _settled(self, dealt: Mapping[str, Sheet]) -> set[str]:
        """Give the students whose sheets would be written just as they are."""
        earlier = self.earlier.current_sheets if self.earlier and self.is_unchanged else []
        pairs = ((then, dealt[then.student.id]) for then in earlier)
        return {now.student.id for then, now in pairs if (now.variant, now.redraws) == (then.variant, then.redraws)}

    def _keep_practice_apart(self) -> None:
        """Not even `force` mixes them: it would lose the real key, or put real sheets where students can fetch them."""
        is_practice = self.assignment.real is not None
        if self.earlier and self.earlier.practice and not is_practice:
            raise InputError(
                "the folder holds a practice build. Add --practice to build it again, or choose another folder with "
                "--out for the real one."
            )
        if self.earlier and is_practice and not self.earlier.practice:
            raise InputError(
                f"the folder holds the real build of {quoted(self.earlier.id)}, which a practice build would replace. "
                "Choose another folder with --out."
            )

    def _returning(self, students: Sequence[Student]) -> set[str]:
        """Give the ids of the withdrawn sheets whose students are on the roster again."""
        earlier = self.earlier.sheets if self.earlier else ()
        current = {sheet.student.id for sheet in earlier if not sheet.withdrawn}
        withdrawn = Directory([sheet.student for sheet in earlier if sheet.withdrawn])
        others = (student for student in students if student.id not in current)
        return {known.id for student in others if (known := withdrawn.only(student.claims))}

    def _stale_problems(self, in_versions: bool, redraw: Collection[str], returning: Collection[str]) -> set[str]:
        """The problems whose issued games no longer fit the assignment, which only `force` allows."""
        assignment, earlier = self.assignment, self.earlier
        if earlier is None:
            return set()
        outlines = {outline.id: outline for outline in earlier.outlines}
        directory = Directory([sheet.student for sheet in earlier.sheets])
        redrawn = {student.id for text in redraw if (student := directory.only([Claim("id", text)]))}
        absent = {sheet.student.id for sheet in earlier.sheets if sheet.withdrawn}.difference(returning)
        sheets = [replace(sheet, withdrawn=sheet.student.id in absent) for sheet in with_spares(earlier.sheets)]
        differences = {
            p.id: changes(p, outlines[p.id])
            or unsuited_parts(p, outlines[p.id], sheets)
            or unsuited_numbers(p, sheets, redrawn)
            for p in assignment.problems
            if p.id in outlines
        }
        stale = {problem for problem, found in differences.items() if found}
        reasons = [f"in problem {quoted(problem)}, {listed(found)}" for problem, found in differences.items() if found]
        ids = {problem.id for problem in assignment.problems}
        gone, new = [o.id for o in earlier.current_outlines if o.id not in ids], sorted(ids - outlines.keys())
        for problem in (each for each in new if any(each in sheet.spent_ids for sheet in earlier.sheets)):
            raise InputError(
                f"problem {quoted(problem)}: id: students' work may hold answers to an earlier problem with this id. "
                "Give the new problem another id."
            )
        of_problems = list(reasons)
        if new and (unexplained := [each for each in gone if each not in assignment.replaced]):
            reasons.append(f"problem {quoted(unexplained[0])} has been renamed or replaced by {quoted(new[0])}")
        elif gone:
            self.warnings.append(f"These were taken out, and are no longer marked: {listed(map(quoted, gone))}.")
        if earlier.id != assignment.id or earlier.in_versions != in_versions:
            made_for = "in versions" if earlier.in_versions else "for a roster"
            reasons, self.earlier = [f"the folder holds the assignment {quoted(earlier.id)}, built {made_for}"], None
        elif earlier.seed_digest != assignment.seed_digest:
            reasons, stale = ["the seed has changed"], set(outlines)
        if reasons and not self.force:
            raise ChangesGamesError("; ".join(reasons), sorted(stale) if reasons == of_problems else ())
        self.warnings += [f"Games were drawn again, because {reason}. Hand out the new sheets." for reason in reasons]
        return stale

    def _warn_of_surprises(self, outlines: Sequence[Outline]) -> None:
        if numbering(outlines) != numbering(outlines_of(self.assignment.problems, ())):
            self.warnings.append(
                "Problems and parts keep the numbers that they were issued with, and new ones come last. "
                "If no student has a sheet yet, add --force to number them again from the start."
            )
        self.warnings += [warning for text in self.assignment.prose for warning in story_warnings(text)]
        self.warnings += [
            f"Problem {quoted(problem.id)}: the game's labels are numbers, or could be misread in an answer, so its "
            "strategies are relabelled R1, R2, ... and C1, C2, ..., or a tree's actions A, B, ... The sheet says what "
            "each stands for."
            for problem in self.assignment.problems
            if any(own.renamed for own in problem.own_games) or problem.is_relabelled
        ]
        if self.assignment.real and (fixed := [quoted(p.id) for p in self.assignment.problems if p.is_given]):
            self.warnings.append(
                f"The practice sheets give away {listed(fixed)}: a game or a question of your own is the same "
                "as in the real build. Change it or take it out, if the real one has to stay secret."
            )

    def _sheets(
        self,
        students: Sequence[Student],
        in_versions: bool,
        redraw: Collection[str],
        stale: set[str],
        renumbered: bool,
        outlines: Sequence[Outline],
    ) -> list[Sheet]:
        """A sheet for everyone, holding the games that stay. One that needs a new code has none."""
        sheets = self._enrolled(students)
        directory = Directory([sheet.student for sheet in sheets if not sheet.withdrawn])
        with at("--redraw"):
            redrawn = {directory.require(text).id for text in redraw}
        if redrawn:
            self.warnings.append(f"New games were drawn for {some_of(sorted(redrawn))}. Hand out the new sheets.")
        wanted = {outline.id for outline in outlines} - stale
        result = []
        for sheet in sheets:
            again = sheet.student.id in redrawn
            kept = {} if again else self._kept(sheet, wanted)
            sheet_changed = sheet.variant and (again or renumbered or (stale and stale & sheet.problems.keys()))
            if sheet_changed and in_versions:
                sheet = with_new_edition(sheet, self.earlier.outlines if self.earlier else ())
            elif sheet_changed:
                sheet = without_variant(sheet, self.earlier.outlines if self.earlier else ())
            spares = () if sheet_changed else tuple(replace(s, games=self._kept(s, wanted)) for s in sheet.spares)
            result.append(replace(sheet, games=kept, redraws=sheet.redraws + again, spares=spares))
        return result

    def _kept(self, sheet: Sheet, wanted: Collection[str]) -> dict[str, Raw]:
        """Give what a sheet drew for the problems that stay, with its choices in today's words."""
        kept = {name: game for name, game in sheet.games.items() if problem_of(name) in wanted}
        for problem in (each for each in self.assignment.problems if each.id in wanted):
            orders = reworded_choices(problem, sheet)
            kept |= {name: Raw(encode(order)) for name, order in orders.items()}
            if self.force:  # the questions that were taken out are now forgotten
                kept = {n: g for n, g in kept.items() if n in orders or not n.startswith(f"{problem.id} choices ")}
        return kept

    def _enrolled(self, students: Sequence[Student]) -> list[Sheet]:
        """A student keeps her sheet and her id, also when a new roster spells the id in another way."""
        earlier = {sheet.student.id: sheet for sheet in self.earlier.sheets} if self.earlier else {}
        listed_now = {student.id for student in students}
        unclaimed = Directory([sheet.student for sheet in earlier.values() if sheet.student.id not in listed_now])
        files = FileNames(sheet.file for sheet in earlier.values())
        sheets = {}
        for student in sorted(students, key=lambda student: student.id):
            known = student if student.id in earlier else unclaimed.only(student.claims)
            if known and (sheet := earlier.pop(known.id, None)):
                if known.id != student.id:
                    self.warnings.append(
                        f"{quoted(student.id)} is taken to be {quoted(known.id)} of the earlier build."
                    )
                sheets[student.id] = replace(sheet, student=sheet.student.updated_from(student), withdrawn=False)
            else:
                sheets[student.id] = Sheet(student, files.new(student.id), "")
        if gone := [quoted(sheet.student.id) for sheet in earlier.values() if not sheet.withdrawn]:
            self.warnings.append(
                f"These students are no longer on the roster: {some_of(gone)}. Their games are kept, in case they "
                "return."
            )
        return [sheets[student.id] for student in students] + [replace(s, withdrawn=True) for s in earlier.values()]


def _is_renumbered(before: Sequence[Outline], outlines: Sequence[Outline]) -> bool:
    return any(numbering(outlines).get(n, part) != part for n, part in numbering(before).items())


def _with_roster_ids(policy: Policy, sheets: Sequence[Sheet]) -> Policy:
    directory = Directory([sheet.student for sheet in sheets])
    with at("deadline: extensions"):
        extensions = {directory.require(text).id: due for text, due in policy.deadline.extensions.items()}
    return replace(policy, deadline=replace(policy.deadline, extensions=extensions))
