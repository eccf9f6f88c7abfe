"""`controller:=mpc`: a planner that replans from any state, and a follower that tracks its plans at 500 Hz."""
