"""Takes and rigs with the faults that real ones have, each made from a built-in take and compared with it."""

import json
import os
import re
import unittest
from pathlib import Path

import numpy as np
from harness import CliTest, rows_of
from plain_bvh import Bvh, degrees_between, turn

ARMS = [side + part for side in ("left", "right") for part in ("UpperArm", "LowerArm", "Hand")]
LEGS = [side + part for side in ("left", "right") for part in ("UpperLeg", "LowerLeg", "Foot")]
LEFT_FINGERS = ["leftIndexProximal", "leftMiddleIntermediate", "leftLittleDistal"]


class TakeTest(CliTest):
    """Lengths are centimetres."""

    def builtin(self, name, *words):
        self.cli("convert", name, "-o", "builtin.bvh", *words)
        return Bvh("builtin.bvh")

    def retarget(self, source, *words, onto="average", warns=None):
        source = source.write("source.bvh") if isinstance(source, Bvh) else source
        onto = onto.write("target.bvh") if isinstance(onto, Bvh) else onto
        said = self.cli("retarget", source, onto, "-o", "result.bvh", "--quiet", *words).stderr
        if warns:
            self.assertRegex(said, f"warning: .*{warns}")
        else:
            self.assertEqual(said, "")
        return Bvh("result.bvh")

    def assert_near(self, a, b, within, *names):
        self.assertLess(np.linalg.norm(a.positions(*names) - b.positions(*names), axis=-1).max(), within)

    def assert_turned_alike(self, a, b, within, names):
        for name in names:
            self.assertLess(degrees_between(a[name].rotation, b[name].rotation).max(), within, name)

    def assert_stands(self, result):
        legs = result.positions(*LEGS)
        self.assertLess(np.ptp(legs, axis=0).max(), 0.1)
        self.assertLess(abs(legs[0, 2, 1] - 8), 2)
        self.assertGreater(legs[0, 0, 1], 85)


class WorldTest(TakeTest):
    def test_an_upside_down_take_stands_and_the_guess_can_be_overridden(self):
        walk = self.builtin("walk")
        flipped = walk.copy().turn_world(turn("X", 180))
        self.assert_near(self.retarget(walk), self.retarget(flipped), 0.1)
        self.assertEqual(self.info("source.bvh")["up"], "-y")
        self.cli("retarget", "source.bvh", "average", "-o", "result.bvh", "--source-up", "y", "--method", "rotations")
        head, hips = Bvh("result.bvh").positions("head", "hips")[0]
        self.assertLess(head[1], hips[1] - 40)

    def test_a_swimmer_stays_level(self):
        swim = self.builtin("walk")
        swim["hips"].rotation = turn("X", 90) @ swim["hips"].rotation
        head, hips = self.retarget(swim).positions("head", "hips").mean(axis=0)
        self.assertLess(abs(head[1] - hips[1]), 8)

    def test_a_leaning_world_is_levelled_unless_told(self):
        walk = self.builtin("walk")
        leaning = walk.copy().turn_world(turn("X", 5))
        expected = self.retarget(walk)
        self.assert_near(self.retarget(leaning, warns="leans 5.0 degrees"), expected, 1)
        self.assert_near(self.retarget(leaning, "--source-lean", "5,0"), expected, 0.1)
        self.assertGreater(np.ptp(self.retarget(leaning, "--source-lean", "0").positions("hips")[:, 0, 1]), 25)

    def test_an_upright_body_on_a_slope_is_left_there(self):
        for rise in (0.1, -0.1):
            climb = self.builtin("walk")
            climb["hips"].translation[:, 1] += rise * climb["hips"].translation[:, 2]
            self.assertGreater(np.ptp(self.retarget(climb).positions("hips")[:, 0, 1]), 40)

    def test_ground_gives_pinned_hips_their_height_and_travel(self):
        walk = self.builtin("walk")
        pinned = walk.copy()
        pinned["hips"].translation[:] = 0
        self.retarget(pinned, warns="--ground")
        hips, expected = (result.positions("hips")[:, 0]
                          for result in (self.retarget(pinned, "--ground"), self.retarget(walk)))
        self.assertLess(np.abs(hips[:, 1] - expected[:, 1]).max(), 2)
        self.assertAlmostEqual(np.ptp(hips[:, 2]) / np.ptp(expected[:, 2]), 1, delta=0.07)
        self.retarget(walk, "--ground", warns="did nothing")

    def test_dropouts_are_bridged_for_a_retarget_and_otherwise_only_when_asked(self):
        walk = self.builtin("walk")
        faulty = walk.copy()
        for joint in faulty.joints:
            joint.rotation[100] = np.eye(3)
        faulty["hips"].translation[100] = 0
        faulty["hips"].translation[180, 0] += 150
        self.assert_near(self.retarget(faulty, warns="frames 100, 180 "), self.retarget(walk), 1)
        self.assertGreater(self.retarget(faulty, "--no-repair").positions("hips")[180, 0, 0], 100)
        self.assert_near(self.builtin("source.bvh"), faulty, 0.01)
        self.assert_near(self.builtin("source.bvh", "--repair"), walk, 1)


