"""A shared pond and Cournot competition: the equilibrium against the optimum."""

from dataclasses import replace
from fractions import Fraction
from functools import cached_property, partial
from typing import Self

from msgspec import structs

from generator import api
from generator.api import InputError, Problem, Stream, answer_to, label, number, part, setting, table
from generator.planting.odds import different
from generator.problems.course_words import with_words_of
from generator.problems.people import working_out
from generator.problems.questions import owned_by
from generator.problems.two_players import former_names, two_players
from generator.prose.commons_graphs import equilibrium_graph, response_graph
from generator.settings import Numbers, game_setting, numbers
from grader.issued.prose import Span
from grader.judges.general import Value
from solver.exact import Exact, simplest
from solver.markets.commons import Commons

LETTERS, LARGEST = "ABCDE", 999

_TOTAL = "hours hour hrs h units unit q firms crews"
_AMOUNT = f"{_TOTAL} firm crew makes fishes qa q1 ha h1"
_A_TOTAL = ("total", "Q =", "H =")
_MONEY = "£ € pounds dollars euros"


class Options(api.Settings):
    kind: str = setting("pond", api.one_of("pond", "cournot"), 'Crews on a "pond", or firms in a "cournot" market')
    players: int = setting(3, api.whole(2, len(LETTERS)), "The number of crews or firms")
    unequal: bool = setting(False, api.flag, "Whether their costs differ")
    price: Numbers | None = game_setting(
        numbers(1, LARGEST, 2, 2), 'Your own price: "120 2" means 120 less twice the total'
    )
    costs: Numbers | None = setting(
        None, numbers(0, LARGEST, 2, len(LETTERS)), 'Your own costs, one for each player, such as "30 30"'
    )

    @property
    def own_game(self) -> Commons | None:
        return Commons(self.price[0], self.price[1], tuple(self.costs)) if self.price and self.costs else None

    def check(self) -> None:
        own = self.own_game
        if not own and (self.price or self.costs):
            raise InputError("price and costs: your own game needs both. Give the other too, or leave both out.")
        if own and max(own.costs) >= own.top:
            raise InputError(f"costs: the price starts at {own.top}, and each cost has to be less. Lower the costs.")


