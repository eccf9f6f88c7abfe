"""PI-ARS against plain ARS on the paper's form of policy, at equal episodes. The return is in metres progressed.

By default each task's number of episodes is what a pilot run of PI-ARS gets through in 20 minutes on two cores, so a
task takes four to seven hours of one core. Finished runs are kept in --out, and are not repeated.

    python benchmarks/pi_ars.py --task stones --episodes 2000 --out runs/pi-ars
    python benchmarks/pi_ars.py --task stones --episodes 2000 --method pi-ars --training "{future_weight: 0}"
"""

import argparse
import hashlib
import json
import time
from pathlib import Path
from typing import Any

import numpy as np
import yaml
from matplotlib.figure import Figure

from athletic.figures import save_figure
from athletic.learning.predictive.task import Job
from athletic.learning.predictive.trainer import METHODS, Trainer
from athletic.learning.search.loop import episode_seeds, mean_figures
from athletic.parallel import workers
from athletic.paths import atomic
from quadruped_locomotion.sight import TASKS
from quadruped_locomotion.sight.training import prepare

FORM, POINTS, CORES = "images", 8, 2


def start(method: str, name: str, seed: int, **training: Any) -> tuple[Any, Trainer]:
    task, settings = prepare(method, name, "go2", {"training": {"form": FORM, **training}})
    return task, Trainer(task, method, settings, seed)


def episodes_bought(name: str, minutes: float) -> int:
    task, trainer = start("pi-ars", name, 1000, episodes=10**9)
    end = time.process_time() + 60 * minutes * CORES
    while time.process_time() < end:
        trainer.advance(lambda jobs: list(map(task.rollout, jobs)))
    return trainer.episodes


def run(name: str, method: str, seed: int, training: dict[str, Any], scored: int, folder: Path) -> dict[str, Any]:
    """The judged curve, and the figures of the best policy on fresh layouts."""
    task, trainer = start(method, name, seed, **training)
    settings = hashlib.sha256(trainer.settings.model_dump_json().encode()).hexdigest()[:8]
    path = folder / f"{name}-{method}-{settings}-{scored}-{seed}.json"
    if not path.exists():
        curve, began = [], time.process_time()
        while not trainer.finished:
            if "return" in (figures := trainer.advance(lambda jobs: list(map(task.rollout, jobs)))):
                curve.append((trainer.episodes, figures["progress"]))
        seconds = time.process_time() - began
        figures = mean_figures([task.rollout(Job(trainer.best, one)) for one in episode_seeds(seed, scored)])
        with atomic(path) as scratch:
            scratch.write_text(json.dumps({"curve": curve, "seconds": seconds, **figures}))
    return json.loads(path.read_text())


def plot(results: dict[str, dict[str, list[dict[str, Any]]]], path: Path) -> None:
    figure = Figure(figsize=(3.8 * len(results), 3.2), layout="constrained")
    for panel, (name, methods) in zip(figure.subplots(1, len(results), squeeze=False)[0], results.items(), strict=True):
        for colour, (method, runs) in zip(("C0", "C1"), methods.items(), strict=False):
            curves = np.array([one["curve"] for one in runs])
            panel.plot(*curves.T, color=colour, alpha=0.25, linewidth=0.8)
            panel.plot(*curves.mean(axis=0).T, color=colour, linewidth=2, label=method.upper())
        panel.set(title=name, xlabel="episodes", ylabel="metres: mean, and each seed", ylim=(0, None))
        panel.grid(alpha=0.3)
    figure.axes[0].legend(loc="best")
    save_figure(figure, path, dpi=90)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--task", action="append", choices=list(TASKS), help="may be repeated; default: all")
    parser.add_argument("--method", action="append", choices=METHODS, help="default: both")
    parser.add_argument("--training", type=yaml.safe_load, default={}, help="settings that differ, as YAML")
    parser.add_argument("--minutes", type=float, default=20.0, help="on two cores, which set the episodes")
    parser.add_argument("--episodes", type=int, help="for each run, in place of --minutes")
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--scored", type=int, default=100, help="fresh episodes for each trained policy")
    parser.add_argument("--out", type=Path, default=Path("runs/pi-ars"))
    given = parser.parse_args()
    given.out.mkdir(parents=True, exist_ok=True)
    results, methods = {}, given.method or METHODS
    for name in given.task or TASKS:
        episodes = given.episodes or episodes_bought(name, given.minutes)
        training = {"episodes": episodes, "judge_every": episodes // POINTS, **given.training}
        jobs = [(name, method, seed, training) for method in methods for seed in range(given.seeds)]
        with workers(lambda job: run(*job, given.scored, given.out)) as spread:
            runs = list(spread(jobs))
        results[name] = {method: runs[i * given.seeds : (i + 1) * given.seeds] for i, method in enumerate(methods)}
        means = {}
        for method, own in results[name].items():
            metres, success, seconds = (
                np.array([one[key] for one in own]) for key in ("progress", "success", "seconds")
            )
            means[method] = metres.mean()
            print(
                f"{name:11}{method:7}{episodes} episodes: {metres.mean():.2f} m ({metres.min():.2f} to "
                f"{metres.max():.2f}), {success.mean():.0%} success, {seconds.mean():.0f} s of one core"
            )
        if len(means) > 1:
            print(f"{name:11}gap    {means['pi-ars'] / means['ars'] - 1:+.0%}", flush=True)
    plot(results, given.out / "pi-ars.png")
    print(f"The plot is {given.out / 'pi-ars.png'}")


if __name__ == "__main__":
    main()
