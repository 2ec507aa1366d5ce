"""The module gives what the command line gives, and arrays that agree with each other."""

import gc
import json
import re
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

import understudy as us

ROOT = Path(__file__).resolve().parents[2]


def same_files(name):
    return Path("cli", name).read_bytes() == Path(name).read_bytes()


@pytest.fixture(autouse=True)
def folder_for_the_command_line(in_an_empty_folder):
    Path("cli").mkdir()


def matrices(quaternions):
    x, y, z, w = np.moveaxis(quaternions, -1, 0)
    return np.stack([1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w),
                     2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w),
                     2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y)], -1).reshape(*x.shape, 3, 3)


@pytest.mark.parametrize("ending", ["bvh", "glb", "fbx", "npz", "usda"])
def test_a_retarget_has_the_bytes_of_the_command_line(cli, ending):
    cli("convert walk -o take.bvh")
    cli("retarget walk short -o hero.glb")
    cli(f"retarget take.bvh hero.glb -o cli/out.{ending} --push-out-strength 0.5 --trim 5:40 --mirror")
    result = us.retarget("take.bvh", Path("hero.glb"), push_out_strength=0.5, trim=slice(5, 40), mirror=True)
    result.save(f"out.{ending}")
    assert same_files(f"out.{ending}")


def test_edits_before_and_after_and_the_report(cli):
    cli("retarget touches heavy -o cli/out.bvh --source-edit trim=0:90 --fps 15 --units m --report report.json")
    result = us.retarget(us.load("touches").edit(trim=range(90)), "heavy").edit(fps=15)
    result.save("out.bvh", units="m")
    assert same_files("out.bvh")
    assert result.report() == json.loads(Path("report.json").read_text())
    assert result.contacts.shape == (result.frame_count, 6) and result.contacts[:, :4].any(axis=1).all()


@pytest.mark.filterwarnings("error::understudy.MotionWarning")
def test_a_retarget_reads_its_files_with_its_settings():
    walk = us.load("walk")
    np.savez("points.npz", positions=walk.positions, names=walk.names)
    assert us.retarget("points.npz", "tall", source_fps=50).frame_time == pytest.approx(1 / 50)


def test_a_name_is_not_taken_for_the_file_that_has_it():
    take = us.load(us.load("walk").save("take.bvh"))
    assert b'"name":"take.bvh"' in take.save("out.glb", name="take.bvh").read_bytes()


def test_a_tuple_gives_the_parts_of_a_value():
    walk = us.load("walk")
    for given, text in [({"trim": (5, 20)}, "5:20"), ({"smooth": (6, {"spikes": False})}, "6,spikes=no"),
                        ({"remove_joints": ("leftHand", "rightHand")}, "leftHand+rightHand")]:
        assert np.array_equal(walk.edit(**given).positions, walk.edit(**dict.fromkeys(given, text)).positions)


def test_a_loaded_character_can_be_the_performer_s_body():
    take = us.load("touches").edit(trim="0:90")
    named, loaded, none = (us.retarget(take, "tall", source_character=one).positions
                           for one in ("heavy", us.load("heavy"), None))
    assert np.array_equal(named, loaded) and not np.array_equal(named, none)


def test_smpl_poses_may_have_a_row_for_each_joint():
    poses = np.load(us.load("walk").save("smpl.npz", format="smpl"))["poses"]
    assert np.array_equal(us.Take.from_smpl(poses.reshape(-1, 24, 3), fps=30).rotations,
                          us.Take.from_smpl(poses, fps=30).rotations)


def test_partners_and_props(cli):
    cli("retarget handshake tall -o cli/pair.glb --with handshake#2 short cli/pair.glb")
    pair = us.retarget("handshake#1", "tall", with_=("handshake#2", us.load("short")))
    pair.save("pair.glb")
    assert same_files("pair.glb")
    assert pair.company[0].positions[..., 1].max() < 0.8 * pair.positions[..., 1].max()
    box, = us.retarget("carry", "heavy", prop=("box", "box")).company
    assert np.ptp(box.positions[:, 0, 1]) > 0.1


def test_local_world_and_euler_agree():
    take = us.load("walk")
    world, local = matrices(take.world_rotations), matrices(take.rotations)
    knee = take.joint("leftLowerLeg")
    hip = take.parents[knee]
    np.testing.assert_allclose(world[:, hip] @ local[:, knee], world[:, knee], atol=1e-5)
    np.testing.assert_allclose(take.positions[:, hip] + world[:, hip] @ take.offsets[knee], take.positions[:, knee],
                               atol=1e-5)
    half = take.euler("ZXY") / 2
    z, x, y = (matrices(np.concatenate([np.sin(half[..., [i]]) * np.eye(3)[axis], np.cos(half[..., [i]])], -1))
               for i, axis in enumerate((2, 0, 1)))
    np.testing.assert_allclose(z @ x @ y, local, atol=1e-4)
    np.testing.assert_allclose(take.arrays(units="m")["positions"], take.positions, atol=1e-4)


def test_arrays_are_views_that_outlive_their_take():
    take = us.load("walk")
    rotations = take.rotations
    kept = rotations.copy()
    assert np.shares_memory(rotations, take.rotations) and not rotations.flags.writeable
    del take
    gc.collect()
    us.load("touches").rotations
    assert np.array_equal(rotations, kept)


def test_takes_from_arrays():
    walk = us.load("walk")
    again = us.Take.from_rotations(walk.names, walk.parents, walk.offsets, walk.rotations, walk.positions[:, 0],
                                   1 / walk.frame_time)
    np.testing.assert_allclose(again.positions, walk.positions, atol=1e-5)
    smpl = dict(np.load(walk.save("smpl.npz", format="smplh")))
    for take in (again, us.Take.from_positions(walk.positions, names=walk.names, fps=1 / walk.frame_time),
                 us.Take.from_smpl(smpl["poses"], smpl["trans"], 1 / walk.frame_time), us.retarget(walk, "tall")):
        result = us.retarget(take, "average")
        assert (result.frame_count, result.frame_time) == (walk.frame_count, pytest.approx(walk.frame_time))
        hand, hips = result.joint("leftHand"), result.joint("hips")
        swing = [one.positions[:, hand, 2] - one.positions[:, hips, 2] for one in (result, walk)]
        assert np.corrcoef(swing)[0, 1] > 0.98


def test_a_take_shows_itself():
    take = us.load("walk")
    assert len(take.plot(10).lines) == len(take.names) - 1
    frames = ElementTree.fromstring(f"<div>{take._repr_html_()}</div>").find(".//{*}animate").get("values").split(";")
    assert len(set(frames)) > 20


def test_a_character_with_no_frames_shows_itself_at_rest():
    character = us.load("tall")
    heights = [height for line in character.plot().lines for height in line.get_data_3d()[2]]
    assert max(heights) == character.rest_positions[character.joint("head"), 1] > 1.6
    assert "<svg" in character._repr_html_()


def test_the_manual_s_examples(cli):
    cli("convert walk -o take.bvh")
    cli("convert heavy -o character.glb")
    manual = (ROOT / "docs/guides/python.md").read_text()
    blocks = re.findall(r"^```python\n(.*?)^```", manual, re.MULTILINE | re.DOTALL)
    exec("\n".join(blocks), {"__name__": "manual"})
    assert us.load("out.fbx").frame_count > 0
