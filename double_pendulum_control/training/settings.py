"""What the section `training` of a pendulum's parameter file may hold. This imports no torch."""

from athletic.learning.off_policy.settings import DqnSettings, SacSettings
from athletic.settings import Settings
from double_pendulum_control.training.mcpilco.settings import McPilcoTraining
from double_pendulum_control.training.polish import PolishSettings
from double_pendulum_control.training.task import TaskSettings


class _Stages(Settings):
    task: TaskSettings = TaskSettings()
    polish: PolishSettings = PolishSettings()


class SacTraining(SacSettings, _Stages):
    pass


class DqnTraining(DqnSettings, _Stages):
    pass


LEARNERS = SacTraining, DqnTraining, McPilcoTraining
