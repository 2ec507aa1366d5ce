#include "core/project/project_file.h"
#include "core/project/run.h"
#include "tests/ui/panels/bench.h"
#include "ui/panels/scene/scene_panel.h"
#include "ui/panels/timeline/timeline_panel.h"
#include "ui/widgets/time_ruler.h"

#include <QListWidget>
#include <QTabWidget>

namespace understudy::ui {

using namespace test;

class ContactLanesTest : public QObject {
    Q_OBJECT

    struct Timeline : Bench<TimelinePanel> {
        explicit Timeline(Project project) : Bench(std::move(project), {1300, 260}) {}

        TimeLanes* lanes() const { return find<TimeLanes>("lanes"); }
        QPoint at(int lane, double frame) const {
            return {qRound(lanes()->xOf(frame)), lane * lanes()->laneHeight() + lanes()->laneHeight() / 2};
        }
        std::vector<FrameSpan> bars(int lane) const {
            std::vector<FrameSpan> spans;
            for (const TimeLanes::Bar& bar : lanes()->lanes().at(lane).bars)
                spans.push_back(bar.frames);
            return spans;
        }
        FrameSpan longest(int lane) const {
            return std::ranges::max(bars(lane), {}, [](FrameSpan span) { return span.end - span.begin; });
        }
        void select(int lane, int frame) const { QTest::mouseClick(lanes(), Qt::LeftButton, {}, at(lane, frame)); }
    };

    static int middleOf(FrameSpan span) { return (span.begin + span.end) / 2; }

private slots:
    void aTouchIsWeighedAndDeletedAndTheHandFollows() {
        Timeline bench(builtinProject("touches"));
        const int lane = 2;
        const FrameSpan touch = bench.longest(lane);
        const int frame = middleOf(touch);
        const auto hand = [&] { return bench.resultPosition(Role::LeftHand, frame); };
        const Vec3 kept = hand();
        bench.select(lane, frame);
        saveScreenshot(bench.dock, "contact_selected");
        bench.type("contactWeight", "40");
        QCOMPARE(bench.project().clip().retarget.corrections,
                 (std::vector<ContactCorrection>{{ContactKind::Touch, Limb::LeftArm, {touch.begin, touch.end}, 0.4F}}));
        const float weakened = (hand() - kept).norm();
        saveScreenshot(bench.dock, "contact_weighed");
        QTest::keyClick(bench.lanes(), Qt::Key_Delete);
        QCOMPARE(std::ranges::count(bench.bars(lane), touch), 0);
        QCOMPARE_GT(weakened, 0.001F);
        QCOMPARE_GT((hand() - kept).norm(), weakened);
        QCOMPARE(bench.steps(), 2);
        bench.undo();
        bench.undo();
        QCOMPARE(hand(), kept);
        QCOMPARE(bench.longest(lane), touch);
    }

    void aDrawnPlantHoldsTheFootAlsoInASavedProject() {
        Timeline bench(builtinProject());
        const int frame = middleOf({bench.bars(0).at(0).end, bench.bars(0).at(1).begin});
        const auto place = [&](int at) { return bench.resultPosition(Role::LeftFoot, at); };
        const auto travel = [&] { return (place(frame + 3) - place(frame - 3)).norm(); };
        const float swing = travel();
        dragAcross(bench.lanes(), bench.at(0, frame - 3), bench.at(0, frame + 3), Qt::ShiftModifier);
        QCOMPARE(std::ranges::count(bench.bars(0), FrameSpan{frame - 3, frame + 4}), 1);
        QCOMPARE_LT(travel(), swing / 4);

        Diagnostics diagnostics;
        const Project saved = parseProject(projectText(bench.project(), "p.understudy"), "p.understudy", diagnostics);
        const Take made = produce(Pipeline(), saved, {}, diagnostics).front().take;
        const JointIndex foot = made.character.roles[Role::LeftFoot];
        QCOMPARE(worldTransform(made.character.skeleton, made.clip.frame(frame + 3), foot).translation,
                 place(frame + 3));
    }

    void anEndIsDraggedInTheFramesAndSidesOfTheEditedResult() {
        Project project = builtinProject();
        project.clip().edits = {{edits::Trim{{3, edits::clipEnd}}}, {edits::Mirror()}, {edits::Reverse()}};
        Timeline bench(project);
        const FrameSpan plant = bench.longest(0);
        dragAcross(bench.lanes(), bench.at(0, plant.begin - 0.5), bench.at(0, plant.begin + 3.5));
        bench.settle();
        QCOMPARE(std::ranges::count(bench.bars(0), FrameSpan{plant.begin + 4, plant.end}), 1);
        const int end = 3 + bench.view.frameCount() - plant.begin;
        const ContactCorrection cut = bench.project().clip().retarget.corrections.back();
        QVERIFY(cut.site == Limb::RightLeg && cut.weight == 0);
        QCOMPARE(cut.frames.begin, end - 4);
        QCOMPARE(bench.steps(), 1);
    }

    void aMeshIsHiddenFromTheSceneDock() {
        Bench<ScenePanel> bench;
        bench.view.select({bench.document.target(), noJoint});
        bench.find<QTabWidget>("sceneTabs")->setCurrentIndex(1);
        const std::size_t parts = bench.target().mesh->parts.size();
        auto* list = bench.find<QListWidget>("figureMeshes");
        list->setCurrentRow(0);
        QTest::keyClick(list, Qt::Key_Space);
        QTRY_COMPARE(bench.steps(), 1);
        const auto mesh = bench.result().character.mesh;
        QCOMPARE_LT(mesh ? mesh->parts.size() : 0, parts);
        saveScreenshot(bench.dock, "hidden_mesh");
        bench.undo();
        QCOMPARE(bench.result().character.mesh->parts.size(), parts);
        QCOMPARE(list->item(0)->checkState(), Qt::Checked);
    }
};

UNDERSTUDY_TEST(ContactLanesTest)

} // namespace understudy::ui

#include "contact_lanes_test.moc"
