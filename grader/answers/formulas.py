"""A formula for each of some names: `x = 75 - y/2, y = 75 - x/2` or `Up: 3p + 1; Down: 2 - p`."""

import re
from collections.abc import Sequence
from contextlib import suppress

from grader.answers.base import AnswerType, Control
from grader.answers.formula import FormulaType
from grader.reading.claims import Claim
from grader.reading.errors import UnreadableError
from grader.reading.maths import with_brackets
from grader.reading.names import Names
from grader.reading.normalise import check_limits, normalise
from inputs.phrasing import counted, listed, quoted
from solver.formulas.printing import as_text
from solver.formulas.tree import Formula

Several = tuple[Formula | None, ...]

_BRACKET_OR_BREAK = re.compile(r"[(\[{]|[)\]}]|(?:[;\n&]|(?<!\d),|,(?!\d)|\. (?=[^\W\d])| and )(?: ?and )?")
_FOR_THE_REST = re.compile(r"(?i)symmetr|\b(?:same|likewise|similarly|analogous\w*|both|each)\b")
_ARGUMENTS = r"(?:[(\[][\w ,]*[)\]])?"


class FormulasType(AnswerType[Several], frozen=True):
    """With their names the formulas may come in any order, or be missing. `spellings` has each name's other ones."""

    types: tuple[FormulaType, ...]
    spellings: tuple[tuple[str, ...], ...]
    has_amounts = True

    @classmethod
    def of(
        cls, names: Sequence[str], types: Sequence[FormulaType], spellings: dict[str, tuple[str, ...]]
    ) -> "FormulasType":
        return cls(Names((tuple(names),)), tuple(types), tuple((name, *spellings.get(name, ())) for name in names))

    @property
    def labels(self) -> tuple[str, ...]:
        return self.names.groups[0]

    @property
    def advice(self) -> str:
        return (
            f"Give a formula for each, as in {quoted('; '.join(self._heading(name) + '...' for name in self.labels))}."
        )

    def claim(self, text: str) -> Claim:
        check_limits(text)
        text = _as_typed(text)
        claims = [self.types[place].claim(piece) for place, piece in self._by_place(text).items()]
        may_cover_more = len(claims) < len(self.types) and bool(_FOR_THE_REST.search(text))
        return Claim(text, [], [], is_tentative=may_cover_more or any(claim.is_tentative for claim in claims))

    def parse(self, claim: Claim) -> Several:
        pieces = self._by_place(claim.text)
        return tuple(each.read(pieces[place]) if place in pieces else None for place, each in enumerate(self.types))

    def show(self, answer: Several) -> str:
        given = zip(self.labels, answer, strict=True)
        return ", ".join(self._heading(name) + as_text(formula) for name, formula in given if formula)

    @property
    def control(self) -> Control:
        return Control("slots", (self.labels,), lines=len(self.labels))

    def samples(self) -> list[Several]:
        return list(zip(*(each.samples() for each in self.types), strict=True))

    def _is_variable(self, name: str) -> bool:
        return any(name in each.box for each in self.types)

    def _heading(self, name: str) -> str:
        return f"{name} = " if self._is_variable(name) else f"{name}: "

    def _by_place(self, text: str) -> dict[int, str]:
        """Give the text of each name's formula. A piece with no name goes on from the one before it."""
        pieces = _pieces(text, [_as_typed(name) for spellings in self.spellings for name in spellings])
        if not any(re.search("[=:]", piece) for piece in pieces):
            if len(pieces) != len(self.types):
                raise UnreadableError(
                    f"You gave {counted(len(pieces), 'formula')} instead of {len(self.types)}, and you did not say "
                    "what each one is for."
                )
            return dict(enumerate(pieces))
        found: dict[int, str] = {}
        for piece in pieces:
            place, rest = self._named(piece) or self._by_variables(piece) or (None, piece)
            if place in found:
                raise UnreadableError(f"You gave {quoted(self.labels[place])} more than once.")
            if place is not None:
                found[place] = rest
            elif found and not re.match(r"[^=:]{0,30}[=:]", piece):
                found[list(found)[-1]] += f", {piece}"
            else:
                raise UnreadableError(f"It is unclear whether {quoted(piece)} is for {listed(self.labels, 'or')}.")
        return found

    def _named(self, piece: str) -> tuple[int, str] | None:
        """Find whose formula follows, as in `x*(y) = ...` or `EU(Up) = ...`. The words before the name are kept."""
        for flags in (0, re.IGNORECASE):
            found = []
            for place, spellings in enumerate(self.spellings):
                for spelling in spellings:
                    name = re.escape(_as_typed(spelling))
                    # In BR(y), a variable is what the formula depends on.
                    inside = "(?!)" if self._is_variable(spelling) else rf"\w+ ?[(\[]{name}[)\]]"
                    heading = rf"((?:[^\W\d][\w']*:? )*?)(?:{inside}|{name}\*? ?{_ARGUMENTS}\*?) ?[:=](.*)"
                    if match := re.fullmatch(heading, piece, flags):
                        found.append((match.end(1), place, match[1] + match[2]))
            if found:
                return min(found)[1:]
        return None

    def _by_variables(self, piece: str) -> tuple[int, str] | None:
        """Find the one name whose variables a piece such as `BR(y) = 75 - y/2` uses."""
        places = []
        for place, each in enumerate(self.types):
            with suppress(UnreadableError):
                each.read(piece)
                places.append(place)
        return (places[0], piece) if len(places) == 1 else None


def _as_typed(text: str) -> str:
    return normalise(with_brackets(text))


def _pieces(text: str, names: Sequence[str]) -> list[str]:
    """Split a list where its separators stand outside all brackets, and outside a name such as "Stop and search"."""
    masked = text
    for name in sorted(filter(_BRACKET_OR_BREAK.search, names), key=len, reverse=True):
        masked = re.sub(rf"{re.escape(name)}(?=[)\]]? ?[:=])", "#" * len(name), masked, flags=re.IGNORECASE)
    pieces, start, depth = [], 0, 0
    for match in _BRACKET_OR_BREAK.finditer(masked):
        if match[0] in "([{)]}":
            depth += 1 if match[0] in "([{" else -1
        elif not depth:
            pieces.append(text[start : match.start()])
            start = match.end()
    pieces = [piece.strip() for piece in (*pieces, text[start:]) if piece.strip()]
    is_bracketed = len(pieces) == 1 and re.fullmatch(r"\(.*[,;].*\)\.?", pieces[0])
    return _pieces(pieces[0].rstrip(".")[1:-1], names) if is_bracketed else pieces
