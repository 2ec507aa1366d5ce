"""Renders videos of a waved card or chessboard whose true path is known. FFmpeg adds defocus, noise and compression."""

import subprocess
from dataclasses import dataclass

import numpy as np

SKIN = np.array([205, 160, 130], np.float32)


@dataclass(frozen=True)
class Shot:
    seed: int = 1
    width: int = 640
    height: int = 360
    frames: int = 60
    fps: float = 30
    fov: float = 56  # Degrees across the longer side.
    distortion: float = 0
    card: tuple[float, float] = (0.1, 0.1)  # Metres.
    colour: tuple[int, int, int] = (45, 165, 80)
    board: tuple[int, int] | None = None  # Inner corners, in place of the card.
    square: float = 0.02
    distance: float = 0.75
    reach: float = 0.16  # Metres that it moves each way.
    tilt: float = 30  # Degrees.
    roll: float = 25
    period: float = 2.4  # Seconds.
    shutter: float = 0.4  # The share of a frame's time.
    defocus: float = 1  # Pixels.
    noise: int = 10
    light: float = 0.3  # The share by which it changes.
    thumb: float = 0.3  # The radius that hides a corner, in card widths.
    hidden: tuple[int, ...] = ()  # Frames that lack the marker.
    posters: tuple[tuple[int, int, int], ...] = ((200, 50, 60), (50, 80, 190))
    codec: tuple[str, ...] = ("-c:v", "libx264", "-preset", "veryfast", "-crf", "23", "-pix_fmt", "yuv420p")

    def pose(self, frame):
        """The marker's rotation and position. The camera is at the origin, and looks along -Z with Y up."""
        phases = np.random.default_rng(self.seed).uniform(0, 2 * np.pi, 6)
        wave = np.sin(2 * np.pi * frame / self.fps / self.period * np.array([1, 2, 1, 1.3, 0.9, 0.6]) + phases)
        (cx, cy, cz), (sx, sy, sz) = (f(np.radians(wave[3:] * [self.tilt, self.tilt, self.roll]))
                                      for f in (np.cos, np.sin))
        rotation = (np.array([[cy, 0, sy], [0, 1, 0], [-sy, 0, cy]]) @ np.array([[1, 0, 0], [0, cx, -sx], [0, sx, cx]])
                    @ np.array([[cz, -sz, 0], [sz, cz, 0], [0, 0, 1]]))
        return rotation, wave[:3] * self.reach * [1, 0.4, 0.9] - [0, 0, self.distance]

    def path(self):
        return np.array([self.pose(frame)[1] for frame in range(self.frames)])

    def focal(self):
        return max(self.width, self.height) / 2 / np.tan(np.radians(self.fov) / 2)

    def pixel(self, point):
        ideal = point[:2] / -point[2]
        seen = ideal * (1 + self.distortion * ideal @ ideal) * self.focal()
        return np.array([(self.width - 1) / 2 + seen[0], (self.height - 1) / 2 - seen[1]])

    def half_size(self):
        return (np.array(self.board) + 2.2) * self.square / 2 if self.board else np.array(self.card) / 2


def wall(shot):
    """Patches of dull colours, and square posters of strong ones."""
    rng = np.random.default_rng(shot.seed)
    picture = np.full((shot.height, shot.width, 3), 150, np.float32)
    for _ in range(60):
        x, y, wide, high = (rng.uniform([-0.1, -0.1, 0.02, 0.02], [1, 1, 0.3, 0.3]) * shot.width).astype(int)
        picture[max(y, 0):max(y + high, 0), max(x, 0):max(x + wide, 0)] = rng.uniform(60, 200) * rng.normal(1, 0.06, 3)
    side = shot.width // 11
    for i, colour in enumerate(shot.posters):
        x, y = side // 4 + i % 7 * (3 * side // 2), side // 5 if i < 7 else shot.height - 6 * side // 5
        picture[y:y + side, x:x + side] = colour
    return picture


