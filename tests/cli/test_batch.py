"""Batches: trees, reports, resuming, kills and shards."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
import unittest
from pathlib import Path

from harness import CLI, FIXTURES, CliTest, rows_of

SKELETONS = ((), ("--up", "z", "--units", "mm"), ("--rename", "unreal", "--order", "XYZ"),
             ("--travel-to-root", "--units", "in"), ("--remove-joints", "leftToes+rightToes+upperChest"))


def results_in(folder):
    """The bytes of each file that is neither hidden nor a report."""
    names = (path.relative_to(folder) for path in Path(folder).rglob("*") if path.is_file())
    return {name.as_posix(): (folder / name).read_bytes() for name in names
            if name.parts[0] != ".understudy" and not name.name.startswith("report")}


def put(file, data):
    Path(file).parent.mkdir(parents=True, exist_ok=True)
    Path(file).write_bytes(data)


def broken(take, kind):
    head, rows = take.split(b"Frame Time:")
    return (b"", bytes(range(256)), head[:len(head) // 2], head + b"Frame Time: -1" + rows[rows.index(b"\n"):],
            head + b"Frame Time:" + rows.replace(b"\n", b"\nnan ", 2))[kind % 5]


class BatchTest(CliTest):
    def take(self, *words):
        self.cli("convert", "walk", "-o", "seed.bvh", "--trim", "0:12", "--precision", "3", *words)
        return Path("seed.bvh").read_bytes()

    def dataset(self, count, broken_every):
        takes = [self.take(*words) for words in SKELETONS]
        for i in range(count):
            take = takes[i % len(takes)]
            put(f"takes/subject {i % 7}/{i:04}.bvh", take if i % broken_every else broken(take, i // broken_every))

    def statuses(self, *words, status=0):
        self.cli("batch", "takes", "-o", "out", *words, status=status)
        return {Path(row["input"]).name: row["status"] for row in rows_of("out/report.csv")}

    def test_mirrors_the_tree_and_matches_single_runs(self):
        take = self.take()
        for name in ("takes/a.bvh", "takes/deep/er/b.BVH", "takes/.hidden/c.bvh", "takes/._a.bvh", "takes/notes.txt"):
            put(name, take)
        self.cli("convert", "takes/a.bvh", "-o", "takes/a.glb")
        os.symlink("..", "takes/deep/loop")
        for ending in ("bvh", "glb", "usda", "npz", "csv"):
            self.cli("batch", "takes", "takes/a.bvh", "--target", "short", "-o", ending, "--format", ending, "--mirror")
            images = {name for name in results_in(ending) if name.endswith(".png")}
            self.assertEqual(len(images), 2 if ending == "usda" else 0)  # USD has its textures beside it.
            self.assertEqual(set(results_in(ending)) - images,
                             {f"a.{ending}", f"a.glb.{ending}", f"deep/er/b.{ending}"})
            self.cli("retarget", "takes/a.bvh", "short", "-o", f"a.{ending}", "--mirror")
            self.assert_same_bytes(f"a.{ending}", f"{ending}/a.{ending}")

    def test_an_fbx_keeps_the_characters_own_animations(self):
        put("takes/a.bvh", self.take())
        self.cli("retarget", "walk", "short", "-o", "hero.glb", "--name", "stroll")
        self.cli("batch", "takes", "--target", "hero.glb", "-o", "out", "--format", "fbx")
        self.assertIn("stroll, a", self.cli("info", "out/a.fbx").stdout)

    def test_files_of_one_name_stay_apart(self):
        put("takes/one/a.bvh", self.take())
        put("takes/two/a.bvh", self.take("--mirror"))
        self.cli("batch", "takes/one/a.bvh", "takes/two/a.bvh", "-o", "out")
        self.assertEqual(set(results_in("out")), {"one/a.bvh", "two/a.bvh"})

    def test_results_of_nested_stems_stay_apart(self):
        put("takes/a.bvh", self.take())
        put("takes/a.glb.bvh", self.take("--mirror"))
        self.cli("convert", "seed.bvh", "-o", "takes/a.glb", "--reverse")
        for ending in ("bvh", "glb"):
            self.assertIn("3 done", self.cli("batch", "takes", "-o", ending, "--format", ending).stdout)
            self.assertEqual(len(set(results_in(ending).values())), 3)

    @unittest.skipUnless(sys.platform == "linux", "only Linux locks the folder")
    def test_a_second_batch_in_one_folder_is_refused(self):
        self.dataset(200, 1000)
        os.remove("takes/subject 0/0000.bvh")
        job = ("batch", "takes", "--target", "short", "-o", "out")
        with subprocess.Popen([CLI, *job, "-q"], stdout=subprocess.DEVNULL) as first:
            while first.poll() is None and not list(Path("out").glob("subject*/*")):
                time.sleep(0.002)
            first.send_signal(signal.SIGSTOP)
            try:
                self.refused(1, "another batch", *job)
            finally:
                first.send_signal(signal.SIGCONT)
        self.assertEqual((first.returncode, len(results_in("out"))), (0, 199))
        self.assertIn("199 up to date", self.cli(*job).stdout)

    def test_does_only_what_is_missing_or_out_of_date(self):
        for name in "abcd":
            put(f"takes/{name}.bvh", self.take())
        put("target.bvh", self.take("--scale", "2"))
        job = ("--target", "target.bvh")
        self.assertEqual(set(self.statuses(*job).values()), {"done"})
        put("takes/a.bvh", self.take("--mirror"))
        os.remove("out/b.bvh")
        put("out/c.bvh", b"damaged")
        self.assertEqual(self.statuses(*job),
                         {"a.bvh": "done", "b.bvh": "done", "c.bvh": "done", "d.bvh": "up-to-date"})
        self.assertEqual(set(self.statuses(*job, "--jobs", "1").values()), {"up-to-date"})
        self.assertEqual(set(self.statuses(*job, "--force").values()), {"done"})
        put("target.bvh", self.take("--scale", "3"))
        self.assertEqual(set(self.statuses(*job).values()), {"done"})
        self.assertEqual(set(self.statuses(*job, "--reverse").values()), {"done"})

    def test_report_puts_the_worst_first(self):
        put("takes/a.bvh", self.take())
        self.cli("convert", "touches", "-o", "takes/b.bvh")
        put("takes/z.bvh", (FIXTURES / "awkward_names.bvh").read_bytes())
        for expected in ("done", "up-to-date"):
            self.statuses("--target", "heavy", "--limbs", "legs", status=1)
            failed, worse, better = rows_of("out/report.csv")
            self.assertEqual([failed["status"], worse["status"]], ["failed", expected])
            self.assertRegex(failed["cause"], "z.bvh.*leftUpperArm")
            self.assertGreater(float(worse["fault_share"]), float(better["fault_share"]))
            self.assertGreater(float(worse["penetration_worst"]), 0.02)

    def test_figures_are_those_of_a_single_report(self):
        put("takes/a.bvh", self.take())
        self.cli("convert", "touches", "-o", "takes/b.bvh")
        job = ("--limbs", "legs")
        self.statuses("--target", "heavy", *job)
        for row in rows_of("out/report.csv"):
            self.cli("retarget", row["input"], "heavy", "-o", "one.bvh", "--report", "one.json", *job)
            report = json.loads(Path("one.json").read_text())
            for measure in ("penetration", "contact_error", "foot_skate", "posture", "snap"):
                self.assertAlmostEqual(float(row[f"{measure}_worst"]), report[measure]["after"]["worst"], delta=1e-3)

    def test_damaged_character_file_stops_nothing(self):
        put("takes/a.bvh", self.take())
        self.cli("convert", "walk", "-o", "takes/b.glb", "--trim", "0:5")
        put("takes/c.glb", Path("takes/b.glb").read_bytes()[:5000])
        self.assertEqual(self.statuses(status=1), {"a.bvh": "done", "b.glb": "done", "c.glb": "failed"})

    def test_report_holds_no_formula(self):
        put('=1+1,"x".bvh', self.take())
        self.cli("batch", '=1+1,"x".bvh', "-o", "out")
        self.assertEqual(rows_of("out/report.csv")[0]["input"], '\'=1+1,"x".bvh')

    def test_project_is_a_recipe(self):
        put("takes/a.bvh", self.take())
        self.cli("retarget", "touches", "heavy", "-o", "x.npz", "--fps", "60", "--save-project", "r.understudy")
        self.cli("batch", "takes", "-o", "out", "--reverse", "--project", "r.understudy")
        self.cli("retarget", "takes/a.bvh", "heavy", "-o", "a.npz", "--fps", "60", "--reverse")
        self.assert_same_bytes("out/a.npz", "a.npz")

    def test_inputs_are_safe(self):
        put("takes/a.bvh", self.take())
        self.refused(1, "among the inputs", "batch", "takes", "-o", "takes")
        self.refused(1, "among the inputs", "batch", "takes", "-o", "out", "--report", "takes/a.bvh")
        self.cli("batch", "takes/a.bvh", "-o", "takes", "--mirror", status=1)
        self.assert_same_bytes("takes/a.bvh", "seed.bvh")
        for _ in range(2):
            self.cli("batch", "takes", "-o", "takes/out")
        self.assertEqual(set(results_in("takes/out")), {"a.bvh"})
        self.refused(2, "I/N", "batch", "takes", "-o", "out", "--shard", "0/4")
        self.refused(1, "nowhere.glb", "batch", "takes", "-o", "out", "--target", "nowhere.glb")

    def test_a_thousand_takes_survive_kills(self):
        self.dataset(1000, 50)
        job = ("batch", "takes", "--target", "short", "-o")
        self.cli(*job, "whole", status=1)
        whole = results_in("whole")
        self.assertEqual(len(whole), 980)
        for enough in (1, 150, 400):
            with subprocess.Popen([CLI, *job, "killed"], stderr=subprocess.DEVNULL) as process:
                while process.poll() is None and len(list(Path("killed").glob("subject*/*"))) < enough:
                    time.sleep(0.02)
                process.kill()
            self.assertTrue(results_in("killed").items() <= whole.items())
        self.cli(*job, "killed", status=1)
        self.assertTrue(results_in("killed") == whole)
        self.assertFalse(list(Path("killed").rglob("*.tmp")))
        for folder in ("whole", "killed"):
            rows = rows_of(f"{folder}/report.csv")
            self.assertEqual([row["status"] == "failed" for row in rows], [True] * 20 + [False] * 980)
            self.assertTrue(all(row["cause"].startswith(row["input"] + ":") for row in rows[:20]))
        self.assertGreater(sum(row["status"] == "up-to-date" for row in rows), 300)

    @unittest.skipUnless(shutil.which("parallel"), "needs GNU parallel")
    def test_shards_together_equal_one_run(self):
        self.dataset(60, 30)
        job = ("batch", "takes", "--target", "short", "--jobs", "1", "-o")
        self.cli(*job, "whole", status=1)
        subprocess.run(["parallel", "--quote", CLI, *job, "parts", "--shard", "{}/4", ":::", *"1234"],
                       capture_output=True)
        self.assertTrue(results_in("parts") == results_in("whole"))
        reports = [rows_of(f"parts/report-{i}-of-4.csv") for i in "1234"]
        self.assertGreater(min(map(len, reports)), 5)
        self.assertCountEqual([{**row, "output": ""} for report in reports for row in report],
                              [{**row, "output": ""} for row in rows_of("whole/report.csv")])


if __name__ == "__main__":
    unittest.main()
