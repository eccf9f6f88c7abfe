"""Strategies side by side on one task, over several seeds."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from matplotlib import colormaps
from matplotlib.figure import Figure

from athletic.arrays import Array
from athletic.figures import save_figure
from athletic.learning.search.rollouts import Task, warm_up
from athletic.learning.search.settings import SearchSettings
from athletic.learning.search.trainer import Trainer
from athletic.parallel import workers
from athletic.progress import progress_bar


def compare(task: Task, strategies: Mapping[str, SearchSettings], seeds: Sequence[int]) -> dict[str, Array]:
    """For each, (seeds, episodes): the best judged return after so many episodes, and NaN before the first."""

    def search(job: tuple[str, int]) -> Array:
        trainer = Trainer(task, strategies[job[0]], job[1])
        curve = np.full(trainer.settings.episodes, np.nan)
        while not trainer.finished:
            if trainer.advance(lambda jobs: list(map(task.rollout, jobs))):
                curve[trainer.episodes - 1 :] = trainer.best_return
        return curve

    # A hill climber has one candidate at a time, so the cores take whole searches.
    jobs, curves = [(name, seed) for name in strategies for seed in seeds], []
    warm_up(task)
    with progress_bar("comparing") as show, workers(search) as spread:
        for curve in spread(jobs):
            curves.append(curve)
            show(len(curves) / len(jobs), jobs[len(curves) - 1][0])
    return {name: np.array(curves[i * len(seeds) : (i + 1) * len(seeds)]) for i, name in enumerate(strategies)}


def plot_comparison(curves: Mapping[str, Array], title: str, path: Path) -> None:
    """The medians over time, and beside them where each seed ended."""
    figure = Figure(figsize=(11, 4.2), layout="constrained")
    over_time, at_end = figure.subplots(1, 2, width_ratios=[3, 2])
    colours = [*colormaps["tab10"](range(10)), "black"]
    for row, (name, returns) in enumerate(curves.items()):
        colour, median = colours[row % len(colours)], np.median(returns, axis=0)
        over_time.plot(np.arange(len(median)) + 1, median, color=colour)
        at_end.barh(name, median[-1], color=colour, alpha=0.6)
        at_end.plot(returns[:, -1], [row] * len(returns), "k.")
    over_time.set(title=title, xlabel="episodes", ylabel="best return so far, median of the seeds")
    over_time.grid(alpha=0.3)
    at_end.set(xlabel="return at the end: median, and each seed")
    at_end.invert_yaxis()
    save_figure(figure, path, dpi=90)
