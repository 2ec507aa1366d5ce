#pragma once

#include "core/io/formats/formats.h"

#include <QWidget>
#include <functional>

class QCheckBox;
class QComboBox;
class QFormLayout;

namespace understudy::ui {

class Document;
class ViewState;

/// A form over the project's export settings, with the rows that apply to the chosen format.
class ExportOptions : public QWidget {
    Q_OBJECT

public:
    ExportOptions(Document& document, ViewState& view);

private:
    using Apply = std::function<void(ExportSettings&)>;
    using Applies = bool (*)(const ExportSettings&);

    struct Row {
        QWidget* field;
        Applies applies; ///< Null for every format.
        std::function<void(const ExportSettings&)> show;
    };

    void addRangeRows();
    void addRateRow();
    void addKeyRow();
    void addSpaceRows();
    void addArrayRows();
    void addRow(const QString& label, Row row);
    void addChoiceRow(const QString& label, QComboBox* box, Applies applies,
                      const std::function<int(const ExportSettings&)>& get,
                      const std::function<void(ExportSettings&, int)>& set);
    void addSwitchRow(QCheckBox* box, Applies applies, bool& (*value)(ExportSettings&));
    void change(const Apply& apply);
    void follow();

    Document& document_;
    ViewState& view_;
    QFormLayout* form_;
    std::vector<Row> rows_;
};

} // namespace understudy::ui
