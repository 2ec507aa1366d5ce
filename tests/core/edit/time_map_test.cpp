#include "core/edit/body_placement.h"
#include "tests/core/edit/rigs.h"
#include "tests/support/registry.h"

#include <numeric>
#include <random>

namespace understudy::test {

class TimeMapTest : public QObject {
    Q_OBJECT

    /// 40 frames, with a curve that counts them.
    static Take countedTake() {
        Take take = editedBy(flailOn(EditRig::Plain), {"set-fps 30"});
        take.clip.curves = {{"frame", std::vector<float>(take.clip.frameCount())}};
        std::iota(take.clip.curves[0].values.begin(), take.clip.curves[0].values.end(), 0.0F);
        return take;
    }

    static TimeMap timeAfter(const Take& take, std::initializer_list<std::string_view> flags) {
        std::vector<EditStep> steps;
        edited(take, editsFrom(flags), {.steps = &steps});
        return timeOf(steps);
    }

private slots:
    void posesAndCurvesFollowTheMapOfAnyList() {
        const Take take = countedTake();
        const EditList choices =
            editsFrom({"trim 1:", "hold 2,count=3", "insert 3,count=2", "reverse", "retime 1.3",
                       "retime 0.4,frames=1:4", "warp 2/1+4/9", "fps 48", "fps 24", "set-fps 25", "centre"});
        std::mt19937 random(5);
        for (int trial = 0; trial < 40; ++trial) {
            EditList list;
            while (list.size() < 3)
                list.push_back(choices[random() % choices.size()]);
            std::vector<EditStep> steps;
            const Take result = edited(take, list, {.steps = &steps});
            const TimeMap time = timeOf(steps);
            QVERIFY(time.isIdentity() || (time.frameCount() == result.clip.frameCount() && time.inputFrames() == 40));
            for (int frame = 0; frame + 1 < result.clip.frameCount(); ++frame) {
                const double place = std::clamp(time[frame].frame, 0.0, 39.0);
                QVERIFY2(std::abs(result.clip.curves[0].values[frame] - place) < 0.7,
                         editSummary(list[0].edit).c_str());
            }
        }
    }

    void whatIsCutOutIsNeverShown() {
        const TimeMap time = timeAfter(countedTake(), {"delete 10:30", "fps 120"});
        QVERIFY(time.shown({11, 29}).empty());
        QVERIFY(!time.frameShowing(20));
        QCOMPARE(time.frameShowing(30), 40);
        QCOMPARE(time.spanned({0, 8}), (FrameRange{0, 3}));
    }

    void aShortRangeOutlivesALowerRate() {
        QCOMPARE(timeAfter(countedTake(), {"retime 4"}).shown({9, 10}), (std::vector<FrameRange>{{2, 3}}));
    }

    void knowsWhichFramesAreMirrored() {
        const TimeMap time = timeAfter(countedTake(), {"complete-cycle", "mirror"});
        QCOMPARE(time.shown({5, 8}, true), (std::vector<FrameRange>{{5, 8}}));
        QCOMPARE(time.shown({5, 8}, false), (std::vector<FrameRange>{{44, 47}}));
    }

    void retimesAClipOrARange() {
        const Take take = countedTake();
        const Take fast = editedBy(take, {"retime 2"});
        QCOMPARE(fast.clip.frameCount(), 20);
        QCOMPARE(poseDistance(fast, 13, take, 26), 0.0F);
        const Take slow = editedBy(take, {"retime 0.5,frames=10:20"});
        QCOMPARE(slow.clip.frameCount(), 50);
        for (const auto& [shown, own] : {std::pair(9, 9), {10, 10}, {20, 15}, {30, 20}, {49, 39}})
            QCOMPARE(poseDistance(slow, shown, take, own), 0.0F);
        const Take loop = editedBy(walkOn(EditRig::Plain), {"loop"});
        const Take slowLoop = editedBy(loop, {"retime 0.5"});
        QVERIFY(slowLoop.clip.loops);
        QCOMPARE(slowLoop.clip.frameCount(), 2 * loop.clip.frameCount());
    }

    void warpsSmoothlyThroughItsPairs() {
        const TimeMap time = timeAfter(countedTake(), {"warp 5/5+15/35+30/45"});
        QCOMPARE(time.frameCount(), 55);
        for (const auto& [from, to] : {std::pair(3, 3), {5, 5}, {15, 35}, {30, 45}, {33, 48}, {39, 54}})
            QCOMPARE(time[to].frame, double(from));
        for (int frame = 1; frame + 1 < time.frameCount(); ++frame) {
            QVERIFY(time[frame].frame >= time[frame - 1].frame);
            QVERIFY(std::abs(time[frame + 1].frame - 2 * time[frame].frame + time[frame - 1].frame) < 0.45);
        }
        const TimeMap slow = timeAfter(countedTake(), {"warp 10/10+20/60"});
        for (int frame = 1; frame < slow.frameCount(); ++frame) // It never stalls, however slow a part is.
            QVERIFY(slow[frame].frame - slow[frame - 1].frame > 0.13 && (frame > 10 || slow[frame].frame == frame));
        QVERIFY_THROWS_EXCEPTION(UsageError, editsFrom({"warp 9/9+5/20"}));
        QVERIFY(refusalOf(countedTake(), {"warp 40/10"}).contains("use 0 to 39"));
    }

    void repeatsALoopTravellingOn() {
        const Take loop = editedBy(walkOn(EditRig::DummyRoot), {"loop"});
        const Take thrice = editedBy(walkOn(EditRig::DummyRoot), {"repeat 3"});
        const int cycle = loop.clip.frameCount();
        QCOMPARE(thrice.clip.frameCount(), 3 * cycle);
        const auto stepAt = [&](int frame) {
            return Vec3(positionOf(thrice, Role::Hips, frame) - positionOf(thrice, Role::Hips, frame - 1));
        };
        QVERIFY((stepAt(2 * cycle) - stepAt(2 * cycle - 1)).norm() < 0.2F * stepAt(cycle + 1).norm());
    }
};

UNDERSTUDY_TEST(TimeMapTest)

} // namespace understudy::test

#include "time_map_test.moc"
