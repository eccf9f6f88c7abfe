"""The forms that a quadruped's policy can have. A new one needs a subclass of `Learned`, and a line in `FORMS`."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, NamedTuple

from athletic.errors import UserError
from athletic.learning.policy_file import PolicyFile
from quadruped_locomotion.messages import Estimate
from quadruped_locomotion.model import Quadruped

if TYPE_CHECKING:
    from quadruped_locomotion.controller import LegController


class Form(NamedTuple):
    """Its code is named as `module:name`, so that only the form in use is imported."""

    policy: str
    """The subclass of `Learned`."""
    episode: str
    """For `evaluate`: a function of a `Walk`, the policy and a seed, which gives an `Episode`."""
    shipped: tuple[str, ...]
    """The methods whose policies are in `config/quadruped/policies/METHOD-ROBOT.safetensors`."""


FORMS = {
    "clocked network": Form(
        "quadruped_locomotion.learned.clocked:Clocked",
        "quadruped_locomotion.training.search:episode",
        ("ars", "random-search"),
    ),
    "history network": Form(
        "quadruped_locomotion.learned.history:Remembering",
        "quadruped_locomotion.training.sac.simulation:episode",
        ("sac",),
    ),
    "dynamics model": Form(
        "quadruped_locomotion.model_based.policy:ModelBased",
        "quadruped_locomotion.training.model_based.episode:episode",
        ("model-based",),
    ),
}


class Learned(ABC):
    """A policy that is ready to run. It is pickled to reach a cluster."""

    needs_odometry = False
    needs_planner = False
    """Whether the node `model_planner` must run."""

    def __init__(self, file: PolicyFile, robot: Quadruped) -> None:
        """The file's description has been checked. A subclass raises `UserError` if the arrays do not fit."""
        self.info = file.info

    @staticmethod
    @abstractmethod
    def layout(robot: Quadruped) -> dict[str, list[str]]:
        """The names of the numbers in an `observation` and in an `action`."""

    @abstractmethod
    def controller(self, robot: Quadruped, walk: bool) -> "LegController":
        """What runs in the `leg_controller` node. With `walk`, it sets off unasked."""

    def steer(self, speed: float, turn: float) -> None:
        """Walk so in `evaluate`, in m/s and rad/s, and not as the task says."""
        raise UserError(f"--speed and --turn are for model-based; {self.info.method:.60} walks only as it has learnt")

    def moved(self, odometry: Estimate) -> None:  # noqa: B027
        """If it `needs_odometry`, this gets each message of `odometry_topic`."""
