#pragma once

#include "core/base/error.h"

namespace understudy {

/// What a user can set to cure something. It is a flag on the command line, and a field or a dock in the window.
enum class UserSetting : std::uint8_t {
    Encoding,
    Animation,
    AllAnimations,
    UpAxis,
    Units,
    FrameRate,
    Layout,
    Skeleton,
    Lean,
    Ground,
    NoRepair,
    SourceMap,
    TargetMap,
    SourceReferenceFrame,
    TargetReferenceFrame,
    HiddenMeshes,
    TargetMesh,
    Trim,
    Method,
    JointPairs,
    Partners,
    MarkerPoint,
    MarkerSize,
    FieldOfView,
    VideoRate,
    MeshUnits,
    MeshUpAxis,
    ReplaceAnimation,
    ExportFrameRate
};

} // namespace understudy
