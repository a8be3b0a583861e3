"""A QTI 1.2 package for Canvas. Each pool is a group, from which Canvas draws one question."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from html import escape
from itertools import accumulate, count, pairwise
from typing import NamedTuple
from xml.etree.ElementTree import Element

from gamedrill.lms.blanks import MOST_PLACES, accepted, blank_html
from gamedrill.lms.fields import TICK_ALL, Target, caption, how_to_spell, how_to_type, rounded_up, solution_html, target
from gamedrill.lms.files import document, tag, zipped
from gamedrill.lms.markup import Markup
from gamedrill.lms.quiz import Item, Pool, instructions_of
from gamedrill.lms.sharing import can_be_chosen
from gamedrill.render.view import points_text
from generator.assignment.reading import Assignment
from grader.answers.forms import Field, Form, Menu, Number, Ticks
from inputs.errors import InputError
from inputs.phrasing import listed
from solver.exact import Exact, rounded

MAX_TEXT = 16_384
_LONGEST_TITLE = 250
_MOST_NUMBERS_LISTED = 130
_DENOMINATORS = (1, 6, 12, 20)
_ONE = "response1"
_MENUS, _TYPED = "multiple_dropdowns", "fill_in_multiple_blanks"
_FOLDER = "%24IMS-CC-FILEBASE%24/images"
_QUIZ, _SETTINGS = "imsqti_xmlv1p2", "associatedcontent/imscc_xmlv1p1/learning-application-resource"
_OWN_GAMES = (
    "<p>The game can change from one question to the next. Read each game again, even if it looks familiar.</p>"
)


class _Question(NamedTuple):
    kind: str
    text: str
    fields: tuple[Field, ...]


class Package:
    def __init__(self, assignment: Assignment) -> None:
        self.assignment, self.markup, self.choice_numbers = assignment, Markup(_FOLDER), count(1001)

    def zip(self, pools: Sequence[Pool]) -> bytes:
        quiz, title = self._ident("quiz"), self.assignment.title[:_LONGEST_TITLE]
        # Rounding the running total keeps the sum of the points right.
        totals = [Fraction(0), *(Fraction(rounded(total, 2)) for total in accumulate(pool.points for pool in pools))]
        groups = map(self._group, pools, (rounded(after - before, 2) for before, after in pairwise(totals)))
        assessment = tag("assessment", tag("section", *groups, ident="root_section"), ident=quiz, title=title)
        settings = tag(
            "quiz",
            tag("title", title),
            tag("description", self.markup.prose(instructions_of(self.assignment)) + _OWN_GAMES),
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
        questions = zip(pool.items, _questions(pool, self.markup), strict=True)
        items = [self._item(pool, item, question, points) for item, question in questions]
        return tag(
            "section", ordering, *items, ident=self._ident("group", pool.name), title=pool.title[:_LONGEST_TITLE]
        )

    def _item(self, pool: Pool, item: Item, question: _Question, points: str) -> Element:
        kind, text, fields = question
        if len(text) > MAX_TEXT:
            raise InputError(
                f"part {item.parts[0].number} ({pool.name}) takes {len(text):,} characters of HTML, but Canvas drops "
                f"any question that is longer than {MAX_TEXT:,}. Shorten its story, or make its game smaller."
            )
        responses, conditions = self._answering(question, _stem(item), pool.decimal_places)
        ident = self._ident("item", pool.name, item.code, *map(caption, fields))
        metadata = (
            tag("qtimetadatafield", tag("fieldlabel", label), tag("fieldentry", entry))
            for label, entry in (("question_type", f"{kind}_question"), ("points_possible", points))
        )
        score = tag("decvar", varname="SCORE", vartype="Decimal", minvalue="0", maxvalue="100")
        shown = tag("displayfeedback", feedbacktype="Response", linkrefid="general_fb")
        solutions = (
            (f"<p><strong>{part.number}</strong></p>" if len(item.parts) > 1 else "") + solution_html(part, self.markup)
            for part in item.parts
        )
        feedback = _material("".join(solutions), "text/html")
        return tag(
            "item",
            tag("itemmetadata", tag("qtimetadata", *metadata)),
            tag("presentation", _material(text, "text/html"), *responses),
            tag("resprocessing", tag("outcomes", score), _condition(tag("other"), shown, go_on="Yes"), *conditions),
            tag("itemfeedback", tag("flow_mat", feedback), ident="general_fb"),
            ident=ident,
            title=f"{pool.title[: _LONGEST_TITLE - 20]}, variant {item.code}",
        )

    def _answering(self, question: _Question, stem: str, places: int | None) -> tuple[list[Element], list[Element]]:
        """The question's controls, and its key."""
        match question:
            case ("essay", _, _):
                return [_box()], [_condition(tag("other"), go_on="No")]
            case ("numerical", _, (Number() as number,)):
                keys = dict.fromkeys(target(each, places) for each in (number.key, *rounded_up(number, places)))
                return [_box(fibtype="Decimal")], [_scores(_is_near(key)) for key in keys]
            case ("multiple_answers", _, (Ticks(options, right),)):
                control, idents = self._choices(_ONE, options, "Multiple")
                tests = (_is(idents[each]) if each in right else tag("not", _is(idents[each])) for each in options)
                return [control], [_scores(tag("and", *tests))]
            case ("multiple_choice", _, (Menu(_, options, chosen),)):
                control, idents = self._choices(_ONE, options, "Single")
                return [control], [_scores(_is(idents[chosen]))]
        controls, conditions = [], []
        for position, field in enumerate(question.fields, 1):
            blank = f"{stem}_{position}"
            if question.kind == _MENUS:
                assert isinstance(field, Menu)
                options, chosen = field.options, field.right
            else:  # every choice that a typed blank lists is right
                options = tuple(accepted(field, places))
                chosen = options[0]
            control, idents = self._choices(f"response_{blank}", options, "Single")
            control.insert(0, _material(blank, "text/plain"))
            controls.append(control)
            conditions.append(_scores(_is(idents[chosen], f"response_{blank}"), len(question.fields)))
        return controls, conditions

    def _choices(self, response: str, options: Sequence[str], cardinality: str) -> tuple[Element, dict[str, str]]:
        idents = {option: str(next(self.choice_numbers)) for option in options}
        labels = (tag("response_label", _material(option, "text/plain"), ident=idents[option]) for option in options)
        return tag("response_lid", tag("render_choice", *labels), ident=response, rcardinality=cardinality), idents


