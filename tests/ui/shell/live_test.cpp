#include "core/live/vmc_sender.h"
#include "core/project/load.h"
#include "tests/ui/shell/sitting.h"

#include <QAction>
#include <QCheckBox>
#include <QRegularExpression>

namespace understudy::ui {

using namespace test;

/// The Live dialog, with a sender and a receiver on the loopback address.
class LiveTest : public QObject {
    Q_OBJECT

    static void openDialog(Sitting& user, const Project& project) {
        user.document.reset(project);
        user.settle();
        user.window.findChild<QAction*>("live")->trigger();
        QVERIFY(QTest::qWaitForWindowExposed(user.find("liveDialog")));
    }

    static QString textOf(const Sitting& user, const QString& label) {
        return user.window.findChild<QLabel*>(label)->text();
    }

    /// On any free port, which it reads from the dialog.
    static Endpoint startReceiving(const Sitting& user) {
        user.type("liveLocal", "0");
        user.click("liveReceive");
        return parseEndpoint(
            QRegularExpression(R"(127\.0\.0\.1:\d+)").match(textOf(user, "liveStatus")).captured().toStdString());
    }

    static void startSending(const Sitting& user, const UdpListener& receiver) {
        user.type("liveDestination", toQt(receiver.endpoint().text()));
        user.click("liveSend");
    }

    /// Empty when none arrives within a minute.
    static VmcPose nextPose(UdpListener& receiver) {
        return VmcReader().read(receiver.receive(std::chrono::minutes(1)).value_or("")).pose;
    }

    static Vec3 handOf(const Take& take, int frame) {
        return toWorld(take.character.skeleton, take.clip.frame(frame)).position(take.character.roles[Role::LeftHand]);
    }

private slots:
    void aStreamIsShownSentOnAndRecorded() {
        const Scratch scratch;
        Diagnostics diagnostics;
        const Take walk = loadTake({.asset = {.builtin = "walk"}}, diagnostics);
        Sitting user;
        openDialog(user, builtinProject("run", "heavy"));
        UdpListener receiver({});
        VmcSender tracker(walk.character, startReceiving(user));
        startSending(user, receiver);
        user.type("liveTakeFile", pathText(scratch.path() / "take.glb"));
        user.click("liveRecord");
        QTest::qWait(200); // The stream's thread takes its orders between packets.

        constexpr int frames = 20;
        for (int frame = 0; frame < frames; ++frame) {
            tracker.send(walk.clip.frame(frame), frame * walk.clip.frameTime());
            QVERIFY(nextPose(receiver).sent.has(Role::LeftHand));
        }
        QTRY_VERIFY_WITH_TIMEOUT(user.view.live(), 60'000);
        QCOMPARE(user.view.live()->character.mesh, user.character(user.document.target()).mesh);
        QTRY_VERIFY((handOf(*user.view.live(), 0) - handOf(walk, frames - 1)).norm() < 0.25F);

        user.click("liveRecord");
        QTRY_COMPARE_WITH_TIMEOUT(user.project().takes.size(), 2U, 60'000);
        user.click("liveClose");
        QVERIFY(!user.view.live());
        const Take& recorded = *user.document.loaded(user.document.source())->take;
        QCOMPARE(recorded.clip.frameCount(), frames);
        QVERIFY((handOf(recorded, frames - 1) - handOf(walk, frames - 1)).norm() < 0.01F);
    }

    void thePlaybackIsSent() {
        Sitting user;
        openDialog(user, builtinProject("walk", "heavy"));
        user.view.setPlaying(false);
        user.view.setFrame(0);
        UdpListener receiver({});
        startSending(user, receiver);
        const Take& result = *user.document.shown(user.document.output());
        const auto isAt = [&](const VmcPose& pose, int frame) {
            const WorldPose world = toWorld(result.character.skeleton, result.clip.frame(frame));
            return (pose.bones[Role::Hips].translation - world.position(result.character.roles[Role::Hips])).norm() <
                   0.01F;
        };
        QVERIFY(isAt(nextPose(receiver), 0));
        user.view.setFrame(20);
        const VmcPose later = nextPose(receiver);
        QVERIFY(isAt(later, 20) && !isAt(later, 0));
    }

    void aPortThatIsTakenIsReported() {
        Sitting user;
        openDialog(user, builtinProject("walk", "heavy"));
        const UdpListener other({});
        user.type("liveLocal", toQt(other.endpoint().text()));
        user.click("liveReceive");
        QVERIFY(textOf(user, "liveProblem").contains("another program has that port"));
        QVERIFY(!user.find<QCheckBox>("liveReceive")->isChecked());
    }
};

UNDERSTUDY_TEST(LiveTest)

} // namespace understudy::ui

#include "live_test.moc"