class PartsTest(TakeTest):
    def test_an_upper_body_moves_trunk_and_arms_with_their_contacts(self):
        touches = self.builtin("touches", "--fps", "15")
        expected = self.retarget(touches, onto="heavy")
        copied = self.retarget(touches, "--method", "rotations", onto="heavy")
        result = self.retarget(touches.copy().without("leftUpperLeg", "rightUpperLeg"), onto="heavy")
        self.assertLess(np.ptp(result.positions(*LEGS), axis=0).max(), 0.1)

        def wrists(take):
            return take.positions("leftHand", "rightHand") - take.positions("upperChest")

        miss, miss_of_copy = (np.linalg.norm(wrists(one) - wrists(expected), axis=-1).mean()
                              for one in (result, copied))
        self.assertLess(miss, miss_of_copy / 3)

    def test_part_of_a_body_as_source_and_as_target(self):
        touches = self.builtin("touches", "--fps", "5")
        expected = self.retarget(touches, "--method", "rotations")
        for root, names in (("spine", ARMS), ("leftShoulder", ARMS[1:3] + LEFT_FINGERS), ("leftHand", LEFT_FINGERS)):
            with self.subTest(root):
                part = touches.copy().only(root)
                result = self.retarget(part, "--method", "rotations")
                self.assert_turned_alike(result, expected, 3, names)
                self.assert_stands(result)
                self.assert_turned_alike(self.retarget(touches, "--method", "rotations", onto=part), touches, 3, names)

    def test_drive_leaves_the_other_parts_at_rest(self):
        walk = self.builtin("walk")
        result = self.retarget(walk, "--drive", "upper-body", "--method", "rotations")
        self.assert_stands(result)
        self.assert_turned_alike(result, walk, 1, ARMS)
        result = self.retarget(walk, "--drive", "lower-body,left-arm")
        self.assertGreater(np.ptp(result.positions("hips")[:, 0, 2]), 400)
        self.assertGreater(np.ptp(result["leftUpperArm"].rotation, axis=0).max(), 0.1)
        self.assertEqual(np.ptp(result["rightUpperArm"].rotation, axis=0).max(), 0)
        self.refused(2, "'tail' is no part", "retarget", "walk", "average", "-o", "a.bvh", "--drive", "tail")

    def test_a_glove_over_a_body_is_saved_with_the_project(self):
        walk = self.builtin("walk")
        glove = walk.copy().only("leftHand")
        for name in LEFT_FINGERS:
            glove[name].rotation = turn("Z", np.linspace(0, -70, glove.frames))
        result = self.retarget(walk, "--overlay", glove.write("glove.bvh"), "--save-project", "both.understudy")
        self.assert_turned_alike(result, glove, 1, LEFT_FINGERS)
        self.cli("run", "both.understudy", "-o", "again.bvh")
        self.assert_same_bytes("again.bvh", "result.bvh")
        self.assert_near(result, self.retarget(walk), 0.001, *ARMS, *LEGS)

    def test_a_second_take_moves_the_parts_that_it_is_given(self):
        touches = self.builtin("touches", "--fps", "60", "--trim", "0:272")
        result = self.retarget("walk", "--overlay", "arms=builtin.bvh", "--method", "rotations")
        self.assert_turned_alike(result, touches, 1, ARMS)
        self.assert_near(result, self.retarget("walk", "--method", "rotations"), 0.001, *LEGS)


