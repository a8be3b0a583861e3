"""Tables of settings as dataclasses. Each field carries its own parser and a line of help."""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import Field, dataclass, field, fields, replace
from fractions import Fraction
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeVar, cast, dataclass_transform

from inputs.errors import InputError, at, unknown
from inputs.phrasing import listed, quoted
from solver.exact import Exact, exact, simplest

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

T = TypeVar("T")
Table = TypeVar("Table", bound="DataclassInstance")
Parser = Callable[[object], T]

MAX_PROSE = 20_000
SIZES = range(2, 11)
LARGEST_PAYOFF = 10**6


@dataclass_transform(frozen_default=True)
@dataclass(frozen=True)
class Frozen:
    """Makes each subclass a frozen dataclass."""

    def __init_subclass__(cls) -> None:
        dataclass(frozen=True)(cls)


class Settings(Frozen):
    """The options of a family, each declared with `setting`."""

    def check(self) -> None:
        """Raise InputError if no game can meet these options."""

    @property
    def is_fixed(self) -> bool:
        """Whether the options fix the whole game. Then all students share it, and `check` stands in for `fits`."""
        return any(getattr(self, each.name) is not None for each in fields(self) if "is_game" in each.metadata)


class Kind(NamedTuple):
    """What a parser takes, so that a form can ask for it. `hint` says in a few words what to type."""

    name: Literal["other", "flag", "choice", "whole", "share", "text", "prose", "labels", "moment", "table"] = "other"
    hint: str = ""
    choices: tuple[str, ...] = ()


def of_kind(kind: Kind) -> Callable[[Parser[T]], Parser[T]]:
    """Mark a parser with its kind. One that has none is asked for as a line of text."""

    def marked(parse: Parser[T]) -> Parser[T]:
        vars(parse)["kind"] = kind
        return parse

    return marked


def kind_of(parse: Parser[object]) -> Kind:
    return getattr(parse, "kind", Kind())


def setting(
    default: object, parse: Parser[object], about: str = "", *, label: str = "", words: Mapping[str, str] | None = None
) -> Any:
    """On a form, `label` stands in place of the setting's name, and `words` in place of its choices."""
    return field(default=default, metadata={"parse": parse, "about": about, "label": label, "words": words or {}})


def game_setting(parse: Parser[object], about: str) -> Any:
    """Declare an option in which an instructor may write her own game, in place of a drawn one."""
    return field(default=None, metadata={"parse": parse, "about": about, "is_game": True})


def settings_of(table: "DataclassInstance") -> dict[str, Field[Any]]:
    return {each.name: each for each in fields(table)}


def parsed(base: "DataclassInstance", name: str, value: object, what: str = "setting") -> Any:
    known = settings_of(base)
    if name not in known:
        raise unknown(what, name, known)
    with at(name):
        return known[name].metadata["parse"](value)


def updated(base: Table, values: object) -> Table:
    """`base` with the settings in the TOML table `values`."""
    return replace(base, **{name: parsed(base, name, value) for name, value in table(values).items()})


def check_suited(values: "DataclassInstance", choice: str, takes: Mapping[str, Collection[str]]) -> None:
    """Refuse a setting that only other values of `choice` take. `takes` lists the settings of each such value."""
    for name in settings_of(values):
        takers = [value for value, names in takes.items() if name in names]
        if takers and getattr(values, name) is not None and getattr(values, choice) not in takers:
            needed = listed(map(quoted, takers), "or")
            raise InputError(f"{name}: this setting needs {choice} = {needed}. Set that, or remove {name}.")


def table(value: object) -> Mapping[str, object]:
    if not isinstance(value, Mapping):
        raise InputError(f"{quoted(value)} should be a table of settings, each written as name = value.")
    return value


def whole(low: int, high: int) -> Parser[int]:
    @of_kind(Kind("whole", f"A whole number from {low:,}" + (f" to {high:,}" if high < 10**5 else " up")))
    def parse(value: object) -> int:
        if not re.fullmatch(r" *-?[0-9]{1,9} *", str(value)) or not low <= int(str(value)) <= high:
            raise InputError(f"{quoted(value)} is not valid. Write a whole number from {low} to {high}.")
        return int(str(value))

    return parse


@of_kind(Kind("flag", choices=("true", "false")))
def flag(value: object) -> bool:
    spelling = str(value).strip().lower()
    if spelling not in ("true", "yes", "false", "no"):
        raise InputError(f"{quoted(value)} is not valid. Write true or false.")
    return spelling in ("true", "yes")


def text(longest: int, *, empty: bool = True) -> Parser[str]:
    @of_kind(Kind("text"))
    def parse(value: object) -> str:
        if type(value) not in (str, int) or not (empty or str(value).strip()):
            raise InputError(f'{quoted(value)} is not valid. Write some text in quotes, "like this".')
        if len(str(value)) > longest:
            raise InputError(f"it is longer than {longest:,} characters. Shorten it.")
        return str(value).strip()

    return parse


@of_kind(Kind("prose"))
def prose(value: object) -> str:
    """In double quotes, TOML turns the start of \\frac, \\beta, \\times and \\neq into control characters."""
    source = text(MAX_PROSE)(value)
    if re.search(r"[\b\f\r]|\$[^$\n]{0,500}(?:\t(?:imes|heta|ext|au|o|ilde|frac)|\n(?:eq?|u|otin|eg))\b", source):
        raise InputError(
            "a backslash was lost, because it has a special meaning between double quotes. Put text with maths in "
            "single quotes, as in 'Let $p \\le \\frac{1}{2}$.'"
        )
    return source


