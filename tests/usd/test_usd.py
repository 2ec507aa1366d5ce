"""Checks the .usda export and the .bvh plug-in against OpenUSD. scripts/test-usd runs it."""

import csv
import math
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from pxr import Gf, Sdf, Tf, Usd, UsdGeom, UsdSkel

ROOT = Path(__file__).resolve().parents[2]
AWKWARD = ROOT / "tests/fixtures/awkward_names.bvh"
SHARED = ROOT.parent / "shared/data"
TOLERANCE = 1e-4  # Of the skeleton's size.


def run(*words):
    done = subprocess.run([str(word) for word in words], capture_output=True, text=True)
    if done.returncode:
        raise AssertionError(f"{words}: {done.stdout}{done.stderr}")
    return done.stdout


def cli(*words):
    return run(ROOT / "build/bin/understudy-cli", *words, "-q")


def size_of(points):
    return math.dist([min(axis) for axis in zip(*points)], [max(axis) for axis in zip(*points)])


def joint_positions(stage, frame):
    skeleton = next(UsdSkel.Skeleton(prim) for prim in stage.Traverse() if prim.IsA(UsdSkel.Skeleton))
    query = UsdSkel.Cache().GetSkelQuery(skeleton)
    return [m.ExtractTranslation() for m in query.ComputeJointWorldTransforms(UsdGeom.XformCache(frame + 1))]


class UsdTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)

    def assert_joints_match(self, stage, positions_file, scale=1):
        with open(positions_file, encoding="utf-8-sig") as file:
            rows = list(csv.reader(file))[1:]
        self.assertTrue(rows)
        for frame in range(0, len(rows), max(1, len(rows) // 20)):
            values = [float(cell) * scale for cell in rows[frame][2:]]
            ours = [values[i:i + 3] for i in range(0, len(values), 3)]
            theirs = joint_positions(stage, frame)
            self.assertEqual(len(theirs), len(ours))
            self.assertLessEqual(max(map(math.dist, ours, theirs)), TOLERANCE * size_of(ours))

    def test_a_crowd_shares_its_meshes_and_each_member_moves(self):
        export = self.folder / "crowd.usda"
        cli("crowd", "average", "heavy", "--count", 6, "--seconds", 1, "-o", export)
        stage = Usd.Stage.Open(str(export))
        roots = [UsdSkel.Root(prim) for prim in stage.Traverse() if prim.IsA(UsdSkel.Root)]
        self.assertEqual(len(roots), 6)
        self.assertEqual(export.read_text().count('def Skeleton "'), 2)
        for root in roots:
            cache = UsdSkel.Cache()
            cache.Populate(root, Usd.PrimDefaultPredicate)
            binding, = cache.ComputeSkelBindings(root, Usd.PrimDefaultPredicate)
            self.assertTrue(binding.GetSkinningTargets())
            query = cache.GetSkelQuery(binding.GetSkeleton())
            first, last = (query.ComputeJointWorldTransforms(UsdGeom.XformCache(time))[1].ExtractTranslation()
                           for time in (1, 31))
            self.assertGreater(math.dist(first, last), 0.3)

    def check_take(self, take):
        export, positions = self.folder / f"{take.stem}.usda", self.folder / "positions.csv"
        cli("convert", take, "-o", export)
        cli("convert", take, "-o", positions)
        self.assert_joints_match(Usd.Stage.Open(str(export)), positions)
        self.assert_joints_match(Usd.Stage.Open(str(take)), positions)
        return export

    def check_skin(self, name, *job):
        export, project, positions = (self.folder / f"{name}.{ending}" for ending in ("usda", "understudy", "csv"))
        cli(*job, "-o", export, "--save-project", project)
        cli("run", project, "-o", positions)
        run("usdchecker", export)
        stage = Usd.Stage.Open(str(export))
        self.assert_joints_match(stage, positions)

        frame = int(stage.GetEndTimeCode()) // 2
        ours = [[float(word) for word in line.split()]
                for line in run(ROOT / "build/tests/bin/skinned_points", project, frame).splitlines()]
        root = UsdSkel.Root(stage.GetDefaultPrim())
        low, high = root.GetExtentAttr().Get(frame + 1)
        stage.SetEditTarget(stage.GetSessionLayer())
        self.assertTrue(UsdSkel.BakeSkinning(root, Gf.Interval(frame + 1)))
        theirs = [point for prim in stage.Traverse() if prim.IsA(UsdGeom.Mesh)
                  for point in UsdGeom.Mesh(prim).GetPointsAttr().Get(frame + 1)]
        self.assertEqual(len(theirs), len(ours))
        self.assertLessEqual(max(map(math.dist, ours, theirs)), TOLERANCE * size_of(ours))
        self.assertTrue(all(low[i] <= point[i] <= high[i] for point in ours for i in range(3)))

    def test_awkward_names(self):
        export = self.check_take(AWKWARD)
        run("usdchecker", export)
        stage = Usd.Stage.Open(str(export))
        skeleton = stage.GetPrimAtPath("/Root/Skeleton")
        names = list(skeleton.GetAttribute("jointNames").Get())
        self.assertEqual(names[:3], ["mixamorig_Hips", "Bip01_L_Thigh_2", "Bip01_L_Thigh"])
        self.assertTrue(all(map(Sdf.Path.IsValidIdentifier, names)))
        self.assertEqual(list(skeleton.GetAttribute("understudy:originalNames").Get()),
                         ["mixamorig:Hips", "Bip01 L Thigh", "Bip01_L_Thigh", '2nd/"Rücken"\\@', "頭"])
        self.assertEqual((stage.GetStartTimeCode(), stage.GetEndTimeCode(), stage.GetTimeCodesPerSecond()), (1, 3, 120))

    def test_units_and_up_axis(self):
        take = self.folder / "z_up.bvh"
        cli("convert", "walk", "-o", take, "--up", "z", "--units", "mm")
        for file in (self.check_take(take), take):
            stage = Usd.Stage.Open(str(file))
            self.assertEqual(UsdGeom.GetStageUpAxis(stage), "Z")
            self.assertAlmostEqual(UsdGeom.GetStageMetersPerUnit(stage), 0.001)

    def test_skinned_character(self):
        self.check_skin("heavy", "retarget", "walk", "heavy")
        self.check_skin("z_up", "convert", "walk", "--up", "z", "--scale", "0.01")

    def test_blend_shapes_and_materials(self):
        export = self.folder / "arm.usda"
        cli("convert", ROOT / "tests/fixtures/fbx/arm.fbx", "-o", export)
        run("usdchecker", export)
        stage = Usd.Stage.Open(str(export))
        mesh = next(prim for prim in stage.Traverse() if prim.IsA(UsdGeom.Mesh))
        binding = UsdSkel.BindingAPI(mesh)
        self.assertEqual(list(binding.GetBlendShapesAttr().Get()), ["bulge"])
        self.assertEqual(UsdSkel.BlendShapeQuery(binding).GetNumBlendShapes(), 1)
        animation = UsdSkel.Cache().GetAnimQuery(stage.GetPrimAtPath("/Root/Animation"))
        self.assertEqual(list(animation.ComputeBlendShapeWeights(7)), [0.25])

    @unittest.skipUnless(SHARED.exists(), "needs the real files in ../shared/data")
    def test_real_takes(self):
        for take in sorted(SHARED.glob("clips/*/*.[bB][vV][hH]")):
            with self.subTest(take=take.name):
                self.check_take(take)

    @unittest.skipUnless(SHARED.exists(), "needs the real files in ../shared/data")
    def test_real_characters(self):
        for character in sorted([*SHARED.glob("bodies/lanky.*"), *SHARED.glob("rigs/**/CesiumMan.glb")]):
            with self.subTest(character=character.name):
                self.check_skin(character.name, "retarget", "walk", character, "--method", "rotations")

    def test_usdcat_prints_a_bvh(self):
        self.assertIn('def SkelAnimation "Animation"', run("usdcat", AWKWARD))

    def test_the_manual_runs_as_written(self):
        manual = (ROOT / "docs/reference/usd.md").read_text("utf-8")
        blocks = re.findall(r"^```sh\n(.*?)^```", manual, re.MULTILINE | re.DOTALL)
        run("sh", "-ec", 'cd "$1"; PATH=$2:$PATH\n' + "".join(blocks), "sh", self.folder, ROOT / "build/bin")
        self.assertIn('def SkelRoot "Walker"', (self.folder / "flat.usda").read_text("utf-8"))

    def test_reference_with_scale(self):
        cli("convert", AWKWARD, "-o", self.folder / "positions.csv")
        stage = Usd.Stage.CreateInMemory()
        stage.SetTimeCodesPerSecond(120)
        stage.DefinePrim("/Dancer").GetReferences().AddReference(f"{AWKWARD}:SDF_FORMAT_ARGS:scale=0.01")
        self.assert_joints_match(stage, self.folder / "positions.csv", 0.01)
        with self.assertRaisesRegex(Tf.ErrorException, "scale argument"):
            Sdf.Layer.FindOrOpen(str(AWKWARD), {"scale": "-1"})

    def test_metadata_only(self):
        brief, whole = (Sdf.Layer.OpenAsAnonymous(str(AWKWARD), metadataOnly=only) for only in (True, False))
        self.assertFalse(brief.rootPrims)
        self.assertTrue(whole.rootPrims)
        for key in ("defaultPrim", "metersPerUnit", "upAxis", "endTimeCode", "timeCodesPerSecond"):
            self.assertEqual(brief.pseudoRoot.GetInfo(key), whole.pseudoRoot.GetInfo(key))

    def test_read_only(self):
        take = Path(shutil.copy(AWKWARD, self.folder))
        layer = Sdf.Layer.FindOrOpen(str(take))
        with self.assertRaises(Tf.ErrorException):
            layer.Save(force=True)
        self.assertEqual(take.read_bytes(), AWKWARD.read_bytes())

    def test_bad_file_carries_our_message(self):
        for name, text, message in (("nan.bvh", AWKWARD.read_text("utf-8").replace("5 88", "5 nan"), r"nan\.bvh:39"),
                                    ("empty.bvh", "", r"empty\.bvh.*empty")):
            (self.folder / name).write_text(text, "utf-8")
            with self.assertRaisesRegex(Tf.ErrorException, message):
                Sdf.Layer.FindOrOpen(str(self.folder / name))


if __name__ == "__main__":
    unittest.main()
