#pragma once

#include "core/project/run.h"
#include "tests/support/files.h"
#include "tests/support/registry.h"
#include "tests/ui/support/input.h"
#include "tests/ui/support/waiting.h"
#include "ui/document/map_faults.h"
#include "ui/shell/main_window.h"
#include "ui/viewport/viewport.h"
#include "ui/widgets/text.h"

#include <QAbstractItemModelTester>
#include <QLabel>
#include <QMessageBox>
#include <QMimeData>
#include <QProcess>
#include <QTabBar>
#include <QUndoStack>
#include <QWindow>

namespace understudy::test {

/// Writes a built-in clip, as performed by `character` if that is named, and gives its path.
inline std::filesystem::path writeTake(const Scratch& scratch, const std::string& name,
                                       const std::string& clip = "walk", const std::string& character = {}) {
    Project project = builtinProject(clip, character);
    project.output.file = scratch.write(name, "");
    project.output.format = &formatOfFile(project.output.file);
    Diagnostics diagnostics;
    runProject(project, diagnostics);
    return project.output.file;
}

struct Finished {
    int code = -1; ///< Also after a crash.
    QString errors;
};

/// One of the programs in the build's bin folder, with settings of its own.
inline Finished runProgram(const QString& name, const QStringList& arguments) {
    const Scratch settings;
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert("XDG_CONFIG_HOME", ui::pathText(settings.path()));
    QProcess process;
    process.setProcessEnvironment(environment);
    process.start(QCoreApplication::applicationDirPath() + "/../../bin/" + name, arguments);
    const bool ended = process.waitForFinished(300'000) && process.exitStatus() == QProcess::NormalExit;
    return {ended ? process.exitCode() : -1, QString::fromUtf8(process.readAllStandardError())};
}

/// A table that gives a sound rig's arms to each other, and its spine's role to a knee.
inline MappingTable swappedArmsAndWrongSpine(const Character& sound) {
    MappingTable table;
    const auto give = [&](Role role, Role jointOf) {
        table.rows.push_back({role, sound.skeleton[sound.roles[jointOf]].name});
    };
    for (const Role role : allOf<Role>())
        if (const std::optional<Limb> limb = ui::limbWith(role);
            limb && limbRoles[*limb].isArm && sound.roles.has(mirrored(role)))
            give(role, mirrored(role));
    give(Role::Spine, Role::LeftLowerLeg);
    return table;
}

inline void answerQuestion(QMessageBox::StandardButton button) {
    whenDialogOpens<QMessageBox>([button](QMessageBox& box) { clickOn(box.button(button)); });
}

/// The whole window on the screen, with a tester on each of its models.
struct Sitting {
    ui::MainWindow window;
    ui::Document& document = window.document();
    ui::ViewState& view = window.view();
    QObject testers; ///< They go first, as a widget's own model is not whole while it is destroyed.

    Sitting() {
        for (QAbstractItemView* items : window.findChildren<QAbstractItemView*>())
            new QAbstractItemModelTester(items->model(), &testers);
        window.show();
        activate();
    }

    void activate() {
        window.activateWindow();
        if (!QTest::qWaitForWindowActive(&window, 60'000))
            qFatal("the window did not come up");
    }

    void settle() const {
        QCoreApplication::processEvents();
        if (!settled(document))
            qFatal("the document did not settle");
        QCoreApplication::processEvents();
    }

    void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {}) {
        activate();
        QTest::keyClick(&window, key, modifiers);
        settle();
    }

    void drop(const std::filesystem::path& file) {
        QMimeData data;
        data.setUrls({QUrl::fromLocalFile(ui::pathText(file))});
        QDragEnterEvent enter({5, 5}, Qt::CopyAction, &data, Qt::LeftButton, {});
        QDropEvent release({5, 5}, Qt::CopyAction, &data, Qt::LeftButton, {});
        QCoreApplication::sendEvent(&window, &enter);
        QCoreApplication::sendEvent(&window, &release);
        settle();
        settle(); // A file that cannot be read is taken out again.
    }

    /// `path` is an object name, or "dock/name".
    template <class Widget = QWidget>
    Widget* find(const QString& path) const {
        const QStringList names = path.split('/');
        const QWidget* within = &window;
        if (names.size() > 1)
            within = visibleChild(window, names.first());
        return visibleChild<Widget>(*within, names.last());
    }

    void click(const QString& path) const {
        clickOn(find(path));
        settle();
    }

    void type(const QString& path, const QString& text) const {
        typeInto(find(path), text);
        settle();
    }

    /// By its tab in the toolbar.
    void enterWorkspace(int index) const {
        auto* tabs = find<QTabBar>("workspaces");
        QTest::mouseClick(tabs, Qt::LeftButton, {}, tabs->tabRect(index).center());
        settle();
    }

    /// The card in the Problems dock whose title or details have this text, or null.
    QWidget* problem(const QString& text) const {
        for (QWidget* card : window.findChildren<QWidget*>("problemCard"))
            for (const QLabel* label : card->findChildren<QLabel*>())
                if (!card->isHidden() && label->text().contains(text))
                    return card;
        return nullptr;
    }

    void clickOnProblem(const QString& text, const QString& button) const {
        QVERIFY2(problem(text), qPrintable(text));
        clickOn(visibleChild(*problem(text), button));
        settle();
    }

    /// Empty when no notice of that topic is up.
    QString notice(const QString& topic) const {
        const auto* bar = window.findChild<QWidget*>(topic);
        return bar ? bar->findChild<QLabel*>()->text() : QString();
    }

    void clickJoint(ui::JointRef joint) {
        QTest::mouseClick(window.viewport().surface(), Qt::LeftButton, {},
                          window.viewport().jointPosition(joint).value_or(QPoint()));
        settle();
    }

    QImage picture() {
        std::optional<QImage> taken;
        window.viewport().capture([&](const QImage& image) { taken = image; });
        return QTest::qWaitFor([&] { return taken.has_value(); }, 60'000) ? *taken : QImage();
    }

    const Character& character(ui::ItemId id) const { return document.loaded(id)->take->character; }
    const Project& project() const { return document.project(); }
};

} // namespace understudy::test
