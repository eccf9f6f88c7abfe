"""From an action to a checked gait, or to the reason why there is none."""

import time
from dataclasses import dataclass
from functools import cache
from typing import Any

import casadi as ca
import numpy as np

from athletic.arrays import Array
from biped_preference.gait import Action, Gait
from biped_preference.orbit import Orbit, periodic_orbit, violations
from biped_preference.problem import REQUESTS, Problem, formulate

MESHES = (15, 29)
"""Node counts. The finer mesh is for the rare solution that fails between the nodes of the first."""
_MISSED = 1e-4
_BINDING = 0.05
"""A limit is named if its multipliers reach this share of the largest limit's."""
_IPOPT: dict[str, Any] = {
    "print_level": 0,
    "sb": "yes",
    "max_iter": 120,
    "tol": 1e-4,
    "constr_viol_tol": 1e-6,
    "mu_strategy": "adaptive",
}


@dataclass(frozen=True)
class Solution:
    gait: Gait | None
    """Only one that converged and passed the check on a dense mesh."""
    orbit: Orbit | None
    seconds: float
    """Without the seconds that a process takes, once, to set the problem up."""
    unmet: tuple[str, ...] = ()
    """The names of the requested numbers that the nearest gait misses."""
    reason: str = ""

    @property
    def feasible(self) -> bool:
        return self.gait is not None


@cache
def _solver(nodes: int) -> tuple[Problem, ca.Function]:
    problem = formulate(nodes)
    options = {"print_time": False, "show_eval_warnings": False, "calc_lam_p": False, "no_nlp_grad": True}
    return problem, ca.nlpsol("gait", "ipopt", problem.nlp, {**problem.derivatives, **options, "ipopt": _IPOPT})


def set_up() -> None:
    """Spend now the seconds that each mesh takes on first use, so that no later solve stands out."""
    for nodes in MESHES:
        _solver(nodes)


def solve_gait(action: Action) -> Solution:
    """The gait of least squared torque; the same action always gives the same one. For one thread at a time."""
    seconds, reason = 0.0, ""
    for nodes in MESHES:
        problem, solver = _solver(nodes)
        start = time.perf_counter()
        result = solver(x0=problem.guess(action), p=list(action.model_dump().values()), **problem.bounds)
        unknowns = result["x"].full().ravel()
        gait = problem.gait(action, unknowns)
        orbit = periodic_orbit(gait)
        problems = violations(gait, orbit)
        seconds += time.perf_counter() - start
        if not solver.stats()["success"]:
            reason = f"the optimiser found no gait near this request ({solver.stats()['return_status']})"
            continue
        shortfall, excess = unknowns[-2 * len(REQUESTS) :].reshape(2, -1)
        missed = {name: miss for name, miss in zip(REQUESTS, excess - shortfall, strict=True) if abs(miss) > _MISSED}
        if not problems:
            return Solution(gait, orbit, seconds)
        if missed:
            limits = _binding(problem.names, result["lam_g"].full().ravel())
            return Solution(None, None, seconds, tuple(missed), _explain(action, missed, limits))
        reason = f"the best gait found fails between the optimiser's nodes: {'; '.join(problems)}"
    return Solution(None, None, seconds, reason=reason)


def _binding(names: list[str], multipliers: Array) -> list[str]:
    totals = {name: np.abs(multipliers[np.array(names) == name]).sum() for name in dict.fromkeys(names) if name}
    return [name for name, total in totals.items() if total >= _BINDING * max(totals.values())]


def _explain(action: Action, missed: dict[str, float], limits: list[str]) -> str:
    asked = " and ".join(f"{name} {getattr(action, name):g}" for name in missed)
    nearest = " and ".join(f"{name} {getattr(action, name) + miss:.3f}" for name, miss in missed.items())
    return f"{asked} cannot be met within the limits on {', '.join(limits)}; the nearest gait found has {nearest}"
