#include "core/math/rotation.h"
#include "core/quality/company.h"
#include "core/quality/gesture.h"
#include "core/quality/quality.h"
#include "core/rig/posing.h"
#include "tests/core/contacts/bodies.h"
#include "tests/support/registry.h"

#include <deque>
#include <random>

namespace understudy {

class QualityTest : public QObject {
    Q_OBJECT

    /// Each side has its own four vertices, as exporters write them. The last side is the top.
    static void addBox(MeshPart& mesh, const Vec3& centre, const Vec3& half, int sides = 6) {
        for (int side = 0; side < sides; ++side) {
            const int axis = (side / 2 + 2) % 3;
            const Vec3 out = Vec3::Unit(axis) * (side % 2 == 0 ? -1 : 1);
            const Vec3 u = Vec3::Unit((axis + 1) % 3);
            const Vec3 v = out.cross(u);
            const auto first = static_cast<std::uint32_t>(mesh.positions.size());
            for (const Vec3& corner : std::array<Vec3, 4>{out - u - v, out + u - v, out + u + v, out - u + v})
                mesh.positions.emplace_back(centre + corner.cwiseProduct(half));
            mesh.triangles.push_back({first, first + 1, first + 2});
            mesh.triangles.push_back({first, first + 2, first + 3});
        }
        mesh.weights.resize(mesh.positions.size());
    }

    static Solid box(float half, int sides = 6) {
        MeshPart mesh;
        addBox(mesh, Vec3::Zero(), Vec3::Constant(half), sides);
        return {mesh, 1};
    }

    std::deque<SkinningMatrix> places_; ///< Posed solids refer to them.

    PosedSolid placed(const Solid& solid, const Transform& place = {}) {
        PosedSolid posed;
        posed.pose(solid, {&places_.emplace_back(skinningMatrix(place)), 1});
        return posed;
    }

    static const Take& walk() { return test::subject("walk").take; }

    static const Skin& walker() {
        static const Skin skin = Skin::of(walk().character).value();
        return skin;
    }

    /// The walk, with the whole body moved by `offset(seconds)`.
    static Clip shifted(const std::function<Vec3(float)>& offset) {
        Clip clip = walk().clip;
        for (int f = 0; f < clip.frameCount(); ++f)
            clip.frame(f)[0].translation += offset(static_cast<float>(f * clip.frameTime()));
        return clip;
    }

    static Quality measured(const Clip& clip, const Clip& performed = walk().clip) {
        return measureQuality(walker(), clip, readIntents(walker(), performed));
    }

    /// The T-pose with both arms straight out in front, the palms inward, and the wrists `apart` metres from left to
    /// right.
    static Clip praying(float apart, float raised = 0) {
        const Character& body = walk().character;
        Posing posing(body.skeleton, body.reference.local);
        for (const Side side : allOf<Side>()) {
            const LimbRoles& arm = limbRoles[armOf(side)];
            const Vec3 shoulder = body.referencePosition(arm.upper);
            const Vec3 bones = body.referencePosition(arm.end) - shoulder;
            const float inward = sideSign(side) * apart / 2 - shoulder.x();
            const float ahead = std::sqrt(bones.squaredNorm() - inward * inward - raised * raised);
            posing.turn(body.roles[arm.upper], rotationBetween(bones, {inward, raised, ahead}));
            posing.setRotation(body.roles[arm.end], rotationAbout(Vec3::UnitZ(), -sideSign(side) * pi / 2) *
                                                        rotationAbout(Vec3::UnitY(), -sideSign(side) * pi / 2) *
                                                        body.reference.world.rotation(body.roles[arm.end]));
        }
        return {posing.local(), 10, 1.0 / 30};
    }

    static MeasureSummary departure(Measure measure, const Clip& clip, const Clip& copied) {
        return figureOf(measure, readDeparture(measure, walk().character, clip, copied, readIntents(walker(), copied)),
                        1);
    }

    static Clip withTurn(Clip clip, Role role, const Vec3& axisWorld, float angle) {
        const Character& body = walk().character;
        for (int f = 0; f < clip.frameCount(); ++f) {
            Posing posing(body.skeleton, LocalPose(clip.frame(f).begin(), clip.frame(f).end()));
            posing.turn(body.roles[role], rotationAbout(axisWorld, radians(angle)));
            std::ranges::copy(posing.local(), clip.frame(f).begin());
        }
        return clip;
    }

private slots:
    void ranksEveryMeasureThatCanBeSeen() {
        for (const Measure measure : allOf<Measure>())
            QCOMPARE(std::ranges::count(measuresByRank, measure), measure == Measure::Unreached ? 0 : 1);
    }