def one_of(*choices: str) -> Parser[Any]:
    @of_kind(Kind("choice", choices=choices))
    def parse(value: object) -> str:
        spelling = str(value).strip().lower()
        if spelling not in choices:
            raise InputError(f"{quoted(value)} is not valid. Write {listed(map(quoted, choices), 'or')}.")
        return spelling

    return parse


def name(value: object) -> str:
    """An id that can stand in a column heading and before the colon in an answer file."""
    if type(value) not in (str, int) or not re.fullmatch(r"\w[\w-]{0,39}", str(value)):
        raise InputError(f'{quoted(value)} is not valid. Use up to 40 letters, digits, "-" and "_", with no spaces.')
    return str(value)


def names(value: object) -> tuple[str, ...]:
    items = (
        value if isinstance(value, list) else re.split(r"[,\s]+", value.strip()) if isinstance(value, str) else [value]
    )
    found = tuple(map(name, items))
    if len(set(found)) < len(found):
        raise InputError("a name is given twice. Keep one.")
    return found


def amount(value: object) -> Exact:
    number = exact(value)
    if not 0 <= number <= 10**6:
        raise InputError(f"{quoted(value)} is not valid. Write a number from 0 to 1000000.")
    return number


@of_kind(Kind("share", "A share, such as 25%"))
def share(value: object) -> Exact:
    percent = isinstance(value, str) and value.strip().endswith("%")
    number = simplest(Fraction(exact(str(value).strip()[:-1]), 100)) if percent else exact(value)
    if not 0 <= number <= 1:
        raise InputError(f'{quoted(value)} is not valid. Write a share from 0 to 1, such as 0.5 or "50%".')
    return number


class Size(NamedTuple):
    rows: int
    cols: int

    def __str__(self) -> str:
        return f"{self.rows}x{self.cols}"


def size(value: object) -> Size:
    match = re.fullmatch(r" *([0-9]{1,9}) *(?:(?:x|×|by) *([0-9]{1,9}) *)?", str(value).lower())
    if not match or not all(int(side or match[1]) in SIZES for side in match.groups()):
        raise InputError(f'{quoted(value)} is not valid. Write rows x columns, from "2x2" to "10x10".')
    return Size(int(match[1]), int(match[2] or match[1]))


class Range(NamedTuple):
    """The whole numbers from `low` to `high`."""

    low: int
    high: int

    @property
    def levels(self) -> int:
        return self.high - self.low + 1

    def __str__(self) -> str:
        return f"{self.low}..{self.high}"


@of_kind(Kind(hint="A range, such as -5..5"))
def payoff_range(value: object) -> Range:
    match = re.fullmatch(r" *(-?[0-9]{1,9}) *(?:\.\.\.?|…|to|[-–]) *(-?[0-9]{1,9}) *", str(value).replace("−", "-"))
    if not match or not -LARGEST_PAYOFF <= int(match[1]) < int(match[2]) <= LARGEST_PAYOFF:
        raise InputError(
            f'{quoted(value)} is not valid. Write a range in quotes, such as "0..9" or "-5..5". Put the lower number '
            f"first, and keep both between -{LARGEST_PAYOFF:,} and {LARGEST_PAYOFF:,}."
        )
    return Range(int(match[1]), int(match[2]))


def payoffs_setting() -> Any:
    """Declare the option `payoffs`, as most families on a matrix or a tree have it."""
    return setting(Range(0, 9), payoff_range, "The whole numbers that payoffs are drawn from")


class Spaced(tuple[T, ...]):
    """Values that are printed as they are typed, with spaces between them."""

    def __str__(self) -> str:
        return " ".join(map(str, self))


Numbers = Spaced[int]


class Rows(tuple[Numbers, ...]):
    def __str__(self) -> str:
        return " / ".join(map(str, self))


def numbers(low: int, high: int, fewest: int, most: int) -> Parser[Numbers]:
    """Whole numbers in one text, since an array means "draw one"."""

    def parse(value: object) -> Numbers:
        pieces = re.split(r"[\s,;]+", str(value)[:1000].replace("−", "-").strip(" ()[]{}"))
        are_whole = all(re.fullmatch(r"-?[0-9]{1,9}", piece) and low <= int(piece) <= high for piece in pieces)
        if not (are_whole and fewest <= len(pieces) <= most):
            count = f"{fewest} to {most}" if fewest < most else str(most)
            raise InputError(
                f"{quoted(value)} is not valid. Write {count} whole numbers from {low} to {high} in one pair of "
                "quotes, with spaces between them."
            )
        return Numbers(map(int, pieces))

    return parse


class Keys:
    """A TOML table whose keys are taken one at a time. Errors name the key."""

    def __init__(self, values: object) -> None:
        self.left = dict(table(values))

    def allow_only(self, known: Collection[str]) -> None:
        for key in self.left:
            if key not in known:
                raise unknown("setting", key, known)

    def take(self, key: str, parse: Parser[T], default: Any) -> T:
        if key not in self.left:
            return cast(T, default)
        with at(key):
            return parse(self.left.pop(key))

    def require(self, key: str, parse: Parser[T], example: str) -> T:
        if key not in self.left:
            raise InputError(f"{quoted(key)} is missing. Add a line such as {example}")
        return self.take(key, parse, None)
