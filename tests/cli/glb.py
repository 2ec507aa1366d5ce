"""A small glTF player and editor that shares no code with the program."""

import json
import struct
from pathlib import Path

import numpy as np

WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
COMPONENTS = {5121: np.uint8, 5123: np.uint16, 5125: np.uint32, 5126: np.float32}


def matrix_of(translation=(0, 0, 0), rotation=(0, 0, 0, 1), scale=(1, 1, 1), **_):
    x, y, z, w = np.array(rotation, float) / np.linalg.norm(rotation)
    cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    matrix = np.eye(4)
    matrix[:3, :3] = (np.eye(3) + 2 * w * cross + 2 * cross @ cross) * scale
    matrix[:3, 3] = translation
    return matrix


def blend(first, second, share, is_rotation):
    if is_rotation:
        second = second * np.copysign(1, first @ second)
        angle = np.arccos(min(first @ second, 1))
        if angle > 1e-3:
            return (np.sin((1 - share) * angle) * first + np.sin(share * angle) * second) / np.sin(angle)
    return first + share * (second - first)


class Glb:
    def __init__(self, file):
        data = Path(file).read_bytes()
        length = struct.unpack_from("<I", data, 12)[0]
        self.json = json.loads(data[20:20 + length])
        self.binary = data[28 + length:]

    def save(self, file):
        self.json["buffers"] = [{"byteLength": len(self.binary)}]
        text = json.dumps(self.json).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(self.binary), b"BIN")
        Path(file).write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks) + len(self.binary))
                               + chunks + self.binary)

    def values(self, index):
        accessor = self.json["accessors"][index]
        start = self.json["bufferViews"][accessor["bufferView"]].get("byteOffset", 0) + accessor.get("byteOffset", 0)
        count, kind = accessor["count"], COMPONENTS[accessor["componentType"]]
        return np.frombuffer(self.binary, kind, count * WIDTHS[accessor["type"]], start).reshape(count, -1)

    def add(self, values, kind):
        values = np.array(values, np.float32).reshape(-1, WIDTHS[kind])
        self.json["bufferViews"].append({"buffer": 0, "byteOffset": len(self.binary), "byteLength": values.nbytes})
        self.binary += values.tobytes()
        self.json["accessors"].append({"bufferView": len(self.json["bufferViews"]) - 1, "componentType": 5126,
                                       "count": len(values), "type": kind,
                                       "min": values.min(0).tolist(), "max": values.max(0).tolist()})
        return len(self.json["accessors"]) - 1

    def node(self, name):
        return [node.get("name") for node in self.json["nodes"]].index(name)

    def names(self):
        return [animation["name"] for animation in self.json.get("animations", [])]

    def animation(self, name):
        return self.json["animations"][self.names().index(name)]

    def channels(self, name):
        """Times and values, by node and path."""
        found = {}
        for channel in self.animation(name)["channels"]:
            sampler = self.animation(name)["samplers"][channel["sampler"]]
            times = self.values(sampler["input"])[:, 0]
            found[channel["target"]["node"], channel["target"]["path"]] = (
                times, self.values(sampler["output"]).reshape(len(times), -1).astype(float))
        return found

    def set_channel(self, name, node, path, times, values):
        animation = self.animation(name)
        target = {"node": node, "path": path}
        animation["channels"] = [channel for channel in animation["channels"] if channel["target"] != target]
        animation["channels"].append({"sampler": len(animation["samplers"]), "target": target})
        kind = {"weights": "SCALAR", "rotation": "VEC4"}.get(path, "VEC3")
        animation["samplers"].append({"input": self.add(times, "SCALAR"), "output": self.add(values, kind)})

    def times(self, name):
        return max((times for times, _ in self.channels(name).values()), key=len)

    def play(self, name, moments=None):
        """World matrices by moment and node."""
        channels, nodes = self.channels(name), self.json["nodes"]
        parents = {child: i for i, node in enumerate(nodes) for child in node.get("children", [])}
        poses = []
        for moment in self.times(name) if moments is None else moments:
            posed = [dict(node) for node in nodes]
            for (node, path), (times, values) in channels.items():
                place = np.interp(moment, times, np.arange(len(times)))
                posed[node][path] = blend(values[int(place)], values[int(np.ceil(place))], place % 1,
                                          path == "rotation")
            worlds = {None: np.eye(4)}

            def world(i):
                if i not in worlds:
                    worlds[i] = world(parents.get(i)) @ matrix_of(**posed[i])
                return worlds[i]
            poses.append([world(i) for i in range(len(nodes))])
        return np.array(poses)

    def skin(self, poses):
        """The first mesh's vertices by moment."""
        skin, attributes = self.json["skins"][0], self.json["meshes"][0]["primitives"][0]["attributes"]
        binds = self.values(skin["inverseBindMatrices"]).reshape(-1, 4, 4).transpose(0, 2, 1)
        rest, joints, weights = (self.values(attributes[key])[::11] for key in ("POSITION", "JOINTS_0", "WEIGHTS_0"))
        points = np.c_[rest, np.ones(len(rest))]
        return np.array([np.einsum("vk,vkij,vj->vi", weights, (pose[skin["joints"]] @ binds)[joints], points)[:, :3]
                         for pose in poses])
