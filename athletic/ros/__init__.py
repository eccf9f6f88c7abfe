"""Graphs of ROS 2 nodes: their declaration, their two runners and their messages."""
