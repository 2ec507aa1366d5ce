#pragma once

#include <QListWidget>

namespace understudy::ui {

/// A tick for each mesh of a figure.
class MeshList : public QListWidget {
    Q_OBJECT

public:
    MeshList();

    /// A hidden name that is not among `names` is listed too, so that it can be ticked away.
    void setMeshes(std::vector<std::string> names, const std::vector<std::string>& hidden);

signals:
    void hiddenChanged(const std::vector<std::string>& hidden);

private:
    std::vector<std::string> names_;
};

} // namespace understudy::ui
