"""Learners, none of which knows a robot."""
