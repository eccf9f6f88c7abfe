"""From launch arguments to checked settings and a list of processes. All mistakes surface here, before any node."""

import os
import shutil
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from typing import Any

from athletic.errors import UserError, require, unknown
from athletic.paths import config_file, dated_folder, user_path
from athletic.ros.graph import Robot, load
from athletic.ros.run_folder import Process, RunFolder
from athletic.ros.settings import GraphSettings
from athletic.settings import merge, nest, read_params


def parse_arguments(arguments: Sequence[str], shorthands: Mapping[str, str] | None = None) -> dict[str, Any]:
    """Nested values from `name:=value` words, laid over the `params:=` files. Names may be dotted."""
    files: list[dict[str, Any]] = []
    layers = []
    for argument in arguments:
        name, separator, text = argument.partition(":=")
        if not separator or not name:
            raise UserError(f"launch arguments have the form name:=value, and {argument!r} does not")
        if name.lower() == "params":
            files += [read_params(user_path(part.strip())) for part in text.split(",") if part.strip()]
        elif text:
            value = [item.strip() for item in text[1:-1].split(",")] if text[0] + text[-1] == "[]" else text
            layers.append(nest({name: value}))
    spelt_out = (_spelt_out(layer, shorthands or {}) for layer in (*files, *layers))
    values = {name.lower(): value for name, value in merge(*spelt_out).items()}
    stored = {name.lower() for name, value in merge(*files).items() if value}
    if str(values.get("hardware", "sim")).lower() not in ("sim", "emulated") and stored & {"arm", "home"}:
        raise UserError("a parameter file cannot home or arm real motors; use the services, or home:=true arm:=true")
    return values


def _spelt_out(layer: dict[str, Any], shorthands: Mapping[str, str]) -> dict[str, Any]:
    short = [key for key, value in layer.items() if key.lower() in shorthands and isinstance(value, str)]
    others = {key: value for key, value in layer.items() if key not in short}
    return merge(others, *(nest({shorthands[key.lower()]: layer[key]}) for key in short))


def write_plan(robot: Robot, arguments: Sequence[str], folder: RunFolder) -> None:
    settings = _configure(robot, arguments)
    require("rclpy", "ros")
    load(robot.preflight)(settings)
    if settings.rviz and not shutil.which("rviz2"):
        raise UserError("rviz:=true needs rviz2, which comes with a ROS 2 installation, and none is sourced")
    settings = settings.model_copy(update={"record": _recording_folder(settings.record, robot.name)})
    folder.write_plan(robot.name, settings.model_dump(mode="json"), settings.simulated, _processes(robot, settings))


def _configure(robot: Robot, arguments: Sequence[str]) -> GraphSettings:
    values = parse_arguments(arguments, robot.shorthands)
    # An empty value stands for the default of a declared argument, and so never reaches the settings.
    for name in (argument.removesuffix(":=") for argument in arguments if argument.partition(":=")[2] == ""):
        if name.lower() not in robot.all_arguments:
            _refuse_near_miss(robot, name)
            raise UserError(f"the launch argument {name} has no value")
    try:
        return robot.settings(values)
    except UserError as error:
        # The settings cannot suggest those arguments, such as params, that are none of them.
        for name in values:
            if f"unknown name {name!r}" in str(error):
                _refuse_near_miss(robot, name)
        raise


def _refuse_near_miss(robot: Robot, name: str) -> None:
    if get_close_matches(name.lower(), robot.all_arguments, cutoff=0.8):
        raise unknown("launch argument", name, robot.all_arguments) from None


def _recording_folder(record: str, label: str) -> str:
    if record.lower() in ("none", "false"):
        return "none"
    path = dated_folder(label) if record.lower() in ("auto", "true", "") else user_path(record)
    if path.exists() and (not path.is_dir() or any(path.iterdir())):
        raise UserError(f"record:={record} exists and is not an empty folder; choose another")
    path.mkdir(parents=True, exist_ok=True)
    if not os.access(path, os.W_OK):
        raise UserError(f"record:={record} cannot be written to")
    return str(path.absolute())


def _processes(robot: Robot, settings: GraphSettings) -> list[Process]:
    """Observers and rigs always have their own process: neither a slow disk nor their death may reach the loop."""
    members = [member for member in robot.members if member.when(settings)]
    shared = [member.name for member in members if settings.processes == "one" and member.role in ("lead", "control")]
    processes = [Process("control", shared, [], True)] if shared else []
    processes += [Process(m.name, [m.name], [], m.role != "observer") for m in members if m.name not in shared]
    if settings.rviz:
        options = ["-r", f"__ns:=/{settings.namespace}", "-r", "/tf:=tf", "-r", "/tf_static:=tf_static"]
        options += ["-p", f"use_sim_time:={str(settings.simulated_time).lower()}"]
        view = ["-d", str(config_file(robot.rviz_view))] if robot.rviz_view else []
        command = ["rviz2", *view, "--ros-args", *options]
        processes.append(Process("rviz", [], command, False))
    return processes
