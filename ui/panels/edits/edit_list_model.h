#pragma once

#include "ui/document/document.h"

#include <QAbstractListModel>

namespace understudy::ui {

/// ClipRecipe::sourceEdits or ClipRecipe::edits.
using EditStage = EditList ClipRecipe::*;

/// An edit in a few words, for a list.
QString listSummary(const Edit& edit);

/// One list of the active clip's edits, each with a tick that switches it. Ticking and moving rows are undo steps.
class EditListModel : public QAbstractListModel {
    Q_OBJECT

public:
    explicit EditListModel(Document& document, QObject* parent = nullptr);

    /// Reads the document again. Icons take their colours from `palette`.
    void sync(EditStage stage, const QPalette& palette);
    /// Why the entry could not be applied; empty when it could.
    QString failure(int row) const;

    int rowCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    bool setData(const QModelIndex& index, const QVariant& value, int role) override;
    Qt::ItemFlags flags(const QModelIndex& index) const override;
    Qt::DropActions supportedDropActions() const override { return Qt::MoveAction; }
    /// One row at a time.
    bool moveRows(const QModelIndex& fromParent, int from, int count, const QModelIndex& toParent, int before) override;

signals:
    void reordered(int newRow);

private:
    Document& document_;
    EditStage stage_ = &ClipRecipe::edits;
    EditList entries_;
    int failedRow_ = -1;
    QString failure_;
    QVariant failedIcon_;
    QVariant skippedColour_;
};

} // namespace understudy::ui
