"""--hide-mesh, on a character with a sword and a belly of its own."""

import json
import unittest
from pathlib import Path

import numpy as np
from glb import Glb
from harness import CliTest


class HideMeshTest(CliTest):
    def setUp(self):
        super().setUp()
        self.cli("retarget", "walk", "average", "-o", "plain.glb", "--trim", "0:2")
        glb = Glb("plain.glb")
        nodes, meshes = glb.json["nodes"], glb.json["meshes"]
        body = next(node for node in nodes if "skin" in node)
        coat = json.loads(json.dumps(meshes[body["mesh"]]))
        for primitive in coat["primitives"]:
            points = glb.values(primitive["attributes"]["POSITION"]).copy()
            points[:, 2] *= 2
            primitive["attributes"]["POSITION"] = glb.add(points.astype(np.float32), "VEC3")
        blade = glb.add(np.array([[0, 0, 0], [0, 0, 1], [0.1, 0, 0]], np.float32), "VEC3")
        meshes += [coat, {"primitives": [{"attributes": {"POSITION": blade}}]}]
        nodes += [{"name": "Coat", "mesh": len(meshes) - 2, "skin": body["skin"]},
                  {"name": "Sword", "mesh": len(meshes) - 1}]
        glb.json["scenes"][0]["nodes"].append(len(nodes) - 2)
        nodes[glb.json["skins"][0]["joints"][-1]].setdefault("children", []).append(len(nodes) - 1)
        glb.save("armed.glb")

    def test_a_glb_keeps_its_nodes_and_loses_the_mesh(self):
        self.cli("retarget", "walk", "armed.glb", "-o", "out.glb", "--hide-mesh", "Sword")
        before, after = Glb("armed.glb").json["nodes"], Glb("out.glb").json["nodes"]
        self.assertEqual([node["name"] for node in before], [node["name"] for node in after])
        self.assertEqual([new["name"] for old, new in zip(before, after) if ("mesh" in old) != ("mesh" in new)],
                         ["Sword"])

    def test_a_new_file_has_no_trace_of_it(self):
        self.cli("convert", "armed.glb", "-o", "all.usda")
        self.cli("convert", "armed.glb", "-o", "some.usda", "--hide-mesh", "Sword")
        self.assertIn("Sword", Path("all.usda").read_text())
        self.assertNotIn("Sword", Path("some.usda").read_text())
        self.assertIn("Coat", Path("some.usda").read_text())

    def test_the_body_surface_is_fitted_without_it(self):
        self.cli("surface", "plain.glb", "-o", "plain.surface")
        self.cli("surface", "armed.glb", "-o", "coated.surface")
        self.cli("surface", "armed.glb", "-o", "bare.surface", "--hide-mesh", "Coat", "--hide-mesh", "Sword")
        self.assert_same_bytes("plain.surface", "bare.surface")
        self.assertNotEqual(Path("plain.surface").read_bytes(), Path("coated.surface").read_bytes())

    def test_a_project_remembers_it(self):
        self.cli("retarget", "walk", "armed.glb", "-o", "out.glb", "--hide-mesh", "Sword",
                 "--save-project", "p.understudy")
        self.cli("run", "p.understudy", "-o", "again.glb")
        self.assertNotIn("mesh", Glb("again.glb").json["nodes"][-1])

    def test_a_wrong_name_is_refused_with_the_right_ones(self):
        self.refused(1, "armed.glb.*Shield.*Coat.*Sword",
                     "retarget", "walk", "armed.glb", "-o", "out.glb", "--hide-mesh", "Shield")


if __name__ == "__main__":
    unittest.main()
