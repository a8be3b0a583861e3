"""Faults of the form that the file could not express, or would give another meaning."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from gamedrill.site.authoring.own.drafts import Choice, Draft, Game, Matrix, Mistake, Move, Question
from gamedrill.site.authoring.own.opening import move_of
from gamedrill.site.authoring.own.settings import outline_line
from generator.stories.terms import arguments_in
from inputs.errors import InputError
from solver.formats.tree_outlines import outline_table

# The outermost place of a fault whose other places are the name of a field.
FORM = "form"

# Each is the name of a field, and what is wrong there.
Faults = Iterator[tuple[str, str]]

_NO_COMMA = "Write a number without a comma, as in 1000 or 0.5."


def check(before: Draft, after: Draft) -> None:
    """Refuse the first fault that she has brought in."""
    known = set(_faults(before))
    for field, message in (fault for fault in _faults(after) if fault not in known):
        raise InputError(": ".join([FORM, *field.split("."), message]))
    if not (after.ticked or after.asked or (after.game.kind == "kept" and not before.ticked)):
        remedy = "Add a question, or choose a game." if after.game.kind == "none" else "Tick a part, or add a question."
        raise InputError(f"{FORM}: questions: The problem asks nothing yet. {remedy}")


def _faults(draft: Draft) -> Faults:
    yield from _repeats("numbers", [each.name for each in draft.numbers], "An earlier number has this name.")
    for place, number in enumerate(draft.numbers):
        if bool(number.name) != bool(number.value):
            yield (
                f"numbers.{place}",
                "Give the values that this number can take." if number.name else "Give this number a name.",
            )
        if len(arguments_in(re.sub(r"(?<!\d),|,(?!\d)", " ", number.value))) > 1:
            yield (
                f"numbers.{place}",
                f"In a list, put a space after each comma. Did you mean one number? {_NO_COMMA}",
            )
    game = draft.game
    if game.kind == "matrix":
        yield from _matrix(game.matrix, game.names)
    if game.kind == "tree":
        yield from _tree(game)
    for place, side in enumerate(game.sides if game.kind == "continuous" else ()):
        if not (side.choice and side.payoff):
            yield f"game.sides.{place}", f"Give the choice and the payoff of {game.names[place]}."
    for place, question in enumerate(draft.questions):
        if not question.is_blank:
            yield from ((f"questions.{place}.{field}", message) for field, message in _question(question))


def _repeats(field: str, texts: Sequence[str], message: str) -> Faults:
    return ((f"{field}.{n}", f"{message} Change one.") for n, text in enumerate(texts) if text and text in texts[:n])


def _payoff_fault(text: str) -> str:
    if len(arguments_in(text)) > 1:
        return f"Each box takes only one payoff. {_NO_COMMA}"
    if text.count("(") != text.count(")"):
        return "The brackets do not match."
    return "" if text else "Fill it in."


def cell_in_words(matrix: Matrix, player: str, row: int, column: int) -> str:
    labels = matrix.rows[row].text or f"row {row + 1}", matrix.columns[column].text or f"column {column + 1}"
    return f"The payoff of {player} at ({', '.join(labels)})"


def _matrix(matrix: Matrix, names: list[str]) -> Faults:
    for labels in ([each.text for each in matrix.rows], [each.text for each in matrix.columns]):
        if any(labels) and not all(labels):
            yield "game.matrix", "Give each strategy a name."
    for r, row in enumerate(matrix.rows):
        for c, cell in enumerate(row.cells):
            for name, payoff in zip(
                names, [cell.first] if matrix.zero_sum else [cell.first, cell.second], strict=False
            ):
                if fault := _payoff_fault(payoff):
                    yield "game.matrix", f"{cell_in_words(matrix, name, r, c)}: {fault}"


def _tree(game: Game) -> Faults:
    for player, name in zip(("1", "2"), game.names, strict=True):
        if (read := _read_back(f"{name}\n A: 0, 0", game.names)) is None or (read.mover, read.mark) != (player, ""):
            yield (
                "game.players",
                "In a tree, the players need two different names, and each name can have only ordinary words.",
            )
    for path, node, above in game.tree.walk("game.tree"):
        if above and not node.text:
            yield path, "Give this move a name."
        elif above and above[-1].mover == "chance" and not node.chance:
            yield path, "Give the probability of this move."
        elif not node.mover and (fault := _payoff_fault(node.first) or _payoff_fault(node.second)):
            yield path, f"The game ends here, so each player needs a payoff. {fault}"
        elif above and not _keeps_its_name(node, above[-1], game.names):
            yield (
                path,
                "This move would be misread. Give it a name that has only ordinary words, and check its other boxes.",
            )


def _keeps_its_name(node: Move, parent: Move, names: list[str]) -> bool:
    line = outline_line(Move(node.text, node.chance, first="0", second="0"), (parent,), names)
    read = _read_back(f"{'Chance' if parent.mover == 'chance' else names[0]}\n {line}", names)
    return read is not None and read.moves[0].text.split() == node.text.split()


def _read_back(outline: str, names: list[str]) -> Move | None:
    with suppress(InputError):
        return move_of(outline_table(outline, names))
    return None


def _question(question: Question) -> Faults:
    if not question.prompt:
        yield "prompt", "Write the question."
    if question.kind in ("number", "formula", "range") and not question.key:
        yield "key", "Give the right answer."
    if question.kind in ("formula", "range") and not question.variables:
        yield "variables", "Give the letter that the answer is written in terms of, such as y."
    answers: dict[str, Sequence[Mistake | Choice]] = {"mistakes": question.mistakes, "choices": question.choices}
    for field, rows in answers.items():
        yield from _repeats(field, [each.text for each in rows], "This is the same as an earlier one.")
        for place, row in enumerate(rows):
            if row.feedback and not row.text:
                yield f"{field}.{place}", "Give the answer that this feedback is for."
    choices = [each for each in question.choices if each.text]
    if question.kind == "choices" and len(choices) < 2:
        yield "choices", "Give at least two choices."
    if choices and question.several != "true" and all(each.right == "no" for each in choices):
        yield "choices", "Say which choice is right."
    for place, choice in enumerate(question.choices):
        if choice.text and choice.right == "if" and not choice.condition:
            yield f"choices.{place}", "Say when this choice is right, as in c > 15."
