"""The biped's nodes. `ros2 launch athletic biped.launch.py --show-args` lists the arguments."""

from launch import LaunchDescription

from athletic.ros.ros2_launch import describe
from biped_preference.graph import ROBOT


def generate_launch_description() -> LaunchDescription:
    return describe(ROBOT)
