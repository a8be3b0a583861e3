"""The words and signs that an answer may hold besides labels and numbers.

This is a list of what is allowed. Any other word makes an answer unreadable, so a word that changes the
meaning is never skipped for being unknown. The longest phrase that fits is taken.
"""

from enum import Enum, auto

from inputs.phrasing import ORDINAL_WORDS, ordinals


class Tag(Enum):
    STRATEGY = auto()
    NUMBER = auto()
    PLAYER = auto()
    UNKNOWN = auto()
    FILLER = auto()
    QUALIFIER = auto()  # filler beside an answer, but "no unique equilibrium" is not "none"
    DELETE = auto()
    CHOOSE = auto()
    ALSO = auto()
    BOTH = auto()
    DOUBT = auto()
    NOT = auto()
    NONE = auto()
    BECAUSE = auto()
    RESULT = auto()
    PAYOFF = auto()
    EXTREME = auto()
    DOMINATES = auto()
    DOMINATES_IT = auto()
    DOMINATED = auto()
    DOMINATED_BY = auto()
    BY = auto()
    FOR = auto()
    AGAINST = auto()
    THEN = auto()
    AND = auto()
    COMMA = auto()
    STOP = auto()
    COLON = auto()
    EQUALS = auto()
    ARROW = auto()
    DASH = auto()
    SLASH = auto()
    TIMES = auto()
    GREATER = auto()
    LESS = auto()
    OPEN = auto()
    CLOSE = auto()


