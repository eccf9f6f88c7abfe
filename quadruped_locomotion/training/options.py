"""The options that the commands for the task `walk` share."""

import os
from pathlib import Path
from typing import Annotated, Any

import typer

from athletic.cli import given_settings
from athletic.errors import UserError, unknown
from quadruped_locomotion import require_libraries, sight

RobotOption = Annotated[str, typer.Option(help="go2, minitaur, sprawler, or the YAML file of another quadruped.")]
TaskOption = Annotated[str, typer.Option(help="walk: along +x, at the robot's task.speed.")]
AnyTaskOption = Annotated[str, typer.Option(help=f"walk; or by sight: {', '.join(sight.TASKS)}.")]
TerrainOption = Annotated[str | None, typer.Option(help="flat (the default), slope, step, blocks, rough or stairs.")]


def walk_settings(task: str, params: list[Path] | None, terrain: str | None, **training: Any) -> dict[str, Any]:
    """The settings that the files and options give, once the task is known to exist and to be installed."""
    if task.lower() in sight.TASKS:
        raise UserError(f"the task {task} needs sight; it is for train pi-ars, train ars and evaluate")
    if task.lower() != "walk":
        raise unknown("task", task, ["walk", *sight.TASKS])
    # Before numpy is loaded. The planner's matrices are too small to share out, and each core has its own episode.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    require_libraries()
    return given_settings(params, terrain={"kind": terrain}, training=training)
