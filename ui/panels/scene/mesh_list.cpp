#include "ui/panels/scene/mesh_list.h"

#include "ui/widgets/text.h"

namespace understudy::ui {

MeshList::MeshList() {
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    connect(this, &QListWidget::itemChanged, this, [this] {
        std::vector<std::string> hidden;
        for (int row = 0; row < count(); ++row)
            if (item(row)->checkState() == Qt::Unchecked)
                hidden.push_back(names_[row]);
        // Later, as the answer may replace the item that is being changed.
        QMetaObject::invokeMethod(
            this, [this, hidden] { emit hiddenChanged(hidden); }, Qt::QueuedConnection);
    });
}

void MeshList::setMeshes(std::vector<std::string> names, const std::vector<std::string>& hidden) {
    constexpr int mostRows = 6;
    const QSignalBlocker blocker(this);
    for (const std::string& name : hidden)
        if (std::ranges::count(names, name) == 0)
            names.push_back(name);
    if (names != names_) {
        names_ = std::move(names);
        clear();
        for (const std::string& name : names_)
            addItem(toQt(name));
    }
    for (int row = 0; row < count(); ++row)
        item(row)->setCheckState(std::ranges::count(hidden, names_[row]) > 0 ? Qt::Unchecked : Qt::Checked);
    setFixedHeight(std::min(count(), mostRows) * std::max(sizeHintForRow(0), 0) + 2 * frameWidth());
}

} // namespace understudy::ui
