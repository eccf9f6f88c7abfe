"""How many feasible gaits, drawn at random from the paper's grid, walk 20 steps in MuJoCo from a standing start.

python benchmarks/biped_walking.py [--seed N] [--everything] [--published FOLDER]
"""

import json
from pathlib import Path
from typing import Any

import numpy as np
import typer
from scipy.stats import binomtest

from biped_preference.config import configure
from biped_preference.gait import GRID, Action, Gait
from biped_preference.optimiser import solve_gait
from biped_preference.walking import GaitChange, walk

LAB_GAINS = {"gains": {"pd": {"kp": 578.0, "kd": 16.0}}}
CONTROLLERS: dict[str, dict[str, Any]] = {
    "pd_feedforward": {},
    "feedback_linearisation": {"controller": "feedback_linearisation"},
    "pd": {"controller": "pd"},
    "pd, gains 578 and 16": {"controller": "pd", **LAB_GAINS},
}
SPRINGS = {
    f"springs of {k} kN/m": {"feet": "spring", "plant": {"spring": {"stiffness": k * 1e3}}} for k in (10, 20, 40)
}


def draw(count: int, random: np.random.Generator) -> list[Gait]:
    gaits, shape = [], [len(values) for values in GRID.values()]
    for index in random.permutation(np.prod(shape)):
        values = (GRID[name][i] for name, i in zip(GRID, np.unravel_index(index, shape), strict=True))
        if gait := solve_gait(Action(**dict(zip(GRID, values, strict=True)))).gait:
            gaits.append(gait)
        if len(gaits) == count:
            break
    return gaits


def report(label: str, gaits: list[Gait], given: dict[str, Any], seed: int, changing: bool = False) -> None:
    """With `changing`, each walk starts on the previous gait of the list, and changes after 5 s."""
    ratios = []
    for number, gait in enumerate(gaits):
        config = configure(given | {"sensors": {"seed": seed * len(gaits) + number}})
        first, events = (gaits[number - 1], [GaitChange(5.0, gait)]) if changing else (gait, [])
        summary = walk(first, 40 if changing else 20, config, events).summary
        if not summary.fell:
            ratios.append(summary.speed / gait.action.speed)
    low, high = binomtest(len(ratios), len(gaits)).proportion_ci(method="wilson")
    slow, median, fast = np.percentile(ratios or [np.nan], [5, 50, 95])
    print(f"{label:26}{len(ratios):4} of {len(gaits)} walk (95% interval {low:.1%} to {high:.1%}); ", end="")
    print(f"speed over that asked for {median:.2f} (5% to 95%: {slow:.2f} to {fast:.2f})", flush=True)


def main(seed: int = 101, count: int = 200, everything: bool = False, published: Path | None = None) -> None:
    if published:
        stored = json.loads((published / "gaits.json").read_text())["gaits"]
        gaits = [Gait(Action(**g["action"]), np.array(g["bezier"]), g["p_start"], g["p_end"]) for g in stored]
    else:
        gaits = draw(count, np.random.default_rng(seed))
    for label, given in (CONTROLLERS | SPRINGS if everything else {"pd_feedforward": {}}).items():
        report(label, gaits, given, seed)
    if everything:
        report("change to another gait", gaits, {}, seed, changing=True)


if __name__ == "__main__":
    typer.run(main)
