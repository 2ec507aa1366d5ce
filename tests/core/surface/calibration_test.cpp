#include "core/io/bvh/bvh_reader.h"
#include "core/math/rotation.h"
#include "core/rig/posing.h"
#include "core/surface/body_surface.h"
#include "core/surface/calibration.h"
#include "tests/support/files.h"
#include "tests/support/registry.h"
#include "tests/support/synthetic_rig.h"

#include <numeric>
#include <random>

namespace understudy {
namespace {

/// Somebody whose measurements are a few centimetres from the usual ones, and who acts out the routine.
class CalibrationActor {
public:
    explicit CalibrationActor(std::uint32_t seed)
        : body(test::understood(test::syntheticRig({.spineJoints = 4, .armLength = 1.1F})).character),
          truth(landmarksOf(makeSurface(body, {}))), random_(seed) {
        for (std::optional<Vec3>& point : truth.points)
            point = point.value() + Vec3{noise(), noise(), noise()} * 0.012F;
        for (std::optional<float>& radius : truth.radii)
            radius = radius.value() + 0.01F * noise();
    }

    Take act(CalibrationKind kind, const std::vector<std::size_t>& steps, bool rests) {
        std::vector<LocalPose> keys{body.reference.local};
        for (const std::size_t step : steps) {
            if (rests)
                keys.push_back(atEase().local());
            keys.push_back(holding(calibrationSteps(kind)[step]));
        }
        keys.push_back(body.reference.local);
        constexpr int framesPerKey = 45;
        Take take{body, Clip(keys[0], framesPerKey * static_cast<int>(keys.size()), 1.0 / 30)};
        for (int frame = 0; frame < take.clip.frameCount(); ++frame) {
            const std::size_t key = frame / framesPerKey;
            const float arrived = smoothStep(0, 15, static_cast<float>(frame % framesPerKey));
            const LocalPoseRef pose = take.clip.frame(frame);
            for (std::size_t joint = 0; joint < pose.size(); ++joint)
                pose[joint] = interpolate(keys[key > 0 ? key - 1 : 0][joint], keys[key][joint], arrived);
            pose[0].translation += Vec3{noise(), noise(), noise()} * 0.0003F;
        }
        return take;
    }

    Character body;
    Landmarks truth;

private:
    float noise() { return static_cast<float>(random_() % 2001) / 1000 - 1; }

    Posing atEase() const {
        Posing pose(body.skeleton, body.reference.local);
        for (const Side side : allOf<Side>())
            pose.turn(body.roles[onSide(Role::LeftUpperArm, side)],
                      rotationAbout(Vec3::UnitZ(), -1.45F * sideSign(side)));
        return pose;
    }

    void reach(Posing& pose, Side side, const Vec3& goal) const {
        const LimbRoles& arm = limbRoles[armOf(side)];
        const auto at = [&](Role role) { return pose.world().position(body.roles[role]); };
        const float upper = (at(arm.lower) - at(arm.upper)).norm();
        const float lower = (at(arm.tip) - at(arm.lower)).norm();
        const Vec3 way = goal - at(arm.upper);
        const float along = (upper * upper - lower * lower + way.squaredNorm()) / (2 * way.norm());
        const Vec3 out = across(Vec3(sideSign(side), -1, 0), way.normalized()).normalized();
        const Vec3 elbow = way.normalized() * along + out * std::sqrt(std::max(upper * upper - along * along, 0.0F));
        pose.turn(body.roles[arm.upper], rotationBetween(at(arm.lower) - at(arm.upper), elbow));
        pose.turn(body.roles[arm.lower], rotationBetween(at(arm.tip) - at(arm.lower), goal - at(arm.lower)));
    }

    LocalPose holding(const CalibrationStep& step) const {
        constexpr float thickness = 0.035F;
        Posing pose = atEase();
        if (step.name == "thighs" || step.name == "shins")
            pose.turn(body.roles[Role::Spine], rotationAbout(Vec3::UnitX(), step.name == "shins" ? 2.2F : 1.2F));
        for (const Side hand : allOf<Side>()) {
            if (const std::optional<Landmark> landmark = step.points[hand]) {
                const Vec3 point = truth.points[*landmark].value();
                const Vec3 outward = (point - pose.world().position(landmarkJoint(body, *landmark))).normalized();
                if (hand == Side::Right || step.points[Side::Left] != step.points[Side::Right])
                    reach(pose, hand, point + outward * thickness);
            } else if (const std::optional<Capsule> capsule = step.radii[hand]) {
                const Vec3 from = pose.world().position(body.roles[capsuleRoles(*capsule).from]);
                const Vec3 to = pose.world().position(body.roles[capsuleRoles(*capsule).to]);
                reach(pose, hand,
                      0.6F * from + 0.4F * to + Vec3::UnitZ() * (truth.radii[*capsule].value() + thickness));
            }
        }
        return pose.local();
    }

