"""Sample data and small helpers that many tests share."""

import json
import random
from pathlib import Path

from solver.formats.json_games import game_from_json
from solver.game import Game

DATA = Path(__file__).parent / "data"
PUBLISHED = [json.loads(line) for line in (DATA / "published_games.jsonl").read_text("utf-8").splitlines()]
CASES = json.loads((DATA / "answers.json").read_text("utf-8"))
GAMES = {name: game_from_json(game) for name, game in CASES["games"].items()}


def random_games(count, seed=0, largest=5):
    """Seeded games with few payoff levels, so that ties and domination are common."""
    source = random.Random(seed)
    for _ in range(count):
        height, width, top = (
            source.randint(2, largest),
            source.randint(2, largest),
            source.choice([1, 2, 4, 9]),
        )
        first, second = (
            tuple(tuple(source.randint(0, top) for _ in range(width)) for _ in range(height)) for _ in range(2)
        )
        yield Game.numbered(first, source.choice([second, second, None]))
