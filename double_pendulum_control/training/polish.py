"""The last stage of SAC and DQN: an evolution strategy refines the network on the score itself."""

from collections.abc import Callable
from typing import Any

import numpy as np
from pydantic import Field, PositiveFloat

from athletic.arrays import Array
from athletic.learning.evolution import ascent, mirrored_noise
from athletic.learning.network import Floats, Network
from athletic.learning.storage import Arrays
from athletic.learning.training_run import TrainingRun
from athletic.parallel import workers
from athletic.settings import Settings
from double_pendulum_control.training.judge import Judge

_PAIRS_PER_JOB = 8
_JUDGING_INTERVAL = 5


class PolishSettings(Settings):
    generations: int = Field(default=100, ge=0, le=10**6)
    jobs: int = Field(default=2, ge=1, le=1000)
    """In each generation; each tries 16 variants of the weights."""
    episodes: int = Field(default=3, ge=1, le=100)
    """Varied ones for each variant, beside the nominal one."""
    noise: PositiveFloat = 0.008
    """As a share of the spread of each layer's weights."""
    step: PositiveFloat = 2.0


def polish(
    run: TrainingRun,
    judge: Judge,
    layers: Arrays,
    settings: PolishSettings,
    seed: int,
    export: Callable[[Arrays], None],
) -> None:
    """Start from `layers`, or from the run's checkpoint, and export what the judge finds best."""
    first = Network.from_arrays(layers)
    state: dict[str, Any] = {
        "generation": 0,
        "weights": first.weights,
        "best": first.weights,
        "merit": judge.merit(layers),
    }
    state |= run.resumed.get("polish", {})
    spreads = {
        name: np.full_like(array, layers[name.replace("bias", "weight")].std()) for name, array in layers.items()
    }
    scale = np.float32(settings.noise) * Network.from_arrays(spreads).weights
    duration = min(round(1.3 * judge.swing_up_time(layers) + 1.5, 1), judge.duration)

    def noise(generation: int, job: int) -> Floats:
        return mirrored_noise(_PAIRS_PER_JOB, scale.size, (seed, 2, generation, job))

    def tried(order: tuple[Floats, int, int]) -> Array:
        weights, generation, job = order
        variations = judge.variations(settings.episodes, np.random.default_rng([seed, 3, generation, job]))
        return judge.merits(layers, weights + scale * noise(generation, job), variations, duration)

    def saved() -> dict[str, Any]:
        export(Network(first.sizes, state["best"]).to_arrays())
        return {"best": layers, "polish": state}

    with workers(tried) as run_jobs:
        for generation in range(state["generation"], settings.generations):
            merits = run_jobs([(state["weights"], generation, job) for job in range(settings.jobs)])
            uphill = np.mean([ascent(noise(generation, job), each) for job, each in enumerate(merits)], axis=0)
            stride = np.float32(settings.step * (1 - 0.7 * generation / settings.generations))
            state |= {"generation": generation + 1, "weights": state["weights"] + stride * scale * uphill}
            if (settings.generations - state["generation"]) % _JUDGING_INTERVAL == 0:
                merit = judge.merit(Network(first.sizes, state["weights"]).to_arrays())
                run.log(state["generation"], {"generations/polished_evaluation": merit})
                if merit > state["merit"]:
                    state |= {"best": state["weights"], "merit": merit}
            run.show(state["generation"] / settings.generations, f"polishing, best {state['merit']:.3f}")
            run.checkpoint(saved)
    run.checkpoint(saved, now=True)
