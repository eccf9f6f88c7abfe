"""The quadruped's nodes. Each only carries messages to and from a plain object."""

import os
import sys

from athletic.errors import UserError, require
from athletic.ros.part import Part, Run
from hardware_interface.connect import check_libraries
from quadruped_locomotion.config import MPC, QuadrupedConfig
from quadruped_locomotion.learned.interface import make_interface
from quadruped_locomotion.learned.policy_files import load_policy
from quadruped_locomotion.model import load_quadruped
from quadruped_locomotion.sight.settings import SEEING


def leg_controller(run: Run[QuadrupedConfig]) -> Part:
    if run.settings.sees:
        from quadruped_locomotion.nodes.guided_legs import GuidedLegsNode

        return GuidedLegsNode(run)
    from quadruped_locomotion.nodes.leg_controller import LegControllerNode

    return LegControllerNode(run)


def preflight(config: QuadrupedConfig) -> None:
    """Refuse a launch that could only fail."""
    from quadruped_locomotion.terminal import open_terminal
    from quadruped_locomotion.terrain import build_terrain

    require("nav_msgs", "ros")
    if config.in_training:
        make_interface(load_quadruped(config))
    elif config.learned:
        load_policy(config.method, load_quadruped(config), others=[SEEING, MPC])
    elif config.sees:
        from quadruped_locomotion.sight import policy_files

        policy_files.load_policy(config.method, load_quadruped(config), config.sight.task)
    if config.exploration and not config.plans_by_model:
        raise UserError("exploration:= is for a policy made by athletic quadruped train model-based")
    if config.odometry_topic == "ground_truth" and not config.simulated_time:
        raise UserError("only hardware:=sim has ground_truth; set odometry_topic to odom, or to a motion capture's")
    check_libraries(config)
    build_terrain(config.terrain, config.seed)
    if not config.simulated and config.terrain.kind != "flat":
        raise UserError("terrain:= is for simulations")
    if config.viewer and sys.platform == "linux" and not os.environ.keys() & {"DISPLAY", "WAYLAND_DISPLAY"}:
        raise UserError("viewer:=true needs a display, and DISPLAY is not set; keyboard:=true drives without one")
    if config.keyboard:
        os.close(open_terminal())
