"""From a robot's steps to the transitions of a replay."""

import numpy as np

from athletic.learning.off_policy.replay import Lookahead, Transitions
from quadruped_locomotion.learned.steps import Event, Step
from quadruped_locomotion.training.sac.reward import Reward
from quadruped_locomotion.training.sac.settings import WalkingSettings


class Experience:
    """Works one step behind, since only the next step shows whether an episode was cut short."""

    def __init__(self, settings: WalkingSettings, reward: Reward) -> None:
        self._reward = reward
        self._lookahead = Lookahead(settings.lookahead, settings.discount)
        self._before: list[Step] = []

    def add(self, step: Step) -> Transitions | None:
        self._before.append(step)
        if len(self._before) < 3:
            return None
        first, second = self._before.pop(0), self._before[0]
        fell, real = second.event == Event.FELL, second.event != Event.BEGINS and first.event != Event.FELL
        seen = first.observation, first.action, second.observation, second.velocity
        earned = np.array([self._reward(*seen, fell)])
        outcome = second.observation[None], earned, np.array([fell]), np.array([step.event == Event.BEGINS])
        return self._lookahead.push(first.observation[None], first.action[None], outcome, np.array([real]))
