"""The `athletic` command, which finds its subcommands through the `athletic.commands` entry points.

Modules that define subcommands import numerical libraries inside the command, to keep `--help` quick.
"""

import json
from collections.abc import Mapping
from importlib.metadata import entry_points
from pathlib import Path
from typing import Annotated, Any

import typer

from athletic.errors import plain_errors

JsonFlag = Annotated[bool, typer.Option("--json", help="Print one JSON document and nothing else.")]
OverwriteFlag = Annotated[bool, typer.Option("--overwrite", help="Replace existing results.")]
OutOption = Annotated[Path | None, typer.Option(help="Folder for the results. Default: a new one below ./runs.")]
ParamsOption = Annotated[list[Path] | None, typer.Option(help="A YAML parameter file; may be repeated.")]
SeedOption = Annotated[int, typer.Option(min=0, max=2**32 - 1, help="Of all that is random.")]


def command_group(summary: str) -> typer.Typer:
    """A command with subcommands, in the house style."""
    return typer.Typer(
        help=summary, no_args_is_help=True, add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False
    )


def given_settings(files: list[Path] | None, **options: Any) -> dict[str, Any]:
    """The parameter files' settings, and over them the options, however nested, that are not None."""
    from athletic.settings import flatten, merge, nest, read_params

    chosen = {name: value for name, value in flatten(options).items() if value is not None}
    return merge(*map(read_params, files or []), nest(chosen))


def print_json(document: Any) -> None:
    """Print strict JSON."""
    print(json.dumps(document, indent=2, allow_nan=False))


def print_figures(figures: Mapping[str, Any], as_json: bool) -> None:
    """Print named results as JSON, or one to a line."""
    if as_json:
        print_json(figures)
        return
    for name, value in figures.items():
        print(f"{name.replace('_', ' ') + ':':19} {round(value, 3) if isinstance(value, float) else value}")


def build() -> typer.Typer:
    """The command with everything that is installed."""
    app = command_group("Athletic motion for underactuated and legged robots.")
    for entry in sorted(entry_points(group="athletic.commands"), key=lambda entry: entry.name):
        command = entry.load()
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=entry.name)
        else:
            app.command(entry.name)(command)
    return app


def main() -> None:
    with plain_errors():
        build()()
