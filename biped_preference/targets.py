"""Where the joints should be: standing, taking the first step, and walking by a gait's virtual constraints.

From the two-foot stance the rear leg pushes the hips over the front foot, and the gait takes over in the middle of a
step. From then on a new gait can take over at any touchdown. At each of these moments the targets would jump, so the
difference is added to them and then fades.

A slow gait only just carries the hips over the stance foot. So the torso leans further forward as such a gait starts,
and after any step that took too long. The real robot's law, `pd`, does not do this.
"""

from athletic.arrays import Array
from athletic.compiled import compiled
from athletic.records import Record, floats
from biped_preference.estimator import PHASE, PITCH, STANCE
from biped_preference.gait import DEGREE

IDLE, STANDING, PUSHING_OFF, WALKING, TIPPED, STALLED = range(6)
FALLS = {TIPPED: "the robot tipped over", STALLED: "the robot did not complete a step"}
"""The modes that ask for damping."""

SETTLING_TIME = 0.5
"""[s] from arming until the robot stands in its home pose."""
FADE_TIME = 0.3
"""s"""
SAG = 0.04
"""[rad] An error this small may be what carries the weight, so it is not faded in on arming."""
LONGEST_STEP = 3.0
"""s"""
SLOW_STEP = 0.7
"""[s] A gait whose steps take longer than this starts with a lean."""
OVERDUE = 1.1
"""A step took too long if it took this many times its planned duration."""
MAX_LEAN, LEAN_KEPT = 0.12, 0.6
"""In rad, and the share of it that is left after a step."""
MAX_PITCH = 0.7
MAX_OVERRUN = 0.2
"""[m] by which the hip may be behind the start of a step, or beyond its end."""


class Path(Record):
    """A gait, as the controller needs it."""

    powers: Array = floats(4, DEGREE + 1)
    duration: float
    start: float
    length: float
    """Of the phase variable's range; zero if there is no gait."""


class Memory(Record):
    law: int
    bandwidth: float
    limits: Array = floats(4, 4)
    """Per joint: least angle, greatest angle, speed, torque."""
    gains: Array = floats(2, 4)
    home: Array = floats(4)
    push_off: Array = floats(4)
    push_off_time: float
    braking: Array = floats(4)
    path: Path
    next_path: Path
    changing: bool
    """Whether `next_path` waits for the next step."""
    starting: bool
    lean_gain: float
    lean: float
    mode: int
    stance: int
    first_stamp: int
    step_began: float
    fade_began: float
    offset: Array = floats(4)
    """What has to fade from the targets. Like `target`, it lists the left leg first."""
    target: Array = floats(3, 4)
    """Angles, rates, and accelerations apart from the phase's."""
    slope: Array = floats(4)
    """Of the target angles, by the phase variable."""


@compiled
def sequence(memory: Memory, time: float, state: Array) -> None:
    """Move between modes, steps and gaits."""
    if memory.mode == IDLE:
        memory.mode, memory.fade_began, memory.step_began = STANDING, time, time
        for joint in range(4):
            error = state[0, joint] - memory.home[joint]
            memory.offset[joint] = error - min(max(error, -SAG), SAG)
    has_gait = memory.changing or memory.path.length > 0
    if memory.mode == STANDING and memory.starting and has_gait and time - memory.step_began >= SETTLING_TIME:
        memory.mode, memory.fade_began, memory.step_began = PUSHING_OFF, time, time
        for joint in range(4):
            memory.offset[joint] = memory.push_off[joint]
    sets_off = memory.mode == PUSHING_OFF and time - memory.step_began >= memory.push_off_time
    if sets_off or (memory.mode == WALKING and state[0, STANCE] != memory.stance):
        slowness = 0.0 if sets_off else (time - memory.step_began) / memory.path.duration - OVERDUE
        memory.mode, memory.stance, memory.step_began = WALKING, int(state[0, STANCE]), time
        if memory.changing:
            memory.path, memory.changing = memory.next_path, False
            slowness = max(slowness, memory.path.duration / SLOW_STEP - 1)
        memory.lean = min(LEAN_KEPT * memory.lean + memory.lean_gain * max(slowness, 0.0), MAX_LEAN)
        before = memory.target[0].copy()
        memory.offset[:] = 0.0
        aim(memory, time, state)
        memory.fade_began = time
        for joint in range(4):
            memory.offset[joint] = before[joint] - memory.target[0, joint]
    if memory.mode <= WALKING and not abs(state[0, PITCH]) <= MAX_PITCH:
        memory.mode = TIPPED
    elif memory.mode == WALKING:
        if not -MAX_OVERRUN <= state[0, PHASE] - memory.path.start <= memory.path.length + MAX_OVERRUN:
            memory.mode = TIPPED
        elif time - memory.step_began > LONGEST_STEP:
            memory.mode = STALLED


@compiled
def aim(memory: Memory, time: float, state: Array) -> None:
    """Set `target` and `slope`."""
    path, span = memory.path, FADE_TIME if memory.mode == WALKING else SETTLING_TIME
    u = min((time - memory.fade_began) / span, 1.0)
    fade = (1 - u * u * (3 - 2 * u), -6 * u * (1 - u) / span, (12 * u - 6) / span**2 if u < 1 else 0.0)
    if memory.mode == PUSHING_OFF:
        span = memory.push_off_time
        u = (time - memory.fade_began) / span
        fade = (u * u, 2 * u / span, 2 / span**2)
    for joint in range(4):
        angle, slope, curvature = memory.home[joint], 0.0, 0.0
        if memory.mode == WALKING:
            phase = (state[0, PHASE] - path.start) / path.length
            s, angle = min(max(phase, 0.0), 1.0), 0.0
            for order in range(DEGREE, -1, -1):
                curvature, slope = curvature * s + 2 * slope, slope * s + angle
                angle = angle * s + path.powers[role_of(memory, joint), order]
            angle -= memory.lean if joint % 2 == 0 else 0.0
            slope, curvature = (slope / path.length, curvature / path.length**2) if s == phase else (0.0, 0.0)
        memory.slope[joint], rate = slope, state[1, PHASE]
        for order, value in enumerate((angle, slope * rate, curvature * rate**2)):
            memory.target[order, joint] = value + fade[order] * memory.offset[joint]


@compiled
def role_of(memory: Memory, joint: int) -> int:
    """A joint's place in a gait, where the swing leg comes first; or the other way round."""
    return (joint + 2 * (1 - memory.stance)) % 4
