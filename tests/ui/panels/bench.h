#pragma once

#include "tests/support/files.h"
#include "tests/support/registry.h"
#include "tests/ui/support/input.h"
#include "tests/ui/support/waiting.h"
#include "ui/document/view_state.h"

#include <QAbstractItemModelTester>
#include <QLabel>
#include <QSignalSpy>
#include <QUndoStack>

namespace understudy::test {

/// Writes a picture into the folder that UNDERSTUDY_SCREENSHOTS names, if it is set.
inline void saveScreenshot(const QWidget& widget, const QString& name) {
    if (const QString folder = qEnvironmentVariable("UNDERSTUDY_SCREENSHOTS"); !folder.isEmpty())
        widget.window()->grab().save(folder + '/' + name + ".png");
}

/// One dock on the screen, with a document that is worked out and a tester on each of the dock's models.
template <class Dock>
struct Bench {
    ui::Document document;
    ui::ViewState view{document};
    Dock dock{document, view};
    QObject testers; ///< Their parent, so that they go before the models do.
    QSignalSpy errors{&document, &ui::Document::errorShown};

    explicit Bench(Project project = builtinProject(), QSize size = {340, 700}) {
        for (QAbstractItemView* items : dock.template findChildren<QAbstractItemView*>())
            new QAbstractItemModelTester(items->model(), &testers);
        dock.resize(size);
        dock.show();
        dock.activateWindow();
        document.reset(std::move(project));
        if (!QTest::qWaitForWindowActive(&dock) || !settled(document))
            qFatal("the dock did not come up");
    }

    template <class Widget = QWidget>
    Widget* find(const QString& name) const {
        return visibleChild<Widget>(dock, name);
    }

    void click(const QString& name) const { clickOn(find(name)); }
    void type(const QString& name, const QString& text) const { typeInto(find(name), text); }
    /// One of the buttons of a ChoiceBar.
    void choose(const QString& name, int index) const {
        clickOn(find(name)->template findChildren<QAbstractButton*>().at(index));
    }
    QString text(const QString& label) const { return find<QLabel>(label)->text(); }

    const Project& project() const { return document.project(); }
    int steps() { return document.undoStack().index(); }
    void undo() { document.undoStack().undo(); }

    /// These wait for the document.
    const Character& source() { return loaded(document.source()).take->character; }
    const Character& target() { return loaded(document.target()).take->character; }
    const Loaded& loaded(ui::ItemId item) {
        settle();
        return *document.loaded(item);
    }
    const Take& result() {
        settle();
        return *document.shown(document.output());
    }
    Vec3 resultPosition(Role role, int frame) {
        const Take& take = result();
        return worldTransform(take.character.skeleton, take.clip.frame(frame), take.character.roles[role]).translation;
    }
    void settle() {
        if (!settled(document))
            qFatal("the document did not settle");
    }
};

} // namespace understudy::test
