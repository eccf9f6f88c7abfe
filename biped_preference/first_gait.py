"""The gait with which a launch starts."""

from athletic.errors import UserError
from athletic.paths import config_file, user_path
from biped_preference.config import BipedConfig
from biped_preference.gait import Gait
from biped_preference.gait_file import load_gait


def first_gait(config: BipedConfig) -> Gait:
    """That of the file, or of the action. The default action's is shipped, which spares setting up the solver."""
    if config.gait:
        return load_gait(user_path(config.gait))
    if (shipped := load_gait(config_file("biped/default-gait.json"))).action == config.action:
        return shipped
    from biped_preference.optimiser import solve_gait

    solution = solve_gait(config.action)
    if solution.gait is None:
        raise UserError(f"there is no gait for this action: {solution.reason}")
    return solution.gait
