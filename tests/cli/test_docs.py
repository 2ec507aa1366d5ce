"""The manual's commands run as they are written, its links resolve, and the flags that it shows exist."""

import os
import re
import shutil
import subprocess
import sys
import unittest

from harness import CLI, ROOT, CliTest

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
FENCED = re.compile(r"^```.*?\n(.*?)^```", re.MULTILINE | re.DOTALL)
FLAG = re.compile(r"(?<![\w-])--[a-z0-9]+(?:-[a-z0-9]+)*(?![\w-])")


def prose_of(page):
    return FENCED.sub("", page.read_text("utf-8"))


def links_of(page):
    """The file and the anchor of each link, other than those to the web."""
    links = (link.partition("#") for link in re.findall(r"\]\(([^)\s]+)\)", prose_of(page)) if "://" not in link)
    return [((page.parent / file).resolve() if file else page, anchor) for file, _, anchor in links]


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def code_of(page):
    """Each line of the page's blocks of code, and each piece of code in its prose."""
    blocks = "".join(FENCED.findall(page.read_text("utf-8"))).replace("\\\n", " ")
    return blocks.splitlines() + re.findall(r"`([^`]+)`", prose_of(page))


class DocsTest(CliTest):
    def run_page(self, page):
        blocks = re.findall(r"^```sh\n(.*?)^```", (ROOT / "docs" / page).read_text("utf-8"), re.MULTILINE | re.DOTALL)
        self.assertTrue(blocks)
        path = os.pathsep.join([os.path.dirname(CLI), os.path.dirname(sys.executable), os.environ["PATH"]])
        slurm = {"SLURM_CPUS_PER_TASK": "4", "SLURM_ARRAY_TASK_ID": "1", "SLURM_ARRAY_TASK_COUNT": "32"}
        done = subprocess.run(["sh", "-ec", "".join(blocks)], env={**os.environ, **slurm, "PATH": path},
                              capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stderr)

    def test_links_resolve(self):
        for page in PAGES:
            for file, anchor in links_of(page):
                with self.subTest(page=page.name, file=file.name, anchor=anchor):
                    self.assertTrue(file.exists())
                    if anchor:
                        self.assertIn(anchor, anchors_of(file))

    def test_the_readme_lists_every_page(self):
        listed = {file for file, _ in links_of(ROOT / "README.md")}
        self.assertEqual(set(ROOT.glob("docs/**/*.md")) - listed, set())

    def test_flags_exist(self):
        commands = re.findall(r"^  ([a-z]+)  ", self.cli("--help").stdout, re.MULTILINE)
        helps = [self.cli(command, "--help").stdout for command in commands]
        helps.append((ROOT / "packaging/understudy.1").read_text("utf-8").replace("\\-", "-").replace("\\fB", " "))
        known = set(FLAG.findall(" ".join(helps)))
        ours = re.compile(rf"^(--|understudy |({'|'.join(commands)}) )|understudy-cli ")
        shown = {(page.name, flag) for page in PAGES for code in code_of(page) if ours.search(code)
                 for flag in FLAG.findall(code)}
        self.assertTrue(shown)
        self.assertEqual({(page, flag) for page, flag in shown if flag not in known}, set())

    def test_first_job(self):
        self.run_page("first-job.md")

    def test_mapping(self):
        self.run_page("guides/mapping.md")

    def test_editing(self):
        self.run_page("reference/editing.md")

    def test_command_line(self):
        self.run_page("reference/command-line.md")

    def test_shot(self):
        self.run_page("guides/shot.md")

    def test_hands(self):
        self.run_page("guides/hands.md")

    def test_projects(self):
        self.run_page("reference/projects.md")

    def test_sets(self):
        self.run_page("guides/sets.md")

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
