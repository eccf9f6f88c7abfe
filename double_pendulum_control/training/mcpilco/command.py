"""`athletic pendulum train mcpilco`"""

import sys
from dataclasses import asdict, replace

import numpy as np

from athletic.errors import UserError
from athletic.learning.device import computing, torch_device
from athletic.learning.mcpilco.learner import Learner, Trial
from athletic.learning.policy_file import SUFFIX, PolicyFile
from athletic.learning.storage import Arrays
from athletic.learning.training_run import TrainingRun
from athletic.settings import merge
from double_pendulum_control.benchmark.rules import RULES
from double_pendulum_control.benchmark.scoring import score
from double_pendulum_control.config import configure
from double_pendulum_control.identification.motion import STEP, Motion
from double_pendulum_control.training.mcpilco.graph import check_launch, graph_trial, recorded_motions, trial_motions
from double_pendulum_control.training.mcpilco.model import fit_dynamics
from double_pendulum_control.training.mcpilco.problem import SwingUp
from double_pendulum_control.training.mcpilco.settings import McPilcoTraining
from double_pendulum_control.training.mcpilco.trials import simulated_trial
from double_pendulum_control.training.request import PendulumRequest
from double_pendulum_control.trajectory import Trajectory

_HOLDING = 1.0
"""[s] A trial succeeds if the pendulum is up for so long at its end. Less could be a swing through the top."""


Asked = PendulumRequest[McPilcoTraining]


def train(request: Asked, as_json: bool) -> None:
    """Recordings alone give one search and no trial, unless it is on the robot."""
    config, on_robot, device = request.config, request.on_robot, str(torch_device(request.device))
    offline = bool(request.bags) and not on_robot
    if on_robot:
        check_launch(config)
    elif config.hardware != "sim" and not offline:
        raise UserError(f"trials on hardware {config.hardware} go through the nodes; add --on-robot")
    recorded = [motion for bag in request.bags for motion in recorded_motions(bag)]
    with computing(threads=1):
        if offline:
            fit_dynamics(recorded, device)  # to refuse useless recordings before a folder is made
        with request.run() as run:
            robot = Pendulum(request, run, recorded, device)
            learner = Learner(robot, request.settings.search, request.seed, run)
            learner.learn(0 if offline else request.settings.trials)
    successes = sum(trial.success for trial in learner.trials)
    if learner.trials and not successes:
        print("warning: the pendulum did not stay up in any trial; the policy is the latest one", file=sys.stderr)
    figures = {
        "robot_seconds": round(robot.recorded_seconds + learner.robot_seconds, 1),
        "trials": len(learner.trials),
        "successful_trials": successes,
    }
    request.report(run, as_json, simulate=not (offline or on_robot), **figures)


class Pendulum:
    """A `learner.Robot`. Each trial's policy, and through the graph its recording, are kept in `trials/`."""

    def __init__(self, request: Asked, run: TrainingRun, recorded: list[Motion], device: str) -> None:
        self._request, self._run, self._recorded, self._device = request, run, recorded, device
        self.recorded_seconds = STEP * sum(len(motion.time) for motion in recorded)

    def trial(self, number: int, policy: Arrays | None) -> Trial:
        request, settings = self._request, self._request.settings
        place = self._run.folder.resolve() / "trials" / str(number)
        seed = {"seed": int(np.random.default_rng([request.seed, number]).integers(2**31))}
        controller, seconds = "excite", settings.random_seconds
        if policy:
            controller, seconds = str(place.with_suffix(SUFFIX)), settings.trial_seconds
            self._file(policy).write(place.with_suffix(SUFFIX))
        own = {"controller": controller, "excite": seed, "sensors": seed}
        given = merge(request.config.model_dump(mode="json"), own)
        config = configure(given)
        if request.on_robot:
            motion = graph_trial(given, config, seconds, place, self._run)
        else:
            motion = simulated_trial(config, seconds)
        result = score(motion, config.model, replace(RULES[config.rules], duration=seconds))
        success = bool(policy) and result.success and result.criteria["swingup_time"] <= seconds - _HOLDING
        return Trial(asdict(motion), float(motion.time[-1]), success, success * result.score)

    def problem(self, data: list[Arrays]) -> SwingUp:
        motions = [motion for trial in data for motion in trial_motions(Trajectory(**trial), self._run.folder)]
        dynamics = fit_dynamics(self._recorded + motions, self._device)
        return SwingUp(dynamics, self._request.config, self._request.settings.task)

    def export(self, policy: Arrays, robot_seconds: float) -> None:
        seconds = round(self.recorded_seconds + robot_seconds, 1)
        self._file(policy, robot_seconds=seconds).write(self._run.policy)

    def _file(self, policy: Arrays, **details: float) -> PolicyFile:
        return self._request.policy_file("radial", policy, 1 / self._request.settings.task.dt, **details)
