"""Navigation: the rooms, the referee, what the policy remembers, the shipped policy, the environment and training."""

from itertools import combinations

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from scipy.sparse.csgraph import dijkstra
from scipy.spatial import cKDTree

import athletic.environments  # noqa: F401
from athletic.errors import UserError
from athletic.learning.request import Request
from athletic.paths import config_file
from hardware_interface.mujoco_world import Box
from quadruped_locomotion.rooms import HIGH, LOW, goal_of
from quadruped_locomotion.sight import training
from quadruped_locomotion.sight.episodes import SCRIBES
from quadruped_locomotion.sight.guide import Guide
from quadruped_locomotion.sight.interface import PERIOD, Decision
from quadruped_locomotion.sight.navigation import task as task_module
from quadruped_locomotion.sight.navigation.obstacles import keep_clear, nearby
from quadruped_locomotion.sight.navigation.referee import MARGIN, make_plan, way_left
from quadruped_locomotion.sight.navigation.task import Navigation
from quadruped_locomotion.sight.policy_files import load_policy
from quadruped_locomotion.task_settings import TerrainSettings
from quadruped_locomotion.terrain import build_terrain

IN_THE_WAY = Box((1.3, 0.0, 0.2), (0.4, 0.4, 0.4))


@pytest.fixture
def begin(monkeypatch):
    def among(*boxes, goal=(3.0, 0.0), seed=0):
        monkeypatch.setattr(task_module, "build_terrain", lambda *_: list(boxes))
        monkeypatch.setattr(task_module, "goal_of", lambda *_: goal)
        task = Navigation()
        task.policy = load_policy("pi-ars", task.robot, "navigation")
        task.begin(np.random.default_rng(seed))
        return task

    return among


def walk(task, periods, go=True):
    """Gives the last velocity."""
    for _ in range(periods):
        task.show(task.policy)
        task.step(decision := task.policy.decide(*task.rig.state, go))
        assert not task.failed
    return decision.velocity


def gap(one, other):
    apart = np.abs(np.subtract(one.centre, other.centre)) - np.add(one.size, other.size) / 2
    return np.hypot(*apart[:2].clip(0))


def spot(x, y):
    return Box((x, y, 0), (0, 0, 0))


@pytest.mark.parametrize(("level", "count"), [("standard", 8), ("hard", 14)])
def test_a_room_has_its_boxes_apart_and_its_goal_ahead(level, count):
    settings = TerrainSettings(kind="navigation", level=level)
    for seed in range(10):
        room, goal = build_terrain(settings, seed), goal_of(settings, seed)
        assert room == build_terrain(settings, seed) != build_terrain(settings, seed + 1)
        walls, boxes = room[:4], [*room[4:], spot(0, 0), spot(*goal)]
        assert len(room) == 4 + count
        assert min(gap(*pair) for pair in combinations(boxes, 2)) >= 0.7
        assert min(gap(wall, box) for wall in walls for box in boxes) >= 0.7
        assert 3 <= np.hypot(*goal) <= 5 and goal[0] > 2 * abs(goal[1])
    for corner in (LOW, HIGH):
        assert sorted(gap(wall, spot(*corner)) for wall in walls)[:2] == pytest.approx([0, 0])
    with pytest.raises(UserError, match="has a goal"):
        goal_of(TerrainSettings(kind="stones"), 0)


def test_the_shortest_way_is_that_of_a_search_on_a_grid():
    settings, cell = TerrainSettings(kind="navigation", level="hard"), 0.05
    boxes, goal = build_terrain(settings, 3), goal_of(settings, 3)
    plan = make_plan(boxes, goal)
    grid = np.mgrid[LOW[0] : HIGH[0] : cell, LOW[1] : HIGH[1] : cell].reshape(2, -1).T
    inside = (np.abs(grid[:, None] - plan.footprints[:, :2]) < plan.footprints[:, 2:] + MARGIN).all(axis=2)
    tree = cKDTree(free := np.vstack([goal, grid[~inside.any(axis=1)]]))
    truth = dijkstra(tree.sparse_distance_matrix(tree, 3.3 * cell, output_type="coo_matrix"), indices=0)[::37]
    np.testing.assert_allclose([way_left(plan, *point) for point in free[::37]], truth, rtol=0.015, atol=0.04)
    assert (truth - np.hypot(*(free[::37] - goal).T)).max() > 0.3


def test_a_foot_that_brushes_a_low_box_has_collided(begin):
    touched = []
    for side in (0.12, 0.3):
        task = begin(Box((0.7, side + 0.1, 0.02), (0.3, 0.2, 0.04)))
        while task.steps < 60 and not task.over:
            task.step(Decision(velocity=(0.5, 0, 0)))
        touched.append((task.outcome()["collided"], task.outcome()["fell"]))
    assert touched == [(1, 0), (0, 0)]


def test_it_remembers_a_box_and_not_its_legs_and_forgets_a_box_that_has_gone(begin):
    task = begin(IN_THE_WAY)
    points = []
    while len(points) < 5:
        walk(task, 1)
        points = nearby(task.policy.obstacles, np.zeros(2), 10.0)
    assert task.steps > 10
    assert max(gap(spot(*point), IN_THE_WAY) for point in points) < 0.06
    task.rig.simulation.backend.data.geom_xpos[1, 2] = -5
    for _ in range(25):
        task.show(task.policy)
        task.step(Decision(velocity=(0.4, 0, 0)))
    assert len(nearby(task.policy.obstacles, np.zeros(2), 10.0)) == 0


