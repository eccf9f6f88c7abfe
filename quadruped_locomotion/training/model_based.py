"""`athletic quadruped train model-based`, in simulation or from recordings."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from athletic.learning.dynamics.fitting import fit
from athletic.learning.network import Floats
from athletic.learning.training_run import TrainingRun, training_run
from athletic.paths import dated_folder
from quadruped_locomotion.learned.policy_files import describe_policy
from quadruped_locomotion.model_based.policy import FORM, cycles_per_step
from quadruped_locomotion.model_based.settings import STEP
from quadruped_locomotion.training.evaluation import evaluate
from quadruped_locomotion.training.model_recordings import recorded_runs
from quadruped_locomotion.training.model_trainer import METHOD, Trainer, settings_for
from quadruped_locomotion.training.provenance import command_line
from quadruped_locomotion.training.search import split
from quadruped_locomotion.training.task import Walk

REPORTED_EPISODES = 5


def make_trainer(robot: str, given: Mapping[str, Any], seed: int, options: Sequence[object] = ()) -> Trainer:
    """`options` are the command's further words, for the record."""
    rest, own = split(given)
    task = Walk(robot, rest)
    settings = settings_for(task, own)
    world = task.robot.settings.model_dump(include={"task", "action", "simulation", "terrain", "odometry_topic"})
    training = settings.model_dump(mode="json")
    details = world | {"planning": training.pop("planning"), "training": training}
    made = {"method": METHOD, "command": command_line(METHOD, robot, seed, options), "seed": seed, "details": details}
    return Trainer(task, settings, describe_policy(task.robot, FORM, rate=1 / STEP, **made))


def train(trainer: Trainer, out: Path | None, bags: Sequence[Path] = ()) -> dict[str, Any]:
    """Train, or resume, and give the figures to report. With `bags`, nothing is simulated."""
    task, info = trainer.task, trainer.info
    recorded = [run for bag in bags for run in recorded_runs(bag, task.robot)]
    steps = round(sum(map(len, recorded)) / cycles_per_step(task.robot))
    configuration = {"method": METHOD, "robot": info.robot, "seed": info.seed, "bags": [bag.name for bag in bags]}
    configuration |= {"recorded_steps": steps, "training": trainer.settings.model_dump()}
    configuration |= task.robot.settings.model_dump(exclude={"urdf"})
    with training_run(out or dated_folder(f"{METHOD}-{info.robot}"), f"{METHOD}, {info.robot}", configuration) as run:
        if bags:
            _fit_recordings(trainer, recorded, run)
        else:
            trainer.train(run)
        steps = steps or trainer.steps
        figures = {"policy": str(run.policy), "seconds": round(run.seconds, 1), "steps": steps}
    figures["robot_seconds"] = round(steps * STEP, 1)
    if bags or not steps:
        return figures
    # Another seed, since the rounds draw their episodes from the training's own.
    fresh = evaluate(task, trainer.policy(), REPORTED_EPISODES, info.seed + 1)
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
