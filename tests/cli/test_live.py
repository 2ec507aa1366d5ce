"""`live` and `play` over the loopback address. The sender is liblo's Python module, and the reader is vmc.py."""

import random
import re
import signal
import socket
import subprocess
import sys
import time
import unittest
from pathlib import Path

import numpy as np

from glb import Glb, matrix_of
from harness import CLI, FIXTURES, CliTest
from plain_bvh import Bvh
from vmc import Marionette, bones_of, frames_of, gap_and_depth, messages_of, other_handed, unity_name

try:
    import liblo
except ImportError:
    liblo = None

PATIENCE = 120
SIDES = ("Left", "Right")
HAND = ("Hand", "Thumb", "Index", "Middle", "Ring", "Little")
TRUNK = ("Hips", "Spine", "Chest", "UpperChest", "Neck", "Head", "LeftUpperLeg", "RightUpperLeg")
LIMB_BONES = [(side + a, side + b) for side in SIDES for a, b in
              [("UpperArm", "LowerArm"), ("LowerArm", "Hand"), ("UpperLeg", "LowerLeg"), ("LowerLeg", "Foot")]]


def bone_messages(bones):
    return [liblo.Message("/VMC/Ext/Bone/Pos", name, *[("f", float(value)) for value in values])
            for name, values in bones.items()]


def bundle_of(bones, seconds, *more):
    root = liblo.Message("/VMC/Ext/Root/Pos", "root", 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0)
    return liblo.Bundle(root, *bone_messages(bones), *more, liblo.Message("/VMC/Ext/OK", 1),
                        liblo.Message("/VMC/Ext/T", ("f", seconds)))


def hand_of(body, side):
    return body.vertices_of(*(side + part for part in HAND))


def touched_parts(body, side):
    return {"trunk": body.vertices_of(*TRUNK), "hand": hand_of(body, SIDES[side == "Left"])}


def touches_of(body, frames):
    """The frame, the hand and the part, for each time that a still hand rests on the skin."""
    still = [all(np.allclose(a[name], b[name], atol=1e-6) for name in a) for a, b in zip(frames, frames[1:])]
    holds = [run.span() for run in re.finditer(b"\x01{3,}", bytes(still))]
    return [(frame, side, name) for frame in (sum(hold) // 2 for hold in holds) for side in SIDES
            for name, part in touched_parts(body, side).items()
            if gap_and_depth(body.skin(frames[frame]), hand_of(body, side), part)[0] < 0.012]


def share_kept(body, frames, touches):
    found = [gap_and_depth(body.skin(frames[frame]), hand_of(body, side), touched_parts(body, side)[name])
             for frame, side, name in touches]
    return np.mean([gap < 0.03 and depth < 0.02 for gap, depth in found])


def share_with_an_arm_inside(body, frames):
    arms = body.vertices_of(*(side + part for side in SIDES for part in (*HAND, "LowerArm")))[::5]
    trunk = body.vertices_of(*TRUNK)
    return np.mean([gap_and_depth(body.skin(bones), arms, trunk)[1] > 0.02 for bones in frames[::3]])


def jitter_of(body, frames):
    """The root mean square of the angular acceleration of the limbs' bones."""
    places = np.array([body.world(bones)[:, :3, 3] for bones in frames])
    lines = np.stack([places[:, body.names.index(b)] - places[:, body.names.index(a)] for a, b in LIMB_BONES], 1)
    return np.sqrt((np.diff(lines / np.linalg.norm(lines, axis=2, keepdims=True), 2, axis=0) ** 2).mean())


class StreamTest(CliTest):
    def setUp(self):
        super().setUp()
        self.receiver = socket.socket(type=socket.SOCK_DGRAM)
        self.addCleanup(self.receiver.close)
        self.receiver.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1 << 20)
        self.receiver.bind(("127.0.0.1", 0))
        self.receiver.settimeout(PATIENCE)
        self.address = "%s:%d" % self.receiver.getsockname()

    def start(self, *words):
        process = subprocess.Popen([CLI, *map(str, words)], stderr=subprocess.PIPE, encoding="utf-8")
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def listen(self, character, *words):
        """Starts `live` on a free port, which sends to this test."""
        process = self.start("live", character, "--listen", 0, "--send", self.address, *words)
        for line in process.stderr:
            if found := re.search(r"listening on 127\.0\.0\.1:(\d+)", line):
                self.port = int(found[1])
                return process
        self.fail("live did not start")

    def receive(self):
        return messages_of(self.receiver.recv(65536))

    def next_bones(self):
        while not (bones := bones_of(self.receive())):
            pass
        return bones

    def take_frames(self, clip, *words):
        self.cli("convert", clip, "-o", "sent.bvh", *words)
        return frames_of(Bvh("sent.bvh"))

    def marionette(self, name):
        self.cli("convert", name, "-o", f"{name}.glb")
        return Marionette(f"{name}.glb")


