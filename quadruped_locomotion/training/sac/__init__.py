"""Soft actor-critic on a quadruped: in this process, from recordings, or on the robot through the ROS graph."""
