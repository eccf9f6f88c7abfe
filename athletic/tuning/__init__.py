"""Tuning any parameters by asking an operator: the space, the study file, the page and the commands."""
