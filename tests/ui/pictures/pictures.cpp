// manual_pictures FOLDER             writes the manual's pictures, and the frames of the README's animation
// manual_pictures FOLDER FILE...     photographs each workspace with these files open, in both appearances
#include "core/base/isolation.h"
#include "tests/ui/shell/sitting.h"
#include "ui/document/scene_changes.h"
#include "ui/shell/appearance.h"

#include <QScreen>
#include <QSettings>
#include <QTemporaryDir>

namespace {

using namespace understudy;
using namespace understudy::ui;

struct Studio : test::Sitting {
    QString folder;

    Studio(QString into, QSize size) : folder(std::move(into)) { window.setGeometry({QPoint(), size}); }

    void trigger(const QString& action) {
        window.findChild<QAction*>(action)->trigger();
        settle();
    }

    void pauseAt(int frame) {
        settle();
        settle();
        view.setPlaying(false);
        view.setFrame(frame);
    }

    /// From the screen, as the 3D view is a window of its own.
    void shoot(const QString& name, const QWidget* subject = nullptr) {
        settle();
        QTest::qWait(250);
        picture(); // Waits for the textures, and draws with smooth edges.
        QTest::qWait(250);
        const QWidget& shown = subject != nullptr ? *subject : window;
        const QPoint corner = shown.mapToGlobal(QPoint());
        if (!window.screen()
                 ->grabWindow(0, corner.x(), corner.y(), shown.width(), shown.height())
                 .save(folder + '/' + name + ".png"))
            qFatal("cannot write into %s", qPrintable(folder));
    }
};

void photographWorkspaces(const QString& folder, const QStringList& files) {
    Studio studio(folder, {1600, 1000});
    studio.window.open(files);
    studio.pauseAt(0);
    studio.pauseAt(studio.view.frameCount() / 3);
    for (const Appearance appearance : {Appearance::Dark, Appearance::Light}) {
        applyAppearance(appearance);
        for (int number = 1; number <= 4; ++number) {
            studio.trigger(QString("workspace%1").arg(number));
            studio.shoot(QString("%1-%2").arg(appearance == Appearance::Dark ? "dark" : "light").arg(number));
        }
    }
}

void photographManual(const QString& folder) {
    Studio studio(folder, {1366, 768});
    studio.window.openSample();
    studio.pauseAt(45);
    studio.shoot("window");
}

} // namespace

int main(int argc, char** argv) {
    serveIsolatedReader(argc, argv);
    const QTemporaryDir settings;
    QSettings::setDefaultFormat(QSettings::IniFormat);
    QSettings::setPath(QSettings::IniFormat, QSettings::UserScope, settings.path());
    QApplication::setOrganizationName("Understudy");
    const QApplication application(argc, argv);
    applyAppearance(Appearance::Dark);
    const QStringList arguments = QApplication::arguments();
    if (arguments.size() < 2)
        return 2;
    if (arguments.size() > 2)
        photographWorkspaces(arguments[1], arguments.mid(2));
    else
        photographManual(arguments[1]);
    return 0;
}
