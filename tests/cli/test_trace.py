"""trace, on rendered videos whose true path is known."""

import re
import shutil
import subprocess
import tempfile
import unittest
from dataclasses import replace
from pathlib import Path

import numpy as np

from filming import Shot, film, path_error, read_polyline
from harness import CLI, CliTest

MODULE = Path(CLI).parents[1] / "lib/understudy/understudy-vision.so"
CARD = Shot(frames=48, width=1280, height=720)
SMALL = Shot(frames=48)
BOARD = Shot(seed=2, frames=40, board=(7, 5), fov=72, distance=0.6)
BAR = 0.02


def ffmpeg(*words):
    subprocess.run(["ffmpeg", "-v", "error", "-y", *map(str, words)], check=True)


def track_of(file):
    """Positions in metres and rotation matrices, of a BVH with one joint."""
    lines = Path(file).read_text("utf-8").splitlines()
    channels = next(line.split()[2:] for line in lines if "CHANNELS" in line)
    rows = np.loadtxt(lines[lines.index("MOTION") + 3:])
    rotations = np.tile(np.eye(3), (len(rows), 1, 1))
    for name, angles in zip(channels[3:], np.radians(rows[:, 3:].T)):
        a, b = {"X": (1, 2), "Y": (2, 0), "Z": (0, 1)}[name[0]]
        turns = np.tile(np.eye(3), (len(rows), 1, 1))
        turns[:, a, a] = turns[:, b, b] = np.cos(angles)
        turns[:, b, a], turns[:, a, b] = np.sin(angles), -np.sin(angles)
        rotations = rotations @ turns
    return rows[:, :3] / 100, rotations


class WithoutModuleTest(CliTest):
    def test_says_why_it_is_unavailable(self):
        Path("bin").mkdir()
        Path("video.mp4").write_text("any")
        done = subprocess.run([shutil.copy(CLI, "bin"), "trace", "video.mp4", "-o", "a.obj"], capture_output=True,
                              text=True)
        self.assertEqual(done.returncode, 1)
        self.assertRegex(done.stderr, "tracing is unavailable, as .*OpenCV")

    @unittest.skipUnless(shutil.which("ldd"), "needs ldd")
    def test_the_program_does_not_link_opencv(self):
        self.assertNotIn("opencv", subprocess.check_output(["ldd", CLI], text=True))

    def test_bad_usage(self):
        for message, *words in (("hexadecimal", "--colour", "green"), ("X,Y", "--point", "5"),
                                ("such as 9x6", "--board", "9"), ("marker-size", "--marker-size", "0"),
                                ("both a card and a chessboard", "--board", "9x6", "--colour", "00ff00")):
            self.refused(2, message, "trace", "video.mp4", "-o", "a.obj", *words)
        self.refused(2, r"\.obj.*\.bvh", "trace", "video.mp4", "-o", "a.glb")
        self.refused(2, "is no camera", "trace", "camera:x", "-o", "a.obj")


