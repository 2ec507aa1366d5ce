#include "core/anim/mesh_tools.h"
#include "core/import/anatomy/anatomy.h"
#include "core/import/rest_pose/checks.h"
#include "core/math/rotation.h"
#include "core/retarget/retarget.h"
#include "core/rig/body_measures.h"
#include "core/rig/regraft.h"
#include "tests/support/messages.h"
#include "tests/support/registry.h"
#include "tests/support/synthetic_animal.h"
#include "tests/support/synthetic_rig.h"

#include <fmt/format.h>
#include <map>
#include <random>

namespace understudy {

/// Every joint that carries skin gets its pose, whatever its parent in the file.
class WholeRigsTest : public QObject {
    Q_OBJECT

    using Change = std::function<void(std::vector<Graft>&)>;

    static Asset changed(Asset asset, const Change& change) {
        std::vector<Graft> grafts = graftsOf(asset.skeleton);
        change(grafts);
        const Regraft regraft(asset.skeleton, std::move(grafts));
        asset.skeleton = regraft.skeleton();
        asset.clip = regraft.carry(asset.clip);
        asset.mesh = regraft.carry(asset.mesh);
        return asset;
    }

    static Asset hungFromRoot(const Asset& asset, std::initializer_list<const char*> names) {
        return changed(asset, [&](std::vector<Graft>& grafts) {
            for (const char* name : names)
                grafts[asset.skeleton.find(name)].joint.parent = 0;
        });
    }

    /// An octahedron for each joint, round the middle of its bone.
    static void addPiece(MeshPart& part, const Vec3& centre, float radius, JointIndex joint) {
        const auto first = static_cast<std::uint32_t>(part.positions.size());
        for (int corner = 0; corner < 6; ++corner) {
            part.normals.emplace_back(Vec3::Unit(corner / 2) * (corner % 2 == 0 ? 1.0F : -1.0F));
            part.positions.emplace_back(centre + part.normals.back() * radius);
            part.weights.push_back(rigidWeights(joint));
        }
        for (std::uint32_t face = 0; face < 8; ++face)
            part.triangles.push_back({first + (face & 1), first + 2 + (face >> 1 & 1), first + 4 + (face >> 2)});
    }

    static Asset skinned(Asset asset) {
        const Skeleton& skeleton = asset.skeleton;
        const WorldPose rest = toWorld(skeleton, restPose(skeleton));
        MeshPart part{"body"};
        for (JointIndex joint = 1; joint < skeleton.size(); ++joint) {
            const std::vector<JointIndex>& children = skeleton.children(joint);
            const Vec3 end = children.empty() ? rest[joint] * skeleton[joint].endSite.value_or(Vec3::Zero())
                                              : rest.position(children.front());
            for (const float along : {0.2F, 0.8F})
                addPiece(part, rest.position(joint) + (end - rest.position(joint)) * along, 0.02F, joint);
        }
        asset.mesh = std::make_shared<SkinnedMesh>(SkinnedMesh{{part}});
        asset.inCoreSpace = true;
        return asset;
    }

    static Asset body() { return skinned(test::syntheticRig({.dummyRoot = true, .size = 0.8F})); }

    static Asset withPiece(Asset asset, const char* name, JointIndex parent, const Vec3& place) {
        asset = changed(asset, [&](std::vector<Graft>& grafts) {
            grafts.push_back({{name, parent}, noJoint, {Quat::Identity(), place}});
        });
        SkinnedMesh mesh = *asset.mesh;
        addPiece(mesh.parts.emplace_back(MeshPart{name}), place, 0.02F, asset.skeleton.find(name));
        asset.mesh = std::make_shared<SkinnedMesh>(std::move(mesh));
        return asset;
    }

    /// As it is written.
    static Take performed(const Asset& take, const Asset& target) {
        const Take source = test::understood(take);
        const Character character = test::understood(target).character;
        Diagnostics diagnostics;
        return inFileTree(
            {character,
             retarget({source.character}, source.clip, {character}, {.method = Method::Rotations}, diagnostics).clip});
    }

    static Asset motion() { return test::syntheticMotion({.dummyRoot = true}, 30); }

