#include "core/edit/body_placement.h"
#include "core/import/understand.h"
#include "core/io/bvh/bvh_reader.h"
#include "core/math/rotation.h"
#include "tests/core/edit/rigs.h"
#include "tests/support/files.h"
#include "tests/support/registry.h"

#include <random>

namespace understudy::test {

class TimeEditsTest : public QObject {
    Q_OBJECT

    /// The mean distance of the hands, feet and head, with `b` taken `shift` frames later.
    static float meanError(const Take& a, const Take& b, int shift = 0) {
        float sum = 0;
        for (int frame = 1; frame + 1 < a.clip.frameCount(); ++frame)
            for (const Role role : {Role::LeftHand, Role::RightHand, Role::LeftFoot, Role::RightFoot, Role::Head})
                sum += (positionOf(a, role, frame) - positionOf(b, role, frame + shift)).norm();
        return sum / float(5 * (a.clip.frameCount() - 2));
    }

    /// The step from the last frame to the first, and the change of that step, are as small as those inside the loop.
    static void verifySeam(const Take& loop) {
        const Take take = editedBy(loop, {"in-place"});
        const int frames = take.clip.frameCount();
        std::vector<float> steps(frames);
        std::vector<float> kinks(frames);
        for (int frame = 0; frame < frames; ++frame)
            for (const Role role : allOf<Role>())
                if (take.character.roles.has(role)) {
                    const auto at = [&](int shift) {
                        return positionOf(take, role, (frame + shift + frames) % frames);
                    };
                    steps[frame] += (at(0) - at(-1)).norm();
                    kinks[frame] += (at(1) - 2 * at(0) + at(-1)).norm();
                }
        QVERIFY(steps[0] <= 1.1F * std::max(steps[1], steps.back()));
        QVERIFY(steps[0] <= 1.01F * *std::max_element(steps.begin() + 1, steps.end()));
        QVERIFY(std::max(kinks[0], kinks.back()) <= 1.01F * *std::max_element(kinks.begin() + 1, kinks.end() - 1));
    }

private slots:
    void rearrangesFrames() {
        const Take take = editedBy(flailOn(EditRig::Plain), {"trim :6"});
        const std::vector<std::pair<std::string_view, std::vector<int>>> cases{
            {"trim 2:5", {2, 3, 4}},
            {"trim 4:", {4, 5}},
            {"delete 1:4", {0, 4, 5}},
            {"hold 4,count=2", {0, 1, 2, 3, 4, 4, 4, 5}},
            {"reverse", {5, 4, 3, 2, 1, 0}},
            {"reverse frames=1:4", {0, 3, 2, 1, 4, 5}},
            {"insert 0", {0, 0, 1, 2, 3, 4, 5}}};
        for (const auto& [flag, sources] : cases) {
            const Take result = editedBy(take, {flag});
            QCOMPARE(result.clip.frameCount(), int(sources.size()));
            for (int frame = 0; frame < result.clip.frameCount(); ++frame)
                QCOMPARE(poseDistance(result, frame, take, sources[frame]), 0.0F);
        }
        const Vec3 halfway = (positionOf(take, Role::Hips, 2) + positionOf(take, Role::Hips, 3)) / 2;
        QVERIFY((positionOf(editedBy(take, {"insert 3,count=3"}), Role::Hips, 4) - halfway).norm() < 1e-5F);
    }

    void resamplesKeepingTheDuration() {
        const Take take = editedBy(flailOn(EditRig::BoneLocalAxes), {"set-fps 30"});
        const Take fine = editedBy(take, {"fps 120"});
        QCOMPARE(take.clip.frameCount(), 40);
        QCOMPARE(fine.clip.frameCount(), 157);
        QCOMPARE(fine.clip.duration(), take.clip.duration());
        QVERIFY(motionDistance(editedBy(fine, {"fps 30"}), take) < 1e-5F);
        QVERIFY(std::abs(editedBy(take, {"fps 24"}).clip.duration() - take.clip.duration()) <= 0.5 / 24);
    }

    void carriesMarksThroughLaterEdits() {
        std::vector<FrameMark> marks;
        edited(flailOn(EditRig::Plain),
               editsFrom({"set-fps 30", "marker 2,name=gone", "marker 12,name=kept", "trim 10:20", "reverse", "hold 0",
                          "fps 60"}),
               {.marks = &marks});
        QCOMPARE(marks, (std::vector<FrameMark>{{FrameMark::Kind::Marker, 16, "kept", 2}}));
    }

    void smoothingCutsNoiseWithoutLag() {
        for (const EditRig rig : allOf<EditRig>()) {
            const Take clean = editedBy(walkOn(rig), {"fps 120"});
            Take noisy = clean;
            std::mt19937 random(17);
            std::normal_distribution<float> noise(0, 0.02F);
            for (int frame = 0; frame < noisy.clip.frameCount(); ++frame)
                for (Transform& local : noisy.clip.frame(frame).subspan(noisy.character.roles[Role::Hips])) {
                    local.rotation *= fromRotationVector({noise(random), noise(random), noise(random)});
                    local.rotation.coeffs() *= frame % 3 == 0 ? -1 : 1;
                }
            const Take smooth = editedBy(noisy, {"smooth 6"});
            QVERIFY(meanError(smooth, clean) < 0.45F * meanError(noisy, clean));
            QVERIFY(meanError(smooth, clean) < std::min(meanError(smooth, clean, 1), meanError(smooth, clean, -1)));
        }
    }