def paint(shot, picture, rays, pose):
    """The marker and the thumb on it, with edges that are smoothed over one pixel."""
    rotation, position = pose
    eye, directions = (-position @ rotation).astype(np.float32), rays @ rotation.astype(np.float32)
    on = eye[:2] - directions[..., :2] * (eye[2] / directions[..., 2:])
    step = np.hypot(np.gradient(on, axis=0), np.gradient(on, axis=1))
    half = shot.half_size().astype(np.float32)

    def within(extent):
        return np.clip((extent - abs(on)) / step + 0.5, 0, 1).prod(axis=2, keepdims=True)

    colour = np.array(shot.colour, np.float32)
    if shot.board:
        cells = on / shot.square + (np.array(shot.board, np.float32) + 1) / 2
        signs = np.clip(np.sin(np.pi * cells) / np.pi * shot.square / step * 2, -1, 1).prod(axis=2, keepdims=True)
        colour = 215 - 185 * within(half - 0.6 * shot.square) * (1 + signs) / 2
    picture = picture + (colour * (0.7 + 0.3 * np.float32(rotation[2, 2])) - picture) * within(half)
    away = np.linalg.norm(on - half * np.float32([1, -1]), axis=2, keepdims=True)
    thumb = np.clip((shot.thumb * 2 * half.min() - away) / step[..., :1] + 0.5, 0, 1) * (shot.thumb > 0)
    return picture + (SKIN - picture) * thumb


def exposure(shot, background, frame):
    poses = [shot.pose(frame + t * shot.shutter) for t in np.linspace(-0.4, 0.4, 5)]
    extent = shot.half_size() + 2 * shot.thumb * shot.half_size().min()
    pixels = [shot.pixel(rotation @ [*(extent * (x, y)), 0] + position)
              for rotation, position in poses for x in (-1, 1) for y in (-1, 1)]
    (left, top), (right, bottom) = np.clip([np.min(pixels, 0) - 4, np.max(pixels, 0) + 4], 0,
                                           [shot.width, shot.height]).astype(int)
    picture = background.copy()
    if frame in shot.hidden or min(right - left, bottom - top) < 2:
        return picture
    seen = np.dstack(np.meshgrid(np.arange(left, right) - (shot.width - 1) / 2,
                                 (shot.height - 1) / 2 - np.arange(top, bottom))) / shot.focal()
    ideal = seen
    for _ in range(6 if shot.distortion else 0):
        ideal = seen / (1 + shot.distortion * (ideal ** 2).sum(axis=2, keepdims=True))
    rays = np.dstack([ideal, -np.ones(seen.shape[:2])]).astype(np.float32)
    patch = picture[top:bottom, left:right]
    patch[:] = sum(paint(shot, patch, rays, pose) for pose in poses) / len(poses)
    return picture


def film(shot, file):
    filters = f"gblur=sigma={shot.defocus},format=yuv420p,noise=alls={shot.noise}:allf=t:all_seed={shot.seed}"
    command = ["ffmpeg", "-v", "error", "-y", "-f", "rawvideo", "-pix_fmt", "rgb24", "-r", str(shot.fps),
               "-s", f"{shot.width}x{shot.height}", "-i", "-", "-vf", filters, "-threads", "1", *shot.codec, str(file)]
    background = wall(shot)
    with subprocess.Popen(command, stdin=subprocess.PIPE) as encoder:
        assert encoder.stdin
        for frame in range(shot.frames):
            change = shot.light * np.sin(frame / shot.fps * np.array([3.1, 1.9]) + shot.seed)
            gain = (1 + change[0]) * (1 + change[1] * np.array([0.3, 0, -0.3]))
            picture = exposure(shot, background, frame).reshape(shot.height, -1)
            picture *= np.tile(gain.astype(np.float32), shot.width)
            encoder.stdin.write(np.minimum(picture, 255, out=picture).astype(np.uint8).tobytes())
    assert encoder.returncode == 0
    return file


def read_polyline(file):
    with open(file, encoding="utf-8") as lines:
        return np.array([line.split()[1:] for line in lines if line.startswith("v ")], float)


def path_error(traced, truth):
    """The worst frame's distance from the truth, as a share of the true path's longest side. Nothing is fitted but
    where the path stands."""
    misses = traced - truth
    return np.linalg.norm(misses - misses.mean(axis=0), axis=1).max() / np.ptp(truth, axis=0).max()
