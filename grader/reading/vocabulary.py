"""The words and signs that an answer may hold besides names and numbers. The longest phrase that fits is taken.

This is a list of what is allowed. Outside a reason, any other word makes an answer unreadable, so a word that changes
the meaning is never skipped for being unknown.
"""

from collections.abc import Iterable

from grader.reading.tokens import Tag
from inputs.phrasing import ORDINAL_WORDS, ordinals

_PHRASES = {
    Tag.FILLER: """
        the, a, an, is, are, was, were, be, been, being, it, its, they, this, that, these, those, there, which, who,
        whoever, we, i, my, our, us, you, her, his, their, them, she, he, of, in, at, on, as, with, using, via, to,
        from, has, have, had, do, does, can, will, would, must, should, here, now, still, again, always, answer,
        answers, ans, final, game, matrix, table, cell, cells, entry, entries, profile, profiles, pair, pairs, set,
        list, order, sequence, strategy, strategies, action, actions, move, pure, nash, find, found, exist, exists,
        occur, occurs, located, namely, follows, following, respectively, equal, equals, player, players, strictly,
        strongly, iterated, iterative, iteratively, dominance, domination, elimination, deletion, deletions, iesds,
        ieds, idsds, by iesds, by ieds, by iterated, by dominance, by elimination, step, steps, round, rounds, stage,
        zero-sum, zero sum, i think, i believe, i get, i got, we get, a nash, a pure, a saddle, in pure, in this,
        in the, in order, at all, i.e., let, yes, need, needs, needed, required, than before, no others, no other,
        nothing else, no one else, nobody else, and no others, and nothing else, and no one else, only mixed,
        only in mixed, ', ", *, !, #, 's, £, €, $, ¥
    """,
    Tag.DELETE: """
        delete, deletes, deleted, deleting, eliminate, eliminates, eliminated, eliminating, remove, removes, removed,
        removing, drop, drops, dropped, strike, struck, strike out, cross out, crossed out, cross off, rule out,
        ruled out, get rid of, goes
    """,
    Tag.CHOOSE: """
        play, plays, played, playing, choose, chooses, chosen, choosing, choice, pick, picks, select, selects, take,
        takes, use, uses, go, goes to, produce, produces, makes, hold, holds, force, say, says, best, optimal, response,
        responses, responds, reply, replies, br, a best response
    """,
    Tag.QUALIFIER: "unique, a unique, only, just, single, a single, sole, strict, exactly",
    Tag.OTHER: "other, another, several, multiple",
    Tag.ALSO: "also, too, as well, so is, so are",
    Tag.BOTH: "both, both players, both of them, each, each player, either player, apiece, per",
    Tag.ALL: "all, any, every, everything, everyone, everybody, every one",
    Tag.EXCEPT: "except, except for, but, apart from, other than, besides, excluding",
    Tag.DOUBT: """
        or, either, maybe, perhaps, possibly, probably, unless, however, although, though, instead, actually, otherwise,
        rather, wait, sorry, oops, no answer, no idea, no clue, sure, unsure, n/a, don't know, dunno, idk, ?, ±, ~~,
        one of, any order, either order, i have nothing, i got nothing, might, may, likely, possible, guess, guessed,
        guessing, hope, hopefully, assume, assuming, suppose, presumably, arguably, apparently, seems, depends,
        depending, alternative, alternatively, doubt, confident, certain, roughly speaking, give or take, so far, etc,
        and so on, and more, and others, among others, reverse, reversed, way round, way around, vice versa, kidding,
        for now, tentative, provisional, dubious, doubtful, questionable, plausible, iffy, ballpark, thereabouts, gut,
        hunch, luck, lucky, estimate, suspect, reckon, think, feel, believe, forget, forgot, remember, check this,
        at the minimum, at the maximum, are more, nothing to say, no result, no results, no response, no reply,
        no choice, no entry, at best, at worst, mostly, usually, often, sometimes, most cases, most of the time
    """,
    Tag.NOT: "not, never, nor, cannot, can't, isn't, aren't, doesn't, don't, hasn't, won't, wouldn't, ¬, ≠, !=",
    Tag.NONE: """
        none, no, nil, null, nothing, neither, nobody, no one, no-one, empty, empty set, dne, nonexistent, non-existent,
        ∅, ø, φ, { }, ( ), [ ], not exist, doesn't exist, don't exist, not any, not have, doesn't have, don't have,
        isn't one, is not one, isn't any, aren't any, isn't a, is not a, not have one, doesn't have one,
        neither row nor column, neither player has one, neither has one, nobody has one, none of them, no such,
        not a single one, nowhere, no better spot, no better move, can't force a win, cannot force a win
    """,
    Tag.BECAUSE: "because, since, as it, bc, ∵, due to, thanks to",
    Tag.RESULT: """
        equilibrium, equilibria, equilibriums, in equilibrium, eq, eqm, ne, n.e., nes, the ne, a ne, psne, pne, pure ne,
        unique ne, only ne, saddle, saddles, saddlepoint, saddlepoints, point, points, solution, solutions, outcome,
        outcomes, result, resulting, leaving, leaves, left with, ending, ends, end up, ends up, remain, remains,
        remaining, survive, survives, surviving, survivor, survivors
    """,
    Tag.PAYOFF: """
        payoff, payoffs, pay-off, pay-offs, pay off, a payoff, payout, payouts, value, values, a value, v, utility,
        utilities, get, gets, getting, gives, giving, yields, yielding, pays, paying, earns, receives, wins, scores,
        expects, expected, worth, about, approx, approx., approximately, roughly, guarantee, guarantees, security level
    """,
    Tag.LOSES: "loses",
    Tag.EXTREME: """
        maximin, minimax, maxmin, minmax, max-min, min-max, max min, min max, max, min, maximum, minimum, maxima,
        minima, maximums, minimums, maxes, mins, lower value, upper value
    """,
    Tag.DOMINATES: "dominates, dominate, dominating, dom, doms, beats, beat, defeats, better than, preferred to",
    Tag.DOMINATES_IT: "dominates it, beats it",
    Tag.DOMINATED: "dominated",
    Tag.DOMINATED_BY: "dominated by, dom by, dom. by, beaten by, worse than, loses to, in favour of, in favor of",
    Tag.BY: "by",
    Tag.FOR: "for",
    Tag.AGAINST: """
        against, vs, vs., versus, if, when, given, facing, response to, responses to, reply to, replies to, responds to,
        br to, br(, br1(, br2(, brr(, brc(
    """,
    Tag.THEN: """
        then, next, finally, firstly, secondly, lastly, after that, afterwards, followed by, so, thus, hence, therefore
    """,
    Tag.COMMON: """
        in all, out of, incl., at least, at most, as likely, more likely, equally likely, make sure, makes sure,
        instead of, rather than, compared to, compared with, seconds
    """,
    Tag.EXPLAINING: "best play, base 2, next to",
    Tag.GOOD: "at least as good",
    Tag.AND: "and, &, ∪, as well as, while, whereas",
    Tag.COMMA: "|",
    Tag.STOP: ";, ., •, ·, ◦, (i), (ii), (iii), (iv), (v), (vi), (vii), (viii)",
    Tag.COLON: ":",
    Tag.EQUALS: "=, ≈, ~",
    Tag.ARROW: "→",
    Tag.PLUS: "+, plus",
    Tag.DASH: "-",
    Tag.SLASH: "/, ÷",
    Tag.TIMES: "×, x, times",
    Tag.OPERATOR: "^, ⊕, xor, mod, minus, ≤, ≥, <=, >=",
    Tag.GREATER: ">, >>",
    Tag.LESS: "<",
    Tag.OPEN: "(, [, {",
    Tag.CLOSE: "), ], }",
}
# These may have an ending, such as -s, -ed or -ing.
_STEMS = {
    Tag.TOPIC: """
        amount animal auction bid bidder branch cake candidate card cart chance child children chip cm coin contest cost
        counter crew customer depth difference dollar driver euro expectation fee firm hour layer level minute node
        number offer option output people percent pie piece pile pirate population position pound price prize
        probability profit proportion quantity road route score share size spot square stone stretch subtree surplus
        time token tree trip type unit vase vertex vote voter
    """,
    Tag.GOOD: """
        better big bigger biggest correct dominant efficient favor favour gain good great greater greatest high higher
        highest large larger largest majority more most prefer safe stable strong top true win winner won
    """,
    Tag.BAD: """
        bad fail false fewer fewest incorrect irrational less lose loser loss lost low lower lowest mistake negative
        opposite prune short skip small smaller smallest without worse worst wrong
    """,
    Tag.EXPLAINING: """
        aboard accept accommodate accord achieve add adjacent agree align alpha announce announcement anticipate
        argument assurance attain average avoid back backward balance ballot bar base bayes bet beta binary bite black
        block blue bluff board borda bottom bought braess break bribe bridge busy buy buyer calculate call cancel carry
        cartel catch center centre chain cheap cheapest chocolate chooser classic clean colour combine common compare
        competition competitive compute condition condorcet congestion connect constant contestant cooperate cooperation
        coordinate copy corner count cournot cover credible crowd cut cutoff cutter cycle deal decimal decision defect
        defection definition derivative detour deviate deviation diagonal differ different digit dilemma discount divide
        divisible division dominator door dove draw due earn eat edge elect enter envy exceed expect exploit face factor
        fair faster fight fish fit flow foc fold fork formula free function goat grim group grundy halves hand hare harm
        hat hawk hear hide host hunt hurt identical immediate imply improve incentive include increase indifference
        indifferent induction information initial injury interest invade join joint knowledge lead line linear longer
        loop margin marginal match maximise maximize median method mex middle minimise minimize mirror mix mixture
        monopoly move mover muddy multiples multiply mutant mutual neighbor neighbour nim nimsum non nonzero odd
        opponent optimum paid pairwise paradox pareto parity path pattern pay pennies penny perfect period place plan
        planner plurality poison positive power preference profitable proper proportional propose proposer punish push
        quick quicker raise rank rate ratio rational rationality reach red reduce refusal refuse regret reject relies
        rely remainder repeat respond responder reveal reward rise rival root rule runoff sacrifice same save scale
        sealed search sell seller separate shape shortcut shorter slow slower social sold solvable solve split spread
        stag star stay steal subgame sucker sum support switch symmetric symmetry target temptation threat threaten
        threshold tie tied total touch traffic transfer transform trigger trust truthful unaffected unchanged undercut
        unilateral weak weight white whole zigzag
    """,
    Tag.COMMON: """
        above across after ahead allow alone along already anyone anything anywhere apply away become before begin
        behind below between bring case change close come complete consider continue could did direct double down during
        early easy else elsewhere end enough even ever everywhere extra fact fall far few fix follow forever form front
        full further give going gone got half happen head help hers herself him inside into itself keep kept kind know
        known late later leaf learn least leave left lie like long look made make many matter mean meet much near new
        note off old once ones onto open original others out outside over overall own part pass put read real
        reason rest return right run said see seen show shown side simple someone something soon stand start stop such
        than themselves through throughout together took towards turn twice under until up very want way what whatever
        whenever where wherever whether whichever whose why within work yet
    """,
}

