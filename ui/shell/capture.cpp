#include "ui/shell/capture.h"

#include "core/base/atomic_file.h"
#include "ui/document/document.h"
#include "ui/document/view_state.h"
#include "ui/jobs/error_text.h"
#include "ui/shell/actions.h"
#include "ui/shell/playblast_dialog.h"
#include "ui/viewport/viewport.h"
#include "ui/widgets/file_dialogs.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/text.h"

#include <QBuffer>
#include <QFileInfo>

namespace understudy::ui {
namespace {

/// Throws Error.
void writePicture(const QImage& picture, const QString& file, const Project& project) {
    if (picture.isNull())
        throw Error(Viewport::unavailableReason().toStdString());
    checkNotAnInput(toPath(file), inputFiles(project));
    QBuffer bytes;
    if (!picture.save(&bytes, QFileInfo(file).suffix().toLatin1().constData()))
        throw Error({toPath(file)}, "this is no picture format that can be written; end the name in .png or .jpg");
    writeFile(toPath(file), {bytes.data().constData(), static_cast<std::size_t>(bytes.size())});
}

void askAndSavePicture(Viewport& viewport, Document& document) {
    const QString file = chooseDestination(viewport.window(), QMenu::tr("Save a picture"),
                                           {{"PNG", {".png"}}, {"JPEG", {".jpg", ".jpeg"}}}, "picture.png");
    if (file.isEmpty())
        return;
    savePicture(viewport, document, file, [&document, file](const QString& error) {
        if (error.isEmpty())
            document.showStatus(QMenu::tr("Saved %1").arg(file));
        else
            document.showError(QMenu::tr("Could not save the picture"), error);
    });
}

void showPlayblastDialog(Viewport& viewport, Document& document, ViewState& view) {
    auto* dialog = viewport.window()->findChild<PlayblastDialog*>();
    (dialog != nullptr ? dialog : new PlayblastDialog(viewport, document, view))->present();
}

} // namespace

void savePicture(Viewport& viewport, const Document& document, const QString& file,
                 const std::function<void(const QString&)>& done) {
    viewport.capture([&document, file, done](const QImage& picture) {
        QString failure;
        try {
            writePicture(picture, file, document.project());
        } catch (const Error& error) {
            failure = errorText(error);
        }
        done(failure);
    });
}

void addCaptureCommands(QMenu& menu, Viewport& viewport, Document& document, ViewState& view) {
    QAction* picture = addCommand(menu,
                                  {"savePicture", QMenu::tr("Save a pict&ure…"),
                                   QMenu::tr("Save the viewport as a picture"), "camera", Qt::Key_F12},
                                  [&] { askAndSavePicture(viewport, document); });
    QAction* record = addCommand(menu,
                                 {"record", QMenu::tr("Pla&yblast…"),
                                  QMenu::tr("Record the clip as a video or as pictures, from a saved camera"), "record",
                                  Qt::CTRL | Qt::Key_F12},
                                 [&] { showPlayblastDialog(viewport, document, view); });
    const auto enable = [&, picture, record] {
        picture->setEnabled(viewport.available() && !document.items().empty());
        record->setEnabled(viewport.available() && view.frameCount() > 0);
    };
    QObject::connect(&document, &Document::projectChanged, &menu, enable);
    QObject::connect(&view, &ViewState::timelineChanged, &menu, enable);
    enable();
}

} // namespace understudy::ui
