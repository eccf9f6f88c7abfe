"""The `athletic doctor` command."""

import signal
import sys
from itertools import chain
from typing import Annotated

import typer

from athletic.cli import JsonFlag, print_json
from athletic.errors import UserError


def doctor(
    arguments: Annotated[list[str] | None, typer.Argument(help="With --motors: name:=value, as for launch.")] = None,
    motors: Annotated[str | None, typer.Option(metavar="ROBOT", help="Also check its bus and motors.")] = None,
    move: Annotated[
        bool, typer.Option("--move", help="Apply up to 0.5 N m, to test the drives' time-out and velocity scale.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Check the installation, ROS and loop timing and, when asked, the motors."""
    from athletic.ros.graph import find_robot
    from hardware_interface.doctor.computer import check_computer

    checks = check_computer()
    if motors:
        from athletic.ros.session import STOP_SIGNALS
        from hardware_interface.doctor.bench import check_motors, motor_settings

        robot = find_robot(motors)
        checks = chain(checks, check_motors(robot, motor_settings(robot, arguments or []), move))
        # So that all of them, like Ctrl-C, leave through the code that switches the motors off.
        for number in set(STOP_SIGNALS) - {signal.SIGINT}:
            signal.signal(number, lambda *_: sys.exit(1))
    elif arguments or move:
        raise UserError("name the robot, as in: athletic doctor --motors pendulum hardware:=can params:=robot.yaml")
    findings = []
    for finding in checks:
        findings.append(finding)
        if not as_json:
            print(f"{finding.status:8}{finding.check}: {finding.detail}", flush=True)
            if finding.remedy:
                print(f"{'':8}-> {finding.remedy}")
    healthy = all(finding.status != "failed" for finding in findings)
    if as_json:
        print_json({"ok": healthy, "checks": [finding._asdict() for finding in findings]})
    raise typer.Exit(0 if healthy else 1)
