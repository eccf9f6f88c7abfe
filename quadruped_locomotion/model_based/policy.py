"""The form of policy that `train model-based` makes: a model of the dynamics, and the settings for planning with it."""

import numpy as np

from athletic.arrays import Array
from athletic.errors import UserError
from athletic.learning.dynamics.model import Dynamics
from athletic.learning.policy_file import PolicyFile
from athletic.settings import validate
from athletic.vectors import roll_pitch_yaw
from quadruped_locomotion.controller import LegController
from quadruped_locomotion.learned.interface import Interface
from quadruped_locomotion.learned.odometry import Tracked
from quadruped_locomotion.messages import Estimate, Legs
from quadruped_locomotion.model import Quadruped
from quadruped_locomotion.model_based.follower import Follower
from quadruped_locomotion.model_based.messages import Request
from quadruped_locomotion.model_based.planner import Planner
from quadruped_locomotion.model_based.settings import STEP, PlanningSettings
from quadruped_locomotion.model_based.state import TRUNK, layout, make_state

FORM = "dynamics model"


def cycles_per_step(robot: Quadruped) -> int:
    rate = robot.settings.simulation.rate
    if abs((cycles := round(STEP * rate)) / rate - STEP) > 0.02 * STEP:
        raise UserError(f"a learned model needs control cycles that add up to {STEP:g} s, and {rate:g} Hz has none")
    return cycles


class ModelBased(Tracked):
    """`decide` follows the plans that `follower` is offered, and leaves in `request` what a `Planner` must answer."""

    layout = staticmethod(layout)
    needs_planner = True

    def __init__(self, file: PolicyFile, robot: Quadruped) -> None:
        super().__init__(file, robot)
        self.cycles, self._slots, self.joints = cycles_per_step(robot), robot.slots, len(robot.joints)
        self.model = Dynamics(file.arrays, len(TRUNK) + self.joints, self.joints)
        self.settings = validate(PlanningSettings, file.info.details.get("planning", {}))
        if len(self.settings.generators.shorten) != self.joints // 4:
            raise UserError(
                f"planning.generators.shorten needs {self.joints // 4} numbers, one for each joint of a leg"
            )
        self.wanted = np.array([robot.settings.task.speed, 0.0, 0.0])
        """Forward, left and turning."""
        self.follower = Follower(self.settings, self.model.history, self.joints, 0.0)
        self.request: Request | None = None
        self.state = np.zeros(len(TRUNK) + self.joints, np.float32)

    def steer(self, speed: float, turn: float) -> None:
        for name, value, limit in zip(("speed", "turn"), (speed, turn), self.settings.max_velocity[::2], strict=True):
            if not abs(value) <= limit:
                raise UserError(f"a {name} of {value:g} is beyond {limit:g}, this policy's planning.max_velocity")
        self.wanted = np.array([speed, 0.0, turn])

    def planner(self, seed: int, exploration: float = 0.0) -> Planner:
        return Planner(self.model, self.settings, self.joints, seed, exploration)

    def decide(self, interface: Interface, legs: Legs, estimate: Estimate, heading: float, number: int) -> Array:
        if not number:
            self.follower = Follower(self.settings, self.model.history, self.joints, heading)
        attitude, velocity = tuple(estimate.orientation), self.velocity(estimate)
        self.state = make_state(interface, legs.position[self._slots], attitude, estimate.angular_velocity, velocity)
        action, self.request = self.follower.act(int(legs.stamp), self.state, roll_pitch_yaw(attitude)[2], self.wanted)
        return action

    def controller(self, robot: Quadruped, walk: bool) -> LegController:
        from quadruped_locomotion.model_based.controller import ModelController

        return ModelController(robot, self, walk)
