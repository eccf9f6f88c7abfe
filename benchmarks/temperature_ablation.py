"""SAC on the Minitaur with a fixed and with a learned temperature: an arm of `walking_ablations.py`.

python benchmarks/temperature_ablation.py --seeds 100:105 > temperature.json
"""

import argparse
import json
import tempfile
from collections.abc import Sequence
from pathlib import Path

from athletic.learning.storage import read_arrays
from quadruped_locomotion.training.sac.in_process import train
from quadruped_locomotion.training.sac.request import SacRequest

SHORT = {"steps": 3000, "evaluation_interval": 500}
ARMS = {
    **{f"learned, from {heat:g}": {"temperature": heat} for heat in (0.001, 0.5)},
    **{f"fixed at {heat:g}": {"temperature": heat, "learn_temperature": False} for heat in (0.001, 0.05, 0.5)},
}


def curve(settings: dict, seed: int) -> list[tuple[float, float]]:
    with tempfile.TemporaryDirectory() as folder:
        given = {"training": SHORT | settings}
        request = SacRequest("sac", given, seed, Path(folder), robot="minitaur", reported_episodes=1)
        train(request)
        curves = read_arrays(Path(folder, "checkpoint.safetensors"), "checkpoint")[1]["curves"]
    return [(step * request.period, speed) for step, speed in curves["steps/evaluation"]]


def run(seeds: Sequence[int]) -> dict[str, list[list[tuple[float, float]]]]:
    """For each arm and seed, pairs of the robot's seconds and the true speed in m/s of one episode."""
    return {name: [curve(settings, seed) for seed in seeds] for name, settings in ARMS.items()}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seeds", default="100:105", help="first:last + 1")
    print(json.dumps(run(range(*map(int, parser.parse_args().seeds.split(":"))))))
