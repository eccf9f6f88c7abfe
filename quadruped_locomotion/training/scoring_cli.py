"""`athletic quadruped evaluate` and `compare`."""

from pathlib import Path
from typing import Annotated

import typer

from athletic.cli import JsonFlag, OutOption, OverwriteFlag, ParamsOption, SeedOption, print_figures, print_json
from athletic.errors import require
from athletic.learning.options import ClusterOption, FormOption
from athletic.paths import dated_folder, refuse_existing
from quadruped_locomotion.sight import cli as sight_cli
from quadruped_locomotion.training.options import AnyTaskOption, RobotOption, TaskOption, TerrainOption, walk_settings


def evaluate(
    policy: Annotated[str, typer.Option(help="A shipped policy, such as ars; blind; a file; or a training's folder.")],
    robot: RobotOption = "go2",
    task: AnyTaskOption = "walk",
    terrain: TerrainOption = None,
    level: sight_cli.LevelOption = None,
    episodes: Annotated[int, typer.Option(min=1, max=1_000_000)] = 100,
    speed: Annotated[float | None, typer.Option(help="For model-based: forward, in m/s. Default: the task's.")] = None,
    turn: Annotated[float | None, typer.Option(help="For model-based: to the left, in rad/s.")] = None,
    params: ParamsOption = None,
    seed: SeedOption = 0,
    cluster: ClusterOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Score a learned policy in simulation."""
    if sight_cli.needs_sight(task, level, terrain=terrain, speed=speed, turn=turn):
        print_figures(sight_cli.evaluate(policy, robot, task, level, episodes, params, seed, cluster), as_json)
        return
    given = walk_settings(task, params, terrain)
    if cluster is not None:
        require("ray", "cluster")
    from quadruped_locomotion.training import evaluation

    walk, loaded = evaluation.prepare(policy, robot, given)
    if speed is not None or turn is not None:
        loaded.steer(walk.settings.speed if speed is None else speed, turn or 0.0)
    print_figures(evaluation.evaluate(walk, loaded, episodes, seed, cluster), as_json)


def compare(
    robot: RobotOption = "sprawler",
    task: TaskOption = "walk",
    terrain: TerrainOption = None,
    strategy: Annotated[list[str] | None, typer.Option(help="As for train; may be repeated. Default: all.")] = None,
    form: FormOption = None,
    episodes: Annotated[int, typer.Option(min=1, help="For each search.")] = 300,
    seeds: Annotated[int, typer.Option(min=1, max=1000, help="How many, counting up from --seed.")] = 5,
    params: ParamsOption = None,
    seed: SeedOption = 0,
    out: OutOption = None,
    overwrite: OverwriteFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Run the strategies of random search and ARS side by side, and plot them."""
    given = walk_settings(task, params, terrain, form=form, episodes=episodes)
    plot = (out or dated_folder("strategies")) / "strategies.png"
    refuse_existing(plot, overwrite=overwrite)
    from statistics import median

    from athletic.learning.search import comparison
    from quadruped_locomotion.training.search import contenders

    walk, chosen = contenders(robot, given, strategy)
    plot.parent.mkdir(parents=True, exist_ok=True)
    curves = comparison.compare(walk, chosen, range(seed, seed + seeds))
    comparison.plot_comparison(curves, f"{Path(robot).stem}, {task}", plot)
    returns = {name: curve[:, -1].tolist() for name, curve in curves.items()}
    if as_json:
        print_json({"plot": str(plot), "returns": returns})
        return
    for name, ends in returns.items():
        print(f"{name:22}{median(ends):7.1f}  ({min(ends):.1f} to {max(ends):.1f})")
    print(f"Median returns, and their range over the seeds. The plot is {plot}")
