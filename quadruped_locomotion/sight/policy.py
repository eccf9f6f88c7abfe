"""A policy that walks by sight, as both training and the robot run it. It imports no ROS, torch or MuJoCo."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from athletic.arrays import Array
from athletic.compiled import compiled
from athletic.errors import UserError
from athletic.learning.predictive.agent import Agent
from athletic.records import copy
from hardware_interface.camera import Camera, Depth, Lens, make_lens
from quadruped_locomotion.kinematics import Body, pose_legs
from quadruped_locomotion.messages import Estimate
from quadruped_locomotion.sight import scoring
from quadruped_locomotion.sight.interface import CAMERAS, SWING_HEIGHT, Decision, Stride, own_pose
from quadruped_locomotion.sight.memory import Memory, remember

if TYPE_CHECKING:
    from quadruped_locomotion.settings import Gait


class SightPolicy:
    """Call `see` with each image, and `decide` every `PERIOD`. Joints are the 12 angles, as in `Legs.position`."""

    form: ClassVar[str]
    navigates: ClassVar[bool] = False
    """Whether it walks to a goal, and gives no footholds."""
    layout: ClassVar[dict[str, list[str]]]
    """What its policy file calls the parts of an `observation` and of an `action`."""
    actions: ClassVar[int]
    observations: int
    """The widths of the encoder's input, and of the actions from which it learns."""

    def __init__(self, body: Body, gait: "Gait", cameras: Mapping[str, Camera], body_height: float) -> None:
        """`body_height` is the root link's in m. It must `adopt` an agent before it decides."""
        if missing := [name for name in CAMERAS if name not in cameras]:
            raise UserError(f"walking by sight needs cameras.{missing[0]} in the robot's settings")
        self.cameras, self._body_height = {name: cameras[name] for name in CAMERAS}, body_height
        self._lenses = {name: make_lens(camera) for name, camera in self.cameras.items()}
        self._first = Stride(body=body, period=gait.period, duty=gait.duty, width=gait.width)
        self._first.decision.swing_heights[:] = SWING_HEIGHT
        self.reset()

    @classmethod
    def head_size(cls, code: int) -> int:
        raise NotImplementedError

    def adopt(self, agent: Agent) -> None:
        """Refuses an encoder or a head of the wrong size."""
        theirs, ours = (int(agent.sizes[0]), len(agent.head)), (self.observations, self.head_size(int(agent.sizes[-1])))
        if theirs != ours:
            raise UserError(f"the encoder's inputs and the head's weights number {theirs}, not {ours}")
        self.agent = agent

    def mechanism(self) -> dict[str, float]:
        """All that gives a trained agent its meaning."""
        first = self._first
        terms = {"mass": first.body.mass, "height": first.body.height, "period": first.period, "duty": first.duty}
        terms["controller.body_height"] = self._body_height
        return {term: float(value) for term, value in terms.items()}

    def reset(self) -> None:
        """Forget what has been seen. The robot will cross in the direction that it faces at the next call."""
        self.stride = copy(self._first)
        self._decision = self.stride.decision

    def see(self, camera: str, image: Depth, estimate: Estimate, joints: Array) -> None:
        """Take in an image in m, with zero or NaN for holes, and the estimate and joints of when it was taken."""
        if image.shape != (shape := self.cameras[camera].shape):
            raise UserError(f"an image of the {camera} camera must have the shape {shape}, not {image.shape}")
        self._see(camera, np.ascontiguousarray(image, np.float32), estimate, joints)

    def decide(self, estimate: Estimate, joints: Array, phases: Array, go: bool = True) -> Decision:
        """`phases` are those of `orders.read_phases`. Without `go`, it gives the footholds for coming to a stop."""
        self._decide(estimate, joints, phases, go)
        return copy(self._decision)

    def _see(self, camera: str, image: Depth, estimate: Estimate, joints: Array) -> None:
        raise NotImplementedError

    def _decide(self, estimate: Estimate, joints: Array, phases: Array, go: bool) -> None:
        raise NotImplementedError


class MemoryPolicy(SightPolicy):
    form, observations, actions = "memory", scoring.PATCH, 2
    layout: ClassVar = {"observation": ["heights around a foothold", "height of the foothold"], "action": ["score"]}

    @classmethod
    def head_size(cls, code: int) -> int:
        return code + scoring.TERMS

    def reset(self) -> None:
        super().reset()
        self.memory, self.choices = Memory(), scoring.Choices()

    def _see(self, camera: str, image: Depth, estimate: Estimate, joints: Array) -> None:
        _look(self.stride, self.memory, self._lenses[camera], image, estimate, joints)

    def _decide(self, estimate: Estimate, joints: Array, phases: Array, go: bool) -> None:
        scoring.decide(self.stride, self.memory, self.choices, self.agent, estimate, joints, phases, go)


@compiled
def _look(stride: Stride, memory: Memory, lens: Lens, image: Depth, estimate: Estimate, joints: Array) -> None:
    position, attitude = own_pose(stride, estimate)
    pose_legs(stride.body, joints, stride.legs)
    remember(memory, lens, image, position, attitude, stride.legs)