class RigsTest(TakeTest):
    def test_ik_bones_follow_their_hands_and_feet(self):
        rig = self.builtin("walk", "--trim", "0:1")
        for joint in rig.joints:
            joint.rotation[:] = np.eye(3)
        leaders = {"ik_foot_l": "leftFoot", "ik_hand_r": "rightHand"}
        base = rig.add("ik_root", rig["hips"], (0, 0, 0))
        for name, leader in leaders.items():
            rig.add(name, base, np.diff(rig.positions("hips", leader)[0], axis=0)[0])
        result = self.retarget("walk", onto=rig)
        self.assertLess(np.abs(result.positions(*leaders) - result.positions(*leaders.values())).max(), 0.1)

    def test_legs_with_no_feet_cost_the_hands_nothing(self):
        self.cli("convert", "heavy", "--remove-joints", "leftFoot+rightFoot,descendants", "-o", "pegs.glb")

        def from_hips(*flags, onto):  # A foot that cannot turn meets the floor at another height.
            result = self.retarget("touches", *flags, onto=onto)
            return result.positions("leftHand", "rightHand") - result.positions("hips", "hips")

        others = from_hips(onto="pegs.glb"), from_hips("--method", "rotations", onto="heavy")
        apart = [np.linalg.norm(from_hips(onto="heavy") - other, axis=-1).mean() for other in others]
        self.assertLess(apart[0], 1)
        self.assertGreater(apart[1], 5)

    def test_attachment_points_get_no_role(self):
        rig = self.builtin("walk").without("leftToes", "rightToes")
        for side, name in (("left", "heel_socket_l"), ("right", "Bone.040")):
            rig[side + "Foot"].tip = np.array([0, -8, 18])
            rig.add(name, rig[side + "Foot"], (0, -8, -2))
        roles = self.info(rig.write("rig.bvh"))["roles"]
        self.assertFalse({"leftToes", "rightToes"} & set(roles))

    def test_joints_with_no_telling_name_are_found_by_shape(self):
        walk = self.builtin("walk")
        unnamed = walk.copy()
        for number, name in enumerate(["leftFoot", "leftToes", "rightFoot", "rightToes", "leftLowerArm"]):
            unnamed[name].name = f"Bone.{number:03}"
        self.assert_near(self.retarget(unnamed), self.retarget(walk), 0.5)

    def test_repeated_names_survive_a_saved_table(self):
        take = self.builtin("walk")
        for joint in take.joints:
            joint.name = re.sub("^left|^right", "", joint.name)
        self.cli("map", take.write("take.bvh"), "-o", "map.csv")
        self.assert_near(self.retarget(take, "--source-map", "map.csv", warns="more than one joint"),
                         self.retarget(take, warns="more than one joint"), 0.001)

    def test_a_rig_that_hangs_from_its_head_keeps_its_bow(self):
        take = self.builtin("walk")
        for name in ("spine", "chest", "upperChest"):
            take[name].rotation = take[name].rotation @ turn("X", np.linspace(0, 13, take.frames))
        hung = take.copy()
        chain = [hung[name] for name in ("head", "neck", "upperChest", "chest", "spine", "hips")]
        worlds = [joint.world() for joint in chain]
        offsets = [joint.offset for joint in chain]
        chain[0].parent, (chain[0].rotation, chain[0].translation) = None, worlds[0]
        for i, joint in enumerate(chain[1:]):
            back = worlds[i][0].transpose(0, 2, 1)
            joint.parent, joint.offset = chain[i], -offsets[i]
            joint.rotation = back @ worlds[i + 1][0]
            joint.translation = np.einsum("fab,fb->fa", back, worlds[i + 1][1] - worlds[i][1])
        hung.joints.sort(key=lambda joint: joint.parent is not None)
        result = self.retarget(hung.write("hung.bvh", all_positions=True), "--method", "rotations")
        self.assert_near(result, take, 6, "head", "hips", *ARMS, *LEGS)

    def test_a_character_under_a_mirroring_scale_walks_forward(self):
        self.cli("convert", "walk", "-o", "walk.glb")
        data = Path("walk.glb").read_bytes()
        size = int.from_bytes(data[12:16], "little")
        gltf = json.loads(data[20:20 + size])
        Path("walk.bin").write_bytes(data[28 + size:])
        gltf["buffers"][0]["uri"] = "walk.bin"
        del gltf["animations"]
        gltf["nodes"].append({"scale": [-1, 1, 1], "children": gltf["scenes"][0]["nodes"]})
        gltf["scenes"][0]["nodes"] = [len(gltf["nodes"]) - 1]
        Path("mirrored.gltf").write_text(json.dumps(gltf))
        ankle, toes = self.retarget("walk", onto="mirrored.gltf", warns="mirrored").positions(
            "leftFoot", "leftToes").transpose(1, 0, 2)
        self.assertGreater(ankle[-1, 2] - ankle[0, 2], 400)
        self.assertGreater((toes - ankle)[:, 2].mean(), 5)

    def test_constant_position_channels_become_offsets(self):
        walk = self.builtin("walk")
        collapsed = walk.copy()
        for joint in collapsed.joints:
            joint.offset = np.zeros(3)
        collapsed.write("collapsed.bvh", all_positions=True)
        self.assert_near(self.builtin("collapsed.bvh", "--translation", "root"), walk, 0.01)
        collapsed.write("collapsed.bvh")
        self.refused(1, "has no length", "retarget", "collapsed.bvh", "average", "-o", "a.bvh")
        self.cli("check", "collapsed.bvh", status=1)

    def test_mirroring_an_even_rig_is_exact_with_no_zero_pose(self):
        take = self.builtin("touches", "--fps", "5", "--trim", "20:")
        for joint in take.joints:
            if joint.is_below(take["leftUpperLeg"]) or joint.is_below(take["rightUpperLeg"]):
                if "Upper" not in joint.name:
                    joint.offset = joint.translation[:] = joint.offset * [1, -1, -1]
                joint.tip = None if joint.tip is None else joint.tip * [1, -1, -1]
                flip = turn("X", 180)
                joint.rotation = (np.eye(3) if "Upper" in joint.name else flip) @ joint.rotation @ flip
        mirrored = self.builtin(take.write("take.bvh"), "--mirror")
        left, right = (one.positions(*ARMS[side]) - one.positions("hips")
                       for one, side in ((take, slice(0, 3)), (mirrored, slice(3, 6))))
        self.assertLess(np.abs(np.linalg.norm(left, axis=-1) - np.linalg.norm(right, axis=-1)).max(), 0.01)