    void aFootThatSwingsLowOnASlopingFloorIsNoStance() {
        Clip limping = walk().clip; // At first its left foot stands 6 cm higher than its right.
        const JointIndex hip = walk().character.roles[Role::LeftUpperLeg];
        for (int f = 0; f < limping.frameCount() / 2; ++f)
            limping.frame(f)[hip].translation.y() += 0.06F;
        QCOMPARE(measured(limping, limping)[Measure::FootSkate].faultyFrames, 0);
    }

    void measuresThePostureAndTheGaze() {
        const Clip& copy = walk().clip;
        const Clip bowed = withTurn(copy, Role::Hips, Vec3::UnitX(), 7);
        QCOMPARE_LT(std::abs(departure(Measure::Posture, bowed, copy).mean - 7), 0.1F);
        const Clip lookingAside = withTurn(copy, Role::Head, Vec3::UnitY(), 20);
        QCOMPARE_LT(std::abs(departure(Measure::Gaze, lookingAside, copy).mean - 20), 0.1F);
        QCOMPARE(departure(Measure::Gaze, lookingAside, copy).faultyFrames, copy.frameCount());
        QCOMPARE(departure(Measure::Posture, lookingAside, copy).faultyFrames, 0);
        QCOMPARE(departure(Measure::GripHeight, bowed, copy).measuredFrames, 0);
    }

    void measuresHandsThatAreTogether() {
        const Clip prayer = praying(0.035F);
        QCOMPARE(readIntents(walker(), prayer)[0].hands, Hands::PalmOnPalm);
        QCOMPARE(readIntents(walker(), praying(0.1F))[0].hands, Hands::Grip);
        QCOMPARE(readIntents(walker(), praying(0.3F))[0].hands, Hands::Apart);
        for (const Measure measure : {Measure::HandSides, Measure::GripGap, Measure::ContactError})
            QCOMPARE(measured(prayer, prayer)[measure].faultyFrames, 0);
        const Quality backToBack = measured(praying(-0.04F), prayer);
        QCOMPARE(backToBack[Measure::HandSides].faultyFrames, 10);
        QCOMPARE(backToBack[Measure::GripGap].faultyFrames, 0);
        const Quality parted = measured(praying(0.2F), prayer);
        QCOMPARE(parted[Measure::HandSides].faultyFrames, 0);
        QCOMPARE_LT(std::abs(parted[Measure::GripGap].worst - 0.15F), 0.03F);
        QCOMPARE(measured(praying(0.12F), praying(0.1F))[Measure::GripGap].faultyFrames, 0);
        QCOMPARE_LT(std::abs(departure(Measure::GripHeight, praying(0.035F, 0.2F), prayer).worst - 0.2F), 0.005F);
    }

    void aFootThatSettlesByACentimetreDoesNotSkate() {
        const auto slipping = [](float metres) {
            return measured(shifted(
                [=](float seconds) { return Vec3(metres * smoothStep(2, 2.05F, seconds), 0, 0); }))[Measure::FootSkate];
        };
        QCOMPARE_GT(slipping(0.015F).worst, measureTraits[Measure::FootSkate].visible);
        QCOMPARE(slipping(0.015F).faultyFrames, 0);
        QCOMPARE_GT(slipping(0.05F).faultyFrames, 0);
    }

    void aHangingHandIsNoTouchAndAnArmThatGaveWayMayOverlap() {
        const Character& body = walk().character;
        const auto armDown = [&](float angle) {
            return withTurn({body.reference.local, 10, 1.0 / 30}, Role::LeftUpperArm, Vec3::UnitZ(), -angle);
        };
        float angle = 80;
        while (angle < 120 && measured(armDown(angle), armDown(angle))[Measure::Penetration].worst < 0.03F)
            ++angle;
        const Clip sunk = armDown(angle);
        const std::vector<Intent> intents = readIntents(walker(), sunk);
        QVERIFY(intents[0].touched[Side::Left].none());
        const auto overlapBeside = [&](const Clip& copy) {
            return measureQuality(walker(), sunk, intents, {}, &copy)[Measure::Penetration];
        };
        QCOMPARE(overlapBeside(armDown(angle + 5)).faultyFrames, 10);
        QCOMPARE(overlapBeside(armDown(angle + 25)).faultyFrames, 0);
        QCOMPARE_GT(overlapBeside(armDown(angle + 25)).worst, 0.03F);
    }

