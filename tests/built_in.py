"""The banks and the library. Reading a story tries it on many draws, so each is read only once."""

from functools import cache
from pathlib import Path

from gamedrill.commands.banks import bank_text
from generator.assignment.reading import parse_assignment
from tests.support import HEAD


@cache
def bank_named(name):
    return parse_assignment(bank_text(name, "seed"), Path())


@cache
def library_problem(name):
    (problem,) = parse_assignment(f'{HEAD}[[problem]]\nuse = "{name}"', Path()).problems
    return problem
