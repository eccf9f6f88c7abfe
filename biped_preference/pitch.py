"""The torso's pitch, from a sensor that reports at its own pace and by its own clock."""

import math

from athletic.compiled import compiled


@compiled
def pitch_of(w: float, x: float, y: float, z: float) -> float:
    """The forward lean of a frame with this orientation, whatever its heading."""
    return math.atan2(2 * (w * y - x * z), w * w - x * x - y * y + z * z)


class PitchSensor:
    """A reading's age counts from the first joint measurement after it, so the two clocks need not agree."""

    def __init__(self, timeout: float) -> None:
        self._timeout = timeout
        self._reading: tuple[float, float] | None = None
        self._since: int | None = None
        pitch_of(1.0, 0.0, 0.0, 0.0)

    def receive(self, orientation: tuple[float, float, float, float], rate: float) -> None:
        """A quaternion (w, x, y, z) and the rate about y in rad/s. A reading that makes no sense is dropped."""
        if abs(math.hypot(*orientation) - 1) < 0.1 and math.isfinite(rate):
            self._reading, self._since = (pitch_of(*orientation), rate), None

    def read(self, stamp: int) -> tuple[float, float] | None:
        """Pitch and its rate, brought forward to `stamp` in ns; None if the newest reading is too old."""
        if self._reading is None:
            return None
        self._since = stamp if self._since is None else self._since
        (pitch, rate), age = self._reading, (stamp - self._since) / 1e9
        return (pitch + rate * age, rate) if age <= self._timeout else None
