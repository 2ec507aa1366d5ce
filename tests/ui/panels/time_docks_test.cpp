#include "core/math/rotation.h"
#include "tests/ui/panels/bench.h"
#include "ui/panels/edits/edits_panel.h"
#include "ui/panels/timeline/timeline_panel.h"
#include "ui/widgets/curve_plot.h"
#include "ui/widgets/time_ruler.h"

#include <QSlider>
#include <QSpinBox>

namespace understudy::ui {

using namespace test;

class TimeDocksTest : public QObject {
    Q_OBJECT

    static constexpr QSize alongTheBottom{1280, 220};

    static void addEdit(const Bench<EditsPanel>& bench, std::string_view name) {
        const EditKind& kind = *findEditKind(name);
        chooseFromMenu(bench.find<QPushButton>("add"), {toQt(editGroupLabel(kind.group)), toQt(kind.label)});
    }

    template <class Kind, class Dock>
    static const Kind& editAt(const Bench<Dock>& bench, std::size_t row) {
        return std::get<Kind>(bench.project().clip().edits.at(row).edit);
    }

private slots:
    void playsStepsScrubsAndLoops() {
        Bench<TimelinePanel> bench(builtinProject(), alongTheBottom);
        auto* ruler = bench.find<TimeRuler>("ruler");
        const auto at = [&](double frame, int y) { return QPoint(qRound(ruler->xOf(frame)), y); };
        dragAcross(ruler, at(5, 4), at(20, 4));
        bench.click("step-forward");
        QCOMPARE(bench.find<QSpinBox>("frame")->value(), 21);
        bench.type("frame", "3");
        QCOMPARE(bench.view.frame(), 3);
        dragAcross(ruler, at(25, 4), at(10, 4), Qt::ShiftModifier);
        QCOMPARE(bench.view.loopRange(), (FrameRange{10, 26}));
        dragAcross(ruler, at(9.5, ruler->height() - 3), at(15, ruler->height() - 3));
        QCOMPARE(bench.view.loopRange(), (FrameRange{15, 26}));
        QTest::keyClick(bench.find("speed"), Qt::Key_Up);
        QCOMPARE(bench.view.speed(), 0.5);
        bench.click("inPlace");
        QVERIFY(bench.view.inPlace());
        bench.click("play");
        QTRY_VERIFY(bench.view.frame() > 15);
        QVERIFY(bench.view.frame() < 26);
        QCOMPARE(bench.steps(), 0);
    }

    void lanesShowPlantsAndTouches() {
        Project copied = builtinProject("touches");
        copied.clip().retarget.method = Method::Rotations;
        Bench<TimelinePanel> bench(copied, alongTheBottom);
        const auto& lanes = bench.find<TimeLanes>("lanes")->lanes();
        int drawn = 0;
        for (const TimeLanes::Bar& bar : lanes[2].bars)
            drawn += bar.frames.end - bar.frames.begin;
        int touching = 0;
        for (const FrameContacts& frame : bench.document.analysis()->contacts)
            touching += static_cast<int>(std::ranges::count(frame.hand, true));
        QVERIFY(touching > 0);
        QCOMPARE(drawn, touching);
        QVERIFY(!lanes[0].bars.empty() && !lanes[1].bars.empty());
    }

    void curvesSetTheSourceAgainstTheResult() {
        Project project = builtinProject();
        project.clip().edits = {{edits::Resample{15}}};
        Bench<TimelinePanel> bench(project, alongTheBottom);
        const auto& curves = bench.find<CurvePlot>("curves")->curves();
        QCOMPARE(bench.find<QComboBox>("joint")->currentText(), "hips");
        bench.view.selectRole(bench.document.source(), Role::LeftHand);
        QCOMPARE(curves.size(), 6);
        QTest::keyClicks(bench.find("curveKind"), "T");
        QCOMPARE(curves[1].values[4], 100 * bench.resultPosition(Role::LeftHand, 4).y());
        QVERIFY(!curves[1].dashed && curves[4].dashed);
        QVERIFY(std::abs(static_cast<double>(curves[4].values.size() - 1) * curves[4].framesPerValue -
                         (bench.view.frameCount() - 1)) <= 1);
        QTest::keyClick(bench.find("curveKind"), Qt::Key_Down);
        const float step = (bench.resultPosition(Role::LeftHand, 5) - bench.resultPosition(Role::LeftHand, 3)).norm();
        QCOMPARE(curves.size(), 2);
        QVERIFY(std::abs(curves[0].values[4] - 100 * step * 7.5F) < 1);
    }

    void slidesAKeyAndUndoes() {
        Project project = builtinProject();
        project.clip().edits = {{edits::MotionPath{"leftHand", {{20, Vec3(0, 0.1F, 0)}}}}, {edits::Trim{{5, 40}}}};
        Bench<TimelinePanel> bench(project, alongTheBottom);
        auto* lanes = bench.find<TimeLanes>("lanes");
        const int y = lanes->height() - 6;
        dragAcross(lanes, {qRound(lanes->xOf(15)), y}, {qRound(lanes->xOf(22)), y});
        QCOMPARE(editAt<edits::MotionPath>(bench, 0).keys.at(0).frame, 27);
        bench.undo();
        QCOMPARE(bench.project(), project);
    }