def _planted(options: Options, stream: Stream) -> Commons:
    """Draw the amounts first. Each cost then lies below the price by the slope times that player's amount."""
    count = options.players
    # With equal costs, these amounts leave the optimum whole, and the profit and the loss small enough.
    amount = stream.choice([n for n in range(3, min(31, 63 // (count - 1)) + 1) if n * (count + 1) % 2 == 0])

    def attempt() -> Commons:
        amounts = different(count, api.Range(2, 24), stream) if options.unequal else [amount] * count
        slope = stream.between(1, 5)
        price = slope * max(amounts) + stream.between(2, 40)
        return Commons(price + slope * sum(amounts), slope, tuple(price - slope * each for each in amounts))

    def is_neat(game: Commons) -> bool:
        is_small = max(game.top, game.loss, *game.profits) <= LARGEST
        return is_small and game.optimum.denominator == 1 and game.optimum not in game.equilibrium

    return api.first_found(attempt, is_neat)


class SharedResource(Problem):
    """`others` is the total to which A's best response is asked."""

    name = "commons"
    title = "The commons and Cournot"
    summary = "A shared pond or Cournot competition: the equilibrium against the optimum"
    defaults = Options()
    default_parts = ("response", "equilibrium", "optimum", "loss")
    levels = {
        "easy": {"kind": ["pond", "cournot"], "players": 2, "parts": ["response", "equilibrium", "profit"]},
        "medium": {"players": [3, 4], "parts": ["equilibrium", "optimum", "loss", "fee"]},
        "hard": {"kind": "cournot", "unequal": True, "parts": ["equilibrium", "profit", "optimum", "loss"]},
    }

    game: Commons
    is_pond: bool
    others: Exact

    @classmethod
    def draw(cls, options: Options, stream: Stream) -> Self:
        game = options.own_game or _planted(options, stream)
        room = game.room(game.costs[0])
        telling = [
            others
            for others in range(1, room // 1)
            if (room - others) % 2 == 0 and (room - others) // 2 not in (others, game.equilibrium[0])
        ]
        return cls(game, options.kind == "pond", stream.choice(telling) if telling else simplest(Fraction(room, 4)))

    def fits(self, options: Options) -> bool:
        game = self.game
        is_stable = all(0 < own == game.best_response(n, game.total - own) for n, own in enumerate(game.equilibrium))
        return is_stable and self.count == options.players and self.equal != options.unequal

    @property
    def count(self) -> int:
        return len(self.game.costs)

    @cached_property
    def player_names(self) -> tuple[str, ...]:
        """Two players have the course's names, and more have letters."""
        return two_players(self.style, ("A", "B"), "qhpr") if self.count == 2 else tuple(LETTERS[: self.count])

    @property
    def _money(self) -> str:
        return with_words_of(_MONEY, self.style.currency)

    def _about_the_first(self, question: Value, *, is_shared: bool = False) -> Value:
        """Let an answer name the first player. If the number `is_shared` by all, it may be given as anybody's."""
        name = self.player_names[0]
        question = structs.replace(question, owner=None if is_shared else owned_by(0, self.player_names))
        return question if name == "A" else structs.replace(question, words=(*question.words, name.casefold()))

    @property
    def equal(self) -> bool:
        return len(set(self.game.costs)) == 1

    @property
    def cost(self) -> int:
        return self.game.costs[0]

    @property
    def price(self) -> Exact:
        """What a unit brings in at the equilibrium."""
        return self.game.price(self.game.total)

    @part("A's best response to a given total of the others")
    def ask_response(self) -> api.Question:
        game, others = self.game, self.others
        slips = {
            "rival-output-ignored": game.best_response(0, 0),
            "margin-driven-to-zero": game.room(self.cost) - others,
            "unit-cost-left-out": Fraction(game.room(0) - others, 2),
        }
        asked = number(game.best_response(0, others), slips=slips, words=_AMOUNT, other_things=_A_TOTAL)
        return self._about_the_first(asked)

    @part("Each player's amount in equilibrium")
    def ask_equilibrium(self) -> api.Question:
        game, count, names = self.game, self.count, self.player_names

        def amounts_at(*costs: int) -> tuple[Exact, ...]:
            return replace(game, costs=costs).equilibrium

        if self.equal:
            slips = {
                "cartel-share-for-equilibrium": Fraction(game.optimum, count),
                "group-total-for-own-amount": game.total,
                "unit-cost-left-out": amounts_at(*[0] * count)[0],
                "duopoly-formula-for-more": amounts_at(*game.costs[:2])[0] if count > 2 else None,
            }
            return number(game.equilibrium[0], slips=slips, words=f"{_AMOUNT} each per", other_things=_A_TOTAL)
        spellings = {
            name: (f"q{letter}", f"q{n}", f"h{letter}", f"h{n}", *former)
            for n, (name, letter, former) in enumerate(
                zip(names, LETTERS, former_names(names, LETTERS), strict=False), 1
            )
        }
        return api.vector(
            dict(zip(names, game.equilibrium, strict=True)),
            slips={
                "rivals-given-own-cost": [amounts_at(*[cost] * count)[0] for cost in game.costs],
                "unit-cost-left-out": amounts_at(*[0] * count),
            },
            feedback=[self.say("amount_at_cost", cost) for cost in game.costs],
            words=_AMOUNT,
            spellings=spellings,
        )

    @part("A's profit in equilibrium")
    def ask_profit(self) -> api.Question:
        words = f"{self._money} profit makes firm crew {'each per' if self.equal else ''}"
        revenue = self.price * self.game.equilibrium[0]
        asked = number(
            self.game.profits[0], slips={"unit-cost-left-out": revenue}, words=words, other_things=("total",)
        )
        return self._about_the_first(asked, is_shared=self.equal)

    @part("The total that is best for the group or cartel")
    def ask_optimum(self) -> api.Question:
        slips = {
            "selfish-total-for-optimum": self.game.total,
            "margin-driven-to-zero": self.game.room(min(self.game.costs)),
            "unit-cost-left-out": Fraction(self.game.room(0), 2),
        }
        words = f"{_TOTAL} total together altogether combined between"
        return number(self.game.optimum, slips=slips, words=words, owner=owned_by(None, self.player_names))

    @part("The total profit that the equilibrium loses against the optimum")
    def ask_loss(self) -> api.Question:
        return number(
            self.game.loss,
            slips={"amounts-for-lost-profit": self.game.total - self.game.optimum},
            follows=self.game.best_profit - self.count * answer_to("profit") if self.equal else None,
            words=f"{self._money} profit total loss lost lose more larger",
        )

    @part("The fee that brings about the optimum", needs='kind = "pond" and equal costs')
    def ask_fee(self) -> api.Question | None:
        if not (self.is_pond and self.equal):
            return None
        game, harm = self.game, Fraction(self.game.slope, self.count) * answer_to("optimum")
        return number(
            game.fee,
            slips={"whole-margin-as-fee": game.price(game.optimum) - self.cost},
            # The fee that brings about the student's own optimum, and what an hour takes from the others there.
            follows=[game.top - self.cost - (self.count + 1) * harm, (self.count - 1) * harm],
            words=f"{self._money} each per hour fee tax f t",
        )

    def shortcuts(self) -> api.Shortcuts:
        game, best = self.game, self.game.best_response(0, self.others)
        return {
            "response": {"match the others": best == self.others, "the equilibrium": best == game.equilibrium[0]},
            "optimum": {"one player's equilibrium amount": game.optimum in game.equilibrium},
        }

    def difficulty(self) -> dict[str, int]:
        return {"players": self.count, "different costs": len(set(self.game.costs))}

    def working(self) -> dict[str, object]:
        game, others, share = self.game, self.others, simplest(Fraction(self.game.optimum, self.count))
        who, what, letter = ("Crew", "Hours", "h") if self.is_pond else ("Firm", "Units", "q")
        names = list(map(label, self.player_names))
        players = list(zip(names, game.costs, game.equilibrium, game.profits, strict=True))
        active = [(name, cost, amount) for name, cost, amount, _ in players if amount]
        return {
            "commons": game,
            "pond": self.is_pond,
            "names": names,
            "q": Span(letter, "maths"),
            "Q": Span(letter.upper(), "maths"),
            "lowest": min(game.costs),
            "margin": game.price(others) - self.cost,
            "room_left": game.room(self.cost) - others,
            "share": share,
            "rest": game.optimum - share,
            "active": active,
            "active_costs": sum(cost for _, cost, _ in active),
            "idle": [name for name, _, amount, _ in players if not amount],
            "total_profit": sum(game.profits),
            "working_out": working_out,
            "response_graph": partial(response_graph, game, self.player_names, what, others),
            "equilibrium_graph": partial(equilibrium_graph, game, self.player_names, what),
            "cost_table": table([[who, *names], ["Cost", *game.costs]]),
            "outcome": table([[who, "Cost", what, "Profit"], *players]),
        }

    def export(self) -> dict[str, object]:
        kind, price = "pond" if self.is_pond else "cournot", {"top": self.game.top, "slope": self.game.slope}
        return {"game": {"kind": kind, "price": price, "costs": list(self.game.costs), "others": str(self.others)}}
