"""The units and the scale that a story counts in, and what they mean for each part of its problem."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from msgspec.structs import replace

from generator import settings
from grader.answers.fillings import Grid, Lettered
from grader.answers.vector import Payoffs
from grader.judges import AnyQuestion
from grader.judges.general import Value
from grader.judges.mixes import EquilibriumValue
from grader.judges.numbers import Margin, SecurityLevel
from grader.judges.written import Essay
from grader.reading import cues
from grader.reading.tokens import Tag
from grader.reading.units import CURRENCIES, PERCENT, SCALES, Units
from grader.reading.vocabulary import GLOSSARY, NUMBER_WORDS, VOCABULARY, stems_of
from solver.exact import Exact

_SCALE = f"({'|'.join(SCALES)})"
# A word that follows a number, a letter in maths or "how many" is likely to be a unit.
_UNIT = re.compile(
    rf"(?:>>\$?|\d|\$[a-z]\$|\bhow many|\bin(?= {_SCALE}s)) ?"
    r"(?P<first>[a-z]{3,})(?: (?:of )?(?P<second>[a-z]{3,}))?"
)
_NO_UNITS = """
    hundred dozen trillion percent percentage cent penny pence third quarter fifth tenth square time
    minus negative plus less more fewer higher lower loss lost debt deficit
"""
_TIMES = ("minute", "hour", "day", "week", "month", "year")
_DECLARES_MONEY = re.compile(rf"\bin \$?{_SCALE}s(?: of (?:{CURRENCIES})\b|\b(?! of\b))")
_ASKING = re.compile(r"\?|^(?:find|give|compute|calculate|work out|state|write|answer|express)\b")
_ASKS_IN_A_SCALE = re.compile(rf"\b(?:in|how many) [$£€]? ?{_SCALE}|\([$£€]? ?{_SCALE}s?\b")
_ASKS_FOR_PERCENT = re.compile(
    r"\b(?:what|which|in|as a|how many|(?:is|find|give) (?:the|her|his|its)) (?:per ?cent|%)|\(%\)"
)
_ASKS_FOR_A_COUNT = re.compile(rf"\bhow many\b|\bin (?:{CURRENCIES})\b")
_ASKS_FOR_THINGS = re.compile(rf"\bhow many (?!{_SCALE})")
_SPEAKS_OF_CHANCE = re.compile(r"\b(?:probabilit|chance|fraction|proportion|what share)")


def read_units(value: object) -> list[str]:
    """Read the setting `units`."""
    texts = map(settings.text(200), value if isinstance(value, list) else [value])
    return [word for text in texts for word in re.findall(r"[^\W\d_]+|%", text.casefold().replace("per cent", "%"))]


def question_units(story: str, prompt: str, own: Sequence[str], letter: str = "") -> Units:
    """Give the units of an instructor's question. `own` are the words of its setting, and a range has a `letter`."""
    story, prompt, setting = _flat(story), _flat(prompt), " ".join(own)
    sentences = re.split(r"(?<=[.?!]) ", prompt)
    asked = " ".join(filter(_ASKING.search, sentences)) or sentences[-1]
    wording = f"{story} {prompt}"
    words = [*_all_forms(own), *_in_one_time(_likely_units(wording), f"{setting} {asked}")]
    units = Units(_apart_from_scales(words), mentioned=_scales_in(f"{wording} {setting}"))
    stated = re.findall(_SCALE, setting) or _scales_asked(asked, prompt, letter)
    if stated:
        return replace(units, scale=_only_scale(stated), is_stated=True)
    if re.search("%|percent", setting) or _ASKS_FOR_PERCENT.search(asked):
        return replace(units, scale=PERCENT, is_stated=True)
    if _ASKS_FOR_A_COUNT.search(asked) and not _ASKS_IN_A_SCALE.search(asked):
        return replace(units, scale=1, is_stated=True)
    if _SPEAKS_OF_CHANCE.search(asked) or _ASKS_IN_A_SCALE.search(asked):
        return units
    return replace(units, scale=(scale := _story_units(story).scale), is_for_money=bool(scale))


