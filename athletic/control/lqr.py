"""Linear-quadratic regulators in discrete time. Gains are applied as `u = -K x`."""

import numpy as np

from athletic.arrays import Array
from athletic.compiled import compiled


def lqr(a: Array, b: Array, q: Array, r: Array) -> tuple[Array, Array]:
    """The gain `K` and cost-to-go `P` that minimise the sum of `x'Qx + u'Ru` under `x <- A x + B u`."""
    from scipy.linalg import solve_discrete_are

    p = solve_discrete_are(a, b, q, r)
    return np.linalg.solve(r + b.T @ p @ b, b.T @ p @ a), p


def tvlqr(jacobian: Array, q: Array, r: Array, final: Array) -> Array:
    """Gains (n, controls, states) along a trajectory whose steps have the Jacobians `[A B]`."""
    steps, states, size = jacobian.shape
    hessian = np.zeros((steps + 1, size, size))
    hessian[:-1, :states, :states], hessian[:-1, states:, states:], hessian[-1, :states, :states] = q, r, final
    return backward_pass(np.ascontiguousarray(jacobian), np.zeros((steps + 1, size)), hessian, 0.0)[1]


@compiled
def backward_pass(jacobian: Array, gradient: Array, hessian: Array, regulariser: float) -> tuple[Array, Array]:
    """The Riccati recursion: best control changes (n, controls) and gains (n, controls, states).

    The arguments are those of `ilqr.Expansion`; `regulariser` is added to the curvature of each control. The matrices
    are too small for BLAS to pay, so controls are eliminated one at a time, as in Gaussian elimination.
    """
    n, states, size = jacobian.shape
    steps, gains = np.zeros((n, size - states)), np.zeros((n, size - states, states))
    g, h, hf = gradient[n].copy(), hessian[n].copy(), np.empty((states, size))
    slope = np.empty(states)
    for k in range(n - 1, -1, -1):
        f = jacobian[k]
        for i in range(states):
            slope[i] = g[i]
            for j in range(size):
                total = 0.0
                for m in range(states):
                    total += h[i, m] * f[m, j]
                hf[i, j] = total
        for i in range(size):
            g[i] = gradient[k, i]
            for m in range(states):
                g[i] += f[m, i] * slope[m]
            for j in range(i + 1):
                total = hessian[k, i, j]
                for m in range(states):
                    total += f[m, i] * hf[m, j]
                h[i, j] = h[j, i] = total
        for c in range(size - 1, states - 1, -1):
            h[c, c] += regulariser
            for i in range(c):
                ratio = h[c, i] / h[c, c]
                g[i] -= ratio * g[c]
                for j in range(c):
                    h[i, j] -= ratio * h[c, j]
        for c in range(states, size):
            steps[k, c - states] = -g[c] / h[c, c]
            for i in range(states):
                gains[k, c - states, i] = h[c, i] / h[c, c]
            for earlier in range(states, c):
                ratio = h[c, earlier] / h[c, c]
                steps[k, c - states] -= ratio * steps[k, earlier - states]
                for i in range(states):
                    gains[k, c - states, i] -= ratio * gains[k, earlier - states, i]
    return steps, gains
