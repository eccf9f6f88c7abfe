"""`athletic quadruped train ...`, `evaluate` and `compare`."""

import os
from pathlib import Path
from typing import Annotated, Any

import typer

from athletic.cli import (
    JsonFlag,
    OutOption,
    OverwriteFlag,
    ParamsOption,
    SeedOption,
    command_group,
    given_settings,
    print_figures,
    print_json,
)
from athletic.errors import UserError, require, unknown
from athletic.learning.options import (
    BagOption,
    ClusterOption,
    CrossQOption,
    DeviceOption,
    EpisodesOption,
    FormOption,
    MoreBags,
    RunOption,
    StepsOption,
    StrategyOption,
    UntilOption,
    all_bags,
    require_search,
    require_training,
    spelled_out,
)
from athletic.paths import dated_folder, refuse_existing
from quadruped_locomotion import sight
from quadruped_locomotion.sight import cli as sight_cli

TASKS = ("walk",)

RobotOption = Annotated[str, typer.Option(help="go2, minitaur, sprawler, or the YAML file of another quadruped.")]
TaskOption = Annotated[str, typer.Option(help="walk: along +x, at the robot's task.speed.")]
AnyTaskOption = Annotated[str, typer.Option(help=f"walk; or by sight: {', '.join(sight.TASKS)}.")]
TerrainOption = Annotated[str | None, typer.Option(help="flat (the default), slope, step, blocks, rough or stairs.")]

app = command_group("Learn to walk.")
app.command("pi-ars")(sight_cli.train)


@app.command("ars", help="Augmented random search, from zero weights.")
@app.command("random-search", help="Hill climbing and its relatives, from zero weights.")
def search(
    context: typer.Context,
    robot: RobotOption = "go2",
    task: AnyTaskOption = "walk",
    terrain: TerrainOption = None,
    level: sight_cli.LevelOption = None,
    strategy: StrategyOption = None,
    form: FormOption = None,
    episodes: EpisodesOption = None,
    until: UntilOption = None,
    params: ParamsOption = None,
    seed: SeedOption = 0,
    out: RunOption = None,
    cluster: ClusterOption = None,
    as_json: JsonFlag = False,
) -> None:
    if sight_cli.needs_sight(task, level, terrain=terrain, strategy=strategy):
        sight_cli.train(
            context, task, level, robot, form, episodes, until, None, None, params, seed, out, cluster, as_json
        )
        return
    require_search(cluster)
    given = _given(task, params, terrain, strategy=strategy, form=form, episodes=episodes)
    from quadruped_locomotion.training.request import WalkRequest
    from quadruped_locomotion.training.search import train

    options = spelled_out(params, terrain=terrain, strategy=strategy, form=form, episodes=episodes, until=until)
    method = str(context.info_name)
    request = WalkRequest(method, given, seed, out, robot=robot, until=until, cluster=cluster, options=options)
    print_figures(train(request), as_json)


@app.command()
def sac(
    words: Annotated[list[str] | None, typer.Argument(metavar="[NAME:=VALUE]...", help="Launch arguments.")] = None,
    robot: RobotOption = "go2",
    task: TaskOption = "walk",
    terrain: TerrainOption = None,
    steps: StepsOption = None,
    crossq: CrossQOption = None,
    until: Annotated[float | None, typer.Option(help="Stop once the robot walks this fast, in m/s.")] = None,
    on_robot: Annotated[bool, typer.Option("--on-robot", help="Launch the ROS graph, and train through it.")] = False,
    learner_only: Annotated[
        bool, typer.Option("--learner-only", help="Train a robot that is launched elsewhere with controller:=learner.")
    ] = False,
    from_bag: BagOption = None,
    params: ParamsOption = None,
    seed: SeedOption = 0,
    out: RunOption = None,
    device: DeviceOption = "cpu",
    as_json: JsonFlag = False,
) -> None:
    """Soft actor-critic, with no built-in gait."""
    require_training()
    given = _given(task, params, terrain, steps=steps, crossq=crossq)
    launch = [word for word in words or [] if ":=" in word]
    bags = all_bags(from_bag, [Path(word) for word in words or [] if word not in launch])
    if on_robot := on_robot or learner_only:
        require("rclpy", "ros")
    elif launch:
        raise UserError(f"{launch[0]} is a launch argument, which needs --on-robot; settings go in a --params file")
    from quadruped_locomotion.training.sac.command import train

    chosen = {"terrain": terrain, "steps": steps, "crossq": crossq, "until": until, "on_robot": on_robot or None}
    options = [*spelled_out(params, **chosen), *launch]
    asked = {"seed": seed, "out": out, "until": until, "device": device, "options": options, "bags": bags}
    print_figures(train(given, launch if on_robot else None, learner_only, robot=robot, **asked), as_json)


