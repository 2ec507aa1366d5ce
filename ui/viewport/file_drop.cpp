#include "ui/viewport/file_drop.h"

#include "core/io/formats/formats.h"
#include "ui/viewport/picking.h"
#include "ui/widgets/text.h"

namespace understudy::ui {

JointRef jointToCarry(const QStringList& files, const Stage& stage, const Camera& camera, const Vec2& pixel) {
    const FileKind kind = files.size() == 1 ? kindOfFile(toPath(files.front())) : FileKind::Unknown;
    if (kind != FileKind::Mesh && kind != FileKind::Character)
        return {};
    const JointRef joint = pickJoint(stage, camera, pixel);
    const Figure* figure = stage.find(joint.item);
    return joint.item == stage.document().output() && figure != nullptr && figure->moves() ? joint : JointRef{};
}

} // namespace understudy::ui