class PlayTest(StreamTest):
    def played(self, count, *words):
        process = self.start("play", *words, "--send", self.address)
        packets = [self.receive() for _ in range(count)]
        self.assertEqual(process.wait(PATIENCE), 0, process.stderr.read())
        return packets

    def test_packets_follow_the_specification_and_hold_the_take(self):
        frames = self.take_frames("touches", "--trim", "40:60")
        packets = self.played(len(frames), "touches", "--trim", "40:60")
        for frame, (packet, wanted) in enumerate(zip(packets, frames)):
            self.assertEqual(packet[0], ("/VMC/Ext/Root/Pos", ["root", 0, 0, 0, 0, 0, 0, 1]))
            self.assertEqual(packet[-2], ("/VMC/Ext/OK", [1]))
            self.assertAlmostEqual(packet[-1][1][0], frame / 30, 5)
            self.assertEqual(set(bones_of(packet)), set(wanted))
        body = self.marionette("average")
        np.testing.assert_allclose(body.world(bones_of(packets[-1]))[:, :3, 3], body.world(frames[-1])[:, :3, 3],
                                   atol=0.004)
        self.assertLess(bones_of(packets[0])["LeftLowerArm"][0], -0.2, "in Unity, a left arm runs along -X")

    def test_a_vrm_gets_the_pose_of_its_retarget_in_either_version(self):
        for avatar in (FIXTURES / "vrm/avatar_0.vrm", FIXTURES / "vrm/avatar_1.vrm"):
            with self.subTest(avatar.name):
                self.cli("retarget", "touches", avatar, "-o", "result.vrma", "--trim", "50:52")
                animation = Glb("result.vrma")
                wanted = animation.channels(animation.names()[0])
                sent = bones_of(self.played(1, "touches", avatar, "--trim", "50:52")[0])
                for role in ("leftUpperArm", "rightLowerArm", "head"):
                    key = wanted[animation.node(role), "rotation"][1][0]
                    np.testing.assert_allclose(matrix_of(rotation=other_handed(sent[unity_name(role)])[3:]),
                                               matrix_of(rotation=key), atol=1e-4)
                for _ in animation.times(animation.names()[0])[1:]:
                    self.receive()

    def test_expressions_have_the_names_of_vrm_0(self):
        values = self.played(1, FIXTURES / "vrm/greeting.vrma", "--trim", "0:2")[0]
        self.assertEqual(values[-1], ("/VMC/Ext/Blend/Apply", []))
        self.assertIn("Joy", [arguments[0] for _, arguments in values[:-1]])

    def test_wrong_use_is_refused(self):
        self.refused(2, "--send", "play", "walk")
        self.refused(2, "expected a port", "play", "walk", "--send", "127.0.0.1:70000")
        self.refused(1, "no motion to play", "play", "heavy", "--send", self.address)
        self.refused(1, "needs a whole humanoid", "play", FIXTURES / "fbx/arm.fbx", "--send", self.address)
        self.refused(1, "another program has that port", "live", "heavy", "--listen", self.address)
        self.refused(2, "ending", "live", "heavy", "--listen", 0, "--save-take", "take.xyz")
        self.refused(1, "nothing was recorded", "live", "heavy", "--listen", 0, "--save-take", "a.bvh", "--seconds", 0)
        port = self.receiver.getsockname()[1]
        self.receiver.close()
        self.refused(2, "straight back", "live", "heavy", "--listen", port, "--send", f"localhost:{port}")


