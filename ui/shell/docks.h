#pragma once

#include "core/base/enum_array.h"

#include <QObject>

class QDockWidget;
class QMainWindow;
class QMenu;

namespace understudy::ui {

class ClipsPanel;
class Document;
class ExportPanel;
class ViewState;

enum class Dock : std::uint8_t {
    Scene,
    Problems,
    Mapping,
    TPose,
    Surface,
    Contacts,
    Edits,
    Export,
    Timeline,
    Clips,
    Cast,
    Count
};

/// Makes the window's docks and arranges them.
class Docks : public QObject {
    Q_OBJECT

public:
    Docks(QMainWindow& window, Document& document, ViewState& view);

    /// Shows a dock and brings it to the front of its tabs.
    void reveal(Dock dock);
    void arrangeByDefault();
    /// The window's size and layout, in the settings.
    void remember() const;
    void recall();
    void fillMenu(QMenu& menu);

    ClipsPanel& clipsPanel() const { return *clipsPanel_; }
    ExportPanel& exportPanel() const { return *exportPanel_; }

private:
    void add(Dock dock, const QString& name, const QString& title, QWidget* content);

    QMainWindow& window_;
    EnumArray<Dock, QDockWidget*> docks_;
    ClipsPanel* clipsPanel_;
    ExportPanel* exportPanel_;
};

} // namespace understudy::ui
