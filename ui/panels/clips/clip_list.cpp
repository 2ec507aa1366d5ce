#include "ui/panels/clips/clip_list.h"

#include "core/project/sequence.h"
#include "ui/document/document.h"
#include "ui/document/scene_changes.h"
#include "ui/document/view_state.h"
#include "ui/jobs/error_text.h"
#include "ui/panels/common/fault_text.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/messages.h"
#include "ui/widgets/parts.h"

#include <QDrag>
#include <QHeaderView>
#include <QMimeData>
#include <QMouseEvent>
#include <QScopedValueRollback>

namespace understudy::ui {
namespace {

enum ClipColumn : std::uint8_t { NameColumn, LengthColumn, LoopColumn, FaultColumn };

struct FaultWords {
    QString brief;
    QString full;
};

/// Of the measures that are visibly wrong, the one that matters most, with its worst value.
FaultWords worstFault(const QualityReport& report) {
    const auto* const first =
        std::ranges::find_if(measuresByRank, [&](Measure measure) { return report.after[measure].faultyFrames > 0; });
    if (first == measuresByRank.end())
        return {ClipList::tr("none"), ClipList::tr("No frame has a visible fault")};
    const Measure worst = *first;
    const auto& figure = report.after[worst];
    const QString size = amountText(worst, figure.worst);
    return {size, ClipList::tr("%1 of up to %2, in %3 of %4 frames")
                      .arg(spokenName(measureName(worst)).replace('_', ' '), size)
                      .arg(figure.faultyFrames)
                      .arg(report.frames)};
}

} // namespace

QString shownClipName(const Document& document, int clip) {
    const auto summary = document.summary(clip);
    return toQt(clipName(document.project(), document.project().clips[clip], summary ? summary->readName : ""));
}

ClipList::ClipList(Document& document, ViewState& view) : document_(document), view_(view) {
    setObjectName("clips");
    setAccessibleName(tr("Clips"));
    setHeaderLabels({tr("Clip"), tr("Length"), {}, tr("Fault")});
    headerItem()->setIcon(LoopColumn, icon("loop"));
    headerItem()->setToolTip(LoopColumn, tr("Whether it loops"));
    headerItem()->setToolTip(FaultColumn, tr("The worst value of the fault that shows in the most frames"));
    setRootIsDecorated(false);
    setUniformRowHeights(true);
    setIconSize({14, 14});
    setTextElideMode(Qt::ElideMiddle);
    setSelectionMode(ExtendedSelection);
    setEditTriggers(NoEditTriggers);
    setDragEnabled(true);
    setContextMenuPolicy(Qt::ActionsContextMenu);
    header()->setStretchLastSection(false);
    header()->setMinimumSectionSize(20);
    header()->setSectionResizeMode(QHeaderView::Fixed);
    header()->setSectionResizeMode(NameColumn, QHeaderView::Stretch);
    header()->resizeSection(LengthColumn, fontMetrics().horizontalAdvance(tr("Length")) + 12);
    header()->resizeSection(LoopColumn, 22);
    header()->resizeSection(FaultColumn, fontMetrics().horizontalAdvance("000.0 cm/s") + 8);

    connect(this, &QTreeWidget::currentItemChanged, this, [this](QTreeWidgetItem* row) {
        if (!filling_ && !pressed_ && row)
            choose(indexOfTopLevelItem(row));
    });
    connect(this, &QTreeWidget::itemClicked, this, [this] { document_.audition({}); });
    connect(this, &QTreeWidget::itemDoubleClicked, this, &ClipList::renameCurrent);
    connect(this, &QTreeWidget::itemChanged, this, [this](QTreeWidgetItem* row) {
        if (!filling_)
            store(*row);
    });
    for (const auto changed : {&Document::projectChanged, &Document::summariesChanged})
        connect(&document, changed, this, &ClipList::fill);
    fill();
}

std::vector<int> ClipList::selectedClips() const {
    std::vector<int> clips;
    for (int row = 0; row < topLevelItemCount(); ++row)
        if (topLevelItem(row)->isSelected() && !topLevelItem(row)->isHidden())
            clips.push_back(row);
    return clips;
}

void ClipList::renameCurrent() {
    if (currentItem())
        editItem(currentItem(), NameColumn);
}

int ClipList::widthForNames() const {
    int longest = 0;
    for (int row = 0; row < topLevelItemCount(); ++row)
        longest = std::max(longest, fontMetrics().horizontalAdvance(topLevelItem(row)->text(NameColumn)));
    const int tickAndScrollBar = 3 * style()->pixelMetric(QStyle::PM_ScrollBarExtent);
    return longest + tickAndScrollBar + header()->length() - columnWidth(NameColumn);
}

void ClipList::choose(int clip) {
    if (clip == document_.project().activeClip)
        return;
    const QScopedValueRollback busy(choosing_, true);
    document_.browse([&](Project& project) { activateClip(project, clip); });
    ToolOptions options = view_.toolOptions();
    options.currentEdit = -1;
    view_.setToolOptions(options);
    view_.setLoopRange({});
    view_.setFrame(0);
}

void ClipList::store(QTreeWidgetItem& row) {
    const int clip = indexOfTopLevelItem(&row);
    const bool ticked = row.checkState(NameColumn) == Qt::Checked;
    const QString name = row.text(NameColumn).trimmed();
    if (ticked != document_.project().clips[clip].exported)
        document_.change(ticked ? tr("Export the clip") : tr("Leave the clip out"),
                         [&](Project& project) { project.clips[clip].exported = ticked; });
    else if (!name.isEmpty() && name != shownClipName(document_, clip))
        document_.change(tr("Rename the clip"), [&](Project& project) {
            renameClip(project, clip, freeClipName(project, name.toStdString(), clip));
        });
    fill();
}

void ClipList::fill() {
    const QScopedValueRollback filling(filling_, true);
    const Project& project = document_.project();
    const int rows = static_cast<int>(project.clips.size());
    // Rows are reused, as this runs while one of them is signalling.
    while (topLevelItemCount() > rows)
        delete takeTopLevelItem(rows);
    for (int i = 0; i < rows; ++i)
        fillRow(i < topLevelItemCount() ? *topLevelItem(i) : *new QTreeWidgetItem(this), i);
    QTreeWidgetItem* active = topLevelItem(project.activeClip);
    if (!choosing_ && !pressed_ && (currentItem() != active || selectedItems().isEmpty()))
        setCurrentItem(active, NameColumn, QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
}

void ClipList::fillRow(QTreeWidgetItem& row, int clip) const {
    const ClipRecipe& recipe = document_.project().clips[clip];
    row.setHidden(!hasSource(document_.project(), recipe));
    if (row.isHidden())
        return;
    const QString origin = toQt(sourceOf(document_.project(), recipe).asset.label());
    const auto summary = document_.summary(clip);
    const bool made = summary && summary->frames > 0;
    const bool failed = summary && summary->error;
    row.setText(NameColumn, shownClipName(document_, clip));
    row.setFlags(row.flags() | Qt::ItemIsEditable);
    row.setCheckState(NameColumn, recipe.exported ? Qt::Checked : Qt::Unchecked);
    row.setToolTip(NameColumn, plainTip(tr("%1, from %2").arg(row.text(NameColumn), origin)));
    row.setText(LengthColumn, made ? tr("%1 s").arg(summary->seconds, 0, 'f', summary->seconds < 10 ? 2 : 0)
                                   : QString(summary ? "" : "…"));
    row.setToolTip(LengthColumn, made ? tr("%L1 frames").arg(summary->frames) : QString());
    row.setText(LoopColumn, made && summary->loops ? "✓" : "");
    row.setToolTip(LoopColumn, made && summary->loops ? tr("It ends as it starts") : QString());

    FaultWords fault;
    if (failed)
        fault = {tr("fails"),
                 inWindowWords(toQt(withCures(summary->error->cause(), summary->error->cures(), controlOf)))};
    else if (summary && summary->quality)
        fault = worstFault(*summary->quality);
    row.setText(FaultColumn, fault.brief);
    row.setToolTip(FaultColumn, fault.full.isEmpty() ? QString() : plainTip(fault.full));
    const Tone tone = failed ? Tone::Bad : fault.brief == tr("none") ? Tone::Quiet : Tone::Doubtful;
    row.setForeground(FaultColumn, toneColour(tone, palette()));
}

void ClipList::mousePressEvent(QMouseEvent* event) {
    pressed_ = event->button() == Qt::LeftButton;
    QTreeWidget::mousePressEvent(event);
}

void ClipList::mouseReleaseEvent(QMouseEvent* event) {
    if (std::exchange(pressed_, false) && currentItem())
        choose(indexOfTopLevelItem(currentItem()));
    QTreeWidget::mouseReleaseEvent(event);
}

void ClipList::startDrag(Qt::DropActions /*actions*/) {
    auto* clip = new QMimeData;
    clip->setData(clipMimeType, QByteArray::number(indexOfTopLevelItem(currentItem())));
    auto* drag = new QDrag(this);
    drag->setMimeData(clip);
    drag->setPixmap(viewport()->grab(visualRect(currentIndex().siblingAtColumn(NameColumn))));
    drag->exec(Qt::CopyAction);
    pressed_ = false;
    fill();
}

void ClipList::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange)
        fill();
    QTreeWidget::changeEvent(event);
}

} // namespace understudy::ui
