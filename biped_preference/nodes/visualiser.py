"""The biped for RViz. The stance foot is taken to stay where it landed, which places the robot in `odom`."""

import numpy as np
from visualization_msgs.msg import Marker

from athletic.recording.topics import STANDBY
from athletic.ros.joint_messages import Sample
from athletic.ros.part import Run
from athletic.ros.visualiser import Transform, VisualiserNode, points_marker
from biped_preference.config import BipedConfig
from biped_preference.estimator import PITCH, RIGHT, STANCE, STATE
from biped_preference.model import FEET, JOINTS, HybridModel, urdf_path
from biped_preference.trace import COLOURS, FOOT_POINTS, STROKES, outline


class BipedVisualiser(VisualiserNode):
    def __init__(self, run: Run[BipedConfig]) -> None:
        super().__init__(run, urdf_path().read_text())
        self._model = HybridModel().model
        self._angles, self._stance, self._foothold = np.zeros(5), RIGHT, 0.0
        self.joint_subscription("state", "state", self._estimated, names=STATE)

    def _estimated(self, sample: Sample) -> None:
        self._angles, stance = sample.values[[PITCH, 0, 1, 2, 3]], int(sample.values[STANCE])
        if stance != self._stance and sample.label != STANDBY:
            self._foothold = self._points()[FOOT_POINTS[stance], 0]
        self._stance = stance

    def _points(self) -> np.ndarray:
        points = outline(np.concatenate(([0.0, 0.0], self._angles)))
        return points - points[FOOT_POINTS[self._stance]] + [self._foothold, 0.0]

    def markers(self, joints: Sample) -> list[Marker]:
        points = np.insert(self._points(), 1, 0.0, axis=1)
        return [
            points_marker(name, "odom", Marker.LINE_STRIP, points[list(stroke)].tolist(), 0.04, (*colour, 1))
            for name, stroke, colour in zip(("right", "torso", "left"), STROKES, COLOURS, strict=True)
        ]

    def transforms(self, joints: Sample) -> list[Transform]:
        model, (x, z) = self._model, self._points()[0]
        turns = [(0.0, np.sin(angle / 2), 0.0, np.cos(angle / 2)) for angle in self._angles]
        transforms = [Transform("odom", "torso", (x, 0.0, z), turns[0])]
        for leg, side in enumerate(("left", "right")):
            hip, knee = (model.jointPlacements[model.getJointId(name)] for name in JOINTS[2 * leg : 2 * leg + 2])
            tip = model.frames[model.getFrameId(FEET[leg])].placement
            transforms += [
                Transform("torso", f"{side}_thigh", hip.translation, turns[1 + 2 * leg]),
                Transform(f"{side}_thigh", f"{side}_shin", knee.translation, turns[2 + 2 * leg]),
                Transform(f"{side}_shin", FEET[leg], tip.translation, (0.0, 0.0, 0.0, 1.0)),
            ]
        return transforms
