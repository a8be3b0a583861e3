"""A QTI 1.2 package for Canvas. A question there has one type of field, so each part is a group of its own."""

import hashlib
from collections.abc import Iterable, Sequence
from fractions import Fraction
from html import escape
from itertools import accumulate, count, pairwise
from xml.etree.ElementTree import Element

from gamedrill.lms.fields import TICK_ALL, Target, caption, how_to_type, rounded_up, solution_html, target
from gamedrill.lms.files import document, tag, zipped
from gamedrill.lms.markup import Markup
from gamedrill.lms.quiz import Item, Pool
from generator.assignment.reading import Assignment
from generator.prose.markdown import parse
from grader.answers.forms import Field, Menu, Number, Ticks
from inputs.errors import InputError
from solver.exact import Exact, rounded

MAX_TEXT = 16_384
_LONGEST_TITLE = 250
_MOST_NUMBERS_LISTED = 130
_DENOMINATORS = (1, 6, 12, 20)
_ONE = "response1"
_QUIZ, _SETTINGS = "imsqti_xmlv1p2", "associatedcontent/imscc_xmlv1p1/learning-application-resource"
_OWN_GAMES = "<p>The game can change from one question to the next. Read each afresh, even where it looks familiar.</p>"


class Package:
    def __init__(self, assignment: Assignment, warnings: list[str]) -> None:
        self.assignment, self.warnings = assignment, warnings
        self.markup, self.choice_numbers = Markup("%24IMS-CC-FILEBASE%24/images"), count(1001)

    def zip(self, pools: Sequence[Pool]) -> bytes:
        quiz, title = self._ident("quiz"), self.assignment.title[:_LONGEST_TITLE]
        # Rounding the running total keeps the sum of the points right.
        totals = [Fraction(0), *(Fraction(rounded(total, 2)) for total in accumulate(pool.points for pool in pools))]
        groups = map(self._group, pools, (rounded(after - before, 2) for before, after in pairwise(totals)))
        assessment = tag("assessment", tag("section", *groups, ident="root_section"), ident=quiz, title=title)
        settings = tag(
            "quiz",
            tag("title", title),
            tag("description", self.markup.prose(parse(self.assignment.instructions)) + _OWN_GAMES),
            tag("quiz_type", "assignment"),
            tag("points_possible", rounded(totals[-1], 2)),
            tag("allowed_attempts", "1"),
            tag("shuffle_answers", "false"),
            tag("hide_results", "always"),
            identifier=quiz,
            xmlns="http://canvas.instructure.com/xsd/cccv1p0",
        )
        pictures = {f"images/{name}": picture for name, picture in self.markup.pictures.items()}
        questions = tag("questestinterop", assessment, xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2")
        files = {
            "imsmanifest.xml": self._manifest(quiz, pictures),
            f"{quiz}/{quiz}.xml": questions,
            f"{quiz}/assessment_meta.xml": settings,
        }
        return zipped({name: document(root) for name, root in files.items()} | pictures)

    def _ident(self, *names: str) -> str:
        return "g" + hashlib.sha256("\n".join((self.assignment.id, *names)).encode()).hexdigest()[:24]

    def _manifest(self, quiz: str, pictures: Iterable[str]) -> Element:
        def resource(file: str, *dependencies: Element, **attributes: str) -> Element:
            return tag("resource", tag("file", href=file), *dependencies, **attributes)

        settings, meta = f"{quiz}/assessment_meta.xml", f"{quiz}meta"
        resources = [
            resource(f"{quiz}/{quiz}.xml", tag("dependency", identifierref=meta), identifier=quiz, type=_QUIZ),
            resource(settings, identifier=meta, href=settings, type=_SETTINGS),
            *(resource(name, identifier=self._ident(name), type="webcontent", href=name) for name in pictures),
        ]
        return tag(
            "manifest",
            tag("metadata", tag("schema", "IMS Content"), tag("schemaversion", "1.1.3")),
            tag("organizations"),
            tag("resources", *resources),
            identifier=self._ident("manifest"),
            xmlns="http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1",
        )

    def _group(self, pool: Pool, points: str) -> Element:
        worth = tag("selection_extension", tag("points_per_item", points))
        ordering = tag("selection_ordering", tag("selection", tag("selection_number", "1"), worth))
        typing = how_to_type(pool)
        items = [self._item(pool, item, fields, points, typing) for item, fields in self._with_fields(pool)]
        return tag(
            "section", ordering, *items, ident=self._ident("group", pool.name), title=pool.title[:_LONGEST_TITLE]
        )

    def _with_fields(self, pool: Pool) -> list[tuple[Item, tuple[Field, ...]]]:
        """A question has room for one typed number. Several become menus if they are simple, or else take turns."""
        asked = [(item, item.parts[0].fields) for item in pool.items]
        several = {item.code: found for item, fields in asked if len(found := _numbers(fields)) > 1}
        if not several:
            return asked
        if options := _listed([number.key for numbers in several.values() for number in numbers]):
            menus = {code: tuple(Menu(caption(n), options, str(n.key)) for n in each) for code, each in several.items()}
            return [(item, menus.get(item.code, fields)) for item, fields in asked]
        self.warnings.append(
            f"Part {pool.items[0].parts[0].number} ({pool.name}) is recast. A Canvas question has one box, and these "
            "numbers are too varied for menus, so each student is asked for just one of them."
        )
        turns: list[tuple[Item, tuple[Field, ...]]] = []
        for turn in range(max(len(asked), *map(len, several.values()))):
            item, fields = asked[turn % len(asked)]
            telling = [number for number in several.get(item.code, ()) if number.key] or fields
            turns.append((item, (telling[turn % len(telling)],) if item.code in several else fields))
        return list(dict.fromkeys(turns))

    def _item(self, pool: Pool, item: Item, fields: tuple[Field, ...], points: str, typing: str) -> Element:
        (part,), ident = item.parts, self._ident("item", pool.name, item.code, *map(caption, fields))
        kind, ask, responses, conditions = self._answering(fields, ident[:8], pool.decimal_places)
        ask += typing * (kind == "numerical")
        text = f"<p>Part {part.number}, variant {item.code}</p>{self.markup.prose(item.statement + part.prompt)}{ask}"
        if len(text) > MAX_TEXT:
            raise InputError(
                f"part {part.number} ({pool.name}) takes {len(text):,} characters of HTML, and Canvas drops a question "
                f"of more than {MAX_TEXT:,}. Shorten its story, or make its game smaller."
            )
        metadata = (
            tag("qtimetadatafield", tag("fieldlabel", label), tag("fieldentry", entry))
            for label, entry in (("question_type", f"{kind}_question"), ("points_possible", points))
        )
        score = tag("decvar", varname="SCORE", vartype="Decimal", minvalue="0", maxvalue="100")
        shown = tag("displayfeedback", feedbacktype="Response", linkrefid="general_fb")
        feedback = _material(solution_html(part, fields, self.markup), "text/html")
        return tag(
            "item",
            tag("itemmetadata", tag("qtimetadata", *metadata)),
            tag("presentation", _material(text, "text/html"), *responses),
            tag("resprocessing", tag("outcomes", score), _condition(tag("other"), shown, go_on="Yes"), *conditions),
            tag("itemfeedback", tag("flow_mat", feedback), ident="general_fb"),
            ident=ident,
            title=f"{pool.title[: _LONGEST_TITLE - 20]}, variant {item.code}",
        )

    def _answering(
        self, fields: tuple[Field, ...], stem: str, places: int | None
    ) -> tuple[str, str, list[Element], list[Element]]:
        """The question's type, the end of its text, its controls, and its key."""
        match fields:
            case ():
                return "essay", "", [_box()], [_condition(tag("other"), go_on="No")]
            case (Number() as number,):
                keys = dict.fromkeys(target(each, places) for each in (number.key, *rounded_up(number, places)))
                ask = f"<p>Here, give only the number for <strong>{escape(caption(number))}</strong></p>"
                conditions = [_scores(_is_near(key)) for key in keys]
                return "numerical", ask if number.label else "", [_box(fibtype="Decimal")], conditions
            case (Ticks(options, right),):
                control, idents = self._choices(_ONE, options, "Multiple")
                tests = (_is(idents[each]) if each in right else tag("not", _is(idents[each])) for each in options)
                return "multiple_answers", f"<p><em>{TICK_ALL}</em></p>", [control], [_scores(tag("and", *tests))]
            case (Menu("", options, chosen),):
                control, idents = self._choices(_ONE, options, "Single")
                return "multiple_choice", "", [control], [_scores(_is(idents[chosen]))]
        ask, controls, conditions = "", [], []
        for position, menu in enumerate((field for field in fields if isinstance(field, Menu)), 1):
            blank = f"{stem}_{position}"  # a name that no story's own brackets would hold
            control, idents = self._choices(f"response_{blank}", menu.options, "Single")
            control.insert(0, _material(blank, "text/plain"))
            ask += f"<p>{escape(menu.label)}: [{blank}]</p>"
            controls.append(control)
            conditions.append(_scores(_is(idents[menu.right], f"response_{blank}"), len(fields)))
        return "multiple_dropdowns", ask, controls, conditions

    def _choices(self, response: str, options: Sequence[str], cardinality: str) -> tuple[Element, dict[str, str]]:
        idents = {option: str(next(self.choice_numbers)) for option in options}
        labels = (tag("response_label", _material(option, "text/plain"), ident=idents[option]) for option in options)
        return tag("response_lid", tag("render_choice", *labels), ident=response, rcardinality=cardinality), idents


def _numbers(fields: Sequence[Field]) -> list[Number]:
    return [field for field in fields if isinstance(field, Number)]


def _listed(keys: Sequence[Exact]) -> tuple[str, ...]:
    """Every number as simple as the keys, between round ends that tell nothing. None, if those are too many."""
    low = 0 if min(keys) >= 0 else min(keys) // 10 * 10
    finest = next((bound for bound in _DENOMINATORS if all(key.denominator <= bound for key in keys)), None)
    high = 1 if finest != 1 and low == 0 and max(keys) <= 1 else max(keys) // 10 * 10 + 10
    if finest is None or high - low > _MOST_NUMBERS_LISTED:
        return ()
    values = {Fraction(top, below) for below in range(1, finest + 1) for top in range(low * below, high * below + 1)}
    return tuple(map(str, sorted(values))) if len(values) <= _MOST_NUMBERS_LISTED else ()


def _material(text: str, kind: str) -> Element:
    return tag("material", tag("mattext", text, texttype=kind))


def _box(**kind: str) -> Element:
    box = tag("render_fib", tag("response_label", ident="answer1"), **kind)
    return tag("response_str", box, ident=_ONE, rcardinality="Single")


def _is(value: str, response: str = _ONE) -> Element:
    return tag("varequal", value, respident=response)


def _is_near(key: Target) -> Element:
    within = tag("and", tag("vargte", key.low, respident=_ONE), tag("varlte", key.high, respident=_ONE))
    return tag("or", _is(key.value), within)


def _scores(test: Element, one_of: int | None = None) -> Element:
    """Full marks, or the share of one blank among several."""
    score = tag("setvar", rounded(Fraction(100, one_of or 1), 2), action="Add" if one_of else "Set", varname="SCORE")
    return _condition(test, score, go_on="" if one_of else "No")


def _condition(test: Element, *effects: Element, go_on: str) -> Element:
    return tag("respcondition", tag("conditionvar", test), *effects, **({"continue": go_on} if go_on else {}))
