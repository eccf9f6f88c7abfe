"""Trials through the ROS graph, and recordings as data. As in simulation, the torque is the one that was asked for."""

import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import yaml

from athletic.errors import UserError
from athletic.learning.training_run import Interrupted, TrainingRun
from athletic.paths import atomic
from athletic.recording.dataset import read_dataset
from athletic.recording.layout import looks_like_bag
from athletic.recording.reader import read_parameters
from athletic.ros.planning import parse_arguments
from athletic.ros.runner import run_graph
from double_pendulum_control.config import PendulumConfig
from double_pendulum_control.graph import ROBOT
from double_pendulum_control.identification.motion import SHORTEST, Motion, read_motions, stretches
from double_pendulum_control.model import JOINTS
from double_pendulum_control.trajectory import Trajectory, measured_state


def launch_settings(arguments: Sequence[str]) -> dict[str, Any]:
    """From the user's `name:=value` words."""
    for word in arguments:
        if word.lower().startswith(("controller:=", "duration:=", "record:=")):
            raise UserError(f"each trial chooses its own controller, duration and recording; leave out {word}")
    return parse_arguments(arguments)


def check_launch(config: PendulumConfig) -> None:
    """Refuse settings with which real motors would start unasked, or never."""
    if not config.simulated and (config.home or config.arm):
        raise UserError("on real motors each trial waits for you to call home and arm; leave out home:= and arm:=")
    if reason := config.reason_not_to_arm():
        raise UserError(reason)


def graph_trial(
    given: Mapping[str, Any], config: PendulumConfig, seconds: float, bag: Path, run: TrainingRun
) -> Trajectory:
    """One launch with the settings `given`. A trial that a fault or Ctrl-C cuts short still gives its data.

    So does the recording of one that ran before the training was killed: it is not run again.
    """
    if trial := _recorded_trial(bag):
        return trial
    params = bag.with_suffix(".yaml")
    with atomic(params) as scratch:
        scratch.write_text(yaml.safe_dump(dict(given)))
    waiting = "" if config.simulated else " Let the pendulum hang at rest, then call the services home and arm."
    print(f"Trial {bag.name}: {seconds:g} s with {config.controller}.{waiting}", file=sys.stderr)
    failure = None
    try:
        run.stopping |= not run_graph(ROBOT, [f"params:={params}", f"duration:={seconds}", f"record:={bag}"])
    except UserError as error:
        failure = error
    if not (trial := _recorded_trial(bag)):
        raise failure or Interrupted(run.folder, "the trial did not run")
    if failure:
        print(f"warning: trial {bag.name} ended early, and its data is kept: {failure}", file=sys.stderr)
    return trial


def recorded_motions(path: Path) -> list[Motion]:
    """From a bag or a CSV file. In one that athletic did not record, friction compensation counts as asked for."""
    if not (looks_like_bag(path) and read_parameters(path)):
        return read_motions(path)
    motions = [motion for run in _requested_runs(path) for motion in trial_motions(run, path)]
    if not motions:
        raise UserError(f"{path} is too short: it has no {SHORTEST} s of unbroken positions and torques")
    return motions


def trial_motions(trial: Trajectory, source: Path) -> list[Motion]:
    """The delay of the commands is left for the model to find."""
    return stretches(source, trial.time, trial.state[:, :2], None, trial.torque, 0.0)


def _recorded_trial(bag: Path) -> Trajectory | None:
    """A recording in which nothing moved is put aside."""
    if not bag.exists():
        return None
    with suppress(UserError):
        trial = max(_requested_runs(bag, salvage=True), key=lambda run: len(run.time))
        if len(trial.time) > 1:
            return trial
    bag.rename(next(name for n in count(1) if not (name := bag.with_name(f"{bag.name}-unused-{n}")).exists()))
    return None


def _requested_runs(path: Path, salvage: bool = False) -> list[Trajectory]:
    data = read_dataset(path, JOINTS, salvage=salvage)
    commands = data.others.get("joint_commands")
    if commands is None or "effort" not in commands.values:
        raise UserError(f"{path} has no torques on joint_commands")
    joints = data.parameters.get("joints", {})
    limits = np.array([joints.get(name, {}).get("max_torque", np.inf) for name in JOINTS])
    # Until the first command arrives, the motors are limp.
    torque = np.nan_to_num(commands.values["effort"].clip(-limits, limits))
    time, state = data.time, measured_state(path, data)
    return [Trajectory(time[rows], state[rows], torque[rows]) for rows in data.runs()]
