"""The pendulum's graph, which both runners read."""

from athletic.ros.graph import COMMON_TOPICS, JOINT_STATE, JOINT_TRAJECTORY, RECORDER, TEXT, Member, Robot, Topic

_NODES = "double_pendulum_control.nodes"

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
        *COMMON_TOPICS,
        Topic("state", JOINT_STATE),
        Topic("policy_commands", JOINT_TRAJECTORY),
        Topic("plan_request", JOINT_TRAJECTORY, "sparse"),
        Topic("plan", JOINT_TRAJECTORY, "sparse"),
        Topic("active_controller", TEXT, "latched"),
    ),
    rviz_view="pendulum/view.rviz",
)
