"""The options that the pendulum's commands share."""

from typing import Annotated

import typer

RobotOption = Annotated[str | None, typer.Option(help="acrobot or pendubot.")]
RulesOption = Annotated[
    str | None, typer.Option(help="2023, 2024, 2023-hardware or 2024-hardware; to score, also 2025.")
]
ControllerOption = Annotated[
    str | None,
    typer.Option(help="tvlqr, sac, dqn, mcpilco, excite, a policy file, package.module:Class or file.py:Class."),
]