def fits(pool: Pool) -> bool:
    """Say whether Canvas takes questions as long as these."""
    return all(len(question.text) <= MAX_TEXT for question in _questions(pool, Markup(_FOLDER)))


def _stem(item: Item) -> str:
    """The start of the blanks' names, which no story's own brackets would hold."""
    return "g" + hashlib.sha256(f"{item.code} {item.parts[0].number}".encode()).hexdigest()[:7]


def _questions(pool: Pool, markup: Markup) -> Iterator[_Question]:
    as_decimals, as_spelled = how_to_type(pool), how_to_spell(pool, MOST_PLACES)
    items = _with_menus(pool.items)
    # One variant's type must not tell it from the others.
    are_menus = all(can_be_chosen(part.fields) for item in items for part in item.parts)
    for item in items:
        first, *others = item.parts
        fields = tuple(field for part in item.parts for field in part.fields)
        numbers = listed([part.number for part in item.parts])
        text = f"<p>{'Parts' if others else 'Part'} {numbers}, variant {item.code}</p>{markup.prose(item.statement)}"
        if alone := _without_blanks(fields, as_decimals):
            yield _Question(alone[0], text + markup.prose(first.prompt) + alone[1], fields)
            continue
        is_typed = not (are_menus if others else can_be_chosen(fields))
        blanks = (f"[{_stem(item)}_{position}]" for position in count(1))
        for part in item.parts:
            text += f"<p><strong>{part.number}</strong> ({points_text(part.points)})</p>" if others else ""
            text += markup.prose(part.prompt) + "".join(
                blank_html(each, next(blanks), is_typed) for each in part.fields
            )
        yield _Question(_TYPED, text + as_spelled, fields) if is_typed else _Question(_MENUS, text, fields)


def _without_blanks(fields: tuple[Field, ...], as_decimals: str) -> tuple[str, str] | None:
    """The type of a question that needs only one control, and the end of its text."""
    match fields:
        case ():
            return "essay", ""
        case (Number() as number,):
            ask = f"<p>Here, give only the number for <strong>{escape(caption(number))}</strong></p>"
            return "numerical", (ask if number.label else "") + as_decimals
        case (Ticks(),):
            return "multiple_answers", f"<p><em>{TICK_ALL}</em></p>"
        case (Menu("", _, _),):
            return "multiple_choice", ""
    return None


def _with_menus(items: Sequence[Item]) -> Sequence[Item]:
    """Where a part that stands alone has several numbers, and they are simple, each is chosen from a menu."""
    several = {item.code: _numbers(item) for item in items if len(item.parts) == 1 and len(_numbers(item)) > 1}
    options = _listed([number.key for numbers in several.values() for number in numbers]) if several else ()

    def with_menus(item: Item) -> Item:
        menus = tuple(Menu(caption(number), options, str(number.key)) for number in several[item.code])
        return item._replace(parts=(item.parts[0]._replace(form=Form(menus)),))

    return [with_menus(item) if options and item.code in several else item for item in items]


def _numbers(item: Item) -> list[Number]:
    return [field for part in item.parts for field in part.fields if isinstance(field, Number)]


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
