"""Running a learned policy: all that training and the robot share. Nothing here imports torch or Gymnasium."""