    void givesTheDepthAndTheGapOfBoxesInAnyPose() {
        const Solid big = box(0.2F);
        const Solid small = box(0.03F);
        std::mt19937 random(3);
        std::uniform_real_distribution<float> within(-1, 1);
        for (int trial = 0; trial < 40; ++trial) {
            const Vec3 turn{within(random), within(random), within(random)};
            const Transform both{fromRotationVector(turn * (trial % 2 == 0 ? 0 : 3)), turn};
            const float x = 0.23F + 0.1F * within(random);
            const PosedSolid probe = placed(small, both * Transform{Quat::Identity(), {x, 0, 0}});
            QCOMPARE_LT(std::abs(probe.depthIn(placed(big, both)) - std::max(0.23F - x, 0.0F)), 1e-4F);
            QCOMPARE_LT(std::abs(probe.gapTo(placed(big, both)) - std::max(x - 0.23F, 0.0F)), 1e-4F);
        }
    }

    void neitherAnOpeningNorABuriedFaceIsSkin() {
        const Solid small = box(0.01F);
        const PosedSolid probe = placed(small, {Quat::Identity(), {0, 0.17F, 0}});
        const Solid open = box(0.2F, 5);
        QCOMPARE_LT(std::abs(probe.depthIn(placed(open)) - 0.2F), 0.011F);
        MeshPart armoured;
        addBox(armoured, Vec3::Zero(), Vec3::Constant(0.15F));
        addBox(armoured, Vec3::Zero(), Vec3::Constant(0.25F));
        const Solid both(armoured, 1);
        QCOMPARE_LT(std::abs(probe.depthIn(placed(both)) - 0.09F), 1e-4F);
    }

    void findsNoFaultInASoundWalk() {
        const Quality quality = measured(walk().clip);
        for (const MeasureSummary& figure : quality)
            QCOMPARE(figure.faultyFrames, 0);
        QCOMPARE_GT(quality[Measure::FootSkate].measuredFrames, walk().clip.frameCount() / 2);
    }

    void measuresSinkingAndHovering() {
        const Quality sunk = measured(shifted([](float) { return Vec3(0, -0.05F, 0); }));
        QCOMPARE_LT(std::abs(sunk[Measure::UnderFloor].mean - 0.05F), 0.01F);
        QCOMPARE(sunk[Measure::Hovering].worst, 0.0F);
        const Quality raised = measured(shifted([](float) { return Vec3(0, 0.09F, 0); }));
        QCOMPARE_LT(std::abs(raised[Measure::Hovering].mean - 0.09F), 0.01F);
        QCOMPARE(raised[Measure::UnderFloor].worst, 0.0F);
    }

    void measuresSkateThoughTheTakeItselfSlides() {
        const Clip sliding = shifted([](float seconds) { return Vec3(0.4F * seconds, 0, 0); });
        QCOMPARE_LT(std::abs(measured(sliding, sliding)[Measure::FootSkate].mean - 0.4F), 0.03F);
    }

    void aWalkInPlaceDoesNotSkate() {
        const Clip& clip = walk().clip;
        const auto hips = [&](int frame) {
            return worldTransform(walk().character.skeleton, clip.frame(frame), walk().character.roles[Role::Hips]);
        };
        const Vec3 travel = across(hips(clip.frameCount() - 1).translation - hips(0).translation, Vec3::UnitY());
        const Clip inPlace = shifted([&](float seconds) { return Vec3(-travel * (seconds / clip.duration())); });
        const MeasureSummary skate = measured(inPlace, inPlace)[Measure::FootSkate];
        QCOMPARE_GT(skate.measuredFrames, clip.frameCount() / 2);
        QCOMPARE_LT(skate.mean, 0.03F);
    }

