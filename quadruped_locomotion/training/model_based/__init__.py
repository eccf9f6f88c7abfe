"""Learning a model of the dynamics, through which a planner walks."""
