"""Pictures of a walk."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from athletic.arrays import Array
from athletic.figures import save_animation, save_figure
from biped_preference.gait import Gait
from biped_preference.orbit import periodic_orbit
from biped_preference.trace import COLOURS, STROKES, Walk

_FRAME_RATE = 25
_LONGEST = 20.0
"""[s] of an animation."""
_MARKS = 0.25
"""[m] between the marks on the ground."""


def phase_portrait(walk: Walk, gait: Gait, path: Path) -> None:
    """Rate against angle for the left leg and the torso, over the gait's own limit cycle."""
    orbit = periodic_orbit(gait)
    angles, rates = (
        [
            *(np.concatenate((joints[n], joints[n + 2], joints[n, :1])) for n in range(2)),
            np.append(links[0], links[0, 0]),
        ]
        for joints, links in ((orbit.joints, orbit.links), (orbit.joint_rates, orbit.link_rates))
    )
    settled = walk.touchdowns[len(walk.touchdowns) // 2 - 1] if len(walk.touchdowns) > 1 else len(walk.time)
    figure = Figure(figsize=(12, 4.2), layout="constrained")
    panels = zip(figure.subplots(1, 3), ("left hip", "left knee", "torso pitch"), (3, 4, 2), angles, rates, strict=True)
    for axes, name, column, angle, rate in panels:
        for rows, colour, label in (
            (np.s_[: settled + 1], "0.8", "first half"),
            (np.s_[settled:], "C0", "second half"),
        ):
            axes.plot(walk.pose[rows, column], walk.rate[rows, column], color=colour, linewidth=0.8, label=label)
        axes.plot(angle, rate, "k--", linewidth=1.4, label="planned")
        axes.set(xlabel=f"{name} [rad]", ylabel="rate [rad/s]")
        axes.grid(alpha=0.3)
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=3)
    figure.suptitle(f"{len(walk.touchdowns)} simulated steps" + (f", then {walk.reason}" if walk.reason else ""))
    save_figure(figure, path)


def animate(walk: Walk, path: Path) -> None:
    """A GIF at true speed, seen from beside the hips."""
    figure = Figure(figsize=(3.6, 3.6), dpi=100)
    axes = figure.add_axes((0, 0, 1, 1), xlim=(-0.8, 0.8), ylim=(-0.1, 1.5))
    axes.set_axis_off()
    axes.axhspan(-0.1, 0, color="0.88")
    (marks,) = axes.plot([], [], "|", color="0.4", markersize=8)
    lines = [axes.plot([], [], "o-", color=colour, linewidth=5, markersize=6)[0] for colour in COLOURS]
    caption = axes.text(0.03, 0.94, "", transform=axes.transAxes)

    def show(number: int, points: Array) -> None:
        hip = points[1, 0]
        marks.set_data(np.arange(-4, 6) * _MARKS - hip % _MARKS, np.full(10, -0.03))
        for line, stroke in zip(lines, STROKES, strict=True):
            line.set_data(points[list(stroke), 0] - hip, points[list(stroke), 1])
        caption.set_text(f"{number / _FRAME_RATE:.1f} s, {hip:.1f} m")

    frames = map(show, range(round(_LONGEST * _FRAME_RATE)), walk.frames(_FRAME_RATE))
    save_animation(figure, (marks, *lines, caption), frames, _FRAME_RATE, path)