    static std::vector<Vec3> skinAt(const Take& take, int frame, std::size_t part = 0) {
        const Skeleton& skeleton = take.character.skeleton;
        return skinPositions(take.character.mesh->parts[part],
                             skinningTransforms(skeleton, toWorld(skeleton, take.clip.frame(frame))));
    }

    /// Metres, at worst.
    static float skinGap(const Take& a, const Take& b, std::size_t partOfB = 0) {
        float worst = 0;
        for (int frame = 0; frame < a.clip.frameCount(); frame += 7) {
            const std::vector<Vec3> one = skinAt(a, frame);
            const std::vector<Vec3> other = skinAt(b, frame, partOfB);
            for (std::size_t v = 0; v < one.size(); ++v)
                worst = std::max(worst, (one[v] - other[v]).norm());
        }
        return worst;
    }

    /// Metres by which the joint's place on another changes.
    static float slip(const Take& take, const char* name, const char* onName) {
        const Skeleton& skeleton = take.character.skeleton;
        const auto place = [&](LocalPoseView pose) -> Vec3 {
            return worldTransform(skeleton, pose, skeleton.find(onName)).inverse() *
                   worldTransform(skeleton, pose, skeleton.find(name)).translation;
        };
        return (place(take.clip.frame(take.clip.frameCount() - 1)) - place(restPose(skeleton))).norm();
    }

    static bool hasFileTreeOf(const Take& take, const Asset& asset) {
        return std::ranges::equal(
            take.character.skeleton.joints(), asset.skeleton.joints(),
            [](const Joint& a, const Joint& b) { return a.name == b.name && a.parent == b.parent; });
    }

    /// The joints that the understood asset has under another parent than `sound` has.
    static std::string misplaced(const Asset& asset, const Skeleton& sound) {
        const Skeleton found = test::understood(asset).character.skeleton;
        std::string names;
        for (const Joint& joint : found.joints())
            if (joint.parent != noJoint && sound.find(found[joint.parent].name) != sound.parent(sound.find(joint.name)))
                names += fmt::format("{} under {}; ", joint.name, found[joint.parent].name);
        return names;
    }

    /// Rigify's names. With `controls`, the limbs hang from a copy of the spine, and otherwise from the root.
    static Asset asControlRig(const Asset& asset, bool controls) {
        const std::map<std::string, std::string> names{
            {"Hips", "spine"},      {"Spine", "spine.001"}, {"Spine1", "spine.002"},  {"Spine2", "spine.003"},
            {"Neck", "spine.004"},  {"Head", "spine.006"},  {"Shoulder", "shoulder"}, {"Arm", "upper_arm"},
            {"ForeArm", "forearm"}, {"Hand", "hand"},       {"UpLeg", "thigh"},       {"Leg", "shin"},
            {"Foot", "foot"},       {"ToeBase", "toe"}};
        const Skeleton& skeleton = asset.skeleton;
        return changed(asset, [&](std::vector<Graft>& grafts) {
            for (JointIndex joint = 1; joint < skeleton.size(); ++joint) {
                const std::string& old = skeleton[joint].name;
                const std::size_t side = old.starts_with("Left") ? 4 : old.starts_with("Right") ? 5 : 0;
                const std::string part = names.at(old.substr(side));
                const std::string name = side == 0 ? part : fmt::format("{}.{}", part, old[0]);
                grafts[joint].joint.name = "DEF-" + name;
                const JointIndex parent = skeleton.parent(joint);
                const JointIndex helper = controls && parent > 0 ? skeleton.size() + parent - 1 : 0;
                if (part == "thigh" || part == "shoulder" || part == "upper_arm")
                    grafts[joint].joint.parent = helper;
                if (controls)
                    grafts.push_back({{"ORG-" + name, helper}, joint});
            }
        });
    }

private slots:
    void anyTreeOfTheSameJointsGivesTheSameSkin() {
        const Asset sound = body();
        const Take wanted = performed(motion(), sound);
        QVERIFY(test::understood(sound).character.fileTree.empty());
        for (std::uint32_t seed = 0; seed < 60; ++seed) {
            std::mt19937 random(seed);
            const std::uint32_t oneIn = 1 + seed % 12;
            const auto shuffle = [&](std::vector<Graft>& grafts) {
                for (std::size_t joint = 2; joint < grafts.size(); ++joint)
                    if (random() % oneIn == 0)
                        grafts[joint].joint.parent = static_cast<JointIndex>(random() % joint);
            };
            const Asset odd = changed(sound, shuffle);
            const Asset oddTake = changed(motion(), shuffle);
            QCOMPARE(misplaced(odd, sound.skeleton), "");
            QCOMPARE(misplaced(oddTake, sound.skeleton), "");
            const Take result = performed(motion(), odd);
            QVERIFY2(skinGap(wanted, result) < 1e-4F, fmt::format("character of seed {}", seed).c_str());
            QVERIFY(hasFileTreeOf(result, odd));
            QVERIFY2(skinGap(wanted, performed(oddTake, sound)) < 1e-3F, fmt::format("take of seed {}", seed).c_str());
        }
    }

