#include "core/math/rotation.h"
#include "core/trace/optics_fit.h"
#include "core/trace/trajectory.h"
#include "tests/support/registry.h"

#include <random>

namespace understudy {
namespace {

const Vec2 pictureSize(640, 480);
const Optics trueOptics{.pictureCentre = (pictureSize.array() - 1) / 2, .focalPixels = 600};

/// A square card, whose corners are seen with noise of this many pixels.
Marker filmedCard(const std::vector<Transform>& poses, float noise) {
    std::mt19937 random(1);
    const auto jitter = [&] { return noise * (static_cast<float>(random() % 2001) / 1000 - 1); };
    Marker card{.extent = {Vec2(-0.5F, -0.5F), Vec2(0.5F, 0.5F)}};
    for (const Transform& pose : poses) {
        Sighting sighting{static_cast<int>(card.sightings.size())};
        for (const Vec2& corner : {Vec2(-0.5F, 0.5F), Vec2(0.5F, 0.5F), Vec2(0.5F, -0.5F), Vec2(-0.5F, -0.5F)}) {
            const Vec3 point = pose * Vec3(corner.x(), corner.y(), 0);
            Vec2 pixel = trueOptics.pictureCentre + Vec2(point.x(), -point.y()) * 600 / -point.z();
            pixel.x() += jitter();
            pixel.y() += jitter();
            sighting.points.push_back({corner, pixel});
        }
        card.sightings.push_back(sighting);
    }
    return card;
}

std::vector<Transform> wave(float distance) {
    std::vector<Transform> poses;
    for (int frame = 0; frame < 90; ++frame) {
        const float t = static_cast<float>(frame) / 15;
        poses.push_back({fromRotationVector({0.6F + 0.15F * std::sin(t), 0.3F * std::cos(t), 0.2F}),
                         {std::sin(t), std::cos(2 * t), -distance + std::cos(t)}});
    }
    return poses;
}

} // namespace

class PoseTest : public QObject {
    Q_OBJECT

private slots:
    void jacobianMatchesDifferences() {
        Optics optics = trueOptics;
        optics.distortion = -0.2;
        optics.aspect = 1.4;
        const Sighting sighting = filmedCard(wave(4), 0).sightings[20];
        const PlanarPose pose = posesOf(sighting, optics)[0];
        for (int k = 0; k < 6; ++k) {
            PlanarPose moved = pose;
            if (k < 3)
                moved.rotation = Eigen::AngleAxisd(1e-7, Eigen::Vector3d::Unit(k)) * pose.rotation;
            else
                moved.position[k - 3] += 1e-7;
            const Eigen::VectorXd slope =
                (reprojectionErrors(sighting, optics, moved) - reprojectionErrors(sighting, optics, pose)) / 1e-7;
            QVERIFY((slope - poseJacobian(sighting, optics, pose).col(k)).norm() < 1e-3);
        }
    }

    void exactCornersGiveTheFocalLength() {
        const FittedOptics fit = fitOptics(filmedCard(wave(6), 0), pictureSize, {});
        QVERIFY(fit.focalError);
        QVERIFY(std::abs(fit.optics.focalPixels - 600) < 1);
    }

    void aCrookedCardThatIsHeldStillShowsNoFocalLength() {
        Marker card = filmedCard(std::vector(30, wave(4)[0]), 0.05F);
        for (Sighting& sighting : card.sightings)
            sighting.points[2].pixel += Vec2(2, 1);
        QVERIFY(!fitOptics(card, pictureSize, {}).focalError);
    }

    void timeSettlesWhichWayAFarCardLeans() {
        const std::vector<Transform> truth = wave(24);
        const Marker card = filmedCard(truth, 0.35F);
        const auto isFlipped = [&](int frame, const Transform& pose) {
            return angleBetween(pose.rotation, truth[frame].rotation) > radians(25);
        };
        QVERIFY(std::ranges::count_if(card.sightings, [&](const Sighting& sighting) {
                    return isFlipped(sighting.frame, posesOf(sighting, trueOptics)[0].transform());
                }) >= 3);
        const std::vector<SeenPose> poses = posesOverTime(card, trueOptics);
        QCOMPARE(poses.size(), truth.size());
        QVERIFY(std::ranges::none_of(
            poses, [&](const SeenPose& at) { return isFlipped(at.sighting->frame, at.pose.transform()); }));
    }

    void aSightingThatFitsNoPoseIsAGap() {
        Marker card = filmedCard(wave(6), 0.1F);
        card.sightings[40].points[2].pixel += Vec2(-20, -12);
        card.sightings.erase(card.sightings.begin(), card.sightings.begin() + 3);
        const std::vector<FrameRange> expected{{0, 3}, {40, 41}, {90, 95}};
        QVERIFY(gapsIn(posesOverTime(card, trueOptics), 95) == expected);
    }
};

UNDERSTUDY_TEST(PoseTest)

} // namespace understudy

#include "pose_test.moc"
