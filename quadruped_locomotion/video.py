"""A video of one run, drawn by MuJoCo from the samples."""

from contextlib import closing
from pathlib import Path

import imageio_ffmpeg
import mujoco
import numpy as np

from athletic.errors import UserError
from athletic.paths import atomic
from athletic.progress import progress_bar
from hardware_interface.mujoco_backend import MujocoBackend

WIDTH, HEIGHT, FRAME_RATE = 640, 368, 25


def write_video(path: Path, log: np.recarray, backend: MujocoBackend) -> None:
    """An MP4 in real time, from a camera that follows the robot."""
    model, data, camera = backend.model, mujoco.MjData(backend.model), mujoco.MjvCamera()
    camera.azimuth, camera.elevation, camera.distance = 110, -15, 5 * log.position[0, 2]
    camera.lookat = log.position[0]
    try:
        renderer = mujoco.Renderer(model, HEIGHT, WIDTH, max_geom=model.ngeom + 100)
    except Exception as error:  # each OpenGL binding has errors of its own
        raise UserError(
            f"cannot draw the video ({error}). It needs OpenGL: a display, or else libegl1 and libgl1-mesa-dri"
        ) from None
    frames = np.searchsorted(log.time, np.arange(0, log.time[-1], 1 / FRAME_RATE) - 1e-6)
    with (
        renderer,
        progress_bar("drawing") as show,
        atomic(path) as scratch,
        closing(imageio_ffmpeg.write_frames(str(scratch), (WIDTH, HEIGHT), fps=FRAME_RATE)) as writer,
    ):
        writer.send(None)
        for sample in log[frames]:
            show(sample.time / log.time[-1], "")
            data.qpos[:3], data.qpos[3:7] = sample.position, sample.orientation
            data.qpos[backend.plant.addresses[0]] = sample.joints
            mujoco.mj_kinematics(model, data)
            mujoco.mj_camlight(model, data)
            camera.lookat += (sample.position - camera.lookat) * [1, 1, 0.2]
            renderer.update_scene(data, camera)
            writer.send(renderer.render())