    void addsChangesReordersAndRemovesEdits() {
        Bench<EditsPanel> bench;
        const int frames = bench.view.frameCount();
        addEdit(bench, "trim");
        bench.type("first", "10");
        bench.type("last", "19");
        QCOMPARE(bench.result().clip.frameCount(), 10);
        QCOMPARE(bench.find<QSpinBox>("last")->maximum(), frames - 1);
        addEdit(bench, "hold");
        bench.type("count", "5");
        QCOMPARE(bench.result().clip.frameCount(), 15);
        bench.click("up");
        QCOMPARE(bench.result().clip.frameCount(), 10);
        QCOMPARE(bench.view.toolOptions().currentEdit, 0);

        auto* list = bench.find<QAbstractItemView>("list");
        clickCell(list, 1);
        bench.settle();
        QCOMPARE(bench.find<QSpinBox>("last")->maximum(), frames + 4);
        QTest::keyClick(list, Qt::Key_Space);
        QCOMPARE(bench.result().clip.frameCount(), frames + 5);
        list->setFocus();
        QTest::keyClick(list, Qt::Key_Delete);
        QCOMPARE(bench.project().clip().edits.size(), 1);
        bench.document.undoStack().setIndex(0);
        QCOMPARE(bench.project(), builtinProject());
        QVERIFY(!bench.dock.findChild<QWidget*>("form")->isVisible());
    }

    void saysWhyAnEditFails() {
        Bench<EditsPanel> bench;
        addEdit(bench, "hold");
        bench.type("frame", "99999");
        bench.settle();
        QVERIFY(bench.text("failure").contains("99999"));
        QVERIFY(!bench.find("sheet")->isEnabled());
        bench.click("frameButton");
        bench.settle();
        QVERIFY(!bench.dock.findChild<QWidget*>("failure")->isVisible());
    }

    void everyEditHasAFormThatFitsAndChangesNothingByItself() {
        Project project = projectOf({.asset = {.builtin = "walk"}});
        for (const EditKind& kind : editKinds())
            project.clip().edits.push_back({kind.defaults, false});
        Bench<EditsPanel> bench(project);
        for (int row = 0; row < std::ssize(project.clip().edits); ++row) {
            clickCell(bench.find<QAbstractItemView>("list"), row);
            Edit edit = project.clip().edits[row].edit;
            for (const EditField& field : fieldsOf(edit))
                QVERIFY2(field.name == "pose" || bench.dock.findChild<QWidget*>(toQt(field.name)) ||
                             bench.dock.findChild<QWidget*>(toQt(field.name) + 'X'),
                         field.name.data());
            QVERIFY(bench.find("form")->minimumSizeHint().width() <= 310);
            saveScreenshot(bench.dock, "edit-" + toQt(kindOf(edit).name));
        }
        QCOMPARE(bench.steps(), 0);
    }

    void editsAListOfJoints() {
        Bench<EditsPanel> bench;
        const std::string head = bench.target().skeleton[bench.target().roles[Role::Head]].name;
        addEdit(bench, "exaggerate");
        bench.type("joints", toQt(head));
        QCOMPARE(editAt<edits::Exaggerate>(bench, 0).joints, std::vector{head});
        auto* joints = bench.find<QAbstractItemView>("jointsList");
        clickCell(joints, 0);
        QTest::keyClick(joints, Qt::Key_Space);
        QTRY_VERIFY(editAt<edits::Exaggerate>(bench, 0).joints.empty());
    }

    void keysALayerAndWeighsIt() {
        Bench<EditsPanel> bench;
        const JointIndex arm = bench.target().roles[Role::LeftUpperArm];
        const Quat before = bench.result().clip.frame(15)[arm].rotation;
        const auto turned = [&] { return degrees(angleBetween(before, bench.result().clip.frame(15)[arm].rotation)); };
        bench.click("pose");
        QCOMPARE(bench.view.tool(), Tool::Pose);
        bench.view.select({bench.document.target(), arm});
        bench.view.setFrame(15);
        bench.click("key");
        bench.type("turnZ", "40");
        QVERIFY(std::abs(turned() - 40) < 0.5F);
        saveScreenshot(bench.dock, "edit-keyed-layer");
        typeInto(bench.find("weight")->focusProxy(), "0.5");
        QVERIFY(std::abs(turned() - 20) < 0.5F);
        bench.click("removeRow");
        QVERIFY(turned() < 0.1F);
        bench.undo();
        QVERIFY(std::abs(turned() - 20) < 0.5F);

        bench.click("path");
        QCOMPARE(bench.view.tool(), Tool::Trail);
    }

    void pastesAPoseWhereItWasCopied() {
        Bench<EditsPanel> bench;
        QVERIFY(!bench.find("paste")->isEnabled());
        const Vec3 hand = bench.resultPosition(Role::LeftHand, 2);
        bench.view.setFrame(2);
        bench.click("copy");
        bench.view.setFrame(30);
        bench.choose("pasteSpace", 1);
        bench.click("paste");
        QVERIFY((bench.resultPosition(Role::LeftHand, 30) - hand).norm() < 1e-3F);
        bench.click("pasteMirrored");
        bench.click("paste");
        QVERIFY(editAt<edits::PastePose>(bench, 1).mirrored);
    }

    void exportsMarkersInTheExposureSheet() {
        const Scratch scratch;
        Bench<EditsPanel> bench;
        bench.view.setFrame(8);
        bench.type("markerName", "heel strike");
        bench.settle();
        answerFileDialog(scratch.path("sheet.csv"));
        bench.click("sheet");
        bench.settle();
        const QStringList rows = toQt(bytesOf(scratch.path("sheet.csv"))).trimmed().split('\n');
        QCOMPARE(rows.size(), bench.view.frameCount() + 1);
        QVERIFY(rows[9].contains("heel strike"));
    }
};

UNDERSTUDY_TEST(TimeDocksTest)

} // namespace understudy::ui

#include "time_docks_test.moc"
