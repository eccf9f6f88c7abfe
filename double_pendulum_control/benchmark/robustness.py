"""The robustness scores of 2023 and 2024."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from athletic.arrays import Array
from athletic.compiled import compiled
from athletic.errors import UserError
from athletic.parallel import workers
from athletic.progress import Show
from double_pendulum_control.benchmark.batch import Pipeline
from double_pendulum_control.benchmark.rules import RULES
from double_pendulum_control.benchmark.sweeps import Variation, sweeps
from double_pendulum_control.config import PendulumConfig
from double_pendulum_control.plant import PERIOD, goal_error
from hardware_interface.settings import Sensors

_REACHED = (0.1, 0.1, 0.5, 0.5)
"""2023: any sample this close to the goal is a success."""
_ENDED = (0.35, 0.35, 1.0, 1.0)
"""2024: the last one must be this close."""

Shares = dict[str, dict[str, dict[float, float]]]
"""The share of episodes that succeed, by part, quantity and level."""


@dataclass(frozen=True)
class Robustness:
    successes: Shares
    held: Shares | None
    """Under the 2023 rules: the successes that also end balanced, by the test of 2024."""

    def summary(self) -> dict:
        result = {"score": total(self.successes), "parts": parts(self.successes)}
        return result | ({"held": total(self.held), "held_parts": parts(self.held)} if self.held else {})


def parts(shares: Shares) -> dict[str, float]:
    """Each part's share of levels that are passed. A repeated level needs at least 6 successes in 10."""
    return {
        part: float(np.mean([share > 0.55 for levels in quantities.values() for share in levels.values()]))
        for part, quantities in shares.items()
    }


def total(shares: Shares) -> float:
    return float(np.mean(list(parts(shares).values())))


def check_sweepable(config: PendulumConfig) -> None:
    if config.hardware != "sim":
        raise UserError(f"the robustness sweeps only simulate, so they cannot run on hardware {config.hardware}")
    if config.rules not in ("2023", "2024"):
        raise UserError(f"the rules {config.rules} have no robustness sweeps; choose 2023 or 2024")
    if config.sensors != Sensors(seed=config.sensors.seed):
        raise UserError("the sweeps set noise and delay themselves, so leave the sensors section out")


def measure_robustness(config: PendulumConfig, seed: int, show: Show = lambda *_: None) -> Robustness:
    """Run the sweeps on all cores. The result depends on the seed, and not on the number of cores."""
    return measure_seeds(config, [seed], show)[0]


def measure_seeds(config: PendulumConfig, seeds: Sequence[int], show: Show) -> list[Robustness]:
    """`measure_robustness` for each seed. The episodes that have no random part are run once."""
    check_sweepable(config)
    pipeline, steps = Pipeline(config), round(RULES[config.rules].duration / PERIOD)
    pipeline.run([Variation(config.plant)], 2)
    _judge(np.zeros((1, 2, 4)))
    suites = [sweeps(config.plant, seed, disturbances=config.rules == "2024") for seed in seeds]
    episodes = suites[0] + [episode for suite in suites[1:] for episode in suite if episode.random]
    verdicts: list[NDArray[np.bool_]] = []

    def judged(batch: Sequence[Variation]) -> NDArray[np.bool_]:
        return _judge(pipeline.run(batch, steps)[0])

    with workers(judged) as run:
        for verdict in run(pipeline.batches(episodes)):
            verdicts.extend(verdict)
            show(len(verdicts) / len(episodes), f"{len(verdicts)} of {len(episodes)} episodes")
    results: list[Robustness] = []
    repeats = iter(verdicts[len(suites[0]) :])
    for suite in suites:
        own = [
            next(repeats) if results and each.random else first for each, first in zip(suite, verdicts, strict=False)
        ]
        reached, ended = np.transpose(own)
        if config.rules == "2024":
            results.append(Robustness(_shares(suite, ended), None))
        else:
            results.append(Robustness(_shares(suite, reached), _shares(suite, reached & ended)))
    return results


def _shares(episodes: Sequence[Variation], successes: NDArray[np.bool_]) -> Shares:
    repeats = defaultdict(list)
    for episode, success in zip(episodes, successes, strict=True):
        repeats[episode.part, episode.quantity, episode.level].append(success)
    shares: Shares = {}
    for (part, quantity, level), outcomes in repeats.items():
        shares.setdefault(part, {}).setdefault(quantity, {})[level] = float(np.mean(outcomes))
    return shares


@compiled
def _judge(states: Array) -> NDArray[np.bool_]:
    """For each episode, whether it ever reaches the goal, and whether it ends there."""
    verdicts = np.zeros((len(states), 2), dtype=np.bool_)
    for i, run in enumerate(states):
        verdicts[i, 1] = _within(run[-1], _ENDED)
        for state in run:
            if _within(state, _REACHED):
                verdicts[i, 0] = True
                break
    return verdicts


@compiled
def _within(state: Array, box: tuple[float, float, float, float]) -> bool:
    e = goal_error((state[0], state[1], state[2], state[3]))
    return abs(e[0]) < box[0] and abs(e[1]) < box[1] and abs(e[2]) < box[2] and abs(e[3]) < box[3]
