"""Filling in the form from a problem's table, and saying what the table holds besides."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import msgspec

from gamedrill.site.authoring.own.drafts import (
    Cell,
    Choice,
    Draft,
    Game,
    Line,
    Matrix,
    Mistake,
    Move,
    Number,
    Question,
    Row,
    Side,
    tidy,
)
from gamedrill.site.authoring.own.parts import Table, chosen_questions, her_parts, order_of, tables_in
from generator.stories.games import unfolded
from grader.answers.lettered import spelling_of
from inputs.errors import InputError
from inputs.phrasing import counted

_FIRST_TICKS = {"matrix": "equilibria", "tree": "payoffs", "continuous": "equilibrium"}
_SHOWN = {"id", "family", "title", "points", "story", "numbers", "require", "unknowns", "game", "parts", "pool"}
_SHOWN |= {"question", "written", "only", "omit", "show_payoffs"}
_SHOWN_OF_A_GAME = {"players", "rows", "cols", "payoffs", "row_payoffs", "col_payoffs", "tree", "choices"}
_SHOWN_OF_A_QUESTION = {"id", "prompt", "number", "formula", "range", "variables", "units", "solution", "answer"}
_SHOWN_OF_A_QUESTION |= {"hint", "hints", "mistakes", "choices", "right", "several", "shuffle", "lines"}
_IN_WORDS = {
    "weights": "each part’s share of the points",
    "lines": "the room for each part on paper",
    "drop": "parts that no longer count",
    "style": "a style of its own",
    "marking": "marking rules of its own",
    "follows": "a rule for follow-through",
    "feedback": "feedback on a wrong answer",
}


def draft_of(table: Table, usual: Sequence[str] = ()) -> Draft:
    """The family asks the `usual` parts unless the table lists some."""
    game, order, hers = _game(table), order_of(table, usual), her_parts(table)
    questions = [*map(_question, chosen_questions(table)), *map(_written, tables_in(table, "written"))]
    if "pool" not in table:
        questions.sort(key=lambda each: order.index(each.id))
    parts = {kind: {part: True} for kind, part in _FIRST_TICKS.items()}
    parts[game.kind] = {part: True for part in order if part not in hers and game.kind != "none"}
    return Draft(
        title=_line(table.get("title")),
        points=_line(table.get("points")),
        story=_prose(table.get("story")),
        numbers=[Number(name, _line(value)) for name, value in _entries(table.get("numbers")).items()],
        conditions=[Line(_line(each)) for each in _items(table.get("require"))],
        unknowns=_line(table.get("unknowns")),
        game=game,
        parts={kind: ticks for kind, ticks in parts.items() if ticks},
        questions=questions,
        pool=_line(table.get("pool")),
    )


def unshown(table: Table) -> list[str]:
    """Name what the table holds and the form does not."""

    def named(key: str) -> str:
        return _IN_WORDS.get(key, f"the setting “{key.replace('_', ' ')}”")

    found = [named(key) for key in table if key not in _SHOWN]
    if _game(table).kind == "kept":
        found.append("its game")
    else:
        found += [f"{named(key)} of its game" for key in table.get("game", ()) if key not in _SHOWN_OF_A_GAME]
    if re.search(r"(?m)(?:^|\s)(?:#|//)\s", str(_entries(table.get("game")).get("tree"))):
        found.append("comments within its tree (which are lost if you change the tree)")
    for question in (*chosen_questions(table), *tables_in(table, "written")):
        others = (key for key in question if key not in _SHOWN_OF_A_QUESTION)
        found += [f"{named(key)} in the question “{question.get('id')}”" for key in others]
    if left_out := len(tables_in(table, "question")) - len(chosen_questions(table)):
        found.append(f"{counted(left_out, 'question')} that it does not ask")
    return found


def _prose(value: object) -> str:
    return "" if value is None else tidy(str(value))


def _line(value: object) -> str:
    return ", ".join(map(_line, value)) if isinstance(value, list) else " ".join(_prose(value).split())


def _items(value: object) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _entries(value: object) -> Table:
    return value if isinstance(value, dict) else {}


def _game(table: Table) -> Game:
    if table.keys().isdisjoint(("family", "game")):
        return Game()
    game = _entries(table.get("game"))
    with suppress(InputError, ValueError):
        read = unfolded(game)
        first, second = (Line(_line(name)) for name in _items(read.get("players", ["", ""])))
        if isinstance(game.get("tree"), str):
            return Game("tree", [first, second], tree=move_of(read))
        if "row_payoffs" in read:
            return Game("matrix", [first, second], _matrix(read))
        if len(choices := _items(game.get("choices"))) == 2:
            sides = [Side(*map(_line, each)) for each in zip(choices, _items(game.get("payoffs")), strict=True)]
            return Game("continuous", [first, second], sides=sides, hides_payoffs=table.get("show_payoffs") is False)
    return Game("kept")


def _matrix(game: Table) -> Matrix:
    """It raises ValueError unless the payoffs and the labels make one rectangle."""
    firsts = list(map(_items, _items(game["row_payoffs"])))
    seconds = list(map(_items, _items(game.get("col_payoffs", [[""] * len(row) for row in firsts]))))
    columns = _items(game.get("cols", [""] * max(map(len, firsts))))
    rows = [
        Row(_line(label), [Cell(_line(a), _line(b)) for a, b, _ in zip(first, second, columns, strict=True)])
        for label, first, second in zip(_items(game.get("rows", [""] * len(firsts))), firsts, seconds, strict=True)
    ]
    return Matrix("col_payoffs" not in game, [Line(_line(label)) for label in columns], rows)


def move_of(node: Any, text: str = "", chance: str = "") -> Move:
    """Read a tree in its JSON form."""
    if isinstance(node, list):
        return Move(text, chance, first=node[0], second=node[1])
    chances = node.get("chances", [""] * len(node["moves"]))
    moves = [move_of(inner, label, each) for (label, inner), each in zip(node["moves"].items(), chances, strict=True)]
    mover = str(node.get("player", "chance"))
    return msgspec.convert(
        {"text": text, "chance": chance, "mover": mover, "mark": node.get("set", ""), "moves": moves}, Move
    )


def _question(table: Table) -> Question:
    question = Question(
        str(table.get("id")),
        "choices" if table.keys() & {"choices", "right"} else "number",
        _prose(table.get("prompt")),
        variables=_line(table.get("variables")),
        units=_line(table.get("units")),
        solution=_prose(table.get("solution")),
        hints=[Line(_prose(hint)) for key in ("hint", "hints") for hint in _items(table.get(key))],
        several="" if "several" not in table else "true" if table["several"] else "false",
        keeps_order=table.get("shuffle") is False,
    )
    mistakes = {_line(answer): _prose(reason) for answer, reason in _entries(table.get("mistakes")).items()}
    if question.kind == "choices":
        question.choices = _choices(table, mistakes)
    else:
        question.kind = "formula" if "formula" in table else "range" if "range" in table else "number"
        question.key = _line(table.get(question.kind))
        question.mistakes = [Mistake(*each) for each in mistakes.items()]
    return question


def _choices(table: Table, mistakes: dict[str, str]) -> list[Choice]:
    given = table.get("right")
    pairs = given.items() if isinstance(given, dict) else ((text, True) for text in _items(given))
    right = {_line(text): condition for text, condition in pairs}
    choices = {text: Choice(text) for text in map(_line, _items(table.get("choices")) or [*right, *mistakes])}
    alike = {spelling_of(text): choice for text, choice in choices.items()}

    def meant(text: str) -> Choice:
        return choices.get(text) or alike.get(spelling_of(text)) or choices.setdefault(text, Choice(text))

    for text, condition in right.items():
        if isinstance(condition, bool):
            meant(text).right = "yes" if condition else "no"
        else:
            meant(text).right, meant(text).condition = "if", _line(condition)
    for text, reason in mistakes.items():
        meant(text).feedback = reason
    return list(choices.values())


def _written(table: Table) -> Question:
    prompt, answer = _prose(table.get("prompt")), _prose(table.get("answer"))
    return Question(str(table.get("id")), "written", prompt, solution=answer, lines=_line(table.get("lines")))
