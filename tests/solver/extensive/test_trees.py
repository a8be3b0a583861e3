import random
from fractions import Fraction
from itertools import product

import pytest

from inputs.errors import InputError
from solver.extensive.subgames import subgame_perfect, subgames, threat
from solver.extensive.trees import Tree, strategic_form
from solver.formats.gambit import parse_gambit, to_efg, to_nfg
from solver.formats.json_trees import tree_from_json, tree_to_json
from solver.strategic.equilibria import pure_equilibria
from solver.strategic.game import PLAYERS, Game
from tests.support import ENTRY, parse_games, random_games


def random_trees(count):
    """With ties, chance, and information sets that join the children of one node."""
    source = random.Random(1)

    def node(depth, player, shared=None):
        if not depth or (shared is None and source.random() < 0.25):
            return [source.randint(0, 3), source.randint(0, 3)]
        joined = source.random() if source.random() < 0.3 and depth > 1 else None
        moves = {action: node(depth - 1, 3 - player, joined) for action in "ab"}
        if shared is None and joined is None and source.random() < 0.15:
            return {"chances": ["1/3", "2/3"], "moves": moves}
        return {"player": player, "moves": moves} | ({"set": shared} if shared else {})

    trees = (tree_from_json(node(3, 1, 2)) for _ in range(count))
    return [tree for tree in trees if all(map(tree.infosets_of, PLAYERS))]


def nash_profiles(tree):
    rows, cols = (tree.strategies(player) for player in PLAYERS)
    return [rows[i] | cols[j] for i, j in pure_equilibria(strategic_form(tree))]


def test_subgame_perfection_is_equilibrium_in_the_matrix_of_every_subgame():
    for tree in random_trees(120):
        stable = [nash_profiles(Tree(node)) for node in subgames(tree)]
        everything = (row | col for row, col in product(*(tree.strategies(player) for player in PLAYERS)))
        perfect = [p for p in everything if all(any(each.items() <= p.items() for each in found) for found in stable)]
        assert sorted(sorted(p.items()) for p in subgame_perfect(tree)) == sorted(sorted(p.items()) for p in perfect)
        found = threat(tree)
        threats = [each for each in stable[0] if each not in perfect]
        assert found in threats if threats else found is None


def test_the_entry_game():
    tree = tree_from_json(ENTRY)
    assert strategic_form(tree) == Game(("Out", "In"), ("Fight", "Yield"), ((0, 0), (-1, 1)), ((2, 2), (-1, 1)))
    assert [[tree.name(p, player) for player in PLAYERS] for p in (*subgame_perfect(tree), threat(tree))] == [
        ["In", "Yield"],
        ["Out", "Fight"],
    ]
    assert len(subgames(tree)) == 2


def test_games_and_trees_survive_being_written_and_read():
    for tree in random_trees(30):
        for again in (parse_gambit(to_efg(tree)), tree_from_json(tree_to_json(tree))):
            assert (strategic_form(again), len(subgames(again))) == (strategic_form(tree), len(subgames(tree)))
    for game in random_games(30):
        assert parse_gambit(to_nfg(game)).tables == game.tables


def test_gambit_reads_what_is_written(tmp_path):
    gambit = pytest.importorskip("pygambit", reason="pygambit is not installed")
    for tree in random_trees(15):
        (tmp_path / "a.efg").write_text(to_efg(tree))
        (tmp_path / "a.nfg").write_text(to_nfg(strategic_form(tree)))
        ours = {strategic_form(tree).payoffs(cell) for cell in pure_equilibria(strategic_form(tree))}
        for theirs in (gambit.read_efg(str(tmp_path / "a.efg")), gambit.read_nfg(str(tmp_path / "a.nfg"))):
            found = gambit.nash.enumpure_solve(theirs).equilibria
            assert {tuple(Fraction(payoff) for _, payoff in profile.payoffs) for profile in found} == ours


MATRIX = Game(("U", "D"), ("L", "R"), ((1, 3), (7, Fraction(1, 2))), ((2, 4), (8, -1)))


@pytest.mark.parametrize(
    "text",
    [
        'NFG 1 R "t" { "a" "b" } { { "U" "D" } { "L" "R" } } "note" 1 2 7 8 3 4 0.5 -1',
        'NFG 1 D "a \\"t\\"" { "a" "b" } { { "U" "D" } { "L" "R" } } { { "" 1, 2 } { "" 3 4 } { "" 7, 8 } { "" 1/2, -1 } } 1 3 2 4',
        ',L,R\nU,"1, 2","3,4"\nD,"7, 8","1/2, -1"\n',
        "My game\n\n,L,R,\nU,(1,2),(3, 4),\nD,(7,8),(0.5,−1),\n",
        "sep=;\nRow \\ Column;L;R\nU;1,2;3,4\nD;7,8;1/2,-1",
        '# typed in; by hand\n,L,R\nU,"1, 2","3,4"\nD,"7, 8","5E-01, -1"\n',
        "L\tR\nU\t1 2\t3 4\nD\t7 8\t.5 -1",
    ],
)
def test_one_matrix_in_every_format(text):
    assert parse_games(text) == [MATRIX]


def test_a_bare_matrix_is_zero_sum_and_outcomes_add_up_along_a_path():
    assert parse_games("1,-2\n3,4\n") == [Game.numbered(((1, -2), (3, 4)))]
    text = 'EFG 2 R "" { "a" "b" } p "" 1 1 "" { "" "" } 1 "fee" { -1, 0 } t "" 0 p "" 2 1 "" { "x" } 0 t "" 1'
    assert parse_gambit(text).leaves == [(-1, 0), (-2, 0)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('NFG 1 R "" { "a" } { 2 } 1 2', "1 player. Use a game with 2 to 12"),
        ('NFG 1 R "" { "a" "b" } { 2 2 }\n1 2 3', "line 2: expected a number, but found the end"),
        ('NFG 1 R "" { "a" "b" } { 1 1 } 1 2 3', "expected the end of the file"),
        ('NFG 1 R "" { "a" "b" } { 9999999 2 }', "from 1 to 100"),
        ('EFG 2 R "" { "a" "b" }\nc "" 1 "" { "x" 0.333 "y" 0.666 } 0', "line 2: the probabilities"),
        ('EFG 2 R "" { "a" "b" }' + ' p "" 1 1 "" { "x" } 0' * 200, "100 levels"),
        ('{"player": 3, "moves": {"a": [1, 2]}}', '"player" as 1 or 2'),
        (',L,R\nU,"1,2",3\nD,1,2', "some cells hold one payoff"),
        (",L,R\nU,1,2-Jan\nD,1,2", "line 2: .*date"),
        (",L,R\nU,1,(2)\nD,1,2", "minus sign"),
        (",L,R\nU,1,2\nD,1,2\nTotal,2,4", "line 4: .*a calculation"),
        ("just words", "holds no game"),
    ],
    ids=lambda text: text[:25],
)
def test_bad_files_say_where_and_why(text, message):
    with pytest.raises(InputError, match=message):
        parse_games(text)