@unittest.skipUnless(MODULE.exists() and shutil.which("ffmpeg"), "needs a build with OpenCV, and ffmpeg")
class TraceTest(CliTest):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.mkdtemp()
        cls.addClassCleanup(shutil.rmtree, folder)
        cls.card = film(CARD, Path(folder) / "card.mp4")

    def trace(self, shot, *words, video=None, bar=BAR):
        """Holds the path to the bar, and gives what was printed."""
        size = shot.square if shot.board else max(shot.card)
        said = self.cli("trace", video or film(shot, "video.mkv"), "-o", "path.obj", "--marker-size", size, *words)
        self.assertLess(path_error(read_polyline("path.obj"), shot.path()), bar, said.stderr)
        return said.stderr

    def assert_track(self, shot, video):
        self.cli("trace", video, "-o", "track.bvh", "--marker-size", shot.square if shot.board else max(shot.card))
        positions, rotations = track_of("track.bvh")
        self.assertLess(path_error(positions, shot.path()), BAR)
        truth = np.array([shot.pose(frame)[0] for frame in range(shot.frames)])
        degrees = np.degrees(np.arccos(np.clip(((rotations * truth).sum(axis=(1, 2)) - 1) / 2, -1, 1)))
        self.assertLess(degrees.max(), 5)

    def test_a_card_with_nothing_given(self):
        said = self.trace(CARD, video=self.card)
        self.assertNotIn("warning", said)
        self.assertAlmostEqual(float(re.findall(r"field of view: ([\d.]+)", said)[0]), CARD.fov, delta=2)
        self.assert_track(CARD, self.card)

    def test_a_chessboard_with_nothing_given(self):
        self.assertIn("7x5 inner corners", self.trace(BOARD))
        self.assert_track(BOARD, "video.mkv")
        self.trace(BOARD, "--board", "5x7", video="video.mkv")
        self.refused(1, "no whole chessboard of 9x6", "trace", "video.mkv", "-o", "a.obj", "--board", "9x6")

    def test_a_chessboard_that_is_partly_out_of_the_picture(self):
        self.trace(replace(BOARD, seed=11, board=(9, 6), reach=0.3, distance=0.62, fov=50, frames=62, period=4))

    def test_an_oblong_card(self):
        said = self.trace(replace(CARD, seed=3, card=(0.127, 0.076), colour=(235, 215, 70), fov=48, distance=0.9))
        self.assertAlmostEqual(float(re.findall(r"([\d.]+) m high", said)[0]), 0.076, delta=0.001)

    def test_lost_frames_are_bridged_and_a_poster_of_its_colour_is_not_followed(self):
        shot = replace(CARD, seed=5, hidden=(25, 26, 27, 28), colour=CARD.posters[0], fov=75, distance=0.6)
        self.assertIn("lost in 4 of 48 frames, which are bridged: 25-28", self.trace(shot))

    def test_a_smudge_of_its_colour_is_not_taken_for_a_card_that_is_hidden(self):
        shot = replace(SMALL, hidden=tuple(range(20, 30)))
        smudge = "color=0x2da550:r=30:s=30x30,pad=60:60:15:15:gray,gblur=4"
        ffmpeg("-i", film(shot, "hidden.mkv"), "-f", "lavfi", "-i", smudge, "-filter_complex",
               "overlay=240:180:shortest=1:enable='between(t,0.66,0.98)'", "-preset", "ultrafast", "smudge.mkv")
        self.assertIn("bridged: 20-29", self.cli("trace", "smudge.mkv", "-o", "path.obj").stderr)

    def test_a_card_by_the_border_is_followed_and_a_pen_is_not(self):
        layers = ("color=gray:r=30:s=640x360:d=0.5[wall];color=0x2da550:s=200x200[card];color=red:s=20x240[pen];"
                  "[wall][card]overlay=20+4*n:10:shortest=1[both];[both][pen]overlay=330+18*n:60:shortest=1")
        ffmpeg("-filter_complex", layers, "border.mkv")
        said = self.cli("trace", "border.mkv", "-o", "path.obj", "--fov", 60).stderr
        self.assertIn("0.1 m wide and 0.1 m high", said)
        self.assertNotIn("warning", said)

    def test_a_card_that_is_too_small_gets_a_warning(self):
        video = film(replace(SMALL, distance=2.6, posters=()), "far.mkv")
        self.assertRegex(self.cli("trace", video, "-o", "path.obj").stderr, "warning: .*too small, blurred or ragged")

    def test_a_card_that_never_tilts_shows_no_field_of_view(self):
        shot = replace(CARD, seed=4, tilt=0, frames=30)
        self.assertRegex(self.trace(shot, bar=0.2), "warning: .*65 degrees is assumed.*--fov")
        self.assertNotIn("field of view", self.trace(shot, "--fov", shot.fov, video="video.mkv"))

    def test_a_colour_or_a_point_chooses_the_card(self):
        x, y = CARD.pixel(CARD.pose(20)[1]).astype(int)
        self.trace(CARD, "--point", f"{x},{y},20", video=self.card)
        self.cli("trace", self.card, "-o", "poster.obj", "--colour", "#%02x%02x%02x" % CARD.posters[1], "--fov", 56)
        self.assertLess(np.ptp(read_polyline("poster.obj"), axis=0).max(), 0.03)
        self.refused(1, "outside its pictures of 1280x720", "trace", self.card, "-o", "a.obj", "--point", "1280,5")
        self.refused(1, "only 48 frames", "trace", self.card, "-o", "a.obj", "--point", "5,5,48")
        self.refused(1, "no card of colour #ff00ff", "trace", self.card, "-o", "a.obj", "--colour", "ff00ff")

    def test_a_folder_of_pictures_is_in_the_order_of_its_numbers(self):
        Path("pictures").mkdir()
        ffmpeg("-i", self.card, "-q:v", 2, "pictures/%d.jpg")
        Path("pictures/notes.txt").write_text("no picture")
        self.assertIn("30 frames a second", self.trace(CARD, video="pictures"))
        ffmpeg("-i", self.card, "-vf", r"select=eq(n\,9)", "-frames:v", 1, "-s", "961x541", "-q:v", 2,
               "pictures/10.jpg")
        self.trace(CARD, video="pictures")
        ffmpeg("-i", self.card, "-frames:v", 1, "-s", "320x240", "pictures/49.jpg")
        self.refused(1, "frame 48 is 320x240", "trace", "pictures", "-o", "a.obj")

    def test_a_phone_held_sideways(self):
        ffmpeg("-i", self.card, "-vf", "transpose=clock", "-crf", 14, "-preset", "ultrafast", "sideways.mp4")
        if b"-display_rotation" in subprocess.run(["ffmpeg", "-h", "full"], capture_output=True, check=True).stdout:
            ffmpeg("-display_rotation", 90, "-i", "sideways.mp4", "-c", "copy", "phone.mp4")
        else:
            ffmpeg("-i", "sideways.mp4", "-c", "copy", "-metadata:s:v", "rotate=90", "phone.mp4")
        self.trace(CARD, video="phone.mp4")

    def test_oblong_pixels_and_dropped_frames(self):
        ffmpeg("-i", self.card, "-vf", r"select=not(between(n\,20\,22)),setsar=1,scale=960:720", "-vsync", "vfr",
               "-crf", 14, "-preset", "ultrafast", "uneven.mkv")
        self.trace(CARD, video="uneven.mkv")

    def test_seconds_and_rate(self):
        self.cli("trace", self.card, "-o", "track.bvh", "--fps", 120, "--seconds", 0.25)
        self.assertRegex(Path("track.bvh").read_text(), r"Frames: 30\nFrame Time: 0.008333")

    def test_one_thread_and_many_give_the_same_bytes(self):
        for jobs in (1, 4):
            self.cli("trace", self.card, "-o", f"{jobs}.bvh", "--jobs", jobs)
        self.assert_same_bytes("1.bvh", "4.bvh")

    def test_a_character_walks_the_path(self):
        self.cli("trace", self.card, "-o", "path.obj")
        path = read_polyline("path.obj")[:, [0, 2]] * 20
        for command in (("autowalk", "average", "--path"), ("convert", "walk", "--follow")):
            self.cli(*command, "path.obj,scale=20", "-o", "walked.bvh")
            hips = self.positions("walked.bvh", "--units", "m")[:, 0, [0, 2]]
            self.assertLess(np.linalg.norm(hips[[0, -1]] - path[[0, -1]], axis=1).max(), 0.3)
            self.assertLess(np.linalg.norm(hips[:, None] - path, axis=2).min(axis=1).max(), 0.5)

    def test_a_prop_takes_the_track_whatever_the_unit_of_the_take(self):
        self.cli("trace", self.card, "-o", "track.bvh")
        Path("card.obj").write_text("v -0.05 0 0\nv 0.05 0 0\nv 0 0.05 0\nf 1 2 3\n")
        for unit, metres in (("cm", 0.01), ("in", 0.0254), ("m", 1)):
            self.cli("convert", "walk", "-o", "take.bvh", "--units", unit)
            self.cli("retarget", "take.bvh", "take.bvh", "-o", "out.bvh", "--method", "rotations",
                     "--prop", "track.bvh", "card.obj", "prop.bvh")
            (moved, turned), (positions, rotations) = track_of("prop.bvh"), track_of("track.bvh")
            np.testing.assert_allclose(moved[0] * 100 * metres, positions[0], atol=0.03)
            np.testing.assert_allclose(turned[0], rotations[0], atol=0.01)

    def test_bad_files(self):
        Path("empty.mp4").touch()
        Path("text.mp4").write_text("no video\n" * 100)
        Path("cut.mp4").write_bytes(self.card.read_bytes()[:20_000])
        Path("folder").mkdir()
        Path("kept.obj").write_text("kept")
        ffmpeg("-f", "lavfi", "-i", "sine=d=0.2", "sound.mkv")
        ffmpeg("-f", "lavfi", "-i", "color=gray:s=64x48:d=0.4", "grey.mkv")
        ffmpeg("-f", "lavfi", "-i", "color=red:s=2x2:d=0.2", "tiny.mkv")
        ffmpeg("-i", self.card, "-frames:v", 1, "still.png")
        for file, message in (("missing.mp4", "[Nn]o such file"), ("empty.mp4", "empty"), ("text.mp4", "not a video"),
                              ("cut.mp4", "damaged"), ("sound.mkv", "not a video"), ("folder", "no pictures"),
                              ("grey.mkv", "no coloured card or chessboard was found in its 10 frames"),
                              ("tiny.mkv", "no coloured card"), ("still.png", "single picture")):
            with self.subTest(file):
                done = self.cli("trace", file, "-o", "kept.obj", status=1)
                self.assertRegex(done.stdout + done.stderr, rf"\Aerror: {file}: .*{message}.*\n\Z")
        self.assertEqual(Path("kept.obj").read_text(), "kept")

    def test_a_video_that_is_cut_short_is_traced_with_a_warning(self):
        ffmpeg("-i", self.card, "-c", "copy", "whole.mkv")
        whole = Path("whole.mkv").read_bytes()
        Path("cut.mkv").write_bytes(whole[:len(whole) * 2 // 3])
        self.assertRegex(self.cli("trace", "cut.mkv", "-o", "a.obj").stderr, "warning: .*of its 1.6 s could be read")


if __name__ == "__main__":
    unittest.main()
