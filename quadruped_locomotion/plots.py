"""A picture of one run."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from athletic.figures import save_figure
from quadruped_locomotion.model import Quadruped

CLOSE_UP = 2.0
"""The seconds at the end of a run for which single steps are shown."""


def plot_run(path: Path, log: np.recarray, robot: Quadruped) -> None:
    """Velocity, attitude and path from `simulation.Sample`s, and the forces and torques of the last steps."""
    figure = Figure(figsize=(12, 8.5), layout="constrained")
    (velocity, attitude), (above, side), (forces, torques) = figure.subplots(3, 2)
    for i, name in enumerate(("forward [m/s]", "left [m/s]", "turning [rad/s]")):
        velocity.plot(log.time, log.velocity[:, i], f"C{i}", lw=0.8, label=name, zorder=2 - i / 10)
    velocity.plot(log.time, log.pace, "k--", lw=1, label=["commanded", "_", "_"])
    velocity.set(title="Velocity", xlabel="time [s]")
    attitude.plot(log.time, np.degrees(log.angles[:, :2]), lw=0.8, label=["roll", "pitch"])
    attitude.set(title="Attitude", xlabel="time [s]", ylabel="degrees")
    for points, style, name in ((log.position, "C0", "true"), (log.estimated_position, "C1--", "estimated")):
        above.plot(points[:, 0], points[:, 1], style, label=name)
        side.plot(log.time, points[:, 2], style, label=name)
    above.set(title="Path from above", xlabel="x [m]", ylabel="y [m]")
    above.set_aspect("equal", adjustable="datalim")
    side.set(title="Height of the trunk", xlabel="time [s]", ylabel="z [m]", ylim=(0, 1.25 * log.position[:, 2].max()))

    last = log[log.time >= log.time[-1] - CLOSE_UP].view(np.recarray)
    forces.plot(last.time, last.foot_force, lw=1, label=list(robot.settings.feet))
    forces.set(title="Ground forces at the end", xlabel="time [s]", ylabel="N")
    usage = np.abs(last.torques / robot.body.effort_limit).reshape(-1, 4, 3).max(axis=1)
    torques.plot(last.time, 100 * usage, lw=1, label=["hip", "thigh", "knee"])
    torques.set(title="Largest torque among the legs", xlabel="time [s]", ylabel="% of the limit", ylim=(0, 105))
    for panel in figure.axes:
        panel.grid(alpha=0.3)
        panel.margins(y=0.2)
        panel.legend(loc="upper right", ncols=4, fontsize="small")
    settings = robot.settings
    figure.suptitle(f"{settings.urdf.stem}: gait {settings.gait}, terrain {settings.terrain.kind}")
    save_figure(figure, path, dpi=110)
