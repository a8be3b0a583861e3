"""Games of any number of players, against brute force, the two-player solver and pygambit."""

import json
import random
from fractions import Fraction
from itertools import count, product

import pytest

import gamedrill
from grader.issued.encoding import decode, encode
from inputs.errors import InputError
from solver.facts import facts_of
from solver.formats.gambit import to_nfg
from solver.formats.game_files import as_game
from solver.strategic.many_players import StrategicGame, ThreePlayerGame
from tests.support import drawn_from, parse_games, random_games

# The first player's strategy changes fastest, and each profile pays its own number, then 10 and 20 more.
NAMED = 'NFG 1 R "" { "a" "b" "c" } { { "U" "D" } { "L" "M" "R" } { "In" "Out" } } '
PAYOFFS = NAMED + " ".join(f"{n} {n + 10} {n + 20}" for n in range(12))
OUTCOMES = NAMED + "{" + " ".join(f'{{ "" {n}, {n + 10}, {n + 20} }}' for n in range(11, -1, -1)) + "} "
OUTCOMES += " ".join(map(str, range(12, 0, -1)))
WRITTEN = {
    "rows": ["U", "D"],
    "cols": ["L", "M", "R"],
    "matrices": ["In", "Out"],
    "payoffs": [[[[i + 2 * j + 6 * k + p for p in (0, 10, 20)] for j in range(3)] for i in range(2)] for k in range(2)],
}


def random_tables(how_many):
    """Each is the labels, and the payoffs by profile. Leaning on one's own strategy makes domination common."""
    source = random.Random(1)
    for _ in range(how_many):
        counts = [source.randint(1, 3) for _ in range(source.randint(3, 5))]
        labels = tuple(tuple(f"{letter}{i}" for i in range(n)) for letter, n in zip("abcde", counts, strict=False))
        lean, profiles = source.randint(0, 3), product(*map(range, counts))
        yield labels, {p: tuple(Fraction(source.randint(0, 3) + lean * own, 2) for own in p) for p in profiles}


def by_brute_force(labels, paid):
    def gain(player, profile, position):
        return paid[(*profile[:player], position, *profile[player + 1 :])][player] - paid[profile][player]

    strategies = [(player, i) for player, own in enumerate(labels) for i in range(len(own))]
    stable = [profile for profile in paid if all(gain(player, profile, i) <= 0 for player, i in strategies)]
    rounds, beaten = 0, True
    while beaten:
        left = [profile for profile in paid if set(enumerate(profile)) <= set(strategies)]
        beaten = {
            (player, i)
            for (player, i), (owner, rival) in product(strategies, repeat=2)
            if owner == player and all(gain(player, profile, rival) > 0 for profile in left if profile[player] == i)
        }
        strategies, rounds = [each for each in strategies if each not in beaten], rounds + bool(beaten)
    return {
        "pure_equilibria": [[labels[p][i] for p, i in enumerate(profile)] for profile in stable],
        "pure_equilibrium_payoffs": [list(map(str, paid[profile])) for profile in stable],
        "survivors": [[own[i] for p, i in strategies if p == player] for player, own in enumerate(labels)],
        "rounds": rounds,
    }


def test_the_facts_agree_with_brute_force():
    rounds = set()
    for labels, paid in random_tables(150):
        facts = facts_of(StrategicGame.tabulated(labels, paid.get))
        assert facts == by_brute_force(labels, paid)
        rounds.add(facts["rounds"])
    assert rounds >= {0, 1, 2, 3}


def test_a_player_has_a_best_switch_just_where_she_has_no_star():
    for labels, paid in random_tables(20):
        game = StrategicGame.tabulated(labels, paid.get)
        for player, profile in product(game.players, paid):
            switch = game.best_switch(player, profile)
            assert (switch is None) == (profile in game.stars[player])
            assert switch is None or switch in game.stars[player]


def test_two_players_get_the_same_facts_in_either_form():
    for game in random_games(100):
        assert facts_of(StrategicGame.of_two(game)).items() <= facts_of(game).items()


def random_efg(source, players):
    """Players see only their own moves. Whoever opens moves again at the end, and chance takes some turns."""
    numbers, turns = count(1), source.sample(range(1, players + 1), players)

    def node(depth, opening=0):
        if depth > players or (depth and source.random() < 0.15):
            return f't "" {next(numbers)} "" {{ {" ".join(str(source.randint(0, 3)) for _ in turns)} }}\n'
        below = "".join(node(depth + 1, opening or move) for move in (1, 2))
        if depth and source.random() < 0.2:
            return f'c "" {next(numbers)} "" {{ "h" 1/3 "t" 2/3 }} 0\n{below}'
        return f'p "" {turns[depth % players]} {1 + opening if depth == players else 1} "" {{ "x" "y" }} 0\n{below}'

    return 'EFG 2 R "" { ' + " ".join(f'"p{n}"' for n in range(players)) + ' } ""\n' + node(0)


