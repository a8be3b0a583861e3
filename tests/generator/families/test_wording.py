"""What is printed states its definitions, and holds nothing of the templates that it came from."""

import re
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest
from msgspec import Struct
from msgspec.structs import astuple

from generator.assignment.marking_settings import MarkingTable
from generator.assignment.problem_tables import read_problem
from generator.catalogue import all_families
from generator.lending import loans_to
from generator.problems.style import Style
from generator.prose.templating import Templates, built_in_source
from generator.settings import Keys
from generator.stream import Stream
from grader.issued.prose import Span
from tests.generator.families.test_families import variations

SEEDS = 2
_CODE = r"\b(?:None(?! of| has| starts)|True|False|Undefined|nan|inf)\b|\w\(\d+, \d+\)|<<|>>|<%|%>|[\ue000\ue001]|&#?\w+;|\d\.\d{9}"
_BLANKS = re.compile(r"\{rows\} × \{columns\}|^____$")
DEBRIS = {
    "text": re.compile(rf"{_CODE}|[][{{}}<>\\$_]|(?<!\w)['*]|\w [,.;?]|[,;] ?[,.;]|\(\)"),
    "label": re.compile(rf"{_CODE}|[][{{}}<>\\']|\$(?!\d)"),
    "number": re.compile(r"^(?!-?\d+([./]\d+)?$)"),
    # A word in a formula has to be a command, or be marked as text.
    "maths": re.compile(rf"{_CODE}|(?<![\\a-zA-Z])(?<!\\text\{{)[a-z]{{3}}|[-+] *[-+]|[-+=] *$"),
    "code": re.compile(""),
}


def spans_in(value):
    if isinstance(value, Span):
        yield value
    elif isinstance(value, tuple | Struct):
        for each in value if isinstance(value, tuple) else astuple(value):
            yield from spans_in(each)


def debris_in(problem, templates, names=None, seeds=SEEDS):
    """Each part is worded alone and after the others, as its solution then leans on theirs."""
    found = set()
    for seed in range(seeds if problem.family else 0):
        stream = Stream("wording", seed)
        drawn = problem.deal(problem.options(stream), stream, choosy=False).problem
        askable = list(problem.asking(drawn).questions(names))
        for parts in (askable, askable[::-1], *([part] for part in askable)):
            asking = replace(problem, typed=seed != 1).asking(drawn, templates, parts)
            printed = {f"{use}_{part}": asking.prose(use, part) for part in parts for use in ("ask", "solve", "hint")}
            for macro, prose in (printed | {"statement": asking.statement()}).items():
                texts = ((span.kind, _BLANKS.sub("sets", span.text)) for span in spans_in(prose))
                found |= {(macro, text) for kind, text in texts if DEBRIS[kind].search(text)}
    return found


def problem_of(family, options):
    return read_problem(Keys({**options, "id": "p", "family": family}), Style(), MarkingTable(), Path(), {})


@cache
def varied_problems(name):
    return [problem_of(name, options) for options in variations(all_families()[name])]


@pytest.mark.parametrize("name", all_families())
def test_no_family_prints_debris(name):
    for problem in varied_problems(name):
        assert debris_in(problem, Templates({})) == set()


@pytest.mark.parametrize("slip", ['fraction("choice")', "none", "chooser | list", "1 / 3", "cake"])
def test_debris_is_noticed(slip):
    name = "families/fair-division.md"
    source = built_in_source(name).replace("<< half >>", f"<< {slip} >>")
    assert "solve_cut" in dict(debris_in(problem_of("fair-division", {}), Templates({name: source})))


