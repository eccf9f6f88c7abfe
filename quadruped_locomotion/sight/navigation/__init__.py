"""Navigation by sight: a learned policy reads the two depth cameras, and steers the MPC to a goal among obstacles."""