def test_gambit_agrees_on_matrices(tmp_path):
    gambit = pytest.importorskip("pygambit", reason="pygambit is not installed")
    for labels, paid in random_tables(40):
        (tmp_path / "a.nfg").write_text(to_nfg(StrategicGame.tabulated(labels, paid.get)))
        theirs = gambit.read_nfg(str(tmp_path / "a.nfg"))
        facts = facts_of(*parse_games(theirs.to_nfg()))
        found = gambit.nash.enumpure_solve(theirs).equilibria
        played = ([label for mix in each for label, chance in mix if chance] for each in found)
        assert facts["pure_equilibria"] == sorted(played)
        assert facts == by_brute_force(labels, paid)


def test_gambit_agrees_on_trees(tmp_path):
    gambit, source = pytest.importorskip("pygambit", reason="pygambit is not installed"), random.Random(2)
    for players in (3, 4) * 15:
        (tmp_path / "a.efg").write_text(text := random_efg(source, players))
        found = gambit.nash.enumpure_solve(gambit.read_efg(str(tmp_path / "a.efg"))).equilibria
        ours = facts_of(*parse_games(text))["pure_equilibrium_payoffs"]
        assert set(map(tuple, ours)) == {tuple(str(payoff) for _, payoff in each.payoffs) for each in found}


@pytest.mark.parametrize("text", [PAYOFFS, OUTCOMES, json.dumps(WRITTEN), json.dumps({"game": WRITTEN})])
def test_one_game_in_every_format(text):
    [game] = parse_games(text)
    assert (game.names((1, 0, 1)), game.outcomes[1, 0, 1]) == (["D", "L", "Out"], (7, 17, 27))
    assert drawn_from(game, "three-player") == drawn_from(WRITTEN, "three-player")


def test_what_is_generated_can_be_solved():
    for problem in gamedrill.generate("three-player", {"size": "3x2", "count": [0, 1, 3]}, count=10):
        found = gamedrill.solve(problem["game"])["pure_equilibria"]
        assert (", ".join(f"({', '.join(each)})" for each in found) or "none") == problem["answers"]["equilibria"]


def test_asking_for_mixed_facts_keeps_the_pure_ones():
    facts = gamedrill.solve(WRITTEN, mixed=True)
    assert "two players" in facts.pop("note")
    assert facts == gamedrill.solve(WRITTEN)


def test_a_stored_game_reads_back_and_is_stored_alike():
    matrix = '[[[1,"1/3",3],[0,0,0]],[[0,0,0],[4,5,6]]]'
    stored = f'{{"labels":[["U","D"],["L","R"],["A","B"]],"payoffs":[{matrix},{matrix}]}}'.encode()
    game = decode(stored, ThreePlayerGame)
    assert game.outcomes[0, 0, 1] == (1, Fraction(1, 3), 3)
    assert encode(game) == stored


def nfg(*counts):
    return 'NFG 1 R "" {' + ' "p"' * len(counts) + " } { " + " ".join(map(str, counts)) + " }\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (nfg(*[1] * 13), "line 1: the game has 13 players"),
        (nfg(100, 100, 2), "more than 10,000 combinations"),
        (nfg(1, 1, 2) + "1 2 3 4 5", "line 2: expected a number"),
        (nfg(1, 1, 1) + '{ { "" 1, 2 } } 1', "line 2: expected a number"),
        ('EFG 2 R "" { "a" "b" "c" } p "" 4 1 "" { "x" } 0', "from 1 to 3"),
        (
            'EFG 2 R "" { "a" "b" "c" }'
            + "".join(f' p "" {n % 3 + 1} {n} "" {{ "x" "y" }} 0 t "" 0' for n in range(60))
            + ' t "" 0',
            "more than 10,000 combinations",
        ),
        ('{"payoffs": [[[[1, 2, 3]]], [[[1, 2]]]]}', "payoffs: matrix 2: row 1: column 1: .*three payoffs"),
        ('{"payoffs": [[[[1, 2, 3]]], [[[1, 2, 3]], [[1, 2, 3]]]]}', "matrix 2: .*need the same size"),
        ('{"payoffs": [[[[1, 2, "x"]]]]}', "payoff 3: .*not a number"),
        ('{"matrices": ["A"]}', "payoffs: give a matrix"),
        (json.dumps({"payoffs": [[[[0, 0, 0]]]] * 101}), "at most 100 strategies"),
        (json.dumps(WRITTEN | {"matrices": ["A", "A"]}), "matrices: .*two strategies are called"),
        (json.dumps(WRITTEN | {"matrixes": []}), 'Did you mean "matrices"'),
    ],
    ids=lambda text: text[:40],
)
def test_bad_files_say_where_and_why(text, message):
    with pytest.raises(InputError, match=message):
        parse_games(text)


def test_a_game_is_refused_where_another_number_of_players_is_needed():
    with pytest.raises(InputError, match="3 players"):
        as_game(WRITTEN)
    for text, message in [
        (nfg(1, 1) + "0 0", "no game of three"),
        (nfg(1, 1, 1, 1) + "0 0 0 0", "4 players"),
        (nfg(2, 2, 5) + "0 " * 60, "2 to 4 matrices"),
    ]:
        with pytest.raises(InputError, match=message):
            drawn_from(*parse_games(text), "three-player")
