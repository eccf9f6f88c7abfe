"""Package metadata, read by both pip and colcon."""

from pathlib import Path

from setuptools import find_packages, setup

PACKAGES = ["athletic", "hardware_interface", "double_pendulum_control", "quadruped_locomotion", "biped_preference"]
MESSAGES = ["sensor-msgs", "nav-msgs", "visualization-msgs", "trajectory-msgs", "diagnostic-msgs", "std-srvs"]
WHEELS_EXIST = "sys_platform == 'linux' and platform_machine == 'x86_64'"

shared = [*Path("launch").glob("*.launch.py"), *Path("config").rglob("*.*")]

setup(
    name="athletic",
    version="0.1.0",
    description="Athletic motion for underactuated and legged robots, on ROS 2",
    license="Apache-2.0",
    maintainer="The athletic maintainers",
    maintainer_email="maintainers@athletic.invalid",
    python_requires=">=3.10",
    packages=find_packages(include=[*PACKAGES, *(f"{name}.*" for name in PACKAGES)]),
    data_files=[
        ("share/ament_index/resource_index/packages", ["resource/athletic"]),
        ("share/athletic", ["package.xml"]),
        *((f"share/athletic/{path.parent}", [str(path)]) for path in sorted(shared)),
    ],
    package_data={"athletic.tuning": ["page/*"]},
    install_requires=[
        "flask>=3",
        "lz4>=4",
        "matplotlib>=3.9",
        "mcap>=1.2.1",
        "numba>=0.61.2",
        "numpy>=2.2",
        "pillow>=10",
        "pydantic>=2.6",
        "pyyaml>=6",
        "rich>=13",
        "rosbags>=0.11",
        "safetensors>=0.5",
        "scipy>=1.15",
        "typer>=0.16",
        "zstandard>=0.19",
    ],
    extras_require={
        # These wheels crash beside a sourced ROS installation, so nothing may require them.
        "ros": [
            f"ros-rclpy[fastrtps]==9.1.2; {WHEELS_EXIST}",
            *(f"ros-{name}==5.5.1; {WHEELS_EXIST}" for name in MESSAGES),
        ],
        "biped": ["casadi>=3.7", "mujoco>=3.17,<5", "pin>=3.3.1"],
        "can": ["python-can>=4.5", "pyserial>=3.5"],
        "cluster": ["ray>=2.40"],
        # Compiled code calls the C interfaces of DAQP and MuJoCo, which may change from one release to the next.
        "quadruped": ["daqp>=0.12.1,<0.13", "imageio-ffmpeg>=0.5", "mujoco>=3.17,<5", "pin>=3.3.1"],
        # Gymnasium's MuJoCo tasks do not import without imageio.
        "search": ["gymnasium>=1.1", "imageio>=2.14", "tensorboardX>=2.6"],
        "train": ["gymnasium>=1.1", "tensorboardX>=2.6", "torch>=2.13"],
        "unitree": ["cyclonedds>=11"],
        "dev": [
            "hypothesis",
            "import-linter",
            "mypy",
            "pin",
            "playwright",
            "psutil",
            "pytest",
            "pytest-xdist",
            "ruff",
            "types-PyYAML",
            "uv",
        ],
    },
    entry_points={
        "console_scripts": [
            "athletic = athletic.cli:main",
            "athletic_node = athletic.ros.process:main",
        ],
        "athletic.commands": [
            "bag = athletic.recording.cli:app",
            "biped = biped_preference.cli:app",
            "doctor = hardware_interface.doctor.cli:doctor",
            "launch = athletic.ros.runner:launch",
            "pendulum = double_pendulum_control.cli:app",
            "quadruped = quadruped_locomotion.cli:app",
            "train = athletic.learning.cli:app",
            "tune = athletic.tuning.cli:app",
        ],
        "athletic.environments": [
            "pendulum = double_pendulum_control.training.environments:register",
            "quadruped = quadruped_locomotion.training:register",
        ],
        "athletic.robots": [
            "biped = biped_preference.graph:ROBOT",
            "pendulum = double_pendulum_control.graph:ROBOT",
            "quadruped = quadruped_locomotion.graph:ROBOT",
        ],
    },
)
