"""Walking by sight: a learned policy reads two depth cameras, and gives footholds and a velocity to the MPC."""

TASKS = dict.fromkeys(("stones", "piles", "platforms"), f"{__name__}.task:Crossing")
TASKS["navigation"] = f"{__name__}.navigation.task:Navigation"
"""Each one's class, named so that only the one in use is imported."""


def register() -> None:
    import gymnasium

    for kind in ("stones", "piles", "platforms"):
        gymnasium.register(
            f"athletic/Go2{kind.title()}-v0", f"{__name__}.environment:CrossingEnv", kwargs={"kind": kind}
        )
    gymnasium.register("athletic/Go2Navigation-v0", f"{__name__}.navigation.environment:NavigationEnv")
