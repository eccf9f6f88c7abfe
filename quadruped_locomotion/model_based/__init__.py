"""Walking by planning through a learned model: all that training and the robot share. Nothing here imports torch."""
