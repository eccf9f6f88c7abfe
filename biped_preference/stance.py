"""The two-foot stance in which the robot waits."""

import numpy as np

from athletic.arrays import Array
from biped_preference.chain import SWING_FOOT, TO_LINKS, TOP, chain, locate
from biped_preference.config import BipedConfig
from biped_preference.estimator import PITCH, RIGHT, STANCE

_TOLERANCE = 0.15
"""rad"""


def standing_base(joints: Array) -> tuple[float, float, float]:
    """x, z and pitch with both feet on the ground, the right one at the origin."""
    upright = TO_LINKS @ [0, *joints]
    ahead, height = locate(chain().points[SWING_FOOT], np.sin(upright), np.cos(upright))
    pitch = float(np.arctan(height / ahead)) if abs(ahead) > 1e-9 else 0.0
    return *locate(chain().points[TOP], np.sin(upright + pitch), np.cos(upright + pitch)), pitch


def stance_problem(config: BipedConfig, state: Array) -> str:
    """Why the robot, in this state of the estimator, should not push off; empty if it may."""
    home = config.per_joint("home_position")
    if state[0, STANCE] != RIGHT:
        return "the robot has been rocked onto its other leg; disarm, reset and arm it again"
    if np.abs(state[0, :4] - home).max() > _TOLERANCE:
        return "the joints are not in the home pose"
    if abs(state[0, PITCH] - (pitch := standing_base(home)[2])) > _TOLERANCE:
        return f"the torso's pitch reads {state[0, PITCH]:.2f} rad, but with both feet down it would be {pitch:.2f}"
    return ""
