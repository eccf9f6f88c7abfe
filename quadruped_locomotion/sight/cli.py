"""`athletic quadruped train pi-ars`, and what `train ars` and `evaluate` do on the tasks that need sight."""

from pathlib import Path
from typing import Annotated, Any

import typer

from athletic.cli import JsonFlag, ParamsOption, SeedOption, given_settings, print_figures
from athletic.errors import UserError, require, unknown
from athletic.learning.options import (
    BagOption,
    ClusterOption,
    EpisodesOption,
    MoreBags,
    RunOption,
    UntilOption,
    all_bags,
    require_search,
    require_training,
    spelled_out,
)
from quadruped_locomotion import require_libraries
from quadruped_locomotion.sight import TASKS

LevelOption = Annotated[str | None, typer.Option(help="For sight: standard, hard, or mixed (either, by chance).")]


def train(
    context: typer.Context,
    task: Annotated[str, typer.Option(help=", ".join(TASKS))] = "stones",
    level: LevelOption = None,
    robot: Annotated[str, typer.Option(help="go2, or the YAML file of another quadruped with cameras.")] = "go2",
    form: Annotated[
        str | None, typer.Option(help="memory: score footholds on a height memory. images: encode whole images.")
    ] = None,
    episodes: EpisodesOption = None,
    until: UntilOption = None,
    bags: BagOption = None,
    more_bags: MoreBags = None,
    params: ParamsOption = None,
    seed: SeedOption = 0,
    out: RunOption = None,
    cluster: ClusterOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Learn to walk by sight: ARS on the head of an encoder that is trained to predict."""
    method, recordings = str(context.info_name), all_bags(bags, more_bags)
    require_search(cluster)
    if method == "pi-ars":
        require_training()
    elif method != "ars":
        raise UserError(f"{method} cannot learn {task}; use ars or pi-ars")
    given = _given(task, level, params, form=form, episodes=episodes)
    from athletic.learning.request import Request
    from quadruped_locomotion.sight import training

    options = spelled_out(params, level=level, form=form, episodes=episodes, until=until)
    request = Request(method, given, seed, out, until=until, bags=recordings, cluster=cluster, options=options)
    print_figures(training.train(request, task.lower(), robot), as_json)


def evaluate(
    policy: str,
    robot: str,
    task: str,
    level: str | None,
    episodes: int,
    params: list[Path] | None,
    seed: int,
    cluster: str | None,
) -> dict[str, Any]:
    given = _given(task, level, params)
    if cluster is not None:
        require("ray", "cluster")
    from quadruped_locomotion.sight import training

    return training.evaluate(policy, task.lower(), robot, given, episodes, seed, cluster)


def needs_sight(task: str, level: str | None, **blind_options: object) -> bool:
    """Also refuses the options that belong to the other kind of task."""
    if task.lower() not in TASKS:
        if level is not None:
            raise UserError(f"--level is for the tasks {', '.join(TASKS)}")
        return False
    for name, value in blind_options.items():
        if value is not None:
            raise UserError(f"--{name} does not apply to the task {task}")
    return True


def _given(task: str, level: str | None, params: list[Path] | None, **training: Any) -> dict[str, Any]:
    if task.lower() not in TASKS:
        raise unknown("task", task, TASKS)
    require_libraries()
    return given_settings(params, terrain={"level": level}, training=training)
