"""The options that the pendulum's commands share."""

from typing import Annotated

import typer

RobotOption = Annotated[str | None, typer.Option(help="acrobot or pendubot.")]
RulesOption = Annotated[str | None, typer.Option(help="2023, 2024, 2025, 2023-hardware or 2024-hardware.")]
ControllerOption = Annotated[
    str | None,
    typer.Option(help="tvlqr, mpc, sac, dqn, mcpilco, excite, a policy file, package.module:Class or file.py:Class."),
]
