#include "ui/panels/clips/copy_edits_dialog.h"

#include "ui/panels/clips/clip_list.h"
#include "ui/panels/edits/edit_list_model.h"
#include "ui/widgets/parts.h"

#include <QDialogButtonBox>
#include <QListWidget>

namespace understudy::ui {
namespace {

bool isTicked(const QListWidget& list, int row) {
    return list.item(row)->checkState() == Qt::Checked;
}

QListWidgetItem* addTickedRow(QListWidget& list, const QString& text, bool ticked) {
    auto* row = new QListWidgetItem(text, &list);
    row->setCheckState(ticked ? Qt::Checked : Qt::Unchecked);
    return row;
}

/// True for an edit that names frames, which seldom mean the same in another clip.
bool namesFrames(const Edit& edit) {
    const auto names = [](const auto& one) {
        if constexpr (requires { one.frames; })
            return one.frames != edits::wholeClip;
        if constexpr (requires { one.frame; })
            return true;
        if constexpr (requires { one.keys; })
            return true;
        return false;
    };
    return std::visit(names, edit);
}

QLayout* titledList(const QString& title, QListWidget* list) {
    const auto tickAll = [list](Qt::CheckState state) {
        return [list, state] {
            for (int row = 0; row < list->count(); ++row)
                list->item(row)->setCheckState(state);
        };
    };
    auto* column = new QVBoxLayout;
    column->addWidget(makeLabel(title));
    column->addWidget(list);
    column->addLayout(makeRow({makeButton("all", CopyEditsDialog::tr("All"), {}, tickAll(Qt::Checked)),
                               makeButton("none", CopyEditsDialog::tr("None"), {}, tickAll(Qt::Unchecked))}));
    return column;
}

} // namespace

CopyEditsDialog::CopyEditsDialog(Document& document, QWidget* parent)
    : QDialog(parent), document_(document),
      edits_(described(new QListWidget, "copiedEdits", tr("Edits that name frames are not ticked at first"))),
      clips_(described(new QListWidget, "receivingClips", tr("The clips that get them"))),
      replace_(described(new QCheckBox(tr("Remove their own edits first")), "replaceEdits",
                         tr("Without this, the copies follow each clip's own edits"))),
      settings_(described(new QCheckBox(tr("Copy the retarget settings too")), "copySettings",
                          tr("The method, its strengths and the joint pairs, but not corrections to contacts"))) {
    setWindowTitle(tr("Copy edits"));
    const Project& project = document.project();
    for (const EditEntry& entry : project.clip().sourceEdits)
        addTickedRow(*edits_, tr("%1 (before the retarget)").arg(listSummary(entry.edit)), !namesFrames(entry.edit));
    for (const EditEntry& entry : project.clip().edits)
        addTickedRow(*edits_, listSummary(entry.edit), !namesFrames(entry.edit));
    for (int clip = 0; clip < std::ssize(project.clips); ++clip)
        if (clip != project.activeClip && hasSource(project, project.clips[clip]))
            addTickedRow(*clips_, shownClipName(document, clip), true)->setData(Qt::UserRole, clip);

    auto* lists = new QHBoxLayout;
    lists->addLayout(titledList(tr("Edits of %1").arg(shownClipName(document, project.activeClip)), edits_));
    lists->addLayout(titledList(tr("To these clips"), clips_));
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    buttons->addButton(tr("Copy"), QDialogButtonBox::AcceptRole)->setDefault(true);
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    auto* column = new QVBoxLayout(this);
    column->addLayout(lists);
    column->addWidget(replace_);
    column->addWidget(settings_);
    column->addWidget(buttons);
}

void CopyEditsDialog::accept() {
    const ClipRecipe from = document_.project().clip();
    const auto copyInto = [&](ClipRecipe& clip) {
        int row = 0;
        for (const EditStage stage : {&ClipRecipe::sourceEdits, &ClipRecipe::edits}) {
            if (replace_->isChecked())
                (clip.*stage).clear();
            for (const EditEntry& entry : from.*stage)
                if (isTicked(*edits_, row++))
                    (clip.*stage).push_back(entry);
        }
        if (settings_->isChecked())
            clip.retarget.corrections = std::exchange(clip.retarget, from.retarget).corrections;
    };
    document_.change(tr("Copy edits"), [&](Project& project) {
        for (int row = 0; row < clips_->count(); ++row)
            if (isTicked(*clips_, row))
                copyInto(project.clips[clips_->item(row)->data(Qt::UserRole).toInt()]);
    });
    QDialog::accept();
}

} // namespace understudy::ui
