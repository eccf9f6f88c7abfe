"""`athletic quadruped train ...`"""

from typing import Annotated

import typer

from athletic.cli import JsonFlag, ParamsOption, SeedOption, command_group, print_figures
from athletic.errors import UserError
from athletic.learning.options import (
    BagOption,
    ClusterOption,
    CrossQOption,
    DeviceOption,
    EpisodesOption,
    FormOption,
    LaunchWords,
    MoreBags,
    OnRobotFlag,
    RunOption,
    StepsOption,
    StrategyOption,
    UntilOption,
    all_bags,
    launch_and_bags,
    require_search,
    require_training,
    spelled_out,
)
from quadruped_locomotion.sight import cli as sight_cli
from quadruped_locomotion.training.options import AnyTaskOption, RobotOption, TaskOption, TerrainOption, walk_settings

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
    given = walk_settings(task, params, terrain, strategy=strategy, form=form, episodes=episodes)
    from quadruped_locomotion.training.request import WalkRequest
    from quadruped_locomotion.training.search import train

    options = spelled_out(params, terrain=terrain, strategy=strategy, form=form, episodes=episodes, until=until)
    method = str(context.info_name)
    request = WalkRequest(method, given, seed, out, robot=robot, until=until, cluster=cluster, options=options)
    print_figures(train(request), as_json)


@app.command()
def sac(
    words: LaunchWords = None,
    robot: RobotOption = "go2",
    task: TaskOption = "walk",
    terrain: TerrainOption = None,
    steps: StepsOption = None,
    crossq: CrossQOption = None,
    until: Annotated[float | None, typer.Option(help="Stop once the robot walks this fast, in m/s.")] = None,
    on_robot: OnRobotFlag = False,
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
    given = walk_settings(task, params, terrain, steps=steps, crossq=crossq)
    on_robot = on_robot or learner_only
    launch, bags = launch_and_bags(words, from_bag, on_robot)
    from quadruped_locomotion.training.sac.command import train

    options = spelled_out(params, terrain=terrain, steps=steps, crossq=crossq, until=until, on_robot=on_robot or None)
    asked = {"seed": seed, "out": out, "until": until, "device": device, "options": [*options, *launch], "bags": bags}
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
    given, bags = walk_settings(task, params, terrain, seconds=seconds), all_bags(from_bag, more_bags)
    if bags and (seconds is not None or terrain):
        raise UserError("--seconds and --terrain are for training in simulation, and --from-bag simulates nothing")
    from quadruped_locomotion.training.model_based.command import train
    from quadruped_locomotion.training.request import WalkRequest

    options = spelled_out(params, terrain=terrain, seconds=seconds)
    print_figures(train(WalkRequest("model-based", given, seed, out, robot=robot, bags=bags, options=options)), as_json)
