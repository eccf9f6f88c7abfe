"""`athletic train ...`"""

from pathlib import Path
from typing import Annotated

import typer

from athletic.cli import JsonFlag, ParamsOption, SeedOption, command_group, given_settings, print_figures
from athletic.learning.options import DeviceOption, RunOption, StepsOption, require_training, spelled_out
from athletic.paths import dated_folder

app = command_group("Train on any Gymnasium environment.")


@app.command("sac", help="Soft actor-critic, for continuous actions.")
@app.command("dqn", help="Deep Q-learning, for discrete actions.")
def off_policy(
    context: typer.Context,
    env: Annotated[str, typer.Option(help="A Gymnasium ID, or module:ID to import that module first.")],
    steps: StepsOption = None,
    until: Annotated[float | None, typer.Option(help="Stop once an evaluation's mean return reaches this.")] = None,
    params: ParamsOption = None,
    seed: SeedOption = 0,
    out: RunOption = None,
    device: DeviceOption = "cpu",
    as_json: JsonFlag = False,
) -> None:
    require_training()
    from athletic.learning.off_policy.any_task import train_on

    method, given = str(context.info_name), given_settings(params, steps=steps)
    folder = out or dated_folder(f"{method}-{Path(env.rpartition(':')[2]).name}")
    options = spelled_out(params, steps=steps, until=until)
    print_figures(train_on(method, env, given, seed, folder, device, until, options), as_json)
