"""`athletic pendulum train ...`"""

import typer

from athletic.cli import JsonFlag, ParamsOption, SeedOption, command_group, given_settings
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
    given = given_settings(params, robot=robot, rules=rules, training={"steps": steps} if steps else None)
    kind = SacTraining if method == "sac" else DqnTraining
    train(request(method, kind, given, seed, out, bags, spelled_out(params, steps=steps)), device, as_json)
