import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from athletic.vectors import compose, inverse, roll_pitch_yaw, rotate, rotation, turn

vectors = st.tuples(*[st.floats(-3, 3)] * 3)


@given(vectors, vectors, vectors)
def test_rotations_agree_with_scipy(first, second, point):
    ours = compose(rotation(first, 0.5), inverse(rotation(second, 1.0)))
    theirs = Rotation.from_rotvec(np.multiply(first, 0.5)) * Rotation.from_rotvec(second).inv()
    np.testing.assert_allclose(rotate(ours, point), theirs.apply(point), atol=1e-9)
    np.testing.assert_allclose(turn(point, first[0]), Rotation.from_euler("z", first[0]).apply(point), atol=1e-9)
    if abs(theirs.as_matrix()[2, 0]) < 0.999:
        assert (Rotation.from_euler("xyz", roll_pitch_yaw(ours)) * theirs.inv()).magnitude() < 1e-7
