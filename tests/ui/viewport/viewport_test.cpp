#include "core/io/bvh/bvh_writer.h"
#include "tests/support/files.h"
#include "tests/support/registry.h"
#include "tests/ui/viewport/viewport_rig.h"

#include <QMimeData>
#include <QProcess>
#include <QSignalSpy>

namespace understudy::ui {

class ViewportTest : public QObject {
    Q_OBJECT

    std::unique_ptr<ViewportRig> rig_;

    /// The error, which is empty after success.
    QString record(const std::filesystem::path& output, FrameRange frames) {
        QSignalSpy finished(&rig_->viewport, &Viewport::recordingFinished);
        rig_->viewport.playblast(output, {.frames = frames});
        return finished.wait(120'000) ? finished[0][0].toString() : "never finished";
    }

    static QImage load(const std::filesystem::path& file) {
        return QImage(QString::fromStdU16String(file.u16string()));
    }

private slots:
    void initTestCase() {
        REQUIRE_OPENGL();
        rig_ = std::make_unique<ViewportRig>();
        QVERIFY(rig_->open());
    }
    void cleanupTestCase() { rig_.reset(); }
    void init() { QVERIFY(rig_->restore()); }

    void drawsEachOverlayAndStyle() {
        rig_->view.select(rig_->targetJoint(Role::LeftLowerArm));
        const QImage plain = rig_->picture();
        QCOMPARE(plain.size(), rig_->viewport.size() * plain.devicePixelRatio());
        for (const Overlay overlay : allOf<Overlay>()) {
            if (overlay == Overlay::Holds || overlay == Overlay::Markers) // This figure has none.
                continue;
            rig_->changeDisplay(
                [&](DisplayOptions& display) { display.overlays[overlay] = !display.overlays[overlay]; });
            QVERIFY2(differingPixels(plain, rig_->picture()) > 20,
                     qPrintable(QString::number(static_cast<int>(overlay))));
            rig_->view.setDisplay({});
        }
        QCOMPARE(differingPixels(plain, rig_->picture()), 0);

        QImage previous = plain;
        for (const BoneStyle style : allOf<BoneStyle>()) {
            rig_->view.setDisplay({.style = style, .overlays = {}});
            const QImage picture = rig_->picture();
            const QPoint knee = rig_->at(rig_->targetJoint(Role::LeftLowerLeg)) * picture.devicePixelRatio();
            QVERIFY(picture.pixel(knee) != picture.pixel(0, 0));
            QVERIFY(differingPixels(std::exchange(previous, picture), picture) > 200);
        }
    }

    void marksWhereHandsHold() {
        ViewportRig pair;
        QVERIFY(pair.open());
        Project project;
        project.takes = {{assetNamed("handshake#1")}, {assetNamed("handshake#2")}};
        project.characters = {{assetNamed("tall")}, {assetNamed("short")}};
        project.clip().performers = {{0, 0}, {1, 1}};
        pair.document.reset(project);
        QVERIFY(pair.restore());
        const auto marked = [&](int frame) {
            pair.view.setFrame(frame);
            pair.view.setDisplay({});
            const QImage plain = pair.picture();
            pair.changeDisplay([](DisplayOptions& display) { display.overlays[Overlay::Holds] = false; });
            return differingPixels(plain, pair.picture());
        };
        QCOMPARE(marked(0), 0);
        QCOMPARE_GT(marked(110), 20);
    }

    void followsThePalette() {
        for (const QColor window : {QColor(40, 40, 40), QColor(240, 240, 240)}) {
            rig_->viewport.setPalette(QPalette(window));
            QVERIFY(std::abs(rig_->picture().pixelColor(0, 0).lightness() - window.lightness()) < 40);
        }
    }

    void orbitsPansZoomsAndFrames() {
        const JointRef head = rig_->targetJoint(Role::Head);
        const JointRef foot = rig_->targetJoint(Role::LeftFoot);
        const QPoint framed = rig_->at(head);
        QVERIFY(rig_->drag({10, 10}, {40, 30}, Qt::MiddleButton));
        QVERIFY(pixelsApart(rig_->at(head), framed + QPoint(40, 30)) < 12);

        const int tall = rig_->at(foot).y() - rig_->at(head).y();
        QWheelEvent wheel({}, {}, {}, {0, 360}, Qt::NoButton, {}, Qt::NoScrollPhase, false);
        QApplication::sendEvent(rig_->viewport.surface(), &wheel);
        QVERIFY(rig_->at(foot).y() - rig_->at(head).y() > tall * 5 / 4);
        rig_->view.requestFraming(false);
        QCOMPARE(rig_->at(head), framed);

        QVERIFY(rig_->drag({10, 10}, {510, 0}));
        QVERIFY(rig_->at(rig_->targetJoint(Role::LeftHand)).x() < rig_->at(rig_->targetJoint(Role::RightHand)).x());

        rig_->view.select(foot);
        rig_->view.requestFraming(true);
        QVERIFY(pixelsApart(rig_->at(foot), {320, 240}) <= 1);
        QCOMPARE(rig_->document.undoStack().index(), 0);
    }

    void looksFromTheFrontSideAndTop() {
        const auto span = [&](CameraView view) {
            rig_->view.requestView(view);
            return rig_->at(rig_->targetJoint(Role::LeftHand)) - rig_->at(rig_->targetJoint(Role::RightHand));
        };
        rig_->view.setTool(Tool::ReferencePose);
        QVERIFY(span(CameraView::Front).x() > 100);
        QVERIFY(span(CameraView::Side).manhattanLength() <= 2);
        QVERIFY(span(CameraView::Top).x() > 100);
        QVERIFY(pixelsApart(rig_->at(rig_->targetJoint(Role::Head)), rig_->at(rig_->targetJoint(Role::Hips))) < 20);
    }

    void followsTheFiguresOrAJointOrPlaysInPlace() {
        const JointRef hips = rig_->targetJoint(Role::Hips);
        const auto travel = [&](JointRef joint) {
            rig_->view.setFrame(20);
            const QPoint before = rig_->at(joint);
            rig_->view.setFrame(rig_->view.frameCount() - 20);
            return pixelsApart(before, rig_->at(joint));
        };
        rig_->view.requestView(CameraView::Side);
        QVERIFY(travel(hips) < 50);
        rig_->view.setDisplay({.follow = Follow::Nothing});
        QVERIFY(travel(hips) > 200);
        rig_->view.setInPlace(true);
        QVERIFY(travel(hips) < 15);
        rig_->view.select(rig_->targetJoint(Role::LeftHand));
        rig_->view.setDisplay({.follow = Follow::SelectedJoint});
        QVERIFY(travel(rig_->view.selection()) <= 1);
    }

    void standsFiguresApartOrTogether() {
        rig_->view.setFrame(0);
        const auto gap = [&] {
            return rig_->at(rig_->targetJoint(Role::Hips)).x() -
                   rig_->at(rig_->joint(rig_->document.source(), Role::Hips)).x();
        };
        QVERIFY(gap() > 100);
        rig_->view.setDisplay({.arrangement = Arrangement::Overlaid});
        QVERIFY(std::abs(gap()) < 15);
        rig_->document.change("Hide", [](Project& project) { project.takes[0].visible = false; });
        QVERIFY(!rig_->viewport.jointPosition(rig_->joint(rig_->document.source(), Role::Hips)));
    }

    void keepsThePairSideBySideAtOneHeightWhileOrbiting() {
        ViewportRig pair;
        QVERIFY(pair.open());
        pair.document.reset(test::builtinProject("walk", "short"));
        QVERIFY(pair.restore());
        const auto source = [&](Role role) { return pair.at(pair.joint(pair.document.source(), role)); };
        const auto gap = [&] { return pair.at(pair.targetJoint(Role::Hips)) - source(Role::Hips); };
        const int apart = gap().x();
        for (int turn = 1; turn <= 4; ++turn) {
            QVERIFY(pair.drag({10, 10}, {200, 0}));
            pair.view.setFrame(turn * pair.view.frameCount() / 5);
            QVERIFY(std::abs(gap().x() - apart) < apart / 5);
        }
        pair.view.requestView(CameraView::Front);
        const auto crownOver = [&](int x) {
            const QImage picture = pair.picture();
            int y = 0;
            while (picture.pixel(x, y) == picture.pixel(0, 0))
                ++y;
            return y;
        };
        const auto step = [&] {
            return std::abs(crownOver(source(Role::Head).x()) - crownOver(pair.at(pair.targetJoint(Role::Head)).x()));
        };
        QCOMPARE_LT(step(), 10);
        QCOMPARE_GT(crownOver(pair.at(pair.targetJoint(Role::Head)).x()), 5);
        pair.view.setDisplay({.oneHeight = false});
        QCOMPARE_GT(step(), 40);
    }

    void showsTheSourceThroughTheMeshWhenOverlaid() {
        rig_->view.setDisplay({.arrangement = Arrangement::Overlaid});
        const QImage picture = rig_->picture();
        const QPoint belly = rig_->at(rig_->joint(rig_->document.source(), Role::Chest));
        QCOMPARE(picture.pixelColor(belly * picture.devicePixelRatio()),
                 QColor(rig_->document.colour(rig_->document.source())));
    }

    void givesABareSkeletonABody() {
        ViewportRig bare;
        QVERIFY(bare.open());
        const test::Scratch scratch;
        const Take& walk = *bare.document.shown(bare.document.source());
        Diagnostics diagnostics;
        bare.document.reset(projectOf(
            {{.file = scratch.write("walk.bvh", formatBvh(walk.character.skeleton, walk.clip, diagnostics))}}));
        QVERIFY(bare.restore());
        const auto covered = [&](bool meshes) {
            bare.view.setDisplay({.overlays = {{meshes}}});
            const QImage picture = bare.picture();
            QImage blank = picture;
            blank.fill(picture.pixel(0, 0));
            return differingPixels(picture, blank);
        };
        QCOMPARE_GT(covered(true), 3 * covered(false) / 2);
    }

    void selectsAndPicksByClicking() {
        const JointRef knee = rig_->targetJoint(Role::LeftLowerLeg);
        rig_->click(rig_->at(knee) + QPoint(2, 2));
        QCOMPARE(rig_->view.selection(), knee);
        rig_->click({5, 5});
        QCOMPARE(rig_->view.selection(), JointRef{});
        rig_->click((rig_->at(knee) + rig_->at(rig_->targetJoint(Role::LeftFoot))) / 2);
        QCOMPARE(rig_->view.selection(), knee);

        rig_->view.setTool(Tool::PickJoint);
        const QSignalSpy picked(&rig_->view, &ViewState::jointPicked);
        const JointRef elbow = rig_->joint(rig_->document.source(), Role::RightLowerArm);
        rig_->click(rig_->at(elbow));
        QCOMPARE(picked.size(), 1);
        QCOMPARE(picked[0][0].value<JointRef>(), elbow);
        QCOMPARE(rig_->view.selection(), knee);
    }

    void marksHighlightedJoints() {
        rig_->view.setTool(Tool::ReferencePose);
        const JointRef elbow = rig_->targetJoint(Role::LeftLowerArm);
        rig_->view.setHighlighted({elbow});
        const QImage picture = rig_->picture();
        const QColor mark = picture.pixelColor(rig_->at(elbow) * picture.devicePixelRatio());
        QVERIFY(mark.red() > 2 * mark.green());
    }

    void takesDroppedFiles() {
        const QSignalSpy dropped(&rig_->viewport, &Viewport::filesDropped);
        QMimeData data;
        data.setUrls({QUrl::fromLocalFile("/takes/walk one.bvh")});
        QDragEnterEvent enter({50, 50}, Qt::CopyAction, &data, Qt::LeftButton, {});
        QApplication::sendEvent(rig_->viewport.surface(), &enter);
        QVERIFY(enter.isAccepted());
        QDropEvent drop({50, 50}, Qt::CopyAction, &data, Qt::LeftButton, {});
        QApplication::sendEvent(rig_->viewport.surface(), &drop);
        QCOMPARE(dropped.size(), 1);
        QCOMPARE(dropped[0][0].toStringList(), QStringList{"/takes/walk one.bvh"});
    }

    void recordsPictures() {
        const test::Scratch scratch;
        QCOMPARE(record(scratch.path("shots/walk.png"), {30, 33}), QString());
        QCOMPARE(rig_->view.frame(), 30);
        QCOMPARE(std::distance(std::filesystem::directory_iterator(scratch.path("shots")), {}), 3);
        const QImage first = load(scratch.path("shots/walk_0030.png"));
        QVERIFY(!first.isNull());
        QCOMPARE_LE(differingPixels(first, rig_->picture()), 20);
        QVERIFY(differingPixels(first, load(scratch.path("shots/walk_0032.png"))) > 200);

        QVERIFY(record(scratch.write("file", "text") / "below", {0, 2}).contains("cannot make this folder"));
        QVERIFY(record(scratch.path("late"), {90'000, 90'001}).contains("the frames are 0 to"));
    }

    void recordsAVideoOrLeavesTheOldOne() {
        if (!Viewport::canRecordVideo())
            QSKIP("needs ffmpeg");
        const test::Scratch scratch;
        const std::filesystem::path video = scratch.write("walk.mp4", "old");
        QSignalSpy progressed(&rig_->viewport, &Viewport::recordingProgressed);
        rig_->viewport.playblast(video, {});
        QVERIFY(progressed.wait(60'000));
        rig_->viewport.cancelRecording();
        QCOMPARE(test::bytesOf(video), std::string("old"));

        QCOMPARE(record(video, {0, 4}), QString());
        QProcess decoder;
        decoder.start("ffmpeg",
                      {"-i", QString::fromStdU16String(video.u16string()), "-f", "rawvideo", "-pix_fmt", "gray", "-"});
        QVERIFY(decoder.waitForFinished(60'000));
        const QSize size = rig_->picture().size();
        QCOMPARE(decoder.readAllStandardOutput().size(), 4 * size.width() * size.height());
    }
};

UNDERSTUDY_TEST(ViewportTest)

} // namespace understudy::ui

#include "viewport_test.moc"
