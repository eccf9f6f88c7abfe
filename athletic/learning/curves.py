"""A training's curves, for TensorBoard and as one picture."""

import math
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

from matplotlib.figure import Figure
from tensorboardX.event_file_writer import EventsWriter
from tensorboardX.proto.event_pb2 import Event
from tensorboardX.summary import scalar

from athletic.figures import save_figure


class EventFile:
    """Written by the caller's thread. `SummaryWriter`'s own dies on a full disk, and its caller then waits for ever."""

    def __init__(self, folder: Path) -> None:
        self._writer = EventsWriter(str(folder / "events"))
        self.close = self._writer.close

    def add(self, step: float, values: Mapping[str, float]) -> None:
        for name, value in values.items():
            self._writer.write_event(Event(wall_time=time.time(), step=int(step), summary=scalar(name, value)))
        self._writer.flush()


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
