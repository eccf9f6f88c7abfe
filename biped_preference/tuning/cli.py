"""`athletic biped tune`"""

from contextlib import ExitStack
from typing import Annotated

import typer

from athletic.cli import JsonFlag, OverwriteFlag, ParamsOption, given_settings
from athletic.errors import UserError, require, unknown
from athletic.tuning import cli as shared
from biped_preference import require_libraries


def tune(
    study: shared.StudyOption,
    operator: Annotated[str, typer.Option(help="person, at a page in the browser, or simulated.")] = "person",
    feet: Annotated[str | None, typer.Option(help="Of the simulated walks: point (default) or spring.")] = None,
    robot: Annotated[bool, typer.Option("--robot", help="Walk each gait on the running graph, on request.")] = False,
    namespace: Annotated[str, typer.Option(help="Of the running graph.")] = "",
    seconds: Annotated[float, typer.Option(min=1, max=3600, help="Of each walk on the running graph.")] = 15.0,
    wrong: Annotated[float, typer.Option(min=0, max=0.5, help="Share of the simulated operator's answers.")] = 0.1,
    space: Annotated[str, typer.Option(help=shared.SPACE_HELP)] = "amber3m-paper",
    params: ParamsOption = None,
    comparisons: shared.ComparisonsOption = None,
    blind: shared.BlindOption = None,
    learner: shared.LearnerOption = None,
    seed: shared.SeedOption = None,
    out: shared.OutOption = None,
    port: shared.PortOption = 0,
    overwrite: OverwriteFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Find a good gait by asking which of two is better, and export it."""
    if (operator := operator.lower()) not in ("person", "simulated"):
        raise unknown("operator", operator, ("person", "simulated"))
    if robot and operator == "simulated":
        raise UserError("--robot needs a person, who says go and can press stop")
    require_libraries()
    from athletic.tuning import conduct
    from athletic.tuning.space import load_space
    from biped_preference.config import configure
    from biped_preference.tuning.gaits import Gaits, check_space
    from biped_preference.tuning.simulated_operator import SimulatedOperator

    ranges = load_space(space)
    check_space(ranges)
    config = configure(given_settings(params, feet=feet))
    options = conduct.Options(study, comparisons, blind, learner, seed, out, overwrite)
    with ExitStack() as stack:
        subject = Gaits(config)
        if robot:
            require("rclpy", "ros")
            from athletic.tuning.ros_link import connected
            from biped_preference.tuning.robot import RobotGaits

            subject = RobotGaits(config, stack.enter_context(connected(namespace)), seconds)
        tuner = stack.enter_context(conduct.opened(ranges, subject, options, operator))
        if operator == "simulated":
            conduct.ask_simulated(tuner, SimulatedOperator(config, wrong, tuner.study.header.seed))
        else:
            conduct.ask_person(tuner, port)
        shared.report(tuner, as_json)
