"""`athletic pendulum train ...`"""

from pathlib import Path
from typing import Annotated

import typer

from athletic.cli import JsonFlag, ParamsOption, SeedOption, command_group, given_settings
from athletic.errors import UserError
from athletic.learning.options import (
    BagOption,
    DeviceOption,
    MoreBags,
    RunOption,
    StepsOption,
    all_bags,
    require_training,
    spelled_out,
)
from double_pendulum_control.options import RobotOption, RulesOption

app = command_group("Learn the swing-up.")


@app.command("sac", help="Soft actor-critic, in simulation. Recordings start its replay.")
@app.command("dqn", help="Deep Q-learning over nine torques, in simulation. Recordings start its replay.")
def off_policy(
    context: typer.Context,
    more_bags: MoreBags = None,
    robot: RobotOption = None,
    rules: RulesOption = None,
    params: ParamsOption = None,
    steps: StepsOption = None,
    from_bag: BagOption = None,
    seed: SeedOption = 0,
    out: RunOption = None,
    device: DeviceOption = "cpu",
    as_json: JsonFlag = False,
) -> None:
    require_training()
    from double_pendulum_control.training.off_policy import DqnTraining, SacTraining, train
    from double_pendulum_control.training.request import request

    method, bags = str(context.info_name), all_bags(from_bag, more_bags)
    given = given_settings(params, robot=robot, rules=rules, training={"steps": steps})
    kind = SacTraining if method == "sac" else DqnTraining
    train(request(method, kind, given, seed, out, bags, spelled_out(params, steps=steps)), device, as_json)


@app.command()
def mcpilco(
    words: Annotated[
        list[str] | None, typer.Argument(metavar="[name:=value]...", help="With --on-robot: launch arguments.")
    ] = None,
    robot: RobotOption = None,
    rules: RulesOption = None,
    params: ParamsOption = None,
    on_robot: Annotated[bool, typer.Option("--on-robot", help="Take the trials through the ROS nodes.")] = False,
    from_bag: BagOption = None,
    seed: SeedOption = 0,
    out: RunOption = None,
    device: DeviceOption = "cpu",
    as_json: JsonFlag = False,
) -> None:
    """Policy search on a model learned from trials: in simulation, on the robot, or from recordings alone."""
    require_training()
    from athletic.settings import merge
    from double_pendulum_control.training.mcpilco import McPilcoTraining, train
    from double_pendulum_control.training.mcpilco_graph import launch_settings
    from double_pendulum_control.training.request import request

    arguments = [word for word in words or [] if ":=" in word]
    if arguments and not on_robot:
        raise UserError(f"{arguments[0]} is a launch argument, and needs --on-robot")
    bags = all_bags(from_bag, [Path(word) for word in words or [] if ":=" not in word])
    given = merge(given_settings(params), launch_settings(arguments), given_settings(None, robot=robot, rules=rules))
    options = [*spelled_out(params), *["--on-robot"] * on_robot, *arguments]
    train(request("mcpilco", McPilcoTraining, given, seed, out, bags, options), on_robot, device, as_json)
