"""Performance scores (Acrobot, Pendubot) on the RealAIGym leaderboards of September 2025."""

PUBLISHED: dict[str, dict[str, tuple[float | None, float | None]]] = {
    "2023": {
        "MC-PILCO": (0.869, 0.891),
        "SAC + LQR": (0.811, 0.876),
        "DQN + LQR": (None, 0.815),
        "iLQR + TVLQR": (0.800, 0.827),
        "iLQR plan with its own gains": (0.831, 0.847),
        "iLQR plan tracked by MPC": (0.806, 0.845),
        "iLQR MPC without a plan": (0.796, 0.861),
        "Energy shaping": (0.728, 0.594),
    },
    "2024": {
        "History SAC": (0.655, 0.682),
        "AR-EAPO": (0.633, 0.659),
        "EvolSAC": (0.524, 0.596),
        "iLQR + TVLQR": (0.504, 0.526),
        "MC-PILCO": (0.316, 0.480),
        "iLQR plan with its own gains": (0.396, 0.536),
        "iLQR plan tracked by MPC": (0.345, 0.353),
    },
    "2025": {
        "AR-EAPO": (0.658, 0.759),
        "VIMPPI": (0.648, 0.799),
        "NMPC": (0.630, 0.726),
        "MC-PILCO": (0.307, 0.509),
        "PRX analytical": (0.117, 0.240),
    },
    "2023-hardware": {
        "MC-PILCO": (0.817, 0.839),
        "iLQR + TVLQR": (0.821, 0.547),
        "SAC + LQR": (None, 0.298),
    },
    "2024-hardware": {
        "iLQR + TVLQR": (0.587, 0.175),
        "MC-PILCO": (0.484, 0.591),
    },
}


def published_scores(rules: str, robot: str) -> dict[str, float]:
    """The entries for one robot."""
    column = ("acrobot", "pendubot").index(robot)
    return {name: value for name, scores in PUBLISHED[rules].items() if (value := scores[column]) is not None}
