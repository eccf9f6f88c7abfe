"""`athletic pendulum train ...`"""

import typer

from athletic.cli import JsonFlag, ParamsOption, SeedOption, command_group, given_settings
from athletic.learning.options import (
    BagOption,
    DeviceOption,
    LaunchWords,
    MoreBags,
    OnRobotFlag,
    RunOption,
    StepsOption,
    all_bags,
    launch_and_bags,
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
    from double_pendulum_control.training.off_policy import train
    from double_pendulum_control.training.request import PendulumRequest
    from double_pendulum_control.training.settings import DqnTraining, SacTraining

    method, bags = str(context.info_name), all_bags(from_bag, more_bags)
    given = given_settings(params, robot=robot, rules=rules, training={"steps": steps})
    kind = SacTraining if method == "sac" else DqnTraining
    options = spelled_out(params, steps=steps)
    train(PendulumRequest(method, given, seed, out, kind=kind, bags=bags, device=device, options=options), as_json)


@app.command()
def mcpilco(
    words: LaunchWords = None,
    robot: RobotOption = None,
    rules: RulesOption = None,
    params: ParamsOption = None,
    on_robot: OnRobotFlag = False,
    from_bag: BagOption = None,
    seed: SeedOption = 0,
    out: RunOption = None,
    device: DeviceOption = "cpu",
    as_json: JsonFlag = False,
) -> None:
    """Policy search on a model learned from trials: in simulation, on the robot, or from recordings alone."""
    require_training()
    arguments, bags = launch_and_bags(words, from_bag, on_robot)
    from athletic.settings import merge
    from double_pendulum_control.training.mcpilco.command import train
    from double_pendulum_control.training.mcpilco.graph import launch_settings
    from double_pendulum_control.training.mcpilco.settings import McPilcoTraining
    from double_pendulum_control.training.request import PendulumRequest

    given = merge(given_settings(params), launch_settings(arguments), given_settings(None, robot=robot, rules=rules))
    options = [*spelled_out(params), *["--on-robot"] * on_robot, *arguments]
    request = PendulumRequest(
        "mcpilco", given, seed, out, kind=McPilcoTraining, bags=bags, on_robot=on_robot, device=device, options=options
    )
    train(request, as_json)
