"""The pendulum's graph, which both runners read."""

from athletic.ros.graph import COMMON_TOPICS, RECORDER, Member, Robot, Topic

_NODES = "double_pendulum_control.nodes"
_STATE, _COMMAND = "sensor_msgs/msg/JointState", "trajectory_msgs/msg/JointTrajectory"

ROBOT = Robot(
    name="pendulum",
    arguments={
        "robot": "acrobot (default) or pendubot",
        "controller": "tvlqr (default), mpc, sac, dqn, mcpilco, excite, a policy file, or your own: file.py:Class",
        "rules": "2023 (default), 2024, 2025, 2023-hardware (default on motors) or 2024-hardware",
    },
    configure="double_pendulum_control.config:configure",
    preflight=f"{_NODES}:preflight",
    members=(
        Member("hardware", f"{_NODES}.hardware:PendulumHardware", "lead"),
        Member("estimator", f"{_NODES}.estimator:EstimatorNode"),
        Member("policy", f"{_NODES}.policy:policy_node", precedence=1),
        Member("lqr_switch", f"{_NODES}.switch:SwitchNode", precedence=2),
        Member("mpc_planner", f"{_NODES}.planner:PlannerNode", "planner", lambda config: config.replans),
        RECORDER,
        Member("visualiser", f"{_NODES}.visualiser:PendulumVisualiser", "observer"),
        Member("emulator", f"{_NODES}.emulator:PendulumEmulator", "rig", lambda config: config.hardware == "emulated"),
    ),
    recorded=(
        Topic("joint_states", _STATE),
        Topic("state", _STATE),
        Topic("policy_commands", _COMMAND),
        Topic("joint_commands", _COMMAND),
        Topic("applied_commands", _COMMAND),
        Topic("plan_request", _COMMAND, "sparse"),
        Topic("plan", _COMMAND, "sparse"),
        Topic("active_controller", "std_msgs/msg/String", "latched"),
        *COMMON_TOPICS,
    ),
    rviz_view="pendulum/view.rviz",
)
