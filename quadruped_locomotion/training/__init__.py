"""Learning to walk: the task, its Gymnasium environments, and the commands that train and evaluate."""

ROBOTS = ("go2", "minitaur", "sprawler")
TERRAINS = {"Walk": "flat", "Slope": "slope", "Step": "step", "Blocks": "blocks"}
LEARNERS = f"{__name__}.settings:LEARNERS"
"""For `without_training`."""


def register() -> None:
    """This imports no simulator, so it works without the `quadruped` extra."""
    import gymnasium

    from quadruped_locomotion import sight

    sight.register()
    for robot in ROBOTS:
        for name, kind in TERRAINS.items():
            gymnasium.register(
                f"athletic/{robot.title()}{name}-v0",
                entry_point=f"{__name__}.environment:WalkEnv",
                kwargs={"robot": robot, "ground": kind},
            )
