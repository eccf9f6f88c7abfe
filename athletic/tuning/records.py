"""The lines of a study file."""

from typing import Annotated, Any, Literal

from pydantic import Field

from athletic.learning.preference.evidence import RATINGS
from athletic.settings import Settings
from athletic.tuning.space import Action, Space

FORMAT_VERSION = 1
MAX_COMPARISONS, MAX_BLIND = 1000, 100

Side = Literal["a", "b"]
Choice = Literal["a", "b", "tie", "a_fell", "b_fell", "both_fell"]
SIDES: tuple[Side, Side] = ("a", "b")


class Header(Settings):
    """The first line."""

    kind: Literal["study"] = "study"
    format_version: int = FORMAT_VERSION
    space: Space
    subject: dict[str, Any]
    """What is being tuned and who judges it, so that answers about different things are never mixed."""
    learner: Literal["mixture", "linecospar", "random"] = "mixture"
    seed: int = Field(0, ge=0, lt=2**63)


class Plan(Settings):
    """How many questions to ask in all. The latest plan holds."""

    kind: Literal["plan"] = "plan"
    comparisons: int = Field(default=25, ge=1, le=MAX_COMPARISONS)
    blind: int = Field(default=5, ge=0, le=MAX_BLIND)


class Question(Settings):
    kind: Literal["question"] = "question"
    a: Action
    b: Action
    favourite: Side | None = None
    """In the blind comparison, the side that the best action is on."""

    def action(self, side: Side) -> Action:
        return self.a if side == "a" else self.b


class Refusal(Settings):
    """An action that could not be tried. It withdraws an open question about that action."""

    kind: Literal["refusal"] = "refusal"
    action: Action
    reason: str


class Trial(Settings):
    """One side of the open question has run on the robot."""

    kind: Literal["trial"] = "trial"
    side: Side
    outcome: str
    recording: str = ""


class Suggestion(Settings):
    """The preferred action would be better still with this parameter one step higher or lower."""

    parameter: str
    direction: Literal["higher", "lower"]


class Answer(Settings):
    kind: Literal["answer"] = "answer"
    choice: Choice
    ratings: dict[Side, Annotated[int, Field(ge=1, le=RATINGS)]] = Field(default={})
    suggestion: Suggestion | None = None

    @property
    def fallen(self) -> list[Side]:
        return [side for side in SIDES if self.choice in (f"{side}_fell", "both_fell")]

    @property
    def preferred(self) -> Literal["a", "b", "tie"] | None:
        """One that fell has lost. None if both did."""
        if self.choice in ("a", "b_fell"):
            return "a"
        if self.choice in ("b", "a_fell"):
            return "b"
        return "tie" if self.choice == "tie" else None


class Undo(Settings):
    """Takes back the latest answer that still stands, and opens its question again."""

    kind: Literal["undo"] = "undo"


class Export(Settings):
    """Lets the study recognise a file as its own, which it may replace."""

    kind: Literal["export"] = "export"
    action: Action
    sha256: str


Record = Annotated[Plan | Question | Refusal | Trial | Answer | Undo | Export, Field(discriminator="kind")]
