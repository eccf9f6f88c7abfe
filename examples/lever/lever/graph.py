"""The lever's graph. `ros2 launch` reads this with the system's Python, so it imports no library."""

from athletic.ros.graph import RECORDER, Member, Robot, Topic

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
    recorded=(
        Topic("joint_states", "sensor_msgs/msg/JointState"),
        Topic("applied_commands", "trajectory_msgs/msg/JointTrajectory"),
    ),
)
