"""Positions, SMPL and ASF/AMC on the real files in ../shared/data. It prints the figures that the manual gives."""

import json
import unittest
from pathlib import Path

import numpy as np
from harness import SHARED
from motion import LIMB_BONES, MotionTest, degrees_between, limb_errors, limb_twist_steps, role_track, world_rotations

CMU_BVH = Path("/usr/share/assimp/models/BVH/01_01.bvh")
AMASS = SHARED / "arrays/amass_sample.npz"


@unittest.skipUnless(SHARED.is_dir(), "needs the real files in ../shared/data")
class RealSources(MotionTest):
    def humanoids(self):
        for file in sorted((SHARED / "clips").glob("*/*")):
            done = self.cli("info", file, "--json")
            if json.loads(done.stdout)["frames"] > 0:
                take = self.arrays_of(file, "--source-units", json.loads(done.stdout)["metres_per_unit"])
                if all(role in take["roles"] for bone in LIMB_BONES for role in bone):
                    yield file, take

    def test_positions_alone_give_the_limbs_of_the_bvh(self):
        rows = []
        for file, take in self.humanoids():
            with self.subTest(file.name):
                wanted = self.retargeted(file)
                self.cli("convert", file, "-o", "clean.csv")
                noise = np.random.default_rng(1).normal(0, 0.01 / take["metres_per_unit"], take["positions"].shape)
                np.savez("noisy.npz", positions=take["positions"] + noise, names=take["names"],
                         frame_time=take["frame_time"])
                clean, noisy = self.retargeted("clean.csv"), self.retargeted("noisy.npz")
                errors = [limb_errors(result, wanted) for result in (clean, noisy)]
                # A flip is a turn about a bone that the BVH does not have. The jump from a leading T-pose is none.
                flip = max((limb_twist_steps(result) - limb_twist_steps(wanted))[1:].max(initial=0)
                           for result in (clean, noisy))
                rows.append((errors[0].mean(), errors[0].max(), errors[1].mean(), np.percentile(errors[1], 95), flip))
                print(f"{file.parent.name + '/' + file.name:<56}" + "".join(f"{value:8.2f}" for value in rows[-1]))
                # In a few frames a spike is bridged in one take and not in the other.
                self.assertLess(np.percentile(errors[0], 99), 2)
                self.assertLess(errors[1].mean(axis=0).max(), 5)
                self.assertLess(flip, 30)
        print(f"{len(rows)} takes; degrees of: clean mean, clean worst, noisy mean, noisy 95%, twist in a frame")
        for name, summary in (("mean", np.mean), ("worst", np.max)):
            print(f"{name:<56}" + "".join(f"{value:8.3f}" for value in summary(rows, axis=0)))

    @unittest.skipUnless(CMU_BVH.exists(), "needs Debian's assimp-testmodels")
    def test_amc_matches_the_bvh_of_the_same_take(self):
        amc = self.arrays_of(SHARED / "amc/01_01.amc")
        bvh = self.arrays_of(CMU_BVH, "--trim", "1:")  # It starts with a T-pose.
        errors = limb_errors(amc, bvh)
        legs = [role for bone in LIMB_BONES[4:] for role in bone] + ["hips"]
        apart = max(np.linalg.norm(role_track(amc, role) - role_track(bvh, role), axis=1).max() for role in legs)
        print(f"AMC: limbs within {errors.max():.4f} degrees; legs within {1000 * apart:.3f} mm")
        self.assertLess(errors.max(), 0.1)
        self.assertLess(apart, 0.001)
        self.assertAlmostEqual(amc["frame_time"], 1 / 120)

    def test_kimodos_joints_keep_their_places_and_rotations(self):
        take = self.arrays_of(SHARED / "arrays/kimodo_soma.npz")
        with np.load(SHARED / "arrays/kimodo_soma.npz") as arrays:
            np.testing.assert_allclose(take["positions"], arrays["posed_joints"], atol=1e-4)
            np.testing.assert_allclose(world_rotations(take), arrays["global_rot_mats"], atol=1e-4)

    def test_amass_limbs_follow_its_markers(self):
        take = self.arrays_of(AMASS)
        with np.load(AMASS) as arrays:
            markers = dict(zip(arrays["marker_labels"].astype(str), arrays["marker_data"].transpose(1, 0, 2)))
        # A joint is about midway between these markers on the skin.
        around = {"UpperArm": "FSH BSH", "LowerArm": "IEL ELB", "Hand": "IWR OWR", "LowerLeg": "KNE KNI",
                  "Foot": "ANK HEL", "MiddleProximal": "MBH", "MiddleDistal": "MDIP"}

        def marked(role):
            side = "left" if role.startswith("left") else "right"
            if role.endswith("UpperLeg"):  # The hip joint is a quarter of the way from its trochanter to the other.
                near, far = ("LHIP", "RHIP") if side == "left" else ("RHIP", "LHIP")
                return 0.75 * markers[near] + 0.25 * markers[far]
            return np.mean([markers[side[0].upper() + name] for name in around[role.removeprefix(side)].split()], 0)

        fingers = [(side + "MiddleProximal", side + "MiddleDistal") for side in ("left", "right")]
        for start, end in LIMB_BONES + fingers:
            angle = degrees_between(role_track(take, end) - role_track(take, start), marked(end) - marked(start))
            apart = np.linalg.norm(role_track(take, end) - marked(end), axis=1)
            print(f"AMASS {start:<20}{angle.mean():6.1f} degrees; {end} {100 * apart.mean():.1f} cm from its markers")
            self.assertLess(angle.mean(), 20 if (start, end) in fingers else 15)


if __name__ == "__main__":
    unittest.main()
