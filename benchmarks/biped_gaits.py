"""The biped's model and gait optimiser against the authors' results, and over the paper's grid.

python benchmarks/biped_gaits.py published FOLDER    FOLDER holds the authors' gaits.json and log.json
python benchmarks/biped_gaits.py grid [--part K]     all 7,840 actions, or the Kth of their 7 speeds
"""

import json
import time
from collections import Counter
from itertools import product
from pathlib import Path

import numpy as np
import typer

from biped_preference.gait import GRID, Action, Gait
from biped_preference.model import HybridModel
from biped_preference.optimiser import Solution, set_up, solve_gait
from biped_preference.orbit import Orbit

app = typer.Typer(add_completion=False)
MODEL = HybridModel()


def recheck(gait: Gait, orbit: Orbit) -> bool:
    """Whether the motion keeps every limit by Pinocchio, given only its angles and rates against time."""
    q, dq = np.zeros((2, len(orbit.time), 7))
    q[:, 2], q[:, 3:], dq[:, 2], dq[:, 3:] = orbit.links[0], orbit.joints.T, orbit.link_rates[0], orbit.joint_rates.T
    for pose, rate in zip(q, dq, strict=True):
        pose[:2], rate[:2] = -MODEL.foot(pose, "stance"), -MODEL.foot_jacobian(pose, "stance") @ rate
    ddq = np.gradient(dq, orbit.time, axis=0, edge_order=2)
    torque, force, moment = map(np.array, zip(*map(MODEL.inverse_dynamics, q, dq, ddq), strict=True))
    pose, rate, impulse = MODEL.impact(q[-1], dq[-1])
    force = np.vstack((force, impulse))
    x, z = MODEL.foot(q[-1], "swing")
    before = (MODEL.mass_matrix(q[-1]) @ dq[-1]) @ [q[-1, 1], -q[-1, 0], 1, 0, 0, 0, 0]
    after = (MODEL.mass_matrix(pose) @ rate) @ [pose[1], -pose[0], 1, 0, 0, 0, 0]
    return bool(
        np.abs(moment).max() < 0.2
        and np.abs([pose - q[0], rate - dq[0]]).max() < 1e-3
        and 0 < after < before
        and np.abs(torque).max() <= 41
        and np.abs(dq[:, 3:]).max() <= 4
        and ((q[:, 3:] >= [-1, 0.01, -1, 0.01]) & (q[:, 3:] <= [0.5, 1.5, 0.5, 1.5])).all()
        and (np.abs(force[:, 0]) <= 0.6 * force[:, 1]).all()
        and abs(z) < 1e-4
        and abs(x - gait.action.step_length) <= 0.005
        and abs(x / orbit.duration - gait.action.speed) <= 0.005
    )


def survey(actions: list[Action]) -> None:
    set_up()
    seconds, outcomes, multipliers = [], Counter[str](), []
    for action in actions:
        start = time.process_time()
        solution: Solution = solve_gait(action)
        seconds.append(time.process_time() - start)
        if solution.gait and solution.orbit:
            outcomes["solved" if recheck(solution.gait, solution.orbit) else "FAILED THE RECHECK"] += 1
            multipliers.append(solution.orbit.multiplier)
        else:
            outcomes[f"cannot meet {' and '.join(solution.unmet)}" if solution.unmet else solution.reason] += 1
    for outcome, count in outcomes.most_common():
        print(f"{count:5} of {len(actions)} ({count / len(actions):.1%}): {outcome}")
    low, median, high, most = np.percentile(seconds, [5, 50, 95, 100])
    print(f"CPU time: median {median:.3f} s, 5% to 95% {low:.3f} to {high:.3f} s, at most {most:.3f} s")
    print(f"multiplier: {min(multipliers, default=np.nan):.2f} to {max(multipliers, default=np.nan):.2f}")


@app.command()
def published(folder: Path) -> None:
    gaits = json.loads((folder / "gaits.json").read_text())["gaits"]
    errors = [
        np.abs(MODEL.inverse_dynamics(*map(np.array, state))[0] - torque).max()
        for gait in gaits
        for *state, torque in zip(gait["q"], gait["dq"], gait["ddq"], gait["torque"], strict=True)
    ]
    print(f"torques at {len(errors)} nodes of {len(gaits)} gaits: largest error {max(errors):.1e} N m")
    log = json.loads((folder / "log.json").read_text())["actions"]
    for converged in (True, False):
        entries = [entry for entry in log if (entry["solver_status"] == "converged") == converged]
        theirs = np.median([entry["solver_seconds"] for entry in entries])
        print(f"\nactions that the authors' optimiser {'solved' if converged else 'failed on'} (median {theirs:.1f} s)")
        survey([Action(**entry["action"]) for entry in entries])


@app.command()
def grid(part: int | None = None) -> None:
    axes = GRID if part is None else GRID | {"speed": GRID["speed"][[part - 1]]}
    survey([Action(**dict(zip(axes, values, strict=True))) for values in product(*axes.values())])


if __name__ == "__main__":
    app()
