"""Newton steps for a sum of costs, each of which links one knot of a trajectory to the next.

The variables of link `k` are some that all links share, then those of knot `k`, then those of knot `k + 1`. Hessians
hold their lower triangles only.
"""

import numpy as np

from athletic.arrays import Array
from athletic.compiled import compiled


@compiled
def chain_step(gradient: Array, hessian: Array, shared: int) -> Array:
    """The step (links, variables) to the minimum, in time linear in the links. The arguments are used up."""
    links, size = gradient.shape
    knot = (size - shared) // 2
    kept = shared + knot
    for k in range(links - 1, -1, -1):
        g, h = gradient[k], hessian[k]
        for c in range(size - 1, kept - 1 if k else -1, -1):
            inverse = 1 / h[c, c]
            for i in range(c):
                ratio = h[c, i] * inverse
                g[i] -= ratio * g[c]
                for j in range(i + 1):
                    h[i, j] -= ratio * h[c, j]
        for i in range(kept if k else 0):
            row = i if i < shared else i + knot
            gradient[k - 1, row] += g[i]
            for j in range(i + 1):
                hessian[k - 1, row, j if j < shared else j + knot] += h[i, j]
    step = np.empty((links, size))
    for k in range(links):
        for c in range(size):
            if k and c < kept:
                step[k, c] = step[k - 1, c if c < shared else c + knot]
            else:
                total = gradient[k, c]
                for j in range(c):
                    total += hessian[k, c, j] * step[k, j]
                step[k, c] = -total / hessian[k, c, c]
    return step
