"""The judges. Each names its type of answer, and gives a verdict on one. Builds store them."""

from grader.judges.blanks import Construction, Fill
from grader.judges.formulas import GivenFormula
from grader.judges.general import Choice, Strategies, Value
from grader.judges.mixes import DominatingMix, EquilibriumMix, EquilibriumPayoffs, EquilibriumValue
from grader.judges.moves import PileMove
from grader.judges.numbers import Margin, Payoffs, SecurityLevel
from grader.judges.order import Order
from grader.judges.picks import PickOne, Picks, Selections
from grader.judges.ranges import GivenRange, ParameterRange
from grader.judges.sets import BestResponses, Cells, Dominated
from grader.judges.trees import PerfectProfiles, PlayPath, Threat, TreePayoffs
from grader.judges.triples import Triples
from grader.judges.weak_order import WeakOrder
from grader.judges.written import Essay

_General = Choice | Essay | Fill | PickOne | Picks | Selections | Strategies | Value
_OnMatrices = BestResponses | Cells | Dominated | Margin | Order | Payoffs | SecurityLevel | WeakOrder
_OnMixes = DominatingMix | EquilibriumMix | EquilibriumPayoffs | EquilibriumValue
_OnTrees = PerfectProfiles | PlayPath | Threat | TreePayoffs
_InLetters = GivenFormula | GivenRange | ParameterRange
AnyQuestion = _General | _InLetters | _OnMatrices | _OnMixes | _OnTrees | Construction | PileMove | Triples
