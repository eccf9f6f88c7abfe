"""The double pendulum's nodes. `ros2 launch athletic pendulum.launch.py --show-args` lists the arguments."""

from launch import LaunchDescription

from athletic.ros.ros2_launch import describe
from double_pendulum_control.graph import ROBOT


def generate_launch_description() -> LaunchDescription:
    return describe(ROBOT)