_PHRASES = {
    Tag.FILLER: """
        the, a, an, is, are, was, were, be, been, being, it, its, it's, they, this, that, these, those, there, there's,
        which, we, i, my, our, us, you, her, his, their, she, he, of, in, at, on, as, with, using, via, to, from, has,
        have, had, do, does, can, will, would, must, should, here, now, again, answer, answers, ans, final, game,
        matrix, table, cell, cells, entry, entries, profile, profiles, pair, pairs, set, list, order, sequence,
        strategy, strategies, action, actions, move, pure, nash, find, found, exist, exists, occur, occurs, located,
        namely, follows, following, respectively, equal, equals, any, every, all, everything, player, players,
        strictly, strongly, iterated, iterative, iteratively, dominance, domination, elimination, deletion, deletions,
        iesds, ieds, idsds, by iesds, by ieds, by iterated, by dominance, by elimination, step, steps, round, rounds,
        stage, zero-sum, zero sum, i think, i think that, i believe, i get, i got, i found, i have, we get, we have,
        a nash, a pure, a saddle, with a, in pure, in this, in the, in order, at all, i.e., only a mixed one,
        let, only mixed, only in mixed, only a mixed
    """,
    Tag.DELETE: """
        delete, deletes, deleted, deleting, eliminate, eliminates, eliminated, eliminating, remove, removes, removed,
        removing, drop, drops, dropped, strike, struck, strike out, cross out, crossed out, cross off, rule out,
        ruled out, get rid of, goes
    """,
    Tag.CHOOSE: """
        play, plays, played, playing, choose, chooses, chosen, choosing, choice, pick, picks, best, response,
        responses, responds, reply, replies, br, a best response
    """,
    Tag.QUALIFIER: """
        unique, a unique, only, just, single, a single, sole, strict, exactly, other, another, several, multiple
    """,
    Tag.ALSO: "also, too, as well, so is, so are",
    Tag.BOTH: "both, both players, both of them, each, each player, either player",
    Tag.DOUBT: """
        or, either, but, maybe, perhaps, possibly, probably, except, unless, however, although, though, instead,
        actually, otherwise, rather, wait, sorry, no answer, no idea, not sure, n/a, don't know, idk, ?, ±,
        one of, any order, either order, i have nothing, i got nothing, ~~
    """,
    Tag.NOT: "not, never, nor, cannot, can't, isn't, aren't, doesn't, don't, hasn't, won't, ¬, ≠, !=",
    Tag.NONE: """
        none, no, nil, null, nothing, neither, empty, dne, nonexistent, non-existent, ∅, ø, φ, { }, ( ), [ ],
        no equilibrium, no equilibria, no ne, no nash, no pure, no saddle, no such, no strategy, no dominated,
        not exist, doesn't exist, doesnt exist, don't exist, not any, not have, doesn't have, don't have,
        isn't one, isnt one, is not one, isn't any, isnt any, aren't any, arent any, isn't a, is not a,
        not have one, doesn't have one, zero equilibria, 0 equilibria, zero saddle, 0 saddle, zero pure,
        0 pure, zero nash, 0 nash, neither row nor column,
        neither player has one
    """,
    Tag.BECAUSE: "because, since, as it, as neither, as no, as both, as each, bc, ∵",
    Tag.RESULT: """
        equilibrium, equilibria, equilibriums, in equilibrium, eq, eqm, ne, n.e., nes, the ne, a ne, psne, pne,
        pure ne, unique ne, only ne, saddle, saddles, saddlepoint, saddlepoints, point, points, solution,
        solutions, outcome, outcomes, result, resulting, leaving, leaves, left with, ending, ends, end up,
        remain, remains, remaining, survive, survives, surviving, survivor, survivors
    """,
    Tag.PAYOFF: """
        payoff, payoffs, pay-off, pay-offs, pay off, a payoff, payout, payouts, value, values, a value, v,
        utility, utilities, get, gets, getting, gives, giving, yields, yielding, pays, paying, earns, receives,
        wins, worth, about, approx, approx., approximately, roughly, guarantee, guarantees, security level, loses
    """,
    Tag.EXTREME: """
        maximin, minimax, maxmin, minmax, max-min, min-max, max min, min max, max, min, maximum, minimum,
        maxima, minima, maximums, minimums, maxes, mins, lower value, upper value
    """,
    Tag.DOMINATES: "dominates, dominate, dominating, dom, doms, beats, better than",
    Tag.DOMINATES_IT: "dominates it, beats it",
    Tag.DOMINATED: "dominated",
    Tag.DOMINATED_BY: "dominated by, dom by, dom. by, beaten by, worse than, loses to, in favour of, in favor of",
    Tag.BY: "by",
    Tag.FOR: "for",
    Tag.AGAINST: """
        against, vs, vs., versus, if, when, given, facing, response to, responses to, reply to, replies to,
        responds to, br to, br(, br1(, br2(, brr(, brc(
    """,
    Tag.THEN: """
        then, next, finally, firstly, secondly, lastly, after that, afterwards, followed by, so, thus, hence, therefore
    """,
    Tag.AND: "and, &, +, ∪, as well as, while",
    Tag.COMMA: "|",
    Tag.STOP: ";, ., •, ·, ◦, (i), (ii), (iii), (iv), (v), (vi), (vii), (viii)",
    Tag.COLON: ":",
    Tag.EQUALS: "=, ≈, ~",
    Tag.ARROW: "→",
    Tag.DASH: "-",
    Tag.SLASH: "/",
    Tag.TIMES: "×, x",
    Tag.GREATER: ">, >>",
    Tag.LESS: "<",
    Tag.OPEN: "(, [, {",
    Tag.CLOSE: "), ], }",
}

ORDINALS = {spelling: n for n in range(1, len(ORDINAL_WORDS) + 1) for spelling in ordinals(n)}
ORDINALS["last"] = len(ORDINAL_WORDS) + 1

VOCABULARY = {phrase.strip(): tag for tag, phrases in _PHRASES.items() for phrase in phrases.split(",")}
VOCABULARY |= dict.fromkeys(ORDINALS, Tag.THEN)
VOCABULARY |= {",": Tag.COMMA, "\n": Tag.STOP} | dict.fromkeys(["'", '"', "*", "!", "#", "'s"], Tag.FILLER)

NUMBER_WORDS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
PLAYER_WORDS = (
    ("row", "rows", "u1", "row player", "player 1", "player one", "player i", "p1", "first player"),
    (
        "column",
        "columns",
        "col",
        "cols",
        "col.",
        "u2",
        "column player",
        "player 2",
        "player two",
        "player ii",
        "p2",
        "second player",
    ),
)
