import daqp
import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from athletic.control.qp import solve_qp


@given(st.integers(0, 10**6), st.integers(1, 12), st.integers(1, 12))
def test_the_compiled_call_agrees_with_the_python_binding(seed, n, m):
    random = np.random.default_rng(seed)
    root, rows, gradient = random.normal(size=(n, n)), random.normal(size=(m, n)), 3 * random.normal(size=n)
    hessian, lower, upper = root @ root.T + np.eye(n), -random.uniform(size=n + m), random.uniform(size=n + m)
    solution = np.zeros(n)
    assert solve_qp(hessian, gradient, rows, lower, upper, solution)
    np.testing.assert_allclose(solution, daqp.solve(hessian, gradient, rows, upper, lower)[0], atol=1e-6)


def test_an_infeasible_problem_is_reported():
    lower, upper = np.array([0.0, 0, 3]), np.array([1.0, 1, 4])
    assert not solve_qp(np.eye(2), np.zeros(2), np.ones((1, 2)), lower, upper, np.zeros(2))
