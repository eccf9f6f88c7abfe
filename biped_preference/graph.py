"""The biped's graph, which both runners read."""

from athletic.ros.graph import COMMON_TOPICS, JOINT_STATE, RECORDER, TEXT, Member, Robot, Topic
from biped_preference import require_libraries

_NODES = "biped_preference.nodes"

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
    configure="biped_preference.config:configure",
    require=require_libraries,
    preflight=f"{_NODES}:preflight",
    members=(
        Member("hardware", f"{_NODES}.hardware:BipedHardware", "lead"),
        Member("estimator", f"{_NODES}.estimator:EstimatorNode"),
        Member("controller", f"{_NODES}.controller:ControllerNode"),
        RECORDER,
        Member("visualiser", f"{_NODES}.visualiser:BipedVisualiser", "observer"),
    ),
    recorded=(
        *COMMON_TOPICS,
        Topic("state", JOINT_STATE),
        Topic("active_gait", TEXT, "latched"),
        Topic("walk_status", TEXT, "latched"),
    ),
    rviz_view="biped/view.rviz",
)
