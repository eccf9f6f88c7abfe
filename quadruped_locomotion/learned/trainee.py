"""The robot's side of training: a policy that explores with a learner's weights, and tells of each decision."""

from collections.abc import Callable
from math import inf

import numpy as np

from athletic.arrays import Array
from athletic.errors import UserError
from athletic.learning.network import Network
from athletic.learning.off_policy.settings import LOG_STD_RANGE
from athletic.learning.policy_file import PolicyFile
from quadruped_locomotion.learned.controller import PolicyController
from quadruped_locomotion.learned.history import ANGLE_UNIT, FORM, HEADING, Remembering, blank_network
from quadruped_locomotion.learned.interface import Interface
from quadruped_locomotion.learned.policy_files import checked_policy, describe_policy
from quadruped_locomotion.learned.steps import Event, Step
from quadruped_locomotion.messages import Command, Estimate, Legs, Request
from quadruped_locomotion.model import Quadruped
from quadruped_locomotion.modes import Mode

MAX_UNHEARD = 2000
"""Steps that the learner may miss before the robot stops. The collector keeps twice as many for it."""
RUNNING, PAUSED, FALLEN, HALTED = "running", "paused", "paused after a fall", "halted: "
UNARMED = "paused by the hardware node"
_SOURCE, _MARKS = "the message", ("revision", "finished", "share")


class Explorer(Remembering):
    """Weights are a policy file with two more arrays: `revision`, the steps that the learner has, and `finished`."""

    def __init__(self, robot: Quadruped, seed: int, tell: Callable[[Step], None]) -> None:
        info = describe_policy(robot, FORM, method="sac", command="", seed=seed)
        super().__init__(PolicyFile(info, blank_network(len(robot.joints), 0)), robot)
        self._robot, self._tell, self._random = robot, tell, np.random.default_rng([seed, 3])
        self.revision, self.exploring = -1, False
        self._finished, self._unheard, self._left, self._told_at, self._turned = False, 0, 0, 0, 0.0

    def adopt(self, content: bytes) -> None:
        """Swap the weights, or raise `UserError` and keep the old ones."""
        file = PolicyFile.unpack(content, _SOURCE)
        if file.info != self.info:
            checked_policy(file, self._robot, _SOURCE)
        network, marks = Network.from_arrays(file.arrays), [file.arrays.get(name, np.empty(0)) for name in _MARKS]
        if any(mark.size != 1 for mark in marks) or network.sizes[-1] != 2 * self._joints:
            raise UserError(f"{_SOURCE} is a policy, but not the weights of a SAC learner")
        revision, finished, share = (mark.item() for mark in marks)
        if revision < max(self.revision, 0):
            raise UserError(f"revision {revision} is older than {self.revision}; for another training, launch again")
        if self.revision < 0:
            super().__init__(file, self._robot)
        elif (file.info.rate, network.sizes[0], share) != (self.info.rate, self.network.sizes[0], self.share):
            raise UserError(f"{_SOURCE} has another rate, history or share than the weights before it")
        self._unheard *= revision == self.revision
        self.info, self.network, self.revision, self._finished = file.info, network, revision, bool(finished)

    def hindrance(self, stamp: int) -> str:
        if self.revision < 0:
            return "no learner has sent weights yet"
        if self._finished:
            return "the training has finished"
        if self._unheard >= MAX_UNHEARD:
            return f"the learner has taken in none of the last {MAX_UNHEARD} steps"
        return super().hindrance(stamp)

    def observe(self, interface: Interface, legs: Legs, estimate: Estimate, heading: float, new: bool) -> None:
        self._turned *= not new
        super().observe(interface, legs, estimate, heading + self._turned, new)

    def fell(self, stamp: int) -> None:
        if self.exploring:
            self._note(stamp, Event.FELL, np.zeros(self._joints))
        self.exploring = False

    def _act(self, stamp: int, new: bool) -> Array:
        if not self.exploring:
            return self.best_action()
        mean, log_std = np.split(self.network(self.observation[None])[0].astype(float), 2)
        action = np.nan_to_num(np.tanh(self._random.normal(mean, np.exp(log_std.clip(*LOG_STD_RANGE)))))
        on_time = not new and abs((stamp - self._told_at) / 1e9 * self.info.rate - 1) < 0.5
        self._note(stamp, Event.FOLLOWS if on_time else Event.BEGINS, action)
        self._left -= self.hold
        if new or self._left <= 0:
            # An episode ends without a stop: the robot only gets a new heading, near the one that it has.
            task = self._robot.settings.task
            error = task.yaw_scatter * self._random.uniform(-1, 1)
            self._turned += float(self.observation[HEADING]) * ANGLE_UNIT - error
            self.observation[HEADING], self._left = error / ANGLE_UNIT, task.steps
            self._note(stamp, Event.BEGINS, action)
        return action

    def _note(self, stamp: int, event: Event, action: Array) -> None:
        self._unheard, self._told_at = self._unheard + 1, stamp
        self._tell(Step(stamp, event, self.observation.copy(), action))


class Trainee(PolicyController):
    """Whatever stops it, only `resume` starts it again. A stop by the safety layer is learnt as a fall."""

    def __init__(self, robot: Quadruped, explorer: Explorer, walk: bool) -> None:
        self._explorer, self.status = explorer, RUNNING if walk else PAUSED
        super().__init__(robot, explorer, walk)

    def resume(self) -> None:
        if reason := self._explorer.hindrance(int(self.state.command.stamp)):
            raise UserError(reason)
        self.stand_up()
        self.state.wanted_velocity[0], self.state.wanted_until, self.status = 1.0, inf, RUNNING

    def pause(self, status: str = PAUSED) -> None:
        self.state.wanted_until, self.status = 0.0, status

    def set_velocity(self, forward: float, left: float, turn: float, hold: float | None = None) -> None:
        """This can only stop it."""
        if not forward > 0:
            self.pause()

    def lie_down(self) -> None:
        self.pause()
        super().lie_down()

    def rest(self) -> None:
        if self.status == RUNNING and self.mode != Mode.RESTING:
            self.pause(UNARMED)
        super().rest()

    def update(self, legs: Legs, estimate: Estimate) -> tuple[Command | None, Request | None]:
        result = super().update(legs, estimate)
        if self.mode != Mode.ACTIVE:
            self._explorer.fell(int(legs.stamp))
        if self.status == RUNNING and self.mode == Mode.FALLEN:
            self.pause(FALLEN)
        elif self.status == RUNNING and self.mode == Mode.ACTIVE and self.hindrance:
            self.pause(HALTED + self.hindrance)
        return result

    def _decide(self, legs: Legs, estimate: Estimate) -> None:
        # While it fades out, the joints do not get the actions that are chosen.
        self._explorer.exploring = self.mode == Mode.ACTIVE and not self._stopping
        super()._decide(legs, estimate)