@pytest.mark.parametrize(
    ("point", "asked", "allowed"),
    [
        ((0.45, 0), (0.5, 0, 0), (0, 0, 0)),
        ((0.45, 0), (-0.2, 0, 0), (-0.2, 0, 0)),
        ((0, 0.2), (0.5, 0.3, 0), (0.5, 0, 0)),
        ((1.2, 0), (0.8, 0, 1), (0.8, 0, 1)),
        ((0.1, 0.1), (0, 0, 0), (0, 0, 0)),
    ],
)
def test_the_brake_takes_out_only_what_leads_into_a_point(point, asked, allowed):
    velocity = np.array(asked, float)
    keep_clear(np.array([[-point[1], point[0]]], float), np.pi / 2, velocity)
    np.testing.assert_allclose(velocity, allowed, atol=1e-6)


def test_the_shipped_policy_gets_through_rooms_where_blind_walking_collides():
    given = {"terrain": {"level": "hard"}}
    seeing, blind = (training.evaluate(policy, "navigation", "go2", given, 5, 7) for policy in ("pi-ars", "blind"))
    assert (seeing["success_rate"], seeing["collisions"]) == (1, 0)
    assert blind["collisions"] >= 3 and blind["falls"] == 0


def test_it_moves_only_while_it_has_a_goal_and_may_go(begin):
    task = begin(IN_THE_WAY, goal=(-1.0, 0.3))
    policy, position = task.policy, task.rig.simulation.backend.data.qpos[:2]
    assert not walk(task, 1, go=False).any()
    assert walk(task, 1).any() and not policy.arrived
    assert not walk(task, 130).any() and policy.arrived
    assert np.hypot(*(position - task.goal)) < 0.2
    for forget in (policy.reset, lambda: policy.set_goal(None)):
        policy.set_goal((2, 2))
        assert walk(task, 1).any() and not policy.arrived
        forget()
        assert not walk(task, 1).any()
    for bad in ((np.nan, 0), (1, 2, 3)):
        with pytest.raises(UserError, match="two finite numbers"):
            policy.set_goal(bad)


def test_a_goal_inside_a_box_is_given_up_and_the_operator_is_told(begin):
    task, said = begin(IN_THE_WAY), []
    guide = Guide(task.policy, 0.25, 0.5, said.append)
    guide.set_off(np.array(IN_THE_WAY.centre[:2]))
    for _ in range(60):
        for camera, image in task.rig.images.items():
            guide.see(camera, image, *task.rig.pictured)
        task.step(decision := guide.decide(*task.rig.state))
    assert said == ["stopping, because it finds no way to the goal"]
    assert not (task.failed or decision.velocity.any() or task.policy.arrived)


def test_a_robot_that_comes_no_nearer_gives_up_after_20_s(begin):
    task = begin(IN_THE_WAY)
    moving = [task.policy.decide(*task.rig.state).velocity.any() for _ in range(500)]
    assert moving.index(False) * PERIOD == 20 and not any(moving[400:])
    assert task.policy.gave_up


def test_the_environment_passes_gymnasiums_checks_and_standing_runs_out_of_time():
    environment = gymnasium.make("athletic/Go2Navigation-v0", level="hard")
    check_env(environment.unwrapped, skip_render_check=True)
    observation, _ = environment.reset(seed=0)
    goal = np.array(environment.unwrapped.task.goal)
    np.testing.assert_allclose(observation[1536:1539], [*goal / np.hypot(*goal), np.hypot(*goal) / 5], atol=0.05)
    steps = [environment.step([0.5 * (step < 10), 0, 0]) for step in range(400)]
    assert [step[2:4] for step in steps] == [(False, False)] * 399 + [(False, True)]
    assert steps[-1][4]["progress"] == pytest.approx(0.2, abs=0.07)


def test_a_recording_gives_corridors_with_no_rewards(begin):
    task = begin(IN_THE_WAY)

    def states():
        for _ in range(30):
            task.step(Decision(velocity=(0.4, 0, 0)))
            task.show(task.policy)
            yield task.rig.pictured

    trail = SCRIBES[task.policy.form].watch(task.policy, states())
    assert np.isnan(trail.rewards).all() and not trail.observations[0].any()
    assert trail.observations[-1, 6:10].min() > 0.3 and not trail.observations[-1, [0, -1]].any()


@pytest.mark.parametrize(("method", "form"), [("pi-ars", "memory"), ("ars", "images")])
def test_a_training_exports_a_policy_that_navigates(method, form, go2, tmp_path, monkeypatch):
    monkeypatch.setattr("athletic.learning.search.training.REPORTED_EPISODES", 1)
    given = {"training": {"form": form, "episodes": 3, "batch": 1, "judged": 1, "gradient_steps": 2}}
    figures = training.train(Request(method, given, 0, tmp_path / "run"), "navigation", "go2")
    policy = load_policy(figures["policy"], go2, "")
    assert policy.navigates and policy.form == f"navigation-{form}" and policy.agent.head.any()


@pytest.mark.parametrize(("trained", "task"), [("stones", "navigation"), ("navigation", "stones")])
def test_a_policy_for_the_other_kind_of_task_is_refused(trained, task):
    path = config_file(f"quadruped/policies/pi-ars-{trained}-go2.safetensors")
    with pytest.raises(UserError, match=f"cannot do the task {task}"):
        training.evaluate(str(path), task, "go2", {}, 1, 0)
