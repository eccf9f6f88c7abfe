"""The options that the pendulum's commands share."""

from pathlib import Path
from typing import Annotated, Any

import typer

RobotOption = Annotated[str | None, typer.Option(help="acrobot or pendubot.")]
RulesOption = Annotated[
    str | None, typer.Option(help="2023, 2024, 2023-hardware or 2024-hardware; to score, also 2025.")
]
ControllerOption = Annotated[
    str | None,
    typer.Option(help="tvlqr, sac, dqn, mcpilco, excite, a policy file, package.module:Class or file.py:Class."),
]
ParamsOption = Annotated[list[Path] | None, typer.Option(help="A YAML parameter file; may be repeated.")]


def given_settings(files: list[Path] | None, **options: Any) -> dict[str, Any]:
    """The files' settings, and over them the options that were given."""
    from athletic.settings import merge, read_params

    return merge(*map(read_params, files or []), {name: value for name, value in options.items() if value is not None})
