"""`athletic quadruped train model-based`, in simulation or from recordings."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from athletic.learning.dynamics.fitting import fit
from athletic.learning.network import Floats
from athletic.learning.training_run import TrainingRun
from quadruped_locomotion.model_based.policy import FORM, cycles_per_step
from quadruped_locomotion.model_based.settings import STEP
from quadruped_locomotion.training.evaluation import evaluate
from quadruped_locomotion.training.model_based.recorded import recorded_runs
from quadruped_locomotion.training.model_based.trainer import Trainer, settings_for
from quadruped_locomotion.training.request import WalkRequest, configuration

REPORTED_EPISODES = 5


def make_trainer(request: WalkRequest) -> Trainer:
    settings = settings_for(request.walk, request.own)
    training = settings.model_dump(mode="json")
    info = request.describe(FORM, 1 / STEP, planning=training.pop("planning"), training=training)
    return Trainer(request.walk, settings, info)


def train(request: WalkRequest) -> dict[str, Any]:
    """Train, or resume, and give the figures to report. With bags, nothing is simulated."""
    task, bags, trainer = request.walk, request.bags, make_trainer(request)
    recorded = [run for bag in bags for run in recorded_runs(bag, task.robot)]
    steps = round(sum(map(len, recorded)) / cycles_per_step(task.robot))
    record = configuration(task.robot, recorded_steps=steps, training=trainer.settings.model_dump())
    with request.open(trainer.info.robot, record) as run:
        if bags:
            _fit_recordings(trainer, recorded, run)
        else:
            trainer.train(run)
        steps = steps or trainer.steps
        figures = run.figures(steps=steps, robot_seconds=round(steps * STEP, 1))
    if bags or not steps:
        return figures
    # Another seed, since the rounds draw their episodes from the training's own.
    fresh = evaluate(task, trainer.policy(), REPORTED_EPISODES, request.seed + 1)
    return figures | {"training_falls": trainer.falls} | fresh


def _fit_recordings(trainer: Trainer, runs: Sequence[Floats], run: TrainingRun) -> None:
    """In rounds, as in simulation, so that it can be stopped and resumed."""
    settings = trainer.settings
    trainer.restore(run.resumed)
    while trainer.rounds < settings.bag_rounds:
        random = np.random.default_rng([trainer.info.seed, trainer.rounds])
        trainer.model, loss = fit(trainer.model, runs, settings.model, settings.final_updates, random)
        trainer.rounds += 1
        run.log(trainer.rounds * settings.final_updates, {"updates/loss": loss})
        run.show(trainer.rounds / settings.bag_rounds, f"loss {loss:.4f}")
        trainer.save(run, last=trainer.rounds == settings.bag_rounds)
