"""The array type that all algorithms exchange."""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
