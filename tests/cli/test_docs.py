"""The commands in the manual's pages run as they are written."""

import os
import re
import shutil
import subprocess
import sys
import unittest

from harness import CLI, ROOT, CliTest


class DocsTest(CliTest):
    def run_page(self, page):
        blocks = re.findall(r"^```sh\n(.*?)^```", (ROOT / "docs" / page).read_text("utf-8"), re.MULTILINE | re.DOTALL)
        self.assertTrue(blocks)
        path = os.pathsep.join([os.path.dirname(CLI), os.path.dirname(sys.executable), os.environ["PATH"]])
        slurm = {"SLURM_CPUS_PER_TASK": "4", "SLURM_ARRAY_TASK_ID": "1", "SLURM_ARRAY_TASK_COUNT": "32"}
        done = subprocess.run(["sh", "-ec", "".join(blocks)], env={**os.environ, **slurm, "PATH": path},
                              capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stderr)

    def test_command_line(self):
        self.run_page("reference/command-line.md")

    def test_shot(self):
        self.run_page("guides/shot.md")

    def test_hands(self):
        self.run_page("guides/hands.md")

    def test_things(self):
        self.run_page("guides/things.md")

    def test_projects(self):
        self.run_page("reference/projects.md")

    def test_sets(self):
        self.run_page("guides/sets.md")

    def test_fbx(self):
        self.run_page("reference/fbx.md")

    def test_vrm(self):
        self.run_page("reference/vrm.md")

    def test_sources(self):
        self.run_page("guides/sources.md")

    def test_paths(self):
        self.run_page("guides/paths.md")

    def test_together(self):
        self.run_page("guides/together.md")

    def test_takes(self):
        self.run_page("guides/takes.md")

    def test_robots(self):
        shutil.copytree(ROOT / "tests/fixtures/robots", ".", dirs_exist_ok=True)
        self.run_page("guides/robots.md")

    def test_numpy(self):
        self.run_page("reference/numpy.md")

    @unittest.skipUnless(shutil.which("parallel"), "needs GNU parallel")
    def test_batch(self):
        self.run_page("guides/batch.md")


if __name__ == "__main__":
    unittest.main()
