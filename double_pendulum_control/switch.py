"""The LQR switch, which stands behind every policy."""

import math

import numpy as np
from numpy.typing import NDArray

from athletic.arrays import Array
from athletic.compiled import compiled
from double_pendulum_control.config import PendulumConfig
from double_pendulum_control.controllers.regulator import Regulator, regulate
from double_pendulum_control.plant import PERIOD

_BALANCING, _JUMP, _LAST = range(3)


class LqrSwitch:
    """Passes the policy's torque on, except inside the LQR's region of attraction."""

    def __init__(self, config: PendulumConfig) -> None:
        self.regulator = Regulator(config)
        self.level = self.regulator.attraction_level() if config.switch.enabled else 0.0
        """The region is `e'Pe < level`."""
        self.entry = config.switch.entry * self.level
        fade = math.exp(-PERIOD / config.switch.blend_time) if config.switch.blend_time else 0.0
        # The fading jump is a disturbance to the LQR, so only a small one is smoothed.
        rule = (self.level, self.entry, fade, 0.05 * config.max_torque)
        self._arguments = (self.regulator.gain, self.regulator.cost_to_go, rule, config.driven)
        self.reset()
        self.torque(np.zeros(4), np.zeros(2))

    def reset(self, count: int = 1) -> None:
        """Get ready for `count` runs side by side."""
        self._memory, self._nobody = np.zeros((count, 3)), np.zeros(count, dtype=bool)

    @property
    def balancing(self) -> bool:
        """Whether the LQR is in charge, in every run."""
        return 0.0 not in self._memory[:, _BALANCING].tolist()

    @property
    def in_charge(self) -> list[bool]:
        """`balancing`, for each run."""
        return (self._memory[:, _BALANCING] > 0).tolist()

    def torque(self, state: Array, proposed: Array) -> Array:
        """The torque to apply, given the one that the policy proposes in this state."""
        return self.torques(state[None], proposed[None])[0]

    def torques(self, states: Array, proposed: Array, excused: NDArray[np.bool_] | None = None) -> Array:
        """`torque`, with one row for each run. In those that are `excused`, the policy stays in charge."""
        return _switch(*self._arguments, self._memory, states, proposed, self._nobody if excused is None else excused)


@compiled
def _switch(
    gain: Array,
    cost_to_go: Array,
    rule: tuple[float, float, float, float],
    driven: int,
    memory: Array,
    states: Array,
    proposed: Array,
    excused: NDArray[np.bool_],
) -> Array:
    leave, enter, fade, max_jump = rule
    torques = proposed.copy()
    for i, run in enumerate(memory):
        balance, level = regulate(gain, cost_to_go, (states[i, 0], states[i, 1], states[i, 2], states[i, 3]))
        # A broken policy must reach the hardware node, which stops the robot, and not hide behind the LQR.
        broken = not math.isfinite(proposed[i, 0] + proposed[i, 1])
        if level >= (leave if run[_BALANCING] else enter) or broken or excused[i]:
            run[_BALANCING], run[_LAST] = 0.0, proposed[i, driven]
            continue
        if not run[_BALANCING]:
            run[_BALANCING], run[_JUMP] = 1.0, min(max(run[_LAST] - balance, -max_jump), max_jump)
        run[_JUMP] *= fade
        torques[i, driven], torques[i, 1 - driven] = balance + run[_JUMP], 0.0
    return torques