# Terms on which books differ, each with the words that settle it.
DEFINITIONS = {
    r"(strictly|strongly) dominate": r"(is better|has a better expected payoff)( for its player)? against every",
    r"(strictly|strongly) dominant": r"better than each of its player’s other strategies",
    r"weakly dominate": r"never worse, and is better at least once",
    r"iterated deletion": r"iterated deletion of (strictly|strongly) dominated",
    r"strictly competitive": r"only if a positive linear change makes it zero-sum. It is not enough that the players rank",
    r"Nash equilibri(um|a)(?! in every)": r"switching alone|each is a best response|by changing only its own",
    r"best response": r"at least as|as high as possible|each player’s mix is a best response",
    r"Pareto": r"better for one player and no worse for the other",
    r"Prisoner’s Dilemma": r"both players prefer another cell",
    r"subgame": r"with (all|everything) that follows it",
    r"saddle point": r"may tie with other entries",
    r"rationalizable": r"or a mix of others",
    r"evolutionarily stable": r"A mutant may be|count as mutants",
    r"Borda": r"each voter gives",
    r"exploitability": r"the mean of these two",
}


@pytest.mark.parametrize("name", all_families())
def test_a_part_that_is_asked_alone_defines_the_terms_on_which_books_differ(name):
    family = all_families()[name]
    for problem in varied_problems(name):
        stream = Stream("terms")
        for drawn in (family.kind.draw(each, stream) for each in list(family.combinations(problem.choices))[::2]):
            for part in problem.asking(drawn).questions():
                assert undefined_in(sheet_text(problem.asking(drawn, Templates({}), [part]), part)) == [], part


def plain_text(prose):
    return " ".join("".join(span.text for span in spans_in(prose)).split())


def sheet_text(asking, part):
    return f"{plain_text(asking.statement())} {plain_text(asking.prose('ask', part))}"


def undefined_in(text):
    return [term for term, words in DEFINITIONS.items() if re.search(term, text) and not re.search(words, text)]


def own_matrix(rows, cols, *matrices):
    payoffs = dict(zip(("row_payoffs", "col_payoffs"), matrices, strict=False))
    return "matrix", {"game": {"rows": list(rows), "cols": list(cols), **payoffs}}


HOSTS = {
    **{name: (name, {}) for name, family in all_families().items() if family.kind.shows},
    "evolution": ("evolution", {"kind": "symmetric"}),
    "zero-sum dominance": ("dominance", {"zero_sum": True}),
    "a lettered tree": ("tree-matrix", {"given": "matrix"}),
    "chance and hidden moves": ("tree", {"chance": True, "hidden": True}),
    "zero-sum in pairs": own_matrix("HT", "HT", [[1, -1], [-1, "1/3"]], [[-1, 1], [1, "-1/3"]]),
    "all tied": own_matrix("UD", "LMR", [[0, 0, 0], [0, 0, 0]]),
    "relabelled": own_matrix("123", "12", [[3, 0], [0, 3], [1, 1]], [["0.5", 2], [2, 2], [1, 0]]),
}


def all_parts(problem):
    return [
        *problem.family.parts,
        *(name for name, loan in loans_to(problem.family).items() if loan.lender != "filling"),
    ]


@pytest.mark.parametrize("host", HOSTS)
def test_no_borrowed_part_prints_debris(host):
    problem = problem_of(*HOSTS[host])
    assert debris_in(problem, Templates({}), all_parts(problem), seeds=1) == set()


@pytest.mark.parametrize("host", HOSTS)
def test_borrowed_parts_define_their_terms_and_a_statement_defines_each_once(host):
    problem = problem_of(*HOSTS[host])
    for stream in map(Stream, range(2)):
        drawn = problem.draw(problem.family.options(problem.choices, stream), stream, choosy=False)
        askable = list(problem.asking(drawn).questions(all_parts(problem)))
        together = problem.asking(drawn, Templates({}), askable)
        statement = plain_text(together.statement())
        for part in askable:
            assert undefined_in(f"{statement} {plain_text(together.prose('ask', part))}") == [], part
            assert undefined_in(sheet_text(problem.asking(drawn, Templates({}), [part]), part)) == [], part
        terms = [span.text for span in spans_in(together.statement()) if span.italic]
        assert len(terms) == len(set(terms))
