"""`viewer:=true`: MuJoCo's viewer, in a process of its own, so that drawing never delays the simulation."""

import os
import queue
import signal
import threading
from typing import Any

import glfw
import mujoco
import mujoco.viewer

from athletic.recording.topics import STANDBY
from athletic.ros.joint_messages import Sample
from athletic.ros.node import NEWEST_ONLY
from athletic.ros.part import Run
from hardware_interface.mujoco_world import build_model, set_swaying
from quadruped_locomotion.config import QuadrupedConfig
from quadruped_locomotion.nodes.pilot import HELP, PilotNode
from quadruped_locomotion.terrain import build_terrain

_ARROWS = {glfw.KEY_UP: "up", glfw.KEY_DOWN: "down", glfw.KEY_LEFT: "left", glfw.KEY_RIGHT: "right"}
_FRAME_RATE = 30


class ViewerNode(PilotNode):
    """Shows the simulator's truth under `hardware:=sim`, and the estimate otherwise."""

    def __init__(self, run: Run[QuadrupedConfig]) -> None:
        super().__init__(run)
        config = self.config
        self._boxes, self._began, self._time = build_terrain(config.terrain, config.seed), 0, 0.0
        self._model = build_model(self.robot.mechanism, config.simulation, self._boxes)
        self._data = mujoco.MjData(self._model)
        self._mechanism, self._angles = self.robot.mechanism, self.robot.body.folded[self.slots]
        self._pose = self._data.qpos.copy()
        self._typed: queue.SimpleQueue[int] = queue.SimpleQueue()
        self._window: Any = None
        self._threads: set[threading.Thread] = set()
        self._closed = False
        # In lock-step too, or the picture would fall behind.
        self.stream_qos = NEWEST_ONLY
        topic = "ground_truth" if config.simulated_time else "odom"
        layout = getattr(self.wire, topic)
        self.packed_subscription(topic, layout.type, layout.decode, lambda got: self._pose.put(range(7), got[1][:7]))
        self.joint_subscription("joint_states", "state", self._measured)
        self.every(1 / _FRAME_RATE, self._draw)

    def close(self) -> None:
        if self._window:
            self._window.close()
        # The process would crash if it ended while the window is still being taken down.
        for thread in self._threads:
            thread.join(5)
        super().close()

    def _measured(self, joints: Sample) -> None:
        """Platforms start afresh when the robot is first armed."""
        self._angles[:] = joints.values[: len(self.slots)]
        self._began = self._began or joints.stamp * (joints.label != STANDBY)
        self._time = (joints.stamp - self._began) / 1e9

    def _open(self) -> None:
        """Not in the constructor: the threads that exist by then are moved to the control nodes' core."""
        before = set(threading.enumerate())
        self._window = window = mujoco.viewer.launch_passive(
            self._model, self._data, key_callback=self._typed.put, show_left_ui=False, show_right_ui=False
        )
        self._threads = set(threading.enumerate()) - before
        window.cam.type, window.cam.trackbodyid = mujoco.mjtCamera.mjCAMERA_TRACKING, 1
        window.cam.azimuth, window.cam.elevation, window.cam.distance = 50, -20, 6 * self.robot.body.height
        self._flags = window.opt.flags.copy(), window.user_scn.flags.copy()

    def _window_closed(self) -> None:
        """That ends a simulation as Ctrl-C does. A real robot only stops walking, since it would sink."""
        if not self._closed:
            self._closed, self.velocity[:] = True, 0
            self.say("the window was closed")
            if self.config.simulated:
                os.kill(os.getppid(), signal.SIGINT)

    def _draw(self) -> None:
        if self._window is None:
            self._open()
        window = self._window
        if not window.is_running():
            return self._window_closed()
        while not self._typed.empty():
            code = self._typed.get()
            self.press(_ARROWS.get(code, chr(code).lower() if 0 < code < 128 else ""))
        with window.lock():
            # The viewer has its own use for most letters.
            window.opt.flags[:], window.user_scn.flags[:] = self._flags
            self._data.qpos[:] = self._pose
            set_swaying(self._model, self._data, self._boxes, self._time)
            self._mechanism.pose(self._model, self._data.qpos, self._angles)
            mujoco.mj_kinematics(self._model, self._data)
            mujoco.mj_comPos(self._model, self._data)
            mujoco.mj_camlight(self._model, self._data)
        grid = mujoco.mjtGridPos
        keys = None, grid.mjGRID_TOPLEFT, "\n".join(HELP), "\n".join(HELP.values())
        window.set_texts([keys, (None, grid.mjGRID_BOTTOMLEFT, self.mode, self.describe())])
        window.sync()