    void removesSpikes() {
        const Take clean = editedBy(walkOn(EditRig::BoneLocalAxes), {"fps 120"});
        Take spiked = clean;
        for (const int frame : {0, 50, 90, 91, 92})
            spiked.clip.frame(frame)[clean.character.roles[Role::LeftUpperArm]].rotation *=
                rotationAbout(Vec3::UnitZ(), pi);
        spiked.clip.frame(70)[clean.character.roles[Role::Hips]].translation.y() += 1;
        QVERIFY(motionDistance(editedBy(spiked, {"smooth 10"}), editedBy(clean, {"smooth 10"})) < 0.02F);
        QVERIFY(motionDistance(editedBy(spiked, {"smooth 10,spikes=no"}), clean) > 0.1F);
    }

    void scalesRotations() {
        const Take take = flailOn(EditRig::BoneLocalAxes);
        const JointIndex arm = take.character.roles[Role::LeftUpperArm];
        const auto bend = [&](const Take& of) {
            return angleBetween(of.clip.frame(9)[arm].rotation, take.character.reference.local[arm].rotation);
        };
        const Take more = editedBy(take, {"exaggerate 1.5,from=rest,joints=leftUpperArm"});
        QVERIFY(std::abs(bend(more) - 1.5F * bend(take)) < 2e-3F);
        QCOMPARE(positionOf(more, Role::RightHand, 9), positionOf(take, Role::RightHand, 9));
        QVERIFY(!edits::activityOf(editedBy(take, {"exaggerate 0"}).clip)[arm].turns);
    }

    void closesTheSeamOfAnyStretch() {
        for (const EditRig rig : allOf<EditRig>()) {
            verifySeam(editedBy(walkOn(rig), {"loop"}));
            verifySeam(editedBy(flailOn(rig), {"fps 120", "loop search=no"}));
        }
    }

    void loopsARealWalk() {
        REQUIRE_SHARED_DATA();
        Diagnostics diagnostics;
        const Take walk =
            understand(readBvh(sharedData("clips/cmu-motionbuilder/12_01_walk.bvh"), diagnostics), {}, diagnostics);
        const Take loop = editedBy(walk, {"loop"});
        QVERIFY(loop.clip.duration() > 0.9 && loop.clip.duration() < 3);
        QVERIFY((positionOf(loop, Role::Hips, loop.clip.frameCount() - 1) - positionOf(loop, Role::Hips, 0)).norm() >
                0.8F);
        verifySeam(loop);
    }

    void completesAHalfCycle() {
        for (const EditRig rig : allOf<EditRig>()) {
            const Take cycle = editedBy(walkOn(rig), {"fps 120", "loop"});
            const int half = cycle.clip.frameCount() / 2;
            const Take whole = edited(cycle, {{edits::Trim{{0, half + 1}}}, {edits::CompleteCycle{}}});
            QCOMPARE(whole.clip.frameCount(), 2 * half);
            QVERIFY(meanError(whole, cycle) < 0.03F);
            verifySeam(whole);
        }
    }

    void joinsWithABlend() {
        for (const EditRig rig : allOf<EditRig>()) {
            const Take whole = editedBy(walkOn(rig), {"fps 30", "trim 0:50"});
            Take rest = editedBy(whole, {"trim 20:50", "fps 60"});
            edits::BodyPlacement(rest).move(rest.clip, {rotationAbout(Vec3::UnitY(), 2), {3, 0, 1}});
            const EditContext context{[&](const edits::Join&, std::size_t, const Take&) { return JoinedTake{rest}; }};
            // Wherever the first clip stops, the join finds the step at which the second goes on.
            for (const std::string_view trim : {"trim 0:26", "trim 0:37"})
                QVERIFY(motionDistance(edited(whole, editsFrom({trim, "join rest.bvh,blend=0.2"}), context), whole) <
                        1e-3F);
            const Take apart = edited(whole, editsFrom({"join rest.bvh,blend=0,align=no,frames=4:"}), context);
            QVERIFY(poseDistance(apart, 50, rest, 4) < 1e-3F);
        }
    }

    void saysWhatIsAllowed() {
        const Take take = editedBy(flailOn(EditRig::Plain), {"set-fps 30"});
        QVERIFY(refusalOf(take, {"trim 10:99"}).contains("the clip has frames 0 to 39"));
        QVERIFY(refusalOf(take, {"hold 40"}).contains("use 0 to 39"));
        QVERIFY(refusalOf(take, {"fps 0"}).contains("from 0.01 to 10000"));
        QVERIFY(refusalOf(take, {"smooth 15"}).contains("less than 15"));
        QVERIFY(refusalOf(take, {"delete :"}).contains("at least one frame"));
        QVERIFY(refusalOf(take, {"loop shortest=5"}).contains("too short"));
        QVERIFY(refusalOf(take, {"hold 0,count=20000000"}).contains("at most"));
        QVERIFY(refusalOf(take, {"smooth 5,joints=tail"}).contains("no joint 'tail'"));
    }
};

UNDERSTUDY_TEST(TimeEditsTest)

} // namespace understudy::test

#include "time_edits_test.moc"
