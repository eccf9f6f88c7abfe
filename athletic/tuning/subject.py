"""What a study needs of the thing that is being tuned."""

from pathlib import Path
from threading import Event
from typing import Any, TypedDict

from athletic.tuning.space import Action


class Refused(Exception):
    """The action cannot be tried, now or later. The learner will keep away from it."""


class Preview(TypedDict):
    """A side view for the page to animate."""

    period: float
    """[s] between frames"""
    frames: list[list[list[float]]]
    """(frames, points, 2): forward and up [m], with the ground at zero. The view follows the first point."""
    limbs: list[list[int]]
    """Chains of points, from the farthest to the nearest."""
    caption: str


class Subject:
    noun = "setting"
    """What the page calls an action."""
    suffix = ".yaml"
    """Of the exported file."""
    live = False
    """Whether actions are executed, when the operator says go."""

    def identity(self) -> dict[str, Any]:
        """What must be the same for a study to be resumed."""
        raise NotImplementedError

    def warm_up(self) -> None:
        """Do whatever is slow the first time, before a person is kept waiting by it."""

    def prepare(self, action: Action) -> None:
        """Make the action ready to be tried, or raise `Refused`."""

    def preview(self, action: Action) -> Preview | None:
        return None

    def execute(self, action: Action, recording: Path, halt: Event) -> str:
        """Run one trial, ending it early if `halt` is set, and say how it went.

        Raises `Refused`, or `UserError` if the trial could not begin. `recording` is an unused folder name.
        """
        raise NotImplementedError

    def stop(self) -> None:
        """The stop button. Called from any thread at any time, after `halt` has been set."""

    def export(self, action: Action, path: Path) -> None:
        raise NotImplementedError