class NamesAndDoubtsTest(TakeTest):
    def test_names_in_other_encodings_are_kept(self):
        take = self.builtin("walk", "--trim", "0:2")
        for encoding, names in (("shift_jis", ["センター", "上半身", "首", "頭"]), ("gbk", ["骨盆", "脊椎", "脖子", "头"]),
                                ("euc-kr", ["골반", "척추", "목", "머리"]),
                                ("windows-1251", ["Таз", "Спина", "Шея", "Голова"])):
            for joint, name in zip(take.joints, names):
                joint.name = name
            found = self.info(take.write("take.bvh", encoding), "--encoding", encoding)
            self.assertEqual((found["joint_names"][:4], found["warnings"]), (names, []))
            self.assertRegex(self.info("take.bvh")["warnings"][0], "was read as .*--encoding")

    def test_signs_in_a_joints_name(self):
        take = self.builtin("walk", "--trim", "0:9")
        take["head"].name, take["neck"].name = "a+b", "x=y"
        take["x=y"].rotation = turn("Z", np.arange(9) * 3)
        result = self.retarget(take, "--pair", "x=y=leftThumbDistal", "--method", "rotations")
        self.assertGreater(degrees_between(*result["leftThumbDistal"].rotation[[0, -1]]), 10)
        self.cli("convert", "source.bvh", "-o", "out.bvh", "--remove-joints", "a+b")
        before, after = (set(self.info(file)["joint_names"]) for file in ("source.bvh", "out.bvh"))
        self.assertEqual(before - after, {"a+b"})

    def test_a_file_name_that_is_not_utf8(self):
        name = os.fsdecode(b"caf\xe9.bvh")
        self.builtin("walk", "--trim", "0:9").write(name)
        self.cli("retarget", name, name, "-o", name + ".glb", "--save-project", "p.understudy", "--quiet")
        self.cli("run", "p.understudy", "-o", "again.glb", "--quiet")
        self.assertEqual(self.info("again.glb")["frames"], 9)
        self.assertEqual(self.info(name + ".glb", "--quiet")["frames"], 9)

    def test_a_failed_check_is_a_warning_in_the_terminal_and_in_a_batch(self):
        self.builtin("walk", "--trim", "0:9").write("take.bvh")
        self.cli("map", "take.bvh", "-o", "map.csv")
        Path("map.csv").write_text(Path("map.csv").read_text("utf-8").replace("leftLowerLeg,", "leftToes,", 1), "utf-8")
        self.cli("check", "take.bvh", "--source-map", "map.csv", status=1)
        self.retarget("walk", "--target-map", "map.csv", onto="take.bvh", warns='check "Mapping" fails.*--target-map')
        self.cli("batch", "take.bvh", "--target", "average", "--source-map", "map.csv", "-o", "out")
        self.assertIn("--source-map", str(rows_of("out/report.csv")))


if __name__ == "__main__":
    unittest.main()
