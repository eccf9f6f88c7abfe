"""Dense quadratic programs, solved by DAQP from compiled code."""

from pathlib import Path

import daqp
import numpy as np

from athletic.arrays import Array
from athletic.compiled import compiled
from athletic.native import c_procedure

UNBOUNDED = 1e30

_quadprog = c_procedure(Path(daqp.__file__), "daqp_quadprog", 3)

# DAQPProblem and DAQPResult of DAQP's C interface. setup.py holds daqp to the releases that have this layout.
_PROBLEM = np.dtype(
    [(name, np.intc) for name in ("n", "m", "ms")]
    + [(name, np.uintp) for name in ("H", "f", "A", "bupper", "blower", "sense", "break_points")]
    + [(name, np.intc) for name in ("nh", "problem_type")],
    align=True,
)
_RESULT = np.dtype(
    [(name, np.uintp) for name in ("x", "lam")]
    + [(name, np.float64) for name in ("fval", "soft_slack")]
    + [(name, np.intc) for name in ("exitflag", "iter", "nodes")]
    + [(name, np.float64) for name in ("solve_time", "setup_time")],
    align=True,
)


@compiled
def solve_qp(hessian: Array, gradient: Array, rows: Array, lower: Array, upper: Array, solution: Array) -> bool:
    """Minimise x H x / 2 + g x with lower <= (x, rows x) <= upper; write x to `solution` and say whether it is found.

    All arrays are C-contiguous. Shapes: hessian (n, n), rows (m, n), lower and upper (n + m,).
    """
    problems, results = np.zeros(1, _PROBLEM), np.zeros(1, _RESULT)
    problem, result = problems[0], results[0]
    problem["n"], problem["m"], problem["ms"] = len(gradient), len(lower), len(gradient)
    problem["H"], problem["f"], problem["A"] = hessian.ctypes.data, gradient.ctypes.data, rows.ctypes.data
    problem["blower"], problem["bupper"] = lower.ctypes.data, upper.ctypes.data
    result["x"] = solution.ctypes.data
    _quadprog(results.ctypes.data, problems.ctypes.data, 0)
    # numba frees an array after its last mention, so both are mentioned once DAQP has finished with them.
    return results[0]["exitflag"] > 0 and problems[0]["n"] > 0
