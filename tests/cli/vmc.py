"""A VMC reader that is written from the OSC and VMC specifications, and a skin for it to drive. It shares no code with
the program."""

import struct

import numpy as np

from glb import Glb, matrix_of

FINGERS = [finger + joint for finger in ("Thumb", "Index", "Middle", "Ring", "Little")
           for joint in ("Proximal", "Intermediate", "Distal")]
HUMAN_BODY_BONES = {"Hips", "Spine", "Chest", "UpperChest", "Neck", "Head", "Jaw"} | {
    side + bone for side in ("Left", "Right")
    for bone in ["Eye", "UpperLeg", "LowerLeg", "Foot", "Toes", "Shoulder", "UpperArm", "LowerArm", "Hand", *FINGERS]}
TYPES = {"/VMC/Ext/OK": "i", "/VMC/Ext/T": "f", "/VMC/Ext/Root/Pos": "sfffffff", "/VMC/Ext/Bone/Pos": "sfffffff",
         "/VMC/Ext/Blend/Val": "sf", "/VMC/Ext/Blend/Apply": ""}


def split_string(data):
    end = data.index(0)
    size = end // 4 * 4 + 4
    assert data[end:size] == bytes(size - end), "a string is padded with zeros to four bytes"
    return data[:end].decode("utf-8"), data[size:]


def messages_of(data):
    """The address and arguments of each message. It fails on whatever the specifications do not allow."""
    assert len(data) % 4 == 0
    address, data = split_string(data)
    if address == "#bundle":
        assert data[:8] == struct.pack(">Q", 1), "a bundle is for now"
        messages, data = [], data[8:]
        while data:
            size = struct.unpack_from(">i", data)[0]
            assert 0 < size <= len(data) - 4
            messages += messages_of(data[4:4 + size])
            data = data[4 + size:]
        return messages
    types, data = split_string(data)
    assert types == "," + TYPES[address], (address, types)
    arguments = []
    for kind in types[1:]:
        value, data = split_string(data) if kind == "s" else (struct.unpack_from(">" + kind, data)[0], data[4:])
        arguments.append(value)
    assert not data
    if address.endswith("/Pos"):
        assert arguments[0] in (HUMAN_BODY_BONES if "Bone" in address else ["root"]), arguments[0]
        assert np.isfinite(arguments[1:]).all() and abs(np.linalg.norm(arguments[4:]) - 1) < 1e-4
    return [(address, arguments)]


def bones_of(messages):
    """Each bone's position and quaternion, as they were sent."""
    return {arguments[0]: np.array(arguments[1:]) for address, arguments in messages if address == "/VMC/Ext/Bone/Pos"}


def unity_name(role):
    name = role[0].upper() + role[1:]
    return name.replace("ThumbProximal", "ThumbIntermediate").replace("ThumbMetacarpal", "ThumbProximal")


def other_handed(transform):
    """A position and a quaternion, between Unity's axes and glTF's."""
    return np.asarray(transform) * [-1, 1, 1, 1, -1, -1, 1]


def quaternion_of(m):
    """x, y, z and w of a rotation matrix."""
    products = np.eye(4) * (1 - np.trace(m))
    products[:3, :3] += m + m.T
    products[3] = products[:, 3] = [m[2, 1] - m[1, 2], m[0, 2] - m[2, 0], m[1, 0] - m[0, 1], 1 + np.trace(m)]
    row = products[np.argmax(np.diag(products))]
    return row / np.linalg.norm(row)


def frames_of(bvh):
    """What a sender has of a BVH in centimetres whose joints are named by their roles."""
    return [{unity_name(one.name): other_handed([*one.translation[frame] / 100, *quaternion_of(one.rotation[frame])])
             for one in bvh.joints} for frame in range(bvh.frames)]


class Marionette:
    """A built-in mannequin's glb, moved as a receiver moves an avatar: by rotations, and the position of the hips."""

    def __init__(self, file):
        glb = Glb(file)
        skin, self.nodes = glb.json["skins"][0], glb.json["nodes"]
        self.joints = skin["joints"]
        self.names = [unity_name(self.nodes[node]["name"]) for node in self.joints]
        self.parents = {child: i for i, node in enumerate(self.nodes) for child in node.get("children", [])}
        self.binds = glb.values(skin["inverseBindMatrices"]).reshape(-1, 4, 4).transpose(0, 2, 1)
        parts = [part["attributes"] for mesh in glb.json["meshes"] for part in mesh["primitives"]]
        self.points, self.normals, self.bound, self.weights = (
            np.vstack([glb.values(part[key]) for part in parts])
            for key in ("POSITION", "NORMAL", "JOINTS_0", "WEIGHTS_0"))
        self.owners = np.array(self.names)[self.bound[np.arange(len(self.bound)), self.weights.argmax(1)]]

    def vertices_of(self, *words):
        """Those that mostly follow a bone whose name starts with one of the words."""
        return np.flatnonzero([owner.startswith(words) for owner in self.owners])

    def world(self, bones):
        worlds = {}
        for node, name in zip(self.joints, self.names):
            sent = other_handed(bones[name])
            place = sent[:3] if name == "Hips" else self.nodes[node]["translation"]
            worlds[node] = worlds.get(self.parents.get(node), np.eye(4)) @ matrix_of(place, sent[3:])
        return np.array(list(worlds.values()))

    def skin(self, bones):
        """Positions and normals."""
        blended = np.einsum("vk,vkij->vij", self.weights, (self.world(bones) @ self.binds)[self.bound])
        return (np.einsum("vij,vj->vi", blended[:, :3, :3], self.points) + blended[:, :3, 3],
                np.einsum("vij,vj->vi", blended[:, :3, :3], self.normals))


def gap_and_depth(skin, probes, part):
    """Metres from the nearest of some vertices to a part of the skin, and by which the deepest is inside it."""
    points, normals = skin
    a, b = points[probes], points[part]
    nearest = part[((b * b).sum(1) - 2 * a @ b.T).argmin(1)]
    apart = a - points[nearest]
    distances = np.linalg.norm(apart, axis=1)
    heights = (apart * normals[nearest]).sum(1)
    inside = heights < -0.7 * distances  # Under that vertex, and not beside the part's edge.
    return (0 if inside.any() else distances.min()), (-heights[inside]).max(initial=0)
