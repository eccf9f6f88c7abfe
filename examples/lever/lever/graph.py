"""The lever's graph. `ros2 launch` reads this with the system's Python, so it imports no library."""

from athletic.ros.graph import RECORDER, Member, Robot

ROBOT = Robot(
    name="lever",
    arguments={"goal": "the angle to hold, in rad from hanging (default 1)"},
    configure="lever.config:configure",
    preflight="hardware_interface.connect:check_libraries",
    members=(
        Member("hardware", "lever.nodes:LeverHardware", "lead"),
        Member("controller", "lever.nodes:Holder"),
        RECORDER,
    ),
)
