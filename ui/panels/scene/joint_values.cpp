#include "ui/panels/scene/joint_values.h"

#include "core/anim/channel_order.h"
#include "ui/document/document.h"
#include "ui/document/view_state.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/text.h"

namespace understudy::ui {
namespace {

Vec3 degreesByAxis(const Quat& rotation, RotationOrder order) {
    const Vec3 angles = toEuler(rotation, order);
    Vec3 byAxis;
    for (int i = 0; i < 3; ++i)
        byAxis[static_cast<int>(axesOf(order)[i])] = degrees(angles[i]);
    return byAxis;
}

} // namespace

JointValues::JointValues(Document& document, ViewState& view) : document_(document), view_(view) {
    setObjectName("jointValues");
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins(2, 0, 2, 0);
    grid->setSpacing(1);
    const QStringList titles{tr("Local, cm"), tr("Local, °"), tr("World, cm"), tr("World, °")};
    for (int axis = 0; axis < 3; ++axis) {
        grid->addWidget(makeHint(QString("XYZ"[axis])), 0, axis + 1, Qt::AlignRight);
        grid->setColumnStretch(axis + 1, 1);
    }
    for (int row = 0; row < titles.size(); ++row) {
        titles_[row] = new QLabel(titles[row]);
        titles_[row]->setForegroundRole(QPalette::PlaceholderText);
        grid->addWidget(titles_[row], row + 1, 0);
        for (int axis = 0; axis < 3; ++axis) {
            auto* cell = cells_[row][axis] = new QLabel;
            cell->setObjectName(QString("jointValue%1%2").arg(row).arg("XYZ"[axis]));
            cell->setAlignment(Qt::AlignRight);
            cell->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
            cell->setTextInteractionFlags(Qt::TextSelectableByMouse);
            grid->addWidget(cell, row + 1, axis + 1);
        }
    }
    connect(&document, &Document::derivedChanged, this, &JointValues::follow);
    connect(&view, &ViewState::selectionChanged, this, &JointValues::follow);
    connect(&view, &ViewState::frameChanged, this, &JointValues::follow);
    hide();
}

void JointValues::follow() {
    const auto [item, joint] = view_.selection();
    const auto take = document_.shown(item);
    const bool selected = take && joint >= 0 && joint < take->character.skeleton.size();
    setVisible(selected);
    if (!selected)
        return;
    const Skeleton& skeleton = take->character.skeleton;
    LocalPose pose = restPose(skeleton);
    if (!take->clip.empty())
        sample(take->clip, view_.frame() * view_.frameTime(), pose);
    const Transform world = worldTransform(skeleton, pose, joint);
    const RotationOrder order = listedOrder(skeleton[joint]);
    const std::array<Vec3, 4> values{pose[joint].translation * 100, degreesByAxis(pose[joint].rotation, order),
                                     world.translation * 100, degreesByAxis(world.rotation, order)};
    for (std::size_t row = 0; row < values.size(); ++row) {
        titles_[row]->setToolTip(row % 2 == 0 ? tr("Position; the world has Y up")
                                              : tr("Rotation, in the order %1").arg(toQt(rotationOrderName(order))));
        for (int axis = 0; axis < 3; ++axis) // Adding zero turns -0 into 0.
            cells_[row][axis]->setText(tenthsText(values[row][axis]));
    }
}

} // namespace understudy::ui
