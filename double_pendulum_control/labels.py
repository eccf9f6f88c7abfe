"""The pendulum's own values of `header.frame_id`. The LQR switch removes them before the hardware node."""

DISPLACED = "displaced"
"""The 2025 rules have taken the pendulum from the controller, which is not asked."""
ADAPTED = "adapted"
"""A plan or a command is for a learned model, so the LQR switch stays out."""
