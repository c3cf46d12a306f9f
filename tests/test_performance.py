"""A performance keeps what was signed, loses the build, and is saved whole."""

from dataclasses import replace

import numpy as np
import pytest
from performer import POINTING, Build, act, performed, point_at, signing, standing
from scipy.spatial.transform import Rotation

from signreenactor.errors import InputError
from signreenactor.fitting import fit
from signreenactor.fitting.alternatives import other_readings
from signreenactor.motion.performance import Performance
from signreenactor.repair import repair


def test_it_is_saved_and_loaded_with_nothing_lost(tmp_path):
    source = replace(signing(), cuts=(5,), notes=("Zoë’s note",))
    act(source, slice(3), smile=0.6)
    saved = performed(source)
    saved.save(tmp_path / "a.safetensors")
    loaded = Performance.load(tmp_path / "a.safetensors")
    for name, value in vars(saved).items():
        np.testing.assert_array_equal(getattr(loaded, name), value, strict=True)


def test_a_damaged_file_is_named(tmp_path):
    (tmp_path / "a").write_bytes(b"junk")
    with pytest.raises(InputError, match="a: not a saved performance"):
        Performance.load(tmp_path / "a")


def test_people_of_other_builds_and_sizes_give_the_same_performance():
    def pointing(build):
        source = standing(build)
        point_at(
            source, build, 1, np.add(build.centre, (-0.3 * build.shoulders, 0.2 * build.shoulders))
        )
        return performed(source)

    one, other = pointing(Build()), pointing(Build(120, 75, 1.1, 1.2, 85, 38, (200, 250)))
    for name in ("trunk_angles", "head_angles", "neck", "upper_arms", "actions", "hand_angles"):
        np.testing.assert_allclose(getattr(one, name), getattr(other, name), atol=0.03)
    np.testing.assert_allclose(one.hand_places[:, 1], other.hand_places[:, 1], atol=0.03)


def test_other_readings_are_the_pose_held_nearby_and_the_one_inside_out():
    performance = performed(signing(40))
    performance.hand_turns[:, 1] = Rotation.from_euler("y", 50, degrees=True).as_matrix()
    performance.hand_angles[:25, 1], performance.hand_angles[25:, 1] = 0, POINTING
    mirrored, nearby = other_readings(performance, 1, slice(10, 20))
    assert mirrored.turn[2, 0] * performance.hand_turns[15, 1, 2, 0] < -0.3
    np.testing.assert_allclose(nearby.angles, POINTING, atol=1e-6)


def test_the_seed_belongs_to_the_recording_and_not_to_its_last_bits(waving):
    seeds = [
        fit(repair(replace(waving(), points=waving().points + by))).seed for by in (0, 2e-5, 2)
    ]
    assert seeds[0] == seeds[1] != seeds[2]
