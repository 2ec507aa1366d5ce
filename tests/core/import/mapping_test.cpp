#include "core/import/mapping/auto_map.h"
#include "core/import/rest_pose/checks.h"
#include "core/math/rotation.h"
#include "core/rig/presets.h"
#include "tests/support/registry.h"
#include "tests/support/synthetic_rig.h"

#include <fmt/format.h>

namespace understudy {

class MappingTest : public QObject {
    Q_OBJECT

    static RoleMap rolesOf(const Asset& asset) { return autoMap(asset.skeleton, asset.clip).roles; }

    /// The names of the roles that have different joints.
    static QString differences(const RoleMap& a, const RoleMap& b) {
        std::string names;
        for (const Role role : allOf<Role>())
            if (a[role] != b[role])
                names += fmt::format("{} ", roleName(role));
        return QString::fromStdString(names);
    }

    template <class Rename>
    static Asset renamed(Asset asset, Rename rename) {
        const RoleMap roles = rolesOf(asset);
        std::vector<Joint> joints = asset.skeleton.joints();
        for (const Role role : allOf<Role>())
            if (roles.has(role))
                joints[roles[role]].name = rename(role, joints[roles[role]].name);
        asset.skeleton = Skeleton(joints);
        return asset;
    }

private slots:
    void matchesLoneNames() {
        const std::vector<std::pair<const char*, std::optional<Role>>> cases{
            {"LEFT_UPPER_ARM", Role::LeftUpperArm},
            {"mixamorig:RightForeArm", Role::RightLowerArm},
            {"Knee R", Role::RightLowerLeg},
            {"lhumerus", Role::LeftUpperArm},
            {"Pelvis", Role::Hips},
            {"Foot_L", Role::LeftFoot},
            {"L shoulder", Role::LeftShoulder},
            {"Bip01 L Finger11", Role::LeftIndexIntermediate},
            {"right pinky 3", Role::RightLittleDistal},
            {"左ひじ", Role::LeftLowerArm},
            {"Armature", std::nullopt},
            {"handIK.l", std::nullopt},
            {"", std::nullopt}};
        for (const auto& [name, role] : cases)
            QVERIFY2(matchRoleName(name) == role, name);
    }

    void mapsEveryPresetsNamesWithAndWithoutAPrefix() {
        const Asset asset = test::syntheticMotion({}, 12);
        QVERIFY(findNamePreset("Mixamo") && !findNamePreset("nothing"));
        for (const NamePreset& preset : namePresets())
            for (const std::string prefix : {"", "rig:", "Actor7_"}) {
                const Asset named = renamed(asset, [&](Role role, const std::string&) {
                    return prefix + (preset.joints[role].empty() ? "extra" : preset.joints[role]);
                });
                QCOMPARE(QString::fromStdString(prefix + preset.name) + differences(rolesOf(named), rolesOf(asset)),
                         QString::fromStdString(prefix + preset.name));
            }
    }

    void tellsAClavicleFromAnUpperArmOfTheSameName() {
        const Asset asset = renamed(test::syntheticRig({.clavicles = false}), [](Role role, const std::string& name) {
            return role == Role::LeftUpperArm ? "LeftShoulder" : role == Role::RightUpperArm ? "RightShoulder" : name;
        });
        QCOMPARE(rolesOf(asset)[Role::LeftUpperArm], asset.skeleton.find("LeftShoulder"));
        QVERIFY(!rolesOf(asset).has(Role::LeftShoulder));
        const Asset usual = test::syntheticRig();
        QCOMPARE(rolesOf(usual)[Role::LeftShoulder], usual.skeleton.find("LeftShoulder"));
    }

