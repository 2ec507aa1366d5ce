"""Stepped keys, splines, scales and morphs give the same motion at every time after a conversion."""

import os
import re
import unittest
from pathlib import Path

import numpy as np

from glb import Glb, matrix_of
from harness import CliTest
from skin_players import play_fbx, play_glb

JOINTS, VERTICES, MORPHS, WEIGHTS = 9, 24, 2, 8
KINDS = ("LINEAR", "STEP", "CUBICSPLINE")
SEEDS = range(int(os.environ.get("UNDERSTUDY_SCENES", 6)))


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def set_keys(glb, node, path, times, values, kind="LINEAR"):
    glb.set_channel("keys", node, path, times, values)
    glb.animation("keys")["samplers"][-1]["interpolation"] = kind


def add_integers(glb, values, kind):
    """As 16-bit numbers, of which there are an even count."""
    index = glb.add(np.zeros(values.shape), kind)
    glb.json["bufferViews"][-1]["byteLength"] //= 2
    glb.binary = glb.binary[:-4 * values.size] + values.astype(np.uint16).tobytes()
    glb.json["accessors"][index] = {"bufferView": index, "componentType": 5123, "count": len(values), "type": kind}
    return index


def random_figure(random):
    """A tree of joints in a cloud of triangles, with an animation that has no keys yet."""
    glb = Glb.__new__(Glb)
    glb.binary = b""
    nodes, worlds = [], []
    for joint in range(JOINTS):
        nodes.append({"name": f"part{joint}", "translation": random.uniform(-0.2, 0.2, 3).tolist(),
                      "rotation": unit(random.normal(size=4)).tolist()})
        worlds.append(matrix_of(**nodes[-1]))
        if joint:
            parent = random.integers(max(joint - 3, 0), joint)
            nodes[parent].setdefault("children", []).append(joint)
            worlds[-1] = worlds[parent] @ worlds[-1]
    glb.json = {"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0, JOINTS]}], "bufferViews": [],
                "accessors": [], "nodes": [*nodes, {"name": "skin", "mesh": 0, "skin": 0}],
                "animations": [{"name": "keys", "channels": [], "samplers": []}]}
    joints = np.array([random.permutation(JOINTS)[:WEIGHTS] for _ in range(VERTICES)])
    weights = random.dirichlet(np.full(WEIGHTS, 2.0), VERTICES)
    attributes = {"POSITION": glb.add(random.uniform(-0.5, 0.5, (VERTICES, 3)), "VEC3")}
    for half in range(WEIGHTS // 4):
        attributes[f"JOINTS_{half}"] = add_integers(glb, joints[:, 4 * half:4 * half + 4], "VEC4")
        attributes[f"WEIGHTS_{half}"] = glb.add(weights[:, 4 * half:4 * half + 4], "VEC4")
    targets = [{"POSITION": glb.add(random.uniform(-0.1, 0.1, (VERTICES, 3)), "VEC3")} for _ in range(MORPHS)]
    glb.json["meshes"] = [{"primitives": [{"attributes": attributes, "targets": targets}],
                           "extras": {"targetNames": [f"shape{morph}" for morph in range(MORPHS)]}}]
    glb.json["skins"] = [{"joints": list(range(JOINTS)),
                          "inverseBindMatrices": glb.add(np.linalg.inv(worlds).transpose(0, 2, 1), "MAT4")}]
    return glb


def random_scene(seed):
    """Even seeds have their keys on a grid, and odd ones anywhere."""
    random = np.random.default_rng(seed)
    glb = random_figure(random)
    rate = random.choice([10, 12, 24, 30])

    def key(node, path, centre, spread):
        inner = random.choice(np.arange(1, rate), random.integers(1, 5), replace=False)
        times = np.sort([0, *(inner + seed % 2 * random.uniform(-0.3, 0.3, len(inner))) / rate, 1])
        values = np.array(centre) + random.uniform(-spread, spread, (len(times), len(centre)))
        values, kind = unit(values) if path == "rotation" else values, random.choice(KINDS)
        if kind == "CUBICSPLINE":
            slopes = random.uniform(-3 * spread, 3 * spread, (2, *values.shape))
            values = np.stack([slopes[0], values, slopes[1]], 1)
        set_keys(glb, node, path, times, values, kind)

    for joint, node in enumerate(glb.json["nodes"][:JOINTS]):
        key(joint, "rotation", node["rotation"], 0.3)
        if joint == 0 or random.random() < 0.3:
            key(joint, "translation", node["translation"], 0.1)
        if random.random() < 0.3:
            key(joint, "scale", [1, 1, 1], 0.25)
    key(JOINTS, "weights", [0.5] * MORPHS, 0.5)
    return glb


def skin_error(source, result, moments, shift=0):
    """Metres, at the worst vertex and moment. The result's animation is named after its file."""
    rest, wanted = play_glb(source, "keys", moments + shift)
    own, played = (play_fbx if result.endswith(".fbx") else play_glb)(result, result[:-4], moments)
    same = np.linalg.norm(rest[:, None] - own, axis=2).argmin(1)
    return np.linalg.norm(played[:, same] - wanted, axis=2).max()


def interpolations(file, node):
    glb = Glb(file)
    animation = glb.json["animations"][-1]
    return {channel["target"]["path"]: animation["samplers"][channel["sampler"]]["interpolation"]
            for channel in animation["channels"] if channel["target"]["node"] == glb.node(node)}


class Keys(CliTest):
    moments = np.random.default_rng(0).uniform(0, 1, 80)

    def test_random_scenes_keep_their_skin_through_glb_and_fbx_and_back(self):
        for seed in SEEDS:
            random_scene(seed).save("a.glb")
            for source, result in (("a.glb", "b.glb"), ("b.glb", "c.fbx"), ("c.fbx", "d.glb"), ("c.fbx", "e.fbx")):
                with self.subTest(seed=seed, result=result):
                    self.cli("convert", source, "--clip", "keys" if source == "a.glb" else source[:-4], "-o", result)
                    self.assertLess(skin_error("a.glb", result, self.moments), 1e-3)

    def test_a_cut_keeps_the_motion_between_its_frames(self):
        random_scene(2).save("a.glb")
        step = self.info("a.glb")["frame_time"]
        self.cli("convert", "a.glb", "--trim", "5:20", "-o", "b.glb")
        self.assertLess(skin_error("a.glb", "b.glb", self.moments * 14 * step, 5 * step), 1e-3)

    def test_reduced_keys_are_within_their_tolerance_between_frames_too(self):
        random_scene(4).save("a.glb")
        self.cli("convert", "a.glb", "-o", "all.glb")
        self.cli("convert", "a.glb", "--reduce", 5, "-o", "few.glb")
        self.assertLess(skin_error("a.glb", "few.glb", self.moments), 5e-3)
        self.assertLess(os.path.getsize("few.glb"), os.path.getsize("all.glb"))

    def test_an_edit_leaves_nothing_of_the_old_motion_between_frames(self):
        glb = random_figure(np.random.default_rng(1))
        slopes = np.zeros((3, 3, 3))
        slopes[1, 2] = [9, 0, 0]
        slopes[2, 1] = [0, 1, 0]
        set_keys(glb, 0, "translation", [0, 0.5, 1], slopes, "CUBICSPLINE")
        glb.save("a.glb")
        self.cli("convert", "a.glb", "--reverse", "-o", "b.glb")
        played = play_glb("b.glb", "b", 1 - self.moments)[1]
        self.assertLess(np.abs(played - play_glb("a.glb", "keys", self.moments)[1]).max(), 0.02)

    def test_the_time_before_a_late_first_key_is_kept(self):
        glb = random_figure(np.random.default_rng(1))
        set_keys(glb, 0, "translation", [2, 2.5, 3], [[0, 0, 0], [1, 0, 0], [0, 1, 0]])
        glb.save("a.glb")
        for result in ("b.glb", "b.fbx"):
            self.cli("convert", "a.glb", "-o", result)
            self.assertLess(skin_error("a.glb", result, 3 * self.moments), 1e-3)

    def test_a_long_take_at_a_rounded_frame_time_keeps_a_frame_on_each_key(self):
        random = np.random.default_rng(0)
        glb = random_figure(random)
        times = np.arange(2000) * 0.033332
        set_keys(glb, 1, "rotation", times, unit([0, 0, 0, 1] + random.normal(0, 0.05, (len(times), 4))))
        glb.save("long.glb")
        self.cli("convert", "long.glb", "-o", "out.glb")
        out = Glb("out.glb")
        np.testing.assert_allclose(out.times("out"), times, atol=1e-4)
        np.testing.assert_allclose(out.play("out", times[-20:]), glb.play("keys", times[-20:]), atol=1e-3)

    def test_a_fast_face_over_a_slow_body_has_frames_of_its_own(self):
        glb = random_figure(np.random.default_rng(1))
        set_keys(glb, 0, "translation", np.arange(11) / 10, np.arange(33) / 50)
        set_keys(glb, JOINTS, "weights", np.arange(61) / 60, np.outer(np.arange(61) == 27, [1, 0]))
        glb.save("a.glb")
        self.cli("convert", "a.glb", "-o", "a.npz")
        self.assertEqual(np.load("a.npz")["curves"][:, 0].tolist(), [frame == 27 for frame in range(61)])

    def blocked_touches(self, smooth=()):
        """A built-in take with a key on every 40th frame, each of which is held."""
        self.cli("convert", "touches", "--trim", "0:321", "--name", "keys", "-o", "smooth.glb")
        glb = Glb("smooth.glb")
        for (node, path), (times, values) in glb.channels("keys").items():
            kind = "LINEAR" if (glb.json["nodes"][node]["name"], path) in smooth else "STEP"
            set_keys(glb, node, path, np.arange(len(times[::40])) / 3, values[::40], kind)
        glb.save("blocked.glb")

    def test_a_retarget_holds_each_step(self):
        self.blocked_touches()
        for options in ((), ("--fps", 50), ("--mirror",), ("--method", "rotations")):
            with self.subTest(options):
                self.cli("retarget", "blocked.glb", "heavy", "-o", "held.fbx", *options)
                moments = (np.arange(8)[:, None] + [0.07, 0.5, 0.999]).ravel() / 3
                skin = play_fbx("held.fbx", "held", moments)[1].reshape(8, 3, -1)
                self.assertLess(np.ptp(skin, axis=1).max(), 1e-3)
                self.assertGreater(np.ptp(skin, axis=0).max(), 0.2)

    def test_steps_and_blends_keep_to_their_own_joints(self):
        self.blocked_touches(smooth=[("leftLowerArm", "rotation")])
        self.cli("retarget", "blocked.glb", "heavy", "--method", "rotations", "--mirror", "-o", "b.glb")
        self.assertEqual(interpolations("b.glb", "leftLowerArm"), {"rotation": "STEP"})
        self.assertEqual(interpolations("b.glb", "rightLowerArm"), {"rotation": "LINEAR"})

    def test_usd_and_vrm_animation_hold_their_steps(self):
        self.blocked_touches()
        self.cli("convert", "blocked.glb", "-o", "a.vrma")
        self.assertEqual(interpolations("a.vrma", "hips"), {"rotation": "STEP", "translation": "STEP"})
        self.cli("convert", "blocked.glb", "-o", "a.usda")
        text = Path("a.usda").read_text().split("rotations.timeSamples")[1].split("}")[0]
        samples = dict(re.findall(r"([\d.]+): (.*)", text))
        self.assertEqual(samples["10.999"], samples["1"])
        self.assertNotEqual(samples["10.999"], samples["11"])

    def test_what_a_format_cannot_hold_gets_one_warning(self):
        glb = random_figure(np.random.default_rng(1))
        set_keys(glb, 1, "scale", [0, 1], [[1, 1, 1], [2, 2, 2]])
        set_keys(glb, 0, "translation", [0, 0.5, 1], np.eye(3), "STEP")
        set_keys(glb, JOINTS, "weights", [0, 1], np.eye(2))
        glb.save("a.glb")
        kinds = ["scale keys", "morph curves"]
        for ending, lost in {"bvh": kinds, "npz": kinds[:1], "glb": [], "fbx": []}.items():
            said = self.cli("convert", "a.glb", "-o", "b." + ending).stderr
            self.assertEqual([kind for kind in kinds if said.count(kind) == 1], lost)


if __name__ == "__main__":
    unittest.main()