    void aControlRigStaysWholeAsCharacterAndAsTake() {
        const test::RigOptions options{.fingers = false, .dummyRoot = true};
        const Asset sound = skinned(test::syntheticRig(options));
        const Asset take = test::syntheticMotion(options, 30);
        const Asset other = body();
        for (const bool controls : {false, true}) {
            QVERIFY(skinGap(performed(motion(), sound), performed(motion(), asControlRig(sound, controls))) < 1e-4F);
            QVERIFY(skinGap(performed(take, other), performed(asControlRig(take, controls), other)) < 1e-3F);
            QVERIFY(checkMapping(test::understood(asControlRig(sound, controls)).character).empty());
        }
    }

    void limbsThatStartWithATwistJointTurnAtIt() {
        const Asset sound = test::syntheticRig({.fingers = false, .dummyRoot = true});
        const Asset halved = skinned(changed(sound, [&](std::vector<Graft>& grafts) {
            for (const std::string side : {"Left", "Right"}) {
                const JointIndex thigh = sound.skeleton.find(side + "UpLeg");
                grafts[thigh].joint.name = side + "_thigh_twist";
                grafts.push_back({{side + "_thigh_stretch", 0}, thigh, {Quat::Identity(), {0, -0.215F, 0}}});
                grafts[thigh + 1].joint = {side + "_leg_stretch", 0};
            }
        }));
        const Take result = performed(motion(), halved);
        const Character& character = result.character;
        QCOMPARE(character.skeleton[character.roles[Role::LeftUpperLeg]].name, "Left_thigh_twist");
        QVERIFY(slip(result, "Left_thigh_twist", "Hips") < 1e-4F);
        QVERIFY(slip(result, "Right_leg_stretch", "Right_thigh_twist") < 1e-4F);
    }

    void aCoatOnASecondArmatureIsWorn() {
        const Asset sound = body();
        const int count = sound.skeleton.size();
        Asset dressed = changed(sound, [&](std::vector<Graft>& grafts) {
            for (JointIndex joint = 1; joint < count; ++joint) {
                const JointIndex parent = sound.skeleton.parent(joint);
                grafts.push_back({{sound.skeleton[joint].name + "_2", parent == 0 ? 0 : parent + count - 1}, joint});
            }
        });
        SkinnedMesh mesh = *dressed.mesh;
        for (VertexWeights& vertex : mesh.parts.emplace_back(sound.mesh->parts[0]).weights)
            vertex.joints[0] += count - 1;
        dressed.mesh = std::make_shared<SkinnedMesh>(std::move(mesh));
        const Take result = performed(motion(), dressed);
        QVERIFY(skinGap(performed(motion(), sound), result) < 1e-4F);
        QVERIFY(skinGap(result, result, 1) < 1e-4F);
    }

    void looseFeetWithNoNamesHangFromTheShinsThatTheyTouch() {
        const Asset loose = changed(hungFromRoot(body(), {"LeftFoot", "RightFoot"}), [](std::vector<Graft>& grafts) {
            for (Graft& graft : grafts)
                graft.joint.name = fmt::format("bone{}", graft.source);
        });
        const Character character = test::understood(loose).character;
        QVERIFY(checkMapping(character).empty());
        for (const Side side : allOf<Side>())
            QCOMPARE(character.skeleton.parent(character.roles[onSide(Role::LeftFoot, side)]),
                     character.roles[onSide(Role::LeftLowerLeg, side)]);
    }

