"""`athletic train ...`"""

from typing import Annotated

import typer

from athletic.cli import JsonFlag, ParamsOption, SeedOption, command_group, given_settings, print_figures
from athletic.learning.options import (
    ClusterOption,
    CrossQOption,
    DeviceOption,
    EpisodesOption,
    FormOption,
    RunOption,
    StepsOption,
    StrategyOption,
    UntilOption,
    require_search,
    require_training,
    spelled_out,
)

EnvOption = Annotated[str, typer.Option(help="A Gymnasium ID, or module:ID to import that module first.")]

app = command_group("Train on any Gymnasium environment.")


@app.command("sac", help="Soft actor-critic, for continuous actions.")
@app.command("dqn", help="Deep Q-learning, for discrete actions.")
def off_policy(
    context: typer.Context,
    env: EnvOption,
    steps: StepsOption = None,
    crossq: CrossQOption = None,
    until: UntilOption = None,
    params: ParamsOption = None,
    seed: SeedOption = 0,
    out: RunOption = None,
    device: DeviceOption = "cpu",
    as_json: JsonFlag = False,
) -> None:
    require_training()
    from athletic.learning.off_policy.any_task import train_on
    from athletic.learning.request import Request

    given = given_settings(params, steps=steps, crossq=crossq)
    options = spelled_out(params, steps=steps, crossq=crossq, until=until)
    request = Request(str(context.info_name), given, seed, out, until=until, device=device, options=options)
    print_figures(train_on(env, request), as_json)


@app.command("ars", help="Augmented random search, on every core.")
@app.command("random-search", help="Hill climbing and its relatives, on every core.")
def search(
    context: typer.Context,
    env: EnvOption,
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
    require_search(cluster)
    from athletic.learning.request import Request
    from athletic.learning.search.any_task import train_on

    given = given_settings(params, strategy=strategy, form=form, episodes=episodes)
    options = spelled_out(params, strategy=strategy, form=form, episodes=episodes, until=until)
    request = Request(str(context.info_name), given, seed, out, until=until, cluster=cluster, options=options)
    print_figures(train_on(env, request), as_json)
