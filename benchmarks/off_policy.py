"""SAC and DQN beside Stable-Baselines3 (pip install stable-baselines3), with equal networks, batches and threads.

Both have two hidden layers of 256. For the time to a return, the peer runs twice: with `PLAIN`, and with the settings
that its RL Zoo has tuned for the task. The faster counts. Each is evaluated alike, every 500 steps on 10 episodes, and
neither is charged for imports. Times are processor time.

    python benchmarks/off_policy.py --seeds 100:105 --threads 1
"""

import argparse
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import gymnasium
import numpy as np
import stable_baselines3 as peer
import torch
from gymnasium.vector import SyncVectorEnv
from stable_baselines3.common.callbacks import BaseCallback

from athletic.learning.device import computing
from athletic.learning.gym_task import Layout, make, returns
from athletic.learning.off_policy.any_task import JUDGED_EPISODES, train_on
from athletic.learning.off_policy.replay import Transitions
from athletic.learning.off_policy.settings import DqnSettings, SacSettings
from athletic.learning.off_policy.trainer import Trainer
from athletic.learning.request import Request

TASKS = {"sac": ("Pendulum-v1", -200.0), "dqn": ("CartPole-v1", 475.0)}
SETTINGS = {"sac": SacSettings(), "dqn": DqnSettings()}
INTERVAL, MOST_STEPS = 500, 50_000
ZOO = {
    "sac": {"learning_rate": 1e-3},
    "dqn": {
        "learning_rate": 2.3e-3,
        "batch_size": 64,
        "buffer_size": 100_000,
        "learning_starts": 1000,
        "target_update_interval": 10,
        "train_freq": 256,
        "gradient_steps": 128,
        "exploration_fraction": 0.16,
        "exploration_final_eps": 0.04,
    },
}

PLAIN = {
    "sac": {"learning_rate": 1e-3, "batch_size": 256, "learning_starts": 500, "tau": 0.005, "ent_coef": "auto_0.2"},
    "dqn": {
        "learning_rate": 1e-3,
        "batch_size": 64,
        "learning_starts": 500,
        "n_steps": 10,
        "tau": 0.01,
        "train_freq": 2,
        "target_update_interval": 2,
        "exploration_fraction": 1000 / MOST_STEPS,
        "exploration_final_eps": 0.04,
    },
}


def peer_model(method: str, seed: int, options: dict) -> peer.SAC | peer.DQN:
    kind = peer.SAC if method == "sac" else peer.DQN
    return kind(
        "MlpPolicy", TASKS[method][0], policy_kwargs={"net_arch": [256, 256]}, seed=seed, device="cpu", **options
    )


def seconds(work: Callable[[], object]) -> float:
    began = time.process_time()
    work()
    return time.process_time() - began


def update_rates(method: str, threads: int, count: int = 200, repeats: int = 5) -> dict[str, float]:
    """Medians of turns that alternate, each update with its drawing of a batch."""
    model = peer_model(method, 0, PLAIN[method]).learn(600)
    work = {"Stable-Baselines3": lambda: model.train(count, model.batch_size)}
    environment = make(TASKS[method][0])
    layout, random = Layout(environment), np.random.default_rng(0)
    for precision in ("auto", "float32"):
        settings = SETTINGS[method].model_copy(update={"precision": precision})
        trainer = Trainer(SyncVectorEnv([lambda: layout.adapt(environment)]), settings, 0, torch.device("cpu"))
        seen = random.normal(size=(2, 600, layout.size))
        trainer.replay.add(Transitions(seen[0], random.integers(2, size=600), *random.random((2, 600)), seen[1]))

        def ours(trainer: Trainer = trainer, batch: int = settings.batch) -> None:
            with computing(threads):
                for _ in range(count):
                    trainer.agent.update(trainer.replay.sample(batch), 1e-3)

        work[f"athletic, {precision}"] = ours
    times = np.median([[seconds(each) for each in work.values()] for _ in range(repeats)], axis=0)
    return dict(zip(work, count / times, strict=True))


class Until(BaseCallback):
    def __init__(self, name: str, enough: float, seed: int) -> None:
        super().__init__()
        self.environment, self.enough, self.reached = gymnasium.make(name, disable_env_checker=True), enough, False
        self.seeds = np.random.default_rng([seed, 1]).choice(2**31, JUDGED_EPISODES).tolist()

    def _on_step(self) -> bool:
        if self.num_timesteps % INTERVAL == 0:
            totals = returns(self.environment, lambda seen: self.model.predict(seen, deterministic=True)[0], self.seeds)
            self.reached = np.mean(totals) >= self.enough
        return not self.reached


def time_to_return(method: str, seed: int, threads: int) -> dict[str, tuple[float, int]]:
    """Seconds and steps. A learner that never gets there shows the most steps."""
    name, enough = TASKS[method]
    given = {"steps": MOST_STEPS, "evaluation_interval": INTERVAL, "threads": threads}
    with tempfile.TemporaryDirectory() as folder:
        began = time.process_time()
        figures = train_on(name, Request(method, given, seed, Path(folder), until=enough))
    results = {"athletic": (time.process_time() - began, figures["steps"])}
    for label, options in (("plain settings", PLAIN[method]), ("RL Zoo's", ZOO[method])):
        model = peer_model(method, seed, options)
        spent = seconds(lambda model=model: model.learn(MOST_STEPS, Until(name, enough, seed)))
        results[f"Stable-Baselines3, {label}"] = (spent, model.num_timesteps)
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--method", action="append", choices=TASKS)
    parser.add_argument("--seeds", default="100:105", help="first:last + 1")
    parser.add_argument("--threads", type=int, default=1)
    options = parser.parse_args()
    torch.set_num_threads(options.threads)
    for method in options.method or TASKS:
        for label, rate in update_rates(method, options.threads).items():
            print(f"{method}, {label:36}{rate:7.0f} updates/s", flush=True)
        rows = [time_to_return(method, seed, options.threads) for seed in range(*map(int, options.seeds.split(":")))]
        for label in rows[0] if rows else ():
            spent, steps = np.transpose([row[label] for row in rows])
            print(
                f"{method}, {label:36}{np.median(spent):7.1f} s ({spent.min():.1f} to {spent.max():.1f}) and "
                f"{np.median(steps):.0f} steps ({steps.min():.0f} to {steps.max():.0f}) to the return",
                flush=True,
            )


if __name__ == "__main__":
    main()
