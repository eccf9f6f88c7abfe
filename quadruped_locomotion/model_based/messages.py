"""What the leg controller and the sampling planner pass to each other. Steps are counted from the start of a walk."""

from typing import NamedTuple

from athletic.learning.network import Floats


class Request(NamedTuple):
    """Asks for the plan that begins `REPLAN` steps after `step`."""

    stamp: int
    step: int
    states: Floats
    """(history, states), up to that of `step`."""
    actions: Floats
    """(history - 1 + REPLAN, joints): those taken from the earlier states, and those until the plan begins."""
    phases: Floats
    """(4,) of the generators when it begins, in turns."""
    velocity: Floats
    """(3,) that is wanted: forward, left and turning."""
    heading: float
    """[rad] to the left of the wanted one."""


class Plan(NamedTuple):
    """The answer to the request with the same stamp."""

    stamp: int
    actions: Floats
    """(HORIZON, joints)"""
    phases: Floats
    """(HORIZON, 4), before each action."""