ORDINALS = {spelling: n for n in range(1, len(ORDINAL_WORDS) + 1) for spelling in ordinals(n)}
ORDINALS["last"] = len(ORDINAL_WORDS) + 1

VOCABULARY = {phrase.strip(): tag for tag, phrases in _PHRASES.items() for phrase in phrases.split(",")}
VOCABULARY |= dict.fromkeys(ORDINALS, Tag.THEN) | {",": Tag.COMMA, ", ...": Tag.DOUBT, "\n": Tag.STOP}
GLOSSARY = {stem: tag for tag, stems in _STEMS.items() for stem in stems.split()}

NUMBER_WORDS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
PLAYER_WORDS = tuple(
    tuple(words.split(", "))
    for words in (
        "row, rows, u1, row player, player 1, player one, player i, p1, first player",
        "column, columns, col, cols, col., u2, column player, player 2, player two, player ii, p2, second player",
        "u3, player 3, player three, player iii, p3, third player",
    )
)


def stems_of(word: str) -> list[str]:
    """Give a word, and what it could be without its ending: `betting` gives `bet`, and `making` gives `make`."""
    bare = [word.removesuffix(ending) for ending in ("s", "es", "ed", "ing", "ly") if word.endswith(ending)]
    doubled = [stem[:-1] for stem in bare if stem[-1:] == stem[-2:-1]]
    return [word, *(stem for stem in (*bare, *(f"{stem}e" for stem in bare), *doubled) if len(stem) > 2)]


def all_stems(words: Iterable[str]) -> set[str]:
    return {stem for word in words for stem in stems_of(word)}
