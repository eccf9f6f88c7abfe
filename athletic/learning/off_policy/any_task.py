"""SAC or DQN on a Gymnasium environment, from its ID to a policy file."""

from contextlib import closing
from typing import Any

import numpy as np
from gymnasium.vector import SyncVectorEnv

from athletic.learning.device import torch_device
from athletic.learning.gym_task import Layout, describe_policy, make, return_figures, returns
from athletic.learning.off_policy.settings import DqnSettings, SacSettings
from athletic.learning.off_policy.trainer import Trainer
from athletic.learning.policy_file import PolicyFile
from athletic.learning.request import Request
from athletic.learning.storage import Arrays
from athletic.settings import validate

JUDGED_EPISODES = 10
REPORTED_EPISODES = 20


def train_on(name: str, request: Request) -> dict[str, Any]:
    """Train, or resume, and give the figures to report."""
    settings = validate(SacSettings if request.method == "sac" else DqnSettings, request.given)
    seed, where = request.seed, torch_device(request.device)
    with closing(make(name)) as environment:
        layout = Layout(environment)
        info = describe_policy(environment, name, request, training=settings.model_dump())
        # The episodes that choose the best policy are not those on which it is reported.
        judged, reported = np.split(
            np.random.default_rng([seed, 1]).choice(2**31, JUDGED_EPISODES + REPORTED_EPISODES, replace=False),
            [JUDGED_EPISODES],
        )

        def judge(policy: Arrays) -> float:
            return float(np.mean(returns(environment, layout.actor(policy), judged.tolist())))

        with closing(SyncVectorEnv([lambda: layout.adapt(make(name))] * settings.environments)) as batch:
            trainer = Trainer(batch, settings, seed, where)
            with request.open(name, {"env": name, **settings.model_dump()}) as run:
                trainer.train(run, judge, lambda best: PolicyFile(info, best).write(run.policy), enough=request.enough)
                figures = run.figures(steps=trainer.step)
        return figures | return_figures(returns(environment, layout.actor(trainer.best), reported.tolist()))
