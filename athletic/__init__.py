"""What knows no particular robot: control, recording, ROS plumbing and the command line."""