    void armsThatHangBesideTheSpineGoWithItsTop() {
        const Asset sound = skinned(test::syntheticRig({.clavicles = false, .dummyRoot = true}));
        const Asset odd = changed(sound, [&](std::vector<Graft>& grafts) {
            for (const char* arm : {"LeftArm", "RightArm"})
                grafts[sound.skeleton.find(arm)].joint.parent = sound.skeleton.find("Hips");
            for (const char* trunk : {"Hips", "Spine", "Spine1", "Spine2"})
                grafts[sound.skeleton.find(trunk)].joint.name = fmt::format("body{}", sound.skeleton.find(trunk));
        });
        QVERIFY(skinGap(performed(motion(), sound), performed(motion(), odd)) < 1e-4F);
    }

    void aLegWithAHockBendsAtItsKneeAndIsNotMirrored() {
        const Asset sound = skinned(test::syntheticRig({.fingers = false, .dummyRoot = true}));
        Asset mech = changed(sound, [&](std::vector<Graft>& grafts) {
            for (const std::string side : {"Left", "Right"}) {
                const JointIndex knee = sound.skeleton.find(side + "Leg");
                grafts[knee].joint.name = side + "MidLeg";
                grafts[knee].offsetLocal.translation = {0, 0.1F, 0.2F};
                grafts[sound.skeleton.find(side + "Foot")].joint.parent = static_cast<JointIndex>(grafts.size());
                grafts.push_back({{side + "LowerLeg", knee}, knee, {Quat::Identity(), {0, -0.1F, -0.2F}}});
            }
        });
        mech.clip = Clip(restPose(mech.skeleton), 10, 0.1);
        const Character character = test::understood(mech).character;
        QCOMPARE(character.skeleton[character.roles[Role::LeftUpperLeg]].name, "LeftUpLeg");
        QCOMPARE(character.skeleton[character.roles[Role::LeftLowerLeg]].name, "LeftMidLeg");
    }

    void aShinThatIsCalledAnUpperLegIsStillTheShin() {
        const Asset sound = body();
        const Asset odd = changed(sound, [&](std::vector<Graft>& grafts) {
            for (const std::string side : {"Left", "Right"})
                std::swap(grafts[sound.skeleton.find(side + "UpLeg")].joint.name,
                          grafts[sound.skeleton.find(side + "Leg")].joint.name);
        });
        QVERIFY(skinGap(performed(motion(), sound), performed(motion(), odd)) < 1e-4F);
    }

    void fingersThatStartAtTheEndOfTheForearmMakeAHand() {
        Asset asset = test::syntheticRig({.fingers = false});
        asset = changed(asset, [&](std::vector<Graft>& all) {
            for (const Side side : allOf<Side>()) {
                const std::string word = side == Side::Left ? "Left" : "Right";
                const JointIndex hand = asset.skeleton.find(word + "Hand");
                all[hand].joint = {word + "Middle1", asset.skeleton.parent(hand)};
                all.push_back({{word + "Index1", asset.skeleton.parent(hand)}, hand});
                const auto index = static_cast<JointIndex>(all.size()) - 1;
                all.push_back({{word + "Index2", index}, hand, {Quat::Identity(), {0.09F * sideSign(side), 0, 0.02F}}});
                all.push_back({{word + "Middle2", hand}, hand, {Quat::Identity(), {0.09F * sideSign(side), 0, 0}}});
            }
        });
        const Character character = test::understood(asset).character;
        QVERIFY(hasBothSides(character.roles, Role::LeftHand) && checkMapping(character).empty());
        QCOMPARE(character.skeleton[character.roles[Role::RightIndexProximal]].name, "RightIndex2");
        QCOMPARE(character.skeleton[character.roles[Role::RightMiddleProximal]].name, "RightMiddle2");
    }

