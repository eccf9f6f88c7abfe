"""SAC on the simulator in this process."""

from copy import copy
from typing import Any

import numpy as np
from gymnasium.vector import SyncVectorEnv

from athletic.learning.device import torch_device
from athletic.learning.off_policy.trainer import Trainer
from athletic.learning.storage import Arrays
from quadruped_locomotion.training.sac.request import SacRequest
from quadruped_locomotion.training.sac.simulation import ShovedWalk, episode


def train(request: SacRequest) -> dict[str, Any]:
    """Train, or resume, and give the figures to report."""
    settings, random = request.settings, np.random.default_rng([request.seed, 2])
    makers = [
        lambda: ShovedWalk(copy(request.walk), request.policy(), request.reward, settings.shoves)
    ] * settings.environments
    trainer = Trainer(SyncVectorEnv(makers), settings, request.seed, torch_device(request.device))

    def speed(arrays: Arrays) -> float:
        return episode(request.walk, request.policy(arrays), int(random.integers(2**63))).figures["speed"]

    with request.run() as run:
        trainer.train(run, speed, lambda best: request.file(best).write(run.policy), request.recorded, request.enough)
        return request.report(run, trainer.best, trainer.step)
