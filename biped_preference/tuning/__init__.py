"""Tuning the gait from an operator's preferences."""
