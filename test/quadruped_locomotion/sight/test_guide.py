"""When a policy that sees walks and stops, on the simulator's clock."""

import numpy as np
import pytest

from athletic.errors import UserError
from quadruped_locomotion.messages import Estimate, Legs
from quadruped_locomotion.modes import Mode
from quadruped_locomotion.sight.guide import Guide
from quadruped_locomotion.sight.guided import GuidedController
from quadruped_locomotion.sight.interface import PERIOD, Decision
from quadruped_locomotion.sight.orders import PATIENCE
from quadruped_locomotion.sight.policy_files import load_policy
from quadruped_locomotion.sight.task import Crossing
from quadruped_locomotion.sight.wire import read_decision, write_decision


class Scene:
    def __init__(self, seed):
        self.task, self.said = Crossing("stones"), []
        self.task.begin(np.random.default_rng(seed))
        self.guide = Guide(load_policy("pi-ars", self.task.robot, "stones"), 0.25, 0.5, self.said.append)
        # The decisions reach the legs as they do in the nodes.
        self.legs = GuidedController(self.task.robot)
        self.legs.state = self.walker = self.task.rig.simulation.controller.state

    def run(self, seconds, cameras=("front", "belly"), spoil=lambda image: image):
        """Gives the metres walked."""
        rig, before = self.task.rig, self.task.score.progress
        for _ in range(round(seconds / PERIOD)):
            for name in cameras:
                self.guide.see(name, spoil(rig.images[name]), *rig.pictured)
            self.legs.follow(rig.state[0].stamp, self.guide.decide(*rig.state), True)
            self.task.step(None)
            assert not self.task.failed
        return self.task.score.progress - before


@pytest.mark.parametrize(
    ("seed", "cameras", "spoil"),
    [
        (1, [], None),
        (2, ["belly"], np.copy),
        (3, ["front"], np.zeros_like),
        (4, ["front"], lambda image, kept={}: kept.setdefault("first", image.copy())),
    ],
    ids=["silent", "one silent", "covered", "frozen"],
)
def test_without_images_it_stops_on_the_stones_and_stays(seed, cameras, spoil):
    scene = Scene(seed)
    scene.guide.set_off()
    assert scene.run(5) > 1.2
    assert scene.run(4, cameras, spoil) < 0.4
    assert scene.said[-1] == "stopping, because the front camera gives no fresh images"
    assert abs(scene.run(1)) < 0.03
    assert not scene.walker.stepping


def test_an_order_holds_for_a_moment_and_a_robot_that_stands_again_has_none():
    scene = Scene(0)
    assert abs(scene.run(1)) < 0.03
    scene.guide.order(0.3)
    assert 0.05 < scene.run(2) < 0.35
    scene.guide.set_off()
    scene.guide.rest()
    assert abs(scene.run(1.5)) < 0.03
    scene.guide.rest()
    scene.guide.set_off()
    for rising in (True, False, True):
        scene.guide.rest(rising)
    assert abs(scene.run(1.5)) < 0.03


def test_legs_whose_policy_falls_silent_step_back_onto_their_footprints():
    """Nothing moves here, so every step that the controller planned by itself would land elsewhere."""
    robot = Crossing("stones").robot
    controller, steps = GuidedController(robot), []
    controller.stand_up()
    for cycle in range(1, 400):
        stamp = 2_000_000 * cycle
        estimate = Estimate(stamp=stamp, position=(0, 0, 0.3), orientation=(1, 0, 0, 0), velocity=(0.3, 0, 0))
        controller.update(Legs(stamp=stamp, position=robot.body.stance, foot_force=40), estimate)
        controller.set_velocity(1, 0, 0)
        state = controller.state
        if cycle == 10:
            ahead = Decision(
                velocity=(0.4, 0, 0), footholds=state.footprints + np.array([0.1, 0, 0]), swing_heights=0.1
            )
            controller.follow(stamp - round(PATIENCE * 1e9), ahead, True)
            with pytest.raises(UserError, match="finite"):
                controller.follow(stamp, Decision(velocity=0.4, footholds=[[9], [9], [9], [np.nan]]), True)
            assert not state.wanted_velocity.any()
            assert state.given_footholds.max() < 9
            controller.follow(stamp, read_decision(write_decision(ahead)), True)
        if state.swinging.any():
            steps.append((state.footholds - state.footprints)[state.swinging == 1, 0].max())
        if state.mode == Mode.ACTIVE:
            state.planned_at = state.time
    assert steps[0] == pytest.approx(0.1)
    assert steps[-1] == pytest.approx(0, abs=1e-9)
    assert state.time > state.wanted_until
