"""Kinds of question. Each reads an answer, shows how it was read, and judges it. Builds store them."""

from grader.kinds.blanks import Construction, Fill
from grader.kinds.general import Choice, PayoffPair, Strategies, Value
from grader.kinds.mixes import DominatingMix, EquilibriumMix, EquilibriumPayoffs, EquilibriumValue
from grader.kinds.moves import PileMove
from grader.kinds.numbers import Margin, Payoffs, SecurityLevel
from grader.kinds.order import Order
from grader.kinds.picks import PickOne, Picks, Selections
from grader.kinds.ranges import ParameterRange
from grader.kinds.sets import BestResponses, Cells, Dominated
from grader.kinds.trees import PerfectProfiles, PlayPath, Threat, TreePayoffs
from grader.kinds.triples import Triples
from grader.kinds.weak_order import WeakOrder
from grader.kinds.written import Essay

_General = Choice | Essay | Fill | PayoffPair | PickOne | Picks | Selections | Strategies | Value
_OnMatrices = BestResponses | Cells | Dominated | Margin | Order | Payoffs | SecurityLevel | WeakOrder
_OnMixes = DominatingMix | EquilibriumMix | EquilibriumPayoffs | EquilibriumValue
_OnTrees = PerfectProfiles | PlayPath | Threat | TreePayoffs
AnyQuestion = _General | _OnMatrices | _OnMixes | _OnTrees | Construction | ParameterRange | PileMove | Triples
