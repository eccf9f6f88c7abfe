"""When and where each foot lifts and lands, now and over the planner's horizon."""

from athletic.arrays import Array
from athletic.compiled import compiled
from athletic.vectors import GRAVITY, Vector, add, along, clip, dot, put, shorten, sub, turn, vector
from quadruped_locomotion.messages import HORIZON
from quadruped_locomotion.reference import ground_height, travel, write_goal
from quadruped_locomotion.walker import Walker

EARLIEST_TOUCHDOWN = 0.6
"""The share of a swing after which a force on the foot ends it."""
REACH = 0.7
"""How far a foothold may be from its place under the hip, in body heights."""
CALM_SPEED = 0.25
"""A robot that is pushed beyond this speed in m/s takes steps, even with no command."""
INSTANT = 1e-4


@compiled
def advance_gait(w: Walker, foot_force: Array, dt: float) -> bool:
    """Start or stop stepping, and lift and land feet. Say whether any contact changed."""
    gait, now, changed = w.gait, w.time, False
    airborne, late = False, False
    for leg in range(4):
        touches = foot_force[leg] > w.body.contact_force
        if w.swinging[leg]:
            overdue = now - w.lands_at[leg]
            descends = now > w.lifted_at[leg] + EARLIEST_TOUCHDOWN * (w.lands_at[leg] - w.lifted_at[leg])
            if (touches and descends) or overdue > w.settings.search_time:
                w.swinging[leg], w.given[leg], changed = False, False, True
            else:
                airborne, late = True, late or 0 < overdue < w.settings.max_wait
        if not w.swinging[leg]:
            put(w.footprints[leg], vector(w.feet[leg]))

    drift = (w.smooth_velocity[0], w.smooth_velocity[1], 0.0)
    commanded = now < w.wanted_until and w.wants_up and not w.gait_changes
    if commanded or dot(vector(w.pace), vector(w.pace)) > 1e-12 or dot(drift, drift) > CALM_SPEED**2:
        w.calm_since = now
    # One more cycle after coming to rest puts the feet square under the body.
    steps = gait.duty < 1 and now + INSTANT < w.calm_since + gait.period
    if steps and not w.stepping and not airborne:
        for leg in range(4):
            w.lifts_at[leg] = now + (gait.lift[leg] + 0.1) * gait.period
        w.stepping, changed = True, True
    elif w.stepping and not steps:
        w.stepping, changed = False, True
    if w.gait_changes and not w.stepping and not airborne:
        w.gait, w.gait_changes = w.wanted_gait, False

    due = False
    for leg in range(4):
        due = due or (w.stepping and now + INSTANT >= w.lifts_at[leg])
    for leg in range(4):
        if due and late:
            # No foot leaves the ground while another is still looking for it.
            w.lifts_at[leg] += dt
        elif due and now + INSTANT >= w.lifts_at[leg]:
            w.swinging[leg], changed = True, True
            w.lifted_at[leg], w.lands_at[leg] = now, now + (1 - gait.duty) * gait.period
            w.lifts_at[leg] += gait.period
        landing = w.lands_at[leg] if w.swinging[leg] else w.lifts_at[leg] + (1 - gait.duty) * gait.period
        if not w.stepping and not w.swinging[leg]:
            put(w.footholds[leg], vector(w.footprints[leg]))
        elif landing > now:
            put(w.footholds[leg], _foothold(w, leg, landing - now))
        elif not w.given[leg]:
            put(w.footholds[leg], along(vector(w.footholds[leg]), drift, dt))
    return changed


@compiled
def _foothold(w: Walker, leg: int, ahead: float) -> Vector:
    """Raibert's rule: under the hip at mid-stance, moved to catch a velocity error and to lean into a turn."""
    body, midstance = w.body, ahead + 0.5 * w.gait.duty * w.gait.period
    offset = (
        body.stance_feet[leg, 0] - body.centre[0],
        (body.stance_feet[leg, 1] - body.centre[1]) * w.gait.width,
        0.0,
    )
    hip = add(vector(w.state[1]), turn(offset, w.state[0, 2] + w.pace[2] * midstance))
    hip = along(hip, travel(w, 0.5 * midstance), midstance)
    wanted = travel(w, 0.0)
    step = along((0.0, 0.0, 0.0), sub(vector(w.smooth_velocity), wanted), w.settings.foothold_gain)
    step = along(step, (wanted[1], -wanted[0], 0.0), w.pace[2] * body.height / GRAVITY)
    if w.given[leg]:
        step = sub(vector(w.given_footholds[leg]), hip)
    reach = REACH * body.height
    point = add(hip, shorten((step[0], step[1], 0.0), reach))
    height = ground_height(w, point)
    if w.given[leg]:
        height = clip(w.given_footholds[leg, 2] + body.foot_radius, height - reach, height + reach)
    return point[0], point[1], height


@compiled
def write_request(w: Walker, stamp: int) -> None:
    """Lay the horizon out in steps that end where feet lift or land, and fill in `w.request`."""
    request, gait, step = w.request, w.gait, w.settings.plan_step
    request.stamp = stamp
    for row in range(4):
        put(request.state[row], vector(w.state[row]))
    for row in range(2):
        put(request.load[row], vector(w.load[row]))
    put(request.normal, (-w.slope[0], -w.slope[1], 1.0))
    start, swing = 0.0, (1 - gait.duty) * gait.period
    for k in range(HORIZON):
        now, event = w.time + start + INSTANT, 1e9
        for leg in range(4):
            # A late foot is expected to find the ground within half a step.
            landing = w.lands_at[leg] if w.lands_at[leg] > w.time + INSTANT else w.time + 0.5 * step
            foot = vector(w.footholds[leg] if w.swinging[leg] else w.feet[leg])
            lift = w.lifts_at[leg] if w.stepping else 1e9
            if w.swinging[leg] and now < landing:
                down, change = False, landing
            elif now < lift:
                down, change = True, lift
            else:
                phase = (now - lift) % gait.period
                down = phase >= swing
                change = now - phase + (gait.period if down else swing)
                cycles = (now - lift) // gait.period + w.swinging[leg]
                foot = along(vector(w.footholds[leg]), travel(w, start), cycles * gait.period)
            event = min(event, change - w.time)
            request.contact[k, leg] = down
            put(request.feet[k, leg], (foot[0], foot[1], foot[2] - w.body.foot_radius))
        start = request.ends[k] = event if event < start + 1.5 * step else start + step
        write_goal(w, start, request.goals[k])
