"""The quadruped's nodes. `ros2 launch athletic quadruped.launch.py --show-args` lists the arguments."""

from launch import LaunchDescription

from athletic.ros.ros2_launch import describe
from quadruped_locomotion.graph import ROBOT


def generate_launch_description() -> LaunchDescription:
    return describe(ROBOT)
