#include "tests/support/registry.h"
#include "tests/ui/viewport/viewport_rig.h"

#include <QLabel>
#include <QProcess>
#include <QSignalSpy>

namespace understudy::ui {

class NoOpenGlTest : public QObject {
    Q_OBJECT

private slots:
    void saysSoAndGoesOn() {
        ViewportRig rig;
        if (rig.viewport.available()) {
            // Support is a fact of the process, so the test runs itself again on a platform that has none.
            QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
            environment.insert("QT_QPA_PLATFORM", "offscreen");
            QProcess again;
            again.setProcessEnvironment(environment);
            again.start(QCoreApplication::applicationFilePath(), {"no_opengl_test"});
            QVERIFY(again.waitForFinished(120'000));
            QVERIFY2(again.exitStatus() == QProcess::NormalExit && again.exitCode() == 0, again.readAll());
            return;
        }
        rig.viewport.show();
        QVERIFY(rig.viewport.findChild<QLabel*>()->text().contains("needs OpenGL 3.3"));
        QVERIFY(rig.picture().isNull());
        QVERIFY(!rig.viewport.jointPosition({}));
        QSignalSpy finished(&rig.viewport, &Viewport::recordingFinished);
        rig.viewport.playblast("never.mp4", {});
        QVERIFY(finished.wait());
        QCOMPARE(finished[0][0].toString(), Viewport::unavailableReason());
    }
};

UNDERSTUDY_TEST(NoOpenGlTest)

} // namespace understudy::ui

#include "no_opengl_test.moc"
