"""A training's curves as one picture."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path

from matplotlib.figure import Figure

from athletic.figures import save_figure


def plot_curves(curves: Mapping[str, Sequence[Sequence[float]]], path: Path) -> None:
    """One panel for each curve. A name such as `steps/return` labels both axes."""
    columns = min(len(curves), 3)
    rows = math.ceil(len(curves) / columns)
    figure = Figure(figsize=(4 * columns, 2.8 * rows), layout="constrained")
    for index, (name, points) in enumerate(curves.items(), start=1):
        counted, _, quantity = name.rpartition("/")
        panel = figure.add_subplot(rows, columns, index, xlabel=counted, title=quantity.replace("_", " "))
        panel.plot(*zip(*points, strict=True), marker="." if len(points) < 30 else "")
        panel.locator_params(axis="x", nbins=5)
        panel.grid(alpha=0.3)
    save_figure(figure, path)
