"""The ablations of the two Minitaur papers: each leaves one idea out, and is trained and scored as the whole is.

    python benchmarks/walking_ablations.py --seeds 100:105 --out runs/ablations

It writes ablations.png. Each arm's results are kept in the folder, so a run that was cut short goes on.
"""

import argparse
import json
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from athletic.figures import save_figure
from athletic.learning.search.loop import episode_seeds, mean_figures
from athletic.learning.training_run import training_run
from athletic.parallel import workers
from athletic.paths import atomic
from quadruped_locomotion.model_based.settings import STEP
from quadruped_locomotion.training.model_based.command import make_trainer
from quadruped_locomotion.training.model_based.episode import episode
from quadruped_locomotion.training.request import WalkRequest

WHOLE = "the whole method"
ARMS = {
    WHOLE: {},
    # As many transitions in each update as with ten steps.
    "one-step loss": {"model": {"loss_steps": 1, "batch": 640}},
    "no latency compensation": {"planning": {"compensate": False}},
    # The residuals must now make the whole gait, so they may be larger.
    "no generators": {
        "planning": {"generators": {"enabled": False}, "residual_noise": 0.25, "costs": {"residual": 0.1}}
    },
}
SCORED_EVERY, FINAL_EPISODES = 3, 4
"""Rounds between single episodes for the curve, and the episodes that score the last model."""


def model_arm(job: tuple[str, int]) -> dict:
    request = WalkRequest("model-based", {"training": ARMS[job[0]]}, job[1], robot="minitaur")
    trainer, curve = make_trainer(request), [(0.0, 0.0)]

    def score(count: int) -> dict[str, float]:
        figures = mean_figures([episode(trainer.task, trainer.policy(), one) for one in episode_seeds(job[1], count)])
        curve.append((trainer.steps * STEP, figures["speed"]))
        return figures

    def round_done() -> None:
        if trainer.rounds % SCORED_EVERY == 0 and trainer.steps * STEP < trainer.settings.seconds - STEP:
            score(1)

    with tempfile.TemporaryDirectory() as folder, training_run(Path(folder), f"{job[0]}, {job[1]}", {}) as run:
        trainer.train(run, round_done)
    return score(FINAL_EPISODES) | {"training_falls": trainer.falls, "curve": curve}


def temperatures(seeds: list[int]) -> dict:
    import temperature_ablation

    return temperature_ablation.run(seeds)


def kept(path: Path, compute: Callable[[], dict]) -> dict:
    if not path.exists():
        result = compute()
        with atomic(path) as scratch:
            scratch.write_text(json.dumps(result))
    return json.loads(path.read_text())


def plot(panels: dict[str, dict[str, list]], path: Path) -> None:
    """Each arm has one curve of robot seconds and speed for each seed."""
    figure = Figure(figsize=(10, 6.5), layout="constrained")
    figure.suptitle("The simulated Minitaur: the median of the seeds, and their range")
    for number, (title, arms) in enumerate(panels.items(), start=1):
        panel = figure.add_subplot(2, 2, number, title=title, xlabel="seconds of the robot's time", ylabel="m/s")
        for name, curves in arms.items():
            times = np.transpose(curves[0])[0]
            speeds = np.array([np.interp(times, *np.transpose(curve)) for curve in curves])
            (line,) = panel.plot(times, np.median(speeds, axis=0), ".-", label=f"{name} ({len(curves)} seeds)")
            panel.fill_between(times, speeds.min(axis=0), speeds.max(axis=0), color=line.get_color(), alpha=0.15)
        panel.set_ylim(bottom=-0.1)
        panel.grid(alpha=0.3)
        panel.legend(fontsize="small")
    save_figure(figure, path, dpi=80)


def spread(values: list[float]) -> str:
    return f"{np.median(values):.3g} ({min(values):.3g} to {max(values):.3g})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seeds", default="100:105", help="first:last + 1")
    parser.add_argument("--sac-seeds", default="100:105", help="for the temperature, with five arms; 0:0 skips it")
    parser.add_argument("--out", type=Path, default=Path("runs/ablations"))
    options = parser.parse_args()
    seeds, sac_seeds = (list(range(*map(int, text.split(":")))) for text in (options.seeds, options.sac_seeds))
    options.out.mkdir(parents=True, exist_ok=True)

    def result(job: tuple[str, int]) -> dict:
        return kept(options.out / f"{job[0].replace(' ', '-')}-{job[1]}.json", lambda: model_arm(job))

    curves = {}
    with workers(result) as run:
        for arm in ARMS:
            rows = list(run([(arm, seed) for seed in seeds]))
            curves[arm], names = [row["curve"] for row in rows], ("speed", "return", "fell", "action_change")
            print(
                f"{arm}:", *(f"{n} {spread([row[n] for row in rows])};" for n in (*names, "training_falls")), flush=True
            )
    panels = {f"model-based: {arm}": {WHOLE: curves[WHOLE], arm: curves[arm]} for arm in ARMS if arm != WHOLE}
    if sac_seeds:
        path = options.out / f"temperature-{sac_seeds[0]}-{sac_seeds[-1]}.json"
        panels["sac: fixed against learned temperature"] = arms = kept(path, lambda: temperatures(sac_seeds))
        for arm, each in arms.items():
            print(f"sac, {arm}: speed {spread([curve[-1][1] for curve in each])}")
    plot(panels, options.out / "ablations.png")


if __name__ == "__main__":
    main()
