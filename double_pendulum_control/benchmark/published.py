"""Scores (Acrobot, Pendubot) on the RealAIGym leaderboards of September 2025."""

Table = dict[str, dict[str, tuple[float | None, float | None]]]

PUBLISHED: Table = {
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
PUBLISHED_ROBUSTNESS: Table = {
    "2023": {
        "MC-PILCO": (0.595, 0.852),
        "SAC + LQR": (0.820, 0.896),
        "DQN + LQR": (None, 0.226),
        "iLQR + TVLQR": (0.861, 0.950),
        "iLQR plan with its own gains": (0.298, 0.592),
        "iLQR plan tracked by MPC": (0.685, 0.860),
        "iLQR MPC without a plan": (0.089, 0.200),
        "Energy shaping": (0.503, 0.117),
    },
    "2024": {
        "History SAC": (0.751, 0.770),
        "AR-EAPO": (0.727, 0.913),
        "EvolSAC": (0.687, 0.786),
        "iLQR + TVLQR": (0.607, 0.767),
        "MC-PILCO": (0.241, 0.614),
        "iLQR plan with its own gains": (0.138, 0.255),
        "iLQR plan tracked by MPC": (0.343, 0.674),
    },
}


def published_scores(rules: str, robot: str, table: Table = PUBLISHED) -> dict[str, float]:
    """The entries for one robot."""
    column = ("acrobot", "pendubot").index(robot)
    return {name: value for name, scores in table.get(rules, {}).items() if (value := scores[column]) is not None}