@unittest.skipIf(liblo is None, "needs liblo's Python module")
class LiveTest(StreamTest):
    def send(self, *messages):
        liblo.send(liblo.Address("127.0.0.1", self.port), *messages)

    def perform(self, frames, start=0.0, more=lambda frame: []):
        """Each frame waits for the answer to the last, so that a busy computer loses none."""
        results = []
        for frame, bones in enumerate(frames):
            self.send(bundle_of(bones, start + frame / 30, *more(frame)))
            results.append(self.next_bones())
        return results

    def interrupt(self, process):
        if sys.platform == "win32":
            self.skipTest("Ctrl+C cannot be sent to one process")
        process.send_signal(signal.SIGINT)
        said = process.stderr.read()
        self.assertEqual(process.wait(PATIENCE), 0, said)
        return said

    def test_a_heavy_character_keeps_the_touches(self):
        frames = self.take_frames("touches")
        touches = touches_of(self.marionette("average"), frames)
        self.assertGreaterEqual(len(touches), 10)
        self.listen("heavy", "--method", "rotations")
        copied = self.perform(frames)
        self.listen("heavy")
        solved = self.perform(frames)
        heavy = self.marionette("heavy")
        kept, inside, jitter = ([measure(heavy, result, *more) for result in (copied, solved)] for measure, *more in
                                ([share_kept, touches], [share_with_an_arm_inside], [jitter_of]))
        print(f"of {len(touches)} touches, {kept[1]:.0%} kept (copied: {kept[0]:.0%}); an arm inside in "
              f"{inside[1]:.1%} of frames ({inside[0]:.0%}); jitter {jitter[1] / jitter[0]:.2f} times the copy's")
        self.assertLess(kept[0], 0.5)
        self.assertGreater(inside[0], 0.3)
        self.assertGreaterEqual(kept[1], 0.8)
        self.assertLessEqual(inside[1], 0.05)
        self.assertLessEqual(jitter[1], 1.3 * jitter[0])

    def test_expressions_pass_through(self):
        self.listen("heavy")
        values = [("Blink_L", 0.25), ("jawOpen", 1.5), ("笑い", 0.5)]
        self.send(*(liblo.Message("/VMC/Ext/Blend/Val", name, ("f", value)) for name, value in values))
        self.send(liblo.Message("/VMC/Ext/Blend/Apply"))
        self.assertEqual(self.receive(), [*(("/VMC/Ext/Blend/Val", list(value)) for value in values),
                                          ("/VMC/Ext/Blend/Apply", [])])

    def test_frames_of_single_messages_lose_no_bone(self):
        frames = self.take_frames("touches", "--trim", "10:30")
        self.listen("average", "--method", "rotations")
        for bones in frames:
            self.send(*bone_messages(bones))
            # A sender that stalls in the middle of a frame gets an answer to each part.
            while abs(self.next_bones()["RightLowerArm"][3:] @ bones["RightLowerArm"][3:]) < 1 - 1e-6:
                pass

    def test_noise_and_another_performer_do_not_stop_it(self):
        frames = self.take_frames("touches", "--trim", "40:60")
        process = self.listen("heavy", "--method", "rotations")
        before = self.perform(frames)[-1]
        seeded = random.Random(3)
        sound = (FIXTURES / "vmc/frame.osc").read_bytes()
        with socket.socket(type=socket.SOCK_DGRAM) as noise:
            for _ in range(1500):
                damaged = bytearray(sound[:seeded.randrange(2 * len(sound))])
                for _ in range(seeded.randrange(20) if damaged else 0):
                    damaged[seeded.randrange(len(damaged))] = seeded.randrange(256)
                noise.sendto(damaged, ("127.0.0.1", self.port))
        smaller = [{name: values * ([0.6] * 3 + [1] * 4) for name, values in frames[-1].items()}]
        self.receiver.settimeout(1)
        deadline = time.monotonic() + PATIENCE
        for start in range(1000, 100_000, 10):
            try:
                while self.receive():  # Also the answers to the noise follow the specification.
                    pass
            except socket.timeout:
                self.receiver.settimeout(PATIENCE)
            after = self.perform(smaller, start)[-1]
            if np.allclose(after["LeftLowerArm"], before["LeftLowerArm"], atol=0.01):
                break
            self.receiver.settimeout(1)
            self.assertLess(time.monotonic(), deadline)
        self.assertRegex(self.interrupt(process), r"(?s)hips are 0\.5\d m high.* packets were damaged")

    def test_a_recording_is_the_performers_take_with_its_expressions(self):
        frames = self.take_frames("touches", "--trim", "30:90")
        process = self.listen("heavy", "--save-take", "take.vrma")
        self.perform(frames, 7, lambda frame: [liblo.Message("/VMC/Ext/Blend/Val", "Joy", ("f", frame / 100)),
                                               liblo.Message("/VMC/Ext/Blend/Apply")])
        self.interrupt(process)
        self.assertEqual([file.name for file in Path().glob("take*")], ["take.vrma"])
        take = Glb("take.vrma")
        weights = take.channels(take.names()[0])[take.node("expression_happy"), "translation"][1][:, 0]
        np.testing.assert_allclose(weights, np.arange(len(frames)) / 100, atol=1e-6)
        for name in ("take.vrma", "sent.bvh"):
            self.cli("retarget", name, "heavy", "-o", f"{name}.bvh", "--method", "rotations")
        np.testing.assert_allclose(*(Bvh(f"{name}.bvh").positions("leftHand", "rightHand", "head", "leftFoot")
                                     for name in ("take.vrma", "sent.bvh")), atol=2)

    def test_a_recording_survives_a_kill(self):
        frames = self.take_frames("walk", "--trim", "0:25")
        process = self.listen("heavy", "--save-take", "take.bvh")
        self.perform(frames)
        deadline = time.monotonic() + PATIENCE
        while not (Path("take.bvh").exists() and f"Frames: {len(frames)} " in Path("take.bvh").read_text()):
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.1)
        process.kill()
        self.assertNotIn("warning", self.cli("info", "take.bvh").stderr)
        sent, take = Bvh("sent.bvh"), Bvh("take.bvh")
        self.assertAlmostEqual(float(take.frame_time), 1 / 30, 5)
        np.testing.assert_allclose(take.positions(*(joint.name for joint in sent.joints)), sent.positions(), atol=0.01)


if __name__ == "__main__":
    unittest.main()