    void anAnimalsLoosePawsGoByItsShapeAndNotByTheirNames() {
        const Asset dog =
            changed(test::syntheticAnimal({.loosePaws = true, .skinned = true}), [](std::vector<Graft>& grafts) {
                for (Graft& graft : grafts)
                    for (const auto& [from, to] : {std::pair("Leg0_", "FrontLeg"),
                                                   {"Leg1_", "BackLeg"},
                                                   {"Paw0", "FrontFoot"},
                                                   {"Paw1", "BackFoot"},
                                                   {"Toe", "Claw"}})
                        graft.joint.name = test::replaced(graft.joint.name, from, to);
            });
        QCOMPARE(parentsByEvidence(dog), parentsOf(dog.skeleton));
        const Skeleton skeleton = test::understood(dog).character.skeleton;
        QCOMPARE(skeleton.parent(skeleton.find("FrontFoot_L")), skeleton.find("FrontLeg2_L"));
        QCOMPARE(skeleton.parent(skeleton.find("BackFoot_R")), skeleton.find("BackLeg2_R"));
    }

    void handsOnABodyWithNoRolesAreNotTornFromIt() {
        const Asset sound = body();
        Character character = test::understood(sound).character;
        for (const Role role : allOf<Role>())
            if (role < Role::LeftHand || (role > Role::LeftLittleDistal && role < Role::RightHand))
                character.roles.bindings[role] = {};
        const Take source = test::understood(motion());
        Diagnostics diagnostics;
        const Clip clip =
            retarget({source.character}, source.clip, {character}, {.method = Method::Rotations}, diagnostics).clip;
        QVERIFY(slip({character, clip}, "LeftHand", "LeftForeArm") < 1e-4F);
        QCOMPARE(checkMapping(character).back().fault, MappingFault::LeftBehind);
    }

    void hipsOfUnevenHeightPassTheChecks() {
        const Asset sound = body();
        const Character character = test::understood(changed(sound, [&](std::vector<Graft>& grafts) {
                                        grafts[sound.skeleton.find("LeftUpLeg")].offsetLocal.translation.y() = 0.013F;
                                    })).character;
        for (const PoseCheck& check : checkPose(character, character.reference.world, 0.0F))
            QVERIFY2(check.passed(), check.title.data());
    }

    void aPieceBesideTheSkeletonGoesWithWhatItLiesOn() {
        const Asset sound = body();
        const Vec3 head =
            worldTransform(sound.skeleton, restPose(sound.skeleton), sound.skeleton.find("Head")).translation;
        const Asset hatted = withPiece(sound, "hat", 0, head + Vec3(0, 0.15F, 0));
        QVERIFY(slip(performed(motion(), hatted), "hat", "Head") < 1e-4F);
        QVERIFY(checkMapping(test::understood(hatted).character).empty());
    }

    void skinThatWouldBeLeftBehindFailsTheCheck() {
        const std::vector<MappingProblem> problems =
            checkMapping(test::understood(withPiece(body(), "lamp", 0, {0, 1, 1.5F})).character);
        QCOMPARE(problems.size(), 1U);
        QCOMPARE(problems[0].fault, MappingFault::LeftBehind);
        VERIFY_CONTAINS(problems[0].message, "lamp");
    }

    void fingersThatAreAllSiblingsGetRolesByTheirNames() {
        const std::array<const char*, 4> bones{"phalanx-distal", "metacarpal", "phalanx-proximal",
                                               "phalanx-intermediate"};
        const std::array<float, 4> along{0.16F, 0.03F, 0.09F, 0.13F};
        std::vector<Joint> joints{{"wrist"}};
        for (const char* finger : {"index", "middle", "ring"})
            for (std::size_t i = 0; i < bones.size(); ++i)
                joints.push_back({fmt::format("{}-finger-{}", finger, bones[i]),
                                  0,
                                  {Quat::Identity(),
                                   {along[i], 0, -0.02F * std::floor(static_cast<float>(joints.size() - 1) / 4)}}});
        const Character hand = test::understood({.skeleton = Skeleton(joints), .inCoreSpace = true}).character;
        const Side side = hand.roles.has(Role::LeftHand) ? Side::Left : Side::Right;
        const auto nameOf = [&](Role left) { return hand.skeleton[hand.roles[onSide(left, side)]].name; };
        QCOMPARE(nameOf(Role::LeftRingProximal), "ring-finger-phalanx-proximal");
        QCOMPARE(nameOf(Role::LeftRingIntermediate), "ring-finger-phalanx-intermediate");
        QCOMPARE(nameOf(Role::LeftRingDistal), "ring-finger-phalanx-distal");
    }

