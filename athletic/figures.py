"""Writing plots and animations."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from athletic.paths import atomic


def save_figure(figure: Figure, path: Path, dpi: int = 100) -> None:
    """In the format that the suffix names."""
    with atomic(path) as scratch:
        figure.savefig(scratch, dpi=dpi)


def save_animation(figure: Figure, moving: Sequence[Artist], frames: Iterable[object], rate: int, path: Path) -> None:
    """A GIF. Taking the next of `frames` updates the `moving` artists, which start empty; only they are drawn again."""
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    background, images = canvas.copy_from_bbox(figure.bbox), []
    for _ in frames:
        canvas.restore_region(background)
        for artist in moving:
            figure.draw_artist(artist)
        image = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
        images.append(image.quantize(32, Image.Quantize.FASTOCTREE))
    with atomic(path) as scratch:
        images[0].save(scratch, save_all=True, append_images=images[1:], duration=1000 // rate, loop=0)
