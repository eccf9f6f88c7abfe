"""How a robot declares its graph.

`ros2 launch` imports this module with the system's Python, which may lack every library. So this module, `session`,
`run_folder`, `isolation`, `ros2_launch` and each robot's declaration use the standard library only.
"""

import importlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from importlib.metadata import entry_points
from typing import Any, Literal, NamedTuple

from athletic.errors import unknown

ARGUMENTS = {
    "hardware": "sim (default), emulated, can, ros2_control or custom",
    "clock": "real (default), or lockstep: the simulation waits for each command",
    "processes": "many (default), or one: the control nodes share a process, for the lowest latency",
    "duration": "seconds from arming until the run ends by itself (default: until Ctrl-C)",
    "record": "folder for the rosbag2 recording, or none (default: a new one below ./runs)",
    "rviz": "true to open RViz",
    "params": "YAML parameter files, separated by commas; later ones win",
    "namespace": "ROS namespace of all nodes",
    "home": "true confirms that the real robot rests in its home pose, as the home service does",
    "arm": "true switches real motors on once homed, as the arm service does",
    "domain": "ROS domain of a simulation (default: a free one, which is printed)",
}

Role = Literal["lead", "control", "planner", "observer", "rig"]
"""The lead (the hardware node) ends the run. Observers may be lost. A rig stands in for a real robot, without ROS.
A planner computes for longer than a cycle, so it has its own process, another core and a lower priority."""


@dataclass(frozen=True)
class Member:
    name: str
    target: str
    """`module:Class` of a `Part`."""
    role: Role = "control"
    when: Callable[[Any], bool] = lambda settings: True
    precedence: Literal[0, 1, 2] = 0
    """Added to a control node's priority. Rising along the loop, it lets a message on before its sender tidies up."""


class Topic(NamedTuple):
    name: str
    type: str
    kind: Literal["stream", "sparse", "latched", "event"] = "stream"
    """A stream has a stamped message in every control cycle. A sparse topic is sent like one, but only at times."""


JOINT_STATE, JOINT_TRAJECTORY = "sensor_msgs/msg/JointState", "trajectory_msgs/msg/JointTrajectory"
ODOMETRY, TEXT = "nav_msgs/msg/Odometry", "std_msgs/msg/String"
RECORDER = Member("recorder", "athletic.ros.recorder:RecorderNode", "observer", lambda config: config.record != "none")
COMMON_TOPICS = (
    Topic("joint_states", JOINT_STATE),
    Topic("joint_commands", JOINT_TRAJECTORY),
    Topic("applied_commands", JOINT_TRAJECTORY),
    Topic("robot_description", TEXT, "latched"),
    Topic("/diagnostics", "diagnostic_msgs/msg/DiagnosticArray", "event"),
)
"""Those of every robot's hardware node and visualiser."""


@dataclass(frozen=True)
class Robot:
    name: str
    arguments: Mapping[str, str]
    """Launch arguments besides the common ones, with their descriptions."""
    configure: str
    """`module:function` from the given values to complete `GraphSettings`."""
    preflight: str
    """`module:function` that refuses settings which cannot run here."""
    members: tuple[Member, ...]
    recorded: tuple[Topic, ...] = COMMON_TOPICS
    require: Callable[[], None] = lambda: None
    """Says what to install if `configure` cannot even be imported."""
    rviz_view: str = ""
    """Below config/, or an absolute path."""
    shorthands: Mapping[str, str] = field(default_factory=dict)
    """Launch arguments that stand for a dotted setting."""

    @property
    def all_arguments(self) -> dict[str, str]:
        """Its own, and the common ones that it does not describe itself."""
        return {**self.arguments, **ARGUMENTS, **self.arguments}

    def settings(self, given: Mapping[str, Any]) -> Any:
        self.require()
        return load(self.configure)(given)

    def member(self, name: str) -> Member:
        return next(member for member in self.members if member.name == name)


def load(target: str) -> Any:
    """The object behind `module:name`."""
    module, name = target.split(":")
    return getattr(importlib.import_module(module), name)


def find_robot(name: str) -> Robot:
    """One of those registered as `athletic.robots` entry points."""
    robots = {entry.name: entry for entry in entry_points(group="athletic.robots")}
    if name.lower() not in robots:
        raise unknown("robot", name, robots)
    return robots[name.lower()].load()
