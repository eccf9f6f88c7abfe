"""Scores as text for people."""

from double_pendulum_control.benchmark.published import published_scores
from double_pendulum_control.benchmark.scoring import Score

_UNITS = {
    "swingup_time": "s",
    "energy": "J",
    "max_torque": "N m",
    "integrated_torque": "N m s",
    "torque_cost": "N^2 m^2 s",
    "torque_smoothness": "N m",
    "velocity_cost": "rad^2/s",
    "uptime": "s",
}


def describe(result: Score, label: str, robot: str, rules: str) -> str:
    """The criteria, and the score among the published entries."""
    lines = [f"{robot}, {rules} rules: {'success' if result.success else 'failure'}, score {result.score:.3f}", ""]
    criteria = {name: value for name, value in result.criteria.items() if name != "success"}
    lines += [f"  {name:20}{value:9.3f} {_UNITS.get(name, '')}" for name, value in criteria.items()]
    board = [(value, f"{name} (published)") for name, value in published_scores(rules, robot).items()]
    lines += [
        "",
        *(f"  {value:.3f}  {name}" for value, name in sorted([*board, (result.score, f"{label}  <--")])[::-1]),
    ]
    return "\n".join(lines)
