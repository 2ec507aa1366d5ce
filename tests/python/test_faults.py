"""Errors, warnings, interrupts and other processes."""

import multiprocessing
import pickle
import signal
import threading
from pathlib import Path

import numpy as np
import pytest

import understudy as us

FIXTURES = Path(__file__).resolve().parents[1] / "fixtures"


def test_errors_name_their_cause():
    Path("bad.bvh").write_text("HIERARCHY\nROOT Hips\n{\nOFFSET 0 zero 0\n")
    with pytest.raises(us.InputError, match="bad.bvh:4: .*zero") as caught:
        us.load("bad.bvh")
    assert pickle.loads(pickle.dumps(caught.value)).line == 4
    with pytest.raises(us.InputError, match="a parent and an offset"):
        us.Take.from_rotations(["a", "b"], [-1], np.zeros((2, 3)), np.ones((5, 2, 4)))
    with pytest.raises(us.InputError):
        us.Take.from_rotations(["a"], [7], np.zeros((1, 3)), np.ones((5, 1, 4)))
    assert "method" in us.settings("retarget")


@pytest.mark.parametrize("settings, text", [
    ({"sourcefps": 30}, "sourcefps: there is no such setting; replace it with source_fps=..."),
    ({"push_out_strength": "hard"}, "push_out_strength: expected a number"),
    ({"units": "m"}, "units: it is a setting of save()"),
    ({"scene": us.load("heavy")}, "scene: a loaded take cannot be given here"),
    ({"with_": "walk"}, "with_: expected SOURCE TARGET"),
    ({"trim": slice(0, 9, 2)}, "trim: slice(0, 9, 2) has a step")])
def test_a_bad_setting_is_named_as_its_keyword(settings, text):
    with pytest.raises(us.SettingError) as caught:
        us.retarget("walk", "heavy", **settings)
    assert str(caught.value).startswith(text) and "--" not in str(caught.value)
    assert [pickle.loads(pickle.dumps(caught.value)).setting] == list(settings)


def test_arrays_of_the_wrong_shape_are_refused_though_their_size_fits():
    walk = us.load("walk")
    with pytest.raises(us.InputError, match="rotations has the shape"):
        us.Take.from_rotations(walk.names, walk.parents, walk.offsets, walk.rotations.swapaxes(0, 1))
    with pytest.raises(us.InputError, match="expected frames by 3 names by 3"):
        us.Take.from_positions(walk.positions, names=walk.names[:3])


def test_a_null_character_does_not_cut_a_name_short():
    with pytest.raises(us.SettingError, match="null character"):
        us.load("walk").save("take\0.bvh")


def test_a_cure_is_given_as_it_is_typed():
    walk = us.load("walk")
    with pytest.raises(us.SettingError, match="replace it with mirror=True$"):
        walk.edit(miror=True)


def test_a_warning_points_at_the_caller():
    walk = us.load("walk")
    with pytest.warns(us.MotionWarning, match="no frame rate.*; give another with source_fps=") as caught:
        us.Take.from_positions(walk.positions, names=walk.names)
    assert caught[0].filename == __file__


def test_an_input_is_never_replaced():
    before = us.load("walk").save("take.bvh").read_bytes()
    with pytest.raises(us.Error):
        us.load("take.bvh").edit(trim="0:5").save("take.bvh")
    assert Path("take.bvh").read_bytes() == before


@pytest.mark.filterwarnings("ignore::understudy.MotionWarning")
@pytest.mark.parametrize("name", ["characters/leg.dae", "characters/arm.gltf", "fbx/arm.fbx"])
def test_a_damaged_file_never_takes_the_interpreter_down(name):
    sound = (FIXTURES / name).read_bytes()
    assert us.load(FIXTURES / name).names
    random, refused = np.random.default_rng(1), 0
    for _ in range(15):
        at = random.integers(len(sound))
        Path(Path(name).name).write_bytes(sound[:at] + b"9999999" + sound[at + random.integers(40):])
        try:
            us.load(Path(name).name)
        except us.InputError:
            refused += 1
    assert refused > 0


def test_ctrl_c_stops_a_retarget_while_other_threads_run():
    walk = us.load("walk")
    take = us.Take.from_rotations(walk.names, walk.parents, walk.offsets, np.tile(walk.rotations, (400, 1, 1)))
    begun, seen = threading.Event(), []

    def note(done):
        seen.append(done)
        begun.set()

    threading.Thread(target=lambda: begun.wait() and signal.raise_signal(signal.SIGINT), daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        us.retarget(take, "heavy", progress=note)
    assert max(seen) < 1


def test_a_pickle_has_its_motion_and_notices_a_changed_file():
    us.load("walk").save("take.bvh")
    result = us.retarget("take.bvh", "short", trim="0:30")
    data = pickle.dumps(result)
    us.load("touches").save("take.bvh")
    back = pickle.loads(data)
    assert np.array_equal(back.positions, result.positions) and back.names == result.names
    with pytest.raises(us.InputError, match="take.bvh.*changed"):
        back.save("out.glb")


def test_a_take_keeps_its_files_when_the_folder_changes(monkeypatch):
    us.load("short").save("hero.glb")
    result = us.retarget("walk", "hero.glb", trim="0:30")
    Path("elsewhere").mkdir()
    monkeypatch.chdir("elsewhere")
    back = pickle.loads(pickle.dumps(result))
    assert not back.positions.flags.writeable
    assert back.save("a.bvh").read_bytes() == result.save("b.bvh").read_bytes()


def dataset():
    walk = us.load("walk")
    return [walk.edit(trim=slice(start, start + 30)) for start in (0, 10, 20)], us.load("short")


def check(results, takes, character):
    for result, take in zip(results, takes):
        assert result.save("a.bvh").read_bytes() == us.retarget(take, character).save("b.bvh").read_bytes()
        assert np.array_equal(result.rotations, us.retarget(take, character).rotations)


@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_a_dataset_with_multiprocessing(method):
    takes, character = dataset()
    with multiprocessing.get_context(method).Pool(2) as pool:
        check(pool.starmap(us.retarget, [(take, character) for take in takes]), takes, character)


def test_a_dataset_on_a_local_dask_cluster():
    from dask.distributed import Client, LocalCluster
    takes, character = dataset()
    with LocalCluster(n_workers=2, host="127.0.0.1", dashboard_address=None) as cluster, Client(cluster) as client:
        check(client.gather(client.map(us.retarget, takes, character=character)), takes, character)
