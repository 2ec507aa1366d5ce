"""Measures of motion for the tests of its sources, on the arrays that the program writes."""

import numpy as np
from harness import CliTest

LIMB_BONES = [(side + start, side + end)
              for limb in (("UpperArm", "LowerArm", "Hand"), ("UpperLeg", "LowerLeg", "Foot"))
              for side in ("left", "right") for start, end in zip(limb, limb[1:])]


class MotionTest(CliTest):
    def arrays_of(self, take, *words):
        self.cli("convert", take, "-o", "arrays.npz", "--rotations", "matrix", *words)
        with np.load("arrays.npz") as arrays:
            return dict(arrays)

    def retargeted(self, take, *words):
        self.cli("retarget", take, "average", "-o", "arrays.npz", "--method", "rotations", "--rotations", "matrix",
                 *words)
        with np.load("arrays.npz") as arrays:
            return dict(arrays)


def joint_of(take, role):
    return list(take["roles"]).index(role)


def role_track(take, role):
    """In metres."""
    return take["positions"][:, joint_of(take, role)].astype(float) * take["metres_per_unit"]


def degrees_between(a, b):
    return np.degrees(np.arctan2(np.linalg.norm(np.cross(a, b), axis=-1), (a * b).sum(-1)))


def limb_directions(take):
    bones = np.stack([role_track(take, end) - role_track(take, start) for start, end in LIMB_BONES], 1)
    return bones / np.linalg.norm(bones, axis=-1, keepdims=True)


def limb_errors(take, other):
    """Degrees, by frame and bone."""
    return degrees_between(limb_directions(take), limb_directions(other))


def world_rotations(take):
    world = take["rotations"].astype(float)
    for joint, parent in enumerate(take["parents"]):
        if parent >= 0:
            world[:, joint] = world[:, parent] @ world[:, joint]
    return world


def rotation_degrees(a, b):
    """Between two arrays of matrices."""
    return np.degrees(np.arccos(np.clip(((a * b).sum((-1, -2)) - 1) / 2, -1, 1)))


def limb_twist_steps(take):
    """Degrees that each limb bone turns about itself from one frame to the next."""
    world = world_rotations(take)[:, [joint_of(take, start) for start, _ in LIMB_BONES]]
    step = world[1:] @ world[:-1].swapaxes(-1, -2)
    # For the step's quaternion (w, v), these are 4 w v and 4 w w.
    axis = np.stack([step[..., 2, 1] - step[..., 1, 2], step[..., 0, 2] - step[..., 2, 0],
                     step[..., 1, 0] - step[..., 0, 1]], -1)
    scale = 1 + np.trace(step, axis1=-1, axis2=-2)
    return np.degrees(2 * np.arctan2(np.abs((axis * limb_directions(take)[1:]).sum(-1)), np.abs(scale)))
