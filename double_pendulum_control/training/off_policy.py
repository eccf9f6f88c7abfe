"""The swing-up by SAC or DQN, with the LQR to take over at the top."""

from typing import Any

from athletic.learning.device import torch_device
from athletic.learning.off_policy.trainer import Trainer
from athletic.learning.storage import Arrays
from athletic.settings import flatten
from double_pendulum_control.plant import PERIOD
from double_pendulum_control.training.environments import SwingUpBatch
from double_pendulum_control.training.judge import Judge
from double_pendulum_control.training.polish import polish
from double_pendulum_control.training.recorded import recorded_transitions
from double_pendulum_control.training.request import PendulumRequest
from double_pendulum_control.training.settings import DqnTraining, SacTraining
from double_pendulum_control.training.task import SwingUp


def train(request: PendulumRequest[Any], as_json: bool) -> None:
    settings: SacTraining | DqnTraining = request.settings
    task = SwingUp(request.config, settings.task, discrete=request.method == "dqn")
    trainer = Trainer(SwingUpBatch(settings.environments, task), settings, request.seed, torch_device(request.device))
    judge, recorded = Judge(task, request.seed), None
    figures: dict[str, Any] = {}
    if request.bags:
        recorded = recorded_transitions(request.bags, task, settings.discount, request.delays())
        figures["recorded_transitions"] = len(recorded.reward)
    with request.run() as run:

        def export(layers: Arrays) -> None:
            arrays = layers | task.fixed_arrays()
            request.policy_file("network", arrays, 1 / PERIOD, decision_period=task.settings.period).write(run.policy)

        if "polish" in run.resumed:
            layers = flatten(run.resumed["best"])
        else:
            trainer.train(run, judge.merit, export, recorded)
            layers = trainer.best
        polish(run, judge, layers, settings.polish, request.seed, export)
    request.report(run, as_json, **figures)
