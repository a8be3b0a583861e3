"""The lab. A page's address holds its game and its steps, so nothing is stored and every step can be shared."""

from collections.abc import Mapping

from flask import Blueprint, abort, request
from werkzeug import Response

from gamedrill.site.exercises import problem_for
from gamedrill.site.lab import METHODS
from gamedrill.site.lab.matrices import MatrixWalk, cell_code, strategy_code
from gamedrill.site.lab.walk import DONE, Place, Walk
from gamedrill.site.web.context import page, style, takes_typed_games
from gamedrill.site.web.practice import meter, recipe_for, to_new_game
from generator.catalogue import all_families
from generator.problems.contents import stored
from inputs.errors import InputError

blueprint = Blueprint("lab", __name__, url_prefix="/lab")
blueprint.before_request(meter)


def _method(name: str) -> type[Walk]:
    return METHODS.get(name) or abort(404, "The lab has no such method. Choose one from its first page.")


@blueprint.get("")
def methods() -> str:
    return page("lab-methods", methods=METHODS.values(), typing=takes_typed_games())


@blueprint.get("/<method>")
def typed(method: str) -> Response | tuple[str, int]:
    """With no `game` typed in, a new one is drawn."""
    chosen = _method(method)
    if "game" not in request.args:
        return to_new_game(all_families()[chosen.family], ".generated")
    if not takes_typed_games():
        abort(
            403,
            "Your instructor has switched off typed-in games for now. You can still use the games that the lab makes.",
        )
    text = request.args["game"].replace("\r\n", "\n")
    try:
        return _bench(chosen, chosen.typed(text), {"game": text}), 200
    except InputError as error:
        return _page(chosen, {"game": text}, place=None, error=str(error)), 400


@blueprint.get("/<method>/<seed>")
def generated(method: str, seed: str) -> str:
    chosen = _method(method)
    recipe = recipe_for(all_families()[chosen.family], seed)
    return _bench(chosen, stored(problem_for(recipe, seed)), dict(recipe.settings), recipe.name(seed))


def _bench(method: type[Walk], game: object, settings: Mapping[str, str], name: str = "") -> str:
    steps, go = list(filter(None, request.args.get("steps", "").split("."))), request.args.get("go")
    at = min(request.args.get("at", len(steps), type=int), len(steps))
    place = Place(method(game, style()), steps, 0 if go == "start" else at - (go == "back"))
    if "step" in request.args:
        place.attempt(request.args["step"])
    while go in ("next", "end") and place.forward() and go == "end":
        pass
    return _page(method, settings, place=place, game_name=name, error="", is_matrix=isinstance(place.walk, MatrixWalk))


def _accepts(method: type[Walk], text: str) -> bool:
    try:
        method(method.typed(text), style())
    except InputError:
        return False
    return True


def _page(method: type[Walk], settings: Mapping[str, str], **values: object) -> str:
    others = [other for other in METHODS.values() if other is not method]
    return page(
        "lab",
        other_methods=[other for other in others if "game" in settings and _accepts(other, settings["game"])],
        method=method,
        settings=settings,
        levels=all_families()[method.family].levels,
        typing=takes_typed_games(),
        corner=style().cells == "corner",
        codes={"cell": cell_code, "strategy": strategy_code, "done": DONE},
        path=request.script_root + request.path,
        **values,
    )
