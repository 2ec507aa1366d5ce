"""A plain BVH model with its own reader, writer and forward kinematics, to make faulty takes and measure results."""

import copy
from pathlib import Path

import numpy as np


def turn(axis, degrees):
    """Rotation matrices about "X", "Y" or "Z", for one angle or an array of them."""
    angle = np.radians(np.asarray(degrees, float))
    i = "XYZ".index(axis)
    j, k = (i + 1) % 3, (i + 2) % 3
    matrix = np.zeros(angle.shape + (3, 3))
    matrix[..., i, i] = 1
    matrix[..., j, j] = matrix[..., k, k] = np.cos(angle)
    matrix[..., k, j] = np.sin(angle)
    matrix[..., j, k] = -np.sin(angle)
    return matrix


def degrees_between(a, b):
    """Of two arrays of rotation matrices."""
    return np.degrees(2 * np.arcsin(np.minimum(np.linalg.norm(a - b, axis=(-2, -1)) / np.sqrt(8), 1)))


class Joint:
    def __init__(self, name, parent, offset, frames=0):
        self.name, self.parent, self.offset, self.tip = name, parent, np.array(offset, float), None
        self.rotation = np.tile(np.eye(3), (frames, 1, 1))
        self.translation = np.tile(self.offset, (frames, 1))

    def world(self):
        """Its rotation and its position in each frame."""
        if self.parent is None:
            return self.rotation, self.translation
        rotation, position = self.parent.world()
        return rotation @ self.rotation, position + np.einsum("fab,fb->fa", rotation, self.translation)

    def is_below(self, other):
        return self is other or (self.parent is not None and self.parent.is_below(other))


class Bvh:
    def __init__(self, file):
        header, _, motion = Path(file).read_text("utf-8").partition("Frame Time:")
        self.frame_time, *rows = motion.strip().splitlines()
        columns = iter(np.loadtxt(rows, ndmin=2).T)
        self.joints, self.frames, current, in_tip = [], len(rows), None, False
        for key, *words in map(str.split, header.strip().splitlines()):
            if key in ("ROOT", "JOINT"):
                current = self.add(" ".join(words), current, (0, 0, 0))
            elif key == "OFFSET" and in_tip:
                current.tip = np.array(words, float)
            elif key == "OFFSET":
                current.offset = current.translation[:] = np.array(words, float)
            elif key == "CHANNELS":
                for channel, column in zip(words[1:], columns):
                    if channel.endswith("position"):
                        current.translation[:, "XYZ".index(channel[0])] = column
                    else:
                        current.rotation = current.rotation @ turn(channel[0], column)
            elif key == "}" and not in_tip:
                current = current.parent
            in_tip = key == "End" or (in_tip and key != "}")

    def __getitem__(self, name):
        return next(joint for joint in self.joints if joint.name == name)

    def copy(self):
        return copy.deepcopy(self)

    def add(self, name, parent, offset):
        self.joints.append(Joint(name, parent, offset, self.frames))
        return self.joints[-1]

    def positions(self, *names):
        """By frame, joint and axis; of every joint when none is named."""
        return np.stack([joint.world()[1] for joint in ([self[name] for name in names] or self.joints)], axis=1)

    def turn_world(self, matrix):
        root = self.joints[0]
        root.rotation, root.translation = matrix @ root.rotation, root.translation @ matrix.T
        return self

    def without(self, *names):
        cut = [self[name] for name in names]
        self.joints = [joint for joint in self.joints if not any(map(joint.is_below, cut))]
        return self

    def only(self, name):
        """That branch alone, moving as it did in the world."""
        root = self[name]
        root.rotation, root.translation = root.world()
        self.joints = [joint for joint in self.joints if joint.is_below(root)]
        root.parent = None
        return self

    def write(self, file, encoding="utf-8", all_positions=False):
        lines, columns = ["HIERARCHY"], []

        def write_joint(joint):
            moves = all_positions or joint.parent is None
            lines.extend([("JOINT " if joint.parent else "ROOT ") + joint.name, "{",
                          "OFFSET %.6f %.6f %.6f" % tuple(joint.offset),
                          "CHANNELS " + ("6 Xposition Yposition Zposition" if moves else "3")
                          + " Zrotation Xrotation Yrotation"])
            m = joint.rotation
            columns.extend(joint.translation.T if moves else [])
            columns.extend(np.degrees([np.arctan2(-m[:, 0, 1], m[:, 1, 1]), np.arcsin(m[:, 2, 1].clip(-1, 1)),
                                       np.arctan2(-m[:, 2, 0], m[:, 2, 2])]))
            for child in self.joints:
                if child.parent is joint:
                    write_joint(child)
            if joint.tip is not None:
                lines.extend(["End Site", "{", "OFFSET %.6f %.6f %.6f" % tuple(joint.tip), "}"])
            lines.append("}")

        write_joint(self.joints[0])
        lines += ["MOTION", f"Frames: {self.frames}", f"Frame Time: {self.frame_time}"]
        lines += [" ".join("%.6f" % value for value in row) for row in np.array(columns).T]
        Path(file).write_text("\n".join(lines) + "\n", encoding)
        return file
