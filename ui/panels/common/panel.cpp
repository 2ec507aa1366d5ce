#include "ui/panels/common/panel.h"

#include "core/base/atomic_file.h"
#include "ui/jobs/error_text.h"

#include <QFileDialog>
#include <QHeaderView>
#include <QPushButton>
#include <QTableWidget>

namespace understudy::ui {

ItemId activeItem(const Document& document, ItemKind kind) {
    return kind == ItemKind::Take ? document.source() : document.target();
}

std::shared_ptr<const Take> activeTake(const Document& document, ItemKind kind) {
    const auto loaded = document.loaded(activeItem(document, kind));
    return loaded ? loaded->take : nullptr;
}

std::shared_ptr<const Take> sourceInStep(const Document& document) {
    const auto result = document.result(document.source());
    // A take with no character is itself the output.
    return result && result->source ? timedAs(result->source->take, *result) : document.shown(document.source());
}

QStringList bodyNames() {
    return {Panel::tr("Source"), Panel::tr("Target")};
}

QStringList jointNames(const Skeleton& skeleton) {
    QStringList names;
    for (const Joint& joint : skeleton.joints())
        names << toQt(joint.name);
    return names;
}

QString fileFilter(const QString& title, std::initializer_list<FileKind> kinds) {
    QStringList patterns;
    for (const FileKind kind : kinds)
        for (const std::string_view ending : endingsOf(kind))
            patterns << '*' + toQt(ending);
    return QString("%1 (%2)").arg(title, patterns.join(' '));
}

QColor sideColour(Side side) {
    return side == Side::Left ? QColor(0x3d, 0x9b, 0xd9) : QColor(0xe0, 0x7b, 0x39);
}

QColor hoverTint() {
    return {0xFF, 0xC9, 0x33, 80};
}

void watchHover(QTableView& table, const std::function<void(int)>& hovered) {
    struct Watcher : QObject {
        Watcher(QTableView& watched, std::function<void(int)> listener)
            : QObject(&watched), table(watched), tell(std::move(listener)) {}

        bool eventFilter(QObject* /*watched*/, QEvent* event) override {
            if (event->type() == QEvent::MouseMove)
                tell(table.rowAt(static_cast<QMouseEvent*>(event)->position().toPoint().y()));
            else if (event->type() == QEvent::Leave)
                tell(-1);
            return false;
        }

        QTableView& table;
        std::function<void(int)> tell;
    };
    table.setMouseTracking(true);
    table.setAutoScroll(false);
    table.viewport()->installEventFilter(new Watcher(table, hovered));
    QObject::connect(table.selectionModel(), &QItemSelectionModel::currentChanged, &table,
                     [&table](const QModelIndex& index) {
                         if (QGuiApplication::mouseButtons() == Qt::NoButton || !table.underMouse())
                             table.scrollTo(index);
                     });
}

void styleTable(QTableView& table) {
    table.verticalHeader()->hide();
    table.verticalHeader()->setMinimumSectionSize(1);
    table.verticalHeader()->setDefaultSectionSize(table.fontMetrics().height() + 5);
    table.horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    table.horizontalHeader()->setHighlightSections(false);
    table.horizontalHeader()->setSectionsClickable(false);
    table.setSelectionMode(QAbstractItemView::SingleSelection);
    table.setEditTriggers(QAbstractItemView::NoEditTriggers);
    table.setTabKeyNavigation(false);
    table.setAlternatingRowColors(true);
    table.setShowGrid(false);
    table.setWordWrap(false);
}

QTableWidget* makeReadout(const char* name, int rows, const QStringList& headings) {
    auto* table = new QTableWidget(rows, static_cast<int>(headings.size()));
    table->setObjectName(name);
    table->setHorizontalHeaderLabels(headings);
    table->setIconSize({12, 12});
    styleTable(*table);
    QHeaderView* header = table->horizontalHeader();
    header->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    for (int column = 0; column < table->columnCount(); ++column) {
        for (int row = 0; row < rows; ++row)
            table->setItem(row, column, new QTableWidgetItem);
        if (column > 0) {
            header->setSectionResizeMode(column, QHeaderView::Fixed);
            header->resizeSection(column, table->fontMetrics().horizontalAdvance("000.0 cm/s") + 14);
        }
    }
    return table;
}

void fitTableHeight(QTableView& table) {
    table.setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    table.setFixedHeight(table.horizontalHeader()->sizeHint().height() + table.verticalHeader()->length() +
                         2 * table.frameWidth());
}

Panel::Panel(Document& document, ViewState& view, QWidget* parent)
    : DockPage(parent), document_(document), view_(view) {
    for (const auto signal : {&Document::projectChanged, &Document::derivedChanged, &Document::analysisChanged})
        connect(&document, signal, this, [this] {
            // One that is out of sight waits for the drag's end. A dock behind another's tab is outside the window.
            if (!document_.inDrag() || (isVisible() && window()->rect().contains(mapTo(window(), rect().center()))))
                refresh();
        });
    for (const auto signal : {&ViewState::selectionChanged, &ViewState::toolChanged, &ViewState::timelineChanged})
        connect(&view, signal, this, &Panel::refresh);
}

QPushButton* Panel::makeToolButton(Tool tool, const char* name, const QString& text, const QString& tip) {
    QPushButton* button =
        makeButton(name, text, tip, [this, tool] { view_.setTool(view_.tool() == tool ? Tool::Select : tool); });
    button->setCheckable(true);
    button->setChecked(view_.tool() == tool);
    highlightWhenChecked(button);
    connect(&view_, &ViewState::toolChanged, button,
            [this, button, tool] { button->setChecked(view_.tool() == tool); });
    return button;
}

void Panel::appendEdit(const QString& label, const Edit& edit) {
    document_.change(label, [&](Project& project) { project.clip().edits.push_back({edit}); });
    optionSetter (&ToolOptions::currentEdit)(static_cast<int>(document_.project().clip().edits.size()) - 1);
}

QString Panel::startFolder() const {
    const SceneItem* take = document_.project().take();
    return pathText((document_.file().empty() && take ? take->asset.file : document_.file()).parent_path());
}

void Panel::attempt(const QString& title, const std::function<void()>& work) {
    try {
        work();
    } catch (const std::exception& error) {
        document_.showError(title, errorText(error));
    }
}

void Panel::withFileToRead(const QString& title, const QString& filter,
                           const std::function<void(const std::filesystem::path&)>& use) {
    const QString file = QFileDialog::getOpenFileName(this, title, startFolder(), filter + tr(";;All files (*)"));
    if (!file.isEmpty())
        attempt(title, [&] { use(toPath(file)); });
}

void Panel::withFileToWrite(const QString& title, const QString& suggestedName, const QStringList& filters,
                            const std::function<void(const std::filesystem::path&)>& use) {
    QFileDialog dialog(this, title, startFolder());
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setNameFilters(filters);
    const auto useEnding = [&](const QString& filter) { dialog.setDefaultSuffix(filter.section('.', -1).chopped(1)); };
    useEnding(filters.front());
    connect(&dialog, &QFileDialog::filterSelected, &dialog, useEnding);
    dialog.selectFile(suggestedName + '.' + dialog.defaultSuffix());
    if (dialog.exec() != QDialog::Accepted)
        return;
    const QString file = dialog.selectedFiles().front();
    attempt(title, [&] {
        checkNotAnInput(toPath(file), inputFiles(document_.project()));
        use(toPath(file));
        document_.showStatus(tr("Wrote %1").arg(file));
    });
}

void Panel::changeEvent(QEvent* event) {
    // Queued, as a palette can arrive while a panel is still being built.
    if (event->type() == QEvent::PaletteChange)
        QMetaObject::invokeMethod(this, &Panel::refresh, Qt::QueuedConnection);
    DockPage::changeEvent(event);
}

} // namespace understudy::ui