    std::mt19937 random_;
};

} // namespace

class CalibrationTest : public QObject {
    Q_OBJECT

    static std::vector<std::size_t> allSteps(CalibrationKind kind) {
        std::vector<std::size_t> steps(calibrationSteps(kind).size());
        std::iota(steps.begin(), steps.end(), 0);
        return steps;
    }

    /// The names of those that are missing, or more than 3 mm out.
    static QString wrong(const Landmarks& found, const Landmarks& truth) {
        QString names;
        for (const Landmark landmark : allOf<Landmark>())
            if ((found.points[landmark].value_or(Vec3::Zero()) - truth.points[landmark].value()).norm() > 0.003F)
                names += QString::fromUtf8(landmarkName(landmark)) + " ";
        for (const Capsule capsule : allOf<Capsule>())
            if (std::abs(found.radii[capsule].value_or(0) - truth.radii[capsule].value()) > 0.003F)
                names += QString::fromUtf8(capsuleName(capsule)) + " ";
        return names;
    }

private slots:
    void threeTakesMeasureTheWholeBody() {
        for (std::uint32_t seed = 0; seed < 4; ++seed) {
            CalibrationActor actor(seed);
            EnumArray<CalibrationKind, Take> takes;
            EnumArray<CalibrationKind, const Take*> given;
            for (const CalibrationKind kind : allOf<CalibrationKind>())
                given[kind] = &(takes[kind] = actor.act(kind, allSteps(kind), seed % 2 == 0));
            Diagnostics diagnostics;
            QCOMPARE(wrong(calibrate(given, actor.body, diagnostics), actor.truth), QString());
            QVERIFY(diagnostics.warnings().empty());
        }
    }

    void namesWhicheverHoldIsMissing() {
        CalibrationActor actor(9);
        for (const CalibrationKind kind : allOf<CalibrationKind>())
            for (const std::size_t skipped : allSteps(kind)) {
                std::vector<std::size_t> steps = allSteps(kind);
                std::erase(steps, skipped);
                Diagnostics diagnostics;
                const CalibrationHolds seen = findHolds(actor.act(kind, steps, true), kind, diagnostics);
                const std::string name(calibrationSteps(kind)[skipped].name);
                QVERIFY2(!seen.holds[skipped] && diagnostics.warnings().size() == 1, name.c_str());
                QVERIFY(diagnostics.warnings()[0].find(name) != std::string::npos);
            }
    }

    void eitherArmMayComeFirst() {
        CalibrationActor actor(3);
        Diagnostics diagnostics;
        const Take take = actor.act(CalibrationKind::Front, {0, 1, 2, 3, 4, 5, 8, 9, 6, 7}, false);
        QVERIFY(
            !wrong(calibrate({{&take}}, actor.body, diagnostics), actor.truth).contains("arm", Qt::CaseInsensitive));
    }

    void measuresAHoldThatTheCallerMoved() {
        CalibrationActor actor(4);
        const Take take = actor.act(CalibrationKind::Back, {0, 1}, false);
        Diagnostics diagnostics;
        CalibrationHolds holds = findHolds(take, CalibrationKind::Back, diagnostics);
        holds.holds = {FrameRange{0, 10}, FrameRange{5000, 6000}};
        Landmarks found;
        measureHolds(take, holds, actor.body, found, diagnostics);
        QVERIFY(found.points[Landmark::LeftLoin].value().x() > 0.7F);
        QVERIFY(!found.points[Landmark::UpperLoin] && diagnostics.warnings().size() == 1);
        QVERIFY_THROWS_EXCEPTION(Error, findHolds({actor.body, {}}, CalibrationKind::Back, diagnostics));
    }

    void agreesWithARealPerformersFile() {
        REQUIRE_SHARED_DATA();
        Diagnostics diagnostics;
        const Take take = test::understood(readBvh(test::sharedData("signing/calibration_back.bvh"), diagnostics));
        const Landmarks found = calibrate({{nullptr, nullptr, &take}}, take.character, diagnostics);
        const QStringList lines =
            QString::fromStdString(test::bytesOf(test::sharedData("signing/performer.surface.txt"))).split('\n');
        int line = 28;
        for (const Landmark landmark : {Landmark::RightLoin, Landmark::LeftLoin, Landmark::UpperLoin}) {
            const QStringList cells = lines[line++].split(',');
            const Vec3 expected = Vec3(cells[3].toFloat(), cells[7].toFloat(), cells[11].toFloat()) / 100;
            const Transform& joint = take.character.reference.world[landmarkJoint(take.character, landmark)];
            const float miss = (joint * expected - found.points[landmark].value()).norm();
            qInfo("%.2f cm", 100 * miss);
            QVERIFY(miss < 0.01F);
        }
    }
};

UNDERSTUDY_TEST(CalibrationTest)

} // namespace understudy

#include "calibration_test.moc"
