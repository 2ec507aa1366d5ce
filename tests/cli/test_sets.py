"""Sets of animations, as an engine would play them."""

import json
import os
import shutil
import subprocess
import unittest
from pathlib import Path

import numpy as np
from glb import Glb
from harness import CLI, CliTest

QUICK = ("--method", "rotations")


class SetTest(CliTest):
    def library(self, file="library.glb", character="average"):
        """A character with the animations "walk" and "clap"."""
        self.cli("convert", "touches", "-o", "clap.bvh", "--trim", "20:60")
        self.cli("retarget", "walk", "clap.bvh", character, "-o", file, *QUICK)
        return Glb(file)

    def made(self, *words, output="out.glb"):
        self.cli(*words, "-o", output)
        return Glb(output)

    def hips(self, glb, file="average"):
        return glb.node(self.info(file)["roles"]["hips"])

    def test_each_source_is_an_animation_as_it_would_be_alone(self):
        self.library()
        both = self.made("retarget", "library.glb", "touches", "heavy", "--all-clips", "--trim", "0:30")
        self.assertEqual(both.names(), ["walk", "clap", "touches"])
        alone = self.made("retarget", "library.glb", "heavy", "--clip", "clap", "--trim", "0:30", output="one.glb")
        self.assertEqual(alone.names(), ["one"])
        np.testing.assert_allclose(both.play("clap"), alone.play("one"), atol=1e-5)
        self.cli("retarget", "library.glb", "touches", "heavy", "--all-clips", "--trim", "0:30", "-o", "j.glb", "-j1")
        self.assert_same_bytes("j.glb", "out.glb")

    def test_a_format_of_one_clip_gets_a_folder(self):
        self.library()
        self.cli("convert", "library.glb", "--all-clips", "-o", "moves.bvh")
        self.assertEqual(sorted(os.listdir("moves")), ["clap.bvh", "walk.bvh"])
        self.assertEqual(self.info("moves/clap.bvh")["frames"], 40)

    def test_batch_takes_every_clip(self):
        os.mkdir("takes")
        self.library("takes/library.glb")
        job = ("batch", "takes", "--target", "short", "--all-clips", *QUICK, "-o")
        self.cli(*job, "one", "--format", "glb")
        self.assertEqual(Glb("one/library.glb").names(), ["walk", "clap"])
        self.cli(*job, "many")
        self.assertEqual(sorted(os.listdir("many/library")), ["clap.bvh", "walk.bvh"])
        self.assertIn("1 up to date", self.cli(*job, "many").stdout)

    def test_own_animations_are_kept_replaced_or_dropped(self):
        own = self.library()
        job = ("retarget", "clap.bvh", "library.glb", "--name", "walk", *QUICK)
        self.assertEqual(self.made(*job).names(), ["walk", "clap", "walk_2"])
        kept_size = os.path.getsize("out.glb")
        replaced = self.made(*job, "--replace")
        self.assertEqual((replaced.names(), len(replaced.times("walk"))), (["clap", "walk"], 40))
        self.assertLess(os.path.getsize("out.glb"), kept_size)
        np.testing.assert_array_equal(replaced.skin(replaced.play("clap")), own.skin(own.play("clap")))
        self.assertEqual(self.made(*job, "--drop-animations").names(), ["walk"])
        self.refused(2, "either", *job, "-o", "a.glb", "--replace", "--drop-animations")
        self.refused(2, "--name: it names one", "retarget", "walk", "touches", "heavy", "-o", "a.glb", "--name", "a")

    def test_an_fbx_keeps_the_own_animations_of_a_glb(self):
        self.library()
        job = ("retarget", "touches", "library.glb", "-o", "a.fbx", *QUICK)
        for options, clips in ((("--name", "walk", "--replace"), ["clap", "walk"]), (("--drop-animations",), ["a"]),
                               (("--travel-to-root",), ["walk", "clap", "a"]), (("--fps", 15), ["walk", "clap", "a"])):
            self.assertNotIn("its own", self.cli(*job, *options).stderr)
            self.assertEqual(self.info("a.fbx")["clips"], clips)
        np.testing.assert_allclose(self.positions("a.fbx", "--clip", "clap"),
                                   self.positions("library.glb", "--clip", "clap"), atol=0.01)
        self.assertNotIn("its own", self.cli(job[0], "library.glb", *job[1:], "--all-clips").stderr)
        self.assertEqual(self.info("a.fbx")["clips"], ["walk", "clap", "touches"])
        said = self.cli("retarget", "walk", "a.fbx", "-o", "b.glb", *QUICK).stderr
        self.assertEqual(said.count("warning: a.fbx: its own animations (3)"), 1)

    def test_an_export_replaces_all_its_files_or_none(self):
        os.makedirs("moves/touches.bvh")
        Path("moves/walk.bvh").write_text("old")
        self.refused(1, "touches.bvh", "retarget", "walk", "touches", "heavy", "-o", "moves.bvh", *QUICK)
        self.refused(1, "no/a.understudy", "retarget", "walk", "heavy", "-o", "moves/walk.bvh", *QUICK,
                     "--exposure-sheet", "moves/sheet.csv", "--save-project", "no/a.understudy")
        if os.path.exists("/dev/full"):
            os.symlink("/dev/full", "full.bvh")
            self.refused(1, "disk is full", "retarget", "walk", "heavy", "-o", "moves/walk.bvh", *QUICK,
                         "--with", "walk", "short", "full.bvh")
        self.assertEqual(Path("moves/walk.bvh").read_text(), "old")
        self.assertEqual(sorted(os.listdir("moves")), ["touches.bvh", "walk.bvh"])

    @unittest.skipUnless(os.path.exists("/dev/stdout"), "needs /dev/stdout")
    def test_standard_output_is_appended_to(self):
        Path("log").write_text("earlier\n")
        with open("log", "a") as log:
            subprocess.run([CLI, "convert", "walk", "--format", "bvh", "-o", "/dev/stdout"], stdout=log, check=True,
                           stderr=subprocess.DEVNULL)
        self.assertTrue(Path("log").read_text().startswith("earlier\nHIERARCHY"))

    def test_a_loop_gets_its_closing_key(self):
        job = ("retarget", "walk", "heavy", "--loop", "--in-place=sway=yes")
        self.cli(*job, "-o", "open.bvh")
        poses = self.made(*job).play("out")
        self.assertEqual(len(poses), self.info("open.bvh")["frames"] + 1)
        np.testing.assert_allclose(poses[-1], poses[0], atol=1e-4)
        again = self.made("retarget", "out.glb", "short", output="again.glb").play("again")
        self.assertEqual(len(again), len(poses))
        np.testing.assert_allclose(again[-1], again[0], atol=2e-3)

    def test_travel_stays_on_the_root(self):
        self.cli("convert", "walk", "-o", "take.glb", "--travel-to-root")
        self.cli("retarget", "walk", "short", "-o", "hero.glb", "--travel-to-root", *QUICK)

        def travels(*words):
            glb = self.made("retarget", "take.glb", "hero.glb", *words)
            poses = glb.play("out")
            return [poses[-1, node, 2, 3] - poses[0, node, 2, 3] for node in (glb.node("Root"), self.hips(glb))]
        root, hips = travels()
        self.assertGreater(hips, 0.5)
        self.assertAlmostEqual(root, hips, delta=0.01)
        np.testing.assert_allclose(travels("--travel-to-hips"), [0, hips], atol=1e-3)
        np.testing.assert_allclose(travels("--in-place"), [0, 0], atol=0.01)

    def test_a_files_clips_share_one_floor(self):
        self.cli("convert", "walk", "-o", "walk.bvh")
        for name in ("run.bvh", "swim.bvh"):
            shutil.copy("walk.bvh", name)
        library = self.made("retarget", "walk.bvh", "run.bvh", "swim.bvh", "average", *QUICK)
        hips = self.hips(library)
        times, places = library.channels("swim")[hips, "translation"]
        library.set_channel("swim", hips, "translation", times, places + [0, 0.5, 0])
        library.save("library.glb")
        result = self.made("retarget", "library.glb", "average", "--all-clips")
        swim, walk = (result.play(name)[:, hips, 1, 3].mean() for name in ("swim", "walk"))
        self.assertAlmostEqual(swim - walk, 0.5, delta=0.03)

    def test_a_new_root_keeps_the_rest_of_the_file(self):
        own = self.library()
        bones = {role: {"node": own.node(name)} for role, name in self.info("average")["roles"].items()}
        own.json["extensionsUsed"] = ["VRMC_vrm"]
        own.json["extensions"] = {"VRMC_vrm": {"specVersion": "1.0", "humanoid": {"humanBones": bones}}}
        own.save("hero.vrm")
        rooted = self.made("retarget", "walk", "hero.vrm", "--travel-to-root", *QUICK)
        self.assertEqual(rooted.json["extensions"], own.json["extensions"])
        self.assertEqual(rooted.node("Root"), len(own.json["nodes"]))
        np.testing.assert_allclose(rooted.skin(rooted.play("clap")), own.skin(own.play("clap")), atol=1e-5)
        plain = self.made("retarget", "walk", "hero.vrm", *QUICK, output="plain.glb")
        np.testing.assert_allclose(rooted.skin(rooted.play("out")), plain.skin(plain.play("plain")), atol=1e-4)
        self.assertGreater(np.ptp(rooted.play("out")[:, rooted.node("Root"), 2, 3]), 0.5)

    def test_a_still_channel_has_one_key_and_others_every_frame(self):
        channels = self.made("convert", "walk").channels("out").values()
        self.assertEqual({len(times) for times, _ in channels}, {1, self.info("walk")["frames"]})
        self.assertTrue(all(len(values) == 1 or np.ptp(values, axis=0).max() > 0 for _, values in channels))

    def test_reduction_holds_its_error_at_the_skin(self):
        job = ("retarget", "touches", "heavy", "--trim", "0:120", "--name", "a")
        full = self.made(*job)
        keys = [sum(len(times) for times, _ in full.channels("a").values())]
        exact = full.skin(full.play("a"))
        for millimetres in (1, 10):
            thin = self.made(*job, "--reduce", millimetres)
            error = np.linalg.norm(thin.skin(thin.play("a", full.times("a"))) - exact, axis=2).max()
            self.assertTrue(millimetres / 20 < error * 1000 <= millimetres, error)
            keys.append(sum(len(times) for times, _ in thin.channels("a").values()))
        self.assertTrue(keys[0] > keys[1] > keys[2], keys)

    def with_morphs(self, glb, names):
        """Returns the node of the mesh."""
        mesh = glb.json["meshes"][0]
        count = len(glb.values(mesh["primitives"][0]["attributes"]["POSITION"]))
        mesh["primitives"][0]["targets"] = [{"POSITION": glb.add([[0, 0, 0.01]] * count, "VEC3")} for _ in names]
        mesh["extras"] = {"targetNames": names}
        return [node.get("mesh") for node in glb.json["nodes"]].index(0)

    def test_morph_curves_pass_by_name_and_follow_time(self):
        take = self.made("convert", "walk", "--name", "talk", "--trim", "0:31", "--set-fps", "30")
        take.set_channel("talk", self.with_morphs(take, ["jawOpen", "blink"]), "weights", [0, 1], [[0, 1], [1, 1]])
        take.save("take.glb")
        hero = self.made("convert", "short")
        face = self.with_morphs(hero, ["smile", "JawOpen"])
        hero.save("hero.glb")
        said = self.cli("retarget", "take.glb", "hero.glb", "-o", "out.glb", "--trim", "15:31", "--fps", "60").stderr
        self.assertRegex(said, "warning: .*no morph target.*blink")
        times, weights = Glb("out.glb").channels("out")[face, "weights"]
        np.testing.assert_allclose(weights, np.c_[0 * times, 0.5 + times], atol=1e-3)
        self.assertEqual(len(times), 31)

    def test_a_failure_names_its_clip_and_writes_nothing(self):
        self.library()
        job = ("convert", "library.glb", "--all-clips", "--trim", "0:50", "-o", "a.glb")
        self.refused(1, "clip 'clap'.*outside", *job)
        self.assertFalse(Path("a.glb").exists())

    def test_a_deeply_nested_file_is_refused(self):
        Path("deep.gltf").write_text('{"asset": {"version": "2.0"}, "extras": ' + "[" * 200_000 + "]" * 200_000 + "}")
        self.refused(1, "deep.gltf.*nested", "info", "deep.gltf")

    def test_a_saved_set_runs_again(self):
        self.library()
        self.cli("retarget", "library.glb", "short", "--all-clips", "-o", "a.glb", "--save-project", "a.understudy")
        clips = json.loads(Path("a.understudy").read_text())["clips"]
        self.assertEqual([clip["name"] for clip in clips], ["walk", "clap"])
        self.cli("run", "a.understudy", "-o", "b.glb")
        self.assert_same_bytes("a.glb", "b.glb")


if __name__ == "__main__":
    unittest.main()
