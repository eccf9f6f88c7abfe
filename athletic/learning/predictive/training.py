"""PI-ARS or plain ARS from its settings to a policy file, for any task."""

from collections.abc import Mapping, Sequence
from typing import Any

from athletic.learning.policy_file import PolicyInfo
from athletic.learning.predictive.settings import PredictiveSettings
from athletic.learning.predictive.task import Job, Task, Trail
from athletic.learning.predictive.trainer import Trainer
from athletic.learning.request import Request
from athletic.learning.search.rollouts import episodes_of
from athletic.learning.search.training import Result, run_search
from athletic.learning.training_run import TrainingRun


def train(
    request: Request,
    task: Task,
    settings: PredictiveSettings,
    info: PolicyInfo,
    configuration: Mapping[str, Any],
    recorded: Sequence[Trail] = (),
) -> Result:
    """Train, or resume. `configuration` holds all that defines the task. The encoder first learns from `recorded`."""
    trainer = Trainer(task, request.method, settings, request.seed)

    def pretrain(run: TrainingRun) -> None:
        if recorded and not run.resumed:
            run.show(0.0, "pretraining")
            run.log(0, {"episodes/future_loss": trainer.pretrain(recorded)["future_loss"]})

    configuration = {"recorded_rows": [len(trail.rewards) for trail in recorded], **configuration}
    task.rollout(Job(trainer.agent, 0, True))  # compiles here, and not in each worker
    workers = episodes_of(task.rollout, request.cluster)
    return run_search(request, trainer, workers, info, configuration, pretrain)
