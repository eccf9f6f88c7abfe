"""Importing this module registers every robot's tasks with Gymnasium, as `athletic/NAME-v0`."""

from importlib.metadata import entry_points

for _entry in entry_points(group="athletic.environments"):
    _entry.load()()
