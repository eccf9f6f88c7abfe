"""SAC or DQN on a Gymnasium environment, from its ID to a policy file."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np
from gymnasium.vector import SyncVectorEnv

from athletic.learning.device import torch_device
from athletic.learning.gym_task import Layout, describe_policy, make, returns
from athletic.learning.off_policy.settings import DqnSettings, SacSettings
from athletic.learning.off_policy.trainer import Trainer
from athletic.learning.policy_file import PolicyFile
from athletic.learning.storage import Arrays
from athletic.learning.training_run import return_wanted, training_run
from athletic.settings import validate

JUDGED_EPISODES = 10
REPORTED_EPISODES = 20


def train_on(
    method: str,
    name: str,
    given: Mapping[str, Any],
    seed: int,
    folder: Path,
    device: str = "cpu",
    until: float | None = None,
    options: Sequence[object] = (),
) -> dict[str, Any]:
    """Train, or resume, and give the figures to report. `options` are the command's further words, for the record."""
    settings = validate(SacSettings, given) if method == "sac" else validate(DqnSettings, given)
    where = torch_device(device)
    with closing(make(name)) as environment:
        layout = Layout(environment)
        info = describe_policy(environment, name, method, seed, options, training=settings.model_dump())
        # The episodes that choose the best policy are not those on which it is reported.
        judged, reported = np.split(
            np.random.default_rng([seed, 1]).choice(2**31, JUDGED_EPISODES + REPORTED_EPISODES, replace=False),
            [JUDGED_EPISODES],
        )

        def judge(policy: Arrays) -> float:
            return float(np.mean(returns(environment, layout.actor(policy), judged.tolist())))

        with closing(SyncVectorEnv([lambda: layout.adapt(make(name))] * settings.environments)) as batch:
            trainer = Trainer(batch, settings, seed, where)
            configuration = {"method": method, "env": name, "seed": seed, **settings.model_dump()}
            with training_run(folder, f"{method}, {name}", configuration) as run:
                trainer.train(
                    run, judge, lambda policy: PolicyFile(info, policy).write(run.policy), enough=return_wanted(until)
                )
                figures = {"policy": str(run.policy), "seconds": round(run.seconds, 1), "steps": trainer.step}
        totals = returns(environment, layout.actor(trainer.best), reported.tolist())
    return figures | {"mean_return": float(np.mean(totals)), "std_return": float(np.std(totals))}
