import numpy as np
import pytest

import understudy as us


def played(live, take, first_joint_only=False):
    translations = take.translations[:, 0] if first_joint_only else take.translations
    return [live.step(*pose, frame * take.frame_time) for frame, pose in enumerate(zip(take.rotations, translations))]


def test_copied_rotations_are_those_of_a_whole_retarget():
    take = us.load("walk")
    whole = us.retarget(take, "short", method="rotations")
    poses = played(us.Live(take, "short", method="rotations"), take, first_joint_only=True)
    assert np.abs(np.array([pose.positions for pose in poses]) - whole.positions).max() < 1e-4
    assert np.abs(poses[7].rotations - whole.rotations[7]).max() < 1e-4


def test_hands_go_where_the_whole_solve_puts_them():
    take, heavy = us.load("touches"), us.load("heavy")
    hands = [heavy.joint("leftHand"), heavy.joint("rightHand")]
    solved, copied = (us.retarget(take, heavy, method=one).positions[:, hands] for one in ("contacts", "rotations"))
    live = np.array([pose.positions[hands] for pose in played(us.Live(take, heavy), take)])
    assert np.linalg.norm(live - solved, axis=2).mean() < np.linalg.norm(copied - solved, axis=2).mean() / 3


def test_a_frame_of_another_size_and_a_setting_that_needs_the_future_are_refused():
    live = us.Live("walk", "short")
    with pytest.raises(us.InputError, match=f"has {len(live.performer.names)} joints"):
        live.step(np.zeros((3, 4)), np.zeros(3))
    with pytest.raises(us.SettingError):
        us.Live("walk", "short", trim="1:5")
    assert "no_touches" in us.settings("live")
