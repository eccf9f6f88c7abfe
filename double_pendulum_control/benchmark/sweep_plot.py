"""The robustness sweeps as one picture."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from athletic.figures import save_figure
from double_pendulum_control.benchmark.robustness import Robustness, total

_AXES = {
    **{name: f"{name}, times nominal" for name in ("m1r1", "m2r2", "m2", "I1", "I2")},
    "Ir": "Ir [kg m²]",
    **{name: f"{name} [N m s/rad]" for name in ("b1", "b2")},
    **{name: f"{name} [N m]" for name in ("cf1", "cf2")},
    "velocity_noise": "velocity noise [rad/s]",
    "torque_noise": "torque noise [N m]",
    "response": "torque response",
    "delay": "delay [s]",
    "disturbances": "disturbance profile",
}
_SUCCEEDS, _ONLY_REACHES, _FAILS = "tab:blue", "lightskyblue", "tab:orange"


def plot_sweeps(result: Robustness, title: str, path: Path) -> None:
    """One panel for each swept quantity, with the share of episodes that succeed at each level."""
    figure = Figure(figsize=(14, 6.5), layout="constrained")
    swept = [(part, quantity) for part, quantities in result.successes.items() for quantity in quantities]
    for index, (part, quantity) in enumerate(swept, start=1):
        panel = figure.add_subplot(3, 5, index, xlabel=_AXES[quantity], ylim=(0, 1), yticks=[0, 0.5, 1])
        levels = np.array(list(result.successes[part][quantity]))
        edges = np.append(levels, 2 * levels[-1] - levels[-2]) - (levels[1] - levels[0]) / 2
        for shares, colour in ((result.successes, _ONLY_REACHES), (result.held or result.successes, _SUCCEEDS)):
            panel.stairs(list(shares[part][quantity].values()), edges, fill=True, color=colour)
        panel.set(facecolor=_FAILS, xlim=edges[[0, -1]], ylabel="share of episodes" if index % 5 == 1 else "")
        panel.ticklabel_format(axis="x", scilimits=(-3, 3))
    key = {"ends balanced": _SUCCEEDS, "reaches the top, but does not stay": _ONLY_REACHES, "fails": _FAILS}
    handles = [
        Patch(color=colour, label=text) for text, colour in key.items() if result.held or colour != _ONLY_REACHES
    ]
    figure.legend(handles=handles, loc="outside lower center", ncols=3, frameon=False)
    held = f", held {total(result.held):.3f}" if result.held else ""
    figure.suptitle(f"{title}: robustness {total(result.successes):.3f}{held}", parse_math=False)
    save_figure(figure, path)
