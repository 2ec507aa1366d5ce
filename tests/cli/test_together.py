"""Several performers, props and a scene: how they get into one world, and out into files."""

import json
import unittest
from pathlib import Path

import numpy as np

from harness import CliTest, rows_of

CUBE = ("".join(f"v {x} {y} {z}\n" for x in (-19, 19) for y in (-13, 13) for z in (-14, 14))
        + "f 1 2 4 3\nf 5 7 8 6\nf 1 5 6 2\nf 3 4 8 7\nf 1 3 7 5\nf 2 6 8 4\n")
COPY = ("--method", "rotations")


def joints_in(file):
    table = np.loadtxt(file, delimiter=",", skiprows=1, ndmin=2, encoding="utf-8")
    return table[:, 2:].reshape(len(table), -1, 3)


class TogetherTest(CliTest):
    def split_handshake(self):
        self.cli("convert", "handshake#1", "-o", "a.bvh")
        self.cli("convert", "handshake#2", "-o", "b.bvh")

    def copied_pair(self, second, *words, first="a.bvh"):
        """The joints of both, in centimetres, on the body that performed."""
        self.cli("retarget", first, "average", "-o", "1.csv", *COPY, "--with", second, "average", "2.csv", *words)
        return joints_in("1.csv"), joints_in("2.csv")

    def test_the_report_measures_holds_and_every_performer(self):
        self.cli("retarget", "handshake", "tall", "-o", "a.glb", "--with", "handshake", "short", "b.glb",
                 "--method", "rotations", "--report", "r.json")
        report = json.loads(Path("r.json").read_text())
        (other,) = report["other_performers"]
        for one in (report, other):
            self.assertGreater(one["hold_error"]["after"]["faulty_frames"], 0)
            self.assertEqual(one["other_overlap"]["after"]["measured_frames"], one["frames"])
        self.assertEqual(report["other_overlap"]["after"]["worst"], other["other_overlap"]["after"]["worst"])

    def test_order_and_threads_change_no_byte(self):
        self.split_handshake()
        self.cli("retarget", "a.bvh", "tall", "-o", "tall1.bvh", "--with", "b.bvh", "short", "short1.bvh",
                 "--threads", 1)
        self.cli("retarget", "b.bvh", "short", "-o", "short2.bvh", "--with", "a.bvh", "tall", "tall2.bvh",
                 "--threads", 4)
        self.assert_same_bytes("tall1.bvh", "tall2.bvh")
        self.assert_same_bytes("short1.bvh", "short2.bvh")

    def test_other_rates_units_and_axes_are_one_world(self):
        self.split_handshake()
        first, second = self.copied_pair("b.bvh")
        self.cli("convert", "b.bvh", "-o", "other.bvh", "--fps", 60, "--units", "m", "--up", "z")
        fine_first, fine_second = self.copied_pair("other.bvh")
        self.assertEqual(len(fine_first), 2 * len(first) - 1)
        np.testing.assert_allclose(fine_first[::2], first, atol=0.1)
        np.testing.assert_allclose(fine_second[::2], second, atol=0.1)

    def test_people_of_unlike_size_share_an_unusual_unit(self):
        for name, body in (("a.bvh", "tall"), ("b.bvh", "average")):
            self.cli("retarget", "walk", body, "-o", name, "--units", 0.0057, *COPY)
        notes = self.cli("retarget", "a.bvh", "average", "-o", "1.bvh", "--with", "b.bvh", "average", "2.bvh", *COPY)
        self.assertRegex(notes.stderr, r"b\.bvh: units: .* as for the other performers")

    def test_offsets_in_time_and_place(self):
        self.split_handshake()
        first, second = self.copied_pair("b.bvh")
        held, moved = self.copied_pair("b.bvh", "--time-offset", 0.5, "--place-offset", "2,0,-1,180")
        self.assertEqual(len(moved), len(second) + 15)
        np.testing.assert_allclose(held[:len(first)], first, atol=0.01)
        np.testing.assert_allclose(held[-1], first[-1], atol=0.01)
        np.testing.assert_allclose(moved[15:], second * [-1, 1, -1] + [200, 0, -100], atol=0.5)
        np.testing.assert_allclose(moved[0], moved[15], atol=0.01)
        _, early = self.copied_pair("b.bvh", "--time-offset", -1)
        np.testing.assert_allclose(early[:-30], second[30:], atol=0.01)

    def test_a_file_of_two_people_is_split(self):
        self.split_handshake()
        first, second = self.copied_pair("b.bvh")
        self.cli("convert", "handshake", "-o", "both.bvh")
        self.assertEqual(Path("both.bvh").read_text("utf-8").count("ROOT"), 2)
        for names in (("both.bvh", "both.bvh"), ("both.bvh#1", "both.bvh#2")):
            np.testing.assert_allclose(self.copied_pair(names[1], first=names[0]), (first, second), atol=0.01)
        alone = self.cli("retarget", "both.bvh", "average", "-o", "1.csv", *COPY)
        self.assertIn("it holds 2 people, and only the first is used", alone.stderr)
        self.refused(1, "there is no person 3 in it: it holds 2", "retarget", "both.bvh#3", "tall", "-o", "x.bvh")

    def test_the_same_output_holds_all_in_one_scene(self):
        first, second = self.copied_pair("handshake#2", first="handshake#1")
        for scene in ("both.glb", "both.fbx"):
            self.cli("retarget", "handshake", "average", "-o", scene, "--with", "handshake", "average", scene, *COPY)
            np.testing.assert_allclose(self.copied_pair(scene, first=scene), (first, second), atol=0.1)
        self.cli("retarget", "carry", "tall", "-o", "all.usda", "--prop", "box", "box", "all.usda", *COPY)
        self.assertEqual(Path("all.usda").read_text("utf-8").count("def Skeleton "), 2)

    def test_a_track_and_a_mesh_are_read_in_the_space_of_the_takes(self):
        Path("box.obj").write_text(CUBE)
        self.cli("retarget", "carry", "tall", "-o", "x.bvh", "--prop", "box", "box", "wanted.csv", *COPY)
        self.cli("convert", "carry", "-o", "carry.bvh", "--up", "z", "--units", "m")
        self.cli("convert", "box", "-o", "box.bvh", "--up", "z", "--units", "m")
        done = self.cli("retarget", "carry.bvh", "tall", "-o", "x.bvh", "--prop", "box.bvh", "box.obj", "got.csv",
                        *COPY)
        self.assertIn("mesh: 0.38 m long", done.stderr)
        np.testing.assert_allclose(joints_in("got.csv"), joints_in("wanted.csv"), atol=0.5)

    def test_edits_of_time_reach_all_and_those_that_part_are_refused(self):
        words = ("retarget", "carry", "tall", "-o", "1.csv", "--prop", "box", "box", "2.csv", *COPY)
        self.cli(*words, "--trim", "10:40", "--source-edit", "fps=15")
        self.assertEqual([len(joints_in(name)) for name in ("1.csv", "2.csv")], [30, 30])
        self.refused(1, 'the edit "mirror" works on one figure', *words, "--mirror")
        self.refused(1, "away from its scene", *words, "--scene", "staircase", "--source-edit", "centre")

    def test_placement_moves_all_figures_as_one(self):
        words = ("retarget", "carry", "tall", "-o", "1.csv", "--with", "handshake#2", "short", "2.csv",
                 "--prop", "box", "box", "3.csv", "--trim", "30:120", *COPY)

        def figures(*edits):
            self.cli(*words, *edits)
            joints = np.concatenate([joints_in(f"{i}.csv") for i in (1, 2, 3)], 1)
            return joints, np.linalg.norm(joints[:, :, None] - joints[:, None], axis=-1)

        plain, distances = figures()
        self.assertGreater(np.ptp(plain[:, 0, 2]), 30)
        placed, placed_distances = figures("--in-place", "--centre", "--face-z", "--on-floor")
        np.testing.assert_allclose(placed[:, 0, ::2], 0, atol=0.01)
        np.testing.assert_allclose(placed_distances, distances, atol=0.01)
        np.testing.assert_allclose(figures("--source-edit", "centre")[0][:, -1, 1], plain[:, -1, 1], atol=0.01)

    def assert_closed(self, *files):
        """The last frame of each is its first, moved by one travel that all share."""
        seams = np.concatenate([joints_in(file)[-1] - joints_in(file)[0] for file in files])
        np.testing.assert_allclose(seams, np.broadcast_to(seams[0] * [1, 0, 1], seams.shape), atol=0.5)

    def test_a_closed_loop_stays_closed_with_a_prop_a_partner_or_a_scene(self):
        self.cli("retarget", "carry", "short", "-o", "1.csv", "--prop", "box", "box", "2.csv")
        self.assert_closed("1.csv", "2.csv")
        self.cli("convert", "walk", "-o", "cycle.glb", "--loop")
        self.cli("retarget", "cycle.glb", "short", "-o", "1.csv", "--with", "cycle.glb", "tall", "2.csv",
                 "--place-offset", "0.8,0,0")
        self.assert_closed("1.csv", "2.csv")
        Path("room.obj").write_text("v -9 0 -9\nv -9 0 9\nv 9 0 9\nv 9 0 -9\nf 1 2 3 4\n")
        self.cli("retarget", "cycle.glb", "heavy", "-o", "1.csv", "--scene", "room.obj", "--mesh-units", "m")
        self.assert_closed("1.csv")

    def test_the_loop_edit_gives_all_figures_one_cycle(self):
        for edits in (("--loop",), ("--source-edit", "loop"), ("--loop", "--in-place")):
            self.cli("retarget", "walk", "short", "-o", "1.glb", "--with", "walk", "tall", "2.glb",
                     "--place-offset", "0.8,0,0", "--time-offset", -0.2, "--source-edit", "trim=0:90", *edits)
            for name in ("1", "2"):
                self.cli("convert", f"{name}.glb", "-o", f"{name}.csv")
            self.assertLess(len(joints_in("1.csv")), 90)
            self.assertEqual(len(joints_in("1.csv")), len(joints_in("2.csv")))
            self.assert_closed("1.csv", "2.csv")

    def test_travel_on_a_root_bone_stays_on_it_in_company(self):
        for number, body in ((1, "tall"), (2, "short")):
            self.cli("convert", f"handshake#{number}", "-o", f"take{number}.bvh", "--travel-to-root")
            self.cli("retarget", "walk", body, "-o", f"{body}.glb", "--travel-to-root", *COPY)
        self.cli("retarget", "take1.bvh", "tall.glb", "-o", "1.csv", "--with", "take2.bvh", "short.glb", "2.csv")
        for name in ("1.csv", "2.csv"):
            root, hips = joints_in(name)[:, 0], joints_in(name)[:, 1]
            self.assertGreater(np.ptp(root, axis=0).max(), 30)
            np.testing.assert_allclose(root[:, 1], 0, atol=0.01)
            self.assertLess(np.linalg.norm((root - hips)[:, ::2], axis=1).max(), 6)

    def test_half_a_body_shakes_hands(self):
        legs = "+".join(side + part for side in ("left", "right") for part in ("UpperLeg", "LowerLeg", "Foot", "Toes"))
        self.cli("retarget", "walk", "short", "-o", "half.bvh", "--remove-joints", legs, *COPY)

        def gap(*words):
            self.cli("retarget", "handshake", "tall", "-o", "1.csv", "--with", "handshake", "half.bvh", "2.csv", *words)
            hands = [np.array([[float(row[key]) for key in row if key.lower().startswith("rightmiddleproximal")]
                               for row in rows_of(name)]) for name in ("1.csv", "2.csv")]
            return np.linalg.norm(hands[0] - hands[1], axis=1)[95:125].max()

        self.assertGreater(gap(*COPY), 25)
        self.assertLess(gap(), 12)

    def test_a_saved_project_gives_the_same_bytes(self):
        self.split_handshake()
        self.cli("retarget", "a.bvh", "tall", "-o", "1.bvh", "--with", "b.bvh", "short", "2.bvh", "--time-offset", 0.1,
                 "--prop", "box", "box", "3.bvh", "--place-offset", "3,0,0", "--save-project", "p.understudy")
        for name in ("1.bvh", "2.bvh", "3.bvh"):
            Path(name).rename("old" + name)
        self.cli("run", "p.understudy")
        for name in ("1.bvh", "2.bvh", "3.bvh"):
            self.assert_same_bytes(name, "old" + name)
        project = json.loads(Path("p.understudy").read_text("utf-8"))
        project["clips"][0]["performers"][1]["character"] = 0
        Path("p.understudy").write_text(json.dumps(project), "utf-8")
        self.refused(1, r"performers\[0\] should be of a take and a character that no other", "run", "p.understudy")

    def test_bad_requests_write_nothing(self):
        self.split_handshake()
        start = ("retarget", "a.bvh", "tall", "-o", "out.bvh")
        self.refused(2, "2 figures are to go into this file", *start, "--with", "b.bvh", "short", "./out.bvh")
        self.refused(1, "b.bvh", *start, "--with", "b.bvh", "short", "b.bvh")
        self.refused(1, "absent.bvh", *start, "--with", "absent.bvh", "short", "2.bvh")
        self.refused(1, "absent.obj", *start, "--scene", "absent.obj")
        self.refused(1, "not the track of one rigid object", *start, "--prop", "b.bvh", "box", "2.bvh")
        self.refused(1, "holds no motion", *start, "--with", "short", "b.bvh", "2.bvh")
        self.refused(2, "--with", *start, "--with", "b.bvh", "short")
        self.refused(2, "X,Y,Z", *start, "--place-offset", "1,2")
        self.refused(2, "after the prop or scene", *start, "--mesh-up", "z")
        self.refused(2, "about one clip", "retarget", "a.bvh", "b.bvh", "tall", "-o", "out.glb", "--scene", "staircase")
        self.assertEqual(sorted(path.name for path in Path().iterdir()), ["a.bvh", "b.bvh"])


if __name__ == "__main__":
    unittest.main()
