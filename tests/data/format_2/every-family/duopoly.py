from fractions import Fraction

from gamedrill.plugin import Problem, answer_to, expression, formula, number, part, range_of


class Duopoly(Problem):
    name = "duopoly"
    summary = "A reaction function, and patience"

    top: int
    cost: int

    @classmethod
    def draw(cls, options, stream):
        return cls(stream.between(100, 200), stream.between(10, 40))

    @property
    def response(self):
        return expression("max(0, (a - c - y)/2)", a=self.top, c=self.cost)

    @part("The best response")
    def ask_response(self):
        return formula(self.response, "y >= 0", slips={"cost-left-out": f"max(0, ({self.top} - y)/2)"})

    @part("The best response to 20")
    def ask_reply(self):
        return number(Fraction(self.top - self.cost - 20, 2), follows=answer_to("response", y=20))

    @part("When two years outweigh one")
    def ask_patience(self):
        return range_of("delta >= (sqrt(5) - 1)/2", "0 < delta < 1", slips={"one-year-only": "none"})
