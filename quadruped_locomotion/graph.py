"""The quadruped's graph, which both runners read."""

from athletic.ros.graph import COMMON_TOPICS, RECORDER, Member, Robot, Topic

_NODES = "quadruped_locomotion.nodes"
_STATE, _TRAJECTORY = "sensor_msgs/msg/JointState", "trajectory_msgs/msg/JointTrajectory"
_ODOMETRY = "nav_msgs/msg/Odometry"

ROBOT = Robot(
    name="quadruped",
    arguments={
        "robot": "go2 (default), mastiff, minitaur, sprawler, or the YAML file of another quadruped",
        "controller": "mpc (default), a shipped policy (ars, sac, ...), a trained one's file or folder, or learner",
        "hardware": "sim (default), emulated or unitree",
        "interface": "the network interface that leads to the robot, for hardware:=unitree",
        "terrain": "flat (default), slope, rough, stairs, step or blocks",
        "seed": "for the terrain and the sensor noise",
        "gait": "trot (default), walk, pace or stand",
        "viewer": "true opens MuJoCo's viewer, with keys to drive",
        "keyboard": "true drives with keys typed in this terminal",
        "home": "true has a real robot lie down and release its built-in controller, as the home service does",
        "stand": "true stands up once armed, as the stand_up service does (default: only in simulation)",
        "walk": "true has a learned policy walk unasked (default: only in simulation, and without keys)",
        "exploration": "noise from 0 to 1 that model-based adds to its plans, for recordings to learn from",
        "odometry_topic": "a learned policy's base velocity: odom, a motion capture's topic, or ground_truth",
    },
    shorthands={"terrain": "terrain.kind", "interface": "unitree.interface", "controller": "method"},
    configure=f"{_NODES}:configure",
    preflight=f"{_NODES}:preflight",
    members=(
        Member("hardware", f"{_NODES}.hardware:QuadrupedHardware", "lead"),
        Member("estimator", f"{_NODES}.estimator:EstimatorNode"),
        Member("mpc_planner", f"{_NODES}.planner:PlannerNode", when=lambda config: not config.learned),
        Member("model_planner", f"{_NODES}.model_planner:ModelPlannerNode", "planner", lambda c: c.plans_by_model),
        Member("leg_controller", f"{_NODES}.leg_controller:LegControllerNode"),
        Member("collector", f"{_NODES}.collector:CollectorNode", "observer", lambda config: config.in_training),
        RECORDER,
        Member("visualiser", f"{_NODES}.visualiser:QuadrupedVisualiser", "observer"),
        Member("viewer", f"{_NODES}.viewer:ViewerNode", "observer", lambda config: config.viewer),
        Member("keyboard", f"{_NODES}.keyboard:KeyboardNode", "observer", lambda config: config.keyboard),
        Member("emulator", f"{_NODES}.emulator:QuadrupedEmulator", "rig", lambda config: config.hardware == "emulated"),
        Member("guard", "hardware_interface.unitree.guard:GuardPart", "rig", lambda config: config.hardware != "sim"),
    ),
    recorded=(
        Topic("joint_states", _STATE),
        Topic("imu", "sensor_msgs/msg/Imu"),
        Topic("foot_forces", _STATE),
        Topic("odom", _ODOMETRY),
        Topic("joint_commands", _TRAJECTORY),
        Topic("applied_commands", _TRAJECTORY),
        Topic("plan_request", _TRAJECTORY, "sparse"),
        Topic("plan", _TRAJECTORY, "sparse"),
        Topic("ground_truth", _ODOMETRY, "sparse"),
        Topic("cmd_vel", "geometry_msgs/msg/Twist", "sparse"),
        Topic("cmd_vel_stamped", "geometry_msgs/msg/TwistStamped", "sparse"),
        Topic("body_pose", "geometry_msgs/msg/PoseStamped", "sparse"),
        Topic("footholds", "trajectory_msgs/msg/MultiDOFJointTrajectory", "sparse"),
        Topic("mode", "std_msgs/msg/String", "latched"),
        Topic("training", "std_msgs/msg/String", "latched"),
        *COMMON_TOPICS,
    ),
    rviz_view="quadruped/view.rviz",
)
