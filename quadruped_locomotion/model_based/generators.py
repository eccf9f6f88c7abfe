"""Four trajectory generators, each with its own phase. They only lift the legs, and so step on the spot."""

import numpy as np

from athletic.learning.network import Floats
from quadruped_locomotion.model_based.settings import STEP, GeneratorSettings


def advance_phases(settings: GeneratorSettings, start: Floats, tempo: Floats) -> Floats:
    """In turns, before each step. `tempo` (steps, 4, plans) is the share by which each leg's frequency is raised."""
    gained = (1 + tempo.clip(-1, 1)) * (settings.frequency * STEP)
    phases = start[:, None] + gained.cumsum(axis=0) - gained
    return phases - np.floor(phases)


def discord(settings: GeneratorSettings, phases: Floats) -> Floats:
    """For `phases` (4, plans): 0 if they are as far apart as at the start, and at most 1."""
    gained = 2 * np.pi * (phases - np.array(settings.phases, np.float32)[:, None])
    return 1 - np.square(np.sin(gained).mean(axis=0)) - np.square(np.cos(gained).mean(axis=0))


def leg_motion(settings: GeneratorSettings, phases: Floats) -> Floats:
    """(steps, 4, joints of a leg, plans): half a sine wave of pushing, and then half a one of lifting."""
    duty = settings.duty
    pushing = np.sin(np.minimum(phases, duty) * (np.pi / duty))
    lifting = np.sin(np.maximum(phases - duty, 0) * (np.pi / (1 - duty)))
    shortening = settings.lift * lifting - settings.push * pushing
    return shortening[:, :, None] * np.array(settings.shorten, np.float32)[:, None]
