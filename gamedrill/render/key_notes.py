"""Notes that go beside a key: which other answers are right, and what earns a share of the points."""

from grader.judges import AnyQuestion
from grader.judges.bayesian import ResponsesByType
from grader.judges.blanks import Construction, Fill
from grader.judges.decisions import RegretTable
from grader.judges.filling import FilledMatrix, FilledTree, Joined
from grader.judges.formulas import GivenFormula, GivenFormulas
from grader.judges.general import PayoffPair
from grader.judges.graph_games import WinningStrategy
from grader.judges.matchings import StableMatching
from grader.judges.mixes import DominatingMix, EquilibriumMix, EquilibriumPayoffs
from grader.judges.moves import PileMove
from grader.judges.node_by_node import NodeByNode
from grader.judges.numbers import Margin, PairQuestion
from grader.judges.order import Order
from grader.judges.outcomes import Outcome
from grader.judges.picks import PickOne, Selections
from grader.judges.ranges import RangeQuestion
from grader.judges.sets import SetQuestion
from grader.judges.sharing import CoreAllocation, EachAmount
from grader.judges.tree_equilibria import TreeEquilibria
from grader.judges.tree_plans import BestPlan
from grader.judges.trees import PerfectProfiles, PlayPath, Threat
from grader.judges.weak_order import WeakOrder
from inputs.phrasing import some_of


def other_answers(question: AnyQuestion) -> str:
    """Say which answers are right besides the model answer, if there can be any."""
    match question:
        case NodeByNode():
            return other_answers(question.asked)
        case WeakOrder() if question.unlike:
            return "Any valid order is right, if its result differs from that of the first order."
        case Order() | WeakOrder():
            return "Any valid order is right."
        case Construction():
            return "Any numbers that give the game this property are right."
        case Threat():
            return "Any Nash equilibrium that is not subgame perfect is right."
        case DominatingMix():
            return "Any other mix that dominates the strategy is also right."
        case BestPlan():
            return "Any other plan with the same payoff is also right."
        case WinningStrategy():
            return "Any strategy that wins from the same nodes is right."
        case CoreAllocation() if any(map(str.isdigit, question.model_answer)):
            return "Any allocation in the core is right."
        case StableMatching(is_any=True):
            return "Any stable matching is right."
        case EquilibriumMix() | EquilibriumPayoffs() if _has_several_equilibria(question):
            return (
                "The game has other equilibria. "
                "Any that the problem allows is right, but all parts must use the same one."
            )
        case Outcome() if question.curves or len(question.points) > 1:
            return "Other pairs are right too, as the worked solution shows."
        case PileMove():
            return _also(question, list(question.position.winning_moves()))
        case PickOne():
            return _also(question, list(question.key))
        case PlayPath() if len(question.key) > 1:
            return "The path of any subgame-perfect equilibrium is right."
        case PayoffPair() if len(set(question.keys)) > 1:
            return _also(question, [f"({first}, {second})" for first, second in question.keys[1:]])
        case Selections() if len(question.keys) > 1:
            return _also(question, list(map(question.show, question.keys)))
        case EachAmount() if question.other_keys:
            return "There is a tie, so other amounts are right too, as the worked solution shows."
        case GivenFormula() | GivenFormulas():
            return "Any equivalent form is right."
    return ""


def _has_several_equilibria(question: EquilibriumMix | EquilibriumPayoffs) -> bool:
    return len(question.subsets) > 1 or any(len(mixes) > 1 for mixes in question.subsets[0])


def _also(question: AnyQuestion, answers: list[str]) -> str:
    others = [each for each in dict.fromkeys(answers) if each != question.model_answer]
    return f"Also right: {some_of([f'“{each}”' for each in others])}." if others else ""


def credit_note(question: AnyQuestion) -> str:
    """Say what an answer earns that is partly right, if anything."""
    match question:
        case NodeByNode():
            return credit_note(question.asked)
        case Order():
            return "Each valid step earns an equal share of the points."
        case WeakOrder():
            return "Each step before the first mistake earns an equal share of the points."
        case PerfectProfiles() if len(question.key) == 1:
            return "Each right action earns an equal share of the points. Each wrong one loses a share."
        case SetQuestion() | TreeEquilibria() | PerfectProfiles() | Joined():
            return "Each right item earns an equal share of the points. Each wrong one loses a share."
        case Fill() | FilledMatrix() | FilledTree() | Margin() | RegretTable():
            return "Each right number earns an equal share of the points."
        case GivenFormulas() | ResponsesByType() | Selections() | StableMatching(is_any=False):
            return "Each right entry earns an equal share of the points."
        case PairQuestion() if not (question.matrix and question.matrix.game.single_entry):
            return "Each player’s number earns half of the points."
        case RangeQuestion():
            return "Give half of the points if the only mistake is to include or leave out an endpoint."
    return ""
