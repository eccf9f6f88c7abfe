"""The biped's graph, which both runners read."""

from athletic.ros.graph import COMMON_TOPICS, RECORDER, Member, Robot, Topic

_NODES = "biped_preference.nodes"
_STATE, _COMMAND, _TEXT = "sensor_msgs/msg/JointState", "trajectory_msgs/msg/JointTrajectory", "std_msgs/msg/String"

ROBOT = Robot(
    name="biped",
    arguments={
        "hardware": "sim (default), can, ros2_control or custom",
        "gait": "a file from athletic biped gait (default: solve for action.speed:=0.55 and so on)",
        "controller": "pd_feedforward (default), pd as on the real robot, or feedback_linearisation",
        "feet": "of the simulated robot: point (default) or spring",
        "start": "true walks off once armed, as the start service does (default: true in simulation only)",
        "pitch_topic": "the sensor_msgs/Imu topic that gives the torso's pitch (default: imu)",
    },
    configure=f"{_NODES}:configure",
    preflight=f"{_NODES}:preflight",
    members=(
        Member("hardware", f"{_NODES}.hardware:BipedHardware", "lead"),
        Member("estimator", f"{_NODES}.estimator:EstimatorNode"),
        Member("controller", f"{_NODES}.controller:ControllerNode"),
        RECORDER,
        Member("visualiser", f"{_NODES}.visualiser:BipedVisualiser", "observer"),
    ),
    recorded=(
        Topic("joint_states", _STATE),
        Topic("state", _STATE),
        Topic("joint_commands", _COMMAND),
        Topic("applied_commands", _COMMAND),
        Topic("active_gait", _TEXT, "latched"),
        Topic("walk_status", _TEXT, "latched"),
        *COMMON_TOPICS,
    ),
    rviz_view="biped/view.rviz",
)
