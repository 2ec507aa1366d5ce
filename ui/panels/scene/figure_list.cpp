#include "ui/panels/scene/figure_list.h"

#include "ui/document/document.h"
#include "ui/document/scene_changes.h"
#include "ui/document/view_state.h"
#include "ui/jobs/error_text.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/text.h"

#include <QHeaderView>
#include <QTreeWidget>

namespace understudy::ui {

ItemId figureInFocus(const Document& document, const ViewState& view) {
    if (document.contains(view.selection().item))
        return view.selection().item;
    if (document.source().valid())
        return document.source();
    return document.items().empty() ? ItemId{} : document.items().front();
}

FigureList::FigureList(Document& document, ViewState& view) : document_(document), view_(view), list_(new QTreeWidget) {
    list_->setObjectName("figures");
    list_->setAccessibleName(tr("Takes and characters"));
    list_->setColumnCount(2);
    list_->setHeaderHidden(true);
    list_->setRootIsDecorated(false);
    list_->setTextElideMode(Qt::ElideMiddle);
    list_->setContextMenuPolicy(Qt::ActionsContextMenu);
    list_->header()->setStretchLastSection(false);
    list_->header()->setSectionResizeMode(0, QHeaderView::Stretch);
    list_->header()->setSectionResizeMode(1, QHeaderView::ResizeToContents);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(2);
    column->addWidget(list_);
    column->addLayout(makeButtons());

    connect(list_, &QTreeWidget::currentItemChanged, this, [this](QTreeWidgetItem* row) { view_.select({idOf(row)}); });
    connect(list_, &QTreeWidget::itemDoubleClicked, this, [this](QTreeWidgetItem* row) {
        document_.change(tr("Choose the figure"), [id = idOf(row)](Project& project) { activate(project, id); });
    });
    connect(list_, &QTreeWidget::itemChanged, this, [this](QTreeWidgetItem* row) {
        const bool visible = row->checkState(0) == Qt::Checked;
        document_.change(visible ? tr("Show the figure") : tr("Hide the figure"),
                         [&, id = idOf(row)](Project& project) { itemOf(project, id).visible = visible; });
    });
    connect(&document, &Document::projectChanged, this, &FigureList::fill);
    connect(&document, &Document::derivedChanged, this, &FigureList::fill);
    connect(&view, &ViewState::selectionChanged, this, &FigureList::followSelection);
    fill();
}

QLayout* FigureList::makeButtons() {
    const auto add = [this](const char* name, const std::function<void(ItemId)>& act) {
        auto* action = new QAction(this);
        action->setObjectName(name);
        connect(action, &QAction::triggered, this, [this, act] { act(figureInFocus(document_, view_)); });
        list_->addAction(action);
        return action;
    };
    use_ = add("useFigure", [this](ItemId id) { toggleActive(id); });
    switch_ = add("switchFigure", [this](ItemId id) {
        document_.change(switch_->text(), [&](Project& project) { id = switchKind(project, id); });
        view_.select({id});
    });
    remove_ = add("removeFigure", [this](ItemId id) {
        view_.select({});
        document_.change(tr("Remove the figure"), [&](Project& project) { removeItem(project, id); });
    });
    remove_->setText(tr("Remove"));
    remove_->setToolTip(tr("Remove the selected figure from the scene"));
    remove_->setIcon(icon("remove"));
    remove_->setShortcut(QKeySequence::Delete);
    remove_->setShortcutContext(Qt::WidgetShortcut);

    QHBoxLayout* row = makeRow({});
    for (QAction* action : {use_, switch_, remove_}) {
        auto* button = new QToolButton;
        button->setDefaultAction(action);
        button->setObjectName(action->objectName() + "Button");
        if (action != remove_)
            button->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
        row->addWidget(button);
    }
    return row;
}

void FigureList::toggleActive(ItemId id) {
    if (id == document_.target())
        id.index = noItem;
    document_.change(tr("Choose the figure"), [&](Project& project) { activate(project, id); });
}

ItemId FigureList::idOf(QTreeWidgetItem* row) const {
    return row ? document_.items().at(list_->indexOfTopLevelItem(row)) : ItemId{};
}

void FigureList::fill() {
    const QSignalBlocker quiet(list_);
    const std::vector<ItemId> ids = document_.items();
    const int rows = static_cast<int>(ids.size());
    // Rows are reused, as this runs while one of them is signalling.
    while (list_->topLevelItemCount() > rows)
        delete list_->takeTopLevelItem(rows);
    for (int i = 0; i < rows; ++i)
        fillRow(i < list_->topLevelItemCount() ? *list_->topLevelItem(i) : *new QTreeWidgetItem(list_), ids[i]);
    const int rowHeight = std::max(list_->sizeHintForRow(0), fontMetrics().height());
    list_->setFixedHeight(std::clamp(rows, 2, 6) * rowHeight + 2 * list_->frameWidth() + 2);
    followSelection();
}

void FigureList::fillRow(QTreeWidgetItem& row, ItemId id) const {
    const SceneItem& item = itemOf(document_.project(), id);
    const auto loaded = document_.loaded(id);
    const bool isTake = id.kind == ItemKind::Take;
    const bool active = id == document_.source() || id == document_.target();
    const bool failed = loaded && loaded->error;
    row.setText(0, toQt(item.asset.label()));
    row.setCheckState(0, item.visible ? Qt::Checked : Qt::Unchecked);
    row.setIcon(0, failed ? icon("error", toneColour(Tone::Bad, palette()))
                          : icon(loaded || !item.visible ? "dot" : "clock", QColor(document_.colour(id))));
    const QString origin = item.asset.builtin.empty() ? pathText(item.asset.file) : tr("Built in");
    row.setToolTip(0, plainTip(failed ? errorText(*loaded->error) : origin));
    row.setText(1, active ? (isTake ? tr("Source") : tr("Target")) : (isTake ? tr("take") : tr("character")));
    row.setToolTip(1, tr("The source is retargeted onto the target. Double-click a row to use it."));
    QFont weight = font();
    weight.setBold(active);
    row.setFont(1, weight);
}

void FigureList::followSelection() {
    const ItemId id = figureInFocus(document_, view_);
    const std::vector<ItemId> ids = document_.items();
    const QSignalBlocker quiet(list_);
    list_->setCurrentItem(list_->topLevelItem(static_cast<int>(std::ranges::find(ids, id) - ids.begin())));

    const bool isTake = id.kind == ItemKind::Take;
    const bool isTarget = id == document_.target();
    use_->setText(isTarget ? tr("Stop using") : tr("Use"));
    use_->setToolTip(isTake     ? tr("Retarget and export this take")
                     : isTarget ? tr("Edit and export the take on its own skeleton, with no target")
                                : tr("Retarget onto this character, and export it"));
    use_->setEnabled(id.valid() && id != document_.source());
    switch_->setText(isTake ? tr("Make character") : tr("Make take"));
    switch_->setToolTip(isTake ? tr("Use this file's skeleton as the character to retarget onto")
                               : tr("Use this file's own animation as the source"));
    switch_->setEnabled(id.valid());
    remove_->setEnabled(id.valid());
}

} // namespace understudy::ui
