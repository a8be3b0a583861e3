"""Kinds of question. Each reads an answer, shows how it was read, and judges it. Builds store them as data."""

from grader.kinds.numbers import Margin, Payoffs, SecurityLevel
from grader.kinds.order import Order
from grader.kinds.sets import BestResponses, Cells, Dominated
from grader.kinds.written import Essay

AnyQuestion = BestResponses | Cells | Dominated | Essay | Margin | Order | Payoffs | SecurityLevel