def _scales_asked(asked: str, prompt: str, letter: str) -> list[str]:
    """In "How many leave if the pay, in thousands, is 36?" the scale is that of something else."""
    if letter and (scales := re.findall(rf"\${re.escape(letter.casefold())}\$ {_SCALE}", prompt)):
        return scales
    if any(pattern.search(asked) for pattern in (_ASKS_FOR_THINGS, _ASKS_FOR_PERCENT, _SPEAKS_OF_CHANCE)):
        return []
    return ["".join(groups) for groups in _ASKS_IN_A_SCALE.findall(asked)]


def in_story_units(question: AnyQuestion, story: str) -> AnyQuestion:
    """Give the story's units to a part of the family, if its answer is made of amounts."""
    if not story or isinstance(question, Essay) or not question.answer_type.has_amounts:
        return question
    units = _story_units(_flat(story))
    is_payoff = isinstance(question, Margin | SecurityLevel | EquilibriumValue)
    if is_payoff or isinstance(question.answer_type, Grid | Lettered | Payoffs):
        return replace(question, units=units)
    if isinstance(question, Value):  # it could as well be a count or a probability
        return replace(question, units=replace(units, scale=0))
    return replace(question, units=replace(units, is_for_money=bool(units.scale)))


def with_currency(question: AnyQuestion, currency: str) -> AnyQuestion:
    """Let all the words of a currency such as "Swiss francs" follow an amount. The wording gives only the first."""
    if isinstance(question, Essay) or not question.answer_type.has_amounts or " " not in currency:
        return question
    words = dict.fromkeys((*question.units.words, *_all_forms(currency.casefold().split())))
    return replace(question, units=replace(question.units, words=tuple(words)))


@lru_cache(maxsize=64)
def _story_units(story: str) -> Units:
    """Its scale is the one that it says its money is in. It cannot add to a family's own measures, such as minutes."""
    words = [word for word in _in_one_time(_likely_units(story)) if not word.startswith(cues.MEASURES + cues.SIDES)]
    return Units(_apart_from_scales(words), _only_scale(_DECLARES_MONEY.findall(story)), mentioned=_scales_in(story))


def _flat(text: str) -> str:
    return " ".join(text.casefold().split())


def _only_scale(words: Sequence[str]) -> int:
    return SCALES[words[0]] if len(set(words)) == 1 else 0


def _scales_in(text: str) -> tuple[Exact, ...]:
    scales: list[Exact] = [scale for word, scale in SCALES.items() if word in text]
    return (*scales, PERCENT) if re.search("%|per ?cent", re.sub("<<.*?>>", "", text)) else tuple(scales)


def _apart_from_scales(words: Iterable[str]) -> tuple[str, ...]:
    return tuple(word for word in dict.fromkeys(words) if not word.startswith((*SCALES, "%", "percent")))


def _all_forms(words: Iterable[str]) -> list[str]:
    """Give units in the singular and the plural."""
    return [form for w in words for form in ([w.removesuffix("s"), w.removesuffix("s") + "s"] if len(w) > 2 else [w])]


def _in_one_time(words: Sequence[str], asked: str = "") -> list[str]:
    """Where a text counts both hours and minutes, say, keep just the one that is `asked` for."""
    times = {word for word in words if word in _TIMES}
    wanted = {time for time in times if len(times) == 1 or time in asked}
    return [word for word in words if word.removesuffix("s") not in times - (wanted if len(wanted) == 1 else set())]


def _likely_units(text: str) -> list[str]:
    """Give the words that follow numbers in a text, apart from any that could change what an answer means."""
    pairs = [(match["first"], match["second"] or "") for match in _UNIT.finditer(text)]
    words = [word for pair in pairs for word in pair[: 2 if pair[0].removesuffix("s") in SCALES else 1]]
    return _all_forms(filter(_is_harmless, words))


def _is_harmless(word: str) -> bool:
    return bool(word) and not any(
        stem in VOCABULARY or stem in (*NUMBER_WORDS, *_NO_UNITS.split()) or GLOSSARY.get(stem) is Tag.COMMON
        for stem in stems_of(word)
    )