    void mapsByShapeAlone() {
        for (std::uint32_t seed = 0; seed < 32; ++seed) {
            const auto bit = [&](int place) { return (seed >> place) % 2 == 1; };
            const test::RigOptions options{
                static_cast<int>(1 + seed % 6), static_cast<int>(seed % 3), bit(0), bit(1), bit(2), bit(3), bit(4)};
            const Asset asset = test::syntheticMotion(options, seed % 5 == 0 ? 0 : 30, seed);
            const RoleMap byShape = rolesOf(test::withoutNames(asset, seed));
            QCOMPARE(QString::number(seed) + differences(byShape, rolesOf(asset)), QString::number(seed));
            QVERIFY(byShape.bindings[Role::LeftHand].confidence < rolesOf(asset).bindings[Role::LeftHand].confidence);
        }
    }

    void swapsTheSidesOfAMirroredCapture() {
        const Asset asset = test::syntheticMotion();
        QCOMPARE(autoMap(asset.skeleton, asset.clip).swapped, SwappedNames::None);
        const Asset mirror = renamed(
            asset, [](Role role, const std::string&) { return findNamePreset("mixamo")->joints[mirrored(role)]; });
        QCOMPARE(differences(rolesOf(mirror), rolesOf(asset)), QString());
        Diagnostics diagnostics;
        understand(mirror, {}, diagnostics);
        QVERIFY(diagnostics.warnings().at(0).find("mirrored") != std::string::npos);
    }

    void givesAQuadrupedNoLimbs() {
        Asset asset = test::syntheticRig();
        std::vector<Joint> joints = asset.skeleton.joints();
        joints[0].rest.rotation = rotationAbout(Vec3::UnitX(), pi / 2);
        for (const Side side : allOf<Side>()) {
            joints[rolesOf(asset)[onSide(Role::LeftUpperLeg, side)]].rest.rotation =
                joints[0].rest.rotation.conjugate();
            joints[rolesOf(asset)[onSide(Role::LeftUpperArm, side)]].rest.rotation =
                rotationAbout(Vec3::UnitY(), -sideSign(side) * pi / 2);
        }
        asset.skeleton = Skeleton(joints);
        QCOMPARE(missingRoles(test::understood(asset).character).size(), std::size_t{4});
    }

    void aTableWinsAndItsMistakesAreNamed() {
        const Asset asset = test::syntheticRig();
        Overrides overrides;
        overrides.map = MappingTable{
            {}, {{Role::Head, "rig:neck", {}}, {Role::LeftToes, "", {}}, {Role::LeftHand, "Paw", {}, 9}}, {}};
        Diagnostics diagnostics;
        const RoleMap roles = understand(asset, overrides, diagnostics).character.roles;
        QCOMPARE(roles[Role::Head], asset.skeleton.find("Neck"));
        QVERIFY(!roles.has(Role::LeftToes));
        QCOMPARE(roles[Role::LeftHand], asset.skeleton.find("LeftHand"));
        QVERIFY(diagnostics.warnings().at(0).find("\"Paw\" (line 9)") != std::string::npos);
    }

    void mirrorsATableByNameOrByShape() {
        for (const Asset& asset : {test::syntheticRig(), test::withoutNames(test::syntheticRig(), 3)}) {
            const MappingTable whole = toTable(rolesOf(asset), asset.skeleton);
            MappingTable half = whole;
            std::erase_if(half.rows, [](const MappingRow& row) { return sideOf(row.role) == Side::Right; });
            QVERIFY(mirrorTable(half, asset.skeleton, Side::Left) == whole);
        }
    }

    void findsFaultsInAMap() {
        const Asset asset = test::syntheticRig();
        const auto firstFault = [&](Role role, const char* joint) {
            RoleMap roles = rolesOf(asset);
            roles.set(role, asset.skeleton.find(joint));
            return checkMapping(asset.skeleton, roles).at(0).fault;
        };
        QVERIFY(checkMapping(asset.skeleton, rolesOf(asset)).empty());
        QCOMPARE(firstFault(Role::LeftLowerArm, ""), MappingFault::Missing);
        QCOMPARE(firstFault(Role::Head, "Neck"), MappingFault::Doubled);
        QCOMPARE(firstFault(Role::LeftFoot, "RightToeBase"), MappingFault::WronglyParented);
    }
};

UNDERSTUDY_TEST(MappingTest)

} // namespace understudy

#include "mapping_test.moc"
