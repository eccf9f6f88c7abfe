"""Navigation as a Gymnasium environment. Importing `athletic.environments` registers it."""

from typing import Any

from athletic.arrays import Array
from quadruped_locomotion.rooms import ROOM
from quadruped_locomotion.sight.environment import CrossingEnv
from quadruped_locomotion.sight.navigation.route import LIMITS, limit
from quadruped_locomotion.sight.navigation.task import Navigation


class NavigationEnv(CrossingEnv):
    """Observations are those of the form `images`. An action is the body's velocity, as shares of `LIMITS`."""

    task_class, actions = Navigation, 3

    def __init__(self, **arguments: Any) -> None:
        super().__init__(ROOM, **arguments)

    def _carry_out(self, action: Array) -> None:
        velocity = self._eyes.stride.decision.velocity
        velocity[:] = action * LIMITS
        limit(velocity)
