#include "ui/panels/scene/reading_rows.h"

#include "core/import/fit/layouts.h"
#include "core/io/formats/formats.h"
#include "core/io/maps/map_files.h"
#include "ui/document/document.h"
#include "ui/jobs/error_text.h"
#include "ui/widgets/file_dialogs.h"
#include "ui/widgets/inputs.h"
#include "ui/widgets/parts.h"

#include <QCheckBox>
#include <QDoubleSpinBox>
#include <QFormLayout>

namespace understudy::ui {
namespace {

QComboBox* makeNarrowChoice(const QString& name, const QString& tip) {
    auto* box = described(new QComboBox, name, tip);
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    return box;
}

} // namespace

ReadingRows::ReadingRows(Document& document, QFormLayout& form, Change change)
    : QObject(&form), document_(document), form_(form), change_(std::move(change)) {
    addLayoutRow();
    addSkeletonRow();
    addRateRow();
}

void ReadingRows::addRateRow() {
    ownRate_ = described(new QCheckBox(tr("Rate")), "figureOwnRate",
                         tr("Set the frame rate yourself, for a file that states none or a wrong one"));
    rate_ = described(makeNumberBox(0.01, 10'000, 2, tr(" fps")), "figureRate",
                      tr("The rate at which the file's frames are played"));
    rate_->setMinimumWidth(60);
    const auto setRate = [this] {
        const auto fps = ownRate_->isChecked() ? std::optional(rate_->value()) : std::nullopt;
        change_(tr("Set the frame rate"), [&](SceneItem& item) { item.asset.read.fps = fps; });
    };
    connect(ownRate_, &QCheckBox::clicked, this, setRate);
    connect(rate_, &QDoubleSpinBox::valueChanged, this, setRate);
    form_.addRow(ownRate_, rate_);
}

void ReadingRows::addLayoutRow() {
    layout_ = makeNarrowChoice("figureLayout", tr("Which of the file's points is which"));
    layout_->addItem(tr("Auto"), QString());
    for (const PointLayout& layout : pointLayouts())
        layout_->addItem(toQt(layout.title), toQt(layout.name));
    layout_->addItem(tr("From a mapping table…"));
    connect(layout_, &QComboBox::activated, this, [this](int index) {
        if (index == layout_->count() - 1)
            return chooseTable();
        const std::string name = layout_->itemData(index).toString().toStdString();
        change_(tr("Set the layout"), [&](SceneItem& item) {
            item.asset.read.layout = name;
            item.overrides.map.reset(); // Its rows would overrule the layout's.
        });
    });
    form_.addRow(tr("Layout"), layout_);
}

void ReadingRows::chooseTable() {
    layout_->setCurrentIndex(shownLayout_);
    const QString title = tr("Import a mapping table");
    const QString file = chooseFile(layout_, title, {{tr("Mapping tables"), {".csv", ".tsv", ".txt"}}});
    if (file.isEmpty())
        return;
    try {
        Diagnostics diagnostics;
        const MappingTable table = readMappingTable(toPath(file), diagnostics);
        change_(title, [&](SceneItem& item) {
            item.asset.read.layout.clear();
            item.overrides.map = table;
        });
    } catch (const Error& error) {
        document_.showError(tr("Could not import the table"), errorText(error));
    }
}

void ReadingRows::addSkeletonRow() {
    skeleton_ = makeNarrowChoice("figureSkeleton", tr("The .asf that holds this take's skeleton"));
    connect(skeleton_, &QComboBox::activated, this, [this](int index) {
        QString file = skeleton_->itemData(index).toString();
        if (index == skeleton_->count() - 1) {
            skeleton_->setCurrentIndex(index - 1);
            file = chooseFile(skeleton_, tr("Choose the skeleton"), {{tr("Acclaim skeletons"), {".asf"}}});
            if (file.isEmpty())
                return;
        }
        change_(tr("Choose the skeleton"), [&](SceneItem& item) { item.asset.read.skeleton = toPath(file); });
    });
    form_.addRow(tr("Skeleton"), skeleton_);
}

void ReadingRows::follow(const SceneItem& item, const Loaded* loaded) {
    const ReadOptions& read = item.asset.read;
    ownRate_->setChecked(read.fps.has_value());
    rate_->setEnabled(read.fps.has_value());

    const int named = std::max(layout_->findData(toQt(read.layout)), 0);
    layout_->setCurrentIndex(named == 0 && item.overrides.map ? layout_->count() - 1 : named);
    shownLayout_ = layout_->currentIndex();

    skeleton_->clear();
    skeleton_->addItem(tr("Beside the take"));
    if (!read.skeleton.empty())
        skeleton_->addItem(pathText(read.skeleton.filename()), pathText(read.skeleton));
    skeleton_->setCurrentIndex(skeleton_->count() - 1);
    skeleton_->addItem(tr("Choose…"));
    form_.setRowVisible(skeleton_, hasSeparateSkeleton(item.asset.file));

    if (loaded == nullptr) // The rows stay as they are, so that one which is being typed in keeps the focus.
        return;
    const bool moves = loaded->take && !loaded->take->clip.empty();
    showValue(rate_, read.fps.value_or(moves ? 1 / loaded->take->clip.frameTime() : rate_->value()));
    // A file whose rate is unusable fails until it is given one.
    form_.setRowVisible(rate_, kindOfFile(item.asset.file) != FileKind::Character && (moves || loaded->error));
    form_.setRowVisible(layout_, loaded->positionsAlone || !read.layout.empty());
}

} // namespace understudy::ui
