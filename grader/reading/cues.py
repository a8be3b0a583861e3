"""Words that the rules on reasons look for. The vocabulary gives each word its tag, and these cut across the tags."""


def _listed(words: str) -> tuple[str, ...]:
    return tuple(word.strip() for word in words.split(","))


SO = _listed("so, thus, hence, therefore")
# These open a reason, as a comma does.
OPENERS = (*_listed("as, i.e., which, where"), *SO)
# These would say of "none" or "all" what is counted, so they open a reason only after a name or a number.
LINKS = _listed("who, out of, with, by, via, after, to, has, gives, than, beats, defeats, better than")
# These end the words that say again what was asked.
COPULAS = ("is", "are", "be", "=", ":", ",")
CAVEATS = _listed("i, my, me, if, when, could, at least, at most, others")
# These may as well be part of a hedge as speak of the game.
VAGUE = _listed("time, chance, say")
SMALL = _listed("small, smaller, smallest, low, lower, lowest")
WRONG = _listed("wrong, false, incorrect, mistake, opposite")
# These make the next name or number an object.
POINTERS = _listed("than, over, of, out of, from, instead of, rather than, compared to, compared with")
# After a number, these make it the answer in some other case: "80 with the new road".
CONDITIONS = _listed("with, without, for, under, counting")
# These point at a cell without naming it.
PLACES = _listed("top, bottom, upper, corner, middle, centre, center")
XOR = ("xor", "⊕")

# The rest are beginnings, so that "exceed" covers "exceeds".

# Before an answer, these would change the number, or give it to the other side.
CHANGING = WRONG + _listed(
    """near, close, double, twice, half, extra, old, exceed, increas, add, reduc, rais, hawk, dove, responder, proposer,
    chooser, cutter, opponent, rival, seller, buyer, clean, muddy, black, white, stay, switch, avoid, reject, refus,
    block, cancel, proper, binary, multiple, more, less, greater, higher, lower, larger, smaller, bigger, could,
    at least, at most, others"""
)
# Beside another possible answer, these could offer it.
OFFERING = _listed(
    "answer, final, really, correct, true, right, good, work, accept, else, mean, change, equal, same, tie, close, like"
)
# These show what a number is the number of.
COUNTING = _listed(
    """total, sum, nim, period, ratio, halves, multiple, whole, proper, divis, average, mod, binary, base, worth, left,
    opponent"""
)
METHODS = _listed("dominance, domination, elimination, deletion, zero-sum, zero sum, nash, strateg, multiple, iesds")
# An unknown word that starts so could deny the answer.
NEGATING = _listed("un, in, im, non, anti, dis")
# These say that a cell is no equilibrium.
LEAVING = _listed(
    """would deviate, will deviate, can deviate, to deviate, would switch, will switch, can switch, to switch, deviates,
    deviation, switches"""
)
# These say that one option is as good as another.
LEVEL = _listed("50/50, 50 / 50, 50 : 50, fifty")