    void sidesComeFromTheSkeletonWhenTheNamesAreWrong_data() {
        QTest::addColumn<QString>("from");
        QTest::addColumn<bool>("warns");
        QTest::newRow("arms") << "Shoulder" << true;
        QTest::newRow("legs") << "UpLeg" << true;
        QTest::newRow("arms below the clavicles") << "Arm" << false;
        QTest::newRow("hands") << "Hand" << false;
    }

    void sidesComeFromTheSkeletonWhenTheNamesAreWrong() {
        QFETCH(QString, from);
        QFETCH(bool, warns);
        const Asset sound = motion();
        const Skeleton& skeleton = sound.skeleton;
        const Asset swapped = changed(sound, [&](std::vector<Graft>& grafts) {
            for (Graft& graft : grafts)
                if (skeleton.isAncestor(skeleton.find("Left" + from.toStdString()), graft.source))
                    graft.joint.name.replace(0, 4, "Right");
                else if (skeleton.isAncestor(skeleton.find("Right" + from.toStdString()), graft.source))
                    graft.joint.name.replace(0, 5, "Left");
        });
        QVERIFY(skinGap(performed(sound, body()), performed(swapped, body())) < 1e-4F);
        Diagnostics diagnostics;
        understand(swapped, {}, diagnostics);
        QCOMPARE(test::allText(diagnostics).find("swapped in the map") != std::string::npos, warns);
    }

    void rigsOfTheSameJointsMapByName() {
        const auto unnamed = [](const Asset& asset) {
            return changed(asset, [](std::vector<Graft>& grafts) {
                for (Graft& graft : grafts)
                    graft.joint.name = fmt::format("bone{}", graft.source);
            });
        };
        // The joint in the middle of each forearm bends, as a wing's does and a twist joint does not.
        Asset take = test::syntheticMotion({.twistJoints = true, .dummyRoot = true}, 30);
        const JointIndex middle = take.skeleton.find("LeftForeArmTwist");
        take.clip.frame(29)[middle].rotation = rotationAbout(Vec3::UnitY(), -0.4F);
        const Asset larger = unnamed(test::syntheticRig({.twistJoints = true, .dummyRoot = true, .size = 1.1F}));
        const Take source = test::understood(unnamed(take));
        Character target = test::understood(larger).character;
        for (const bool takenForAnAnimal : {false, true}) {
            if (takenForAnAnimal)
                target.roles = {};
            Diagnostics diagnostics;
            const Clip result =
                retarget({source.character}, source.clip, {target}, {.method = Method::Rotations}, diagnostics).clip;
            for (JointIndex joint = 2; joint < take.skeleton.size(); ++joint)
                QVERIFY2(angleBetween(result.frame(29)[joint].rotation, take.clip.frame(29)[joint].rotation) <
                             radians(1),
                         take.skeleton[joint].name.c_str());
        }
    }

    void aRigWithLooseFeetComesBackAsItsFileHasIt() {
        for (const Asset& asset :
             {hungFromRoot(motion(), {"LeftFoot", "RightHand"}), test::syntheticTrot({.loosePaws = true}, 30)}) {
            const Take take = test::understood(asset);
            QVERIFY(!take.character.fileTree.empty());
            const Take back = inFileTree(take);
            QVERIFY(hasFileTreeOf(back, asset));
            for (JointIndex joint = 0; joint < asset.skeleton.size(); ++joint) {
                QVERIFY((back.clip.frame(29)[joint].translation - asset.clip.frame(29)[joint].translation).norm() <
                        1e-5F);
                QVERIFY(angleBetween(back.clip.frame(29)[joint].rotation, asset.clip.frame(29)[joint].rotation) <
                        1e-3F);
            }
        }
    }
};

UNDERSTUDY_TEST(WholeRigsTest)

} // namespace understudy

#include "whole_rigs_test.moc"
