"""Pictures of a run."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from athletic.figures import save_animation, save_figure
from double_pendulum_control.benchmark.rules import UP
from double_pendulum_control.geometry import outline
from double_pendulum_control.model import JOINTS, Model
from double_pendulum_control.trajectory import Trajectory

_FRAME_RATE = 50
_TRAIL = 0.4
_HOLD = 1.5
"""[s] that the animation goes on after the pendulum has come up for good."""


def plot_run(run: Trajectory, model: Model, title: str, path: Path) -> None:
    """Tip height, angles, speeds and torques against time."""
    figure = Figure(figsize=(8, 8))
    figure.subplots_adjust(left=0.1, right=0.97, bottom=0.07, top=0.94, hspace=0.1)
    height, *axes = figure.subplots(4, sharex=True)
    height.plot(run.time, outline(model, run.state)[:, 2, 1], color="black")
    height.axhline(UP * (model.l1 + model.l2), color="grey", linestyle="--", label="counts as up")
    height.set_ylabel("tip height [m]")
    height.set_title(title, parse_math=False)
    series = {"angle [rad]": run.state[:, :2], "speed [rad/s]": run.state[:, 2:], "torque [N m]": run.torque}
    for panel, (label, values) in zip(axes, series.items(), strict=True):
        panel.plot(run.time, values, label=JOINTS, linewidth=1.2)
        panel.set_ylabel(label)
    for panel in (height, *axes):
        panel.grid(alpha=0.3)
    height.legend(loc="lower right")
    axes[0].legend(loc="center right")
    axes[-1].set(xlabel="time [s]", xlim=(run.time[0], run.time[-1]))
    save_figure(figure, path)


def animate_run(run: Trajectory, model: Model, title: str, path: Path) -> None:
    """A GIF at true speed, which ends soon after the last swing-up."""
    points, reach = outline(model, run.state), model.l1 + model.l2
    last_down = run.time[points[:, 2, 1] <= UP * reach].max(initial=0.0)
    times = np.arange(run.time[0], min(last_down + _HOLD, run.time[-1]), 1 / _FRAME_RATE)

    figure = Figure(figsize=(3.6, 3.6), dpi=100)
    axes = figure.add_axes((0, 0, 1, 1), xlim=(-1.2 * reach, 1.2 * reach), ylim=(-1.15 * reach, 1.25 * reach))
    axes.set_axis_off()
    axes.axhline(UP * reach, color="grey", linestyle="--", linewidth=0.8)
    axes.text(0.03, 0.94, title, transform=axes.transAxes, parse_math=False)
    (trail,) = axes.plot([], [], color="tab:orange", linewidth=1.2)
    (links,) = axes.plot([], [], "o-", color="tab:blue", linewidth=5, markersize=11, markerfacecolor="white")
    clock = axes.text(0.03, 0.03, "", transform=axes.transAxes)

    def show(time: float) -> None:
        first, now = np.searchsorted(run.time, [time - _TRAIL, time])
        trail.set_data(*points[first : now + 1, 2].T)
        links.set_data(*points[now].T)
        clock.set_text(f"{time:.1f} s")

    save_animation(figure, (trail, links, clock), map(show, times), _FRAME_RATE, path)