    void findsALegInTheOtherOnTheMeshAndOnTheSurface() {
        const test::Subject& body = test::subject("average");
        Character bare = body.character();
        bare.mesh.reset();
        QVERIFY(!Skin::of(bare));
        Posing posing(bare.skeleton, bare.reference.local);
        const Vec3 hip = bare.referencePosition(Role::LeftUpperLeg);
        posing.turn(bare.roles[Role::LeftUpperLeg], rotationBetween(bare.referencePosition(Role::LeftLowerLeg) - hip,
                                                                    bare.referencePosition(Role::RightFoot) - hip));
        for (const Skin& skin : {Skin::of(body.character()).value(), Skin::of(bare, &body.surface).value()}) {
            const PosedSkin standing(skin, bare.reference.local);
            QCOMPARE_LT(std::abs(standing.lowest()), 0.01F);
            QCOMPARE_GT(standing[SkinPart::LeftFoot].gapTo(standing[SkinPart::RightFoot]), 0.02F);
            QCOMPARE_GT(PosedSkin(skin, posing.local()).depth(SkinPart::LeftFoot, SkinPart::RightFoot), 0.01F);
            const Quality quality = measureQuality(skin, Clip(posing.local(), 1, 0.1), std::array<Intent, 1>());
            QCOMPARE_GT(quality[Measure::LimbOverlap].worst, 0.015F);
        }
    }

    void aPropIsNoPartOfTheHand() {
        Character armed = test::subject("average").character();
        const WorldPose rest = toWorld(armed.skeleton, restPose(armed.skeleton));
        MeshPart sword{.rigidProp = true};
        addBox(sword, rest.position(armed.roles[Role::LeftHand]), {0.02F, 2, 0.02F});
        std::ranges::fill(sword.weights, VertexWeights{{static_cast<std::uint16_t>(armed.roles[Role::LeftHand])}});
        SkinnedMesh mesh = *armed.mesh;
        mesh.parts.push_back(sword);
        armed.mesh = std::make_shared<SkinnedMesh>(mesh);
        const Skin skin = Skin::of(armed).value();
        QCOMPARE_GT(PosedSkin(skin, restPose(armed.skeleton)).lowest(SkinPart::LeftHand), 0.5F);
    }

    void measuresAHoldOnAPropAndAFootInTheScene() {
        const Character& body = test::subject("average").character();
        const Skin skin = Skin::of(body).value();
        const Clip standing(body.reference.local, 1, 0.1);
        const auto object = [&](const Vec3& centre, const Probes& probes) {
            SkinnedMesh mesh{{MeshPart()}};
            addBox(mesh.parts[0], centre, Vec3::Constant(0.3F));
            return Skin::ofObject(
                {.skeleton = Skeleton({Joint{.name = "box"}}, {}), .mesh = std::make_shared<SkinnedMesh>(mesh)},
                probes);
        };
        const auto hand = PosedSkin(skin, standing.frame(0))[SkinPart::LeftHand].bounds();
        const Skin prop = object({hand.max().x() + 0.3F, hand.center().y(), hand.center().z()}, Probes::all());
        const Clip held(LocalPose(1), 1, 0.1);
        const Clip dropped(LocalPose{{Quat::Identity(), {0.07F, 0, 0}}}, 1, 0.1);
        const Skin step = object({0, -0.25F, 0}, Probes::none());
        const Clip still;
        const HoldTrack holds = readHolds(std::array<Mover, 2>{{{&skin, &standing}, {&prop, &held}}});
        QCOMPARE(holds[0].size(), 1U);
        Quality quality;
        measureCompany(std::array<Mover, 3>{{{&skin, &standing}, {&prop, &dropped}, {&step, &still}}}, holds, quality);
        QCOMPARE_LT(std::abs(quality[Measure::HoldError].worst - 0.07F), 0.002F);
        QCOMPARE(quality[Measure::HoldError].worstFrames.at(0).part, SkinPart::LeftHand);
        QCOMPARE_LT(std::abs(quality[Measure::OtherOverlap].worst - 0.05F), 0.005F);
    }

    void findsASnapAndItsPart() {
        Clip snapping = walk().clip;
        const JointIndex elbow = walk().character.roles[Role::RightLowerArm];
        for (int f = 20; f < snapping.frameCount(); ++f)
            snapping.frame(f)[elbow].rotation *= rotationAbout(Vec3::UnitY(), radians(50));
        const MeasureSummary snap = figureOf(Measure::Snap, readSnaps(walker(), snapping, walk().clip), 1);
        QCOMPARE(snap.worstFrames.size(), 1U);
        QCOMPARE(snap.worstFrames[0].part, SkinPart::RightForearm);
        QVERIFY(std::abs(snap.worstFrames[0].frame - 20) < 4 && snap.worst > 40 && snap.worst < 51);
    }
};

UNDERSTUDY_TEST(QualityTest)

} // namespace understudy

#include "quality_test.moc"
