"""Questions on the equilibria of a signalling game."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, Literal

from grader.answers.signalling import SignallingProfiles
from grader.judges.follow_through import Link
from grader.judges.sets import SetQuestion, what_falls_short
from solver.information.signalling import Profile, SignallingGame

Concept = Literal["separating", "pooling", "intuitive"]


class SignallingEquilibria(SetQuestion[Profile], frozen=True, kw_only=True, tag="signalling_equilibria"):
    """All pure equilibria of one kind. `hint` is the feedback where one is missing."""

    game: SignallingGame
    concept: Concept
    hint: str = ""

    @cached_property
    def answer_type(self) -> SignallingProfiles:
        return SignallingProfiles.of(self.game, pooling=self.concept != "separating")

    def followed(self, link: Link, readings: Sequence[Any]) -> tuple[Profile, ...] | None:
        """Apply the intuitive criterion to the student's own pooling equilibria, if she gave any."""
        pooling = [profile for profile in readings[0] if profile.is_pooling]
        return tuple(filter(self.game.is_intuitive, pooling)) if pooling else None

    def why_not(self, item: Profile) -> str:
        return f"{self.show((item,))}: {self._fault(item)}."

    def what_is_missing(self, answer: tuple[Profile, ...]) -> str:
        return f"{what_falls_short(answer)}. {self.hint}"

    def _fault(self, profile: Profile) -> str:
        game = self.game
        if profile.is_pooling == (self.concept == "separating"):
            return f"the types send {'the same message' if profile.is_pooling else 'different messages'}"
        for message in game.unjustified(profile):
            belief = "the belief that Bayes' rule gives" if message in profile.sends else "any belief"
            action = game.actions[profile.replies[message]]
            return f"after {game.messages[message]}, {action} is not a best response to {belief}"
        for type_ in game.switchers(profile):
            now, then = game.stakes(profile, type_)
            other = game.messages[1 - profile.sends[type_]]
            return f"type {game.types[type_]} would switch to {other} and get {then} instead of {now}"
        (type_,), unsent = game.ruled_out(profile), profile.unsent
        return (
            f"{game.messages[unsent]} is equilibrium-dominated for type {game.types[type_]} alone, and "
            f"{game.actions[profile.replies[unsent]]} is not a best response if the sender is of the other type"
        )
