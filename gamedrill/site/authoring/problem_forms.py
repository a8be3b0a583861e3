"""The form for one problem. It is made from what its family declares, so no family needs a page of its own."""

from contextlib import suppress
from dataclasses import dataclass

from gamedrill.site.authoring.guarding import confined
from gamedrill.site.authoring.listing import StatedProblem
from gamedrill.site.authoring.part_ticks import Parts, family_ticks
from gamedrill.site.authoring.previews import Proposal
from gamedrill.site.authoring.setting_fields import Field, Sent, changes_in, fields_of
from gamedrill.site.authoring.splicing import Changes
from generator import settings
from generator.assignment.marking_settings import WHOLE_SUBMISSION, MarkingTable
from generator.assignment.parts import MAX_LINES
from generator.assignment.plugins import load_plugins
from generator.catalogue import family_named, is_built_in
from generator.problems.family import Family
from generator.settings import setting, settings_of
from generator.toml import read_toml
from inputs.errors import InputError


class _Basics(settings.Frozen):
    title: str = setting("", settings.text(300))
    points: int = setting(10, settings.amount, "The points are shared among the parts in proportion to their weights")
    pool: int | None = setting(
        None,
        settings.whole(1, 26),
        "They are drawn from the questions that are ticked",
        label="Questions for each student",
    )
    lines: int | None = setting(
        None,
        settings.whole(0, MAX_LINES),
        "The room that each part gets on a printed sheet. If this is not set, the layout decides",
        label="Lines for each part",
    )


@dataclass(frozen=True)
class ProblemForm:
    basics: list[Field]
    parts: Parts
    options: list[Field]
    marking: list[Field]

    @property
    def fields(self) -> list[Field]:
        return [*self.basics, *self.options, *self.marking]

    def changes(self, sent: Sent) -> Changes:
        return changes_in(self.fields, sent) | self.parts.changes(sent)


def problem_form(file: Proposal, problem: StatedProblem, *, to_show: bool) -> ProblemForm:
    """Make the form for a problem of the file as it is. Only one `to_show` needs trial draws, for its usual parts."""
    own, inherited, table = problem.own, problem.inherited, problem.table
    family, options, usual = _family(file, problem), [], []
    if family:
        idle = settings_of(family.defaults).keys() - {*family.kind.own_options, *own} if "game" in table else ()
        options = fields_of(family.defaults, own, inherited, without=idle, is_drawn=True)
    if family and to_show and "parts" not in table:
        usual = _usual_parts(file, problem.id, family)
    markings = (each.get("marking") for each in (own, inherited, read_toml(file.text)))
    # Lines that are set part by part, or that are a plug-in's option, do not fit the field.
    has_other_lines = isinstance(table.get("lines"), dict) or any(each.name == "lines" for each in options)
    return ProblemForm(
        fields_of(_Basics(), own, inherited, without=["pool"] * ("pool" not in table) + ["lines"] * has_other_lines),
        Parts(problem, family_ticks(family, has_game="game" in table) if family else [], usual),
        options,
        fields_of(MarkingTable(), *markings, under=("marking",), without=WHOLE_SUBMISSION),
    )


def _family(file: Proposal, problem: StatedProblem) -> Family | None:
    if "family" not in problem.table:
        return None
    name, stated = str(problem.table["family"]), read_toml(file.on_disk).get("plugins", [])
    plugins = () if is_built_in(name) else stated if isinstance(stated, list) else [stated]
    with suppress(InputError), confined(file.on_disk, file.course, file.name) as folder:
        paths = (folder / settings.text(1000, empty=False)(each) for each in plugins)
        return family_named(name, load_plugins(paths).families)
    return None


def _usual_parts(file: Proposal, problem: str, family: Family) -> list[str]:
    with suppress(InputError):
        return next((each.family_parts for each in file.read(problem).problems if each.id == problem), [])
    return [each.partition("|")[0] for each in family.default_parts]
