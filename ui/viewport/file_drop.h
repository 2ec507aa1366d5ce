#pragma once

#include "ui/viewport/camera.h"
#include "ui/viewport/stage.h"

#include <QStringList>

namespace understudy::ui {

/// The joint that would carry `files` if they were dropped at `pixel`. It is valid only for a single file that may be a
/// mesh, over a joint of the moving result.
JointRef jointToCarry(const QStringList& files, const Stage& stage, const Camera& camera, const Vec2& pixel);

} // namespace understudy::ui
