"""Stick figures."""

import html
import importlib
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

_MOST_FRAMES = 120


def _bones(positions: NDArray[np.float32], parents: Sequence[int]) -> NDArray[np.float32]:
    """..., bones, 2 ends, 3."""
    return positions[..., [(parent, joint) for joint, parent in enumerate(parents) if parent >= 0] or [(0, 0)], :]


def plot(pose: NDArray[np.float32], parents: Sequence[int], axes: Any) -> Any:
    if axes is None:
        axes = importlib.import_module("matplotlib.pyplot").figure().add_subplot(projection="3d")
    for bone in _bones(pose, parents):
        axes.plot(bone[:, 2], bone[:, 0], bone[:, 1], color="tab:blue")
    axes.set(xlabel="z", ylabel="x", zlabel="y", aspect="equal")
    return axes


def animation(positions: NDArray[np.float32], parents: Sequence[int], frame_time: float, title: str) -> str:
    """An SVG that plays by itself, seen from the front left by a camera that follows the figure."""
    caption = f"<p>{html.escape(title)}</p>"
    bones = _bones(positions[::-(-len(positions) // _MOST_FRAMES)], parents)
    across = (bones[..., 0] - bones[..., 2]) * np.sqrt(0.5)
    points = np.stack([across - across.mean(axis=(1, 2), keepdims=True), bones[..., 1].max() - bones[..., 1]], axis=-1)
    points *= 1000 / max(float(points[..., 1].max()), 2 * float(np.abs(points[..., 0]).max()), 1e-6)
    paths = ["".join("M%d %dL%d %d" % tuple(bone.flat) for bone in frame) for frame in points]
    return ('<svg xmlns="http://www.w3.org/2000/svg" width="280" height="280" viewBox="-540 -40 1080 1080">'
            f'<path d="{paths[0]}" fill="none" stroke="#4f9de0" stroke-width="12" stroke-linecap="round">'
            f'<animate attributeName="d" values="{";".join(paths)}" dur="{len(positions) * frame_time:.3f}s" '
            f'repeatCount="indefinite"/></path></svg>{caption}')
