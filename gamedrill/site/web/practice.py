"""Practice, which needs no account and stores nothing."""

import re
import secrets
from typing import Any

from flask import Blueprint, abort, redirect, request, url_for
from werkzeug import Response

from gamedrill.commands.catalogue import describe
from gamedrill.site.exercises import (
    MAX_SIDE,
    Exercise,
    Recipe,
    StoryTopic,
    entry_of,
    exercise,
    level_games,
    story_topics,
)
from gamedrill.site.glossary import terms
from gamedrill.site.lab import METHODS
from gamedrill.site.web.answers import posted, readings_html
from gamedrill.site.web.context import page, site, style, takes_typed_games
from gamedrill.site.web.limits import PRACTICE
from generator.catalogue import all_families, families_by_topic
from generator.problems.family import Family
from generator.settings import settings_of
from grader.marking import Part, mark_parts
from inputs.errors import InputError

blueprint = Blueprint("practice", __name__)

_LONGEST_OPTION = 400


@blueprint.before_request
def meter() -> None:
    site().meter.admit(PRACTICE, request.remote_addr or "")


def to_new_game(family: Family | StoryTopic, endpoint: str) -> Response:
    """Redirect to the same address with a fresh seed."""
    seed = secrets.token_hex(5)
    values: dict[str, Any] = {**(request.view_args or {}), "seed": seed, **dict(recipe_for(family, seed).settings)}
    return redirect(url_for(endpoint, **values))


def recipe_for(family: Family | StoryTopic, seed: str) -> Recipe:
    """From the address. Whatever else is in that, such as a chat program's tracking code, is passed over."""
    if not re.fullmatch(r"[\w-]{1,40}", seed):
        abort(404, "This link to a game is incomplete. Copy it again.")
    if isinstance(family, StoryTopic):
        return Recipe(family.name, (), style())
    known = ("level", *settings_of(family.defaults))
    recipe = Recipe.of(
        family, {name: request.args[name][:_LONGEST_OPTION] for name in known if name in request.args}, style()
    )
    if recipe.level is None and not _takes_options(family):
        abort(403, "Your instructor has switched off typed-in games for now. Choose a level instead.")
    return recipe


def _takes_options(family: Family) -> bool:
    """A family that reads no game is given one through its options, which is typing it in."""
    return family.read is not None or takes_typed_games()


def _family(name: str) -> Family | StoryTopic:
    if name in story_topics() and not takes_typed_games():
        abort(403, "Your instructor has switched off the stories for now. Choose another topic.")
    found = all_families().get(name) or story_topics().get(name)
    return found or abort(404, "There is no such topic. Choose one from the first page.")


def _exercise(family: str, seed: str) -> Exercise:
    return exercise(recipe_for(_family(family), seed), seed)


@blueprint.get("/")
def home() -> str:
    # A story may be set as homework, where some of its answers are the same whatever the numbers.
    stories = list(story_topics().values()) if takes_typed_games() else []
    return page(
        "home", topics=families_by_topic(), level_games=level_games(), stories=stories, has_course=bool(site().host)
    )


@blueprint.get("/glossary")
def glossary() -> str:
    return page("glossary", terms=terms())


@blueprint.get("/glossary/phrases")
def glossary_phrases() -> dict[str, object]:
    """Give the address that each phrase links to, for terms.js."""
    address = url_for(".glossary")
    return {"phrases": {phrase: f"{address}#{term.anchor}" for term in terms() for phrase in term.phrases}}


@blueprint.get("/practice/<family>")
def new_game(family: str) -> Response:
    return to_new_game(_family(family), ".game")


@blueprint.get("/practice/<family>/<seed>")
def game(family: str, seed: str) -> tuple[str, int]:
    chosen = _family(family)
    recipe = recipe_for(chosen, seed)
    values = {
        "family": chosen,
        "options": describe(chosen)["options"] if isinstance(chosen, Family) and _takes_options(chosen) else {},
        "settings": dict(recipe.settings),
        "level_games": level_games(),
        "seed": seed,
        "game_name": recipe.name(seed),
        "largest": f"{MAX_SIDE}x{MAX_SIDE}",
        "method": next((method for method in METHODS.values() if method.family == family), None),
    }
    try:
        # Of a level's lists, the first: the one that was drawn could give an answer away.
        shown = {name: choices[0] for name, choices in entry_of(recipe).choices.items()}
        return page("practice", exercise=exercise(recipe, seed), shown=shown, error="", **values), 200
    except InputError as error:
        return page("practice", exercise=None, shown=dict(recipe.settings), error=str(error), **values), 400


@blueprint.post("/practice/<family>/<seed>/read")
def read(family: str, seed: str) -> dict[str, object]:
    parts = _exercise(family, seed).parts
    return {"readings": readings_html(parts, posted([part.name for part in parts]))}


@blueprint.post("/practice/<family>/<seed>/check")
def check(family: str, seed: str) -> dict[str, object]:
    drawn = _exercise(family, seed)
    marks = mark_parts(drawn.parts, posted([part.name for part in drawn.parts]), in_cells=False)
    rough = drawn.rounded_too_far(marks)

    def shown(part: Part) -> dict[str, object]:
        mark, is_rough = marks[part.name], part.name in rough
        html = page("practice-rough", places=part.rules.decimal_places) if is_rough else page("mark", mark=mark)
        return {"status": mark.status, "is_rough": is_rough, "html": html}

    return {"marks": {part.name: shown(part) for part in drawn.parts}}


@blueprint.post("/practice/<family>/<seed>/solution")
def solution(family: str, seed: str) -> dict[str, object]:
    parts = _exercise(family, seed).solved.problems[0].parts
    return {"solutions": {part.name: page("solution", part=part) for part in parts}}
