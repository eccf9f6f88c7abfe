"""A picture of how a model accounts for recorded motion."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from athletic.figures import save_figure
from double_pendulum_control.identification.motion import STEP
from double_pendulum_control.identification.validation import HORIZON_STEPS, Prediction
from double_pendulum_control.model import JOINTS

SHOWN_SECONDS = 30.0


def plot_fit(path: Path, fitted: list[Prediction], prior: list[Prediction], title: str) -> None:
    """Torques, their errors and simulated angles, with the motions laid end to end."""
    figure = Figure(figsize=(13, 8), layout="constrained")
    axes = figure.subplots(3, 2, sharex=True)
    recorded, new, old = {"color": "0.7", "lw": 3}, {"color": "C0", "lw": 1.1}, {"color": "C1", "lw": 0.8}
    end = 0.0
    for after, before in zip(fitted, prior, strict=True):
        if end >= SHOWN_SECONDS - 1:
            break
        shift = end - after.motion.time[0]
        time, windows = after.motion.time + shift, after.torque_time + shift
        shown, rows = windows < SHOWN_SECONDS, time < SHOWN_SECONDS
        horizons = time[list(after.starts)] + STEP * np.arange(HORIZON_STEPS + 1)[:, None]
        begun = horizons[0] < SHOWN_SECONDS
        for joint, (torque, error, angle) in enumerate(axes.T):
            torque.plot(windows[shown], after.recorded_torque[shown, joint], label="recorded", **recorded)
            angle.plot(time[rows], after.motion.position[rows, joint], **recorded)
            for each, label, style in (before, "prior", old), (after, "identified", new):
                torque.plot(windows[shown], each.torque[shown, joint], label=label, **style)
                error.plot(windows[shown], (each.torque - each.recorded_torque)[shown, joint], **style)
                angle.plot(horizons[:, begun], each.positions[begun, :, joint].T, **style)
        if not end:
            axes[0, 0].legend()
        end = time[-1]
    for name, column in zip(JOINTS, axes.T, strict=True):
        column[0].set_title(name)
        column[2].set_xlabel("time [s]")
    labels = "torque [N m]", "torque error [N m]", f"angle, simulated for {HORIZON_STEPS * STEP:g} s [rad]"
    for row, label in zip(axes, labels, strict=True):
        row[0].set_ylabel(label)
        for panel in row:
            panel.grid(alpha=0.3)
    longer = sum(len(each.motion.time) for each in fitted) * STEP > SHOWN_SECONDS
    figure.suptitle(title + (f" (first {SHOWN_SECONDS:g} s)" if longer else ""))
    save_figure(figure, path, dpi=110)
