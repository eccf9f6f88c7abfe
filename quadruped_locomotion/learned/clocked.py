"""The form of policy that random search and ARS make: one network, on the newest observation and a clock."""

from athletic.arrays import Array
from athletic.learning.policy_file import PolicyFile
from athletic.learning.search.policy import Policy, act
from quadruped_locomotion.learned.controller import Reactive
from quadruped_locomotion.learned.interface import Interface, layout, observe, sizes
from quadruped_locomotion.messages import Estimate, Legs
from quadruped_locomotion.model import Quadruped

FORM = "clocked network"


class Clocked(Reactive):
    layout = staticmethod(layout)

    def __init__(self, file: PolicyFile, robot: Quadruped) -> None:
        super().__init__(file, robot)
        self.network, self._slots = Policy.from_arrays(file.arrays, *sizes(robot)), robot.slots

    def decide(self, interface: Interface, legs: Legs, estimate: Estimate, heading: float, number: int) -> Array:
        observation = observe(
            interface, legs.position[self._slots], tuple(estimate.orientation), heading, legs.foot_force
        )
        return act(self.network, observation, number * interface.period)