@app.command("model-based")
def model_based(
    more_bags: MoreBags = None,
    robot: RobotOption = "go2",
    task: TaskOption = "walk",
    terrain: TerrainOption = None,
    seconds: Annotated[float | None, typer.Option(help="Of the robot's time: 135, or 0 for a blank model.")] = None,
    from_bag: BagOption = None,
    params: ParamsOption = None,
    seed: SeedOption = 0,
    out: RunOption = None,
    as_json: JsonFlag = False,
) -> None:
    """A neural model of the dynamics, through which a sampling planner walks."""
    require_training()
    given, bags = _given(task, params, terrain, seconds=seconds), all_bags(from_bag, more_bags)
    if bags and (seconds is not None or terrain):
        raise UserError("--seconds and --terrain are for training in simulation, and --from-bag simulates nothing")
    from quadruped_locomotion.training.model_based.command import train
    from quadruped_locomotion.training.request import WalkRequest

    options = spelled_out(params, terrain=terrain, seconds=seconds)
    print_figures(train(WalkRequest("model-based", given, seed, out, robot=robot, bags=bags, options=options)), as_json)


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
    given = _given(task, params, terrain)
    if cluster is not None:
        require("ray", "cluster")
    from athletic.learning.request import split
    from athletic.settings import merge
    from quadruped_locomotion.learned.policy_files import load_policy
    from quadruped_locomotion.training import evaluation
    from quadruped_locomotion.training.task import Walk

    walk = Walk(robot, split(given)[0])
    loaded = load_policy(policy, walk.robot)
    trained_for = loaded.info.details.get("task", {}).get("speed", walk.settings.speed)
    if trained_for != walk.settings.speed and "speed" not in str(given.get("task")).lower():
        walk = Walk(robot, merge({"task": {"speed": trained_for}}, split(given)[0]))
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
    given = _given(task, params, terrain, form=form, episodes=episodes)
    plot = (out or dated_folder("strategies")) / "strategies.png"
    refuse_existing(plot, overwrite=overwrite)
    from statistics import median

    from athletic.learning.request import split
    from athletic.learning.search import comparison
    from athletic.learning.search.settings import STRATEGIES
    from quadruped_locomotion.training.search import settings_for
    from quadruped_locomotion.training.task import Walk

    methods = {name: method for method, names in STRATEGIES.items() for name in names}
    rest, own = split(given)
    walk, chosen = Walk(robot, rest), {}
    for name in map(str.lower, strategy or methods):
        if name not in methods:
            raise unknown("strategy", name, methods)
        sections = {key: value for key, value in own.items() if key not in methods or key == name}
        chosen[name] = settings_for(methods[name], walk, sections | {"strategy": name})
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


def _given(task: str, params: list[Path] | None, terrain: str | None, **training: Any) -> dict[str, Any]:
    """The settings that the files and options give, once the task is known to exist and to be installed."""
    if task.lower() in sight.TASKS:
        raise UserError(f"the task {task} needs sight; it is for train pi-ars, train ars and evaluate")
    if task.lower() not in TASKS:
        raise unknown("task", task, [*TASKS, *sight.TASKS])
    # Before numpy is loaded. The planner's matrices are too small to share out, and each core has its own episode.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for module in ("mujoco", "pinocchio"):
        require(module, "quadruped")
    own = {name: value for name, value in training.items() if value is not None}
    return given_settings(params, terrain=None if terrain is None else {"kind": terrain}, training=own or None)
