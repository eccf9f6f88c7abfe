"""The three laws by which the joints follow their `targets`, until the robot is stopped or falls."""

import math

import numpy as np

from athletic.arrays import Array
from athletic.compiled import compiled
from biped_preference.chain import Chain, chain, follow, link_angles
from biped_preference.config import PD_GAINS, BipedConfig
from biped_preference.estimator import PHASE
from biped_preference.gait import TO_POWERS, Gait
from biped_preference.targets import FALLS, IDLE, PUSHING_OFF, WALKING, Memory, Path, aim, role_of, sequence

PD, FEEDFORWARD, LINEARISING = range(3)
LAWS = {"pd": PD, "pd_feedforward": FEEDFORWARD, "feedback_linearisation": LINEARISING}


@compiled
def control(robot: Chain, memory: Memory, stamp: int, state: Array, command: Array) -> None:
    """One cycle at `stamp` in ns. `command` (5, 4) receives the fields of a `MotorCommand`."""
    if memory.mode == IDLE:
        memory.first_stamp = stamp
    time = (stamp - memory.first_stamp) / 1e9
    sequence(memory, time, state)
    command[:] = 0.0
    if memory.mode > WALKING:
        for joint in range(4):
            command[4, joint] = memory.braking[joint]
        return
    aim(memory, time, state)
    if memory.mode == WALKING and memory.law == LINEARISING:
        _model_torques(robot, memory, state, state, command[2])
        return
    if memory.mode == WALKING and memory.law == FEEDFORWARD:
        _model_torques(robot, memory, state, memory.target[:], command[2])
    for joint in range(4):
        low, high, speed, torque = memory.limits[:, joint]
        kp, kd = memory.gains[:, joint]
        angle, rate = min(max(memory.target[0, joint], low), high), min(max(memory.target[1, joint], -speed), speed)
        # Targets move towards the joint until the torque is within its limit, so the drive can keep its gains.
        error, rate_error = angle - state[0, joint], rate - state[1, joint]
        share = min(1.0, 0.999 * torque / max(abs(kp * error + kd * rate_error + command[2, joint]), 1e-9))
        command[0, joint], command[1, joint] = angle - (1 - share) * error, rate - (1 - share) * rate_error
        command[2, joint], command[3, joint], command[4, joint] = share * command[2, joint], kp, kd


@compiled
def _model_torques(robot: Chain, memory: Memory, state: Array, motion: Array, torque: Array) -> None:
    """The torques under which each joint's error y obeys `y'' = -2 ω y' - ω² y`, at the phase of `state`.

    `motion` holds the joints' angles and rates. The measured ones give feedback linearisation, and the targets, which
    have no error, the feed-forward torque.
    """
    joints, links, load = np.empty((4, 4)), np.empty((4, 5)), np.empty((2, 7))
    omega, target = memory.bandwidth, memory.target
    for joint in range(4):
        angle, rate, role = motion[0, joint], motion[1, joint], role_of(memory, joint)
        wanted = target[2, joint] + 2 * omega * (target[1, joint] - rate) + omega**2 * (target[0, joint] - angle)
        joints[0, role], joints[1, role], joints[2, role], joints[3, role] = angle, rate, wanted, memory.slope[joint]
    for row, advance in enumerate((state[0, PHASE], state[1, PHASE], 0.0, 1.0)):
        link_angles(robot, advance, joints[row], links[row])
    sin, cos = np.empty(5), np.empty(5)
    for link in range(5):
        sin[link], cos[link] = math.sin(links[0, link]), math.cos(links[0, link])
    follow(robot, sin, cos, links[1], links[2], links[3], load[0], load[1])
    for joint in range(4):
        torque[joint] = min(max(load[0, role_of(memory, joint)], -memory.limits[3, joint]), memory.limits[3, joint])


class Controller:
    """It stands from its first update, and walks once it has a gait and `start` has been called."""

    def __init__(self, config: BipedConfig) -> None:
        self.robot, self._config = chain(), config
        self.gait: Gait | None = None
        """The one given last, which may still be waiting for the next step."""
        self.reset()

    def reset(self) -> None:
        """Forget all but the gait."""
        config, gains = self._config, self._config.gains[PD_GAINS]
        self.memory = Memory(
            law=LAWS[config.controller],
            bandwidth=config.bandwidth,
            lean_gain=0.0 if config.controller == "pd" else config.lean_gain,
            limits=[config.per_joint(name) for name in ("min_position", "max_position", "max_speed", "max_torque")],
            gains=[np.broadcast_to(gain, 4) for gain in (gains.kp, gains.kd)],
            home=config.per_joint("home_position"),
            push_off=config.push_off.change,
            push_off_time=config.push_off.time,
            braking=config.per_joint("stop_damping"),
        )
        if self.gait:
            self.set_gait(self.gait)

    def set_gait(self, gait: Gait) -> None:
        """It takes over when the next step begins."""
        self.gait, self.memory.changing = gait, True
        self.memory.next_path = Path(
            powers=gait.bezier @ TO_POWERS,
            duration=gait.action.step_length / gait.action.speed,
            start=gait.p_start,
            length=gait.p_end - gait.p_start,
        )

    def start(self) -> None:
        """Push off, as soon as the robot stands."""
        self.memory.starting = True

    @property
    def walking(self) -> bool:
        return self.memory.mode in (PUSHING_OFF, WALKING)

    @property
    def fall(self) -> str:
        """Why the controller has given up and asks for damping, if it has."""
        return FALLS.get(self.memory.mode, "")

    def update(self, stamp: int, state: Array) -> Array:
        """The fields (5, 4) of a `MotorCommand` for a state of `estimator`."""
        command = np.empty((5, 4))
        control(self.robot, self.memory, stamp, state, command)
        return command
